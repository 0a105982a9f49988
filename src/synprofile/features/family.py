"""What the feature families have in common. A family is also its table in a recipe."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from synprofile.features.keys import Counts, Keys, locate
from synprofile.features.passage import Passage

Size = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(ge=0, le=1)]
NonNegative = Annotated[float, Meta(ge=0)]


class Family(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind"):
    weight: NonNegative = 1.0
    """The family's share of the kernel: its vector's squared length."""

    @property
    def needs_trees(self) -> bool:
        return True


class Measures(Family, frozen=True, kw_only=True):
    """A fixed list of numbers for each passage."""

    scaling: Literal["standard", "range"] = "standard"
    """By the training set's mean and deviation, or from its least value, 0, to its greatest, 1."""

    def measure(self, passage: Passage) -> NDArray[np.float32]:
        raise NotImplementedError

    def names(self) -> list[str]:
        raise NotImplementedError


@dataclass(frozen=True)
class Run:
    """Every occurrence of one type and size of n-gram in a passage."""

    type: str
    size: int
    keys: Keys


class Ngrams(Family, frozen=True, kw_only=True):
    """Counted n-grams."""

    sizes: tuple[Size, Size]
    lowercase: bool = False
    tfidf: bool = False
    sublinear: bool = False
    """Count 1 + log(n) for n occurrences."""
    min_count: Size = 1
    """Keep an n-gram that at least this many people, or documents, used."""
    min_df: Share = 0.0
    max_df: Share = 1.0
    chi2: NonNegative = 0.0
    """The threshold θ of the per-label selection; 0 keeps everything."""
    chi2_power: Share = 0.0
    """For each label, weigh the n-grams by this power of their chi-square."""

    def __post_init__(self) -> None:
        if self.sizes[0] > self.sizes[1]:
            raise ValueError(f"sizes must be [smallest, largest], not {list(self.sizes)}")

    def runs(self, passage: Passage) -> Iterator[Run]:
        raise NotImplementedError

    def spell(self, passage: Passage, run: Run, occurrences: NDArray[np.intp]) -> list[str]:
        """The written form of some occurrences in a run."""
        raise NotImplementedError

    def count(self, passage: Passage) -> Counts:
        return Counts.of([run.keys for run in self.runs(passage)])

    def listing(self, passage: Passage, only: Keys | None = None) -> Iterator["Listing"]:
        """The passage's distinct n-grams in written form; `only` is an ascending list of the keys wanted."""
        for run in self.runs(passage):
            places = np.arange(len(run.keys)) if only is None else np.flatnonzero(locate(only, run.keys)[0])
            if len(places):
                keys, first, counts = np.unique(run.keys[places], return_index=True, return_counts=True)
                yield Listing(run, keys, places[first], counts, self.spell(passage, run, places[first]))


@dataclass(frozen=True)
class Listing:
    """Distinct n-grams of a run, each with one of its occurrences."""

    run: Run
    keys: Keys
    occurrences: NDArray[np.intp]
    counts: NDArray[np.intp]
    ngrams: list[str]
