"""Doing one thing for each author or document of a batch, where one bad item stops no other."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from synprofile.errors import Failure, ModelError, SynprofileError
from synprofile.parallel import workers
from synprofile.progress import progress

Result = TypeVar("Result")

_BATCH_CHARACTERS, _ITEM_CHARACTERS = 60_000, 100
"""A batch holds about this much text, and an item counts as this much more than it has."""
_MANY_PARTS = 50
"""Fewer don't repay starting a pool for one item."""


@dataclass(frozen=True)
class Resources:
    """Where work runs. None of this changes a result."""

    jobs: int | None = None
    scheduler: str | None = None
    cache: bool | None = None
    """Whether to keep parses on disk, which leaves a copy of the posts there."""

    def each(
        self,
        function: Callable[[Any], Result],
        items: Iterable[Any],
        description: str,
        total: int | None = None,
        unit: str = "author",
    ) -> Iterator[Result | Failure]:
        """Items have an `id` and a `source`, or are failures already, which pass through."""
        work = partial(attempt, function)
        return workers.run(
            work,
            items,
            jobs=self.jobs,
            scheduler=self.scheduler,
            total=total,
            description=description,
            unit=unit,
        )

    def batched(
        self,
        function: Callable[[list[Any]], list[Result | Failure]],
        items: Iterable[Any],
        size: Callable[[Any], int],
        description: str,
        total: int | None = None,
        unit: str = "author",
    ) -> Iterator[Result | Failure]:
        """As `each`, for a function that is faster on many small items at once. `size` is in characters."""
        batches = _batches(items, size)
        results = workers.run(function, batches, jobs=self.jobs, scheduler=self.scheduler, description=None)

        def flattened() -> Iterator[Result | Failure]:
            with closing(results):
                yield from progress(chain.from_iterable(results), description, unit, total)

        return flattened()

    def within(self, function: Callable[[Any], Result], parts: Sequence[Any], unit: str) -> Iterator[Result]:
        """Work on the parts of one item. Many are shared out, unless the items already are."""
        if len(parts) < _MANY_PARTS or self.scheduler or workers.in_worker():
            return map(function, parts)
        return workers.run(function, parts, jobs=self.jobs, unit=unit)


def attempt(function: Callable[[Any], Result], item: Any) -> Result | Failure:
    """The function's result, or a Failure that names the item."""
    if isinstance(item, Failure):
        return item
    try:
        return function(item)
    except ModelError:
        raise
    except SynprofileError as error:
        source = item.source if item.id in item.source else f"{item.source} ({item.id})".lstrip()
        return Failure(source, str(error).removeprefix(f"{item.source}: "), type(error), item.id)


def _batches(items: Iterable[Any], size: Callable[[Any], int]) -> Iterator[list[Any]]:
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += _ITEM_CHARACTERS + (0 if isinstance(item, Failure) else size(item))
        if total >= _BATCH_CHARACTERS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
