"""The generated parts of the manual, and the list of check ids.

`python -m scripts.manual` writes the quick ones again, and the tests hold them current. The slow
ones, which measure the spec, are written only when they are named.
"""

import inspect
import re
import sys
from collections import Counter
from textwrap import indent

from nlref.fiction import Fiction, Kind
from nlref.values import Note
from nlspec.contract.operations import OPERATIONS
from nlspec.contract.shapes import Record, describe, shape_of
from nlspec.laws.summaries import copy_recall_is_one
from nlspec.mistakes import MISTAKES
from nlspec.tool.author.page_blocks import block, contents, rewritten, tidy
from nlspec.tool.check.suite import CHECK_IDS, all_checks, spec_version
from nlspec.tool.core.display import grid, wrapped
from nlspec.tool.core.pages import note_of, pages, rules, rules_of
from tests.helpers import ROOT
from tests.libraries.table import differences_table
from tests.measures import examined_mistake

PAGES = [ROOT / name for name in ("README.md", "CHANGELOG.md", "spec/README.md")]
PAGES += sorted((ROOT / "docs").glob("*.md"))


def versions_of_ids():
    """Map each check's id to the version of the spec that added it."""
    added, number = {}, 0
    for line in CHECK_IDS.read_text("utf-8").splitlines():
        if line.startswith("spec "):
            number = int(line.removeprefix("spec "))
        elif line.startswith("NL"):
            added[line] = number
    return added


def link(note):
    return f"[{note}](../spec/nlspec/notes/{note}.md)"


def notes():
    return "\n".join(
        f"- [{note}](nlspec/notes/{note}.md): {page.title}" for note, page in pages().items()
    )


RECORDS = {shape.name: shape for shape in map(shape_of, (Note, Fiction, Kind))}


def operations():
    rows = [
        f"| `{o.name}` | `{describe(Record('', o.parameters), RECORDS)}` | "
        f"`{describe(o.answer, RECORDS)}` | "
        + " ".join(map(link, sorted({note_of(rule.id) for rule in rules_of(o.name)})))
        + " |"
        for o in OPERATIONS.values()
    ]
    records = [f"- `{name}` is `{describe(shape, RECORDS)}`." for name, shape in RECORDS.items()]
    header = ["| operation | arguments, in order | answer | rules |", "|---|---|---|---|"]
    return "\n".join([*header, *rows, "", *records])


def size():
    kinds = Counter(check.kind for check in all_checks())
    return wrapped(
        f"The specification has {len(rules())} rules. They are tested by {kinds['case']} worked "
        f"cases, {kinds['law']} laws (property-based tests), "
        f"{kinds['generated'] + kinds['restarts']} checks on generated input, and {kinds['table']} "
        "checks that recompute the golden tables."
    )


def law():
    """The law that the README shows, as its file has it."""
    return f"```python\n{inspect.getsource(copy_recall_is_one)}```"


def rule():
    """The rule with which the README opens, as its page has it."""
    text = pages()["NL60"].path.read_text("utf-8")
    sentence = wrapped(rules()["NL60.smaller-count"].sentence)
    case = re.search(r"(?s)```case .*?```", text)[0]
    return indent(f"**NL60.smaller-count.** {sentence}\n\n{case}", "> ", lambda _: True).replace(
        "> \n", ">\n"
    )


def catalogue():
    found = [(mistake, examined_mistake(mistake)) for mistake in MISTAKES]
    counts = {
        "caught by a check of the rule that they break": sum(m.rule in f.broken for m, f in found),
        "the report points to the right note first": sum(
            f.look_first[:1] == [note_of(m.rule)] for m, f in found
        ),
        "the report names the mistake": sum(f.diagnoses == [m.name] for m, f in found),
        "the report names a wrong mistake": sum(
            bool(set(f.diagnoses) - {m.name}) for m, f in found
        ),
    }
    return grid([f"Of the {len(MISTAKES)} mistakes", "count"], counts.items(), "markdown")


QUICK = {make.__name__: make for make in (notes, operations, size, rule, law)}
SLOW = {"catalogue": catalogue, "differences": differences_table}
BLOCKS = QUICK | SLOW


def unlisted_ids():
    """The replays of an author's own fictions come and go, and are not listed."""
    ids = [check.id for check in all_checks() if check.id not in versions_of_ids()]
    return sorted(i for i in ids if "/tables-" not in i or i.endswith(("-published", "-helpdesk")))


def add_new_ids():
    if new := unlisted_ids():
        with CHECK_IDS.open("a", encoding="utf-8") as file:
            print(f"spec {spec_version() + 1}", *new, sep="\n", file=file)


def page_with(name):
    [page] = [page for page in PAGES if name in contents(page.read_text("utf-8"))]
    return page


def written(name):
    """The content of one of the manual's generated blocks."""
    return contents(page_with(name).read_text("utf-8"))[name]


def tidied(text):
    return text if text.startswith("```") else tidy(text)


def rewrite(name, text):
    page, new = page_with(name), {name: block(name, tidied(text))}
    page.write_text(rewritten(page.read_text("utf-8"), new.get), encoding="utf-8")


def require_current(name):
    assert written(name) == tidied(BLOCKS[name]()), f"run: python -m scripts.manual {name}"


if __name__ == "__main__":
    add_new_ids()
    for name in sys.argv[1:] or QUICK:
        rewrite(name, BLOCKS[name]())
