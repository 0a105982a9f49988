"""Bayesian search over C and the n-grams' frequency limits, by shuffled cross-validation."""

import numpy as np
import optuna
from msgspec.structs import replace
from sklearn.metrics import f1_score

from synprofile.corpus.labels.kinds import Label
from synprofile.errors import log
from synprofile.features.counts import CountMatrix
from synprofile.features.family import Measures, Ngrams
from synprofile.features.weighting import AnyFamily, FittedFamily
from synprofile.learning.arrays import Floats, Index
from synprofile.learning.dataset import Dataset
from synprofile.learning.folds import deal_folds
from synprofile.learning.gram import gram
from synprofile.learning.kernel import dual_solution
from synprofile.learning.recipe import Recipe
from synprofile.learning.solver import Task
from synprofile.learning.svm import problems
from synprofile.learning.targets import balanced_weights
from synprofile.progress import progress

MIN_DF = (0.0, 0.001, 0.002, 0.004, 0.008, 0.016)
MAX_DF = (0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0)
MOST_DOCUMENTS = 4000
"""A larger collection is tuned on a sample."""


class _Bands:
    """A family's Gram matrix for any frequency limits, from one matrix for each band between limits."""

    def __init__(self, family: Ngrams, counts: CountMatrix) -> None:
        fitted = FittedFamily.fit(replace(family, min_df=0, max_df=1), counts)  # type: ignore[arg-type]
        matrix, share = fitted.transform(counts), fitted.statistics / len(counts)
        bands = np.searchsorted(MIN_DF, share, side="right") + np.searchsorted(MAX_DF, share) - 1
        self.grams = [gram(matrix[:, bands == band]) for band in range(len(MIN_DF) + len(MAX_DF) - 1)]
        self.weight = family.weight

    def kernel(self, low: int, high: int) -> Floats:
        products = np.sum(self.grams[low : len(MIN_DF) + high], axis=0)
        lengths = np.sqrt(np.diag(products)).clip(1e-9)
        return self.weight * products / lengths / lengths[:, None]


def tune(recipe: Recipe, dataset: Dataset, groups: Index, name: str, trials: int) -> Recipe:
    """The recipe with the settings of the best trial: by macro-F1, or for years by mean error.

    `groups` numbers the documents that belong in one fold.
    """
    rows = dataset.whole & (dataset.owners % -(-len(dataset.examples) // MOST_DOCUMENTS) == 0)
    target = Label.of(name, [example.labels for example in dataset.examples])
    values = dataset.values(target)[rows]
    values = values if target.classes else values - values.mean()
    unit = 1.0 if target.classes else float(values.std())
    problem = next(problems(target, values / unit, replace(recipe.svm, numbers="regression")))
    task, balanced = Task([problem], np.empty(0), {}), recipe.svm.balanced and target.classes
    costs = balanced_weights(values, np.zeros(len(values))) if balanced else np.ones(len(values))
    folds = deal_folds(groups[dataset.owners[rows]], [values], 5)
    fixed, bands = np.zeros((len(values),) * 2, np.float32), {}
    for name, family in progress(recipe.features.items(), "preparing the search", "family"):
        counts = dataset.features[name].select(rows)
        if isinstance(family, Measures):
            fixed += gram(FittedFamily.fit(family, counts).transform(counts))
        else:
            bands[name] = _Bands(family, counts)

    def objective(trial: optuna.Trial) -> float:
        kernel = fixed.copy()
        for name, family_bands in bands.items():
            low = trial.suggest_int(f"{name} low", 0, len(MIN_DF) - 1)
            kernel += family_bands.kernel(low, trial.suggest_int(f"{name} high", 0, len(MAX_DF) - 1))
        if recipe.svm.kernel == "rbf":
            kernel = np.exp(recipe.svm.gamma * (2 * kernel - np.diag(kernel) - np.diag(kernel)[:, None]))
        cost, scores = (
            trial.suggest_float("C", 0.01, 100, log=True),
            np.zeros(problem.code.scores(problem.wanted).shape),
        )
        for fold in np.unique(folds):
            train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            among = kernel[np.ix_(train, train)]
            coefficients, bias = dual_solution(among, task, train, cost * costs[train], recipe.svm)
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
