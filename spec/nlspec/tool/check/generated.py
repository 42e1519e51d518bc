"""The checks that hold each part of a target to the reference, on generated input."""

from collections.abc import Iterator
from functools import partial

from nlspec.tool.check.inputs.answers import right_answer
from nlspec.tool.check.inputs.axes import AXES, PUBLISHED_NOTES, Axis, ties_of
from nlspec.tool.core.checks import ANYTHING, Call, Check, Effort, make_calls
from nlspec.tool.core.operations import PARTS, Part
from nlspec.tool.core.pages import home_rule
from nlspec.tool.core.requests import Target

from .prepared import prepared


def agrees_along(axis: Axis, part: Part, target: Target, effort: Effort) -> None:
    """Put one axis's requests to one part of a target."""
    make = partial(calls_along, axis, part, effort)
    make_calls(prepared(f"{axis.name} {part}", part.operation, effort, make), target)


def calls_along(axis: Axis, part: Part, effort: Effort) -> Iterator[Call]:
    """Yield an axis's calls. One to another procedure or system only sets the scene."""
    for request in axis.requests(part, effort):
        yield Call(request, right_answer(request) if request.part == part else ANYTHING)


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
