"""From what a user passes, such as paths or tweets, to authors."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from synprofile.corpus.author import Author
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.corpus.posts import Post, build_author
from synprofile.corpus.sources import count_authors, read_authors
from synprofile.errors import Failure, SynprofileError

File = str | PathLike[str]
Source = File | Iterable[str] | Iterable[PathLike[str]] | Iterable[Author] | Mapping[str, Iterable[str]]
"""A file or folder; one author's tweets; several `Path`s or `Author`s; or tweets by author id."""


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
