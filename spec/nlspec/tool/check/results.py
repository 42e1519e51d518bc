"""How one check ended, and the verdict that follows from many checks."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["pass", "fail", "not-implemented", "not-run"]


@dataclass
class Result:
    """How one check ended. It is plain data, because xdist sends it between processes."""

    id: str
    operation: str
    status: Status = "not-run"
    message: str = ""  # why it did not pass, in one line
    remark: str = ""  # something that the report should say once
    error: str = ""  # why the implementation cannot be checked at all
    finding: dict[str, Any] = field(default_factory=dict)  # for the first failure of a variant
    uses_reference: bool = False
    stopped_by: str = ""  # another operation that a law calls, if that one is wrong or unavailable
    is_cut_short: bool = False  # by a hang, or by too many crashes
    is_listed: bool = False  # in the file of known failures
    is_known: bool = False  # whether it went wrong exactly as that file says
    unexpected: str = ""  # how it differs from that file
    entry: dict[str, Any] = field(default_factory=dict)  # the `Line` that records it there

    @property
    def counts(self) -> bool:
        """Whether it affects the verdict. A law that lacks another operation does not."""
        return self.status != "not-run" or not self.stopped_by


def summary(statuses: Iterable[str]) -> str:
    """Return the status of a note, a rule or an operation, which passes if all its checks do."""
    found = set(statuses)
    if "fail" in found:
        return "fail"
    if "pass" in found:
        return "pass" if len(found) == 1 else "partial"
    return "not-implemented" if "not-implemented" in found else "not-run"


def verdict(statuses: Iterable[str]) -> str | None:
    """Return `conforms`, `partial` or `fails`, or None if no check got an answer."""
    return {"pass": "conforms", "partial": "partial", "fail": "fails"}.get(summary(statuses))
