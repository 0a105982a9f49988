"""Enumerate the connected subtrees of many dependency trees at once.

A subtree of n words is, in exactly one way, a smaller subtree with the same top (the stem) plus a subtree
under a later dependent of that top (the branch). Each size is therefore built from pairs of smaller ones.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from synprofile.errors import SynprofileError
from synprofile.features.keys import Keys, combine

SIBLING_WINDOW = 8
"""A subtree combines dependents of one head only within a run of this many."""
MAX_SUBTREES = 50_000_000

Index = NDArray[np.signedinteger]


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

    def layout(self, size: int, rows: Index) -> tuple[Index, Index]:
        """For some subtrees of one size, a row each: its words in written order, and their depths."""
        words, depths = np.zeros((2, len(rows), size), np.int64)
        if size == 1:
            words[:, 0] = self.top[rows]
            return words, depths
        stems, branches = self.stem[rows], self.branch[rows]
        for left in range(1, size):
            chosen = np.flatnonzero((stems >= self.bounds[left - 1]) & (stems < self.bounds[left]))
            if len(chosen):
                words[chosen, :left], depths[chosen, :left] = self.layout(left, stems[chosen])
                words[chosen, left:], below = self.layout(size - left, branches[chosen])
                depths[chosen, left:] = below + 1
        return words, depths

    def narrowed(self) -> "Subtrees":
        """The same in half the memory, for keeping many."""
        top, stem, branch = (part.astype(np.int32) for part in (self.top, self.stem, self.branch))
        return Subtrees(top, stem, branch, self.bounds)


def enumerate_subtrees(parents: Index, largest: int) -> Subtrees:
    """The subtrees of 1 to `largest` words. `parents` holds each word's head, or -1."""
    # Number the words so that the dependents of a head are adjacent and in sentence order. The subtrees
    # under any run of siblings are then one slice of a level that is sorted by top.
    words, first_child, end_child = dependents(parents)
    count = len(words)
    every = np.arange(count)

    # By size: each subtree's top, and the run of dependents that may still join it.
    tops, starts, ends = {1: every}, {1: first_child[words]}, {1: end_child[words]}
    by_top, offsets = {1: every}, {1: np.arange(count + 1)}
    stems, branches, bounds = [every], [every], [0, count]
    for size in range(2, largest + 1):
        level, runs, total = [], [], bounds[-1]
        for left in range(1, size):
            right = size - left
            low = offsets[right].take(starts[left])
            choices = offsets[right].take(ends[left]) - low
            if (total := total + int(choices.sum())) > MAX_SUBTREES:
                raise SynprofileError(
                    f"over {MAX_SUBTREES:,} subtrees of up to {size} words; ask for smaller n-grams"
                )
            stem, places = ranges(low, choices)
            branch = by_top[right].take(places)
            level.append(tops[left].take(stem))
            stems.append(stem + bounds[left - 1])
            branches.append(branch + bounds[right - 1])
            if size < largest:
                child = tops[right].take(branch)
                runs.append([child + 1, np.minimum(ends[left].take(stem), child + SIBLING_WINDOW)])
        tops[size] = np.concatenate(level)
        bounds.append(total)
        if size < largest:
            starts[size], ends[size] = np.concatenate(runs, axis=1)
            by_top[size] = np.argsort(tops[size], kind="stable")
            offsets[size] = np.concatenate([[0], np.cumsum(np.bincount(tops[size], minlength=count))])
    top = words.take(np.concatenate(list(tops.values())))
    return Subtrees(top, np.concatenate(stems), np.concatenate(branches), bounds)


def dependents(parents: Index) -> tuple[Index, Index, Index]:
    """The words ordered by their heads, and for each word where its dependents start and end among them."""
    families = np.cumsum(np.bincount(parents + 1, minlength=len(parents) + 1))
    return np.argsort(parents, kind="stable"), families[:-1], families[1:]


def ranges(starts: Index, lengths: Index) -> tuple[Index, Index]:
    """For every member of the ranges: which range it is in, and the member itself."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths).take(owners)
