"""The Dask side of `workers.run`. Importing this needs the `dask` extra."""

import logging
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from synprofile.errors import SynprofileError, log

try:
    import cloudpickle
    from distributed import Client, Future, KilledWorker, WorkerPlugin, get_worker
    from distributed.comm import CommClosedError, get_address_host_port
except ImportError:
    raise SynprofileError("--scheduler needs Dask: pip install 'synprofile[dask]'") from None

CONNECT_SECONDS = 10.0
WORKER_SECONDS = 30.0
"""How long a cluster may be without workers: time enough for one to start, or to be restarted."""
POLL_SECONDS = 1.0


class _Function(WorkerPlugin):
    """The scheduler hands a plugin to every worker once, also to those that join or restart later."""

    def __init__(self, pickled: bytes) -> None:
        self.pickled = pickled

    @cached_property
    def function(self) -> Callable[[Any], Any]:
        return pickle.loads(self.pickled)


class _Watch(threading.Thread):
    """Counts the workers, and cancels the work once none has been there for `WORKER_SECONDS`.

    Dask itself would wait for a new worker for ever.
    """

    def __init__(self, client: Client, address: str) -> None:
        super().__init__(daemon=True)
        self.client, self.address = client, address
        self.workers = len(client.nthreads())
        self.gave_up = False
        self.stop = threading.Event()

    def run(self) -> None:
        last_seen = time.monotonic()
        with suppress(Exception):  # A lost scheduler shows in the futures too, and is reported from there.
            while not self.stop.wait(POLL_SECONDS):
                before, self.workers = self.workers, len(self.client.nthreads())
                if self.workers:
                    last_seen = time.monotonic()
                elif before:
                    log.warning(f"{self.address}: no workers are left; waiting {WORKER_SECONDS:g} s for one")
                elif time.monotonic() - last_seen > WORKER_SECONDS:
                    self.gave_up = True
                    self.client.cancel([Future(key, self.client) for key in list(self.client.futures)])


@contextmanager
def dask_pool(function: Callable[[Any], Any], address: str) -> Iterator[Any]:
    """A `workers.Pool`. Dask itself reruns the items of a worker that dies."""
    try:
        get_address_host_port(address)  # A client with a malformed address hangs when it is closed.
    except ValueError:
        raise SynprofileError(f"{address}: --scheduler takes an address such as tcp://HOST:8786") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SynprofileError(f"{address}: no Dask scheduler answers there; check --scheduler") from error
    name = f"synprofile-{uuid.uuid4().hex}"

    def submit(item: Any) -> Any:
        # Pickled, or Dask would search the item for its own keys and collections.
        return client.submit(_call, name, cloudpickle.dumps(item), pure=False)

    with _without_tracebacks(), client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise SynprofileError(
                f"{address}: the cluster has no workers; run `dask worker {address}`"
            ) from None
        watch = _Watch(client, address)
        watch.start()
        try:
            client.register_plugin(_Function(cloudpickle.dumps(function)), name=name)
            yield submit, lambda: max(1, watch.workers)
        except KilledWorker as error:
            raise SynprofileError(
                f"{address}: one item keeps killing workers; give them more memory"
            ) from error
        except (CancelledError, CommClosedError) as error:
            cause = "lost the connection to the Dask scheduler"
            if watch.gave_up:
                cause = f"the cluster lost its last worker; run `dask worker {address}` and start again"
            raise SynprofileError(f"{address}: {cause}") from error
        finally:
            watch.stop.set()
            if client.status == "running":
                with suppress(OSError, ValueError):
                    client.unregister_worker_plugin(name)


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Dask's client logs one for each failure that `dask_pool` reports in a line, and each lost result."""

    def plain(record: logging.LogRecord) -> bool:
        return not record.exc_info and not record.getMessage().startswith("Couldn't gather")

    logger = logging.getLogger("distributed.client")
    logger.addFilter(plain)
    try:
        yield
    finally:
        logger.removeFilter(plain)


def _call(name: str, item: bytes) -> Any:
    plugin: Any = get_worker().plugins[name]
    return _THREAD.submit(lambda: plugin.function(pickle.loads(item))).result()


_THREAD = ThreadPoolExecutor(1)
"""A Dask worker may have many threads, but the function has its process to itself, as in a local pool."""
