"""The paper's chi-square."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def chi_square(matrix: csr_array, classes: NDArray[np.generic]) -> NDArray[np.float64]:
    """For each column, the largest chi-square over the classes.

    The 2×2 table counts the rows with and without the feature, in and out of the class. A feature in all
    rows or none, or a class of all rows, scores 0.
    """
    total, width = matrix.shape
    present = matrix.data != 0
    with_feature = np.bincount(matrix.indices[present], minlength=width).astype(np.float64)
    spread = with_feature * (total - with_feature)
    best = np.zeros(width)
    values = np.unique(classes)
    for value in values[1:] if len(values) <= 2 else values:
        members = classes == value
        size = int(members.sum())
        both = np.bincount(
            matrix.indices[np.repeat(members, np.diff(matrix.indptr)) & present], minlength=width
        )
        # N11·N00 − N10·N01 simplifies to N·N11 − (N11 + N10)(N11 + N01).
        excess = total * both - with_feature * size
        score = np.divide(
            total * excess**2, spread * size * (total - size), np.zeros(width), where=spread > 0
        )
        np.maximum(best, score, out=best)
    return best
