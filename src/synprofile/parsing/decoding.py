"""The best tree with a single root, from a score for every word and head."""

import numpy as np
from numpy.typing import NDArray
from ufal.chu_liu_edmonds import chu_liu_edmonds

from synprofile.parsing.trees import offsets


def best_heads(batches: list[tuple[NDArray[np.float32], NDArray[np.int32]]]) -> NDArray[np.int32]:
    """The heads of all the batches' words, in order.

    A batch is its sentences' scores (sentence, word, head), which are overwritten, and their lengths.
    Position 0 is the root. It counts in the lengths and gets no head.
    """
    found = []
    for scores, lengths in batches:
        positions = np.arange(scores.shape[1])
        padding = positions >= lengths[:, None]
        np.copyto(scores, -np.inf, where=padding[:, None, :])
        scores[:, positions, positions] = -np.inf
        found.append(scores[:, 1:].argmax(2)[~padding[:, 1:]])
    heads = np.concatenate(found).astype(np.int32)

    # Most sentences' best heads already form a tree, and then no tree scores more.
    starts = offsets(np.concatenate([lengths for _, lengths in batches]) - 1)
    firsts = offsets([len(lengths) for _, lengths in batches])
    broken = _not_trees(heads, starts)
    for sentence, batch in zip(broken.tolist(), np.searchsorted(firsts, broken, "right") - 1, strict=True):
        size = starts[sentence + 1] - starts[sentence] + 1
        scores = batches[batch][0][sentence - firsts[batch], :size, :size]
        heads[starts[sentence] : starts[sentence + 1]] = _spanning_tree(scores)
    return heads


def _not_trees(heads: NDArray[np.int32], starts: NDArray[np.int64]) -> NDArray[np.intp]:
    """The sentences that have a cycle, or not exactly one root."""
    sizes, top = np.diff(starts), len(heads)
    ancestor = np.append(np.where(heads > 0, np.repeat(starts[:-1], sizes) + heads - 1, top), top)
    for _ in range(int(sizes.max()).bit_length()):
        ancestor = ancestor[ancestor]
    roots = np.add.reduceat(heads == 0, starts[:-1], dtype=np.int32)
    return np.flatnonzero((roots != 1) | np.logical_or.reduceat(ancestor[:-1] != top, starts[:-1]))


def _spanning_tree(scores: NDArray[np.float32]) -> list[int]:
    weights = scores.astype(np.float64)
    np.fill_diagonal(weights, 0)
    # A charge on root arcs that outweighs any gain from a second one (Stanojević and Cohen, 2021).
    weights[:, 0] -= 1 + len(weights) * np.ptp(weights[1:])
    np.fill_diagonal(weights, np.nan)
    weights[0] = np.nan
    return chu_liu_edmonds(weights)[0][1:]
