"""`nlspec check`."""

from argparse import Namespace
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from nlspec.inputs import Profile
from nlspec.tool.check.known import KNOWN_FILE
from nlspec.tool.check.known_writing import write_known
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.classes import ClassRow
from nlspec.tool.check.reports.export import (
    JSON_REPORT,
    JUNIT_REPORT,
    json_data,
    json_text,
    junit_text,
)
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.reports.terminal import report_text
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.display import plain, plain_lines
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import is_stream, require_outputs, write
from nlspec.tool.core.ledger import is_unedited
from nlspec.tool.core.pool import cores
from nlspec.tool.core.shells import expanded

from .classes import check_class, require_class_outputs, write_class_files


def check(flags: Namespace) -> int:
    """Run `nlspec check`, for one target or a class, and return the exit status."""
    withdraw_reports(flags.json, flags.junit_xml, "the run did not finish")
    try:
        each_target = options_of(flags)
        if len(each_target) > 1:
            return check_class(each_target, flags)
        runner = Runner(replace(each_target[0], write_known=flags.write_known))
        require_writable(flags, runner)
    except UserError as error:
        withdraw_reports(flags.json, flags.junit_xml, str(error))
        raise
    return check_one(runner, flags)


def options_of(flags: Namespace) -> list[Options]:
    """Return the options for each target. They share one seed."""
    names = expanded(flags.targets)
    # One of each is most likely a command that has lost its quotes.
    if (len(names), len(flags.cmd)) in ((0, 0), (1, 1)):
        raise UserError(
            'give one target: `nlspec check impl.py` or `nlspec check --cmd "node impl.js"`. '
            "To compare, give several files, or several commands."
        )
    if not names:
        first = Options.from_flags(vars(flags), command=flags.cmd[0])
        return [replace(first, command=command) for command in flags.cmd]
    first = Options.from_flags(vars(flags), target=names[0])
    as_program = replace(first, target=None, python=None, as_lesson=False)
    programs = [replace(as_program, command=command) for command in flags.cmd]
    return [replace(first, target=name) for name in names] + programs


def require_writable(flags: Namespace, runner: Runner) -> None:
    """Refuse, before the target is started, an output that would replace an input."""
    source = [Path(word) for word in runner.program.command] if runner.program else []
    reports = [(flags.json, JSON_REPORT), (flags.junit_xml, JUNIT_REPORT)]
    inputs = [*source, flags.known, flags.write_known]
    require_class_outputs(flags, [runner.options.name], reports, inputs)
    require_outputs([(flags.write_known, KNOWN_FILE)], source)


def check_one(runner: Runner, flags: Namespace) -> int:
    """Check one target, and print and write its reports."""
    results = []
    try:
        results = runner.perform_all(flags.workers or cores(), progress=True)
        runner.require_an_answer()
        report = runner.report()
    except UserError as error:
        unjudged = [result for result in results if result.status not in ("pass", "fail")]
        export(flags, runner.bare_report(unjudged), str(error))
        raise

    with closing(runner), runner.sender.reference():
        export(flags, report)
        text = report_text(report)
    try:
        if flags.write_known:  # before anything is printed, since nobody may be listening
            write_known(flags.write_known, flags.encoding, results)
    finally:
        print(text)
    if flags.write_known:
        print(f"\nWrote today's failing and missing checks to {plain(str(flags.write_known))}.")
    return report.exit_status(runner.options.allow_partial)


def export(options: Namespace, report: Report, error: str | None = None) -> None:
    """Write the report files that the flags ask for."""
    if options.json:
        write(options.json, json_text(report, error), JSON_REPORT)
    if options.csv or options.reports:
        text = plain_lines(error) if error else report_text(report, colour=False)
        write_class_files(options, [ClassRow(report.target, json_data(report, error), text)])
    if options.junit_xml:
        write(options.junit_xml, junit_text(report, error), JUNIT_REPORT)


def withdraw_reports(json: Path | None, junit: Path | None, reason: str) -> None:
    """Overwrite earlier reports of ours with one that has no verdict.

    So an old verdict is never taken for this run's. No other file is touched.
    """
    nothing = Report("", [], Profile(), [])
    for path, kind, text in (
        (json, JSON_REPORT, json_text(nothing, reason)),
        (junit, JUNIT_REPORT, junit_text(nothing, reason)),
    ):
        with suppress(OSError, UserError):
            if path and not is_stream(path) and path.is_file() and is_unedited(path.resolve()):
                write(path, text, kind)
