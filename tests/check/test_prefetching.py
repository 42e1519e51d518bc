"""Calls that are generated on another core, and then shared by a class."""

from dataclasses import replace

from nlspec.inputs import Profile
from nlspec.tool.check import prefetching
from nlspec.tool.check.prefetching import Prefetcher
from nlspec.tool.check.suite import all_checks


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
