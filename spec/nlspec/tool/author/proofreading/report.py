"""The report of proofreading."""

from collections import Counter
from pathlib import Path
from typing import Any

from nlspec.lessons.claims import CLAIMS, Judgement
from nlspec.tool.core.display import counted, markdown, plain, shorten

from .output import PRINTS, left_out
from .reading import Reading
from .rewording import claims_made
from .spots import Spot
from .tally import AGREE, LISTED, NO_FIGURE, NOT_COMPUTED, OUTCOMES, WRONG

Data = dict[str, Any]
LEFT_TO_DO = "The copies have those corrections. What follows is left for the author."


def report_data(readings: list[Reading], claims: dict[str, Judgement], made: list[str]) -> Data:
    """Return the report as JSON. `made` has the claims that are not retracted."""
    numbers = sum((reading.numbers for reading in readings), Counter[str]())
    were_run = [reading.output for reading in readings if reading.output is not None]
    in_prose = [spot for reading in readings for _, spots in reading.guesses for spot in spots]
    is_pinned = any(spot.is_pinned for reading in readings for spot in reading.spots)
    return {
        "figures": sum(reading.figures for reading in readings),
        "numbers": {"total": numbers.total(), **{name: numbers[name] for name in OUTCOMES}},
        "unpinned": 0 if is_pinned else sum(bool(spot.path) for spot in in_prose),
        "output_lines": sum(map(len, were_run)) if were_run else None,
        "output_left_out": sum(left_out(each.document) for each in readings) if were_run else None,
        "findings": [
            finding(reading.document.path, spot)
            for reading in readings
            for spot in reading.findings
        ],
        "broken_claims": broken_claims(readings, {name: claims[name] for name in made}),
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
        "doubt": spot.is_doubt,
    }


def broken_claims(readings: list[Reading], claims: dict[str, Judgement]) -> list[Data]:
    """List the claims that do not hold, each with the lines that seem to make it."""
    broken: dict[str, Data] = {
        name: {"claim": name, "says": CLAIMS[name].sentence, "evidence": each.evidence, "lines": []}
        for name, each in claims.items()
        if not each.holds
    }
    for reading in readings if broken else []:
        for sentence, spots in reading.sentences.items():
            place = {"file": str(reading.document.path), "line": sentence.line.number}
            for name in claims_made(sentence, spots):
                if name in broken and place not in broken[name]["lines"][-1:]:
                    broken[name]["lines"].append(place)
    return list(broken.values())


def to_retract(data: Data) -> list[Data]:
    """Return the broken claims that some lesson makes."""
    return [claim for claim in data["broken_claims"] if claim["lines"]]


def finding_line(found: Data) -> str:
    """Write a finding as a linter would."""
    cell = f"in cell {found['cell']}, " if found["cell"] else ""
    place, printed = f"{found['file']}:{found['line']}: {cell}", shorten(found["printed"], 200)
    expected, about = shorten(found["expected"] or "", 200), found["about"]
    if found["doubt"]:
        return f"{place}check that `{printed}` is still true: {about}"
    if found["expected"] is None:
        return f"{place}{printed} is for the author to mend: {about}"
    if about == PRINTS:
        shows = f"shows `{printed}`" if printed else "lacks a line"
        return f"{place}the lesson {shows}, where its code prints `{expected}`"
    if not found["certain"]:
        return (
            f"{place}{printed or 'a blank'} is for the author to mend: perhaps {expected} ({about})"
        )
    if expected.startswith(f"{printed} = "):
        return f"{place}{printed} should be rewritten ({about})"
    if not printed or not expected:
        return (
            f"{place}{printed or expected} should be {'left out' if printed else 'added'} ({about})"
        )
    return f"{place}{printed} should be {expected} ({about})"


def claim_line(claim: Data) -> str:
    name, places = claim["claim"], [f"{each['file']}:{each['line']}" for each in claim["lines"]]
    cure = f"Reword {', '.join(places)}, and give --retracted {name}."
    where = cure if places else "No sentence was found that makes it."
    return f"Claim {name} no longer holds. {claim['says']} {claim['evidence']} {where}"


def tallied(total: str, parts: dict[str, int]) -> str:
    """Write a total, and then its parts. They add up to it, and one of 0 is left out."""
    named = [f"{name}: {count}" for name, count in parts.items() if count]
    return f"{total}: {sum(parts.values())}" + (f" ({', '.join(named)})." if named else ".")


def summary(data: Data) -> list[str]:
    """Say what became of every number, what was not checked, and how it ended."""
    numbers, findings = data["numbers"], data["findings"]
    outcomes = {
        "right": numbers[AGREE],
        "in the findings": numbers[WRONG] + numbers[LISTED],
        "not figures": numbers[NO_FIGURE],
        "in columns that the spec does not compute": numbers[NOT_COMPUTED],
    }
    lines = [tallied("Numbers outside code", outcomes)]
    if data["unpinned"]:
        lines.append(
            f"Without --pins, {counted(data['unpinned'], 'figure')} in sentences went by value and "
            "words, so another true figure may pass for one."
        )
    if data["output_lines"] is None:
        lines.append("No code was run. --run compares what it prints.")
    else:
        lines.append(f"The code was run, for {counted(data['output_lines'], 'line')} of output.")
    if data["output_left_out"]:
        lines.append(
            f"Not compared: {data['output_left_out']} more, as pictures, timings, standard error, "
            "or output that is marked to be ignored."
        )
    certain, doubts = (sum(each[key] for each in findings) for key in ("certain", "doubt"))
    sorts = {
        "with a correction": certain,
        "for the author to mend": len(findings) - certain - doubts,
        "words to check": doubts,
    }
    closing = tallied("Findings in text, code and output", sorts)
    if not findings:
        closing = f"Figures compared, with rankings and code: {data['figures']}. All agree."
    if claims := to_retract(data):
        closing += f" Claims to retract: {len(claims)}."
    return [*lines, closing]


def report_text(data: Data, style: str = "text", is_written: bool = False) -> str:
    """Write the report, as text or Markdown. What written copies have put right comes first."""
    done = [finding_line(x) for x in data["findings"] if is_written and x["certain"]]
    left = [finding_line(x) for x in data["findings"] if not (is_written and x["certain"])]
    left += map(claim_line, data["broken_claims"])
    lines = [*done, LEFT_TO_DO, *left] if done and left else [*done, *left]
    if style == "markdown":
        return "\n".join([*(f"- {markdown(line)}" for line in lines), "", *summary(data)]).lstrip()
    return "\n".join([*map(plain, lines), *summary(data)])
