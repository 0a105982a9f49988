"""Prepared text: what every feature family reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from synprofile.errors import SynprofileError
from synprofile.features.keys import Keys, string_keys
from synprofile.features.subtrees import Subtrees, enumerate_subtrees
from synprofile.parsing.trees import RELATIONS, TAGS, Trees

MORPHOLOGY = ("feats", "deprel")
"""The attributes that trees have only when a parser is asked for them."""


@dataclass(frozen=True)
class Column:
    """One string a token, as indexes into a table."""

    strings: Sequence[str]
    index: NDArray[np.integer]

    @classmethod
    def of(cls, tokens: Sequence[str]) -> "Column":
        places = {token: place for place, token in enumerate(dict.fromkeys(tokens))}
        return cls(list(places), np.fromiter(map(places.__getitem__, tokens), np.int32, len(tokens)))

    @cached_property
    def keys(self) -> Keys:
        return string_keys(self.strings)[self.index]


@dataclass
class Passage:
    """An author's posts, or the parts of a document, with their trees if they were parsed."""

    texts: Sequence[str]
    lang: str
    parsed: Trees | None = None
    repost_share: float = 0.0
    _columns: dict[tuple[str, bool], Column] = field(default_factory=dict, repr=False)
    _subtrees: Subtrees | None = field(default=None, repr=False)

    @property
    def trees(self) -> Trees:
        if self.parsed is None:
            raise ValueError("this feature needs parsed text")
        return self.parsed

    @cached_property
    def length(self) -> int:
        """In words between spaces."""
        return sum(len(text.split()) for text in self.texts)

    def texts_of(self, words: NDArray[np.int64]) -> NDArray[np.int64]:
        """The text that each of these parsed words is in."""
        return self._text_of_word.take(words)

    @cached_property
    def _text_of_word(self) -> NDArray[np.int64]:
        sizes = np.diff(self.trees.sentences[self.trees.texts])
        return np.repeat(np.arange(len(sizes)), sizes)

    def bare(self) -> "Passage":
        """The same passage without what was computed from it, which is many times its size."""
        return Passage(self.texts, self.lang, self.parsed, self.repost_share)

    def shrink(self) -> None:
        """Keep the subtrees, in less memory, and forget the columns."""
        self._columns.clear()
        if self._subtrees is not None and self._subtrees.top.itemsize > 4:
            self._subtrees = self._subtrees.narrowed()

    def select(self, texts: Sequence[int]) -> "Passage":
        trees = None if self.parsed is None else self.parsed.select(texts)
        return Passage([self.texts[i] for i in texts], self.lang, trees, self.repost_share)

    def column(self, attribute: str, lowercase: bool = False) -> Column:
        """The `word`, `lemma`, `pos`, `rel`, `feats` or `deprel` of every parsed word."""
        if (attribute, lowercase) not in self._columns:
            trees = self.trees
            if attribute == "pos":
                column = Column(TAGS, trees.tag)
            elif attribute == "rel":
                column = Column(RELATIONS, trees.rel)
            elif attribute in MORPHOLOGY:
                if (index := getattr(trees, attribute)) is None:
                    raise SynprofileError(f"`{attribute}` needs trees that were parsed with morphology")
                column = Column(trees.strings, index)
            else:
                strings = [string.lower() for string in trees.strings] if lowercase else trees.strings
                column = Column(strings, trees.word if attribute == "word" else trees.lemma)
            self._columns[attribute, lowercase] = column
        return self._columns[attribute, lowercase]

    def subtrees(self, largest: int) -> Subtrees:
        if self._subtrees is None or len(self._subtrees.bounds) <= largest:
            self._subtrees = enumerate_subtrees(self.trees.parents(), largest)
        return self._subtrees
