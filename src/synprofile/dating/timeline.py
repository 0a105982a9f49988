"""A probability for each year.

Language doesn't change along a line: a word comes in, peaks and goes. So the years are laid on an axis t from
0 to 1, and the SVM learns the cosines φ_k(t) = −√2·cos(kπt), k = 1...K, of each text's place on it. The first
rises with time, and the later ones single out ever shorter stretches. From a text's scores s,

    log p(t) = Σ_k (w_k·s_k + b_k)·φ_k(t) + a constant,

which is a log-linear density in a cosine basis. The weights w and b are fitted to held-out documents by
maximum likelihood, at a few lengths of text. No probability lies outside the years of training.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from synprofile.learning.arrays import Floats, Index
from synprofile.learning.calibration import COVERAGE, HeldOut, shares, softmax
from synprofile.learning.predictor import Context
from synprofile.learning.svm import OutputCode, Problem

WAVES = 10
CELLS = 96
"""The axis is cut into this many equal cells."""

_ORDERS = np.arange(1, WAVES + 1)
_BASIS = -np.sqrt(2) * np.cos(np.pi * _ORDERS[:, None] * (np.arange(CELLS) + 0.5) / CELLS)
"""Waves by cells."""
_SPECTRA = np.exp(-((np.pi * _ORDERS * np.array([[0.06], [0.14], [0.3]])) ** 2) / 2)
"""w is a sum of the spectra of three Gaussian kernels, so three numbers set it and the density is smooth."""
_OFFSETS = 6
"""This many waves have a b."""
_WEIGHT_SPREAD, _OFFSET_SPREAD = 15.0, 2.0


def edges_of(years: Floats) -> Floats:
    """The cells' edges in years. Half of t is time and half is rank, so crowded years get narrower cells."""
    from scipy.special import ndtr

    grid = np.linspace(years.min() - 0.5, years.max() + 0.5, 2000)
    distinct, counts = np.unique(years, return_counts=True)
    width = max(0.2 * float(np.subtract(*np.quantile(years, [0.75, 0.25]))), 1)
    ranks = ndtr((grid[:, None] - distinct) / width) @ counts
    places = ((ranks - ranks[0]) / np.ptp(ranks) + np.linspace(0, 1, len(grid))) / 2
    return np.interp(np.linspace(0, 1, CELLS + 1), places, grid)


def cells_of(years: Floats, edges: Floats) -> Floats:
    """Texts by cells: the share of each text's year that lies in the cell."""
    return np.diff((edges - years[:, None] + 0.5).clip(0, 1))


def wave_problems(years: Floats, edges: Floats) -> Iterator[Problem]:
    yield Problem(OutputCode(np.eye(WAVES)), cells_of(years, edges) @ _BASIS.T, None, regression=True)


@dataclass(frozen=True)
class Timeline:
    edges: np.ndarray
    knots: np.ndarray
    """Lengths in words."""
    weights: np.ndarray
    """w: knots by SVMs by waves."""
    offsets: np.ndarray
    """b: knots by waves."""

    @classmethod
    def fit(cls, data: HeldOut, edges: Floats, knots: Floats) -> "Timeline":
        """The most probable weights under wide normal priors. `data.truth` is rows by cells."""
        from scipy.optimize import minimize

        basis, svms = shares(knots, data.lengths), data.scores.shape[1]
        split = len(knots) * svms * len(_SPECTRA)
        spreads = np.r_[np.full(split, _WEIGHT_SPREAD), np.full(len(knots) * _OFFSETS, _OFFSET_SPREAD)]

        def unpack(values: Floats) -> "Timeline":
            weights, offsets = np.split(values * spreads, [split])
            padded = np.pad(offsets.reshape(len(knots), -1), ((0, 0), (0, WAVES - _OFFSETS)))
            return cls(edges, knots, weights.reshape(len(knots), svms, -1) @ _SPECTRA, padded)

        def loss(values: Floats) -> tuple[float, Floats]:
            fitted = softmax(unpack(values)._amplitudes(data.scores, basis) @ _BASIS)
            errors = (fitted - data.truth) @ _BASIS.T
            by_weight = basis.T @ ((errors[:, None] * data.scores) @ _SPECTRA.T).reshape(len(basis), -1)
            slopes = np.concatenate([by_weight, basis.T @ errors[:, :_OFFSETS]], axis=None)
            cost = -np.sum(data.truth * np.log(fitted + 1e-300))
            return cost + values @ values / 2, slopes * spreads + values

        bounds = [(0, None)] * split + [(None, None)] * (len(spreads) - split)
        start, options = np.zeros(len(spreads)), {"ftol": 1e-6, "maxcor": 30}
        return unpack(minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", options=options).x)

    def probabilities(self, scores: Floats, lengths: Index, certainty: Floats | float = 1.0) -> Floats:
        """Texts by cells. `scores` is texts by SVMs by waves."""
        amplitudes = self._amplitudes(scores, shares(self.knots, lengths))
        return softmax(np.einsum("tk,kc->tc", (amplitudes.T * certainty).T, _BASIS))

    def quantiles(self, probabilities: Floats) -> Floats:
        """Texts by the median and the two ends of the central range that holds COVERAGE."""
        levels = 0.5, (1 - COVERAGE) / 2, (1 + COVERAGE) / 2
        years = [np.interp(levels, np.r_[0, row.cumsum()], self.edges) for row in probabilities]
        return np.array(years).reshape(-1, 3).clip(self.edges[0] + 0.5, self.edges[-1] - 0.5)

    def by_year(self, probabilities: Floats) -> dict[int, float]:
        """One text's probability for each whole year."""
        years = np.arange(round(self.edges[0] + 0.5), round(self.edges[-1] + 0.5))
        reached = np.interp(np.r_[years, years[-1] + 1] - 0.5, self.edges, np.r_[0, probabilities.cumsum()])
        return dict(zip(years.tolist(), np.diff(reached).tolist(), strict=True))

    def slopes(self, empty: Floats, scores: Floats, context: Context) -> Floats:
        """SVMs by waves: the years by which a unit of each score moved one text's expected year.

        The slope of the expected year along a wave is its covariance with that wave. It is averaged on the
        way from an empty text's scores to the text's own, so that the parts add up to the whole move. These
        are integrated gradients (Sundararajan, Taly and Yan 2017).
        """
        steps = (np.arange(64) + 0.5) / 64
        way, certainty = empty + steps[:, None, None] * (scores - empty), context.certainty[0]
        chances = self.probabilities(way, context.lengths.repeat(len(steps)), certainty)
        centres = (self.edges[1:] + self.edges[:-1]) / 2
        covariances = _BASIS @ (chances * (centres - (chances @ centres)[:, None])).mean(axis=0)
        weights = np.einsum("n,nsk->sk", shares(self.knots, context.lengths)[0], self.weights)
        return certainty * weights * covariances

    def _amplitudes(self, scores: Floats, basis: Floats) -> Floats:
        weights = np.einsum("tn,nsk->tsk", basis, self.weights)
        return (weights * scores).sum(axis=1) + np.einsum("tn,nk->tk", basis, self.offsets)
