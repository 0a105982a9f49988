"""Training from start to end. This file tells the whole story, and the others in the package hold the steps.

1. Each label becomes a target, and the people are dealt into folds (targets.py).
2. Each base learner fixes its vocabulary. For each label it selects features by chi-square and fits SVMs:
   once on everyone, and once without each fold, which gives every row a held-out score (base_learner.py).
3. For each language, the training corpora are described, to tell how familiar a text is (familiarity.py).
4. For each label and language, the held-out scores are stacked and calibrated, and then judged for
   evidence (stacking.py), for each genre if the recipe names several (genres.py).
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from synprofile.corpus.labels.kinds import labels_of
from synprofile.features.weighting import FittedFamily
from synprofile.learning.arrays import Index, Mask
from synprofile.learning.base_learner import BaseLearnerTrainer, ScoredSvm
from synprofile.learning.dataset import Dataset
from synprofile.learning.familiarity import COMMON_WORDS, familiarities, references_of
from synprofile.learning.genres import share_evidence
from synprofile.learning.model import LanguageModel
from synprofile.learning.recipe import GENRE_PEOPLE, BaseLearner, Recipe
from synprofile.learning.stacking import HeldOutEstimates, Stacker
from synprofile.learning.targets import Target
from synprofile.parallel.workers import limited_threads, process_count
from synprofile.progress import progress


def learn(
    recipe: Recipe,
    dataset: Dataset,
    persons: Index,
    jobs: int | None = None,
    observe: Callable[[HeldOutEstimates], None] | None = None,
) -> dict[str, LanguageModel]:
    """A model for each language.

    `persons` numbers the examples' writers. `observe` is shown each label's held-out estimates.
    """
    labels = labels_of([example.labels for example in dataset.examples])
    targets = [Target.of(label, dataset, persons, recipe) for label in labels]
    families, svms = train_learners(recipe, dataset, targets, persons, jobs)
    return stack_learners(recipe, dataset, targets, persons, families, svms, observe)


def stack_learners(
    recipe: Recipe,
    dataset: Dataset,
    targets: list[Target],
    persons: Index,
    families: dict[str, list[dict[str, FittedFamily]]],
    svms: dict[tuple[str, str], list[tuple[int, ScoredSvm]]],
    observe: Callable[[HeldOutEstimates], None] | None = None,
) -> dict[str, LanguageModel]:
    """Each language's model, from what `train_learners` gave."""
    models = {}
    with limited_threads(1):  # These matrices are too small to share between threads.
        for lang in np.unique(dataset.languages).tolist():
            rows = dataset.languages == lang
            usual = max(1, int(np.median(dataset.lengths[rows & dataset.whole])))
            references = references_of(dataset, rows, persons[dataset.owners], recipe)
            count = int(np.sum(rows & dataset.whole))
            model = LanguageModel(families[lang], {}, count, usual, references, recipe.familiarity)
            ratios = familiarities(references, dataset.features.get(COMMON_WORDS, ()), dataset.tokens)
            stacker = Stacker(recipe, dataset, persons, lang, model, ratios, observe)
            predictors = {
                target.label.name: stacker.predictor(target, svms[lang, target.label.name])
                for target in targets
                if not np.isnan(target.values[rows]).all()
            }
            models[lang] = replace(model, predictors=predictors)
    share_evidence(models)
    return models


def train_learners(
    recipe: Recipe, dataset: Dataset, targets: list[Target], persons: Index, jobs: int | None = None
) -> tuple[dict[str, list[dict[str, FittedFamily]]], dict[tuple[str, str], list[tuple[int, ScoredSvm]]]]:
    """Each language's vocabularies, and by language and label each SVM after the place of its vocabulary."""
    families: dict[str, list[dict[str, FittedFamily]]] = defaultdict(list)
    svms: dict[tuple[str, str], list[tuple[int, ScoredSvm]]] = defaultdict(list)
    with limited_threads(jobs):
        for learner, chosen, taught in progress(
            list(_assign(recipe, dataset, targets)), "training", "learner"
        ):
            trainer = BaseLearnerTrainer(recipe, learner, dataset, chosen, persons, process_count(jobs))
            for target in taught:
                for svm in trainer.train(target):
                    for lang in svm.by_language:
                        svms[lang, target.label.name].append((len(families[lang]), svm))
            for lang in np.unique(dataset.languages[dataset.whole][chosen]).tolist():
                families[lang].append(trainer.families)
            del trainer
    return families, svms


def _assign(
    recipe: Recipe, dataset: Dataset, targets: list[Target]
) -> Iterator[tuple[BaseLearner, Mask, list[Target]]]:
    """Each base learner with the examples that it is trained on, and the labels that it learns from them.

    Labels share a vocabulary and a solver, except those that only a minority has. In a private model a label
    with any gaps has its own, or a weight could rest on fewer people than `min_count`.
    """
    languages, corpora = dataset.languages[dataset.whole], dataset.corpora[dataset.whole]
    for learner in recipe.base_learners:
        for pool in [languages] if learner.shared else np.unique(languages):
            members = languages == pool
            by_examples: dict[bytes, list[Target]] = {}
            for target in targets:
                known = members & ~np.isnan(target.values[dataset.whole])
                if learner.genre:
                    within = known & np.isin(
                        corpora,
                        [n for n, c in recipe.corpora.items() if c.genre == learner.genre and not c.pooled],
                    )
                    if GENRE_PEOPLE <= within.sum() < known.sum():
                        by_examples.setdefault(within.tobytes(), []).append(target)
                    continue
                apart = recipe.private or 2 * known.sum() < members.sum()
                if known.any():
                    by_examples.setdefault((known if apart else members).tobytes(), []).append(target)
            for chosen, taught in by_examples.items():
                yield learner, np.frombuffer(chosen, bool), taught
