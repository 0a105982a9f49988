"""All that was learnt for one language, and its estimates for new texts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from synprofile.corpus.author import Labels
from synprofile.features.weighting import FittedFamily, Raw
from synprofile.learning.arrays import Floats, Index
from synprofile.learning.familiarity import COMMON_WORDS, Reference, familiarities, remaining_certainty
from synprofile.learning.predictor import Context, Estimate, Predictor, Vectors


class Scores(NamedTuple):
    """What a model makes of some texts, before they become estimates. The texts of one author add up."""

    by_label: dict[str, Floats]
    """Texts by SVMs by classes."""
    familiarities: Floats
    """Texts by references."""
    lengths: Index

    @classmethod
    def joined(cls, parts: Sequence["Scores"]) -> "Scores":
        by_label = {label: np.concatenate([p.by_label[label] for p in parts]) for label in parts[0].by_label}
        return cls(by_label, *(np.concatenate(column) for column in list(zip(*parts, strict=True))[1:]))

    def averaged(self, starts: Index) -> "Scores":
        """Each run of texts from one of `starts` to the next, as one."""
        sizes = np.diff(starts, append=len(self.lengths))

        def mean(values: Floats) -> Floats:
            return (np.add.reduceat(values, starts).T / sizes).T

        by_label = {label: mean(scores) for label, scores in self.by_label.items()}
        return Scores(by_label, mean(self.familiarities), np.add.reduceat(self.lengths, starts))


class Assessment(NamedTuple):
    """A model's answer for one text."""

    estimates: dict[str, Estimate]
    familiarity: float | None
    nearest_corpus: str | None


@dataclass(frozen=True)
class LanguageModel:
    families: list[dict[str, FittedFamily]]
    """By base learner, and then by name."""
    predictors: dict[str, Predictor]
    examples: int
    usual_length: int
    references: list[Reference] = field(default_factory=list)
    certainty: tuple[tuple[float, float], ...] = ()
    """The recipe's curve from familiarity to certainty."""

    def vectors(self, features: Mapping[str, Raw]) -> Vectors:
        return [{name: f.transform(features[name]) for name, f in own.items()} for own in self.families]

    def scores(self, features: Mapping[str, Raw], lengths: Index, tokens: Floats) -> Scores:
        """`lengths` are the texts' words, and `tokens` their totals of the familiarity's features."""
        vectors = self.vectors(features)
        by_label = {
            name: p.scores(self.families, vectors, len(lengths)) for name, p in self.predictors.items()
        }
        return Scores(
            by_label, familiarities(self.references, features.get(COMMON_WORDS, ()), tokens), lengths
        )

    def context(self, ratios: Floats, lengths: Index, certainty: Floats | float = 1.0) -> Context:
        """`ratios` are the texts' familiarities, by reference."""
        if not self.references:
            return Context(lengths, certainty * np.ones(len(lengths)), np.full(len(lengths), ""))
        genres = np.array([reference.genre for reference in self.references])[ratios.argmax(axis=1)]
        return Context(lengths, certainty * remaining_certainty(ratios.max(axis=1), self.certainty), genres)

    def assess(
        self,
        scores: Scores,
        known: Mapping[int, tuple[float, Labels]] | None = None,
        certainty: Floats | float = 1.0,
    ) -> list[Assessment]:
        """`known` has, by the text's place, the probability and the labels of a recognised person.
        `certainty` is a further factor on what each text's familiarity leaves."""
        context = self.context(scores.familiarities, scores.lengths, certainty)
        results = [Assessment({}, None, None) for _ in scores.lengths]
        if self.references:
            results = [
                Assessment({}, min(float(ratios.max()), 1.0), self.references[ratios.argmax()].corpus or None)
                for ratios in scores.familiarities
            ]
        for name, predictor in self.predictors.items():
            own = {row: (p, labels[name]) for row, (p, labels) in (known or {}).items() if name in labels}
            estimates = predictor.estimates(scores.by_label[name], context, own)
            for result, estimate in zip(results, estimates, strict=True):
                result.estimates[name] = estimate
        return results
