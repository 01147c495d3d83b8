"""Time a function, or a fresh process."""

import os
import platform
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from emohelp.environment import core_limits

EMOHELP = str(Path(sys.executable).with_name("emohelp"))
ONE_CORE = core_limits(1)


class Launch(NamedTuple):
    seconds: float
    gigabytes: float  # the largest sum over the process and all its descendants
    output: str


def seconds(work, repeats=3):
    """The best of some calls."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def launch(*command, cache=None, check=True, **variables):
    """Run a command, by default on an empty cache."""
    memory, ended = [0], threading.Event()

    def watch(pid):
        while not ended.wait(0.25):
            with suppress(psutil.Error):  # one of them has just ended
                family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
                memory.append(sum(member.memory_info().rss for member in family))

    with tempfile.TemporaryDirectory() as scratch:
        variables = os.environ | {"EMOHELP_CACHE": str(cache or scratch)} | variables
        options = {"env": variables, "stdout": subprocess.PIPE, "text": True, "cwd": scratch}
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), **options)
        threading.Thread(target=watch, args=[process.pid], daemon=True).start()
        output = process.communicate()[0]
        spent = time.perf_counter() - started
        ended.set()
    if check and process.returncode:
        raise RuntimeError(f"{command} ended with status {process.returncode}")
    return Launch(spent, max(memory) / 1e9, output)


def python(code, *arguments, **options):
    """Run Python code in a fresh process."""
    return launch(sys.executable, "-c", code, *arguments, **options)


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    model = next((line.split(": ")[1] for line in lines if line.startswith("model name")), "")
    vectors = " with AVX-512" * any("avx512f" in line for line in lines)
    processor = f"{os.cpu_count()} cores of {model or platform.processor()}{vectors}"
    return f"{processor}, Python {platform.python_version()}"
