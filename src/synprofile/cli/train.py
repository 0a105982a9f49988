from pathlib import Path
from typing import Any

import click

from synprofile.cli import label_options, options


@click.command()
@options.inputs("CORPUS")
@click.option("-o", "--output", type=options.PATH, metavar="MODEL", required=True, help="The file to write.")
@click.option("--private", is_flag=True, help="Keep nothing that rests on fewer than ten people.")
@options.together(label_options.labels, options.config(), options.lang, options.columns, options.parser)
@options.resources
def train(
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    output: Path,
    truth: Path | None,
    person_column: str | None,
    lang: str | None,
    text_column: str | None,
    author_column: str | None,
    **settings: Any,
) -> None:
    """Train a model on posts with labels."""
    from synprofile.cli.shared.training import show_quality
    from synprofile.corpus.options import ReadOptions
    from synprofile.errors import log
    from synprofile.profiling.profiler import Profiler
    from synprofile.storage.files import model_file

    output = model_file(output, writing=True)
    reading = ReadOptions(text_column, author_column, (person_column,) if person_column else ())
    profiler = Profiler(**settings).fit(options.required_paths(paths, more_paths), truth, lang, reading)
    profiler.save(output)
    for code, model in profiler.model.languages.items() if profiler.model else ():
        show_quality(code, model)
    log.info("wrote %s", output)
