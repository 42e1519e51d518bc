"""What a run of the proof shows: the lessons' tables, the figures compared, and the claims."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pytest

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA
from nlspec.tool.check.options import Options
from nlspec.tool.check.results import summary, verdict
from nlspec.tool.core.display import Section, counted, grid, plain, wrapped
from nlspec.tool.core.pages import note_of, pages

from .figures import figures as printed_figures
from .review import Review

SHOWN = ("procedures", "filler", "systems", "baselines")
RANKINGS = {"procedures": "procedure_rankings", "systems": "system_rankings"}
WHERE_TO_READ = (
    "docs/claims.md lists the conclusions and the errata, and each note's page in "
    "spec/nlspec/notes shows its own."
)
NEXT = (
    "`nlspec trace 0` follows one note from its random draws to its scores. `pytest -v` puts\n"
    "each printed figure beside the computed one, and spec/README.md says what to read."
)


@dataclass
class ProofRecord:
    """What the proof's tests have reported. It is plain data, since they may run elsewhere."""

    figures: list[dict[str, Any]] = field(default_factory=list)
    tables: list[tuple[str, str]] = field(default_factory=list)  # the name and the text of each
    claims: list[dict[str, Any]] = field(default_factory=list)
    errata: list[bool] = field(default_factory=list)  # whether each is true of this edition
    review: Review = field(default_factory=Review)
    statuses: dict[str, tuple[str, str]] = field(default_factory=dict)  # a test's rule and status

    def add_report(self, report: pytest.TestReport) -> None:
        """Record a test's status, and the figures and claims that it reports."""
        properties: list[tuple[str, Any]] = report.user_properties
        rule = dict(properties).get("rule", "")
        # A failure with no properties at all may be that of a worker which crashed.
        if (rule and report.when == "call") or (report.failed and (rule or not properties)):
            status = "fail" if report.failed else "pass" if report.passed else "not-run"
            self.statuses[report.nodeid] = rule, status
        if report.when == "call":
            self.add(properties)
            self.review.add(report.nodeid, properties)

    def add(self, properties: list[tuple[str, Any]]) -> None:
        """Take in what one test has reported."""
        lists: dict[str, list[Any]] = {
            "figure": self.figures,
            "table": self.tables,
            "claim": self.claims,
            "erratum": self.errata,
        }
        for name, value in properties:
            lists.get(name, []).append(value)


def table_text(name: str, sections: dict[str, Section]) -> str:
    """Write one of the lessons' tables, with its rankings under it."""
    section, rankings = sections[name], sections.get(RANKINGS.get(name, ""))
    lines = [section.title, grid(section.headers, section.rows)]
    if rankings:
        lines += [f"  ranked by {f'{metric}:':<10}{ranking}" for metric, ranking in rankings.rows]
    return "\n".join(lines)


def comparison_table(figures: Sequence[dict[str, Any]]) -> str:
    """Write each printed figure beside the computed one."""
    rows = [
        [
            f"{figure['table']} / {figure['cell']}",
            figure["printed"],
            figure["computed"],
            "agrees" if figure["agrees"] else "DIFFERS",
        ]
        for figure in figures
    ]
    return grid(["figure", "printed", "computed", ""], rows, widths=[None, 26, 26, None])


def agreement_text(figures: Sequence[dict[str, Any]]) -> str:
    """Say how many figures were compared, and how many differ."""
    differing = sum(not figure["agrees"] for figure in figures)
    outcome = f"{differing} of them differ" if differing else "all agree"
    if len(figures) == 1:
        return f"1 printed figure was compared, and it {'differs' if differing else 'agrees'}."
    return f"{len(figures)} printed figures were compared with the computed ones, and {outcome}."


