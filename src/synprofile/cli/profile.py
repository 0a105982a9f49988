from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from synprofile.cli import options


@click.command()
@options.inputs("INPUT")
@click.option("-m", "--model", type=options.PATH, help="A trained model.  [default: the bundled ones]")
@click.option("-o", "--output", type=options.PATH, metavar="DIR", help="Write PAN XML here.")
@click.option("--automated", is_flag=True, help="Profile text that seems automated too.")
@click.option("--overwrite", is_flag=True, help="Replace the predictions that DIR holds.")
@click.option("--pan18", is_flag=True, help="Add PAN18's attributes.  [default: for files in en/text/]")
@click.option(
    "--report", type=options.PATH, metavar="FILE.html", help="Write a page that explains the profiles."
)
@options.keep
@options.together(options.output_format("json", "csv"), options.lang, options.columns, options.parser)
@options.resources
def profile(
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    model: Path | None,
    output: Path | None,
    overwrite: bool,
    pan18: bool,
    report: Path | None,
    style: str | None,
    lang: str | None,
    text_column: str | None,
    author_column: str | None,
    keep: tuple[str, ...],
    **settings: Any,
) -> None:
    """Estimate each author's labels from their posts."""
    from synprofile.cli.shared.results import Batch, log, show
    from synprofile.corpus.author import Author
    from synprofile.corpus.formats.pan import is_pan18
    from synprofile.corpus.options import ReadOptions
    from synprofile.corpus.python import Counted, authors_of
    from synprofile.corpus.tally import Tally, counts
    from synprofile.errors import Failure
    from synprofile.output import check_writable, write_text
    from synprofile.profiling.model import Profile
    from synprofile.profiling.profiler import Profiler
    from synprofile.profiling.rows import profile_record, profile_row
    from synprofile.reports.pan import PredictionFolder
    from synprofile.reports.tables import profile_table

    sources = options.required_paths(paths, more_paths)
    if report:
        if report.suffix.lower() not in (".html", ".htm"):
            raise click.UsageError(f"the report's name must end in .html, and {report} doesn't")
        check_writable(report)
        if output and output.resolve() in report.resolve().parents:
            raise click.UsageError("the folder of -o holds predictions alone; put the report elsewhere")
    profiler = Profiler.load(model, **settings)
    batch, kept, tally, of_pan18 = Batch(), [], Tally(), set()
    used: Counter[str] = Counter()
    late: Counter[str] = Counter()  # What is left out after reading, such as posts in another language.
    reading = ReadOptions(text_column, author_column, keep)
    read, total = authors_of(sources, reading, tally)

    def authors() -> Iterator[Author | Failure]:
        for author in read:
            if output and isinstance(author, Author) and is_pan18(Path(author.source)):
                of_pan18.add(author.id)
            yield author

    def profiles(folder: PredictionFolder | None) -> Iterator[Profile]:
        results = profiler.profiles(Counted(authors(), total), lang, reading, explain=report is not None)
        for result in batch.good(results):
            if folder:
                folder.write(result, pan18 or result.id in of_pan18)
            if report:
                kept.append(result)
            used.update(authors=1, posts=result.tweets)
            late.update(
                {kind: count for kind, count in result.left_out.items() if kind not in tally.left_out}
            )
            yield result

    with PredictionFolder(output, overwrite) if output else nullcontext() as folder:
        show(profiles(folder), style, profile_table, profile_record, profile_row)
    log.info("%s", tally.summary())
    rest = f"; also left out {counts(late)}" if late else ""
    log.info("profiled authors: %s, posts: %s%s", f"{used['authors']:,}", f"{used['posts']:,}", rest)
    if report and kept:
        from synprofile.reports.cohort_page import cohort_section
        from synprofile.reports.pages import profile_page

        cohort = cohort_section([*kept, *batch.failures], profiler) if kept[1:] else ""
        write_text(report, profile_page(kept, batch.failures, cohort))
    batch.exit()
