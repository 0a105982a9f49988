"""Whether an n-gram's rate depends on a group or a number, with the author as the unit.

The text comes in cells: all that one author wrote in one group, or at one value of the number. Cell i has
n_i words, holds the n-gram y_i times, and lies at x_i, which is the number, or 1 in a group and 0 outside.
An author with more than CAP times the median author's words is scaled down to that many by a factor c_i, so
the cell's count is z_i = c_i y_i and its weight w_i = c_i n_i. The model is E z_i = w_i exp(α + β x_i).

With d_i = x_i − Σwx / Σw, the score for β = 0 is U = Σ d_i z_i. Its mean is 0 whenever the rates are equal,
however much each group wrote. Its variance V is taken as the larger of two estimates, both from the
residuals e_i = z_i − w_i μ around the common rate μ = Σz / Σw:

- the sandwich estimate Σ_authors (Σ d_i e_i)², which assumes only that authors are independent. It is too
  small when a rare n-gram happens to be missing from the group with less text;
- the quasi-Poisson estimate, which pools the dispersion of all authors and never takes it for less than a
  Poisson's at the capped size. It is too small when a few heavy users are in the smaller group.

One of them holds in each tail, so the test stays valid far out, where the correction for thousands of tests
needs it. With N authors, r² = U² / (V N) lies between 0 and 1, and is tested as a squared correlation is:
against Beta(1/2, (N − 2)/2), which is Student's t. No p is below 2 / C(N, N/2), the least that shuffling the
authors between two groups could give.

The sandwich keeps U² / V near or below the size of the smaller group, so eight authors among hundreds could
never stand out. Where one group is clearly smaller and no author is in two, p is therefore the lesser of that
test's and of Chernoff's bound, which is cautious but has no such ceiling.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import betainc, binom, expit, logit, ndtri

from synprofile.analysis.counting import membership
from synprofile.features.subtrees import Index

Floats = NDArray[np.float64]

CAP = 2


@dataclass(frozen=True)
class Keyness:
    """For each n-gram, the test of the contrast in which it stands out most."""

    scores: Floats
    """U, contrasts by n-grams."""
    contrast: Index
    z: Floats
    """The normal deviate with the same p, before the correction for contrasts, and the effect's sign."""
    p: Floats
    """Two-sided, and multiplied by the number of contrasts (Bonferroni)."""
    effect: Floats
    """β in powers of two: the rate is 2 ** effect times as high where x is 1 higher."""
    low: Floats
    """The 95% interval, which is widened for the number of contrasts as `p` is."""
    high: Floats


