"""One label's estimates for all authors, beside what the model knows about its errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from synprofile.analysis.cohorts.profiles import Profiles
from synprofile.analysis.cohorts.shift import Shift
from synprofile.corpus.files import InputError
from synprofile.corpus.labels.ages import AGE, AGE_GROUP
from synprofile.corpus.tables import find_column, listed
from synprofile.errors import SynprofileError, UnsupportedLanguage
from synprofile.learning.arrays import Floats, Mask
from synprofile.learning.model import LanguageModel
from synprofile.learning.predictor import Predictor
from synprofile.parsing import BUNDLED_LANGUAGES
from synprofile.profiling.age_groups import age_group
from synprofile.profiling.profiler import Profiler

_OTHER_MODEL = "give the model that made these profiles with -m, or profile the posts again"


@dataclass(frozen=True)
class LabelScores:
    name: str
    classes: list[str]
    """A number has none."""
    values: Floats
    """Authors by classes of probabilities over base rates, or a column of numbers. NaN is no estimate."""
    predictors: dict[str, Predictor]
    base_rates: dict[str, dict[str, float]]
    """Both are by language. Age groups that follow from an age in years have the age's predictor."""
    genres: dict[str, dict[str, str]]
    """By language, each training corpus's kind of text."""

    @classmethod
    def of(cls, name: str, profiles: Profiles, models: dict[str, LanguageModel]) -> "LabelScores":
        predictors, rates = {}, {}
        for lang, model in models.items():
            if predictor := model.predictors.get(name):
                predictors[lang], rates[lang] = predictor, predictor.base_rates
            elif name == AGE_GROUP and (age := model.predictors.get(AGE)) and age.scale:
                groups = age_group(age.base_estimate, age)
                if groups and isinstance(groups.base_rate, dict):
                    predictors[lang], rates[lang] = age, groups.base_rate
        genres = {lang: {one.corpus: one.genre for one in model.references} for lang, model in models.items()}
        given = (profiles.text(name) != "").to_numpy()
        if not predictors or not profiles.langs[given].isin(predictors).all():
            raise InputError(profiles.source, f"the model has no label {name}; {_OTHER_MODEL}")
        classes = list(dict.fromkeys(own for shares in rates.values() for own in shares))
        if not classes:
            values = profiles.numbers(name)[:, None]
            if np.isinf(values).any():
                raise InputError(profiles.source, f"the column {name} holds an infinite number")
            return cls(name, [], values, predictors, rates, genres)
        probabilities = np.column_stack([profiles.numbers(f"{name}_probability_{own}") for own in classes])
        known = np.nan_to_num(probabilities[given])
        if np.any(known < 0) or np.any(np.abs(known.sum(axis=1) - 1) > 0.02 + 0.005 * len(classes)):
            columns = listed(f"{name}_probability_{own}" for own in classes)
            raise InputError(profiles.source, f"needs the columns {columns}, adding up to 1; {_OTHER_MODEL}")
        base = pd.DataFrame(rates, index=classes).T.reindex(profiles.langs).to_numpy(float)
        # A class that a language lacks, or whose probability was rounded to 0, is very unlikely.
        values = np.nan_to_num(probabilities / base.clip(1e-6)).clip(1e-4)
        return cls(name, classes, np.where(given[:, None], values, np.nan), predictors, rates, genres)

    @cached_property
    def estimated(self) -> Mask:
        return ~np.isnan(self.values[:, 0])

    @cached_property
    def shift(self) -> Shift:
        return Shift.of(list(self.predictors.values()))

    @property
    def derived(self) -> bool:
        """Whether these are age groups that follow from an age in years.

        Their probabilities take ages as normal, which is too rough to correct a group's shares by.
        """
        return all(predictor.label.name != self.name for predictor in self.predictors.values())

    @property
    def bounds(self) -> tuple[float, float]:
        """Those of a share, or of a number's estimates."""
        if self.classes:
            return 0.0, 1.0
        labels = [predictor.label for predictor in self.predictors.values()]
        ends = [end for label in labels for end in (label.low, label.high) if end is not None]
        return (min(ends), max(ends)) if ends else (-np.inf, np.inf)

    @property
    def deviation(self) -> float:
        """A number's standard deviation among the training people."""
        return max(predictor.scale.deviation for predictor in self.predictors.values() if predictor.scale)


def language_models(profiler: Profiler, profiles: Profiles) -> dict[str, LanguageModel]:
    """All of the model's languages, as each one's checks tell how far the model shifts."""
    langs = profiler.model.languages if profiler.model else BUNDLED_LANGUAGES
    models = {lang: profiler.model_for(lang).language(lang) for lang in langs}
    nearest = pd.DataFrame({"lang": profiles.langs, "corpus": profiles.text("nearest_corpus")})
    for lang, corpus in nearest[profiles.profiled].drop_duplicates().itertuples(index=False):
        if lang not in models:
            raise UnsupportedLanguage(f"{profiles.source}: the model lacks {lang!r}; {_OTHER_MODEL}")
        corpora = {reference.corpus for reference in models[lang].references} or {""}
        if "nearest_corpus" in profiles.table and corpus not in corpora:
            raise InputError(profiles.source, f"these profiles are from another model; {_OTHER_MODEL}")
    return models


def chosen_labels(profiles: Profiles, names: Sequence[str]) -> list[str]:
    """Those that the user named, or else all."""
    if not profiles.profiled.any() or not profiles.labels:
        raise InputError(profiles.source, "no author has a profile")
    chosen = []
    for name in names:
        if (place := find_column(name, profiles.labels)) is None:
            raise SynprofileError(f"there is no label {name!r}; the profiles have {listed(profiles.labels)}")
        chosen.append(profiles.labels[place])
    return list(dict.fromkeys(chosen)) or profiles.labels
