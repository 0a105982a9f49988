import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from synprofile.corpus.labels.values import TRAITS
from synprofile.evaluation.details import label_details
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
