"""Whether a label can be told from the text at all, by the log loss on held-out people."""

from dataclasses import dataclass
from math import log

import numpy as np

from synprofile.learning.arrays import Floats
from synprofile.learning.calibration import HeldOut

FALSE_CLAIMS = 0.025
LEAST_GAIN = -log(FALSE_CLAIMS)
MIN_PEOPLE = 8


@dataclass(frozen=True)
class Quality:
    """How a label did in training, on people whom the model hadn't seen."""

    measure: str
    """accuracy or rmse."""
    score: float
    baseline: float
    """That of always giving the largest class, or the mean."""
    persons: int
    evidence: bool
    balanced_accuracy: float | None = None
    auc: float | None = None
    """Each class against the rest, averaged."""
    correlation: float | None = None
    """For a number: Spearman's, between the estimate and the truth."""


def log_loss_gain(fitted: Floats, data: HeldOut) -> float:
    """How much less log loss, in nats over all people, the estimates have than the base rate.

    `fitted` holds probabilities, rows by classes, or one column of numbers. A person counts once however
    many rows they have. For a number the loss is the Gaussian's, so the gain is n/2 · ln(MSE₀ / MSE).
    """
    _, person, files = np.unique(data.persons, return_inverse=True, return_counts=True)
    weights = data.weights / files[person]
    weights *= len(files) / weights.sum()
    base = weights @ data.truth / weights.sum()
    if data.truth.shape[1] == 1:
        errors = [weights @ (guess - data.truth)[:, 0] ** 2 + 1e-12 for guess in (base, fitted)]
        return float(len(files) / 2 * np.log(errors[0] / errors[1]))
    return float(weights @ np.log((fitted * data.truth).sum(axis=1).clip(1e-12) / (data.truth @ base)))


def has_evidence(fitted: Floats, data: HeldOut) -> bool:
    """Whether the held-out labels are at least 1 / FALSE_CLAIMS times as likely as under the base rate.

    If the text says nothing about the label, that likelihood ratio has a mean of at most 1 for estimates
    made without the label, so by Markov's inequality it passes in at most FALSE_CLAIMS of all corpora.
    Folds train each other's models, which the bound ignores; the tests measure the rate by simulation.
    """
    return len(np.unique(data.persons)) >= MIN_PEOPLE and log_loss_gain(fitted, data) > LEAST_GAIN


def quality_of(fitted: Floats, data: HeldOut, evidence: bool, deviation: float | None) -> Quality:
    """The figures of some whole texts. `deviation` is a number's unit, and None for a class."""
    from scipy.stats import spearmanr
    from sklearn.metrics import roc_auc_score

    people = len(np.unique(data.persons))
    if deviation is not None:
        guess, truth = fitted[:, 0], data.truth[:, 0]
        rank = float(spearmanr(guess, truth).statistic) if min(np.ptp(guess), np.ptp(truth)) > 1e-9 else None
        rmse = deviation * float(np.sqrt(np.mean((guess - truth) ** 2)))
        return Quality("rmse", rmse, deviation * float(truth.std()), people, evidence, correlation=rank)
    right = fitted.argmax(axis=1) == data.truth.argmax(axis=1)
    present = data.truth.any(axis=0)
    recalls = right @ data.truth[:, present] / data.truth[:, present].sum(axis=0)
    auc = float(roc_auc_score(data.truth[:, present], fitted[:, present])) if present.sum() > 1 else None
    largest = float(data.truth.mean(axis=0).max())
    return Quality("accuracy", float(right.mean()), largest, people, evidence, float(recalls.mean()), auc)
