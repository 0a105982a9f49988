"""A trained dating model, and what it says about documents."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from synprofile.corpus.author import Labels
from synprofile.corpus.documents import Document
from synprofile.dating.baseline import Baseline
from synprofile.dating.languages import foreign_language
from synprofile.dating.slices import slices_of
from synprofile.dating.timeline import Timeline
from synprofile.errors import Failure, TooLittleText
from synprofile.features.weighting import Raw
from synprofile.learning.arrays import Floats, Index
from synprofile.learning.familiarity import COMMON_WORDS, familiarities
from synprofile.learning.model import Assessment, LanguageModel, Scores
from synprofile.learning.predictor import Estimate
from synprofile.learning.recipe import Recipe
from synprofile.parallel.batches import attempt
from synprofile.profiling.explanations import Explanation, Question, answer, questions
from synprofile.profiling.posts import Posts
from synprofile.profiling.reading import NO_PARSER, Reader, Sample
from synprofile.storage import files
from synprofile.text.normalise import clean

DateTarget = Literal["period", "slice", "year"]

YEAR = "year"
_WAVES = " waves"
"""The name of the timeline's scores among those of the labels."""


@dataclass(frozen=True)
class Dating:
    id: str
    label: str
    """The estimate of the model's target, as DaDoEval's TSV holds it. It is empty if there is none."""
    estimates: dict[str, Estimate]
    """The target's, and the year's where years were learnt."""
    explanations: dict[str, Explanation] = field(default_factory=dict)
    years: dict[int, float] = field(default_factory=dict)
    """The probability of each year, if the model has a timeline and the document got a year."""
    words: int = 0
    familiarity: float | None = None
    """From 0 to 1, which is as like the training documents as the median one of them."""
    columns: dict[str, str] = field(default_factory=dict)
    """The document's own columns that the user asked to keep."""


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
    timeline: Timeline | None = None
    slice_words: int | None = None
    languages: tuple[str, ...] = ()
    """Those of the training documents. If there are none, no document is refused for its language."""

    @classmethod
    def load(cls, path: Path) -> "DateModel":
        return files.load(path, "date", cls)

    def save(self, path: Path) -> None:
        files.save(self, "date", path)

    def reader(self, cache: bool = False) -> Reader:
        return Reader(self.recipe, None if self.parser_name == NO_PARSER else self.parser, cache)

    def slices(self, document: Document) -> list[Posts]:
        whole = posts_of(document.text, self.recipe, self.lang)
        return [Posts([text], self.lang) for text in slices_of(whole.texts[0], self.slice_words)]

    def scores(self, features: Mapping[str, Raw], lengths: Index, tokens: Floats) -> Scores:
        """As `LanguageModel.scores`, with the timeline's waves."""
        model, vectors = self.model, self.model.vectors(features)
        by_label = {
            name: p.scores(model.families, vectors, len(lengths)) for name, p in model.predictors.items()
        }
        if self.timeline:
            svms = model.predictors[YEAR].svms
            waves = [svm.scores(model.families[svm.learner], vectors[svm.learner]) for svm in svms]
            by_label[_WAVES] = np.stack(waves, axis=1)
        return Scores(
            by_label, familiarities(model.references, features.get(COMMON_WORDS, ()), tokens), lengths
        )

    def score(self, texts: Sequence[Sequence[Sample]]) -> Scores:
        """The scores of some texts, from the samples of each one's slices."""
        samples = [sample for own in texts for sample in own]
        features: dict[str, Raw] = {name: [s.features[name] for s in samples] for name in samples[0].features}
        scores = self.scores(
            features, np.array([s.length for s in samples]), np.array([s.tokens for s in samples])
        )
        return scores.averaged(np.cumsum([0, *map(len, texts[:-1])]))

    def assess(self, scores: Scores) -> list[Assessment]:
        results = self.model.assess(scores)
        if self.timeline:
            years = self.timeline.quantiles(self._chances(self.timeline, scores)).tolist()
            for (estimates, *_), (median, low, high) in zip(results, years, strict=True):
                line = estimates[YEAR]
                estimates[YEAR] = replace(
                    line, best=median, interval=(low, high) if line.evidence else line.interval
                )
        return results

    def date(
        self,
        documents: list[Document | Failure],
        explained: bool = False,
        cache: bool = False,
        quoted: bool = True,
    ) -> list[Dating | Failure]:
        """Without `quoted`, only the target is explained, and by its features alone."""
        results: list[Any] = [attempt(self.slices, document) for document in documents]
        good = [
            (p, d)
            for p, d in enumerate(documents)
            if isinstance(d, Document) and isinstance(results[p], list)
        ]
        if not good:
            return results
        reader = self.reader(cache)
        read = iter(reader.texts([part for place, _ in good for part in results[place]]))
        texts = [[next(read) for _ in results[place]] for place, _ in good]
        samples = [list(map(reader.sample, own)) for own in texts]
        scores = self.score(samples)
        chances = self._chances(self.timeline, scores) if self.timeline else None
        for row, ((place, document), found) in enumerate(zip(good, self.assess(scores), strict=True)):
            estimates = self.in_language(document, found.estimates)
            main, years = estimates[self.target], {}
            label = main.best if isinstance(main.best, str) else str(round(main.best))
            if self.timeline and chances is not None and estimates[YEAR].evidence:
                years = self.timeline.by_year(chances[row])
            asked = (
                self._questions(estimates if quoted else {self.target: main}, scores, row)
                if explained
                else {}
            )
            results[place] = Dating(
                document.id,
                label if main.evidence else "",
                estimates,
                answer(self.model, texts[row], samples[row], asked, quoted),
                years,
                int(scores.lengths[row]),
                found.familiarity,
                document.columns,
            )
        return results

    def in_language(self, document: Document, estimates: dict[str, Estimate]) -> dict[str, Estimate]:
        """The estimates or, for a document in another language, the base rates and the cause."""
        if not (foreign := foreign_language(document.text, self.languages)):
            return estimates
        cause = f"in another language: {foreign}, not {' or '.join(self.languages)}"
        return {name: replace(p.base_estimate, note=cause) for name, p in self.model.predictors.items()}

    def _chances(self, timeline: Timeline, scores: Scores) -> Floats:
        certainty = self.model.context(scores.familiarities, scores.lengths).certainty
        return timeline.probabilities(scores.by_label[_WAVES], scores.lengths, certainty)

    def _questions(self, estimates: dict[str, Estimate], scores: Scores, row: int) -> dict[str, Question]:
        context = self.model.context(scores.familiarities[row : row + 1], scores.lengths[row : row + 1])
        asked = questions(self.model, context, estimates)
        if self.timeline and YEAR in asked:
            empty = np.array([svm.code.scores(svm.bias) for svm in self.model.predictors[YEAR].svms])
            slopes = self.timeline.slopes(empty, scores.by_label[_WAVES][row], context)
            asked[YEAR] = asked[YEAR]._replace(directions=list(slopes))
        return asked


def posts_of(text: str, recipe: Recipe, lang: str) -> Posts:
    """A document, or a slice of one, goes through the pipeline as one long post."""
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
