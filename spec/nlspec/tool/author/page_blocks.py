"""The generated blocks of a note's page: the lessons' figures, their conclusions and the laws."""

import re
import textwrap

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.study import Study
from nlspec.tool.check.laws import all_laws
from nlspec.tool.core.display import Section, grid, markdown
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import read_text
from nlspec.tool.core.pages import RULE_ID, Page, note_of

WIDTH = 100
BLOCK = re.compile(r"<!-- generated: (?P<name>.+?) -->\n.*?<!-- end -->\n", re.DOTALL)
LAWS_BLOCK = re.compile(r"<!-- generated: laws -->\n.*?<!-- end -->\n*", re.DOTALL)
RULE_SECTION = re.compile(rf"^## (?P<rule>{RULE_ID}).*?(?=^## |\Z)", re.DOTALL | re.MULTILINE)
STRESS_CASES = "### Stress cases"


def current_text(page: Page, study: Study, sections: dict[str, Section]) -> str:
    """The page with every generated block up to date. `sections` are the study's tables."""

    def filled(found: re.Match[str]) -> str:
        name = found["name"]
        if name == "claims":
            return block(name, claims_of(page.path.stem, study))
        return block(name, table(name, sections, page))

    text = LAWS_BLOCK.sub("", read_text(page.path))
    text = BLOCK.sub(filled, text)
    text = RULE_SECTION.sub(with_laws, text)
    return text.rstrip() + "\n"


def block(name: str, text: str) -> str:
    return f"<!-- generated: {name} -->\n\n{text}\n\n<!-- end -->\n"


def bullet(text: str) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent="- ",
        subsequent_indent="  ",
        break_on_hyphens=False,
        break_long_words=False,
    )


def table(name: str, sections: dict[str, Section], page: Page) -> str:
    """`name` is a table's, perhaps followed by a colon and the headings of some of its columns."""
    table_name, _, listed = name.partition(": ")
    if table_name not in sections:
        raise UserError(
            f"{page.path} asks for the block {table_name!r}. Use claims, {', '.join(sections)}."
        )
    headers, rows = list(sections[table_name].headers), sections[table_name].rows
    wanted = listed.split(", ") if listed else headers
    if not set(wanted) <= set(headers):
        raise UserError(f"{page.path} asks for {name!r}. The columns are {', '.join(headers)}.")
    columns = [headers.index(header) for header in dict.fromkeys([headers[0], *wanted])]
    shown = [[row[i] for i in columns] for row in rows]
    return grid([headers[i] for i in columns], shown, "markdown")


def claims_of(note: str, study: Study) -> str:
    """A claim that does not hold is one that this edition of the lessons does not make."""
    bullets = []
    for claim in CLAIMS.values():
        if note_of(claim.rule) == note:
            holds, evidence = claim.judge(study)
            if holds:
                bullets.append(bullet(markdown(f"{claim.sentence} {evidence}")))
    return "\n".join(bullets) or "- This edition of the lessons concludes nothing here."


def with_laws(section: re.Match[str]) -> str:
    """A rule's laws stand between its example and its stress cases."""
    bullets = [
        bullet(f"{law.statement} ([{law.name}](../laws/{law.file.name}))")
        for law in all_laws()
        if law.rule == section["rule"]
    ]
    if not bullets:
        return section[0]
    before, heading, after = section[0].partition(STRESS_CASES)
    laws = block("laws", "### Laws\n\n" + "\n".join(bullets))
    return f"{before.rstrip()}\n\n{laws}\n{heading}{after}"
