"""What proofreading gives: a report, and a corrected copy of a lesson."""

import json
from typing import Any

from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.study import Study
from nlspec.tool.core.display import markdown, plain, shorten
from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.figures import made_claims

from .reading import Reading
from .spots import Spot


def broken_claims(study: Study) -> list[dict[str, str]]:
    """List the claims that the lessons make, and that a study does not bear out."""
    judgements = judge_all(study, made_claims())
    return [
        {"claim": name, "says": CLAIMS[name].sentence, "evidence": evidence}
        for name, (holds, evidence) in judgements.items()
        if not holds
    ]


def report_data(readings: list[Reading], study: Study) -> dict[str, Any]:
    """Return the report as JSON."""
    findings = [
        {
            "file": str(reading.document.path),
            "line": spot.line.number,
            "cell": spot.line.cell or None,
            "printed": spot.printed,
            "expected": spot.expected,
            "about": spot.about,
        }
        for reading in readings
        for spot in reading.findings
    ]
    return {
        "figures": sum(reading.figures for reading in readings),
        "findings": findings,
        "broken_claims": broken_claims(study),
    }


def finding_line(finding: dict[str, Any]) -> str:
    """Write a finding as a linter would."""
    cell = f"in cell {finding['cell']}, " if finding["cell"] else ""
    opening = f"{finding['file']}:{finding['line']}: {cell}{shorten(finding['printed'], 200)}"
    if finding["expected"] is None:
        return f"{opening} is for the author to mend: {finding['about']}"
    return f"{opening} should be {finding['expected']} ({finding['about']})"


def report_text(data: dict[str, Any], style: str = "text") -> str:
    """Write the report, as text or Markdown."""
    findings = data["findings"]
    lines = [finding_line(finding) for finding in findings]
    lines += [
        f"Claim {each['claim']} no longer holds. Reword or retract it: {each['says']} "
        f"{each['evidence']}"
        for each in data["broken_claims"]
    ]
    unplaced = sum(finding["expected"] is None for finding in findings)
    outcome = "All agree."
    if findings:
        outcome = f"Wrong: {len(findings) - unplaced}. Unclear: {unplaced}."
    closing = f"Figures compared with the reference: {data['figures']}. {outcome}"
    if data["broken_claims"]:
        closing += f" Claims to reword or retract: {len(data['broken_claims'])}."
    if style == "markdown":
        return "\n".join([*(f"- {markdown(line)}" for line in lines), "", closing]).lstrip()
    return "\n".join([*map(plain, lines), closing])


def corrected(reading: Reading) -> bytes:
    """Return the file with each wrong spot replaced, and every other byte as it was."""
    document = reading.document
    text = document.text
    for spot in reversed(reading.findings):
        if spot.expected is not None:
            start, new = replacement(spot, spot.expected)
            first, last = (document.offset(spot.line, column) for column in (start, spot.end))
            text = text[:first] + as_stored(new, document) + text[last:]
    try:
        return document.encoded(text)
    except UnicodeEncodeError as error:
        raise UserError(
            f"{document.path} is in a legacy encoding, which has no {text[error.start]!r}. Save "
            "it as UTF-8."
        ) from None


def replacement(spot: Spot, expected: str) -> tuple[int, str]:
    """Return where a correction starts, and its text. A cell grows and shrinks to the left."""
    if not spot.in_column:
        return spot.start, expected
    before = spot.line.text[: spot.start]
    spare = max(len(before) - len(before.rstrip(" ")) - 1, 0)
    return spot.start - spare, expected.rjust(spare + len(spot.printed))


def as_stored(text: str, document: Document) -> str:
    """Return a text as its file would hold it: in a notebook, escaped for JSON."""
    return json.dumps(text, ensure_ascii=False)[1:-1] if document.is_notebook else text
