import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from synprofile.cli import options


@click.command()
@options.together(options.inputs("INPUT"), options.lang, options.columns, options.parser, options.resources)
def parse(
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    lang: str | None,
    text_column: str | None,
    author_column: str | None,
    parser: str | None,
    **settings: Any,
) -> None:
    """Print dependency trees as CoNLL-U. CoNLL-U input keeps its tokens."""
    from synprofile.cli.results import Batch
    from synprofile.corpus.options import ReadOptions
    from synprofile.models.batches import Resources
    from synprofile.models.inputs import authors_of, parser_source, with_downloads
    from synprofile.reports.listings import conllu

    resources, source, batch = Resources(**settings), parser_source(parser) or "bundled", Batch()
    authors, total = authors_of(
        options.required_paths(paths, more_paths), ReadOptions(text_column, author_column)
    )
    work = partial(conllu, lang=lang, parser=source, cache=resources.caches(False))
    sys.stdout.writelines(
        batch.good(resources.each(work, with_downloads(authors, source, lang), "parsing", total))
    )
    batch.exit()
