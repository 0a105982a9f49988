"""Stable 64-bit feature keys and their counts. Stored models depend on every constant here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Keys = NDArray[np.uint64]

_STEP = np.uint64(0x9E3779B97F4A7C15)
_STIR = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)


def string_keys(strings: Sequence[str]) -> Keys:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, strings)), np.uint64, len(strings))


def combine(left: Keys, right: Keys) -> Keys:
    """The keys of ordered pairs."""
    keys = left * _STEP + right
    keys ^= keys >> _HALF
    keys *= _STIR
    keys ^= keys >> _HALF
    return keys


@dataclass(frozen=True)
class Counts:
    """Distinct keys in ascending order, and how often each occurs."""

    keys: Keys
    counts: NDArray[np.unsignedinteger]

    @classmethod
    def of(cls, occurrences: Sequence[Keys]) -> "Counts":
        keys, counts = np.unique(np.concatenate([np.empty(0, np.uint64), *occurrences]), return_counts=True)
        return cls(keys, counts.astype(np.min_scalar_type(counts.max(initial=0))))


def locate(vocabulary: Keys, keys: Keys) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """Which keys are in the ascending vocabulary, and the places of those."""
    if not len(vocabulary):
        return np.zeros(len(keys), bool), np.empty(0, np.intp)
    places = np.searchsorted(vocabulary, keys)
    found = vocabulary.take(places, mode="clip") == keys
    return found, places[found]
