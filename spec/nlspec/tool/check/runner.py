"""The runner: from options to results, and from results to a report."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from tqdm import tqdm

from nlspec.tool.check.diagnosis.examination import diagnose
from nlspec.tool.check.diagnosis.findings import Finding
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.reports.terminal import no_verdict_text
from nlspec.tool.check.targets.module import Module
from nlspec.tool.check.targets.program import Program
from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.operations import OPERATIONS
from nlspec.tool.core.requests import Target

from . import suite
from .definitions import Source
from .editions import checks_for
from .known import Known, is_related
from .options import Options
from .parallel import WORTH_A_POOL, results_in_parallel
from .results import Result, Run

EXCUSED = "they would only find a known failure again"


class Runner:
    """Runs the checks that some options select: all at once, or one at a time in any order.

    Making one finds all that is wrong with the options, and starts no process. `checks` are those
    to select from, which are the whole spec by default.
    """

    def __init__(self, options: Options, checks: list[Check] | None = None) -> None:
        self.options = options
        self.program = program_for(options)
        self.known = Known.read(options.known, options.encoding) if options.known else None
        if checks is None:
            checks = checks_for(options.fiction) if options.fiction else suite.all_checks()
        self.checks = suite.select(checks, options.only, options.strict, options.quick)
        self.target: Target = self.program or Module(options.target, options.tolerance)
        if options.in_process and options.is_named and not (options.as_lesson or options.python):
            self.target = Module.load(options.target, options.tolerance, options.encoding)
        self.run = Run(self.target, options.profile, self.checks, True, restarted=self.program)
        self.is_excusing = self.known is not None
        self.results: dict[str, Result] = {}  # the latest of each check, by its id
        self.trouble = ""  # why the target cannot be judged, once that is known

    @cached_property
    def source(self) -> Source:
        """The target's own file, to which a finding can point."""
        if self.program:
            return Source(self.program.file, self.program.is_lesson, self.options.encoding)
        file = getattr(self.options.target, "__file__", None)
        if not isinstance(file, str):
            return Source()
        path, folder = Path(file), Path.cwd()
        return Source(path.relative_to(folder) if path.is_relative_to(folder) else path)

    def perform(self, check: Check) -> Result:
        """Run one check, unless a known failure excuses it."""
        if self.is_excused(check):
            result = Result(check, "not-run", reason=EXCUSED)
        else:
            result = self.run.perform(check)
        self.results[check.id] = result
        return result

    def result_of(self, check: Check) -> Result:
        """Return a check's latest result, and run it if it has none yet."""
        return self.results.get(check.id) or self.perform(check)

    def is_excused(self, check: Check) -> bool:
        """Tell whether a generated check would only find a known failure again."""
        if not self.known or not self.is_excusing or check.fixed:
            return False
        return self.known.excuses(check, self.known_results(check))

    def known_results(self, check: Check) -> list[Result]:
        """Return the results of the known failures and gaps that bear on a generated check."""
        if not self.known or check.fixed:
            return []
        listed = [each for each in self.checks if self.known.expects(each)]
        return [self.result_of(each) for each in listed if is_related(each, check)]

    def unknown_entries(self) -> list[str]:
        """Describe each entry of the known failures that names no check."""
        return self.known.unknown_entries(suite.all_checks()) if self.known else []

    def perform_all(self, workers: int = 1, progress: bool = False) -> list[Result]:
        """Run every selected check, and return the results in the order of the checks."""
        self.run.thorough = self.is_excusing
        self.results.clear()
        hidden = None if progress else True  # None shows it on a terminal alone
        with tqdm(total=len(self.checks), unit=" checks", leave=False, disable=hidden) as bar:
            try:
                for result in self.each_result(workers):
                    self.results[result.check.id] = result
                    bar.update(len(self.results) - bar.n)
            finally:
                self.close()
        return [self.results[check.id] for check in self.checks]

    def each_result(self, workers: int) -> Iterator[Result]:
        """Yield the worked cases' results, which show what is missing, and then the others."""
        yield from (self.perform(check) for check in self.checks if check.kind == "case")
        others = [each for each in self.checks if each.kind != "case" and not self.is_excused(each)]
        self.run.planned = others
        shared = [each for each in others if each.id not in self.results]
        program = self.program
        may_share = program and not program.breaker.in_all and not self.options.one_process
        if program and may_share and workers > 1 and len(shared) >= WORTH_A_POOL:
            self.close()  # a forked worker would hold its pipes open
            ids = tuple(check.id for check in shared)
            options = replace(self.options, only=ids, known=None, in_process=False)
            new_run = partial(run_for, options, self.run.thorough)
            for result in results_in_parallel(shared, self.run, new_run, program.folder, workers):
                self.run.record(result)
                yield result
        yield from map(self.result_of, self.checks)

    def require_an_answer(self) -> None:
        """Raise UserError if the target implements none of the selected checks."""
        if not any(self.result_of(each).status in ("pass", "fail") for each in self.checks):
            raise UserError(no_verdict_text(self.report(list(self.results.values()))))

    def findings_around(self, failed: Result) -> list[Finding]:
        """Diagnose one failure, with the worked cases of its operation and those that it uses."""
        operations = {failed.check.operation, *OPERATIONS[failed.check.operation].upstream}
        cases = [each for each in self.checks if each.kind == "case" and each != failed.check]
        results = [self.result_of(case) for case in cases if case.operation in operations]
        try:
            return diagnose([*results, failed], self.target)
        finally:
            self.close()

    def report(self, results: list[Result], inquiring: bool = True) -> Report:
        """Diagnose the failures among some results, and return the report of them all."""
        self.close()
        findings = diagnose(results, self.program or self.target, inquiring)
        return Report(
            self.options.name,
            self.options.command_line(),
            self.options.profile,
            results,
            findings,
            only=list(self.options.only),
            unexpected_outcomes=self.known.unexpected_outcomes(results, suite.all_checks())
            if self.known
            else None,
            quick=self.options.quick,
            source=self.source,
            uses_reference=bool(self.program and self.program.uses_reference),
            tolerance=self.options.tolerance,
        )

    def close(self) -> None:
        """Stop the target's process, if one is running. A later check starts another."""
        self.run.target.reset()
        self.run.restarted.reset()


def run_for(options: Options, thorough: bool) -> Run:
    """Make the run of one worker."""
    run = Runner(options).run
    run.thorough = thorough
    return run


def program_for(options: Options) -> Program | None:
    """Return the target as a process of its own, or None for an object, which cannot be one."""
    if options.command is not None:
        return Program.from_shell(options.command, options.timeout, options.tolerance)
    if not options.is_named:
        return None
    return Program.from_python(
        options.target,
        options.python,
        options.timeout,
        options.as_lesson,
        options.tolerance,
        options.fiction,
        options.encoding,
    )
