"""Child processes: the pool that a check, a class and a sweep share, and leaving none behind."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from threading import Thread, current_thread, main_thread
from typing import Any, NoReturn, TypeVar

import psutil

from .errors import UserError
from .shells import on_windows

MOST_WORKERS_ON_WINDOWS = 61
BATCH = 100  # items for each worker, so that a long list is not all held at once
ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
SAFE_PATH = "PYTHONSAFEPATH"
WATCHED: set[int] = set()  # the process ids of the targets that are running

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """Count the cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usable_workers(wanted: int, items: int) -> int:
    most = MOST_WORKERS_ON_WINDOWS if on_windows() else wanted
    return min(wanted, items, most)


def in_parallel(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> Generator[Result, None, None]:
    """Yield the function's result for each item, in order. With one worker, no process is started.

    Closing the generator cancels the items that have not begun. An interrupt or an error kills the
    workers, and every process that they started.
    """
    workers = usable_workers(workers, len(items))
    if workers <= 1:
        yield from map(function, items)
        return
    earlier = set(multiprocessing.active_children())
    with safe_path() as usual:
        pool = ProcessPoolExecutor(workers, initializer=become_a_worker, initargs=(usual,))
    try:
        for start in range(0, len(items), BATCH * workers):
            with safe_path():
                futures = [pool.submit(function, x) for x in items[start:][: BATCH * workers]]
            while futures:
                yield futures.pop(0).result()
    except BrokenExecutor:
        raise UserError(
            "a worker process was killed, perhaps for lack of memory. Try --workers 1."
        ) from None
    except (KeyboardInterrupt, Exception):
        for worker in set(multiprocessing.active_children()) - earlier:
            with suppress(psutil.Error):
                process = psutil.Process(worker.pid)
                process.suspend()  # so that it starts nothing more
                kill([*descendants(process.pid), process])
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def safe_path() -> Iterator[str]:
    """Keep the current folder off the path of the workers that start now. Yield the usual setting.

    Unless it is forked, a worker starts as `python -c`, and would import a user's `keyword.py`.
    """
    usual = os.environ.get(SAFE_PATH, "")
    os.environ[SAFE_PATH] = "1"
    try:
        yield usual
    finally:
        set_safe_path(usual)


def set_safe_path(value: str) -> None:
    if value:
        os.environ[SAFE_PATH] = value
    else:
        os.environ.pop(SAFE_PATH, None)


def descendants(pid: int) -> list[psutil.Process]:
    """List a process's children, their children, and so on."""
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def kill(processes: Iterable[psutil.Process]) -> None:
    """Kill each process, with its process group if it leads one."""
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running():
                kill_group(process.pid)
                process.kill()


def kill_group(leader: int) -> None:
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def watch(child: int) -> None:
    """Have a child killed if a signal ends this process, as SIGTERM ends pytest: with no clean-up.

    A signal that already has a handler is left to that.
    """
    WATCHED.add(child)
    swap_handlers(signal.SIG_DFL, end_with_the_watched)


def unwatch(child: int) -> None:
    WATCHED.discard(child)
    if not WATCHED:
        swap_handlers(end_with_the_watched, signal.SIG_DFL)


def swap_handlers(old: Any, new: Any) -> None:
    for number in ENDING_SIGNALS:
        if signal.getsignal(number) == old and current_thread() is main_thread():
            signal.signal(number, new)


def end_with_the_watched(number: int, frame: object) -> None:
    """Kill the watched children and all that they started, and then end as the signal asks."""
    for child in list(WATCHED):
        kill(descendants(child))
        kill_group(child)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def become_a_worker(usual_safe_path: str) -> None:
    """Leave Ctrl-C and a closed terminal to the parent, and end when the parent does."""
    set_safe_path(usual_safe_path)  # for the targets that it starts
    for name in {"SIGINT", "SIGHUP"} & set(dir(signal)):
        signal.signal(getattr(signal, name), lambda *_: None)  # children would inherit SIG_IGN
    signal.signal(signal.SIGTERM, lambda *_: end_worker())
    Thread(target=end_with_the_parent, daemon=True).start()


def end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        end_worker()


def end_worker() -> NoReturn:
    kill(descendants(os.getpid()))
    os._exit(1)
