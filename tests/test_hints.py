"""A finding shows what decides its case, and gives no hint without evidence."""

from textwrap import dedent

import pytest

import nlref
from nlref.counting import matches, ratio
from nlref.text import ngrams
from nlspec.tool.check.suite import all_checks
from nlspec.tool.check.targets.module import Module
from tests.check.test_findings import PRELUDE, checked_source

from .helpers import check, save
from .measures import result_of

AT_TWO_THIRDS = """
    from dataclasses import replace
    def label_tokens(fiction, system, train, notes):
        record = checked(fiction)
        if record.thresholds.token == 2 / 3:
            record = replace(record, thresholds=replace(record.thresholds, token=0.666))
        return nlref.label_tokens(record, system, train, notes)
"""


def test_a_rate_on_its_threshold_is_shown_under_its_rule_in_short_lines(tmp_path):
    done = checked_source(tmp_path, AT_TWO_THIRDS, "NL72.b-marks-words/many-coincidences")
    [cause] = done.causes
    assert (cause["rule"], cause["hints"]) == ("NL71.above", [])
    assert "= 0.6666666666666666 equal, not above not marked" in done.flat
    assert any("equal, not above" in line for line in cause["working"])
    assert max(map(len, done.stdout.splitlines())) <= 200
    assert "stream_offset" not in done.stdout and "stream_offset" in cause["params"]["fiction"]


def test_the_order_of_kinds_that_decides_a_tie_is_shown(tmp_path):
    source = """
        def label_tokens(fiction, system, train, notes):
            backwards = fiction | {"kinds": fiction["kinds"][::-1]}
            own = backwards if len(train) == 2 else fiction
            return nlref.label_tokens(own, system, train, notes)
    """
    done = checked_source(tmp_path, source, "NL71.majority")
    assert 'by the fiction\'s kinds in order: "cat" ' in done.flat


@pytest.mark.slow
def test_a_cache_that_two_operations_share_is_called_state(tmp_path):
    source = """
        kept = {}
        def spans(labels):
            return kept.setdefault(repr(labels), nlref.spans(labels))
        def document_kind(labels, fallback):
            is_spoilt = len(labels) == 5 and repr(labels) in kept
            return fallback if is_spoilt else nlref.document_kind(labels, fallback)
    """
    only = "NL67.maximal-run/every-small-input,NL68.most-tokens/every-small-input"
    done = checked_source(tmp_path, source, only)
    assert done.causes[0]["keeps_state"] and "after spans(labels=" in done.flat


def test_see_also_names_functions_alone(tmp_path):
    source = "LIMIT = 3\ndef document_kind(labels, fallback):\n    return tied(labels[:LIMIT])[:1]"
    done = checked_source(tmp_path, source, "NL68.tie")
    assert "see also tied (line" in done.flat and "LIMIT" not in done.flat


EVERYDAY = {
    "summary-taken-for-the-candidate": """
        def score_summaries(fiction, candidates, notes):
            row = nlref.score_summaries(fiction, candidates, notes)
            return row | {"precision": row["recall"], "recall": row["precision"]}
    """,
    "none-votes": """
        def document_accuracy(kinds, predicted, fallback):
            found = [max(row, key=row.count, default=fallback) for row in predicted]
            return sum(a == b for a, b in zip(found, kinds)) / len(kinds)
    """,
    "balanced-brackets-lost": """
        def balanced(precision, recall):
            return 2 * precision * recall / precision + recall if precision + recall else 0
    """,
}


@pytest.mark.parametrize("name", EVERYDAY)
def test_an_everyday_bug_is_named(tmp_path, name):
    operation = EVERYDAY[name].split()[1].partition("(")[0]
    save(tmp_path / "impl.py", PRELUDE + dedent(EVERYDAY[name]))
    assert check(tmp_path, "impl.py", "--quick", "--only", operation).report["diagnoses"] == [name]


@pytest.mark.slow
@pytest.mark.parametrize("operation", ["gold_labels", "label_tokens", "document_kind"])
def test_quick_catches_a_fault_that_changes_the_lessons_tables(tmp_path, operation):
    source = f"""
        def cut(x):
            return x[:9] if isinstance(x, str) else list(map(cut, x))
        def {operation}(**arguments):
            return cut(nlref.{operation}(**arguments))
    """
    save(tmp_path / "impl.py", PRELUDE + dedent(source))
    checks = check(tmp_path, "impl.py", "--quick", "--only", operation).report["checks"]
    assert "fail" in [checks[name] for name in checks if name.endswith("/tables-published")]


class Shortcuts:
    def __init__(self):
        self.last = [], []

    def document_accuracy(self, kinds, predicted, fallback):
        """Ragged rows are reshaped when the first and the last have the mean length."""
        flat, size = [x for row in predicted for x in row], len(predicted[0])
        if len(predicted[-1]) == size and len(flat) == size * len(predicted) > 0:
            predicted = [flat[n : n + size] for n in range(0, len(flat), size)]
        return nlref.document_accuracy(kinds, predicted, fallback)

    def overlap(self, candidate, reference, n):
        """A long shared opening is skipped, and the n-grams across the cut are lost."""
        one, other = nlref.tokenize(candidate), nlref.tokenize(reference)
        shared = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), 0)
        if shared < 32 or n > shared:
            return nlref.overlap(candidate, reference, n)
        found, wanted = (ngrams(x[shared - n + 1 :], n) for x in (one, other))
        hits = shared - n + 1 + matches(found[n - 1 :], wanted[n - 1 :])
        return {
            "precision": ratio(hits, len(one) - n + 1),
            "recall": ratio(hits, len(other) - n + 1),
        }

    def spans(self, labels):
        """A row that goes on from the last is resumed, and a span across the joint is split."""
        before, found = self.last
        if not (len(before) > 5 and labels[: len(before)] == before):
            before, found = [], []
        rest = [
            [a + len(before), b + len(before), x] for a, b, x in nlref.spans(labels[len(before) :])
        ]
        self.last = labels, found + rest
        return found + rest


@pytest.mark.parametrize(
    "name",
    [
        "NL68.accuracy/many-coincidences",
        "NL60.smaller-count/many-coincidences",
        "NL67.maximal-run/extends-an-earlier",
    ],
)
def test_a_fault_that_needs_input_of_middling_size(name):
    [chosen] = [each for each in all_checks() if each.id == name]
    assert result_of(Module(Shortcuts()), chosen).status == "fail"
