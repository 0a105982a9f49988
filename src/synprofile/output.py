"""Writing files so that they appear whole or not at all."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from synprofile.errors import SynprofileError

_LOCK = ".synprofile-lock.part"
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended well."""
    path = path.resolve()
    aside = _aside(path.parent)
    try:
        check_writable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with aside.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            aside.replace(path)
        finally:
            aside.unlink(missing_ok=True)
    except OSError as error:
        raise SynprofileError(f"{path}: can't write: {error.strerror or error}") from error


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode(errors="replace"))


def check_writable(path: Path) -> None:
    """Refuse now, and not after long work, a file that can't be written."""
    if path.exists() and not path.is_file():
        raise SynprofileError(f"{path}: can't write: it is not a file")
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise SynprofileError(f"{path}: can't write: {folder} is not a writable folder")


def inert(text: str) -> str:
    """The text without the control characters by which it could give orders to a terminal."""
    return text if text.isprintable() else _CONTROL.sub("\ufffd", text)


def is_own(path: Path) -> bool:
    """Whether this is a lock, or something half-written."""
    return path.match(".synprofile-*.part")


@contextmanager
def claiming(folder: Path) -> Iterator[None]:
    """Keep other runs out of the folder, and clear what a killed one has left."""
    from filelock import FileLock, Timeout

    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise SynprofileError(f"{folder}: another run is writing there; choose another folder") from None
    try:
        for path in folder.iterdir():
            if is_own(path) and path.name != _LOCK:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        yield
    finally:
        with suppress(OSError):  # Windows can't delete an open file; there, the release does it.
            (folder / _LOCK).unlink()
        lock.release()
        if is_new:
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def superseding(folder: Path, earlier: Iterable[Path]) -> Iterator[Path]:
    """A subfolder whose files take the place of `earlier`, if there are any once the block has ended well."""
    waiting = _aside(folder)
    waiting.mkdir()
    try:
        yield waiting
        new = {folder / file.name: file for file in waiting.iterdir()}
        # First, since `Ann.xml` and `ann.xml` are one file on some systems.
        for file in earlier if new else ():
            if file not in new:
                file.unlink(missing_ok=True)
        for place, file in new.items():
            file.replace(place)
    finally:
        shutil.rmtree(waiting, ignore_errors=True)


def _aside(folder: Path) -> Path:
    return folder / f".synprofile-{secrets.token_hex(6)}.part"
