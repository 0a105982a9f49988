"""Estimates without labels: undoing the pull of each author's estimate towards the training people.

Each function gives plausible values for one group in one language. A draw takes one miscalibration from
`Shift`, weighs the authors at random as the Bayesian bootstrap does, and corrects under those.
"""

from dataclasses import dataclass

import numpy as np

from synprofile.analysis.cohorts.shift import (
    Miscalibration,
    Shift,
    class_pairs,
    foreignness,
    miscalibration,
    usual_slope,
)
from synprofile.learning.arrays import Floats
from synprofile.learning.checks import Check, NumberCheck
from synprofile.learning.predictor import Predictor

DRAWS = 1000
_POINTS = 64
_MOST_POINTS = 512
"""A large group is drawn from through _POINTS evenly spaced authors a class, and at most this many."""
_HALF_SIGNAL = 600
"""A text of n words has about n / (n + this) of the signal that a very long one has."""
_LENGTH_DOUBT = 0.12
"""What is added to the spread of offset and slope for each factor of e in that signal."""
_TRUSTED_PEOPLE = 200
"""An offset that was measured on this many people is half believed."""


@dataclass(frozen=True)
class Setting:
    """What is known about the model's errors on one group's text."""

    predictor: Predictor
    shift: Shift
    check: Check | None
    """That of the largest training corpus with this kind of text."""
    median_familiarity: float
    words: Floats
    """Each author's."""

    @property
    def signal(self) -> float:
        """That of the group's texts, as a share of the checked texts'."""
        if self.check is None:
            return 1.0
        own, checked = (np.mean(n / (n + _HALF_SIGNAL)) for n in (self.words, self.check.words))
        return float(own / checked)

    @property
    def familiarity(self) -> float:
        """What longer texts would have. Short ones seem more familiar, as chance hides their differences."""
        return max(1 - (1 - self.median_familiarity) / min(self.signal, 1) ** 0.6, 0)

    def draw(self, columns: int) -> tuple[Floats, Floats, np.random.Generator]:
        """Offsets, factors on the slope, and a generator for what else is drawn."""
        error = self.predictor.quality.persons**-0.5
        known = (
            self.check
            and miscalibration(self.check, self.predictor)
            or Miscalibration(0, 0, error, 2 * error)
        )
        # The further the texts' length is from the checked one, the less is known about both.
        doubt = _LENGTH_DOUBT * np.log(self.signal)
        known = known._replace(
            offset_error=np.hypot(known.offset_error, doubt),
            slope_error=np.hypot(known.slope_error, doubt * (2 if self.predictor.scale else 1)),
        )
        chance = np.random.default_rng(0)
        return *self.shift.draw(self.familiarity, known, (DRAWS, columns), chance), chance


def share_draws(likelihoods: Floats, setting: Setting) -> Floats:
    """Draws by classes, from authors by classes of probabilities divided by their base rates.

    A draw is the shares that make the probabilities likeliest (Saerens, Latinne and Decaestecker 2002).
    A short text has likelihoods near 1, and so counts for little.
    """
    authors, classes = likelihoods.shape
    logs = np.log(likelihoods)
    logs -= logs.mean(axis=1, keepdims=True)
    if setting.check:
        logs -= (1 - foreignness(setting.familiarity)) * _known_offset(setting.check, setting)
    # Calibrated log ratios with noise s have a mean square of s² + s⁴/4, whatever the shares are.
    square = 2 * np.mean(logs**2) * classes / (classes - 1)
    noise = np.sqrt(2 * (np.sqrt(1 + square) - 1))

    size = min(authors, _POINTS * classes, _MOST_POINTS)
    order = np.lexsort((logs[:, 0], logs.argmax(axis=1)))
    points = logs[order[((np.arange(size) + 0.5) * authors / size).astype(int)]]
    offsets, slopes, chance = setting.draw(classes)
    moved = slopes[:, None, None] * (points - noise * offsets[:, None, :] / np.sqrt(2))
    weights = chance.standard_gamma(authors / size, (DRAWS, size))
    # One imagined author, spread over the classes, keeps an empty class's interval from closing.
    draws = likeliest_shares(moved, weights, chance.standard_gamma(1 / classes, (DRAWS, classes)) + 1e-6)
    if size == authors:
        return draws
    prior = np.full((1, classes), 1 / classes)
    exact, coarse = (
        likeliest_shares(rows[None], np.full((1, len(rows)), authors / len(rows)), prior)
        for rows in (logs, points)
    )
    draws = (draws + exact - coarse).clip(0)
    return draws / draws.sum(axis=1, keepdims=True)


