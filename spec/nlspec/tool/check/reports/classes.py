"""Several targets side by side: a table, a spreadsheet and JSON. All come from their reports."""

import csv
import io
import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlspec.contract.compare import TOLERANCE
from nlspec.tool.check.targets.process import QUOTED
from nlspec.tool.check.worker.serving import CANNOT_LOAD
from nlspec.tool.core.checks import Check
from nlspec.tool.core.display import grid, plain, shorten
from nlspec.tool.core.files import FileKind

from .export import FORMAT, as_json_file

CLASS_CSV = FileKind("a table of targets", (".csv",))
TEXT_REPORT = FileKind("a report", (".txt",))
SHOWN_MISTAKES = 5
NO_VERDICT = "no verdict"

Scale = list[list[str]]  # the ids of the selected checks, in groups


def scales_of(selected: list[Check]) -> list[Scale]:
    """Group the selected checks by operation, and by rule.

    A check counts under the rule in its id, whichever a diagnosis blames. So every target has the
    same totals, and no further fault can win a rule back.
    """
    by_operation, by_rule = defaultdict(list), defaultdict(list)
    for check in selected:
        by_operation[check.operation].append(check.id)
        by_rule[check.rule].append(check.id)
    return [list(by_operation.values()), list(by_rule.values())]


@dataclass(frozen=True)
class ClassRow:
    """One target of a class, with its reports."""

    name: str
    report: dict[str, Any]  # as in the JSON report
    text: str  # the report for people

    @property
    def verdict(self) -> str:
        return str(self.report["verdict"] or NO_VERDICT)

    def passed(self, scale: Scale) -> tuple[int, int]:
        """Count the groups of checks that passed whole, and all the groups."""
        statuses = self.report["checks"] if self.report["verdict"] else {}
        passed = sum(all(statuses.get(name) == "pass" for name in group) for group in scale)
        return passed, len(scale)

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
            return trouble_in_a_line(error)
        if self.causes:
            return self.causes[0]
        return f"{self.report['write_next']} is missing" if self.report["write_next"] else ""


def trouble_in_a_line(error: str) -> str:
    """Return what a target said as it failed, less what it printed before, or else the error."""
    said = error.split(QUOTED)[1:]
    starts = [number for number, line in enumerate(said) if line.startswith(CANNOT_LOAD)]
    return " ".join(" ".join(said[max(starts, default=0) :] or [error]).split())


def worst_verdict(entries: list[ClassRow]) -> str | None:
    """Return the verdict of the class.

    A target with no verdict counts as failing, unless none has one.
    """
    verdicts = {entry.verdict for entry in entries}
    if verdicts == {NO_VERDICT}:
        return None
    if verdicts & {"fails", NO_VERDICT}:
        return "fails"
    return "partial" if "partial" in verdicts else "conforms"


def class_text(entries: list[ClassRow], selected: list[Check], reports: Path | None) -> str:
    """Write the table of the targets, and that of their commonest mistakes."""
    rows, scales = [], scales_of(selected)
    for entry in entries:
        counts = ["{}/{}".format(*entry.passed(scale)) for scale in scales]
        verdict = entry.verdict + (" (uses nlref)" if entry.report["uses_reference"] else "")
        rows.append([entry.name, verdict, *counts, shorten(entry.first_cause, 110)])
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


def heading(entries: list[ClassRow]) -> str:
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
    conditions += ["each with its own tokens"] if judged["own_tokens"] else []
    return plain("; ".join([text, *conditions]))


def class_json(entries: list[ClassRow]) -> str:
    reports = [entry.report for entry in entries]
    return as_json_file({"format": FORMAT, "verdict": worst_verdict(entries), "targets": reports})


def as_cell(text: str) -> str:
    """Escape a text that a spreadsheet would run as a formula, also after a semicolon."""
    return re.sub(r"""(^|;)(?=[\s"]*[=+@-])""", r"\1'", plain(text))


def csv_text(entries: list[ClassRow], selected: list[Check]) -> str:
    """Write the class as CSV.

    Counts have columns of their own, since a spreadsheet takes 3/17 for a date.
    """
    text = io.StringIO()
    writer = csv.writer(text)
    counted = ["operations_passed", "operations", "rules_met", "rules"]
    writer.writerow(["target", "verdict", *counted, "uses_reference", "first_cause"])
    scales = scales_of(selected)
    for entry in entries:
        counts = [count for scale in scales for count in entry.passed(scale)]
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
