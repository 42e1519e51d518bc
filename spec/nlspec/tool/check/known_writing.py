"""Writing a file of known failures from the results of a run."""

from dataclasses import replace
from pathlib import Path

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import FileKind, write

from .known import ENTRY_WORDS, FORMAT, Known, Line, listable_names, read_lines
from .options import Options
from .results import Result
from .suite import all_checks, spec_version

KNOWN_FILE = FileKind("a file of known failures", is_users_own=True)
HEADER = "# Known failures for `nlspec check --known`. Comments are kept when it is written again."
ABOUT_OUTCOMES = "# For nlspec to read: which calls of each check go wrong, and checksums."


def write_known(path: Path, runs: list[tuple[Options, list[Result]]]) -> None:
    """Record the runs that share a file. Comments stay, as do entries for checks that did not run.

    If the flags have changed, those entries no longer hold. They go, and the file is backed up.
    """
    options, results = runs[0][0], [result for _, each in runs for result in each]
    flags = options.flags()
    require_recordable(path, runs)
    old = read_lines(path, options.encoding) if path.is_file() else []
    previous = Known(old)
    keeps_entries = previous.is_legacy or previous.flags == flags
    judged = [result for result in results if result.status != "not-run"]
    today = entries_of(judged)
    # An entry is replaced if its check was run. For `varies`, that is the check that repeats ties.
    ran = {(False, name) for result in judged for name in (result.id, result.operation)}
    ran |= {(True, x.operation) for x in judged if x.id.endswith("/asked-again")}
    names = listable_names()
    settings = {"format": str(FORMAT), "spec": str(spec_version()), "flags": " ".join(flags)}
    lines = [Line(comment=HEADER), *(Line(*each) for each in settings.items() if each[1])]
    for line in old:
        key = key_of(line)
        if line.word in ENTRY_WORDS and key in today:
            lines.append(replace(today.pop(key), comment=line.comment))
        elif line.word in ENTRY_WORDS and keeps_entries and key not in ran and line.name in names:
            lines.append(line)
        elif line.word in ENTRY_WORDS and line.comment:
            lines.append(Line(comment=f"# No longer: {line.word} {line.name}  {line.comment}"))
        elif line.comment not in (HEADER, ABOUT_OUTCOMES) and (line.comment or not line.word):
            lines.append(Line(comment=line.comment))
    text = "\n".join(map(str, lines)).rstrip() + "\n"
    text += "".join(f"{today[key]}\n" for key in sorted(today))
    write(path, text, KNOWN_FILE, keeps_edits=keeps_entries)


def require_recordable(path: Path, runs: list[tuple[Options, list[Result]]]) -> None:
    """Raise UserError if a run is incomplete, or if two runs contradict each other."""
    entries: dict[str, list[str]] = {}
    for options, results in runs:
        is_alike = options.flags() == runs[0][0].flags()
        for result in results:
            if result.error:
                raise UserError(f"{path} was not written, since {options.name} cannot be judged.")
            if result.is_cut_short:
                raise UserError(
                    f"{path} was not written, since {result.operation} hangs or keeps crashing. "
                    "Make it report an error instead, or leave it out with --only."
                )
            if not is_alike or entries.setdefault(result.id, result.entry) != result.entry:
                raise UserError(
                    f"{path} was not written, since the tests that share it have different flags "
                    "or results. Give each of them a file of its own."
                )


def key_of(line: Line) -> tuple[bool, str]:
    return line.word == "varies", line.name


def entries_of(results: list[Result]) -> dict[tuple[bool, str], Line]:
    """Return the entries that some results call for.

    An operation that is wholly missing gets one line. A law needs none if another bears on it.
    """
    implemented = {x.operation for x in results if x.entry != ["missing", x.id, ""]}
    lines = {
        x.id: Line(x.entry[0], x.entry[1], x.entry[2], example=x.entry[3:])
        if x.operation in implemented
        else Line("missing", x.operation)
        for x in results
        if x.entry
    }
    known = Known(list(lines.values()))
    laws = {check.id for check in all_checks() if check.kind == "law"} & lines.keys()
    for name, operation in {x.id: x.operation for x in results if x.id in laws}.items():
        if lines[name].word == "varies" or known.bears_on(operation, lines[name].word):
            del lines[name]
    return {key_of(line): line for line in lines.values()}
