"""Self-contained HTML pages. The templates escape everything that they are given."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from synprofile.errors import Failure
from synprofile.evaluation.summary import score_rows, sections
from synprofile.output import write_text
from synprofile.profiling.model import Profile
from synprofile.profiling.rows import Record
from synprofile.reports import drawing
from synprofile.reports.spreadsheets import write_csv
from synprofile.reports.tables import estimate_cells, number, probability

EXPLAINED = 300
"""A cohort's page explains this many authors, and lists all."""
EVALUATION_FILES = ("evaluation.json", "evaluation.csv", "evaluation.html", "predictions.csv")


def write_evaluation(summary: Record, predictions: Iterable[Record], folder: Path) -> None:
    scores, rows = io.StringIO(), io.StringIO()
    write_csv(score_rows(summary), scores)
    write_csv(predictions, rows)
    page = _render("evaluation.html", **summary | {"languages": sections(summary)})
    contents = json.dumps(summary, indent=2) + "\n", scores.getvalue(), page, rows.getvalue()
    for name, content in zip(EVALUATION_FILES, contents, strict=True):
        write_text(folder / name, content)


def profile_page(profiles: Sequence[Profile], failures: Sequence[Failure] = ()) -> str:
    labels = list(dict.fromkeys(label for profile in profiles for label in profile.estimates))
    cohort = {label: _distribution(profiles, label) for label in labels}
    return _render("profiles.html", profiles=profiles, failures=failures, cohort=cohort, explained=EXPLAINED)


def _distribution(profiles: Sequence[Profile], label: str) -> dict[str, float]:
    """The number of authors that each class expects, or that each range of a number has. Needs evidence."""
    estimates = [found for p in profiles if (found := p.estimates.get(label)) and found.evidence]
    expected: Counter[str] = Counter()
    for estimate in estimates:
        expected.update(estimate.probabilities or {})
    if expected or not estimates:
        return dict(expected)
    counts, edges = np.histogram([float(estimate.best) for estimate in estimates], 6)
    spans = [f"{low:.3g} to {high:.3g}" for low, high in zip(edges, edges[1:], strict=False)]
    return dict(zip(spans, counts.tolist(), strict=True))


def _render(template: str, **context: Any) -> str:
    environment = Environment(
        loader=PackageLoader("synprofile.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = {
        "cells": estimate_cells,
        "number": number,
        "probability": probability,
        "axis": drawing.Axis.around,
        "layout": drawing.layout,
    }
    return environment.get_template(template).render(context | helpers)