def claim_lines(claims: Sequence[dict[str, Any]]) -> str:
    """List some conclusions, each with its evidence."""
    lines = []
    for claim in sorted(claims, key=lambda claim: claim["number"]):
        mark = "" if claim["outcome"] == "holds" else f"{claim['outcome'].upper()}: "
        luck = f" This depends on the seed: {claim['luck']}." if claim["luck"] and not mark else ""
        text = plain(f"{mark}{claim['sentence']} {claim['evidence']}{luck}")
        lines.append(wrapped(text, "- ", "  "))
    return "\n".join(lines)


def lessons_summary(record: ProofRecord) -> str:
    """Say how far the lessons can be trusted, as far as this run has tested them."""
    held = [claim for claim in record.claims if claim["outcome"] == "holds"]
    lucky = sum(bool(claim["luck"]) for claim in held)
    said = []
    if record.claims:
        is_whole = len(record.claims) == len(CLAIMS)
        tested = f"the lessons' {len(CLAIMS)} conclusions"
        tested = tested if is_whole else f"the {counted(len(record.claims), 'conclusion')} tested"
        said.append(f"Of {tested}, {len(held)} {'holds' if len(held) == 1 else 'hold'}.")
    if held:
        said.append(
            f"Of those, {lucky} {'depends' if lucky == 1 else 'depend'} on the seed, by failing on "
            f"some of {printed_figures()['other_seeds']['of']} other seeds of the same fiction."
        )
    if uncounted := sum(not claim["is_counted"] for claim in held):
        said.append(f"Other seeds have not been tried for {uncounted} of them.")
    if record.errata:
        is_whole = len(record.errata) == len(ERRATA)
        count = sum(record.errata)
        said.append(
            f"{'The lessons have' if is_whole else 'This run confirmed'} {count} "
            f"{'erratum' if count == 1 else 'errata'}, where their wording is wrong or leaves "
            "something out."
        )
    return wrapped(" ".join([*said, WHERE_TO_READ])) if said else ""


def notes_table(statuses: dict[str, list[str]]) -> str:
    rows = [
        [note, pages()[note].title, summary(own), f"{own.count('pass')}/{len(own)}"]
        for note, own in statuses.items()
    ]
    return grid(["note", "title", "status", "passed"], rows) if rows else ""


def failed_notes_text(statuses: dict[str, list[str]], look_first: list[str]) -> str:
    counts = [f"{note} ({own.count('fail')})" for note, own in statuses.items() if "fail" in own]
    said = [f"Tests failed in {', '.join(counts)}."] if counts else []
    said += [f"Look first at {', '.join(look_first)}."] if look_first else []
    return wrapped(" ".join(said))


def closing_blocks(
    record: ProofRecord, is_verbose: bool, options: Options, look_first: list[str]
) -> list[str]:
    """Write the end of the proof. It is short after a failure or a change, to keep that in view."""
    outcomes = list(record.statuses.values())
    if not any(rule for rule, _ in outcomes):
        return []
    by_note = {
        note: own
        for note in pages()
        if (own := [status for rule, status in outcomes if note_of(rule) == note])
    }
    outcome = verdict(status for _, status in outcomes) or "none, since no check got an answer"
    checks = "worked cases and tables alone" if options.quick else "checks"
    ending = f"Verdict on the selected {checks}: {outcome} (seed {options.seed} for the laws)."
    agreement = agreement_text(record.figures) if record.figures else ""
    comparison = comparison_table(record.figures) if is_verbose and record.figures else ""
    if outcome == "fails" or record.review.has_news:
        blocks = [comparison, agreement, failed_notes_text(by_note, look_first), ending]
    else:
        tables = dict(record.tables)
        blocks = [*(tables.get(name, "") for name in SHOWN), comparison, agreement]
        blocks += [f"The conclusions:\n{claim_lines(record.claims)}" if record.claims else ""]
        blocks += [notes_table(by_note), lessons_summary(record), f"{ending}\n{NEXT}"]
    if record.review.has_news:
        failed = {test for test, (_, status) in record.statuses.items() if status == "fail"}
        blocks += record.review.blocks(is_verbose, bool(failed - record.review.stale.keys()))
    return [block for block in blocks if block]
