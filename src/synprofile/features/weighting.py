"""From raw features to weighted vectors, by what was seen in training."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from synprofile.features.agreement import Agreement
from synprofile.features.concepts import Concepts
from synprofile.features.counts import CountMatrix
from synprofile.features.family import Index, Mask
from synprofile.features.keys import Counts
from synprofile.features.measures import Length, Richness, Statistics
from synprofile.features.surface import Characters, Words
from synprofile.features.syntactic import Syntactic

AnyFamily = Syntactic | Words | Characters | Concepts | Agreement | Statistics | Length | Richness
"""The kinds that a recipe can name. All other code uses the methods of `Family`."""
Raw = CountMatrix | Sequence[Counts]
"""One family's raw features, with a row for each text."""


def aligned(raw: Raw, keys: np.ndarray) -> csr_array:
    """Raw values with a column for each of the ascending `keys`."""
    return (raw if isinstance(raw, CountMatrix) else CountMatrix.of(raw, keys)).csr(keys)


@dataclass(frozen=True)
class FittedFamily:
    """A family with its vocabulary and weighting."""

    family: AnyFamily
    size: int
    """The number of training rows."""
    keys: np.ndarray
    """The vocabulary in ascending order."""
    statistics: np.ndarray
    """What the family learnt about each key."""

    @classmethod
    def fit(
        cls,
        family: AnyFamily,
        counts: CountMatrix,
        rows: Mask | None = None,
        persons: Index | None = None,
        pooled: Mask | None = None,
    ) -> "FittedFamily":
        """Learn from the chosen `rows`, by default all.

        `persons` numbers each row's writer, so that `min_count` counts people, and `pooled` marks the rows
        whose writers are unknown.
        """
        rows = np.ones(len(counts), bool) if rows is None else rows
        persons = np.arange(len(counts)) if persons is None else persons
        pooled = np.zeros(len(counts), bool) if pooled is None else pooled
        return cls(family, int(rows.sum()), *family.learn(counts, rows, persons, pooled))

    @property
    def width(self) -> int:
        return len(self.keys)

    @cached_property
    def column_scales(self) -> NDArray[np.float32]:
        return self.family.column_scales(self.statistics, self.size)

    def transform(self, raw: Raw) -> csr_array:
        """The texts' vectors, with shape (texts, width)."""
        matrix = aligned(raw, self.keys)
        values = self.family.weigh(matrix.data, matrix.indices, self.statistics)
        values *= self.column_scales.take(matrix.indices)
        return self._normalised(matrix, values)

    def selected(self, vectors: csr_array, selection: np.ndarray | None) -> csr_array:
        """The vectors' selected columns, at full length again. `selection` is a mask, or holds factors."""
        if selection is None:
            return vectors
        return self._normalised(vectors, vectors.data * selection.take(vectors.indices))

    def row_scales(self, squared_lengths: NDArray[np.floating]) -> NDArray[np.float32]:
        """What brings vectors of these squared lengths to the family's weight."""
        if not self.family.unit_length:
            return np.ones(squared_lengths.shape, np.float32)
        lengths = np.where(squared_lengths > 0, squared_lengths, np.inf)
        return np.sqrt(self.family.weight / lengths).astype(np.float32)

    def _normalised(self, pattern: csr_array, values: NDArray[np.float32]) -> csr_array:
        matrix = csr_array((values, pattern.indices, pattern.indptr), shape=pattern.shape)
        matrix.data *= np.repeat(self.row_scales(squared_lengths(matrix)), np.diff(matrix.indptr))
        return matrix


def squared_lengths(matrix: csr_array) -> NDArray[np.float32]:
    lengths, filled = np.zeros(matrix.shape[0], np.float32), np.flatnonzero(np.diff(matrix.indptr))
    lengths[filled] = np.add.reduceat(np.square(matrix.data), matrix.indptr[filled])
    return lengths
