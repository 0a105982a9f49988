"""Dot products between the rows of a sparse matrix."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import sgemm, ssyrk
from scipy.sparse import csr_array

_SPARSE_COST = 1000
"""Roughly how many dense multiply-adds take as long as one in a sparse product."""
_BLOCK_CELLS = 20_000_000
_PANEL_ROWS = 512


def gram(rows: csr_array) -> NDArray[np.float32]:
    """`rows @ rows.T` as a dense matrix."""
    products = np.zeros((rows.shape[0],) * 2, np.float32)
    add_gram(products, rows)
    return products


def add_gram(products: NDArray[np.float32], rows: csr_array) -> None:
    """Add the products of all rows with the first ones, in place.

    `products` is in C order, has a column for each of those first rows, and is symmetric among them. A few
    common n-grams hold most of the work, so their columns go through dense matrix products.
    """
    count, first = products.shape
    columns = rows.tocsc()
    users = np.diff(columns.indptr)
    is_common = users > count / _SPARSE_COST**0.5
    common, width = np.flatnonzero(is_common), max(1, _BLOCK_CELLS // count)
    for start in range(0, len(common), width):
        block = columns[:, common[start : start + width]].toarray(order="C")
        head, tail = block[:first].T, block[first:].T
        ssyrk(1, head, 1, products[:first].T, trans=True, overwrite_c=True)
        if count > first:
            sgemm(1, head, tail, 1, products[first:].T, trans_a=True, overwrite_c=True)
    columns = columns[:, np.flatnonzero((users > 0) & ~is_common)]
    rare = columns.tocsr()
    for start in range(0, count, _PANEL_ROWS):
        panel, end = slice(start, start + _PANEL_ROWS), min(start + _PANEL_ROWS, first)
        products[panel, :end] += (rare[panel] @ columns[:end].T).toarray()
        # So far only the lower triangle is right.
        if start < first:
            square = products[start:end, start:end]
            square[:] = np.tril(square) + np.tril(square, -1).T
            products[:start, start:end] = products[start:end, :start].T
