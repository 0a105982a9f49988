import json
import shutil

import numpy as np
import pytest
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from synprofile import Dater, Document, SynprofileError
from synprofile.corpus.documents import read_dated


@pytest.fixture(scope="module")
def sample(root):
    return root / "data/documents/dated", root / "data/documents/labels.tsv"


@pytest.fixture(scope="module")
def dater(sample):
    return Dater(jobs=1, cache=False).fit(*sample)


def test_the_paper_recipe_answers_as_plain_scikit_learn_does(sample):
    documents = read_dated(*sample)
    train, texts = documents[::2], [document.text.strip() for document in documents]
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=0.004, max_df=0.9, lowercase=False)
    characters = TfidfVectorizer(
        analyzer="char", ngram_range=(3, 5), min_df=0.001, max_df=0.3, lowercase=False
    )
    lengths = [[len(text.split())] for text in texts]
    parts = [(words, texts), (characters, texts), (MinMaxScaler(), lengths)]
    matrix = hstack([step.fit(data[::2]).transform(data) for step, data in parts]).tocsr()
    svm = SVC(kernel="linear", C=0.881, tol=1e-12, class_weight="balanced")
    expected = svm.fit(matrix[::2], [document.period for document in train]).predict(matrix)
    datings = Dater("paper", jobs=1).fit(train).datings(texts)
    assert [dating.estimates["period"].best for dating in datings] == expected.tolist()


def test_each_document_is_dated_on_its_own(dater, sample):
    texts = [document.text for document in read_dated(*sample)[::5]]
    assert [d.estimates for d in dater.datings(texts)] == [next(dater.datings([t])).estimates for t in texts]


def test_wrapping_and_curly_quotes_change_nothing(dater):
    plain, saved = dater.datings(["The coach didn't reach the inn", "The coach didn’t\nreach  the inn\n"])
    assert plain.estimates == saved.estimates


def test_predict_gives_probabilities_years_and_ngrams(run, dater, root, tmp_path):
    dater.save(tmp_path / "m")
    arguments = "date", "predict", root / "data/documents/undated", "-m", tmp_path / "m"
    records = json.loads(run(*arguments, "--format", "json", "-o", tmp_path / "out.tsv").out)
    assert len({record["labels"]["period"]["estimate"] for record in records}) == 3
    for record, line in zip(records, (tmp_path / "out.tsv").read_text().splitlines(), strict=True):
        period, year = record["labels"]["period"], record["labels"]["year"]
        assert line == f"{record['id']}\t{period['estimate']}"
        assert sum(period["probabilities"].values()) == pytest.approx(1, abs=1e-3)
        assert year["interval"][0] <= year["estimate"] <= year["interval"][1]
        text = (root / "data/documents/undated" / record["id"]).read_text().lower()
        assert record["ngrams"][0]["text"].split()[0].lower() in text


@pytest.mark.parametrize(("target", "measure"), [("period", "period macro-F1"), ("year", "year mean error")])
def test_cross_validation_beats_the_baseline(run, sample, tmp_path, target, measure):
    result = run(
        "date",
        "evaluate",
        sample[0],
        "--labels",
        sample[1],
        "--cv",
        4,
        "--target",
        target,
        "-j",
        1,
        "-o",
        tmp_path,
    )
    scores = json.loads((tmp_path / "evaluation.json").read_text())["languages"]["documents"]["scores"]
    figure = scores["model"]["measures"][measure]
    assert (figure["value"] > figure["baseline"]) == (target == "period")
    assert ("logistic" in scores) == ("precision" in result.out) == (target == "period")


def test_slices(sample):
    dater = Dater(target="slice", jobs=1).fit(*sample)
    assert {"1851-1855", "1856-1860"} <= set(dater.model.model.predictors["slice"].base_rates)


def test_a_folder_a_period_and_a_recipe_that_parses(sample, tmp_path):
    for document in read_dated(*sample):
        (tmp_path / "docs" / document.period).mkdir(parents=True, exist_ok=True)
        shutil.copy(document.source, tmp_path / "docs" / document.period)
    recipe = tmp_path / "syntax.toml"
    recipe.write_text(
        '[features.syntax]\nkind = "syntactic"\nsizes = [1, 2]\ntypes = ["lemma"]\ntfidf = true'
    )
    dater = Dater(recipe, jobs=1).fit(tmp_path / "docs")
    assert dater.model.lang == "en"
    assert (
        np.mean(
            [
                d.label == doc.period
                for d, doc in zip(dater.datings(sample[0]), read_dated(*sample), strict=True)
            ]
        )
        > 0.9
    )


def test_tuning_changes_the_stored_settings(sample):
    tuned = Dater("paper", tune=12, jobs=1).fit(*sample).model
    assert tuned.recipe.svm.C != (0.881,)
    assert tuned.recipe.svm.C[0] == tuned.model.predictors["period"].svms[0].C


def test_clear_messages(dater):
    with pytest.raises(SynprofileError, match="every document has the period old"):
        Dater().fit([Document("a", "some words", "old"), Document("b", "more words", "old")])
    with pytest.raises(SynprofileError, match="no document has a year"):
        Dater(target="slice").fit([Document("a", "some words", "old")])
    with pytest.raises(SynprofileError, match="no words"):
        dater.predict(["1 2 3"])
