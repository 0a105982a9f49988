"""Which features a model leans on, overall and for one text, in readable form."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from synprofile.features.family import Measures, Ngrams
from synprofile.features.passage import Passage
from synprofile.features.sampling import Text
from synprofile.features.syntactic import Syntactic
from synprofile.features.weighting import FittedFamily
from synprofile.learning.arrays import Floats
from synprofile.learning.model import LanguageModel
from synprofile.learning.predictor import Estimate, Feature, Predictor
from synprofile.parsing.trees import RELATIONS, TAGS
from synprofile.profiling.reading import Sample, score

PER_FAMILY = 6

Place = tuple[int, str]
"""A base learner's number and a family's name."""
Choice = dict[Place, dict[int, float]]
"""Some columns of each family, with their weights."""


@dataclass(frozen=True)
class Sentence:
    """A parsed sentence in which a syntactic n-gram occurs."""

    words: list[str]
    tags: list[str]
    relations: list[str]
    heads: list[int]
    marked: list[int]
    """The n-gram's words, from 0."""


@dataclass(frozen=True)
class Reason:
    feature: Feature
    sentence: Sentence | None = None


@dataclass(frozen=True)
class Explanation:
    """Weights are log odds for the estimated class against `rival`; for a number, they are in its units."""

    rival: str | None
    totals: dict[str, float]
    """The sum over all the features of each family."""
    reasons: list[Reason]


def explain(
    model: LanguageModel,
    texts: Sequence[Text],
    samples: Sequence[Sample],
    estimates: dict[str, Estimate],
    certainty: float = 1.0,
) -> dict[str, Explanation]:
    """For each label with evidence, the features that moved it most, averaged over an author's slices."""
    contrasts = {
        label: _contrast(estimate)
        for label, estimate in estimates.items()
        if estimate.evidence and label in model.predictors
    }
    scores = score(model, samples).averaged(np.zeros(1, int))
    context = model.context(scores.familiarities, scores.lengths, certainty)
    sums: dict[str, dict[Place, Floats]] = {label: {} for label in contrasts}
    levels: dict[Place, Floats] = {}
    for sample in samples:
        vectors = model.vectors({name: [counts] for name, counts in sample.features.items()})
        for place, fitted in _families(model).items():
            if isinstance(fitted.family, Measures):
                levels[place] = levels.get(place, 0) + vectors[place[0]][place[1]].toarray()[0]
        for label, (_, direction) in contrasts.items():
            predictor = model.predictors[label]
            weights = predictor.calibrator.weights_at(context.lengths)[0] * predictor.tempering(context)[0]
            for svm, weight in zip(predictor.svms, weights / len(samples), strict=True):
                towards = predictor.towards(svm, direction) * weight
                for name, row in svm.contributions(
                    model.families[svm.learner], vectors[svm.learner], towards
                ):
                    total = sums[label].setdefault((svm.learner, name), np.zeros(row.shape[1], np.float32))
                    total[row.indices] += row.data
    strongest = {label: {p: _strongest(v, np.abs(v)) for p, v in by.items()} for label, by in sums.items()}
    spelt = _spell(model, strongest.values(), texts, levels)
    explanations = {}
    for label, parts in sums.items():
        totals: dict[str, float] = defaultdict(float)
        for (_, name), values in parts.items():
            totals[name] += float(values.sum())
        explanations[label] = Explanation(
            contrasts[label][0], dict(totals), _reasons(strongest[label], spelt)
        )
    return explanations


def with_telling_features(model: LanguageModel, texts: Sequence[Text]) -> LanguageModel:
    """The model with each label's most telling features, spelt from the texts in which they occur.

    A weight counts by how much its column varies, so that a heavy one on a rarity doesn't lead.
    """
    spreads = {place: f.family.spreads(f.statistics, f.size) for place, f in _families(model).items()}
    strongest = {}
    for label, predictor in model.predictors.items():
        for side, direction in _sides(predictor).items():
            slopes: dict[Place, Floats] = {}
            for svm, weight in zip(predictor.svms, predictor.calibrator.weights[-1], strict=True):
                for name, part in svm.parts.items():
                    place, towards = (svm.learner, name), predictor.towards(svm, direction) * weight
                    spread = spreads[place] if part.selection is None else spreads[place] * part.selection
                    slopes[place] = slopes.get(place, 0) + svm.slopes(name, towards) * spread
            strongest[label, side] = {place: _strongest(values, values) for place, values in slopes.items()}
    spelt = _spell(model, strongest.values(), texts, {})
    telling: dict[str, dict[str, list[Feature]]] = defaultdict(dict)
    for (label, side), top in strongest.items():
        telling[label][side] = [reason.feature for reason in _reasons(top, spelt)]
    predictors = {label: replace(p, telling=telling[label]) for label, p in model.predictors.items()}
    return replace(model, predictors=predictors)


