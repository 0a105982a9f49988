"""Recognising a person from training, for recipes such as `pan15` that ask for it.

Files are compared by the partial correlation of their character 4-grams: the likeness that is left when all
other files have explained what they can. Topics and templates that many people share then count little.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from synprofile.corpus.author import Labels
from synprofile.corpus.labels.kinds import label_names
from synprofile.features.counts import CountMatrix, SparseRows
from synprofile.features.keys import Counts, locate
from synprofile.features.surface import Characters
from synprofile.features.weighting import FittedFamily
from synprofile.learning.arrays import Floats

IDENTITY = " identity"
"""The name in a dataset of the features that recognise a person."""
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
class AuthorIndex:
    """The training authors of one language."""

    fitted: FittedFamily
    vectors: SparseRows
    precision: np.ndarray
    labels: list[Labels]
    persons: np.ndarray
    recogniser: Recogniser | None = None
    """Only if the training set showed what a second file by a person looks like."""

    @classmethod
    def of(cls, counts: CountMatrix, labels: Sequence[Labels], persons: NDArray[np.integer]) -> "AuthorIndex":
        """From each file's identity features, labels and writer."""
        from scipy.linalg import inv

        from synprofile.learning.gram import gram

        fitted = FittedFamily.fit(IDENTITY_FAMILY, counts)
        matrix = fitted.transform(counts)
        kernel = gram(matrix) + np.float32(1)
        kernel[np.diag_indices(len(labels))] = 2 + _RIDGE
        precision = inv(kernel.astype(np.float64), overwrite_a=True).astype(np.float32)
        plain = [{name: v if isinstance(v, str) else float(v) for name, v in row.items()} for row in labels]
        numbers = np.unique(persons, return_inverse=True)[1]
        return cls(fitted, SparseRows.of(matrix, np.float16), precision, plain, numbers)._recognising()

    def among(self) -> Floats:
        """The likeness of each pair of training authors."""
        scale = np.sqrt(np.diag(self.precision))
        return -self.precision / scale / scale[:, None]

    def likeness(self, counts: Counts) -> Floats:
        """A new author's likeness to each training author."""
        # N-grams that training lacks make the vector longer, as an author's own rare ones did there.
        found, columns = locate(self.fitted.keys, counts.keys)
        values = 1 + np.log(counts.counts.astype(np.float32))
        values[found] *= self.fitted.column_scales[columns]
        values[~found] *= np.log((1 + self.fitted.size) / 2) + 1
        vector = np.zeros(self.fitted.width, np.float32)
        vector[columns] = values[found] / (np.linalg.norm(values) or 1)
        dots = self.vectors.matrix @ vector + 1
        weights = self.precision @ dots
        rest = max(2 + _RIDGE - float(dots @ weights), _RIDGE)
        return weights / np.sqrt(rest * np.diag(self.precision) + weights**2)

    def _recognising(self) -> "AuthorIndex":
        """Learn when the most alike person is the author, by leaving out each training file in turn."""
        from sklearn.linear_model import LogisticRegression

        if np.sum(np.bincount(self.persons) > 1) < _MIN_REPEATED:
            return self
        nearest, leads = zip(*(self._lead(row, [own]) for own, row in enumerate(self.among())), strict=True)
        right = np.array(nearest) == self.persons
        if not right.any():
            return self
        # Each file also serves as a stranger's, with its person's other files out of the training set.
        people = (self.persons == person for person in range(self.persons.max() + 1))
        strangers = [self._lead(row, own)[1] for own in people for row in self.as_strangers(own)]
        weights = np.repeat([1, _STRANGER_WEIGHT], len(right))
        fitted = LogisticRegression(C=30).fit([*leads, *strangers], np.append(right, right & False), weights)
        gate = max(0.0, float(np.quantile(fitted.decision_function(strangers), 1 - FALSE_ALARMS)))
        return replace(self, recogniser=Recogniser(fitted.coef_[0], float(fitted.intercept_[0]), gate))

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
