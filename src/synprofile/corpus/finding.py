"""Searching the paths that a user gives, and choosing each file's reader."""

import re
import shutil
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from synprofile.corpus import tables
from synprofile.corpus.accounts import file_owner
from synprofile.corpus.author import Author
from synprofile.corpus.files import (
    InputError,
    check_zip,
    entries,
    is_data,
    is_packed,
    is_truth,
    name_of,
    read_text,
    reading,
    stem_of,
    suffix_of,
)
from synprofile.corpus.formats import archives
from synprofile.corpus.formats.conllu import read_conllu
from synprofile.corpus.formats.json_files import json_file_records
from synprofile.corpus.formats.pan import read_pan
from synprofile.corpus.formats.plain import read_text_file, read_text_folder
from synprofile.corpus.formats.post_tables import table_file_records
from synprofile.corpus.formats.whatsapp import chat_records
from synprofile.corpus.options import ReadOptions
from synprofile.corpus.records import RECORD_SUFFIXES
from synprofile.corpus.sniffing import CHAT, sniff
from synprofile.corpus.tally import BY_FILE
from synprofile.corpus.writers import Input, Record
from synprofile.errors import Failure

STDIN = Path("-")

_WHOLE: dict[str, Callable[[Path], Author | Iterable[Author | Failure]]] = {
    ".xml": read_pan,
    ".txt": read_text_file,
    ".conllu": read_conllu,
}
_RECORDS: dict[str, Callable[[Path, Input], Iterable[Record]]] = {
    **dict.fromkeys(RECORD_SUFFIXES, json_file_records),
    **dict.fromkeys(tables.SUFFIXES, table_file_records),
    CHAT: chat_records,
    ".js": archives.old_script_records,
}
_SUFFIXES = [*_WHOLE, *RECORD_SUFFIXES, *tables.SUFFIXES, ".zip"]
_NEWDOC = "`# newdoc`, or else the file"
_PAN19_SPLITS = ("truth-train.txt", "truth-dev.txt")
_COMPANIONS = {
    r"utterances\.jsonl?": r"(speakers|users|conversations|corpus|index)\.json|info\..*",  # ConvoKit
    r"data_[0-9]+\.json": r"(errors|includes)_[0-9]+\.json|query",  # academictwitteR
}
"""The files that lie beside one of the first name, and hold no posts."""


class Whole(NamedTuple):
    """A file or folder with all the posts of its authors."""

    source: str
    read: Callable[[], Author | Iterable[Author | Failure]]
    told_apart_by: str = BY_FILE

    @property
    def is_one_author(self) -> bool:
        return self.told_apart_by != _NEWDOC


class Part(NamedTuple):
    """A file whose writers may have more posts in others."""

    file: Input
    read: Callable[[Input], Iterable[Record]]


class Packed(NamedTuple):
    """A zip or a stream, whose content is known once it is opened. It lasts while that is iterated."""

    source: str
    unpack: Callable[[], Iterator["Found"]]


Found = Whole | Part | Packed | Failure


