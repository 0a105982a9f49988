"""Telling which files are by the same person.

Files are compared by the partial correlation of their character 4-grams: the likeness that is left when all
other files have explained what they can. Topics and templates that many people share then count little.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from synprofile.corpus.author import Author, Labels
from synprofile.features.keys import Counts, Keys, locate, string_keys
from synprofile.features.surface import Characters
from synprofile.features.weighting import Block, Vector
from synprofile.learning.examples import Example, label_names
from synprofile.learning.machine import Floats, Rows

IDENTITY = " identity"
"""The name in a Sample of the features that recognise a person."""
IDENTITY_FAMILY = Characters(sizes=(4, 4), pad=True, tfidf=True, sublinear=True)

FALSE_ALARMS = 0.07
"""The share of strangers whom a model may take for someone from training."""

_MIN_REPEATED = 5
_RIDGE = 0.1
_THRESHOLDS = np.geomspace(0.03, 0.18, 12)
_FALSE_SHARE = 0.2
_NOISE_MARGIN = 4.0
_STRANGER_WEIGHT = 0.25
_COPY = 0.5
"""Files that are this alike hold the same text, whatever their labels say."""


@dataclass(frozen=True)
class Recogniser:
    """A logistic regression on how far the most alike person leads, and the log odds that it must pass."""

    weights: np.ndarray
    bias: float
    gate: float


@dataclass(frozen=True)
class Memory:
    """The training authors of one language."""

    block: Block
    vectors: Rows
    precision: np.ndarray
    labels: list[Labels]
    persons: np.ndarray
    recogniser: Recogniser | None = None
    """Only if the training set showed what a second file by a person looks like."""

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Memory":
        from scipy.linalg import inv

        from synprofile.features.gram import gram

        rows = [example.sample.features[IDENTITY] for example in examples]
        block = Block.fit(IDENTITY_FAMILY, rows)
        matrix = block.matrix(rows)
        kernel = gram(matrix) + np.float32(1)
        kernel[np.diag_indices(len(rows))] = 2 + _RIDGE
        precision = inv(kernel.astype(np.float64), overwrite_a=True).astype(np.float32)
        return cls(block, Rows.of(matrix), precision, [e.labels for e in examples], np.arange(len(rows)))

    def among(self) -> Floats:
        """The likeness of each pair of training authors."""
        scale = np.sqrt(np.diag(self.precision))
        return -self.precision / scale / scale[:, None]

    def likeness(self, counts: Counts) -> Floats:
        """A new author's likeness to each training author."""
        # N-grams that training lacks make the vector longer, as an author's own rare ones did there.
        found, columns = locate(self.block.keys, counts.keys)
        values = 1 + np.log(counts.counts.astype(np.float32))
        values[found] *= self.block.idf[columns]
        values[~found] *= np.log((1 + self.block.size) / 2) + 1
        dots = self.vectors.dot(Vector(columns, values[found] / (np.linalg.norm(values) or 1))) + 1
        weights = self.precision @ dots
        rest = max(2 + _RIDGE - float(dots @ weights), _RIDGE)
        return weights / np.sqrt(rest * np.diag(self.precision) + weights**2)

    def recognising(self, persons: NDArray[np.integer]) -> "Memory":
        """Learn when the most alike person is the author, by leaving out each training file in turn."""
        from sklearn.linear_model import LogisticRegression

        memory = replace(self, persons=np.unique(persons, return_inverse=True)[1])
        if np.sum(np.bincount(memory.persons) > 1) < _MIN_REPEATED:
            return memory
        nearest, leads = zip(*(memory._lead(row, [own]) for own, row in enumerate(self.among())), strict=True)
        right = np.array(nearest) == memory.persons
        if not right.any():
            return memory
        # Each file also serves as a stranger's, with its person's other files out of the training set.
        people = (memory.persons == person for person in range(memory.persons.max() + 1))
        strangers = [memory._lead(row, own)[1] for own in people for row in self.as_strangers(own)]
        weights = np.repeat([1, _STRANGER_WEIGHT], len(right))
        fitted = LogisticRegression(C=30).fit([*leads, *strangers], np.append(right, right & False), weights)
        gate = max(0.0, float(np.quantile(fitted.decision_function(strangers), 1 - FALSE_ALARMS)))
        return replace(memory, recogniser=Recogniser(fitted.coef_[0], float(fitted.intercept_[0]), gate))

    def recognise(self, likeness: Floats) -> tuple[float, Labels] | None:
        """The probability and the labels of the training person who seems to be this author, if any does."""
        if self.recogniser is None:
            return None
        person, lead = self._lead(likeness, [])
        logit = float(lead @ self.recogniser.weights) + self.recogniser.bias
        closest = int(np.where(self.persons == person, likeness, -np.inf).argmax())
        return (
            (float(1 / (1 + np.exp(-logit))), self.labels[closest]) if logit > self.recogniser.gate else None
        )

    def as_strangers(self, files: NDArray[np.bool_]) -> Floats:
        """Each of these files' likeness to the others, had none of these been in training."""
        links = self.precision[files].astype(np.float64)
        unexplained = np.linalg.inv(links[:, files])
        weights = -unexplained @ links
        diagonal = (np.diag(self.precision) + (links * weights).sum(axis=0)).clip(1e-6)
        return weights / np.sqrt(np.diag(unexplained)[:, None] * diagonal + weights**2)

    def _lead(self, likeness: Floats, hidden: list[int] | NDArray[np.bool_]) -> tuple[int, Floats]:
        """The most alike person, with the logarithms of their likeness and of the runner-up's."""
        seen = np.ones(len(likeness), bool)
        seen[hidden] = False
        persons, size = self.persons[seen], self.persons.max() + 1
        excess = likeness[seen] - np.median(likeness[seen])
        scores = np.bincount(persons, excess, size) / np.sqrt(np.bincount(persons, minlength=size).clip(1))
        return int(scores.argmax()), np.log(np.sort(scores)[[-1, -2]].clip(0.003))


