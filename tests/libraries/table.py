"""The manual's table of the ways in which real libraries differ from the lessons."""

from contextlib import closing

from nlspec.contract.compare import same
from nlspec.tool.check.checker import implementation_for
from nlspec.tool.core.display import grid, shorten, show
from nlspec.tool.explain.calls import call_text
from tests.measures import failure_of

from . import LIBRARIES, failed_cases

HEADINGS = ["library", "type", "difference", "example", "the spec's answer", "the library's answer"]


def example_of(library, difference):
    """Return a call that shows a difference, the spec's answer and the library's answer."""
    cases = [case for case in failed_cases(library) if case.rule == difference.rules.split()[0]]
    case = min(cases, key=lambda case: case.operation != "overlap")  # rather than `tokenize`
    with closing(implementation_for(library.options())) as implementation:
        failure = failure_of(implementation, case)
    call = shorten(call_text(failure.call.request), 90)
    expected, actual = failure.call.expected, failure.reply.value
    if isinstance(actual, list):
        first = next(pair for pair in zip(expected, actual, strict=True) if not same(*pair))
        return call, *map(show, first)
    return call, scores_text(expected, expected), scores_text(actual, expected)


def scores_text(answer, keys):
    if not isinstance(answer, dict):
        return "an error"
    return ", ".join(f"{key} {answer[key]:.2g}" for key in keys)


def differences_table():
    rows = [
        [library.title, difference.type, difference.what, *example_of(library, difference)]
        for library in LIBRARIES
        for difference in library.differences
    ]
    return grid(HEADINGS, rows, "markdown")
