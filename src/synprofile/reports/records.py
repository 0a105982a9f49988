"""Very many flat records as CSV or JSON, written a batch at a time."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from types import SimpleNamespace
from typing import Any, TextIO

import msgspec
from numpy.typing import NDArray

from synprofile.reports.spreadsheets import write_rows

Rows = Iterable[Sequence[object]]


def write_json(names: Sequence[str], rows: Rows, file: TextIO) -> None:
    """An array with a record a line."""
    encode, before = msgspec.json.Encoder().encode, "[\n"
    for batch in _batches(rows):
        file.write(
            before + b",\n".join([encode(dict(zip(names, row, strict=True))) for row in batch]).decode()
        )
        before = ",\n"
    file.write("[]\n" if before == "[\n" else "\n]\n")


def write_records(names: Sequence[str], rows: Rows, file: TextIO) -> None:
    """CSV. Nothing is written before the first rows have come, so an error leaves no header behind."""
    header = [names]
    for batch in _batches(rows):
        write_rows([*header, *batch], text := io.StringIO())
        file.write(text.getvalue())
        header = []
    write_rows(header, file)


def write_columns(columns: Mapping[str, NDArray[Any]], file: TextIO) -> None:
    """CSV with six significant digits, several times as fast as `write_rows` where most cells are numbers."""
    write_rows([columns], file)
    line = ",".join("%.6g" if column.dtype.kind == "f" else "%s" for column in columns.values()) + "\n"
    cells = (_quoted(c.tolist()) if c.dtype.kind == "O" else c.tolist() for c in columns.values())
    for batch in _batches(zip(*cells, strict=True)):
        file.write("".join(map(line.__mod__, batch)))


def _quoted(texts: list[str]) -> list[str]:
    distinct, lines = list(set(texts) - {""}), list[str]()
    collector: Any = SimpleNamespace(write=lines.append)
    write_rows(zip(distinct), collector)
    cells = {"": ""} | {text: line[:-1] for text, line in zip(distinct, lines, strict=True)}
    return list(map(cells.__getitem__, texts))


def _batches(rows: Rows) -> Iterator[list[Sequence[object]]]:
    remaining = iter(rows)
    return iter(lambda: list(islice(remaining, 2000)), [])
