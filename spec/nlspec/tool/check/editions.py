"""The checks for the code of a lesson that is written for another fiction than the published."""

from dataclasses import replace
from functools import cache, partial
from random import Random

from nlref.fiction import Fiction
from nlspec.tool.check.inputs.answers import right_answer
from nlspec.tool.check.inputs.published import in_a_fiction
from nlspec.tool.core.checks import Call, Check, Effort, make_calls
from nlspec.tool.core.operations import PARTS, Part
from nlspec.tool.core.pages import home_rule
from nlspec.tool.core.requests import Target

from .replays import recorded_tables
from .suite import all_checks


def checks_for(fiction: Fiction) -> list[Check]:
    """Return all checks, with this fiction wherever they have the published one."""
    table_calls = cache(lambda: recorded_tables(fiction)[1])

    def replay_tables(part: Part, target: Target, effort: Effort) -> None:
        make_calls(table_calls()[part], target)

    def send_notes(part: Part, target: Target, effort: Effort) -> None:
        scenes = in_a_fiction(fiction, Random(effort.seed))
        requests = (request for scene in scenes for request in scene.requests(part))
        make_calls((Call(request, right_answer(request)) for request in requests), target)

    runs = {}
    for part in PARTS:
        for name, run in (("tables", replay_tables), ("notes-in-the", send_notes)):
            runs[f"{home_rule(part)}/{name}-published"] = partial(run, part)
    return [replace(check, run=runs.get(check.id, check.run)) for check in all_checks()]
