"""Profiling a batch of authors. This is what a worker does."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from synprofile.corpus.author import Author
from synprofile.errors import Failure, SynprofileError, TooLittleText
from synprofile.features.keys import Counts
from synprofile.features.passage import Passage
from synprofile.features.sampling import Text
from synprofile.learning.model import LanguageModel, Scores
from synprofile.learning.predictor import Estimate, Predictor
from synprofile.parallel.batches import Resources, attempt
from synprofile.parsing import prepare
from synprofile.profiling.automation import automation_score
from synprofile.profiling.explanations import explain
from synprofile.profiling.model import Known, Profile, ProfileModel, bundled_model
from synprofile.profiling.posts import Posts
from synprofile.profiling.reading import NO_PARSER, Reader, score
from synprofile.profiling.recognition import IDENTITY_FAMILY

MIN_WORDS = 20
REPEATS_ONLY = "too little text once repeats count once"
AUTOMATED = "the text seems automated"
_NEARLY_AUTOMATED = (-2.5, 0.0), (1.0, 0.3)
"""From the log odds of automation, above its threshold, to the share of certainty that remains."""
_MIN_SLICE = 1000
_WORDS_AT_ONCE = 15_000


class Prepared(NamedTuple):
    """An author who can be profiled."""

    author: Author
    posts: Posts
    slices: list[Posts]
    """A prolific author is scored in slices of the length that the model learnt from."""
    left_out: dict[str, int]
    columns: dict[str, str]
    withheld: str | None
    """Why they get no estimates, if so."""
    certainty: float
    """Below 1 for text that nearly seems automated."""


@dataclass(frozen=True)
class Prediction:
    """The settings of one run."""

    model: ProfileModel | None
    """None stands for the bundled ones."""
    parser: str | None
    resources: Resources
    lang: str | None = None
    explained: bool = False
    automated: bool = False
    """Whether to profile text that seems automated all the same."""

    def __call__(self, authors: list[Author | Failure]) -> list[Profile | Failure]:
        results: list[Any] = [attempt(self.prepare, author) for author in authors]
        by_language = defaultdict(list)
        for place, result in enumerate(results):
            if not isinstance(result, Failure):
                by_language[result.posts.lang].append(place)
            elif not isinstance(author := authors[place], Failure):
                with suppress(SynprofileError):
                    result.columns = author.own_columns()
        for places in by_language.values():
            for place, profile in zip(places, self.profiles([results[p] for p in places]), strict=True):
                results[place] = profile
        return results

    def model_for(self, lang: str) -> ProfileModel:
        return self.model or bundled_model(lang)

    def reader(self, lang: str) -> Reader:
        model = self.model_for(lang)
        parser = None if model.parser_names.get(lang) == NO_PARSER else self.parser or model.parser
        return Reader(model.recipe, parser, bool(self.resources.cache))

    def prepare(self, author: Author) -> Prepared:
        posts = everything = Posts.of(
            author, self.lang, bool(self.model and self.model.recipe.needs_morphology)
        )
        model = self.model_for(posts.lang)
        usual = max(model.language(posts.lang).usual_length, _MIN_SLICE)
        if posts.words < MIN_WORDS:
            raise TooLittleText(f"too little text: {posts.words} words, and a profile needs {MIN_WORDS}")
        if posts.trees is None and (parser := self.reader(posts.lang).parser):
            prepare(parser, posts.lang)
        if model.recipe.repeats_once:
            posts = posts.without_repeats()
        withheld = REPEATS_ONLY if posts.words < MIN_WORDS else None
        certainty = 1.0
        if model.people_only and not self.automated:
            log_odds = automation_score(everything.texts, posts.lang)
            withheld = AUTOMATED if log_odds > 0 else withheld
            certainty = float(np.interp(log_odds, *_NEARLY_AUTOMATED))
        left_out = {
            "reposts": author.reposts,
            "posts in another language": posts.foreign,
            **author.left_out,
        }
        counted = {kind: count for kind, count in left_out.items() if count}
        slices = posts.slices(max(1, posts.words // usual))
        return Prepared(author, everything, slices, counted, author.own_columns(), withheld, certainty)

    def profiles(self, batch: list[Prepared]) -> list[Profile]:
        """The profiles of some authors of one language."""
        lang = batch[0].posts.lang
        model, reader = self.model_for(lang), self.reader(lang)
        slices = [part for prepared in batch for part in prepared.slices]
        runs = np.cumsum([part.words for part in slices]) // _WORDS_AT_ONCE
        parts = [[slices[place] for place in np.flatnonzero(runs == run)] for run in np.unique(runs)]
        found = list(self.resources.within(partial(self._score, lang), parts, "slice"))
        starts = np.cumsum([0, *(len(prepared.slices) for prepared in batch)])
        scores = Scores.joined([scores for scores, _ in found]).averaged(starts[:-1])
        texts = list(chain.from_iterable(texts for _, texts in found))
        known = {row: match for row, prepared in enumerate(batch) if (match := self._recognise(prepared))}

        profiles = []
        results = model.assess(lang, scores, known, np.array([prepared.certainty for prepared in batch]))
        for row, (prepared, result) in enumerate(zip(batch, results, strict=True)):
            estimates, explanations, own = result.estimates, {}, texts[starts[row] : starts[row + 1]]
            if prepared.withheld:
                estimates = _withheld(estimates, model.language(lang), prepared.withheld)
            if self.explained:
                explanations = explain(
                    model.language(lang), own, list(map(reader.sample, own)), estimates, prepared.certainty
                )
            profile = Profile(
                prepared.author.id,
                lang,
                len(prepared.posts.texts),
                prepared.posts.words,
                prepared.left_out,
                estimates,
                known[row][0] if row in known else None,
                explanations,
                result.familiarity,
                result.nearest_corpus,
                prepared.columns,
                reader.parser_name(prepared.posts),
                len(prepared.posts.texts) - sum(len(part.texts) for part in prepared.slices),
            )
            profiles.append(profile)
        return profiles

    def _score(self, lang: str, slices: list[Posts]) -> tuple[Scores, list[Text]]:
        reader = self.reader(lang)
        texts = reader.texts(slices)
        scores = score(self.model_for(lang).language(lang), reader.samples(texts))
        return scores, texts if self.explained else []

    def _recognise(self, prepared: Prepared) -> Known | None:
        index = self.model_for(prepared.posts.lang).indexes.get(prepared.posts.lang)
        if index is None or index.recogniser is None:
            return None
        return index.recognise(index.likeness(identity_of(prepared)))


def identity_of(prepared: Prepared) -> Counts:
    return IDENTITY_FAMILY.count(Passage(prepared.slices[0].texts, prepared.posts.lang))


def characters(author: Author) -> int:
    return sum(map(len, author.posts))


def _withheld(estimates: dict[str, Estimate], model: LanguageModel, cause: str) -> dict[str, Estimate]:
    def without(estimate: Estimate, predictor: Predictor | None) -> Estimate:
        interval = predictor.base_interval if predictor else None
        return replace(estimate, evidence=False, probabilities=None, interval=interval, note=cause)

    return {label: without(estimate, model.predictors.get(label)) for label, estimate in estimates.items()}
