"""Writing a file of known failures from the results of a run."""

from dataclasses import replace
from pathlib import Path

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.writing import write

from .known import FORMAT, Known, Line, listable_names, read_lines
from .laws import law_checks
from .reports.report import Report
from .results import Result
from .suite import spec_version

HEADER = "# Known failures for `nlspec check --known`. Comments are kept when it is written again."
ABOUT_FORMAT_2 = "# For nlspec to read: which calls of each check go wrong, and checksums."


def write_known(path: Path, reports: list[Report]) -> None:
    """Record the runs that share a file. Comments stay, as do entries for checks that did not run.

    If the flags have changed, those entries no longer hold. They go, and the file is backed up.
    """
    require_recordable(path, reports)
    options = reports[0].options
    old = read_lines(path, options.encoding) if path.is_file() else []
    previous = Known(old)
    keeps_entries = previous.is_old_format or previous.flags == options.flags()
    results = [x for report in reports for x in report.results if x.status != "not-run"]
    entries = entries_of(results)
    # An entry is replaced if its check was run. For `varies`, that is the check that repeats ties.
    replaced = {(False, name) for x in results for name in (x.id, x.operation)}
    replaced |= {(True, x.operation) for x in results if x.id.endswith("/asked-again")}
    names = listable_names()

    lines = [Line(comment=HEADER), Line("format", str(FORMAT)), Line("spec", str(spec_version()))]
    if options.flags():
        lines.append(Line("flags", " ".join(options.flags())))
    for line in old:
        if line.word not in ("fails", "missing", "varies"):
            if line.comment not in (HEADER, ABOUT_FORMAT_2) and (line.comment or not line.word):
                lines.append(Line(comment=line.comment))
        elif key_of(line) in entries:
            lines.append(replace(entries.pop(key_of(line)), comment=line.comment))
        elif keeps_entries and key_of(line) not in replaced and line.name in names:
            lines.append(line)
        elif line.comment:
            lines.append(Line(comment=f"# No longer: {line.word} {line.name}  {line.comment}"))
    text = "\n".join(map(str, lines)).rstrip() + "\n"
    text += "".join(f"{entries[key]}\n" for key in sorted(entries))
    write(path, text, None, keeps_edits=keeps_entries)


def require_recordable(path: Path, reports: list[Report]) -> None:
    """Raise UserError if a run is incomplete, or if two runs contradict each other."""
    entries: dict[str, object] = {}
    for report in reports:
        has_other_flags = report.options.flags() != reports[0].options.flags()
        for result in report.results:
            if result.error:
                reason = f"{report.options.name} cannot be checked."
            elif result.is_cut_short:
                reason = f"{result.operation} hangs or keeps crashing. Make it report an error."
            elif has_other_flags or entries.setdefault(result.id, result.entry) != result.entry:
                reason = "the tests that share it disagree. Give each of them a file of its own."
            else:
                continue
            raise UserError(f"{path} was not written, because {reason}")


def key_of(line: Line) -> tuple[bool, str]:
    return line.word == "varies", line.name


def entries_of(results: list[Result]) -> dict[tuple[bool, str], Line]:
    """Return the entries that record some results.

    An operation that is wholly missing gets one line. A law gets none if another entry excuses it.
    """
    present = {x.operation for x in results if x.entry != vars(Line("missing", x.id))}
    lines = [
        (x, Line(**x.entry) if x.operation in present else Line("missing", x.operation))
        for x in results
        if x.entry
    ]
    known, laws = Known([line for _, line in lines]), {check.id for check in law_checks()}
    return {
        key_of(line): line
        for result, line in lines
        if line.name not in laws or not known.affects(result.operation, line.word)
    }
