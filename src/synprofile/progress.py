"""Progress bars, shown on a terminal once work has gone on for a while."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

BAR_DELAY = 2
"""Seconds of work before a bar shows."""


def progress(items: Iterable[Item], description: str, unit: str, total: int | None = None) -> Iterator[Item]:
    if not (sys.stderr and sys.stderr.isatty()):
        return iter(items)
    from tqdm import tqdm

    return iter(tqdm(items, description, total, unit=unit, delay=BAR_DELAY, leave=False))
