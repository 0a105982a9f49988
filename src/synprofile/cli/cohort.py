import json
import sys
from pathlib import Path
from typing import Any

import click

from synprofile.cli import options


@click.command()
@options.inputs("INPUT")
@click.option("--by", metavar="COLUMN", help="The column that names each author's group.")
@click.option("--labelled", type=options.PATH, metavar="FILE", help="The true labels of a random sample.")
@click.option(
    "--sample", type=click.IntRange(min=1), metavar="N", help="Print a table of N authors to label."
)
@click.option("--seed", type=int, default=0, help="Draw another sample.")
@click.option("--label", "labels", metavar="NAME", multiple=True, help="A label to estimate.  [default: all]")
@click.option("-m", "--model", type=options.PATH, help="The profiles' model.  [default: the bundled ones]")
@options.output_format("json", "csv")
@click.option("--report", type=options.PATH, metavar="FILE.html", help="Write figures, tables and methods.")
@click.option("--figure", type=options.PATH, metavar="FILE.svg", help="Write the figure alone.")
@options.together(options.lang, options.columns, options.parser, options.resources)
def cohort(
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    by: str | None,
    labelled: Path | None,
    sample: int | None,
    seed: int,
    labels: tuple[str, ...],
    model: Path | None,
    style: str | None,
    report: Path | None,
    figure: Path | None,
    lang: str | None,
    text_column: str | None,
    author_column: str | None,
    **settings: Any,
) -> None:
    """Estimate what groups of authors are made of, and how they differ.

    INPUT is posts, or the CSV that `profile` gave.
    """
    from synprofile.corpus.options import ReadOptions
    from synprofile.errors import log
    from synprofile.profiling.profiler import Profiler
    from synprofile.reports import cohorts
    from synprofile.reports.cohort_frames import sample_sheet, study, write_files
    from synprofile.reports.spreadsheets import json_array, write_csv

    sources, profiler = options.required_paths(paths, more_paths), Profiler.load(model, **settings)
    reading = ReadOptions(text_column, author_column)
    found = study(sources, profiler, by, labelled, labels, sample, report, figure, lang, reading)
    if sample:
        sheet, forecasts = sample_sheet(found, sample, seed)
        if style == "json":
            sys.stdout.writelines(json_array(sheet))
        else:
            write_csv(sheet, sys.stdout)
        log.info("".join(cohorts.forecast_table(forecasts)).rstrip())
    else:
        write_files(found, report, figure, own=model is not None)
        if style == "json":
            sys.stdout.write(json.dumps(cohorts.document(found), indent=2) + "\n")
        elif style == "csv":
            write_csv(cohorts.records(found), sys.stdout)
            log.info("\n".join(cohorts.summary(found)))
        else:
            sys.stdout.writelines(cohorts.cohort_table(found))
    sys.exit(1 if found.profiles.unread else 0)
