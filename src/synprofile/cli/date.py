import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from synprofile.cli import options

_documents = click.argument("documents", metavar="DOCS", type=options.PATH)
_labels = click.option(
    "--labels",
    "--truth",
    type=options.PATH,
    metavar="FILE",
    help="The label table.  [default: a folder a period, or the table of documents itself]",
)
_learning = options.together(
    options.config(),
    click.option(
        "--target",
        type=click.Choice(["period", "slice", "year"]),
        help="What to learn; a slice is five years.  [default: periods if labelled, else years]",
    ),
    click.option("--lang", metavar="CODE", help="The language, for a recipe that parses."),
    options.parser,
)


@click.group()
def date() -> None:
    """Estimate when documents were written."""


@date.command()
@options.together(_documents, _labels, _learning)
@click.option("-o", "--output", type=options.PATH, metavar="MODEL", required=True, help="The file to write.")
@click.option("--tune", is_flag=True, help="Search for C and the frequency limits first.")
@click.option(
    "--trials", type=click.IntRange(min=1), default=30, show_default=True, help="The search's budget."
)
@options.resources
def train(
    documents: Path,
    labels: Path | None,
    output: Path,
    tune: bool,
    trials: int,
    lang: str | None,
    **settings: Any,
) -> None:
    """Train a model on dated documents."""
    from synprofile.cli.shared.training import show_quality
    from synprofile.dating.dater import Dater
    from synprofile.errors import log
    from synprofile.storage.files import model_file

    output = model_file(output, writing=True)
    dater = Dater(tune=trials if tune else 0, **settings).fit(documents, labels, lang)
    dater.save(output)
    show_quality("dating by", dater.model.model)
    log.info("wrote %s", output)


@date.command()
@_documents
@click.option("-m", "--model", type=options.PATH, required=True, help="A model from `date train`.")
@click.option(
    "-o", "--output", type=options.PATH, metavar="FILE.tsv", help="Write file names and labels here."
)
@options.together(options.output_format("json", "csv"), options.resources)
def predict(documents: Path, model: Path, output: Path | None, style: str | None, **settings: Any) -> None:
    """Date each document on its own."""
    from synprofile.cli.shared.results import Batch, show
    from synprofile.dating.dater import Dater
    from synprofile.dating.model import Dating
    from synprofile.dating.rows import dating_record, dating_row
    from synprofile.output import check_writable, write_text
    from synprofile.reports.spreadsheets import write_rows
    from synprofile.reports.tables import dating_table

    if output:
        check_writable(output)
    dater, batch, tsv = Dater.load(model, **settings), Batch(), io.StringIO()

    def datings() -> Iterator[Dating]:
        for dating in batch.good(dater.datings(documents, explain=True)):
            write_rows([[dating.id, dating.label]], tsv, "\t")
            yield dating

    table = partial(dating_table, labels=list(dater.model.model.predictors))
    show(datings(), style, table, dating_record, dating_row)
    if output and tsv.tell():
        write_text(output, tsv.getvalue())
    batch.exit()


@date.command()
@options.together(_documents, _labels)
@click.option("-m", "--model", type=options.PATH, help="Score this model.")
@options.together(options.folds, _learning, options.report_folder, options.output_format("json", "csv"))
@options.resources
def evaluate(
    documents: Path,
    labels: Path | None,
    model: Path | None,
    cv: int | None,
    output: Path | None,
    style: str | None,
    lang: str | None,
    **settings: Any,
) -> None:
    """Score a model, or cross-validate a recipe, on dated documents."""
    from synprofile.cli.shared.training import show_evaluation
    from synprofile.dating.dater import Dater
    from synprofile.evaluation.api import evaluation_of
    from synprofile.evaluation.outcomes import Evaluation

    options.exactly_one(model=model, cv=cv)

    def run() -> Evaluation:
        if cv:
            return evaluation_of(documents, labels, Dater(**settings), cv, lang=lang)
        resources = {name: settings[name] for name in ("jobs", "scheduler", "cache")}
        return evaluation_of(documents, labels, Dater.load(model or "", **resources), None)

    show_evaluation(run, style, output)