def group(files: Sequence[Example] | Sequence[Author], memories: dict[str, Memory]) -> NDArray[np.int64]:
    """Number the files' writers: by the person column, or else by rare rows of labels and, in the languages
    that `memories` has, by text."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    marks = [file.person for file in files]
    languages = np.array([file.lang or "" for file in files])
    pairs = []
    for lang in np.unique(languages).tolist():
        rows = np.flatnonzero(languages == lang)
        labels = [files[row].labels for row in rows.tolist()]
        named = np.array([files[row].person is not None for row in rows.tolist()])
        for row, key in zip(rows[~named], rare_rows(labels)[~named], strict=True):
            marks[row] = f"\0{lang} {key}" if key else None
        if lang in memories:
            likeness = memories[lang].among()
            np.fill_diagonal(likeness, np.nan)
            linked = same_writer(likeness, labels, labels) & ~(named & named[:, None])
            pairs += rows[np.argwhere(linked)].tolist()
    first: dict[str, int] = {}
    pairs += [[row, first.setdefault(mark, row) if mark else row] for row, mark in enumerate(marks)]
    graph = coo_array((np.ones(len(pairs)), np.array(pairs).T), shape=(len(files),) * 2)
    return connected_components(graph, directed=False)[1].astype(np.int64)


def row_keys(labels: Sequence[Labels]) -> Keys:
    return string_keys([repr(sorted(row.items())) for row in labels])


def rare_rows(labels: Sequence[Labels]) -> Keys:
    """A key for each row of four or more labels that a second person would hardly share by chance, else 0."""
    values = Counter(item for row in labels for item in row.items())
    given = Counter(name for row in labels for name in row)
    expected = [
        np.prod([values[item] / given[item[0]] for item in row.items()]) * len(labels) for row in labels
    ]
    rare = (np.array(expected) < 0.5) & np.array([len(row) >= 4 for row in labels])
    return np.where(rare, row_keys(labels), np.uint64(0))


def same_writer(likeness: Floats, left: Sequence[Labels], right: Sequence[Labels]) -> NDArray[np.bool_]:
    """Which pairs of files seem to be by one person. NaN marks a pair that is not to be compared.

    Pairs whose labels conflict are strangers, and show how alike strangers can be. The threshold is the
    lowest at which they leave most of the links unexplained.
    """
    valid = ~np.isnan(likeness)
    if not valid.any():
        return valid
    excess = likeness - np.median(likeness[valid])
    conflict = np.zeros(likeness.shape, bool)
    for name in label_names([*left, *right]):
        codes: dict[object, int] = {None: 0}
        a, b = (
            np.array([codes.setdefault(row.get(name), len(codes)) for row in side]) for side in (left, right)
        )
        both = (a[:, None] > 0) & (b > 0) & valid
        same = both & (a[:, None] == b)
        conflict |= both & ~same
        if same.sum() > 0.1 * valid.sum():  # What a whole class has in common is no sign of one person.
            excess[same] -= max(np.median(excess[same]), 0)
    possible, strangers = excess[valid & ~conflict], excess[conflict]
    noise = _NOISE_MARGIN * 1.48 * np.median(np.abs(excess[valid]))
    for threshold in np.maximum(_THRESHOLDS, noise):
        by_chance = (np.sum(strangers > threshold) + 0.5) * len(possible) / max(len(strangers), 1)
        if by_chance <= _FALSE_SHARE * np.sum(possible > threshold):
            break
    return ((excess > threshold) & ~conflict) | (likeness > _COPY)
