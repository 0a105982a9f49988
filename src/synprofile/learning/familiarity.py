"""How like the training text a new text is.

A text is described by its shares of the commonest words and marks, with one more share for all others.
Its divergence from a training corpus is the Kullback-Leibler divergence, Σ p · ln(p / q), of its shares p
from the corpus's q. Short texts diverge by chance, so familiarity is the divergence that is usual for that
corpus's held-out texts of the same length, divided by the text's own, and at most 1.

That ratio tells badly which corpus is nearest, as it favours those whose authors differ most. So a logistic
regression on the roots of the shares decides that.
"""

import warnings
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
VOCABULARY = 250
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
    weights: np.ndarray
    """For each of `shares`, and last the intercept: the score by which the nearest corpus is told."""

    def familiarity(self, shares: Floats, tokens: Floats) -> Floats:
        usual = self.usual[0] + self.usual[1] / np.sqrt(tokens.clip(1))
        return usual / divergence(shares, self.shares).clip(1e-9)


def shares_of(counts: csr_array, tokens: Floats) -> Floats:
    """Texts by keys, and last all other tokens."""
    table = counts.toarray().astype(float)
    return np.column_stack([table, (tokens - table.sum(axis=1)).clip(0)]) / tokens.clip(1)[:, None]


def divergence(shares: Floats, usual: Floats) -> Floats:
    return (shares * np.log(shares.clip(1e-12) / usual)).sum(axis=1)


def familiarities(references: list[Reference], raw: Raw, tokens: Floats) -> Floats:
    """Texts by references, which share their keys.

    A text's largest value is its familiarity, not yet limited to 1, and stands at its nearest corpus. The
    others are less by as much as their corpora are less likely.
    """
    if not references:
        return np.empty((len(tokens), 0))
    shares = shares_of(aligned(raw, references[0].keys), tokens)
    best = np.max([reference.familiarity(shares, tokens) for reference in references], axis=0)
    weights = np.array([reference.weights for reference in references])
    scores = np.einsum("tk,rk->tr", np.sqrt(shares), weights[:, :-1]) + weights[:, -1]
    return best[:, None] * np.exp(scores - scores.max(axis=1, keepdims=True))


def references_of(dataset: Dataset, rows: Mask, persons: Index, recipe: Recipe) -> list[Reference]:
    """A reference for each corpus among the chosen rows that has enough people. `persons` is by row."""
    if not recipe.familiarity:
        return []
    names, sizes = np.unique(dataset.corpora[rows & dataset.whole], return_counts=True)
    corpora = np.where(np.isin(dataset.corpora, names[sizes >= _MIN_TEXTS]), dataset.corpora, "")
    members = {
        name: own
        for name in sorted(set(corpora[rows].tolist()) - set(recipe.pooled_corpora))
        if np.sum((own := rows & (corpora == name)) & dataset.whole) >= _MIN_TEXTS
        and len(np.unique(persons[own])) >= PRIVATE_PEOPLE
    }
    if not members:
        return []
    # Each corpus has an equal say in which words are common, and a word must have many users in all.
    counts = dataset.features[COMMON_WORDS]
    users = np.array([counts.users(own & dataset.whole, persons) for own in members.values()])
    commonness = (users / users.max(axis=1, keepdims=True).clip(1)).sum(axis=0)
    commonest = np.argsort(-commonness, kind="stable")[:VOCABULARY]
    keys = counts.keys[np.sort(commonest[users.sum(axis=0)[commonest] >= PRIVATE_PEOPLE])]
    tables = [shares_of(counts.select(own).csr(keys), dataset.tokens[own]) for own in members.values()]
    genres = [recipe.corpora[name].genre if name in recipe.corpora else "" for name in members]
    examples = list(tables)
    for (
        name
    ) in recipe.pooled_corpora:  # Pooled texts show what their genre looks like, though no person does.
        if (genre := recipe.corpora[name].genre) in genres and (own := rows & (corpora == name)).any():
            more = shares_of(counts.select(own).csr(keys), dataset.tokens[own])
            examples[genres.index(genre)] = np.vstack([examples[genres.index(genre)], more])
    references = []
    for (name, own), genre, table, weights in zip(
        members.items(), genres, tables, _corpus_weights(examples), strict=True
    ):
        described = _describe(table, dataset.tokens[own], dataset.whole[own], persons[own])
        references.append(Reference(name, genre, keys, *described, weights))
    return references


def _corpus_weights(tables: list[Floats]) -> Floats:
    """Corpora by weights. A corpus counts by the root of its size, so that a small one can be nearest too."""
    from sklearn.linear_model import LogisticRegression

    if len(tables) == 1:
        return np.zeros((1, tables[0].shape[1] + 1))
    sizes = np.array(list(map(len, tables)))
    corpus = np.repeat(np.arange(len(tables)), sizes)
    with warnings.catch_warnings(action="ignore"):  # The last digits of these weights don't matter.
        fitted = LogisticRegression(C=10, max_iter=200)
        fitted.fit(np.sqrt(np.vstack(tables)), corpus, np.sqrt(sizes.max() / sizes)[corpus])
    weights = np.column_stack([fitted.coef_, fitted.intercept_])
    return np.vstack([0 * weights, weights]) if len(tables) == 2 else weights


def _describe(
    table: Floats, tokens: Floats, whole: Mask, persons: Index
) -> tuple[Floats, tuple[float, float]]:
    """A corpus's mean shares, and the usual divergence of its held-out people's texts."""

    def mean(chosen: Mask) -> Floats:
        # A word that the corpus lacks gets half an occurrence.
        found = table[chosen].mean(axis=0).clip(max(0.5 / tokens[chosen].sum(), 1e-5))
        return found / found.sum()

    fold = np.unique(persons, return_inverse=True)[1] % 5
    found = np.zeros(len(tokens))
    for held_out in (fold == number for number in range(5)):
        found[held_out] = divergence(table[held_out], mean(whole & ~held_out))
    return mean(whole), _median_curve(found, tokens)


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
