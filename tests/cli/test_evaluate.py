import json
import shutil

import pandas as pd

import synprofile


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


def test_known_authors_are_counted_and_the_rest_scored_apart(run, invent, corpus, tmp_path):
    run("train", corpus, "--config", "pan15", "-j", 1, "-o", tmp_path / "model")
    mixed = invent.corpus(tmp_path / "mixed", 12, start=32)
    found = section(run("evaluate", mixed, "-m", tmp_path / "model", "--format", "json"))
    assert found["known"] == 8
    assert found["scores"]["strangers"]["count"] == 4


def rewrite_truth(folder, change):
    table = pd.read_csv(folder / "truth.csv", dtype=str)
    change(table).to_csv(folder / "truth.csv", index=False)
    return folder


def test_a_person_column_tells_known_people_with_a_model(run, invent, tmp_path):
    train, test = (
        rewrite_truth(
            invent.corpus(tmp_path / name, 12, start), lambda t: t.assign(person=t.id.str.split("-").str[1])
        )
        for name, start in (("train", 0), ("test", 9))
    )
    run("train", train, "-j", 1, "-o", tmp_path / "model")
    found = section(run("evaluate", test, "-m", tmp_path / "model", "--format", "json"))
    assert (found["known"], found["scores"]["strangers"]["count"]) == (3, 9)


def test_other_words_for_a_class_count_and_other_classes_are_refused(run, invent, model, tmp_path):
    folder = invent.corpus(tmp_path / "test", 6, start=100)
    rewrite_truth(folder, lambda table: table.replace({"female": "Woman", "male": "man"}))
    scores = section(run("evaluate", folder, "-m", model, "--format", "json"))["scores"]
    assert value(scores, "all", "gender accuracy") == value(scores, "all", "gender AUC") == 1
    rewrite_truth(folder, lambda table: table.replace({"woman": "1", "Woman": "1", "man": "2"}))
    result = run("evaluate", folder, "-m", model)
    assert (result.code, "gender is 1, 2 in the truth table" in result.err) == (1, True)


def test_cross_validation_gives_folds_predictions_a_baseline_and_a_pooled_score(run, root, corpus, tmp_path):
    result = synprofile.evaluate(corpus, model=synprofile.Profiler(jobs=1), cv=2, labels="gender")
    table, scores = result.predictions, result.scores.set_index(["view", "measure"]).value
    assert table.fold.value_counts().tolist() == [20, 20]
    assert scores["strangers", "gender accuracy"] == (table.gender_true == table.gender_predicted).mean()
    assert scores["tfidf", "gender accuracy"] > 0.8
    run("evaluate", root / "data/sample", "-m", "bundled", "-o", tmp_path)
    assert len(pd.read_csv(tmp_path / "predictions.csv")) == 8
    assert set(pd.read_csv(tmp_path / "evaluation.csv").query("lang == 'all'")["count"]) == {8}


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
    assert "gender accuracy 1.0000" in " ".join(result.out.split())


def test_clear_errors(run, strangers):
    assert "exactly one" in run("evaluate", strangers).err
    assert "50 folds need 50 people" in run("evaluate", strangers, "--cv", 50).err
