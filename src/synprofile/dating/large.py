"""Less work and memory for a collection that is too large for the Gram matrix."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from synprofile.features.counts import CountMatrix, SparseRows
from synprofile.features.keys import locate
from synprofile.features.weighting import FittedFamily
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


def prune(recipe: Recipe, slices: Dataset, works: Index) -> None:
    """Drop the counts of n-grams outside the vocabulary, over which every step would pass in vain.

    This is done in place, a block at a time, so that the counts are never in memory twice. `works` is by row.
    """
    for name, family in recipe.features.items() if _passed_limit(recipe, len(slices.examples)) else ():
        keys = FittedFamily.fit(family, slices.features[name], slices.whole, works).keys
        kept, blocks = locate(slices.features[name].keys, keys)[1], list(slices.features.pop(name).blocks)
        for place, block in enumerate(blocks):
            blocks[place] = SparseRows.of(block.filled(block.values)[:, kept])
        slices.features[name] = CountMatrix(keys, blocks)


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
