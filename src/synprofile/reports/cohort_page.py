"""A cohort's figure and its HTML page."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from math import isnan
from typing import Any

from markupsafe import Markup

from synprofile.analysis.cohorts.cohort import Cohort, Row
from synprofile.analysis.cohorts.profiles import Profiles
from synprofile.errors import Failure
from synprofile.profiling.model import Profile
from synprofile.profiling.profiler import Profiler
from synprofile.profiling.rows import frame, profile_row
from synprofile.reports import cohorts
from synprofile.reports.drawing import Axis
from synprofile.reports.pages import _render
from synprofile.reports.tables import printable

_NAME_LENGTH = 26
_CELLS: dict[str, Any] = {
    "figure_cells": cohorts.figure_cells,
    "method_cell": cohorts.method_cell,
    "group_name": cohorts.group_name,
    "lacking": cohorts.lacking,
    "differ": cohorts.differ,
}


@dataclass(frozen=True)
class Panel:
    """One share or mean, with a line for each group."""

    title: str
    axis: Axis
    ticks: list[str]
    lines: list[tuple[str, Row]]


def cohort_page(cohort: Cohort, own: bool) -> str:
    """`own` says that the model is the user's, and not a bundled one."""
    langs, rows = set(cohort.profiles.langs), cohorts.shown_rows(cohort)[0]
    predictors = [pair for label in cohort.labels for pair in label.predictors.items() if pair[0] in langs]
    trained: dict[str, int] = {}
    for lang, predictor in predictors:
        named = [(check.corpus, check.people) for check in predictor.checks if check.corpus]
        for corpus, people in named or [("", predictor.quality.persons)]:
            name = corpus if corpus.endswith(f"-{lang}") else f"{corpus} in {lang}".strip()
            trained[name] = max(trained.get(name, 0), people)
    by_model, by_labels = (
        {row.label for row in rows if bool(row.labels) == given} for given in (False, True)
    )
    return _render(
        "cohort.html",
        cohort=cohort,
        section=_section(cohort),
        own=own,
        trained=trained,
        adjusted=[label for label in cohort.labels if label.name in by_model],
        labelled={name: len(values) for name, values in cohort.labelled.items() if name in by_labels},
        versions={name: version(name) for name in ("synprofile", "numpy", "scipy")},
        **_CELLS,
    )


def cohort_section(results: Sequence[Profile | Failure], profiler: Profiler) -> Markup:
    """The figures, table and notes for these authors as one group, to go inside another page."""
    cohort = Cohort.of(Profiles.of(frame(results, profile_row)), profiler)
    return _section(cohort)


def cohort_figure(cohort: Cohort, label: str | None = None) -> str:
    """An SVG document with all labels, or with one."""
    panels = _panels([row for row in cohort.estimates if label in (None, row.label)])
    longest = max((len(name) for panel in panels for name, _ in panel.lines), default=0)
    return _render("cohort.svg", panels=panels, left=16 + 7 * max(longest, 8), isnan=isnan, **_CELLS)


def _section(cohort: Cohort) -> Markup:
    figures = []
    for label in dict.fromkeys(row.label for row in cohort.estimates if not isnan(row.interval.estimate)):
        svg = cohort_figure(cohort, label)
        figures.append((label, Markup(svg), base64.b64encode(svg.encode()).decode()))
    estimates, differences = cohorts.shown_rows(cohort)
    context = {"figures": figures, "estimates": estimates, "differences": differences, "notes": cohort.notes}
    return Markup(_render("cohort_section.html", **context, **_CELLS))


def _panels(rows: list[Row]) -> list[Panel]:
    """Of two classes one is enough. A panel in which no group can be told is left out."""
    by_class: dict[tuple[str, str | None], list[Row]] = {}
    for row in rows:
        by_class.setdefault((row.label, row.name), []).append(row)
    panels = []
    for (label, name), own in by_class.items():
        classes = [other for key, other in by_class if key == label]
        told = [row.interval for row in own if not isnan(row.interval.estimate)]
        if not told or len(classes) == 2 and name != classes[0]:
            continue
        if name is None:
            axis = Axis.around(end for interval in told for end in interval)
            title, ticks = f"{label}: mean", [f"{tick:g}" for tick in axis.ticks]
        else:
            axis = Axis([0, 0.25, 0.5, 0.75, 1])
            title, ticks = f"{label}: share {name}", [f"{tick:.0%}" for tick in axis.ticks]
        lines = [(_cut(row.group, _NAME_LENGTH), row) for row in own]
        panels.append(Panel(_cut(title, 2 * _NAME_LENGTH), axis, ticks, lines))
    return panels


def _cut(text: str, most: int) -> str:
    """Names often differ at their ends, so the middle goes."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most - 9]}…{text[-8:]}"
