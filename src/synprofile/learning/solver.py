"""What the two SVM solvers are given, and what they give back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from synprofile.learning.arrays import Floats
from synprofile.learning.svm import FamilyWeights, Problem, Rbf


@dataclass(frozen=True)
class Task:
    """One label's SVMs, to be fitted once for each split of the rows. The last split is the final fit."""

    problems: Sequence[Problem]
    costs: Floats
    """Rows by splits: each row's weight in the loss, and 0 for a row that isn't trained on."""
    selections: Mapping[str, np.ndarray]
    """For each family that selects: columns by splits."""

    @property
    def wanted(self) -> Floats:
        """Rows by the outputs of all the problems."""
        return np.hstack([problem.wanted for problem in self.problems])

    @property
    def regression(self) -> np.ndarray:
        """Which outputs are regressions.

        Their scores leave out the training mean. Across folds that mean moves against the held-out rows'
        values, and would hide a weak signal.
        """
        return np.concatenate([np.full(p.wanted.shape[1], p.regression) for p in self.problems])


@dataclass(frozen=True)
class Solution:
    """A task's SVMs for one value of C."""

    outputs: Floats
    """Rows by splits by outputs."""
    parts: dict[str, FamilyWeights]
    """The final fit's."""
    biases: dict[str, Floats]
    """The final fit's, by language. Vectors are centred on their language's mean in training, so that a
    language itself predicts nothing, and that mean is part of the bias."""
    rbf: Rbf | None = None


class Solver(Protocol):
    def solve(self, task: Task) -> list[Solution]:
        """A solution for each of the recipe's values of C."""
