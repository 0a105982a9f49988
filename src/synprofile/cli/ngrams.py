from functools import partial
from typing import Any

import click

from synprofile.cli import options


@click.command()
@options.together(options.inputs("INPUT"), options.config("paper"), options.lang, options.columns)
@options.together(options.parser, options.resources)
def ngrams(config: str, **settings: Any) -> None:
    """Print each author's n-grams as CSV: author,type,size,ngram,count."""
    from synprofile.cli.shared.listing import print_listing
    from synprofile.learning.recipe import load_recipe
    from synprofile.reports.ngrams import NGRAM_HEADER, ngram_csv

    print_listing(partial(ngram_csv, recipe=load_recipe(config)), NGRAM_HEADER, **settings)
