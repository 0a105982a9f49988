"""From one label's SVMs and their held-out scores to a calibrated, measured predictor."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from synprofile.learning.arrays import Floats, Index
from synprofile.learning.base_learner import ScoredSvm
from synprofile.learning.calibration import COVERAGE, Calibrator, HeldOut, calibrate, half_widths, softmax
from synprofile.learning.checks import Check, class_checks, number_check
from synprofile.learning.dataset import Dataset
from synprofile.learning.evidence import MIN_PEOPLE, has_evidence, quality_of
from synprofile.learning.familiarity import COMMON_WORDS, Reference, familiarities
from synprofile.learning.genres import for_other_genres, with_genres
from synprofile.learning.model import LanguageModel
from synprofile.learning.predictor import Context, Predictor, Scale
from synprofile.learning.recipe import GENRE_PEOPLE, PRIVATE_PEOPLE, Recipe
from synprofile.learning.targets import Target, balanced_weights


@dataclass(frozen=True)
class HeldOutEstimates:
    """What one label's check was made from: a corpus's held-out whole texts and excerpts."""

    predictor: Predictor
    check: Check
    rows: Index
    references: list[Reference]
    ratios: Floats
    """Rows by references: their familiarities."""
    context: Context
    stacked: Floats
    """The scores before genre and familiarity temper them."""
    data: HeldOut


@dataclass(frozen=True)
class Stacker:
    """Makes the predictors of one language."""

    recipe: Recipe
    dataset: Dataset
    persons: Index
    lang: str
    model: LanguageModel
    ratios: Floats
    """The dataset's rows by the model's references: their familiarities."""
    observe: Callable[[HeldOutEstimates], None] | None

    def predictor(self, target: Target, scored: list[tuple[int, ScoredSvm]]) -> Predictor:
        """`scored` has each SVM after the place of its base learner."""
        dataset, numeric = self.dataset, not target.label.classes
        known = (dataset.languages == self.lang) & ~np.isnan(target.values)
        real = known & ~np.isin(dataset.corpora, self.recipe.pooled_corpora)
        known = real if real.any() else known
        present = np.unique(target.values[known])
        scored = scored if len(present) > 1 else []
        columns = [0] if numeric else present.astype(int).tolist()
        svms = [replace(svm.by_language[self.lang], learner=place) for place, svm in scored]
        scores = np.array([svm.scores[:, :, columns] for _, svm in scored])
        scores = scores.reshape(len(svms), *target.held_out.shape, len(columns)).transpose(1, 2, 0, 3)

        rows, folds = np.nonzero(target.held_out[:, : target.folds] & known[:, None])
        data = self._held_out(target, present, rows, scores[rows, folds])
        style = self.recipe.calibration if svms else "full"
        experience = np.array([svm.examples for svm in svms])

        def fit(chosen: HeldOut, how: str = style) -> Calibrator:
            return calibrate(chosen, self._knots, numeric, how, experience, self.recipe.stacking_spread)

        calibrator, stacked = fit(data), _cross_fitted(fit, data, folds)
        judged = stacked
        if (
            not numeric and style != "full"
        ):  # Log loss is only fair to probabilities that follow the base rates.
            judged = _cross_fitted(lambda chosen: fit(chosen, "full"), data, folds)
        whole = data[data.whole]
        evidence = bool(svms) and has_evidence(_values(judged, numeric)[data.whole], whole)
        deviation = target.deviation if numeric else None
        quality = quality_of(_values(stacked, numeric)[data.whole], whole, evidence, deviation)
        base = np.average(whole.truth, axis=0, weights=whole.weights)

        rates, scale, truth = {}, None, data.truth[:, 0]
        if numeric:
            if quality.score >= quality.baseline and style != "temperature":  # Then the mean is best.
                knots = self._knots
                svms, calibrator = (
                    [],
                    Calibrator(knots, np.empty((len(knots), 0)), np.tile(base, (len(knots), 1))),
                )
            truth = truth + self._spread_within_groups(target, rows)
            widths = half_widths(stacked[:, 0] - truth, data, self._knots)
            base_width = float(np.quantile(np.abs(truth - base)[data.whole], COVERAGE, method="inverted_cdf"))
            mean = float(np.mean(dataset.values(target.label)[known & dataset.whole]))
            if self.recipe.corpora:  # A language's corpora may all be of one age, so all languages count.
                labelled = dataset.whole & ~np.isnan(target.values)
                equal = balanced_weights(dataset.corpora[labelled], np.zeros(labelled.sum()))
                overall = np.quantile(
                    np.abs(target.values[labelled]), COVERAGE, weights=equal, method="inverted_cdf"
                )
                mean, base_width = target.origin, max(base_width, float(overall))
            scale = Scale(mean, target.deviation, widths, base_width, target.origin)
        else:
            rates = {target.label.classes[c]: rate for c, rate in zip(columns, base.tolist(), strict=True)}
        predictor = Predictor(target.label, svms, calibrator, quality, rates, tuple(columns), scale)
        if svms and self.recipe.corpora and self.model.references:
            genres, calibrators = self._genres(rows), {}
            for genre in np.unique(genres).tolist():
                own = genres == genre
                if not numeric and len(np.unique(data.persons[own])) >= GENRE_PEOPLE and not own.all():
                    calibrators[genre], stacked[own] = (
                        fit(data[own]),
                        _cross_fitted(fit, data[own], folds[own]),
                    )
            context = replace(self.model.context(self.ratios[rows], data.lengths), genres=genres)
            predictor = with_genres(
                predictor, data, stacked, context, dataset.corpora[rows], truth, calibrators
            )

        checks, unseen = [], []
        corpora = dataset.corpora[rows] if self.recipe.corpora else np.full(len(rows), "")
        for name in np.unique(corpora).tolist() if svms else ():
            own = corpora == name
            checks += self._check(predictor, target, name, rows[own], data[own], stacked[own], unseen=False)
            if name in target.unseen:
                apart = replace(data[own], scores=scores[rows[own], target.folds + target.unseen.index(name)])
                others = fit(data[~own]) if not own.all() else calibrator
                found = others.combine(apart.scores, apart.lengths)
                unseen += self._check(predictor, target, name, rows[own], apart, found, unseen=True)
        held = {
            self.recipe.corpora[c.corpus].genre
            for c in unseen
            if c.quality.evidence and c.corpus in self.recipe.corpora
        }
        if predictor.genres and len(held) >= 2:
            predictor = for_other_genres(predictor)
        return replace(predictor, checks=sorted(checks + unseen, key=lambda check: check.corpus))

    @property
    def _knots(self) -> Floats:
        usual = self.model.usual_length
        return np.array([*sorted({n for n in self.recipe.excerpts if n < 0.7 * usual}), usual], float)

    def _held_out(self, target: Target, present: Floats, rows: Index, scores: Floats) -> HeldOut:
        values, whole = target.values[rows], self.dataset.whole[rows]
        persons = self.persons[self.dataset.owners[rows]]
        weights = np.full(len(rows), len(np.unique(persons)) / whole.sum())
        if self.recipe.corpora and target.label.classes:
            weights *= balanced_weights(values, np.char.add(self.dataset.corpora[rows], whole.astype(str)))
        truth = (values[:, None] == present).astype(float) if target.label.classes else values[:, None]
        return HeldOut(scores, truth, self.dataset.lengths[rows], persons, weights, whole)

    def _spread_within_groups(self, target: Target, rows: Index) -> Floats:
        """An age that is known by its group could lie anywhere in that, which the intervals must allow."""
        given = [
            self.dataset.examples[owner].labels[target.label.name] for owner in self.dataset.owners[rows]
        ]
        years = np.array([getattr(value, "high", 0) - getattr(value, "low", 1) + 1 for value in given])
        return years * np.random.default_rng(0).uniform(-0.5, 0.5, len(rows)) / (target.deviation or 1)

    def _genres(self, rows: Index) -> np.ndarray:
        named = {name: corpus.genre for name, corpus in self.recipe.corpora.items()}
        return np.array([named.get(name, "") for name in self.dataset.corpora[rows].tolist()])

    def _check(
        self,
        predictor: Predictor,
        target: Target,
        corpus: str,
        rows: Index,
        data: HeldOut,
        stacked: Floats,
        unseen: bool,
    ) -> list[Check]:
        """A corpus's check, unless it has too few people for one."""
        least = PRIVATE_PEOPLE if self.recipe.private else MIN_PEOPLE
        people, ratios = len(np.unique(data.persons)), self.ratios[rows]
        if people < least:
            return []
        if unseen:
            others = [reference.corpus != corpus for reference in self.model.references]
            if any(others):
                counts = self.dataset.features[COMMON_WORDS].select(
                    np.isin(np.arange(len(self.ratios)), rows)
                )
                ratios = np.zeros(ratios.shape)
                ratios[:, others] = familiarities(
                    list(compress(self.model.references, others)), counts, self.dataset.tokens[rows]
                )
            predictor = replace(predictor, genres={})  # Its genre's slope came from the corpus itself.
        context = self.model.context(ratios, data.lengths)
        familiarity = ratios.max(axis=1).clip(max=1) if ratios.size else np.ones(len(rows))
        values, whole, numeric = (
            predictor.values(stacked, context)[data.whole],
            data[data.whole],
            predictor.scale,
        )
        quality = quality_of(
            values, whole, has_evidence(values, whole), target.deviation if numeric else None
        )
        medians = float(np.median(whole.lengths)), float(np.median(familiarity[data.whole]))
        check = Check(corpus, self.lang, unseen, people, *medians, quality)
        if numeric:
            guess, truth = (
                target.origin + target.deviation * column[:, 0] for column in (values, whole.truth)
            )
            check = replace(check, number=number_check(guess, truth))
        else:
            check = replace(
                check, classes=class_checks(list(predictor.base_rates), values, whole.truth, least)
            )
        if self.observe:
            self.observe(
                HeldOutEstimates(
                    predictor, check, rows, self.model.references, ratios, context, stacked, data
                )
            )
        return [check]


def _cross_fitted(fit: Callable[[HeldOut], Calibrator], data: HeldOut, folds: Index) -> Floats:
    """Stacked scores from calibrators that are held out too, or a few people could fit one to noise."""
    parts = folds if len(np.unique(folds)) > 2 else np.unique(data.persons, return_inverse=True)[1] % 5
    stacked = np.zeros(data.truth.shape)
    for test in (parts == part for part in np.unique(parts)):
        calibrator = fit(data if test.all() else data[~test])
        stacked[test] = calibrator.combine(data.scores[test], data.lengths[test])
    return stacked


def _values(stacked: Floats, numeric: bool) -> Floats:
    return stacked if numeric else softmax(stacked)
