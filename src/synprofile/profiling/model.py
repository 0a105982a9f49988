"""A trained profiling model, and what it says about authors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from synprofile.corpus.author import Labels
from synprofile.corpus.labels.ages import AGE, AGE_GROUP
from synprofile.errors import UnsupportedLanguage
from synprofile.features.keys import string_keys
from synprofile.features.sampling import Text
from synprofile.learning.arrays import Floats, Index
from synprofile.learning.dataset import Dataset
from synprofile.learning.model import Assessment, LanguageModel, Scores
from synprofile.learning.predictor import Estimate
from synprofile.learning.recipe import Recipe
from synprofile.parsing import BUNDLED_LANGUAGES
from synprofile.profiling.age_groups import age_group
from synprofile.profiling.explanations import Explanation, with_telling_features
from synprofile.profiling.recognition import IDENTITY, AuthorIndex
from synprofile.resources import bundled
from synprofile.storage import files

Known = tuple[float, Labels]
"""The probability that an author is a person from training, and that person's labels."""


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
    familiarity: float | None = None
    """From 0 to 1, which is as like a training corpus as its own median author."""
    nearest_corpus: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    """The author's own columns that the user asked to keep."""
    parser: str = ""
    """The name of the parser that read the posts."""
    repeats: int = 0
    """How many of the tweets repeat another, or its template, and so added nothing."""


@dataclass(frozen=True)
class ProfileModel:
    recipe: Recipe
    parser: str
    """bundled, stanza or a folder."""
    parser_names: dict[str, str]
    languages: dict[str, LanguageModel]
    indexes: dict[str, AuthorIndex] = field(default_factory=dict)
    """The training authors, if the recipe recognises people."""
    person_keys: np.ndarray | None = None
    """Digests of the truth table's person column, by which evaluation tells known people. A private model
    has none."""
    age_groups: bool = False
    """Whether an age in years also gives PAN's groups."""
    people_only: bool = False
    """Whether text that seems automated gets no estimates."""

    @classmethod
    def train(
        cls,
        recipe: Recipe,
        dataset: Dataset,
        persons: Index,
        texts: Mapping[str, Sequence[Text]],
        jobs: int | None = None,
        observe: Callable | None = None,
    ) -> "ProfileModel":
        """`persons` numbers the examples' writers, and `texts` has some of each language's."""
        from synprofile.learning.training import learn

        learnt = learn(recipe, dataset, persons, jobs, observe)
        languages = {
            lang: with_telling_features(model, texts.get(lang, ())) for lang, model in learnt.items()
        }
        indexes = {}
        for lang in languages if recipe.recognise else ():
            rows = dataset.whole & (dataset.languages == lang)
            labels = [dataset.examples[owner].labels for owner in dataset.owners[rows]]
            counts = dataset.features[IDENTITY].select(rows)
            indexes[lang] = AuthorIndex.of(counts, labels, persons[dataset.owners[rows]])
        named = sorted({example.person for example in dataset.examples if example.person})
        keys = np.sort(string_keys(named)) if named and not recipe.private else None
        return cls(recipe, "bundled", {}, languages, indexes, keys, age_groups=True)

    @classmethod
    def load(cls, path: Path) -> "ProfileModel":
        return files.load(path, "profile", cls)

    def save(self, path: Path) -> None:
        files.save(self, "profile", path)

    def only(self, lang: str) -> "ProfileModel":
        names, languages = {lang: self.parser_names[lang]}, {lang: self.languages[lang]}
        indexes = {code: index for code, index in self.indexes.items() if code == lang}
        return replace(self, parser_names=names, languages=languages, indexes=indexes)

    def language(self, lang: str) -> LanguageModel:
        if lang not in self.languages:
            raise unsupported(lang, list(self.languages))
        return self.languages[lang]

    def assess(
        self,
        lang: str,
        scores: Scores,
        known: Mapping[int, Known] | None = None,
        certainty: Floats | float = 1.0,
    ) -> list[Assessment]:
        model = self.language(lang)
        results = model.assess(scores, known, certainty)
        if self.age_groups and AGE in model.predictors and AGE_GROUP not in model.predictors:
            for result in results:
                if group := age_group(result.estimates[AGE], model.predictors[AGE]):
                    entries = list(result.estimates.items())
                    entries.insert(list(result.estimates).index(AGE) + 1, (AGE_GROUP, group))
                    result.estimates.clear()
                    result.estimates.update(entries)
        return results


@cache
def bundled_model(lang: str) -> ProfileModel:
    if lang not in BUNDLED_LANGUAGES:
        raise unsupported(lang, BUNDLED_LANGUAGES)
    return ProfileModel.load(bundled("data", "models", f"{lang}.model"))


def unsupported(lang: str, languages: Sequence[str]) -> UnsupportedLanguage:
    return UnsupportedLanguage(
        f"the language is {lang!r}, which the model lacks; it has {', '.join(languages)}"
    )
