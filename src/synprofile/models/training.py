"""Training every label of every language, and measuring each on strangers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from synprofile.features.space import Block
from synprofile.models.calibration import HeldOut, calibrate, half_widths, softmax
from synprofile.models.examples import Example, Target, deal_folds, label_names
from synprofile.models.experts import ExpertTrainer, Table, Trained
from synprofile.models.explanations import with_telling_features
from synprofile.models.machine import Floats
from synprofile.models.predictor import Learnt, Predictor, Quality, Scale
from synprofile.models.recipe import Recipe
from synprofile.progress import progress

SIGNIFICANCE = 0.025

Index = NDArray[np.int64]


def learn(recipe: Recipe, examples: Sequence[Example], persons: Index) -> dict[str, Learnt]:
    """`persons` numbers the examples' writers."""
    table = Table.of(examples)
    spoken = table.languages[: table.whole]
    languages = np.unique(spoken).tolist()
    labels = [example.labels for example in examples]
    targets = [Target.of(name, labels) for name in label_names(labels)]
    folds = {target.name: deal_folds(persons, [spoken, target.values], recipe.folds) for target in targets}

    blocks: dict[str, list[dict[str, Block]]] = {lang: [] for lang in languages}
    trained: dict[tuple[str, str], list[Trained]] = {
        (lang, t.name): [] for lang in languages for t in targets
    }
    work = [
        (number, expert, pool)
        for number, expert in enumerate(recipe.all_experts)
        for pool in ([languages] if expert.shared else [[lang] for lang in languages])
    ]
    for number, expert, pool in progress(work, "training", "expert"):
        families = {name: recipe.features[name] for name in expert.features}
        rows = np.flatnonzero(np.isin(table.languages, pool))
        trainer = ExpertTrainer(number, families, recipe.svm, table, rows, persons)
        for target in targets:
            results = trainer.train(_standardised(target), folds[target.name])
            for lang in pool:
                trained[lang, target.name] += results
        for lang in pool:
            blocks[lang].append(trainer.blocks)
        del trainer

    models = {}
    for lang in languages:
        own = [example for example in examples if example.lang == lang]
        usual = max(1, int(np.median([example.sample.length for example in own])))
        knots = np.array(
            [*sorted({length for length in recipe.excerpts if length < 0.7 * usual}), usual], float
        )
        predictors = {
            t.name: _predictor(recipe, t, lang, trained[lang, t.name], table, persons, folds[t.name], knots)
            for t in targets
            if not np.isnan(t.values[spoken == lang]).all()
        }
        passages = [example.passage for example in own if example.passage]
        models[lang] = with_telling_features(Learnt(blocks[lang], predictors, len(own), usual), passages)
    return models


def _moments(target: Target) -> tuple[float, float]:
    return float(np.nanmean(target.values)), float(np.nanstd(target.values))


def _standardised(target: Target) -> Target:
    mean, deviation = _moments(target)
    return target if target.classes else replace(target, values=(target.values - mean) / (deviation or 1))


def _predictor(
    recipe: Recipe,
    target: Target,
    lang: str,
    trained: list[Trained],
    table: Table,
    persons: Index,
    folds: Index,
    knots: Floats,
) -> Predictor:
    rows = np.flatnonzero((table.languages == lang) & ~np.isnan(target.values[table.owners]))
    owners, whole = table.owners[rows], rows < table.whole
    values, numeric = _standardised(target).values[owners], not target.classes
    present = np.unique(values)
    trained = trained if len(present) > 1 else []
    columns = [0] if numeric else present.astype(int).tolist()
    scores = np.array([result.held_out[rows][:, columns] for result in trained])
    data = HeldOut(
        scores.reshape(len(trained), len(rows), len(columns)).transpose(1, 0, 2),
        values[:, None] if numeric else (values[:, None] == present).astype(float),
        np.array([table.samples[row].length for row in rows], float),
        persons[owners],
        1 / np.bincount(persons[owners[whole]])[persons[owners]],
        whole,
    )
    style = recipe.calibration if trained else "full"
    calibrator = calibrate(data, knots, numeric, style)

    # The calibrator is itself held out, or a few people would be enough to fit it to noise.
    fitted = calibrator.combine(data.scores, data.lengths)
    for fold in np.unique(folds[owners]):
        test = folds[owners] == fold
        if trained and not test.all():
            others = calibrate(data[~test], knots, numeric, style)
            fitted[test] = others.combine(data.scores[test], data.lengths[test])

    machines = [result.machines[lang] for result in trained]
    base = data.truth[whole].mean(axis=0)
    if not numeric:
        right = fitted[whole].argmax(axis=1) == data.truth[whole].argmax(axis=1)
        quality = _quality("accuracy", right.mean(), base.max(), softmax(fitted)[whole], data[whole])
        rates = {target.classes[column]: rate for column, rate in zip(columns, base.tolist(), strict=True)}
        return Predictor(target.name, machines, calibrator, quality, rates, tuple(columns))
    origin, deviation = _moments(target)
    errors, spread = (fitted - data.truth)[:, 0], (data.truth - base)[whole, 0]
    rmse, baseline = (deviation * np.sqrt(np.mean(e**2)) for e in (errors[whole], spread))
    quality = _quality("rmse", rmse, baseline, fitted[whole], data[whole])
    mean = float(target.values[owners[whole]].mean())
    base_width = float(half_widths(spread, data[whole], knots[-1:])[0])
    scale = Scale(mean, deviation, half_widths(errors, data, knots), base_width, origin)
    return Predictor(target.name, machines, calibrator, quality, scale=scale)


def _quality(measure: str, score: float, baseline: float, fitted: Floats, data: HeldOut) -> Quality:
    """There is evidence if the score beats the baseline, and the estimates follow the truth from person to
    person more closely than chance allows."""
    together = ((fitted - fitted.mean(axis=0)) * (data.truth - data.truth.mean(axis=0))).sum(axis=1)
    _, person = np.unique(data.persons, return_inverse=True)
    by_person = np.bincount(person, together * data.weights)
    count = len(by_person)
    evidence = False
    if count >= 4 and (score > baseline if measure == "accuracy" else score < baseline):
        error = by_person.std(ddof=1) / np.sqrt(count)
        evidence = bool(by_person.mean() > stats.t.isf(SIGNIFICANCE, count - 1) * error)
    return Quality(measure, float(score), float(baseline), count, evidence)
