"""The primer, which is our own small lesson, and the real lessons where they are handed to us."""

import io
import json
from contextlib import redirect_stdout
from functools import cache
from itertools import groupby

from nlspec.tool.author.proofreading.reading import Proofreader
from nlspec.tool.core.documents import Document
from nlspec.tool.core.fictions import published
from nlspec.tool.core.folders import PUBLISHED
from tests.helpers import ROOT, edited, handed, nlspec, save

PRIMER = ROOT / "tests/targets/primer.txt"
TEXT = PRIMER.read_text("utf-8")


def blocks():
    """The primer as (is_code, text)."""
    groups = groupby(Document(PRIMER).lines, key=lambda line: line.is_code)
    return [(is_code, "".join(f"{line.text}\n" for line in lines)) for is_code, lines in groups]


def as_markdown():
    return "".join(f"```python\n{text}```\n" if code else text for code, text in blocks())


def as_notebook():
    cells = [{"cell_type": "code", "source": "%matplotlib inline\n!echo hello", "outputs": []}]
    for is_code, text in blocks():
        sort = "code" if is_code else "markdown"
        cells.append({"cell_type": sort, "source": text.splitlines(keepends=True)})
    return json.dumps({"cells": cells, "metadata": {"title": "ç"}, "nbformat": 4}, indent=1)


def printed_by(path):
    """What a lesson's own code prints."""
    with redirect_stdout(io.StringIO()) as printed:
        exec(Document(path).code, {})
    return printed.getvalue().splitlines()


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


@cache
def proofreader():
    return Proofreader(published())


def proofread(*arguments):
    done = nlspec("proofread", *arguments, "--format=json")
    assert done.returncode < 2, done.text
    return done.returncode, json.loads(done.stdout)


def findings_of(*arguments):
    return [(x["line"], x["printed"], x["expected"]) for x in proofread(*arguments)[1]["findings"]]


def real_lessons():
    return sorted(handed("NLSPEC_LESSONS").glob("lesson-*.txt"))


def five_kinds(path):
    """The published fiction with a fifth kind, whose phrases have an apostrophe."""
    phrases = json.dumps([f"boru {n}'de damla" for n in "abcdefghijkl"])
    kind = f'[[kinds]]\nname = "leak"\nshare = 0.1\ncanonical = "su var"\nphrases = {phrases}\n'
    text = edited(PUBLISHED.read_text("utf-8"), ("share = 0.46", "share = 0.36"))
    return save(path, f"{text}\n{kind}")