def _known_offset(check: Check, setting: Setting) -> Floats:
    """How far each class's log likelihood was off on the nearest training corpus."""
    rates = setting.predictor.base_rates
    offset = np.zeros(len(rates))
    for (j, k), pair in class_pairs(check, rates).items():
        offset[[j, k]] += np.array([pair.middle, -pair.middle]) / len(rates)
    return offset * setting.signal * check.people / (check.people + _TRUSTED_PEOPLE)


def likeliest_shares(logs: Floats, weights: Floats, prior: Floats) -> Floats:
    """For each problem, the shares π that maximise Σᵢ wᵢ · ln(Σₖ πₖ Lᵢₖ) + Σₖ cₖ · ln πₖ.

    `logs` holds ln L, problems by authors by classes; `weights` holds w, and `prior` c. EM finds the same
    shares, but takes thousands of steps for a weak label. This is Newton's method on the Lagrangian, whose
    multiplier is the total weight.
    """
    likelihoods = np.exp(logs.clip(-30, 30))
    total = weights.sum(axis=1, keepdims=True) + prior.sum(axis=1, keepdims=True)
    shares, identity = np.full(prior.shape, 1 / prior.shape[1]), np.eye(prior.shape[1])
    for _ in range(40):
        ratios = likelihoods / (likelihoods @ shares[:, :, None])
        weighted = ratios.transpose(0, 2, 1) * weights[:, None, :]
        gradient = weighted.sum(axis=2) + prior / shares - total
        # The second term slows a share that is falling, so that it stays above zero.
        diagonal = prior / shares**2 + (-gradient).clip(0) / shares
        step = np.linalg.solve(weighted @ ratios + diagonal[:, :, None] * identity, gradient[:, :, None])
        before, shares = shares, np.maximum(shares + step[:, :, 0], shares / 10)
        shares /= shares.sum(axis=1, keepdims=True)
        if np.all(np.abs(shares - before) < 5e-4) and np.all(shares < 1.2 * before):
            break
    return shares


def mean_draws(estimates: Floats, setting: Setting) -> Floats:
    """Draws of the mean, in a column. They invert the line of the estimate on the truth."""
    predictor, scale = setting.predictor, setting.predictor.scale
    assert scale
    usual = usual_slope(predictor)
    noise = scale.deviation * np.sqrt(usual * max(1 - usual, 0.05))
    general = NumberCheck(usual, (1 - usual) * scale.mean, noise, scale.mean, scale.deviation)
    line = setting.check and setting.check.number or general
    foreign, signal = foreignness(setting.familiarity), setting.signal

    def blend(familiar: float, other: float) -> float:
        return familiar + foreign * (other - familiar)

    truth, estimate = blend(line.mean, scale.mean), blend(line.intercept + line.slope * line.mean, scale.mean)
    slope, noise = signal * blend(max(line.slope, 0.01), usual), blend(line.noise, noise)
    offsets, slopes, chance = setting.draw(1)
    variance = (estimates.var() * len(estimates) + noise**2) / len(estimates) ** 2
    # Short texts may drift from their own corpus's mean towards that of all the training people.
    variance += (max(1 - signal, 0) * (estimate - scale.mean) / 2) ** 2
    errors = noise * offsets[:, 0] + np.sqrt(variance) * chance.standard_normal(DRAWS)
    return (truth + (estimates.mean() - estimate - errors) / (slope * slopes))[:, None]
