"""`nlspec check`: one pytest run for each implementation, and then the reports."""

import json
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from nlspec.tool.check.known import read_lines
from nlspec.tool.check.known_writing import write_known
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports import classes
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.reports.text import report_text
from nlspec.tool.check.suite import selected_by
from nlspec.tool.core.display import plain
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.parallel import in_parallel
from nlspec.tool.core.shells import command_words, expanded
from nlspec.tool.core.writing import is_unedited, make_folder, require_outputs, write
from nlspec.tool.plugin.command import run_checks

JUNIT_ERROR = """\
<?xml version="1.0" encoding="utf-8"?>
<testsuites><testsuite name="nlspec" tests="1" errors="1" failures="0" skipped="0">
<testcase classname="nlspec" name="start"><error message={}/></testcase>
</testsuite></testsuites>
"""


def check(flags: Namespace) -> int:
    """Run `nlspec check`, for one implementation or a class, and return the exit status."""
    clear_verdicts(flags, "the run did not finish")
    try:
        each = options_of(flags)
        require_writable(flags, [options.name for options in each])
    except UserError as error:
        clear_verdicts(flags, str(error))
        raise
    return check_one(each[0], flags) if len(each) == 1 else check_class(each, flags)


def options_of(flags: Namespace) -> list[Options]:
    """Return the options for each implementation. They all share one seed."""
    names = expanded(flags.targets)
    # One file and one command is most likely a command that has lost its quotes.
    if (len(names), len(flags.cmd)) in ((0, 0), (1, 1)):
        raise UserError(
            'name one implementation, as in `nlspec check impl.py` or with --cmd "node impl.js". '
            "To grade a class, give several files or several commands."
        )
    given = {"implementation": names[0]} if names else {"command": flags.cmd[0]}
    first = Options.from_flags(vars(flags), write_known=flags.write_known, **given)
    selected_by(first)  # A wrong selection is reported once, before any work.
    files = {name for name in names if Path(name).name != "__init__.py"}
    each = [replace(first, implementation=x, classmates=(*files - {x},)) for x in names]
    for command in flags.cmd:
        each.append(
            replace(first, command=command, implementation=None, python=None, as_lesson=False)
        )
    if len(each) > 1 and (flags.junit_xml or flags.known or flags.write_known):
        raise UserError("--junit-xml, --known and --write-known are for one implementation.")
    return each


def require_writable(flags: Namespace, names: list[str]) -> None:
    """Reject, before any work, an output that cannot be written or that would replace an input."""
    sources = [Path(name) for name in names]
    with suppress(ValueError):
        sources += [Path(word) for command in flags.cmd for word in command_words(command)]
    outputs = [(flags.json, ".json"), (flags.junit_xml, ".xml"), (flags.csv, ".csv")]
    if flags.reports:
        make_folder(flags.reports)
        for name in set(classes.file_names(names)):
            outputs += [(flags.reports / f"{name}{x}", x) for x in (".txt", ".json")]
    require_outputs(outputs, [*sources, flags.known, flags.write_known])
    require_outputs([(flags.write_known, None)], sources)
    if flags.write_known and flags.write_known.is_file():
        read_lines(flags.write_known, flags.encoding)


def graded(options: Options) -> Report:
    return classes.with_credit(run_checks(options), run_checks)


def check_one(options: Options, flags: Namespace) -> int:
    junit: list[bytes] = []
    report = run_checks(options, flags.workers or 1, junit if flags.junit_xml else None)
    write_reports(flags, [classes.with_credit(report, run_checks) if flags.csv else report])
    if flags.junit_xml:
        write(flags.junit_xml, junit[0] if report.verdict else junit_error(report), ".xml")
    if not report.verdict:
        raise UserError(report.why_no_verdict)
    try:
        if flags.write_known:  # This comes first, because printing fails on a closed pipe.
            write_known(flags.write_known, [report])
    finally:
        print(report_text(report))
    if flags.write_known:
        print(plain(f"Recorded the failing and missing checks in {flags.write_known}."))
    return report.exit_status


def check_class(each: list[Options], flags: Namespace) -> int:
    """Grade a class. By default that is one at a time, so that none can disturb another."""
    reports = list(in_parallel(graded, each, flags.workers or 1))
    write_reports(flags, reports)
    where = "To see the findings, check one implementation by itself, or add --reports FOLDER."
    where = plain(f"The findings are in {flags.reports}.") if flags.reports else where
    print(f"{classes.class_text(reports)}\n\n{where}")
    statuses = {report.exit_status for report in reports}
    return statuses.pop() if len(statuses) == 1 else 1


def write_reports(flags: Namespace, reports: list[Report]) -> None:
    """Write the files of --json, --csv and --reports."""
    if flags.json:
        write_json(flags.json, classes.class_data(reports) if reports[1:] else reports[0].data())
    if flags.csv:
        write(flags.csv, classes.csv_text(reports), ".csv")
    if flags.reports:
        names = classes.file_names([report.options.name for report in reports])
        for name, report in zip(names, reports, strict=True):
            write(flags.reports / f"{name}.txt", f"{report_text(report)}\n", ".txt")
            write_json(flags.reports / f"{name}.json", report.data())


def write_json(path: Path, data: dict[str, Any]) -> None:
    write(path, json.dumps(data, indent=1) + "\n", ".json")


def junit_error(report: Report) -> str:
    return JUNIT_ERROR.format(quoteattr(plain(report.why_no_verdict)))


def clear_verdicts(flags: Namespace, reason: str) -> None:
    """Replace our earlier reports with ones that have no verdict, so that none looks current."""
    nothing = Report(Options(""), usage_error=reason)
    with suppress(OSError, RuntimeError, UserError):
        if flags.json and is_unedited(flags.json):
            write_json(flags.json, nothing.data())
    with suppress(OSError, RuntimeError, UserError):
        if flags.junit_xml and is_unedited(flags.junit_xml):
            write(flags.junit_xml, junit_error(nothing), ".xml")
