"""An evaluation as one document, which the table, the JSON, the CSV and the HTML page all show."""

from typing import Any

from synprofile.evaluation.details import label_details
from synprofile.evaluation.measures import figures, scored_labels
from synprofile.evaluation.outcomes import Evaluation
from synprofile.profiling.rows import Record, rounded


def summarise(evaluation: Evaluation) -> Record:
    languages = sorted({outcome.lang for outcome in evaluation.views[0].outcomes})
    sections = {lang: _section(evaluation, lang) for lang in languages}
    summary = {"task": evaluation.task, "method": evaluation.method, "languages": sections}
    return rounded(summary | {"problems": evaluation.problems})


def _section(evaluation: Evaluation, lang: str) -> Record:
    scores: dict[str, Any] = {}
    for view in evaluation.views:
        outcomes = [outcome for outcome in view.outcomes if outcome.lang == lang]
        if scored_labels(outcomes):
            scores[view.name] = {
                "title": view.title,
                "count": len(outcomes),
                "persons": len({outcome.person for outcome in outcomes}),
                "measures": {
                    name: vars(figure) for name, figure in figures(outcomes, evaluation.task).items()
                },
            }
    outcomes = [outcome for outcome in evaluation.views[0].outcomes if outcome.lang == lang]
    labels = {name: label_details(outcomes, name) for name in scored_labels(outcomes)}
    if model := evaluation.models.get(lang):
        for name in labels.keys() & model.predictors.keys():
            telling = model.predictors[name].telling
            labels[name]["telling"] = {
                side: [vars(f) for f in features] for side, features in telling.items()
            }
    return {
        "count": len(outcomes),
        "missing": [outcome.id for outcome in outcomes if not outcome.predicted],
        "known": sum(outcome.known for outcome in outcomes),
        "note": evaluation.notes.get(lang, ""),
        "scores": scores,
        "labels": labels,
    }
