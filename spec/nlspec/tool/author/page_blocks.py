"""The generated blocks of a page: the lessons' figures, conclusions and errata, and the laws.

A block stands between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable
from pathlib import Path

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA
from nlspec.lessons.study import Study
from nlspec.tool.check.laws import all_laws
from nlspec.tool.core.display import Section, grid, markdown, wrapped
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import read_text
from nlspec.tool.core.markdown import top_blocks
from nlspec.tool.core.pages import Page, note_of

from .figures import figures, luck_of, made_claims, side_by_side

BLOCK = re.compile(r"<!-- generated: (?P<name>.+?) -->\n(?P<content>.*?)<!-- end -->\n", re.DOTALL)


def block(name: str, content: str) -> str:
    """Return a block with its two marks."""
    return f"<!-- generated: {name} -->\n\n{content}\n\n<!-- end -->\n"


def contents(text: str) -> dict[str, str]:
    """Return the content of each block in a text, by its name."""
    return {found["name"]: found["content"].strip("\n") for found in BLOCK.finditer(text)}


def rewritten(text: str, new_block: Callable[[str], str | None]) -> str:
    """Replace each block, marks and all, with what its name gives. None leaves it as it is."""

    def replacement(found: re.Match[str]) -> str:
        new = new_block(found["name"])
        return found[0] if new is None else new

    return BLOCK.sub(replacement, text)


def current_text(page: Page, study: Study, sections: dict[str, Section]) -> str:
    """Return the page with every generated block up to date. `sections` are the study's tables."""

    def new_block(name: str) -> str:
        if name == "laws":
            return ""  # these are put in afresh, since a rule may have gained or lost a law
        if name == "claims":
            return block(name, claims_of(page.path.stem, study))
        if name == "errata":
            return block(name, errata_of(page.path.stem, study))
        return block(name, table(name, sections, page.path))

    text = rewritten(read_text(page.path), new_block)
    lines = text.split("\n")
    headings = [each for each in top_blocks(text) if each.kind in ("h2", "h3")]
    pieces, start, rule = [], 0, ""
    for heading in headings:  # a rule's laws go before its stress cases, or else at its end
        if heading.kind == "h2" or heading.text == "Stress cases":
            pieces += ["\n".join(lines[start : heading.start]), laws_of(rule)]
            start, rule = heading.start, heading.text
    pieces += ["\n".join(lines[start:]), laws_of(rule)]
    return "\n\n".join(piece.rstrip() for piece in pieces if piece) + "\n"


def current_manual_page(path: Path, study: Study, sections: dict[str, Section]) -> str:
    """Return a page of the manual, with the blocks that depend on the fiction up to date."""

    def new_block(name: str) -> str | None:
        if name in sections:
            return block(name, table(name, sections, path))
        if name in ("claims", "errata"):
            return block(name, tidy(all_claims() if name == "claims" else all_errata(study)))
        return None

    return rewritten(read_text(path), new_block)


def tidy(text: str) -> str:
    """Remove the padding of a table's cells, so that a change touches only its own line."""
    return re.sub(r"-{4,}", "---", re.sub(" {2,}", " ", text))


def all_claims() -> str:
    """List every claim, with the number of other seeds on which it holds."""
    counts, rows = figures()["other_seeds"], []
    for name, claim in CLAIMS.items():
        remark = " A law." if claim.law else "" if name in made_claims() else " Retracted."
        rows.append([name, claim.sentence + remark, counts["held"].get(name, "")])
    return grid(["claim", "it says", f"holds on, of {counts['of']} other seeds"], rows, "markdown")


def all_errata(study: Study) -> str:
    rows = [[x.says, truth] for name, x in ERRATA.items() if (truth := correction(name, study))]
    counts = figures()["other_seeds"]
    return (
        grid(["The lessons say", "What is so"], rows, "markdown")
        + f"\n\nThe copy is alone first on recall on {counts['copy_alone_first_on_recall']} "
        f"of the {counts['of']} other seeds."
    )


def bullet(text: str) -> str:
    return wrapped(text, first="- ", others="  ")


def table(name: str, sections: dict[str, Section], path: Path) -> str:
    """Write one of the lessons' tables in Markdown.

    `name` is a table's, perhaps followed by a colon and the headings of some of its columns.
    """
    table_name, _, listed = name.partition(": ")
    if table_name not in sections:
        raise UserError(
            f"{path} asks for the block {table_name!r}. Use claims, errata, {', '.join(sections)}."
        )
    headers, rows = list(sections[table_name].headers), sections[table_name].rows
    wanted = listed.split(", ") if listed else headers
    if not set(wanted) <= set(headers):
        raise UserError(f"{path} asks for {name!r}. The columns are {', '.join(headers)}.")
    columns = [headers.index(header) for header in dict.fromkeys([headers[0], *wanted])]
    shown = [[row[i] for i in columns] for row in rows]
    return grid([headers[i] for i in columns], shown, "markdown")


def claims_of(note: str, study: Study) -> str:
    """List a note's claims that hold, with their evidence.

    This edition does not make the others.
    """
    bullets = []
    for claim in CLAIMS.values():
        if note_of(claim.rule) == note:
            judged = claim.judge(study)
            if judged.holds:
                luck = luck_of(claim.id)
                warning = f" **This depends on the seed:** {luck}." if luck else ""
                bullets.append(bullet(markdown(f"{claim.sentence} {judged.evidence}") + warning))
    return "\n".join(bullets) or "- This edition of the lessons concludes nothing here."


def correction(name: str, study: Study) -> str:
    """Return what an erratum says is really so, or "" if that is not true of this study."""
    holds, computed = ERRATA[name].measure(study)
    printed = side_by_side(figures()["errata"].get(name, {}), computed)
    values = computed | {figure.path[0]: figure.as_printed for figure in printed}
    return ERRATA[name].truth.format(**values) if holds else ""


def errata_of(note: str, study: Study) -> str:
    """List the errata that concern a note."""
    bullets = [
        bullet(f"**The lessons say:** {markdown(erratum.says)} **In fact:** {markdown(truth)}")
        for name, erratum in ERRATA.items()
        if note in erratum.notes and (truth := correction(name, study))
    ]
    if not bullets:
        return "This edition of the lessons has no errata here."
    return (
        "**Errata.** Here the lessons' wording is wrong or leaves something out.\n\n"
        + "\n".join(bullets)
    )


def laws_of(rule: str) -> str:
    """Return the block that lists a rule's laws, or "" if it has none."""
    bullets = [
        bullet(f"{law.statement} ([{law.name}](../laws/{law.file.name}))")
        for law in all_laws()
        if law.rule == rule
    ]
    return block("laws", "### Laws\n\n" + "\n".join(bullets)) if bullets else ""
