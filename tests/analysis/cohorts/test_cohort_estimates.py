import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

import synprofile
from synprofile.analysis.cohorts.adjustment import likeliest_shares
from synprofile.analysis.cohorts.intervals import Interval, wilson
from synprofile.analysis.cohorts.prediction_powered import powered_mean, powered_shares


def row(table, label="gender"):
    return table[table.label == label].iloc[0]


def width(found):
    return found.high - found.low


def test_the_likeliest_shares_are_those_of_quapy():
    """The reference is QuaPy 0.2.3's `EMQ.EM` on these probabilities, from equal shares."""
    t = np.arange(300)
    logs = np.column_stack([2 * np.sin(t) + 0.3, 2 * np.cos(1.7 * t), np.sin(2.9 * t) - 0.1])
    [shares] = likeliest_shares(logs[None], np.ones((1, 300)), np.full((1, 3), 1e-9))
    assert shares == pytest.approx([0.55508928, 0.3586132, 0.08629751], abs=1e-4)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(2, 6), st.sampled_from([0.05, 1, 4]), st.sampled_from([0, 3]))
def test_no_other_shares_are_likelier(seed, classes, noise, lean):
    chance = np.random.default_rng(seed)
    logs = noise * chance.standard_normal((80, classes)) + lean * chance.standard_normal(classes)
    prior = chance.standard_gamma(1 / classes, classes) + 1e-6
    [shares] = likeliest_shares(logs[None], np.ones((1, 80)), prior[None])
    reference, likelihoods = np.full(classes, 1 / classes), np.exp(logs)
    for _ in range(3000):
        reference = reference * (likelihoods.T @ (1 / (likelihoods @ reference))) + prior
        reference /= reference.sum()
    assert shares == pytest.approx(reference, abs=0.005)


def test_a_powered_mean_is_that_of_ppi_python():
    """The reference is ppi-python 0.2.3's `ppi_mean_ci`. The labels alone give 41.53."""
    t = np.arange(20_000)
    estimates = 40 + 6 * np.sin(t)
    values = (8 + 0.8 * estimates + 4 * np.cos(1.7 * t) + 3 * (np.sin(t) > 0))[:400]
    estimates[:400] += 1
    [interval], _ = powered_mean(estimates, t[:400], values)
    assert interval == pytest.approx((40.5025, 40.2085, 40.7965), abs=0.13)
    assert width(interval) == pytest.approx(0.588, rel=0.05)


def test_wilson_and_newcombe():
    assert wilson(7 / 50, 50)[1:] == pytest.approx(binomtest(7, 50).proportion_ci(method="wilson"))
    assert Interval(5, 2, 6).minus(Interval(1, 1, 5)) == pytest.approx((4, -1, 5))


@pytest.mark.parametrize("words", [1200, 400])
@pytest.mark.parametrize("share", [0.1, 0.8])
def test_the_pull_towards_the_training_people_is_undone(simulate, profiler, share, words):
    table = simulate.profiles(5000, share, words=words, mean=25)
    assert abs(table.gender_probability_female.mean() - share) > 0.1
    found = synprofile.cohort(table, model=profiler)
    assert row(found).estimate == pytest.approx(share, abs=0.04)
    assert found[found.label == "gender"].estimate.sum() == pytest.approx(1, abs=1e-3)
    assert row(found, "score").estimate == pytest.approx(25, abs=1.2)
    assert set(found.method) == {"adjusted"}


def test_intervals_hold_and_like_groups_do_not_differ_though_they_write_other_amounts(simulate, profiler):
    groups = [simulate.profiles(300, 0.2, seed, [1500, 250][seed % 2], group=seed) for seed in range(10)]
    found = synprofile.cohort(pd.concat(groups), "group", model=profiler)
    shares = found[found["class"] == "female"][:10]
    assert ((shares.low < 0.2) & (shares.high > 0.2)).all()
    assert width(shares[::2]).max() < min(0.3, width(shares[1::2]).min())
    differences = found[found.method == "difference"]
    assert (differences.label == "gender").sum() == 2 * 45
    assert ((differences.low > 0) | (differences.high < 0)).mean() <= 0.05


