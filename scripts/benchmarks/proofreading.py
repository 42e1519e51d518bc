"""What `nlspec proofread` finds, and how its time grows."""

import ast
import random
import time
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

from nlspec.tool.author.proofreading.output import output_spots
from nlspec.tool.author.proofreading.reading import Proofreader
from nlspec.tool.author.proofreading.settings import Code
from nlspec.tool.author.proofreading.writing import corrected
from nlspec.tool.core.display import grid
from nlspec.tool.core.documents import Document
from nlspec.tool.core.fictions import published
from nlspec.tool.core.parallel import cores, in_parallel
from tests.lessons import proofreader, real_lessons
from tests.author.proofreading.misprints import WAYS, Lesson, with_a_digit

COLUMNS = ("found", "mended", "wrongly written", "wrongly guessed")


@cache
def lesson_at(path):
    return Lesson(path, proofreader())


def counted_misprints(task):
    path, way = task
    lesson, counts = lesson_at(path), Counter()
    for (spot, document), pinned in product(lesson.misprints(way), (False, True)):
        outcome = lesson.outcome(spot, document, pinned)
        facts = outcome.is_found, outcome.is_mended, outcome.is_miswritten, outcome.is_told_wrongly
        counts.update(
            {(way, pinned, name): fact for name, fact in zip(COLUMNS, facts, strict=True)}
        )
        counts[way, pinned, "all"] += 1
    return counts


def found_in_code(path):
    """For each number in the code that is no setting, whether --run finds a wrong digit in it."""
    document, generator = lesson_at(path).reading.document, random.Random(0)
    code, settings = Code(document), {(x.line, x.start) for x in lesson_at(path).figures}
    numbers = [x for x in ast.walk(code.tree) if isinstance(x, ast.Constant) and code.literal(x)]
    found = []
    for line, start, printed in map(code.text_of, numbers):
        if (line, start) not in settings and printed[:2] != "0x":
            at = line.start + start
            wrong = with_a_digit(printed, (), generator)
            text = document.text[:at] + wrong + document.text[at + len(printed) :]
            spots = output_spots(Document(path, data=text.encode()), timeout=3)
            found.append(not all(spot.agrees for spot in spots))
    return found


def misprints():
    tasks = list(product(real_lessons(), WAYS))
    counts = Counter()
    for each in in_parallel(counted_misprints, tasks, cores()):
        counts.update(each)
    rows = [
        [way, "yes" if pinned else "no", *(counts[way, pinned, x] for x in ("all", *COLUMNS))]
        for pinned, way in product((True, False), WAYS)
    ]
    in_code = [x for found in in_parallel(found_in_code, real_lessons(), cores()) for x in found]
    return (
        grid(["misprint", "pins", "tried", *COLUMNS], rows, "markdown")
        + f"\n\n`--run` finds a wrong digit in {sum(in_code)} of the {len(in_code)} other numbers "
        "in the code. The rest change nothing that the lessons print."
    )


def long_lessons():
    reader = Proofreader(replace(published(), seed=7))
    lines = [x.text for path in real_lessons() for x in Document(path).lines if not x.is_code]
    prose = " ".join(text for text in lines if text.endswith("."))

    def seconds(text):
        began = time.perf_counter()
        document = Document(
            Path("a.txt"), data=f"{text} {began}".encode()
        )  # so that none is cached
        corrected(document, reader.read(document).spots)
        return time.perf_counter() - began

    rows = []
    for title, text in {
        "one paragraph": prose + " ",
        "a lesson": "\n".join(lines) + "\n\n",
    }.items():
        short, long = (min(seconds(text * times) for _ in "123") for times in (1, 10))
        rows.append([title, len(text) // 1000, f"{short:.2f}", f"{long / short:.1f}"])
    return grid(["text", "KB", "seconds", "times that, at 10 times the length"], rows, "markdown")
