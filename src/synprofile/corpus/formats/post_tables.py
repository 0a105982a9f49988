"""Tables with a post a row: other tools' exports, people's own spreadsheets, and DataFrames."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from synprofile.corpus import fields, frames
from synprofile.corpus.attribution import CHOSEN_AUTHOR, EACH_ROW, EACH_SHEET, NOBODY
from synprofile.corpus.candidates import Candidates
from synprofile.corpus.escapes import json_string
from synprofile.corpus.files import InputError, suffix_of
from synprofile.corpus.formats.json_files import RecordReader
from synprofile.corpus.layout import CHOSEN_TEXT, KEPT, Layout
from synprofile.corpus.tables import (
    Row,
    Table,
    column_name,
    find_column,
    listed,
    no_column,
    peek,
    read_tables,
    typed_table,
)
from synprofile.corpus.writers import NOT_SAID, Input, Record, Writer

_LOOK_AHEAD = 2000
"""Rows by which a column's sort of values is judged."""
_COUNT = re.compile(r"[2-9](\.0)?|[1-9][0-9]{1,5}(\.0)?")
_HEADING = re.compile(r"[^\W\d][\w .-]{0,24}")


def table_file_records(path: Path, file: Input) -> Iterator[Record]:
    if suffix_of(path) == ".parquet":
        yield from typed_records(*frames.parquet_rows(path), file)
        return
    chosen = file.options.text_column
    keys = {column_name(chosen)} if chosen and not chosen.isdecimal() else fields.TEXT_NAMES
    if chosen and chosen.isdecimal():
        keys = keys | fields.WRITER_NAMES
    tables = read_tables(path, {*keys, *(wrapper + key for key in keys for wrapper in ("post", "data"))})
    if chosen and chosen.isdecimal():
        tables = [table if table.columns else _numbered(table) for table in tables]
    if not tables[0].columns:
        raise _no_text(next(tables[0].rows, Row(0, [])).cells, file)
    if others := [table.sheet for table in tables if not table.columns]:
        file.strays[f"sheets without a text column ({listed(others, 3)})"] += len(others)
    tables = [table for table in tables if table.columns]
    for table in tables:
        yield from table_records(table, file, [table.sheet for table in tables])


def typed_records(header: list[str], rows: Iterator[Sequence[Any]], file: Input) -> Iterator[Record]:
    """A DataFrame or Parquet file. With lists or objects in its cells, its rows are JSON records."""
    head = list(islice(rows, _LOOK_AHEAD))
    if any(isinstance(value, dict | list | tuple) or hasattr(value, "flat") for row in head for value in row):
        records = (dict(zip(header, map(frames.plain, row), strict=True)) for row in chain(head, rows))
        return RecordReader(file).read({key: v for key, v in r.items() if v is not None} for r in records)
    return table_records(typed_table(header, chain(head, rows)), file)


def table_records(table: Table, file: Input, sheets: Sequence[str] = ()) -> Iterator[Record]:
    names, head = _names(table, file), peek(table, _LOOK_AHEAD)
    counts = [
        name
        for name in fields.MAY_BE_COUNTS
        if name in names and any(_COUNT.fullmatch(row.cells[names[name]]) for row in head)
    ]
    layout = Layout(names, table.header, file, counts)
    if not layout.text:
        raise _no_text(table.header, file)
    text, attribution = layout.text[0], layout.attribution
    if not file.options.text_column and (table.columns or []).count(column_name(table.header[text])) > 1:
        cause = f"two columns are named {table.header[text]}"
        raise InputError(file.source, f"{cause}; choose the text by its number with --text-column")
    texts = [row.cells[text] for row in head if row.cells[text]]
    in_json = len(texts) > 2 and all(json_string(cell) is not None for cell in texts)
    instead = None if CHOSEN_AUTHOR in names else (file.options.author_column or "").lower()
    doubtful = not (attribution.is_sure or file.options.author_column or file.owner_known)
    others = [
        (name or (str(p + 1) if p else ""), p)
        for p, name in enumerate(table.header)
        if p not in layout.text + attribution.places
    ]
    candidates = Candidates()
    for number, (_, cells) in enumerate(table.rows, 1):
        if in_json and (decoded := json_string(cells[text])) is not None:
            cells[text] = decoded
        writer, post = layout.record(cells)
        if doubtful:
            candidates.see(
                [(name, cells[place]) for name, place in others], post.text, writer is not NOT_SAID
            )
        elif instead == EACH_SHEET:
            writer = Writer(name=table.sheet)
        elif instead == EACH_ROW:
            writer = Writer(f"{file.source} {table.sheet} {number}", str(number), shared=True)
        yield writer, post
    attribution.check()
    candidates.check(file.source)
    if instead in (EACH_SHEET, EACH_ROW):
        file.told_apart_by[instead] = None
    elif attribution.places and not file.told_apart_by:
        file.strays["tables without rows"] += not head
        file.told_apart_by[f"column {table.header[attribution.places[0]]}"] = None
    elif sheets[1:] and not attribution.places and not instead:
        cause = f"several sheets ({listed(sheets, 5)}) have posts, and {table.sheet} has no author column"
        remedy = f"say --author-column {EACH_SHEET} if each sheet is one person's, or add such a column"
        raise InputError(file.source, f"{cause}; {remedy}")
    file.strays += table.skipped


def _names(table: Table, file: Input) -> dict[str, int]:
    options = file.options
    names = {fields.field_name(name): place for place, name in reversed(list(enumerate(table.header)))}
    chosen = {CHOSEN_TEXT: options.text_column, CHOSEN_AUTHOR: options.author_column}
    words = (NOBODY, EACH_ROW, *([EACH_SHEET] if table.sheet else []))
    for option, name in (chosen | {KEPT.format(name): name for name in options.keep}).items():
        if name and (place := find_column(name, table.header)) is not None:
            names[option] = place
        elif name and not (option == CHOSEN_AUTHOR and name.lower() in words):
            raise no_column(file.source, name, table.header)
    return names


def _numbered(table: Table) -> Table:
    """A table whose columns a user names by number. Its first row is a header if it looks unlike the rest."""
    head = peek(table, _LOOK_AHEAD)
    size = max((len(row.cells) for row in head), default=0)
    header = [str(number) for number in range(1, size + 1)]
    if head[1:] and all(map(_HEADING.fullmatch, head[0].cells)):
        again = any(a == b for row in head[1:] for a, b in zip(head[0].cells, row.cells, strict=False))
        if not again and not all(map(_HEADING.fullmatch, head[1].cells)):
            header = (next(table.rows).cells + header[len(head[0].cells) :])[:size]
            table.skipped["headers"] += 1
    rows = (row if len(row.cells) >= size else Row(row.line, row.cells + [""] * size) for row in table.rows)
    return Table(list(map(column_name, header)), rows, header, table.sheet, table.skipped)


def _no_text(cells: Sequence[str], file: Input) -> InputError:
    chosen = file.options.text_column
    cause = f"no column {chosen!r}" if chosen else "no text column"
    remedy = "name the text with --text-column and its writer with --author-column, or number them from 1"
    return InputError(file.source, f"{cause} (the first row is: {listed(cells)}); {remedy}")
