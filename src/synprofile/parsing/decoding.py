"""The best tree with a single root, from a score for every word and head."""

from math import inf

import numpy as np
from numpy.typing import NDArray

from synprofile.parsing.trees import in_cycles, offsets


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
    homes = np.searchsorted(firsts, broken, "right") - 1
    places = (homes, broken - firsts[homes], starts[broken], starts[broken + 1])
    for batch, sentence, start, stop in zip(*(place.tolist() for place in places), strict=True):
        size = stop - start + 1
        scores = batches[batch][0][sentence, :size, :size]
        heads[start:stop] = _Arborescence(scores, heads[start:stop].tolist()).best_tree()
    return heads


def _not_trees(heads: NDArray[np.int32], starts: NDArray[np.int64]) -> NDArray[np.intp]:
    """The sentences that have a cycle, or not exactly one root."""
    roots = np.add.reduceat(heads == 0, starts[:-1], dtype=np.int32)
    return np.flatnonzero((roots != 1) | np.logical_or.reduceat(in_cycles(heads, starts), starts[:-1]))


class _Arborescence:
    """The algorithm of Chu, Liu and Edmonds, in Tarjan's (1977) form for dense graphs, with one root.

    Every node takes its best head. A cycle becomes a new node, whose score for a head is the least that any
    of its members loses by taking that head. While several nodes hang on the root, the one that loses least
    takes its best other head (Gabow and Tarjan, 1984; Zmigrod, Vieira and Cotterell, 2020).

    A node is the root (0), a word or a cycle. A head is always the root or a word. Few words are ever in a
    cycle, so only their scores are read, as lists, which at this size are faster than arrays.
    """

    def __init__(self, scores: NDArray[np.float32], best: list[int]) -> None:
        self._scores = scores
        self._heads = [0, *best]
        self._rows: dict[int, list[float]] = {}
        self._cycles: dict[int, list[int]] = {}
        self._outermost = list(range(len(scores)))
        """The largest node that holds each word."""
        self._linked: set[int] = set()
        """The outermost nodes whose arcs are known to form no cycle."""

    def best_tree(self) -> list[int]:
        heads, size = self._heads, len(self._scores)
        for word in range(1, size):
            self._link(word)
        while len(roots := [node for node in self._linked if not heads[node]]) > 1:
            _, node = min((self._row(node)[0] - max(self._row(node)[1:]), node) for node in roots)
            row = self._rows[node]
            heads[node] = row.index(max(row[1:]), 1)
            self._link(node)
        for node, cycle in reversed(self._cycles.items()):
            head = heads[node]
            losses = [self._rows[member][heads[member]] - self._rows[member][head] for member in cycle]
            heads[cycle[losses.index(min(losses))]] = head
        return heads[1:size]

    def _link(self, node: int) -> None:
        """Add the node's arc, and contract the cycles that this closes."""
        heads, outermost, linked = self._heads, self._outermost, self._linked
        while True:
            path, above = [node], outermost[heads[node]]
            while above in linked and above != node:
                path.append(above)
                above = outermost[heads[above]]
            if above != node:
                linked.add(node)
                return
            linked.difference_update(path)
            node = self._contract(path)

    def _contract(self, cycle: list[int]) -> int:
        node, changes = len(self._heads), []
        for member in cycle:
            row = self._row(member)
            present = row[self._heads[member]]
            changes.append([score - present for score in row])
        row = list(map(max, *changes))
        for word, holder in enumerate(self._outermost):
            if holder in cycle:
                self._outermost[word], row[word] = node, -inf
        self._rows[node], self._cycles[node] = row, cycle
        self._heads.append(row.index(max(row)))
        return node

    def _row(self, node: int) -> list[float]:
        if node not in self._rows:
            self._rows[node] = self._scores[node].tolist()
        return self._rows[node]
