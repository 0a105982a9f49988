"""A trained profiling model: what is stored, how it is trained, and what it says about one author."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from synprofile.corpus.author import Author, Labels
from synprofile.errors import SynprofileError, TooLittleText, UnsupportedLanguage
from synprofile.features.passage import Passage
from synprofile.features.weighting import Sample
from synprofile.learning.examples import Example
from synprofile.learning.explanations import Explanation, explain
from synprofile.learning.machine import Floats
from synprofile.learning.predictor import Estimate, Learnt
from synprofile.learning.recipe import Recipe
from synprofile.parsing import BUNDLED_LANGUAGES, load_parser
from synprofile.profiling.persons import IDENTITY, IDENTITY_FAMILY, Memory, group, rare_rows
from synprofile.profiling.posts import Posts
from synprofile.resources import bundled
from synprofile.storage import files as storage

MIN_WORDS = 20
MAX_AUTHORS = 20_000
"""In one training run: kernels grow with the square of this."""
_MIN_SLICE = 1000


@dataclass(frozen=True)
class Profile:
    id: str
    lang: str
    tweets: int
    words: int
    left_out: dict[str, int]
    estimates: dict[str, Estimate]
    known: float | None = None
    """If the model recognised a person from its training set and used their labels: how sure it is."""
    explanations: dict[str, Explanation] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """What a model makes of one slice of an author's posts."""

    scores: dict[str, Floats]
    length: int
    known: tuple[float, Labels] | None
    """The probability and the labels of a recognised person."""


@dataclass(frozen=True)
class ProfileModel:
    recipe: Recipe
    parser: str
    """bundled, stanza or a folder."""
    parser_names: dict[str, str]
    languages: dict[str, Learnt]
    memories: dict[str, Memory]
    """Empty in a private model."""
    rare_rows: dict[str, np.ndarray]
    """Digests of the training set's rare rows of labels, by which evaluation tells known people."""

    @classmethod
    def train(
        cls, recipe: Recipe, examples: Sequence[Example], parser: str, names: dict[str, str]
    ) -> "ProfileModel":
        from synprofile.learning.training import learn

        memories = remember(examples)
        persons = group(examples, memories)
        rows = {lang: np.unique(rare_rows(memory.labels)) for lang, memory in memories.items()}
        if recipe.private:
            memories = {}
        elif recipe.recognise:
            spoken = np.array([example.lang for example in examples])
            memories = {
                lang: memory.recognising(persons[spoken == lang]) for lang, memory in memories.items()
            }
        return cls(recipe, parser, names, learn(recipe, examples, persons), memories, rows)

    def only(self, lang: str) -> "ProfileModel":
        def pick(by_language: dict) -> dict:
            return {key: value for key, value in by_language.items() if key == lang}

        parts: list[dict] = [self.parser_names, self.languages, self.memories, self.rare_rows]
        return ProfileModel(self.recipe, self.parser, *map(pick, parts))

    def learnt(self, lang: str) -> Learnt:
        if lang not in self.languages:
            raise unsupported(lang, list(self.languages))
        return self.languages[lang]

    def slices(self, posts: Posts) -> list[Posts]:
        """A prolific author is scored in slices of the length that the model learnt from."""
        usual = max(self.learnt(posts.lang).usual_length, _MIN_SLICE)
        if posts.words < MIN_WORDS:
            raise TooLittleText(f"too little text: {posts.words} words, and a profile needs {MIN_WORDS}")
        return posts.slices(max(1, posts.words // usual))

    def read(self, passage: Passage, recognise: bool = False) -> Reading:
        memory = self.memories.get(passage.lang)
        identity = recognise and memory is not None and memory.recogniser is not None
        return self.score(passage.lang, sample_of(passage.bare(), self.recipe, identity))

    def score(self, lang: str, sample: Sample) -> Reading:
        memory, known = self.memories.get(lang), None
        if memory and memory.recogniser is not None and IDENTITY in sample.features:
            known = memory.recognise(memory.likeness(sample.features[IDENTITY]))
        return Reading(self.learnt(lang).scores(sample), sample.length, known)

    def estimate(self, lang: str, readings: Sequence[Reading]) -> dict[str, Estimate]:
        """From an author's slices. The first says whether the person is known."""
        length, known = sum(reading.length for reading in readings), readings[0].known
        estimates = {}
        for label, predictor in self.learnt(lang).predictors.items():
            scores = np.mean([reading.scores[label] for reading in readings], axis=0)
            own = (known[0], known[1][label]) if known and label in known[1] else None
            estimates[label] = predictor.estimate(scores, length, own)
        return estimates

    def profile(
        self,
        author: Author,
        posts: Posts,
        passages: Sequence[Passage],
        readings: Sequence[Reading],
        explained: bool,
    ) -> Profile:
        estimates = self.estimate(posts.lang, readings)
        known = readings[0].known[0] if readings[0].known else None
        left_out = {"reposts": author.reposts, "posts in another language": posts.foreign, **author.left_out}
        left_out = {kind: count for kind, count in left_out.items() if count}
        samples = (sample_of(passage.bare(), self.recipe) for passage in passages)
        explanations = explain(self.learnt(posts.lang), passages, samples, estimates) if explained else {}
        return Profile(
            author.id, posts.lang, len(posts.texts), posts.words, left_out, estimates, known, explanations
        )


def remember(examples: Sequence[Example]) -> dict[str, Memory]:
    languages = sorted({example.lang for example in examples})
    return {lang: Memory.of([example for example in examples if example.lang == lang]) for lang in languages}


def sample_of(passage: Passage, recipe: Recipe, identity: bool = False) -> Sample:
    return Sample.of(passage, recipe.features | ({IDENTITY: IDENTITY_FAMILY} if identity else {}))


def excerpts(passage: Passage, lengths: Sequence[int]) -> list[Passage]:
    """The first posts of a passage up to each length, where that is well short of all of it."""
    reached = np.cumsum([len(text.split()) for text in passage.texts])
    counts = {
        int(np.searchsorted(reached, length)) + 1 for length in lengths if length < 0.7 * passage.length
    }
    return [passage.select(range(count)) for count in sorted(counts) if count < len(passage.texts)]


def example_of(
    recipe: Recipe, parser: str, cache: bool, author: Author, lang: str | None, detailed: bool
) -> tuple[Example, str]:
    """An author's features, and the name of their parser. `detailed` adds excerpts and keeps the text."""
    posts = Posts.of(author, lang)
    parsed = recipe.needs_trees and posts.trees is None
    passage = posts.passage(parser if parsed else None, cache)
    example = Example(
        author.id, posts.lang, author.labels, sample_of(passage, recipe, True), person=author.person
    )
    if detailed:
        example.excerpts = [sample_of(part, recipe) for part in excerpts(passage, recipe.excerpts)]
        example.passage = passage.bare()
    return example, load_parser(parser, posts.lang).name if parsed else "none"


@cache
def bundled_model(lang: str) -> ProfileModel:
    if lang not in BUNDLED_LANGUAGES:
        raise unsupported(lang, BUNDLED_LANGUAGES)
    return storage.load(bundled("data", "models", f"{lang}.model"), "profile", ProfileModel)


def unsupported(lang: str, languages: Sequence[str]) -> SynprofileError:
    return UnsupportedLanguage(
        f"the language is {lang!r}, which the model lacks; it has {', '.join(languages)}"
    )
