"""Data moves one way: a package imports only from those before it."""

import ast
from pathlib import Path

import pytest

import synprofile

ORDER = """errors resources progress output parallel lang corpus text parsing features learning storage
profiling estimators dating analysis evaluation reports cli""".split()  # noqa: SIM905
SOURCE = Path(synprofile.__file__).parent


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize(
    "part",
    [path for path in SOURCE.iterdir() if path.suffix in ("", ".py") and path.name[0] != "_"],
    ids=lambda path: path.stem,
)
def test_imports_go_backwards(part):
    files = sorted(part.rglob("*.py")) if part.is_dir() else [part]
    used = {
        (name.split(".")[1], file.name)
        for file in files
        for name in imported(file)
        if name.startswith("synprofile.")
    }
    assert [pair for pair in used if ORDER.index(pair[0]) > ORDER.index(part.stem)] == []
