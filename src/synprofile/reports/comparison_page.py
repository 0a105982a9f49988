"""A comparison as a page: the groups plotted against each other, and each finding with its sentences."""

from dataclasses import dataclass

import numpy as np

from synprofile.analysis.comparison import PER, Comparison
from synprofile.analysis.examples import examples
from synprofile.reports import comparisons
from synprofile.reports.pages import _render

SHOWN = 50
"""Findings on a page, by default."""
_BACKGROUND = 6000
"""The most n-grams in a page's plots, beside the findings that it shows."""
_PLOTS = 6
"""Of more groups, only those with a finding on the page are plotted."""
_LEAST = 0.5
"""A group that lacks an n-gram is plotted as if it had used it this often."""


@dataclass(frozen=True)
class Plot:
    """Both axes are logarithmic, with the same ticks. Places run from 0 to 1."""

    across: str
    up: str
    ticks: list[tuple[float, str]]
    background: list[tuple[float, float]]
    findings: list[tuple[int, float, float]]
    """Each with its row, the strongest last, so that it is drawn on top."""


def comparison_page(comparison: Comparison, top: int | None = None) -> str:
    count = min(top or SHOWN, comparison.findings)
    findings = [comparisons.finding(comparison, row) for row in range(count)]
    for found, sentences in zip(findings, examples(comparison, count), strict=True):
        found["examples"] = sentences
        found["related"] = [comparisons.finding(comparison, row) for row in found["folded"][:8]]
    return _render(
        "comparison.html",
        comparison=comparison,
        summary=comparisons.summary(comparison),
        meaning=comparisons.ratio_meaning(comparison),
        figure=comparisons.figure,
        findings=findings,
        plots=_plots(comparison, count),
        failures=comparison.sample.failures,
        per=f"{PER:,}",
    )


def _plots(comparison: Comparison, shown: int) -> list[Plot]:
    """Two groups against each other, or each of more against the rest."""
    groups, columns = comparison.groups, comparison.columns
    weights = np.array([group.weight for group in groups])
    counts = np.array([columns[f"rate_{group.name}"] for group in groups]) * weights[:, None] / PER
    places = list(range(len(groups))) if len(groups) > 2 else [1]
    if len(places) > _PLOTS:
        named = set(columns["group"][:shown])
        places = [place for place in places if groups[place].name in named] or places[:_PLOTS]
    others = np.random.default_rng(0).permutation(np.arange(shown, counts.shape[1]))
    rows = np.concatenate([np.arange(shown), others[: _BACKGROUND // len(places)]])
    counts, plots = counts[:, rows], []
    for place in places:
        sides = np.array([counts.sum(axis=0) - counts[place], counts[place]])
        sizes = np.array([[weights.sum() - weights[place]], [weights[place]]])
        logs = np.log10(PER * np.maximum(sides, _LEAST) / sizes)
        low, high = logs.min() - 0.1, logs.max() + 0.1
        points = list(zip(*((logs - low) / (high - low)).tolist(), strict=True))
        powers = range(int(np.ceil(low)), int(np.floor(high)) + 1)
        own = [row for row in range(shown) if len(groups) == 2 or columns["group"][row] == groups[place].name]
        plots.append(
            Plot(
                groups[0].name if len(groups) == 2 else "the others",
                groups[place].name,
                [((power - low) / (high - low), f"{10.0**power:g}") for power in powers],
                points[shown:],
                [(row, points[row][0], points[row][1]) for row in reversed(own)],
            )
        )
    return plots
