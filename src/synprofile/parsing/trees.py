"""Dependency trees as flat arrays, and the protocol of whatever makes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

TAGS = tuple("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
RELATIONS = tuple(
    """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated
    expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root
    vocative xcomp""".split()  # noqa: SIM905
)

# With the names that version 1 of Universal Dependencies used, which older parsers still write.
_TAG_INDEX = {tag: index for index, tag in enumerate(TAGS)} | {"CONJ": TAGS.index("CCONJ")}
_RENAMED = {
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "mwe": "fixed",
    "name": "flat",
    "foreign": "flat",
    "neg": "advmod",
    "remnant": "orphan",
}
_RELATION_INDEX = {name: index for index, name in enumerate(RELATIONS)}


def tag_index(tag: str) -> int | None:
    """The tag's place in TAGS, or None if it is not a universal one."""
    return _TAG_INDEX.get(tag)


def relation_index(relation: str) -> int | None:
    """The place in RELATIONS of the relation without its subtype, or None if it is not a universal one."""
    return _RELATION_INDEX.get(full_relation(relation).partition(":")[0])


def full_relation(relation: str) -> str:
    """The relation with its subtype, as version 2 of Universal Dependencies writes it."""
    base, colon, subtype = relation.lower().partition(":")
    return _RENAMED.get(base, base) + colon + subtype


@dataclass(frozen=True)
class Trees:
    """The parsed sentences of some texts, with one array entry a word."""

    strings: list[str]
    """What `word`, `lemma`, `feats` and `deprel` index. Words are as written."""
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
    feats: NDArray[np.int32] | None = None
    """The FEATS column, such as `Number=Sing|Person=1`, or `_`. None unless morphology was asked for."""
    deprel: NDArray[np.int32] | None = None
    """The relation with any subtype, such as `nsubj:pass`. None unless morphology was asked for."""

    def __len__(self) -> int:
        return len(self.word)

    def parents(self) -> NDArray[np.int64]:
        """Each word's head as an index into the arrays, and -1 for a root."""
        start = np.repeat(self.sentences[:-1], np.diff(self.sentences))
        return np.where(self.head > 0, start + self.head - 1, -1)

    def select(self, texts: Sequence[int] | NDArray[np.integer]) -> "Trees":
        """The trees of the given texts, in that order, with only the strings that they use.

        The time depends on the size of the selection alone, and is least for a `range` of adjacent texts.
        """
        words: slice | NDArray[np.int64]
        if isinstance(texts, range) and texts.step == 1 and 0 <= texts.start < texts.stop < len(self.texts):
            firsts = self.texts[texts.start : texts.stop + 1]
            starts = self.sentences[firsts[0] : firsts[-1] + 1]
            words = slice(starts[0], starts[-1])
            sentence_offsets, text_offsets = starts - starts[0], firsts - firsts[0]
        else:
            sentences, text_offsets = gather(self.texts, np.asarray(texts, dtype=np.int64))
            words, sentence_offsets = gather(self.sentences, sentences)
        columns = [self.word, self.lemma, self.feats, self.deprel]
        used, (word, lemma, *morphology) = _renumber(np.array([c[words] for c in columns if c is not None]))
        return Trees(
            [self.strings[index] for index in used],
            word,
            lemma,
            self.tag[words].copy(),
            self.rel[words].copy(),
            self.head[words].copy(),
            sentence_offsets,
            text_offsets,
            *morphology,
        )


def _renumber(indexes: NDArray[np.int32]) -> tuple[list[int], NDArray[np.int32]]:
    """The distinct indexes in rising order, and the place of each index among them."""
    ordered = np.sort(indexes, axis=None)
    used = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
    places = np.empty(used[-1] + 1 if len(used) else 0, np.int32)  # Only the used cells are touched.
    places[used] = np.arange(len(used))
    return used.tolist(), places[indexes]


def gather(
    spans: NDArray[np.int64], chosen: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The members of the chosen spans, and the spans' offsets among them."""
    sizes = spans[chosen + 1] - spans[chosen]
    packed = offsets(sizes)
    return np.arange(packed[-1]) + np.repeat(spans[chosen] - packed[:-1], sizes), packed


def in_cycles(heads: NDArray[np.int32], starts: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which words are their own ancestors. `starts` are the sentences' offsets."""
    sizes, top = np.diff(starts), len(heads)
    ancestor = np.append(np.where(heads > 0, np.repeat(starts[:-1], sizes) + heads - 1, top), top)
    for _ in range(int(sizes.max(initial=0)).bit_length()):
        ancestor = ancestor[ancestor]  # Twice as far up. In the end, only the top and cycles are reached.
    reached = np.zeros(top + 1, bool)
    reached[ancestor] = True
    return reached[:top]


class Word(NamedTuple):
    """One row of a tree, for sources that give their words one at a time."""

    form: str
    lemma: str
    tag: int
    head: int
    rel: int
    feats: str = "_"
    subtype: str = ""
    """What follows the relation's first colon."""

    @property
    def deprel(self) -> str:
        return f"{RELATIONS[self.rel]}:{self.subtype}" if self.subtype else RELATIONS[self.rel]


def build_trees(texts: Sequence[Sequence[Sequence[Word]]], morphology: bool = False) -> Trees:
    """Trees from texts of sentences of words. With `morphology`, they keep features and subtypes."""
    sentences = [sentence for text in texts for sentence in text]
    words = [word for sentence in sentences for word in sentence]
    index: dict[str, int] = {}
    forms, lemmas, *more = (
        np.array([index.setdefault(getattr(word, name), len(index)) for word in words], np.int32)
        for name in ("form", "lemma", *(("feats", "deprel") if morphology else ()))
    )
    return Trees(
        list(index),
        forms,
        lemmas,
        np.array([word.tag for word in words], np.uint8),
        np.array([word.rel for word in words], np.uint8),
        np.array([word.head for word in words], np.int32),
        offsets([len(sentence) for sentence in sentences]),
        offsets([len(text) for text in texts]),
        *more,
    )


def offsets(sizes: Sequence[int] | NDArray[np.integer]) -> NDArray[np.int64]:
    """Where spans of these sizes start when laid end to end, and where the last one stops."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    starts[1:] = np.cumsum(sizes)
    return starts


class Parser(Protocol):
    """Turns raw texts of one language into trees."""

    @property
    def name(self) -> str:
        """Identifies the weights and the tokeniser: equal names give equal trees."""

    @property
    def morphology(self) -> str | None:
        """Identifies what gives features and relation subtypes, or is None if they weren't asked for."""

    def parse(self, texts: Sequence[str]) -> Trees:
        """Trees with one text for each of `texts`."""

    def tokens(self, texts: Sequence[str]) -> list[list[tuple[str, int]]]:
        """Each cleaned text's tokens, with the number of words that `parse` makes of each: `("del", 2)`."""

    def parse_words(self, sentences: Sequence[Sequence[str]]) -> Trees:
        """Trees for sentences that are already split into words, with one text for each."""
