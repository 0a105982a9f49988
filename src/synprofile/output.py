"""Writing files so that they appear whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from synprofile.errors import SynprofileError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended well."""
    path = path.resolve()
    aside = path.with_name(f".synprofile-{secrets.token_hex(6)}.part")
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


def is_leftover(path: Path) -> bool:
    """Whether a killed run left this file half-written."""
    return path.match(".synprofile-*.part")
