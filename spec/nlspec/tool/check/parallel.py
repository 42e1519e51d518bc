"""Running a target's checks on several cores. Each worker has a process of the target to itself."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from multiprocessing.util import Finalize
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nlspec.tool.core.checks import Check
from nlspec.tool.core.pool import in_parallel

from .results import Result

if TYPE_CHECKING:
    from .runner import Runner

WORTH_A_POOL = 100  # checks; with fewer, the workers' start-up costs more than it saves

Fields = dict[str, Any]  # of a result, without its check, which cannot be pickled


@dataclass(frozen=True)
class Batch:
    """Some checks for a worker."""

    new_runner: Callable[[], "Runner"]  # it must be fit to pickle
    folder: Path
    check_ids: list[str]


def results_in_parallel(
    checks: list[Check], new_runner: Callable[[], "Runner"], folder: Path, workers: int
) -> Iterator[Result]:
    """Yield the results of the checks in any order, until the target crashes or hangs.

    It may only mind running twice at once, so the caller should then do the rest alone.
    """
    groups = grouped(checks)
    batches = [Batch(new_runner, folder, [each.id for each in group]) for group in groups]
    with closing(in_parallel(perform_batch, batches, workers)) as answers:
        for group, answer in zip(groups, answers, strict=True):
            for check, fields in zip(group, answer, strict=False):
                yield Result(check, **fields)
            if len(answer) < len(group):
                return


def grouped(checks: list[Check]) -> list[list[Check]]:
    """Put together the checks that share work. The restarts take longest, so they come first."""
    groups = defaultdict(list)
    for check in sorted(checks, key=lambda check: check.kind != "restarts"):
        groups[check.group or check.id].append(check)
    return list(groups.values())


WORKERS_RUNNER: list["Runner"] = []  # in a worker, its one runner, which lasts from batch to batch


def perform_batch(batch: Batch) -> list[Fields]:
    """In a worker, run a batch's checks, up to the first in which the target crashes or hangs."""
    if not WORKERS_RUNNER:
        os.chdir(batch.folder)
        WORKERS_RUNNER.append(batch.new_runner())
        Finalize(None, WORKERS_RUNNER[0].close, exitpriority=0)  # as the worker ends
    [runner] = WORKERS_RUNNER
    by_id = {check.id: check for check in runner.checks}
    answer = []
    for check_id in batch.check_ids:
        result = runner.result_of(by_id[check_id])
        if result.status == "not-run" or (result.wrong and result.wrong.reply_kind == "broken"):
            break
        answer.append({name: value for name, value in vars(result).items() if name != "check"})
    return answer
