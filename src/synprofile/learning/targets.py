"""A label as the learners see it: a number for each row, and which rows each split holds out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from synprofile.corpus.labels.kinds import Label
from synprofile.learning.arrays import Floats, Index, Mask
from synprofile.learning.dataset import Dataset
from synprofile.learning.folds import deal_folds
from synprofile.learning.recipe import Recipe, Svm
from synprofile.learning.svm import Problem, problems

ENOUGH_HELD_OUT = 4000
"""Once this many people of each language and corpus were held out, the other folds would add nothing."""


@dataclass(frozen=True)
class Target:
    label: Label
    values: Floats
    """Each row's class index or standardised number, and NaN where it is unknown."""
    origin: float
    deviation: float
    """A number is `origin + deviation * value`."""
    held_out: Mask
    """Rows by splits: first the folds of people, then each corpus in `unseen`."""
    unseen: list[str]
    ask: Callable[[Label, Floats, Svm], Iterator[Problem]] = problems
    """What the SVMs are asked to learn about the values."""

    @classmethod
    def of(cls, label: Label, dataset: Dataset, persons: Index, recipe: Recipe) -> "Target":
        values, whole = dataset.values(label), dataset.whole
        known = ~np.isnan(values)
        origin, deviation = 0.0, 1.0
        if not label.classes:
            origin, deviation = float(np.nanmean(values[whole])), float(np.nanstd(values[whole]))
            values = (values - origin) / (deviation or 1)

        corpora = dataset.corpora if recipe.corpora else np.full(len(values), "")
        groups = np.char.add(dataset.languages, corpora)
        folds = deal_folds(persons, [groups[whole], values[whole]], recipe.folds)[dataset.owners]
        writers = persons[dataset.owners]
        fewest = min(len(np.unique(writers[known & (groups == group)])) for group in set(groups[known]))
        count = min(recipe.folds, -(-ENOUGH_HELD_OUT * recipe.folds // fewest))
        named = sorted(set(corpora[known].tolist()))
        unseen = [name for name in named if name not in recipe.pooled_corpora] if named[1:] else []
        splits = [folds == fold for fold in range(count)] + [corpora == name for name in unseen]
        return cls(label, values, origin, deviation, np.column_stack(splits) & known[:, None], unseen)

    @property
    def folds(self) -> int:
        return self.held_out.shape[1] - len(self.unseen)


def balanced_weights(classes: np.ndarray, groups: np.ndarray) -> Floats:
    """n / (k · n_class) within each group of n rows and k classes, as scikit-learn's "balanced" has it."""
    weights = np.ones(len(classes))
    for group in np.unique(groups):
        rows = groups == group
        _, members, sizes = np.unique(classes[rows], return_inverse=True, return_counts=True)
        weights[rows] = rows.sum() / (len(sizes) * sizes[members])
    return weights
