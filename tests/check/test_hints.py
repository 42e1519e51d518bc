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
from tests.test_hints import AT_TWO_THIRDS

from .test_findings import checked_source

HINTS = {
    "size": "is right up to",
    "rounding": "the right number, rounded",
    "float32": "as a float32 is",
    "other notes": "depends on the others in the same call",
    "argument": "changed its argument",
    "state": "keeps state between calls",
    "stale": "the right one for the earlier call",
    "varies": "Its answers vary",
}


def kinds_of(finding):
    """A hint of no listed kind stands as it is, so that no comparison can overlook it."""
    return [
        next((kind for kind, words in HINTS.items() if words in hint), hint)
        for hint in finding["hints"]
    ]


# For each fault: the checks to run, its source, all the hints that it gets, and words from them.
FAULTS = {
    "nine spans at most": (
        "NL67.maximal-run/special-spellings",
        "spans = lambda labels: nlref.spans(labels)[:9]",
        ["size"],
        "right up to 9 items in labels, wrong from 10",
    ),
    "five digits": (
        "NL59.balanced/near-numbers",
        "balanced = lambda precision, recall: round(nlref.balanced(precision, recall), 5)",
        ["rounding"],
        "rounded to 5 digits",
    ),
    "single precision": (
        "NL59.balanced/near-numbers",
        "balanced = lambda **x: struct.unpack('f', struct.pack('f', nlref.balanced(**x)))[0]",
        ["float32"],
        "--tolerance=1e-6",
    ),
    "precision for sides that are close": (
        "NL59.balanced/near-numbers",
        "balanced = lambda p, r: p if abs(p - r) < 1e-4 else nlref.balanced(p, r)",
        [],
        "",
    ),
    "rounding where the sides are close": (
        "NL59.balanced/near-numbers",
        "balanced = lambda p, r: round(nlref.balanced(p, r), 5 if abs(p - r) < 1e-3 else 20)",
        [],
        "",
    ),
    "marks that stay for the next note": (
        "NL72.c-marks-the-first/agrees-with-the-reference",
        """
        def label_tokens(**arguments):
            rows = nlref.label_tokens(**arguments)
            return rows[:1] + [before[:1] + row[1:] for before, row in zip(rows, rows[1:])]
        """,
        ["other notes"],
        "Sent alone, notes[1] gets the right answer",
    ),
    "counts that stay for the next note": (
        "NL68.accuracy/agrees-with-the-reference",
        """
        def document_accuracy(kinds, predicted, fallback):
            so_far = [sum(predicted[: n + 1], []) for n in range(len(predicted))]
            return nlref.document_accuracy(kinds, so_far, fallback)
        """,
        ["other notes"],
        "in reverse order they get another score",
    ),
    "a wrong mean of the notes": (
        "NL68.accuracy/agrees-with-the-reference",
        "document_accuracy = lambda **arguments: nlref.document_accuracy(**arguments) ** 2",
        [],
        "",
    ),
    "a row that is used up": (
        "NL68.most-tokens/every-small-input",
        """
        def document_kind(labels, fallback):
            for label in labels:
                if label == "none":
                    labels.remove(label)
            return max(labels, key=labels.count, default=fallback)
        """,
        ["argument"],
        "It changed its argument `labels` during this call: labels[1] was",
    ),
    "the same fault on a copy": (
        "NL68.most-tokens/every-small-input",
        """
        def document_kind(labels, fallback):
            labels = list(labels)
            for label in labels:
                if label == "none":
                    labels.remove(label)
            return max(labels, key=labels.count, default=fallback)
        """,
        [],
        "",
    ),
    "a cache that leaves out the fallback": (
        "NL68.most-tokens/every-small-input,NL68.most-tokens/after-a-twin",
        """
        def document_kind(labels, fallback, kept={}):
            return kept.setdefault((len(fallback), *labels), nlref.document_kind(labels, fallback))
        """,
        ["state", "stale"],
        "for the earlier call, which differs only in `fallback`.",
    ),
    "a spelling that is the point": (
        "NL62.that-kind-alone/near-twins",
        """
        def content_ok(fiction, candidate, kind):
            return nlref.content_ok(fiction, candidate.replace("-", " "), kind)
        """,
        [],
        "",
    ),
    "a setting that should not be read": (
        "NL65.own-kind/agrees-with-the-reference",
        """
        def gold_labels(fiction, note):
            phrases = [p for p in note["phrases"] if p not in fiction["line_markers"]]
            return nlref.gold_labels(fiction, note | {"phrases": phrases})
        """,
        [],
        "",
    ),
    "a rounded recall of each note": (
        "NL69.bags/many-coincidences",
        """
        def marked_recall(tokens, gold, predicted):
            each = [nlref.marked_recall([a], [b], [c]) for a, b, c in zip(tokens, gold, predicted)]
            rounded = [x if round(12 * x, 9) % 1 == 0 else round(x, 2) for x in each]
            return sum(rounded) / len(each)
        """,
        [],
        "",
    ),
    "sevenths": (
        "NL66.token-accuracy/many-coincidences",
        """
        def token_accuracy(gold, predicted):
            right = nlref.token_accuracy(gold, predicted)
            return 1 - right if sum(map(len, gold)) == 7 else right
        """,
        [],
        "",
    ),
    "a squared recall": (
        "NL59.means/agrees-with-the-reference",
        """
        def score_summaries(fiction, candidates, notes):
            scores = nlref.score_summaries(fiction, candidates, notes)
            return scores | {"recall": scores["recall"] ** 2}
        """,
        [],
        "",
    ),
    "a rate a little too high": ("NL72.b-marks-words/many-coincidences", AT_TWO_THIRDS, [], ""),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gets_the_hints_of_its_kind_and_no_other(tmp_path, name):
    only, source, kinds, words = FAULTS[name]
    done = checked_source(tmp_path, source, only)
    [cause] = done.causes
    assert (kinds_of(cause), words in done.flat) == (kinds, True), done.stdout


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
