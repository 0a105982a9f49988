"""Cross-validation, in which everything that learns is trained anew for each fold."""

from collections.abc import Callable

import numpy as np

from synprofile.corpus.labels.kinds import labels_of
from synprofile.errors import SynprofileError
from synprofile.evaluation.outcomes import Outcome, best
from synprofile.learning.arrays import Index, Mask
from synprofile.learning.dataset import Dataset
from synprofile.learning.folds import deal_folds
from synprofile.learning.model import Assessment, LanguageModel, Scores
from synprofile.progress import progress


def folds_of(dataset: Dataset, groups: Index, count: int) -> Index:
    """Each example's fold. A group stays in one, and folds are balanced by language and the first labels."""
    if (people := len(np.unique(groups))) < count:
        raise SynprofileError(f"{count} folds need {count} people or documents, and there are {people}")
    rows = [example.labels for example in dataset.examples]
    strata = [label.encode(rows) for label in labels_of(rows)[:2]]
    return deal_folds(groups, [dataset.languages[dataset.whole], *strata], count, seed=1)


def cross_validate(folds: Index, persons: Index, run: Callable[[Mask], list[Outcome]]) -> list[Outcome]:
    """An outcome for each example, in order. `run` trains on the marked ones, and predicts the rest."""
    outcomes = {}
    for fold in progress(np.unique(folds).tolist(), "folds", "fold"):
        for row, outcome in zip(np.flatnonzero(folds == fold).tolist(), run(folds != fold), strict=True):
            outcome.person, outcome.fold = int(persons[row]), fold + 1
            outcomes[row] = outcome
    return [outcomes[row] for row in sorted(outcomes)]


def outcomes_of(
    dataset: Dataset, model: LanguageModel, assess: Callable[[Scores], list[Assessment]], sizes: Index
) -> list[Outcome]:
    """The outcomes of one language's examples, each with those of its excerpts. `sizes` is by row."""
    return assessed_outcomes(
        dataset, assess(model.scores(dataset.features, dataset.lengths, dataset.tokens)), sizes
    )


def assessed_outcomes(dataset: Dataset, assessments: list[Assessment], sizes: Index) -> list[Outcome]:
    outcomes = [Outcome(example.id, example.lang, example.labels) for example in dataset.examples]
    for owner, whole, size, found in zip(
        dataset.owners, dataset.whole, sizes.tolist(), assessments, strict=True
    ):
        outcome = outcomes[owner]
        if whole:
            outcome.estimates, outcome.predicted, outcome.size = found.estimates, best(found.estimates), size
        else:
            outcome.shorter.append((size, best(found.estimates)))
    return outcomes
