import sys
from pathlib import Path
from typing import Any

import click

from synprofile.cli import options, syntax_options


@click.command()
@options.inputs("INPUT")
@click.option(
    "--by",
    required=True,
    metavar="COLUMN[:class]",
    help="A label or a column of the posts, with groups or a number; or `file` or `folder`.",
)
@options.together(syntax_options.ngram_choice("pos,rel,word", "2-4"), syntax_options.min_authors("up to 10"))
@click.option(
    "--unit",
    type=click.Choice(["author", "document"]),
    default="author",
    show_default=True,
    help="What counts as one. With few authors, take each post or document.",
)
@click.option(
    "--top", type=click.IntRange(min=1), metavar="N", help="Rows to show.  [default: 20 in a table]"
)
@options.output_format("json", "csv")
@click.option(
    "--report", type=options.PATH, metavar="FILE.html", help="Write a page with plots and examples."
)
@click.option(
    "--truth", type=options.PATH, metavar="FILE", help="The authors' labels, if not in their folder."
)
@syntax_options.reading
def compare(
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    by: str,
    types: list[str],
    sizes: list[int],
    min_authors: int | None,
    unit: Any,
    top: int | None,
    style: str | None,
    report: Path | None,
    truth: Path | None,
    lowercase: bool,
    labels: Path | None,
    **settings: Any,
) -> None:
    """Find the constructions and words that differ between groups."""
    from synprofile.analysis.comparison import DEFAULT_SIZES, DEFAULT_TYPES, compare_groups
    from synprofile.analysis.ngram_types import families_of
    from synprofile.analysis.variables import read_variable
    from synprofile.cli.shared.results import Batch, log
    from synprofile.cli.shared.writings import reading_of
    from synprofile.output import check_writable, write_text
    from synprofile.reports.comparisons import summary, write_comparison

    families = families_of(types or DEFAULT_TYPES, sizes or DEFAULT_SIZES, lowercase)
    if report:
        check_writable(report)
    read_options, parsing = reading_of(**settings)
    variable = read_variable(options.required_paths(paths, more_paths), by, read_options, labels, truth)
    comparison = compare_groups(variable, families, parsing, unit, min_authors)
    if report:
        from synprofile.reports.comparison_page import comparison_page

        write_text(report, comparison_page(comparison, top))
    write_comparison(comparison, style, top, sys.stdout)
    if style in ("csv", "json"):
        log.info("\n".join(summary(comparison)))
    batch = Batch()
    list(batch.good(comparison.sample.failures))
    batch.exit()
