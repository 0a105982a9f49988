"""What a comparison is by: each post's group or number, from a truth table, a column or the file's name."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from synprofile.analysis.writings import document_authors, read_writings
from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError, is_truth, name_of, stem_of
from synprofile.corpus.labels.corpora import labelled_authors, read_corpus
from synprofile.corpus.labels.dates import year_of
from synprofile.corpus.labels.kinds import wanted_labels
from synprofile.corpus.labels.values import is_gap, label_values
from synprofile.corpus.options import ReadOptions
from synprofile.corpus.tables import column_name
from synprofile.errors import Failure, SynprofileError, log

Value = str | float | None
"""A group, a number, or None where it is not known."""

_ORIGINS: dict[str, Callable[[Author], str]] = {
    "file": lambda author: author.source.removesuffix(f": {author.id}"),
    "folder": lambda author: str(path if (path := Path(_ORIGINS["file"](author))).is_dir() else path.parent),
    "author": lambda author: author.id,
}


@dataclass(frozen=True)
class Variable:
    name: str
    authors: list[Author]
    values: list[list[Value]]
    """For each author, a value for each post: groups, or numbers with three or more values."""
    failures: list[Failure]


def read_variable(
    source: Any, by: str, options: ReadOptions, labels: Any = None, truth: Any = None
) -> Variable:
    """`by` is a name, with `:class` or `:number` after it if the values are to be taken as such."""
    name, _, kind = by.rpartition(":") if by.endswith((":class", ":number")) else (by, "", "")
    source = list(source) if isinstance(source, Iterable) and not _is_one_source(source) else source
    given = source if isinstance(source, list) else [source]
    paths = [
        Path(item) for item in given if isinstance(item, PathLike) or item is source and isinstance(item, str)
    ]
    if truth is not None:
        given = labelled_authors(source, options, wanted_labels(by), truth, ask=False)
    elif labels is None and paths and all(map(_has_truth, paths)):
        given = read_corpus(paths, options)
    if given and all(isinstance(item, Author) for item in given):
        if label := next((n for n in (name, column_name(name)) if any(n in a.labels for a in given)), None):
            values = [[author.labels.get(label)] * len(author.posts) for author in given]
            return Variable(name, given, _settled(name, kind, values), [])
        if known := list(dict.fromkeys(label for author in given for label in author.labels)):
            try:
                return _from_posts(source, paths, name, kind, options, labels, given)
            except SynprofileError:
                raise SynprofileError(
                    f"no label or column {name!r}; the labels are {', '.join(known)}"
                ) from None
    return _from_posts(source, paths, name, kind, options, labels, [])


def _is_one_source(source: object) -> bool:
    return isinstance(source, str | Mapping) or hasattr(source, "iloc")


def _has_truth(folder: Path) -> bool:
    patterns = ("*", "*/*", "*/*/*")
    return folder.is_dir() and any(is_truth(path) for pattern in patterns for path in folder.glob(pattern))


def _from_posts(
    source: Any,
    paths: list[Path],
    name: str,
    kind: str,
    options: ReadOptions,
    labels: Any,
    labelled: list[Author],
) -> Variable:
    if name in _ORIGINS:
        authors, failures = _split(read_writings(source, options, labels)[0])
        origins = list(map(_ORIGINS[name], authors))
        if len(set(origins)) > 1:
            short = {} if name == "author" else _short_names(set(origins))
            values: list[list[Value]] = [
                [short.get(origin, origin)] * len(author.posts)
                for author, origin in zip(authors, origins, strict=True)
            ]
            return Variable(name, authors, values, failures)
    options = replace(options, keep=(name,))
    in_folders = name in ("period", "year") and len(paths) == 1 and any(paths[0].glob("*/*.txt"))
    if labels is not None or in_folders and not labelled:
        authors, failures = _split(document_authors(source, options, labels))
        if nameless := sum(author.person is None for author in authors):
            log.warning(
                "%s documents name no author, so each is taken as by a different one", f"{nameless:,}"
            )
    else:
        authors, failures = _split(read_writings(source, options)[0])
    persons = {author.id: author.person for author in labelled}
    authors = [replace(author, person=persons.get(author.id, author.person)) for author in authors]
    cells = [author.columns.get(name) or [""] * len(author.posts) for author in authors]
    if not (readings := _readings(name, kind, {cell for row in cells for cell in row if not is_gap(cell)})):
        raise SynprofileError(
            f"no post has a value for {name!r}; compare by a column of the posts, a label of a truth table, "
            "a column of --labels, or by file or folder"
        )
    return Variable(
        name, authors, _settled(name, kind, [list(map(readings.get, row)) for row in cells]), failures
    )


def _split(results: Iterable[Author | Failure]) -> tuple[list[Author], list[Failure]]:
    found = list(results)
    return [r for r in found if isinstance(r, Author)], [r for r in found if isinstance(r, Failure)]


def _short_names(paths: set[str]) -> dict[str, str]:
    """The names of files or folders, if they tell them apart."""
    names = {path: name_of(Path(path)) if Path(path).is_dir() else stem_of(Path(path)) for path in paths}
    return names if len(set(names.values())) == len(names) else {}


def _readings(name: str, kind: Any, cells: set[str]) -> Mapping[str, Value]:
    """What each cell stands for. Dates that span several years stand for their year."""
    years = {cell: float(year) for cell in cells if (year := year_of(cell))}
    if kind != "class" and len(years) == len(cells) and len(set(years.values())) > 1:
        return years
    numbered = dict(enumerate(sorted(cells)))
    try:
        return {
            numbered[line]: value
            for line, value in label_values(column_name(name), numbered, "", kind or None).items()
        }
    except InputError as error:
        cause = re.sub(r"^line \d+: ", "", error.failure.cause)
        raise SynprofileError(f"{cause}, or write {name}:class to take the cells as groups") from None


def _settled(name: str, kind: str, values: list[list[Value]]) -> list[list[Value]]:
    """The values as numbers, if they are numbers with more than two values, and otherwise as groups."""
    # NaN, which is a gap, is the one value that is not equal to itself.
    distinct = {value for row in values for value in row if value is not None and value == value}
    words = sorted(value for value in distinct if isinstance(value, str))
    if len(distinct) > 2 and kind != "class" and not words:
        return [[value if value in distinct else None for value in row] for row in values]
    if len(distinct) > 2 and kind == "number":
        raise SynprofileError(f"{name} {words[0]!r} is not a number")
    names: dict[Value, Value] = {v: v if isinstance(v, str) else f"{v:.15g}" for v in distinct}
    return [list(map(names.get, row)) for row in values]
