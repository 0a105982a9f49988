import io
from collections import Counter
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
_text_column = click.option(
    "--text-column", metavar="NAME", help="The column that holds the text, by name or number."
)
_columns = options.together(
    _text_column,
    click.option(
        "--author-column",
        metavar="NAME",
        help="The column whose documents are held out together, or `none`.  [default: author]",
    ),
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
@options.together(_documents, _labels, _columns, _learning)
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
    text_column: str | None,
    author_column: str | None,
    lang: str | None,
    **settings: Any,
) -> None:
    """Train a model on dated documents."""
    from synprofile.cli.shared.training import show_quality
    from synprofile.corpus.options import ReadOptions
    from synprofile.dating.dater import Dater
    from synprofile.errors import log
    from synprofile.storage.files import model_file

    output = model_file(output, writing=True)
    dater = Dater(tune=trials if tune else 0, **settings)
    dater.fit(documents, labels, lang, ReadOptions(text_column, author_column))
    dater.save(output)
    show_quality("dating by", dater.model.model)
    log.info("wrote %s", output)


@date.command()
@_documents
@click.option("-m", "--model", type=options.PATH, required=True, help="A model from `date train`.")
@click.option(
    "-o", "--output", type=options.PATH, metavar="FILE.tsv", help="Write file names and labels here."
)
@click.option(
    "--report", type=options.PATH, metavar="FILE.html", help="Write a page that explains the dates."
)
@click.option("--keep", metavar="COLUMN", multiple=True, help="Carry this column into the results.")
@click.option("--author-column", metavar="NAME", help="Carry the authors, in this column, into the results.")
@options.together(_text_column, options.output_format("json", "csv"), options.resources)
def predict(
    documents: Path,
    model: Path,
    output: Path | None,
    report: Path | None,
    keep: tuple[str, ...],
    author_column: str | None,
    text_column: str | None,
    style: str | None,
    **settings: Any,
) -> None:
    """Date each document on its own."""
    from synprofile.cli.shared.results import Batch, log, show
    from synprofile.corpus.options import ReadOptions
    from synprofile.dating.dater import Dater
    from synprofile.dating.model import Dating
    from synprofile.dating.rows import dating_record, dating_row
    from synprofile.output import check_writable, write_text
    from synprofile.reports.spreadsheets import write_rows
    from synprofile.reports.tables import dating_table

    if report and report.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"the report's name must end in .html, and {report} doesn't")
    for path in filter(None, (output, report)):
        if path.resolve() in (documents.resolve(), model.resolve()):
            raise click.UsageError(f"{path} is an input; choose another name for the output")
        check_writable(path)
    keep = tuple(dict.fromkeys([author_column, *keep] if author_column and author_column != "none" else keep))
    dater, batch, tsv, kept = Dater.load(model, **settings), Batch(), io.StringIO(), []
    undated: Counter[str] = Counter()

    def datings() -> Iterator[Dating]:
        reading = ReadOptions(text_column, None, keep)
        for dating in batch.good(dater._datings(documents, reading, explained=True, quoted=bool(report))):
            write_rows([[dating.id, dating.label]], tsv, "\t")
            if not dating.label:
                undated[str(dating.estimates[dater.model.target].note)] += 1
            if report:
                kept.append(dating)
            yield dating

    table = partial(dating_table, labels=list(dater.model.model.predictors), kept=keep)
    show(datings(), style, table, dating_record, dating_row)
    if output and tsv.tell():
        write_text(output, tsv.getvalue())
        for cause, count in undated.most_common():
            log.warning("%s has an empty label for %s of the documents: %s", output, f"{count:,}", cause)
    if report and kept:
        from synprofile.reports.pages import dating_page

        write_text(report, dating_page(kept, batch.failures))
    batch.exit()


@date.command()
@options.together(_documents, _labels, _columns)
@click.option("-m", "--model", type=options.PATH, help="Score this model.")
@options.together(options.folds, _learning, options.report_folder, options.output_format("json", "csv"))
@options.resources
def evaluate(
    documents: Path,
    labels: Path | None,
    model: Path | None,
    cv: int | None,
    text_column: str | None,
    author_column: str | None,
    output: Path | None,
    style: str | None,
    lang: str | None,
    **settings: Any,
) -> None:
    """Score a model, or cross-validate a recipe, on dated documents."""
    from synprofile.cli.shared.training import show_evaluation
    from synprofile.corpus.options import ReadOptions
    from synprofile.dating.dater import Dater
    from synprofile.evaluation.api import evaluation_of
    from synprofile.evaluation.outcomes import Evaluation

    options.exactly_one(model=model, cv=cv)
    reading = ReadOptions(text_column, author_column)

    def run() -> Evaluation:
        if cv:
            return evaluation_of(documents, labels, Dater(**settings), cv, lang=lang, options=reading)
        resources = {name: settings[name] for name in ("jobs", "scheduler", "cache")}
        return evaluation_of(documents, labels, Dater.load(model or "", **resources), None, options=reading)

    show_evaluation(run, style, output)
