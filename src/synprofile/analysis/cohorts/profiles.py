"""The profiles behind a cohort as one table: read from what `profile` gave, or made from posts."""

import shutil
import sys
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError, path_of, suffix_of
from synprofile.corpus.finding import STDIN
from synprofile.corpus.frames import cell, is_frame
from synprofile.corpus.labels.values import usual_spellings
from synprofile.corpus.names import MISSING
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.corpus.python import authors_of
from synprofile.corpus.tables import SUFFIXES, find_column, no_column, read_table
from synprofile.errors import Failure, SynprofileError, log
from synprofile.learning.arrays import Floats, Mask
from synprofile.profiling.prediction import AUTOMATED
from synprofile.profiling.profiler import Profiler
from synprofile.profiling.rows import Record, profile_row

EVERYONE = "all"
NO_GROUP = "(no group)"
MAX_GROUPS = 1000

_GROUP = "group of the author"
_OF_THE_PROFILE = ("lang", "nearest_corpus")
_GUARDED = r"^'(?='*\s*[=+\-@])"
"""The apostrophe that keeps a spreadsheet from running a cell."""


@dataclass(frozen=True)
class Profiles:
    """A row for each author, in the columns that `profile` gives."""

    table: pd.DataFrame
    groups: pd.Series
    source: str
    by: str | None = None
    unread: int = 0
    """The number of files of posts that could not be read."""

    @classmethod
    def of(cls, table: pd.DataFrame, by: str | None = None, source: str = "DataFrame") -> "Profiles":
        """An author who is twice in one group, with the same profile, counts once."""
        named = [name for name in table.index.names if name is not None and name not in table.columns]
        table = table.reset_index(named or None, drop=not named).reset_index(drop=True).rename(columns=str)
        table = table.loc[:, ~table.columns.duplicated()]
        if table.empty:
            raise InputError(source, "has no authors")
        if lacking := [name for name in ("id", "lang", "n_words") if name not in table]:
            raise InputError(source, f"has no column {lacking[0]}; keep all the columns that `profile` gave")
        groups = pd.Series(EVERYONE, table.index)
        if by is not None:
            if (place := find_column(by, list(table.columns))) is None:
                raise no_column(source, by, table.columns)
            if table.columns[place] in _labels_among(list(table.columns)):
                cause = "is an estimate, and groups made from it would be sorted by the model's errors"
                raise InputError(source, f"{table.columns[place]} {cause}; group by something that is known")
            groups = _groups(table.iloc[:, place], source)
        ids = texts(table["id"], missing=())
        again = pd.concat([ids, groups, table["n_words"]], axis=1).duplicated() & (ids != "")
        if again.any():
            log.warning("%s: rows that repeat an author of their group count once: %d", source, again.sum())
        table, groups = (part[~again].reset_index(drop=True) for part in (table.assign(id=ids), groups))
        return cls(table, groups, source, by)

    def text(self, name: str) -> pd.Series:
        return texts(self.table[name]) if name in self.table else pd.Series("", self.table.index)

    def numbers(self, name: str) -> Floats:
        """NaN for an empty cell, and for a column that isn't there."""
        if name not in self.table:
            return np.full(len(self.table), np.nan)
        column = self.table[name]
        if not pd.api.types.is_numeric_dtype(column):
            codes, cells = pd.factorize(column)
            try:
                values = [
                    np.nan if text in MISSING else float(text.replace(",", ".")) for text in map(cell, cells)
                ]
            except ValueError as error:
                raise InputError(self.source, f"the column {name} must hold numbers: {error}") from None
            return np.array([*values, np.nan])[codes]
        return column.to_numpy(float, na_value=np.nan)

    @cached_property
    def langs(self) -> pd.Series:
        return self.text("lang")

    @cached_property
    def labels(self) -> list[str]:
        """Those that the table has columns for."""
        return _labels_among(list(self.table.columns))

    @cached_property
    def profiled(self) -> Mask:
        return ((self.langs != "") & ~np.isnan(self.numbers("n_words"))).to_numpy()

    @cached_property
    def errors(self) -> list[str]:
        """Why authors have no profile, where that is known."""
        return list(filter(None, self.text("error")[~self.profiled]))

    @cached_property
    def people(self) -> Mask:
        """The profiled authors who don't seem automated. Samples are drawn from these."""
        return self.profiled & (self.text(f"{self.labels[0]}_note") != AUTOMATED).to_numpy()


