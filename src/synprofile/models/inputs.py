"""From what a user passes, such as paths, tweets or a parser's name, to what the models take."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path

from synprofile.corpus.author import Author, Failure
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.corpus.posts import Post, build_author
from synprofile.corpus.sources import count_authors, read_authors
from synprofile.errors import SynprofileError
from synprofile.models.batches import log
from synprofile.models.intake import Posts
from synprofile.parsing import prepare

File = str | PathLike[str]
Source = File | Iterable[str] | Iterable[PathLike[str]] | Iterable[Author] | Mapping[str, Iterable[str]]
"""A file or folder; one author's tweets; several `Path`s or `Author`s; or tweets by author id."""


def parser_source(parser: File | None) -> str | None:
    """A folder is made absolute, so that workers and stored models find it."""
    if parser is None or parser in ("bundled", "stanza"):
        return parser
    if not Path(parser).is_dir():
        raise SynprofileError(f"{parser}: no such Stanza folder; the parser is bundled, stanza or a folder")
    return str(Path(parser).resolve())


def with_downloads(
    authors: Iterable[Author | Failure], parser: str | None, lang: str | None
) -> Iterator[Author | Failure]:
    """The authors, with any of Stanza's models that they need downloaded here, and not by each worker."""
    tried = set()
    for author in authors:
        if parser == "stanza" and isinstance(author, Author) and author.conllu is None:
            try:
                found = Posts.of(author, lang).lang
            except SynprofileError:
                found = None  # The worker will report it.
            if found and found not in tried:
                tried.add(found)
                prepare(parser, found)
        yield author


def authors_of(
    source: Source, options: ReadOptions = DEFAULTS
) -> tuple[Iterable[Author | Failure], int | None]:
    """The authors in anything that a user may pass, and their number if it is known."""
    if isinstance(source, Mapping):
        return [_given(str(id), posts) for id, posts in source.items()], len(source)
    items: list = [Path(source)] if isinstance(source, str | PathLike) else list(source)
    if items and all(isinstance(item, PathLike) for item in items):
        paths = [Path(item) for item in items]
        return read_authors(paths, options), count_authors(paths)
    if items and all(isinstance(item, Author) for item in items):
        return items, len(items)
    return [_given("author", items)], 1


def _given(id: str, posts: Iterable[str]) -> Author:
    texts = [posts] if isinstance(posts, str) else list(posts)
    for text in texts:
        if not isinstance(text, str):
            raise SynprofileError(f"{id}: a post must be a string, not {text!r}; drop missing values first")
    return build_author(id, map(Post, texts), id)


def labelled_authors(corpora: File | Iterable[File] | Iterable[Author], options: ReadOptions) -> list[Author]:
    from synprofile.corpus.truth import read_corpus

    items: list = [corpora] if isinstance(corpora, str | PathLike) else list(corpora)
    given = all(isinstance(item, Author) for item in items)
    authors = items if given else read_corpus([Path(item) for item in items], options)
    labelled = [author for author in authors if author.labels]
    if not labelled:
        raise SynprofileError(f"{'the corpus' if given else items[0]}: no author has a known label")
    if len(labelled) < len(authors):
        log.warning("left out %d authors without a known label", len(authors) - len(labelled))
    return labelled
