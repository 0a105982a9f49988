"""Training one expert: selection, kernel and SVM for each label, with scores on held-out people."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from synprofile.features.gram import add_gram
from synprofile.features.selection import select, selecting
from synprofile.features.vocabulary import stack
from synprofile.features.weighting import AnyFamily, Block, Sample, Vector
from synprofile.learning.examples import Example, Target
from synprofile.learning.kernel import Kernel
from synprofile.learning.machine import Floats, Machine, Part, Rbf, Rows
from synprofile.learning.recipe import Svm
from synprofile.learning.svm import problems, solve

Index = NDArray[np.int64]
Selected = dict[str, tuple[np.ndarray, csr_array]]
"""For each family with a selection: that, and the vectors that it leaves."""


@dataclass(frozen=True)
class Table:
    """The examples' samples as rows: first the whole texts, then the excerpts."""

    samples: list[Sample]
    owners: Index
    languages: NDArray[np.str_]
    whole: int

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Table":
        rows = [(owner, example.sample) for owner, example in enumerate(examples)]
        rows += [(owner, part) for owner, example in enumerate(examples) for part in example.excerpts]
        owners = np.array([owner for owner, _ in rows])
        languages = np.array([example.lang for example in examples])[owners]
        return cls([sample for _, sample in rows], owners, languages, len(examples))


@dataclass(frozen=True)
class Trained:
    machines: dict[str, Machine]
    """By language. They differ in their bias alone, and their expert is not yet numbered."""
    held_out: Floats
    """For each row of the table, its scores from a machine that never saw its person."""


class ExpertTrainer:
    """Holds the vectors of some rows of a table, and the Gram matrix that all labels and folds share."""

    def __init__(
        self,
        families: Mapping[str, AnyFamily],
        svm: Svm,
        table: Table,
        rows: Index,
        persons: Index,
    ) -> None:
        self.svm, self.table, self.rows = svm, table, rows
        whole = rows[rows < table.whole]
        self.learnable = len(rows) if svm.learn_excerpts else len(whole)
        self.blocks, self.matrices = {}, {}
        for name, family in families.items():
            raw = [table.samples[row].features[name] for row in rows]
            self.blocks[name] = Block.fit(family, raw[: len(whole)], persons[whole])
            self.matrices[name] = self.blocks[name].matrix(raw)
        self.selecting = selecting(families, len(whole))
        self.shared = np.zeros((len(rows), self.learnable), np.float32)
        self.lengths = np.zeros(len(rows), np.float32)
        for name, matrix in self.matrices.items():
            if name not in self.selecting:
                add_gram(self.shared, matrix)
                self.lengths += _squared_lengths(matrix)

    def train(self, target: Target, folds: Index) -> list[Trained]:
        """A label's machines. `folds` has one for each example; the target's numbers are standardised."""
        places = np.flatnonzero(~np.isnan(target.values[self.table.owners[self.rows]]))
        rows = self.rows[places]
        values, folds = target.values[self.table.owners[rows]], folds[self.table.owners[rows]]
        if len(np.unique(values)) < 2:
            return []
        learnable = np.flatnonzero(places < self.learnable)
        asked = list(problems(target, values, self.svm))
        strata = values > np.median(values) if asked[0].classes is None else asked[0].classes
        scores = [np.zeros((len(self.svm.C), *problem.truth().shape)) for problem in asked]
        for fold in np.unique(folds):
            train, test = learnable[folds[learnable] != fold], np.flatnonzero(folds == fold)
            if not len(train):
                continue
            kernel = self._kernel(places[train], strata[train], places[test])[0]
            for choice, cost in enumerate(self.svm.C):
                solutions = solve(kernel.among, asked, train, self.svm, cost)
                for problem, held_out, (coefficients, bias) in zip(asked, scores, solutions, strict=True):
                    held_out[choice, test] = problem.code.scores(kernel.across @ coefficients + bias)
            del kernel  # Or two would be in memory at once.

        kernel, selected = self._kernel(places[learnable], strata[learnable], places[:0])
        results, count = [], int(np.sum(rows < self.table.whole))
        for problem, held_out in zip(asked, scores, strict=True):
            best = int(np.argmax([_agreement(s[learnable], problem.truth()[learnable]) for s in held_out]))
            cost = self.svm.C[best]
            ((coefficients, bias),) = solve(kernel.among, [problem], learnable, self.svm, cost)
            coefficients = kernel.centre(coefficients)
            parts = self._parts(places[learnable], selected, coefficients)
            rbf = (
                Rbf(self.svm.gamma, kernel.squared_lengths, coefficients)
                if self.svm.kernel == "rbf"
                else None
            )
            machines = {
                lang: Machine(0, problem.code, cost, count, parts, bias - mean @ coefficients, rbf)
                for lang, mean in kernel.means.items()
            }
            everywhere = np.zeros((len(self.table.owners), held_out.shape[-1]))
            everywhere[rows] = held_out[best]
            results.append(Trained(machines, everywhere))
        return results

    def _kernel(self, train: Index, strata: NDArray[np.generic], test: Index) -> tuple[Kernel, Selected]:
        """The kernel of these rows, with features selected on the whole texts in `train` alone."""
        places, whole = np.concatenate([train, test]), self.rows[train] < self.table.whole
        products, lengths = self.shared[np.ix_(places, train)], self.lengths[places]
        selected = {}
        for name, family in self.selecting.items():
            block, matrix = self.blocks[name], self.matrices[name]
            selection = select(family, matrix[train[whole]], strata[whole])
            vectors = stack((block.selected(row, selection) for row in _vectors(matrix, places)), block.width)
            add_gram(products, vectors)
            lengths += _squared_lengths(vectors)
            selected[name] = selection, vectors
        return Kernel(products, lengths, self.table.languages[self.rows[places]], self.svm), selected

    def _parts(self, train: Index, selected: Selected, coefficients: Floats) -> dict[str, Part]:
        """What prediction needs: weights for the linear kernel, and the training vectors for RBF."""
        parts = {}
        for name, matrix in self.matrices.items():
            selection, support = selected.get(name) or (None, matrix[train])
            if self.svm.kernel == "rbf":
                parts[name] = Part(selection, support=Rows.of(support))
            else:
                parts[name] = Part(selection, weights=(support.T @ coefficients).astype(np.float16))
        return parts


def _squared_lengths(matrix: csr_array) -> Floats:
    return np.array([values @ values for _, values in _vectors(matrix, np.arange(matrix.shape[0]))])


def _vectors(matrix: csr_array, rows: Index) -> Iterator[Vector]:
    for start, end in zip(matrix.indptr[rows], matrix.indptr[rows + 1], strict=True):
        yield Vector(matrix.indices[start:end], matrix.data[start:end])


def _agreement(scores: Floats, truth: Floats) -> float:
    """Correlation, which ignores the scores' scale, as calibration will set that."""
    scores, truth = scores - scores.mean(axis=0), truth - truth.mean(axis=0)
    return float((scores * truth).sum() / (np.linalg.norm(scores) * np.linalg.norm(truth) + 1e-12))
