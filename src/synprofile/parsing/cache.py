"""Parsed texts on disk, so that a second recipe or an interrupted run doesn't parse them again.

An entry holds the trees of one call's texts, such as one author's posts. It is written aside and renamed,
and it carries a checksum, so runs need no locks and a damaged entry is only a miss.
"""

import hashlib
import json
import os
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import platformdirs

from synprofile.errors import SynprofileError
from synprofile.parsing.trees import Parser, Trees

MAX_BYTES = 1 << 30
"""About 120 million words of tweets. Past this, the entries used longest ago go."""

_FORMAT = 1
_COLUMNS = {
    "word": "<i4",
    "lemma": "<i4",
    "tag": "u1",
    "rel": "u1",
    "head": "<i4",
    "sentences": "<i8",
    "texts": "<i8",
    "feats": "<i4",
    "deprel": "<i4",
}
"""The last two are stored only for trees that have them."""
# Entries are spread over shelves by their key. Each shelf keeps to its share of the bound, so a write
# never has to list the whole cache.
_SHELVES = [f"{shelf:02x}" for shelf in range(256)]
_OURS = re.compile(r"[0-9a-f]{40}\.(trees|\w+\.part)")


class CachedParser:
    """A parser that remembers the trees that it has made."""

    def __init__(self, parser: Parser) -> None:
        self.name, self.morphology = parser.name, parser.morphology
        self._parser = parser

    def parse(self, texts: Sequence[str]) -> Trees:
        return self._remembered(self._parser.parse, list(texts))

    def tokens(self, texts: Sequence[str]) -> list[list[tuple[str, int]]]:
        return self._parser.tokens(texts)

    def parse_words(self, sentences: Sequence[Sequence[str]]) -> Trees:
        return self._remembered(self._parser.parse_words, list(map(list, sentences)))

    def _remembered(self, parse: Callable[[list], Trees], texts: list[str] | list[list[str]]) -> Trees:
        name = f"{self.name}+{self.morphology}" if self.morphology else self.name
        identity = json.dumps([_FORMAT, name, texts]).encode()
        key = hashlib.sha256(identity).hexdigest()[:40]
        path = _entries_folder() / key[:2] / f"{key}.trees"
        with suppress(OSError, ValueError, TypeError, zlib.error):
            trees = _decode(path.read_bytes())
            with suppress(OSError):
                os.utime(path)
            return trees
        trees = parse(texts)
        with suppress(OSError):  # A full or read-only disk costs time, not results.
            _store(path, _encode(trees))
        return trees


def cache_folder() -> Path:
    """SYNPROFILE_CACHE, or else the user's cache folder."""
    chosen = os.environ.get("SYNPROFILE_CACHE")
    return (
        Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("synprofile", appauthor=False)
    )


def cache_size() -> int:
    """The bytes that the entries take."""
    return sum(size for shelf in _SHELVES for _, size, _ in _entries(_entries_folder() / shelf))


def clear_cache() -> int:
    """Delete every entry, and nothing else in the folder. Returns the bytes freed."""
    folder, freed = _entries_folder(), 0
    for shelf in _SHELVES:
        for _, size, path in _entries(folder / shelf):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise SynprofileError(f"{path}: cannot delete this cache entry: {error.strerror}") from error
            freed += size
    for emptied in (*(folder / shelf for shelf in _SHELVES), folder):
        with suppress(OSError):
            emptied.rmdir()
    return freed


def _entries_folder() -> Path:
    return cache_folder() / "parses"


def _entries(shelf: Path) -> Iterator[tuple[int, int, Path]]:
    """Time of last use, size and path of each entry, with what killed runs left half written."""
    with suppress(OSError), os.scandir(shelf) as listing:
        for entry in listing:
            if _OURS.fullmatch(entry.name):
                with suppress(OSError):  # Another run may just have deleted it.
                    status = entry.stat()
                    yield status.st_mtime_ns, status.st_size, Path(entry.path)


def _store(path: Path, content: bytes) -> None:
    shelf, room = path.parent, MAX_BYTES // len(_SHELVES) - len(content)
    if room < 0:
        return
    for folder in (cache_folder(), _entries_folder(), shelf):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for _, size, older in sorted(_entries(shelf), reverse=True):
        if (room := room - size) < 0:
            older.unlink(missing_ok=True)
    handle, aside = tempfile.mkstemp(".part", f"{path.stem}.", shelf)  # Only its owner can read it.
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        Path(aside).replace(path)
    finally:
        Path(aside).unlink(missing_ok=True)


def _encode(trees: Trees) -> bytes:
    present = [(getattr(trees, name), kind) for name, kind in _COLUMNS.items()]
    columns = [np.asarray(column, kind) for column, kind in present if column is not None]
    header = json.dumps([[len(column) for column in columns], trees.strings]).encode()
    return zlib.compress(b"".join([header, b"\n", *(column.tobytes() for column in columns)]), 1)


def _decode(content: bytes) -> Trees:
    header, _, body = zlib.decompress(content).partition(b"\n")
    sizes, strings = json.loads(header)
    columns, start = {}, 0
    for (name, kind), size in zip(_COLUMNS.items(), sizes, strict=False):
        columns[name] = np.frombuffer(body, kind, size, start).copy()
        start += columns[name].nbytes
    return Trees(strings, **columns)
