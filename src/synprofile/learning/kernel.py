"""Solving SVMs on the kernel matrix: exact, and fastest for small corpora, but quadratic in the rows."""

from collections.abc import Mapping

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array

from synprofile.features.counts import CountMatrix, SparseRows
from synprofile.features.weighting import FittedFamily, squared_lengths
from synprofile.learning.arrays import Floats, Index, Mask, Names
from synprofile.learning.gram import add_gram
from synprofile.learning.recipe import Svm
from synprofile.learning.solver import Solution, Task
from synprofile.learning.svm import FamilyWeights, Rbf


class KernelSolver:
    """Families without selection have one Gram matrix for all labels, splits and values of C."""

    def __init__(
        self,
        families: Mapping[str, FittedFamily],
        counts: Mapping[str, CountMatrix],
        languages: Names,
        learnable: Mask,
        svm: Svm,
    ) -> None:
        self._families, self._languages, self._svm = families, languages, svm
        self._vectors = {name: family.transform(counts[name]) for name, family in families.items()}
        order = np.argsort(~learnable, kind="stable")
        self._places = np.argsort(order)
        self._products = np.zeros((len(order), learnable.sum()), np.float32)
        self._lengths = np.zeros(len(order), np.float32)
        for name, fitted in families.items():
            if not fitted.family.selection(fitted.size):
                add_gram(self._products, self._vectors[name][order])
                self._lengths += squared_lengths(self._vectors[name])

    def solve(self, task: Task) -> list[Solution]:
        rows, splits = task.costs.shape
        outputs = np.zeros((len(self._svm.C), rows, splits, task.wanted.shape[1]))
        solutions = []
        for split, costs in enumerate(task.costs.T):
            train, test = np.flatnonzero(costs), np.flatnonzero(costs == 0)
            if not len(train):
                continue
            selections = {name: columns[:, split] for name, columns in task.selections.items()}
            kernel = self._kernel(train, test, selections)
            for found, cost in zip(outputs, self._svm.C, strict=True):
                coefficients, bias = dual_solution(kernel.among, task, train, cost * costs[train], self._svm)
                found[test, split] = kernel.across @ coefficients + bias
                if split == splits - 1:
                    solutions.append(self._solution(found, kernel, train, selections, coefficients, bias))
            del kernel  # Or two would be in memory at once.
        return solutions

    def _kernel(self, train: Index, test: Index, selections: Mapping[str, np.ndarray]) -> "Kernel":
        rows = np.concatenate([train, test])
        products = self._products[np.ix_(self._places[rows], self._places[train])]
        lengths = self._lengths[rows]
        for name, selection in selections.items():
            vectors = self._selected(name, rows, selection)
            add_gram(products, vectors)
            lengths += squared_lengths(vectors)
        return Kernel(products, lengths, self._languages[rows], self._svm)

    def _selected(self, name: str, rows: Index, selection: np.ndarray | None) -> csr_array:
        factors = None if selection is None else selection.astype(np.float32)
        vectors = self._families[name].selected(self._vectors[name][rows], factors)
        vectors.eliminate_zeros()
        return vectors

    def _solution(
        self,
        outputs: Floats,
        kernel: "Kernel",
        train: Index,
        selections: Mapping[str, np.ndarray],
        coefficients: Floats,
        bias: Floats,
    ) -> Solution:
        """Prediction needs weights for the linear kernel, and the training vectors for RBF."""
        coefficients, parts, rbf = kernel.centre(coefficients), {}, None
        if self._svm.kernel == "rbf":
            rbf = Rbf(self._svm.gamma, kernel.squared_lengths, coefficients)
        for name in self._families:
            selection = selections.get(name)
            support = self._selected(name, train, selection)
            parts[name] = (
                FamilyWeights(selection, support=SparseRows.of(support, np.float16))
                if rbf
                else FamilyWeights(selection, weights=(support.T @ coefficients).astype(np.float16))
            )
        biases: dict[str, Floats] = {lang: bias - mean @ coefficients for lang, mean in kernel.means.items()}
        return Solution(outputs, parts, biases, rbf)


