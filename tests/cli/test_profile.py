import csv
import io
import json
import shutil
import socket
import subprocess
import sys

import pytest
from lxml import etree

from synprofile.corpus.labels.values import TRAITS


def test_the_bundled_models_write_pan_xml_offline(run, root, tmp_path, cache_folder, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    result = run("profile", root / "data/sample", "-o", tmp_path)
    assert result.code == 0
    assert "no evidence" in result.out
    assert len(list(tmp_path.iterdir())) == 8
    for path in tmp_path.iterdir():
        found = etree.parse(path).getroot().attrib
        assert (found["id"], found["type"], found["lang"]) == (path.stem, "twitter", path.stem.split("-")[1])
        assert found["gender"] in ("female", "male")
        assert "age_group" in found or found["lang"] in ("it", "nl")
        assert all(-0.5 <= float(found[trait]) <= 0.5 for trait in TRAITS)
    assert not list(cache_folder.iterdir())


def test_profiling_imports_nothing_heavy(root):
    code = (
        "import sys, synprofile; from pathlib import Path\n"
        f"assert len(list(synprofile.Profiler.load().profiles({str(root / 'data/sample')!r}))) == 8\n"
        "print(sorted({'torch', 'stanza', 'sklearn', 'pandas', 'scipy.stats'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_profiling_leaves_nothing_in_the_home_folder(root, tmp_path):
    """ONNX Runtime stores a device id there when its telemetry is on."""
    command = [sys.executable, "-m", "synprofile", "profile", root / "data/sample"]
    subprocess.run(command, env={"HOME": str(tmp_path)}, check=True, capture_output=True)
    assert not list(tmp_path.iterdir())


def test_a_result_depends_on_neither_the_batch_nor_the_workers(run, model, corpus):
    alone, pooled = (
        json.loads(run("profile", corpus, "-m", model, "--format", "json", "-j", n).out) for n in (1, 64)
    )
    assert alone == pooled
    assert json.loads(
        run("profile", corpus / f"{alone[7]['id']}.xml", "-m", model, "--format", "json").out
    ) == [alone[7]]


def test_bad_authors_are_named_and_the_others_written(run, invent, model, tmp_path):
    folder = invent.author(tmp_path / "in", "good", invent.tweets(1)).parent
    invent.author(folder, "short", ["Just five words from me"])
    invent.author(folder, "french", ["Je ne sais pas pourquoi il pleut toujours le dimanche matin"] * 9)
    (folder / "broken.xml").write_text("<author><document>")
    result = run("profile", folder, "-m", model, "-o", tmp_path / "out")
    assert result.code == 1
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["good.xml"]
    errors = [line for line in result.err.splitlines() if line.startswith("error")]
    assert len(errors) == 3
    assert "french.xml: the language is 'fr'" in errors[1]


def test_an_output_folder_holds_one_run(run, model, strangers, tmp_path):
    first, second = sorted(strangers.glob("*.xml"))[:2]
    out = tmp_path / "out"
    run("profile", first, "-m", model, "-o", out)
    assert "--overwrite" in run("profile", second, "-m", model, "-o", out).err
    assert run("profile", tmp_path / "absent", "-m", model, "-o", out, "--overwrite").code == 1
    assert [path.name for path in out.iterdir()] == [first.name]
    run("profile", second, "-m", model, "-o", out, "--overwrite")
    assert [path.name for path in out.iterdir()] == [second.name]


def test_the_input_is_never_written_over(run, model, strangers, tmp_path):
    folder = shutil.copytree(strangers, tmp_path / "in")
    (folder / "truth.csv").unlink()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert run("profile", folder, "-m", model, "-o", folder, "--overwrite").code == 1
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("id", ["../../up", "/root", "..", '=HYPERLINK("x")', '<a b="&">', "é" * 300])
def test_an_id_stays_text_and_inside_the_folder(run, invent, model, tmp_path, id):
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["author", "text"], *([id, tweet] for tweet in invent.tweets(1))])
    result = run("profile", tmp_path / "in.csv", "-m", model, "-o", tmp_path / "a/b/out", "--format", "csv")
    (written,) = tmp_path.rglob("*.xml")
    assert written.parent == tmp_path / "a/b/out"
    assert not written.name.startswith(".")
    assert etree.fromstring(written.read_bytes()).get("id") == id
    assert next(csv.DictReader(io.StringIO(result.out)))["id"] == (f"'{id}" if id[0] == "=" else id)


def test_own_labels_are_in_every_output(run, model, strangers, tmp_path):
    path = next(strangers.glob("*.xml"))
    for style in ("table", "json", "csv"):
        shown = run("profile", path, "-m", model, "--format", style, "-o", tmp_path / style).out
        assert all(word in shown for word in ("score", "coin", "no evidence", "heads"))
    assert etree.parse(tmp_path / "csv" / path.name).getroot().get("coin") in ("heads", "tails")


def test_parsed_input_gives_the_raw_texts_answer(run, model, strangers, tmp_path):
    path = next(strangers.glob("*.xml"))
    (tmp_path / "parsed.conllu").write_text(run("parse", path).out)
    raw, parsed = (
        json.loads(run("profile", source, "-m", model, "--format", "json").out)[0]["labels"]
        for source in (path, tmp_path / "parsed.conllu")
    )
    assert raw["gender"]["estimate"] == parsed["gender"]["estimate"]
    assert raw["score"]["estimate"] == pytest.approx(parsed["score"]["estimate"], abs=1)


def test_errors_are_one_line(run, corpus, tmp_path):
    folder = shutil.copytree(corpus, tmp_path / "corpus")
    next(folder.glob("*.xml")).unlink()
    for arguments, cause in [
        (["train", folder, "-o", tmp_path / "m"], "truth.csv"),
        (["train", corpus, "-o", tmp_path / "m", "--config", "papr"], "papr: no such recipe"),
        (["train", corpus, "-o", tmp_path / "m", "--parser", "nowhere"], "nowhere: no such Stanza folder"),
        (["profile", corpus, "-m", corpus / "truth.csv"], "truth.csv: damaged"),
    ]:
        result = run(*arguments)
        assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
        assert cause in result.err
    assert not (tmp_path / "m").exists()


def test_training_fills_the_cache_and_clear_empties_it(run, strangers, tmp_path, cache_folder):
    run("train", "-i", strangers, "-o", tmp_path, "--cache")
    assert any(path.is_file() for path in cache_folder.rglob("*"))
    assert run("profile", strangers, "-m", tmp_path).code == 0
    run("cache", "clear")
    assert not any(path.is_file() for path in cache_folder.rglob("*"))


def test_a_dask_cluster_gives_the_same_profiles(run, model, strangers):
    from distributed import LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        remote = run("profile", strangers, "-m", model, "--scheduler", cluster.scheduler_address)
    assert (remote.code, remote.out) == (0, run("profile", strangers, "-m", model).out)
