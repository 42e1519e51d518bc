"""A report for people: the verdict, two tables, then the causes."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from itertools import zip_longest

from nlspec.contract.compare import TOLERANCE
from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.diagnosis.findings import look_first
from nlspec.tool.check.diagnosis.form_hints import FOR_SINGLES
from nlspec.tool.check.results import summary
from nlspec.tool.check.targets.python_files import AS_LESSON
from nlspec.tool.core.display import grid, plain, wrapped
from nlspec.tool.core.pages import pages

from .findings import finding_text
from .report import Report

SHOWN_CAUSES = 3
SHOWN_UNEXPECTED = 12
COLOURS = {"pass": 32, "conforms": 32, "fail": 31, "fails": 31, "partial": 33}


def paint(text: str) -> str:
    """Colour the statuses in text of our own, if a terminal that wants colour is listening."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    statuses = rf"(?<=  )({'|'.join(COLOURS)})\b|^({'|'.join(COLOURS)})\b"
    return re.sub(statuses, lambda found: f"\x1b[{COLOURS[found[0]]}m{found[0]}\x1b[0m", text)


def status_cells(statuses: Sequence[str]) -> list[str]:
    return [summary(statuses), f"{statuses.count('pass')}/{len(statuses)}"]


def note_table(by_note: Mapping[str, Sequence[str]]) -> str:
    """Write the status of each numbered note that was selected."""
    rows = [
        [note, pages()[note].title, *status_cells(each)] for note, each in by_note.items() if each
    ]
    return grid(["note", "title", "status", "passed"], rows)


def operation_table(by_operation: Mapping[str, Sequence[str]]) -> str:
    """Write the status of each selected operation, in two columns to stay on the screen."""
    cells = [[name, *status_cells(each)] for name, each in by_operation.items() if each]
    half = (len(cells) + 1) // 2
    rows = [a + b for a, b in zip_longest(cells[:half], cells[half:], fillvalue=[""] * 3)]
    return grid(["operation", "status", "passed"] * 2, rows)


def look_first_text(notes: list[str]) -> list[str]:
    return [f"Look first at {', '.join(notes)}."] if notes else []


def causes_text(report: Report) -> list[str]:
    """Write the first few causes in full, and name or count the rest. Known ones are left out."""
    new = [each for each in report.findings if each.broken.check.id not in report.known_failures]
    causes = [finding for finding in new if finding.cause]
    if not causes:
        return []
    crashes = [finding for finding in causes if finding.wrong.reply_kind == "broken"]
    shown = [finding for finding in causes if finding not in crashes[1:]][:SHOWN_CAUSES]
    blocks = look_first_text(look_first(new))
    blocks += [finding_text(finding, report.repeat(finding), report.source) for finding in shown]
    if others := [f"{f.rule} in {f.broken.variant}" for f in causes if f not in shown]:
        blocks.append(wrapped(f"Then: {'; '.join(others)}."))
    if rest := report.failures - len(report.known_failures) - len(causes):
        following = report.traced - len(causes)
        traced = f", of which experiments traced {following} to these" if following else ""
        blocks.append(f"Other failed checks: {rest}{traced}.")
    return blocks


def conditions(report: Report) -> str:
    """Write what a verdict depends on."""
    said = [f"seed {report.profile.seed}"]
    said += [f"tolerance {report.tolerance:g}"] if report.tolerance != TOLERANCE else []
    said += ["with its own tokens"] if report.own_tokens else []
    return "; ".join(said)


def verdict_text(report: Report, painted: Callable[[str], str]) -> str:
    """Write the report's first line."""
    counts = Counter(result.status for result in report.results)
    words = {"pass": "passed", "fail": "failed"}
    tally = ", ".join(f"{n} {words.get(s, s.replace('-', ' '))}" for s, n in counts.most_common())
    scope = f", only {' '.join(report.only)}" if report.only else ""
    if report.quick:
        scope += ", on the worked cases and the tables alone"
    about = f"{report.target}{scope} ({tally}; {conditions(report)})"
    return f"{painted(report.verdict or 'no verdict')}: {plain(about)}"


