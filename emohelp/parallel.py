"""Run independent jobs on every core, or on a Dask cluster."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from emohelp.environment import cache_dir, core_count, require_extra
from emohelp.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

TRIAL_JOBS = 100
WORTH_PROCESSES = 8.0  # seconds of work left


def run_all(
    work: Callable[[Job], Result], jobs: Sequence[Job], title: str, *, holds_gil: bool = False
) -> list[Result]:
    """``work`` applied to each job, in order, with progress on a terminal.

    Threads need no start-up and copy no features. Work that ``holds_gil`` much of its time moves
    on to processes, if the first jobs show that it will take long enough to pay for them.
    """
    if len(jobs) == 1:
        with threadpool_limits(1 if holds_gil else None):  # many small products gain nothing
            return [work(jobs[0])]
    results: list[Result] = []
    progress = tqdm(desc=title, total=len(jobs), leave=False, disable=None, delay=1)

    def run(some: Sequence[Job], backend: AbstractContextManager[Any]) -> None:
        with backend:
            runner = joblib.Parallel(core_count(), return_as="generator")
            for result in runner(joblib.delayed(work)(job) for job in some):
                results.append(result)
                progress.update()

    with threadpool_limits(1), progress:  # BLAS's own threads would fight ours for the cores
        if address := os.environ.get("EMOHELP_SCHEDULER"):
            run(jobs, _cluster(address))
            return results
        started = time.perf_counter()
        run(jobs[:TRIAL_JOBS], joblib.parallel_config("threading"))
        left = (time.perf_counter() - started) * (len(jobs) / TRIAL_JOBS - 1)
        long = holds_gil and left > WORTH_PROCESSES
        run(jobs[TRIAL_JOBS:], _processes() if long else joblib.parallel_config("threading"))
    return results


def _processes() -> AbstractContextManager[Any]:
    # Workers outlive a call. Other arguments here replace them, so none keeps an old setting.
    return joblib.parallel_config("loky", initializer=_settle, initargs=(Path.cwd(), cache_dir()))


def _settle(folder: Path, cache: Path) -> None:
    os.chdir(folder)
    os.environ["EMOHELP_CACHE"] = str(cache)


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    require_extra("dask")
    from distributed import Client

    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"EMOHELP_SCHEDULER: no Dask scheduler at {address}: {error}") from None
    with client, joblib.parallel_config("dask"):
        yield
