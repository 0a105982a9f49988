"""Documents to date: a table with a text a row, or text files with a label table or a subfolder a period."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from synprofile.corpus import tables
from synprofile.corpus.files import File, InputError, entries, path_of, read_text, require, suffix_of
from synprofile.corpus.frames import cell, is_frame, is_series
from synprofile.corpus.labels import dates
from synprofile.corpus.labels.values import is_gap
from synprofile.corpus.names import fold
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.corpus.records import RECORD_SUFFIXES, records_table
from synprofile.corpus.sniffing import sniff
from synprofile.corpus.tables import Row, Table, column_name, find_column, no_column, read_table, table_of
from synprofile.errors import Failure, SynprofileError

if TYPE_CHECKING:
    import pandas as pd

_FILE = ("file", "filename", "file_name", "path", "document", "doc", "document_id", "doc_id", "id", "name")
_TEXT = ("text", "full_text", "content", "body", "speech", "transcript", "texto", "testo", "tekst")
_AUTHOR = ("author", "author_id", "writer", "speaker", "autor", "autore", "auteur")
_PERIOD = ("period", "class", "era", "epoch")
_TIME = ("year", "date", "label", "range", "years", "decade", "slice")
_COLLECTIONS = (*tables.SUFFIXES, *RECORD_SUFFIXES)
_FRAME = "the DataFrame"


@dataclass
class Document:
    id: str
    """The file's name, or its path where several files have that name; in a table, its id or row number."""
    text: str
    """As in the file, but for a BOM and the style of line ends."""
    period: str | None = None
    year: int | None = None
    source: str = ""
    author: str | None = None
    """Who wrote it, in the table's first spelling of the name."""
    columns: dict[str, str] = field(default_factory=dict)
    """Its cell in each column of `ReadOptions.keep`."""


Documents = Union[
    File, "pd.DataFrame", "pd.Series", Iterable[str | PathLike[str] | Document | Failure], Mapping[str, Any]
]
LabelTable = Union[File, "pd.DataFrame", None]
_Facts = dict[str, Any]
"""What a table says about a document: fields of `Document`, by name."""


def documents_of(
    source: Documents, labels: LabelTable = None, options: ReadOptions = DEFAULTS, dated: bool = True
) -> Iterator[Document | Failure]:
    """The documents in anything that a user may pass, and a Failure for each empty or bad one.

    `source` is a file or folder, a table or DataFrame with a text a row, or a list, dict or Series of texts,
    `Path`s or `Document`s. A document may have no label. A missing path or a bad table raises at once.
    Without `dated`, a table's own dates aren't read, so they may be as vague as "c. 1850".
    """
    given: Any = source
    own = options if labels is None else replace(options, keep=(), author_column=None)
    if isinstance(given, str | PathLike):
        path = path_of(given)
        require(path)
        files = _files(path) if path.is_dir() else {path.name: path}
        first = next(iter(files.values()))
        if len(files) > 1 or (table := _table_in(first, options)) is None:
            return _text_files(path, files, labels, options)
        results = _rows_as_documents(table, first, own, dated)
    elif is_frame(given):
        results = _rows_as_documents(table_of(given), _FRAME, own, dated)
    else:
        if own.keep:
            raise SynprofileError(f"no column {own.keep[0]!r}: the documents were not given as a table")
        named = given.items() if isinstance(given, Mapping) or is_series(given) else enumerate(given)
        results = [result for name, item in named for result in _given(str(name), item, own)]
    if labels is not None:
        ids = [result.id for result in results if isinstance(result, Document)]
        facts = _label_table(labels, ids, "the documents", options)
        results = [replace(r, **facts.get(r.id, {})) if isinstance(r, Document) else r for r in results]
    return iter(results)


def read_documents(path: Path, labels: Path | None = None) -> Iterator[Document | Failure]:
    return documents_of(path, labels)


