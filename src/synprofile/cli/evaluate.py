from pathlib import Path
from typing import Any

import click

from synprofile.cli import options


@click.command()
@options.inputs("CORPUS")
@click.option("-m", "--model", metavar="MODEL|bundled", help="Score this model.")
@click.option("--predictions", type=options.PATH, metavar="DIR", help="Score these PAN XML files.")
@options.together(
    options.folds, options.config(), options.report_folder, options.output_format("json", "csv")
)
@options.together(options.lang, options.columns, options.parser, options.resources)
def evaluate(
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    model: str | None,
    predictions: Path | None,
    cv: int | None,
    config: str,
    output: Path | None,
    style: str | None,
    lang: str | None,
    text_column: str | None,
    author_column: str | None,
    **settings: Any,
) -> None:
    """Score a model, prediction files or a recipe against a corpus's truth table."""
    from synprofile.cli.shared.results import show_evaluation
    from synprofile.corpus.labels.truth import labelled_authors
    from synprofile.corpus.options import ReadOptions
    from synprofile.evaluation import profiling
    from synprofile.evaluation.outcomes import Evaluation
    from synprofile.profiling.profiler import Profiler

    options.exactly_one(model=model, predictions=predictions, cv=cv)

    def run() -> Evaluation:
        corpora = options.required_paths(paths, more_paths)
        authors = labelled_authors(corpora, ReadOptions(text_column, author_column))
        if cv:
            return profiling.cross_validation(Profiler(config, **settings), authors, cv, lang)
        if predictions:
            return profiling.score_predictions(predictions, authors, lang)
        return profiling.score_model(
            Profiler.load(None if model == "bundled" else model, **settings), authors, lang
        )

    show_evaluation(run, style, output)
