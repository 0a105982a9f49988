"""Training one base learner: a vocabulary, and for each label a selection and SVMs, with held-out scores."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from synprofile.features.keys import locate
from synprofile.features.selection import association, selection_of
from synprofile.features.weighting import FittedFamily
from synprofile.learning.arrays import Floats, Index, Mask
from synprofile.learning.dataset import Dataset
from synprofile.learning.kernel import KernelSolver
from synprofile.learning.linear import LinearSolver
from synprofile.learning.recipe import BaseLearner, Recipe
from synprofile.learning.solver import Solution, Solver, Task
from synprofile.learning.svm import FamilyWeights, FittedSvm, OutputCode, Problem
from synprofile.learning.targets import Target, balanced_weights

GRAM_ROWS = 1200
"""Up to this many examples, the Gram matrix is faster than conjugate gradients."""


@dataclass(frozen=True)
class ScoredSvm:
    """A final SVM, and the scores of its twins that were trained on each split."""

    by_language: dict[str, FittedSvm]
    """They differ in their bias alone."""
    scores: Floats
    """The dataset's rows by splits by classes. It is 0 for rows that this learner doesn't cover."""


class BaseLearnerTrainer:
    """Holds the vocabulary of some examples, and the solver that all of their labels share."""

    def __init__(
        self,
        recipe: Recipe,
        learner: BaseLearner,
        dataset: Dataset,
        chosen: Mask,
        persons: Index,
        threads: int,
    ) -> None:
        self._recipe, self._rows = recipe, chosen[dataset.owners]
        self._data = data = dataset.select(chosen, learner.features)
        self._learnable = data.whole | recipe.svm.learn_excerpts
        writers, pooled = persons[dataset.owners[self._rows]], np.isin(data.corpora, recipe.pooled_corpora)
        files = np.bincount(writers[data.whole])[writers]
        self._row_weights = files**-0.5 if recipe.corpora else np.ones(len(files))
        self.families = {
            name: FittedFamily.fit(recipe.features[name], counts, data.whole, writers, pooled)
            for name, counts in data.features.items()
        }
        self._solver: Solver
        if recipe.svm.needs_kernel or len(data.examples) <= (recipe.svm.gram_rows or GRAM_ROWS):
            solver = KernelSolver(self.families, data.features, data.languages, self._learnable, recipe.svm)
            self._solver = solver
        else:
            self._solver = LinearSolver(self.families, data.features, data.languages, recipe.svm, threads)

    def train(self, target: Target) -> Iterator[ScoredSvm]:
        values, svm = target.values[self._rows], self._recipe.svm
        known = ~np.isnan(values)
        if len(np.unique(values[known])) < 2:
            return
        asked = [_padded(problem, known) for problem in target.ask(target.label, values[known], svm)]
        held_out = target.held_out[self._rows]
        trained = np.column_stack([~held_out, known]) & (known & self._learnable)[:, None]
        costs = self._costs(asked[0], trained)
        solutions = self._solver.solve(Task(asked, costs, self._selections(asked[0], costs)))

        # Each problem takes the C whose scores follow the truth best in the folds of people.
        rows, splits = np.nonzero(held_out[:, : target.folds] & self._learnable[:, None])
        start, count = 0, int(np.sum(known & self._data.whole))
        for problem in asked:
            outputs = slice(start, start := start + problem.wanted.shape[1])
            scores = [problem.code.scores(solution.outputs[:, :-1, outputs]) for solution in solutions]
            truth = problem.code.scores(problem.wanted[rows])
            agreements = np.array([_agreement(found[rows, splits], truth) for found in scores])
            if problem.regression and svm.ranks:
                # A small C shrinks the scores, which few people can't restore, so it must win clearly.
                agreements -= np.less(svm.C, max(svm.C)) * 0.5 / np.sqrt(count)
            best = int(agreements.argmax())
            everywhere = np.zeros((len(self._rows), *scores[best].shape[1:]), np.float32)
            everywhere[self._rows] = scores[best]
            yield ScoredSvm(_fitted(solutions[best], outputs, problem.code, svm.C[best], count), everywhere)

    def _costs(self, problem: Problem, trained: Mask) -> Floats:
        """Rows by splits. Balanced classes have equal weight, and so within each corpus if it is named.

        Among named corpora, a person's n files also weigh √n together, and not n.
        """
        costs = trained.astype(float)
        if self._recipe.svm.balanced and problem.classes is not None:
            corpora = self._data.corpora if self._recipe.corpora else np.zeros(len(costs))
            for column, rows in zip(costs.T, trained.T, strict=True):
                column[rows] = balanced_weights(problem.classes[rows], corpora[rows])
        return costs * self._row_weights[:, None]

    def _selections(self, problem: Problem, costs: Floats) -> dict[str, np.ndarray]:
        """For each split, the columns' chi-square on its whole training texts alone."""
        targets = problem.wanted
        if problem.classes is not None:
            classes = np.unique(problem.classes)
            targets = problem.classes[:, None] == classes[int(len(classes) == 2) :]
        weights = (costs if self._recipe.corpora else costs > 0) * self._data.whole[:, None].astype(float)
        selections = {}
        for name, fitted in self.families.items():
            if setting := fitted.family.selection(fitted.size):
                counts = self._data.features[name]
                scores = association(counts, targets, weights)[locate(counts.keys, fitted.keys)[1]]
                selections[name] = selection_of(scores, *setting)
        return selections


def _padded(problem: Problem, known: Mask) -> Problem:
    """The problem over all rows. Those without the label repeat the row before, and are never trained on."""
    places = (np.cumsum(known) - 1).clip(0)
    classes = None if problem.classes is None else problem.classes[places]
    return replace(problem, wanted=problem.wanted[places], classes=classes)


def _fitted(
    solution: Solution, outputs: slice, code: OutputCode, cost: float, examples: int
) -> dict[str, FittedSvm]:
    parts = {
        name: FamilyWeights(
            p.selection, None if p.weights is None else p.weights[:, outputs].copy(), p.support
        )
        for name, p in solution.parts.items()
    }
    rbf = solution.rbf and replace(solution.rbf, coefficients=solution.rbf.coefficients[:, outputs].copy())
    return {
        lang: FittedSvm(0, code, cost, examples, parts, bias[outputs], rbf)
        for lang, bias in solution.biases.items()
    }


def _agreement(scores: Floats, truth: Floats) -> float:
    """Correlation, which ignores the scores' scale, as calibration will set that."""
    if not len(scores):
        return 0.0
    scores, truth = scores - scores.mean(axis=0), truth - truth.mean(axis=0)
    return float((scores * truth).sum() / (np.linalg.norm(scores) * np.linalg.norm(truth) + 1e-12))
