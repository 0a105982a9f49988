"""The command line. Each command imports what it needs when it runs, so that --help is instant."""

import io
import logging
import os
import pkgutil
import sys
from importlib import import_module

import click

from synprofile.errors import SynprofileError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="synprofile")
def synprofile() -> None:
    """Profile authors from their tweets, and date documents."""


# A command is a file of this package that defines it under the file's own name.
for module in pkgutil.iter_modules(__path__):
    command = getattr(import_module(f"{__name__}.{module.name}"), module.name, None)
    if isinstance(command, click.Command):
        synprofile.add_command(command)


def main(arguments: list[str] | None = None) -> None:
    log = logging.getLogger("synprofile")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            synprofile(arguments, prog_name="synprofile")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (SynprofileError, OSError, MemoryError) as error:
        log.error("error: %s", " ".join(str(error).split()) or "out of memory")
        sys.exit(1)
