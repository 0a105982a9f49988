"""CSV and JSON, written as results come so that memory stays flat."""

import csv
import io
import json
import re
import tempfile
import textwrap
from collections.abc import Iterable, Iterator
from types import SimpleNamespace
from typing import Any, TextIO

from synprofile.output import inert
from synprofile.profiling.rows import Record

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_SUSPECT = frozenset("'=+-@ \t\r\n")


def as_text(cell: Any) -> Any:
    """A string that a spreadsheet would run as a formula gets an apostrophe in front."""
    if not isinstance(cell, str):
        return cell
    return inert(f"'{cell}" if cell[:1] in _SUSPECT and _FORMULA.match(cell) else cell)


def write_rows(rows: Iterable[Iterable[Any]], file: TextIO, delimiter: str = ",") -> None:
    # Told to end rows in \n alone, Python 3.11 would leave a cell with \r unquoted, and it would start a row.
    lines = SimpleNamespace(write=lambda line: file.write(line[:-2] + "\n"))
    csv.writer(lines, delimiter=delimiter).writerows(map(as_text, row) for row in rows)


def write_counts(same: Iterable[Any], texts: list[str], counts: list[int], file: TextIO) -> None:
    """As `write_rows` for rows of `*same, text, count`, but several times as fast: there are millions."""
    line = io.StringIO()
    write_rows([[*same, ""]], line)
    start = line.getvalue()[:-1]
    texts = [as_text(text) if text[:1] in _SUSPECT else text for text in texts]
    texts = [
        '"' + text.replace('"', '""') + '"'
        if "," in text or '"' in text or "\n" in text or "\r" in text
        else text
        for text in texts
    ]
    file.write("".join([f"{start}{text},{count}\n" for text, count in zip(texts, counts, strict=True)]))


def write_csv(records: Iterable[Record], file: TextIO) -> None:
    """The header needs every record's columns, so the records wait in a temporary file."""
    columns: dict[str, None] = {}
    with tempfile.SpooledTemporaryFile(1 << 20, "w+") as waiting:
        for record in records:
            columns.update(dict.fromkeys(record))
            waiting.write(json.dumps(record) + "\n")
        waiting.seek(0)
        if columns:
            write_rows([columns], file)
            write_rows((map(json.loads(line).get, columns) for line in waiting), file)


def json_array(records: Iterable[Record]) -> Iterator[str]:
    """The pieces of a JSON array."""
    before = "[\n"
    for record in records:
        yield before + textwrap.indent(json.dumps(record, indent=2), "  ")
        before = ",\n"
    yield "[]\n" if before == "[\n" else "\n]\n"