class Design:
    """The cells of a comparison. `words` and `authors` have an entry a cell, and `contrasts` a column."""

    def __init__(self, words: Floats, authors: Index, contrasts: Floats) -> None:
        totals = sums(authors, words)
        self._author_scale = np.minimum(1, CAP * np.median(totals) / totals)
        self._author_weights = self._author_scale * totals
        self._authors = authors
        self.scale = self._author_scale[authors]
        self.weights = self.scale * words
        self._centred = contrasts - (contrasts @ self.weights / self.weights.sum())[:, None]
        self._curves = [_RateCurve(centred, self.weights) for centred in self._centred]
        self._lopsided = [
            place
            for place, x in enumerate(contrasts)
            if len(totals) == len(authors) and np.isin(x, (0, 1)).all() and abs(x.mean() - 0.5) > 0.1
        ]

    def test(self, scaled: csr_array) -> Keyness:
        """`scaled` holds z, cells by n-grams. Every n-gram must occur."""
        totals = scaled.sum(axis=0)
        scores = self._centred @ scaled
        ratios = scores / np.sqrt(variances := self._variances(scaled, totals / self.weights.sum()))
        contrast, count = np.abs(ratios).argmax(axis=0), len(self._author_weights)
        score, variance, ratio = (
            part[contrast, np.arange(len(totals))] for part in (scores, variances, ratios)
        )
        p = betainc(count / 2 - 1, 0.5, np.maximum(1 - ratio**2 / count, 0))
        p = np.maximum(p, 2 / binom(count, count // 2))
        for place in self._lopsided:
            own = np.flatnonzero((contrast == place) & (p < 0.05))
            p[own] = np.minimum(p[own], self._chernoff(scaled[:, own], self._centred[place], score[own]))

        # The intervals take the deviation that p implies, so that the two agree.
        z = np.where(p > 1e-300, np.sign(score) * -ndtri(np.maximum(p, 1e-300) / 2), ratio)
        margin = np.divide(score, z, out=np.sqrt(variance), where=np.abs(z) > 1) * ndtri(
            1 - 0.025 / len(scores)
        )
        estimates = np.empty((3, len(totals)))
        for place, curve in enumerate(self._curves):
            own = contrast == place
            estimates[:, own] = curve.estimate(score[own], margin[own], totals[own])
        return Keyness(scores, contrast, z, np.minimum(len(scores) * p, 1), *estimates)

    def _chernoff(self, scaled: csr_array, centred: Floats, scores: Floats) -> Floats:
        """Twice a bound on the chance that one side gets as much of each n-gram as it has.

        Let each author fall on that side with chance π. Then the side's total reaches s with a chance of at
        most exp(−ts) Π (1 − π + π exp(t z_a)), for any t > 0, and bisection finds the best t. π is the side's
        largest share among those of the authors, the words and the squared weights, as authors who wrote
        more are likelier to have used an n-gram, and their totals vary more.
        """
        inside, measures = centred > 0, (None, self.weights / self.scale, self.weights**2)
        shares = [max(np.average(side, weights=own) for own in measures) for side in (inside, ~inside)]
        share = np.where(scores > 0, *shares)
        reached = np.where(scores > 0, inside @ scaled, ~inside @ scaled)
        columns, width = scaled.indices, len(scores)
        odds, unit = logit(share)[columns], scaled.sum(axis=0) / _squared(scaled).sum(axis=0)
        exponent = np.full(width, -2.0)
        for step in 2.0 ** np.arange(2, -5, -1):
            tilted = expit(odds + (unit * 2**exponent)[columns] * scaled.data)
            exponent += np.where(np.bincount(columns, tilted * scaled.data, width) < reached, step, -step)
        t = unit * 2**exponent
        terms = np.logaddexp(0, odds + t[columns] * scaled.data) + np.log1p(-share)[columns]
        return 2 * np.exp(np.minimum(np.bincount(columns, terms, width) - t * reached, 0))

    def _variances(self, scaled: csr_array, rate: Floats) -> Floats:
        """V, contrasts by n-grams.

        The quasi-Poisson estimate has a part for the differences between authors and one for those within
        an author, each with its own dispersion, as an author differs less from themselves than from others.
        """
        authors, weights, count = self._authors, self._author_weights, len(self._author_weights)
        repeated = count < len(authors)
        by_author = membership(authors) @ scaled if repeated else scaled
        if not repeated:
            authors, weights = np.arange(count), self.weights
        author_scale = self._author_scale if repeated else self.scale
        poisson = author_scale * weights  # An author's variance at a rate of 1, without overdispersion.
        squares = _squared(by_author)

        def residual_squares(factors: Floats) -> Floats:
            """Σ factor · e², over the authors."""
            products = (factors * weights) @ by_author
            return factors @ squares - 2 * rate * products + rate**2 * (factors @ weights**2)

        spread = residual_squares(np.ones(count)) * count / (count - 1)
        if repeated:
            pearson = (1 / self.weights) @ _squared(scaled) - (1 / weights) @ squares
            within = np.maximum(pearson / (self.scale.sum() - author_scale.sum()), rate)
        variances = []
        for centred in self._centred:
            means = np.bincount(authors, centred * self.weights) / weights
            # The spread is chance, which goes with `poisson`, or habit, which goes with the squared weight.
            mean_square = max(np.average(means**2, weights=part) for part in (poisson, weights**2))
            pooled = np.maximum(spread * mean_square, rate * (means**2 @ weights))
            if repeated:
                pooled += within * ((centred - means[authors]) ** 2 @ (self.scale * self.weights))
                parts, expected = membership(authors, centred) @ scaled, means * weights
                sandwich = _squared(parts).sum(axis=0) - 2 * rate * (expected @ parts)
                sandwich += rate**2 * (expected @ expected)
            else:
                sandwich = residual_squares(centred**2)
            variances.append(np.maximum(pooled, sandwich))
        return np.array(variances)


def sums(groups: Index, values: Floats) -> Floats:
    return np.bincount(groups, values).astype(float)


def _squared(matrix: csr_array) -> csr_array:
    return csr_array((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape)


class _RateCurve:
    """Estimates β for all n-grams at once.

    The Poisson estimating equation says that the mean d of an n-gram's occurrences, U / Σz, equals
    m(β) = Σ w d exp(βd) / Σ w exp(βd). That is one rising curve for all n-grams, so it is tabulated and
    inverted. For two groups, β is then the logarithm of the ratio of their rates.
    """

    def __init__(self, centred: Floats, weights: Floats) -> None:
        values, places = np.unique(centred, return_inverse=True)
        self._lowest, self._range = values[0], values[-1] - values[0]
        shares, weights = (values - self._lowest) / self._range, sums(places, weights)
        slopes = np.sinh(np.linspace(-6, 6, 401))
        ends = np.array([weights * shares, weights * (1 - shares)])
        self._logits = [np.log(np.divide(*(ends @ np.exp(slope * shares)))) for slope in slopes]
        self._effects = slopes / self._range / np.log(2)

    def estimate(self, score: Floats, margin: Floats, totals: Floats) -> Floats:
        """The effect, and the ends of its interval. `margin` is U's deviation times the critical value.

        One occurrence is added at d = 0, which keeps an n-gram that one group lacks finite. The mean is
        written as a share of the range of d, and gets Wilson's interval for a proportion at the sample
        size that gives it U's variance. So the interval excludes 0 exactly when |U| exceeds the margin.
        """
        null = -self._lowest / self._range
        share = null + score / (totals + 1) / self._range
        slack = (margin / (totals + 1) / self._range) ** 2 / (null * (1 - null))
        centre = (share + slack / 2) / (1 + slack)
        half = np.sqrt(slack * share * (1 - share) + slack**2 / 4) / (1 + slack)
        shares = np.clip([share, centre - half, centre + half], 1e-12, 1 - 1e-12)
        return np.interp(np.log(shares / (1 - shares)), self._logits, self._effects)


def q_values(p: Floats, tests: int | None = None) -> Floats:
    """Benjamini and Hochberg's: the least m p / rank among the tests that are no stronger.

    m is `tests`, where `p` holds only the strongest of them.

    SciPy's `false_discovery_control` gives the same, but importing it takes longer than a small comparison.
    """
    order = np.argsort(p)[::-1]
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * (tests or len(p)) / np.arange(len(p), 0, -1))
    return q
