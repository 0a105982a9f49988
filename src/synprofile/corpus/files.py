"""Opening input files within stated limits, with errors that name the file."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

from synprofile.errors import Failure, SynprofileError

File = str | PathLike[str]

MAX_BYTES = 1_000_000_000
"""The most that is read in one piece. JSON Lines and CSV are read by line, and may be larger."""
MAX_ZIP_RATIO = 500
"""Tweets shrink about tenfold in a zip. Only filler comes near deflate's limit of 1,032."""

_PIECE = 1 << 20
_NOT_DATA = re.compile(
    r"(\.|~\$).*|.*~|__macosx|__pycache__|@eadir|\$recycle\.bin|system volume information"
    r"|thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.(txt|md|rst|html))?",
    re.IGNORECASE,
)
_TRUTH = re.compile(r"truth\.(txt|csv|tsv|xlsx)", re.IGNORECASE)


class InputError(SynprofileError):
    """A file that can't be used. A batch reports its `failure` and goes on."""

    def __init__(self, source: object, cause: str) -> None:
        super().__init__(str(source), cause)
        self.failure = Failure(str(source), " ".join(cause.split()))

    def __str__(self) -> str:
        return str(self.failure)


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Turn what goes wrong while `source` is read into an InputError."""
    try:
        yield
    except UnicodeDecodeError:
        raise InputError(source, "not UTF-8 (perhaps UTF-16 or Windows-1252); save it as UTF-8") from None
    except OSError as error:
        raise InputError(source, error.strerror or str(error)) from None
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise InputError(source, f"not a readable zip file ({error})") from None
    except (zlib.error, lzma.LZMAError, EOFError) as error:
        raise InputError(source, f"damaged or cut short ({error})") from None


def path_of(file: File) -> Path:
    """Refuses the empty name that an unset variable leaves, which `Path` would take for this folder."""
    if file == "":
        raise SynprofileError("an empty name was given for a file or folder")
    return Path(file)


def require(path: Path) -> None:
    with reading(path):
        if not path.exists():
            raise InputError(path, "no such file or folder")


def is_data(name: str) -> bool:
    """False for hidden files, what systems and editors leave behind, READMEs and licences."""
    return not _NOT_DATA.fullmatch(name)


def entries(folder: Path) -> list[Path]:
    """The folder's data files and subfolders, by name."""
    with reading(folder):
        return sorted((path for path in folder.iterdir() if is_data(path.name)), key=lambda path: path.name)


def is_truth(path: Path) -> bool:
    """Whether this is a corpus's truth table. PAN18 has it as `en/en.txt`, beside `en/text/`."""
    if _TRUTH.fullmatch(path.name):
        return True
    return path.suffix == ".txt" and path.stem == name_of(path.parent) and (path.parent / "text").is_dir()


def name_of(folder: Path) -> str:
    """The folder's name, also when it is given as `.` or `..`."""
    return folder.resolve().name if folder.name in ("", "..") else folder.name


def check_size(source: object, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(source, f"{size:,} bytes, over the limit of {MAX_BYTES:,}; split it")


def check_zip(path: Path, members: list[zipfile.ZipInfo]) -> None:
    """Refuse members by their declared sizes, which `zipfile` never reads past."""
    for member in members:
        check_size(path / member.filename, member.file_size)
        if member.flag_bits & 1:
            raise InputError(path, "has a password; unpack it first")
    unpacked = sum(member.file_size for member in members)
    if unpacked > 1_000_000 + MAX_ZIP_RATIO * sum(member.compress_size for member in members):
        raise InputError(path, f"unpacks to {unpacked:,} bytes, over the limit of {MAX_ZIP_RATIO} to 1")


@contextmanager
def _open_zstd(path: Path) -> Iterator[Any]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        # Reddit's dumps are packed with a larger window than a reader allows by default.
        with zstd.open(path, options={zstd.DecompressionParameter.window_log_max: 31}) as file:
            yield file
    except zstd.ZstdError as error:
        raise InputError(path, f"damaged or cut short ({error})") from None


_UNPACKERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
    ".zst": _open_zstd,
}


def is_packed(path: Path) -> bool:
    return path.suffix.lower() in _UNPACKERS


def suffix_of(path: Path) -> str:
    """`.csv` for `posts.CSV` and for `posts.csv.gz`."""
    return (Path(path.stem) if is_packed(path) else path).suffix.lower()


def stem_of(path: Path) -> str:
    """`posts` for `posts.csv` and for `posts.csv.gz`."""
    return (Path(path.stem) if is_packed(path) else path).stem


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """The file's content, unpacked if its name says that it is compressed."""
    unpack = _UNPACKERS.get(path.suffix.lower())
    with reading(path), unpack(path) if unpack else path.open("rb") as file:
        yield file


def read_bytes(path: Path) -> bytes:
    with open_bytes(path) as file:
        check_size(path, path.stat().st_size)
        pieces: list[bytes] = []
        while piece := file.read(_PIECE):
            pieces.append(piece)
            check_size(path, (len(pieces) - 1) * _PIECE + len(piece))
        return b"".join(pieces)


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """A UTF-8 file without its BOM, with every kind of line end read as a line feed."""
    with open_bytes(path) as file:
        _check_not_utf16(path, file.peek(1000))
        yield io.TextIOWrapper(file, encoding="utf-8-sig")


def lines_of(file: TextIO, source: object) -> Iterator[str]:
    """A small compressed file can hold a line without end."""
    while line := file.readline(MAX_BYTES + 1):
        if len(line) > MAX_BYTES:
            raise InputError(source, f"has a line over the limit of {MAX_BYTES:,} characters")
        yield line


def read_text(path: Path) -> str:
    content = read_bytes(path)
    _check_not_utf16(path, content)
    with reading(path):
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()


def _check_not_utf16(path: Path, start: bytes) -> None:
    """UTF-16 without a BOM can be valid UTF-8."""
    if start.count(0, 0, 1000) > 2:
        raise InputError(path, "not UTF-8 (its NUL bytes suggest UTF-16); save it as UTF-8")
