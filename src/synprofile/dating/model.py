"""A trained dating model: what is stored, how it is trained, and what it says about one document."""

import unicodedata
import warnings
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from synprofile.corpus.author import Labels
from synprofile.corpus.documents import Document
from synprofile.errors import SynprofileError
from synprofile.features.passage import Passage
from synprofile.features.surface import Words
from synprofile.features.weighting import Block, Sample
from synprofile.learning.examples import Example, Target
from synprofile.learning.explanations import Explanation, explain
from synprofile.learning.predictor import Estimate, Learnt
from synprofile.learning.recipe import Recipe
from synprofile.parsing import load_parser
from synprofile.text.normalise import clean

DateTarget = Literal["period", "slice", "year"]

_BASELINE = " baseline"
_BASELINE_FAMILY = Words(tokens="plain", sizes=(1, 1), lowercase=True, tfidf=True)


@dataclass(frozen=True)
class Dating:
    id: str
    label: str
    """The best estimate of the model's target, as DaDoEval's TSV holds it."""
    estimates: dict[str, Estimate]
    """The target's, and the year's where years were learnt."""
    explanations: dict[str, Explanation] = field(default_factory=dict)


@dataclass(frozen=True)
class Reader:
    """How documents become features."""

    recipe: Recipe
    lang: str
    """Empty if the recipe needs no parser."""
    parser: str

    def passage(self, text: str, cache: bool = False) -> Passage:
        paragraphs = [
            " ".join(clean(text).split()) if self.recipe.tidy else unicodedata.normalize("NFC", text).strip()
        ]
        if not any(map(str.isalpha, paragraphs[0])):
            raise SynprofileError("the document has no words")
        parser = load_parser(self.parser, self.lang, cache=cache) if self.recipe.needs_trees else None
        return Passage(paragraphs, self.lang, parser.parse(paragraphs) if parser else None)

    def example(self, document: Document, labels: Labels, detailed: bool, cache: bool) -> Example:
        passage = self.passage(document.text, cache)
        sample = Sample.of(passage, self.recipe.features | {_BASELINE: _BASELINE_FAMILY})
        example = Example(document.id, self.lang, labels, sample)
        if detailed:
            example.passage = passage.bare()
            for text in windows(passage.texts[0], self.recipe.excerpts):
                example.excerpts.append(Sample.of(self.passage(text, cache), self.recipe.features))
        return example


@dataclass(frozen=True)
class Baseline:
    """The shared task's: logistic regression on the tf-idf of words."""

    block: Block
    classes: list[str]
    weights: np.ndarray
    """Columns by classes; the last row is the intercept."""

    @classmethod
    def of(cls, examples: Sequence[Example], target: Target) -> "Baseline":
        from sklearn.linear_model import LogisticRegression
        from threadpoolctl import threadpool_limits

        known = np.flatnonzero(~np.isnan(target.values)).tolist()
        rows = [examples[row].sample.features[_BASELINE] for row in known]
        block = Block.fit(_BASELINE_FAMILY, rows)
        weights = np.zeros((block.width + 1, len(target.classes)), np.float32)
        if block.width and len(target.classes) > 1:
            # Its vectors are too short to share between threads, and it would warn of small classes.
            with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=UserWarning):
                fitted = LogisticRegression(max_iter=1000).fit(block.matrix(rows), target.values[known])
            weights[:, -len(fitted.coef_) :] = np.vstack([fitted.coef_.T, fitted.intercept_])
        return cls(block, list(target.classes), weights)

    def predict(self, sample: Sample) -> str:
        columns, values = self.block.vector(sample.features[_BASELINE])
        return self.classes[int(np.argmax(values @ self.weights[columns] + self.weights[-1]))]


@dataclass(frozen=True)
class DateModel:
    reader: Reader
    target: DateTarget
    learnt: Learnt
    baseline: Baseline | None

    @classmethod
    def train(cls, reader: Reader, target: DateTarget, examples: Sequence[Example]) -> "DateModel":
        from synprofile.learning.training import learn

        learnt = learn(reader.recipe, examples, np.arange(len(examples)))[reader.lang]
        labels = Target.of(target, [example.labels for example in examples])
        return cls(reader, target, learnt, Baseline.of(examples, labels) if labels.classes else None)

    def estimate(self, sample: Sample) -> dict[str, Estimate]:
        scores = self.learnt.scores(sample)
        return {name: p.estimate(scores[name], sample.length) for name, p in self.learnt.predictors.items()}

    def date(self, document: Document, explained: bool = False, cache: bool = False) -> Dating:
        passage = self.reader.passage(document.text, cache)
        sample = Sample.of(passage, self.reader.recipe.features)
        estimates = self.estimate(sample)
        main = estimates[self.target]
        explanations = explain(self.learnt, [passage], [sample], {self.target: main}) if explained else {}
        label = main.best if isinstance(main.best, str) else str(round(main.best))
        return Dating(document.id, label, estimates, explanations)


def labels_of(document: Document, target: DateTarget) -> Labels:
    """The target, if the document has it, and the year."""
    labels: Labels = {}
    if target == "period" and document.period is not None:
        labels["period"] = document.period
    if document.year is not None:
        start = (document.year - 1) // 5 * 5 + 1
        labels |= {"slice": f"{start}-{start + 4}"} if target == "slice" else {}
        labels["year"] = float(document.year)
    return labels


def windows(text: str, lengths: Sequence[int]) -> list[str]:
    """A run of words of each length that is well short of the text, from a place that its content fixes."""
    words = text.split()
    places = np.random.default_rng(zlib.crc32(text.encode(errors="ignore")))
    runs = [(int(places.integers(len(words) - n)), n) for n in sorted(lengths) if n < 0.7 * len(words)]
    texts = [" ".join(words[start : start + length]) for start, length in runs]
    return [text for text in texts if any(map(str.isalpha, text))]
