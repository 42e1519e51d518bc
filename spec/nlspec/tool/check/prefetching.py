"""Generating calls on another core, while the implementation answers earlier ones."""

from collections.abc import Iterable
from concurrent.futures import Future

import orjson

from nlspec.contract.operations import Request
from nlspec.inputs import Profile
from nlspec.tool.core.checks import ANYTHING, Call, Check
from nlspec.tool.core.parallel import submit_all

from .suite import all_checks

FEW_CHECKS = 40  # This many are not worth a process.

Packed = list[tuple[str, bytes, bytes]]  # each call's operation, arguments and expected answer
# The calls that have been generated so far. Every submission in a class is sent the same ones.
FETCHED: dict[tuple[str, Profile], Packed] = {}


def packed_calls(check_id: str, profile: Profile) -> Packed:
    """Return a check's calls as JSON, which passes between processes faster than objects do."""
    [check] = [each for each in all_checks() if each.id == check_id]
    packed = []
    for call in check.make_calls(profile):
        expected = b"" if call.expected is ANYTHING else orjson.dumps(call.expected)
        packed.append((call.request.operation, call.request.params, expected))
    return packed


class Prefetcher:
    """A helper process that generates the calls of some checks, in order."""

    def __init__(self, checks: list[Check], profile: Profile) -> None:
        self.profile = profile
        self.checks = {x.id: x for x in checks if x.kind in ("table", "generated", "law")}
        self.futures: dict[str, Future[Packed]] = {}
        wanted = [(name, profile) for name in self.checks if (name, profile) not in FETCHED]
        if len(wanted) > FEW_CHECKS:
            self.futures = dict(zip(dict(wanted), submit_all(packed_calls, wanted), strict=True))

    @property
    def is_idle(self) -> bool:
        return all(future.done() for future in reversed(self.futures.values()))

    def fetched(self, check: Check) -> Iterable[Call] | None:
        """Return a check's calls, or None if the helper has not begun to generate them."""
        key, future = (check.id, self.profile), self.futures.pop(check.id, None)
        if future and not future.cancel():
            FETCHED[key] = future.result()
        if key not in FETCHED or check.id not in self.checks:
            return None
        return (
            Call(Request.from_json(operation, params), orjson.loads(x) if x else ANYTHING)
            for operation, params, x in FETCHED[key]
        )

    def cancel(self, operation: str = "") -> None:
        """Stop generating the calls for one operation, or for all of them."""
        for name in list(self.futures):
            if not operation or operation in self.checks[name].operations:
                self.futures.pop(name).cancel()
