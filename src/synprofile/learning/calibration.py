"""Stacking: from the SVMs' scores to probabilities or a number, by how they did on held-out people.

A multinomial logistic or linear regression is fitted to the scores, as in Platt scaling.
The weights depend on the length of the text: they are learnt at a few lengths and interpolated.
"""

from dataclasses import dataclass

import numpy as np

from synprofile.learning.arrays import Floats, Index, Mask

COVERAGE = 0.8

# The prior: the SVMs' total weight, a number's relative spread, and the spread of the offsets.
_NUMBER_WEIGHT, _CLASS_WEIGHT, _NUMBER_SPREAD, _OFFSET_SPREAD = 0.5, 3.0, 1.4, 0.2


@dataclass(frozen=True)
class HeldOut:
    """Rows of a label in one language, with the scores that they got as strangers."""

    scores: Floats
    """Rows by SVMs by classes; a number is one class."""
    truth: Floats
    """Rows by classes, 0 or 1; or the standardised number."""
    lengths: Index
    persons: Index
    weights: Floats
    """They add up to the number of people, as more files by one person are little more evidence."""
    whole: Mask

    def __getitem__(self, rows: Mask) -> "HeldOut":
        return HeldOut(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class Calibrator:
    knots: np.ndarray
    """Lengths in words."""
    weights: np.ndarray
    """Knots by SVMs."""
    offsets: np.ndarray
    """Knots by classes."""

    def weights_at(self, lengths: Index) -> Floats:
        """Rows by SVMs."""
        return np.einsum("rk,km->rm", shares(self.knots, lengths), self.weights)

    def combine(self, scores: Floats, lengths: Index) -> Floats:
        """Logits, or the number."""
        offsets = np.einsum("rk,kc->rc", shares(self.knots, lengths), self.offsets)
        return np.einsum("rm,rmc->rc", self.weights_at(lengths), scores) + offsets


def shares(knots: Floats, lengths: Index) -> Floats:
    """Rows by knots: how much each knot counts for a text of each length."""
    at = np.log(np.maximum(lengths, 1))
    return np.column_stack([np.interp(at, np.log(knots), unit) for unit in np.eye(len(knots))])


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def calibrate(
    data: HeldOut, knots: Floats, numeric: bool, style: str, experience: Floats, class_spread: float = 0.7
) -> Calibrator:
    """The most probable weights, under a prior that leaves the base rates as they are and trusts each SVM
    by its `experience`: the number of examples that it learnt from. `class_spread` is that prior's standard
    deviation for a class's weights, as a multiple of its mean."""
    from scipy.optimize import minimize

    _, svms, classes = data.scores.shape
    basis, weights = shares(knots, data.lengths), data.weights
    sizes = (data.weights * data.whole) @ data.truth
    base = np.zeros(classes)
    if numeric and style != "temperature":
        base = sizes / (data.weights @ data.whole)
    elif style == "full":
        base = np.log(sizes + 0.5)
    elif style == "balanced":
        weights = weights * (data.truth @ (sizes.mean() / np.maximum(sizes, 1)))
    fixed = style == "temperature"
    split = len(knots) * svms
    usual = np.tile(np.sqrt(experience) / np.sqrt(experience).sum(), len(knots)) * (
        _NUMBER_WEIGHT if numeric else _CLASS_WEIGHT
    )
    prior = np.concatenate([np.ones(split) if fixed else usual, np.tile(base, len(knots))])
    spread = np.concatenate(
        [usual * (_NUMBER_SPREAD if numeric else class_spread), np.full(len(knots) * classes, _OFFSET_SPREAD)]
    )

    def unpack(values: Floats) -> Calibrator:
        return Calibrator(
            knots, values[:split].reshape(len(knots), -1), values[split:].reshape(len(knots), -1)
        )

    def loss(values: Floats) -> tuple[float, Floats]:
        calibrator = unpack(values)
        fitted = np.einsum("rm,rmc->rc", basis @ calibrator.weights, data.scores) + basis @ calibrator.offsets
        if numeric:
            costs = (fitted - data.truth)[:, 0] ** 2 / 2
        else:
            fitted = softmax(fitted)
            costs = -np.log((fitted * data.truth).sum(axis=1) + 1e-300)
        errors = (fitted - data.truth) * weights[:, None]
        slopes = [basis.T @ np.einsum("rc,rmc->rm", errors, data.scores), basis.T @ errors]
        away = (values - prior) / spread
        # For numbers the prior is Cauchy's: it holds a weak signal back, and lets a strong one through.
        penalty, pull = (np.log1p(away**2), 2 * away / (1 + away**2)) if numeric else (away**2 / 2, away)
        return weights @ costs + penalty.sum(), np.concatenate(slopes, axis=None) + pull / spread

    if fixed and numeric:
        return unpack(prior)
    bounds = [(1e-3 if fixed else 0, None)] * split + [(0, 0) if fixed else (None, None)] * (
        len(prior) - split
    )
    calibrator = unpack(minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B").x)
    if numeric:
        # Rows count for more against the prior when the number turns out to be predictable.
        errors = (calibrator.combine(data.scores, data.lengths) - data.truth)[:, 0] ** 2
        weights = weights / np.clip(basis @ (errors @ basis / basis.sum(axis=0).clip(1e-9)), 0.05, 1)
        calibrator = unpack(minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B").x)
    return calibrator


def half_widths(errors: Floats, data: HeldOut, knots: Floats) -> Floats:
    """At each knot, the distance that holds COVERAGE of the errors. Less text never narrows it."""
    widths = np.zeros(len(knots))
    for knot, share in enumerate(shares(knots, data.lengths).T):
        if share.any():
            widths[knot] = np.quantile(np.abs(errors), COVERAGE, weights=share, method="inverted_cdf")
    return np.maximum.accumulate(widths[::-1])[::-1]
