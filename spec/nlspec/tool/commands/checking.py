"""`nlspec check`."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nlspec.tool.basics.display import plain, plain_lines
from nlspec.tool.basics.errors import UserError
from nlspec.tool.basics.files import is_stream, require_outputs, write
from nlspec.tool.basics.machine import cores
from nlspec.tool.basics.shells import expanded
from nlspec.tool.checking import suite
from nlspec.tool.checking.known import KNOWN_FILE, Known
from nlspec.tool.checking.whole import run_checks
from nlspec.tool.diagnosis.examination import diagnose
from nlspec.tool.model.checks import Check, Effort
from nlspec.tool.model.compare import TOLERANCE
from nlspec.tool.readers.definitions import Source
from nlspec.tool.reports.classes import Entry
from nlspec.tool.reports.export import JSON_REPORT, JUNIT_REPORT, json_data, json_text, junit_text
from nlspec.tool.reports.report import Report
from nlspec.tool.reports.terminal import misspelt_names, report_text
from nlspec.tool.targets.program import AS_LESSON, Program

from .classes import check_class, require_class_outputs, write_class_files
from .repeating import naming_flags, repeating_flags


def chosen_target(options: Namespace) -> Program:
    tolerance = options.tolerance or TOLERANCE
    if options.cmd:
        return Program.from_shell(options.cmd[0], options.timeout, tolerance)
    return Program.from_python(
        options.targets[0], options.python, options.timeout, options.as_lesson, tolerance
    )


def require_sense(options: Namespace) -> None:
    # One of each is most likely a command that has lost its quotes.
    if (len(options.targets), len(options.cmd)) in ((0, 0), (1, 1)):
        raise UserError(
            'give one target: `nlspec check impl.py` or `nlspec check --cmd "node impl.js"`. '
            "To compare, give several files, or several commands."
        )
    if options.quick and options.deep:
        raise UserError("give --quick or --deep, not both.")
    if options.python and not options.targets:
        raise UserError("--python goes with a Python file or module. Put it in the --cmd instead.")
    if options.as_lesson and not options.targets:
        raise UserError("--as-lesson goes with a file of Python code, not with --cmd.")


def require_writable(options: Namespace, target: Program) -> None:
    source = [Path(word) for word in target.command]
    reports = [(options.json, JSON_REPORT), (options.junit_xml, JUNIT_REPORT)]
    inputs = [*source, options.known, options.write_known]
    require_class_outputs(options, [target.name], reports, inputs)
    require_outputs([(options.write_known, KNOWN_FILE)], source)


def check(options: Namespace) -> int:
    options.targets = expanded(options.targets)
    withdraw_reports(options.json, options.junit_xml, "the run did not finish")
    try:
        require_sense(options)
        if len(options.targets) + len(options.cmd) > 1:
            return check_class(options)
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
    target = chosen_target(options)
    known = Known.read(options.known) if options.known else None
    record = Known.read_or_start(options.write_known) if options.write_known else None
    require_writable(options, target)
    checks = suite.select(suite.all_checks(), options.only, options.strict, options.quick)
    effort = Effort.chosen(options.seed, options.deep)
    [naming] = naming_flags(options)
    command = ["nlspec", "check", *naming, *repeating_flags(options, effort)]
    source = Source(target.file, target.is_lesson)
    report = Report(
        target.name,
        command,
        effort,
        [],
        [],
        options.only,
        quick=options.quick,
        source=source,
        tolerance=target.tolerance,
    )
    return Plan(target, checks, report, known, record)


def carry_out(plan: Plan, options: Namespace) -> int:
    report, known, record, every = plan.report, plan.known, plan.record, suite.all_checks()
    try:
        excusing = None if record else known  # a record is made of everything
        report = filled(plan, excusing, 1 if options.one_process else options.workers or cores())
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


def filled(plan: Plan, known: Known | None, workers: int) -> Report:
    target = plan.target
    results = run_checks(target, plan.checks, plan.report.effort, known, workers)
    findings = diagnose(results, target)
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
        elif misspelt := misspelt_names(report):
            cure = " ".join(misspelt)
        raise UserError(f"{report.target} implements {what}. {cure}")


def export(
    options: Namespace, report: Report, known: Known | None, error: str | None = None
) -> None:
    if options.json:
        write(options.json, json_text(report, error), JSON_REPORT)
    if options.csv or options.reports:
        text = plain_lines(error) if error else report_text(report, colour=False)
        write_class_files(options, [Entry(report.target, json_data(report, error), text)])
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
