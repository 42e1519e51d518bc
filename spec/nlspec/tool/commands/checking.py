"""`nlspec check`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis.configuration import set_hypothesis_home_dir

from nlspec import DEFAULT_TIMEOUT
from nlspec.tool.basics.display import plain
from nlspec.tool.basics.errors import UserError
from nlspec.tool.basics.files import require_outputs, write
from nlspec.tool.checking import suite
from nlspec.tool.checking.known import Known
from nlspec.tool.checking.running import exit_status
from nlspec.tool.diagnosis.examination import examine
from nlspec.tool.model.checks import Check, Effort
from nlspec.tool.reports.export import json_text, junit_text
from nlspec.tool.reports.report import Report
from nlspec.tool.reports.terminal import report_text
from nlspec.tool.targets.program import Program


def chosen_target(options: Namespace) -> tuple[Program, list[str]]:
    """The target, and the arguments that name it."""
    if (options.target is None) == (options.cmd is None):
        raise UserError(
            'give one target: `nlspec check impl.py` or `nlspec check --cmd "node impl.js"`.'
        )
    if options.cmd is None:
        python = ["--python", options.python] if options.python else []
        program = Program.from_python(options.target, options.python, options.timeout)
        return program, [options.target, *python]
    if options.python:
        raise UserError("--python goes with a Python file or module. Put it in the --cmd instead.")
    return Program.from_shell(options.cmd, options.timeout), ["--cmd", options.cmd]


def repeating_flags(options: Namespace, effort: Effort) -> list[str]:
    """The flags, besides the target and the selection, that make the same run again."""
    flags = ["--strict"] if options.strict else []
    flags += effort.flags
    if options.timeout != DEFAULT_TIMEOUT:
        flags.append(f"--timeout={options.timeout:g}")
    return flags


def require_writable(options: Namespace, target: Program) -> None:
    source = [Path(word) for word in target.command]
    reports = [options.json, options.junit_xml]
    require_outputs(reports, [*source, options.known, options.write_known])
    require_outputs([options.write_known], source)


def check(options: Namespace) -> int:
    target, naming_flags = chosen_target(options)
    require_writable(options, target)
    known = Known.read(options.known) if options.known else None
    record = Known.read_or_start(options.write_known) if options.write_known else None
    every = suite.all_checks()
    checks = suite.select(every, options.only, options.strict)
    effort = Effort.chosen(options.seed, options.deep)
    command = ["nlspec", "check", *naming_flags, *repeating_flags(options, effort)]
    report = Report(target.name, command, effort, [], [], options.only)

    try:
        excusing = None if record else known  # a record is made of everything
        report = filled(report, target, checks, excusing)
        require_verdict(report)
    except UserError as error:
        export(options, report, None, str(error))
        raise
    if known:
        report = replace(report, departures=known.departures(report.results, every))

    export(options, report, known)
    print(report_text(report))
    if record:
        record.rewrite(options.write_known, report.results, every)
        print(f"\nWrote today's failures and gaps to {plain(str(options.write_known))}.")
    if known:
        return 1 if report.departures else 0
    return exit_status(report.verdict, options.allow_partial)


def filled(report: Report, target: Program, checks: list[Check], known: Known | None) -> Report:
    with TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)  # not the caller's folder
        results, findings = examine(target, checks, report.effort, known)
    return replace(report, results=results, findings=findings)


def require_verdict(report: Report) -> None:
    if report.verdict is None:
        what = "none of the selected checks" if report.only else "nothing"
        raise UserError(
            f"{report.target} implements {what}. Operations go by the names that `nlspec show` "
            "lists, and `nlspec init` writes a starter."
        )


def export(
    options: Namespace, report: Report, known: Known | None, error: str | None = None
) -> None:
    """Also when there is no verdict, so that an older report is not taken for this run's."""
    if options.json:
        write(options.json, json_text(report, error))
    if options.junit_xml:
        expected = {
            r.check.id for r in report.results if known and known.expects(r.check) == "fails"
        }
        write(options.junit_xml, junit_text(report, expected, error))
