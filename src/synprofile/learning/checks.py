"""How a label's estimates went with the truth in each corpus. Estimates for groups correct by these."""

from dataclasses import dataclass, field

import numpy as np

from synprofile.learning.arrays import Floats
from synprofile.learning.evidence import Quality


@dataclass(frozen=True)
class Moments:
    """The mean and covariance of a vector with one entry for each of the predictor's classes."""

    mean: list[float]
    covariance: list[list[float]]

    @classmethod
    def of(cls, rows: Floats) -> "Moments":
        covariance = np.atleast_2d(np.cov(rows, rowvar=False, bias=True))
        return cls(rows.mean(axis=0).tolist(), covariance.tolist())


@dataclass(frozen=True)
class ClassCheck:
    """What the held-out members of one true class were given."""

    people: int
    recall: float
    probabilities: Moments
    log_odds: Moments
    """The logarithms of the probabilities, less their mean over the classes."""


@dataclass(frozen=True)
class NumberCheck:
    """estimate = intercept + slope · truth + noise, in the label's own units."""

    slope: float
    intercept: float
    noise: float
    """The standard deviation of what the line leaves."""
    mean: float
    deviation: float
    """The truth's mean and standard deviation."""


@dataclass(frozen=True)
class Check:
    """One label on one corpus's whole texts, as final estimates. It holds aggregates only."""

    corpus: str
    """Empty if the recipe names no corpora."""
    lang: str
    unseen: bool
    """Whether the whole corpus was held out. If not, only the scored people were."""
    people: int
    words: float
    familiarity: float
    """The medians of the scored texts."""
    quality: Quality
    classes: dict[str, ClassCheck] = field(default_factory=dict)
    number: NumberCheck | None = None


def class_checks(names: list[str], probabilities: Floats, truth: Floats, least: int) -> dict[str, ClassCheck]:
    """For each class with at least `least` rows. Both arrays are rows by classes."""
    logs = np.log(probabilities.clip(1e-9))
    logs -= logs.mean(axis=1, keepdims=True)
    return {
        name: ClassCheck(
            int(rows.sum()),
            float(np.mean(probabilities[rows].argmax(axis=1) == place)),
            Moments.of(probabilities[rows]),
            Moments.of(logs[rows]),
        )
        for place, (name, rows) in enumerate(zip(names, truth.T > 0, strict=True))
        if rows.sum() >= least
    }


def number_check(estimates: Floats, truth: Floats) -> NumberCheck:
    slope = float(np.mean((truth - truth.mean()) * estimates) / (truth.var() or 1))
    rest = estimates - slope * truth
    return NumberCheck(slope, float(rest.mean()), float(rest.std()), float(truth.mean()), float(truth.std()))
