"""A corpus's n-grams as sparse matrices, a type and a size at a time, so that few are in memory at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from synprofile.errors import SynprofileError
from synprofile.features.family import Ngrams, Run
from synprofile.features.keys import Counts, Keys
from synprofile.features.passage import Passage
from synprofile.features.sampling import by_sentence
from synprofile.features.subtrees import Index
from synprofile.features.syntactic import Syntactic
from synprofile.parsing.trees import Trees, offsets

CHUNK_WORDS = 20_000
"""Enough to repay NumPy's overhead, and few enough for the subtrees to stay in the processor's cache."""
MAX_OCCURRENCES = 250_000_000
"""Of one type, in a whole corpus. They take about 30 bytes each."""


@dataclass(frozen=True)
class NgramCounts:
    """The n-grams of one type and size that enough authors used."""

    type: str
    size: int
    ngrams: list[str]
    counts: csr_array
    """Rows by n-grams."""
    users: Index
    """For each n-gram, the number of authors who used it."""


def in_chunks(corpus: Iterable[Trees]) -> list[Passage]:
    """All the sentences in order, each a text of its own, in passages of about CHUNK_WORDS."""
    chunks: list[list[Trees]] = []
    size = CHUNK_WORDS
    for trees in map(by_sentence, corpus):
        cuts = np.searchsorted(trees.sentences, np.arange(0, len(trees), CHUNK_WORDS)).tolist()
        for first, end in pairwise(dict.fromkeys([*cuts, len(trees.sentences) - 1])):
            if size >= CHUNK_WORDS:
                chunks.append([])
                size = 0
            chunks[-1].append(trees.select(range(first, end)) if len(cuts) > 1 else trees)
            size += len(chunks[-1][-1])
    return [Passage([], "", _joined(parts)) for parts in chunks]


def _joined(parts: Sequence[Trees]) -> Trees:
    shifts = offsets([len(part.strings) for part in parts]).tolist()
    columns = {
        name: np.concatenate(
            [getattr(part, name) + shift for part, shift in zip(parts, shifts, strict=False)]
        )
        for name in ("word", "lemma", "feats", "deprel")
        if getattr(parts[0], name) is not None
    }
    for name in ("tag", "rel", "head"):
        columns[name] = np.concatenate([getattr(part, name) for part in parts])
    sentences = offsets(np.concatenate([np.diff(part.sentences) for part in parts]))
    strings = [string for part in parts for string in part.strings]
    return Trees(strings, sentences=sentences, texts=np.arange(len(sentences)), **columns)


def count_ngrams(
    family: Ngrams, passages: Sequence[Passage], owners: Index, least: int, *, sentences: bool
) -> Iterator[NgramCounts]:
    """The family's n-grams that occur in the rows of at least `least` owners.

    With `sentences`, the passages come from `in_chunks` and a row is a sentence; without, a row is a passage.
    `owners` numbers the author of each row.
    """
    runs: dict[tuple[str, int], dict[int, Run]] = defaultdict(dict)
    occurrences = 0
    for place, passage in enumerate(passages):
        for run in family.runs(passage):
            runs[run.type, run.size][place] = run
            occurrences += len(run.keys)
        passage.shrink()
        if occurrences > MAX_OCCURRENCES:
            raise SynprofileError(
                f"over {MAX_OCCURRENCES:,} n-grams of one type; ask for smaller --sizes, or take a sample"
            )
    by_owner = membership(owners)
    for name, size in list(runs):
        found = runs.pop((name, size))
        vocabulary = _Vocabulary(_repeated([run.keys for run in found.values()], least))
        examples = np.empty((2, vocabulary.size), np.int64)
        parts = []
        for place, passage in enumerate(passages):
            height = len(passage.trees.sentences) - 1 if sentences else 1
            hits, columns = vocabulary.find(found[place].keys if place in found else np.empty(0, np.uint64))
            examples[0, columns], examples[1, columns] = place, hits
            rows = _sentences_of(family, passage, size)[hits] if sentences else np.zeros_like(columns)
            parts.append(_tallied(rows, columns, (height, vocabulary.size)))
        counts = vstack(parts, format="csr")
        parts.clear()
        users = np.bincount((by_owner @ counts).indices, minlength=vocabulary.size)
        kept = np.flatnonzero(users >= least)
        ngrams = np.empty(len(kept), object)
        places, hits = examples[:, kept]
        for chosen in np.split(order := np.argsort(places), np.flatnonzero(np.diff(places[order])) + 1):
            for place in places[chosen[:1]].tolist():
                ngrams[chosen] = family.spell(passages[place], found[place], hits[chosen])
                passages[place].shrink()
        if len(kept) < vocabulary.size:
            counts = counts[:, kept]
        yield NgramCounts(name, size, ngrams.tolist(), counts, users[kept])


def membership(groups: Index, weights: NDArray[np.floating] | None = None) -> csr_array:
    """The matrix that adds up the rows of each group, from each row's group number."""
    values = np.ones(len(groups), np.int32) if weights is None else weights
    return csr_array((values, (groups.astype(np.int32), np.arange(len(groups), dtype=np.int32))))


