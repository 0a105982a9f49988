"""What the learners train on: labelled samples, and a label's values as numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from synprofile.corpus.author import Labels
from synprofile.errors import SynprofileError
from synprofile.features.passage import Passage
from synprofile.features.weighting import Sample

MAX_CLASSES = 200


@dataclass
class Example:
    """An author or a document."""

    id: str
    lang: str
    labels: Labels
    sample: Sample
    excerpts: list[Sample] = field(default_factory=list)
    """Ever longer parts of the text."""
    person: str | None = None
    passage: Passage | None = None
    """Kept for some examples, to spell out the most telling features."""


@dataclass(frozen=True)
class Target:
    """One label over a list of examples."""

    name: str
    classes: tuple[str, ...]
    """Empty for a number."""
    values: NDArray[np.float64]
    """Each example's number or class index, and NaN where it is unknown."""

    @classmethod
    def of(cls, name: str, labels: Sequence[Labels]) -> "Target":
        given = [row.get(name) for row in labels]
        classes = sorted({value for value in given if isinstance(value, str)}, key=natural_order)
        if not classes:
            return cls(name, (), np.array(given, np.float64))
        if not all(value is None or isinstance(value, str) for value in given):
            raise SynprofileError(f"the label {name!r} has both numbers and classes, such as {classes[0]!r}")
        if len(classes) > MAX_CLASSES:
            raise SynprofileError(
                f"the label {name!r} has {len(classes)} classes, and the limit is {MAX_CLASSES}; "
                "remove the column if it isn't a label"
            )
        index: dict[object, int] = {value: place for place, value in enumerate(classes)}
        return cls(name, tuple(classes), np.array([index.get(value) for value in given], np.float64))

    @property
    def ordered(self) -> bool:
        return len(self.classes) > 2 and all(re.search(r"\d", name) for name in self.classes)


def label_names(labels: Sequence[Labels]) -> list[str]:
    """The fullest row gives the order, as it is closest to the truth table's."""
    return list(dict.fromkeys(name for row in sorted(labels, key=len, reverse=True) for name in row))


def natural_order(name: str) -> list[int | str]:
    """A sort key that puts `Class2` before `Class10`."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", name))]


def deal_folds(
    persons: NDArray[np.integer], strata: Sequence[NDArray[np.generic]], count: int, seed: int = 0
) -> NDArray[np.int64]:
    """A fold for each row. A person's rows share one, and folds are balanced by each stratum in turn."""
    _, first, person = np.unique(persons, return_index=True, return_inverse=True)
    shuffled = np.random.default_rng(seed).permutation(len(first))
    order = np.lexsort([shuffled, *(stratum[first] for stratum in reversed(strata))])
    folds = np.empty(len(first), np.int64)
    folds[order] = np.arange(len(first)) % count
    return folds[person]
