"""One label in one language: its SVMs, their calibration and their measured quality."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from synprofile.corpus.labels.kinds import Label
from synprofile.features.weighting import FittedFamily
from synprofile.learning.arrays import Floats, Index, Mask, Names
from synprofile.learning.calibration import Calibrator, shares, softmax
from synprofile.learning.checks import Check
from synprofile.learning.evidence import Quality
from synprofile.learning.svm import FittedSvm

Families = Sequence[Mapping[str, FittedFamily]]
Vectors = Sequence[Mapping[str, csr_array]]
"""Both are by base learner, and then by the family's name."""

NO_EVIDENCE = "no evidence"
UNFAMILIAR = "unlike the training text"
OTHER_GENRES = "*"
"""Stands for the genres whose training corpora lack a label."""
_LEAST_CERTAINTY = 1e-3
"""What is left of the scores when there is no estimate, so that there still is a best guess."""


@dataclass(frozen=True)
class Feature:
    """A feature in readable form, and how far it moves an estimate."""

    family: str
    type: str
    text: str
    weight: float


@dataclass(frozen=True)
class Estimate:
    """What a model says about one label."""

    best: str | float
    """The best guess, which there always is. Without `evidence`, it is no better than the base rate."""
    evidence: bool
    base_rate: dict[str, float] | float
    """The classes' shares in training, or the mean."""
    probabilities: dict[str, float] | None = None
    interval: tuple[float, float] | None = None
    """Holds 80% of strangers' true values; without `evidence` it lies around the mean."""
    note: str | None = None
    """Without `evidence`, the cause."""


@dataclass(frozen=True)
class Scale:
    """A number's distribution in training. Widths are in standard deviations."""

    mean: float
    deviation: float
    half_widths: np.ndarray
    """For each of the calibrator's knots."""
    base_half_width: float
    origin: float
    """The number for which the SVMs' scores are 0."""


@dataclass(frozen=True)
class Genre:
    """How a label did on one kind of text, in a model that was trained on several."""

    evidence: bool
    slope: float
    centre: np.ndarray
    """The stacked scores' distance from `centre` is multiplied by `slope`."""
    width: float = 1.0
    """A factor on a number's intervals."""
    gain: float = 0.0
    """The log loss that it saved on held-out people, in nats."""
    calibrator: Calibrator | None = None
    """A genre with many people stacks the SVMs in its own way."""


@dataclass(frozen=True)
class Context:
    """What certainty depends on besides the scores, for each of some texts."""

    lengths: Index
    certainty: Floats
    """The share of it that the text's familiarity leaves."""
    genres: Names
    """That of the nearest training corpus."""


