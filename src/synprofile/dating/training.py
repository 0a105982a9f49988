"""Training a dating model. The steps are those of learning/training.py, with three differences.

1. The SVMs learn from slices, and are calibrated and judged by whole documents (slices.py).
2. Copies, parts of a work and an author's documents stay in one fold (works.py).
3. Years are learnt as a timeline, and not as a line (timeline.py).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from synprofile.corpus.documents import Document
from synprofile.corpus.labels.kinds import labels_of
from synprofile.dating.baseline import Baseline
from synprofile.dating.large import lightened, prune, with_fewer_folds
from synprofile.dating.model import YEAR, DateModel, DateTarget
from synprofile.dating.neighbours import with_neighbours
from synprofile.dating.slices import ByDocument, document_numbers
from synprofile.dating.timeline import Timeline, cells_of, edges_of, wave_problems
from synprofile.dating.works import Grouping
from synprofile.features.sampling import Text
from synprofile.learning.arrays import Floats, Index, Mask
from synprofile.learning.base_learner import ScoredSvm
from synprofile.learning.calibration import HeldOut
from synprofile.learning.dataset import Dataset
from synprofile.learning.evidence import has_evidence, quality_of
from synprofile.learning.familiarity import COMMON_WORDS, familiarities, references_of
from synprofile.learning.model import LanguageModel
from synprofile.learning.predictor import Predictor
from synprofile.learning.recipe import Recipe
from synprofile.learning.stacking import Stacker
from synprofile.learning.targets import Target
from synprofile.learning.training import train_learners
from synprofile.parallel.workers import limited_threads
from synprofile.profiling.explanations import with_telling_features
from synprofile.profiling.reading import NO_PARSER

_STRANGE_SHARE = 0.02


@dataclass(frozen=True)
class Collection:
    """Dated documents, ready to be learnt from."""

    target: DateTarget
    documents: Sequence[Document]
    slices: Dataset
    slice_words: int | None
    grouping: Grouping
    texts: Sequence[Text]
    """Some of the slices, from which the most telling features are spelt."""
    parser_name: str

    def select(self, documents: Mask) -> "Collection":
        return replace(self, slices=self.slices.select(documents[document_numbers(self.slices)]))

    def by_document(self) -> ByDocument:
        numbers = document_numbers(self.slices)
        return ByDocument.of(
            self.slices, single=bool(np.median(np.unique(numbers, return_counts=True)[1]) > 1)
        )


def train(recipe: Recipe, collection: Collection, jobs: int | None = None) -> DateModel:
    slices, documents, grouping = collection.slices, collection.by_document(), collection.grouping
    dataset, numbers, lang = documents.dataset, document_numbers(slices), slices.examples[0].lang
    labels = labels_of([example.labels for example in dataset.examples])
    groups = grouping.groups[numbers]
    targets = {
        label.name: with_fewer_folds(
            Target.of(label, slices, groups, recipe), slices.whole, groups[slices.owners]
        )
        for label in labels
    }
    edges = None
    if recipe.timeline and (year := targets.get(YEAR)) and year.deviation:
        years = dataset.values(year.label)[dataset.whole]
        edges = edges_of(years[~np.isnan(years)])
        targets[YEAR] = replace(
            year, ask=lambda _, values, __: wave_problems(year.origin + year.deviation * values, edges)
        )
    light, works = lightened(recipe, len(slices.examples)), grouping.works[numbers]
    prune(light, slices, works[slices.owners])
    families, svms = train_learners(light, slices, list(targets.values()), works, jobs)

    with limited_threads(1):  # These matrices are too small to share between threads.
        everything = np.ones(len(slices.owners), bool)
        references = references_of(slices, everything, works[slices.owners], recipe)
        usual = max(1, int(np.median(dataset.lengths[dataset.whole])))
        ratios = documents.mean(
            familiarities(references, slices.features.get(COMMON_WORDS, ()), slices.tokens)
        )
        curve = _certainty_curve(recipe, ratios[dataset.whole])
        model = LanguageModel(families[lang], {}, len(dataset.examples), usual, references, curve)
        lengths = (*recipe.excerpts, *filter(None, [collection.slice_words]))
        cases = grouping.cases[documents.numbers]
        stacker = Stacker(
            structs.replace(recipe, excerpts=lengths), dataset, cases, lang, model, ratios, None
        )
        predictors, timeline = {}, None
        for name, target in targets.items():
            target = replace(
                target, values=documents.first(target.values), held_out=documents.first(target.held_out)
            )
            scored = [
                (place, replace(svm, scores=documents.mean(svm.scores))) for place, svm in svms[lang, name]
            ]
            if scored and recipe.calibration == "balanced" and recipe.svm.multiclass == "rest":
                scored = with_neighbours(target, scored, dataset.whole)
            predictors[name] = stacker.predictor(target, scored)
            if name == YEAR and edges is not None and predictors[name].svms:
                predictors[name], timeline = _with_timeline(
                    predictors[name], target, scored, dataset, cases, edges
                )
    model = with_telling_features(replace(model, predictors=predictors), collection.texts)
    label = predictors[collection.target].label
    baseline = Baseline.of(slices, documents, label) if label.classes else None
    return DateModel(
        recipe,
        "bundled",
        NO_PARSER,
        lang,
        collection.target,
        model,
        baseline,
        timeline,
        collection.slice_words,
    )


def _certainty_curve(recipe: Recipe, ratios: Floats) -> tuple[tuple[float, float], ...]:
    """The recipe's curve, lowered in a mixed collection until nearly all its own documents are familiar."""
    if not ratios.size:
        return recipe.familiarity
    factor = min(
        1.0, float(np.quantile(ratios.max(axis=1), _STRANGE_SHARE)) / (recipe.familiarity[-1][0] or 1)
    )
    return tuple((familiarity * factor, certainty) for familiarity, certainty in recipe.familiarity)


def _with_timeline(
    line: Predictor,
    target: Target,
    scored: list[tuple[int, ScoredSvm]],
    dataset: Dataset,
    cases: Index,
    edges: Floats,
) -> tuple[Predictor, Timeline]:
    """The timeline, and the year's predictor with the timeline's quality.

    That predictor is a line through the first wave. It gives the base rate and the most telling features.
    """
    rows, folds = np.nonzero(target.held_out[:, : target.folds])
    years, whole, persons = (
        dataset.values(target.label)[rows],
        dataset.whole[rows],
        cases[dataset.owners[rows]],
    )
    scores = np.stack([svm.scores[rows, folds] for _, svm in scored], axis=1)
    data = HeldOut(scores, cells_of(years, edges), dataset.lengths[rows], persons, np.ones(len(rows)), whole)
    knots, medians = line.calibrator.knots, np.zeros(len(rows))
    # The timelines that are judged are held out too, or a few documents could fit one to noise.
    for test in (persons % 3 == part for part in np.unique(persons % 3)):
        fitted = Timeline.fit(data if test.all() else data[~test], edges, knots)
        medians[test] = fitted.quantiles(fitted.probabilities(scores[test], data.lengths[test]))[:, 0]
    judged, guesses = replace(data, truth=years[:, None])[whole], medians[whole, None]
    quality = quality_of(guesses, judged, has_evidence(guesses, judged), 1.0)
    return replace(line, quality=quality, checks=[]), Timeline.fit(data, edges, knots)
