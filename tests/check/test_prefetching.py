"""Calls that are generated on another core, and then shared by a class."""

from contextlib import closing
from types import SimpleNamespace

import pytest

import nlref
from nlspec.inputs import Profile
from nlspec.tool.check import prefetching
from nlspec.tool.check.implementations.module import Module
from nlspec.tool.check.options import Options
from nlspec.tool.check.prefetching import Prefetcher
from nlspec.tool.check.sender import Sender
from nlspec.tool.check.suite import all_checks, select


@pytest.fixture(autouse=True)
def nothing_fetched(monkeypatch):
    monkeypatch.setattr(prefetching, "FETCHED", {})
    monkeypatch.setattr(prefetching, "FEW_CHECKS", 0)


def test_fetched_calls_serve_only_the_same_check_with_the_same_seed(monkeypatch):
    [check] = select(all_checks(), ["NL67.maximal-run/many-items"], False)
    first = Prefetcher([check], Profile())
    first.futures[check.id].result()
    sent = [call.request.params for call in first.fetched(check)]
    assert sent == [call.request.params for call in check.make_calls(Profile())]
    monkeypatch.setattr(prefetching, "FEW_CHECKS", 1)
    assert [call.request.params for call in Prefetcher([check], Profile()).fetched(check)] == sent
    assert Prefetcher([], Profile()).fetched(check) is None  # as for a lesson's own fiction
    assert Prefetcher([check], Profile(seed=1)).fetched(check) is None


def test_nothing_more_is_fetched_for_an_operation_that_is_missing():
    checks = select(all_checks(), ["spans,balanced"], strict=False)
    module = Module(Options(SimpleNamespace(balanced=nlref.balanced)))
    with closing(Sender(Options("impl.py", in_order=True), module, checks, None)) as sender:
        sender.outcome_of(next(check for check in checks if check.operation == "spans"))
        waiting = {check.operation for check in checks if check.id in sender.prefetcher.futures}
    assert waiting == {"balanced"}


@pytest.mark.parametrize("spans", [nlref.spans, lambda labels: nlref.spans(labels)[:2]])
def test_a_laws_calls_that_were_made_ahead_change_nothing_that_is_sent(spans):
    [law] = select(all_checks(), ["NL67.maximal-run/spans-rebuild-their-row"], False)
    prefetching.FETCHED[law.id, Profile()] = prefetching.packed_calls(law.id, Profile())
    runs = []
    for in_order in (False, True):
        module = Module(Options(SimpleNamespace(spans=spans)))
        outcome = Sender(Options("impl.py", in_order=in_order), module, [law], None).outcome_of(law)
        runs.append((outcome.failure and outcome.failure.call, list(module.history)))
    assert runs[0] == runs[1] and len(module.history) > 1
