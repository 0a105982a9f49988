"""Meaning, in a form that languages share: words counted by their clusters in a multilingual embedding.

Each word is in one cluster at each of three grains, so two words are alike by degrees. The cosine of these
vectors is a soft cosine of the words'.
"""

import gzip
from collections.abc import Iterator
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from synprofile.features.family import Ngrams, Run, Size
from synprofile.features.keys import combine, string_keys
from synprofile.features.passage import Passage
from synprofile.resources import bundled

_GRAINS = ("broad concept", "concept", "narrow concept")


class Concepts(Ngrams, frozen=True, kw_only=True, tag="concepts"):
    sizes: tuple[Size, Size] = (1, 1)
    """Size 2 is a head with one dependent."""

    def __post_init__(self) -> None:
        if not self.sizes[0] <= self.sizes[1] <= 2:
            raise ValueError(f"concepts have sizes 1 and 2, not {list(self.sizes)}")

    @property
    def needs_parser(self) -> bool:
        return self.sizes[1] > 1

    def runs(self, passage: Passage) -> Iterator[Run]:
        clusters = _clusters(passage)
        for size in range(self.sizes[0], self.sizes[1] + 1):
            words = _occurrences(passage, clusters, size)
            for grain, salt in enumerate(string_keys(_GRAINS)):
                keys = np.repeat(salt, len(words))
                for place in words.T:
                    keys = combine(keys, clusters[place, grain].astype(np.uint64))
                yield Run(_GRAINS[grain], size, keys, partial(passage.texts_of, words[:, 0]))

    def spell(self, passage: Passage, run: Run, occurrences: NDArray[np.intp]) -> list[str]:
        """A concept is written as its commonest words, which needn't be the passage's."""
        clusters, grain = _clusters(passage), _GRAINS.index(run.type)
        rows = clusters[_occurrences(passage, clusters, run.size)[occurrences], grain].tolist()
        template = "{}" if run.size == 1 else "{}, with {}"
        return [template.format(*(_name(passage.lang, grain, cluster) for cluster in row)) for row in rows]

    def places(self, passage: Passage, run: Run) -> NDArray[np.int64]:
        return _occurrences(passage, _clusters(passage), run.size)


@cache
def _name(lang: str, grain: int, cluster: int) -> str:
    rows, table = _table(lang)
    words = list(rows)
    return "words like " + "/".join(words[row] for row in np.flatnonzero(table[:, grain] == cluster)[:3])


def _clusters(passage: Passage) -> NDArray[np.int64]:
    """A row for each word: its cluster at each grain, or -1."""
    rows, table = _table(passage.lang)
    column = passage.column("word", lowercase=True)
    return table[np.array([rows.get(word.lstrip("#"), -1) for word in column.strings], int)[column.index]]


def _occurrences(passage: Passage, clusters: NDArray[np.int64], size: int) -> NDArray[np.int64]:
    words = np.flatnonzero(clusters[:, 0] >= 0)
    if size == 1:
        return words[:, None]
    pairs = np.column_stack([passage.trees.parents()[words], words])
    return pairs[(pairs[:, 0] >= 0) & (clusters[pairs[:, 0], 0] >= 0)]


@cache
def _table(lang: str) -> tuple[dict[str, int], NDArray[np.int64]]:
    """Each word's row, and the rows; the last is for unknown words. Other languages have no concepts."""
    path = bundled("data", "concepts", f"{lang}.tsv.gz")
    cells = gzip.decompress(path.read_bytes()).decode().split() if path.is_file() else []
    width = 1 + len(_GRAINS)
    table = np.array([[*map(int, cells[grain::width]), -1] for grain in range(1, width)]).T
    return {word: row for row, word in enumerate(cells[::width])}, table
