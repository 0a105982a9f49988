"""Training every label of every language, and measuring each on strangers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from synprofile.features.weighting import Block
from synprofile.learning.calibration import Calibrator, HeldOut, calibrate, half_widths, softmax
from synprofile.learning.examples import Example, Target, deal_folds, label_names
from synprofile.learning.experts import ExpertTrainer, Table
from synprofile.learning.explanations import with_telling_features
from synprofile.learning.machine import Floats, Machine
from synprofile.learning.predictor import Learnt, Predictor, Quality, Scale
from synprofile.learning.recipe import Expert, Recipe
from synprofile.progress import progress

SIGNIFICANCE = 0.025

Index = NDArray[np.int64]
Trained = tuple[Machine, Floats]
"""A machine, and its scores for the table's rows when they were held out."""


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
    for expert, rows, learnt in progress(list(_lessons(recipe, table, targets)), "training", "expert"):
        families = {name: recipe.features[name] for name in expert.features}
        trainer = ExpertTrainer(families, recipe.svm, table, rows, persons)
        results = {t.name: trainer.train(_standardised(t), folds[t.name]) for t in learnt}
        for lang in np.unique(table.languages[rows]).tolist():
            for name, found in results.items():
                trained[lang, name] += [
                    (replace(result.machines[lang], expert=len(blocks[lang])), result.held_out)
                    for result in found
                    if lang in result.machines
                ]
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


def _lessons(
    recipe: Recipe, table: Table, targets: list[Target]
) -> Iterator[tuple[Expert, Index, list[Target]]]:
    """Each expert with the rows that it is trained on, and the labels that it learns from them.

    Labels share a vocabulary and a Gram matrix, except those that only a minority has. In a private model any
    gap parts them, or a weight could rest on fewer people than `min_count`.
    """
    for expert in recipe.all_experts:
        for pool in [table.languages] if expert.shared else np.unique(table.languages):
            members = table.languages == pool
            by_rows: dict[bytes, list[Target]] = {}
            for target in targets:
                known = members & ~np.isnan(target.values[table.owners])
                apart = recipe.private or 2 * known[: table.whole].sum() < members[: table.whole].sum()
                if known.any():
                    by_rows.setdefault((known if apart else members).tobytes(), []).append(target)
            for rows, learnt in by_rows.items():
                yield expert, np.flatnonzero(np.frombuffer(rows, bool)), learnt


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
    scores = np.array([held_out[rows][:, columns] for _, held_out in trained])
    data = HeldOut(
        scores.reshape(len(trained), len(rows), len(columns)).transpose(1, 0, 2),
        values[:, None] if numeric else (values[:, None] == present).astype(float),
        np.array([table.samples[row].length for row in rows], float),
        persons[owners],
        np.full(len(rows), len(np.unique(persons[owners])) / whole.sum()),
        whole,
    )
    experience = np.array([machine.examples for machine, _ in trained])
    style = recipe.calibration if trained else "full"
    calibrator = calibrate(data, knots, numeric, style, experience)

    # The calibrator is itself held out, or a few people would be enough to fit it to noise.
    fitted = calibrator.combine(data.scores, data.lengths)
    for fold in np.unique(folds[owners]):
        test = folds[owners] == fold
        if trained and not test.all():
            others = calibrate(data[~test], knots, numeric, style, experience)
            fitted[test] = others.combine(data.scores[test], data.lengths[test])

    machines = [machine for machine, _ in trained]
    base = data.truth[whole].mean(axis=0)
    influence = calibrator.trust[-1] * data.scores[whole].std(axis=0).sum(axis=1)
    own_share = float(influence @ (whole.sum() / experience) / (influence.sum() or 1))
    if not numeric:
        right = fitted[whole].argmax(axis=1) == data.truth[whole].argmax(axis=1)
        quality = _quality(
            "accuracy", right.mean(), base.max(), softmax(fitted)[whole], data[whole], own_share
        )
        rates = {target.classes[column]: rate for column, rate in zip(columns, base.tolist(), strict=True)}
        return Predictor(target.name, machines, calibrator, quality, rates, tuple(columns))
    origin, deviation = _moments(target)
    errors, spread = (fitted - data.truth)[:, 0], (data.truth - base)[whole, 0]
    rmse, baseline = (deviation * np.sqrt(np.mean(e**2)) for e in (errors[whole], spread))
    quality = _quality("rmse", rmse, baseline, fitted[whole], data[whole], own_share)
    if rmse >= baseline and style != "temperature":  # Then the mean is the best estimate.
        machines, calibrator = (
            [],
            Calibrator(knots, np.empty((len(knots), 0)), np.tile(base, (len(knots), 1))),
        )
    mean = float(target.values[owners[whole]].mean())
    base_width = float(half_widths(spread, data[whole], knots[-1:])[0])
    scale = Scale(mean, deviation, half_widths(errors, data, knots), base_width, origin)
    return Predictor(target.name, machines, calibrator, quality, scale=scale)


def _quality(
    measure: str, score: float, baseline: float, fitted: Floats, data: HeldOut, own_share: float
) -> Quality:
    """There is evidence if the score beats the baseline, and the estimates follow the truth from person to
    person more closely than chance allows.

    Held-out people trained each other's machines, so two who are alike by chance count twice. That doubles
    the variance, but only for the `own_share` of the estimates that was learnt from these people.
    """
    together = ((fitted - fitted.mean(axis=0)) * (data.truth - data.truth.mean(axis=0))).sum(axis=1)
    _, person = np.unique(data.persons, return_inverse=True)
    by_person = np.bincount(person, together) / np.bincount(person)
    count = len(by_person)
    evidence = False
    if count >= 4 and (score > baseline if measure == "accuracy" else score < baseline):
        error = by_person.std(ddof=1) * np.sqrt((1 + own_share) / count)
        evidence = bool(by_person.mean() > stats.t.isf(SIGNIFICANCE, count - 1) * error)
    return Quality(measure, float(score), float(baseline), count, evidence)
