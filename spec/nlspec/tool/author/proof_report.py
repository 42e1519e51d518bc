"""What a run of the proof shows: the lessons' tables, the figures compared, and the claims."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import pytest

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA
from nlspec.tool.check.options import Options
from nlspec.tool.check.results import summary, verdict
from nlspec.tool.core.display import Section, counted, grid, plain, plain_lines, wrapped
from nlspec.tool.core.figures import figures as printed_figures
from nlspec.tool.core.files import FileKind, write
from nlspec.tool.core.folders import FIGURES
from nlspec.tool.core.pages import note_of, pages
from nlspec.tool.core.shells import quoted, runnable

from .edition import patch

PATCH = FileKind("a patch", (".patch",))
SHOWN = ("procedures", "filler", "systems", "baselines")
RANKINGS = {"procedures": "procedure_rankings", "systems": "system_rankings"}
WHERE_TO_READ = (
    "docs/claims.md lists the conclusions and the errata, and each note's page in "
    "spec/nlspec/notes shows its own."
)
NEXT = (
    "`nlspec trace 25` follows one note from its random draws to its scores. `pytest -v` puts\n"
    "each printed figure beside the computed one, and spec/README.md says what to read."
)


@dataclass
class ProofRecord:
    """What the proof's tests have reported. It is plain data, since they may run elsewhere."""

    figures: list[dict[str, Any]] = field(default_factory=list)
    tables: list[tuple[str, str]] = field(default_factory=list)  # the name and the text of each
    claims: list[dict[str, Any]] = field(default_factory=list)
    errata: list[bool] = field(default_factory=list)  # whether each is true of this edition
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
            "table": self.tables,
            "claim": self.claims,
            "erratum": self.errata,
            "correction": self.corrections,
            "retraction": self.retractions,
        }
        for name, value in properties:
            lists.get(name, []).append(value)
        facts = dict(properties)
        if "lesson" in facts:
            self.lessons.setdefault(facts["lesson"], {}).update(facts if passed else {"fails": 1})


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
    record: ProofRecord, config: pytest.Config, options: Options, look_first: list[str]
) -> list[str]:
    """Write the end of the proof. After a failure it is short, to keep the failure in view."""
    outcomes = list(record.statuses.values())
    if not record.lessons and not any(rule for rule, _ in outcomes):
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
    lessons = "\n".join(lesson_text(*each) for each in sorted(record.lessons.items()))
    is_verbose = config.option.verbose > 0 and record.figures
    comparison = comparison_table(record.figures) if is_verbose else ""
    if outcome == "fails":
        broken = [claim for claim in record.claims if claim["outcome"] == "broken"]
        # A failed worked case means that the reference is wrong, so its figures are not offered.
        is_offered = (record.corrections or record.retractions) and not look_first
        blocks = [comparison, agreement, claim_lines(broken), lessons]
        blocks += [offered_patch(record, config) if is_offered else ""]
        blocks += [failed_notes_text(by_note, look_first), ending]
    else:
        tables = dict(record.tables)
        blocks = [*(tables.get(name, "") for name in SHOWN), comparison, agreement]
        blocks += [f"The conclusions:\n{claim_lines(record.claims)}" if record.claims else ""]
        blocks += [lessons, offered_patch(record, config) if record.corrections else ""]
        blocks += [notes_table(by_note), lessons_summary(record), f"{ending}\n{NEXT}"]
    return [block for block in blocks if block]


def offered_patch(record: ProofRecord, config: pytest.Config) -> str:
    """Save a patch for figures.toml in pytest's cache, and return the text that offers it."""
    name = Path(os.path.relpath(FIGURES, config.rootpath)).as_posix()
    cache = getattr(config, "cache", None)
    path = (cache.mkdir("nlspec") if cache else Path(mkdtemp())) / "figures.patch"
    write(path, patch(record.corrections, record.retractions, name), PATCH)
    commands = ["git", "apply", str(path)], runnable(["pytest", "--force-regen"])
    opening = "If the change is meant, adopt the new figures, and review them with `git diff`:"
    return plain_lines("\n  ".join([opening, *map(quoted, commands)]))
