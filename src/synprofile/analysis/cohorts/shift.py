"""How far a model may be off on a group's text, from how far it was off on corpora that it never saw.

On other text a model errs in two ways. All scores move one way (the offset, in standard deviations of the
scores' noise), and they follow the truth more or less steeply than claimed (the slope). Each check of a
held-out corpus gives one measurement of both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from synprofile.analysis.cohorts.intervals import TAIL, Z
from synprofile.learning.arrays import Floats
from synprofile.learning.checks import Check
from synprofile.learning.predictor import Predictor

FAMILIAR = 0.985
"""A group whose median familiarity is at least this counts as text of a training corpus..."""
FOREIGN = 0.9
"""...and from here down as a new corpus."""
FAMILIAR_OFFSET = 0.13
FAMILIAR_SLOPE = 0.08
"""The standard deviations, the slope's in its logarithm, that are assumed even on familiar text."""
ASSUMED_OFFSET = 0.4
ASSUMED_SLOPE = 0.35
"""Those on a new corpus, for a model without held-out corpora. The bundled models shift less."""
_ASSUMED_CORPORA = 2
"""The assumption weighs as much as this many measurements."""
_GROWING = 0.85
"""Below this familiarity, the offset's spread grows in proportion to the distance from 1."""
_FEW_PEOPLE = 1.7
"""A factor on the offset's standard error: a kind of text learnt from few people also shifts more."""
_LEAST_SLOPE = 0.2


class Miscalibration(NamedTuple):
    offset: float
    """Without its sign."""
    log_slope: float
    offset_error: float
    slope_error: float
    """The standard errors of the two, from the number of people who were scored."""


@dataclass(frozen=True)
class Shift:
    """The spread of one label's miscalibration over new corpora."""

    corpora: int = 0
    """How many held-out corpora it rests on."""
    offset: float = ASSUMED_OFFSET
    """The standard deviation at a familiarity of FOREIGN."""
    log_slope: float = 0.0
    slope_spread: float = ASSUMED_SLOPE

    @classmethod
    def of(cls, predictors: Sequence[Predictor]) -> "Shift":
        """From the predictors of one label in all of a model's languages.

        A held-out corpus that was familiar all the same says nothing about foreign text.
        """
        found = [
            (*measured, check.familiarity)
            for predictor in predictors
            for check in predictor.checks
            if check.unseen
            and foreignness(check.familiarity) > 0.5
            and (measured := miscalibration(check, predictor))
        ]
        if not found:
            return cls()
        offsets, slopes, _, slope_errors, familiarities = np.transpose(found)
        total = len(found) + _ASSUMED_CORPORA
        squares = np.sum((offsets / _growth(familiarities)) ** 2) + _ASSUMED_CORPORA * ASSUMED_OFFSET**2
        weights = 1 / (slope_errors**2 + ASSUMED_SLOPE**2)
        weights *= len(found) / weights.sum()
        slope = weights @ slopes / total
        spread = weights @ (slopes - slope) ** 2 + _ASSUMED_CORPORA * ASSUMED_SLOPE**2
        # A spread from few corpora is itself uncertain, which Student's t allows for.
        wider = float(stdtrit(total, 1 - TAIL)) / Z / total**0.5
        return cls(len(found), wider * float(squares) ** 0.5, float(slope), wider * float(spread) ** 0.5)

    def draw(
        self, familiarity: float, known: Miscalibration, shape: tuple[int, int], chance: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Plausible offsets, draws by columns, and a factor on the slope for each draw.

        `known` is the miscalibration on the nearest training corpus, whose errors count everywhere.
        Draws come in mirrored pairs, so that their mean doesn't depend on the seed.
        """
        foreign, (half, columns) = foreignness(familiarity), (shape[0] // 2, shape[1])
        offset = np.sqrt(
            FAMILIAR_OFFSET**2
            + (_FEW_PEOPLE * known.offset_error) ** 2
            + (foreign * self.offset * _growth(familiarity)) ** 2
        )
        slope = np.sqrt(FAMILIAR_SLOPE**2 + known.slope_error**2 + (foreign * self.slope_spread) ** 2)
        normal = chance.standard_normal((half, columns + 1))
        normal = np.vstack([normal, -normal]) / np.sqrt(np.mean(normal**2, axis=0))
        return offset * normal[:, 1:], np.exp(foreign * self.log_slope + slope * normal[:, 0])


def foreignness(familiarity: float) -> float:
    """From 0 for text of a training corpus to 1 for that of a new one."""
    return float(np.interp(familiarity, [FOREIGN, FAMILIAR], [1, 0]))


def _growth(familiarity: Floats | float) -> Floats:
    return np.maximum((1 - familiarity) / (1 - _GROWING), 1)


def miscalibration(check: Check, predictor: Predictor) -> Miscalibration | None:
    """None if the check has too few classes, or scores that don't vary."""
    if (line := check.number) and predictor.scale:
        if not (line.noise > 0 and line.deviation > 0):
            return None
        usual, centre = usual_slope(predictor), predictor.scale.mean
        offset = abs(line.intercept + line.slope * centre - centre) / line.noise
        slope = max(line.slope, _LEAST_SLOPE * usual)
        error = check.people**-0.5
        return Miscalibration(
            offset, np.log(slope / usual), error, error * line.noise / line.deviation / slope
        )
    pairs = list(class_pairs(check, predictor.base_rates).values())
    if not pairs:
        return None
    middle, gap, noise, error = np.transpose(pairs)
    slope = max(gap.sum() / (noise**2).sum(), _LEAST_SLOPE)
    offset = np.sqrt(np.mean((middle / noise) ** 2))
    return Miscalibration(offset, np.log(slope), error.mean() / 2, error.mean() / (slope * noise.mean()))


class Pair(NamedTuple):
    """The log likelihood ratios between two classes. If calibrated, they have middle 0 and gap noise²."""

    middle: float
    gap: float
    """The midpoint of the two classes' means, and their distance."""
    noise: float
    """The standard deviation within a class."""
    error: float
    """√(1/n₁ + 1/n₂)."""


def class_pairs(check: Check, base_rates: Mapping[str, float]) -> dict[tuple[int, int], Pair]:
    names, prior, pairs = list(base_rates), np.log(list(base_rates.values())), {}
    for j, k in combinations([place for place, name in enumerate(names) if name in check.classes], 2):
        both = [check.classes[names[place]] for place in (j, k)]
        first, second = (own.log_odds.mean[j] - own.log_odds.mean[k] - prior[j] + prior[k] for own in both)
        covariances = [own.log_odds.covariance for own in both]
        if (variance := sum(c[j][j] + c[k][k] - 2 * c[j][k] for c in covariances) / 2) > 1e-9:
            error = sum(1 / own.people for own in both) ** 0.5
            pairs[j, k] = Pair((first + second) / 2, first - second, variance**0.5, error)
    return pairs


def usual_slope(predictor: Predictor) -> float:
    """A number's slope of the estimate on the truth. For calibrated estimates that is R²."""
    seen = [
        (check.number.slope, check.people) for check in predictor.checks if check.number and not check.unseen
    ]
    if seen:
        slopes, people = np.transpose(seen)
        return max(float(slopes @ people / people.sum()), 0.01)
    return max(1 - (predictor.quality.score / (predictor.quality.baseline or 1)) ** 2, 0.01)
