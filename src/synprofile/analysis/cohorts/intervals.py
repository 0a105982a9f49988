"""An estimate with its 95% interval, and the difference of two."""

from math import hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

TAIL = 0.025
Z = NormalDist().inv_cdf(1 - TAIL)


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float

    def minus(self, other: "Interval") -> "Interval":
        """The difference of two independent estimates, whose intervals need not be symmetric.

        Each end adds, in squares, the distances to the two ends that lead towards it. This is Newcombe's
        square-and-add interval, also known as MOVER.
        """
        difference = self.estimate - other.estimate
        below = hypot(self.estimate - self.low, other.high - other.estimate)
        above = hypot(self.high - self.estimate, other.estimate - other.low)
        return Interval(difference, difference - below, difference + above)


def wilson(share: float, count: float, z: float = Z) -> Interval:
    """Wilson's score interval: all p with |share − p| ≤ z · √(p(1 − p) / count)."""
    pull = z * z / count
    middle, half = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
    return Interval(share, *(min(max(end / (1 + pull), 0.0), 1.0) for end in (middle - half, middle + half)))
