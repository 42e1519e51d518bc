"""How a check ended, and the verdict and exit status that follow from all checks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from nlspec.contract.operations import Request
from nlspec.tool.core.checks import Check, WrongReply

from .outcomes import Outcomes

Status = Literal["pass", "fail", "not-implemented", "not-run"]
GIVEN_UP = "the target crashed or timed out too often"


@dataclass(frozen=True)
class Result:
    """How one check ended."""

    check: Check
    status: Status
    wrong: WrongReply | None = None
    reason: str = ""  # why it was not run
    caveat: str = ""  # how a pass falls short of the usual
    history: tuple[Request, ...] = ()  # what the process was asked before the wrong reply
    seconds: float = 0
    # The rest is for known failures.
    input: str = ""  # a checksum of the calls, if the outcome of each was to be kept
    outcomes: Outcomes | None = None  # unless a crash or a time-out cut them short
    is_new: bool = False  # whether `wrong` is a reply that the recorded outcomes lack
    is_beside_known: bool = False  # whether its operation is known to fail in the same way
    varies: bool = False  # whether it had other outcomes when it was run again


def summary(statuses: Iterable[str]) -> str:
    """Sum up the statuses of a page, a rule or an operation. It passes only if all did."""
    found = set(statuses)
    if "fail" in found:
        return "fail"
    if "pass" in found:
        return "pass" if len(found) == 1 else "partial"
    return "not-implemented" if "not-implemented" in found else "not-run"


def verdict(statuses: Iterable[str]) -> str | None:
    """Return `conforms`, `partial` or `fails`, or None if nothing was judged."""
    return {"pass": "conforms", "partial": "partial", "fail": "fails"}.get(summary(statuses))


def exit_status(verdict: str | None, allow_partial: bool) -> int:
    """Return 0 for a verdict that is accepted, 1 for one that is not, and 2 for none."""
    if verdict is None:
        return 2
    if verdict == "conforms" or (verdict == "partial" and allow_partial):
        return 0
    return 1
