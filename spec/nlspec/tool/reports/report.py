"""A finished run, and what can be read off it."""

import shlex
from dataclasses import dataclass, field

from nlspec.tool.checking.running import Result, verdict
from nlspec.tool.diagnosis.findings import Finding
from nlspec.tool.model.checks import Effort
from nlspec.tool.model.operations import OPERATIONS
from nlspec.tool.readers.pages import note_of, pages


@dataclass(frozen=True)
class Report:
    """`command` repeats the run, once a selection is added to it."""

    target: str
    command: list[str]
    effort: Effort
    results: list[Result]
    findings: list[Finding]
    only: list[str] = field(default_factory=list)
    departures: list[str] | None = None  # from the known failures, if there is such a file

    @property
    def verdict(self) -> str | None:
        return verdict(result.status for result in self.results)

    @property
    def by_note(self) -> dict[str, list[str]]:
        return {n: [r.status for r in self.results if note_of(r.check.rule) == n] for n in pages()}

    @property
    def by_operation(self) -> dict[str, list[str]]:
        return {o: [r.status for r in self.results if r.check.operation == o] for o in OPERATIONS}

    @property
    def diagnoses(self) -> list[str]:
        return [mistake.name for finding in self.findings for mistake in finding.mistakes]

    @property
    def write_next(self) -> str | None:
        """The first operation with a gap. No operation needs a later one."""
        gaps = (
            name for name, statuses in self.by_operation.items() if "not-implemented" in statuses
        )
        return next(gaps, None)

    def repeat(self, finding: Finding) -> str:
        """A failure that needs the calls before it is repeated by the whole selection."""
        only = self.only if finding.right_when_alone else [finding.broken.check.id]
        return shlex.join([*self.command, *(f"--only={name}" for name in only)])
