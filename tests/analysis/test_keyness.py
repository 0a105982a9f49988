"""The test behind `compare`, on simulated counts."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control, pearsonr

from synprofile.analysis.folding import finding_q_values
from synprofile.analysis.keyness import Design, q_values


def keyness(counts, words, x, authors=None):
    authors = np.arange(len(words)) if authors is None else authors
    design = Design(np.asarray(words, float), authors, np.atleast_2d(x).astype(float))
    return design.test(csr_array(design.scale[:, None] * counts[:, counts.any(axis=0)]))


def habits(chance, authors, width=1500):
    """Rates from common to rare, in which authors differ, some of them in bursts."""
    shapes = chance.choice([0.1, 1, 10], width)
    return 10 ** chance.uniform(-4, -1.5, width) * chance.gamma(shapes, 1 / shapes, (authors, width))


EVEN = np.arange(60) % 2
NULLS = {
    "equal": (np.full(60, 1000), EVEN),
    "one author writes a third": (np.r_[30_000, np.full(59, 1000)], EVEN),
    "one group writes more": (np.where(EVEN, 5000, 100), EVEN),
    "a small group": (np.full(60, 1000), np.arange(60) < 6),
    "a small group writes more": (np.where(np.arange(60) < 15, 5000, 100), np.arange(60) < 15),
    "a small group writes less": (np.where(np.arange(60) < 15, 50, 5000), np.arange(60) < 15),
    "a small group writes twice as much": (np.where(np.arange(60) < 10, 2000, 1000), np.arange(60) < 10),
    "three groups": (np.full(60, 1000), np.arange(60) % 3 == np.arange(3)[:, None]),
    "a number with an outlier": (np.full(60, 1000), np.r_[999, np.arange(59)]),
}


@pytest.mark.parametrize("null", NULLS)
def test_equal_rates_seldom_give_a_finding(null):
    words, x = NULLS[null]
    chance = np.random.default_rng(0)
    runs = [keyness(chance.poisson(habits(chance, 60) * words[:, None]), words, x) for _ in range(40)]
    assert sum(q_values(run.p).min() < 0.05 for run in runs) <= 2


def test_choosing_among_groups_is_paid_for():
    counts = np.random.default_rng(0).poisson(50, (200, 2000))
    found = keyness(counts, np.full(200, 1000), np.arange(200) % 4 == np.arange(4)[:, None])
    assert 0.01 < np.mean(found.p < 0.05) < 0.06
    assert np.array_equal(found.p < 0.05, found.low * found.high > 0)


def test_an_authors_cells_are_not_independent():
    """Each of 20 authors has habits of their own, and writes in 15 adjacent years."""
    chance, authors, words = np.random.default_rng(0), np.repeat(np.arange(20), 15), np.full(300, 1000)
    counts = chance.poisson(habits(chance, 20)[authors] * 1000)
    assert q_values(keyness(counts, words, np.arange(300)).p).min() < 0.001
    assert q_values(keyness(counts, words, np.arange(300), authors).p).min() > 0.05


def test_authors_in_both_groups_are_compared_with_themselves():
    chance, authors = np.random.default_rng(0), np.repeat(np.arange(30), 2)
    counts = chance.poisson(chance.gamma(3, 100, (30, 1))[authors] * np.where(EVEN, 1.15, 1)[:, None])
    assert keyness(counts, np.full(60, 5000), EVEN, authors).p < 0.001
    assert keyness(counts, np.full(60, 5000), EVEN).p > 0.05


@pytest.mark.parametrize("x", [np.arange(200) % 2, np.arange(200) < 40, np.linspace(-1, 1, 200)])
def test_intervals_hold_the_true_effect(x):
    chance = np.random.default_rng(0)
    words = chance.integers(300, 3000, 200)
    counts = chance.poisson(0.005 * chance.gamma(4, 1 / 4, (200, 400)) * (words * 2.0 ** (0.7 * x))[:, None])
    found = keyness(counts, words, x)
    assert found.effect.mean() == pytest.approx(0.7, abs=0.02)
    assert 0.93 <= np.mean((found.low < 0.7) & (found.high > 0.7)) < 0.998
    assert np.mean(q_values(found.p) < 0.05) > 0.9


@pytest.mark.parametrize("more", [True, False])
def test_a_small_group_can_stand_out(more):
    small = np.arange(200) < (8 if more else 20)
    counts = np.random.default_rng(0).poisson(np.where(small == more, 20, 0.2))
    found = keyness(counts[:, None], np.full(200, 1000), small)
    assert found.p < 1e-7 and (found.low > 0 if more else found.high < 0)


def test_common_ngrams_get_the_t_test():
    counts = np.random.default_rng(0).normal(1000 + 100 * EVEN, 150).round()[:, None]
    assert keyness(counts, np.full(60, 9000), EVEN).p == pytest.approx(
        pearsonr(EVEN, counts[:, 0])[1], rel=0.25
    )


def test_an_ngram_that_one_group_lacks_has_a_finite_effect():
    found = keyness(5 * EVEN[:, None], np.full(60, 1000), EVEN)
    assert 0 < found.low < found.effect < found.high < 20


def test_ten_authors_prove_no_more_than_shuffling_could():
    assert keyness(500 * EVEN[:10, None], np.full(10, 1000), EVEN[:10]).p == pytest.approx(2 / 252)


def test_a_prolific_author_does_not_set_the_rate():
    words, counts = np.r_[10**6, np.full(59, 1000)], np.r_[50_000, np.full(59, 10)]
    assert abs(keyness(counts[:, None], words, EVEN).effect) < 0.4


def test_q_values_are_benjamini_and_hochbergs():
    p = np.random.default_rng(0).random(300).round(2) ** 3
    assert q_values(p) == pytest.approx(false_discovery_control(p))


def test_one_large_finding_does_not_carry_a_weak_one():
    p, parents = np.r_[np.full(50, 1e-4), 2e-3], np.r_[-1, np.zeros(49, int), -1]
    assert q_values(p, 1000).max() < 0.05
    assert finding_q_values(p, parents, 1000) == pytest.approx(np.r_[np.full(50, 2e-3), 1])
