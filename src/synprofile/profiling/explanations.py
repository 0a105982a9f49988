"""Which features a model leans on, overall and for one text, in readable form."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from synprofile.features.family import Measures, Ngrams
from synprofile.features.passage import Passage
from synprofile.features.sampling import Text
from synprofile.features.syntactic import Syntactic
from synprofile.features.weighting import FittedFamily
from synprofile.learning.arrays import Floats
from synprofile.learning.model import LanguageModel
from synprofile.learning.predictor import Context, Estimate, Feature, Predictor
from synprofile.parsing.trees import RELATIONS, TAGS
from synprofile.profiling.quoting import Quote, Tokens, Word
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
    """The strongest single features."""
    start: float = 0.0
    """What a text without any feature would get. With the totals, it adds up to the estimate."""
    words: list[Word] = field(default_factory=list)
    """The strongest on each side, each with all that its features add."""
    habits: list[Feature] = field(default_factory=list)
    """What was measured of the text as a whole, and belongs to no word."""
    sides: tuple[float, float] = (0.0, 0.0)
    """The sums of all the words and habits above 0, and below. These too add up to the totals."""
    passages: list[Quote] = field(default_factory=list)
    """The sentences that add most on each side."""


class Question(NamedTuple):
    """What is to be explained about one label."""

    rival: str | None
    amount: float
    """The log odds against the rival, or the number."""
    directions: list[Floats]
    """For each of the label's SVMs, what a unit of each score adds to the amount."""


def explain(
    model: LanguageModel,
    texts: Sequence[Text],
    samples: Sequence[Sample],
    estimates: dict[str, Estimate],
    certainty: float = 1.0,
) -> dict[str, Explanation]:
    """For each label with evidence, what moved it, averaged over an author's slices."""
    scores = score(model, samples).averaged(np.zeros(1, int))
    context = model.context(scores.familiarities, scores.lengths, certainty)
    return answer(model, texts, samples, questions(model, context, estimates))


def questions(model: LanguageModel, context: Context, estimates: dict[str, Estimate]) -> dict[str, Question]:
    """`context` is that of one text."""
    asked = {}
    for label, estimate in estimates.items():
        if estimate.evidence and (predictor := model.predictors.get(label)):
            rival, amount, direction = _contrast(estimate)
            weights = predictor.svm_weights(context)[0]
            pairs = zip(predictor.svms, weights, strict=True)
            asked[label] = Question(
                rival, amount, [predictor.towards(svm, direction) * w for svm, w in pairs]
            )
    return asked


def answer(
    model: LanguageModel,
    texts: Sequence[Text],
    samples: Sequence[Sample],
    asked: dict[str, Question],
    quoted: bool = True,
) -> dict[str, Explanation]:
    """Without `quoted`, which is faster, the explanations have no words and passages."""
    families, tokens = _families(model), Tokens(texts) if quoted and asked else None
    sums: dict[str, dict[Place, Floats]] = {label: {} for label in asked}
    by_kind: dict[str, Floats] = {}
    levels: dict[Place, Floats] = {}
    for part, sample in enumerate(samples if asked else ()):
        vectors = model.vectors({name: [counts] for name, counts in sample.features.items()})
        own = {name: np.zeros((len(asked), len(counts.keys))) for name, counts in sample.features.items()}
        for number, (label, question) in enumerate(asked.items()):
            for svm, direction in zip(model.predictors[label].svms, question.directions, strict=True):
                towards = direction / len(samples)
                for name, row in svm.contributions(
                    model.families[svm.learner], vectors[svm.learner], towards
                ):
                    place = svm.learner, name
                    if place not in sums[label]:
                        sums[label][place] = np.zeros(row.shape[1], np.float32)
                    sums[label][place][row.indices] += row.data
                    keys = families[place].keys[row.indices]
                    own[name][number, np.searchsorted(sample.features[name].keys, keys)] += row.data
        for (learner, name), fitted in families.items():
            if isinstance(family := fitted.family, Measures):
                levels[learner, name] = levels.get((learner, name), 0) + vectors[learner][name].toarray()[0]
            elif tokens and name in own and (weights := own.pop(name)).any():
                kind = str(family.__struct_config__.tag)
                if kind not in by_kind:
                    by_kind[kind] = np.zeros((len(asked), len(tokens.pieces)))
                tokens.share(part, family, sample.features[name], weights, by_kind[kind])
    strongest = {label: {p: _strongest(v, np.abs(v)) for p, v in by.items()} for label, by in sums.items()}
    spelt = _spell(model, strongest.values(), texts, levels)
    explanations = {}
    for number, (label, parts) in enumerate(sums.items()):
        totals: dict[str, float] = defaultdict(float)
        for (_, name), values in parts.items():
            totals[name] += float(values.sum())
        rival, amount, _ = asked[label]
        found = Explanation(
            rival, dict(totals), _reasons(strongest[label], spelt), amount - sum(totals.values())
        )
        if tokens:
            measured = {place: dict(enumerate(parts[place].tolist())) for place in levels if place in parts}
            habits = [reason.feature for reason in _reasons(measured, _spell(model, [measured], (), levels))]
            found = _quoted(
                found, tokens, {kind: weights[number] for kind, weights in by_kind.items()}, habits
            )
        explanations[label] = found
    return explanations


def _quoted(
    found: Explanation, tokens: Tokens, by_kind: dict[str, Floats], habits: list[Feature]
) -> Explanation:
    words, above, below = tokens.words(by_kind) if by_kind else ([], 0.0, 0.0)
    passages = tokens.passages(np.sum(list(by_kind.values()), axis=0)) if by_kind else []
    habits = [habit for habit in habits if habit.weight]
    sides = above + sum(max(h.weight, 0) for h in habits), below + sum(min(h.weight, 0) for h in habits)
    return replace(found, words=words, habits=habits, sides=sides, passages=passages)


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


def _contrast(estimate: Estimate) -> tuple[str | None, float, Floats]:
    """The likeliest other class, the log odds against it, and that contrast among the classes."""
    if (chances := estimate.probabilities) is None:
        return None, float(estimate.best), np.ones(1)
    rival = max((name for name in chances if name != estimate.best), key=chances.__getitem__)
    odds = float(np.log(chances[str(estimate.best)] / max(chances[rival], 1e-300)))
    return rival, odds, np.array([(name == estimate.best) - (name == rival) for name in chances], float)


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
    """A feature that several families or learners see is one reason, with the sum of their weights."""
    reasons: dict[tuple[str, str], Reason] = {}
    for place, weights in choice.items():
        for column, weight in weights.items():
            if reason := spelt.get((place, column)):
                name = reason.feature.text, "" if reason.sentence else reason.feature.type.split()[-1]
                reason = reasons.get(name, reason)
                reasons[name] = replace(
                    reason, feature=replace(reason.feature, weight=reason.feature.weight + weight)
                )
    return sorted(reasons.values(), key=lambda reason: -abs(reason.feature.weight))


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
