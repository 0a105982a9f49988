import numpy as np
import pandas as pd
import pytest

from synprofile import Author, SynprofileError
from synprofile.corpus.labels.corpora import labelled_authors
from synprofile.corpus.labels.kinds import labels_of, wanted_labels


def described(columns, *picked):
    """The labels of a truth table with these columns, as `train` prints them."""
    truth = pd.DataFrame(columns).rename(index=str).rename_axis("id").reset_index()
    posts = pd.DataFrame({"author": truth.id, "text": "some words " + truth.id})
    authors = labelled_authors(posts, wanted=wanted_labels(picked), truth=truth)
    return [str(label) for label in labels_of([author.labels for author in authors])]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("open", [-2.5, 0.1, 1.75], "a number from -2.5 to 1.75"),
        ("open", [-0.1, 0.1, 0.3], "a number from -0.5 to 0.5"),
        ("smoker", [True, False, True], "2 classes (False, True)"),
        ("smoker", ["0", "0.0", "1", "1.0"], "2 classes (0, 1)"),
        ("gender", ["0", "0.0", "1", "1.0"], "2 classes (0, 1)"),
        ("income", ["low", "High", "medium"], "3 ordered classes (low < medium < High)"),
        ("age", [19, 30, 19, 44], "a number from 19 to 44"),
        ("age", ["18-24", "31", "60+", "20-29"], "a number from 18 to 79"),
    ],
)
def test_kind_range_and_order(name, cells, expected):
    assert described({name: cells}) == [f"{name}: {expected}"]


def test_a_column_of_age_groups_gives_the_groups_and_years():
    assert described({"age": ["30-39", "20-29", "40-49"]}) == [
        "age_group: 3 ordered classes (20-29 < 30-39 < 40-49)",
        "age: a number from 20 to 49",
    ]


@pytest.mark.parametrize("codes", [[1, 2, 3] * 2, [1.0, 2.0, np.nan, 2.0, 1.0], [10, 20] * 6])
def test_codes_or_amounts_are_asked_about(codes):
    with pytest.raises(SynprofileError, match="--label party:class or --label party:number"):
        described({"party": codes})
    assert "classes" in described({"party": codes}, "party:class")[0]
    assert "a number" in described({"party": codes}, "Party:number")[0]


def test_columns_that_identify_authors_are_not_learnt(caplog):
    rows = range(12)
    columns = {
        "url": [f"https://example.org/{n % 3}" for n in rows],
        "Name": ["Ann", "Bob"] * 6,
        "motto": [f"motto {n}" for n in rows],
        "respondent_id": [1000 + n for n in rows],
        "side": ["left", "right"] * 6,
    }
    assert described(columns) == ["side: 2 classes (left, right)"]
    assert caplog.text.count("identifies authors") == 4
    assert described(columns, "name") == ["name: 2 classes (Ann, Bob)"]


def test_picking_labels_ignores_the_other_columns_and_names_a_missing_one():
    columns = {"side": ["left", "right", "left"], "messy": ["1", "2", "many"]}
    assert len(described(columns, "side")) == 1
    assert described(columns, "messy:class") == ["messy: 3 classes (1, 2, many)"]
    with pytest.raises(SynprofileError, match="no column 'sides'"):
        described(columns, "sides")


def test_python_values_become_plain_strings_and_floats():
    rows = [
        {"a": np.float32(0.5), "b": np.bool_(True), "c": np.str_("x"), "d": 0, "age": np.int64(51)},
        {"a": float("nan"), "b": False, "c": None, "d": 1, "age": 30},
    ]
    first, second = (
        a.labels for a in labelled_authors([Author(str(n), [], labels=r) for n, r in enumerate(rows)])
    )
    assert first == {"a": 0.5, "b": "True", "c": "x", "d": "0", "age": 51}
    assert second == {"b": "False", "d": "1", "age": 30}
    assert {type(value) for value in first.values()} == {str, float}


def test_one_table_is_enough(run, invent, tmp_path):
    rows = [(f"u{n}", ["female", "male"][n % 2], n // 2) for n in range(24)]
    table = [(user, post, side, owner) for user, side, owner in rows for post in invent.tweets(user, side)]
    posts = pd.DataFrame(table, columns=["user", "text", "Party", "owner"]).sample(frac=1, random_state=0)
    posts.to_csv(tmp_path / "posts.csv", index=False)
    train = "train", tmp_path / "posts.csv", "-j", 1, "-o", tmp_path / "m"
    assert "--label NAME" in run(*train).err
    assert "party: held out (24), accuracy 1.000" in run(*train, "--label", "party").err
    assert "party: held out (12)" in run(*train, "--label", "party", "--person-column", "owner").err
    pd.DataFrame(rows, columns=["id", "side", "notes"]).to_csv(tmp_path / "elsewhere.csv", index=False)
    assert "side: held out (24)" in run(*train, "--truth", tmp_path / "elsewhere.csv").err
