import io
import json
import zipfile
from importlib.metadata import version

import numpy as np
import pytest

from synprofile import Dater, Profiler, SynprofileError
from synprofile.storage.format import FORMAT


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


def test_a_saved_model_gives_the_same_profiles(root, tmp_path):
    for config in ("paper", "default", "pan15"):
        profiler = Profiler(config, cache=False).fit(root / "data/sample")
        profiler.save(tmp_path / "saved")
        loaded = Profiler.load(tmp_path / "saved")
        assert list(loaded.profiles(root / "data/sample")) == list(profiler.profiles(root / "data/sample"))


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_each_format_opens_and_answers_as_it_did(root, format):
    """These files must never be rebuilt. Their recipes need no parser, which may change."""
    folder = root / f"tests/models/format-{format}"
    expected = json.loads((folder / "expected.json").read_text())
    for name in ("linear", "rbf"):
        (profile,) = Profiler.load(folder / f"{name}.model").profiles(expected["tweets"])
        assert profile.estimates["gender"].probabilities == pytest.approx(expected[name]["gender"], abs=1e-4)
        assert profile.estimates["score"].interval == pytest.approx(expected[name]["score"], abs=1e-3)
    (dating,) = Dater.load(folder / "date.model").datings([expected["document"]])
    assert dating.estimates["period"].probabilities == pytest.approx(expected["date"], abs=1e-4)


@pytest.mark.parametrize("damage", ["empty", "cut", "flipped", "text"])
def test_a_damaged_model_is_named(model, tmp_path, damage):
    content, middle = model.read_bytes(), model.stat().st_size // 2
    flipped = (
        content[:middle] + bytes(byte ^ 255 for byte in content[middle:][:200]) + content[middle + 200 :]
    )
    path = tmp_path / "bad.model"
    path.write_bytes({"empty": b"", "cut": content[:middle], "flipped": flipped, "text": b"hello"}[damage])
    with pytest.raises(SynprofileError, match="bad.model: damaged"):
        Profiler.load(path)


def test_a_pickle_in_a_model_is_refused(model, tmp_path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], object))
    path = rewritten(
        model, tmp_path / "m", lambda name, data: pickled.getvalue() if name == "0.npy" else data
    )
    with pytest.raises(SynprofileError, match="allow_pickle"):
        Profiler.load(path)


def test_a_newer_format_and_the_other_task_are_named(model, tmp_path):
    path = rewritten(model, tmp_path / "m", lambda _, data: data.replace(b'{"format":2', b'{"format":99'))
    with pytest.raises(SynprofileError, match="upgrade"):
        Profiler.load(path)
    with pytest.raises(SynprofileError, match="is for `synprofile profile`"):
        Dater.load(model)


def test_a_full_disk_leaves_the_old_model(model, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out" / "kept.model"
    profiler = Profiler.load(model)
    profiler.save(path)
    before = path.read_bytes()
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(SynprofileError, match="kept.model: can't write: No space"):
        profiler.save(path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_only_a_model_is_written_over(model, tmp_path):
    (tmp_path / "truth.txt").write_text("precious")
    with pytest.raises(SynprofileError, match="not a model"):
        Profiler.load(model).save(tmp_path / "truth.txt")
    assert (tmp_path / "truth.txt").read_text() == "precious"


def edited(model, target, edit):
    def change(name, data):
        if name != "model.json":
            return data
        document = json.loads(data)
        edit(document["model"], document["model"]["languages"]["en"]["predictors"]["gender"])
        return json.dumps(document)

    return rewritten(model, target, change)


@pytest.mark.parametrize(
    "edit",
    [
        lambda model, gender: model["recipe"]["features"].pop("words"),
        lambda model, gender: model["languages"]["en"]["families"].pop(),
        lambda model, gender: gender["svms"].pop(),
        lambda model, gender: gender["base_rates"].pop("male"),
        lambda model, gender: gender.update(columns=[0, 7]),
        lambda model, gender: gender["svms"][0].update(bias=gender["calibrator"]["weights"]),
        lambda model, gender: gender["svms"][0]["parts"].update(words=gender["svms"][0]["parts"]["syntax"]),
        lambda model, gender: gender["calibrator"].update(knots=3),
        lambda model, gender: model.update(languages={}),
    ],
)
def test_an_edited_model_is_refused_when_it_is_opened(model, tmp_path, edit):
    assert Profiler.load(edited(model, tmp_path / "same", lambda *_: None)).model.languages
    with pytest.raises(SynprofileError, match="edited: damaged"):
        Profiler.load(edited(model, tmp_path / "edited", edit))


def test_a_format_1_model_is_saved_in_todays_format_with_its_answers(root, tmp_path):
    folder = root / "tests/models/format-1"
    tweets, old = (
        json.loads((folder / "expected.json").read_text())["tweets"],
        Profiler.load(folder / "rbf.model"),
    )
    old.save(tmp_path / "new")
    new = Profiler.load(tmp_path / "new")
    assert list(new.profiles(tweets)) == list(old.profiles(tweets))
    assert new.model.indexes["en"].labels == old.model.indexes["en"].labels != []
    with zipfile.ZipFile(tmp_path / "new") as archive:
        assert json.loads(archive.read("model.json"))["synprofile"] == version("synprofile")


def test_another_parser_gets_one_notice(run, model, strangers, tmp_path):
    assert "was trained on trees" not in run("profile", strangers, "-m", model).err
    other = edited(model, tmp_path / "m", lambda model, _: model["parser_names"].update(en="elder"))
    assert run("profile", strangers, "-m", other).err.count("was trained on trees from elder") == 1
