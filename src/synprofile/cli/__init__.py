"""The command line. Each command imports what it needs when it runs, so that --help is instant."""

import io
import logging
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import click

from synprofile.errors import SynprofileError
from synprofile.output import inert


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:  # It may repeat a file's name.
            if (message := inert(error.format_message())) == error.format_message():
                raise
            raise click.UsageError(message, error.ctx) from None


class _InertFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return inert(super().format(record).replace("\r", " "))


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="synprofile")
def synprofile() -> None:
    """Profile authors from their tweets, and date documents."""


# A command is a file of this package that defines it under the file's own name.
for module in pkgutil.iter_modules(__path__):
    command = getattr(import_module(f"{__name__}.{module.name}"), module.name, None)
    if isinstance(command, click.Command):
        synprofile.add_command(command)


def main(arguments: list[str] | None = None) -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # Closed by the caller, who wants none of it.
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    log, handler = logging.getLogger("synprofile"), logging.StreamHandler()
    handler.setFormatter(_InertFormatter())
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # CoNLL-U allows only line feeds, on Windows too.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        try:
            synprofile(arguments, prog_name="synprofile")
        finally:
            _flush()
    except BrokenPipeError:
        sys.exit(1)
    except (SynprofileError, OSError, MemoryError) as error:
        log.error("error: %s", " ".join(str(error).split()) or "out of memory")
        sys.exit(1)


def _flush() -> None:
    """What can't be written is dropped, or Python would try again as it exits, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
