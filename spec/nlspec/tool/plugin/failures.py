"""What a failed check says under pytest: the command's finding, or a single line."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from typing import Any

import pytest

from nlspec.tool.check.diagnosis.diagnosis import Diagnosis
from nlspec.tool.check.diagnosis.findings import Finding, precedence, variant_of
from nlspec.tool.check.reports.findings import failure_line, failure_text, finding_text, labelled
from nlspec.tool.check.results import Result, Status
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.checks import Check, WrongReply
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.pages import note_of

# From the id of the check that is running, the command that runs another, or with "" all.
Repeat = Callable[[str, str], str]


@dataclass
class Record:
    """How one check's test ended. It is plain data, since xdist sends it to the controller."""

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
    causes: list[str] = field(default_factory=list)  # the checks of the findings behind it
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


class Failures:
    """Words the failures of one runner's tests, and fills in their records."""

    def __init__(self, runner: Runner, repeat: Repeat) -> None:
        self.runner, self.repeat = runner, repeat
        self.shown = FirstFailures()

    def of_trouble(self, trouble: str, record: Record) -> str:
        """Word why the target cannot be judged at all."""
        record.status, record.trouble, record.variant = "not-run", trouble, "the whole target"
        record.line = "nlspec: the target cannot be judged. Its first failure says why."
        return self.shown.later_line(record) or f"nlspec: {trouble}"

    def of_wrong_reply(self, result: Result, record: Record) -> str:
        """Word a wrong reply. One that is known, or about to be recorded, is not diagnosed."""
        check, wrong = result.check, result.wrong
        assert wrong
        record.is_slight = wrong.is_slight
        if self.runner.options.write_known or self.runner.is_known(result):
            if record.unexpected:  # no one call is new, so none is shown
                return f"{self.runner.options.known}: {record.unexpected}"
            return failure_text(check, wrong, self.runner.source)
        try:
            # What a target in this process prints during the experiments would bury the finding.
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                return self.diagnosed(result, wrong, record)
        except pytest.fail.Exception as stopped:  # by pytest-timeout
            self.shown.forget(record)
            record.line = ""
            hint = labelled("hint", f"Its diagnosis was cut short: {stopped}")
            return f"{failure_text(check, wrong, self.runner.source)}\n{hint}"

    def diagnosed(self, result: Result, wrong: WrongReply, record: Record) -> str:
        """Trace a failure to its causes. Show them if it is their first, and else return a line."""
        check, variant = result.check, variant_of(result.check, wrong)
        diagnosis, causes = self.runner.diagnosis, []
        if is_worth_repeating(wrong):
            diagnosis = self.diagnosis_for(check, wrong)
            causes, home = diagnosis.causes_of(result), diagnosis.home_of(result)
            record.blamed = home.rule if home else ""
            record.look_first = ranked(causes or diagnosis.findings_in(variant))
        record.variant = str(variant)
        record.causes = [finding.broken.check.id for finding in causes]
        record.line = failure_line(check, wrong, in_detail=not causes)
        if line := self.shown.later_line(record):
            return line
        if not causes:  # it gets the finding that it would get as the only check of a run
            inquiring = diagnosis.inquiring and is_worth_repeating(wrong)
            causes = Diagnosis([check], lambda _: result, diagnosis.target, inquiring).findings()
        record.look_first = record.look_first or ranked(causes)
        return self.whole_text(check, wrong, causes, record)

    def diagnosis_for(self, check: Check, wrong: WrongReply) -> Diagnosis:
        """Return the diagnosis of a module's file if that fails alike, and else the target's own.

        A file can be restarted and timed, so its findings are those of the command.
        """
        if from_file := self.runner.from_file:
            with suppress(UserError):  # it does not load
                findings = from_file.diagnosis.findings_in(variant_of(check, wrong))
                there = from_file.result_of(check).wrong
                is_alike = there and there.actual == wrong.actual
                if is_alike or any(x.determinism != "deterministic" for x in findings):
                    return from_file.diagnosis
        return self.runner.diagnosis

    def whole_text(
        self, check: Check, wrong: WrongReply, findings: list[Finding], record: Record
    ) -> str:
        """Write a failure's findings, after its own call if it is not their example."""
        options, blocks = self.runner.options, []
        if all(finding.broken.check != check for finding in findings):
            own = failure_text(check, wrong, self.runner.source, with_calculation=False)
            blocks.append(
                f"{own}\n{labelled('cause', 'An experiment traced this failure to the one below.')}"
            )
        for finding in findings:
            is_deterministic = finding.determinism == "deterministic"
            repeat = self.repeat(check.id, finding.broken.check.id if is_deterministic else "")
            blocks.append(finding_text(finding, repeat, self.runner.source))
        lines = ["\n\n".join(blocks)]
        if isinstance(wrong.exception, Warning):
            lines.append(
                labelled("hint", "This is a warning, which your pytest treats as an error.")
            )
        if options.deep and not check.fixed:
            lines.append(labelled("seed", f"for the same input, give seed={options.seed}"))
        if record.unexpected:
            lines.append(f"\n{options.known}: {record.unexpected}")
        return "\n".join(lines)


def is_worth_repeating(wrong: WrongReply) -> bool:
    """Tell whether to ask again: not after a time-out, ours or pytest-timeout's, or a warning."""
    was_stopped = wrong.timed_out or not isinstance(wrong.exception, Exception | None)
    return not was_stopped and not isinstance(wrong.exception, Warning)


def ranked(findings: list[Finding]) -> list[tuple[Any, str]]:
    """List the numbered note of each cause, after the key by which the command orders them."""
    return [
        (precedence(finding.broken), note_of(finding.rule)) for finding in findings if finding.cause
    ]