def texts(column: pd.Series, missing: Iterable[str] = MISSING) -> pd.Series:
    """The cells as a CSV file would have them, and empty where they are missing."""
    codes, cells = pd.factorize(column)
    names = pd.Series([*map(cell, cells.tolist()), ""], dtype=object).str.replace(_GUARDED, "", regex=True)
    return pd.Series(names.where(~names.isin(missing), "").to_numpy()[codes], column.index, object)


def _groups(column: pd.Series, source: str) -> pd.Series:
    names = texts(column)
    names = names.map(usual_spellings(names.tolist()))
    if (names == "").all():
        raise InputError(source, f"the column {column.name} is empty, so there are no groups")
    if (count := names.nunique()) > MAX_GROUPS:
        raise InputError(source, f"{column.name} has {count:,} groups, over the limit of {MAX_GROUPS:,}")
    return names.replace("", NO_GROUP)


def _labels_among(columns: Sequence[str]) -> list[str]:
    """The labels whose estimates these columns hold. A table with any is one of profiles, not of posts."""
    names = set(columns)
    return [
        name
        for name in dict.fromkeys(columns)
        if f"{name}_note" in names
        and names & {f"{name}_{end}" for end in ("probability", "low", "base_rate")}
    ]


def read_profiles(
    source: Any, profiler: Profiler, by: str | None, lang: str | None = None, options: ReadOptions = DEFAULTS
) -> Profiles:
    """`source` is what `profile` gave, as a DataFrame or files, or any posts that it takes."""
    if is_frame(source) and _labels_among(list(map(str, source.columns))):
        return Profiles.of(source, by)
    paths = [path_of(source)] if isinstance(source, str | PathLike) else source
    if isinstance(paths, list | tuple) and paths and all(isinstance(path, Path) for path in paths):
        tables = [table for table in map(_saved_profiles, paths) if table is not None]
        if len(tables) == len(paths):
            return Profiles.of(pd.concat(tables), by, ", ".join(map(str, paths)))
        if tables:
            raise SynprofileError("some of these files hold profiles and others posts; give one kind")
    kept = () if by is None or by in _OF_THE_PROFILE else (by,)
    table = pd.DataFrame(_profiled(source, profiler, lang, replace(options, keep=kept)))
    if "lang" not in table:
        raise SynprofileError(table["error"][0] if len(table) else "there is nothing to read")
    if kept and table[_GROUP].isna().all():
        raise SynprofileError(f"no author has one value in the column {by}, so there are no groups")
    return replace(
        Profiles.of(table, _GROUP if kept else by, "the posts"), by=by, unread=int(table["id"].isna().sum())
    )


def _saved_profiles(path: Path) -> pd.DataFrame | None:
    if path == STDIN:
        stream: Any = sys.stdin and not sys.stdin.isatty() and sys.stdin.buffer
        if not (hasattr(stream, "peek") and b",n_tweets,n_words," in stream.peek().partition(b"\n")[0]):
            return None
        with tempfile.TemporaryDirectory() as folder:
            with (copy := Path(folder, "stdin.csv")).open("wb") as file:
                shutil.copyfileobj(stream, file)
            return _saved_profiles(copy)
    table = None
    if path.is_file() and suffix_of(path) in (*SUFFIXES, ".txt"):
        with suppress(InputError):  # It may hold posts, whose reader says what is wrong with it.
            table = read_table(path, ["n_words"])
    if table is None or not _labels_among(table.header):
        return None
    return pd.DataFrame([row.cells for row in table.rows], columns=table.header, dtype=object)


def _profiled(source: Any, profiler: Profiler, lang: str | None, options: ReadOptions) -> Iterator[Record]:
    """An author who gets no profile keeps their id and group, so that they are counted in it."""
    waiting: deque[Record] = deque()

    def noted(authors: Iterable[Author | Failure]) -> Iterator[Author | Failure]:
        for author in authors:
            known: Record = {"id": None, _GROUP: None}
            if isinstance(author, Author):
                known["id"] = author.id
                with suppress(SynprofileError):  # An author in two groups comes back as a failure.
                    known[_GROUP] = next(iter(author.own_columns().values()), None)
            waiting.append(known)
            yield author

    for result in profiler.profiles(noted(authors_of(source, options)[0]), lang):
        row = {"error": str(result)} if isinstance(result, Failure) else profile_row(result)
        yield waiting.popleft() | row
