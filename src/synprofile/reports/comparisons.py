"""A comparison as a table, CSV or JSON, and the sentences that describe it."""

from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np

from synprofile.analysis.comparison import LEVEL, PER, Comparison
from synprofile.reports.records import write_columns, write_json
from synprofile.reports.tables import aligned, printable

_FEW = 30
"""With fewer units in a group, only large differences can show."""
_LONGER = 1.2
"""Sentences that are so many times as long in one group are pointed out."""
_GROUP_COLUMNS = 4
"""With more groups, the table has the rate of the one that stands out."""


def write_comparison(comparison: Comparison, style: str | None, top: int | None, file: TextIO) -> None:
    """The table has the first findings. CSV and JSON have every n-gram, unless `top` is given."""
    if style not in ("csv", "json"):
        file.writelines(_table(comparison, top or 20))
        return
    columns = {name: column[:top] for name, column in comparison.columns.items()}
    if style == "csv":
        write_columns(columns, file)
    else:
        write_json(list(columns), zip(*(column.tolist() for column in columns.values()), strict=True), file)


def summary(comparison: Comparison) -> list[str]:
    """What was found, and what the reader must know to judge it."""
    unit, tested, differ = comparison.unit, len(comparison.columns["q"]), len(comparison.parents)
    start = f"Of {tested:,} n-grams that at least {comparison.min_authors} {unit}s used,"
    if differ:
        folded = f"Findings after folding: {comparison.findings:,}."
        lines = [f"{start} {differ:,} differ by {comparison.by} at q < {LEVEL}. {folded}"]
    else:
        lines = [f"{start} none differs by {comparison.by} at q < {LEVEL}."]
    if (fewest := min(group.units for group in comparison.groups)) < _FEW:
        lines.append(f"With as few as {fewest} {unit}s in a group, only large differences can show.")
        if unit == "author" and not differ:
            lines.append("Test fewer --types and --sizes, or compare just these texts with --unit document.")
    lengths = sorted((group.words / group.sentences, group.name) for group in comparison.groups)
    if differ and lengths[-1][0] > _LONGER * lengths[0][0]:
        (short, first), (long, last) = lengths[0], lengths[-1]
        fact = f"Sentences have {long:.1f} words in {last} and {short:.1f} in {first}"
        lines.append(f"{fact}, which alone moves many rates.")
    if unit == "document":
        lines.append("The unit is the document, so a finding may be one writer's habit.")
    return lines


def finding(comparison: Comparison, row: int) -> dict[str, Any]:
    """A row as people read it: the effect is a ratio of rates, and for two groups it is 1 or more."""
    cells = {name: column[row] for name, column in comparison.columns.items()}
    ratios = [2 ** cells[name] for name in ("effect", "low", "high")]
    groups, more = comparison.groups, cells["effect"] > 0
    if comparison.sample.grouping.numeric:
        direction = "rises" if more else "falls"
    elif len(groups) > 2:
        direction = f"{'more' if more else 'less'} in {cells['group']}"
    else:
        direction = f"more in {groups[int(more)].name}"
        ratios = ratios if more else [1 / ratios[place] for place in (0, 2, 1)]
    ratio, low, high = map(figure, ratios)
    return cells | {
        "name": f"{cells['type']}:{cells['ngram']}",
        "direction": direction,
        "ratio": f"×{ratio}",
        "interval": f"[{low}, {high}]",
        "q": "<1e-300" if cells["q"] < 1e-300 else f"{cells['q']:.2g}",
        "rates": [cells[f"rate_{group.name}"] for group in groups],
        "shares": [cells[f"share_{group.name}"] for group in groups],
        "folded": np.flatnonzero(comparison.parents == row).tolist(),
    }


def ratio_meaning(comparison: Comparison) -> str:
    if comparison.sample.grouping.numeric:
        return f"the change of the rate for {comparison.columns['group'][0]} (one standard deviation)"
    return (
        "the higher rate over the lower"
        if len(comparison.groups) == 2
        else "the group's rate over the others'"
    )


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 or not value else f"{value:.2f}" if value >= 0.1 else f"{value:.2g}"


def _table(comparison: Comparison, top: int) -> Iterator[str]:
    groups, unit = comparison.groups, comparison.unit
    sizes = ([g.name, f"{g.units:,}", f"{g.words:,}", f"{g.words / g.sentences:.1f}"] for g in groups)
    yield from aligned([comparison.by, f"{unit}s", "words", "words a sentence"], sizes)
    yield "\n"
    yield from (printable(line) + "\n" for line in summary(comparison))
    if not comparison.findings:
        return
    names = [group.name for group in groups]
    shown = list(map(printable, names)) if len(groups) <= _GROUP_COLUMNS else ["in that group"]
    rows = []
    for row in range(min(top, comparison.findings)):
        found = finding(comparison, row)
        uses = [f"{figure(r)} ({s:.0%})" for r, s in zip(found["rates"], found["shares"], strict=True)]
        uses = uses if len(groups) <= _GROUP_COLUMNS else [uses[names.index(found["group"])]]
        ratio = f"{found['ratio']} {found['interval']}"
        rows.append([found["name"], found["direction"], ratio, found["q"], *uses, str(len(found["folded"]))])
    yield "\n"
    yield from aligned(["n-gram", "", "ratio [95%]", "q", *shown, "folded"], rows)
    yield f"\nA ratio is {printable(ratio_meaning(comparison))}.\n"
    yield f"Rates are per {PER:,} words, with the share of {unit}s who use the n-gram in brackets.\n"