def read_dated(
    source: Documents, labels: LabelTable = None, options: ReadOptions = DEFAULTS
) -> list[Document]:
    """The documents for training or evaluation, where a bad one, or no label at all, is an error."""
    documents = []
    for result in documents_of(source, labels, options):
        if isinstance(result, Failure):
            raise InputError(result.source, result.cause)
        documents.append(result)
    if not any(document.period or document.year for document in documents):
        where = next((given for given in (labels, source) if isinstance(given, str | PathLike)), "the input")
        remedy = "give a table a year or period column, give --labels, or keep a folder a period"
        raise InputError(where, f"no document has a label; {remedy}")
    return documents


def _table_in(path: Path, options: ReadOptions) -> Table | None:
    """None for a file that is itself one document."""
    named = suffix_of(path) in _COLLECTIONS
    suffix = suffix_of(path) if named else sniff(path, options)
    if suffix not in _COLLECTIONS:
        return None
    keys = [column_name(options.text_column)] if options.text_column else _TEXT
    table = records_table(path) if suffix in RECORD_SUFFIXES else read_table(path, keys)
    return table if named or table.columns else None


def _given(name: str, item: object, options: ReadOptions) -> Iterable[Document | Failure]:
    if isinstance(item, Document | Failure):
        return [item]
    if isinstance(item, PathLike):
        return documents_of(item, None, options)
    if isinstance(item, str) and item.strip():
        return [Document(name, item)]
    empty = cell(item) in ("", "<NA>")
    return [Failure(name, "the document is empty" if empty else f"a document is a string, not {item!r:.60}")]


def _files(folder: Path) -> dict[str, Path]:
    """The text files, or else the folder's one table."""
    found = list(_walk(folder))
    files = [file for file in found if suffix_of(file) == ".txt"]
    if not files:
        files = [file for file in found if suffix_of(file) in _COLLECTIONS]
        if len(files) != 1:
            raise InputError(folder, "holds no documents (.txt files, or one table)")
    names = Counter(file.name for file in files)
    return {
        file.name if names[file.name] == 1 else file.relative_to(folder).as_posix(): file for file in files
    }


def _walk(folder: Path, depth: int = 5) -> Iterator[Path]:
    for path in entries(folder):
        if path.is_dir():
            yield from _walk(path, depth - 1) if depth else []
        else:
            yield path


def _text_files(
    path: Path, files: dict[str, Path], labels: LabelTable, options: ReadOptions
) -> Iterator[Document | Failure]:
    if labels is None:
        if options.keep:
            raise InputError(path, f"no column {options.keep[0]!r}: text files have none without --labels")
        facts = {id: _from_folder(file.relative_to(path)) for id, file in files.items()}
    else:
        if isinstance(labels, str | PathLike):  # The table may be a `.txt` among the documents.
            require(own := path_of(labels))
            files = {id: f for id, f in files.items() if not (f.name == own.name and f.samefile(own))}
        facts = _label_table(labels, files, path, options)
    return (_document(id, file, facts.get(id, {})) for id, file in files.items())


def _document(id: str, file: Path, facts: _Facts) -> Document | Failure:
    try:
        text = read_text(file)
    except InputError as error:
        return error.failure
    if not text.strip():
        return Failure(str(file), "the document is empty")
    return Document(id, text, source=str(file), **facts)


def _from_folder(relative: Path) -> _Facts:
    if len(relative.parts) < 2:
        return {}
    return {"period": dates.period_name(relative.parts[0]), "year": dates.year_of(relative.parts[0])}


def _rows_as_documents(
    table: Table, source: object, options: ReadOptions, dated: bool
) -> list[Document | Failure]:
    rows = list(table.rows)
    header = table.columns or []
    text = _place(options.text_column, _TEXT, table, source)
    if text is None:
        seen = tables.listed(table.header or (rows[0].cells if rows else ()))
        raise InputError(source, f"no text column (it has: {seen}); name it with --text-column")
    if not rows:
        raise InputError(source, "has a header and no rows")
    named = next(
        (header.index(n) for n in (*_FILE, "index", "title") if n in header and header[text] != n), None
    )
    ids = [str(number) if named is None else row.cells[named] for number, row in enumerate(rows, 1)]
    counts = Counter(ids)
    places = [place for place in _time_places(header) if dated and place != text]
    results: list[Document | Failure] = []
    for id, row, facts in zip(ids, rows, _facts(table, rows, header, places, source, options), strict=True):
        id = id if id and counts[id] == 1 else f"{id} (line {row.line})".lstrip()
        if is_gap(row.cells[text]):
            results.append(Failure(f"{source} ({id})", "the document is empty"))
        else:
            results.append(Document(id, row.cells[text], source=str(source), **facts))
    return results


