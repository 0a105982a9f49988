"""The documents that were dated worst. They often have a wrong label, or quote an older text."""

from collections.abc import Sequence

from synprofile.evaluation.outcomes import Outcome
from synprofile.profiling.rows import Record

WORST = 10


def worst_dated(outcomes: Sequence[Outcome]) -> list[Record]:
    """By the error in years or, without years, by how little probability the true period got."""
    dated = [o for o in outcomes if any(estimate.evidence for estimate in o.estimates.values())]
    by_year = [
        o for o in dated if "year" in o.gold and "year" in o.estimates and o.estimates["year"].evidence
    ]
    rows = []
    for outcome in by_year or dated:
        label = "year" if by_year else next(iter(outcome.gold))
        truth, estimate = outcome.gold[label], outcome.estimates[label]
        row = {
            "id": outcome.id,
            "words": outcome.size,
            "label": label,
            "true": truth,
            "estimate": estimate.best,
        }
        if by_year and abs(error := float(estimate.best) - float(truth)) > 0.5:
            rows.append((-abs(error), row | {"interval": estimate.interval}))
        elif (chances := estimate.probabilities) and outcome.predicted[label] != truth:
            rows.append((chances.get(str(truth), 0.0), row | {"probability": chances[str(estimate.best)]}))
    return [row for _, row in sorted(rows, key=lambda pair: (pair[0], pair[1]["id"]))[:WORST]]
