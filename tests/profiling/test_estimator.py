import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score

from synprofile import Dater, Profiler, SynprofileError
from synprofile.corpus.documents import read_dated


@pytest.fixture(scope="module")
def data(invent):
    genders = ["female", "male"] * 16
    return [invent.tweets(n, gender, n % 11, count=20) for n, gender in enumerate(genders)], genders


def test_cross_validation_and_grid_search(data):
    assert cross_val_score(Profiler(jobs=1), *data, cv=2, scoring="roc_auc").min() > 0.9
    assert cross_val_predict(Profiler(jobs=1), *data, cv=2, method="predict_proba").shape == (32, 2)
    search = GridSearchCV(Profiler(jobs=1), {"join": [False]}, cv=2).fit(*data)
    assert search.best_score_ > 0.9
    assert not hasattr(clone(search.best_estimator_), "classes_")


def test_classes_come_back_as_they_were_given(data):
    texts, codes = pd.Series([" \n".join(posts) for posts in data[0]]), np.array([10, 2] * 16)
    profiler = pickle.loads(pickle.dumps(Profiler(jobs=1).fit(texts, codes)))
    assert profiler.classes_.tolist() == [2, 10]
    assert profiler.predict(texts[:4]).tolist() == [10, 2, 10, 2]
    chances = profiler.predict_proba([texts[0], texts[1], "too short"])
    assert chances[0, 1] > 0.7 > 0.3 > chances[1, 1]
    assert chances[2] == pytest.approx([0.5, 0.5])
    assert profiler.score(texts, codes) == 1


def test_numbers_and_several_labels(data):
    y = pd.DataFrame({"level": np.arange(32) % 11 * 1.0, "gender": data[1]})
    profiler = Profiler(jobs=1).fit(data[0], y)
    assert profiler.score(data[0], y) > 0.5
    assert profiler.predict(data[0][:2])[:, 1].tolist() == ["female", "male"]
    assert profiler.predict_proba(data[0][:2], "gender").argmax(axis=1).tolist() == [0, 1]
    with pytest.raises(SynprofileError, match="is a number"):
        profiler.predict_proba(data[0])


def test_wrong_arguments_are_named(data, corpus):
    with pytest.raises(SynprofileError, match="another number of rows"):
        Profiler().fit(data[0], data[1][1:])
    with pytest.raises(SynprofileError, match="lang="):
        Profiler().fit(corpus, "en")


def test_the_dater(root):
    documents = read_dated(root / "data/documents/dated", root / "data/documents/labels.tsv")
    texts, periods, years = ([getattr(d, name) for d in documents] for name in ("text", "period", "year"))
    dater = clone(Dater(jobs=1)).fit(texts, periods)
    assert (
        dater.predict(texts).tolist()
        == periods
        == dater.classes_[dater.predict_proba(texts).argmax(1)].tolist()
    )
    assert Dater(jobs=1).fit(texts, years).score(texts, years) > 0.8


def test_a_data_frame_with_a_column_of_labels(data, root):
    rows = [
        (f"u{n}", post, gender) for n, (posts, gender) in enumerate(zip(*data, strict=True)) for post in posts
    ]
    posts = pd.DataFrame(rows, columns=["user", "text", "side"])
    table = Profiler(jobs=1).fit(posts[["user", "text"]], posts.side).predict(posts).set_index("id")
    assert table.side[["u0", "u1"]].tolist() == ["female", "male"]
    documents = pd.DataFrame(read_dated(root / "data/documents/dated", root / "data/documents/labels.tsv"))
    dated = Dater(jobs=1).fit(documents[["text"]], documents.year).predict(documents[["text"]])
    assert dated.year.corr(documents.year) > 0.9
