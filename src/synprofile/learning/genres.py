"""Evidence and certainty for each kind of text, in a model that was trained on several."""

from dataclasses import replace

import numpy as np

from synprofile.learning.arrays import Floats, Names
from synprofile.learning.calibration import COVERAGE, Calibrator, HeldOut, softmax
from synprofile.learning.evidence import LEAST_GAIN, has_evidence, log_loss_gain
from synprofile.learning.model import LanguageModel
from synprofile.learning.predictor import OTHER_GENRES, Context, Genre, Predictor

_LEAST_WIDTH = 0.5
"""A genre's intervals are at least this share of the base rate's."""


def with_genres(
    predictor: Predictor,
    data: HeldOut,
    stacked: Floats,
    context: Context,
    corpora: Names,
    exact: Floats,
    calibrators: dict[str, Calibrator],
) -> Predictor:
    """Each genre's evidence and slope, from the differences between people within its corpora.

    The arrays have a row for each of `data`'s. `context` has their true genres, and `exact` a number's truth
    with ages spread over their groups. `calibrators` has those of the genres that stack in their own way.
    """
    found = {}
    for genre in np.unique(context.genres).tolist():
        own = (context.genres == genre) & data.whole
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
        errors = np.abs(predictor.values(stacked, context)[:, 0] - exact)
        errors /= predictor.half_widths(predictor.scale, context).clip(1e-9)
        for genre in found:
            width = np.quantile(errors[(context.genres == genre) & data.whole], COVERAGE)
            # A corpus of one age, such as students, has small errors that say nothing of other people's.
            width = max(
                width,
                _LEAST_WIDTH * predictor.scale.base_half_width / max(predictor.scale.half_widths[-1], 1e-9),
            )
            found[genre] = replace(found[genre], width=float(width))
    evidence = any(genre.evidence for genre in found.values())
    return replace(predictor, genres=found, quality=replace(predictor.quality, evidence=evidence))


def for_other_genres(predictor: Predictor) -> Predictor:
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
