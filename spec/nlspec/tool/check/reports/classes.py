"""Several targets side by side: a table, a spreadsheet and JSON. All come from their reports."""

import csv
import io
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlspec.tool.core.compare import TOLERANCE
from nlspec.tool.core.display import grid, plain, shorten
from nlspec.tool.core.files import FileKind

from .export import FORMAT, as_json_file

CLASS_CSV = FileKind("a table of targets", (".csv",), "target,verdict,.*,first_cause\r\n")
TEXT_REPORT = FileKind("a report", (".txt",), "(conforms|partial|fails): .*; seed ")
SHOWN_MISTAKES = 5
NO_VERDICT = "no verdict"


@dataclass(frozen=True)
class Entry:
    """One target of a class, with its reports."""

    name: str
    report: dict[str, Any]  # as in the JSON report
    text: str  # the report for people

    @property
    def verdict(self) -> str:
        return str(self.report["verdict"] or NO_VERDICT)

    def passed(self, table: str) -> tuple[int, int]:
        """Count the "operations" or the "rules" that passed whole, and those that were tried."""
        if self.verdict == NO_VERDICT:
            return 0, 0
        statuses = [status for status in self.report[table].values() if status != "not-run"]
        return statuses.count("pass"), len(statuses)

    @property
    def causes(self) -> list[str]:
        """Its causes, a line each: a known mistake, or else a broken rule."""
        found = []
        for finding in sorted(self.report["findings"], key=lambda each: not each["cause"]):
            named = [f"{each['summary']} ({each['name']})" for each in finding["mistakes"]]
            if named or finding["cause"]:
                what = " and ".join(named) or f"{finding['method']} {finding['problem']}"
                found.append(f"{finding['rule']}: {what}")
        return list(dict.fromkeys(found))

    @property
    def first_cause(self) -> str:
        """What to look at first: its trouble, its first cause, or the next operation to write."""
        if error := self.report["error"]:
            return str(error).rpartition("\n  | ")[2]  # what the target said last, if anything
        if self.causes:
            return self.causes[0]
        return f"{self.report['write_next']} is missing" if self.report["write_next"] else ""


def worst_verdict(entries: list[Entry]) -> str | None:
    """Return the verdict of the class.

    A target with no verdict counts as failing, unless none has one.
    """
    verdicts = {entry.verdict for entry in entries}
    if verdicts == {NO_VERDICT}:
        return None
    if verdicts & {"fails", NO_VERDICT}:
        return "fails"
    return "partial" if "partial" in verdicts else "conforms"


def class_text(entries: list[Entry], reports: Path | None) -> str:
    """Write the table of the targets, and that of their commonest mistakes."""
    rows = []
    for entry in entries:
        counts = ["{}/{}".format(*entry.passed(table)) for table in ("operations", "rules")]
        verdict = entry.verdict + (" (uses nlref)" if entry.report["uses_reference"] else "")
        cells = counts if entry.report["verdict"] else ["", ""]
        rows.append([entry.name, verdict, *cells, shorten(entry.first_cause, 110)])
    headers = ["target", "verdict", "operations passed", "rules met", "first cause"]
    blocks = [heading(entries), grid(headers, rows)]
    mistakes = Counter(cause for entry in entries for cause in entry.causes)
    if mistakes:
        commonest = [[count, cause] for cause, count in mistakes.most_common(SHOWN_MISTAKES)]
        blocks.append(grid(["targets", "commonest mistakes"], commonest))
    if any(entry.report["uses_reference"] for entry in entries):
        blocks.append("nlref is the reference, so a target that uses it may not be its own work.")
    if reports:
        blocks.append(f"Each target's findings are in {plain(str(reports))}.")
    else:
        blocks.append(
            "Check a target alone to see its findings, or keep all with --reports FOLDER."
        )
    return "\n\n".join(blocks)


def heading(entries: list[Entry]) -> str:
    """Write the first line: how many got each verdict, and under which conditions."""
    counts = Counter(entry.verdict for entry in entries)
    text = f"{len(entries)} targets: " + ", ".join(f"{word} ({n})" for word, n in counts.items())
    judged = next((entry.report for entry in entries if entry.report["verdict"]), None)
    if judged is None:
        return text
    conditions = [f"only {' '.join(judged['only'])}"] if judged["only"] else []
    conditions += ["the worked cases and the tables alone"] if judged["quick"] else []
    conditions.append(f"seed {judged['seed']}")
    if judged["tolerance"] != TOLERANCE:
        conditions.append(f"tolerance {judged['tolerance']:g}")
    return plain("; ".join([text, *conditions]))


def class_json(entries: list[Entry]) -> str:
    reports = [entry.report for entry in entries]
    return as_json_file({"format": FORMAT, "verdict": worst_verdict(entries), "targets": reports})


def as_cell(text: str) -> str:
    """Escape a text that a spreadsheet would run as a formula, also after a semicolon."""
    return re.sub(r"""(^|;)(?=[\s"]*[=+@-])""", r"\1'", plain(text))


def csv_text(entries: list[Entry]) -> str:
    """Write the class as CSV.

    Counts have columns of their own, since a spreadsheet takes 3/17 for a date.
    """
    text = io.StringIO()
    writer = csv.writer(text)
    counted = ["operations_passed", "operations", "rules_met", "rules"]
    writer.writerow(["target", "verdict", *counted, "uses_reference", "first_cause"])
    for entry in entries:
        counts = [*entry.passed("operations"), *entry.passed("rules")]
        uses = json.dumps(entry.report["uses_reference"])
        writer.writerow(
            [as_cell(entry.name), entry.verdict, *counts, uses, as_cell(entry.first_cause)]
        )
    mark = "" if text.getvalue().isascii() else "\ufeff"  # by which Excel knows UTF-8
    return mark + text.getvalue()


def file_names(targets: list[str]) -> list[str]:
    """Choose a name for each target's reports.

    They differ even where the file system ignores case.
    """
    names = []
    taken: set[str] = set()
    for target in targets:
        name = re.sub(r"[^\w.-]+", "_", target).strip("._-")[-60:] or "target"
        while name.lower() in taken:
            name += "_"
        taken.add(name.lower())
        names.append(name)
    return names
