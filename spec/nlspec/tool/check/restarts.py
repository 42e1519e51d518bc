"""The checks of ties, which share one series of fresh processes with different hash seeds.

Starting 66 processes is slow, so a few load at once, and under `nlspec check` they do so while
other checks run. They could get in each other's way, as by truncating a scratch file. So no failure
counts while they overlap: the work is then repeated with one process at a time.
"""

import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import islice

from nlspec.inputs.ties import REPEATS
from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.parallel import cores

from .options import Options
from .outcomes import Outcome
from .replies import Implementation

SECONDS = 30  # after which no more processes are started, unless the check is deep
AT_ONCE = min(cores() + 1, 6)  # processes that may be loading at the same time
PACE = 0.06  # seconds between starts, while other checks are running


class Disturbed(Exception):
    """A check failed while processes were loading, but not alone. The run must be repeated."""


class Restarts:
    """The series for some checks. `send` sends one check's calls to one process."""

    def __init__(
        self,
        options: Options,
        implementation: Implementation,
        checks: list[Check],
        send: Callable[[Check, Implementation, Outcome], None],
    ) -> None:
        self.options, self.implementation, self.send = options, implementation, send
        self.checks = [check for check in checks if check.kind == "restarts"]
        self.outcomes: dict[str, Outcome] = {}
        self.steps = self.series(1 if options.one_process else AT_ONCE)
        self.last_step = 0.0  # the time of the last step that overlapped with another check
        self.is_done = False
        expects_failures = options.known or options.write_known
        self.may_overlap = options.in_order and not options.one_process and not expects_failures

    def overlap(self) -> None:
        """Take the steps whose processes have probably loaded by now, without waiting for more."""
        due = min(int((time.monotonic() - self.last_step) / PACE), AT_ONCE)
        if due and self.may_overlap and self.checks and self.implementation.history:
            with suppress(UserError):
                list(islice(self.steps, due))
            self.last_step = time.monotonic()

    def stop_overlapping(self) -> bool:
        """End the processes that are loading. Tell whether any has overlapped with a check."""
        has_overlapped, self.last_step, self.may_overlap = bool(self.last_step), 0.0, False
        if has_overlapped and not self.is_done:
            self.steps.close()
            self.steps = self.series(AT_ONCE)
        return has_overlapped

    def outcome_of(self, check: Check) -> Outcome:
        if not self.implementation.fresh(0):
            raise NotRun("an object cannot be loaded in a fresh process, as a module can")
        self.implementation.close()
        with suppress(UserError):
            list(self.steps)
        try:
            list([] if self.is_done else self.series(at_once=1))
        except UserError as error:
            if self.options.is_in_process:
                raise NotRun(f"the module does not load by itself: {error}") from None
            raise
        return self.outcomes[check.id]

    def series(self, at_once: int) -> Generator[None, None, None]:
        """Send the ties to one process after another. Each process is one step."""
        checks, self.outcomes = self.checks, {check.id: Outcome() for check in self.checks}
        deadline = time.monotonic() + SECONDS * (REPEATS if self.options.deep else 1)
        processes = [*filter(None, map(self.implementation.fresh, range(1, REPEATS + 1)))]
        with ExitStack() as stack, ThreadPoolExecutor(1) as closer:
            for count, process in enumerate(processes):
                if time.monotonic() > deadline:
                    for outcome in self.outcomes.values():
                        outcome.remark = f"It starts slowly, so only {count} restarts were tried."
                    break
                for upcoming in processes[count : count + at_once]:
                    stack.callback(upcoming.close)
                    upcoming.start()
                yield
                for check in checks:
                    self.send(check, process, self.outcomes[check.id])
                closing = closer.submit(process.close)
                if at_once == 1:
                    closing.result()
                elif any(outcome.wrong for outcome in self.outcomes.values()):
                    return
                if not (checks := [x for x in checks if self.outcomes[x.id].is_clean]):
                    break
        self.is_done = True
