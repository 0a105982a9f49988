"""PAN's age groups, from an estimate of the age in years."""

from statistics import NormalDist

from synprofile.corpus.labels.ages import PAN_GROUPS
from synprofile.learning.calibration import COVERAGE
from synprofile.learning.predictor import Estimate, Predictor

_HALF_WIDTH = NormalDist().inv_cdf((1 + COVERAGE) / 2)


def age_group(age: Estimate, predictor: Predictor) -> Estimate | None:
    """Each group's probability, taking the error as normal within the ages of training.

    There are no groups for a label that can't be the age in years of mostly adult people.
    """
    scale, youngest, oldest = predictor.scale, predictor.label.low, predictor.label.high
    if not (scale and age.interval and youngest and oldest and youngest < oldest <= 120 and scale.mean >= 18):
        return None
    starts = {"xx-17": 0, **PAN_GROUPS} if youngest < 17 else {**PAN_GROUPS, "18-24": 0}

    def shares(middle: float, half_width: float) -> dict[str, float]:
        normal = NormalDist(middle, max(half_width / _HALF_WIDTH, 0.5))
        edges = [
            normal.cdf(min(max(start, youngest) - 0.5, oldest + 0.5)) for start in (*starts.values(), 999)
        ]
        return {
            name: (b - a) / (edges[-1] - edges[0])
            for name, a, b in zip(starts, edges, edges[1:], strict=False)
        }

    middle, base = float(age.best), shares(scale.mean, scale.base_half_width * scale.deviation)
    chances = shares(middle, max(abs(end - middle) for end in age.interval)) if age.evidence else base
    best = max(chances, key=chances.__getitem__)
    return Estimate(best, age.evidence, base, chances if age.evidence else None, note=age.note)
