"""A search's matches as a concordance, CSV or JSON."""

from collections.abc import Iterable
from typing import TextIO

from synprofile.analysis.concordance import Match
from synprofile.reports.records import write_json, write_records
from synprofile.reports.tables import aligned

_CONTEXT = 36
"""Characters on each side of a match, in the table."""


def write_matches(matches: Iterable[Match], style: str | None, file: TextIO) -> None:
    if style == "csv":
        write_records(Match._fields, matches, file)
    elif style == "json":
        write_json(Match._fields, matches, file)
    else:
        file.writelines(aligned(["author", "post", f"{'':{_CONTEXT}} in context"], map(_cells, matches)))


def _cells(match: Match) -> list[str]:
    left = match.left if len(match.left) <= _CONTEXT else "…" + match.left[1 - _CONTEXT :]
    right = match.right if len(match.right) <= _CONTEXT else match.right[: _CONTEXT - 1] + "…"
    words = "" if match.words == match.match else f"  ({match.words})"
    return [match.author, str(match.post), f"{left:>{_CONTEXT}} [{match.match}] {right}{words}"]
