"""From an author's posts to passages: cleaning, language, order and parsing."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from synprofile.corpus.author import Author
from synprofile.errors import SynprofileError, TooLittleText
from synprofile.features.keys import string_keys
from synprofile.features.passage import Passage
from synprofile.lang import rules_of
from synprofile.parsing import load_parser
from synprofile.parsing.conllu import read_conllu
from synprofile.parsing.trees import Trees
from synprofile.text.language import identify, keep_language
from synprofile.text.normalise import LINK, MENTION, clean, mask

MIN_OWN_SHARE = 0.2
"""A stated language is believed if this much of the text could be in it, or some of it clearly is."""


@dataclass(frozen=True)
class Posts:
    """An author's usable posts, in an order that depends on their text alone."""

    texts: list[str]
    lang: str
    repost_share: float
    foreign: int
    """The number of posts that were left out for their language."""
    trees: Trees | None

    @classmethod
    def of(cls, author: Author, lang: str | None = None) -> "Posts":
        texts, trees = masked(author)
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
        return [
            replace(
                self,
                texts=[self.texts[place] for place in deal],
                trees=None if self.trees is None else self.trees.select(deal),
            )
            for deal in deals
        ]

    def passage(self, parser: str | None, cache: bool = False) -> Passage:
        """It is parsed unless it came so, or `parser` is None."""
        trees = self.trees
        if trees is None and parser is not None:
            trees = load_parser(parser, self.lang, cache=cache).parse(self.texts)
        return Passage(self.texts, self.lang, trees, self.repost_share)


def masked(author: Author) -> tuple[list[str], Trees | None]:
    """The author's cleaned posts without handles and links, and their trees if they came parsed."""
    texts = [mask(clean(text)) for text in author.posts]
    if author.conllu is None:
        return [text for text in texts if text], None
    trees = read_conllu(author.conllu, author.source)
    return texts, replace(trees, strings=[mask(clean(string)) for string in trees.strings])


def _words(text: str) -> int:
    return len(text.replace(MENTION, "").replace(LINK, "").split())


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
