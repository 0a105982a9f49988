"""The published scores hold. These tests need the real corpora, and skip without them."""

import json

import pytest


def score(run, *arguments):
    result = run(*arguments, "--format", "json")
    assert result.code == 0, result.err
    (section,) = json.loads(result.out)["languages"].values()
    return next(iter(next(iter(section["scores"].values()))["measures"].values()))["value"]


@pytest.mark.parametrize(
    ("config", "lang", "least"),
    [("paper", "it", 0.65), ("paper", "nl", 0.6798), ("default", "es", 0.8215), ("default", "it", 0.8658)],
)
def test_official_pan15_score(run, corpora, tmp_path, config, lang, least):
    train, test = (corpora / "pan15" / part / lang for part in ("train", "test"))
    assert run("train", train, "--config", config, "-o", tmp_path / "model").code == 0
    assert run("profile", test, "-m", tmp_path / "model", "-o", tmp_path / "out").code == 0
    assert score(run, "evaluate", test, "--predictions", tmp_path / "out") >= least


def test_the_dating_paper_is_reproduced(run, corpora, tmp_path):
    data, model = corpora / "dadoeval", tmp_path / "model"
    run("date", "train", data / "train", "--labels", data / "train.tsv", "--config", "paper", "-o", model)
    for name, expected, margin in (("test-same", 0.934, 0.004), ("test-cross", 0.413, 0.015)):
        found = score(run, "date", "evaluate", data / name, "--labels", data / f"{name}.tsv", "-m", model)
        assert found == pytest.approx(expected, abs=margin)
