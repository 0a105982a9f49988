"""Dot products between the rows of sparse matrices."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

_SPARSE_COST = 1000
"""Roughly how many dense multiply-adds take as long as one in a sparse product."""
_BLOCK_CELLS = 20_000_000


def gram(rows: csr_array, others: csr_array | None = None) -> NDArray[np.float32]:
    """`rows @ others.T` as a dense matrix, or `rows @ rows.T`.

    A few common n-grams hold most of the work, so their columns go through dense matrix products.
    """
    left = rows.tocsc()
    right = left if others is None else others.tocsc()
    product = np.zeros((left.shape[0], right.shape[0]), np.float32)
    work = np.diff(left.indptr).astype(np.int64) * np.diff(right.indptr)
    common = np.flatnonzero(work * _SPARSE_COST > product.size)
    width = max(1, _BLOCK_CELLS // max(1, *product.shape))
    for start in range(0, len(common), width):
        columns = common[start : start + width]
        block = left[:, columns].toarray()
        product += block @ (block if others is None else right[:, columns].toarray()).T
    rare = np.flatnonzero((work > 0) & (work * _SPARSE_COST <= product.size))
    left_rare, right_rare = left[:, rare].tocsr(), right[:, rare].tocsr().T.tocsr()
    for start in range(0, len(product), width):
        product[start : start + width] += (left_rare[start : start + width] @ right_rare).toarray()
    return product
