"""Letting each period's score count for the other periods too.

A period's SVM also fires for the periods that resemble it, and not equally for all. Matrix scaling (Guo et
al. 2017) learns this from held-out scores s, as logits = (s − mean) · (w·I + W) + b, with W held near 0. It
is linear, so it becomes part of the SVM's output code.
"""

from dataclasses import replace

import numpy as np

from synprofile.learning.arrays import Floats, Index, Mask
from synprofile.learning.base_learner import ScoredSvm
from synprofile.learning.calibration import softmax
from synprofile.learning.targets import Target, balanced_weights

_DOCUMENTS_A_WEIGHT = 10
_SPREAD = 1.4
"""Of the normal prior on W and b."""


def with_neighbours(
    target: Target, scored: list[tuple[int, ScoredSvm]], whole: Mask
) -> list[tuple[int, ScoredSvm]]:
    """The first SVM scaled for whole documents, and again for excerpts. Stacking weighs the two by length.

    If the documents are too few for so many weights, the SVMs stay as they are.
    """
    classes = len(target.label.classes)
    rows, folds = np.nonzero(target.held_out[:, : target.folds])
    truth = target.values[rows].astype(np.int64)
    if (
        classes < 3
        or np.bincount(truth[whole[rows]], minlength=classes).min() < _DOCUMENTS_A_WEIGHT * classes
    ):
        return scored
    (place, svm), scaled = scored[0], []
    scores = svm.scores[rows, folds]
    for kind in (whole[rows], ~whole[rows]) if not whole.all() else (whole[rows],):
        mean, matrix = scores[kind].mean(axis=0), _matrix(scores[kind], truth[kind])
        # A fold's scores are scaled by what the other folds taught, so that they stay held out.
        others = [kind & (folds != fold) for fold in range(target.folds)]
        by_fold = [_matrix(scores[chosen], truth[chosen]) if chosen.any() else matrix for chosen in others]
        twins = {
            lang: replace(twin, code=replace(twin.code, mix=matrix), bias=twin.bias - mean)
            for lang, twin in svm.by_language.items()
        }
        held_out = np.einsum("rfc,fcd->rfd", svm.scores[:, : target.folds] - mean, by_fold)
        scaled.append((place, ScoredSvm(twins, held_out)))
    return scaled + [(place, replace(svm, scores=svm.scores[:, : target.folds])) for place, svm in scored[1:]]


def _matrix(scores: Floats, truth: Index) -> Floats:
    """The most probable w·I + W, with all periods taken as equally common."""
    from scipy.optimize import minimize

    classes, weights = scores.shape[1], balanced_weights(truth, np.zeros(len(truth)))
    table = np.column_stack([scores - scores.mean(axis=0), np.ones(len(scores))])
    wanted, identity = np.eye(classes)[truth], np.eye(classes + 1, classes)

    def unpack(values: Floats) -> Floats:
        return values[0] * identity + values[1:].reshape(identity.shape)

    def loss(values: Floats) -> tuple[float, Floats]:
        fitted = softmax(table @ unpack(values))
        slopes, rest = table.T @ ((fitted - wanted) * weights[:, None]), values[1:] / _SPREAD**2
        cost = -weights @ np.log((fitted * wanted).sum(axis=1) + 1e-300) + rest @ values[1:] / 2
        return cost, np.r_[np.trace(slopes), slopes.ravel() + rest]

    start, bounds = np.zeros(1 + identity.size), [(0, 8)] + [(None, None)] * identity.size
    return unpack(minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B").x)[:-1]
