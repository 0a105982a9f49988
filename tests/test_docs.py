"""The docs' examples run as written, from a folder that has the project's data/."""

import re
import shlex
from pathlib import Path

import pytest

from synprofile.learning.recipe import load_recipe

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [found[1] for line in lines if (found := re.search(r"synprofile (.* data/.*)", line))]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_commands(page, run):
    for command in commands(page):
        result = run(*shlex.split(command))
        assert result.code == 0, result.err


@pytest.mark.parametrize("block", [block for page in PAGES for block in blocks(page, "python")], ids=len)
def test_python(block, capsys):
    exec(block, {})
    assert capsys.readouterr().out


def test_the_example_recipe(tmp_path):
    (tmp_path / "mine.toml").write_text(blocks(ROOT / "docs/training.md", "toml")[0])
    assert load_recipe("mine.toml").svm.kernel == "rbf"


@pytest.mark.parametrize("page", PAGES + sorted(ROOT.glob("data/*/*.md")), ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
