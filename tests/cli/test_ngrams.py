import io

import pandas as pd
import pytest


@pytest.fixture
def posts(invent, tmp_path):
    for id in ("ann", "=bob, jr", "cy"):
        invent.author(tmp_path, id, [*invent.tweets(id, count=6), 'Say "hi", all'])
    return tmp_path


def table(result):
    assert result.code == 0, result.err
    return pd.read_csv(io.StringIO(result.out), keep_default_na=False)


def ordered(rows):
    return sorted(rows.itertuples(index=False))


@pytest.mark.parametrize(
    "choice", [("--types", "word,pos/rel", "--types", "words", "--sizes", "1-3"), ("--config", "default")]
)
def test_the_matrix_and_the_filter_agree_with_the_full_listing(run, posts, choice):
    every = table(run("ngrams", posts, *choice))
    shared = every[every.groupby(["type", "size", "ngram"]).author.transform("nunique") >= 2]
    assert 0 < len(shared) < len(every)
    assert ordered(table(run("ngrams", posts, *choice, "--min-authors", 2))) == ordered(shared)
    if "--types" in choice:
        assert set(every.type) == {"word", "pos/rel", "words"} and set(every["size"]) == {1, 2, 3}
        matrix = table(run("ngrams", posts, *choice, "--min-authors", 2, "--format", "matrix")).set_index(
            "author"
        )
        counts = matrix.iloc[:, 3:].stack()
        expected = shared.set_index(["author", shared.type + ":" + shared.ngram])["count"]
        assert counts[counts > 0].to_dict() == expected.to_dict()
        words = every[(every.type == "word") & (every["size"] == 1)].groupby("author")["count"].sum()
        assert matrix.total_words.to_dict() == words.to_dict() and set(matrix.total_posts) == {7}


def test_a_matrix_may_have_no_ngrams(run, posts):
    assert table(run("ngrams", posts, "--min-authors", 9, "--format", "matrix")).shape == (3, 4)


def test_refusals(run, posts, monkeypatch):
    assert "its own n-grams" in run("ngrams", posts, "--config", "paper", "--sizes", 2).err
    assert "a range such as 2-4" in run("ngrams", posts, "--sizes", "big").err
    monkeypatch.setattr("synprofile.reports.ngrams.MAX_CELLS", 10)
    refused = run("ngrams", posts, "--format", "matrix")
    assert refused.out == "" and "raise --min-authors" in refused.err
