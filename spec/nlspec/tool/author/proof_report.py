"""What a run of the proof shows: the lessons' tables, the figures compared, and the claims."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import pytest

from nlspec.lessons.study import Study
from nlspec.lessons.tables import all_tables
from nlspec.tool.check.options import Options
from nlspec.tool.check.results import summary, verdict
from nlspec.tool.core.display import Section, counted, grid, plain, plain_lines, wrapped
from nlspec.tool.core.fictions import published
from nlspec.tool.core.files import FileKind, write
from nlspec.tool.core.folders import FIGURES
from nlspec.tool.core.pages import note_of, pages
from nlspec.tool.core.shells import quoted

from .edition import patch
from .lesson_tables import lesson_sections

PATCH = FileKind("a patch", (".patch",))
SHOWN = ("procedures", "filler", "systems", "baselines")
RANKINGS = {"procedures": "procedure_rankings", "systems": "system_rankings"}
NEXT = (
    "`nlspec trace 25` follows one note from its random draws to its scores. `pytest -v` puts\n"
    "each printed figure beside the computed one, and spec/README.md says what to read."
)


@dataclass
class ProofRecord:
    """What the proof's tests have reported. It is plain data, since they may run elsewhere."""

    figures: list[dict[str, Any]] = field(default_factory=list)
    claims: list[dict[str, Any]] = field(default_factory=list)
    corrections: list[Any] = field(default_factory=list)  # for figures.toml
    retractions: list[str] = field(default_factory=list)
    lessons: dict[str, dict[str, Any]] = field(default_factory=dict)
    statuses: dict[str, tuple[str, str]] = field(default_factory=dict)  # a test's rule and status

    def add_report(self, report: pytest.TestReport) -> None:
        """Record a test's status, and the figures and claims that it reports."""
        properties: list[tuple[str, Any]] = report.user_properties
        rule = dict(properties).get("rule", "")
        is_ours = rule or "lesson" in dict(properties)
        # A failure with no properties at all may be that of a worker which crashed.
        if (is_ours and report.when == "call") or (report.failed and (is_ours or not properties)):
            status = "fail" if report.failed else "pass" if report.passed else "not-run"
            self.statuses[report.nodeid] = rule, status
        if report.when == "call":
            self.add(properties, report.passed)

    def add(self, properties: list[tuple[str, Any]], passed: bool) -> None:
        """Take in what one test has reported."""
        lists: dict[str, list[Any]] = {
            "figure": self.figures,
            "claim": self.claims,
            "correction": self.corrections,
            "retraction": self.retractions,
        }
        for name, value in properties:
            lists.get(name, []).append(value)
        facts = dict(properties)
        if "lesson" in facts:
            self.lessons.setdefault(facts["lesson"], {}).update(facts if passed else {"fails": 1})


def proof_blocks(shown: ProofRecord, verbose: bool) -> list[str]:
    """Write all that the proof shows before its table by note."""
    blocks = tables_text(shown.figures)
    if verbose and shown.figures:
        blocks.append(comparison_table(shown.figures))
    if shown.figures:
        blocks.append(agreement_text(shown.figures))
    if shown.claims:
        blocks.append(claims_text(shown.claims))
    if shown.lessons:
        blocks.append("\n".join(lesson_text(*each) for each in sorted(shown.lessons.items())))
    return blocks


def lesson_text(file: str, facts: dict[str, Any]) -> str:
    """Say whether a lesson agreed with the spec, and how much of it was checked."""
    if "fails" in facts or "figures" not in facts:
        return plain(f"{file} does not agree with the spec: see its failures above.")
    figures = f"its {counted(facts['figures'], 'figure')}"
    shows = ""
    if "lines" in facts:
        shows = f" It shows what its code prints ({counted(facts['lines'], 'line')})."
    if "checks" not in facts:
        return plain(
            f"{file}: the spec agrees with {figures}.{shows or ' No code of it was checked.'}"
        )
    checks = counted(facts["checks"], "check")
    return plain(f"{file}: its code and {figures} agree with the spec ({checks} passed).{shows}")


def tables_text(figures: Sequence[dict[str, Any]]) -> list[str]:
    """Write the tables that were compared in this run, and whose figures all agree."""
    compared = {figure["table"] for figure in figures}
    stale = {figure["table"] for figure in figures if not figure["agrees"]}
    names = [name for name in SHOWN if name in compared - stale]
    if not names:
        return []
    study = Study(published())
    sections = lesson_sections(study, all_tables(study))
    return [table_text(sections[name], sections.get(RANKINGS.get(name, ""))) for name in names]


def table_text(section: Section, rankings: Section | None) -> str:
    """Write a table, with its rankings under it."""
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


def claims_text(claims: Sequence[dict[str, Any]]) -> str:
    """List each conclusion with its evidence."""
    held = sum(claim["outcome"] == "holds" for claim in claims)
    verb = "holds" if held == 1 else "hold"
    lines = [f"Of the lessons' {counted(len(claims), 'conclusion')}, {held} {verb}:"]
    for claim in sorted(claims, key=lambda claim: claim["number"]):
        mark = "" if claim["outcome"] == "holds" else f"{claim['outcome'].upper()}: "
        text = plain(f"{mark}{claim['sentence']} {claim['evidence']}")
        lines.append(wrapped(text, "- ", "  "))
    return "\n".join(lines)


def closing_blocks(
    record: ProofRecord, config: pytest.Config, options: Options, look_first: list[str]
) -> list[str]:
    """Write the end of the proof: the tables, the claims, each note's status and the verdict."""
    outcomes = list(record.statuses.values())
    if not record.lessons and not any(rule for rule, _ in outcomes):
        return []
    blocks = proof_blocks(record, verbose=config.option.verbose > 0)
    blocks += [f"Look first at {', '.join(look_first)}."] if look_first else []
    if record.corrections or record.retractions:
        blocks.append(offered_patch(record, config))
    rows = [
        [note, page.title, summary(own), f"{own.count('pass')}/{len(own)}"]
        for note, page in pages().items()
        if (own := [status for rule, status in outcomes if note_of(rule) == note])
    ]
    blocks.append(grid(["note", "title", "status", "passed"], rows))
    outcome = verdict(status for _, status in outcomes) or "none, since no check got an answer"
    checks = (
        "the selected worked cases and tables alone" if options.quick else "the selected checks"
    )
    return [*blocks, f"Verdict on {checks}: {outcome} (seed {options.seed}).\n{NEXT}"]


def offered_patch(record: ProofRecord, config: pytest.Config) -> str:
    """Save a patch for figures.toml in pytest's cache, and return the text that offers it."""
    name = Path(os.path.relpath(FIGURES, config.rootpath)).as_posix()
    text = patch(record.corrections, record.retractions, name)
    cache = getattr(config, "cache", None)
    path = (cache.mkdir("nlspec") if cache else Path(mkdtemp())) / "figures.patch"
    write(path, text, PATCH)
    return plain_lines(
        f"If the change is meant, this is the new edition of the figures:\n\n{text}\n"
        f"Review it, and then apply it:\n  {quoted(['git', 'apply', str(path)])}"
    )
