import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from synprofile import ChiSquareSelector, SyntacticVectorizer
from synprofile.features.selection import chi_square


def equation_1(present, members):
    n11, n10 = np.sum(present & members), np.sum(present & ~members)
    n01, n00 = np.sum(~present & members), np.sum(~present & ~members)
    below = (n11 + n01) * (n11 + n10) * (n10 + n00) * (n01 + n00)
    return (n11 + n10 + n01 + n00) * (n11 * n00 - n10 * n01) ** 2 / below if below else 0


@given(arrays(int, (9, 4), elements=st.integers(0, 2)), arrays(int, 9, elements=st.integers(0, 3)))
def test_chi_square_is_the_papers(counts, classes):
    expected = [max(equation_1(column > 0, classes == c) for c in classes) for column in counts.T]
    assert chi_square(csr_array(counts), classes) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore")
def test_selector_follows_scikit_learns_rules():
    results = check_estimator(ChiSquareSelector(), on_fail=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


def test_an_empty_selection_keeps_the_best_feature():
    selector = ChiSquareSelector(1000).fit([[1, 1], [1, 0], [1, 1], [1, 0]], ["a", "b", "a", "b"])
    assert selector.get_support().tolist() == [False, True]


def test_names_match_columns():
    vectorizer = SyntacticVectorizer(types=["word", "pos"], sizes=(1, 2))
    matrix = vectorizer.fit_transform(["The dog saw the dog.", ["A cat sleeps.", "Hi @bob"], ""])
    counts = dict(zip(vectorizer.get_feature_names_out(), matrix.toarray().T.tolist(), strict=True))
    assert counts["word:dog"] == [2, 0, 0]
    assert counts["word:cat[A]"] == counts["word:@username"] == [0, 1, 0]
    assert counts["pos:NOUN[DET]"] == [2, 1, 0]
    assert (vectorizer.transform(["The dog saw the dog."]) != matrix[0]).nnz == 0


def test_numpy_parameters_and_all_cores():
    texts = ["The dog saw the dog.", "The dog sleeps.", "A cat sleeps."]
    expected = SyntacticVectorizer(types=["word"], sizes=(1, 2), min_df=2).fit_transform(texts)
    for settings in (
        {"sizes": tuple(np.arange(1, 3)), "min_df": np.int64(2), "jobs": np.int64(-1)},
        {"sizes": np.arange(1, 3), "min_df": np.float32(0.5), "jobs": -1, "lowercase": np.False_},
    ):
        found = SyntacticVectorizer(types=np.array(["word"]), **settings).fit_transform(texts)
        assert found.toarray().tolist() == expected.toarray().tolist()


def test_pandas_output(monkeypatch):
    texts = pd.Series(["The dog saw the dog.", "A cat sleeps."], index=["ann", "bob"])
    vectorizer = SyntacticVectorizer(types=["pos"], sizes=(2, 2))
    pipeline = make_pipeline(clone(vectorizer), ChiSquareSelector(-1)).set_output(transform="pandas")
    assert pipeline.fit_transform(texts, [0, 1])["pos:NOUN[DET]"].to_dict() == {"ann": 2, "bob": 1}
    with config_context(transform_output="pandas"):
        assert vectorizer.fit(texts).transform(texts[1:]).loc["bob", "pos:NOUN[DET]"] == 1
        monkeypatch.setattr("synprofile.estimators.MAX_DENSE_CELLS", 3)
        with pytest.raises(ValueError, match="raise `min_df`"):
            vectorizer.transform(texts)


def test_a_pickle_has_the_names_but_not_the_texts():
    vectorizer = SyntacticVectorizer(types=["word"], sizes=(1, 1), min_df=2)
    pickled = pickle.dumps(vectorizer.fit(["dogs bark secretly", "dogs sleep"]))
    assert b"secretly" not in pickled
    assert pickle.loads(pickled).get_feature_names_out().tolist() == ["word:dogs"]


def test_grid_search_over_a_pipeline(invent):
    genders = ["female", "male"] * 6
    authors = [invent.tweets(seed, gender, count=15) for seed, gender in enumerate(genders)]
    pipeline = make_pipeline(SyntacticVectorizer(types=["word"], min_df=2), ChiSquareSelector(), LinearSVC())
    search = GridSearchCV(clone(pipeline), {"syntacticvectorizer__sizes": [(1, 2), (2, 2)]}, cv=2)
    assert search.fit(authors, genders).best_score_ > 0.8
    assert any("lovely" in name for name in search.best_estimator_[:-1].get_feature_names_out())


@pytest.mark.parametrize(
    ("settings", "texts", "message"),
    [
        ({}, "one string", "not one string"),
        ({"types": ["tag"]}, ["a b"], "types are"),
        ({}, [None], "missing"),
    ],
)
def test_likely_mistakes_are_named(settings, texts, message):
    with pytest.raises(ValueError, match=message):
        SyntacticVectorizer(**settings).fit(texts)
