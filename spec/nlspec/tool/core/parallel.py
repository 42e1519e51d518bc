"""Using the machine's other cores, with the standard library's executor."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager
from threading import Thread, active_count
from typing import Any, TypeVar
from unittest.mock import patch

from nlspec.tool.core.errors import UserError

MOST_WORKERS = 61  # Windows allows no more
BATCH = 1000  # items that are handed out at once

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """Count the cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> Generator[Result, None, None]:
    """Yield the function's result for each item, in order. One worker needs no new process."""
    workers = min(workers, len(items), MOST_WORKERS)
    if workers <= 1:
        yield from map(function, items)
        return
    with safe_path():
        pool = ProcessPoolExecutor(workers, initializer=follow_the_parent, initargs=("SIGHUP",))
    try:
        for start in range(0, len(items), BATCH):
            with safe_path():
                results = pool.map(function, items[start : start + BATCH])
            yield from results
    except BrokenExecutor:
        raise UserError(
            "a worker process was killed, perhaps for lack of memory. Try --workers 1."
        ) from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def submit_all(
    function: Callable[..., Result], calls: list[tuple[Any, ...]]
) -> list[Future[Result]]:
    """Have one other process make some calls in order. It ends when they are done or cancelled."""
    with safe_path():
        pool = ProcessPoolExecutor(1, initializer=follow_the_parent, initargs=("SIGHUP", "SIGTERM"))
        futures = [pool.submit(function, *arguments) for arguments in calls]
    pool.shutdown(wait=False)
    return futures


def can_fork() -> bool:
    """Tell whether a new process would be a safe copy of this one, which may be a user's.

    One that is not forked would run the user's main script again.
    """
    method = multiprocessing.get_start_method(allow_none=True)
    return (method or multiprocessing.get_all_start_methods()[0]) == "fork" and active_count() == 1


def safe_path() -> AbstractContextManager[Any]:
    """Keep a new process that is not forked from importing files in the current folder."""
    return patch.dict(os.environ, PYTHONSAFEPATH="1")


def follow_the_parent(*signals: str) -> None:
    """Leave Ctrl-C and some other signals to the parent process, and end when it does."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for name in {"SIGINT", *signals} & set(dir(signal)):
        signal.signal(getattr(signal, name), signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
