"""Syntactic n-grams: connected subtrees, labelled in ten ways."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from synprofile.features.family import Ngrams, Run, Size
from synprofile.features.keys import combine, string_keys
from synprofile.features.passage import Passage

Type = Literal[
    "word", "lemma", "pos", "rel", "word/pos", "word/rel", "pos/word", "pos/rel", "rel/word", "rel/pos"
]
TYPES: tuple[Type, ...] = get_args(Type)

_ESCAPES = str.maketrans({mark: "\\" + mark for mark in "[],\\"})


class Syntactic(Ngrams, frozen=True, kw_only=True, tag="syntactic"):
    sizes: tuple[Size, Size] = (3, 5)
    types: tuple[Type, ...] = TYPES
    min_sentence: Size = 1
    """Sentences of fewer words give no n-grams."""

    def runs(self, passage: Passage) -> Iterator[Run]:
        subtrees = passage.subtrees(self.sizes[1])
        sizes = range(self.sizes[0], self.sizes[1] + 1)
        rows = [self._kept(passage, size) + subtrees.bounds[size - 1] for size in sizes]
        bounds = np.cumsum([0, *map(len, rows)]).tolist()
        kept = np.concatenate(rows)
        tops, below = subtrees.top.take(kept), {}
        for name, salt in zip(self.types, string_keys(self.types), strict=True):
            top, rest = _attributes(name)
            if rest not in below:
                below[rest] = subtrees.dependent_keys(passage.column(rest, self.lowercase).keys).take(kept)
            keys = combine((passage.column(top, self.lowercase).keys ^ salt).take(tops), below[rest])
            for size, start, end in zip(sizes, bounds, bounds[1:], strict=False):
                yield Run(name, size, keys[start:end])

    def layout(
        self, passage: Passage, size: int, occurrences: NDArray[np.intp]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The words of some occurrences in written order, and their depths."""
        rows = self._kept(passage, size)[occurrences]
        words, depths = passage.subtrees(self.sizes[1]).layouts[size]
        return words[rows], depths[rows]

    def spell(self, passage: Passage, run: Run, occurrences: NDArray[np.intp]) -> list[str]:
        words, depths = self.layout(passage, run.size, occurrences)
        top, rest = (self._labels(passage, attribute) for attribute in _attributes(run.type))
        labels = np.hstack([top[words[:, :1]], rest[words[:, 1:]]])
        shapes = depths.astype(np.uint16).view(f"V{2 * run.size}").ravel()
        written = np.empty(len(words), object)
        for shape, row in zip(*np.unique(shapes, return_index=True), strict=True):
            rows = shapes == shape
            written[rows] = list(
                map(_template(depths[row].tolist()).__mod__, zip(*labels[rows].T.tolist(), strict=True))
            )
        return written.tolist()

    def _labels(self, passage: Passage, attribute: str) -> NDArray[np.object_]:
        column = passage.column(attribute, self.lowercase)
        strings = [text if text.isalnum() else text.translate(_ESCAPES) for text in column.strings]
        return np.array(strings, object)[column.index]

    def _kept(self, passage: Passage, size: int) -> NDArray[np.intp]:
        """Which subtrees of a size lie in sentences that are long enough."""
        subtrees = passage.subtrees(self.sizes[1])
        lengths = np.diff(passage.trees.sentences)
        long_enough = np.repeat(lengths >= self.min_sentence, lengths)
        return np.flatnonzero(long_enough[subtrees.top[subtrees.span(size, size)]])


def _attributes(name: str) -> tuple[str, str]:
    """What a type shows at the top node, and at all others."""
    top, _, rest = name.partition("/")
    return top, rest or top


def _template(depths: Sequence[int]) -> str:
    """A format string for a shape: depths 0 1 2 1 give `%s[%s[%s],%s]`."""
    template = "%s"
    for before, depth in zip(depths, depths[1:], strict=False):
        template += "[%s" if depth > before else "]" * (before - depth) + ",%s"
    return template + "]" * depths[-1]
