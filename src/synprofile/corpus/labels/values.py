"""From a column of cells to label values: classes or numbers, with PAN's labels in one spelling."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal

from synprofile.corpus.files import InputError
from synprofile.corpus.labels import ages
from synprofile.corpus.names import fold
from synprofile.corpus.posts import clean

Kind = Literal["class", "number"]

TRAITS = ("extroverted", "stable", "agreeable", "conscientious", "open")
GENDERS = {"f": "female", "female": "female", "m": "male", "male": "male"}
AGE_GROUP = re.compile(r"([0-9]+|xx) ?[-–] ?([0-9]+|xx)", re.IGNORECASE)

_GAP = re.compile(
    r"|[-–?.]|n/?a|nan|null|xx|xx-xx|#(n/a|div/0!|value!|ref!|name\?|num!|null!)", re.IGNORECASE
)
_TRUTH_VALUES = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_SYNONYMS = {
    word: gender
    for gender, words in (
        ("female", "f w woman women mujer femenino donna femmina vrouw"),
        ("male", "m man men hombre masculino uomo maschio"),
    )
    for word in words.split()
}
_ZERO_DECIMALS = re.compile(r"^(-?[0-9]+)[.,]0{1,2}$")
_NUMBER_GAPS = ("none", "unknown", "missing")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?", re.IGNORECASE)
_GROUPED = r"[-+]?[1-9][0-9]{0,2}([%s][0-9]{3})+(%s[0-9]+)?"
_WITH_POINT = re.compile(_GROUPED % (", '", r"\."))
_WITH_COMMA = re.compile(_GROUPED % (". '", ","))


class Whole(float):
    """A number from a column of whole numbers, which may be codes for classes."""


def is_gap(cell: str) -> bool:
    return bool(_GAP.fullmatch(cell))


def label_values(
    name: str, cells: Mapping[int, str], source: object, kind: Kind | None = None
) -> dict[int, str | float]:
    """A column's known values, as classes or numbers. Both the cells and the values are by line."""
    known = {line: clean(cell) for line, cell in cells.items() if not is_gap(cell)}
    if kind == "number":
        known = {line: _TRUTH_VALUES.get(cell.lower(), cell) for line, cell in known.items()}
    elif name == "gender":
        # PAN19 repeats `bot` in the gender column.
        lowered = {line: fold(class_name(cell)) for line, cell in known.items()}
        return {
            line: GENDERS.get(cell, cell) for line, cell in lowered.items() if cell not in ("bot", "unknown")
        }
    elif name == "age_group":
        return {line: AGE_GROUP.sub(r"\1-\2", class_name(cell).lower()) for line, cell in known.items()}
    ranges = {}
    if name == ages.AGE and kind != "class":
        ranges = {line: ages.AgeRange(*span) for line, cell in known.items() if (span := ages.bounds(cell))}
    candidates = {
        line: cell for line, cell in known.items() if cell.lower() not in _NUMBER_GAPS and line not in ranges
    }
    readings = [{line: _number(cell, mark) for line, cell in candidates.items()} for mark in ".,"]
    numeric = sum(any(reading[line] is not None for reading in readings) for line in candidates)
    is_number = name in TRAITS or ranges or 2 * numeric >= max(len(candidates), 1)
    if kind == "class" or kind is None and not is_number:
        spelling = usual_spellings(map(class_name, known.values()))
        return {line: spelling[class_name(cell)] for line, cell in known.items()}
    numbers = _one_reading(name, candidates, readings, source)
    if kind is None and name not in TRAITS and not ranges and set(numbers.values()) <= {0, 1}:
        return {line: class_name(number) for line, number in numbers.items()}
    whole = all(number.is_integer() for number in numbers.values())
    return {**{line: Whole(number) if whole else number for line, number in numbers.items()}, **ranges}


def class_name(value: str | float) -> str:
    """One spelling for a class that is a whole number: `1` for 1.0, `1.0` and `1,00`."""
    return _ZERO_DECIMALS.sub(r"\1", str(value))


def class_key(value: str | float | None) -> str:
    """A class as it is compared with another table's: in any letter case, and by its meaning."""
    key = "" if value is None else fold(class_name(value))
    return _SYNONYMS.get(key) or _TRUTH_VALUES.get(key, key)


def usual_spellings(classes: Iterable[str]) -> dict[str, str]:
    """For each class, the commonest of the spellings that differ from it only in letter case."""
    counts = Counter(classes)
    usual: dict[str, str] = {}
    for spelling in sorted(counts, key=lambda spelling: (-counts[spelling], spelling)):
        usual.setdefault(fold(spelling), spelling)
    return {spelling: usual[fold(spelling)] for spelling in counts}


def _number(cell: str, mark: str) -> float | None:
    """The cell's value if `mark` is its decimal mark."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if (_WITH_POINT if mark == "." else _WITH_COMMA).fullmatch(text):
        text = re.sub(f"[^-0-9{mark}]", "", text)
    if mark == "," and "." in text:
        return None
    text = text.replace(mark, ".")
    return float(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else None


def _one_reading(
    name: str, cells: Mapping[int, str], readings: list[dict[int, float | None]], source: object
) -> dict[int, float]:
    """Each cell's number. Other cells settle `1,234` and `1.234`; failing that, a point is decimal."""
    with_point, with_comma = readings
    needs_point, needs_comma = None in with_comma.values(), None in with_point.values()
    numbers = {}
    for line, cell in cells.items():
        point, comma = with_point[line], with_comma[line]
        if point is not None and comma is not None and point != comma:
            if needs_point == needs_comma and (needs_comma or "," in cell):
                cause = f"line {line}: {name} {cell!r} could be {point:g} or {comma:g}"
                raise InputError(source, f"{cause}; use a decimal point and no thousands separator")
            point = None if needs_comma else point
        number = comma if point is None else point
        if number is None:
            cause = f"line {line}: {name} {cell!r} is not a number"
            remedy = "" if name in TRAITS else f", or use --label {name}:class"
            raise InputError(source, f"{cause}; correct it or leave the cell empty{remedy}")
        numbers[line] = number
    return numbers
