"""A report for people: the verdict, two tables, then the causes."""

import os
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile, zip_longest
from typing import Any

from nlspec.tool.basics.display import abridge, grid, plain, plain_lines, shorten, show
from nlspec.tool.basics.json_values import Described
from nlspec.tool.checking.running import summary
from nlspec.tool.diagnosis.findings import Finding, look_first
from nlspec.tool.model.checks import Check, WrongReply
from nlspec.tool.model.operations import OPERATIONS
from nlspec.tool.model.requests import Request
from nlspec.tool.readers.notation import Pets
from nlspec.tool.readers.pages import pages, rules

from .report import Report

WIDTH = 100
SHOWN_CAUSES = 3
SHOWN_DEPARTURES = 12
COLOURS = {"pass": 32, "conforms": 32, "fail": 31, "fails": 31, "partial": 33}


def paint(text: str) -> str:
    """Colour the statuses in text of our own, if a terminal that wants colour is listening."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    statuses = rf"(?<=  )({'|'.join(COLOURS)})\b|^({'|'.join(COLOURS)})\b"
    return re.sub(statuses, lambda found: f"\x1b[{COLOURS[found[0]]}m{found[0]}\x1b[0m", text)


def status_cells(statuses: Sequence[str]) -> list[str]:
    return [summary(statuses), f"{statuses.count('pass')}/{len(statuses)}" if statuses else ""]


def note_table(by_note: Mapping[str, Sequence[str]]) -> str:
    rows = [[note, pages()[note].title, *status_cells(each)] for note, each in by_note.items()]
    return grid(["note", "title", "status", "passed"], rows)


def operation_table(by_operation: Mapping[str, Sequence[str]]) -> str:
    """In two columns, to stay on the screen."""
    cells = [[name, *status_cells(statuses)] for name, statuses in by_operation.items()]
    half = (len(cells) + 1) // 2
    rows = [a + b for a, b in zip_longest(cells[:half], cells[half:], fillvalue=[""] * 3)]
    return grid(["operation", "status", "passed"] * 2, rows)


def brief(value: Any) -> Any:
    """A value without what follows from the rest: a note's texts, the pets fiction's defaults."""
    if isinstance(value, Pets):
        return Described(f"pets with {show(value.changes)}" if value.changes else "pets")
    if isinstance(value, dict) and "summary" in value:
        return Described(f"note({show(value['kind'])}, {show(abridge(value['phrases']))})")
    return [brief(item) for item in value] if isinstance(value, list) else value


def call_text(request: Request) -> str:
    """A generated fiction is shown whole, since no command can print it again."""
    shown = {
        name: brief(value) if name == "fiction" else abridge(brief(value))
        for name, value in request.arguments.items()
    }
    arguments = (f"{name}={shorten(show(value), 900)}" for name, value in shown.items())
    return f"{request.operation}({', '.join(arguments)})"


def field(label: str, text: str) -> str:
    """Prose is folded. Data and commands are left on one line, to be copied."""
    lines = plain_lines(text).split("\n")
    if label in ("rule", "hint", "matches", "belief", "cure", "problem"):
        lines = [
            part
            for line in lines
            for part in textwrap.wrap(line, WIDTH - 12, break_on_hyphens=False)
        ]
    return f"  {label:<10}" + "\n".join(lines).replace("\n", "\n" + " " * 12)


def example_text(case: Check) -> str:
    lines = [f"  # {case.name}" + (f": {case.remark}" if case.remark else "")]
    for call in case.calls:
        lines.append(f"  {call_text(call.request)}\n    gives {show(abridge(call.expected))}")
    return "\n".join(lines)


def failure_fields(check: Check, wrong: WrongReply) -> list[str]:
    request, at = wrong.call.request, wrong.at
    fields = [field("rule", rules()[check.rule].sentence)]
    if check.remark:
        fields.append(field("hint", check.remark))
    for earlier in takewhile(lambda call: call != wrong.call, check.calls):
        fields.append(field("after", call_text(earlier.request)))
    fields.append(field("call", call_text(request)))
    fields.append(field("expected", shorten(show(abridge(wrong.call.expected)), 300)))
    if wrong.reply_kind == "answer":
        fields.append(field("actual", shorten(show(wrong.actual), 300)))
    else:
        fields.append(field("problem", wrong.actual))
    if at and (at.path != "result" or isinstance(at.expected, Described)):
        expected, actual = (shorten(show(value), 200) for value in (at.expected, at.actual))
        fields.append(field("differs", f"at {at.path}: expected {expected}, got {actual}"))
    return fields


def failure_text(check: Check, wrong: WrongReply) -> str:
    heading = f"{check.rule}: {check.operation} {wrong.problem}"
    return "\n".join([heading, *failure_fields(check, wrong)])


def finding_text(report: Report, finding: Finding) -> str:
    lines = [failure_text(finding.broken.check, finding.broken.wrong)]
    if finding.right_when_alone:
        lines.append(
            field("hint", "Asked this first, it is right. So it keeps state between calls.")
        )
    for mistake in finding.mistakes:
        lines.append(field("matches", f"these answers match: {mistake.summary} ({mistake.name})"))
        lines.append(field("cure", mistake.advice))
    lines.append(field("repeat", report.repeat(finding)))
    if (
        finding.broken.check.kind == "case"
        and "fiction" in finding.broken.wrong.call.request.arguments
    ):
        lines.append(field("as JSON", f"nlspec cases --only={finding.broken.check.id}"))
    return "\n".join(lines)


def causes_text(report: Report) -> list[str]:
    causes = [finding for finding in report.findings if finding.cause]
    if not causes:
        return []
    breakdowns = [finding for finding in causes if finding.broken.wrong.reply_kind == "broken"]
    shown = [finding for finding in causes if finding not in breakdowns[1:]][:SHOWN_CAUSES]
    blocks = [f"Look first at {', '.join(look_first(report.findings))}."]
    blocks += [finding_text(report, finding) for finding in shown]
    if others := [f"{f.broken.rule} in {f.broken.part}" for f in causes if f not in shown]:
        blocks.append(textwrap.fill(f"Then: {'; '.join(others)}.", WIDTH, break_on_hyphens=False))
    if rest := sum(finding.broken.count for finding in report.findings if not finding.cause):
        blocks.append(f"Failed checks of other rules, which may follow from these: {rest}.")
    return blocks


def verdict_text(report: Report) -> str:
    counts = Counter(result.status for result in report.results)
    words = {"pass": "passed", "fail": "failed"}
    tally = ", ".join(f"{n} {words.get(s, s.replace('-', ' '))}" for s, n in counts.most_common())
    scope = f", only {' '.join(report.only)}" if report.only else ""
    about = f"{report.target}{scope} ({tally}; seed {report.effort.seed})"
    return f"{paint(report.verdict or 'no verdict')}: {plain(about)}"


def advice_text(report: Report) -> list[str]:
    reasons = Counter(result.reason for result in report.results if result.reason)
    blocks = [f"Checks not run because {reason}: {count}." for reason, count in reasons.items()]
    if (name := report.write_next) and report.departures is None:
        gaps = (r.check for r in report.results if r.status == "not-implemented")
        first = next(check for check in gaps if check.operation == name)
        begun = "pass" in report.by_operation[name]
        blocks.append(
            f"Write next: {OPERATIONS[name].signature}"
            + (f", which has no answer yet for {first.id}" if begun else "")
            + f". `nlspec show {name}` gives its rules."
        )
    if report.departures:
        lines = [f"  {plain(line)}" for line in report.departures[:SHOWN_DEPARTURES]]
        more = len(report.departures) - len(lines)
        lines += [f"  and {more} more, which --json lists"] if more else []
        blocks.append("\n".join(["Not as the known failures say (--write-known accepts):", *lines]))
    elif report.departures is not None:
        blocks.append("Every failure and gap is a known one.")
    return blocks


def report_text(report: Report) -> str:
    """With a selection, the tables leave out what it left out."""
    notes, operations = (
        {name: statuses for name, statuses in table.items() if statuses}
        for table in (report.by_note, report.by_operation)
    )
    tables = [paint(note_table(notes)), paint(operation_table(operations))]
    causes = [] if report.departures == [] else causes_text(report)
    return "\n\n".join([verdict_text(report), *tables, *causes, *advice_text(report)])
