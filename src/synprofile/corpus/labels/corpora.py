"""Labelled authors: from a folder with a truth table, from posts with label columns, or from Python."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError, entries, is_truth, path_of, require
from synprofile.corpus.frames import is_frame
from synprofile.corpus.labels.kinds import Wanted, settled
from synprofile.corpus.labels.truth import TruthRow, column_values, name_of, read_truth
from synprofile.corpus.names import fold
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.corpus.python import authors_of
from synprofile.corpus.tables import column_name
from synprofile.errors import Failure, SynprofileError, log


def labelled_authors(
    corpora: Any,
    options: ReadOptions = DEFAULTS,
    wanted: Wanted | None = None,
    truth: Any = None,
    ask: bool = True,
) -> list[Author]:
    """The authors who have a label, with the kind of each label settled.

    `corpora` is one or several paths, a DataFrame of posts, or `Author`s. `truth` is a table, as a path or
    a DataFrame. Columns in `options.keep` that aren't wanted as labels name each author's person.
    """
    items = [corpora] if isinstance(corpora, str | PathLike) or is_frame(corpora) else list(corpora)
    if not all(isinstance(item, Author | str | PathLike) or is_frame(item) for item in items):
        raise SynprofileError("give corpora, a table of posts or labelled Authors; or texts with labels as y")
    if all(isinstance(item, Author) for item in items):
        authors, name = items, "the corpus"
        if truth is not None:
            authors = _joined([replace(a) for a in items], read_truth(truth, wanted), name_of(truth))
    else:
        authors, name = read_corpus(items, options, wanted, truth), str(name_of(items[0]))
    labelled = [author for author in settled(authors, wanted or {}, ask) if author.labels]
    if not labelled:
        raise SynprofileError(f"{name}: no author has a known label")
    if len(labelled) < len(authors):
        log.warning("left out %d authors without a known label", len(authors) - len(labelled))
    return labelled


def read_corpus(
    sources: Sequence[Any], options: ReadOptions = DEFAULTS, wanted: Wanted | None = None, truth: Any = None
) -> list[Author]:
    """Every author of these paths or DataFrames, with their labels. Any bad file is an error."""
    if truth is not None:
        return _joined(_authors(sources, options), read_truth(truth, wanted), name_of(truth))
    authors, loose = [], []
    for source in sources:
        truths = []
        if not is_frame(source) and str(source) != "-":
            require(path := path_of(source))
            truths = list(_find_truths(path)) if path.is_dir() else []
        if not truths:
            loose.append(source)
        for table in truths:
            rows = read_truth(table, wanted)
            own = _joined(_authors([table.parent], options), rows, table)
            authors += [replace(author, corpus=str(table.parent)) for author in own]
    if loose and not wanted:
        raise InputError(
            name_of(loose[0]),
            "no truth table (truth.txt, truth.csv, truth.tsv or truth.xlsx) comes with these posts; "
            "name one with --truth FILE, or a column of the posts with --label NAME",
        )
    if loose and wanted:
        authors += _from_columns(loose, options, wanted)
    seen: dict[str, Author] = {}
    for author in authors:
        if (first := seen.setdefault(fold(author.id), author)) is not author:
            cause = f"duplicate author id {author.id!r}, which is also in {first.source}"
            raise InputError(author.source, cause)
    return authors


def _authors(sources: Sequence[Any], options: ReadOptions) -> list[Author]:
    paths = [path_of(source) for source in sources if not is_frame(source)]
    authors = []
    for source in [*filter(is_frame, sources), *([paths] if paths else [])]:
        for result in authors_of(source, options)[0]:
            if isinstance(result, Failure):
                raise InputError(result.source, result.cause)
            authors.append(result)
    return authors


def _from_columns(sources: Sequence[Any], options: ReadOptions, wanted: Wanted) -> list[Author]:
    authors = _authors(sources, replace(options, keep=(*wanted, *options.keep)))
    cells: dict[str, dict[int, str]] = {name: {} for name in wanted}
    for row, author in enumerate(authors, 1):
        for name, cell in author.own_columns().items():
            if column_name(name) in wanted:
                cells[column_name(name)][row] = cell
            else:
                author.person = fold(cell)
        author.columns = {}
    values = column_values(cells, wanted, f"{name_of(sources[0])}, with each author as a line")
    for row, author in enumerate(authors, 1):
        author.labels = {name: column[row] for name, column in values.items() if row in column}
    return authors


def _find_truths(folder: Path, depth: int = 2) -> Iterator[Path]:
    paths = entries(folder)
    truths = list(filter(is_truth, paths))
    if len(truths) > 1:
        raise InputError(folder, f"has both {truths[0].name} and {truths[1].name}; keep one truth table")
    yield from truths
    if not truths and depth:
        for subfolder in filter(Path.is_dir, paths):
            yield from _find_truths(subfolder, depth - 1)


def _joined(authors: list[Author], rows: Iterable[TruthRow], truth: Path) -> list[Author]:
    """A row names an author by id, by an earlier name, or by a file that holds no one else."""
    sharing = Counter(author.source for author in authors)
    alone = [(Path(author.source), author) for author in authors if sharing[author.source] == 1]
    named = {fold(name): author for path, author in alone for name in (path.stem, path.name)}
    claims = Counter(fold(alias) for author in authors for alias in set(author.aliases))
    named |= {
        fold(alias): author for author in authors for alias in author.aliases if claims[fold(alias)] == 1
    }
    named |= {fold(author.id): author for author in authors}
    lines: dict[str, int] = {}
    missing = []
    for row in rows:
        author = named.get(fold(row.id)) or named.get(fold(row.id).removeprefix("@"))
        if author is None:
            missing.append(row)
        elif lines.setdefault(author.id, row.line) != row.line:
            raise InputError(truth, f"lines {lines[author.id]} and {row.line} both label {author.id!r}")
        else:
            author.labels, author.person, author.lang = row.labels, row.person, author.lang or row.lang
    if missing:
        others = f", nor for {len(missing) - 1} more rows" if missing[1:] else ""
        raise InputError(truth, f"line {missing[0].line}: no file or posts for {missing[0].id!r}{others}")
    return authors
