"""Solving linear least-squares SVMs by conjugate gradients, in time and memory linear in the rows.

The system is the kernel solver's, (K + 1 + 1/C) α = y, but K is never formed. With X a family's raw values,
F its column factors (idf and chi-square) and R what then restores each row's length, K α is the sum over
the families of R X F² Xᵀ R α. Only F and R differ between the splits, so one pass over X serves them all.
"""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np
from scipy.sparse import csr_array

from synprofile.features.counts import CountMatrix, SparseRows
from synprofile.features.keys import locate
from synprofile.features.weighting import FittedFamily
from synprofile.learning.arrays import Floats, Names
from synprofile.learning.recipe import Svm
from synprofile.learning.solver import Solution, Task
from synprofile.learning.svm import FamilyWeights

TOLERANCE = 0.03
"""The residual's share of the right-hand side at which to stop. Going on changes no measured accuracy."""
MAX_ITERATIONS = 200


class LinearSolver:
    def __init__(
        self,
        families: Mapping[str, FittedFamily],
        counts: Mapping[str, CountMatrix],
        languages: Names,
        svm: Svm,
        threads: int,
    ) -> None:
        self._families, self._counts, self._svm, self._threads = families, counts, svm, threads
        self._languages, self._language = np.unique(languages, return_inverse=True)

    def solve(self, task: Task) -> list[Solution]:
        with ThreadPoolExecutor(self._threads) as pool:
            vectors = {
                name: _Vectors(family, self._counts[name], task.selections.get(name), pool)
                for name, family in self._families.items()
            }
            return [self._solution(task, vectors, cost) for cost in self._svm.C]

    def _solution(self, task: Task, vectors: Mapping[str, "_Vectors"], cost: float) -> Solution:
        """Arrays here are rows by splits by outputs."""
        # Scaling both sides by the roots of the costs keeps the system symmetric, and drops the rows of 0.
        roots = np.sqrt(cost * task.costs, dtype=np.float32)[:, :, None]
        members = (self._language[:, None] == np.arange(len(self._languages)))[:, None] & (roots > 0)
        averaging = (members / members.sum(axis=0).clip(1)).astype(np.float32)

        def means(values: Floats) -> Floats:
            return np.einsum("rsl,rso->lso", averaging, values)

        def centred(values: Floats) -> Floats:
            return (values - means(values)[self._language]) * (roots > 0)

        def kernel_times(coefficients: Floats) -> Floats:
            return np.sum([v.times(v.transposed_times(coefficients)) for v in vectors.values()], axis=0)

        def system(scaled: Floats) -> Floats:
            coefficients = roots * scaled
            return scaled + roots * (centred(kernel_times(centred(coefficients))) + coefficients.sum(axis=0))

        coefficients = roots * conjugate_gradients(system, roots * task.wanted[:, None, :].astype(np.float32))

        weights = {name: v.transposed_times(centred(coefficients)) for name, v in vectors.items()}
        outputs = np.sum([v.times(weights[name]) for name, v in vectors.items()], axis=0)
        taught, centres = members.any(axis=0).T[:, :, None], means(outputs)
        centres = np.where(taught, centres, centres.sum(axis=0) / taught.sum(axis=0).clip(1))
        biases = coefficients.sum(axis=0) * ~task.regression - centres
        parts = {
            name: FamilyWeights(
                task.selections[name][:, -1] if name in task.selections else None,
                weights[name][:-1, -1].astype(np.float16),
            )
            for name in vectors
        }
        by_language = dict(zip(self._languages.tolist(), biases[:, -1].astype(float), strict=True))
        return Solution(outputs + biases[self._language], parts, by_language)


def conjugate_gradients(system: Callable[[Floats], Floats], wanted: Floats) -> Floats:
    """Solve system(x) = wanted for every column at once (Hestenes and Stiefel 1952).

    SciPy's `cg` takes one column. Given them all as one, it must remove every column's large eigenvalues
    with the same steps, and needs two or three times as many.
    """

    def dots(a: Floats, b: Floats) -> Floats:
        return (a * b).sum(axis=0, dtype=np.float64).astype(np.float32).clip(1e-30)

    found, residual, direction = np.zeros_like(wanted), wanted, wanted
    sizes = dots(residual, residual)
    enough = TOLERANCE**2 * sizes + 1e-20
    for _ in range(MAX_ITERATIONS):
        if np.all(sizes <= enough):
            break
        image = system(direction)
        step = (sizes > enough) * sizes / dots(direction, image)
        found, residual = found + step * direction, residual - step * image
        sizes, before = dots(residual, residual), sizes
        direction = residual + sizes / before * direction
    return found


class _Vectors:
    """One family's weighted vectors, R X F, for each split. They are worked out a block at a time."""

    def __init__(
        self, fitted: FittedFamily, counts: CountMatrix, selection: np.ndarray | None, pool: Executor
    ) -> None:
        self._fitted, self._spans, self._pool = fitted, list(counts.spans()), pool
        # Raw columns that the vocabulary lacks all go to one more column, whose factor is 0.
        self._columns = np.full(len(counts.keys), fitted.width, np.int32)
        self._columns[locate(counts.keys, fitted.keys)[1]] = np.arange(fitted.width)
        scales = fitted.column_scales[:, None] * (1 if selection is None else selection)
        self._factors = np.pad(scales, ((0, 1), (0, 0))).astype(np.float32)[:, :, None]
        squares = np.square(self._factors[:, :, 0])
        lengths = np.vstack(list(self._each(lambda _, matrix: _squared(matrix) @ squares)))
        self._scales = fitted.row_scales(lengths)[:, :, None]

    def times(self, weights: Floats) -> Floats:
        """From columns by splits by outputs, to rows by splits by outputs."""
        flat = (weights * self._factors).reshape(len(weights), np.prod(weights.shape[1:]))
        products = np.vstack(list(self._each(lambda _, matrix: matrix @ flat)))
        return products.reshape(len(products), *weights.shape[1:]) * self._scales

    def transposed_times(self, coefficients: Floats) -> Floats:
        flat = (coefficients * self._scales).reshape(len(coefficients), -1)
        total = np.zeros((len(self._factors), flat.shape[1]), np.float32)
        for part in self._each(lambda span, matrix: matrix.T @ flat[span]):
            total += part
        return total.reshape(len(total), *coefficients.shape[1:]) * self._factors

    def _each(self, function: Callable[[slice, csr_array], Floats]) -> Iterator[Floats]:
        def work(entry: tuple[slice, SparseRows]) -> Floats:
            span, block = entry
            values = self._fitted.family.weigh(block.values, block.columns, self._fitted.statistics)
            parts = values, self._columns.take(block.columns), block.offsets
            return function(span, csr_array(parts, shape=(len(block), len(self._factors))))

        return self._pool.map(work, self._spans)


def _squared(matrix: csr_array) -> csr_array:
    """In place. SciPy's `power` would first add up the values that share the spare column."""
    np.square(matrix.data, out=matrix.data)
    return matrix
