from pathlib import Path
from typing import Any

import click

from synprofile.cli import options


@click.command()
@options.inputs("CORPUS")
@click.option("-o", "--output", type=options.PATH, metavar="MODEL", required=True, help="The file to write.")
@options.together(options.config(), options.lang, options.columns, options.parser, options.resources)
def train(
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    output: Path,
    lang: str | None,
    text_column: str | None,
    author_column: str | None,
    **settings: Any,
) -> None:
    """Train a model on folders of posts with a truth table."""
    from synprofile.cli.shared.results import log, show_quality
    from synprofile.corpus.options import ReadOptions
    from synprofile.profiling.profiler import Profiler
    from synprofile.storage.files import model_file

    output = model_file(output, writing=True)
    profiler = Profiler(**settings)
    profiler.fit(options.required_paths(paths, more_paths), lang, ReadOptions(text_column, author_column))
    profiler.save(output)
    for code, learnt in profiler.model.languages.items() if profiler.model else ():
        show_quality(code, learnt)
    log.info("wrote %s", output)
