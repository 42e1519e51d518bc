"""Checking a lesson that is written for another fiction (the corpus's settings) than the published
one. Such a lesson is another edition.
"""

from dataclasses import replace
from functools import cache, partial
from random import Random

from nlref.fiction import Fiction
from nlspec.tool.check.inputs.answers import right_answer
from nlspec.tool.check.inputs.published import in_a_fiction
from nlspec.tool.core.checks import Call, Check, Profile, make_calls
from nlspec.tool.core.operations import VARIANTS, Variant
from nlspec.tool.core.pages import main_rule
from nlspec.tool.core.requests import Target

from .replays import recorded_tables
from .suite import all_checks


def checks_for(fiction: Fiction) -> list[Check]:
    """Return all checks, under their usual ids.

    Those that send the published fiction send this one instead.
    """
    table_calls = cache(lambda: recorded_tables(fiction)[1])

    def replay_tables(variant: Variant, target: Target, profile: Profile) -> None:
        make_calls(table_calls()[variant], target)

    def send_notes(variant: Variant, target: Target, profile: Profile) -> None:
        inputs = in_a_fiction(fiction, Random(profile.seed))
        requests = (request for test_input in inputs for request in test_input.requests(variant))
        make_calls((Call(request, right_answer(request)) for request in requests), target)

    runs = {}
    for variant in VARIANTS:
        for name, run in (("tables", replay_tables), ("notes-in-the", send_notes)):
            runs[f"{main_rule(variant)}/{name}-published"] = partial(run, variant)
    return [replace(check, run=runs.get(check.id, check.run)) for check in all_checks()]
