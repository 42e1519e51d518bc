"""Calls that are generated on another core, and then shared by a class."""

from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import nlref
from nlspec.inputs import Profile
from nlspec.tool.check import prefetching
from nlspec.tool.check.implementations.module import Module
from nlspec.tool.check.options import Options
from nlspec.tool.check.prefetching import Prefetcher
from nlspec.tool.check.sender import Sender
from nlspec.tool.check.suite import all_checks, select


def test_fetched_calls_serve_only_the_same_check_with_the_same_seed(monkeypatch):
    monkeypatch.setattr(prefetching, "FETCHED", {})
    monkeypatch.setattr(prefetching, "FEW_CHECKS", 0)
    check = next(x for x in all_checks() if x.kind == "generated" and x.operation == "tokenize")
    first = Prefetcher([check], Profile())
    first.futures[check.id].result()
    sent = [call.request.params for call in first.calls(check)]
    assert sent == [call.request.params for call in check.make_calls(Profile())]

    other = replace(check, make_calls=lambda _: [])  # as a lesson's own fiction makes one
    assert [call.request.params for call in Prefetcher([other], Profile()).calls(other)] == sent
    assert not list(Prefetcher([], Profile()).calls(other))
    monkeypatch.setattr(prefetching, "FEW_CHECKS", 1)
    assert not list(Prefetcher([other], Profile(seed=1)).calls(other))


def test_nothing_more_is_fetched_for_an_operation_that_is_missing(monkeypatch):
    monkeypatch.setattr(prefetching, "FETCHED", {})
    monkeypatch.setattr(prefetching, "FEW_CHECKS", 0)
    checks = select(all_checks(), ["spans,balanced"], strict=False)
    module = Module(Options(SimpleNamespace(balanced=nlref.balanced)))
    with closing(Sender(Options("impl.py", in_order=True), module, checks, None)) as sender:
        sender.outcome_of(next(check for check in checks if check.operation == "spans"))
        waiting = {check.operation for check in checks if check.id in sender.prefetcher.futures}
    assert waiting == {"balanced"}
