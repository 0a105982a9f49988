"""The raw features of many texts, packed into a few bytes for each value."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from synprofile.features.keys import Counts, Keys, locate
from synprofile.features.vocabulary import common_keys

_BLOCK_VALUES, _ROWS_AT_ONCE = 2_000_000, 1000


@dataclass(frozen=True)
class SparseRows:
    """A CSR matrix as plain arrays, whose types may be smaller than SciPy allows."""

    values: np.ndarray
    columns: np.ndarray
    offsets: np.ndarray
    width: int

    @classmethod
    def of(cls, matrix: csr_array, kind: type | None = None) -> "SparseRows":
        columns = matrix.indices.astype(np.min_scalar_type(matrix.shape[1]))
        return cls(matrix.data.astype(kind or matrix.dtype), columns, matrix.indptr, matrix.shape[1])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def filled(self, values: np.ndarray) -> csr_array:
        """A matrix with other values in the same places."""
        parts = values, self.columns.astype(np.int32), self.offsets.astype(np.int32)
        return csr_array(parts, shape=(len(self), self.width))

    @cached_property
    def matrix(self) -> csr_array:
        return self.filled(self.values.astype(np.float32))


@dataclass(frozen=True)
class CountMatrix:
    """A row for each text and a column for each of the ascending `keys`, in blocks of rows."""

    keys: Keys
    blocks: list[SparseRows]

    @classmethod
    def of(cls, rows: Iterable[Counts], keys: Keys) -> "CountMatrix":
        """Features that `keys` lacks are left out."""
        return cls(keys, [_block(batch, keys) for batch in _batches(rows)])

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def spans(self) -> Iterator[tuple[slice, SparseRows]]:
        """Each block, after the rows that it holds."""
        start = 0
        for block in self.blocks:
            yield slice(start, start + len(block)), block
            start += len(block)

    def select(self, chosen: NDArray[np.bool_]) -> "CountMatrix":
        """The chosen rows. Blocks that stay whole are shared, and not copied."""
        blocks = [
            block if chosen[span].all() else SparseRows.of(block.filled(block.values)[chosen[span]])
            for span, block in self.spans()
            if chosen[span].any()
        ]
        return CountMatrix(self.keys, blocks)

    def csr(self, keys: Keys | None = None) -> csr_array:
        """All rows as one matrix, with a column for each of `keys` if those are given."""
        matrix = vstack([block.filled(block.values) for block in self.blocks], "csr")
        if keys is None or keys is self.keys:
            return matrix
        found, places = locate(keys, self.keys)
        kept = matrix[:, np.flatnonzero(found)]
        parts = kept.data, places.astype(np.int32)[kept.indices], kept.indptr
        return csr_array(parts, shape=(len(self), len(keys)))

    def frequencies(self, chosen: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each column, the number of chosen rows that have it."""
        total = np.zeros(len(self.keys), np.int64)
        for span, block in self.spans():
            if not chosen[span].any():
                continue
            columns = block.columns[np.repeat(chosen[span], np.diff(block.offsets))]
            total += np.bincount(columns, minlength=len(total))
        return total

    def users(self, chosen: NDArray[np.bool_], persons: NDArray[np.integer]) -> NDArray[np.int64]:
        """For each column, the number of people who have it in a chosen row."""
        files = np.bincount(persons[chosen], minlength=persons.max() + 1)
        total = self.frequencies(chosen & (files[persons] == 1))
        for prolific in np.flatnonzero(files > _ROWS_AT_ONCE):
            total += self.frequencies(chosen & (persons == prolific)) > 0
        several = (files > 1) & (files <= _ROWS_AT_ONCE)
        batch = np.where(several, np.cumsum(files * several) // _ROWS_AT_ONCE, -1)
        for number in np.unique(batch[several]):
            own = chosen & (batch[persons] == number)
            person = np.unique(persons[own], return_inverse=True)[1].astype(np.int32)
            members = csr_array(
                (np.ones(len(person), np.float32), (person, np.arange(len(person), dtype=np.int32)))
            )
            total += np.bincount((members @ self.select(own).csr()).indices, minlength=len(total))
        return total


class CountCollector:
    """Gathers one family's rows as they are extracted, and ends as a `CountMatrix`.

    Rows are packed into blocks, at first each with keys of its own. Most n-grams are too rare to be used, and
    would fill the memory. So once a sample of the rows is in, `settle` fixes the keys that can matter, and
    later blocks keep only those.
    """

    def __init__(self, min_count: int = 1, min_share: float = 0.0) -> None:
        self._min_count, self._min_share = min_count, min_share
        self._waiting: list[Counts] = []
        self._size = 0
        self._parts: list[CountMatrix] = []
        self._keys: Keys | None = None

    def add(self, row: Counts) -> None:
        self._waiting.append(row)
        self._size += len(row.keys)
        if self._size >= _BLOCK_VALUES or len(self._waiting) >= 10 * _ROWS_AT_ONCE:
            self._pack()

    def settle(self, groups: Sequence[NDArray[np.bool_]]) -> None:
        """Keep the keys that have over half of `min_share` in some group of the rows so far.

        A share that the sample is too small to measure settles nothing.
        """
        self._pack()
        if self._keys is None and self._min_share * max(rows.sum() for rows in groups) >= 6:
            keys = [self._common(rows, max(2, 0.6 * self._min_share * rows.sum())) for rows in groups]
            self._restrict(Counts.of(keys).keys)

    def finish(self) -> CountMatrix:
        self._pack()
        keys = self._keys
        if keys is None:
            keys = self._common(np.ones(sum(map(len, self._parts)), bool), self._min_count)
            self._restrict(keys)
        return CountMatrix(keys, [block for part in self._parts for block in part.blocks])

    def _pack(self) -> None:
        if self._waiting:
            keys = Counts.of([row.keys for row in self._waiting]).keys if self._keys is None else self._keys
            self._parts.append(CountMatrix(keys, [_block(self._waiting, keys)]))
        self._waiting, self._size = [], 0

    def _common(self, rows: NDArray[np.bool_], least: float) -> Keys:
        """The keys that are in at least this many of the chosen rows."""
        ends = np.cumsum([len(part) for part in self._parts])
        # A key that stands there `least` times has enough rows, so no part need repeat it more often.
        frequencies = [
            part.frequencies(rows[end - len(part) : end]).clip(max=math.ceil(least)).astype(np.uint16)
            for part, end in zip(self._parts, ends, strict=True)
        ]
        return common_keys([part.keys for part in self._parts], frequencies, least)

    def _restrict(self, keys: Keys) -> None:
        """A part at a time, so that the counts are never in memory twice."""
        self._keys = keys
        for place, part in enumerate(self._parts):
            self._parts[place] = CountMatrix(keys, [SparseRows.of(part.csr(keys))])


def _batches(rows: Iterable[Counts]) -> Iterator[list[Counts]]:
    batch: list[Counts] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += len(row.keys)
        if size >= 2 * _BLOCK_VALUES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _block(rows: Sequence[Counts], keys: Keys) -> SparseRows:
    found, columns = locate(keys, np.concatenate([row.keys for row in rows]))
    values = np.concatenate([row.counts for row in rows])[found]
    ends = np.cumsum([0, *(len(row.keys) for row in rows)])
    offsets = np.searchsorted(np.flatnonzero(found), ends).astype(np.int32)
    return SparseRows(values, columns.astype(np.min_scalar_type(len(keys))), offsets, len(keys))
