"""A model with known errors, and simulated profiles from it."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from synprofile import Profiler
from synprofile.learning.checks import Check, class_checks, number_check

WORDS = 1200
MEAN, DEVIATION = 35.0, 10.0


def signal(words):
    return words / (words + 600) / (WORDS / (WORDS + 600))


def profiles(count, share, seed=0, words=WORDS, offset=0.0, mean=MEAN, familiarity=1.0, **columns):
    """Calibrated estimates, but for `offset`, which is in standard deviations of their noise."""
    chance = np.random.default_rng(seed)
    female = chance.permutation(count) < round(share * count)
    noise = 2 * signal(words) ** 0.5
    chances = expit(noise**2 * (female - 0.5) + noise * (chance.standard_normal(count) + offset))
    truth, slope = mean + DEVIATION * chance.standard_normal(count), 0.4 * signal(words)
    noise = DEVIATION * (slope * (1 - slope)) ** 0.5
    scores = MEAN + slope * (truth - MEAN) + noise * (chance.standard_normal(count) + offset)
    return pd.DataFrame(
        {
            "id": [f"{seed}-{number}" for number in range(count)],
            "lang": "en",
            "n_tweets": 100,
            "n_words": words,
            "gender": np.where(chances > 0.5, "female", "male"),
            "gender_probability": np.maximum(chances, 1 - chances).round(4),
            "gender_probability_female": chances.round(4),
            "gender_probability_male": (1 - chances).round(4),
            "gender_note": None,
            "score": scores.round(4),
            "score_low": scores - 10,
            "score_note": None,
            "familiarity": familiarity,
            "true_gender": np.where(female, "female", "male"),
            "true_score": truth.round(1),
            **columns,
        }
    )


def labels(table, count):
    return table[:count][["id", "true_gender", "true_score"]].set_axis(["id", "gender", "score"], axis=1)


@pytest.fixture(scope="session")
def simulate(model):
    def profiler(*offsets):
        """One with a held-out corpus for each offset."""
        found = Profiler.load(model)
        english = found.model.languages["en"]
        gender, score = english.predictors["gender"], english.predictors["score"]
        by_class, by_number = [], []
        for seed, offset in enumerate([0, *offsets]):
            table = profiles(20_000, 0.5, seed, offset=offset)
            check = Check(
                f"other {seed}" * bool(seed),
                "en",
                bool(seed),
                20_000,
                WORDS,
                0.85 if seed else 1,
                gender.quality,
            )
            chances = table[["gender_probability_female", "gender_probability_male"]].to_numpy()
            truth = pd.get_dummies(table.true_gender).to_numpy(float)
            by_class.append(replace(check, classes=class_checks(["female", "male"], chances, truth, 10)))
            by_number.append(
                replace(check, number=number_check(table.score.to_numpy(), table.true_score.to_numpy()))
            )
        scale, label = (
            replace(score.scale, mean=MEAN, deviation=DEVIATION),
            replace(score.label, low=0, high=100),
        )
        english.predictors["gender"] = replace(gender, checks=by_class)
        english.predictors["score"] = replace(score, checks=by_number, scale=scale, label=label)
        return found

    return SimpleNamespace(profiles=profiles, labels=labels, profiler=profiler)


@pytest.fixture(scope="session")
def profiler(simulate):
    return simulate.profiler(0.5, -0.5, 0.3, -0.2)