def _families(model: LanguageModel) -> dict[Place, FittedFamily]:
    return {(learner, name): f for learner, own in enumerate(model.families) for name, f in own.items()}


def _contrast(estimate: Estimate) -> tuple[str | None, Floats]:
    if estimate.probabilities is None:
        return None, np.ones(1)
    classes = list(estimate.probabilities)
    rival = max((name for name in classes if name != estimate.best), key=estimate.probabilities.__getitem__)
    return rival, np.array([(name == estimate.best) - (name == rival) for name in classes], float)


def _sides(predictor: Predictor) -> dict[str, Floats]:
    if not predictor.svms:
        return {}
    if predictor.scale:
        return {"lower": -np.ones(1), "higher": np.ones(1)}
    count = len(predictor.base_rates)
    return dict(zip(predictor.base_rates, (count * np.eye(count) - 1) / (count - 1), strict=True))


def _strongest(weights: Floats, strengths: Floats) -> dict[int, float]:
    """The weights of the few columns with the greatest strength above 0."""
    places = np.flatnonzero(strengths > 0)
    if len(places) > PER_FAMILY:
        places = places[np.argpartition(-strengths[places], PER_FAMILY)[:PER_FAMILY]]
    return dict(zip(places.tolist(), weights[places].tolist(), strict=True))


def _reasons(choice: Choice, spelt: dict[tuple[Place, int], Reason]) -> list[Reason]:
    reasons = [
        replace(reason, feature=replace(reason.feature, weight=weight))
        for place, weights in choice.items()
        for column, weight in weights.items()
        if (reason := spelt.get((place, column)))
    ]
    return sorted(reasons, key=lambda reason: -abs(reason.feature.weight))


def _spell(
    model: LanguageModel, choices: Iterable[Choice], texts: Sequence[Text], levels: dict[Place, Floats]
) -> dict[tuple[Place, int], Reason]:
    """`levels` has a text's measures, so that those below the average can be called low."""
    wanted: dict[Place, set[int]] = defaultdict(set)
    for choice in choices:
        for place, columns in choice.items():
            wanted[place].update(columns)
    spelt: dict[tuple[Place, int], Reason] = {}
    for place, chosen in wanted.items():
        fitted = model.families[place[0]][place[1]]
        family = fitted.family
        if isinstance(family, Measures):
            for column in chosen:
                level = "low" if place in levels and levels[place][column] < 0 else "high"
                spelt[place, column] = Reason(Feature(place[1], level, family.names()[column], 0))
            continue
        missing = {int(fitted.keys[column]): column for column in chosen}
        for passage in filter(None, (text.view(family) for text in texts)):
            if not missing:
                break
            for key, reason in _find(family, place[1], passage.bare(), sorted(missing)):
                if key in missing:
                    spelt[place, missing.pop(key)] = reason
    return spelt


def _find(family: Ngrams, name: str, passage: Passage, keys: list[int]) -> Iterable[tuple[int, Reason]]:
    for found in family.listing(passage, np.array(keys, np.uint64)):
        sentences: list[Sentence | None] = [None] * len(found.keys)
        if isinstance(family, Syntactic):
            words, _ = family.layout(passage, found.run.size, found.occurrences)
            sentences = [_sentence(passage, row) for row in words.tolist()]
        for key, text, sentence in zip(found.keys.tolist(), found.ngrams, sentences, strict=True):
            yield key, Reason(Feature(name, found.run.type, text, 0), sentence)


def _sentence(passage: Passage, marked: list[int]) -> Sentence:
    trees = passage.trees
    after = int(np.searchsorted(trees.sentences, marked[0], side="right"))
    start, end = trees.sentences[after - 1 : after + 1].tolist()
    return Sentence(
        [trees.strings[word] for word in trees.word[start:end]],
        [TAGS[tag] for tag in trees.tag[start:end]],
        [RELATIONS[relation] for relation in trees.rel[start:end]],
        trees.head[start:end].tolist(),
        sorted(word - start for word in marked),
    )
