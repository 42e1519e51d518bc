"""Each hint is given to a fault of its kind, and to no fault of another kind."""

from types import SimpleNamespace

import pytest

import nlref
from nlspec.contract.operations import Request
from nlspec.tool.check.diagnosis import trials
from nlspec.tool.check.diagnosis.hints import size_limit
from nlspec.tool.check.options import Options
from nlspec.tool.check.runner import Runner
from nlspec.tool.check.targets.module import Module
from tests.strangers.checking import HINTS, checked_source


@pytest.mark.parametrize(
    ("row", "others"),
    [("abacadaeaef", []), ("abcdeacebda", ["xyxyxyxyxyx"])],
    ids=["one merge keeps all spans", "every merge joins two spans"],
)
def test_a_cap_on_spans_is_not_put_down_to_different_labels(row, others):
    capped = SimpleNamespace(spans=lambda labels: nlref.spans(labels)[:10])
    own = trials.Trials(Module(capped))
    wrong, *rest = (own.outcome(trials.call_for(Request.of("spans", [*x]))) for x in [row, *others])
    assert "different" not in (size_limit(wrong, rest, own) or "")


def test_a_changed_argument_is_seen_in_this_process_too():
    def spans(labels):
        labels.reverse()
        return [[0, 0, labels[0]]]

    options = Options(SimpleNamespace(spans=spans), only=("NL67.span-form/left-to-right",))
    [finding] = Runner(options).report().findings
    assert [HINTS["argument"] in hint for hint in finding.hints] == [True]


@pytest.mark.parametrize(
    ("error", "named"), [("ValueError", []), ("ZeroDivisionError", ["no-n-gram-crashes"])]
)
def test_a_deliberate_refusal_is_not_taken_for_a_crash(tmp_path, error, named):
    source = f"""
        def overlap(candidate, reference, n):
            if min(len(nlref.tokenize(text)) for text in (candidate, reference)) < n:
                raise {error}("too short")
            return nlref.overlap(candidate, reference, n)
    """
    done = checked_source(tmp_path, source, "NL59.no-n-gram")
    assert (done.report["diagnoses"], done.causes[0]["hints"]) == (named, [])


def test_a_search_that_runs_out_of_budget_names_nothing_and_stops(tmp_path, monkeypatch):
    source = "balanced = lambda precision, recall: (precision + recall) / 2"
    only = "NL59.balanced/every-small-input"
    assert checked_source(tmp_path, source, only).report["diagnoses"] == ["arithmetic-mean"]
    paid, spend = [], trials.Trials.spend
    monkeypatch.setattr(trials, "BUDGET", 100)
    monkeypatch.setattr(
        trials.Trials, "spend", lambda self, cost: spend(self, cost) and not paid.append(cost)
    )
    assert checked_source(tmp_path, source, only).report["diagnoses"] == []
    assert 50 <= sum(paid) <= 100
