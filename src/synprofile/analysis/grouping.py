"""Who is compared with whom: from each post's value to the cells and contrasts of the test."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from synprofile.analysis.keyness import Floats
from synprofile.analysis.variables import Value
from synprofile.corpus.author import Author
from synprofile.corpus.labels.kinds import natural_order
from synprofile.corpus.tables import listed
from synprofile.errors import SynprofileError
from synprofile.features.subtrees import Index

Unit = Literal["author", "document"]

MIN_UNITS = 5
"""In each group, and twice as many for a number."""
MAX_GROUPS = 50


@dataclass(frozen=True)
class Grouping:
    """A cell is all that one unit, an author or a document, wrote at one value."""

    groups: list[str]
    """For a number, the lower and the upper half, which only describe the data."""
    subjects: list[str]
    """What each contrast speaks of: a group against the others, or a rise by one standard deviation."""
    numeric: bool
    small: list[str]
    """The groups that were left out for having too few units."""
    cells: Index
    """Each post's cell, or -1 if it is left out."""
    units: Index
    """Each cell's unit, numbered without gaps."""
    members: Index
    """Each cell's group."""
    contrasts: Floats

    @classmethod
    def of(
        cls, name: str, authors: Sequence[Author], values: Sequence[Sequence[Value]], unit: Unit
    ) -> "Grouping":
        """Accounts of one person are one author."""
        posts = [value for row in values for value in row]
        numbers: dict[tuple[str | None, str], int] = {}
        persons = [numbers.setdefault((a.person, "" if a.person else a.id), len(numbers)) for a in authors]
        owners = np.repeat(persons, list(map(len, values))) if unit == "author" else np.arange(len(posts))
        levels: list = sorted({value for value in posts if value is not None})
        if levels and isinstance(levels[0], str):
            levels.sort(key=natural_order)
        places: dict[Value, int] = {level: place for place, level in enumerate(levels)}
        codes = np.array([places.get(value, -1) for value in posts], np.int64)
        if len(levels) < 2:
            found = f"only the value {levels[0]!r}" if levels else "no value"
            raise SynprofileError(f"the posts have {found} for {name}, so there is nothing to compare")

        small = []
        if not (numeric := not isinstance(levels[0], str)):
            pairs = np.unique((owners * len(levels) + codes)[codes >= 0])
            sizes = np.bincount(pairs % len(levels), minlength=len(levels))
            large = sizes >= MIN_UNITS
            if large.sum() < 2:
                ranked = Counter(dict(zip(levels, sizes.tolist(), strict=True))).most_common()
                found = listed((f"{level[:30]} has {size}" for level, size in ranked), 4)
                raise _too_few(unit, f"{found}, and two groups need {MIN_UNITS} each")
            small = [level for level, kept in zip(levels, large, strict=True) if not kept]
            levels = [level for level, kept in zip(levels, large, strict=True) if kept]
            codes = np.append(np.where(large, np.cumsum(large) - 1, -1), -1)[codes]
            if len(levels) > MAX_GROUPS:
                raise SynprofileError(
                    f"{name} has {len(levels):,} groups, over the limit of {MAX_GROUPS}; merge some of them"
                )

        cells = np.full(len(posts), -1)
        pairs, cells[codes >= 0] = np.unique((owners * len(levels) + codes)[codes >= 0], return_inverse=True)
        units, members = np.unique(pairs // len(levels), return_inverse=True)[1], pairs % len(levels)
        if not numeric:
            tested = range(len(levels)) if len(levels) > 2 else [1]
            contrasts = np.array([members == place for place in tested], float)
            return cls(
                levels, [levels[place] for place in tested], False, small, cells, units, members, contrasts
            )
        if units[-1] + 1 < 2 * MIN_UNITS:
            raise _too_few(unit, f"there are {units[-1] + 1}, and a number needs {2 * MIN_UNITS}")
        x = np.array(levels, float)[members]
        middle = min(float(np.quantile(x, 0.5, method="lower")), levels[-2])
        above = x > middle
        halves = [_span(x[~above]), _span(x[above])]
        subject = f"{name} +{x.std():.3g}"
        return cls(halves, [subject], True, [], cells, units, above.astype(np.int64), x[None] / x.std())


def _span(numbers: Floats) -> str:
    return " to ".join(dict.fromkeys(f"{end:.10g}" for end in (numbers.min(), numbers.max())))


def _too_few(unit: Unit, cause: str) -> SynprofileError:
    remedy = "; --unit document counts each post or document as one, for findings about these texts alone"
    return SynprofileError(f"too few {unit}s to compare: {cause}{remedy if unit == 'author' else ''}")
