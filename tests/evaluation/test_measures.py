import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score, f1_score, roc_auc_score

from synprofile import SynprofileError
from synprofile.corpus.labels.values import TRAITS
from synprofile.evaluation.details import label_details
from synprofile.evaluation.matching import matched
from synprofile.evaluation.measures import figures
from synprofile.evaluation.outcomes import Outcome
from synprofile.learning.predictor import Estimate


def labels(gender, age, trait):
    return {"gender": gender, **({"age_group": age} if age else {}), **dict.fromkeys(TRAITS, trait)}


def outcomes(*pairs):
    return [Outcome(str(n), "en", gold, guess, person=n) for n, (gold, guess) in enumerate(pairs)]


def test_the_official_scorers_example():
    found = figures(
        outcomes(
            (labels("male", "18-24", 0.1), labels("male", "18-24", 0.1)),
            (labels("female", "50-xx", 0.3), labels("female", "50-xx", 0.1)),
        ),
        "profile",
    )
    assert (found["RMSE"].value, found["GLOBAL"].value) == pytest.approx((0.1414, 0.9293), abs=5e-5)
    assert (found["RMSE"].baseline, found["gender accuracy"].baseline) == pytest.approx((0.1, 0.5))


@pytest.mark.parametrize(("age", "expected"), [("18-24", 0.5), (None, 1)])
def test_age_counts_only_where_it_is_known(age, expected):
    found = figures(outcomes((labels("male", age, 0.1), labels("male", "25-34", 0.1))), "profile")
    assert found["GLOBAL"].value == expected


def test_a_missing_author_is_wrong():
    gold = labels("male", None, 0.1)
    assert figures(outcomes((gold, gold), (gold, {})), "profile")["gender accuracy"].value == 0.5


def test_copies_of_a_person_do_not_narrow_an_interval():
    once = outcomes(*[({"x": "a"}, {"x": "ab"[n % 2]}) for n in range(20)])
    assert figures(once * 5, "profile") == figures(once, "profile")
    assert figures(once, "profile")["x accuracy"].low == pytest.approx(0.3, abs=0.06)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("bcd")), min_size=1))
def test_macro_f1_is_over_the_union_of_labels(pairs):
    found = figures(outcomes(*[({"period": a}, {"period": b}) for a, b in pairs]), "date")
    assert found["period macro-F1"].value == pytest.approx(
        f1_score(*zip(*pairs, strict=True), average="macro")
    )


def test_calibration_error_and_coverage():
    rows = outcomes(*[({"x": "ab"[n % 2], "y": float(n)}, {"x": "a", "y": 1.0}) for n in range(4)])
    for row in rows:
        row.estimates = {
            "x": Estimate("a", True, {}, {"a": 0.9, "b": 0.1}),
            "y": Estimate(1.0, True, 1.5, interval=(0, 2)),
        }
    assert label_details(rows, "x")["calibration_error"] == pytest.approx(0.4)
    assert label_details(rows, "x")["confusion"] == [[2, 0], [2, 0]]
    assert label_details(rows, "y")["interval_coverage"] == 0.75


@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(1, 9)), max_size=20))
def test_auc_and_balanced_accuracy_are_scikit_learns(rows):
    rows = [*rows, ("a", 3), ("b", 6)]
    truth, chances = [name for name, _ in rows], [tenths / 10 for _, tenths in rows]
    guesses = ["ab"[chance > 0.5] for chance in chances]
    scored = outcomes(*(({"y": name}, {"y": guess}) for name, guess in zip(truth, guesses, strict=True)))
    for outcome, chance in zip(scored, chances, strict=True):
        outcome.estimates["y"] = Estimate("a", True, {"a": 0.5, "b": 0.5}, {"a": 1 - chance, "b": chance})
    found = figures(scored, "profile")
    assert found["y AUC"].value == pytest.approx(roc_auc_score(truth, chances))
    assert found["y balanced accuracy"].value == pytest.approx(balanced_accuracy_score(truth, guesses))


def aged(*gold):
    rates = dict.fromkeys(["18-24", "25-34", "35-49", "50-xx"], 0.25)
    estimates = {"age_group": Estimate("50-xx", True, rates, rates)}
    return [Outcome("a", "en", labels, {"age_group": "50-xx"}, estimates) for labels in gold]


def test_a_narrower_age_group_or_an_age_is_scored_by_the_group_that_holds_it():
    found = matched(
        aged({"age_group": "50-64"}, {"age_group": "65-xx"}, {"age": 71.0}, {"age_group": "25-29"})
    )
    assert [outcome.gold["age_group"] for outcome in found] == ["50-xx", "50-xx", "50-xx", "25-34"]
    with pytest.raises(SynprofileError, match="30-39 crosses the bounds"):
        matched(aged({"age_group": "50-64"}, {"age_group": "30-39"}))
