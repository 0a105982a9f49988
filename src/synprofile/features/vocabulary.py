"""From counted keys to the columns of a matrix."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from synprofile.features.keys import Counts, Keys, locate

_KEYS_AT_ONCE = 10_000_000


def document_frequencies(rows: Sequence[Keys], least: float = 1) -> tuple[Keys, NDArray[np.int64]]:
    """The keys that are in at least `least` of the ascending rows, and in how many."""
    parts = 1 + sum(map(len, rows)) // _KEYS_AT_ONCE
    edges = np.arange(1, parts, dtype=np.uint64) * np.uint64((2**64 - 1) // parts)
    cuts = [[0, *np.searchsorted(row, edges).tolist(), len(row)] for row in rows]
    keys, frequencies = [], []
    for part in range(parts):
        seen = Counts.of([row[cut[part] : cut[part + 1]] for row, cut in zip(rows, cuts, strict=True)])
        enough = seen.counts >= least
        keys.append(seen.keys[enough])
        frequencies.append(seen.counts[enough].astype(np.int64))
    return np.concatenate(keys), np.concatenate(frequencies)


def count_matrix(rows: Sequence[Counts], vocabulary: Keys) -> csr_array:
    """A row of counts for each of `rows`, with a column for each key of the ascending vocabulary."""
    columns, values = [np.empty(0, np.int32)], [np.empty(0, np.uint8)]
    for row in rows:
        found, places = locate(vocabulary, row.keys)
        columns.append(places.astype(np.int32))
        values.append(row.counts[found])
    offsets = np.cumsum([len(part) for part in columns])
    offsets = offsets.astype(np.int32 if offsets[-1] < 2**31 else np.int64)
    data = np.concatenate(values, dtype=np.float32, casting="unsafe")
    return csr_array((data, np.concatenate(columns), offsets), shape=(len(rows), len(vocabulary)))
