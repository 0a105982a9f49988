"""Datings as plain records, the same in JSON, CSV and pandas."""

from synprofile.dating.model import Dating
from synprofile.learning.predictor import Feature
from synprofile.profiling.rows import Record, estimate_columns, estimate_record, rounded


def dating_record(dating: Dating) -> Record:
    estimates = {label: estimate_record(estimate) for label, estimate in dating.estimates.items()}
    return {"id": dating.id, "labels": estimates, "ngrams": rounded([vars(f) for f in supporting(dating)])}


def dating_row(dating: Dating) -> Record:
    row: Record = {"id": dating.id}
    for label, estimate in dating.estimates.items():
        row |= estimate_columns(label, estimate)
    return row | {"ngrams": ", ".join(f"“{feature.text}”" for feature in supporting(dating)[:5])}


def supporting(dating: Dating) -> list[Feature]:
    """The features that speak for a class, strongest first; for a year, those that move it either way."""
    return [
        reason.feature
        for explanation in dating.explanations.values()
        for reason in explanation.reasons
        if reason.feature.weight > 0 or explanation.rival is None
    ]
