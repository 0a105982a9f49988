"""From files, or a table in memory, to authors."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from synprofile.corpus.accounts import Accounts, file_owner
from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError, require
from synprofile.corpus.finding import STDIN, Finder, Found, Packed, Part, Whole, authors_in
from synprofile.corpus.formats.json_files import RecordReader
from synprofile.corpus.formats.post_tables import typed_records
from synprofile.corpus.frames import frame_rows
from synprofile.corpus.names import fold
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.corpus.tally import BY_FILE, Tally, counts
from synprofile.corpus.writers import Input, Record
from synprofile.errors import Failure, SynprofileError, log

__all__ = ["ReadOptions", "count_authors", "read_authors", "read_frame", "read_records"]

Results = Iterator[Author | Failure]


def read_authors(
    paths: Sequence[Path], options: ReadOptions = DEFAULTS, tally: Tally | None = None
) -> Results:
    """The authors in these files and folders, and a Failure for each file that is bad.

    A file that is one whole author, as in PAN, is given as soon as it is read. The other authors follow the
    last file, since any file may have posts of theirs. `tally` gets the counts of all that was read; without
    one, they are logged unless each file was simply an author.

    Raises SynprofileError at once for a missing path, and on iteration when no author at all can be read.
    """
    if not paths:
        raise SynprofileError("no input: give a file or folder of posts")
    for path in paths:
        if path != STDIN:
            require(path)

    def found(strays: Counter[str]) -> Iterator[Found]:
        finder = Finder(options, strays)
        return (item for path in paths for item in finder.find(path))

    return _authors(found, options, tally)


def read_frame(frame: Any, options: ReadOptions = DEFAULTS, tally: Tally | None = None) -> Results:
    """As `read_authors`, for a DataFrame with a post a row."""
    return _in_memory("the DataFrame", lambda file: typed_records(*frame_rows(frame), file), options, tally)


def read_records(
    records: Iterable[Any], options: ReadOptions = DEFAULTS, tally: Tally | None = None
) -> Results:
    """As `read_authors`, for JSON objects that have been parsed."""
    return _in_memory("the records", lambda file: RecordReader(file).read(records), options, tally)


def count_authors(paths: Sequence[Path], options: ReadOptions = DEFAULTS) -> int | None:
    """How many results `read_authors` should give; None if only reading can tell."""
    finder, total = Finder(options, Counter()), 0
    for found in (found for path in paths for found in finder.find(path)):
        if isinstance(found, Part | Packed) or isinstance(found, Whole) and not found.is_one_author:
            return None
        total += 1
    return total


def _in_memory(
    name: str, read: Callable[[Input], Iterable[Record]], options: ReadOptions, tally: Tally | None
) -> Results:
    return _authors(
        lambda _: [Part(Input(name, options, file_owner(Path(), "author")), read)], options, tally
    )


def _authors(
    find: Callable[[Counter[str]], Iterable[Found]], options: ReadOptions, given: Tally | None
) -> Results:
    tally = given or Tally()

    def results() -> Results:
        with closing(Accounts(tally, options.keep)) as accounts:
            for found in find(tally.strays):
                yield from _read(found, accounts, tally, options)
            yield from accounts.authors()

    for result in _some_author(_without_duplicates(results()), tally):
        if isinstance(result, Author):
            tally.count(result)
        yield result
    if given is None and +tally.strays:
        log.warning("%s", tally.summary())
    elif given is None and (tally.cut or list(tally.told_apart_by) != [BY_FILE]):
        log.info("%s", tally.summary())


def _read(found: Found, accounts: Accounts, tally: Tally, options: ReadOptions) -> Results:
    try:
        if isinstance(found, Packed):
            for inner in found.unpack():
                yield from _read(inner, accounts, tally, options)
        elif isinstance(found, Part):
            yield from accounts.add(found.file, found.read(found.file))
        elif isinstance(found, Whole):
            if options.keep:
                raise InputError(found.source, f"no column {options.keep[0]!r}: it is not a table")
            tally.told_apart_by[found.told_apart_by] = None
            yield from authors_in(found)
        else:
            yield found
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


def _some_author(results: Results, tally: Tally) -> Results:
    failures: list[Failure] = []
    for result in results:
        if isinstance(result, Author):
            yield from failures
            yield result
            yield from results
            return
        failures.append(result)
    if not failures and +tally.strays:
        raise SynprofileError(f"no author has a post to read; left out {counts(tally.strays)}")
    if not failures:
        raise SynprofileError("no posts to read: truth tables, READMEs and hidden files are not authors")
    others = f" (and {len(failures) - 1} more that could not be read)" if failures[1:] else ""
    raise SynprofileError(f"{failures[0]}{others}")
