import json

import pytest

from synprofile.corpus.sources import ReadOptions, read_authors
from synprofile.errors import Failure


@pytest.fixture
def write(tmp_path):
    """Writes a file under the test's folder, and returns its path."""

    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def read_files(write, tmp_path):
    """Writes files by name, a value that is no string as JSON, and reads their folder."""

    def read(files, tally=None, **options):
        for name, content in files.items():
            write(name, content if isinstance(content, str | bytes) else json.dumps(content))
        results = read_authors([tmp_path], ReadOptions(**options), tally)
        return dict(("!", r.cause) if isinstance(r, Failure) else (r.id, r.posts) for r in results)

    return read
