"""How near `cohort` comes to the truth, on groups drawn from people whom the bundled models never saw.

    python data/models/build.py DATA --held-out held-out.csv
    python benchmarks/cohorts.py held-out.csv [--groups 90] [--speed]

A group is 300 people of one corpus, drawn with replacement. Its share of women runs from 10% to 90%, and for
age its people are tilted from young to old. A "familiar" corpus was in training without these people; its
check is made anew from half of them, and groups come from the other half. A "new" corpus was wholly held
out, and its own checks are taken out of the model.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from timing import SYNPROFILE, timed

from synprofile import Profiler, profile
from synprofile.analysis.cohorts.cohort import Cohort
from synprofile.analysis.cohorts.profiles import Profiles
from synprofile.learning.checks import class_checks, number_check
from synprofile.parsing import BUNDLED_LANGUAGES
from synprofile.profiling.model import bundled_model
from synprofile.resources import bundled

SIZE, LABELS = 300, 50
FEWEST = 250
"""A smaller corpus has too few people to draw groups from."""
MORE = 4
"""Labelled estimates are quick and vary more, so this many times as many groups are drawn for them."""
GENDERS = ["female", "male"]
SHORT = (60, 200)
"""The words of the excerpts that stand for people who write little."""


def model_with(corpus, label, remake):
    """The bundled models as one, with `remake` applied to this corpus's checks. None takes a check out."""
    languages = {lang: bundled_model(lang).language(lang) for lang in BUNDLED_LANGUAGES}
    for lang, model in languages.items():
        if predictor := model.predictors.get(label):
            checks = [remake(check) if check.corpus == corpus else check for check in predictor.checks]
            changed = replace(predictor, checks=list(filter(None, checks)))
            languages[lang] = replace(model, predictors=model.predictors | {label: changed})
    profiler = Profiler()
    profiler.model = replace(bundled_model("en"), languages=languages)
    return profiler


def checked_on(people, check):
    if check.unseen:
        return None
    check = replace(check, people=len(people))
    if check.number:
        return replace(check, number=number_check(people.estimate.to_numpy(), people.value.to_numpy()))
    chances = people[[f"probability_{name}" for name in GENDERS]].to_numpy()
    truth = np.column_stack([people.truth == name for name in GENDERS])
    return replace(check, classes=class_checks(GENDERS, chances, truth, 10))


def draw(people, label, count, chance):
    """`count` groups, each in a random order, with the columns of profiles."""
    values, groups = people.value.to_numpy(), []
    for number, lean in enumerate(np.resize(np.linspace(-1, 1, 9), count)):
        if label == "gender":
            women = round(SIZE * (0.5 + 0.4 * lean))
            parts = [
                chance.choice(np.flatnonzero(values == v), n) for v, n in ((1, women), (0, SIZE - women))
            ]
            rows = chance.permutation(np.concatenate(parts))
        else:
            weights = np.exp(2 * lean * people.value.rank(pct=True).to_numpy())
            rows = chance.choice(len(people), SIZE, p=weights / weights.sum())
        groups.append(people.iloc[rows].assign(group=str(number)))
    table = pd.concat(groups, ignore_index=True)
    table = table.rename(columns=lambda name: f"gender_{name}" if name.startswith("probability") else name)
    best = table.estimate if label == "age" else pd.Series("given", table.index)
    columns = {label: best.where(table.evidence), f"{label}_note": None, f"{label}_base_rate": None}
    return table.drop(columns="gender").assign(id=table.index, **columns)


def estimated(table, profiler, label, labelled=None):
    """Each group's interval for the share of women or the mean age."""
    rows = Cohort.of(Profiles.of(table, "group"), profiler, labelled, [label]).estimates
    found = {row.group: row.interval for row in rows if row.name in (None, "female")}
    return [found[group] for group in table.group.unique()]


