"""The cores of this machine, and work that is spread over them."""

import os
import signal
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor
from threading import Thread
from typing import TypeVar

from .errors import UserError
from .shells import on_windows

MOST_WORKERS_ON_WINDOWS = 61
BATCH = 100  # for each worker, so that a long list is not all held at once

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usable_workers(wanted: int, items: int) -> int:
    most = MOST_WORKERS_ON_WINDOWS if on_windows() else wanted
    return min(wanted, items, most)


def in_parallel(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> Generator[Result, None, None]:
    """The results in the order of the items. Closing the generator stops the work."""
    workers = usable_workers(workers, len(items))
    if workers <= 1:
        yield from map(function, items)
        return
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=become_a_worker)
    try:
        for start in range(0, len(items), BATCH * workers):
            yield from pool.map(function, items[start : start + BATCH * workers])
    except BrokenExecutor:
        raise UserError(
            "a worker process was killed, perhaps for lack of memory. Try --workers 1."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def become_a_worker() -> None:
    """Ctrl-C is for the parent to handle, and a worker ends when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=end_with_the_parent, daemon=True).start()


def end_with_the_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
