"""`nlspec check`: one pytest run for each implementation, and then the reports."""

import json
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from nlspec.tool.check.known import read_lines
from nlspec.tool.check.known_writing import KNOWN_FILE, write_known
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports import classes
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.reports.text import report_text
from nlspec.tool.check.suite import selected_by
from nlspec.tool.core.display import plain
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import FileKind, make_folder, require_outputs, write
from nlspec.tool.core.ledger import is_unedited
from nlspec.tool.core.parallel import in_parallel
from nlspec.tool.core.shells import command_words, expanded
from nlspec.tool.plugin.command import run_checks

JSON_REPORT = FileKind("a JSON report", (".json",))
JUNIT_REPORT = FileKind("a JUnit report", (".xml",))
TEXT_REPORT = FileKind("a report", (".txt",))
CLASS_CSV = FileKind("a table of grades", (".csv",))


def check(flags: Namespace) -> int:
    """Run `nlspec check`, for one implementation or a class, and return the exit status."""
    clear_verdicts(flags, "the run did not finish")
    try:
        each = options_of(flags)
        require_writable(flags, each)
    except UserError as error:
        clear_verdicts(flags, str(error))
        raise
    return check_one(each[0], flags) if len(each) == 1 else check_class(each, flags)


def options_of(flags: Namespace) -> list[Options]:
    """Return the options for each implementation. They share one seed."""
    names = expanded(flags.targets)
    # One file and one command is most likely a command that has lost its quotes.
    if (len(names), len(flags.cmd)) in ((0, 0), (1, 1)):
        raise UserError(
            'name one implementation, as in `nlspec check impl.py` or with --cmd "node impl.js". '
            "To grade a class, give several files or several commands."
        )
    given = {"implementation": names[0]} if names else {"command": flags.cmd[0]}
    first = Options.from_flags(vars(flags), write_known=flags.write_known, **given)
    selected_by(first)  # a wrong selection is reported once, and at once
    files = {name for name in names if Path(name).name != "__init__.py"}
    each = [replace(first, implementation=x, classmates=(*files - {x},)) for x in names]
    program = partial(replace, first, implementation=None, python=None, as_lesson=False)
    each += [program(command=command) for command in flags.cmd]
    if each[1:] and (flags.junit_xml or flags.known or flags.write_known):
        raise UserError("--junit-xml, --known and --write-known are for one implementation.")
    return each


def require_writable(flags: Namespace, each: list[Options]) -> None:
    """Reject, before any work, an output that cannot be written or that would replace an input."""
    names = [options.name for options in each]
    sources = [Path(name) for name in names]
    with suppress(ValueError):
        sources += [Path(word) for command in flags.cmd for word in command_words(command)]
    outputs = [(flags.json, JSON_REPORT), (flags.junit_xml, JUNIT_REPORT), (flags.csv, CLASS_CSV)]
    if flags.reports:
        make_folder(flags.reports)
        for name in dict.fromkeys(classes.file_names(names)):
            outputs.append((flags.reports / f"{name}.txt", TEXT_REPORT))
            outputs.append((flags.reports / f"{name}.json", JSON_REPORT))
    require_outputs(outputs, [*sources, flags.known, flags.write_known])
    require_outputs([(flags.write_known, KNOWN_FILE)], sources)
    if flags.write_known and flags.write_known.is_file():
        read_lines(flags.write_known, flags.encoding)


def report_on(options: Options, workers: int = 1, junit: list[bytes] | None = None) -> Report:
    """Check one implementation. An error in loading it costs only its own report."""
    try:
        return run_checks(options, workers, junit)
    except UserError as error:
        return Report(options, usage_error=str(error))


def graded(options: Options) -> Report:
    report = report_on(options)
    classes.give_credit(report, report_on)
    return report


def check_one(options: Options, flags: Namespace) -> int:
    junit: list[bytes] = []
    report = report_on(options, flags.workers or 1, junit if flags.junit_xml else None)
    if flags.csv and report.verdict:
        classes.give_credit(report, report_on)
    write_reports(flags, [report], report.data())
    if flags.junit_xml:
        write(flags.junit_xml, junit[0] if report.verdict else junit_error(report), JUNIT_REPORT)
    if not report.verdict:
        raise UserError(report.why_no_verdict)
    try:
        if flags.write_known:  # before anything is printed, since nobody may be listening
            write_known(flags.write_known, [(options, report.results)])
    finally:
        print(report_text(report))
    if flags.write_known:
        print(plain(f"Recorded the failing and missing checks in {flags.write_known}."))
    return report.exit_status


def check_class(each: list[Options], flags: Namespace) -> int:
    """Grade a class. By default that is one at a time, so that none can disturb another."""
    reports = list(in_parallel(graded, each, flags.workers or 1))
    write_reports(flags, reports, classes.class_data(reports))
    where = "To see the findings, check one alone, or keep them all with --reports FOLDER."
    where = plain(f"The findings are in {flags.reports}.") if flags.reports else where
    print(f"{classes.class_text(reports)}\n\n{where}")
    statuses = {report.exit_status for report in reports}
    return statuses.pop() if len(statuses) == 1 else 1


def write_reports(flags: Namespace, reports: list[Report], data: dict[str, Any]) -> None:
    """Write the files of --json, --csv and --reports."""
    if flags.json:
        write(flags.json, json_text(data), JSON_REPORT)
    if flags.csv:
        write(flags.csv, classes.csv_text(reports), CLASS_CSV)
    if flags.reports:
        names = classes.file_names([report.options.name for report in reports])
        for name, report in zip(names, reports, strict=True):
            write(flags.reports / f"{name}.txt", f"{report_text(report)}\n", TEXT_REPORT)
            write(flags.reports / f"{name}.json", json_text(report.data()), JSON_REPORT)


def json_text(data: dict[str, Any]) -> str:
    return json.dumps(data, indent=1) + "\n"


def junit_error(report: Report) -> str:
    """Write a JUnit report with one error, for a run that has no verdict."""
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<testsuites>'
        '<testsuite name="nlspec" tests="1" errors="1" failures="0" skipped="0">'
        '<testcase classname="nlspec" name="start">'
        f"<error message={quoteattr(plain(report.why_no_verdict))}/>"
        "</testcase></testsuite></testsuites>\n"
    )


def clear_verdicts(flags: Namespace, reason: str) -> None:
    """Replace our earlier reports with one that has no verdict, so none is taken for new."""
    nothing = Report(Options(""), usage_error=reason)
    for path, kind, text in (
        (flags.json, JSON_REPORT, json_text(nothing.data())),
        (flags.junit_xml, JUNIT_REPORT, junit_error(nothing)),
    ):
        with suppress(OSError, UserError):
            if path and path.is_file() and is_unedited(path.resolve()):
                write(path, text, kind)
