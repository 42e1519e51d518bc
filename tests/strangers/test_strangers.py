"""Every wrong implementation of the blind batches is rejected, and no right one."""

from types import SimpleNamespace

import pytest

from nlspec.contract.operations import Request
from nlspec.tool.check.suite import all_checks
from nlspec.tool.check.targets.module import Module
from nlspec.tool.core.checks import Call, judge
from nlspec.tool.core.pages import main_rule
from tests.check.test_hints import kinds_of
from tests.helpers import check, save
from tests.measures import result_of, runner_for

from . import BATCHES, entries, source_of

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


# Some of batch 4, by name: the checks to run, the rule to blame, and all the hints that are true.
DIAGNOSED = {
    "token-regex-allows-single-commas": (
        "NL59.white-space/joined-lists,NL59.commas",
        "NL59.commas",
        [],
    ),
    "window-starts-negative-slice": (
        "NL60.smaller-count/every-small-input",
        "NL59.no-n-gram",
        ["size"],
    ),
    "stream-cache-extends-from-seed": ("random_stream", "NL56.stream-step", ["state"]),
    "selector-cache-keyed-by-texts": (
        "NL63.selector/after-a-twin",
        "NL63.train-alone",
        ["state", "stale"],
    ),
    "content-memo-keyed-by-tokens": (
        "NL59.means/agrees-with-the-reference",
        "NL62.content-score",
        ["other notes"],
    ),
    "gold-resplits-the-text": ("NL65.own-kind/near-twins", "NL65.a-label-a-token", []),
    "rows-memoised-by-phrase-bag": (
        "NL72.a-marks-phrases/every-small-input",
        "NL72.a-marks-phrases",
        ["other notes"],
    ),
    "span-edges-padded-with-blank": ("NL67.maximal-run/special-spellings", "NL67.whole-labels", []),
    "predictions-cast-to-gold-width": ("NL66.token-accuracy/near-twins", "NL66.token-accuracy", []),
    "word-counts-in-bytes": ("NL69.clipped", "NL69.clipped", ["size"]),
}


@pytest.mark.parametrize("name", DIAGNOSED)
@pytest.mark.slow
def test_a_strangers_mistake_gets_its_rule_no_name_and_only_true_hints(tmp_path, name):
    only, rule, kinds = DIAGNOSED[name]
    save(tmp_path / "impl.py", source_of("batch_4", name))
    done = check(tmp_path, "impl.py", f"--only={only}")
    [cause] = [finding for finding in done.report["findings"] if finding["cause"]]
    assert (cause["rule"], cause["mistakes"], kinds_of(cause)) == (rule, [], kinds), done.stdout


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
