"""Bayesian search over C and the n-grams' frequency limits, by shuffled cross-validation."""

from collections.abc import Sequence

import numpy as np
import optuna
from msgspec.structs import replace
from sklearn.metrics import f1_score

from synprofile.errors import log
from synprofile.features.family import Measures, Ngrams
from synprofile.features.gram import gram
from synprofile.features.weighting import AnyFamily, Block
from synprofile.learning.examples import Example, Target, deal_folds
from synprofile.learning.machine import Floats
from synprofile.learning.recipe import Recipe
from synprofile.learning.svm import problems, solve
from synprofile.parallel.batches import spread_sample
from synprofile.progress import progress

MIN_DF = (0.0, 0.001, 0.002, 0.004, 0.008, 0.016)
MAX_DF = (0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0)
MOST_DOCUMENTS = 4000
"""A larger collection is tuned on a sample."""


class _Bands:
    """A family's Gram matrix for any frequency limits, from one matrix for each band between limits."""

    def __init__(self, family: Ngrams, rows: Sequence[object]) -> None:
        block = Block.fit(replace(family, min_df=0, max_df=1), rows)  # type: ignore[arg-type]
        matrix, share = block.matrix(rows), block.statistics / len(rows)
        bands = np.searchsorted(MIN_DF, share, side="right") + np.searchsorted(MAX_DF, share) - 1
        self.grams = [gram(matrix[:, bands == band]) for band in range(len(MIN_DF) + len(MAX_DF) - 1)]
        self.weight = family.weight

    def kernel(self, low: int, high: int) -> Floats:
        products = np.sum(self.grams[low : len(MIN_DF) + high], axis=0)
        lengths = np.sqrt(np.diag(products)).clip(1e-9)
        return self.weight * products / lengths / lengths[:, None]


def tune(recipe: Recipe, examples: Sequence[Example], label: str, trials: int) -> Recipe:
    """The recipe with the settings of the best trial: by macro-F1, or for years by mean error."""
    marks = spread_sample([None] * len(examples), MOST_DOCUMENTS)
    examples = [example for example, mark in zip(examples, marks, strict=True) if mark]
    target = Target.of(label, [example.labels for example in examples])
    values = target.values if target.classes else target.values - target.values.mean()
    unit = 1.0 if target.classes else float(values.std())
    problem = next(problems(target, values / unit, replace(recipe.svm, numbers="regression")))
    folds = deal_folds(np.arange(len(examples)), [values], 5)
    fixed, bands = np.zeros((len(examples),) * 2, np.float32), {}
    for name, family in progress(recipe.features.items(), "preparing the search", "family"):
        rows = [example.sample.features[name] for example in examples]
        if isinstance(family, Measures):
            fixed += gram(Block.fit(family, rows).matrix(rows))
        else:
            bands[name] = _Bands(family, rows)

    def objective(trial: optuna.Trial) -> float:
        kernel = fixed.copy()
        for name, family_bands in bands.items():
            low = trial.suggest_int(f"{name} low", 0, len(MIN_DF) - 1)
            kernel += family_bands.kernel(low, trial.suggest_int(f"{name} high", 0, len(MAX_DF) - 1))
        if recipe.svm.kernel == "rbf":
            kernel = np.exp(recipe.svm.gamma * (2 * kernel - np.diag(kernel) - np.diag(kernel)[:, None]))
        cost, scores = trial.suggest_float("C", 0.01, 100, log=True), np.zeros(problem.truth().shape)
        for fold in np.unique(folds):
            train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            ((coefficients, bias),) = solve(kernel[np.ix_(train, train)], [problem], train, recipe.svm, cost)
            scores[test] = problem.code.scores(kernel[np.ix_(test, train)] @ coefficients + bias)
        if target.classes:
            return float(f1_score(values, scores.argmax(axis=1), average="macro"))
        return -float(np.abs(scores[:, 0] * unit - values).mean())

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    for _ in progress(range(trials), "tuning", "trial"):
        study.optimize(objective, n_trials=1)

    best = study.best_params
    features: dict[str, AnyFamily] = dict(recipe.features)
    chosen = [f"C = {best['C']:.3g}"]
    for name in bands:
        low, high = MIN_DF[best[f"{name} low"]], MAX_DF[best[f"{name} high"]]
        features[name] = replace(features[name], min_df=low, max_df=high)
        chosen.append(f"{name}: min_df = {low}, max_df = {high}")
    measure = "macro-F1" if target.classes else "mean error"
    log.info("best of %d trials, %s %.3f: %s", trials, measure, abs(study.best_value), "; ".join(chosen))
    return replace(recipe, features=features, svm=replace(recipe.svm, C=(best["C"],)))
