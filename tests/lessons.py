"""The primer, which is our own small lesson in plain text, and the real lessons."""

import json
from itertools import groupby

from nlspec.tool.check.implementations.sources import cells_of
from nlspec.tool.core.code_lines import code_lines
from nlspec.tool.core.folders import PUBLISHED
from tests.helpers import ROOT, edited, handed, nlspec, save

PRIMER = ROOT / "tests/samples/primer.txt"
TEXT = PRIMER.read_text("utf-8")


def blocks():
    """The primer as (is_code, text)."""
    code = code_lines(TEXT)
    groups = groupby(enumerate(TEXT.splitlines()), key=lambda line: line[0] in code)
    return [(is_code, "".join(f"{text}\n" for _, text in lines)) for is_code, lines in groups]


def as_script(path=PRIMER):
    return "".join(cell["source"] + "\n" for cell in cells_of(path))


def as_markdown():
    return "".join(f"```python\n{text}```\n" if code else text for code, text in blocks())


def real_lessons():
    return sorted(handed("NLSPEC_LESSONS").glob("lesson-*.txt"))


def five_kinds(path):
    """The published fiction with a fifth kind, whose phrases have an apostrophe."""
    phrases = json.dumps([f"boru {n}'de damla" for n in "abcdefghijkl"])
    kind = f'[[kinds]]\nname = "leak"\nshare = 0.1\ncanonical = "su var"\nphrases = {phrases}\n'
    text = edited(PUBLISHED.read_text("utf-8"), ("share = 0.46", "share = 0.36"))
    return save(path, f"{text}\n{kind}")


SMALL = "--set=train_size=40", "--set=held_out_size=20"  # a fiction whose tables take no time
SMALL_SIZES = ("= 1100", "= 40"), ("= 500", "= 20")  # the same, as edits to the published fiction


def render(folder, template, *flags):
    """Render `a.md.jinja`. The result has the lesson as `.lesson`, or None if there is none."""
    (folder / "a.md.jinja").write_text(template, "utf-8")
    done = nlspec("render", "a.md.jinja", *flags, cwd=folder)
    path = folder / "a.md"
    done.lesson = path.read_text("utf-8") if path.exists() else None
    return done


def code(source):
    return f"{{% call code() %}}\n{source}\n{{% endcall %}}\n"
