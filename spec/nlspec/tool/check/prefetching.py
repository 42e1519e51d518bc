"""Generating calls on another core, while the implementation answers earlier ones."""

from collections.abc import Iterable
from concurrent.futures import Future

import orjson

from nlspec.contract.operations import Request
from nlspec.inputs import Profile
from nlspec.tool.core.checks import ANYTHING, Call, Check
from nlspec.tool.core.parallel import submit_all

from .suite import all_checks

FEW_CHECKS = 40  # are not worth a process

Packed = list[tuple[str, bytes, bytes]]  # each call's operation, arguments and expected answer

# The calls that have been fetched, by check id. Every submission in a class is sent the same ones.
FETCHED: dict[tuple[str, Profile], Packed] = {}


def packed_calls(check_id: str, profile: Profile) -> Packed:
    """Return a check's calls, with their arguments and expected answers as JSON."""
    [check] = [each for each in all_checks() if each.id == check_id]
    return [
        (
            x.request.operation,
            x.request.params,
            b"" if x.expected is ANYTHING else orjson.dumps(x.expected),
        )
        for x in check.make_calls(profile)
    ]


class Prefetcher:
    """The calls of some checks. Those that the helper has not begun are made on the spot."""

    def __init__(self, checks: list[Check], profile: Profile) -> None:
        self.profile = profile
        self.ids_by_operation: dict[str, list[str]] = {}
        for check in checks:
            for operation in check.operations:
                self.ids_by_operation.setdefault(operation, []).append(check.id)
        self.futures: dict[str, Future[Packed]] = {}
        self.ids = [check.id for check in checks if check.kind in ("table", "generated", "law")]
        ids = [each for each in self.ids if (each, profile) not in FETCHED]
        if len(ids) > FEW_CHECKS:
            futures = submit_all(packed_calls, [(each, profile) for each in ids])
            self.futures = dict(zip(ids, futures, strict=True))

    @property
    def is_idle(self) -> bool:
        return all(future.done() for future in reversed(self.futures.values()))

    def fetched(self, check: Check) -> Iterable[Call] | None:
        """Return a check's calls, or None if the helper has not begun to make them."""
        key, future = (check.id, self.profile), self.futures.pop(check.id, None)
        if future and not future.cancel():
            FETCHED[key] = future.result()
        if key not in FETCHED or check.id not in self.ids:
            return None
        return (
            Call(Request.from_json(operation, params), orjson.loads(x) if x else ANYTHING)
            for operation, params, x in FETCHED[key]
        )

    def calls(self, check: Check) -> Iterable[Call]:
        return self.fetched(check) or check.make_calls(self.profile)

    def give_up(self, operation: str) -> None:
        """Stop making calls ahead for an operation, since few of them are likely to be sent."""
        for check_id in self.ids_by_operation.pop(operation, []):
            if future := self.futures.pop(check_id, None):
                future.cancel()

    def close(self) -> None:
        for future in self.futures.values():
            future.cancel()
