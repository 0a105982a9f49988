"""The measures, each with a baseline and a confidence interval.

A measure is computed for many weightings of the authors at once. The first weighting is the plain one, and
the others are bootstrap samples of people.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synprofile.corpus.author import Labels
from synprofile.corpus.labels.kinds import label_names
from synprofile.corpus.labels.values import TRAITS, class_key
from synprofile.evaluation.outcomes import Outcome
from synprofile.learning.arrays import Floats

RESAMPLES = 1000
_MANY = 20_000
"""Past this many rows, a fifth of the samples keeps the memory small."""


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float
    """A 95% interval."""
    baseline: float
    """What the scored authors' own largest class, or their mean, would get."""


def scored_labels(outcomes: Sequence[Outcome]) -> list[str]:
    predicted = {name for outcome in outcomes for name in outcome.predicted}
    return [name for name in label_names([outcome.gold for outcome in outcomes]) if name in predicted]


def figures(outcomes: Sequence[Outcome], task: str) -> dict[str, Figure]:
    """A missing prediction counts as a wrong class, and as the mean for a number."""
    gold = [outcome.gold for outcome in outcomes]
    constant = constants(gold, scored_labels(outcomes))
    means = {name: value for name, value in constant.items() if not isinstance(value, str)}
    weights = _weightings([outcome.person for outcome in outcomes])
    values = measure(gold, [means | outcome.predicted for outcome in outcomes], constant, weights, task)
    baselines = measure(gold, [constant] * len(gold), constant, weights[:1], task)
    for name, kind in constant.items():
        scored = [
            row for row, outcome in enumerate(outcomes) if name in outcome.gold and name in outcome.predicted
        ]
        own, chosen = [outcomes[row] for row in scored], weights[:, scored]
        if isinstance(kind, str) and (area := _auc(own, name, chosen)) is not None:
            values[f"{name} AUC"], baselines[f"{name} AUC"] = area, np.array([0.5])
        elif not isinstance(kind, str) and (rank := _rank_correlation(own, name, chosen)) is not None:
            values[f"{name} rank correlation"], baselines[f"{name} rank correlation"] = rank, np.zeros(1)
    return {
        name: Figure(*np.r_[row[0], np.nanquantile(row, [0.025, 0.975]), baselines[name]].tolist())
        for name, row in values.items()
    }


def constants(gold: Sequence[Labels], names: Sequence[str]) -> Labels:
    """Each label's largest class, or its mean."""
    columns = {name: [row[name] for row in gold if name in row] for name in names}
    return {
        name: Counter(sorted(column)).most_common(1)[0][0]
        if isinstance(column[0], str)
        else float(np.mean(column))  # type: ignore[arg-type]
        for name, column in columns.items()
    }


def measure(
    gold: Sequence[Labels], predicted: Sequence[Labels], kinds: Labels, weights: Floats, task: str
) -> dict[str, Floats]:
    """`kinds` has a string for each class label to score, and a number for each other."""
    values, right = {}, {}
    for name, kind in kinds.items():
        known = np.array([name in row for row in gold])
        if isinstance(kind, str):
            truth, guess = (
                np.array([class_key(row.get(name)) for row in rows]) for rows in (gold, predicted)
            )
            if task == "date":
                values[f"{name} macro-F1"] = _macro_f1(truth[known], guess[known], weights[:, known])
            right[name] = np.where(known, truth == guess, np.nan)
            values[f"{name} accuracy"] = _mean(right[name], weights)
            recalls = np.array(
                [_mean(np.where(truth == c, right[name], np.nan), weights) for c in np.unique(truth[known])]
            )
            values[f"{name} balanced accuracy"] = _finite_mean(recalls)
        else:
            errors = np.array(
                [float(p[name]) - float(g.get(name, np.nan)) for g, p in zip(gold, predicted, strict=True)]
            )
            if task == "date":
                values[f"{name} mean error"] = _mean(np.abs(errors), weights)
            values[f"{name} RMSE"] = np.sqrt(_mean(errors**2, weights))
    official = {}
    if "gender" in right and "age_group" in right:
        official["joint accuracy"] = _mean(right["gender"] * right["age_group"], weights)
    if all(f"{trait} RMSE" in values for trait in TRAITS):
        official["RMSE"] = np.mean([values[f"{trait} RMSE"] for trait in TRAITS], axis=0)
        aged = any("age_group" in row for row in gold)
        if (classes := (official | values).get("joint accuracy" if aged else "gender accuracy")) is not None:
            official = {"GLOBAL": (classes + 1 - official["RMSE"]) / 2} | official
    return official | values