def scored(intervals, truth, unit, prefix=""):
    estimate, low, high = np.transpose(intervals)
    told = ~np.isnan(estimate)
    return {
        f"{prefix}error": unit * np.abs(estimate - truth)[told].mean() if told.any() else np.nan,
        f"{prefix}hold": 100 * np.mean(~((truth < low) | (truth > high))),
        f"{prefix}width": unit * np.mean(high - low),
    } | ({} if prefix else {"can't tell": 100 * np.mean(~told)})


def called_different(first, second):
    differences = [a.minus(b) for a, b in zip(first, second, strict=True)]
    return 100 * np.mean([found.low > 0 or found.high < 0 for found in differences])


def simulate(rows, corpus, label, unseen, count):
    chance, unit = np.random.default_rng(0), 100 if label == "gender" else 1
    rows = rows.assign(
        value=(rows.truth == "female") * 1.0 if label == "gender" else rows.truth.astype(float)
    )
    if unseen:
        profiler = model_with(corpus, label, lambda check: None)
    else:
        checking = rows.person.isin(chance.permutation(rows.person.unique())[::2])
        checked, rows = rows[checking & rows.whole], rows[~checking]
        profiler = model_with(corpus, label, lambda check: checked_on(checked, check))
    whole, short = rows[rows.whole], rows[~rows.whole & rows.n_words.between(*SHORT)]
    table = draw(whole, label, MORE * count, chance)
    groups = table.groupby("group", sort=False)
    truth, sample = groups.value.mean().to_numpy(), groups.head(LABELS)
    added = groups["gender_probability_female" if label == "gender" else "estimate"].mean()
    labelled = pd.DataFrame({"id": sample.id, label: sample.truth})
    alone = sample.groupby("group", sort=False).value.mean()
    plain = estimated(table[: count * SIZE], profiler, label)
    powered = estimated(table, profiler, label, labelled)
    figures = {
        "familiarity": whole.familiarity.median(),
        "adding up": unit * np.abs(added - truth).mean(),
        **scored(plain, truth[:count], unit),
        "labels alone": unit * np.abs(alone - truth).mean(),
        **scored(powered, truth, unit, "labelled "),
    }
    # Pairs of groups with the same make-up: nine groups on, the tilt is the same again.
    figures["differ"] = called_different(plain, plain[9:] + plain[:9])
    figures["labelled differ"] = called_different(powered, powered[9:] + powered[:9])
    if len(short) >= FEWEST / 4:
        table = draw(short, label, count, chance)
        brief = estimated(table, profiler, label)
        figures["short hold"] = scored(brief, table.groupby("group", sort=False).value.mean(), unit)["hold"]
        figures["short differ"] = called_different(plain, brief)
    return figures


def speed():
    """The command on 100,000 profiles with all of the bundled models' columns, in five groups."""
    table = profile(bundled("data", "sample")).sample(100_000, replace=True, random_state=0)
    chance = np.random.default_rng(0)
    for name in table.select_dtypes(float):  # A real file has few equal cells.
        table[name] = (table[name] + chance.uniform(0, 0.005, len(table))).round(4)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "profiles.csv")
        table.assign(id=range(len(table)), group=np.arange(len(table)) % 5).to_csv(path, index=False)
        print("100,000 profiles:", timed(*SYNPROFILE, "cohort", path, "--by", "group", repeat=2))


def main():
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("held_out", type=Path)
    options.add_argument("--groups", type=int, default=90, help="for each corpus; a multiple of 9")
    options.add_argument("--speed", action="store_true", help="time the command instead")
    arguments = options.parse_args()
    if arguments.speed:
        return speed()
    table = pd.read_csv(arguments.held_out, dtype={"truth": str, "gender": str})
    for label in ("gender", "age"):
        results = {
            ("new" if unseen else "familiar", corpus): simulate(rows, corpus, label, unseen, arguments.groups)
            for (unseen, corpus), rows in table[table.label == label].groupby(["unseen", "corpus"])
            if rows.whole.sum() >= FEWEST
        }
        print(f"{label}, in {'points' if label == 'gender' else 'years'} and percent")
        print(pd.DataFrame(results).T.round(2).to_string(), end="\n\n", flush=True)
    return None


if __name__ == "__main__":
    main()
