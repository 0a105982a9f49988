"""What a model file holds, in the current format, and what must be true of it.

These records are the format. The classes in memory are filled from them by field name, and may have any
other methods and attributes. A change here needs a new FORMAT and a step in migrations.py.
"""

from typing import Any, Literal

import numpy as np
from msgspec import Struct

FORMAT = 2


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"{what} don't fit")


def _shaped(array: np.ndarray | None, *shape: int) -> bool:
    return array is not None and array.shape == shape and bool(np.isfinite(array).all())


class SparseRows(Struct):
    values: np.ndarray
    columns: np.ndarray
    offsets: np.ndarray
    width: int

    def __post_init__(self) -> None:
        ends, size = self.offsets, self.values.size
        require(ends.ndim == 1 and ends.size and ends[0] == 0 and ends[-1] == size, "a matrix's rows")
        require(_shaped(self.values, size) and np.all(ends[1:] >= ends[:-1]), "a matrix's values")
        require(self.columns.shape == (size,) and self.columns.dtype.kind in "iu", "a matrix's columns")
        require(not size or 0 <= self.columns.min() <= self.columns.max() < self.width, "a matrix's columns")


class Family(Struct):
    family: dict[str, Any]
    """Its table in the recipe."""
    size: int
    keys: np.ndarray
    statistics: np.ndarray

    def __post_init__(self) -> None:
        keys = self.keys
        require(
            keys.ndim == 1 and keys.dtype == np.uint64 and np.all(keys[1:] > keys[:-1]), "a family's keys"
        )
        shape = (len(keys),) if "sizes" in self.family else (3, len(keys))
        require(self.statistics.shape == shape and self.size > 0, "a family's statistics")


class Code(Struct):
    mix: np.ndarray
    votes: bool
    numbers: tuple[float, ...]


class Part(Struct):
    selection: np.ndarray | None
    weights: np.ndarray | None
    support: SparseRows | None


class Rbf(Struct):
    gamma: float
    squared_lengths: np.ndarray
    coefficients: np.ndarray


class Svm(Struct):
    learner: int
    code: Code
    C: float
    examples: int
    parts: dict[str, Part]
    bias: np.ndarray
    rbf: Rbf | None

    def check(self, learners: list[dict[str, Family]], columns: tuple[int, ...]) -> None:
        require(0 <= self.learner < len(learners) and self.code.mix.ndim == 2, "an SVM and its learner")
        families, (outputs, scores) = learners[self.learner], self.code.mix.shape
        require(self.parts and self.parts.keys() <= families.keys(), "an SVM's families")
        require(_shaped(self.bias, outputs) and _shaped(self.code.mix, outputs, scores), "an SVM's outputs")
        require(all(0 <= column < scores for column in columns), "an SVM's classes")
        require(len(self.code.numbers) in (0, scores), "an SVM's numbers")
        rows = self.rbf.squared_lengths.size if self.rbf else 0
        require(not self.rbf or _shaped(self.rbf.coefficients, rows, outputs), "an SVM's coefficients")
        for name, part in self.parts.items():
            width, support = len(families[name].keys), part.support
            require(part.selection is None or part.selection.shape == (width,), f"the selections of {name}")
            supported = support and (len(support.offsets) - 1, support.width) == (rows, width)
            require(
                supported if self.rbf else _shaped(part.weights, width, outputs), f"the weights of {name}"
            )


class Label(Struct):
    name: str
    classes: tuple[str, ...]
    ordered: bool
    low: float | None
    high: float | None


class Calibrator(Struct):
    knots: np.ndarray
    weights: np.ndarray
    offsets: np.ndarray


class Quality(Struct):
    measure: str
    score: float
    baseline: float
    persons: int
    evidence: bool
    balanced_accuracy: float | None = None
    auc: float | None = None
    correlation: float | None = None


class Scale(Struct):
    mean: float
    deviation: float
    half_widths: np.ndarray
    base_half_width: float
    origin: float


class Genre(Struct):
    evidence: bool
    slope: float
    centre: np.ndarray
    width: float
    gain: float
    calibrator: Calibrator | None


class Moments(Struct):
    mean: list[float]
    covariance: list[list[float]]


class ClassCheck(Struct):
    people: int
    recall: float
    probabilities: Moments
    log_odds: Moments


class NumberCheck(Struct):
    slope: float
    intercept: float
    noise: float
    mean: float
    deviation: float


class Check(Struct):
    corpus: str
    lang: str
    unseen: bool
    people: int
    words: float
    familiarity: float
    quality: Quality
    classes: dict[str, ClassCheck]
    number: NumberCheck | None


class Feature(Struct):
    family: str
    type: str
    text: str
    weight: float


