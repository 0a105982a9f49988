import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from synprofile.cli import options, syntax_options


@click.command()
@options.inputs("INPUT")
@options.together(syntax_options.ngram_choice("the paper's ten", "3-5"), syntax_options.min_authors("1"))
@click.option("--config", metavar="paper|default|FILE", help="List a recipe's n-grams instead.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["csv", "matrix"]),
    default="csv",
    help="`matrix` is CSV with a row for each author, their totals, and a column for each n-gram.",
)
@syntax_options.reading
def ngrams(
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    types: list[str],
    sizes: list[int],
    min_authors: int | None,
    config: str | None,
    style: str,
    lowercase: bool,
    labels: Path | None,
    **settings: Any,
) -> None:
    """Print each author's n-grams as CSV: author,type,size,ngram,count."""
    from synprofile.analysis.ngram_types import families_of
    from synprofile.analysis.writings import read_writings
    from synprofile.cli.shared.results import Batch
    from synprofile.cli.shared.writings import reading_of
    from synprofile.features.family import Ngrams
    from synprofile.features.syntactic import TYPES
    from synprofile.reports.ngrams import NGRAM_HEADER, ngram_csv, write_long, write_matrix

    if config is None:
        families = families_of(types or TYPES, sizes or (3, 5), lowercase)
    elif types or sizes or lowercase:
        raise click.UsageError(
            "a recipe has its own n-grams: give --config, or --types, --sizes and --lowercase"
        )
    else:
        from synprofile.learning.recipe import load_recipe

        families = [family for family in load_recipe(config).features.values() if isinstance(family, Ngrams)]
    read_options, parsing = reading_of(**settings)
    parsing = replace(parsing.serving(families), texts=config is not None)
    authors, total = read_writings(options.required_paths(paths, more_paths), read_options, labels)
    batch = Batch()
    if style == "csv" and (min_authors or 1) == 1:
        header = NGRAM_HEADER
        for text in batch.good(parsing.each(partial(ngram_csv, families), authors, total)):
            sys.stdout.writelines([header, text])
            header = ""
    else:
        from synprofile.analysis.matrix import author_totals, ngram_matrix

        if parsed := list(batch.good(parsing.each(author_totals, authors, total))):
            write = write_matrix if style == "matrix" else write_long
            write(ngram_matrix(parsed, families, min_authors or 1), sys.stdout)
    batch.exit()
