"""Tables as people save them: the one reader behind posts, documents, truth tables and label tables."""

import csv
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from synprofile.corpus import frames
from synprofile.corpus.files import InputError, check_zip, lines_of, open_text, reading, suffix_of
from synprofile.corpus.names import fold

if TYPE_CHECKING:
    import pandas as pd

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".tab", *WORKBOOKS, ".parquet")
MAX_CELL = 20_000_000
"""Characters. A cell may hold a whole book."""
_HEAD = 30
"""The header is looked for in this many rows."""
_ONE_COLUMN = "\x1f"
_SEPARATORS = (_ONE_COLUMN, ":::", "\t", ";", ",", "|")
_CODE_FENCE = re.compile(r"```\w*")
_TOTAL = re.compile(r"(grand )?totals?:?|sum", re.IGNORECASE)
_LONGEST_NAME = 100


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without outer white space. Under a header, there is one for each column."""


@dataclass
class Table:
    columns: list[str] | None
    """Names as `column_name` gives them, or None where no header was found."""
    rows: Iterator[Row]
    header: Sequence[str] = ()
    """The names as they are written."""
    sheet: str = ""
    skipped: Counter[str] = field(default_factory=Counter)
    """Counts of the rows that were no data, complete once `rows` has been read."""


def column_name(cell: str) -> str:
    """`age_group` for `Age Group`, `age-group` or `AGE_GROUP`."""
    return re.sub(r"[\W_]+", "_", fold(cell)).strip("_")


def find_column(name: str, header: Sequence[str]) -> int | None:
    """The place of the column that a user means by `name`, which may be its number, counted from 1."""
    for spelling in (str, column_name, lambda cell: column_name(cell).replace("_", "")):
        names = list(map(spelling, header))
        if spelling(name) and spelling(name) in names:
            return names.index(spelling(name))
    return int(name) - 1 if name.isdecimal() and 1 <= int(name) <= len(header) else None


def no_column(source: object, name: str, header: Iterable[str]) -> InputError:
    return InputError(source, f"no column {name!r}; its columns are {listed(header)}")


def listed(names: Iterable[str], most: int = 40, width: int = 40) -> str:
    shown = [name[:width] for name in names if name]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if shown[most:] else "")


def table_of(frame: "pd.DataFrame") -> Table:
    """A DataFrame as a table whose lines count its rows from 1. A named index is a column."""
    return typed_table(*frames.frame_rows(frame))


def read_table(path: Path, key_columns: Iterable[str]) -> Table:
    """The table whose header holds one of `key_columns`, without titles, empty rows or a total.

    Of a workbook's sheets, it is the one whose header heads the most cells.
    """
    tables = read_tables(path, key_columns)
    first = tables[0]
    if twins := [table.sheet for table in tables[1:] if table.columns and table.columns == first.columns]:
        cause = f"several sheets have the same header ({first.sheet}, {twins[0]})"
        raise InputError(path, f"{cause}; put their rows on one sheet")
    return first


def read_tables(path: Path, key_columns: Iterable[str]) -> list[Table]:
    """A file's one table, or one for each sheet that isn't empty, the likeliest first."""
    keys = {key.replace("_", "") for key in key_columns}
    if suffix_of(path) == ".parquet":
        return [typed_table(*frames.parquet_rows(path))]
    if suffix_of(path) in WORKBOOKS:
        found = [_best([read], keys, path, name) for name, read in _sheets(path)]
    else:
        found = [_best([partial(_delimited, path, separator) for separator in _SEPARATORS], keys, path)]
    ranked = sorted(filter(None, found), key=lambda candidate: candidate[0], reverse=True)
    if not ranked:
        raise InputError(path, "the file is empty")
    return [table for _, table in ranked]


Reading = Callable[[bool], Iterator[Row]]
"""One way to see a file as rows. Its argument says that this is a trial, which forgives bad quoting."""


def typed_table(header: list[str], rows: Iterable[Sequence[Any]]) -> Table:
    cells = (Row(line, list(map(frames.cell, values))) for line, values in enumerate(rows, 1))
    return Table(list(map(column_name, header)), cells, header)


def _best(
    readings: Sequence[Reading], keys: set[str], path: Path, sheet: str = ""
) -> tuple[tuple[int, int], Table] | None:
    """The table under the header that heads the most cells, and its rank. Each reading is tried."""
    heads = [list(islice(read(True), _HEAD)) for read in readings]
    if not any(heads):
        return None
    headers = [
        (_coverage(head[place:]), head[place], read)
        for head, read in zip(heads, readings, strict=True)
        for place in range(len(head))
        if _is_header(head, place, keys)
    ]
    skipped: Counter[str] = Counter()
    if headers:
        coverage, header, read = max(headers, key=lambda candidate: candidate[0])
        body = dropwhile(lambda row: row.line <= header.line, read(False))
        rows = _without_total(_fitted(body, header.cells, path, skipped), skipped)
        return (coverage, 0), Table(list(map(column_name, header.cells)), rows, header.cells, sheet, skipped)
    split = [sum(_width(row) > 1 for row in head) for head in heads]
    regular = [_regularity(head) for head in heads]
    best = max(range(len(heads)), key=lambda place: (split[place], regular[place]))
    rows = dropwhile(lambda row: any(split) and _width(row) == 1, readings[best](False))
    return (0, split[best]), Table(None, _without_total(rows, skipped), (), sheet, skipped)


def _is_header(head: list[Row], place: int, keys: set[str]) -> bool:
    """A row that names a key column, unless it is a row of data in which, say, the type is `tweet`."""
    row = head[place]
    named = {
        (column, cell)
        for column, cell in enumerate(row.cells)
        if len(cell) <= _LONGEST_NAME and column_name(cell).replace("_", "") in keys
    }
    if not named or not any(_width(earlier) >= _width(row) for earlier in head[:place]):
        return bool(named)
    repeated = any(named & set(enumerate(other.cells)) for other in head if other is not row)
    return not repeated and not any(map(str.isdigit, row.cells))


def _coverage(rows: list[Row]) -> int:
    """How many cells the first row would head."""
    return _width(rows[0]) * sum(len(row.cells) == len(rows[0].cells) for row in rows)


def _regularity(rows: list[Row]) -> int:
    """How many rows have the usual number of cells."""
    return max(Counter(len(row.cells) for row in rows).values(), default=0)


def _delimited(path: Path, separator: str, trial: bool) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    with open_text(path) as file:
        lines = lines_of(file, path)
        if separator == ":::":  # csv takes one character.
            lines, separator = (line.replace(":::", "\x1e") for line in lines_of(file, path)), "\x1e"
        quoted = True
        if separator in ("\t", _ONE_COLUMN) and not trial:
            quoted = _quotes_pair_up(path, separator)
        quote = '"' if quoted else None
        reader = csv.reader(
            lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=not trial
        )
        line = 1
        try:
            for cells in reader:
                cells = list(map(str.strip, cells))
                if any(cells) and not (len(cells) == 1 and _CODE_FENCE.fullmatch(cells[0])):
                    yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error as error:
            if not trial:
                raise InputError(path, f"line {line} is malformed ({error}); check its quotes") from None


def _quotes_pair_up(path: Path, separator: str) -> bool:
    """Spreadsheets quote a TSV's cells. Scripts mostly don't, and there a post may begin with a quote."""
    with open_text(path) as file:
        try:
            for _ in csv.reader(
                lines_of(file, path), delimiter=separator, skipinitialspace=True, strict=True
            ):
                pass
        except csv.Error:
            return False
    return True


def _sheets(path: Path) -> list[tuple[str, Reading]]:
    from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

    def reading_of(sheet: CalamineSheet) -> Reading:
        grid = [list(map(frames.cell, values)) for values in sheet.to_python(skip_empty_area=False)]
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
            # A name that is merged down a column holds for each row; a text is there once.
            if top < len(grid) and left < len(grid[top]) and len(grid[top][left]) <= _LONGEST_NAME:
                for cells in filter(any, grid[top + 1 : bottom + 1]):
                    cells[left] = grid[top][left]
        filled = [Row(line, cells) for line, cells in enumerate(grid, 1) if any(cells)]
        return lambda trial: iter(filled)

    merges = path.suffix.lower() != ".ods"  # calamine has no merged ranges for it.
    if path.suffix.lower() != ".xls":
        with reading(path), zipfile.ZipFile(path) as archive:
            check_zip(path, archive.infolist())
    try:
        with reading(path), path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            return [
                (name, reading_of(book.get_sheet_by_name(name, load_merged_cells=merges)))
                for name in book.sheet_names
            ]
    except CalamineError as error:
        raise InputError(path, f"not a readable workbook ({error})") from None


def _width(row: Row) -> int:
    """Up to the last cell that holds anything."""
    return max(place for place, cell in enumerate(row.cells, 1) if cell)


def _fitted(rows: Iterator[Row], header: list[str], path: Path, skipped: Counter[str]) -> Iterator[Row]:
    """Rows of the header's size. Where files were appended, each one's columns follow its own header."""
    size, columns = len(header), list(map(column_name, header))
    names = {spelling(name) for name in header if name for spelling in (str, str.lower, str.title, str.upper)}
    order: list[int] | None = None
    for row in rows:
        cells = row.cells
        if len(cells) > 1 and (cells[1] in names or cells[-1] in names or cells[0] in names):
            found = list(map(column_name, cells))
            if sum(name in columns for name in set(found) if name) > max(1, len(found) // 2):
                if sorted(filter(None, found)) != sorted(filter(None, columns)):
                    cause = f"line {row.line} is the header of another table"
                    raise InputError(path, f"{cause}; save the two as separate files")
                order = None if found == columns else [(found + [""]).index(name) for name in columns]
                skipped["repeated headers"] += 1
                continue
        if len(cells) != size:
            if any(cells[size:]) and not _are_links(cells[size - 1 :], columns[-1]):
                cause = f"line {row.line} has {len(cells)} cells under a header of {size}"
                raise InputError(path, f"{cause}; put quotes around a cell that holds the separator")
            row = Row(row.line, (cells + [""] * size)[:size])
        yield row if order is None else Row(row.line, [(row.cells + [""])[place] for place in order])


def _are_links(cells: list[str], column: str) -> bool:
    """Twitter's first archives gave each further link of a post a cell of its own, past the last column."""
    return "url" in column and all("://" in cell for cell in cells if cell)


def _without_total(rows: Iterator[Row], skipped: Counter[str]) -> Iterator[Row]:
    last = next(rows, None)
    if last is None:
        return
    for row in rows:
        yield last
        last = row
    words = [cell for cell in last.cells if any(map(str.isalpha, cell))]
    if len(last.cells) > 1 and len(words) == 1 and _TOTAL.fullmatch(words[0]):
        skipped["rows of totals"] += 1
    else:
        yield last


def peek(table: Table, count: int) -> list[Row]:
    """The table's first rows, which stay in it."""
    head = list(islice(table.rows, count))
    table.rows = chain(head, table.rows)
    return head
