"""Time labels: years and dates, which give a year, and ranges and names, which are periods."""

import re
import unicodedata
from collections.abc import Mapping

from synprofile.corpus.files import InputError
from synprofile.corpus.labels.values import usual_spellings
from synprofile.corpus.posts import clean

_YEAR = "([12][0-9]{3})"
_DAY = "[0-3]?[0-9]"
_MONTH = "(?:0?[1-9]|1[0-2])"
_ENGLISH_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# Whether 01/02/1924 is in January or February, its year is the same.
_DATES = [
    re.compile(pattern + r"(?:[ T][0-9]{1,2}:.*)?", re.IGNORECASE)
    for pattern in (
        r"([12][0-9]{3}|[1-9][0-9]{2})(?:[.,]0+)?",
        rf"{_YEAR}[-/.]{_MONTH}(?:[-/.]{_DAY})?",
        rf"{_YEAR}[01][0-9][0-3][0-9]",
        rf"(?:{_DAY}[-/.] ?)?{_DAY}[-/.] ?{_YEAR}",
        rf"{_DAY}(?:st|nd|rd|th|\.|°)?[- ](?:de )?[^\W\d]+\.?,?[- ](?:de )?{_YEAR}",
        rf"{_ENGLISH_MONTH}[- ](?:{_DAY}(?:st|nd|rd|th)?,? )?{_YEAR}",
    )
]
_NO_CENTURY = re.compile(r"[0-9]{5}(\.[0-9]+)?|[0-9.,]+[eE]\+?[0-9]+|[0-9]{1,2}([-/.])\w{1,3}\2[0-9]{2}")
"""A spreadsheet's day number or exponent, or a date with a two-digit year."""
_GROUPED_YEAR = re.compile("^([12])[,. ]([0-9]{3})(?:[.,]0+)?$")
_RANGE = re.compile(r"([0-9]{3,4}) ?[-–—] ?([0-9]{2,4})")


def year_of(label: str) -> int | None:
    label = _GROUPED_YEAR.sub(r"\1\2", unicodedata.normalize("NFKC", label))
    return next((int(match[1]) for pattern in _DATES if (match := pattern.fullmatch(label))), None)


def period_name(label: str) -> str:
    return _RANGE.sub(r"\1-\2", clean(label))


def periods(cells: Mapping[int, str]) -> dict[int, str]:
    names = {line: period_name(cell) for line, cell in cells.items()}
    spelling = usual_spellings(names.values())
    return {line: spelling[name] for line, name in names.items()}


def years(cells: Mapping[int, str], source: object) -> dict[int, int] | None:
    """The years of a column's cells, by line, or None for a column of periods."""
    if all(map(_RANGE.fullmatch, cells.values())) and not all(map(year_of, cells.values())):
        return None  # 1901-05 is a month, unless it stands beside 1914-18.
    found = {line: year for line, cell in cells.items() if (year := year_of(cell))}
    others = [line for line in cells if line not in found]
    unclear = [line for line in others if _NO_CENTURY.fullmatch(cells[line])]
    if len(others) > len(found) + len(unclear) * 2:
        return None
    if others:
        line = (unclear or others)[0]
        cause = f"line {line}: {cells[line]!r} has no clear year, in a column of years or dates"
        raise InputError(source, f"{cause}; write it as 1924 or 1924-01-31")
    return found
