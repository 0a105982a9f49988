"""The paper's chi-square."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy.sparse import csr_array

from synprofile.features.family import Family, Ngrams

MIN_ROWS_TO_WEIGH = 500
"""With fewer, the statistic is mostly noise, and weights by it do harm."""


def selecting(families: Mapping[str, Family], rows: int) -> dict[str, Ngrams]:
    """The families that choose or weigh their columns for each label, when trained on this many rows."""
    ngrams = {name: family for name, family in families.items() if isinstance(family, Ngrams)}
    if rows < MIN_ROWS_TO_WEIGH:
        ngrams = {name: replace(family, chi2_power=0) for name, family in ngrams.items()}
    return {name: family for name, family in ngrams.items() if family.chi2 or family.chi2_power}


def select(family: Ngrams, matrix: csr_array, classes: NDArray[np.generic]) -> np.ndarray:
    """A mask of the columns above the family's threshold or, if it weighs them, their factors."""
    scores = chi_square(matrix, classes)
    kept = scores > family.chi2
    return (kept * scores**family.chi2_power).astype(np.float16) if family.chi2_power else kept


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