class Predictor(Struct):
    label: Label
    svms: list[Svm]
    calibrator: Calibrator
    quality: Quality
    base_rates: dict[str, float]
    columns: tuple[int, ...]
    scale: Scale | None
    telling: dict[str, list[Feature]]
    genres: dict[str, Genre] = {}
    checks: list[Check] = []

    def __post_init__(self) -> None:
        calibrator, knots, classes = self.calibrator, self.calibrator.knots.size, len(self.columns)
        name, rates = self.label.name, self.base_rates
        require(
            knots and _shaped(calibrator.knots, knots) and calibrator.knots.min() > 0, f"the knots of {name}"
        )
        for own in filter(None, [calibrator, *(genre.calibrator for genre in self.genres.values())]):
            require(
                _shaped(own.knots, knots) and _shaped(own.weights, knots, len(self.svms)),
                f"the SVMs of {name}",
            )
            require(_shaped(own.offsets, knots, classes), f"the offsets of {name}")
        require(
            all(_shaped(genre.centre, classes) for genre in self.genres.values()), f"the genres of {name}"
        )
        if self.scale:
            require(classes == 1 and _shaped(self.scale.half_widths, knots), f"the intervals of {name}")
        else:
            named = len(rates) == classes > 0 and set(rates) <= set(self.label.classes)
            require(named and min(rates.values()) > 0, f"the classes of {name}")


class Reference(Struct):
    corpus: str
    genre: str
    keys: np.ndarray
    shares: np.ndarray
    usual: tuple[float, float]
    weights: np.ndarray

    def __post_init__(self) -> None:
        require(self.keys.ndim == 1 and _shaped(self.shares, self.keys.size + 1), "a corpus's shares")
        require(_shaped(self.weights, self.keys.size + 2), "a corpus's weights")


class LanguageModel(Struct):
    families: list[dict[str, Family]]
    predictors: dict[str, Predictor]
    examples: int
    usual_length: int
    references: list[Reference] = []
    certainty: tuple[tuple[float, float], ...] = ()

    def check(self, recipe: dict[str, Any]) -> None:
        names = {name for families in self.families for name in families}
        require(names <= set(recipe.get("features") or ()), "the recipe and the families")
        require(recipe.get("familiarity") or not self.references, "the recipe and the corpora")
        require(
            self.predictors and len({own.keys.size for own in self.references}) < 2, "the labels and corpora"
        )
        for name, predictor in self.predictors.items():
            require(name == predictor.label.name, "the labels' names")
            for svm in predictor.svms:
                svm.check(self.families, predictor.columns)


class Recogniser(Struct):
    weights: np.ndarray
    bias: float
    gate: float


class AuthorIndex(Struct):
    fitted: Family
    vectors: SparseRows
    precision: np.ndarray
    labels: list[dict[str, str | float]]
    persons: np.ndarray
    recogniser: Recogniser | None

    def __post_init__(self) -> None:
        count = len(self.labels)
        require(
            _shaped(self.precision, count, count) and _shaped(self.persons, count), "the training authors"
        )
        shape = len(self.vectors.offsets) - 1, self.vectors.width
        require(shape == (count, len(self.fitted.keys)), "the training authors' vectors")
        require(not self.recogniser or _shaped(self.recogniser.weights, 2), "the recogniser's weights")


class ProfileModel(Struct):
    recipe: dict[str, Any]
    parser: str
    parser_names: dict[str, str]
    languages: dict[str, LanguageModel]
    indexes: dict[str, AuthorIndex]
    person_keys: np.ndarray | None = None
    age_groups: bool = False
    people_only: bool = False

    def __post_init__(self) -> None:
        require(self.languages, "the languages")
        for language in self.languages.values():
            language.check(self.recipe)


class Baseline(Struct):
    fitted: Family
    classes: list[str]
    weights: np.ndarray

    def __post_init__(self) -> None:
        require(_shaped(self.weights, len(self.fitted.keys) + 1, len(self.classes)), "the baseline's weights")


class Timeline(Struct):
    edges: np.ndarray
    knots: np.ndarray
    weights: np.ndarray
    offsets: np.ndarray

    def check(self, year: Predictor | None) -> None:
        cells, waves, knots = 96, 10, self.knots.size
        svms = year.svms if year and year.scale else []
        require(svms and all(svm.code.mix.shape[1] == waves for svm in svms), "the timeline and the year")
        require(_shaped(self.edges, cells + 1) and np.all(np.diff(self.edges) > 0), "the timeline's years")
        require(knots and _shaped(self.knots, knots) and self.knots.min() > 0, "the timeline's knots")
        require(_shaped(self.weights, knots, len(svms), waves), "the timeline's weights")
        require(_shaped(self.offsets, knots, waves), "the timeline's offsets")


class DateModel(Struct):
    recipe: dict[str, Any]
    parser: str
    parser_name: str
    lang: str
    target: Literal["period", "slice", "year"]
    model: LanguageModel
    baseline: Baseline | None
    timeline: Timeline | None = None
    slice_words: int | None = None
    languages: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        require(self.slice_words is None or self.slice_words > 0, "the slices' words")
        if self.timeline:
            self.timeline.check(self.model.predictors.get("year"))
        require(self.target in self.model.predictors, "the target and the labels")
        self.model.check(self.recipe)


MODELS: dict[str, type[Struct]] = {"profile": ProfileModel, "date": DateModel}
