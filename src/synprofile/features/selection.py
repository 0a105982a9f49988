"""The paper's chi-square."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from synprofile.features.counts import CountMatrix, SparseRows


def chi_square(matrix: csr_array, classes: NDArray[np.generic]) -> NDArray[np.float64]:
    """For each column, the largest chi-square over the classes.

    The 2×2 table counts the rows with and without the feature, in and out of the class (Posadas-Durán et
    al. 2015, equation 1). A feature in all rows or none, or a class of all rows, scores 0.
    """
    counts = CountMatrix(np.arange(matrix.shape[1], dtype=np.uint64), [SparseRows.of(matrix)])
    return association(counts, classes[:, None] == np.unique(classes), np.ones((len(classes), 1)))[:, 0]


def association(counts: CountMatrix, targets: np.ndarray, weights: np.ndarray) -> NDArray[np.float64]:
    """n·r² between having a feature and a target, the largest over the targets.

    For a class, whose target is 0 or 1, this is Pearson's chi-square of the 2×2 table, since χ² = n·φ².
    The same formula serves a number, which then needn't be cut into classes.

    Parameters
    ----------
    counts : (rows, features)
    targets : (rows, targets)
    weights : (rows, samples). How much each row counts in each sample, such as a fold's training set.

    Returns
    -------
    scores : (features, samples)
    """
    totals = weights.sum(axis=0).clip(1e-9)
    deviations = targets[:, None, :] - (weights.T @ targets) / totals[:, None]
    variances = np.einsum("rs,rst->st", weights, deviations**2) / totals[:, None]
    terms = np.concatenate([weights[:, :, None], weights[:, :, None] * deviations], axis=2)
    sums = np.zeros((len(counts.keys), terms[0].size))
    for span, block in counts.spans():
        present = block.filled((block.values != 0).astype(np.float64))
        sums += present.T @ terms[span].reshape(len(block), -1)
    sums = sums.reshape(len(sums), *terms.shape[1:])
    spread = sums[:, :, :1] * (1 - sums[:, :, :1] / totals[:, None]) * variances
    return np.divide(sums[:, :, 1:] ** 2, spread, np.zeros(spread.shape), where=spread > 1e-9).max(axis=2)


def selection_of(scores: NDArray[np.float64], threshold: float, power: float) -> np.ndarray:
    """A mask of the columns above the threshold or, with a power, their factors."""
    kept = scores > threshold
    return (kept * scores**power).astype(np.float16) if power else kept
