"""From counted keys to the columns of a matrix."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from synprofile.features.keys import Counts, Keys

_KEYS_AT_ONCE = 10_000_000


def common_keys(keys: Sequence[Keys], frequencies: Sequence[np.ndarray], least: float) -> Keys:
    """The keys whose frequencies add up to `least`. Each array of keys ascends, and has its frequencies."""
    parts = 1 + sum(map(len, keys)) // _KEYS_AT_ONCE
    edges = np.arange(1, parts, dtype=np.uint64) * np.uint64((2**64 - 1) // parts)
    cuts = [[0, *np.searchsorted(own, edges).tolist(), len(own)] for own in keys]
    found = []
    for part in range(parts):
        spans = [slice(cut[part], cut[part + 1]) for cut in cuts]
        seen = Counts.of([np.repeat(k[s], f[s]) for k, f, s in zip(keys, frequencies, spans, strict=True)])
        found.append(seen.keys[seen.counts >= least])
    return np.concatenate(found)


def stack(rows: Iterable[tuple[NDArray[np.integer], NDArray[np.number]]], width: int) -> csr_array:
    """A matrix from each row's columns and values."""
    columns, values = zip((np.empty(0, np.int32), np.empty(0, np.float32)), *rows, strict=True)
    offsets = np.cumsum([len(part) for part in columns])
    index = np.int32 if offsets[-1] < 2**31 else np.int64
    parts = np.concatenate(values, dtype=np.float32), np.concatenate(columns, dtype=index)
    return csr_array((*parts, offsets.astype(index)), shape=(len(offsets) - 1, width))
