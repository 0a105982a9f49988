"""Stable 64-bit feature keys and their counts. Stored models depend on every constant here."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Keys = NDArray[np.uint64]

_STEP = np.uint64(0x9E3779B97F4A7C15)
_STIR = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)

# Once glibc has freed a block this large, it reuses the memory of smaller ones (see M_MMAP_THRESHOLD in
# mallopt(3)). Otherwise every author's arrays are mapped anew, which takes a third of the time of counting.
np.empty(30 << 20, np.uint8)


def string_keys(strings: Sequence[str]) -> Keys:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, strings)), np.uint64, len(strings))


def combine(left: Keys, right: Keys) -> Keys:
    """The keys of ordered pairs."""
    keys = left * _STEP
    keys += right
    high = keys >> _HALF
    keys ^= high
    keys *= _STIR
    keys ^= np.right_shift(keys, _HALF, out=high)
    return keys


@dataclass(frozen=True)
class Counts:
    """Distinct keys in ascending order, and how often each occurs."""

    keys: Keys
    counts: NDArray[np.number]

    @classmethod
    def of(cls, occurrences: Sequence[Keys]) -> "Counts":
        """As `np.unique`, but sorting in place."""
        keys = np.concatenate([np.empty(0, np.uint64), *occurrences])
        keys.sort()
        first = np.ones(len(keys) + 1, bool)
        np.not_equal(keys[1:], keys[:-1], out=first[1:-1])
        starts = np.flatnonzero(first)
        counts = np.subtract(starts[1:], starts[:-1], dtype=np.uint32, casting="unsafe")
        return cls(keys.take(starts[:-1]), counts.astype(np.min_scalar_type(counts.max(initial=0))))

    @classmethod
    def of_each(cls, keys: Keys, owners: NDArray[np.uint16], count: int) -> list["Counts"]:
        """The counts of each owner's keys, with few calls for each owner."""
        keys = keys.take(np.argsort(owners, kind="stable"))
        bounds = np.cumsum([0, *np.bincount(owners, minlength=count).tolist()])
        for start, end in pairwise(bounds.tolist()):
            keys[start:end].sort()
        first = np.ones(len(keys) + 1, bool)
        np.not_equal(keys[1:], keys[:-1], out=first[1:-1])
        first[bounds] = True
        starts = np.flatnonzero(first)
        distinct, counts = keys.take(starts[:-1]), np.diff(starts)
        counts = counts.astype(np.min_scalar_type(counts.max(initial=0)))
        return [
            cls(distinct[a:b], counts[a:b]) for a, b in pairwise(np.searchsorted(starts, bounds).tolist())
        ]


def locate(vocabulary: Keys, keys: Keys) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """Which keys are in the ascending vocabulary, and the places of those."""
    if not len(vocabulary):
        return np.zeros(len(keys), bool), np.empty(0, np.intp)
    many = len(keys) > max(len(vocabulary) // 4, 10_000)
    places = _bucket_search(vocabulary, keys) if many else np.searchsorted(vocabulary, keys)
    found = vocabulary.take(places, mode="clip") == keys
    return found, places[found]


def _bucket_search(vocabulary: Keys, keys: Keys) -> NDArray[np.intp]:
    """`np.searchsorted`, several times as fast: keys are hashes, so their top bits nearly give the place."""
    bits = len(vocabulary).bit_length() + 1
    shift = np.uint64(64 - bits)
    sizes = np.bincount((vocabulary >> shift).view(np.int64), minlength=1 << bits)
    places = (np.cumsum(sizes) - sizes).take((keys >> shift).view(np.int64))
    behind = np.flatnonzero(vocabulary.take(places, mode="clip") < keys)
    places[behind] += 1
    behind = behind[vocabulary.take(places[behind], mode="clip") < keys[behind]]
    places[behind] = np.searchsorted(vocabulary, keys[behind])
    return places
