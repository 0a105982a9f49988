from pathlib import Path
from typing import Any

import click

from synprofile.cli import label_options, options


@click.command()
@options.inputs("CORPUS")
@click.option("-m", "--model", metavar="MODEL|bundled", help="Score this model.")
@click.option("--automated", is_flag=True, help="With -m bundled, score text that seems automated too.")
@click.option("--predictions", type=options.PATH, metavar="DIR", help="Score these PAN XML files.")
@options.together(
    options.folds, options.config(), options.report_folder, options.output_format("json", "csv")
)
@options.together(label_options.labels, options.lang, options.columns, options.parser, options.resources)
def evaluate(
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    model: str | None,
    predictions: Path | None,
    cv: int | None,
    config: str,
    output: Path | None,
    style: str | None,
    truth: Path | None,
    person_column: str | None,
    lang: str | None,
    text_column: str | None,
    author_column: str | None,
    **settings: Any,
) -> None:
    """Score a model, prediction files or a recipe against known labels."""
    from synprofile.cli.shared.training import show_evaluation
    from synprofile.corpus.options import ReadOptions
    from synprofile.evaluation.api import evaluation_of
    from synprofile.evaluation.outcomes import Evaluation
    from synprofile.profiling.profiler import Profiler

    options.exactly_one(model=model, predictions=predictions, cv=cv)

    def run() -> Evaluation:
        corpora, scored = options.required_paths(paths, more_paths), None
        if model:
            scored = Profiler.load(None if model == "bundled" else model, **settings)
        elif cv:
            scored = Profiler(config, **settings)
        reading = ReadOptions(text_column, author_column, (person_column,) if person_column else ())
        return evaluation_of(corpora, truth, scored, cv, predictions, settings["labels"], lang, reading)

    show_evaluation(run, style, output)
