"""The generated parts of the manual, and the list of check ids.

`python -m scripts.manual` writes the quick ones again, and the tests hold them current. The slow
ones, which measure the spec, are written only when they are named.
"""

import re
import sys
from collections import Counter
from dataclasses import replace
from statistics import correlation, fmean
from textwrap import indent

from nlref import token_accuracy
from nlref.fiction import Fiction, Kind
from nlref.values import Note
from nlspec.contract.operations import OPERATIONS
from nlspec.contract.shapes import Record, describe, shape_of
from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA, trusted_by_a
from nlspec.lessons.study import Study
from nlspec.mistakes import MISTAKES
from nlspec.tool.author.diff import seeds_held, seeds_section
from nlspec.tool.author.page_blocks import block, contents, correction, rewritten
from nlspec.tool.author.sweep import following_seeds
from nlspec.tool.check.suite import CHECK_IDS, all_checks, spec_version
from nlspec.tool.core.display import grid, wrapped
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.figures import figures, made_claims
from nlspec.tool.core.folders import PUBLISHED
from nlspec.tool.core.pages import note_of, pages, rules, rules_of
from tests.helpers import ROOT
from tests.libraries import tables
from tests.measures import examined_mistake, is_caught_by_a_law, tables_notice
from tests.strangers import BATCHES, batch
from tests.strangers.checking import Reloaded
from tests.strangers.port_edits import EDITS, KNOWN, PAIRS, UNKNOWN, examined_edits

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
        f"- [{note}](spec/nlspec/notes/{note}.md): {page.title}" for note, page in pages().items()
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
    checks = all_checks()
    kinds = Counter(check.kind for check in checks)
    return (
        f"The spec has {len(rules())} rules and {kinds['case']} worked cases, of which "
        f"{sum(check.strict for check in checks)} are refusals. It has {kinds['law']} laws, "
        f"{kinds['generated'] + kinds['restarts']} checks on generated input and {kinds['table']} "
        "replays of the golden tables."
    )


def rule():
    """The rule with which the README opens, as its page has it."""
    text = pages()["NL60"].path.read_text("utf-8")
    sentence = wrapped(rules()["NL60.smaller-count"].sentence)
    case = re.search(r"(?s)```case .*?```", text)[0]
    return indent(f"**NL60.smaller-count.** {sentence}\n\n{case}", "> ", lambda _: True).replace(
        "> \n", ">\n"
    )


def claims():
    other = figures()["other_seeds"]
    rows = []
    for name, claim in CLAIMS.items():
        remark = " A law." if claim.law else "" if name in made_claims() else " Retracted."
        rows.append([name, claim.sentence + remark, other["held"].get(name, "")])
    return grid(["claim", "it says", f"holds on, of {other['of']} other seeds"], rows, "markdown")


def errata():
    study = Study(read_fiction(PUBLISHED))
    rows = [[x.says, truth] for name, x in ERRATA.items() if (truth := correction(name, study))]
    other = figures()["other_seeds"]
    return (
        grid(["The lessons say", "What is so"], rows, "markdown")
        + f"\n\nThe copy is alone first on recall on {other['copy_alone_first_on_recall']} "
        f"of the {other['of']} other seeds."
    )


def toss_of_a_coin():
    """The erratum of that name over 40 other seeds, if it holds."""
    fiction, measure = read_fiction(PUBLISHED), ERRATA["toss_of_a_coin"].measure
    holds, own = measure(Study(fiction))
    if not holds:
        return "The last column shows which conclusions depend on the seed."
    studies = [Study(replace(fiction, seed=seed)) for seed in following_seeds(fiction, 40)]
    others = [measure(study).figures for study in studies]
    leads = [
        token_accuracy(x.gold, x.rows["A"]) - token_accuracy(x.gold, x.rows["B"]) for x in studies
    ]
    together = correlation([len(trusted_by_a(study)) for study in studies], leads)
    return wrapped(
        "B's lead on tokens depends on the seed, and so does the neat ending of lesson 2, a "
        "different winner for each metric. A's threshold lies at the long-run rate of one kind's "
        "phrases, so whether it trusts each is the toss of a coin (see the errata). "
        f"Over the first {len(studies)} of the other seeds, A trusts "
        f"{fmean(each['trusted'] for each in others):.1f} of the {own['phrases']} phrases of "
        f'"{own["kind"]}" on average, and at the published seed {own["trusted"]}. The number of '
        f"all phrases that it trusts has a correlation of {together:.2f} with its lead over B on "
        "tokens."
    )


