"""Tables whose cells have types: DataFrames and Parquet files. Neither library is imported unless used."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from synprofile.corpus.files import InputError, reading

_BATCH = 20_000
_EXACT = 1e15
"""Spreadsheets keep 15 digits of a number, and a float not many more."""

Rows = tuple[list[str], Iterator[Sequence[Any]]]
"""A header, and each row's values, with None for a missing one."""


def is_frame(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def is_series(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].Series)


def cell(value: object) -> str:
    """A value as a CSV file would have it. A number that has lost digits keeps its exponent, and shows."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):
        if abs(value) >= _EXACT:
            return f"{value:.15e}"
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    return "" if value is None else str(value).strip()


def plain(value: Any) -> Any:
    """With lists in the place of the arrays and tuples that pandas may hold in a cell."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if hasattr(value, "flat"):
        return plain(value.tolist())
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def frame_rows(frame: Any) -> Rows:
    """An index that has a name, or holds text, is a column. An unnamed one is called `index`."""
    names = frame.index.names
    if any(name is not None for name in names) or frame.index.inferred_type in ("string", "mixed"):
        repeats = all(name in frame.columns for name in names)
        frame = frame.reset_index(drop=repeats, allow_duplicates=True)

    def rows() -> Iterator[Sequence[Any]]:
        for start in range(0, len(frame), _BATCH):
            columns = (column for _, column in frame.iloc[start : start + _BATCH].items())
            yield from zip(*(c.astype(object).where(c.notna(), None).tolist() for c in columns), strict=True)

    return [".".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame], rows()


def parquet_rows(path: Path) -> Rows:
    import pyarrow
    import pyarrow.parquet

    def read() -> Iterator[Sequence[Any]]:
        try:
            with reading(path), path.open("rb") as handle:
                file = pyarrow.parquet.ParquetFile(handle, buffer_size=1 << 20, pre_buffer=False)
                yield file.schema_arrow.names
                for batch in file.iter_batches(_BATCH, use_threads=False):
                    yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
        except (pyarrow.ArrowException, ValueError, OverflowError) as error:
            raise InputError(path, f"not a readable Parquet file ({error})") from None

    rows = read()
    return list(next(rows)), rows
