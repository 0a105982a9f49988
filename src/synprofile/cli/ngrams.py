import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from synprofile.cli import options


@click.command()
@options.together(options.inputs("INPUT"), options.config("paper"), options.lang, options.columns)
@options.together(options.parser, options.resources)
def ngrams(
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    config: str,
    lang: str | None,
    text_column: str | None,
    author_column: str | None,
    parser: str | None,
    **settings: Any,
) -> None:
    """Print each author's n-grams as CSV: author,type,size,ngram,count."""
    from synprofile.cli.results import Batch
    from synprofile.corpus.options import ReadOptions
    from synprofile.models.batches import Resources
    from synprofile.models.inputs import authors_of, parser_source, with_downloads
    from synprofile.models.recipe import load_recipe
    from synprofile.reports.listings import NGRAM_HEADER, ngram_csv

    resources, source, batch = Resources(**settings), parser_source(parser) or "bundled", Batch()
    authors, total = authors_of(
        options.required_paths(paths, more_paths), ReadOptions(text_column, author_column)
    )
    work = partial(
        ngram_csv, recipe=load_recipe(config), lang=lang, parser=source, cache=resources.caches(False)
    )
    header = NGRAM_HEADER
    for rows in batch.good(resources.each(work, with_downloads(authors, source, lang), "counting", total)):
        sys.stdout.writelines([header, rows])
        header = ""
    batch.exit()
