"""Truth tables: a row of labels for each author."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from synprofile.corpus.author import Labels
from synprofile.corpus.files import InputError, path_of
from synprofile.corpus.formats.pan import language_code
from synprofile.corpus.frames import is_frame
from synprofile.corpus.labels import ages
from synprofile.corpus.labels.kinds import Wanted
from synprofile.corpus.labels.values import AGE_GROUP, GENDERS, TRAITS, is_gap, label_values
from synprofile.corpus.names import fold
from synprofile.corpus.tables import Row, no_column, read_table, table_of

_ID = ("id", "author_id", "author", "user_id", "username", "user", "screen_name", "file", "filename")
_PERSON = ("person", "person_id")
_NOT_LABELS = (
    "",
    "unnamed_0",
    "lang",
    "note",
    "notes",
    "comment",
    "comments",
    "remark",
    "remarks",
    *_PERSON,
    *_ID,
)


class TruthRow(NamedTuple):
    id: str
    line: int
    labels: Labels
    person: str | None
    lang: str | None


def read_truth(source: Any, wanted: Wanted | None = None) -> list[TruthRow]:
    """The rows of a file or a DataFrame, with the `wanted` labels, or else all."""
    path = name_of(source)
    table = table_of(source) if is_frame(source) else read_table(path, _ID)
    rows = list(table.rows)
    if not rows:
        raise InputError(path, "has a header and no rows")
    columns = table.columns or _pan_columns(rows, path)
    if repeated := [name for name in columns if name and columns.count(name) > 1]:
        raise InputError(path, f"has two columns named {repeated[0]}")
    cells = {name: {row.line: row.cells[place] for row in rows} for place, name in enumerate(columns)}
    ids = next((cells[name] for name in _ID if name in cells), None)
    if ids is None:
        raise InputError(path, "has no id column")
    if nameless := [line for line, id in ids.items() if not id]:
        raise InputError(path, f"line {nameless[0]} has no id")
    chosen = {
        name: column
        for name, column in cells.items()
        if name in (wanted or ()) or not wanted and name not in _NOT_LABELS
    }
    values = column_values(chosen, wanted or {}, path)
    if wanted and not values:
        raise no_column(path, next(iter(wanted)), columns)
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


def column_values(
    columns: Mapping[str, Mapping[int, str]], wanted: Wanted, source: object
) -> dict[str, dict[int, str | float]]:
    """Each column's labels, by line. An `age` column of groups also gives those groups as `age_group`."""
    values = {}
    for name, cells in columns.items():
        if name == ages.AGE and ages.AGE_GROUP not in columns and wanted.get(name) != "number":
            groups = label_values(ages.AGE_GROUP, cells, source)
            if groups and ages.are_disjoint(set(map(str, groups.values()))):
                values[ages.AGE_GROUP] = groups
                if wanted.get(name) == "class":
                    continue
        values[name] = label_values(name, cells, source, wanted.get(name))
    return values


def name_of(source: Any) -> Path:
    """What messages call a file or a DataFrame."""
    return Path("DataFrame") if is_frame(source) else path_of(source)
