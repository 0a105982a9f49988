"""Dealing people into folds."""

from collections.abc import Sequence

import numpy as np

from synprofile.learning.arrays import Index


def deal_folds(persons: Index, strata: Sequence[np.ndarray], count: int, seed: int = 0) -> Index:
    """A fold for each row. A person's rows share one, and folds are balanced by each stratum in turn.

    scikit-learn's `StratifiedGroupKFold` takes one class label, where these strata may be several, and
    numbers, and its time grows with the number of groups times the number of classes.
    """
    _, first, person = np.unique(persons, return_index=True, return_inverse=True)
    shuffled = np.random.default_rng(seed).permutation(len(first))
    order = np.lexsort([shuffled, *(stratum[first] for stratum in reversed(strata))])
    folds = np.empty(len(first), np.int64)
    folds[order] = np.arange(len(first)) % count
    return folds[person]
