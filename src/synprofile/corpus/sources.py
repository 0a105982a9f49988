"""From the paths that a user gives to authors: finding the files, and choosing each one's reader."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from synprofile.corpus import tables
from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError, entries, is_data, is_truth, require, suffix_of
from synprofile.corpus.formats import archives
from synprofile.corpus.formats.conllu import read_conllu
from synprofile.corpus.formats.json_files import read_json
from synprofile.corpus.formats.pan import read_pan
from synprofile.corpus.formats.plain import read_text_file, read_text_folder
from synprofile.corpus.formats.post_tables import read_post_table
from synprofile.corpus.names import fold
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.errors import Failure, SynprofileError

__all__ = ["ReadOptions", "count_authors", "read_authors"]

_ONE_AUTHOR: dict[str, Callable[[Path], Author]] = {
    ".xml": read_pan,
    ".txt": read_text_file,
    ".conllu": read_conllu,
    ".js": archives.read_script,
}
_ANY_AUTHORS: dict[str, Callable[[Path, ReadOptions], Iterable[Author | Failure]]] = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json),
    **dict.fromkeys(tables.SUFFIXES, read_post_table),
    ".zip": lambda path, _: archives.read_zip(path),
}
_SUFFIXES = [*_ONE_AUTHOR, *_ANY_AUTHORS]
_PAN19_SPLITS = ("truth-train.txt", "truth-dev.txt")


@dataclass(frozen=True)
class _Source:
    """A file or folder that was found, and is not yet read."""

    read: Callable[[], Author | Iterable[Author | Failure]]
    authors: int | None = 1
    """None where only reading can tell."""


def read_authors(paths: Sequence[Path], options: ReadOptions = DEFAULTS) -> Iterator[Author | Failure]:
    """The authors in these files and folders, a file at a time, and a Failure for each file that is bad.

    Raises SynprofileError at once for a missing path, and on iteration when no author at all can be read.
    """
    if not paths:
        raise SynprofileError("no input: give a file or folder of posts")
    for path in paths:
        require(path)
    sources = (source for path in paths for source in _find(path, options))
    return _some_author(_without_duplicates(result for source in sources for result in _read(source)))


def count_authors(paths: Sequence[Path]) -> int | None:
    """How many results `read_authors` should give, from file names alone; None if a file may hold many."""
    total = 0
    for source in (source for path in paths for source in _find(path, DEFAULTS)):
        if source.authors is None:
            return None
        total += source.authors
    return total


def _find(path: Path, options: ReadOptions) -> Iterator[_Source]:
    if path.is_dir():
        nothing = InputError(path, f"holds no file of posts ({', '.join(_SUFFIXES)})")
        yield from list(_walk(path, options, ())) or [_refusal(nothing)]
    elif is_data(path.name) and not is_truth(path):  # As in `profile corpus/*`.
        yield _file(path, options)


def _walk(folder: Path, options: ReadOptions, above: tuple[Path, ...]) -> Iterator[_Source]:
    if (place := folder.resolve()) in above:  # A link back up.
        return
    try:
        paths = entries(folder)
        data = entries(folder / "data") if (folder / "data").is_dir() else []
    except InputError as error:
        yield _refusal(error)
        return
    for home, inside in ((folder, paths), (folder / "data", data)):
        if any(map(archives.is_tweet_script, inside)):
            yield _Source(partial(archives.read_archive_folder, home))
            return
    names = {path.name for path in paths}
    if archives.OUTBOX in names and names & {"actor.json", "likes.json", "bookmarks.json"}:
        yield _file(folder / archives.OUTBOX, options)
        return

    folders = {path for path in paths if path.is_dir()}
    truths = set(filter(is_truth, paths))
    files = [
        path
        for path in paths
        if path.suffix.lower() in _SUFFIXES
        and path.suffix.lower() != ".js"
        and not (path in folders or path in truths or path.name in _PAN19_SPLITS)
    ]
    below = [source for path in sorted(folders) for source in _walk(path, options, (*above, place))]
    if files and not below and not truths and all(path.suffix.lower() == ".txt" for path in files):
        yield _Source(partial(read_text_folder, folder, files))
    else:
        yield from (_file(path, options) for path in files)
        yield from below


def _file(path: Path, options: ReadOptions) -> _Source:
    suffix = suffix_of(path)
    if suffix in _ONE_AUTHOR:
        return _Source(partial(_ONE_AUTHOR[suffix], path))
    if suffix in _ANY_AUTHORS:
        return _Source(partial(_ANY_AUTHORS[suffix], path, options), authors=None)
    return _refusal(InputError(path, f"unknown kind of file; the known ones end in {', '.join(_SUFFIXES)}"))


def _refusal(error: InputError) -> _Source:
    return _Source(lambda: [error.failure])


def _read(source: _Source) -> Iterator[Author | Failure]:
    try:
        results = source.read()
        yield from [results] if isinstance(results, Author) else results
    except InputError as error:
        yield error.failure


def _without_duplicates(results: Iterable[Author | Failure]) -> Iterator[Author | Failure]:
    """Ids become file names, so those that differ only in letter case are the same."""
    seen: dict[str, str] = {}
    for result in results:
        if isinstance(result, Failure):
            yield result
        elif (first := seen.get(fold(result.id))) is not None:
            yield Failure(result.source, f"duplicate author id {result.id!r}, which is also in {first}")
        else:
            seen[fold(result.id)] = result.source
            yield result


def _some_author(results: Iterator[Author | Failure]) -> Iterator[Author | Failure]:
    failures: list[Failure] = []
    for result in results:
        if isinstance(result, Author):
            yield from failures
            yield result
            yield from results
            return
        failures.append(result)
    if not failures:
        raise SynprofileError("no posts to read: truth tables, READMEs and hidden files are not authors")
    others = f" (and {len(failures) - 1} more that could not be read)" if failures[1:] else ""
    raise SynprofileError(f"{failures[0]}{others}")
