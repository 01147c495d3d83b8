"""Run independent jobs on every core, or on a Dask cluster."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TypeVar

from threadpoolctl import threadpool_limits

from emohelp.environment import cache_dir, core_count, require_extra
from emohelp.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

TRIAL_JOBS = 50
WORTH_PROCESSES = 8.0  # seconds of work left


def run_all(
    work: Callable[[Job], Result], jobs: Sequence[Job], title: str, *, holds_gil: bool = False
) -> list[Result]:
    """``work`` applied to each job, in order, with progress on a terminal.

    Threads need no start-up and copy no features. Work that ``holds_gil`` much of its time moves
    on to processes, if the first jobs show that it will take long enough to pay for them.
    """
    return list(stream(work, jobs, title, holds_gil=holds_gil))


def stream(
    work: Callable[[Job], Result], jobs: Sequence[Job], title: str, *, holds_gil: bool = False
) -> Iterator[Result]:
    """The results of :func:`run_all`, each as soon as it and those before it are done."""
    if len(jobs) == 1:
        with threadpool_limits(1 if holds_gil else None):  # many small products gain nothing
            result = work(jobs[0])
        yield result
        return
    import joblib  # one recording should not wait for these two
    from tqdm import tqdm

    progress = tqdm(desc=title, total=len(jobs), leave=False, disable=None, delay=1)

    def run(some: Sequence[Job], backend: AbstractContextManager[object]) -> Iterator[Result]:
        with backend:
            runner = joblib.Parallel(core_count(), return_as="generator")
            for result in runner(joblib.delayed(work)(job) for job in some):
                progress.update()
                yield result

    with threadpool_limits(1), progress:  # BLAS's own threads would fight ours for the cores
        if address := os.environ.get("EMOHELP_SCHEDULER"):
            yield from run(jobs, _cluster(address))
            return
        started = time.perf_counter()
        yield from run(jobs[:TRIAL_JOBS], joblib.parallel_config("threading"))
        left = (time.perf_counter() - started) * (len(jobs) / TRIAL_JOBS - 1)
        backend = joblib.parallel_config
        if holds_gil and left > WORTH_PROCESSES:
            # Workers outlive a call. Other arguments here replace them, so none keeps an old setting.
            rest = backend("loky", initializer=_settle, initargs=(Path.cwd(), cache_dir()))
        else:
            rest = backend("threading")
        yield from run(jobs[TRIAL_JOBS:], rest)


def _settle(folder: Path, cache: Path) -> None:
    os.chdir(folder)
    os.environ["EMOHELP_CACHE"] = str(cache)


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    require_extra("dask")
    import joblib
    from distributed import Client

    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"EMOHELP_SCHEDULER: no Dask scheduler at {address}: {error}") from None
    with client, joblib.parallel_config("dask"):
        yield