def closing_verdict(verdict: str | None, report: Report) -> str:
    """Write the last line under pytest."""
    checks = "the selected worked cases and tables alone" if report.quick else "the selected checks"
    outcome = verdict or "none, since no check got an answer"
    return f"Verdict on {checks}: {outcome} ({conditions(report)})."


def misspelt_names(report: Report) -> list[str]:
    """Point out each function whose name is nearly that of a missing operation."""
    others = [] if report.source.is_lesson else report.source.statements.keys() - OPERATIONS.keys()
    return [
        f"It defines {plain(own)}. If that is meant to be {name}, rename it."
        for name, statuses in report.by_operation.items()
        if set(statuses) == {"not-implemented"}
        for own in get_close_matches(name, others, 1, cutoff=0.85)
    ]


def write_next_text(report: Report, name: str) -> str:
    """Say which operation to write next, and if it is begun, for which check."""
    missing = (result.check for result in report.results if result.status == "not-implemented")
    first = next(check for check in missing if check.operation == name)
    begun = "pass" in report.by_operation[name]
    return (
        f"Write next: {OPERATIONS[name].signature}"
        + (f", which has no answer yet for {first.id}" if begun else "")
        + f". `nlspec show {name}` gives its rules."
    )


def no_verdict_text(report: Report) -> str:
    """Say why no check got an answer, and what the likeliest cure is."""
    if all(result.status == "not-run" for result in report.results):
        return f"none of the selected checks was run, because {report.results[0].reason}."
    what = "none of the selected checks" if report.only else "nothing"
    if report.needs_as_lesson:
        cure = AS_LESSON
    elif not report.write_next:
        cure = "A lesson's code has names such as `rng`, `build_note`, `overlap` and `measure`."
    else:
        cure = " ".join(misspelt_names(report)) or write_next_text(report, report.write_next)
    return f"{report.target} implements {what}. {cure}"


def advice_text(report: Report, write_flag: str = "--write-known") -> list[str]:
    """Write what follows the findings: what was not run, what to write next, and what was
    unexpected.
    """
    reasons = Counter(result.reason for result in report.results if result.reason)
    blocks = [f"Checks not run because {reason}: {count}." for reason, count in reasons.items()]
    blocks += dict.fromkeys(result.caveat for result in report.results if result.caveat)
    if report.slight and report.slight == report.failures:
        blocks.append(
            "Every fault that was seen is as small as the rounding of float32. If the target\n"
            f"computes in that, look past it with {FOR_SINGLES}."
        )
    if report.uses_reference:
        blocks.append("The target imports nlref, the reference, so its answers may not be its own.")
    if report.source.is_lesson and report.verdict == "partial":
        blocks.append(
            "All that the lesson implements is right. A lesson knows one fiction and some of the\n"
            "operations, so `partial` is its best verdict: --allow-partial exits with 0 on it."
        )
    if report.quick and report.verdict != "fails":
        blocks.append("This was a quick check. A full one also tries generated input and the laws.")
    if report.write_next and report.unexpected_outcomes is None:
        blocks.append(write_next_text(report, report.write_next))
    blocks += misspelt_names(report)
    if report.unexpected_outcomes:
        lines = [f"  {plain(line)}" for line in report.unexpected_outcomes[:SHOWN_UNEXPECTED]]
        more = len(report.unexpected_outcomes) - len(lines)
        lines += [f"  and {more} more, which --json lists"] if more else []
        blocks.append("\n".join([f"Not as the known failures say ({write_flag} accepts):", *lines]))
    elif report.unexpected_outcomes is not None:
        blocks.append("Every failing or missing check is a known one.")
    return blocks


def report_text(report: Report, colour: bool = True) -> str:
    """Write the whole report."""
    painted = paint if colour else str
    tables = [painted(note_table(report.by_note)), painted(operation_table(report.by_operation))]
    style = [AS_LESSON] if report.needs_as_lesson else []
    return "\n\n".join(
        [verdict_text(report, painted), *style, *tables, *causes_text(report), *advice_text(report)]
    )
