"""A trained dating model, and what it says about documents."""

import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from synprofile.corpus.author import Labels
from synprofile.corpus.documents import Document
from synprofile.corpus.labels.kinds import Label
from synprofile.errors import Failure, TooLittleText
from synprofile.features.sampling import Text
from synprofile.features.surface import Words
from synprofile.features.weighting import FittedFamily, Raw
from synprofile.learning.arrays import Index
from synprofile.learning.dataset import Dataset
from synprofile.learning.model import LanguageModel
from synprofile.learning.predictor import Estimate
from synprofile.learning.recipe import Recipe
from synprofile.parallel.batches import attempt
from synprofile.profiling.explanations import Explanation, explain, with_telling_features
from synprofile.profiling.posts import Posts
from synprofile.profiling.reading import NO_PARSER, Reader, score
from synprofile.storage import files
from synprofile.text.normalise import clean

DateTarget = Literal["period", "slice", "year"]

BASELINE = " baseline"
BASELINE_FAMILY = Words(tokens="plain", sizes=(1, 1), lowercase=True, tfidf=True)


@dataclass(frozen=True)
class Dating:
    id: str
    label: str
    """The best estimate of the model's target, as DaDoEval's TSV holds it."""
    estimates: dict[str, Estimate]
    """The target's, and the year's where years were learnt."""
    explanations: dict[str, Explanation] = field(default_factory=dict)


@dataclass(frozen=True)
class Baseline:
    """The shared task's: logistic regression on the tf-idf of words."""

    fitted: FittedFamily
    classes: list[str]
    weights: np.ndarray
    """Columns by classes; the last row is the intercept."""

    @classmethod
    def of(cls, dataset: Dataset, label: Label) -> "Baseline":
        from sklearn.linear_model import LogisticRegression
        from threadpoolctl import threadpool_limits

        counts = dataset.features[BASELINE].select(dataset.whole)
        fitted = FittedFamily.fit(BASELINE_FAMILY, counts)
        weights = np.zeros((fitted.width + 1, len(label.classes)), np.float32)
        if fitted.width and len(label.classes) > 1:
            # Its vectors are too short to share between threads, and it would warn of small classes.
            with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=UserWarning):
                learner = LogisticRegression(max_iter=1000)
                learner.fit(fitted.transform(counts), dataset.values(label)[dataset.whole])
            weights[:, -len(learner.coef_) :] = np.vstack([learner.coef_.T, learner.intercept_])
        return cls(fitted, list(label.classes), weights)

    def predict(self, raw: Raw) -> list[str]:
        scores = self.fitted.transform(raw) @ self.weights[:-1] + self.weights[-1]
        return [self.classes[best] for best in scores.argmax(axis=1)]


@dataclass(frozen=True)
class DateModel:
    recipe: Recipe
    parser: str
    parser_name: str
    lang: str
    """Empty if the recipe needs no parser."""
    target: DateTarget
    model: LanguageModel
    baseline: Baseline | None

    @classmethod
    def train(
        cls,
        recipe: Recipe,
        target: DateTarget,
        dataset: Dataset,
        groups: Index,
        texts: Sequence[Text],
        jobs: int | None = None,
    ) -> "DateModel":
        """`groups` numbers the documents that belong in one fold."""
        from synprofile.learning.training import learn

        ((lang, model),) = learn(recipe, dataset, groups, jobs).items()
        label = model.predictors[target].label
        baseline = Baseline.of(dataset, label) if label.classes else None
        return cls(recipe, "bundled", NO_PARSER, lang, target, with_telling_features(model, texts), baseline)

    @classmethod
    def load(cls, path: Path) -> "DateModel":
        return files.load(path, "date", cls)

    def save(self, path: Path) -> None:
        files.save(self, "date", path)

    def reader(self, cache: bool = False) -> Reader:
        return Reader(self.recipe, None if self.parser_name == NO_PARSER else self.parser, cache)

    def date(
        self, documents: list[Document | Failure], explained: bool = False, cache: bool = False
    ) -> list[Dating | Failure]:
        results: list[Any] = [attempt(lambda d: posts_of(d, self.recipe, self.lang), d) for d in documents]
        places = [place for place, result in enumerate(results) if not isinstance(result, Failure)]
        if not places:
            return results
        reader = self.reader(cache)
        texts = reader.texts([results[place] for place in places])
        samples = list(map(reader.sample, texts))
        assessments = self.model.assess(score(self.model, samples))
        for place, text, sample, (estimates, *_) in zip(places, texts, samples, assessments, strict=True):
            main = estimates[self.target]
            explanations = explain(self.model, [text], [sample], {self.target: main}) if explained else {}
            label = main.best if isinstance(main.best, str) else str(round(main.best))
            results[place] = Dating(str(documents[place].id), label, estimates, explanations)
        return results


def posts_of(document: Document, recipe: Recipe, lang: str) -> Posts:
    """A document goes through the pipeline as one long post."""
    text = document.text
    text = " ".join(clean(text).split()) if recipe.tidy else unicodedata.normalize("NFC", text).strip()
    if not any(map(str.isalpha, text)):
        raise TooLittleText("the document has no words")
    return Posts([text], lang)


def labels_of(document: Document, target: DateTarget) -> Labels:
    """The target, if the document has it, and the year."""
    labels: Labels = {}
    if target == "period" and document.period is not None:
        labels["period"] = str(document.period)
    if document.year is not None:
        start = (int(document.year) - 1) // 5 * 5 + 1
        labels |= {"slice": f"{start}-{start + 4}"} if target == "slice" else {}
        labels["year"] = float(document.year)
    return labels
