"""What `profile` says and writes: the summary, the prediction folder, and streams that are closed."""

import csv
import io
import subprocess
import sys
from types import SimpleNamespace

import pytest
from lxml import etree

from synprofile.corpus.predictions import read_predictions
from synprofile.errors import SynprofileError
from synprofile.reports.pan import PredictionFolder, file_name, pan_xml


def profile(id, **classes):
    estimates = {
        label: SimpleNamespace(best=names[0], probabilities=dict.fromkeys(names, 0.5))
        for label, names in classes.items()
    }
    return SimpleNamespace(id=id, lang="en", estimates=estimates)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def write(folder, *ids, overwrite=False):
    with PredictionFolder(folder, overwrite) as predictions:
        for id in ids:
            predictions.write(profile(id))


def test_old_predictions_stay_until_the_new_run_has_ended_well(tmp_path):
    write(tmp_path, "a", "b")
    with pytest.raises(KeyboardInterrupt), PredictionFolder(tmp_path, overwrite=True) as folder:
        folder.write(profile("c"))
        raise KeyboardInterrupt
    write(tmp_path, overwrite=True)
    assert names(tmp_path) == ["a.xml", "b.xml"]
    (tmp_path / ".synprofile-killed.part").mkdir()
    write(tmp_path, "b", "c", overwrite=True)
    assert names(tmp_path) == ["b.xml", "c.xml"]


def test_two_runs_cannot_write_into_one_folder(tmp_path):
    with PredictionFolder(tmp_path / "out") as first:
        with pytest.raises(SynprofileError, match="another run"):
            write(tmp_path / "out", "b", overwrite=True)
        first.write(profile("a"))
    assert names(tmp_path / "out") == ["a.xml"]


def test_no_file_has_the_name_of_a_windows_device():
    found = list(map(file_name, ["con", "NUL.x", "com1", "connie"]))
    assert found == ["%63on.xml", "%4EUL.x.xml", "%63om1.xml", "connie.xml"]


def test_a_label_named_type_replaces_pans_own_only_for_bots(tmp_path):
    assert etree.fromstring(pan_xml(profile("a", type=["bot", "human"]))).get("type") == "bot"
    (tmp_path / "a.xml").write_bytes(written := pan_xml(profile("a", type=["blog", "news"])))
    assert etree.fromstring(written).get("type") == "twitter"
    assert read_predictions(tmp_path) == {"a": ("en", {"type": "blog"})}


def test_pan18s_attributes_are_written_and_read(run, invent, model, tmp_path):
    for number, (folder, options, expected) in enumerate(
        [("en/text", [], 4), ("a", [], 1), ("b", ["--pan18"], 4)]
    ):
        (tmp_path / folder).mkdir(parents=True)
        path = invent.author(tmp_path / folder, "ann", invent.tweets(1))
        run("profile", path, "-m", model, "-o", tmp_path / str(number), *options)
        assert (tmp_path / str(number) / "ann.xml").read_text().count(" gender") == expected
    (tmp_path / "0/ann.xml").write_text('<author id="ann" lang="en" gender_txt="male" gender_img="female"/>')
    assert read_predictions(tmp_path / "0") == {"ann": ("en", {"gender": "male"})}


def test_many_short_authors_make_one_line_and_are_in_the_summary(run, invent, model, tmp_path):
    rows = [["ann", tweet] for tweet in invent.tweets(1)]
    rows += [[f"user{n}", text] for n in range(300) for text in ("we went to the market today", "RT @a: b")]
    with (tmp_path / "a.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["author", "text"], *rows])
    error, summary, profiled = run("profile", tmp_path / "a.csv", "-m", model, "-j", 1).err.splitlines()
    assert "no result for 300 with too little text" in error
    assert all(part in summary for part in ("authors: 301", "told apart by column author", "reposts: 30"))
    assert profiled.startswith("profiled authors: 1,")


@pytest.mark.parametrize("style", ["table", "csv", "json"])
def test_escape_codes_never_reach_the_terminal(style, run, invent, model, tmp_path):
    (tmp_path / "a\x1b[2J.txt").write_text("\n".join(invent.tweets(1)), encoding="utf-8")
    (tmp_path / "b\x9b.csv").write_text("\x1b]0;title\x07,words\n1,2", encoding="utf-8")
    for result in (
        run("profile", tmp_path, "-m", model, "--format", style),
        run("profile", tmp_path / "gone\x1b]0;"),
        run("profile", tmp_path, "--report", "\x1b]0;.pdf"),
    ):
        assert result.err and not set("\x1b\x07\x9b") & set(result.out + result.err)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")
@pytest.mark.parametrize(("redirection", "code"), [(">&-", 0), (">/dev/full", 1)])
def test_a_closed_or_full_stdout_gives_no_traceback(redirection, code, root):
    command = [sys.executable, "-m", "synprofile", "profile", root / "data/sample/sample-nl-1.xml"]
    result = subprocess.run(
        ["sh", "-c", f'"$@" {redirection}', "sh", *command], capture_output=True, text=True
    )
    assert (result.returncode, "Traceback" in result.stderr, "Exception" in result.stderr) == (
        code,
        False,
        False,
    )


def test_lines_end_in_a_line_feed_on_windows_too(run, root, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), newline="\r\n"))
    run("parse", root / "data/sample/sample-nl-1.xml")
    assert b"\n" in written.getvalue() and b"\r" not in written.getvalue()


def test_an_empty_name_is_refused(run):
    assert "the name is empty" in run("profile", "").err
