"""Rebuild the invented study of docs/cohorts.md: `python data/cohort/build.py`."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

import synprofile

FORUMS = {"allotments": (0.7, 44), "cycling": (0.3, 35), "quizzes": (0.5, 29)}
"""The true share of women, and the true mean age."""
SIZE = 200
LABELLED = 150


def forum(name: str, share: float, age: float, chance: np.random.Generator) -> pd.DataFrame:
    """The model leans a little towards `male` here, as it might on any new kind of text."""
    female = chance.permutation(SIZE) < share * SIZE
    ages = (18 + chance.gamma(4, (age - 18) / 4, SIZE)).round()
    chances = expit(3 * (female - 0.5) + 3**0.5 * chance.standard_normal(SIZE) - 0.3).round(3)
    estimates = (32 + 0.4 * (ages - 32) + 4 * chance.standard_normal(SIZE)).clip(18).round(1)
    columns = {
        "id": [f"invented-{name[0]}{number}" for number in range(SIZE)],
        "forum": name,
        "lang": "en",
        "n_words": chance.integers(600, 2000, SIZE),
        "gender": np.where(chances > 0.5, "female", "male"),
        "gender_probability": np.maximum(chances, 1 - chances).round(3),
        "gender_probability_female": chances,
        "gender_probability_male": (1 - chances).round(3),
        "gender_note": None,
        "age": estimates,
        "age_low": (estimates - 9).round(1),
        "age_high": (estimates + 9).round(1),
        "age_note": None,
        "familiarity": chance.normal(0.93, 0.06, SIZE).clip(max=1).round(2),
        "nearest_corpus": "pan18-en",
    }
    return pd.DataFrame(columns | {"true_gender": np.where(female, "female", "male"), "true_age": ages})


if __name__ == "__main__":
    folder, chance = Path(__file__).parent, np.random.default_rng(0)
    people = pd.concat([forum(name, *truth, chance) for name, truth in FORUMS.items()]).set_index("id")
    people.drop(columns=["true_gender", "true_age"]).to_csv(folder / "profiles.csv")
    sheet = synprofile.cohort(folder / "profiles.csv", "forum", sample=LABELLED).set_index("id")
    sheet.assign(gender=people.true_gender, age=people.true_age.astype(int)).to_csv(folder / "labelled.csv")
