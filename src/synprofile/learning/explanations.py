"""Which features a model leans on, overall and for one text, in readable form."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from synprofile.features.family import Measures, Ngrams
from synprofile.features.passage import Passage
from synprofile.features.syntactic import Syntactic
from synprofile.features.weighting import Block, Sample, Vector
from synprofile.learning.machine import Floats
from synprofile.learning.predictor import Estimate, Feature, Learnt, Predictor
from synprofile.parsing.trees import RELATIONS, TAGS

PER_FAMILY = 6

Place = tuple[int, str]
"""An expert's number and a family's name."""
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
    learnt: Learnt, passages: Sequence[Passage], samples: Iterable[Sample], estimates: dict[str, Estimate]
) -> dict[str, Explanation]:
    """For each label with evidence, the features that moved it most, averaged over the passages."""
    contrasts = {label: _contrast(estimate) for label, estimate in estimates.items() if estimate.evidence}
    length = sum(passage.length for passage in passages)
    sums: dict[str, dict[Place, Vector]] = {label: {} for label in contrasts}
    levels: dict[Place, Floats] = {}
    for vectors in map(learnt.vectors, samples):
        for place, block in _blocks(learnt).items():
            if isinstance(block.family, Measures):
                levels[place] = levels.get(place, 0) + vectors[place[0]][place[1]].values
        for label, (_, direction) in contrasts.items():
            predictor = learnt.predictors[label]
            for expert, name, part in predictor.contributions(
                learnt.blocks, vectors, length, direction / len(passages)
            ):
                sums[label][expert, name] = _add(sums[label].get((expert, name)), part)
    strongest = {
        label: {p: _strongest(v, np.abs(v.values)) for p, v in by.items()} for label, by in sums.items()
    }
    spelt = _spell(learnt, strongest.values(), passages, levels)
    explanations = {}
    for label, weights in sums.items():
        totals: dict[str, float] = defaultdict(float)
        for (_, name), vector in weights.items():
            totals[name] += float(vector.values.sum())
        explanations[label] = Explanation(
            contrasts[label][0], dict(totals), _reasons(strongest[label], spelt)
        )
    return explanations


def with_telling_features(learnt: Learnt, passages: Sequence[Passage]) -> Learnt:
    """The model with each label's most telling features, spelt from the passages in which they occur."""
    spreads = {place: _spread(block) for place, block in _blocks(learnt).items()}
    strongest = {}
    for label, predictor in learnt.predictors.items():
        for side, direction in _sides(predictor).items():
            slopes: dict[Place, Floats] = {}
            for machine, trust in zip(predictor.machines, predictor.calibrator.trust[-1], strict=True):
                for name, part in machine.parts.items():
                    place, towards = (machine.expert, name), predictor.towards(machine, direction) * trust
                    spread = spreads[place] if part.selection is None else spreads[place] * part.selection
                    slopes[place] = slopes.get(place, 0) + machine.slopes(name, towards) * spread
            strongest[label, side] = {p: _strongest((np.arange(len(v)), v), v) for p, v in slopes.items()}
    spelt = _spell(learnt, strongest.values(), passages, {})
    telling: dict[str, dict[str, list[Feature]]] = defaultdict(dict)
    for (label, side), top in strongest.items():
        telling[label][side] = [reason.feature for reason in _reasons(top, spelt)]
    predictors = {label: replace(p, telling=telling[label]) for label, p in learnt.predictors.items()}
    return replace(learnt, predictors=predictors)


def _blocks(learnt: Learnt) -> dict[Place, Block]:
    return {(expert, name): b for expert, blocks in enumerate(learnt.blocks) for name, b in blocks.items()}


def _add(total: Vector | None, part: Vector) -> Vector:
    if total is None:
        return part
    if np.array_equal(total.columns, part.columns):
        return Vector(part.columns, total.values + part.values)
    sums = np.bincount(
        np.concatenate([total.columns, part.columns]), np.concatenate([total.values, part.values])
    )
    columns = np.flatnonzero(sums)
    return Vector(columns, sums[columns].astype(np.float32))


def _contrast(estimate: Estimate) -> tuple[str | None, Floats]:
    if estimate.probabilities is None:
        return None, np.ones(1)
    classes = list(estimate.probabilities)
    rival = max((name for name in classes if name != estimate.best), key=estimate.probabilities.__getitem__)
    return rival, np.array([(name == estimate.best) - (name == rival) for name in classes], float)


def _sides(predictor: Predictor) -> dict[str, Floats]:
    if not predictor.machines:
        return {}
    if predictor.scale:
        return {"lower": -np.ones(1), "higher": np.ones(1)}
    count = len(predictor.base_rates)
    return dict(zip(predictor.base_rates, (count * np.eye(count) - 1) / (count - 1), strict=True))


def _spread(block: Block) -> Floats:
    """About how much each column varies between texts, so that a heavy weight on a rarity doesn't lead."""
    if isinstance(block.family, Measures):
        return block.statistics[2] * block.family.weight**0.5
    share = block.statistics / (block.size + 1)
    value = block.idf if block.family.tfidf else np.ones(block.width)
    return value * np.sqrt(share * (1 - share) * block.family.weight / max(share @ value**2, 1e-9))


def _strongest(vector: tuple[np.ndarray, Floats], strengths: Floats) -> dict[int, float]:
    """The weights of the few columns with the greatest strength above 0."""
    places = np.flatnonzero(strengths > 0)
    if len(places) > PER_FAMILY:
        places = places[np.argpartition(-strengths[places], PER_FAMILY)[:PER_FAMILY]]
    return dict(zip(vector[0][places].tolist(), vector[1][places].tolist(), strict=True))


def _reasons(choice: Choice, spelt: dict[tuple[Place, int], Reason]) -> list[Reason]:
    reasons = [
        replace(reason, feature=replace(reason.feature, weight=weight))
        for place, weights in choice.items()
        for column, weight in weights.items()
        if (reason := spelt.get((place, column)))
    ]
    return sorted(reasons, key=lambda reason: -abs(reason.feature.weight))


def _spell(
    learnt: Learnt, choices: Iterable[Choice], passages: Sequence[Passage], levels: dict[Place, Floats]
) -> dict[tuple[Place, int], Reason]:
    """`levels` has a text's measures, so that those below the average can be called low."""
    wanted: dict[Place, set[int]] = defaultdict(set)
    for choice in choices:
        for place, columns in choice.items():
            wanted[place].update(columns)
    spelt: dict[tuple[Place, int], Reason] = {}
    for place, chosen in wanted.items():
        block = learnt.blocks[place[0]][place[1]]
        family = block.family
        if isinstance(family, Measures):
            for column in chosen:
                level = "low" if place in levels and levels[place][column] < 0 else "high"
                spelt[place, column] = Reason(Feature(place[1], level, family.names()[column], 0))
            continue
        missing = {int(block.keys[column]): column for column in chosen}
        for passage in passages:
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
