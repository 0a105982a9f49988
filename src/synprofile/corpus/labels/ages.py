"""Ages, which come as years or as groups of any bounds."""

import re
from typing import Any

AGE = "age"
AGE_GROUP = "age_group"
PAN_GROUPS = {"18-24": 18, "25-34": 25, "35-49": 35, "50-xx": 50}
"""Each with the age at which it begins."""

_RANGE = re.compile(r"([0-9]{1,3}|xx) ?(?:[-–—]|to) ?([0-9]{1,3}|xx)")
_OVER = re.compile(r"(?:>=?|≥|over) ?([0-9]{1,3})|([0-9]{1,3}) ?(?:\+|(?:and|or) (?:over|older))")
_UNDER = re.compile(r"(?:<|under) ?([0-9]{1,3})")
_DECADE = re.compile(r"([1-9]0)'?s")
_OPEN = 200
_YOUNGEST, _WIDEST = 13, 20
"""An open group is taken to begin at this age, or to span this many years."""


class AgeRange(float):
    """An age that is known only to lie in a group. As a number it is the group's middle."""

    low: int
    high: int

    def __new__(cls, low: int, high: int) -> "AgeRange":
        low, high = max(low, min(_YOUNGEST, high)), high if high < 90 else low + _WIDEST - 1
        age = super().__new__(cls, (low + high) / 2)
        age.low, age.high = low, high
        return age

    def __reduce__(self) -> Any:
        return AgeRange, (self.low, self.high)


def bounds(group: str) -> tuple[int, int] | None:
    """The first and last year of a group such as `25-34`, `50-xx`, `65+`, `<18` or `30s`."""
    group = group.strip().lower()
    if match := _RANGE.fullmatch(group):
        low, high = (
            default if end == "xx" else int(end)
            for end, default in zip(match.groups(), (0, _OPEN), strict=True)
        )
        return (low, _OPEN if high >= 99 else high) if low <= high and (low, high) != (0, _OPEN) else None
    if match := _OVER.fullmatch(group):
        return int(match[1] or match[2]), _OPEN
    if match := _UNDER.fullmatch(group):
        return 0, int(match[1]) - 1
    return (int(match[1]), int(match[1]) + 9) if (match := _DECADE.fullmatch(group)) else None


def containing_group(age: str | float, groups: list[str]) -> str | None:
    """The group that wholly holds an age or another group: `50-xx` for `50-64`."""
    inner = bounds(age) if isinstance(age, str) else (int(age), int(age))
    if isinstance(age, AgeRange):
        inner = age.low, age.high
    for group in groups:
        if inner and (outer := bounds(group)) and outer[0] <= inner[0] and inner[1] <= outer[1]:
            return group
    return None


def are_disjoint(groups: set[str]) -> bool:
    """Whether these are all groups, and no age lies inside two of them."""
    spans = sorted(filter(None, map(bounds, groups)))
    return len(spans) == len(groups) and all(a[1] <= b[0] for a, b in zip(spans, spans[1:], strict=False))
