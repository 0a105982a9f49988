"""Labelled corpora: a folder of authors with a truth table."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from synprofile.corpus.author import Author, Labels
from synprofile.corpus.files import InputError, entries, is_truth, require
from synprofile.corpus.formats.pan import language_code
from synprofile.corpus.labels.values import AGE_GROUP, GENDERS, TRAITS, is_gap, label_values
from synprofile.corpus.names import fold
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.corpus.python import File
from synprofile.corpus.sources import read_authors
from synprofile.corpus.tables import Row, read_table
from synprofile.errors import Failure, SynprofileError, log

_ID = ("id", "author_id", "author", "user_id", "username", "user", "screen_name", "file", "filename")
_PERSON = ("person", "person_id")
_NOT_LABELS = ("", "unnamed_0", "lang", "note", "notes", "comment", "comments", *_PERSON, *_ID)


class TruthRow(NamedTuple):
    id: str
    line: int
    labels: Labels
    person: str | None
    lang: str | None


def read_corpus(paths: Sequence[Path], options: ReadOptions = DEFAULTS) -> list[Author]:
    """Every author of these corpora, with the labels that the truth tables give. Any bad file is an error."""
    authors: dict[str, Author] = {}
    for path in paths:
        require(path)
        if not path.is_dir():
            raise InputError(path, "a corpus is a folder that holds the posts and a truth.txt or truth.csv")
        truths = list(_find_truths(path))
        if not truths:
            raise InputError(path, "no truth table (truth.txt, truth.csv, truth.tsv or truth.xlsx)")
        for truth in truths:
            for author in _labelled(truth, options):
                first = authors.setdefault(fold(author.id), author)
                if first is not author:
                    cause = f"duplicate author id {author.id!r}, which is also in {first.source}"
                    raise InputError(author.source, cause)
    return list(authors.values())


def _find_truths(folder: Path, depth: int = 2) -> Iterator[Path]:
    paths = entries(folder)
    truths = list(filter(is_truth, paths))
    if len(truths) > 1:
        raise InputError(folder, f"has both {truths[0].name} and {truths[1].name}; keep one truth table")
    yield from truths
    if not truths and depth:
        for subfolder in filter(Path.is_dir, paths):
            yield from _find_truths(subfolder, depth - 1)


def _labelled(truth: Path, options: ReadOptions) -> list[Author]:
    rows = read_truth(truth)
    authors = []
    for result in read_authors([truth.parent], options):
        if isinstance(result, Failure):
            raise InputError(result.source, result.cause)
        result.corpus = str(truth.parent)
        authors.append(result)
    # A row names an author by id, or by a file that holds no one else.
    sharing = Counter(author.source for author in authors)
    alone = [(Path(author.source), author) for author in authors if sharing[author.source] == 1]
    named = {fold(name): author for path, author in alone for name in (path.stem, path.name)}
    named |= {fold(author.id): author for author in authors}
    lines: dict[str, int] = {}
    missing = []
    for row in rows:
        author = named.get(fold(row.id)) or named.get(fold(row.id).removeprefix("@"))
        if author is None:
            missing.append(row)
        elif lines.setdefault(author.id, row.line) != row.line:
            raise InputError(truth, f"lines {lines[author.id]} and {row.line} both label {author.id!r}")
        else:
            author.labels, author.person, author.lang = row.labels, row.person, author.lang or row.lang
    if missing:
        others = f", nor for {len(missing) - 1} more rows" if missing[1:] else ""
        raise InputError(truth, f"line {missing[0].line}: no file or posts for {missing[0].id!r}{others}")
    return authors


def read_truth(path: Path) -> list[TruthRow]:
    table = read_table(path, _ID)
    rows = list(table.rows)
    if not rows:
        raise InputError(path, "has a header and no rows")
    columns = table.columns or _pan_columns(rows, path)
    if repeated := [name for name in columns if name and columns.count(name) > 1]:
        raise InputError(path, f"has two columns named {repeated[0]}")
    cells = {name: {row.line: row.cells[place] for row in rows} for place, name in enumerate(columns)}
    ids = next(cells[name] for name in _ID if name in cells)
    if nameless := [line for line, id in ids.items() if not id]:
        raise InputError(path, f"line {nameless[0]} has no id")
    ages = [cell for cell in cells.get("age", {}).values() if not is_gap(cell)]
    if "age_group" not in cells and any(map(AGE_GROUP.fullmatch, ages)):
        cells = {"age_group" if name == "age" else name: column for name, column in cells.items()}
    values = {name: label_values(name, cells[name], path) for name in cells if name not in _NOT_LABELS}
    if not values:
        raise InputError(path, "has no label column beside the id")
    persons = next((cells[name] for name in _PERSON if name in cells), {})
    truth = []
    for line, id in ids.items():
        labels = {name: column[line] for name, column in values.items() if line in column}
        person = None if is_gap(persons.get(line, "")) else fold(persons[line])
        truth.append(TruthRow(id, line, labels, person, language_code(cells.get("lang", {}).get(line, ""))))
    return truth


def _pan_columns(rows: list[Row], path: Path) -> list[str]:
    """PAN's tables have no header, and each year's layout is known by its cells."""
    for row in rows:
        while not row.cells[-1] and len(row.cells) > 2:
            row.cells.pop()
    size = max(len(row.cells) for row in rows)
    seconds = {row.cells[1].lower() for row in rows if len(row.cells) > 1}
    columns = None
    if seconds and seconds <= {"bot", "human"}:
        columns = {2: ["id", "type"], 3: ["id", "type", "gender"]}.get(size)
    elif seconds & GENDERS.keys():
        aged = any(AGE_GROUP.fullmatch(cell) for row in rows for cell in row.cells[2:3])
        layouts = {2: [], 3: ["age_group" if aged else "variety"], 8: ["age_group", *TRAITS]}
        columns = ["id", "gender", *layouts[size]] if size in layouts else None
    if columns is None:
        raise InputError(path, "is no PAN14-19 truth file, and has no header with an id column")
    for row in rows:
        if len(row.cells) != size:
            raise InputError(path, f"line {row.line} has {len(row.cells)} fields, and others have {size}")
        gender = row.cells[columns.index("gender")] if "gender" in columns else ""
        if not is_gap(gender) and gender.lower() not in (*GENDERS, "bot"):
            raise InputError(path, f"line {row.line}: gender {gender!r} is not M, F, male or female")
    return columns


def labelled_authors(corpora: File | Iterable[File] | Iterable[Author], options: ReadOptions) -> list[Author]:
    items: list = [corpora] if isinstance(corpora, str | PathLike) else list(corpora)
    given = all(isinstance(item, Author) for item in items)
    authors = items if given else read_corpus([Path(item) for item in items], options)
    labelled = [author for author in authors if author.labels]
    if not labelled:
        raise SynprofileError(f"{'the corpus' if given else items[0]}: no author has a known label")
    if len(labelled) < len(authors):
        log.warning("left out %d authors without a known label", len(authors) - len(labelled))
    return labelled
