"""Enumerate the connected subtrees of many dependency trees at once.

A subtree of n words is, in exactly one way, a smaller subtree with the same top (the stem) plus a subtree
under a later dependent of that top (the branch). Each size is therefore built from pairs of smaller ones.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from synprofile.errors import SynprofileError
from synprofile.features.keys import Keys, combine

SIBLING_WINDOW = 8
"""A subtree combines dependents of one head only within a run of this many."""
MAX_SUBTREES = 50_000_000

Index = NDArray[np.int64]


@dataclass(frozen=True)
class Subtrees:
    """Every subtree up to some size, ordered by size. The first ones are the single words."""

    top: Index
    """The word at the top of each subtree."""
    stem: Index
    branch: Index
    bounds: list[int]
    """The subtrees of n words are `bounds[n - 1]:bounds[n]`."""

    def span(self, smallest: int, largest: int) -> slice:
        return slice(self.bounds[smallest - 1], self.bounds[largest])

    def dependent_keys(self, labels: Keys) -> Keys:
        """For each subtree, a key of everything below its top, given a key for each word."""
        below = np.zeros(len(self.top), np.uint64)
        whole = np.zeros_like(below)
        for size in range(2, len(self.bounds)):
            smaller, level = self.span(size - 1, size - 1), self.span(size, size)
            whole[smaller] = combine(labels.take(self.top[smaller]), below[smaller])
            below[level] = combine(below.take(self.stem[level]), whole.take(self.branch[level]))
        return below

    @cached_property
    def layouts(self) -> dict[int, tuple[Index, Index]]:
        """By size, a row a subtree: its words in written order, and their depths below the top."""
        words = self.top[self.span(1, 1), None]
        layouts = {1: (words, np.zeros_like(words))}
        for size in range(2, len(self.bounds)):
            level = self.span(size, size)
            stem, branch = self.stem[level], self.branch[level]
            words, depths = np.empty((2, len(stem), size), np.int64)
            for left in range(1, size):
                right = size - left
                rows = (stem >= self.bounds[left - 1]) & (stem < self.bounds[left])
                a, b = stem[rows] - self.bounds[left - 1], branch[rows] - self.bounds[right - 1]
                words[rows] = np.hstack([layouts[left][0][a], layouts[right][0][b]])
                depths[rows] = np.hstack([layouts[left][1][a], layouts[right][1][b] + 1])
            layouts[size] = words, depths
        return layouts


def enumerate_subtrees(parents: Index, largest: int) -> Subtrees:
    """The subtrees of 1 to `largest` words. `parents` holds each word's head, or -1."""
    # Number the words so that the dependents of a head are adjacent and in sentence order. The subtrees
    # under any run of siblings are then one slice of a level.
    words = np.argsort(parents, kind="stable")
    count = len(words)
    families = np.cumsum(np.bincount(parents + 1, minlength=count + 1))
    first_child, end_child = families[words], families[words + 1]
    every = np.arange(count)

    # By size: each subtree's top, and the run of dependents that may still join it.
    tops, starts, ends = {1: every}, {1: first_child}, {1: end_child}
    offsets = {1: np.arange(count + 1)}
    stems, branches, bounds = [every], [every], [0, count]
    for size in range(2, largest + 1):
        parts = []
        for left in range(1, size):
            right = size - left
            low = offsets[right][starts[left]]
            choices = offsets[right][ends[left]] - low
            if bounds[-1] + choices.sum() > MAX_SUBTREES:
                raise SynprofileError(
                    f"over {MAX_SUBTREES:,} subtrees of up to {size} words; ask for smaller n-grams"
                )
            stem = np.repeat(np.arange(len(choices)), choices)
            branch = np.arange(len(stem)) + (low - np.cumsum(choices) + choices)[stem]
            child = tops[right][branch]
            end = np.minimum(ends[left][stem], child + SIBLING_WINDOW)
            parts.append(
                [tops[left][stem], child + 1, end, stem + bounds[left - 1], branch + bounds[right - 1]]
            )
        level = np.concatenate(parts, axis=1)
        tops[size], starts[size], ends[size], stem, branch = level.take(
            np.argsort(level[0], kind="stable"), axis=1
        )
        offsets[size] = np.concatenate([[0], np.cumsum(np.bincount(tops[size], minlength=count))])
        stems.append(stem)
        branches.append(branch)
        bounds.append(bounds[-1] + len(stem))
    top = words[np.concatenate(list(tops.values()))]
    return Subtrees(top, np.concatenate(stems), np.concatenate(branches), bounds)
