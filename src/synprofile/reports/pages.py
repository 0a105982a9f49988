"""Self-contained HTML pages. The templates escape everything that they are given."""

import io
import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from synprofile.dating.model import Dating
from synprofile.errors import Failure
from synprofile.evaluation.summary import score_rows, sections
from synprofile.learning.predictor import Feature
from synprofile.output import write_text
from synprofile.profiling.model import Profile
from synprofile.profiling.rows import Record
from synprofile.reports import drawing, evidence, tables
from synprofile.reports.spreadsheets import write_csv

EXPLAINED = 300
"""A page explains this many authors or documents, and lists all."""
EVALUATION_FILES = ("evaluation.json", "evaluation.csv", "evaluation.html", "predictions.csv")


def write_evaluation(summary: Record, predictions: Iterable[Record], folder: Path) -> None:
    scores, rows = io.StringIO(), io.StringIO()
    write_csv(score_rows(summary), scores)
    write_csv(predictions, rows)
    page = _render("evaluation.html", **summary | {"languages": sections(summary)})
    contents = json.dumps(summary, indent=2) + "\n", scores.getvalue(), page, rows.getvalue()
    for name, content in zip(EVALUATION_FILES, contents, strict=True):
        write_text(folder / name, content)


def profile_page(profiles: Sequence[Profile], failures: Sequence[Failure] = (), cohort: str = "") -> str:
    """`cohort` is the markup of the estimates for the authors as a group."""
    return _render("profiles.html", profiles=profiles, cohort=cohort, **_listed(profiles, failures))


def dating_page(datings: Sequence[Dating], failures: Sequence[Failure] = ()) -> str:
    return _render("datings.html", datings=datings, **_listed(datings, failures))


def _listed(results: Sequence[Profile | Dating], failures: Sequence[Failure]) -> dict[str, Any]:
    """The labels that get a column, and what is said of the others."""
    lacking = tables.Lacking()
    for result in results:
        lacking.add(result.estimates, getattr(result, "lang", ""))
    labels = dict.fromkeys(label for r in results for label, found in r.estimates.items() if found.evidence)
    return {"labels": list(labels), "lacking": str(lacking), "failures": failures, "explained": EXPLAINED}


def _render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("synprofile.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        FEATURES=evidence.FEATURES,
        WORST_HEADER=tables.WORST_HEADER,
        account=evidence.account,
        axis=drawing.Axis.around,
        cause=tables.cause,
        cells=tables.estimate_cells,
        familiarity=tables.familiarity,
        feature_name=lambda found: evidence.feature_name(
            Feature(**found) if isinstance(found, dict) else found
        ),
        layout=drawing.layout,
        number=tables.number,
        probability=tables.probability,
        score_cells=tables.score_cells,
        weak_labels=tables.weak_labels,
        worst_cells=tables.worst_cells,
        year_curve=drawing.YearCurve.of,
    )
    return environment