def _tallied(rows: Index, columns: Index, shape: tuple[int, int]) -> csr_array:
    """How often each place occurs. NumPy sorts them several times as fast as SciPy's conversion does."""
    places = Counts.of([rows.astype(np.uint64) << np.uint64(32) | columns.astype(np.uint64)])
    starts = np.searchsorted(places.keys, np.arange(shape[0] + 1, dtype=np.uint64) << np.uint64(32))
    parts = places.counts, places.keys, starts  # The cast keeps a key's low half, which is its column.
    return csr_array(tuple(part.astype(np.int32) for part in parts), shape=shape)


def _repeated(occurrences: Sequence[Keys], least: int) -> Keys:
    """The keys that occur at least `least` times, ascending."""
    keys = np.concatenate(occurrences)
    keys.sort()
    firsts = keys[: max(len(keys) - least + 1, 0)]
    enough = firsts == keys[least - 1 :]
    enough[1:] &= firsts[1:] != firsts[:-1]
    return firsts[enough]


class _Vocabulary:
    """Looks up unsorted keys several times as fast as a binary search.

    Keys are hashes, so their first bits say where among the ascending keys to start looking.
    """

    def __init__(self, keys: Keys) -> None:
        self.size = len(keys)
        bits = min(self.size.bit_length() + 3, 25)
        self._shift = np.uint64(64 - bits)
        buckets = np.bincount((keys >> self._shift).view(np.int64) + 1, minlength=1 << bits)
        self._starts = np.cumsum(buckets, dtype=np.int32)
        self._keys = np.append(keys, np.uint64(2**64 - 1))

    def find(self, keys: Keys) -> tuple[Index, Index]:
        """Which of the keys are known, and their columns."""
        columns = self._starts.take((keys >> self._shift).view(np.int64))
        behind = np.flatnonzero(self._keys.take(columns) < keys)
        while len(behind):
            columns[behind] += 1
            behind = behind[self._keys.take(columns[behind]) < keys[behind]]
        hits = np.flatnonzero((self._keys.take(columns) == keys) & (columns < self.size))
        return hits, columns[hits]


def _sentences_of(family: Ngrams, passage: Passage, size: int) -> Index:
    """The sentence of each occurrence of a size."""
    lengths = np.diff(passage.trees.sentences)
    numbers = np.arange(len(lengths), dtype=np.int32)
    if not isinstance(family, Syntactic):
        return np.repeat(numbers, np.maximum(lengths - size + 1, 0))
    subtrees = passage.subtrees(family.sizes[1])
    return np.repeat(numbers, lengths).take(subtrees.top[subtrees.span(size, size)])
