"""Printing results, and telling the user on stderr what failed."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from synprofile.errors import Failure, TooLittleText, UnsupportedLanguage
from synprofile.profiling.rows import Record
from synprofile.reports.spreadsheets import json_array, write_csv
from synprofile.reports.tables import printable

Result = TypeVar("Result")

log = logging.getLogger("synprofile")

_COMMON: dict[type, str] = {
    TooLittleText: "with too little text",
    UnsupportedLanguage: "in a language that is not supported",
}
_FEW = 3


class Batch:
    """Lets the good results through and names the bad ones, for which the command will exit with 1."""

    def __init__(self) -> None:
        self.failures: list[Failure] = []

    def good(self, results: Iterable[Result | Failure]) -> Iterator[Result]:
        """A bad file is named at once. Failures of a common kind wait, so that thousands make one line."""
        waiting: dict[type, list[Failure]] = {}
        try:
            for result in results:
                if not isinstance(result, Failure):
                    yield result
                    continue
                self.failures.append(result)
                if result.kind in _COMMON:
                    waiting.setdefault(result.kind, []).append(result)
                else:
                    log.error("error: %s", printable(str(result)))
        finally:
            for kind, failures in waiting.items():
                many = f"no result for {len(failures):,} {_COMMON[kind]}; the first is {failures[0]}"
                for line in [many] if len(failures) > _FEW else map(str, failures):
                    log.error("error: %s", printable(line))

    def exit(self) -> None:
        sys.exit(1 if self.failures else 0)


def show(
    results: Iterable[Result],
    style: str | None,
    table: Callable[[Iterable[Result]], Iterable[str]],
    record: Callable[[Result], Record],
    row: Callable[[Result], Record],
) -> None:
    if style == "csv":
        write_csv(map(row, results), sys.stdout)
    else:
        sys.stdout.writelines(json_array(map(record, results)) if style == "json" else table(results))
