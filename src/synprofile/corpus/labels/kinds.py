"""What kind of thing each label is: classes, with or without an order, or a number in a range."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synprofile.corpus.author import Author, Labels
from synprofile.corpus.labels.values import TRAITS, Kind, Whole, class_name, label_values
from synprofile.corpus.tables import column_name
from synprofile.errors import SynprofileError, log

MAX_CLASSES = 200

Wanted = Mapping[str, Kind | None]
"""The labels that the user picked, each with its kind if they settled that. Empty means all."""

_MAGNITUDES = re.compile(r"(.*_)?(age|years?|score|count|rating|income|percent|rate)(_.*)?")
_IDENTIFIERS = re.compile(
    r"(.*_)?(url|uri|link|e_?mail|handle|uuid|phone|username)|((full|first|last|display|real|screen)_?)?name"
)
_SCALE = ("very low", "low", "medium", "high", "very high")


@dataclass(frozen=True)
class Label:
    name: str
    classes: tuple[str, ...] = ()
    """In their order. A number has none."""
    ordered: bool = False
    """Whether that order means something, as with age groups and periods."""
    low: float | None = None
    high: float | None = None
    """A number's estimates stay in this range."""

    @classmethod
    def of(cls, name: str, labels: Sequence[Labels]) -> "Label":
        """The label as these rows show it: strings are classes, and floats are numbers."""
        given = [row[name] for row in labels if name in row]
        classes = sorted({value for value in given if isinstance(value, str)}, key=natural_order)
        if not classes:
            low, high = float(min(given)), float(max(given))
            low = min(low, *(getattr(value, "low", low) for value in given))
            high = max(high, *(getattr(value, "high", high) for value in given))
            on_pan_scale = name in TRAITS and -0.5 <= low <= high <= 0.5
            return cls(name, low=-0.5, high=0.5) if on_pan_scale else cls(name, low=low, high=high)
        if not all(isinstance(value, str) for value in given):
            raise SynprofileError(f"the label {name!r} has both numbers and classes, such as {classes[0]!r}")
        if len(classes) > MAX_CLASSES:
            raise SynprofileError(
                f"the label {name!r} has {len(classes)} classes, and the limit is {MAX_CLASSES}; "
                "pick the labels with --label"
            )
        if graded := all(value.lower() in _SCALE for value in classes):
            classes.sort(key=lambda value: _SCALE.index(value.lower()))
        numbered = all(re.search(r"\d", value) for value in classes)
        return cls(name, tuple(classes), len(classes) > 2 and (graded or numbered))

    def encode(self, labels: Sequence[Labels]) -> NDArray[np.float64]:
        """Each row's number or class index, and NaN where it has none."""
        given = [row.get(self.name) for row in labels]
        index: dict[object, int] = {value: place for place, value in enumerate(self.classes)}
        return np.array([index.get(value) for value in given] if index else given, np.float64)

    def __str__(self) -> str:
        if not self.classes:
            return f"{self.name}: a number from {self.low:g} to {self.high:g}"
        shown = (" < " if self.ordered else ", ").join(self.classes[:12]) + " …" * (len(self.classes) > 12)
        return f"{self.name}: {len(self.classes)} {'ordered ' * self.ordered}classes ({shown})"


def labels_of(rows: Sequence[Labels]) -> list[Label]:
    return [Label.of(name, rows) for name in label_names(rows)]


def label_names(labels: Sequence[Labels]) -> list[str]:
    """The fullest row gives the order, as it is closest to the truth table's."""
    return list(dict.fromkeys(name for row in sorted(labels, key=len, reverse=True) for name in row))


