"""Checking a lesson that is written for another fiction (the corpus's settings) than the published
one. Such a lesson is another edition.
"""

from dataclasses import replace
from functools import cache, partial
from random import Random

from nlref.fiction import Fiction
from nlspec.contract.operations import VARIANTS, Variant
from nlspec.inputs.answers import right_answer
from nlspec.inputs.published import in_a_fiction
from nlspec.tool.core.checks import Call, Check, Profile
from nlspec.tool.core.pages import main_rule

from .replays import recorded_tables
from .suite import all_checks


def checks_for(fiction: Fiction) -> list[Check]:
    """Return all checks, under their usual ids.

    Those that send the published fiction send this one instead.
    """
    table_calls = cache(lambda: recorded_tables(fiction)[1])

    def of_tables(variant: Variant, profile: Profile) -> list[Call]:
        return table_calls()[variant]

    def of_notes(variant: Variant, profile: Profile) -> list[Call]:
        inputs = in_a_fiction(fiction, Random(profile.seed))
        requests = (request for test_input in inputs for request in test_input.requests(variant))
        return [Call(request, right_answer(request)) for request in requests]

    own = {}
    for variant in VARIANTS:
        for name, make_calls in (("tables", of_tables), ("notes-in-the", of_notes)):
            own[f"{main_rule(variant)}/{name}-published"] = partial(make_calls, variant)
    return [
        replace(check, make_calls=own[check.id], cache_key="") if check.id in own else check
        for check in all_checks()
    ]
