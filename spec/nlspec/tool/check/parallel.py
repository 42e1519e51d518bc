"""Running a target's checks on several cores. Each worker has a process of the target to itself."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any

from nlspec.tool.core.checks import Check
from nlspec.tool.core.pool import in_parallel

from .results import Result, Run, Status

WORTH_A_POOL = 100  # checks; with fewer, the workers' start-up costs more than it saves
# The checks of any other axis share their test inputs, and so go to one worker.
UNSHARED = ("every-small-input", "notes-in-the-published")

Fields = dict[str, Any]  # of a result, without its check, which cannot be pickled


@dataclass(frozen=True)
class Task:
    """Some checks for a worker, and what it needs to know of the run so far."""

    new_run: Callable[[], Run]  # it must be fit to pickle
    folder: Path
    check_ids: list[str]
    statuses: dict[str, Status]
    has_failed: bool


def results_in_parallel(
    checks: list[Check], run: Run, new_run: Callable[[], Run], folder: Path, workers: int
) -> Iterator[Result]:
    """Yield the results of the checks in any order, until the target crashes or hangs.

    It may only mind running twice at once, so the caller should then do the rest alone.
    """
    groups = grouped(checks)
    tasks = [
        Task(new_run, folder, [each.id for each in group], dict(run.statuses), run.has_failed)
        for group in groups
    ]
    with closing(in_parallel(perform_task, tasks, workers)) as answers:
        for group, answer in zip(groups, answers, strict=True):
            for check, fields in zip(group, answer, strict=False):
                yield Result(check, **fields)
            if len(answer) < len(group):
                return


def grouped(checks: list[Check]) -> list[list[Check]]:
    """Put together the checks that share work. The restarts take longest, so they come first."""
    groups = defaultdict(list)
    for check in sorted(checks, key=lambda check: check.kind != "restarts"):
        groups[check.id if check.name in UNSHARED else check.name].append(check)
    return list(groups.values())


WORKERS_RUN: list[Run] = []  # in a worker, its one run, which lasts from task to task


def perform_task(task: Task) -> list[Fields]:
    """In a worker, run a task's checks, up to the first in which the target crashes or hangs."""
    if not WORKERS_RUN:
        os.chdir(task.folder)
        WORKERS_RUN.append(task.new_run())
        Finalize(None, WORKERS_RUN[0].target.reset, exitpriority=0)  # as the worker ends
    [run] = WORKERS_RUN
    run.statuses |= task.statuses
    run.has_failed |= task.has_failed
    by_id = {check.id: check for check in run.planned}
    answer = []
    for check_id in task.check_ids:
        result = run.perform(by_id[check_id])
        if result.status == "not-run" or (result.wrong and result.wrong.reply_kind == "broken"):
            break
        answer.append({name: value for name, value in vars(result).items() if name != "check"})
    return answer
