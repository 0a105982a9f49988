"""What the feature families have in common. A family is also its table in a recipe."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from synprofile.features.counts import CountCollector, CountMatrix
from synprofile.features.keys import Counts, Keys, locate
from synprofile.features.passage import Passage

Size = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(ge=0, le=1)]
NonNegative = Annotated[float, Meta(ge=0)]
Mask = NDArray[np.bool_]
Index = NDArray[np.int64]

MIN_ROWS_TO_WEIGH = 500
"""With fewer, chi-square is mostly noise, and weights by it do harm."""
POOLED_ROWS = 5
"""A row that pools texts by unknown writers is no proof of a person, so this many count as one."""


class Family(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind"):
    """What every family provides. Training and prediction use nothing else.

    A text's vector is made in three steps: `weigh` changes each raw value, `column_scales` multiplies each
    column, and a family with `unit_length` is then scaled to the squared length `weight`.
    """

    weight: NonNegative = 1.0
    """The family's share of the kernel: its vector's squared length."""

    unit_length: ClassVar[bool] = True

    @property
    def needs_trees(self) -> bool:
        """Whether it reads `Passage.trees`, if only for the words and sentences."""
        return True

    @property
    def needs_parser(self) -> bool:
        """Whether it reads lemmas, tags or heads, which the tokeniser alone can't give."""
        return self.needs_trees

    @property
    def needs_morphology(self) -> bool:
        return False

    def count(self, passage: Passage) -> Counts:
        """A text's raw values."""
        raise NotImplementedError

    def count_each(self, passages: Sequence[Passage], joined: Passage) -> list[Counts]:
        """`count` for many short passages. `joined` has all of their texts, for a faster way."""
        return list(map(self.count, passages))

    def collector(self) -> CountCollector:
        return CountCollector()

    def learn(self, counts: CountMatrix, rows: Mask, persons: Index, pooled: Mask) -> tuple[Keys, np.ndarray]:
        """The keys to keep and their statistics, from the chosen `rows`, whose writers are `persons`."""
        raise NotImplementedError

    def weigh(self, values: np.ndarray, columns: np.ndarray, statistics: np.ndarray) -> NDArray[np.float32]:
        raise NotImplementedError

    def column_scales(self, statistics: np.ndarray, size: int) -> NDArray[np.float32]:
        return np.ones(statistics.shape[-1], np.float32)

    def spreads(self, statistics: np.ndarray, size: int) -> NDArray[np.floating]:
        """About how much each column varies between texts."""
        raise NotImplementedError

    def selection(self, rows: int) -> tuple[float, float] | None:
        """The threshold and power of the chi-square for each label, when trained on this many rows."""
        return None


class Measures(Family, frozen=True, kw_only=True):
    """A fixed list of numbers for each passage. Their keys are their places in it.

    The statistics are three rows: origins, scales and scaled deviations.
    """

    scaling: Literal["standard", "range"] = "standard"
    """By the training set's mean and deviation, or from its least value, 0, to its greatest, 1."""

    unit_length: ClassVar[bool] = False

    def measure(self, passage: Passage) -> NDArray[np.float32]:
        raise NotImplementedError

    def names(self) -> list[str]:
        raise NotImplementedError

    def count(self, passage: Passage) -> Counts:
        values = self.measure(passage)
        return Counts(np.arange(len(values), dtype=np.uint64), values)

    def learn(self, counts: CountMatrix, rows: Mask, persons: Index, pooled: Mask) -> tuple[Keys, np.ndarray]:
        table = counts.csr().toarray()[rows]
        origin, scale = table.min(axis=0), np.ptp(table, axis=0)
        if self.scaling == "standard":
            origin, scale = table.mean(axis=0), table.std(axis=0) * np.sqrt(table.shape[1])
            # What nearly nobody in training did, such as retweeting in PAN's corpora, can't be weighed.
            scale[np.mean(table == np.median(table, axis=0), axis=0) > 0.9] = 0
        scale = np.where(scale > 1e-6, scale, np.inf)
        return counts.keys, np.array([origin, scale, table.std(axis=0) / scale], np.float32)

    def weigh(self, values: np.ndarray, columns: np.ndarray, statistics: np.ndarray) -> NDArray[np.float32]:
        scaled = (values - statistics[0, columns]) / statistics[1, columns]
        limit = 3 / statistics.shape[1] ** 0.5 if self.scaling == "standard" else np.inf
        return (scaled.clip(-limit, limit) * self.weight**0.5).astype(np.float32)

    def spreads(self, statistics: np.ndarray, size: int) -> NDArray[np.floating]:
        return statistics[2] * self.weight**0.5


@dataclass(frozen=True)
class Run:
    """Every occurrence of one type and size of n-gram in a passage."""

    type: str
    size: int
    keys: Keys
    texts: Callable[[], Index]
    """Works out which of the passage's texts each occurrence is in."""


class Ngrams(Family, frozen=True, kw_only=True):
    """Counted n-grams. The statistics are the number of training rows that have each."""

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

    def places(self, passage: Passage, run: Run) -> Index:
        """Where each occurrence in a run lies, as a row of places.

        With `needs_trees` these are words of the trees, and otherwise characters of the joined texts.
        """
        raise NotImplementedError

    def count(self, passage: Passage) -> Counts:
        return Counts.of([run.keys for run in self.runs(passage)])

    def count_each(self, passages: Sequence[Passage], joined: Passage) -> list[Counts]:
        owner = np.repeat(np.arange(len(passages), dtype=np.uint16), [len(p.texts) for p in passages])
        runs = list(self.runs(joined))
        owners = np.concatenate([owner[:0], *(owner.take(run.texts()) for run in runs)])
        keys = np.concatenate([np.empty(0, np.uint64), *(run.keys for run in runs)])
        return Counts.of_each(keys, owners, len(passages))

    def collector(self) -> CountCollector:
        return CountCollector(self.min_count, self.min_df)

    def learn(self, counts: CountMatrix, rows: Mask, persons: Index, pooled: Mask) -> tuple[Keys, np.ndarray]:
        size, frequencies = int(rows.sum()), counts.frequencies(rows)
        kept = (frequencies >= max(self.min_count, self.min_df * size)) & (frequencies <= self.max_df * size)
        if self.min_count > 1:
            people = counts.users(rows & ~pooled, persons) + counts.frequencies(rows & pooled) // POOLED_ROWS
            kept &= people >= self.min_count
        return counts.keys[kept], frequencies[kept].astype(np.min_scalar_type(size))

    def weigh(self, values: np.ndarray, columns: np.ndarray, statistics: np.ndarray) -> NDArray[np.float32]:
        weighed = values.astype(np.float32)
        if self.sublinear:
            np.log(weighed, out=weighed)
            weighed += 1
        return weighed

    def column_scales(self, statistics: np.ndarray, size: int) -> NDArray[np.float32]:
        """With `tfidf`, scikit-learn's smoothed inverse document frequency: ln((1 + n) / (1 + df)) + 1."""
        if not self.tfidf:
            return np.ones(len(statistics), np.float32)
        return np.log((1 + size) / (1 + statistics.astype(np.float32))) + 1

    def spreads(self, statistics: np.ndarray, size: int) -> NDArray[np.floating]:
        share, value = statistics / (size + 1), self.column_scales(statistics, size)
        return value * np.sqrt(share * (1 - share) * self.weight / max(share @ value**2, 1e-9))

    def selection(self, rows: int) -> tuple[float, float] | None:
        power = self.chi2_power if rows >= MIN_ROWS_TO_WEIGH else 0.0
        return (self.chi2, power) if self.chi2 or power else None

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