class Finder:
    """Finds each file once, however often it is named. `strays` counts those that are passed over."""

    def __init__(self, options: ReadOptions, strays: Counter[str]) -> None:
        self._options, self._strays = options, strays
        self._seen: set[Path] = set()

    def find(self, path: Path) -> Iterator[Found]:
        if path == STDIN or path.is_fifo():
            yield Packed("stdin" if path == STDIN else str(path), partial(self._stream, path))
        elif path.is_dir():
            yield from (found := list(self._walk(path, ())))
            if not found and not any(place.is_relative_to(path.resolve()) for place in self._seen):
                yield Failure(str(path), f"holds no file of posts ({', '.join(_SUFFIXES)})")
        elif is_data(path.name) and not is_truth(path):  # As in `profile corpus/*`.
            yield from self._file(path, self._kind(path))

    def _is_new(self, path: Path) -> bool:
        known = len(self._seen)
        self._seen.add(path.resolve())
        return len(self._seen) > known

    def _kind(self, path: Path) -> str:
        suffix = suffix_of(path)
        if suffix == ".txt":
            return sniff(path, self._options)
        if not suffix[1:].isalpha() and suffix != ".7z":  # Reddit's dumps are named like RC_2015-01.zst.
            found = sniff(path, self._options)
            return suffix if found == ".txt" and not is_packed(path) else found
        return suffix

    def _walk(self, folder: Path, above: tuple[Path, ...]) -> Iterator[Found]:
        if (place := folder.resolve()) in above:  # A link back up.
            return
        try:
            paths = entries(folder)
            data = entries(folder / "data") if (folder / "data").is_dir() else []
        except InputError as error:
            yield error.failure
            return
        names = [path.name for path in paths]
        for home, inside in ((folder, paths), (folder / "data", data)):
            if any(archives.is_tweet_script(path.name) for path in inside):
                owner = name_of(home.resolve().parent) if name_of(home) == "data" else name_of(home)
                yield from self._export(home, home, owner, archives.archive_records)
                return
        if archives.is_outbox_export(names):
            yield from self._file(folder / archives.OUTBOX, ".json")
            return
        if old := archives.old_archive_files(folder):
            yield from (found for path in old for found in self._file(path, path.suffix))
            return

        folders = {path for path in paths if path.is_dir()}
        truths = set(filter(is_truth, paths))
        companions = [
            extra for sign, extra in _COMPANIONS.items() if any(map(re.compile(sign).fullmatch, names))
        ]
        files = {}
        for path in paths:
            if path in folders or path in truths or path.name in _PAN19_SPLITS:
                continue
            if any(re.fullmatch(pattern, path.name) for pattern in companions):
                self._strays["files of metadata"] += 1
            elif path.is_file() and (kind := self._kind(path)) in (*_SUFFIXES, CHAT):
                files[path] = kind
            elif suffix_of(path) in _SUFFIXES:  # A broken link.
                yield Failure(str(path), "not a readable file")
            else:
                self._strays[f"files of another kind ({suffix_of(path)[:10] or 'no extension'})"] += 1
        below = [found for path in sorted(folders) for found in self._walk(path, (*above, place))]
        if set(files.values()) == {".txt"} and not below and not truths:
            if self._is_new(folder):
                how = "folder (all text files in one are one author's; for an author a file, give the files)"
                yield Whole(str(folder), partial(read_text_folder, folder, list(files)), how)
        else:
            yield from (found for path, kind in files.items() for found in self._file(path, kind))
            yield from below

    def _file(self, path: Path, kind: str) -> Iterator[Found]:
        if archives.is_tweet_script(path.name):
            yield from self._export(path.parent, path, path.stem, archives.archive_records)
        elif path.name == archives.OUTBOX:
            yield from self._export(path.parent, path, name_of(path.parent), archives.outbox_export_records)
        elif kind == ".js" and not archives.is_old_script(path.name):
            yield Failure(
                str(path), "not an X archive's tweets.js; likes, messages and other files are not read"
            )
        elif kind in _WHOLE:  # Named twice, it is a duplicate like any other.
            yield Whole(str(path), partial(_WHOLE[kind], path), _NEWDOC if kind == ".conllu" else BY_FILE)
        elif not self._is_new(path):
            self._strays["files that were named twice"] += 1
        elif kind == ".zip":
            yield Packed(str(path), partial(self._zip, path))
        elif kind in _RECORDS:
            yield Part(self._input(path, stem_of(path)), partial(_records, _RECORDS[kind], path))
        else:
            yield Failure(str(path), f"unknown kind of file; the known ones end in {', '.join(_SUFFIXES)}")

    def _input(self, path: Path, name: str) -> Input:
        return Input(str(path), self._options, file_owner(path, name))

    def _export(
        self, home: Path, given: Path, name: str, reader: Callable[..., Iterable[Record]]
    ) -> Iterator[Found]:
        """An export is read as a whole, whichever of its files is given."""
        if self._is_new(home / reader.__name__):
            names = [path.name for path in entries(home)]
            yield Part(self._input(given, name), partial(reader, names, lambda name: read_text(home / name)))

    def _zip(self, path: Path) -> Iterator[Found]:
        """An export is read where it is, without its media. Other zips are unpacked for a while."""
        with reading(path), zipfile.ZipFile(path) as archive:
            members = {PurePosixPath(info.filename.replace("\\", "/")): info for info in archive.infolist()}
            members = {
                f: info for f, info in members.items() if all(map(is_data, f.parts)) and not info.is_dir()
            }
            opened: list[zipfile.ZipInfo] = []

            def read(home: PurePosixPath, name: str) -> str:
                opened.append(members[home / name])
                check_zip(path, opened)
                with reading(path):
                    return archive.read(opened[-1]).decode("utf-8-sig")

            homes = {
                f.parent for f in members if archives.is_tweet_script(f.name) or f.name == archives.OUTBOX
            }
            for home in sorted(homes):
                names = [file.name for file in members if file.parent == home]
                reader = (
                    archives.outbox_export_records if archives.OUTBOX in names else archives.archive_records
                )
                file = self._input(path / home, str(home)) if len(homes) > 1 else self._input(path, path.stem)
                yield Part(file, partial(reader, names, partial(read, home)))
            if homes:
                return
            wanted = {
                f: info for f, info in members.items() if suffix_of(Path(f)) in (*_SUFFIXES[:-1], ".js")
            }
            check_zip(path, list(wanted.values()))
            if len(members) > len(wanted):
                self._strays["files of another kind, in a zip"] += len(members) - len(wanted)
            with _scratch(path.stem or "zip") as folder:
                folder.mkdir()
                for info in wanted.values():
                    archive.extract(info, folder)
                inside = next(folder.iterdir()) if [len(file.parts) for file in wanted] == [1] else folder
                yield from (_moved(found, folder, path) for found in self.find(inside))

    def _stream(self, path: Path) -> Iterator[Found]:
        """Readers look at a file more than once, so a stream is copied first."""
        shown = Path("stdin") if path == STDIN else path
        if path == STDIN and (sys.stdin is None or sys.stdin.isatty()):
            raise InputError(shown, "nothing is piped in")
        with _scratch("stdin.txt") as copy:
            with reading(shown), copy.open("wb") as file:
                if path == STDIN:
                    shutil.copyfileobj(sys.stdin.buffer, file)
                else:
                    with path.open("rb") as pipe:
                        shutil.copyfileobj(pipe, file)
            if not copy.stat().st_size:
                raise InputError(shown, "the input is empty")
            yield from (_moved(found, copy, shown) for found in self._file(copy, self._kind(copy)))