def natural_order(name: str) -> list[int | str]:
    """A sort key that puts `Class2` before `Class10`."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", name))]


def wanted_labels(specifications: str | Iterable[str] | None) -> Wanted:
    """From `party`, `code:class` and `rating:number`."""
    wanted: dict[str, Any] = {}
    for text in [specifications] if isinstance(specifications, str) else specifications or ():
        name, colon, kind = text.rpartition(":")
        if colon and kind not in ("class", "number"):
            raise SynprofileError(f"--label {text}: the kind after the colon is class or number")
        wanted[column_name(name if colon else text)] = kind if colon else None
    return wanted


def settled(authors: Sequence[Author], wanted: Wanted, ask: bool = True) -> list[Author]:
    """Copies of the authors whose labels are plain strings and floats, each label of one kind.

    Unless labels were picked, columns that only identify an author are left out. With `ask`, a column that
    could be either kind is an error that says how to settle it.
    """
    names = label_names([author.labels for author in authors])
    if lacking := [name for name in wanted if name not in map(_picked_as, names, [wanted] * len(names))]:
        raise SynprofileError(f"no author has the label {lacking[0]!r}; there are {', '.join(names)}")
    rows: list[Labels] = [{} for _ in authors]
    for name in names:
        picked = _picked_as(name, wanted)
        if wanted and picked not in wanted:
            continue
        given = {row: _plain(author.labels.get(name)) for row, author in enumerate(authors)}
        known = {row: value for row, value in given.items() if value is not None}
        values = _of_one_kind(name, known, wanted.get(picked))
        people = len({authors[row].person or row for row in values})
        if not wanted and _identifies(name, list(values.values()), people):
            log.warning("%s identifies authors, so it is no label; to learn it, use --label %s", name, name)
            continue
        if ask and not wanted.get(picked):
            _refuse_codes(name, list(values.values()))
        for row, value in values.items():
            rows[row][str(name)] = float(value) if isinstance(value, Whole) else value
    return [replace(author, labels=row) for author, row in zip(authors, rows, strict=True)]


def _picked_as(name: str, wanted: Wanted) -> str:
    """A column of ages gives both `age` and `age_group`."""
    key = column_name(name)
    return "age" if key == "age_group" and key not in wanted else key


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, bool):
        return str(value)
    if isinstance(value, int):
        return Whole(value)
    if isinstance(value, float) and math.isinf(value):
        raise SynprofileError("a label is infinite; leave unknown labels out, or use NaN")
    missing = value is None or str(value) in ("nan", "<NA>", "NaT", "")
    return None if missing else value if isinstance(value, str | float) else str(value)


def _of_one_kind(name: str, known: dict[int, Any], kind: Kind | None) -> dict[int, Any]:
    strings = [isinstance(value, str) for value in known.values()]
    if kind == "number" and any(strings) or any(strings) and not all(strings) and kind is None:
        return label_values(name, {row: str(value) for row, value in known.items()}, "labels", kind)
    binary = all(isinstance(value, Whole) for value in known.values()) and set(known.values()) <= {0, 1}
    if kind == "class" or all(strings) or binary and kind is None and name not in TRAITS:
        return {row: class_name(value) for row, value in known.items()}
    return known


def _identifies(name: str, values: list[Any], people: int) -> bool:
    distinct, key = len(set(values)), column_name(name)
    if values and isinstance(values[0], str):
        links = all(re.search(r"://|^www\.|\w@\w|^@\w", value) for value in values)
        unique = distinct > max(people / 2, 5) and key not in ("age_group", "variety")
        return links or unique or bool(_IDENTIFIERS.fullmatch(key))
    named = key.endswith(("_id", "index")) or key in ("row", "no", "nr") or _IDENTIFIERS.fullmatch(key)
    return bool(named) and distinct == people and all(isinstance(value, Whole) for value in values)


def _refuse_codes(name: str, values: list[Any]) -> None:
    if name in TRAITS or _MAGNITUDES.fullmatch(name) or not all(isinstance(v, Whole) for v in values):
        return
    codes = sorted(set(values))
    if 1 < len(codes) < len(values) and (
        0 <= codes[0] <= codes[-1] <= 9 or 4 * len(codes) <= min(len(values), 32)
    ):
        raise SynprofileError(
            f"the label {name} holds only {', '.join(map(class_name, codes))}, which could be codes or "
            f"amounts; use --label {name}:class or --label {name}:number, and name any other labels too"
        )