class Kernel:
    """The kernel of some rows with those that are learnt from, centred on each language's mean in those."""

    def __init__(self, products: Floats, squared_lengths: Floats, languages: Names, svm: Svm) -> None:
        """This overwrites `products`: those of all rows with the first ones, which are learnt from."""
        values, count = products, products.shape[1]
        if svm.kernel == "rbf":
            values -= squared_lengths[:, None] / 2
            values -= squared_lengths[:count] / 2
            values *= 2 * svm.gamma
            np.exp(values, out=values)
        self.squared_lengths = squared_lengths[:count]
        self.among, self.across = values[:count], values[count:]
        self._members = {lang: languages[:count] == lang for lang in np.unique(languages[:count]).tolist()}
        means = {lang: _mean(self.among, members) for lang, members in self._members.items()}
        others: Floats = np.mean(list(means.values()), axis=0)
        self.means: dict[str, Floats] = {
            lang: means.get(lang, others) for lang in np.unique(languages).tolist()
        }
        """What was taken from each language's rows. One that training lacks loses the mean of the others."""
        for lang, mean in self.means.items():
            np.subtract(values, mean, out=values, where=(languages == lang)[:, None])
        self.centre(values.T)

    def centre(self, rows: Floats) -> Floats:
        """Subtract each language's mean in place. This fits coefficients to the uncentred kernel."""
        for members in self._members.values():
            np.subtract(rows, _mean(rows, members), out=rows, where=members[:, None])
        return rows


def dual_solution(kernel: Floats, task: Task, rows: Index, costs: Floats, svm: Svm) -> tuple[Floats, Floats]:
    """The dual coefficients, rows by outputs, and the biases. `kernel` and `costs` are those of `rows`."""
    wanted, regression = task.wanted[rows], task.regression
    if svm.loss == "squared" and not task.problems[0].code.votes:
        coefficients, biases = _least_squares(kernel, wanted, costs)
    else:
        coefficients, biases = np.zeros(wanted.shape), np.zeros(wanted.shape[1])
        for output, column in enumerate(wanted.T):
            used = np.arange(len(rows)) if regression[output] else np.flatnonzero(column)
            among = kernel if len(used) == len(rows) else kernel[np.ix_(used, used)]
            fitted = _one_output(among, column[used], costs[used], svm, regression[output])
            coefficients[used, output], biases[output] = fitted
    biases[regression] = 0
    return coefficients.astype(np.float32), biases


def _one_output(
    kernel: Floats, wanted: Floats, costs: Floats, svm: Svm, regression: bool
) -> tuple[Floats, float]:
    from sklearn.svm import SVC, SVR

    coefficients = np.zeros(len(wanted))
    if len(set(wanted.tolist())) < 2:
        return coefficients, float(wanted[0]) if len(wanted) else 0.0
    if svm.loss == "squared":
        return _least_squares(kernel, wanted, costs)  # type: ignore[return-value]
    learner = (SVR if regression else SVC)(kernel="precomputed", tol=svm.tolerance)
    learner.fit(kernel, wanted, sample_weight=costs)
    coefficients[learner.support_] = learner.dual_coef_[0]
    return coefficients, learner.intercept_[0]


def _least_squares(kernel: Floats, wanted: Floats, costs: Floats) -> tuple[Floats, Floats]:
    """A least-squares SVM, (K + 1 + 1/C) α = y, whose bias is Σα. One factorisation serves all outputs."""
    system = kernel + np.float32(1)
    system[np.diag_indices(len(system))] += np.maximum(1 / costs, 1e-3)
    factor = cho_factor(system.T, overwrite_a=True, check_finite=False)
    coefficients = cho_solve(factor, wanted.astype(system.dtype), check_finite=False)
    return coefficients, coefficients.sum(axis=0)


def _mean(rows: Floats, members: Mask) -> Floats:
    return np.einsum("r,rc->c", (members / members.sum()).astype(rows.dtype), rows)
