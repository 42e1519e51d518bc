"""The report of proofreading."""

from collections import Counter
from pathlib import Path
from typing import Any

from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.study import Study
from nlspec.tool.core.display import counted, markdown, plain, shorten
from nlspec.tool.core.figures import made_claims

from .output import PRINTS
from .reading import Reading
from .rewording import sentences_that_claim
from .spots import Spot
from .tally import AGREE, LISTED, NO_FIGURE, NOT_OURS, OUTCOMES, WRONG

Data = dict[str, Any]


def report_data(readings: list[Reading], study: Study) -> Data:
    """Return the report as JSON."""
    numbers = sum((reading.numbers for reading in readings), Counter[str]())
    were_run = [reading.output for reading in readings if reading.output is not None]
    in_prose = [spot for reading in readings for _, spots in reading.guesses for spot in spots]
    is_pinned = any(spot.is_pinned for reading in readings for spot in reading.spots)
    return {
        "figures": sum(reading.figures for reading in readings),
        "numbers": {"total": numbers.total(), **{name: numbers[name] for name in OUTCOMES}},
        "unpinned": 0 if is_pinned else sum(bool(spot.path) for spot in in_prose),
        "output_lines": sum(map(len, were_run)) if were_run else None,
        "findings": [
            finding(reading.document.path, spot)
            for reading in readings
            for spot in reading.findings
        ],
        "broken_claims": broken_claims(readings, study),
    }


def finding(path: Path, spot: Spot) -> Data:
    return {
        "file": str(path),
        "line": spot.line.number,
        "cell": spot.line.cell or None,
        "printed": spot.printed,
        "expected": spot.expected,
        "about": spot.about,
        "certain": spot.is_correction,
    }


def broken_claims(readings: list[Reading], study: Study) -> list[Data]:
    """List the claims that a study does not bear out, each with the lines that seem to make it."""
    broken = []
    for name, (margin, evidence) in judge_all(study, made_claims()).items():
        if margin < 0:
            places = dict.fromkeys(
                (str(reading.document.path), sentence.line.number)
                for reading in readings
                for sentence in sentences_that_claim(name, reading.sentences)
            )
            lines = [{"file": file, "line": line} for file, line in places]
            says = CLAIMS[name].sentence
            broken.append({"claim": name, "says": says, "evidence": evidence, "lines": lines})
    return broken


def finding_line(found: Data) -> str:
    """Write a finding as a linter would."""
    cell = f"in cell {found['cell']}, " if found["cell"] else ""
    place, printed = f"{found['file']}:{found['line']}: {cell}", shorten(found["printed"], 200)
    expected, about = shorten(found["expected"] or "", 200), found["about"]
    if found["expected"] is None:
        return f"{place}{printed} is for the author to mend: {about}"
    if about == PRINTS:
        shows = f"shows `{printed}`" if printed else "lacks a line"
        return f"{place}the lesson {shows}, where its code prints `{expected}`"
    if not found["certain"]:
        return f"{place}{printed} is for the author to mend: perhaps {expected} ({about})"
    if expected.startswith(f"{printed} = "):
        return f"{place}{printed} should be written afresh ({about})"
    if not printed or not expected:
        return (
            f"{place}{printed or expected} should be {'left out' if printed else 'added'} ({about})"
        )
    return f"{place}{printed} should be {expected} ({about})"


def claim_line(claim: Data) -> str:
    places = ", ".join(f"{each['file']}:{each['line']}" for each in claim["lines"])
    where = f"See {places}." if places else "No sentence was found that makes it."
    return (
        f"Claim {claim['claim']} no longer holds. Reword or retract it: {claim['says']} "
        f"{claim['evidence']} {where}"
    )


def summary(data: Data) -> list[str]:
    """Say what became of every number, what was not checked, and how it ended."""
    numbers, findings = data["numbers"], data["findings"]
    not_ours = f", in columns that are not ours: {numbers[NOT_OURS]}" if numbers[NOT_OURS] else ""
    lines = [
        f"Numbers outside code: {numbers['total']}. Of those, agreeing: {numbers[AGREE]}, wrong: "
        f"{numbers[WRONG]}, listed: {numbers[LISTED]}, no figure: {numbers[NO_FIGURE]}{not_ours}."
    ]
    if data["unpinned"]:
        lines.append(
            f"Without --pins, {counted(data['unpinned'], 'figure')} in sentences went by value and "
            "words, so another true figure may pass for one."
        )
    if data["output_lines"] is None:
        lines.append("No code was run. --run compares what it prints.")
    else:
        lines.append(f"The code was run, for {counted(data['output_lines'], 'line')} of output.")
    certain = sum(each["certain"] for each in findings)
    closing = (
        f"Findings: {len(findings)}. Of those, for the author to mend: {len(findings) - certain}."
    )
    if not findings:
        closing = f"Figures compared with the reference: {data['figures']}. All agree."
    if data["broken_claims"]:
        closing += f" Claims to reword or retract: {len(data['broken_claims'])}."
    return [*lines, closing]


def report_text(data: Data, style: str = "text") -> str:
    """Write the report, as text or Markdown."""
    lines = [*map(finding_line, data["findings"]), *map(claim_line, data["broken_claims"])]
    if style == "markdown":
        return "\n".join([*(f"- {markdown(line)}" for line in lines), "", *summary(data)]).lstrip()
    return "\n".join([*map(plain, lines), *summary(data)])
