"""CSV, TSV and xlsx as people save them: the one reader behind posts, truth tables and label tables."""

import csv
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from synprofile.corpus.files import InputError, check_zip, open_text, reading
from synprofile.corpus.names import fold

SUFFIXES = (".csv", ".tsv", ".xlsx")
_HEAD = 30
"""The header is looked for in this many rows."""
_ONE_COLUMN = "\x1f"
_SEPARATORS = (_ONE_COLUMN, ":::", "\t", ";", ",", "|")
_CODE_FENCE = re.compile(r"```\w*")
_TOTAL = re.compile(r"(grand )?totals?:?|sum", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without outer white space. Under a header, there is one for each column."""


@dataclass
class Table:
    columns: list[str] | None
    """Names as `column_name` gives them, or None where no header was found."""
    rows: Iterator[Row]


def column_name(cell: str) -> str:
    """`age_group` for `Age Group`, `age-group` or `AGE_GROUP`."""
    return re.sub(r"[\W_]+", "_", fold(cell)).strip("_")


def read_table(path: Path, key_columns: Iterable[str]) -> Table:
    """The table whose header holds one of `key_columns`, without titles, empty rows or a total.

    Each separator, or each sheet, is tried, and the header that heads the most cells wins.
    """
    keys = set(key_columns)
    is_workbook = path.suffix.lower() == ".xlsx"
    readings = _sheets(path) if is_workbook else _separations(path)
    heads = [list(islice(read(True), _HEAD)) for read in readings]
    if not any(heads):
        raise InputError(path, "the file is empty")
    headers = [
        (_coverage(head[place:]), head[place], read)
        for head, read in zip(heads, readings, strict=True)
        for place in range(len(head))
        if _is_header(head, place, keys)
    ]
    if headers:
        _, header, read = max(headers, key=lambda candidate: candidate[0])
        columns = list(map(column_name, header.cells))
        if is_workbook and any(row.cells == header.cells and other is not read for _, row, other in headers):
            raise InputError(path, "several sheets have the same header; put their rows on one sheet")
        body = (row for row in read(False) if row.line > header.line)
        return Table(columns, _without_total(_fitted(body, columns, path)))
    split = [sum(_width(row) > 1 for row in head) for head in heads]
    rows = readings[split.index(max(split))](False)
    return Table(None, _without_total(dropwhile(lambda row: any(split) and _width(row) == 1, rows)))


def _is_header(head: list[Row], place: int, keys: set[str]) -> bool:
    """A row that names a key column, unless it is a row of data in which, say, the type is `tweet`."""
    row = head[place]
    named = {(column, cell) for column, cell in enumerate(row.cells) if column_name(cell) in keys}
    if not named or not any(_width(earlier) >= _width(row) for earlier in head[:place]):
        return bool(named)
    repeated = any(named & set(enumerate(other.cells)) for other in head if other is not row)
    return not repeated and not any(map(str.isdigit, row.cells))


def _coverage(rows: list[Row]) -> int:
    """How many cells the first row would head."""
    return _width(rows[0]) * sum(len(row.cells) == len(rows[0].cells) for row in rows)


Reading = Callable[[bool], Iterator[Row]]
"""One way to see a file as rows. Its argument says that this is a trial, which forgives bad quoting."""


def _separations(path: Path) -> list[Reading]:
    def reading_with(separator: str) -> Reading:
        return lambda trial: _delimited(path, separator, trial)

    return [reading_with(separator) for separator in _SEPARATORS]


def _delimited(path: Path, separator: str, trial: bool) -> Iterator[Row]:
    with open_text(path) as file:
        lines: Iterable[str] = file
        if separator == ":::":
            lines, separator = (
                (line.replace(":::", "\x1e") for line in file),
                "\x1e",
            )  # csv takes one character.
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
                cells = [cell.strip() for cell in cells]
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
            for _ in csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True):
                pass
        except csv.Error:
            return False
    return True


def _sheets(path: Path) -> list[Reading]:
    from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

    def reading_of(sheet: CalamineSheet) -> Reading:
        rows = enumerate(sheet.to_python(skip_empty_area=False), 1)
        filled = [Row(line, cells) for line, values in rows if any(cells := list(map(_cell, values)))]
        return lambda trial: iter(filled)

    with reading(path), zipfile.ZipFile(path) as archive:
        check_zip(path, archive.infolist())
    try:
        with reading(path), path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            return [
                reading_of(book.get_sheet_by_name(name, load_merged_cells=False)) for name in book.sheet_names
            ]
    except CalamineError as error:
        raise InputError(path, f"not a readable workbook ({error})") from None


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()


def _width(row: Row) -> int:
    """Up to the last cell that holds anything."""
    return max(place for place, cell in enumerate(row.cells, 1) if cell)


def _fitted(rows: Iterator[Row], columns: list[str], path: Path) -> Iterator[Row]:
    size = len(columns)
    for row in rows:
        if len(row.cells) == size:
            yield row
        elif any(row.cells[size:]):
            cause = f"line {row.line} has {len(row.cells)} cells under a header of {size}"
            raise InputError(path, f"{cause}; put quotes around a cell that holds the separator")
        else:
            yield Row(row.line, (row.cells + [""] * size)[:size])


def _without_total(rows: Iterator[Row]) -> Iterator[Row]:
    last = next(rows, None)
    if last is None:
        return
    for row in rows:
        yield last
        last = row
    words = [cell for cell in last.cells if any(map(str.isalpha, cell))]
    if not (len(last.cells) > 1 and len(words) == 1 and _TOTAL.fullmatch(words[0])):
        yield last
