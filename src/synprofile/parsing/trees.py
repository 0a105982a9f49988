"""Dependency trees as flat arrays, and the protocol of whatever makes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

TAGS = tuple("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
RELATIONS = tuple(
    """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated
    expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root
    vocative xcomp""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Trees:
    """The parsed sentences of some texts, with one array entry a word."""

    strings: list[str]
    """The word forms, as written, and the lemmas that `word` and `lemma` index."""
    word: NDArray[np.int32]
    lemma: NDArray[np.int32]
    tag: NDArray[np.uint8]
    """Indexes into TAGS."""
    rel: NDArray[np.uint8]
    """Indexes into RELATIONS."""
    head: NDArray[np.int32]
    """As in CoNLL-U: the head's position in its sentence, from 1, and 0 for a root."""
    sentences: NDArray[np.int64]
    """Sentence i holds the words `sentences[i]:sentences[i + 1]`."""
    texts: NDArray[np.int64]
    """Text i holds the sentences `texts[i]:texts[i + 1]`, which may be none."""

    def __len__(self) -> int:
        return len(self.word)

    def parents(self) -> NDArray[np.int64]:
        """Each word's head as an index into the arrays, and -1 for a root."""
        start = np.repeat(self.sentences[:-1], np.diff(self.sentences))
        return np.where(self.head > 0, start + self.head - 1, -1)

    def select(self, texts: Sequence[int] | NDArray[np.integer]) -> "Trees":
        """The trees of the given texts, in that order, with only the strings that they use."""
        sentences, text_offsets = _gather(self.texts, np.asarray(texts, dtype=np.int64))
        words, sentence_offsets = _gather(self.sentences, sentences)
        used, index = np.unique(np.concatenate([self.word[words], self.lemma[words]]), return_inverse=True)
        word, lemma = index.astype(np.int32).reshape(2, -1)
        strings = [self.strings[i] for i in used.tolist()]
        return Trees(
            strings,
            word,
            lemma,
            self.tag[words],
            self.rel[words],
            self.head[words],
            sentence_offsets,
            text_offsets,
        )


def _gather(
    offsets: NDArray[np.int64], chosen: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The members of the chosen spans, and the spans' offsets among them."""
    sizes = offsets[chosen + 1] - offsets[chosen]
    packed = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)
    return np.arange(packed[-1]) + np.repeat(offsets[chosen] - packed[:-1], sizes), packed


class Parser(Protocol):
    """Turns raw texts of one language into trees."""

    @property
    def name(self) -> str:
        """Identifies the weights and the tokeniser: equal names give equal trees."""

    def parse(self, texts: Sequence[str]) -> Trees:
        """Trees with one text for each of `texts`."""
