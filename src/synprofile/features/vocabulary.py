"""From counted keys to the columns of a matrix."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from synprofile.features.keys import Counts, Keys

_KEYS_AT_ONCE = 10_000_000


def document_frequencies(rows: Sequence[Keys], least: float = 1) -> tuple[Keys, NDArray[np.int64]]:
    """The keys that are in at least `least` of the ascending rows, and in how many."""
    parts = 1 + sum(map(len, rows)) // _KEYS_AT_ONCE
    edges = np.arange(1, parts, dtype=np.uint64) * np.uint64((2**64 - 1) // parts)
    cuts = np.array([[0, *np.searchsorted(row, edges).tolist(), len(row)] for row in rows], np.int32)
    keys, frequencies = [], []
    for part in range(parts):
        seen = Counts.of([row[cut[part] : cut[part + 1]] for row, cut in zip(rows, cuts, strict=True)])
        enough = seen.counts >= least
        keys.append(seen.keys[enough])
        frequencies.append(seen.counts[enough].astype(np.int64))
    return np.concatenate(keys), np.concatenate(frequencies)


def stack(rows: Iterable[tuple[NDArray[np.integer], NDArray[np.number]]], width: int) -> csr_array:
    """A matrix from each row's columns and values."""
    columns, values = zip((np.empty(0, np.int32), np.empty(0, np.float32)), *rows, strict=True)
    offsets = np.cumsum([len(part) for part in columns])
    index = np.int32 if offsets[-1] < 2**31 else np.int64
    parts = np.concatenate(values, dtype=np.float32), np.concatenate(columns, dtype=index)
    return csr_array((*parts, offsets.astype(index)), shape=(len(offsets) - 1, width))
