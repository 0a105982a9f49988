"""From an author's posts to the texts that count: cleaning, language and order."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from synprofile.corpus.author import Author
from synprofile.errors import SynprofileError, TooLittleText
from synprofile.features.keys import string_keys
from synprofile.lang import rules_of
from synprofile.parsing.conllu import read_conllu
from synprofile.parsing.trees import Trees
from synprofile.text.language import identify, keep_language
from synprofile.text.normalise import LINK, MENTION, clean, mask
from synprofile.text.repeats import distinct_by_place
from synprofile.text.tokens import count_words

_LONG_POST = 60
MIN_OWN_SHARE = 0.2
"""A stated language is believed if this much of the text could be in it, or some of it clearly is."""


@dataclass(frozen=True)
class Posts:
    """An author's usable posts, in an order that depends on their text alone."""

    texts: list[str]
    lang: str
    repost_share: float = 0.0
    foreign: int = 0
    """The number of posts that were left out for their language."""
    trees: Trees | None = None
    """If the posts came parsed."""

    @classmethod
    def of(cls, author: Author, lang: str | None = None, morphology: bool = False) -> "Posts":
        texts, trees = masked(author, morphology)
        if not any(map(_words, texts)):
            only = "reposts" if author.reposts and not texts else "links and mentions"
            raise TooLittleText(
                f"too little text: {f'only {only}' if texts or author.reposts else 'no posts'}"
            )
        lang, own = language_of(texts, lang, author.lang)
        kept = [place for place, text in enumerate(texts) if text in own]
        order = [kept[place] for place in np.argsort(string_keys([texts[i] for i in kept]), kind="stable")]
        share = author.reposts / (author.reposts + len(texts))
        trees = None if trees is None else trees.select(order)
        return cls([texts[place] for place in order], lang, share, len(texts) - len(kept), trees)

    @cached_property
    def words(self) -> int:
        """Words between spaces, without mentions and links."""
        return sum(map(_words, self.texts))

    def slices(self, count: int) -> list["Posts"]:
        """The posts, dealt into at most `count` parts."""
        deals = (range(first, len(self.texts), count) for first in range(min(count, len(self.texts))))
        return [self] if count == 1 else list(map(self.select, deals))

    def select(self, places: Sequence[int]) -> "Posts":
        trees = None if self.trees is None else self.trees.select(places)
        return replace(self, texts=[self.texts[place] for place in places], trees=trees)

    def without_repeats(self) -> "Posts":
        kept = distinct_by_place(self.texts)
        if self.trees is None:
            return replace(self, texts=list(kept.values()))
        return self.select(list(kept))

    def excerpts(self, lengths: Sequence[int]) -> list["Posts"]:
        """A part of about each length, where that is well short of the whole.

        It is the first posts. If the last of those is long, a run of its words stands for it, from a place
        that its content fixes.
        """
        sizes = [len(text.split()) for text in self.texts]
        reached, parts = np.cumsum(sizes), {}
        for length in sorted(n for n in lengths if n < 0.7 * reached[-1]):
            last = int(np.searchsorted(reached, length))
            part, spare = self.select(range(last + 1)), int(reached[last]) - length
            if self.trees is None and spare > min(length, _LONG_POST):
                start = zlib.crc32(f"{length} {part.texts[-1]}".encode(errors="ignore")) % spare
                part.texts[-1] = " ".join(part.texts[-1].split()[start : start + sizes[last] - spare])
            if part.texts != self.texts:
                parts[part.words] = part
        return list(parts.values())

    def halves(self) -> tuple[list[str], list[str]]:
        """The texts in two parts of about equal length."""
        if len(self.texts) >= 4:
            return self.texts[::2], self.texts[1::2]
        words = " ".join(self.texts).split()
        return [" ".join(words[: len(words) // 2])], [" ".join(words[len(words) // 2 :])]


def masked(author: Author, morphology: bool = False) -> tuple[list[str], Trees | None]:
    """The author's cleaned posts without handles and links, and their trees if they came parsed."""
    texts = [mask(clean(text)) for text in author.posts]
    if author.conllu is None:
        return [text for text in texts if text], None
    trees = read_conllu(author.conllu, author.source, morphology=morphology)
    return texts, replace(trees, strings=[mask(clean(string)) for string in trees.strings])


def _words(text: str) -> int:
    return count_words(text.replace(MENTION, "").replace(LINK, ""))


def language_of(texts: list[str], chosen: str | None, stated: str | None) -> tuple[str, set[str]]:
    """The author's language, and the texts that may be in it."""
    if lang := chosen or stated:
        own = keep_language(texts, lang)
        if sum(map(len, own)) >= MIN_OWN_SHARE * sum(map(len, texts)) or identify(own) == lang:
            return lang, set(own)
    found = identify(texts)
    if lang and found in rules_of(lang).neighbours:
        return lang, set(texts)
    if chosen and found not in (None, chosen):
        raise SynprofileError(f"the posts are in the language {found!r}, not {chosen!r}")
    if not (lang := found or lang):
        raise TooLittleText("too little text in one language to tell which it is; name it with --lang")
    return lang, set(keep_language(texts, lang))
