import json
import shutil


def section(result):
    return json.loads(result.out)["languages"]["en"]


def value(scores, view, measure):
    return scores[view]["measures"][measure]["value"]


def test_a_model_and_its_prediction_files_score_alike(run, model, strangers, tmp_path):
    run("profile", "-i", strangers, "-m", model, "-o", tmp_path / "out")
    direct = section(run("evaluate", strangers, "-m", model, "--format", "json"))
    files = section(run("evaluate", strangers, "--predictions", tmp_path / "out", "--format", "json"))
    for measure in ("gender accuracy", "coin accuracy", "score RMSE"):
        assert round(value(direct["scores"], "all", measure) - value(files["scores"], "all", measure), 3) == 0
    assert direct["known"] == 0


def test_missing_and_duplicate_predictions_are_reported(run, model, strangers, tmp_path):
    run("profile", strangers, "-m", model, "-o", tmp_path)
    first, second, *_ = sorted(tmp_path.iterdir())
    first.unlink()
    result = run("evaluate", strangers, "--predictions", tmp_path, "--format", "json")
    assert (result.code, section(result)["missing"]) == (1, [first.stem])
    shutil.copy(second, tmp_path / "again.xml")
    assert "duplicate author id" in run("evaluate", strangers, "--predictions", tmp_path).err


def test_known_authors_are_counted_and_the_rest_scored_apart(run, invent, model, tmp_path):
    found = section(
        run("evaluate", invent.corpus(tmp_path / "mixed", 12, start=32), "-m", model, "--format", "json")
    )
    assert found["known"] == 8
    assert found["scores"]["strangers"]["count"] == 4


def test_shuffled_folds_flatter_and_grouped_ones_do_not(run, invent, tmp_path):
    folder = invent.corpus(tmp_path / "slices", 16, files=3)
    result = run("evaluate", folder, "--cv", 4, "-j", 1, "--format", "json", "-o", tmp_path / "report")
    scores = section(result)["scores"]
    assert scores["strangers"]["persons"] == 16
    assert (
        value(scores, "shuffled", "coin accuracy") > 0.9 > 0.75 > value(scores, "strangers", "coin accuracy")
    )
    assert {path.suffix for path in (tmp_path / "report").iterdir()} == {".json", ".csv", ".html"}


def test_a_test_set_that_lacks_a_class(run, invent, model, tmp_path):
    result = run("evaluate", invent.corpus(tmp_path / "one", 1, start=200), "-m", model)
    assert result.code == 0
    assert "gender accuracy  1.0000" in result.out


def test_clear_errors(run, strangers):
    assert "exactly one" in run("evaluate", strangers).err
    assert "50 folds need 50 people" in run("evaluate", strangers, "--cv", 50).err
