"""From what a user passes, such as paths, a DataFrame or tweets, to authors."""

from collections.abc import Iterable, Mapping, Sized
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from synprofile.corpus.author import Author
from synprofile.corpus.files import File, path_of
from synprofile.corpus.formats.post_tables import table_authors
from synprofile.corpus.frames import is_frame, is_series
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.corpus.posts import Post, build_author
from synprofile.corpus.sources import count_authors, read_authors
from synprofile.corpus.tables import table_of
from synprofile.errors import Failure, SynprofileError

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["File", "Source", "authors_of"]

Source = Union[
    File,
    "pd.DataFrame",
    "pd.Series",
    Iterable[str],
    Iterable[PathLike[str]],
    Iterable[Author | Failure],
    Mapping[str, Iterable[str]],
]
"""A file, a folder or `-`; a table of posts; one author's tweets; several `Path`s or `Author`s; or tweets by
author id, as a dict or a Series."""


def authors_of(
    source: Source, options: ReadOptions = DEFAULTS
) -> tuple[Iterable[Author | Failure], int | None]:
    """The authors in anything that a user may pass, and their number if it is known."""
    given: Any = source
    if is_series(given):
        by_user = any(given.index.names) or given.index.inferred_type != "integer"
        if by_user:
            given = given.explode().rename("text").rename_axis("author").reset_index()
    if is_frame(given):
        return table_authors(table_of(given), Path("DataFrame"), options), None
    if isinstance(given, Mapping):
        return [_given(str(id), posts) for id, posts in given.items()], len(given)
    rest: Any = iter([path_of(given)] if isinstance(given, str | PathLike) else given)
    first = [next(rest, rest)]
    if isinstance(first[0], Author | Failure):
        return chain(first, rest), len(given) if isinstance(given, Sized) else None
    items = [] if first[0] is rest else [*first, *rest]
    if items and all(isinstance(item, PathLike) for item in items):
        paths = [Path(item) for item in items]
        return read_authors(paths, options), count_authors(paths)
    return [_given("author", items)], 1


def _given(id: str, posts: Iterable[str]) -> Author:
    texts = [posts] if isinstance(posts, str) else list(posts)
    for text in texts:
        if not isinstance(text, str):
            raise SynprofileError(f"{id}: a post must be a string, not {text!r}; drop missing values first")
    return build_author(id, map(Post, texts), id)
