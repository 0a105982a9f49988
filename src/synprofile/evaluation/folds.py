"""Cross-validation, in which everything that learns is trained anew for each fold."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from synprofile.errors import SynprofileError
from synprofile.evaluation.outcomes import Outcome
from synprofile.learning.examples import Example, Target, deal_folds, label_names
from synprofile.progress import progress


def cross_validate(
    examples: Sequence[Example],
    persons: NDArray[np.int64],
    count: int,
    run: Callable[[list[Example], list[Example]], list[Outcome]],
    shuffled: bool = False,
) -> list[Outcome]:
    """`run` trains on its first list and predicts its second. `shuffled` ignores who wrote what."""
    groups = np.arange(len(examples)) if shuffled else persons
    if (people := len(np.unique(groups))) < count:
        raise SynprofileError(f"{count} folds need {count} people or documents, and there are {people}")
    labels = [example.labels for example in examples]
    strata = [Target.of(name, labels).values for name in label_names(labels)[:2]]
    folds = deal_folds(groups, [np.array([example.lang for example in examples]), *strata], count, seed=1)
    outcomes = []
    for fold in progress(range(count), "shuffled folds" if shuffled else "folds", "fold"):
        train, test = np.flatnonzero(folds != fold).tolist(), np.flatnonzero(folds == fold).tolist()
        for row, outcome in zip(
            test, run([examples[i] for i in train], [examples[i] for i in test]), strict=True
        ):
            outcome.person = int(persons[row])
            outcomes.append(outcome)
    return outcomes
