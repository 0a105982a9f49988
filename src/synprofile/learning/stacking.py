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
from synprofile.learning.evidence import LEAST_GAIN, MIN_PEOPLE, has_evidence, log_loss_gain, quality_of
from synprofile.learning.familiarity import COMMON_WORDS, Reference, familiarities
from synprofile.learning.model import LanguageModel
from synprofile.learning.predictor import OTHER_GENRES, Context, Genre, Predictor, Scale
from synprofile.learning.recipe import GENRE_PEOPLE, PRIVATE_PEOPLE, Recipe
from synprofile.learning.targets import Target, balanced_weights

_LEAST_WIDTH = 0.5
"""A genre's intervals are at least this share of the base rate's."""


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

        rates, scale = {}, None
        if numeric:
            if quality.score >= quality.baseline and style != "temperature":  # Then the mean is best.
                knots = self._knots
                svms, calibrator = (
                    [],
                    Calibrator(knots, np.empty((len(knots), 0)), np.tile(base, (len(knots), 1))),
                )
            truth = data.truth[:, 0] + self._spread_within_groups(target, rows)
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
            predictor = self._with_genres(predictor, target, rows, data, stacked, calibrators)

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
            predictor = _for_other_genres(predictor)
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

    def _with_genres(
        self,
        predictor: Predictor,
        target: Target,
        rows: Index,
        data: HeldOut,
        stacked: Floats,
        calibrators: dict[str, Calibrator],
    ) -> Predictor:
        """Each genre's evidence and slope, from the differences between people within its corpora."""
        corpora, genres = self.dataset.corpora[rows], self._genres(rows)
        context = replace(self.model.context(self.ratios[rows], data.lengths), genres=genres)
        found = {}
        for genre in np.unique(genres).tolist():
            own = (genres == genre) & data.whole
            centre = stacked[own].mean(axis=0) if predictor.scale else predictor.neutral
            scores, part = context.certainty[own, None] * (stacked[own] - centre), data[own]
            if predictor.scale:
                scores, truth = (_centred_within(column, corpora[own]) for column in (scores, part.truth))
                part = replace(part, truth=truth)
            slope = _slope(scores, part, centre)
            fitted = slope * scores if predictor.scale else softmax(slope * scores + centre)
            found[genre] = Genre(
                has_evidence(fitted, part),
                slope,
                centre,
                gain=log_loss_gain(fitted, part),
                calibrator=calibrators.get(genre),
            )
        predictor = replace(predictor, genres=found)
        if predictor.scale:
            truth = data.truth[:, 0] + self._spread_within_groups(target, rows)
            errors = np.abs(predictor.values(stacked, context)[:, 0] - truth)
            errors /= predictor.half_widths(predictor.scale, context).clip(1e-9)
            for genre in found:
                width = np.quantile(errors[(genres == genre) & data.whole], COVERAGE)
                # A corpus of one age, such as students, has small errors that say nothing of other people's.
                width = max(
                    width,
                    _LEAST_WIDTH
                    * predictor.scale.base_half_width
                    / max(predictor.scale.half_widths[-1], 1e-9),
                )
                found[genre] = replace(found[genre], width=float(width))
        evidence = any(genre.evidence for genre in found.values())
        return replace(predictor, genres=found, quality=replace(predictor.quality, evidence=evidence))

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


def _for_other_genres(predictor: Predictor) -> Predictor:
    """A label that held in two genres while each was left out is also claimed for those that lack it.

    It gets the least slope and the widest intervals of the genres that have it.
    """
    known = predictor.genres.values()
    other = Genre(
        True, min(1, *(g.slope for g in known)), predictor.neutral, max(1, *(g.width for g in known))
    )
    return replace(predictor, genres=predictor.genres | {OTHER_GENRES: other})


def share_evidence(models: dict[str, LanguageModel]) -> None:
    """Give a genre evidence in a language that has too few people to show it, if the other languages do.

    Their log likelihood ratios add up. The language's own people must not speak against the label. The
    others need twice the usual gain, as those in which the label failed outright have no gain to add.
    """
    predictors = [predictor for model in models.values() for predictor in model.predictors.values()]
    for predictor in predictors:
        alike = [other.genres for other in predictors if other.label.name == predictor.label.name]
        for name, genre in predictor.genres.items():
            if (
                genre.gain > 0
                and sum(own[name].gain for own in alike if name in own) - genre.gain > 2 * LEAST_GAIN
            ):
                predictor.genres[name] = replace(genre, evidence=True)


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


def _centred_within(column: Floats, corpora: np.ndarray) -> Floats:
    _, corpus, sizes = np.unique(corpora, return_inverse=True, return_counts=True)
    return column - (np.bincount(corpus, column[:, 0]) / sizes)[corpus, None]


def _slope(scores: Floats, data: HeldOut, centre: Floats) -> float:
    """The most probable factor on the scores, under a normal prior around 1 with a deviation of 0.3."""
    from scipy.optimize import minimize_scalar

    def loss(slope: float) -> float:
        if data.truth.shape[1] == 1:
            errors = data.weights @ (slope * scores - data.truth)[:, 0] ** 2
            fit = data.weights.sum() / 2 * np.log(errors + 1e-12)
        else:
            fit = -data.weights @ np.log((softmax(slope * scores + centre) * data.truth).sum(axis=1) + 1e-12)
        return float(fit + ((slope - 1) / 0.3) ** 2 / 2)

    return float(minimize_scalar(loss, bounds=(0, 2), method="bounded").x)
