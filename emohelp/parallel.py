"""Run independent jobs on every core, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import joblib
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from emohelp.environment import require_extra
from emohelp.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")


def run_all(work: Callable[[Job], Result], jobs: Sequence[Job], title: str) -> list[Result]:
    """``work`` applied to each job, in order, with progress on a terminal.

    ``EMOHELP_JOBS`` limits the cores used. ``EMOHELP_SCHEDULER`` names a Dask scheduler.
    """
    if len(jobs) == 1:
        return [work(jobs[0])]
    # Our kernels and BLAS release the GIL, so threads need no start-up and copy no features.
    # One BLAS thread each keeps them from fighting over the cores.
    with threadpool_limits(1), _backend():
        runner = joblib.Parallel(
            n_jobs=int(os.environ.get("EMOHELP_JOBS", -1)), prefer="threads", return_as="generator"
        )
        results = runner(joblib.delayed(work)(job) for job in jobs)
        return list(tqdm(results, title, len(jobs), leave=False, disable=None, delay=1))


@contextmanager
def _backend() -> Iterator[None]:
    address = os.environ.get("EMOHELP_SCHEDULER")
    if not address:
        yield
        return
    require_extra("dask")
    from distributed import Client

    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"EMOHELP_SCHEDULER: no Dask scheduler at {address}: {error}") from None
    with client, joblib.parallel_config(backend="dask"):
        yield
