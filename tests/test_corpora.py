"""The published scores hold. These tests need the real corpora, and skip without them."""

import json

import pytest

import synprofile
from synprofile.corpus.labels.corpora import read_corpus


def score(run, *arguments):
    result = run(*arguments, "--format", "json")
    assert result.code == 0, result.err
    (section,) = json.loads(result.out)["languages"].values()
    return next(iter(next(iter(section["scores"].values()))["measures"].values()))["value"]


@pytest.mark.parametrize(
    ("config", "lang", "published"),
    [
        ("paper", "it", 0.8146),
        ("paper", "nl", 0.8441),
        ("pan15", "es", 0.8941),
        ("pan15", "it", 0.9209),
        ("pan15", "nl", 0.9554),
    ],
)
def test_official_pan15_score(run, corpora, tmp_path, config, lang, published):
    train, test = (corpora / "pan15" / part / lang for part in ("train", "test"))
    assert run("train", train, "--config", config, "-o", tmp_path / "model").code == 0
    assert run("profile", test, "-m", tmp_path / "model", "-o", tmp_path / "out").code == 0
    assert score(run, "evaluate", test, "--predictions", tmp_path / "out") == pytest.approx(
        published, abs=0.02
    )


def test_the_dating_paper_is_reproduced(run, corpora, tmp_path):
    data, model = corpora / "dadoeval", tmp_path / "model"
    run("date", "train", data / "train", "--labels", data / "train.tsv", "--config", "paper", "-o", model)
    for name, expected, margin in (("test-same", 0.934, 0.004), ("test-cross", 0.413, 0.015)):
        found = score(run, "date", "evaluate", data / name, "--labels", data / f"{name}.tsv", "-m", model)
        assert found == pytest.approx(expected, abs=margin)


def test_the_default_recipe_beats_tfidf_on_a_small_corpus_of_varieties(corpora):
    spanish = read_corpus([corpora / "pan17-es"])
    authors = [
        a
        for name in ("argentina", "chile", "spain")
        for a in [a for a in spanish if a.labels["variety"] == name][:40]
    ]
    scores = synprofile.evaluate(authors, cv=5, labels="variety").scores.set_index(["view", "measure"]).value
    assert scores["strangers", "variety accuracy"] >= max(0.88, scores["tfidf", "variety accuracy"])
