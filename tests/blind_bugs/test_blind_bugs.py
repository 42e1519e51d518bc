"""Every wrong submission is rejected, with a finding that leads to its fault, and no right one."""

from dataclasses import replace
from functools import cache

import pytest

from nlspec.contract.operations import Request
from nlspec.inputs import Profile
from nlspec.tool.check.replies import judge
from nlspec.tool.check.suite import all_checks, select
from nlspec.tool.core.checks import Call
from nlspec.tool.core.pages import cases_of, main_rule
from tests.helpers import sampled
from tests.measures import failure_of

from . import BATCHES, batch, faults, narrow
from .checking import Reloaded, diagnosed, kinds_of

SLOWEST = "NL60.smaller-count/every-small-input"
WHOLE = ("many-coincidences", "extends-an-earlier")
BLIND = [pytest.param(x, id=f"{name}-{x.name}") for name in BATCHES for x in batch(name)]


@pytest.mark.parametrize("submission", BLIND)
@pytest.mark.slow
def test_a_blind_mistake_is_real_and_is_rejected(submission):
    implementation = Reloaded(submission)
    requests = [Request(*call) for call in submission.witness]
    *_, reply = map(implementation.ask, requests)
    assert judge(Call(requests[-1], requests[-1].reference_answer()), reply)

    # The generated input alone must catch it, so that adding a case for the bug is not enough.
    homes = {(request.operation, main_rule(request.variant)) for request in requests}
    checks = [c for c in all_checks() if c.kind == "generated" and (c.operation, c.rule) in homes]
    checks.sort(key=lambda check: check.id == SLOWEST)
    implementation.close()
    assert any(failure_of(implementation, check) for check in checks)


@pytest.mark.parametrize("submission", narrow.SMALL, ids=repr)
def test_a_worked_case_gets_a_wrong_answer(submission):
    implementation = Reloaded(submission)
    wrongs = [failure_of(implementation, case) for case in cases_of(submission.only)]
    assert {wrong.reply.kind for wrong in wrongs if wrong} == {"answer"}


@pytest.mark.parametrize("submission", narrow.GENERATED, ids=repr)
def test_one_input_generator_rejects_it(submission):
    [check] = select(all_checks(), [submission.only], strict=False)
    assert failure_of(Reloaded(submission), check)


def of_batch_4(name, only, rule, hints):
    [submission] = [each for each in batch("batch_4") if each.name == name]
    return replace(submission, only=only, rule=rule, hints=hints)


DIAGNOSED = [
    of_batch_4(
        "token-regex-allows-single-commas",
        "NL59.white-space/joined-lists,NL59.commas",
        "NL59.commas",
        [],
    ),
    of_batch_4(
        "window-starts-negative-slice",
        "NL60.smaller-count/every-small-input",
        "NL59.no-n-gram",
        [],
    ),
    of_batch_4("stream-cache-extends-from-seed", "random_stream", "NL56.stream-step", ["state"]),
    of_batch_4(
        "selector-cache-keyed-by-texts",
        "NL63.selector/after-a-twin",
        "NL63.train-alone",
        ["state"],
    ),
    of_batch_4(
        "content-memo-keyed-by-tokens",
        "NL59.means/agrees-with-the-reference",
        "NL62.content-score",
        [],
    ),
    of_batch_4("gold-resplits-the-text", "NL65.own-kind/near-twins", "NL65.a-label-a-token", []),
    of_batch_4(
        "rows-memoised-by-phrase-bag",
        "NL72.a-marks-phrases/every-small-input",
        "NL72.a-marks-phrases",
        [],
    ),
    of_batch_4(
        "span-edges-padded-with-blank",
        "NL67.maximal-run/special-spellings",
        "NL67.whole-labels",
        [],
    ),
    of_batch_4(
        "predictions-cast-to-gold-width",
        "NL66.token-accuracy/near-twins",
        "NL66.token-accuracy",
        [],
    ),
    of_batch_4("word-counts-in-bytes", "NL69.clipped", "NL69.clipped", []),
]


@pytest.mark.parametrize("submission", DIAGNOSED + faults.UNKNOWN + faults.HINTED, ids=repr)
@pytest.mark.slow
def test_a_fault_is_one_cause_that_names_its_rule_and_has_only_true_hints(submission):
    done = diagnosed(submission)
    [cause] = done.causes
    assert submission.says in done.flat, done.stdout
    if submission.rule:
        assert (submission.rule in cause["rules"], done.report["diagnoses"]) == (True, []), (
            done.stdout
        )
    if submission.hints is None:
        assert not {"state", "varies"} & set(kinds_of(cause)), done.stdout
    else:
        assert kinds_of(cause) == submission.hints, done.stdout


@pytest.mark.parametrize("submission", faults.EVERYDAY, ids=repr)
def test_an_everyday_bug_is_named(submission):
    assert diagnosed(submission, quick=True).report["diagnoses"] == [submission.name]


@cache
def sample_of(check):
    calls = list(check.make_calls(Profile()))
    return calls if check.name in WHOLE else calls[:: len(calls) // 25 + 1]


@pytest.mark.parametrize("submission", batch("right") + sampled(batch("right_2"), 3), ids=repr)
@pytest.mark.slow
def test_right_code_in_an_unusual_style_passes_the_cases_and_generated_input(submission):
    """Most generators are sampled. `python -m scripts.blind_bugs right` sends all their input."""
    implementation = Reloaded(submission)
    for check in select(all_checks(), [submission.only], strict=False):
        if check.kind in ("case", "generated"):
            assert not any(
                judge(call, implementation.ask(call.request)) for call in sample_of(check)
            )
