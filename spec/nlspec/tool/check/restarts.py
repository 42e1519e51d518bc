"""Asking ties in many fresh processes, since a hash table's order can differ between them."""

import time
from collections.abc import Iterable

from nlspec.inputs.ties import REPEATS
from nlspec.tool.core.checks import Call, Check, Profile

from .results import Recorder, Result, run_check

FEWEST = 3
SECONDS = 30  # after which a target that is slow to start is started no more, unless a run is deep


def run_in_fresh_processes(
    checks: dict[Check, Iterable[Call]], target: Recorder, profile: Profile
) -> list[Result]:
    """Run checks in one process after another, each with another hash seed, until none passes.

    The checks share the processes, since starts are slow.
    """
    began, starts = time.monotonic(), 0
    passing, results = list(checks), []
    while passing and starts < REPEATS:
        if starts >= FEWEST and time.monotonic() > began + SECONDS and not profile.deep:
            break
        starts += 1
        target.restart(hash_seed=starts)
        latest = [run_check(check, checks[check], target, profile) for check in passing]
        results += [result for result in latest if result.status != "pass"]
        passing = [result.check for result in latest if result.status == "pass"]
    target.reset()

    caveat = ""
    if starts < REPEATS:
        caveat = (
            f"The target is slow to start, so ties were tried in {starts} fresh processes, and "
            f"not in {REPEATS}. A deep check takes the time for all."
        )
    seconds = (time.monotonic() - began) / len(checks)
    return results + [Result(check, "pass", caveat=caveat, seconds=seconds) for check in passing]