def _place(chosen: str | None, known: Sequence[str], table: Table, source: object) -> int | None:
    header = table.columns or []
    if chosen is None:
        return next((header.index(name) for name in known if name in header), None)
    if (place := find_column(chosen, table.header)) is None:
        raise no_column(source, chosen, table.header)
    return place


def _label_table(labels: Any, names: Iterable[str], where: object, options: ReadOptions) -> dict[str, _Facts]:
    if is_frame(labels):
        table, source = table_of(labels), _FRAME
    else:
        require(path := path_of(labels))
        table, source = read_table(path, _FILE), str(path)
    rows = list(table.rows)
    if not rows:
        raise InputError(source, "has a header and no rows")
    header = table.columns or ["file", *["label"] * (max(len(row.cells) for row in rows) - 1)]
    file_place = next((header.index(name) for name in (*_FILE, "index") if name in header), None)
    known = _time_places(header)
    others = [place for place, name in enumerate(header) if name and name not in (*_FILE, *_AUTHOR, "index")]
    if file_place is None or not known and len(others) != 1:
        raise InputError(source, "needs a column of file names, and one named period, year or date")

    ids = {_key(id): id for id in names} | {id: id for id in names}
    lines: dict[str, int] = {}
    by_id = {}
    for row, facts in zip(rows, _facts(table, rows, header, known or others, source, options), strict=True):
        name = row.cells[file_place]
        found = ids.get(name) or ids.get(_key(name)) or ids.get(_key(name).rpartition("/")[2])
        if found is None:
            raise InputError(source, f"line {row.line}: no file {name!r} in {where}")
        if lines.setdefault(found, row.line) != row.line:
            raise InputError(source, f"lines {lines[found]} and {row.line} both label {found!r}")
        by_id[found] = {name: value for name, value in facts.items() if value}
    return by_id


def _key(name: str) -> str:
    return fold(name).replace("\\", "/").removesuffix(".txt")


def _time_places(header: Sequence[str]) -> list[int]:
    return [place for name in (*_PERIOD, *_TIME) for place in range(len(header)) if header[place] == name]


def _facts(
    table: Table, rows: list[Row], header: list[str], places: list[int], source: object, options: ReadOptions
) -> list[_Facts]:
    """Each row's period, year, author and kept cells. `places` are the columns that say when."""
    years: dict[int, int] = {}
    candidates = []
    for place in places:
        cells = {row.line: cell for row in rows for cell in row.cells[place : place + 1] if not is_gap(cell)}
        found = None if header[place] in _PERIOD else dates.years(cells, source)
        if found is None:
            candidates.append((header[place], dates.periods(cells)))
        else:
            years = found | years
    periods = next((cells for name, cells in candidates if name in _PERIOD or not _slices(cells, years)), {})
    authors = {}
    if (writer := _place(options.author_column, _AUTHOR, table, source)) is not None:
        spellings: dict[str, str] = {}
        for row in rows:
            if not is_gap(name := row.cells[writer]):
                authors[row.line] = spellings.setdefault(fold(name), name)
    kept = {name: _place(name, (), table, source) or 0 for name in options.keep}
    return [
        {
            "period": periods.get(row.line),
            "year": years.get(row.line),
            "author": authors.get(row.line),
            "columns": {name: row.cells[place] for name, place in kept.items()},
        }
        for row in rows
    ]


def _slices(cells: dict[int, str], years: dict[int, int]) -> bool:
    """Whether the cells only repeat the years, as DaDoEval's five-year slices: 1901-1905 for 1903."""
    starts = {line: (year - 1) // 5 * 5 + 1 for line, year in years.items()}
    return all(
        line in starts and cell == f"{starts[line]}-{starts[line] + 4}" for line, cell in cells.items()
    )
