"""Running one function over many items: in this process, on all cores, or on a Dask cluster.

The pool is loky's, which joblib also uses. `joblib.Parallel` itself doesn't fit: it reads on when a task
ends, not when its result is taken, so a slow consumer would hold a whole corpus's results in memory.
"""

import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, closing, contextmanager
from itertools import chain, islice
from numbers import Integral
from typing import Any, TypeVar

from synprofile.errors import SynprofileError
from synprofile.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")
Pool = AbstractContextManager[tuple[Callable[[Any], Any], Callable[[], int]]]
"""Gives a function from an item to its future, and one that says how many workers there are now."""

FEW = 12
"""Up to this many items don't repay the start of a pool..."""
PATIENCE = 3.0
"""...unless they turn out to take longer than this many seconds."""
LOOK_AHEAD = 8
"""Items in flight, for each worker."""

_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR", "RAYON")
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in _THREAD_VARIABLES} | {"VECLIB_MAXIMUM_THREADS": "1"}
# loky restarts a worker that grows by 300 MB, but that is a second language's models or a large author.
_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


def run(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    total: int | None = None,
    description: str | None = "",
    unit: str = "author",
) -> Generator[Result, None, None]:
    """`map(function, items)`, in order and with a bounded look-ahead.

    `function` is sent to each worker once, so it may carry a model. What it raises is raised here.
    Without a `description` there is no progress bar.
    `jobs` is the most processes to use: all usable cores for None or -1, and all but one for -2, as in
    scikit-learn. `scheduler` is a Dask scheduler's address, to use its workers instead. Workers stop when
    the results end or the generator is closed.
    """
    jobs = _job_limit(jobs)
    if total is None and isinstance(items, Sized):
        total = len(items)
    if scheduler:
        from synprofile.parallel.dask import dask_pool

        results = _in_order(dask_pool(function, scheduler), items)
    else:
        results = _locally(function, iter(items), jobs)
    return results if description is None else _with_progress(results, total, description, unit)


def usable_cores() -> int:
    """The cores that this process may use, under its CPU affinity and its container's quota."""
    from loky import cpu_count

    return int(cpu_count())


def process_count(jobs: int | None) -> int:
    return min(_job_limit(jobs), usable_cores())


def limited_threads(jobs: int | None) -> AbstractContextManager[Any]:
    """Keep this process's matrix arithmetic to `jobs` of the usable cores."""
    import scipy.linalg  # noqa: F401  (Only a loaded BLAS can be limited.)
    from threadpoolctl import ThreadpoolController

    controller = ThreadpoolController().select(user_api="blas")
    allowed = [library["num_threads"] for library in controller.info()]
    return controller.limit(limits=min(process_count(jobs), *allowed))


def in_worker() -> bool:
    """Whether this process belongs to a local pool."""
    return _function is not None


def _job_limit(jobs: object) -> int:
    if jobs is None:
        return sys.maxsize
    if not isinstance(jobs, Integral) or jobs == 0:
        raise SynprofileError(
            f"--jobs must be a whole number of processes, or -1 for all cores, not {jobs!r}"
        )
    count = int(jobs)
    return count if count > 0 else max(1, usable_cores() + 1 + count)


def _locally(
    function: Callable[[Item], Result], items: Iterator[Item], jobs: int
) -> Generator[Result, None, None]:
    first = deque(islice(items, FEW + 1))
    if len(first) <= FEW:
        deadline = time.monotonic() + PATIENCE
        while len(first) == 1 or first and time.monotonic() < deadline:
            yield function(first.popleft())
        if not first:
            return
        jobs = min(jobs, len(first))
    processes = 1 if jobs == 1 else min(jobs, usable_cores())
    if processes == 1:
        yield from map(function, chain(first, items))
    else:
        yield from _in_order(_process_pool(function, processes), chain(first, items))


def _in_order(pool: Pool, items: Iterable[Any]) -> Generator[Any, None, None]:
    with pool as (submit, workers):
        pending: deque[Any] = deque()
        for item in items:
            pending.append(submit(item))
            while pending and (pending[0].done() or len(pending) >= LOOK_AHEAD * workers()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def _process_pool(function: Callable[[Any], Any], processes: int) -> Iterator[Any]:
    """Fresh interpreters: a fork would inherit a loaded model's locks, and loky doesn't rerun `__main__`."""
    import cloudpickle
    from loky import BrokenProcessPool, ProcessPoolExecutor

    # As bytes, so that starting a worker doesn't wait for the imports that the function needs.
    start = (cloudpickle.dumps(function), os.getpid())
    executor = ProcessPoolExecutor(processes, initializer=_start_worker, initargs=start, env=_ENVIRONMENT)
    try:
        yield (lambda item: executor.submit(_call, item)), lambda: processes
    except BrokenProcessPool as error:
        raise SynprofileError("a worker process died, perhaps out of memory; try fewer --jobs") from error
    finally:
        executor.shutdown(kill_workers=True)


_function: Any = None
"""In a worker: the pickled function, and from its first call on, the function."""


def _start_worker(pickled: bytes, parent: int) -> None:
    global _function
    _function = pickled
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops the workers.
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _call(item: Any) -> Any:
    global _function
    if isinstance(_function, bytes):
        _function = pickle.loads(_function)
    return _function(item)


def _with_progress(
    results: Generator[Result, None, None], total: int | None, description: str, unit: str
) -> Generator[Result, None, None]:
    with closing(results):
        yield from progress(results, description, unit, total)
