"""Estimates from a labelled random sample, sharpened by the model's predictions for the whole group.

With labels y for n of the N authors, and predictions f for all, the estimate is

    mean_n(y) + λ · (mean_N(f) − mean_n(f))

This is PPI++ (Angelopoulos, Duchi and Zrnic 2023), and the regression estimator of survey sampling. The
second term is zero on average whatever f is, so a poor model costs precision and never validity. The
variance is that of a plain mean of

    1 / (R · (1/n − 1/N) + 1/N)

labels, where R is the share of y's variance that λ · f leaves. The last term is there because the group
itself stands for a wider population.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from synprofile.analysis.cohorts.intervals import TAIL, Interval, wilson
from synprofile.learning.arrays import Floats, Index

MIN_LABELS = 5
"""In a group."""
_WEIGHT_SPREAD = 0.4
"""λ is the slope of y on f, with a normal prior around 1, as a slope from few labels is noisy."""


class Powered(NamedTuple):
    intervals: list[Interval]
    effective: float
    """The number of labels that would be as precise without the model."""


def effective_labels(unexplained: float, labels: int, authors: int) -> float:
    return 1 / (unexplained * (1 / labels - 1 / authors) + 1 / authors)


def powered_shares(likelihoods: Floats, rows: Index, classes: Index) -> Powered:
    """`likelihoods` is authors by classes. The authors at `rows` were labelled with `classes`.

    The interval is Wilson's at the effective number of labels.
    """
    count = len(rows)
    truth = np.eye(likelihoods.shape[1])[classes]
    predictions = with_shares(likelihoods, (truth.sum(axis=0) + 0.5) / (count + truth.shape[1] / 2))
    shares, rest = _rectified(predictions, rows, truth)
    shares = shares.clip(0) / shares.clip(0).sum()
    # Half an error more on both sides, as a small sample may by luck hold none of the model's mistakes.
    unexplained = (count * rest + 0.5) / (count * truth.var(axis=0) + 0.5)
    sizes = [effective_labels(left, count, len(predictions)) for left in unexplained.tolist()]
    z = float(stdtrit(count - 1, 1 - TAIL))
    intervals = [wilson(share, size, z) for share, size in zip(shares.tolist(), sizes, strict=True)]
    return Powered(intervals, float(shares @ sizes))


def powered_mean(estimates: Floats, rows: Index, values: Floats) -> Powered:
    """The authors at `rows` were labelled with `values`. The interval is Student's."""
    count = len(rows)
    [mean], [rest] = _rectified(estimates[:, None], rows, values[:, None])
    size = effective_labels(rest / values.var() if np.ptp(values) else 1.0, count, len(estimates))
    half = stdtrit(count - 2, 1 - TAIL) * sqrt(values.var(ddof=1) / size)
    return Powered([Interval(float(mean), float(mean - half), float(mean + half))], float(size))


def with_shares(likelihoods: Floats, shares: Floats) -> Floats:
    """Each author's probabilities, under the prior that makes them add up to `shares` (iterative scaling)."""
    prior = shares
    for _ in range(12):
        prior = shares / (likelihoods.T @ (1 / (likelihoods @ prior)) / len(likelihoods))
    return likelihoods * prior / (likelihoods @ prior)[:, None]


def _rectified(predictions: Floats, rows: Index, truth: Floats) -> tuple[Floats, Floats]:
    """For each column, the estimate and the variance that is left. One λ serves all, so shares add up."""
    sample = predictions[rows]
    f, y = sample - sample.mean(axis=0), truth - truth.mean(axis=0)
    prior = (y**2).sum() / len(rows) / _WEIGHT_SPREAD**2
    precision = (f**2).sum() + prior or 1.0
    weight = ((f * y).sum() + prior) / precision
    estimates = truth.mean(axis=0) + weight * (predictions.mean(axis=0) - sample.mean(axis=0))
    # Fitting λ hides some of the error in the sample, and adds as much outside it.
    fitted = (f**2).sum() / precision
    return estimates, (y - weight * f).var(axis=0) * (1 + 2 * fitted / (len(rows) - 1))
