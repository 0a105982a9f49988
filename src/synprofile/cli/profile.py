from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from synprofile.cli import options


@click.command()
@options.inputs("INPUT")
@click.option("-m", "--model", type=options.PATH, help="A trained model.  [default: the bundled ones]")
@click.option("-o", "--output", type=options.PATH, metavar="DIR", help="Write PAN XML here.")
@click.option("--overwrite", is_flag=True, help="Replace the predictions that DIR holds.")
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
    from synprofile.corpus.options import ReadOptions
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
    folder = output and PredictionFolder(output, overwrite)
    batch, kept = Batch(), []
    used: Counter[str] = Counter()
    left_out: Counter[str] = Counter()

    def profiles() -> Iterator[Profile]:
        reading = ReadOptions(text_column, author_column, keep)
        for result in batch.good(profiler.profiles(sources, lang, reading, explain=report is not None)):
            if folder:
                folder.write(result)
            if report:
                kept.append(result)
            used.update(authors=1, posts=result.tweets)
            left_out.update(result.left_out)
            yield result

    show(profiles(), style, profile_table, profile_record, profile_row)
    if used:
        rest = ", ".join(f"{kind}: {count:,}" for kind, count in left_out.items()) or "nothing"
        log.info("profiled authors: %d, posts: %s; left out %s", used["authors"], f"{used['posts']:,}", rest)
    if report and kept:
        from synprofile.reports.pages import profile_page

        write_text(report, profile_page(kept, batch.failures))
    batch.exit()
