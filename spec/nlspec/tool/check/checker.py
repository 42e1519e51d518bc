"""Performing one check on an implementation. Each of pytest's tests calls `Checker.run` once."""

import weakref
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

from nlspec.contract.operations import OPERATIONS, Variant
from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.shells import quoted, runnable

from . import suite
from .diagnosis import Finding, diagnose, variant_of
from .implementations.module import Module
from .implementations.program import Program
from .implementations.python import PythonProgram
from .known import Known, entry_for
from .laws import Lacking
from .options import Options
from .outcomes import Outcome
from .replies import Failure, Implementation
from .reports.findings import example_lines, failure_line, finding_data
from .results import Result
from .sender import Sender

MOST_CRASHES = 5  # checks in a row that may crash, before an operation is given up on
TELLTALE_NAMES = {"rng", "build_note", "measure", "p_copy"}  # of code in the lessons' style

# From the id of the running check and a name to select, or "" for all, the command to repeat.
Repeat = Callable[[str, str], str]


def implementation_for(options: Options) -> Implementation:
    if options.command is not None:
        return Program.from_command(options.command, options.seconds)
    return Module(options) if options.is_in_process else PythonProgram(options)


class Checker:
    """The selected checks and the implementation, with what must be remembered between checks."""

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
        only = [name] if name else self.options.only
        command = runnable(self.options.command_line())
        return quoted([*command, *(f"--only={each}" for each in only)])

    def run(self, check: Check) -> Result:
        """Perform a check. If the implementation cannot be judged at all, the result says why."""
        __tracebackhide__ = True
        result = Result(check.id, check.operation)
        try:
            if check.operation in self.sender.given_up:
                raise NotRun(f"{check.operation} hung or kept crashing")
            for name in check.also_calls:
                if name not in self.operations:
                    raise Lacking(name, "is not selected")
                if name in self.sender.given_up:
                    raise Lacking(name, "hung or kept crashing")
            if not self.error:
                is_explained = any(x.operation in check.operations for x, _ in self.explained)
                shrink = self.options.diagnose and not is_explained
                self.conclude(check, self.sender.outcome_of(check, shrink), result)
        except Lacking as reason:
            result.message, result.stopped_by = str(reason), reason.operation
        except NotRun as reason:
            result.message = str(reason)
        except UserError as error:
            result.status, self.error = "not-run", str(error)
        result.error, result.uses_reference = self.error, self.implementation.uses_reference
        return result

    def conclude(self, check: Check, outcome: Outcome, result: Result) -> None:
        """Fill in the result of a check from its outcome."""
        options, failure = self.options, outcome.failure or outcome.varying_tie
        if failure and (culprit := failure.call.request.operation) in check.also_calls:
            check = replace(check, operation=culprit)  # The failure counts against that operation.
            result.operation = result.stopped_by = culprit
        result.status = "fail" if failure else "not-implemented" if outcome.missing else "pass"
        result.remark, result.is_cut_short = outcome.caveat, outcome.is_cut_short
        if self.known:
            result.is_listed = bool(self.known.entry(check))
            result.unexpected = self.known.unexpected(check, outcome)
            result.is_known = result.status != "pass" and not result.unexpected
        if options.write_known and (line := entry_for(check, outcome)):
            example = example_lines(outcome.failure) if outcome.failure else []
            result.entry = [line.word, line.name, line.detail, *example]
        is_counted = outcome.crashes and not result.is_known and not options.write_known
        self.crashes[check.operation] = self.crashes[check.operation] + 1 if is_counted else 0
        if outcome.is_cut_short or self.crashes[check.operation] >= MOST_CRASHES:
            self.sender.given_up.add(check.operation)
        if options.command is not None and isinstance(self.implementation, Program):
            result.longest_answered = self.implementation.longest_answered
            result.unanswered_size = failure.size if failure and outcome.errors else 0
        if failure:
            result.message, self.exception = failure_line(failure), failure.reply.exception
            if not result.is_known:
                self.explain(check, failure, result)
        elif outcome.missing:
            result.message = f"{check.operation} is not implemented, or not for this input."
        if result.status != "pass":
            result.remark = result.remark or self.naming_hint(check.operation)

    def explain(self, check: Check, failure: Failure, result: Result) -> None:
        """Add a finding to the result, if this is the first failure of its variant."""
        is_secondary = check.strict or result.is_listed
        key = variant_of(check, failure), is_secondary
        if key not in self.explained:
            self.explained.add(key)
            finding = Finding(check, failure)
            if self.options.diagnose:
                diagnose(finding, self.sender)
            # One check may not be enough to repeat a failure that needs luck or earlier calls.
            name = check.operation if finding.varies else finding.check.id
            repeat = self.repeat(check.id, "" if finding.keeps_state else name)
            result.finding = finding_data(finding, self.sender, repeat)

    def naming_hint(self, operation: str) -> str:
        """Point out a function whose name is nearly an operation's, or names from the lessons."""
        others = self.implementation.definitions.keys() - OPERATIONS.keys()
        if self.options.as_lesson:
            return ""
        if len(others & TELLTALE_NAMES) > 1 and "corpus" not in self.implementation.definitions:
            return "It seems to be written in the lessons' own style. Check it with --as-lesson."
        close = get_close_matches(operation, others, 1, cutoff=0.85)
        if close and operation not in self.implementation.definitions:
            return f"It defines {close[0]}. If that is meant to be {operation}, rename it."
        return ""
