"""Running one check on an implementation. Each of pytest's tests calls `Checker.run` once."""

import weakref
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from nlspec.contract.operations import Variant
from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.shells import runnable

from . import suite
from .diagnosis.experiments import KEEPS_STATE, VARIES, Finding, diagnose
from .diagnosis.hints import naming_hint
from .implementations.module import Module
from .implementations.program import Program
from .implementations.python import PythonProgram
from .known import Known, entry_for
from .laws import Unavailable
from .options import Options
from .outcomes import Outcome
from .replies import Implementation
from .reports.findings import example_lines, failure_line, finding_data
from .results import Result
from .sender import Sender

MOST_CRASHES = 5  # checks in a row that may crash, before we give up on their operation

# It gets the id of the running check and a name to select, or "" for the whole selection.
# It returns a command that repeats the run.
Repeat = Callable[[str, str], str]


def implementation_for(options: Options) -> Implementation:
    if options.command is not None:
        return Program.from_command(options.command, options.seconds)
    return Module(options) if options.is_in_process else PythonProgram(options)


class Checker:
    """The selected checks and the implementation, with what is remembered between checks."""

    def __init__(
        self,
        options: Options,
        repeat: Repeat | None = None,
        checks: list[Check] | None = None,
        implementation: Implementation | None = None,
    ) -> None:
        self.options, self.repeat = options, repeat or self.repeat_command
        self.checks = suite.selected_by(options) if checks is None else checks
        self.operations = suite.selected_operations(self.checks, options)
        self.known = Known.read(options.known, options) if options.known else None
        self.implementation = implementation or implementation_for(options)
        self.sender = Sender(options, self.implementation, self.checks, self.known)
        self.crashes: Counter[str] = Counter()  # by operation
        self.explained: set[tuple[Variant, bool]] = set()
        self.error = ""
        self.exception: BaseException | None = None  # behind the last failure, for a debugger
        weakref.finalize(self, self.implementation.close)  # at the latest, when Python exits

    def repeat_command(self, running: str, name: str) -> str:
        only = [f"--only={each}" for each in ([name] if name else self.options.only)]
        return runnable(self.options.command_line() + only)

    def run(self, check: Check) -> Result:
        """Run a check. If the implementation cannot be checked at all, the result says why."""
        __tracebackhide__ = True
        result = Result(check.id, check.operation)
        try:
            self.require_available(check)
            if not self.error:
                # Shrinking a law's example is worth its time only if that will be shown.
                is_explained = any(x.operation in check.operations for x, _ in self.explained)
                shrink = self.options.diagnose and not (is_explained or self.options.write_known)
                self.fill_in(result, check, self.sender.outcome_of(check, shrink))
        except Unavailable as reason:
            result.message, result.stopped_by = str(reason), reason.operation
        except NotRun as reason:
            result.message = str(reason)
        except UserError as error:
            result.status, self.error = "not-run", str(error)
        result.error, result.uses_reference = self.error, self.implementation.uses_reference
        return result

    def require_available(self, check: Check) -> None:
        if check.operation in self.sender.given_up:
            raise NotRun(f"{check.operation} hung or kept crashing")
        for name in check.also_calls:
            if name not in self.operations or name in self.sender.given_up:
                raise Unavailable(name)

    def fill_in(self, result: Result, check: Check, outcome: Outcome) -> None:
        failure = outcome.failure or outcome.varying_tie
        if failure and (culprit := failure.call.request.operation) in check.also_calls:
            check = replace(check, operation=culprit)  # The failure counts against that operation.
            result.operation = result.stopped_by = culprit
        result.status = "fail" if failure else "not-implemented" if outcome.missing else "pass"
        result.remark, result.is_cut_short = outcome.remark, outcome.is_cut_short
        self.compare_with_known(result, check, outcome)
        is_crash = outcome.crashes and not result.is_known and not self.options.write_known
        self.crashes[check.operation] = self.crashes[check.operation] + 1 if is_crash else 0
        if outcome.is_cut_short or self.crashes[check.operation] >= MOST_CRASHES:
            self.sender.given_up.add(check.operation)
        if failure:
            result.message, self.exception = failure_line(failure), failure.reply.exception
            self.explain(result, Finding(check, failure))
        elif outcome.missing:
            result.message = f"{check.operation} is not implemented, at least for this input."
        if result.status != "pass" and not result.remark and not self.options.as_lesson:
            result.remark = naming_hint(check.operation, self.implementation.definitions)

    def compare_with_known(self, result: Result, check: Check, outcome: Outcome) -> None:
        if self.known:
            result.is_listed = bool(self.known.entry(check))
            result.unexpected = self.known.unexpected(check, outcome)
            result.is_known = result.status != "pass" and not result.unexpected
        if self.options.write_known and (line := entry_for(check, outcome)):
            line.example = example_lines(outcome.failure) if outcome.failure else []
            result.entry = vars(line)
            result.is_known |= self.options.accept_recorded

    def explain(self, result: Result, finding: Finding) -> None:
        """Add a finding to the result, if this is the first new failure of its variant."""
        check = finding.check
        key = finding.variant, check.strict or result.is_listed
        if result.is_known or key in self.explained:
            return
        self.explained.add(key)
        if self.options.diagnose:
            diagnose(finding, self.sender)
        # One check may not be enough to repeat a failure that needs luck or earlier calls.
        name = check.operation if finding.hint == VARIES else finding.check.id
        repeat = self.repeat(check.id, "" if finding.hint == KEEPS_STATE else name)
        result.finding = finding_data(finding, self.sender, repeat)
