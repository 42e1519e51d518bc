"""The checks of ties, which share one series of fresh processes with different hash seeds."""

import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import islice

from nlspec.inputs.ties import REPEATS
from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.parallel import cores
from nlspec.tool.core.replies import Implementation

from .outcomes import Outcome

SECONDS = 30  # after which no more processes are started, unless the check is deep
AT_ONCE = min(cores() + 1, 6)  # processes that may be loading at the same time
PACE = 0.06  # seconds between starts, while other checks are running

Send = Callable[[Check, Implementation, Outcome], None]


class Series:
    """Sends the ties to one process after another, while the next few are loading.

    Processes that load at once could get in each other's way. So such a series stops at its first
    failure, and the caller repeats it with one process at a time.
    """

    def __init__(
        self, checks: list[Check], original: Implementation, send: Send, at_once: int, deep: bool
    ) -> None:
        self.original, self.send, self.at_once = original, send, at_once
        self.deadline = time.monotonic() + SECONDS * (REPEATS if deep else 1)
        self.outcomes = {check.id: Outcome() for check in checks}
        self.steps = self.run(checks)
        self.is_reliable, self.last_step = at_once == 1, 0.0

    def catch_up(self) -> None:
        """Take the steps whose processes have probably loaded by now, without waiting for more."""
        due = min(int((time.monotonic() - self.last_step) / PACE), self.at_once)
        if due:
            list(islice(self.steps, due))
            self.last_step = time.monotonic()

    def run(self, checks: list[Check]) -> Generator[None, None, None]:
        """Take one step for each process."""
        processes = [*filter(None, map(self.original.fresh, range(1, REPEATS + 1)))]
        with (
            ExitStack() as stack,
            ThreadPoolExecutor(1) as closer,
            suppress(*[UserError] * (self.at_once > 1)),
        ):
            for count, process in enumerate(processes):
                if time.monotonic() > self.deadline:
                    caveat = f"It starts slowly, so ties were tried in only {count} processes."
                    for outcome in self.outcomes.values():
                        outcome.caveat = caveat
                    break
                for upcoming in processes[count : count + self.at_once]:
                    stack.callback(upcoming.close)
                    upcoming.start()
                yield
                for check in checks:
                    self.send(check, process, self.outcomes[check.id])
                closing = closer.submit(process.close)
                if self.at_once == 1:
                    closing.result()
                if self.at_once > 1 and any(each.wrong for each in self.outcomes.values()):
                    return
                checks = [check for check in checks if self.outcomes[check.id].is_clean]
                if not checks:
                    break
            self.is_reliable = True
