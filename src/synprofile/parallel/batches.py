"""Doing one thing for each author or document of a batch, where one bad item stops no other."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from synprofile.errors import Failure, ModelError, SynprofileError
from synprofile.parallel import workers

Result = TypeVar("Result")

DETAILED = 500
"""At most about this many training examples of each kind also give excerpts."""
_MANY_PARTS = 50
"""Fewer don't repay starting a pool for one item."""


@dataclass(frozen=True)
class Resources:
    """Where work runs. None of this changes a result."""

    jobs: int | None = None
    scheduler: str | None = None
    cache: bool | None = None
    """Whether to keep parses on disk; by default only training and evaluation do."""

    def caches(self, default: bool) -> bool:
        return default if self.cache is None else self.cache

    def each(
        self,
        function: Callable[[Any], Result],
        items: Iterable[Any],
        description: str,
        total: int | None = None,
        unit: str = "author",
    ) -> Iterator[Result | Failure]:
        """Items have an `id` and a `source`, or are failures already, which pass through."""
        work = partial(_attempt, function)
        return workers.run(
            work,
            items,
            jobs=self.jobs,
            scheduler=self.scheduler,
            total=total,
            description=description,
            unit=unit,
        )

    def within(self, function: Callable[[Any], Result], parts: Sequence[Any], unit: str) -> Iterator[Result]:
        """Work on the parts of one item. Many are shared out, unless the items already are."""
        if len(parts) < _MANY_PARTS or self.scheduler or workers.in_worker():
            return map(function, parts)
        return workers.run(function, parts, jobs=self.jobs, unit=unit)


def _attempt(function: Callable[[Any], Result], item: Any) -> Result | Failure:
    if isinstance(item, Failure):
        return item
    try:
        return function(item)
    except ModelError:
        raise
    except SynprofileError as error:
        source = item.source if item.id in item.source else f"{item.source} ({item.id})".lstrip()
        return Failure(source, str(error).removeprefix(f"{item.source}: "), type(error))


def spread_sample(kinds: list[Any], most: int = DETAILED) -> list[bool]:
    """Mark every n-th item of each kind, so that no kind has more than `most` marks."""
    sizes, seen = Counter(kinds), Counter[Any]()
    marks = []
    for kind in kinds:
        marks.append(seen[kind] % -(-sizes[kind] // most) == 0)
        seen[kind] += 1
    return marks
