"""`nlspec check` on several targets, each on one core."""

from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from nlspec.inputs import Profile
from nlspec.tool.check import suite
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.classes import (
    CLASS_CSV,
    TEXT_REPORT,
    ClassRow,
    class_json,
    class_text,
    csv_text,
    file_names,
    worst_verdict,
)
from nlspec.tool.check.reports.export import JSON_REPORT, as_json_file, json_data
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.reports.terminal import report_text
from nlspec.tool.check.results import exit_status
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.checks import Check
from nlspec.tool.core.display import plain_lines
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import FileKind, make_folder, require_outputs, write
from nlspec.tool.core.pool import cores, in_parallel
from nlspec.tool.core.progress import Progress

Outputs = list[tuple[Path | None, FileKind]]


def check_class(each_target: list[Options], options: Namespace) -> int:
    """Check each target, print one table, write the reports, and return the exit status."""
    for flag in ("junit-xml", "known", "write-known"):
        if getattr(options, flag.replace("-", "_")):
            raise UserError(f"--{flag} is for one target. Check them one at a time.")
    selected = selection(options)
    names = [each.name for each in each_target]
    require_class_outputs(options, names, [(options.json, JSON_REPORT)], map(Path, names))

    checked = in_parallel(entry_for, each_target, options.workers or cores())
    entries = list(Progress(checked, total=len(names), leave=False, disable=None))

    if options.json:
        write(options.json, class_json(entries), JSON_REPORT)
    write_class_files(options, entries)
    print(class_text(entries, selected, options.reports))
    return exit_status(worst_verdict(entries), options.allow_partial)


def selection(options: Namespace) -> list[Check]:
    """Return the checks that the flags select, which are the same for every target."""
    flags = options.only, options.strict, options.quick, options.own_tokens
    return suite.select(suite.all_checks(), *flags)


def require_class_outputs(
    options: Namespace, names: list[str], others: Outputs, inputs: Iterable[Path | None]
) -> None:
    """Refuse at once if any report, the CSV and each target's own included, cannot be written."""
    outputs: Outputs = [*others, (options.csv, CLASS_CSV)]
    if options.reports:
        make_folder(options.reports)
        for name in file_names(names):
            outputs.append((options.reports / f"{name}.txt", TEXT_REPORT))
            outputs.append((options.reports / f"{name}.json", JSON_REPORT))
    require_outputs(outputs, inputs)


def write_class_files(options: Namespace, entries: list[ClassRow]) -> None:
    """Write the files of --csv and --reports."""
    if options.csv:
        write(options.csv, csv_text(entries, selection(options)), CLASS_CSV)
    if options.reports:
        for name, entry in zip(file_names([each.name for each in entries]), entries, strict=True):
            write(options.reports / f"{name}.txt", f"{entry.text}\n", TEXT_REPORT)
            write(options.reports / f"{name}.json", as_json_file(entry.report), JSON_REPORT)


def entry_for(options: Options) -> ClassRow:
    """Check one target of a class. Trouble with it costs only its own row."""
    report = Report(options.name, [], Profile(), [])
    try:
        runner = Runner(options)
        report = runner.bare_report([])
        runner.perform_all()
        report = runner.report()
        runner.require_an_answer()
    except UserError as error:
        return ClassRow(options.name, json_data(report, str(error)), plain_lines(str(error)))
    with closing(runner), runner.sender.reference():
        return ClassRow(options.name, json_data(report), report_text(report, colour=False))
