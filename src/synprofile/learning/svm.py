"""Solving SVMs on a kernel matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from synprofile.learning.examples import Target
from synprofile.learning.machine import Code, Floats
from synprofile.learning.recipe import Svm


@dataclass(frozen=True)
class Problem:
    """What one machine is asked to learn about some rows."""

    code: Code
    wanted: Floats
    """Rows by outputs. In a classification, ±1, and 0 where the row takes no part."""
    classes: NDArray[np.int64] | None
    regression: bool = False

    def truth(self) -> Floats:
        """The scores of a perfect machine."""
        return self.code.scores(self.wanted)


def problems(target: Target, values: Floats, svm: Svm) -> Iterator[Problem]:
    """The machines that a label needs, for rows with these values. Numbers come standardised."""
    if not target.classes and svm.numbers == "regression":
        yield Problem(Code(np.ones((1, 1))), values[:, None], None, regression=True)
        return
    numbers, classes = np.empty(0), values.astype(np.int64)
    if not target.classes:
        numbers, classes = np.unique(values, return_inverse=True)
    count = len(target.classes) or len(numbers)
    if svm.multiclass == "pairs" or count == 2:
        signs = np.array([np.eye(count)[b] - np.eye(count)[a] for a, b in combinations(range(count), 2)])
    else:
        signs = 2 * np.eye(count) - 1
    votes = svm.multiclass == "pairs" and count > 2
    mix = signs / 2 if votes or count == 2 else np.eye(count)
    yield Problem(Code(mix, votes, tuple(map(float, numbers))), signs.T[classes], classes)
    if svm.ordered and target.ordered:
        ranks = (np.arange(count) - classes.mean()) / classes.std()
        yield Problem(Code(ranks[None, :]), ranks[classes, None], classes, regression=True)


def solve(
    kernel: Floats, asked: Sequence[Problem], rows: NDArray[np.int64], svm: Svm, cost: float
) -> list[tuple[Floats, Floats]]:
    """For each of a label's problems: the dual coefficients, rows by outputs, and the biases.

    `kernel` is among the problems' `rows`.
    """
    costs = np.full(len(rows), float(cost))
    if svm.balanced and asked[0].classes is not None:
        _, members, sizes = np.unique(asked[0].classes[rows], return_inverse=True, return_counts=True)
        costs *= len(rows) / (len(sizes) * sizes[members])
    wanted = np.hstack([problem.wanted[rows] for problem in asked])
    widths = [problem.wanted.shape[1] for problem in asked]
    regression = np.repeat([problem.regression for problem in asked], widths)
    if svm.loss == "squared" and not asked[0].code.votes:
        coefficients, biases = _least_squares(kernel, wanted, costs)
    else:
        coefficients, biases = np.zeros(wanted.shape), np.zeros(wanted.shape[1])
        for output, column in enumerate(wanted.T):
            used = np.arange(len(rows)) if regression[output] else np.flatnonzero(column)
            among = kernel if len(used) == len(rows) else kernel[np.ix_(used, used)]
            fitted = _one_output(among, column[used], costs[used], svm, regression[output])
            coefficients[used, output], biases[output] = fitted
    # A regression's score leaves out the training mean. Across folds that mean moves against the held-out
    # rows' values, and would hide a weak signal.
    biases[regression] = 0
    parts = np.split(np.arange(len(biases)), np.cumsum(widths)[:-1])
    return [(coefficients[:, part].astype(np.float32), biases[part]) for part in parts]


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
    """A least-squares SVM: one factorisation serves all outputs."""
    from scipy.linalg import cho_factor, cho_solve

    system = kernel + np.float32(1)
    system[np.diag_indices(len(system))] += np.maximum(1 / costs, 1e-3)
    factor = cho_factor(system.T, overwrite_a=True, check_finite=False)
    coefficients = cho_solve(factor, wanted.astype(system.dtype), check_finite=False)
    return coefficients, coefficients.sum(axis=0)
