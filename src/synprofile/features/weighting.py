"""From counts and measures to weighted vectors, by what was seen in training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from synprofile.features.agreement import Agreement
from synprofile.features.concepts import Concepts
from synprofile.features.family import Measures, Ngrams
from synprofile.features.keys import Counts, locate
from synprofile.features.measures import Length, Richness, Statistics
from synprofile.features.passage import Passage
from synprofile.features.surface import Characters, Words
from synprofile.features.syntactic import Syntactic
from synprofile.features.vocabulary import document_frequencies, stack

if TYPE_CHECKING:
    from scipy.sparse import csr_array

AnyFamily = Syntactic | Words | Characters | Concepts | Agreement | Statistics | Length | Richness


@dataclass(frozen=True)
class Sample:
    """A passage's raw features, by the name of the family."""

    features: dict[str, Any]
    length: int
    texts: int

    @classmethod
    def of(cls, passage: Passage, families: Mapping[str, AnyFamily]) -> "Sample":
        features = {
            name: family.count(passage) if isinstance(family, Ngrams) else family.measure(passage)
            for name, family in families.items()
        }
        return cls(features, passage.length, len(passage.texts))


class Vector(NamedTuple):
    columns: NDArray[np.integer]
    values: NDArray[np.float32]


@dataclass(frozen=True)
class Block:
    """The columns of one family."""

    family: AnyFamily
    size: int
    """The number of training rows."""
    keys: np.ndarray
    """For n-grams: the vocabulary in ascending order."""
    statistics: np.ndarray
    """For n-grams: the number of rows that have each. For measures: origins, scales and scaled deviations."""

    @classmethod
    def fit(
        cls, family: AnyFamily, rows: Sequence[Any], persons: NDArray[np.integer] | None = None
    ) -> "Block":
        """`persons` numbers the rows' writers, so that `min_count` counts people."""
        if isinstance(family, Measures):
            table = np.array(rows)
            origin, scale = table.min(axis=0), np.ptp(table, axis=0)
            if family.scaling == "standard":
                origin, scale = table.mean(axis=0), table.std(axis=0) * np.sqrt(table.shape[1])
                # What nearly nobody in training did, such as retweeting in PAN's corpora, can't be weighed.
                scale[np.mean(table == np.median(table, axis=0), axis=0) > 0.9] = 0
            scale = np.where(scale > 1e-6, scale, np.inf)
            statistics = np.array([origin, scale, table.std(axis=0) / scale], np.float32)
            return cls(family, len(rows), np.empty(0, np.uint64), statistics)
        least = max(family.min_count, family.min_df * len(rows))
        keys, frequencies = document_frequencies([row.keys for row in rows], least)
        kept = frequencies <= family.max_df * len(rows)
        if persons is not None and family.min_count > 1:
            kept &= frequencies - _repeats(keys, rows, persons) >= family.min_count
        return cls(family, len(rows), keys[kept], frequencies[kept].astype(np.min_scalar_type(len(rows))))

    @property
    def width(self) -> int:
        return self.statistics.shape[-1]

    @cached_property
    def idf(self) -> NDArray[np.float32]:
        """scikit-learn's smoothed inverse document frequency."""
        return np.log((1 + self.size) / (1 + self.statistics.astype(np.float32))) + 1

    def vector(self, raw: Any) -> Vector:
        """One sample's columns. N-gram vectors have the squared length `weight`."""
        family = self.family
        if isinstance(family, Measures):
            values = (raw - self.statistics[0]) / self.statistics[1]
            if family.scaling == "standard":
                limit = 3 / np.sqrt(self.width)
                values = values.clip(-limit, limit)
            return Vector(np.arange(self.width), (values * family.weight**0.5).astype(np.float32))
        found, columns = locate(self.keys, raw.keys)
        values = raw.counts[found].astype(np.float32)
        if family.sublinear:
            values = 1 + np.log(values)
        if family.tfidf:
            values *= self.idf[columns]
        return self.normalised(columns, values)

    def normalised(self, columns: NDArray[np.integer], values: NDArray[np.float32]) -> Vector:
        length = float(np.linalg.norm(values)) or 1.0
        return Vector(columns.astype(np.int32, copy=False), values * (self.family.weight**0.5 / length))

    def selected(self, vector: Vector, selection: np.ndarray | None) -> Vector:
        """The vector's selected columns, at full length again. `selection` is a mask, or holds factors."""
        if selection is None:
            return vector
        factors = selection.take(vector.columns)
        kept = np.flatnonzero(factors)
        return self.normalised(vector.columns.take(kept), (vector.values * factors).take(kept))

    def matrix(self, rows: Sequence[Any]) -> "csr_array":
        return stack(map(self.vector, rows), self.width)


def _repeats(keys: np.ndarray, rows: Sequence[Counts], persons: NDArray[np.integer]) -> NDArray[np.int64]:
    """For each key, how many of the rows that have it are not its writer's first."""
    repeats = np.zeros(len(keys), np.int64)
    for person in np.flatnonzero(np.bincount(persons) > 1):
        used = Counts.of([rows[row].keys for row in np.flatnonzero(persons == person).tolist()])
        found, places = locate(keys, used.keys)
        repeats[places] += used.counts[found].astype(np.int64) - 1
    return repeats
