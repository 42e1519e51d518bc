"""The generated blocks of a page: the lessons' tables, conclusions and errata, and the laws.

A block is the text between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable
from pathlib import Path

import yaml

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA
from nlspec.lessons.study import Study
from nlspec.tool.check.laws import all_laws
from nlspec.tool.core.display import Section, grid, markdown, wrapped
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import read_text
from nlspec.tool.core.pages import note_of
from nlspec.tool.core.snapshots import rounded

from .figures import figures, luck_of, made_claims, rounded_like

BLOCK = re.compile(r"<!-- generated: (?P<name>.+?) -->\n(?P<content>.*?)<!-- end -->\n", re.DOTALL)


def block(name: str, content: str) -> str:
    """Return a block with its two markers."""
    return f"<!-- generated: {name} -->\n\n{content}\n\n<!-- end -->\n"


def contents(text: str) -> dict[str, str]:
    """Return the content of each block in a text, by its name."""
    return {found["name"]: found["content"].strip("\n") for found in BLOCK.finditer(text)}


def rewritten(text: str, new_block: Callable[[str], str | None]) -> str:
    """Replace each block, with its markers, by `new_block(name)`. None leaves it as it is."""

    def replacement(found: re.Match[str]) -> str:
        new = new_block(found["name"])
        return found[0] if new is None else new

    return BLOCK.sub(replacement, text)


def current_note_page(path: Path, study: Study, sections: dict[str, Section]) -> str:
    """Return a note's page with its blocks up to date. `sections` are the study's tables."""

    def new_block(name: str) -> str:
        if name == "laws":
            return ""  # They are added again below, since a rule may have gained or lost a law.
        if name == "claims":
            return block(name, claims_of(path.stem, study))
        if name == "errata":
            return block(name, errata_of(path.stem, study))
        return block(name, table(name, sections))

    parts = []
    # A rule's laws go before its stress cases, or else at its end.
    for part in re.split(r"(?m)^(?=## |### Stress cases$)", rewritten(read_text(path), new_block)):
        rule = part.partition("\n")[0].removeprefix("## ")
        parts += [part, laws_of(rule)]
    return "\n\n".join(part.rstrip() for part in parts if part) + "\n"


def current_manual_page(path: Path, study: Study, sections: dict[str, Section]) -> str:
    """Return a page of the manual, with the blocks that depend on the fiction up to date."""

    def new_block(name: str) -> str | None:
        if name == "snapshot":
            excerpt = yaml.safe_dump({"A": rounded(study.systems["A"])})
            return block(name, f"```yaml\n{excerpt}```")
        if name == "claims":
            return block(name, tidy(all_claims()))
        if name == "errata":
            return block(name, tidy(all_errata(study)))
        return block(name, table(name, sections)) if name in sections else None

    return rewritten(read_text(path), new_block)


def tidy(text: str) -> str:
    """Remove the padding of a table's cells, so that a change touches only its own line."""
    return re.sub(r"-{4,}", "---", re.sub(" {2,}", " ", text))


def bullet(text: str) -> str:
    return wrapped(text, first="- ", others="  ")


def table(name: str, sections: dict[str, Section]) -> str:
    """Write one of the lessons' tables. A name like `systems: token, entity` selects columns."""
    table_name, _, listed = name.partition(": ")
    if table_name not in sections:
        raise UserError(f"There is no block {name!r}. Use claims, errata, {', '.join(sections)}.")
    headers, rows = list(sections[table_name].headers), sections[table_name].rows
    wanted = listed.split(", ") if listed else headers
    if not set(wanted) <= set(headers):
        raise UserError(f"The block {name!r} can have only the columns {', '.join(headers)}.")
    columns = [headers.index(header) for header in dict.fromkeys([headers[0], *wanted])]
    shown = [[row[i] for i in columns] for row in rows]
    return grid([headers[i] for i in columns], shown, "markdown")


def all_claims() -> str:
    """List every claim, with the number of other seeds on which it holds."""
    counts, rows = figures()["other_seeds"], []
    for name, claim in CLAIMS.items():
        remark = " This is a law." if claim.law else ""
        if name not in made_claims():
            remark = " This is retracted."
        rows.append([name, claim.sentence + remark, counts["held"].get(name, "not counted")])
    return grid(
        ["Claim", "Statement", f"Holds on (of {counts['of']} other seeds)"], rows, "markdown"
    )


def claims_of(note: str, study: Study) -> str:
    """List those of a note's claims that hold, with their evidence."""
    bullets = []
    for claim in CLAIMS.values():
        if note_of(claim.rule) == note and (judged := claim.judge(study)).holds:
            luck = luck_of(claim.id)
            warning = f" **This depends on the seed:** {luck}." if luck else ""
            bullets.append(bullet(markdown(f"{claim.sentence} {judged.evidence}") + warning))
    return "\n".join(bullets) or "- This edition of the lessons concludes nothing here."


def correction(name: str, study: Study) -> str:
    """Return an erratum's correction, or "" if the erratum does not apply to this study."""
    holds, computed = ERRATA[name].measure(study)
    printed = figures()["errata"].get(name, {})
    values = {key: rounded_like(printed.get(key), value) for key, value in computed.items()}
    return ERRATA[name].truth.format(**values) if holds else ""


def all_errata(study: Study) -> str:
    rows = [[x.says, truth] for name, x in ERRATA.items() if (truth := correction(name, study))]
    counts = figures()["other_seeds"]
    return (
        grid(["The lessons say", "In fact"], rows, "markdown")
        + f"\n\nWe also compared the recall of the copy and the selector on {counts['of']} other "
        f"seeds. The copy is ahead on {counts['copy_alone_first_on_recall']}, and the rest tie."
    )


def errata_of(note: str, study: Study) -> str:
    """List the errata that concern a note."""
    bullets = "\n".join(
        bullet(f"**The lessons say:** {markdown(erratum.says)} **In fact:** {markdown(truth)}")
        for name, erratum in ERRATA.items()
        if note in erratum.notes and (truth := correction(name, study))
    )
    if not bullets:
        return "This edition of the lessons has no errata here."
    return f"**Errata.** Here the lessons' wording is wrong or leaves something out.\n\n{bullets}"


def laws_of(rule: str) -> str:
    """Return the block that lists a rule's laws, or "" if it has none."""
    bullets = "\n".join(
        bullet(f"{law.statement} ([{law.name}](../laws/{law.file.name}))")
        for law in all_laws()
        if law.rule == rule
    )
    return block("laws", f"### Laws\n\n{bullets}") if bullets else ""
