"""Datings as plain records, the same in JSON, CSV and pandas."""

from synprofile.dating.model import Dating
from synprofile.learning.predictor import Feature
from synprofile.profiling.rows import Record, estimate_columns, estimate_record, rounded


def dating_record(dating: Dating) -> Record:
    return {
        "id": dating.id,
        "words": dating.words,
        "columns": dating.columns,
        "familiarity": rounded(dating.familiarity),
        "labels": {label: estimate_record(estimate) for label, estimate in dating.estimates.items()},
        "ngrams": rounded([vars(feature) for feature in supporting(dating)]),
    }


def dating_row(dating: Dating) -> Record:
    row: Record = {"id": dating.id}
    for label, estimate in dating.estimates.items():
        row |= estimate_columns(label, estimate)
    row["ngrams"] = ", ".join(f"“{feature.text}”" for feature in supporting(dating)[:5])
    row |= {"n_words": dating.words, "familiarity": rounded(dating.familiarity)}
    # A kept column never takes the place of an estimate.
    return row | {
        f"{name}_given" if name in (*row, "error") else name: v for name, v in dating.columns.items()
    }


def supporting(dating: Dating) -> list[Feature]:
    """The strongest features that speak for the target's estimate, words before marks and runs of letters.

    For a year, these are the ones that move it from the mean year to where it is.
    """
    label, estimate = next(iter(dating.estimates.items()))
    if (explanation := dating.explanations.get(label)) is None:
        return []
    earlier = isinstance(estimate.base_rate, float) and float(estimate.best) < estimate.base_rate
    features = [reason.feature for reason in explanation.reasons if (reason.feature.weight < 0) == earlier]
    return sorted(features, key=lambda f: f.type == "characters" or not any(map(str.isalnum, f.text[1:])))
