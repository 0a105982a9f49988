"""What an SVM is asked to learn, and the fitted SVM that scores new texts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from synprofile.corpus.labels.kinds import Label
from synprofile.features.counts import SparseRows
from synprofile.features.weighting import FittedFamily, squared_lengths
from synprofile.learning.arrays import Floats, Index
from synprofile.learning.recipe import Svm


@dataclass(frozen=True)
class OutputCode:
    """How an SVM's outputs become a score for each class, or one number."""

    mix: np.ndarray
    """Outputs by scores."""
    votes: bool = False
    """Each output is a contest between two classes, and wins count."""
    numbers: tuple[float, ...] = ()
    """If the classes stand for numbers: each one's number, standardised."""

    def scores(self, outputs: Floats) -> Floats:
        scores = np.einsum("...o,os->...s", outputs, self.mix)
        if self.votes:
            # A class scores its closest contest. The first of those with most wins leads, as in libsvm.
            leads = np.arange(scores.shape[-1]) == (np.sign(outputs) @ self.mix).argmax(axis=-1)[..., None]
            contests = [(outputs[..., own != 0] * own[own != 0]).min(axis=-1) for own in self.mix.T]
            scores = np.stack(contests, -1)
            scores = np.where(leads, scores.max(axis=-1, keepdims=True) + 1e-3, scores)
        return np.array(self.numbers)[scores.argmax(axis=-1)][..., None] if self.numbers else scores

    def outputs_towards(self, direction: Floats) -> Floats:
        """The weight of each output in a weighted sum of the scores."""
        return self.mix @ (direction * np.array(self.numbers) if self.numbers else direction)


@dataclass(frozen=True)
class Problem:
    """What one SVM is asked to learn about some rows."""

    code: OutputCode
    wanted: Floats
    """Rows by outputs. In a classification, ±1, and 0 where the row takes no part."""
    classes: Index | None
    regression: bool = False


def problems(label: Label, values: Floats, svm: Svm) -> Iterator[Problem]:
    """The SVMs that a label needs, for rows with these values. Numbers come standardised."""
    if not label.classes and svm.numbers == "regression":
        if svm.ranks:
            from scipy.stats import rankdata

            values = (rankdata(values) - (len(values) + 1) / 2) * 12**0.5 / len(values)
        yield Problem(OutputCode(np.ones((1, 1))), values[:, None], None, regression=True)
        return
    numbers, classes = np.empty(0), values.astype(np.int64)
    if not label.classes:
        numbers, classes = np.unique(values, return_inverse=True)
    count = len(label.classes) or len(numbers)
    if svm.multiclass == "pairs" or count == 2:
        signs = np.array([np.eye(count)[b] - np.eye(count)[a] for a, b in combinations(range(count), 2)])
    else:
        signs = 2 * np.eye(count) - 1
    votes = svm.multiclass == "pairs" and count > 2
    mix = signs / 2 if votes or count == 2 else np.eye(count)
    yield Problem(OutputCode(mix, votes, tuple(map(float, numbers))), signs.T[classes], classes)
    if svm.ordered and label.ordered:
        ranks = (np.arange(count) - classes.mean()) / classes.std()
        yield Problem(OutputCode(ranks[None, :]), ranks[classes, None], classes, regression=True)


@dataclass(frozen=True)
class FamilyWeights:
    """What an SVM learnt about one family."""

    selection: np.ndarray | None
    """A mask of the columns, or a factor for each."""
    weights: np.ndarray | None = None
    """With the linear kernel: columns by outputs."""
    support: SparseRows | None = None
    """With the RBF kernel: the training vectors."""

    @cached_property
    def factors(self) -> Floats | None:
        return None if self.selection is None else self.selection.astype(np.float32)

    @cached_property
    def slopes(self) -> Floats:
        return np.asarray(self.weights, np.float32)


@dataclass(frozen=True)
class Rbf:
    gamma: float
    squared_lengths: np.ndarray
    coefficients: np.ndarray


@dataclass(frozen=True)
class FittedSvm:
    """One SVM, for one label. `families` and `vectors` in its methods are by the family's name."""

    learner: int
    """The place of its base learner's families in the language's model."""
    code: OutputCode
    C: float
    examples: int
    parts: dict[str, FamilyWeights]
    bias: np.ndarray
    rbf: Rbf | None = None

    def scores(self, families: Mapping[str, FittedFamily], vectors: Mapping[str, csr_array]) -> Floats:
        """Texts by classes; a number is one class."""
        selected = self._selected(families, vectors)
        if self.rbf:
            outputs = np.einsum("ts,so->to", self._kernel(self.rbf, selected), self.rbf.coefficients)
        else:
            outputs = sum(selected[name] @ part.slopes for name, part in self.parts.items())
        return self.code.scores(outputs + self.bias)

    def slopes(self, name: str, direction: Floats, nearness: Floats | float = 1.0) -> Floats:
        """How much each column of a family moves the scores in a direction."""
        towards, part = self.code.outputs_towards(direction).astype(np.float32), self.parts[name]
        if part.support is not None and self.rbf:
            pulls = self.rbf.coefficients @ towards * nearness * 2 * self.rbf.gamma
            return pulls.astype(np.float32) @ part.support.matrix
        return np.einsum("co,o->c", part.slopes, towards)

    def contributions(
        self, families: Mapping[str, FittedFamily], vectors: Mapping[str, csr_array], direction: Floats
    ) -> Iterator[tuple[str, csr_array]]:
        """For one text, each feature's value times its slope. Linear ones add up to the margin."""
        selected = self._selected(families, vectors)
        nearness = self._kernel(self.rbf, selected)[0] if self.rbf else 1.0
        for name, row in selected.items():
            if self.rbf:
                values = row.data * self.slopes(name, direction, nearness)[row.indices]
            else:  # A text has few of the columns.
                towards = self.code.outputs_towards(direction).astype(np.float32)
                values = row.data * np.einsum("co,o->c", self.parts[name].slopes[row.indices], towards)
            yield name, csr_array((values, row.indices, row.indptr), shape=row.shape)

    def _selected(
        self, families: Mapping[str, FittedFamily], vectors: Mapping[str, csr_array]
    ) -> dict[str, csr_array]:
        return {name: families[name].selected(vectors[name], p.factors) for name, p in self.parts.items()}

    def _kernel(self, rbf: Rbf, vectors: Mapping[str, csr_array]) -> Floats:
        """exp(−γ‖x − s‖²), for each text x and support vector s."""
        supports = {name: p.support.matrix for name, p in self.parts.items() if p.support is not None}
        dots = sum((support @ vectors[name].T).toarray().T for name, support in supports.items())
        own = np.sum([squared_lengths(matrix) for matrix in vectors.values()], axis=0)
        return np.exp(rbf.gamma * (2 * dots - own[:, None] - rbf.squared_lengths))