def _weightings(persons: Sequence[int]) -> Floats:
    _, person = np.unique(persons, return_inverse=True)
    count = person.max() + 1
    samples = RESAMPLES if len(person) <= _MANY else RESAMPLES // 5
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), samples)
    return np.vstack([np.ones(count), draws])[:, person]


def _mean(values: Floats, weights: Floats) -> Floats:
    known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return weights[:, known] @ values[known] / weights[:, known].sum(axis=1)


def _macro_f1(truth: np.ndarray, guess: np.ndarray, weights: Floats) -> Floats:
    """Over the union of the gold and the predicted classes, as DaDoEval's scorer has it."""
    classes = np.setdiff1d(np.union1d(truth, guess), [""])
    real, said = truth[:, None] == classes, guess[:, None] == classes
    with np.errstate(invalid="ignore"):
        scores = 2 * weights @ (real & said) / (weights @ real + weights @ said)
    return _finite_mean(scores.T)


def _auc(outcomes: Sequence[Outcome], name: str, weights: Floats) -> Floats | None:
    """The chance that a member of a class gets a higher probability for it than a non-member, with ties as
    half, averaged over the classes. An author without an estimate has the base rates."""
    if not outcomes or not all(name in outcome.estimates for outcome in outcomes):
        return None
    chances: list = [o.estimates[name].probabilities or o.estimates[name].base_rate for o in outcomes]
    truth, areas = np.array([outcome.gold[name] for outcome in outcomes]), []
    if len(set(truth)) < 2 or not any(outcome.estimates[name].evidence for outcome in outcomes):
        return None
    for value in np.unique(truth):
        levels, level = np.unique([row.get(value, 0.0) for row in chances], return_inverse=True)
        order = np.argsort(level, kind="stable")
        starts = np.searchsorted(level[order], np.arange(len(levels)))
        members, others = (
            np.add.reduceat((weights * side)[:, order], starts, axis=1)
            for side in (truth == value, truth != value)
        )
        with np.errstate(invalid="ignore"):
            below = others.cumsum(axis=1) - others / 2
            areas.append((members * below).sum(axis=1) / (members.sum(axis=1) * others.sum(axis=1)))
    return _finite_mean(np.array(areas))


def _rank_correlation(outcomes: Sequence[Outcome], name: str, weights: Floats) -> Floats | None:
    """Spearman's: Pearson's correlation of the ranks, which the bootstrap samples keep as they are."""
    from scipy.stats import rankdata

    a, b = (rankdata([getattr(o, side)[name] for o in outcomes]) for side in ("gold", "predicted"))
    if len(set(a)) < 2 or len(set(b)) < 2:
        return None
    mean_a, mean_b = _mean(a, weights), _mean(b, weights)
    with np.errstate(invalid="ignore", divide="ignore"):
        spreads = (_mean(a**2, weights) - mean_a**2) * (_mean(b**2, weights) - mean_b**2)
        found = (_mean(a * b, weights) - mean_a * mean_b) / np.sqrt(spreads)
    return np.where(np.isfinite(found), found.clip(-1, 1), np.nan)


def _finite_mean(rows: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.nansum(rows, axis=0) / np.isfinite(rows).sum(axis=0)
