"""Timing whole processes, with their workers."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SYNPROFILE = [sys.executable, "-m", "synprofile"]
BASELINE = [sys.executable, Path(__file__).with_name("baselines.py")]


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    """The peak of the process and its children together."""

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def timed(*command, repeat=1, environment=None, failures=False):
    """The best of some runs, each with an empty cache. With `failures`, some authors may get no result."""
    return min(_once(command, environment or {}, failures) for _ in range(repeat))


def _once(command, environment, failures):
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
        environment = os.environ | environment | {"SYNPROFILE_CACHE": cache}
        process = psutil.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors, env=environment
        )
        looked = 0.0
        while process.poll() is None:
            time.sleep(0.01)
            if time.perf_counter() - looked > 0.25:
                looked = time.perf_counter()
                with suppress(psutil.Error):
                    peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(True)]))
        seconds = time.perf_counter() - start
        if process.returncode not in (0, int(failures)):
            errors.seek(0)
            sys.exit(f"{command} failed: {errors.read().decode()[-500:]}")
        return Cost(seconds, peak / 1e9)
