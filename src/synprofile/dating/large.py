"""Less work and memory for a collection that is too large for the Gram matrix."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from synprofile.features.counts import CountMatrix, SparseRows
from synprofile.learning.arrays import Index, Mask
from synprofile.learning.dataset import Dataset
from synprofile.learning.recipe import Recipe
from synprofile.learning.targets import ENOUGH_HELD_OUT, Target

_ENOUGH_GROUPS = 200
_LEAST_MIN_DF = 0.0041
"""A lower `min_df` can't be measured on a sample, and then every n-gram waits in memory until the end."""


def lightened(recipe: Recipe, slices: int) -> Recipe:
    """Conjugate gradients take steps by the root of C times the rows, so that product stops growing."""
    if not (limit := _passed_limit(recipe, slices)):
        return recipe
    features = {
        name: structs.replace(family, min_df=_LEAST_MIN_DF)
        if 0 < getattr(family, "min_df", 0) < _LEAST_MIN_DF
        else family
        for name, family in recipe.features.items()
    }
    svm = structs.replace(recipe.svm, C=tuple(cost * limit / slices for cost in recipe.svm.C))
    return structs.replace(recipe, features=features, svm=svm)


def pruned(recipe: Recipe, slices: Dataset) -> Dataset:
    """Without the counts of n-grams above `max_df`, over which every step would pass in vain."""
    count, features = len(slices.examples), dict(slices.features)
    for name, family in recipe.features.items() if _passed_limit(recipe, count) else ():
        if (most := getattr(family, "max_df", 1)) < 1:
            counts = features[name]
            kept = np.flatnonzero(counts.frequencies(slices.whole) <= most * count)
            blocks = [SparseRows.of(block.filled(block.values)[:, kept]) for block in counts.blocks]
            features[name] = CountMatrix(counts.keys[kept], blocks)
    return replace(slices, features=features)


def with_fewer_folds(target: Target, whole: Mask, groups: Index) -> Target:
    """Only the first folds, once they hold out enough slices of enough groups. The arrays are by row."""
    for count in range(1, target.folds):
        held_out = whole & target.held_out[:, :count].any(axis=1)
        if held_out.sum() >= ENOUGH_HELD_OUT and len(np.unique(groups[held_out])) >= _ENOUGH_GROUPS:
            return replace(target, held_out=target.held_out[:, :count], unseen=[])
    return target


def _passed_limit(recipe: Recipe, slices: int) -> int | None:
    limit = recipe.svm.gram_rows
    return limit if limit and slices > limit and not recipe.svm.needs_kernel else None
