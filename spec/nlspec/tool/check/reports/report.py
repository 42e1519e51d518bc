"""A finished run, and what can be read off it."""

from dataclasses import dataclass, field

from nlspec.contract.compare import TOLERANCE
from nlspec.contract.operations import OPERATIONS
from nlspec.inputs import Profile
from nlspec.tool.check.definitions import Source
from nlspec.tool.check.diagnosis.findings import Finding
from nlspec.tool.check.results import Result, exit_status, verdict
from nlspec.tool.core.pages import note_of, pages
from nlspec.tool.core.shells import quoted


@dataclass(frozen=True)
class Report:
    """A run's results and findings. `command` repeats the run, once a selection is added to it."""

    target: str
    command: list[str]
    profile: Profile
    results: list[Result]
    findings: list[Finding] = field(default_factory=list)
    look_first: list[str] = field(default_factory=list)  # the numbered notes that have a cause
    blamed: dict[str, str] = field(default_factory=dict)  # a rule for each failed check's id
    traced: int = 0  # how many other failures are causes, or were shown to follow from one
    slight: int = 0  # how many are within the rounding of float32
    only: list[str] = field(default_factory=list)
    unexpected_outcomes: list[str] | None = None  # from the known failures, if there is such a file
    known: str = ""  # the path of that file
    known_failures: set[str] = field(default_factory=set)  # the ids of checks that fail as listed
    quick: bool = False
    source: Source = field(default_factory=Source)
    uses_reference: bool = False
    tolerance: float = TOLERANCE
    own_tokens: bool = False

    @property
    def verdict(self) -> str | None:
        return verdict(result.status for result in self.results)

    def exit_status(self, allow_partial: bool) -> int:
        """Return the exit status: by the known failures if there is such a file, or else by the
        verdict.
        """
        if self.verdict is not None and self.unexpected_outcomes is not None:
            return 1 if self.unexpected_outcomes else 0
        return exit_status(self.verdict, allow_partial)

    @property
    def by_rule(self) -> dict[str, list[str]]:
        """The statuses of each rule's checks.

        A failed generated one counts under the rule that is blamed.
        """
        statuses: dict[str, list[str]] = {}
        for result in self.results:
            check = result.check
            rule = check.rule if check.kind == "case" else self.blamed.get(check.id, check.rule)
            statuses.setdefault(rule, []).append(result.status)
        return statuses

    @property
    def by_note(self) -> dict[str, list[str]]:
        """The statuses of each numbered note's checks."""
        statuses: dict[str, list[str]] = {note: [] for note in pages()}
        for rule, own in self.by_rule.items():
            statuses[note_of(rule)] += own
        return statuses

    @property
    def failures(self) -> int:
        return sum(result.status == "fail" for result in self.results)

    @property
    def by_operation(self) -> dict[str, list[str]]:
        return {o: [r.status for r in self.results if r.check.operation == o] for o in OPERATIONS}

    @property
    def diagnoses(self) -> list[str]:
        """The names of the known mistakes that were found."""
        return [mistake.name for finding in self.findings for mistake in finding.mistakes]

    @property
    def write_next(self) -> str | None:
        """The first operation that is not wholly implemented. No operation needs a later one."""
        if self.source.is_lesson:
            return None
        missing = (
            name for name, statuses in self.by_operation.items() if "not-implemented" in statuses
        )
        return next(missing, None)

    @property
    def needs_as_lesson(self) -> bool:
        """Whether the target is in the lessons' style, and was not checked as such."""
        source = self.source
        return (
            self.verdict != "conforms" and not source.is_lesson and source.is_in_the_lessons_style
        )

    def repeat(self, finding: Finding) -> str:
        """Return a command that repeats a finding.

        One that needs earlier calls or luck needs the whole run.
        """
        is_deterministic = finding.determinism == "deterministic"
        only = [finding.broken.check.id] if is_deterministic else self.only
        flags = [f"--only={name}" for name in only]
        if self.known and finding.broken.check.id not in self.known_failures:
            flags.append(f"--known={self.known}")  # or it would show a known one
        return quoted([*self.command, *flags]) if self.command else ""
