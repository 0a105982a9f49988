"""What `parse` and `ngrams` share: printing some text for each author."""

import io
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from synprofile.cli import options
from synprofile.cli.shared.results import Batch
from synprofile.corpus.options import ReadOptions
from synprofile.corpus.python import authors_of
from synprofile.parallel.batches import Resources
from synprofile.parsing import parser_source
from synprofile.profiling.downloads import with_downloads


def print_listing(
    write: Callable[..., str],
    header: str,
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    lang: str | None,
    text_column: str | None,
    author_column: str | None,
    parser: str | None,
    reparse: bool = False,
    **settings: Any,
) -> None:
    """With `reparse`, `write` also needs a parser for authors who came parsed."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="\n")  # CoNLL-U allows no CRLF, also on Windows.
    resources, source, batch = Resources(**settings), parser_source(parser) or "bundled", Batch()
    authors, total = authors_of(
        options.required_paths(paths, more_paths), ReadOptions(text_column, author_column)
    )
    work = partial(write, lang=lang, parser=source, cache=bool(resources.cache))
    ready = with_downloads(authors, source, lang, reparse=reparse)
    for text in batch.good(resources.each(work, ready, "parsing", total)):
        sys.stdout.writelines([header, text])
        header = ""
    batch.exit()
