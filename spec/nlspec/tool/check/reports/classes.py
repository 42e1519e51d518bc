"""Grading a class: a table, a spreadsheet and JSON, with a row for each implementation."""

import csv
import hashlib
import io
import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.options import Options
from nlspec.tool.check.own_tokens import uses_tokens
from nlspec.tool.check.suite import selected_by
from nlspec.tool.core.display import grid, plain, shorten

from .findings import headline
from .report import FORMAT, Report
from .text import conditions, verdict_words

PLAIN_WORDS = "NL59.white-space/words"  # a `tokenize` that fails this is a stub, and earns nothing
SHOWN_MISTAKES = 5
LONGEST_NAME = 60  # characters, each of which may take four bytes


def with_credit(report: Report, run: Callable[[Options], Report]) -> Report:
    """Add to a report the operations that fail only because of one that they build on.

    Each is checked again in two ways: with the reference using its `tokenize`, and for Python code,
    with the reference's functions in place of its own failing ones.
    """
    options = report.options
    failing = report.failing_operations if report.verdict else []
    again = replace(options, diagnose=False, known=None, write_known=None)
    attempts = []
    if options.is_named and not options.as_lesson:
        dependent = [name for name in failing if OPERATIONS[name].upstream.intersection(failing)]
        attempts.append((replace(again, lent=tuple(failing)), dependent))
    statuses = {result.id: result.status for result in report.results}
    if "tokenize" in failing and statuses.get(PLAIN_WORDS) == "pass":
        attempts.append((replace(again, own_tokens=True), [*filter(uses_tokens, failing)]))
    for attempt, names in attempts:
        wanted = set(names) - set(report.credited)
        if only := tuple(x.id for x in report.results if x.operation in wanted):
            rerun = run(replace(attempt, only=only))
            report.credited += [x for x in names if rerun.operations[x] == "pass"]
    return report


def grades(report: Report) -> list[int]:
    """Count the operations that passed and those selected, and then the same for rules.

    Every row has the same totals. A generated check counts under the rule in its id.
    """
    results = report.results if report.verdict else []
    passed = {x.id for x in results if x.status == "pass" or x.operation in report.credited}
    passed |= {x.id for x in results if x.stopped_by}  # That costs the other operation its mark.
    checks = selected_by(report.options)
    counts = []
    for key in ("operation", "rule"):
        groups = {getattr(check, key) for check in checks}
        lost = {getattr(check, key) for check in checks if check.id not in passed}
        counts += [len(groups - lost), len(groups)]
    return counts


def causes(report: Report) -> list[str]:
    """List a report's causes, each as a known mistake or else as a headline."""
    return [
        f"{x['rule']}: {x['mistakes'][0]['summary']} ({x['mistakes'][0]['name']})"
        if x["mistakes"]
        else headline(x)
        for x in report.findings
        if x["cause"] and x["method"] not in report.credited
    ]


def first_cause(report: Report) -> str:
    missing = f"{report.write_next} is missing" if report.write_next else ""
    return " ".join(report.why_no_verdict.split()) or next(iter(causes(report)), missing)


def class_data(reports: list[Report]) -> dict[str, Any]:
    """Return the class as JSON. Having no verdict counts as failing, unless nobody has one."""
    verdicts = [report.verdict or "fails" for report in reports]
    worst = max(verdicts, key=["conforms", "partial", "fails"].index)
    return {
        "format": FORMAT,
        "verdict": worst if any(report.verdict for report in reports) else None,
        "targets": [report.data() for report in reports],
    }


def class_text(reports: list[Report]) -> str:
    """Write the table of the class, and that of its commonest mistakes."""
    rows = []
    for report in reports:
        verdict = verdict_words(report) + (" (uses nlref)" if report.uses_reference else "")
        passed, operations, met, rules = grades(report)
        counts = f"{passed}/{operations}", f"{met}/{rules}"
        rows.append([report.options.name, verdict, *counts, shorten(first_cause(report), 110)])
    headers = ["implementation", "verdict", "operations passed", "rules met", "first cause"]
    blocks = [f"{len(reports)} implementations ({conditions(reports[0].options)})"]
    blocks.append(grid(headers, rows))
    if mistakes := Counter(cause for report in reports for cause in causes(report)):
        commonest = [[count, cause] for cause, count in mistakes.most_common(SHOWN_MISTAKES)]
        blocks.append(grid(["count", "most common mistakes"], commonest))
    if any(report.uses_reference for report in reports):
        blocks.append("nlref is the reference, so code that uses it may not be its author's work.")
    return "\n\n".join(blocks)


def as_cell(text: str) -> str:
    """Escape a text that a spreadsheet would run as a formula, also after a semicolon."""
    return re.sub(r"""(^|;)(?=[\s"]*[=+@-])""", r"\1'", plain(text))


def csv_text(reports: list[Report]) -> str:
    """Write the class as CSV. Counts have their own columns, since Excel reads 3/17 as a date."""
    text = io.StringIO()
    writer = csv.writer(text)
    counts = "operations_passed", "operations", "rules_met", "rules"
    writer.writerow(["target", "verdict", *counts, "uses_reference", "first_cause"])
    for report in reports:
        name, cause = as_cell(report.options.name), as_cell(first_cause(report))
        uses = json.dumps(report.uses_reference)
        writer.writerow([name, report.verdict or "no verdict", *grades(report), uses, cause])
    mark = "" if text.getvalue().isascii() else "\ufeff"  # by which Excel recognises UTF-8
    return mark + text.getvalue()


def file_names(names: list[str]) -> list[str]:
    """Name each implementation's reports. A name that is cut or shared ends in a checksum."""
    stems = [re.sub(r"[^\w.-]+", "_", name).strip("._-") for name in names]
    counts = Counter(stem.lower() for stem in stems)
    return [
        stem
        if 0 < len(stem) <= LONGEST_NAME and counts[stem.lower()] == 1
        else f"{stem[-50:].lstrip('._-')}-{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}"
        for name, stem in zip(names, stems, strict=True)
    ]
