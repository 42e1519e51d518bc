"""The runner: from options to results, and from results to a report."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import count

from nlspec.tool.check.altered import unaltered
from nlspec.tool.check.diagnosis.determinism import rests_on_a_tie
from nlspec.tool.check.diagnosis.diagnosis import Diagnosis
from nlspec.tool.check.diagnosis.findings import look_first
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.reports.terminal import no_verdict_text
from nlspec.tool.check.targets.program import Program
from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import require_outputs
from nlspec.tool.core.pages import cases_of
from nlspec.tool.core.progress import Progress
from nlspec.tool.core.targets import Target

from . import suite
from .cache import prepare_ahead, stop_preparing_ahead
from .definitions import Source
from .known import KNOWN_FILE, LEFT_OUT, Known
from .named_targets import program_of_module, target_for
from .options import Options
from .own_tokens import TOKENIZE
from .parallel import WORTH_A_POOL, results_in_parallel
from .results import Result
from .sender import Sender, run_in_fresh_processes
from .suite import checks_for

NO_FILE = "an object cannot be restarted (give its module instead)"
NOT_FROM_ITS_FILE = "the module does not work from its file alone, so it cannot be restarted"


class Runner:
    """Runs the checks that some options select: all at once, or one at a time in any order.

    Making one fixes its settings, finds all that is wrong with them, and starts no process.
    `checks` are those to select from, which are the whole spec by default. `target` takes the
    place of the one in the options. Without `inquiring`, no mistake is named and no input reduced.
    """

    def __init__(
        self,
        options: Options,
        checks: list[Check] | None = None,
        target: Target | None = None,
        inquiring: bool = True,
    ) -> None:
        self.options = options
        if checks is None:
            checks = checks_for(options.fiction) if options.fiction else suite.all_checks()
        self.spec = [x for x in checks if not (options.own_tokens and x.operation == TOKENIZE.name)]
        self.checks = suite.select(
            checks, options.only, options.strict, options.quick, options.own_tokens
        )
        self.known = Known.read(options.known, options.encoding) if options.known else None
        if options.write_known:  # refuse now a file that could not be written at the end
            Known.read_or_start(options.write_known, options.encoding)
            require_outputs([(options.write_known, KNOWN_FILE)], [])
        self.target = target or target_for(options)
        self.program = self.target if isinstance(self.target, Program) else None
        self.sender = Sender(options, self.target, self.known, self.upcoming)
        self.diagnosis = self.diagnosis_of(known=False, inquiring=inquiring)
        # For a module in this process, the runner of its file, which can be restarted.
        program = None if self.target.can_restart else program_of_module(options)
        self.from_file = Runner(options, checks, program, inquiring) if program else None
        self.results: dict[Check, Result] = {}  # the latest of each
        self.trouble = ""  # why the target cannot be judged, once that is known
        self.hash_seeds = count(1)

    @cached_property
    def source(self) -> Source:
        """The target's own file, to which a finding can point."""
        if self.from_file:
            return self.from_file.source
        if self.program:
            return Source(self.program.file, self.program.is_lesson, self.options.encoding)
        return Source()

    # One check

    def result_of(self, check: Check) -> Result:
        """Return a check's latest result, and run it if it has none yet."""
        return self.results.get(check) or self.perform(check)

    def perform(self, check: Check) -> Result:
        """Run one check. Raise UserError if the target cannot be judged at all."""
        if self.trouble:
            raise UserError(self.trouble)
        if not self.results:
            prepare_ahead(self.upcoming(), self.options.profile)
        try:
            if self.sender.own_tokens:
                self.sender.own_tokens.require_it_works()
            with unaltered():  # a diagnosis may be asking
                self.results[check] = self.result_without_running(check) or self.run(check)
        except UserError as error:
            self.trouble = str(error)
            raise
        except BaseException:  # as from pytest-timeout, with a reply still to come
            self.close()
            raise
        return self.results[check]

    def result_without_running(self, check: Check) -> Result | None:
        """Return the result of a check that need not be run, or None.

        It rests on other checks, which are run for it if need be, selected or not.
        """
        if self.is_left_out(check):
            return Result(check, "not-run", reason=LEFT_OUT)
        if check.kind == "case" or check.is_on_the_published:
            return None
        for case in cases_of(check.operation):  # no input is generated for what answers no case
            is_new = case not in self.results
            result = self.result_of(case)
            if is_new and result.wrong and result.wrong.timed_out:
                return replace(result, check=check)  # it will not be asked again
            if result.status != "not-implemented":
                return None
        return Result(check, "not-implemented")

    def run(self, check: Check) -> Result:
        """Put a check to the target. The first check of restarts runs all that are selected."""
        if check.kind != "restarts":
            result = self.sender.send(check)
            return replace(result, varies=True) if self.varies(result) else result
        if not self.target.can_restart:
            return self.run_from_file(check)
        others = [each for each in self.checks if each.kind == "restarts" and each != check]
        sharing = [each for each in others if not self.result_without_running(each)]
        calls = {each: self.sender.calls_of(each) for each in [check, *sharing]}
        for result in run_in_fresh_processes(calls, self.sender.recorder, self.options.profile):
            self.results[result.check] = result
        return self.results[check]

    def upcoming(self) -> Iterator[Check]:
        """Yield the checks that are yet to run, but for those of operations that seem missing."""
        statuses = defaultdict(set)
        for check, result in self.results.items():
            statuses[check.operation].add(result.status)
        for check in self.checks:
            is_missing = statuses[check.operation] == {"not-implemented"}
            if check not in self.results and (check.is_on_the_published or not is_missing):
                yield check

    def run_from_file(self, check: Check) -> Result:
        """Run a check of restarts on the file of a module, if the file alone gives answers."""
        if not self.from_file:
            return Result(check, "not-run", reason=NO_FILE)
        with suppress(UserError):  # it does not load
            there = self.from_file.result_of(check)
            if there.status == "pass" or (there.wrong and there.wrong.at):
                return there
        here = self.sender.send(check)
        return Result(check, "not-run", reason=NOT_FROM_ITS_FILE) if here.status == "pass" else here

    # Known failures

    def is_left_out(self, check: Check) -> bool:
        """Tell whether a check could not tell a known failure from a new one.

        A worked case or a table can, unless that failure varies, and so may come and go in it.
        """
        if not self.known or self.options.write_known or self.sender.recorded(check):
            return False
        if not check.fixed:
            return self.known.leaves_out(check, self.spec, self.result_of)
        if not self.known.may_vary(check):
            return False
        is_listed = self.known.expects(check) == "fails"
        return is_listed or any(map(rests_on_a_tie, self.sender.calls_of(check)))

    def varies(self, result: Result) -> bool:
        """Tell whether a failure that is to be recorded comes out otherwise in a fresh process.

        With no fresh process to be had, a wrong tie is taken to follow the hash seed.
        """
        if not (self.options.write_known and result.wrong and result.outcomes):
            return False
        other = self.from_file or self
        if other.target.can_restart:
            other.sender.recorder.restart(next(self.hash_seeds))
            with suppress(UserError):  # the module's file does not load
                return other.sender.send(result.check).outcomes != result.outcomes
        return result.check.is_of_ties or self.sender.send(result.check).outcomes != result.outcomes

    def is_known(self, result: Result) -> bool:
        return bool(self.known and self.known.accepts(result))

    def diagnosis_of(self, known: bool, inquiring: bool) -> Diagnosis:
        """Make a diagnosis of the known failures, or of the others, so that neither hides any."""

        def result_of(check: Check) -> Result:
            result = self.result_of(check)
            is_other = result.wrong and self.is_known(result) != known
            return Result(check, "not-run") if is_other else result

        return Diagnosis(self.checks, result_of, self.target, inquiring)

    def unexpected_outcome(self, result: Result) -> str | None:
        """Say how a result is not as the known failures say, or return None."""
        if not self.known:
            return None
        return self.known.departure(result, self.spec, self.result_of)

    def unknown_entries(self) -> list[str]:
        """Describe each entry of the known failures that names no check."""
        return self.known.unknown_entries(suite.all_checks()) if self.known else []

    # All checks

    def perform_all(self, workers: int = 1, progress: bool = False) -> list[Result]:
        """Run every selected check, and return the results in the order of the checks."""
        hidden = None if progress else True  # None shows it on a terminal alone
        with Progress(total=len(self.checks), unit=" checks", leave=False, disable=hidden) as bar:
            try:
                for result in self.each_result(workers):
                    self.results[result.check] = result
                    bar.update(min(len(self.results), len(self.checks)) - bar.n)
            finally:
                self.close()
        return [self.results[check] for check in self.checks]

    def each_result(self, workers: int) -> Iterator[Result]:
        """Yield the worked cases' results, which show what is missing, and then the others."""
        yield from (self.result_of(check) for check in self.checks if check.kind == "case")
        yield from filter(None, map(self.result_without_running, self.checks))
        shared = [check for check in self.checks if check not in self.results]
        program = self.program
        may_share = program and not program.breaker.in_all and not self.options.one_process
        if program and may_share and workers > 1 and len(shared) >= WORTH_A_POOL:
            self.close()  # a forked worker would hold its pipes open
            stop_preparing_ahead()  # each worker has a preparer of its own
            options = replace(self.options, only=tuple(check.id for check in shared))
            new_runner = partial(Runner, options)
            yield from results_in_parallel(shared, new_runner, program.folder, workers)
        yield from map(self.result_of, self.checks)

    def require_an_answer(self) -> None:
        """Raise UserError if the target answers none of the selected checks."""
        if not any(self.result_of(each).status in ("pass", "fail") for each in self.checks):
            results = [self.results[check] for check in self.checks]
            self.trouble = no_verdict_text(self.bare_report(results))
            raise UserError(self.trouble)

    def bare_report(self, results: list[Result]) -> Report:
        """Return a report of some results, with no diagnosis."""
        return Report(
            self.options.name,
            self.options.command_line(),
            self.options.profile,
            results,
            only=list(self.options.only),
            known=str(self.options.known or ""),
            quick=self.options.quick,
            source=self.source,
            uses_reference=bool(self.program and self.program.uses_reference),
            tolerance=self.options.tolerance,
            own_tokens=self.options.own_tokens,
        )

    def report(self) -> Report:
        """Diagnose the failures, and return the report of all selected checks."""
        with closing(self), self.sender.reference():
            results = [self.result_of(check) for check in self.checks]
            findings = self.diagnosis.findings()
            if self.known:
                findings += self.diagnosis_of(True, self.diagnosis.inquiring).findings()
            unexpected = [*self.unknown_entries(), *map(self.unexpected_outcome, results)]
            failed = [result for result in results if result.wrong and not self.is_known(result)]
            traced = sum(bool(self.diagnosis.causes_of(result)) for result in failed)
        return replace(
            self.bare_report(results),
            findings=findings,
            known_failures={result.check.id for result in results if self.is_known(result)},
            look_first=look_first(findings),
            blamed={name: finding.rule for finding in findings for name in finding.broken.failed},
            traced=traced,
            slight=sum(bool(result.wrong and result.wrong.is_slight) for result in results),
            unexpected_outcomes=[*dict.fromkeys(filter(None, unexpected))] if self.known else None,
        )

    def close(self) -> None:
        """Stop the target's process, if one is running. A later check starts another."""
        self.sender.recorder.reset()
        if self.from_file:
            self.from_file.close()
