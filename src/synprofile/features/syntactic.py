"""Syntactic n-grams: connected subtrees, labelled by their words, tags, relations or morphology."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from synprofile.features.family import Ngrams, Run, Size
from synprofile.features.keys import combine, string_keys
from synprofile.features.passage import MORPHOLOGY, Column, Passage
from synprofile.features.subtrees import Index

Type = Literal[
    "word", "lemma", "pos", "rel", "word/pos", "word/rel", "pos/word", "pos/rel", "rel/word", "rel/pos"
]
TYPES: tuple[Type, ...] = get_args(Type)
"""The paper's ten."""

MorphologicalType = Literal[
    "feats",
    "deprel",
    "pos/feats",
    "feats/pos",
    "pos/deprel",
    "deprel/pos",
    "word/deprel",
    "lemma/deprel",
    "feats/deprel",
    "deprel/feats",
]
MORPHOLOGICAL_TYPES: tuple[MorphologicalType, ...] = get_args(MorphologicalType)

_ESCAPES = str.maketrans({mark: "\\" + mark for mark in "[],\\"})


class Syntactic(Ngrams, frozen=True, kw_only=True, tag="syntactic"):
    sizes: tuple[Size, Size] = (3, 5)
    types: tuple[Literal[Type, MorphologicalType], ...] = TYPES
    min_sentence: Size = 1
    """Sentences of fewer words give no n-grams."""

    @property
    def needs_morphology(self) -> bool:
        return any(attribute in MORPHOLOGY for name in self.types for attribute in _attributes(name))

    def runs(self, passage: Passage) -> Iterator[Run]:
        subtrees = passage.subtrees(self.sizes[1])
        sizes = range(self.sizes[0], self.sizes[1] + 1)
        kept: slice | Index = subtrees.span(*self.sizes)
        counts = np.diff(subtrees.bounds)[sizes.start - 1 : sizes.stop - 1].tolist()
        if self.min_sentence > 1:
            rows = [self._kept(passage, size) + subtrees.bounds[size - 1] for size in sizes]
            kept, counts = np.concatenate(rows), list(map(len, rows))
        bounds = np.cumsum([0, *counts]).tolist()
        tops, below = subtrees.top[kept], {}
        for name, salt in zip(self.types, string_keys(self.types), strict=True):
            top, rest = _attributes(name)
            if rest not in below:
                below[rest] = subtrees.dependent_keys(passage.column(rest, self.lowercase).keys)[kept]
            keys = combine((passage.column(top, self.lowercase).keys ^ salt).take(tops), below[rest])
            for size, start, end in zip(sizes, bounds, bounds[1:], strict=False):
                yield Run(name, size, keys[start:end], partial(passage.texts_of, tops[start:end]))

    def layout(self, passage: Passage, size: int, occurrences: NDArray[np.intp]) -> tuple[Index, Index]:
        """The words of some occurrences in written order, and their depths."""
        subtrees = passage.subtrees(self.sizes[1])
        rows = self._kept(passage, size)[occurrences] if self.min_sentence > 1 else occurrences
        return subtrees.layout(size, rows + subtrees.bounds[size - 1])

    def spell(self, passage: Passage, run: Run, occurrences: NDArray[np.intp]) -> list[str]:
        words, depths = self.layout(passage, run.size, occurrences)
        top, rest = (passage.column(attribute, self.lowercase) for attribute in _attributes(run.type))
        labels = np.hstack([_labels(top, words[:, :1]), _labels(rest, words[:, 1:])])
        shapes = depths.astype(np.uint16).view(f"V{2 * run.size}").ravel()
        written = np.empty(len(words), object)
        for shape, row in zip(*np.unique(shapes, return_index=True), strict=True):
            rows = shapes == shape
            written[rows] = list(
                map(
                    _template(tuple(depths[row].tolist())).__mod__, zip(*labels[rows].T.tolist(), strict=True)
                )
            )
        return written.tolist()

    def places(self, passage: Passage, run: Run) -> Index:
        return self.layout(passage, run.size, np.arange(len(run.keys)))[0]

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


def _labels(column: Column, words: Index) -> NDArray[np.object_]:
    """The words' strings, with a backslash before each mark of the notation."""
    index = column.index[words]
    used = np.flatnonzero(np.bincount(index.ravel())).tolist()
    strings = np.empty(len(column.strings), object)
    texts = map(column.strings.__getitem__, used)
    strings[used] = [text if text.isalnum() else text.translate(_ESCAPES) for text in texts]
    return strings[index]


@cache
def _template(depths: tuple[int, ...]) -> str:
    """A format string for a shape: depths 0 1 2 1 give `%s[%s[%s],%s]`."""
    template = "%s"
    for before, depth in zip(depths, depths[1:], strict=False):
        template += "[%s" if depth > before else "]" * (before - depth) + ",%s"
    return template + "]" * depths[-1]
