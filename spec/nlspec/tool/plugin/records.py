"""What a check's test tells the summary, and which failures take only a line.

A record is plain data, since under xdist it crosses from a worker to the controller.
"""

from dataclasses import dataclass, field
from typing import Any

from nlspec.tool.check.results import Status


@dataclass
class Record:
    """How one check's test ended."""

    id: str
    status: Status = "not-run"
    reason: str = ""  # why it was not run
    caveat: str = ""  # how a pass falls short of the usual
    trouble: str = ""  # why the target cannot be judged at all
    unexpected: str = ""  # how it is not as the known failures say
    uses_reference: bool = False
    outcomes: str = ""  # packed, if they are to be recorded as known
    varies: bool = False
    # The rest is of a failure.
    is_slight: bool = False  # within the rounding of float32
    blamed: str = ""  # the rule under which it is counted
    look_first: list[tuple[Any, str]] = field(default_factory=list)  # each note with a sort key
    variant: str = ""
    causes: list[str] = field(
        default_factory=list
    )  # the checks of the findings that it follows from
    line: str = ""  # its message, if it does not show a finding


class FirstFailures:
    """Which test was the first to show each cause, and the first to fail in each variant."""

    def __init__(self) -> None:
        self.firsts: dict[str, str] = {}

    def later_line(self, record: Record) -> str | None:
        """Return a failure's one line, or None if it is a first one, which shows a finding.

        A failure that was not traced to a cause names none.
        """
        for key in [*record.causes, record.variant]:
            self.firsts.setdefault(key, record.id)
        firsts = [*dict.fromkeys(self.firsts[key] for key in record.causes or [record.variant])]
        if record.id in firsts:
            return None
        return (
            f"{record.line} Same cause as {' and '.join(firsts)}." if record.causes else record.line
        )

    def forget(self, record: Record) -> None:
        """Let the next failure be the first, since pytest does not show this one."""
        self.firsts = {key: first for key, first in self.firsts.items() if first != record.id}