def test_groups_that_differ_are_found(simulate, profiler):
    table = pd.concat([simulate.profiles(300, 0.7, 1, club="a"), simulate.profiles(300, 0.3, 2, club="b")])
    difference = row(synprofile.cohort(table, "club", model=profiler).query("group == 'a - b'"))
    assert 0 < difference.low < 0.4 < difference.high


def test_intervals_widen_with_unfamiliar_text_and_with_the_measured_shift(simulate, profiler):
    def found(familiarity, model=profiler):
        return synprofile.cohort(
            simulate.profiles(1000, 0.4, offset=0.5, familiarity=familiarity), model=model
        )

    familiar, near, foreign, strange = found(1), found(0.95), found(0.85), found(0.4)
    for label, truth in (("gender", 0.4), ("score", 35)):
        assert not row(familiar, label).low < truth < row(familiar, label).high
        assert row(foreign, label).low < truth < row(foreign, label).high
        assert width(row(familiar, label)) < width(row(near, label)) < width(row(foreign, label))
    assert width(row(foreign)) < width(row(strange))
    assert width(row(found(0.85, simulate.profiler(*[0.05, -0.05] * 4)))) < 0.8 * width(row(foreign))
    wild = row(found(0.85, simulate.profiler(1.5, -1.5)))
    assert wild.method == "can't tell" and np.isnan(wild.estimate)


def test_short_texts_are_taken_as_less_familiar_than_they_seem(simulate, profiler):
    table = simulate.profiles(3000, 0.5, words=150, offset=0.6, familiarity=0.96)
    assert row(synprofile.cohort(table, model=profiler)).low < 0.5


def test_a_mean_beyond_the_range_is_not_told(simulate, profiler):
    found = row(synprofile.cohort(simulate.profiles(300, 0.5, mean=-60), model=profiler), "score")
    assert (found.method, found.low, found.high) == ("can't tell", 0, 100)


def test_what_was_assumed_is_said(simulate, profiler):
    table = simulate.profiles(100, 0.5)
    assert synprofile.cohort(table, model=profiler).attrs["notes"] == []
    assert "is assumed to shift" in synprofile.cohort(table, model=simulate.profiler()).attrs["notes"][0]
    unknown = synprofile.cohort(table.drop(columns="familiarity"), model=profiler)
    assert "assumed to be a new corpus" in unknown.attrs["notes"][0] and width(row(unknown)) > 0.5


@pytest.mark.parametrize("quality", [2, 0, -2], ids=["good", "useless", "reversed"])
@pytest.mark.parametrize("share", [0.1, 0.5])
def test_labels_hold_whatever_the_model_does(quality, share):
    chance, errors, alone, held = np.random.default_rng(0), [], [], []
    for _ in range(400):
        classes = (chance.random(300) > share).astype(int)
        odds = np.exp(2 * (quality * (0.5 - classes) + chance.standard_normal(300)) + 1.5)
        (found, _), _ = powered_shares(np.column_stack([odds, np.ones(300)]), np.arange(50), classes[:50])
        errors.append(abs(found.estimate - share))
        alone.append(abs(1 - classes[:50].mean() - share))
        held.append(found.low < share < found.high)
    assert np.mean(held) >= 0.93
    assert np.mean(errors) < (0.9 if quality > 0 else 1.15) * np.mean(alone)


def test_labels_overrule_a_shifted_model_and_say_what_it_was_worth(simulate, profiler):
    table = simulate.profiles(2000, 0.3, offset=1)
    found = synprofile.cohort(table, model=profiler, labelled=simulate.labels(table, 200))
    assert set(found.method) == {"prediction-powered"}
    assert row(found).low < 0.3 < row(found).high and row(found, "score").low < 35 < row(found, "score").high
    worth = found.attrs["estimates"][0]["model_worth"]
    assert worth > 100
    assert width(row(found)) == pytest.approx(width(wilson(row(found).estimate, 200 + worth)), rel=0.02)
    assert found.attrs["notes"] == []


def test_a_sample_of_the_clearest_cases_is_noticed(simulate, profiler):
    table = simulate.profiles(500, 0.5).sort_values("gender_probability", ascending=False)
    found = synprofile.cohort(table, model=profiler, labelled=simulate.labels(table, 50))
    assert "random sample" in found.attrs["notes"][0]
