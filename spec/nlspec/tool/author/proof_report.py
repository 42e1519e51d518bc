"""What a run of the proof shows: the lessons' tables, the figures compared, and the claims."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nlspec.lessons.study import Study
from nlspec.lessons.tables import all_tables
from nlspec.tool.core.display import Section, counted, grid, plain, wrapped
from nlspec.tool.core.fictions import published

from .lesson_tables import lesson_sections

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
