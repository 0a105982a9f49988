"""From what a user passes, such as paths, a DataFrame or tweets, to authors."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from synprofile.corpus.author import Author
from synprofile.corpus.fields import ALL_NAMES, field_name
from synprofile.corpus.files import File, path_of
from synprofile.corpus.frames import is_frame, is_series
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.corpus.posts import Post, build_author
from synprofile.corpus.sources import count_authors, read_authors, read_frame, read_records
from synprofile.corpus.tally import Tally
from synprofile.errors import Failure, SynprofileError

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["File", "Source", "authors_of"]

_NO_TABLE = "no column {!r}: the posts were not given as a table"
_MOST_ROWS = 100_000_000
"""A greater number in an index is an account's id."""

Source = Union[
    File,
    "pd.DataFrame",
    "pd.Series",
    Iterable[str],
    Iterable[PathLike[str]],
    Iterable[Author | Failure],
    Iterable[dict[str, Any]],
    Mapping[str, Iterable[str]],
]
"""A file, a folder or `-`; a table of posts; one author's tweets; several `Path`s or `Author`s; or tweets by
author id, as a dict or a Series."""


@dataclass
class Counted:
    """A stream of authors with their number, if that is known, for the progress bar."""

    authors: Iterable[Author | Failure]
    total: int | None

    def __iter__(self) -> Iterator[Author | Failure]:
        return iter(self.authors)


def authors_of(
    source: Source, options: ReadOptions = DEFAULTS, tally: Tally | None = None
) -> tuple[Iterable[Author | Failure], int | None]:
    """The authors in anything that a user may pass, and their number if it is known.

    What is read from files and tables is counted in `tally`, as `read_authors` says.
    """
    given: Any = source
    if isinstance(given, Counted):
        return given.authors, given.total
    if is_series(given):
        given = _series_as_table(given)
    if is_frame(given):
        return read_frame(given, options, tally), None
    if isinstance(given, Mapping):
        if {field_name(str(key)) for key in given} >= {"text"} and len(given) > 1:
            raise SynprofileError("a dict has posts by author; pass columns as pandas.DataFrame(columns)")
        if options.keep:
            raise SynprofileError(_NO_TABLE.format(options.keep[0]))
        return [_given(str(id), posts) for id, posts in given.items()], len(given)
    if not isinstance(given, Iterable | PathLike):
        raise SynprofileError(f"expected a path, a DataFrame or a list of posts, not {given!r:.60}")
    rest: Any = iter([path_of(given)] if isinstance(given, str | PathLike) else given)
    first = [next(rest, rest)]
    if isinstance(first[0], Author | Failure):
        return chain(first, rest), len(given) if isinstance(given, Sized) else None
    items = [] if first[0] is rest else [*first, *rest]
    if items and all(isinstance(item, PathLike) for item in items):
        paths = [Path(item) for item in items]
        return read_authors(paths, options, tally), count_authors(paths, options)
    if items and all(isinstance(item, dict) for item in items):
        return read_records(items, options, tally), None
    if options.keep:
        raise SynprofileError(_NO_TABLE.format(options.keep[0]))
    return [_given("author", items)], 1


def _series_as_table(texts: Any) -> Any:
    """A Series is indexed by writer, unless its index numbers or dates the posts."""
    index, table = texts.index, texts.explode().to_frame("text")
    if index.nlevels > 1 or field_name(str(index.name)) in ALL_NAMES - {"id"}:
        return table
    a_post_each = len(table) == len(texts)
    if a_post_each and index.inferred_type.startswith("date"):
        return table.reset_index(drop=True)
    if a_post_each and index.name is None and index.inferred_type == "integer" and index.max() < _MOST_ROWS:
        if index.is_unique:
            return table.reset_index(drop=True)
        if 0 in index:  # As `pandas.concat` leaves it.
            remedy = "call .rename_axis('author') if they are authors, or else give it an index that is"
            raise SynprofileError(f"the numbers in the Series' index repeat; {remedy}")
    return table.rename_axis("author")


def _given(id: str, posts: Iterable[str]) -> Author:
    texts = [posts] if isinstance(posts, str) else list(posts)
    for text in texts:
        if not isinstance(text, str):
            raise SynprofileError(f"{id}: a post must be a string, not {text!r}; drop missing values first")
    return build_author(id, map(Post, texts), id)
