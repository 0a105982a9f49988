import io
import os
import signal
import socket
import subprocess
import sys
import time
from functools import partial

import cloudpickle
import numpy as np
import psutil
import pytest
from threadpoolctl import threadpool_info

from synprofile.errors import SynprofileError
from synprofile.parallel import workers
from synprofile.parallel.workers import run

# Workers can't import a test module.
cloudpickle.register_pickle_by_value(sys.modules[__name__])

MANY = range(workers.FEW + 20)
posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)


def pid(item):
    return os.getpid()


def load_model(log):
    with log.open("a") as file:
        file.write(f"{os.getpid()}\n")
    return 100


class Model:
    """Unpickles to 100, and notes in which process."""

    def __init__(self, log):
        self.log = log

    def __reduce__(self):
        return load_model, (self.log,)


def apply(model, item):
    time.sleep(0.02 * (item % 3 == 0))
    return model + item, os.getpid(), os.environ.get("OPENBLAS_NUM_THREADS")


def refuse(item):
    raise SynprofileError(f"bad {item}")


def test_matrix_arithmetic_keeps_to_the_jobs():
    with workers.limited_threads(1), workers.limited_threads(2):
        assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} == {1}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_pool_keeps_order_gets_the_model_once_and_ends(tmp_path):
    values, pids, threads = zip(*run(partial(apply, Model(tmp_path / "log")), MANY, jobs=64), strict=True)
    assert values == tuple(100 + item for item in MANY)
    assert len(set(pids)) <= 2 and os.getpid() not in pids
    assert sorted(map(int, (tmp_path / "log").read_text().split())) == sorted(set(pids))
    assert set(threads) == {"1"}
    assert not any(map(alive, pids))


def test_few_items_and_one_job_stay_in_this_process():
    assert list(run(pid, [])) == []
    assert set(run(pid, range(3))) == set(run(pid, MANY, jobs=1)) == {os.getpid()}


def test_few_slow_items_get_a_pool(monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE", 0)
    assert os.getpid() not in set(run(pid, range(3)))
    assert list(run(pid, [0])) == [os.getpid()]


def test_look_ahead_is_bounded_and_closing_stops_the_workers():
    items = iter(range(10_000))
    results = run(pid, items)
    worker = next(results)
    results.close()
    assert next(items) <= 2 * workers.LOOK_AHEAD + 1
    assert not alive(worker)


def test_errors():
    with pytest.raises(SynprofileError, match="^bad 0$"):
        list(run(refuse, MANY))
    with pytest.raises(SynprofileError, match="a worker process died"):
        list(run(os._exit, MANY))
    for jobs in (0, 1.5, "2"):
        with pytest.raises(SynprofileError, match="--jobs"):
            run(pid, MANY, jobs=jobs)


@pytest.mark.parametrize(("jobs", "pooled"), [(-1, True), (np.int64(2), True), (-2, False), (-9, False)])
def test_jobs_are_counted_as_in_scikit_learn(jobs, pooled):
    assert (os.getpid() not in set(run(pid, MANY, jobs=jobs))) == pooled
    with workers.limited_threads(jobs):
        threads = {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
    assert threads <= ({1, 2} if pooled else {1})


def test_a_bar_shows_only_for_long_work_on_a_terminal(monkeypatch):
    def shown(terminal, delay):
        stream = io.StringIO()
        stream.isatty = lambda: terminal
        monkeypatch.setattr(sys, "stderr", stream)
        monkeypatch.setattr("synprofile.progress.BAR_DELAY", delay)
        assert list(run(abs, [-1, -2], description="Parsing")) == [1, 2]
        return "Parsing" in stream.getvalue()

    assert [shown(True, 0), shown(False, 0), shown(True, 600)] == [True, False, False]


SCRIPT = """
import os, sys, time
from synprofile.parallel import workers

def work(item):
    time.sleep(0.05)
    return os.getpid()

workers.usable_cores = lambda: 2
try:
    for pid in workers.run(work, range(10_000)):
        print(pid, flush=True)
except KeyboardInterrupt:
    sys.exit(130)
"""


@posix
@pytest.mark.parametrize("ctrl_c", [True, False])
def test_a_script_without_a_main_guard_leaves_no_process_behind(ctrl_c, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"], start_new_session=True, **pipes
    ) as parent:
        worker = int(parent.stdout.readline())
        children = [child.pid for child in psutil.Process(parent.pid).children()]
        if ctrl_c:
            os.killpg(parent.pid, signal.SIGINT)
        else:
            parent.kill()
        _, errors = parent.communicate(timeout=60)
    assert worker in children
    wait_until(lambda: not any(map(alive, children)))
    assert not ctrl_c or (parent.returncode, errors) == (130, "")


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=2, processes=True, **settings) as cluster:
        yield cluster


@posix
def test_dask_gives_the_same_results_also_when_a_worker_is_killed(cluster, tmp_path):
    results = run(partial(apply, Model(tmp_path / "log")), range(100), scheduler=cluster.scheduler_address)
    first = next(results)
    os.kill(first[1], signal.SIGKILL)
    values, pids, _ = zip(first, *results, strict=True)
    assert values == tuple(range(100, 200))
    assert len(set(pids)) > 1 and os.getpid() not in pids
    loads = (tmp_path / "log").read_text().split()
    assert len(loads) == len(set(loads))
    assert not [name for name in cluster.scheduler.worker_plugins if name.startswith("synprofile")]


def test_dask_passes_items_untouched_and_raises_errors(cluster):
    items = [(len, "abc"), {"key": [1]}, "text"]
    assert list(run(repr, items, scheduler=cluster.scheduler_address)) == list(map(repr, items))
    with pytest.raises(SynprofileError, match="^bad 0$"):
        list(run(refuse, [0], scheduler=cluster.scheduler_address))


def test_a_dask_run_that_loses_its_last_worker_says_so_and_ends(cluster, monkeypatch, caplog):
    results = run(partial(apply, 0), range(10_000), scheduler=cluster.scheduler_address)
    monkeypatch.setattr("synprofile.parallel.dask.POLL_SECONDS", 0.05)
    cluster.wait_for_workers(2)
    next(results)
    monkeypatch.setattr("synprofile.parallel.dask.WORKER_SECONDS", 0.3)
    cluster.scale(0)
    try:
        with pytest.raises(SynprofileError, match="lost its last worker"):
            list(results)
    finally:
        cluster.scale(2)
    assert caplog.text.count("no workers are left") == 1


def test_an_address_that_does_not_answer(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("synprofile.parallel.dask.CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(SynprofileError, match=f"{address}: no Dask scheduler answers"):
            list(run(pid, [0], scheduler=address))
    with pytest.raises(SynprofileError, match="takes an address such as"):
        list(run(pid, [0], scheduler="127.0.0.1"))


def test_without_dask(monkeypatch):
    monkeypatch.delitem(sys.modules, "synprofile.parallel.dask", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(SynprofileError, match=r"synprofile\[dask\]"):
        run(pid, [0], scheduler="unused")
