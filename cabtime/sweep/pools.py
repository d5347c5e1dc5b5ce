"""Where the cases run: on this computer's cores, or on a Dask cluster. Either is a standard executor."""

import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from cabtime.sweep import worker
from cabtime_core.errors import CabtimeError, InputError

CONNECTING = 15  # s


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local(jobs: int) -> Iterator[Executor]:
    """Each thread only waits for its process."""
    threads = ThreadPoolExecutor(jobs)
    try:
        yield threads
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        worker.dismiss_all()


@contextmanager
def cluster(address: str, tell: Callable[[str], None]) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise CabtimeError("--scheduler needs Dask. Install it with: pip install distributed") from None
    for name in ("distributed", "distributed.client"):  # They log tracebacks for what the sweep reports in a line.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=CONNECTING, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        remedy = "Give the address that `dask scheduler` printed, such as tcp://HOST:8786."
        raise InputError("--scheduler", address, f"cannot be reached ({error})", remedy) from None
    try:
        if not client.nthreads():
            tell(f"The scheduler has no workers yet. Waiting for one: dask worker {address}")
        yield client.get_executor(pure=False)
    finally:
        with suppress(Exception):  # The scheduler may be gone, and all results are in the journal by now.
            if client.status == "running":
                client.run(worker.dismiss_idle, on_error="ignore", callback_timeout=CONNECTING)
        with suppress(Exception):
            client.close(timeout=CONNECTING)
