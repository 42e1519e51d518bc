"""Every wrong implementation of the blind batches is rejected, and no right one."""

from types import SimpleNamespace

import pytest

from nlspec.tool.check.suite import all_checks
from nlspec.tool.check.targets.module import Module
from nlspec.tool.core.checks import Call, judge
from nlspec.tool.core.pages import main_rule
from nlspec.tool.core.requests import Request

from .measures import result_of, runner_for
from .strangers import BATCHES, entries

SLOWEST = "NL60.smaller-count/every-small-input"
MIDDLING = ("/many-coincidences", "/extends-an-earlier")
ENTRIES = [pytest.param(e, id=f"{batch}-{e['name']}") for batch in BATCHES for e in entries(batch)]


def target_of(entry):
    return Module(SimpleNamespace(**entry["make"]()))


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.slow
def test_a_strangers_mistake_is_real_and_is_rejected(entry):
    target = target_of(entry)
    for operation, arguments in entry["witness"]:
        request = Request(operation, arguments)
        reply = target.ask(request)
    assert judge(Call(request, request.reference_answer()), reply)

    # The generated input alone must do, so that no mistake was met by adding a case for it.
    variants = {Request(operation, arguments).variant for operation, arguments in entry["witness"]}
    homes = {(variant.operation, main_rule(variant)) for variant in variants}
    checks = [c for c in all_checks() if c.kind == "generated" and (c.operation, c.rule) in homes]
    checks.sort(key=lambda check: check.id == SLOWEST)
    target = target_of(entry)
    assert any(result_of(target, check).status == "fail" for check in checks)


@pytest.mark.parametrize("entry", entries("right"), ids=lambda entry: entry["name"])
@pytest.mark.slow
def test_right_code_in_an_unusual_style_passes_the_cases_and_the_inputs_of_middling_size(entry):
    operations, runner = entry["make"](), runner_for(target_of(entry))
    checks = [
        check
        for check in all_checks()
        if check.operation in operations
        and not check.strict
        and (check.kind == "case" or check.id.endswith(MIDDLING))
    ]
    assert {runner.perform(check).status for check in checks} == {"pass"}
