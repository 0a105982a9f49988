"""The options that commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Any], Any]


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":  # An unset variable, which `Path` would take for this folder.
            self.fail("the name is empty", param, ctx)
        return super().convert(value, param, ctx)


PATH = _Path(path_type=Path)


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def inputs(name: str) -> Decorator:
    return together(
        click.argument("paths", metavar=f"{name}...", nargs=-1, type=PATH),
        click.option(
            "-i", "--input", "more_paths", type=PATH, multiple=True, help=f"Another way to give {name}."
        ),
    )


def required_paths(paths: tuple[Path, ...], more_paths: tuple[Path, ...]) -> list[Path]:
    if not paths and not more_paths:
        raise click.UsageError("give a file or folder to read")
    return [*paths, *more_paths]


def exactly_one(**given: object) -> None:
    if sum(value is not None for value in given.values()) != 1:
        raise click.UsageError(f"give exactly one of {', '.join(f'--{name}' for name in given)}")


def config(default: str | None = "default") -> Decorator:
    return click.option(
        "--config", default=default, metavar="default|paper|FILE", show_default=True, help="The recipe."
    )


def output_format(*formats: str) -> Decorator:
    return click.option("--format", "style", type=click.Choice(["table", *formats]), help="What to print.")


lang = click.option(
    "--lang",
    metavar="CODE",
    callback=lambda _context, _option, code: code and code.lower(),
    help="The language, such as en. By default it is found for each author.",
)
parser = click.option(
    "--parser", metavar="bundled|stanza|DIR", help="`stanza` downloads Stanza's published models."
)
columns = together(
    click.option("--text-column", metavar="NAME", help="The column that holds the posts, by name or number."),
    click.option(
        "--author-column",
        metavar="NAME",
        help="The column that says whose post it is, by name or number; or `sheet`, `row` or `none`.",
    ),
)
keep = click.option(
    "--keep", metavar="COLUMN", multiple=True, help="Carry this column of each author into the results."
)
resources = together(
    click.option("-j", "--jobs", type=int, help="Processes to use; -1 is all cores.  [default: all cores]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
    click.option(
        "--cache/--no-cache", default=None, help="Keep parses, and so a copy of the posts, on disk."
    ),
)
folds = click.option(
    "--cv", type=click.IntRange(min=2), metavar="K", help="Cross-validate a recipe in K folds."
)
report_folder = click.option(
    "-o", "--output", type=PATH, metavar="DIR", help="Write JSON, CSV and HTML here."
)
