"""The checks that hold each part of a target to the reference, on generated input."""

from functools import partial

from nlspec.tool.inputs.answers import right_answer
from nlspec.tool.inputs.axes import AXES, PUBLISHED_NOTES, Axis, ties_of
from nlspec.tool.model.checks import ANYTHING, Call, Check, Effort, make_calls
from nlspec.tool.model.operations import PARTS, Part
from nlspec.tool.model.requests import Target
from nlspec.tool.readers.pages import home_rule


def agrees_along(axis: Axis, part: Part, target: Target, effort: Effort) -> None:
    """A request to another procedure or system only sets the scene. It has checks of its own."""
    calls = (
        Call(request, right_answer(request) if request.part == part else ANYTHING)
        for request in axis.requests(part, effort)
    )
    make_calls(calls, target)


def generated_checks() -> list[Check]:
    return [
        Check(
            home_rule(part),
            axis.name,
            part.operation,
            "generated",
            partial(agrees_along, axis, part),
        )
        for axis in [*AXES, PUBLISHED_NOTES]
        for part in PARTS
        if axis.reaches(part)
    ]


def restart_checks() -> list[Check]:
    """Each is made again in many processes: see restarts.py."""
    checks = []
    for part in PARTS:
        calls = tuple(Call(request, right_answer(request)) for request in ties_of(part))
        if calls:
            checks.append(
                Check.of_calls(home_rule(part), "ties-in-fresh-processes", "restarts", calls)
            )
    return checks
