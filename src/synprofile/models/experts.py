"""Training one expert: selection, kernel and SVM for each label, with scores on held-out people."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from synprofile.features.gram import gram
from synprofile.features.selection import chi_square
from synprofile.features.space import AnyFamily, Block, Sample, Vector
from synprofile.features.vocabulary import stack
from synprofile.models.examples import Example, Target
from synprofile.models.machine import Floats, Machine, Part, Rbf, Rows
from synprofile.models.recipe import Svm
from synprofile.models.svm import Problem, problems, solve

Index = NDArray[np.int64]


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


@dataclass(frozen=True)
class _Kernel:
    """Some rows against the first of them, which may be learnt from."""

    values: Floats
    squared_lengths: Floats
    matrices: dict[str, csr_array]
    selections: dict[str, NDArray[np.bool_]]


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
        self.thresholds = {name: theta for name, f in families.items() if (theta := getattr(f, "chi2", 0))}
        fixed = [matrix for name, matrix in self.matrices.items() if name not in self.thresholds]
        self.shared = _products(fixed, len(rows), self.learnable)

    def train(self, target: Target, folds: Index) -> list[Trained]:
        """A label's machines. `folds` has one for each example; the target's numbers are standardised."""
        places = np.flatnonzero(~np.isnan(target.values[self.table.owners[self.rows]]))
        rows = self.rows[places]
        values, folds = target.values[self.table.owners[rows]], folds[self.table.owners[rows]]
        if len(np.unique(values)) < 2:
            return []
        learnable = np.flatnonzero(places < self.learnable)
        languages = self.table.languages[rows]
        asked = list(problems(target, values, self.svm))
        strata = values > np.median(values) if asked[0].classes is None else asked[0].classes
        scores = [np.zeros((len(self.svm.C), *problem.truth().shape)) for problem in asked]
        for fold in np.unique(folds):
            train, test = learnable[folds[learnable] != fold], np.flatnonzero(folds == fold)
            if not len(train):
                continue
            kernel = self._kernel(places, train, strata).values
            among, centres = _centred(kernel[np.ix_(train, train)], languages[train], languages)
            across = kernel[np.ix_(test, train)] - np.array([centres[lang] for lang in languages[test]])
            for choice, cost in enumerate(self.svm.C):
                solutions = self._solve(among, asked, train, languages, cost)
                for problem, held_out, (coefficients, bias) in zip(asked, scores, solutions, strict=True):
                    held_out[choice, test] = problem.code.scores(across @ coefficients + bias)

        final = self._kernel(places, learnable, strata)
        among, centres = _centred(final.values[learnable], languages[learnable], languages)
        results, count = [], int(np.sum(rows < self.table.whole))
        for problem, held_out in zip(asked, scores, strict=True):
            best = int(np.argmax([_agreement(s[learnable], problem.truth()[learnable]) for s in held_out]))
            cost = self.svm.C[best]
            ((coefficients, bias),) = self._solve(among, [problem], learnable, languages, cost)
            parts, rbf = self._keep(final, places, coefficients)
            machines = {
                lang: Machine(0, problem.code, cost, count, parts, bias - centre @ coefficients, rbf)
                for lang, centre in centres.items()
            }
            everywhere = np.zeros((len(self.table.owners), held_out.shape[-1]))
            everywhere[rows] = held_out[best]
            results.append(Trained(machines, everywhere))
        return results

    def _solve(
        self, kernel: Floats, asked: list[Problem], train: Index, languages: NDArray[np.str_], cost: float
    ) -> list[tuple[Floats, Floats]]:
        """Coefficients for the uncentred kernel, from the centred one."""
        solutions = solve(kernel, asked, train, self.svm, cost)
        for (coefficients, _), lang in product(solutions, np.unique(languages[train])):
            coefficients[languages[train] == lang] -= coefficients[languages[train] == lang].mean(axis=0)
        return solutions

    def _kernel(self, places: Index, train: Index, strata: NDArray[np.generic]) -> _Kernel:
        """The kernel of these rows, with features selected on the whole texts in `train` alone."""
        learnable = places[places < self.learnable]
        values, lengths = self.shared
        if len(places) < len(self.rows):
            values, lengths = values[np.ix_(places, learnable)], lengths[places]
        whole = train[self.rows[places[train]] < self.table.whole]
        matrices, selections = {}, {}
        for name, theta in self.thresholds.items():
            block, matrix = self.blocks[name], self.matrices[name]
            selections[name] = chi_square(matrix[places[whole]], strata[whole]) > theta
            vectors = (block.selected(vector, selections[name]) for vector in _vectors(matrix, places))
            matrices[name] = stack(vectors, block.width)
        if matrices:
            more, longer = _products(list(matrices.values()), len(places), len(learnable))
            values, lengths = values + more, lengths + longer
        if self.svm.kernel == "rbf":
            values = np.exp(self.svm.gamma * (2 * values - lengths[:, None] - lengths[: len(learnable)]))
        return _Kernel(values, lengths, matrices, selections)

    def _keep(
        self, kernel: _Kernel, places: Index, coefficients: Floats
    ) -> tuple[dict[str, Part], Rbf | None]:
        """What prediction needs: weights for the linear kernel, and the training vectors for RBF."""
        count = len(coefficients)
        parts = {}
        for name, matrix in self.matrices.items():
            support = kernel.matrices[name][:count] if name in kernel.matrices else matrix[places[:count]]
            selection = kernel.selections.get(name)
            if self.svm.kernel == "rbf":
                parts[name] = Part(selection, support=Rows.of(support))
            else:
                parts[name] = Part(selection, weights=(support.T @ coefficients).astype(np.float16))
        rbf = Rbf(self.svm.gamma, kernel.squared_lengths[:count], coefficients)
        return parts, rbf if self.svm.kernel == "rbf" else None


def _vectors(matrix: csr_array, rows: Index) -> Iterator[Vector]:
    for start, end in zip(matrix.indptr[rows], matrix.indptr[rows + 1], strict=True):
        yield Vector(matrix.indices[start:end], matrix.data[start:end])


def _products(matrices: Sequence[csr_array], rows: int, first: int) -> tuple[Floats, Floats]:
    """The dot products of all rows with the first ones, and each row's squared length."""
    products, lengths = np.zeros((rows, first), np.float32), np.zeros(rows, np.float32)
    for matrix in matrices:
        if first == rows:
            products += gram(matrix)
        else:
            head = matrix[:first]
            products[:first] += gram(head)
            products[first:] += gram(matrix[first:], head)
        lengths += np.array([values @ values for _, values in _vectors(matrix, np.arange(rows))])
    return products, lengths


def _centred(
    kernel: Floats, languages: NDArray[np.str_], wanted: NDArray[np.str_]
) -> tuple[Floats, dict[str, Floats]]:
    """Centre a square kernel in place on each language's mean, so that a language predicts no label.

    Also gives each wanted language's mean row; one without rows here takes the mean of all.
    """
    present = np.unique(languages)
    members = (languages == present[:, None]).astype(np.float32)
    averages = members / members.sum(axis=1, keepdims=True)
    means = averages @ kernel
    centres = dict.fromkeys(np.unique(wanted).tolist(), means.mean(axis=0))
    centres.update(zip(present.tolist(), means, strict=True))
    half = means - (means @ averages.T / 2) @ members
    kernel -= np.vstack([members, half]).T @ np.vstack([half, members])
    return kernel, centres


def _agreement(scores: Floats, truth: Floats) -> float:
    """Correlation, which ignores the scores' scale, as calibration will set that."""
    scores, truth = scores - scores.mean(axis=0), truth - truth.mean(axis=0)
    return float((scores * truth).sum() / (np.linalg.norm(scores) * np.linalg.norm(truth) + 1e-12))
