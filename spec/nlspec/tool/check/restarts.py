"""Ties in fresh processes. A hash table's order can be fixed in one, and differ in the next."""

import time

from nlspec.tool.core.checks import Check, Missing, Profile, WrongReply
from nlspec.tool.core.requests import GivenUp, Target

FEWEST = 3
SECONDS = 30  # after which a target that is slow to start is started no more, unless a run is deep


class Restarts:
    """All such checks share the same processes, since starting one is what costs."""

    def __init__(self, checks: list[Check], wanted: int) -> None:
        self.checks = checks
        self.wanted = wanted
        self.count = 0
        self.stopped_by: dict[str, Exception] = {}  # by the check's id

    def run(self, target: Target, profile: Profile) -> None:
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
        try:
            check.run(target, profile)
        except (Missing, GivenUp, WrongReply) as outcome:
            self.stopped_by[check.id] = outcome