def _records(reader: Callable[[Path, Input], Iterable[Record]], path: Path, file: Input) -> Iterator[Record]:
    archives.find_old_owner(path, file)
    yield from reader(path, file)


@contextmanager
def _scratch(name: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="synprofile-") as folder:
        yield Path(folder, name)


def _moved(found: Found, copy: Path, original: Path) -> Found:
    """What was found in a temporary copy, with the original's name in all that the user sees."""

    def shown(source: str) -> str:
        return source.replace(str(copy), str(original))

    def renamed(read: Callable[[], Iterable]) -> Iterator:
        try:
            for result in read():
                if isinstance(result, Author | Failure):
                    result.source = shown(result.source)
                yield result
        except InputError as error:
            raise InputError(shown(error.failure.source), error.failure.cause) from None

    if isinstance(found, Whole):
        return found._replace(source=shown(found.source), read=partial(renamed, partial(authors_in, found)))
    if isinstance(found, Part):
        found.file.source = shown(found.file.source)
        return Part(found.file, lambda file: renamed(partial(found.read, file)))
    return Failure(shown(found.source), found.cause) if isinstance(found, Failure) else found


def authors_in(whole: Whole) -> Iterable[Author | Failure]:
    results = whole.read()
    return [results] if isinstance(results, Author) else results
