"""Folding n-grams that say the same thing under the one that says it best.

`pos:NOUN[DET]`, `rel:obj[det]` and `pos:VERB[NOUN[DET]]` mostly occur together, so a group that has more of
one has more of all three. Regress B's count in a sentence on A's, given the sentence's length. If the slope
is b, then b·U(A) of B's score U(B) is to be expected from A alone. B is folded under a better A when that is
a third of it or more. The bar is low because one n-gram seldom covers all of a construction, which flattens
the slope. A rare case of A whose rate differs far more than A's remains a finding of its own.
"""

import numpy as np
from scipy.sparse import csr_array

from synprofile.analysis.keyness import Floats, q_values
from synprofile.features.subtrees import Index

EXPLAINED = 1 / 3
TOGETHER = 0.6
"""N-grams whose counts correlate this well over sentences are folded whatever their scores."""
SIZE_COST = 0.8
"""Each further word multiplies an n-gram's merit by this, so that the simplest form of a finding leads it."""
_RELAYS = 1000
"""So many of the best n-grams, if folded, pass what they explain on to their own finding."""
_AT_ONCE = 100


def by_merit(z: Floats, sizes: Index, ngrams: list[str]) -> Index:
    """The n-grams' order, the best first. Of those that always occur together, words beat punctuation."""
    marks = [len(ngram) - sum(map(str.isalpha, ngram)) for ngram in ngrams]
    return np.lexsort([marks, -(np.abs(z) * SIZE_COST**sizes).round(9)])


def fold(counts: csr_array, words: Floats, scale: Floats, scores: Floats, contrast: Index) -> Index:
    """For each n-gram, the finding that it is folded under, or -1 if it is a finding.

    `counts` is sentences by n-grams, in falling order of merit. `words` and `scale` are each sentence's
    length and its author's scale. `scores` is contrasts by n-grams, and `contrast` says which is whose own.
    """
    width = counts.shape[1]
    own = scores[contrast, np.arange(width)]
    totals, size = scale @ counts, scale @ words
    # Weighted least squares, as a count's variance grows with the sentence's length.
    weighted = counts.T.tocsr().astype(np.float32)
    squares = csr_array((weighted.data**2, weighted.indices, weighted.indptr), shape=weighted.shape)
    variances = np.maximum(squares @ (scale / words).astype(np.float32) - totals**2 / size, 1e-6)
    weighted.data *= (scale / words).astype(np.float32)[weighted.indices]
    counts = csr_array((counts.data.astype(np.float32), counts.indices, counts.indptr), shape=counts.shape)

    parents, closeness = np.full(width, -1), np.zeros(width)
    for start in range(0, width, _AT_ONCE):
        batch = np.arange(start, min(start + _AT_ONCE, width))
        batch = batch[(parents[batch] < 0) | (batch < _RELAYS)]
        for head, products in zip(batch.tolist(), (weighted[batch] @ counts).toarray(), strict=True):
            if parents[head] >= 0 and head >= _RELAYS:
                continue
            covariances = products - totals[head] * totals / size
            explained = covariances / variances[head] * scores[contrast, head] / own
            correlations = covariances / np.sqrt(variances[head] * variances)
            same = (explained >= EXPLAINED) | ((correlations >= TOGETHER) & (explained > 0))
            closer = same & (correlations > closeness)
            closer[: head + 1] = False
            parents[closer] = head if parents[head] < 0 else parents[head]
            closeness[closer] = correlations[closer]
    return parents


def finding_q_values(p: Floats, parents: Index, tests: int) -> Floats:
    """For each n-gram, the q of its finding, when each finding counts as one discovery.

    True n-grams fold together and false ones stay single, so 5% of false n-grams can be a far larger share
    of the findings. A finding's p is Simes's over its n-grams, min p(j) / j, without the usual factor of
    their number k. Chance puts that below t with a probability of at most k·t, so Benjamini and Hochberg's
    rule takes the number of all the `tests`, and ranks only the findings.
    """
    findings = np.unique(np.where(parents < 0, np.arange(len(p)), parents), return_inverse=True)[1]
    order = np.lexsort([p, findings])
    starts = np.flatnonzero(np.diff(findings[order], prepend=-1))
    ranks = np.arange(1, len(p) + 1) - starts[findings[order]]
    return q_values(np.minimum.reduceat(p[order] / ranks, starts), tests)[findings]
