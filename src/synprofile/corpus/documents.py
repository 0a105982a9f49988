"""Documents to date: a folder of text files with a label table, or with a subfolder a period."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from synprofile.corpus.files import InputError, entries, read_text, require
from synprofile.corpus.labels import dates
from synprofile.corpus.labels.values import is_gap
from synprofile.corpus.names import fold
from synprofile.corpus.tables import read_table
from synprofile.errors import Failure

_FILE = ("file", "filename", "file_name", "path", "document", "doc", "document_id", "doc_id", "id", "name")
_PERIOD = ("period", "class", "era", "epoch")
_TIME = ("year", "date", "label", "range", "years", "decade", "slice")

When = tuple[str | None, int | None]
"""A period and a year."""


@dataclass
class Document:
    id: str
    """The file's name, or its path in the collection where several files have that name."""
    text: str
    """As in the file, but for a BOM and the style of line ends."""
    period: str | None = None
    year: int | None = None
    source: str = ""


def read_documents(path: Path, labels: Path | None = None) -> Iterator[Document | Failure]:
    """The folder's `.txt` files in order of name, or the one file, and a Failure for each empty or bad one.

    Labels come from the table, or without one from the subfolders' names. A document may have none.
    A missing path, a folder without documents and a bad table raise SynprofileError at once.
    """
    require(path)
    files = _files(path) if path.is_dir() else {path.name: path}
    if labels is not None:
        when = _from_table(labels, files, path)
    else:
        when = {id: _from_folder(file.relative_to(path)) for id, file in files.items()}
    return (_document(id, file, when.get(id, (None, None))) for id, file in files.items())


def read_dated(path: Path, labels: Path | None = None) -> list[Document]:
    """The documents for training or evaluation, where a bad file, or no label at all, is an error."""
    documents = []
    for result in read_documents(path, labels):
        if isinstance(result, Failure):
            raise InputError(result.source, result.cause)
        documents.append(result)
    if not any(document.period or document.year for document in documents):
        raise InputError(labels or path, "no document has a label; give --labels, or keep a folder a period")
    return documents


def _files(folder: Path) -> dict[str, Path]:
    files = list(_walk(folder))
    if not files:
        raise InputError(folder, "holds no documents (.txt files)")
    names = Counter(file.name for file in files)
    return {
        file.name if names[file.name] == 1 else file.relative_to(folder).as_posix(): file for file in files
    }


def _walk(folder: Path, depth: int = 5) -> Iterator[Path]:
    for path in entries(folder):
        if path.is_dir():
            yield from _walk(path, depth - 1) if depth else []
        elif path.suffix.lower() == ".txt":
            yield path


def _document(id: str, file: Path, when: When) -> Document | Failure:
    try:
        text = read_text(file)
    except InputError as error:
        return error.failure
    if not text.strip():
        return Failure(str(file), "the document is empty")
    return Document(id, text, *when, source=str(file))


def _from_folder(relative: Path) -> When:
    if len(relative.parts) < 2:
        return None, None
    return dates.period_name(relative.parts[0]), dates.year_of(relative.parts[0])


def _from_table(labels: Path, files: dict[str, Path], folder: Path) -> dict[str, When]:
    """Removes the table from `files`, should it be a `.txt` among the documents."""
    require(labels)
    for id in [id for id, file in files.items() if file.name == labels.name and file.samefile(labels)]:
        del files[id]
    ids = {_key(id): id for id in files} | {id: id for id in files}
    lines: dict[str, int] = {}
    when = {}
    for line, name, label in _rows(labels):
        found = ids.get(name) or ids.get(_key(name)) or ids.get(_key(name).rpartition("/")[2])
        if found is None:
            raise InputError(labels, f"line {line}: no file {name!r} in {folder}")
        if lines.setdefault(found, line) != line:
            raise InputError(labels, f"lines {lines[found]} and {line} both label {found!r}")
        when[found] = label
    return when


def _key(name: str) -> str:
    return fold(name).replace("\\", "/").removesuffix(".txt")


def _rows(labels: Path) -> list[tuple[int, str, When]]:
    table = read_table(labels, _FILE)
    rows = list(table.rows)
    if not rows:
        raise InputError(labels, "has a header and no rows")
    header = table.columns or ["file", *["label"] * (max(len(row.cells) for row in rows) - 1)]
    file_place = next(header.index(name) for name in _FILE if name in header)
    places = [place for name in (*_PERIOD, *_TIME) for place in range(len(header)) if header[place] == name]
    places = places or [place for place, name in enumerate(header) if name and name not in _FILE]
    if not places or table.columns and len(places) > 1 and header[places[0]] not in (*_PERIOD, *_TIME):
        raise InputError(labels, "needs a column of file names, and one named period, year or date")

    years: dict[int, int] = {}
    candidates = []
    for place in places:
        cells = {row.line: cell for row in rows for cell in row.cells[place : place + 1] if not is_gap(cell)}
        found = None if header[place] in _PERIOD else dates.years(cells, labels)
        if found is None:
            candidates.append((header[place], dates.periods(cells)))
        else:
            years = found | years
    periods = next((cells for name, cells in candidates if name in _PERIOD or not _slices(cells, years)), {})
    return [(row.line, row.cells[file_place], (periods.get(row.line), years.get(row.line))) for row in rows]


def _slices(cells: dict[int, str], years: dict[int, int]) -> bool:
    """Whether the cells only repeat the years, as DaDoEval's five-year slices: 1901-1905 for 1903."""
    starts = {line: (year - 1) // 5 * 5 + 1 for line, year in years.items()}
    return all(
        line in starts and cell == f"{starts[line]}-{starts[line] + 4}" for line, cell in cells.items()
    )
