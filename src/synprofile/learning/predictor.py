"""One label in one language: its machines, their calibration and their measured quality."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from synprofile.corpus.labels.values import TRAITS
from synprofile.features.weighting import Block, Sample, Vector
from synprofile.learning.calibration import Calibrator, shares, softmax
from synprofile.learning.machine import Floats, Machine

Vectors = Sequence[Mapping[str, Vector]]
"""A sample's vectors, by expert and family."""


@dataclass(frozen=True)
class Quality:
    """How a label did in training, on people whom the model hadn't seen."""

    measure: str
    """accuracy or rmse."""
    score: float
    baseline: float
    """That of always giving the largest class, or the mean."""
    persons: int
    evidence: bool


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


@dataclass(frozen=True)
class Scale:
    """A number's distribution in training. Widths are in standard deviations."""

    mean: float
    deviation: float
    half_widths: np.ndarray
    base_half_width: float
    origin: float
    """The number for which the machines' scores are 0."""


@dataclass(frozen=True)
class Predictor:
    label: str
    machines: list[Machine]
    calibrator: Calibrator
    quality: Quality
    base_rates: dict[str, float] = field(default_factory=dict)
    columns: tuple[int, ...] = (0,)
    """Which of the machines' scores belong to the classes that this language has."""
    scale: Scale | None = None
    telling: dict[str, list[Feature]] = field(default_factory=dict)
    """The strongest features for each class, or for `lower` and `higher`."""

    def scores(self, blocks: Sequence[Mapping[str, Block]], vectors: Vectors) -> Floats:
        """Machines by classes."""
        scores = [m.scores(blocks[m.expert], vectors[m.expert])[list(self.columns)] for m in self.machines]
        return np.array(scores).reshape(-1, len(self.columns))

    def estimate(
        self, scores: Floats, length: int, known: tuple[float, str | float] | None = None
    ) -> Estimate:
        """`known` is the probability that the text is by a person from training, and that person's value."""
        lengths = np.array([length])
        combined = self.calibrator.combine(scores[None], lengths)[0]
        certainty, value = known or (0.0, 0.0)
        evidence = self.quality.evidence
        if self.scale is None:
            own = np.array([name == value for name in self.base_rates])
            chances = (1 - certainty) * softmax(combined) + certainty * own
            probabilities = dict(zip(self.base_rates, chances.tolist(), strict=True))
            best = list(self.base_rates)[int(chances.argmax())]
            return Estimate(best, evidence, self.base_rates, probabilities if evidence else None)
        scale = self.scale
        number = (1 - certainty) * (scale.origin + combined[0] * scale.deviation) + certainty * float(value)
        middle, half = scale.mean, scale.base_half_width
        if evidence:
            middle, half = number, (shares(self.calibrator.knots, lengths) @ scale.half_widths)[0]
        limit = 0.5 if self.label in TRAITS and abs(scale.mean) <= 0.5 else np.inf
        number, low, high = np.clip(
            [number, middle - half * scale.deviation, middle + half * scale.deviation], -limit, limit
        ).tolist()
        return Estimate(number, evidence, scale.mean, interval=(low, high))

    def towards(self, machine: Machine, direction: Floats) -> Floats:
        """A direction among this language's classes, as one among all the machine's scores."""
        if self.scale:
            return direction * self.scale.deviation
        wide = np.zeros(machine.code.mix.shape[1])
        wide[list(self.columns)] = direction
        return wide

    def contributions(
        self, blocks: Sequence[Mapping[str, Block]], vectors: Vectors, length: int, direction: Floats
    ) -> Iterator[tuple[int, str, Vector]]:
        """By expert and family, what each feature adds to the log odds in a direction, or to the number."""
        for machine, trust in zip(self.machines, self.calibrator.weights(np.array([length]))[0], strict=True):
            towards = self.towards(machine, direction) * trust
            for name, vector in machine.contributions(
                blocks[machine.expert], vectors[machine.expert], towards
            ):
                yield machine.expert, name, vector


@dataclass(frozen=True)
class Learnt:
    """All the labels of one language."""

    blocks: list[dict[str, Block]]
    """By expert and family."""
    predictors: dict[str, Predictor]
    examples: int
    usual_length: int

    def vectors(self, sample: Sample) -> Vectors:
        return [
            {name: b.vector(sample.features[name]) for name, b in blocks.items()} for blocks in self.blocks
        ]

    def scores(self, sample: Sample) -> dict[str, Floats]:
        vectors = self.vectors(sample)
        return {label: predictor.scores(self.blocks, vectors) for label, predictor in self.predictors.items()}
