"""`nlspec check`."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nlspec import DEFAULT_TIMEOUT
from nlspec.tool.basics.display import plain
from nlspec.tool.basics.errors import UserError
from nlspec.tool.basics.files import is_stream, require_outputs, write
from nlspec.tool.basics.machine import cores
from nlspec.tool.checking import suite
from nlspec.tool.checking.known import KNOWN_FILE, Known
from nlspec.tool.checking.whole import run_checks
from nlspec.tool.diagnosis.examination import diagnose
from nlspec.tool.model.checks import Check, Effort
from nlspec.tool.readers.definitions import Source
from nlspec.tool.reports.export import JSON_REPORT, JUNIT_REPORT, json_text, junit_text
from nlspec.tool.reports.report import Report
from nlspec.tool.reports.terminal import report_text
from nlspec.tool.targets.program import AS_LESSON, Program


def chosen_target(options: Namespace) -> tuple[Program, list[str]]:
    """The target, and the arguments that name it."""
    if (options.target is None) == (options.cmd is None):
        raise UserError(
            'give one target: `nlspec check impl.py` or `nlspec check --cmd "node impl.js"`.'
        )
    if options.cmd is None:
        python = ["--python", options.python] if options.python else []
        style = ["--as-lesson"] if options.as_lesson else []
        program = Program.from_python(
            options.target, options.python, options.timeout, options.as_lesson
        )
        return program, [options.target, *style, *python]
    if options.python:
        raise UserError("--python goes with a Python file or module. Put it in the --cmd instead.")
    if options.as_lesson:
        raise UserError("--as-lesson goes with a file of Python code, not with --cmd.")
    return Program.from_shell(options.cmd, options.timeout), ["--cmd", options.cmd]


def repeating_flags(options: Namespace, effort: Effort) -> list[str]:
    """The flags, besides the target and the selection, that make the same run again."""
    flags = ["--strict"] if options.strict else []
    flags += effort.flags
    if options.one_process:
        flags.append("--one-process")
    if options.timeout != DEFAULT_TIMEOUT:
        flags.append(f"--timeout={options.timeout:g}")
    return flags


def require_writable(options: Namespace, target: Program) -> None:
    source = [Path(word) for word in target.command]
    reports = [(options.json, JSON_REPORT), (options.junit_xml, JUNIT_REPORT)]
    require_outputs(reports, [*source, options.known, options.write_known])
    require_outputs([(options.write_known, KNOWN_FILE)], source)


def check(options: Namespace) -> int:
    options.target = next(iter(options.targets), None)
    options.cmd = next(iter(options.cmd), None)
    withdraw_reports(options.json, options.junit_xml, "the run did not finish")
    try:
        plan = planned(options)
    except UserError as error:
        withdraw_reports(options.json, options.junit_xml, str(error))
        raise
    return carry_out(plan, options)


@dataclass(frozen=True)
class Plan:
    target: Program
    checks: list[Check]
    report: Report  # with no results yet
    known: Known | None
    record: Known | None  # the file to write, as it is now


def planned(options: Namespace) -> Plan:
    """All that can be wrong with the command is found here, before the target is started."""
    if options.quick and options.deep:
        raise UserError("give --quick or --deep, not both.")
    target, naming_flags = chosen_target(options)
    known = Known.read(options.known) if options.known else None
    record = Known.read_or_start(options.write_known) if options.write_known else None
    require_writable(options, target)
    checks = suite.select(suite.all_checks(), options.only, options.strict, options.quick)
    effort = Effort.chosen(options.seed, options.deep)
    command = ["nlspec", "check", *naming_flags, *repeating_flags(options, effort)]
    source = Source(target.file, target.is_lesson)
    report = Report(
        target.name, command, effort, [], [], options.only, quick=options.quick, source=source
    )
    return Plan(target, checks, report, known, record)


def carry_out(plan: Plan, options: Namespace) -> int:
    report, known, record, every = plan.report, plan.known, plan.record, suite.all_checks()
    try:
        excusing = None if record else known  # a record is made of everything
        report = filled(plan, excusing, options.one_process)
        require_verdict(report)
    except UserError as error:
        export(options, report, None, str(error))
        raise
    if known:
        report = replace(report, departures=known.departures(report.results, every))

    export(options, report, known)
    try:
        if record:  # before anything is printed, since nobody may be listening
            record.rewrite(options.write_known, report.results, every)
    finally:
        print(report_text(report))
    if record:
        print(f"\nWrote today's failures and gaps to {plain(str(options.write_known))}.")
    return report.exit_status(options.allow_partial)


def filled(plan: Plan, known: Known | None, one_process: bool) -> Report:
    target = plan.target
    results = run_checks(
        target, plan.checks, plan.report.effort, known, 1 if one_process else cores()
    )
    try:
        findings = diagnose(results, target)
    finally:
        target.reset()
    return replace(
        plan.report, results=results, findings=findings, uses_reference=target.uses_reference
    )


def require_verdict(report: Report) -> None:
    if report.verdict is None:
        what = "none of the selected checks" if report.only else "nothing"
        cure = (
            "Operations go by the names that `nlspec show` lists, and `nlspec init` writes a "
            "starter."
        )
        if report.source.is_lesson:
            cure = "A lesson's code has names such as `rng`, `build_note`, `overlap` and `measure`."
        elif report.needs_as_lesson:
            cure = AS_LESSON
        raise UserError(f"{report.target} implements {what}. {cure}")


def export(
    options: Namespace, report: Report, known: Known | None, error: str | None = None
) -> None:
    if options.json:
        write(options.json, json_text(report, error), JSON_REPORT)
    if options.junit_xml:
        expected = {
            r.check.id for r in report.results if known and known.expects(r.check) == "fails"
        }
        write(options.junit_xml, junit_text(report, expected, error), JUNIT_REPORT)


def withdraw_reports(json: Path | None, junit: Path | None, reason: str) -> None:
    """So that an earlier run's verdict is not taken for this one's. No other file is touched."""
    nothing = Report("", [], Effort(), [], [])
    for path, kind, text in (
        (json, JSON_REPORT, json_text(nothing, reason)),
        (junit, JUNIT_REPORT, junit_text(nothing, set(), reason)),
    ):
        with suppress(OSError, UserError):
            if path and not is_stream(path) and kind.is_content_of(path):
                write(path, text, kind)
