"""Long documents as slices of one length, so that a date doesn't drift with the length of the text.

A unit-length vector of a long text holds less noise than that of a short one, so all of its scores lie
further from 0. A document is therefore learnt and scored in slices, and its scores are their mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from synprofile.learning.arrays import Floats, Index
from synprofile.learning.dataset import Dataset
from synprofile.learning.model import Scores

_MOST_OF_ONE, _PLENTY = 10, 30_000
_SHORTEST = 50


def slice_length(texts: Sequence[str], longest: int | None) -> int | None:
    """The words that three quarters of the texts stay within, up to the recipe's limit."""
    if longest is None:
        return None
    return int(np.clip(np.quantile([len(text.split()) for text in texts], 0.75), _SHORTEST, longest))


def learnt_slices(documents: int) -> int:
    """How many slices of a document training takes at most.

    One book shouldn't outweigh many letters, and a large collection has text enough in fewer.
    """
    return min(max(_PLENTY // documents, 1), _MOST_OF_ONE)


def slices_of(text: str, length: int | None, most: int | None = None) -> list[str]:
    """Equal parts of about `length` words. Past `most`, a choice of them that is spread over the text."""
    words = text.split() if length else []
    if not length or (count := round(len(words) / length)) < 2:
        return [text]
    spans = list(pairwise(len(words) * place // count for place in range(count + 1)))
    if most and count > most:
        spans = [spans[(2 * place + 1) * count // (2 * most)] for place in range(most)]
    return [" ".join(words[start:end]) for start, end in spans]


def document_numbers(slices: Dataset) -> Index:
    """The document that each slice is from. An example keeps that number as its person."""
    return np.array([int(example.person or 0) for example in slices.examples])


@dataclass(frozen=True)
class ByDocument:
    """A dataset of slices, seen by document: a row for the whole, and rows for excerpts of one slice."""

    dataset: Dataset
    """It has no features."""
    numbers: Index
    """Each example's number among all the documents, ascending."""
    means: csr_array
    """Its rows by the slices' rows."""

    @classmethod
    def of(cls, slices: Dataset, single: bool = False) -> "ByDocument":
        """With `single`, one slice of a longer document is its longest excerpt."""
        numbers, owners = np.unique(document_numbers(slices), return_inverse=True)
        starts, sizes = np.flatnonzero(slices.whole), np.bincount(slices.owners)
        parts: list[list[int]] = [[] for _ in numbers]
        for part, owner in enumerate(owners.tolist()):
            parts[owner].append(part)
        rows: list[tuple[int, list[int]]] = []
        for owner, own in enumerate(parts):
            cut = max(own, key=sizes.__getitem__)
            excerpts = [
                *range(starts[cut] + 1, starts[cut] + sizes[cut]),
                *[starts[cut]] * (single and len(own) > 1),
            ]
            rows += [(owner, starts[own].tolist()), *((owner, [row]) for row in excerpts)]
        counts = np.array([len(members) for _, members in rows])
        columns = np.concatenate([members for _, members in rows])
        means = csr_array(
            (np.repeat(1 / counts, counts), columns, np.r_[0, counts.cumsum()]),
            shape=(len(rows), len(slices.owners)),
        )
        lengths = np.rint(means @ slices.lengths * counts).astype(np.int64)
        examples = [slices.examples[own[0]] for own in parts]
        row_owners = np.array([owner for owner, _ in rows])
        return cls(Dataset(examples, {}, row_owners, lengths, counts, means @ slices.tokens), numbers, means)

    def mean(self, values: Floats) -> Floats:
        """From an array by the slices' rows to one by the documents' rows."""
        flat = values.reshape(len(values), int(np.prod(values.shape[1:])))
        return (self.means @ flat).reshape(self.means.shape[0], *values.shape[1:])

    def first(self, values: np.ndarray) -> np.ndarray:
        """The same, for values that a document's slices share."""
        return values[self.means.indices[self.means.indptr[:-1]]]

    def scores(self, scores: Scores) -> Scores:
        by_label = {label: self.mean(values) for label, values in scores.by_label.items()}
        return Scores(by_label, self.mean(scores.familiarities), self.dataset.lengths)
