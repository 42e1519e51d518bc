"""The manual's tables of real libraries."""

from contextlib import closing

from nlspec.contract.compare import same
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.lessons.study import Study
from nlspec.tool.check.checker import implementation_for
from nlspec.tool.check.replies import judge
from nlspec.tool.check.results import summary
from nlspec.tool.check.suite import all_checks
from nlspec.tool.core.checks import Call
from nlspec.tool.core.display import grid, shorten, show
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED
from nlspec.tool.core.pages import note_of, pages
from nlspec.tool.explain.calls import call_text
from tests.measures import failure_of

from . import LIBRARIES, checked, failed_cases


def differing_pairs(library):
    """Of the lessons' 4,000 pairs: four procedures, 500 notes, and n = 1 and 2."""
    study, program = Study(read_fiction(PUBLISHED)), implementation_for(library.options())
    requests = [
        Request.of("overlap", candidate, note["summary"], n)
        for candidates in study.summaries.values()
        for candidate, note in zip(candidates, study.held_out, strict=True)
        for n in (1, 2)
    ]
    try:
        return sum(bool(judge(Call(r, r.reference_answer()), program.ask(r))) for r in requests)
    finally:
        program.close()


def answered(library, belongs):
    """The statuses of the fixed checks that a library has an answer to."""
    statuses = checked(library)["checks"]
    found = [statuses.get(c.id) for c in all_checks() if c.kind in ("case", "table") and belongs(c)]
    return [status for status in found if status in ("pass", "fail")]


def by_note():
    def cell(library, note):
        statuses = answered(library, lambda check: note_of(check.rule) == note)
        return f"{statuses.count('pass')}/{len(statuses)}" if statuses else ""

    notes = [note for note in pages() if any(cell(library, note) for library in LIBRARIES)]
    rows = [
        [
            library.title,
            library.version,
            *(cell(library, note) for note in notes),
            differing_pairs(library)
            if answered(library, lambda c: c.operation == "overlap")
            else "",
        ]
        for library in LIBRARIES
    ]
    return grid(
        ["library", "version", *notes, "differs on, of the lessons' 4,000 pairs"], rows, "markdown"
    )


def differences():
    rows = []
    for library in LIBRARIES:
        for difference in library.differences:
            own = [x for x in failed_cases(library) if x.rule == difference.rules[0]]
            own = [x for x in own if x.operation == "overlap"] or own  # rather than `tokenize`
            with closing(implementation_for(library.options())) as implementation:
                shown = failure_of(implementation, own[0])
            expected, actual = shown.call.expected, shown.reply.value
            if isinstance(actual, dict):
                expected, actual = (
                    [round(x[side], 2) for side in shown.call.expected] for x in (expected, actual)
                )
            elif isinstance(actual, list):
                expected, actual = next(
                    p for p in zip(expected, actual, strict=True) if not same(*p)
                )
            call = call_text(shown.call.request)
            answer = "an error" if isinstance(actual, str) else show(actual)
            rows.append(
                [
                    library.title,
                    difference.sort,
                    difference.what,
                    shorten(call, 90),
                    show(expected),
                    answer,
                ]
            )
    return grid(
        ["library", "sort", "difference", "smallest case", "spec", "library"], rows, "markdown"
    )


def confirmations():
    agreeing = {
        name: [
            x.title
            for x in LIBRARIES
            if summary(answered(x, lambda c, name=name: c.operation == name)) == "pass"
        ]
        for name in OPERATIONS
    }
    rows = [[name, "; ".join(titles)] for name, titles in agreeing.items() if titles]
    return grid(["operation", "confirmed by"], rows, "markdown")
