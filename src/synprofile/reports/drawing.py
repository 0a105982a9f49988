"""The geometry of the pages' plots and dependency trees."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from synprofile.profiling.explanations import Sentence


@dataclass(frozen=True)
class Axis:
    ticks: list[float]
    log: bool = False

    @classmethod
    def around(cls, values: Iterable[float], log: bool = False) -> "Axis":
        """Round ticks that take in all the values; on a logarithmic axis, the values themselves."""
        ordered = sorted(set(values))
        if log:
            return cls(ordered, log)
        span = ordered[-1] - ordered[0] or abs(ordered[0]) or 1
        power = 10 ** math.floor(math.log10(span / 5))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= span)
        first = math.floor(ordered[0] / step + 1e-9)
        last = max(math.ceil(ordered[-1] / step - 1e-9), first + 1)
        return cls([round(step * place, 12) for place in range(first, last + 1)])

    def at(self, value: float) -> float:
        """From 0 at the first tick to 1 at the last."""
        low, here, high = (
            math.log(max(v, 1)) if self.log else v for v in (self.ticks[0], value, self.ticks[-1])
        )
        return (here - low) / ((high - low) or 1)


@dataclass(frozen=True)
class YearCurve:
    """A document's probability by year, in a box of 100 by 100."""

    axis: Axis
    ticks: list[tuple[float, int]]
    outline: str
    within: str
    """The part inside the 80% range."""
    at_edge: bool

    @classmethod
    def of(cls, chances: dict[int, float], interval: tuple[float, float]) -> "YearCurve":
        first, last, top = min(chances), max(chances), max(chances.values())
        axis, (low, high) = Axis([first - 0.5, last + 0.5]), interval

        def polygon(start: float, end: float) -> str:
            points = [(start, 0.0)]
            for year, chance in chances.items():
                if start < year + 0.5 and year - 0.5 < end:
                    points += [(max(year - 0.5, start), chance), (min(year + 0.5, end), chance)]
            corners = [f"{100 * axis.at(x):.1f},{100 - 100 * y / top:.0f}" for x, y in [*points, (end, 0.0)]]
            return " ".join(dict.fromkeys(corners))

        round_years = [
            tick for tick in Axis.around([first, last]).ticks if first <= tick <= last and tick % 1 == 0
        ]
        ticks = [(round(100 * axis.at(tick), 1), int(tick)) for tick in round_years]
        at_edge = max(chances[first], chances[last]) > 0.8 * top
        return cls(axis, ticks, polygon(*axis.ticks), polygon(low, high), at_edge)

    def at(self, year: float) -> float:
        return round(100 * self.axis.at(year), 1)


@dataclass(frozen=True)
class Arc:
    head: float
    dependent: float
    height: float
    relation: str
    marked: bool


@dataclass(frozen=True)
class Layout:
    centres: list[float]
    arcs: list[Arc]
    width: float
    height: float
    """Of the tallest arc."""


def layout(sentence: Sentence) -> Layout:
    """Words on a line, with each arc one step above the arcs that it spans."""
    widths = [max(len(word) * 8.5, 46) + 14 for word in sentence.words]
    centres = [sum(widths[:place]) + width / 2 for place, width in enumerate(widths)]
    edges = [(head - 1, word) for word, head in enumerate(sentence.heads) if head]
    levels = [0] * len(widths)
    arcs = []
    for head, word in sorted(edges, key=lambda edge: abs(edge[0] - edge[1])):
        left, right = sorted((head, word))
        levels[left:right] = [max(levels[left:right]) + 1] * (right - left)
        marked = head in sentence.marked and word in sentence.marked
        start = centres[head] + (6 if word > head else -6)
        arcs.append(Arc(start, centres[word], levels[left] * 18, sentence.relations[word], marked))
    return Layout(centres, arcs, sum(widths), max(levels) * 18 + 12)