def catalogue():
    found = [(mistake, examined_mistake(mistake)) for mistake in MISTAKES]
    counts = {
        "rejected under their own rule": sum(m.rule in f.broken for m, f in found),
        "noticed by the lessons' printed figures alone": sum(map(tables_notice, MISTAKES)),
        "right first note": sum(f.look_first[:1] == [note_of(m.rule)] for m, f in found),
        "right first note, without the diagnosis": sum(
            examined_mistake(m, naming=False).look_first[:1] == [note_of(m.rule)] for m in MISTAKES
        ),
        "right diagnosis": sum(f.diagnoses == [m.name] for m, f in found),
        "wrong diagnosis": sum(bool(set(f.diagnoses) - {m.name}) for m, f in found),
    }
    return grid([f"Of the {len(MISTAKES)} mistakes", "count"], counts.items(), "markdown")


def port_edits():
    rows = []
    for title, group in {
        "one mistake that the catalogue has": [(x.name,) for x in KNOWN],
        "one mistake that it lacks": [(x.name,) for x in UNKNOWN],
        "two mistakes at once": PAIRS,
    }.items():
        found = [
            (
                names,
                {n for n in names if EDITS[n].is_known},
                examined_edits(*names, everything=True),
            )
            for names in group
        ]
        first = sum(f.look_first[0] in {EDITS[n].rule for n in names} for names, _, f in found)
        right = sum(set(f.diagnoses) == known for _, known, f in found)
        wrong = sum(bool(set(f.diagnoses) - known) for _, known, f in found)
        rows.append([title, len(found), first, right, wrong])
    return grid(
        ["JavaScript with", "programs", "right first note", "right diagnosis", "wrong diagnosis"],
        rows,
        "markdown",
    )


def laws_alone():
    """Count the blind bugs that break a law."""
    caught = {
        name: [is_caught_by_a_law(Reloaded(x), x.only) for x in batch(name)] for name in BATCHES
    }
    *earlier, latest = caught.values()
    first = [each for results in earlier for each in results]
    return (
        f"The laws alone catch {sum(first)} of the {len(first)} bugs in the earlier batches, and "
        f"{sum(latest)} of the {len(latest)} in the latest."
    )


def sturdier():
    old = read_fiction(PUBLISHED)
    new = read_fiction(PUBLISHED, changes=["thresholds.phrase=0.79", "thresholds.token=0.55"])
    section = seeds_section(seeds_held(old, new, 100, None))
    return grid(section.headers, [row for row in section.rows if row[-1]], "markdown")


QUICK = {make.__name__: make for make in (notes, operations, size, rule, claims, errata)}
QUICK["toss-of-a-coin"] = toss_of_a_coin
SLOW = {
    "catalogue": catalogue,
    "laws-alone": laws_alone,
    "sturdier": sturdier,
    "port-edits": port_edits,
    "libraries": tables.by_note,
    "differences": tables.differences,
    "confirmations": tables.confirmations,
}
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


def tidy(text):
    """Without the padding of table cells, so that a change touches only its own line."""
    return re.sub(r"-{4,}", "---", re.sub(" {2,}", " ", text))


def rewrite(name, text):
    page, new = page_with(name), {name: block(name, tidy(text))}
    page.write_text(rewritten(page.read_text("utf-8"), new.get), encoding="utf-8")


def require_current(name):
    assert written(name) == tidy(BLOCKS[name]()), f"run: python -m scripts.manual {name}"


if __name__ == "__main__":
    add_new_ids()
    for name in sys.argv[1:] or QUICK:
        rewrite(name, BLOCKS[name]())
