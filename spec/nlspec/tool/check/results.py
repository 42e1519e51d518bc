"""How one check ended, and the verdict that follows from many."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["pass", "fail", "not-implemented", "not-run"]


@dataclass
class Result:
    """How one check ended. It is plain data, since xdist sends it from worker to controller."""

    id: str
    operation: str
    status: Status = "not-run"
    message: str = ""  # why it did not pass, in one line
    remark: str = ""  # something that the report should say once
    error: str = ""  # why the implementation cannot be judged at all
    finding: dict[str, Any] = field(default_factory=dict)  # of a variant's first failure
    uses_reference: bool = False
    stopped_by: str = ""  # another operation that a law calls, if that is wrong or unavailable
    unanswered_size: int = 0  # of a request to a program that failed without an answer
    longest_answered: int = 0  # of all requests to that program so far
    # The rest is for known failures.
    is_listed: bool = False
    is_known: bool = False  # whether it went wrong just as it is listed
    unexpected: str = ""  # how it differs from the file
    entry: list[str] = field(default_factory=list)  # its lines in a file that is being written
    is_cut_short: bool = False

    @property
    def counts(self) -> bool:
        """Whether it bears on the verdict. A law that lacks another operation does not."""
        return self.status != "not-run" or not self.stopped_by


def summary(statuses: Iterable[str]) -> str:
    """Sum up the statuses of a note, a rule or an operation. It passes only if all did."""
    found = set(statuses)
    if "fail" in found:
        return "fail"
    if "pass" in found:
        return "pass" if len(found) == 1 else "partial"
    return "not-implemented" if "not-implemented" in found else "not-run"


def verdict(statuses: Iterable[str]) -> str | None:
    """Return `conforms`, `partial` or `fails`, or None if nothing was judged."""
    return {"pass": "conforms", "partial": "partial", "fail": "fails"}.get(summary(statuses))
