"""From any input to authors with parsed posts: what `compare`, `search` and `ngrams` read.

All three take every post as it stands, but for handles and links, so that their counts agree.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from synprofile.analysis.patterns import Pattern
from synprofile.corpus.author import Author
from synprofile.corpus.documents import Document, documents_of
from synprofile.corpus.options import ReadOptions
from synprofile.corpus.posts import MAX_CHARACTERS
from synprofile.corpus.python import authors_of
from synprofile.corpus.tally import Tally
from synprofile.errors import Failure, SynprofileError, TooLittleText, log
from synprofile.features.family import Family
from synprofile.features.passage import Passage
from synprofile.features.sampling import unparsed
from synprofile.parallel.batches import Resources
from synprofile.parsing import BUNDLED_LANGUAGES, load_parser, parser_source
from synprofile.parsing.conllu import read_conllu
from synprofile.parsing.trees import Trees
from synprofile.profiling.downloads import with_downloads
from synprofile.profiling.posts import language_of
from synprofile.text.language import identify, keep_language
from synprofile.text.normalise import clean, mask
from synprofile.text.tokens import tokenise

Result = TypeVar("Result")

_LANGUAGE_SAMPLE = 8


def read_writings(
    source: Any, options: ReadOptions, labels: Any = None
) -> tuple[Iterable[Author | Failure], int | None]:
    """The authors in posts or in documents, and their number if it is known.

    The input is read as documents if it has a table of `labels`, or texts that are too long to be posts.
    """
    if isinstance(source, Iterator):
        source = list(source)
    if labels is not None or isinstance(source, list) and any(isinstance(item, Document) for item in source):
        return document_authors(source, options, labels), None
    authors, total = authors_of(source, options, tally := Tally())
    if total is None or total == 1:
        authors = list(authors)
        if any(f"over {MAX_CHARACTERS:,} characters" in kind for kind in tally.left_out):
            with suppress(SynprofileError):  # They are posts after all, and the tally says what was left out.
                return document_authors(source, options), None
    return _accounted(authors, tally), total


def _accounted(authors: Iterable[Author | Failure], tally: Tally) -> Iterator[Author | Failure]:
    yield from authors
    if tally.authors:
        log.info("%s", tally.summary())


def document_authors(source: Any, options: ReadOptions, labels: Any = None) -> list[Author | Failure]:
    """Each writer's documents as their posts. A document without a writer stands alone, under its own id.

    A document's `year` and `period` are columns, whatever its table calls them.
    """
    dated = [name for name in options.keep if name.lower() in ("year", "period")]
    others = replace(options, keep=tuple(name for name in options.keep if name not in dated))
    if isinstance(source, list) and len(source) == 1 and isinstance(source[0], PathLike):
        source = Path(source[0])
    authors: dict[object, Author | Failure] = {}
    for place, found in enumerate(documents_of(source, labels, others)):
        if isinstance(found, Failure):
            authors[place] = found
            continue
        new = Author(found.author or found.id, [], source=found.source, person=found.author)
        author = authors.setdefault(found.author or place, new)
        assert isinstance(author, Author)
        author.posts.append(found.text)
        for name in options.keep:
            cell = getattr(found, name.lower()) if name in dated else found.columns.get(name)
            author.columns.setdefault(name, []).append("" if cell is None else str(cell))
    return list(authors.values())


@dataclass(frozen=True)
class Parsing:
    """How authors' posts become passages."""

    lang: str | None = None
    parser: str | PathLike[str] | None = None
    resources: Resources = field(default_factory=Resources)
    morphology: bool = False
    texts: bool = False
    """Whether the passages keep the posts' text."""
    parse: bool = True
    """Otherwise the bundled tokeniser is enough, and it reads any language."""

    def serving(self, readers: Sequence[Family | Pattern]) -> "Parsing":
        """The same, with just what these families or patterns need."""
        parse = self.parser not in (None, "bundled") or any(reader.needs_parser for reader in readers)
        return replace(self, parse=parse, morphology=any(reader.needs_morphology for reader in readers))

    def each(
        self,
        function: Callable[[Author, Passage], Result],
        authors: Iterable[Author | Failure],
        total: int | None = None,
    ) -> Iterator[Result | Failure]:
        """What `function` makes of each author and their passage, whose trees have a text for each post."""
        source = parser_source(self.parser) or "bundled"
        work = partial(self._apply, function, source)
        return self.resources.each(work, with_downloads(authors, source, self.lang), "parsing", total)

    def _apply(self, function: Callable[[Author, Passage], Result], source: str, author: Author) -> Result:
        if not author.posts:
            raise TooLittleText("no posts to parse")
        texts = [mask(clean(text)) for text in author.posts] if self.texts or author.conllu is None else []
        lang = self.lang
        if author.conllu is not None:
            trees = read_conllu(author.conllu, author.source, morphology=self.morphology)
            trees = replace(trees, strings=[s if _is_plain(s) else mask(clean(s)) for s in trees.strings])
            if len(trees.texts) - 1 != len(author.posts):
                raise SynprofileError("the posts are not those of the CoNLL-U")
            if self.morphology and _lacks_morphology(trees):
                raise SynprofileError("the CoNLL-U has no morphological features and no relation subtypes")
            lang = lang or author.lang or identify(texts) if texts else ""
        else:
            lang = lang or _language(author)
            if not self.parse:
                trees = unparsed([tokenise(text, lang) for text in texts])
            else:
                cache = bool(self.resources.cache)
                trees = load_parser(source, lang, cache=cache, morphology=self.morphology).parse(texts)
        return function(author, Passage(texts if self.texts else [], lang or "", trees))


def _lacks_morphology(trees: Trees) -> bool:
    """Finding no passive in such a file would be no answer. A short one may lack them by chance."""
    if len(trees) < 200 or trees.feats is None or trees.deprel is None:
        return False
    feats, relations = ({trees.strings[i] for i in np.unique(part)} for part in (trees.feats, trees.deprel))
    return feats == {"_"} and not any(":" in relation for relation in relations)


def _is_plain(word: str) -> bool:
    return word.isascii() and word.isalnum()


def _language(author: Author) -> str:
    """A few posts settle it where they agree. Asking about all would take longer than a search."""
    sample = author.posts[:: len(author.posts) // _LANGUAGE_SAMPLE or 1]
    likely = author.lang or identify(sample)
    if likely in BUNDLED_LANGUAGES and len(keep_language(sample, likely)) >= 0.75 * len(sample):
        return likely
    return language_of(author.posts, None, author.lang)[0]