@dataclass(frozen=True)
class Predictor:
    label: Label
    svms: list[FittedSvm]
    calibrator: Calibrator
    quality: Quality
    base_rates: dict[str, float] = field(default_factory=dict)
    columns: tuple[int, ...] = (0,)
    """Which of the SVMs' scores belong to the classes that this language has."""
    scale: Scale | None = None
    genres: dict[str, Genre] = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)
    telling: dict[str, list[Feature]] = field(default_factory=dict)
    """The strongest features for each class, or for `lower` and `higher`."""

    def scores(self, families: Families, vectors: Vectors, texts: int) -> Floats:
        """Texts by SVMs by classes."""
        scores = [svm.scores(families[svm.learner], vectors[svm.learner]) for svm in self.svms]
        chosen = np.array([found[:, list(self.columns)] for found in scores])
        return chosen.reshape(len(scores), texts, len(self.columns)).transpose(1, 0, 2)

    def stacked(self, scores: Floats, context: Context) -> Floats:
        """From texts by SVMs by classes, to texts by classes."""
        stacked = self.calibrator.combine(scores, context.lengths)
        for rows, genre in self._by_genre(context):
            if genre.calibrator:
                stacked[rows] = genre.calibrator.combine(scores[rows], context.lengths[rows])
        return stacked

    def svm_weights(self, context: Context) -> Floats:
        """Texts by SVMs: the factor on each SVM's scores in the final estimate."""
        weights = self.calibrator.weights_at(context.lengths)
        for rows, genre in self._by_genre(context):
            if genre.calibrator:
                weights[rows] = genre.calibrator.weights_at(context.lengths[rows])
        return weights * self.tempering(context)[0][:, None]

    def tempering(self, context: Context) -> tuple[Floats, Floats, Mask]:
        """For each text: a factor on its stacked scores, what is then added, and whether there's evidence."""
        slopes, evidence = np.ones(len(context.lengths)), np.full(len(context.lengths), self.quality.evidence)
        centres = np.zeros((len(slopes), len(self.columns)))
        if self.genres:
            slopes[:], evidence[:] = _LEAST_CERTAINTY, False
        for rows, genre in self._by_genre(context):
            slopes[rows], centres[rows] = max(genre.slope, _LEAST_CERTAINTY), genre.centre
            evidence[rows] = genre.evidence
        kept = context.certainty.clip(_LEAST_CERTAINTY)[:, None]
        added = kept * (1 - slopes[:, None]) * centres + (1 - kept) * self.neutral
        return kept[:, 0] * slopes, added, evidence & (context.certainty > 0)

    @property
    def neutral(self) -> Floats:
        """The stacked scores of a text that says nothing."""
        if self.scale:
            return np.array([(self.scale.mean - self.scale.origin) / (self.scale.deviation or 1)])
        return np.log(list(self.base_rates.values()))

    @property
    def base_interval(self) -> tuple[float, float] | None:
        """For a number: where 80% of the training people lie."""
        if self.scale is None:
            return None
        half = self.scale.base_half_width * self.scale.deviation
        low, high = self._within_range(self.scale.mean + np.array([-half, half])).tolist()
        return low, high

    @property
    def base_estimate(self) -> Estimate:
        """What can be said without any text."""
        if self.scale:
            return Estimate(self.scale.mean, False, self.scale.mean, None, self.base_interval, NO_EVIDENCE)
        return Estimate(
            max(self.base_rates, key=self.base_rates.__getitem__), False, self.base_rates, note=NO_EVIDENCE
        )

    def values(self, stacked: Floats, context: Context) -> Floats:
        """From stacked scores to probabilities, texts by classes, or to a column of standardised numbers."""
        factors, added, _ = self.tempering(context)
        tempered = factors[:, None] * stacked + added
        return tempered if self.scale else softmax(tempered)

    def estimates(
        self, scores: Floats, context: Context, known: Mapping[int, tuple[float, str | float]] | None = None
    ) -> list[Estimate]:
        """An estimate for each text.

        `known` has, by the text's place, the probability that it is by a person from training, and that
        person's value.
        """
        values = self.values(self.stacked(scores, context), context)
        if self.scale:
            values = self.scale.origin + values * self.scale.deviation
        for row, (certainty, value) in (known or {}).items():
            own = np.array(value if self.scale else [name == value for name in self.base_rates], float)
            values[row] += certainty * (own - values[row])
        evidence = self.tempering(context)[2]
        notes = np.where(evidence, None, np.where(context.certainty > 0, NO_EVIDENCE, UNFAMILIAR)).tolist()  # type: ignore[call-overload]
        if self.scale:
            numbers = self._numbers(self.scale, values[:, 0], evidence, context)
            return [
                Estimate(best, not note, self.scale.mean, None, (low, high), note)
                for (best, low, high), note in zip(numbers.tolist(), notes, strict=True)
            ]
        names, rates = list(self.base_rates), self.base_rates
        return [
            Estimate(
                names[best], not note, rates, None if note else dict(zip(names, row, strict=True)), None, note
            )
            for best, row, note in zip(values.argmax(axis=1).tolist(), values.tolist(), notes, strict=True)
        ]

    def half_widths(self, scale: Scale, context: Context) -> Floats:
        """In standard deviations. They grow towards the base rate's as certainty falls."""
        widths = np.einsum("rk,k->r", shares(self.calibrator.knots, context.lengths), scale.half_widths)
        for rows, genre in self._by_genre(context):
            widths[rows] *= genre.width
        kept = context.certainty**2
        return np.sqrt(kept * widths**2 + (1 - kept) * np.maximum(scale.base_half_width, widths) ** 2)

    def _by_genre(self, context: Context) -> Iterator[tuple[Mask, Genre]]:
        for name, genre in self.genres.items():
            yield (
                ~np.isin(context.genres, list(self.genres))
                if name == OTHER_GENRES
                else context.genres == name,
                genre,
            )

    def _numbers(self, scale: Scale, numbers: Floats, evidence: Mask, context: Context) -> Floats:
        """Texts by the best guess and the two ends of its interval, all within the label's range."""
        middle = np.where(evidence, numbers, scale.mean)
        half = np.where(evidence, self.half_widths(scale, context), scale.base_half_width) * scale.deviation
        return self._within_range(np.column_stack([numbers, middle - half, middle + half]))

    def _within_range(self, numbers: Floats) -> Floats:
        return numbers if self.label.low is None else numbers.clip(self.label.low, self.label.high)

    def towards(self, svm: FittedSvm, direction: Floats) -> Floats:
        """A direction among this language's classes, as one among all the SVM's scores."""
        wide = np.zeros(svm.code.mix.shape[1])
        wide[list(self.columns)] = direction * (self.scale.deviation if self.scale else 1)
        return wide
