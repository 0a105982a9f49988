"""How like the training text a new text is.

A text is described by its shares of the commonest words and marks, with one more share for all others.
Its divergence from a training corpus is the Kullback-Leibler divergence, Σ p · ln(p / q), of its shares p
from the corpus's q. Short texts diverge by chance, so familiarity is the divergence that is usual for that
corpus's held-out texts of the same length, divided by the text's own, and at most 1.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from synprofile.features.surface import Words
from synprofile.features.weighting import Raw, aligned
from synprofile.learning.arrays import Floats, Index, Mask
from synprofile.learning.dataset import Dataset
from synprofile.learning.recipe import PRIVATE_PEOPLE, Recipe

COMMON_WORDS = " common words"
"""The name of the features in a dataset. A recipe's own families can't begin with a space."""
FAMILY = Words(tokens="marks", sizes=(1, 1), lowercase=True)
VOCABULARY = 200
_MIN_TEXTS = 20


@dataclass(frozen=True)
class Reference:
    """One training corpus."""

    corpus: str
    genre: str
    keys: np.ndarray
    shares: np.ndarray
    """For each key, and last for all other tokens."""
    usual: tuple[float, float]
    """The usual divergence of a text of n tokens is `usual[0] + usual[1] / √n`."""

    def familiarity(self, counts: csr_array, tokens: Floats) -> Floats:
        usual = self.usual[0] + self.usual[1] / np.sqrt(tokens.clip(1))
        return usual / divergence(counts, tokens, self.shares).clip(1e-9)


def divergence(counts: csr_array, tokens: Floats, shares: Floats) -> Floats:
    from scipy.special import rel_entr

    table = counts.toarray().astype(float)
    own = np.column_stack([table, (tokens - table.sum(axis=1)).clip(0)]) / tokens.clip(1)[:, None]
    return rel_entr(own, shares).sum(axis=1)


def familiarities(references: list[Reference], raw: Raw, tokens: Floats) -> Floats:
    """Texts by references. The ratios aren't yet limited to 1, so that the nearest corpus can be told."""
    ratios = [reference.familiarity(aligned(raw, reference.keys), tokens) for reference in references]
    return np.array(ratios).reshape(len(references), len(tokens)).T


def references_of(dataset: Dataset, rows: Mask, persons: Index, recipe: Recipe) -> list[Reference]:
    """A reference for each corpus among the chosen rows that has enough people. `persons` is by row."""
    if not recipe.familiarity:
        return []
    names, sizes = np.unique(dataset.corpora[rows & dataset.whole], return_counts=True)
    corpora = np.where(np.isin(dataset.corpora, names[sizes >= _MIN_TEXTS]), dataset.corpora, "")
    references = []
    for name in sorted(set(corpora[rows].tolist()) - set(recipe.pooled_corpora)):
        own = rows & (corpora == name)
        if np.sum(own & dataset.whole) >= _MIN_TEXTS and len(np.unique(persons[own])) >= PRIVATE_PEOPLE:
            genre = recipe.corpora[name].genre if name in recipe.corpora else ""
            references.append(Reference(name, genre, *_describe(dataset, own, persons)))
    return references


def _describe(dataset: Dataset, rows: Mask, persons: Index) -> tuple[np.ndarray, Floats, tuple[float, float]]:
    counts = dataset.features[COMMON_WORDS]
    users = counts.users(rows & dataset.whole, persons)
    commonest = np.argsort(-users, kind="stable")[:VOCABULARY]
    keys = counts.keys[np.sort(commonest[users[commonest] >= PRIVATE_PEOPLE])]
    matrix, tokens, whole = counts.select(rows).csr(keys), dataset.tokens[rows], dataset.whole[rows]

    def shares(chosen: Mask) -> Floats:
        means = chosen / tokens.clip(1) @ matrix / chosen.sum()
        found = np.append(means, 1 - means.sum()).clip(1e-5)
        return found / found.sum()

    fold = np.unique(persons[rows], return_inverse=True)[1] % 5
    found = np.zeros(len(tokens))
    for held_out in (fold == number for number in range(5)):
        found[held_out] = divergence(matrix[held_out], tokens[held_out], shares(whole & ~held_out))
    return keys, shares(whole), _median_curve(found, tokens)


def _median_curve(divergences: Floats, tokens: Floats) -> tuple[float, float]:
    """a and b in a + b / √n, by least absolute error in the logarithm."""
    from scipy.optimize import least_squares

    def errors(curve: Floats) -> Floats:
        return np.log(curve[0] + curve[1] / np.sqrt(tokens.clip(1))) - np.log(divergences.clip(1e-6))

    a, b = least_squares(errors, [0.1, 5], bounds=(1e-4, np.inf), loss="soft_l1", f_scale=0.05).x
    return float(a), float(b)


def remaining_certainty(familiarity: Floats, curve: tuple[tuple[float, float], ...]) -> Floats:
    """The share of the log odds, or of a number's distance from the mean, that a familiarity leaves."""
    return np.interp(familiarity, *np.transpose(curve)) if curve else np.ones(len(familiarity))
