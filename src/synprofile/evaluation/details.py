"""What lies behind a label's figure: confusions, calibration, and the effect of the amount of text."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from synprofile.corpus.labels.kinds import natural_order
from synprofile.corpus.labels.values import class_key
from synprofile.evaluation.outcomes import Outcome

BINS = 10


def label_details(outcomes: Sequence[Outcome], name: str) -> dict[str, Any]:
    outcomes = [outcome for outcome in outcomes if name in outcome.gold and name in outcome.predicted]
    if not outcomes:
        return {}
    is_class = isinstance(outcomes[0].gold[name], str)
    details = _classes(outcomes, name) if is_class else _numbers(outcomes, name)
    if flags := [outcome.estimates[name].evidence for outcome in outcomes if name in outcome.estimates]:
        details["evidence"] = bool(np.mean(flags) > 0.5)
    return details | {"by_size": _by_size(outcomes, name, is_class)}


def _classes(outcomes: Sequence[Outcome], name: str) -> dict[str, Any]:
    from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

    gold, predicted = ([str(getattr(o, side)[name]) for o in outcomes] for side in ("gold", "predicted"))
    classes = sorted({*gold, *predicted}, key=natural_order)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # About one class, or very many.
        confusion = confusion_matrix(gold, predicted, labels=classes)
        columns = precision_recall_fscore_support(gold, predicted, labels=classes, zero_division=0)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    per_class = [dict(zip(("precision", "recall", "f1", "support"), row, strict=True)) for row in rows]
    details = {
        "classes": dict(zip(classes, per_class, strict=True)),
        "confusion": confusion.tolist(),
    }
    return details | _calibration([outcome for outcome in outcomes if name in outcome.estimates], name)


def _calibration(outcomes: Sequence[Outcome], name: str) -> dict[str, Any]:
    """The expected calibration error of the likeliest class; without evidence, the base rates are scored."""
    from sklearn.calibration import calibration_curve

    if not outcomes:
        return {}
    claims, hits = np.empty((2, len(outcomes)))
    for row, outcome in enumerate(outcomes):
        estimate = outcome.estimates[name]
        chances: Any = estimate.probabilities or estimate.base_rate
        top = max(chances, key=chances.get)
        claims[row], hits[row] = min(chances[top], 1), class_key(top) == class_key(outcome.gold[name])
    right, claimed = calibration_curve(hits, claims, pos_label=1, n_bins=BINS)
    counts = np.bincount(np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], claims))
    rows = zip(claimed.tolist(), right.tolist(), counts[counts > 0].tolist(), strict=True)
    bins = [dict(zip(("claimed", "right", "count"), row, strict=True)) for row in rows]
    error = sum(abs(found["claimed"] - found["right"]) * found["count"] for found in bins) / len(outcomes)
    return {"calibration_error": error, "calibration": bins}


def _numbers(outcomes: Sequence[Outcome], name: str) -> dict[str, Any]:
    details: dict[str, Any] = {
        "points": [[float(outcome.gold[name]), outcome.predicted[name]] for outcome in outcomes]
    }
    covered = [
        estimate.interval[0] - 1e-9 <= float(outcome.gold[name]) <= estimate.interval[1] + 1e-9
        for outcome in outcomes
        if (estimate := outcome.estimates.get(name)) and estimate.interval
    ]
    return details | ({"interval_coverage": float(np.mean(covered))} if covered else {})


def _by_size(outcomes: Sequence[Outcome], name: str, is_class: bool) -> list[dict[str, float]]:
    """Accuracy or RMSE at each length of excerpt and on the whole text, for those who have every length."""
    levels = max(len(outcome.shorter) for outcome in outcomes)
    complete = [outcome for outcome in outcomes if len(outcome.shorter) == levels]
    curve = []
    for level in zip(*([*o.shorter, (o.size, o.predicted)] for o in complete), strict=True) if levels else []:
        pairs = [
            (outcome.gold[name], labels[name]) for outcome, (_, labels) in zip(complete, level, strict=True)
        ]
        if is_class:
            score = np.mean([class_key(gold) == class_key(guess) for gold, guess in pairs])
        else:
            score = np.sqrt(np.mean([(float(gold) - float(guess)) ** 2 for gold, guess in pairs]))
        curve.append({"size": float(np.median([size for size, _ in level])), "score": float(score)})
    return curve
