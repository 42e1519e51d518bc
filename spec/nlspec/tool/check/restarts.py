"""Asking ties in many fresh processes, since a hash table's order can differ between them."""

import time

from nlspec.tool.core.checks import Check, Missing, Profile, WrongReply
from nlspec.tool.core.requests import GivenUp, Target

FEWEST = 3
SECONDS = 30  # after which a target that is slow to start is started no more, unless a run is deep


class Restarts:
    """Runs several checks in each of `wanted` fresh processes.

    They share them, since starts are slow.
    """

    def __init__(self, checks: list[Check], wanted: int) -> None:
        self.checks = checks
        self.wanted = wanted
        self.count = 0
        self.stopped_by: dict[str, Exception] = {}  # by the check's id

    def run(self, target: Target, profile: Profile) -> None:
        """Start the target again and again, until the count or the time is up, or every check has
        stopped.
        """
        deadline = time.monotonic() + SECONDS
        while self.count < self.wanted and len(self.stopped_by) < len(self.checks):
            if self.count >= FEWEST and time.monotonic() > deadline and not profile.deep:
                break
            target.reset()
            self.count += 1
            for check in self.checks:
                if check.id not in self.stopped_by:
                    self.attempt(check, target, profile)

    def attempt(self, check: Check, target: Target, profile: Profile) -> None:
        """Run a check once, and remember whatever stops it."""
        try:
            check.run(target, profile)
        except (Missing, GivenUp, WrongReply) as outcome:
            self.stopped_by[check.id] = outcome
