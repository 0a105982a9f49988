"""An evaluation as one document, which the table, the JSON, the CSV and the HTML page all show."""

from collections.abc import Iterator
from typing import Any

from synprofile.evaluation.details import label_details
from synprofile.evaluation.measures import figures, scored_labels
from synprofile.evaluation.outcomes import Evaluation
from synprofile.evaluation.worst import worst_dated
from synprofile.profiling.rows import Record, estimate_columns, rounded


def summarise(evaluation: Evaluation) -> Record:
    languages = sorted({outcome.lang for outcome in evaluation.views[0].outcomes})
    sections = {lang: _section(evaluation, lang) for lang in languages}
    summary = {"task": evaluation.task, "method": evaluation.method, "languages": sections}
    pooled = _section(evaluation, None) if languages[1:] else None
    joined = [{"files": files, "reason": reason} for files, reason in evaluation.joined]
    return rounded(summary | {"pooled": pooled, "joined": joined, "problems": evaluation.problems})


def sections(summary: Record) -> dict[str, Record]:
    """Each language's, and then that of all together."""
    return summary["languages"] | ({"all": summary["pooled"]} if summary["pooled"] else {})


def score_rows(summary: Record) -> Iterator[Record]:
    for lang, section in sections(summary).items():
        for view, scores in section["scores"].items():
            for measure, figure in scores["measures"].items():
                yield {"lang": lang, "view": view, "count": scores["count"], "measure": measure, **figure}


def prediction_rows(evaluation: Evaluation) -> Iterator[Record]:
    """Each author's or document's person, fold, truth and held-out prediction."""
    outcomes = evaluation.views[0].outcomes
    labels = scored_labels(outcomes)
    for outcome in sorted(outcomes, key=lambda outcome: outcome.id):
        row: Record = {
            "id": outcome.id,
            "lang": outcome.lang,
            "person": outcome.person + 1,
            "fold": outcome.fold,
        }
        for name in labels:
            row |= {f"{name}_true": outcome.gold.get(name), f"{name}_predicted": outcome.predicted.get(name)}
            if estimate := outcome.estimates.get(name):
                row |= {
                    key: value
                    for key, value in estimate_columns(name, estimate).items()
                    if key not in (name, f"{name}_base_rate")
                }
        yield rounded(row)


def _section(evaluation: Evaluation, lang: str | None) -> Record:
    scores: dict[str, Any] = {}
    for view in evaluation.views:
        outcomes = [outcome for outcome in view.outcomes if lang in (None, outcome.lang)]
        if scored_labels(outcomes):
            scores[view.name] = {
                "title": view.title,
                "count": len(outcomes),
                "persons": len({outcome.person for outcome in outcomes}),
                "measures": {
                    name: vars(figure) for name, figure in figures(outcomes, evaluation.task).items()
                },
            }
    outcomes = [outcome for outcome in evaluation.views[0].outcomes if lang in (None, outcome.lang)]
    labels = {name: label_details(outcomes, name) for name in scored_labels(outcomes)}
    if model := evaluation.models.get(lang or ""):
        for name in labels.keys() & model.predictors.keys():
            telling = model.predictors[name].telling
            labels[name]["telling"] = {
                side: [vars(f) for f in features] for side, features in telling.items()
            }
    return {
        "count": len(outcomes),
        "missing": [outcome.id for outcome in outcomes if not outcome.predicted],
        "known": sum(outcome.known for outcome in outcomes),
        "note": evaluation.notes.get(lang or "", ""),
        "scores": scores,
        "labels": labels,
    } | ({"worst": worst_dated(outcomes)} if evaluation.task == "date" else {})
