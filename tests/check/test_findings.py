"""A finding leads to the cause of a fault, and shows what decides it."""

import textwrap
from collections import Counter

import pytest

from nlspec.contract.operations import Variant
from nlspec.inputs.families import ties_of
from nlspec.tool.check.altered import AlteredReference
from nlspec.tool.check.suite import all_checks
from tests.measures import runner_for
from tests.strangers.checking import checked_source, diagnosed
from tests.strangers.faults import AT_TWO_THIRDS, fault


def test_look_alike_strings_are_escaped(tmp_path):
    source = "tokenize = lambda text: nlref.tokenize(unicodedata.normalize('NFC', text))"
    assert 'expected "e\\u0301", got "\\u00e9"' in checked_source(tmp_path, source, "tokenize").flat


@pytest.mark.slow
def test_a_tokenizer_of_its_own_does_not_fail_clipping(tmp_path):
    source = """
        import re
        def overlap(candidate, reference, n):
            words = lambda text: " ".join(re.findall(r"\\w+", text))
            return nlref.overlap(words(candidate), words(reference), n)
    """
    report = checked_source(tmp_path, source, "overlap").report
    assert (report["notes"]["NL59"], report["notes"]["NL60"]) == ("fail", "pass")
    assert "NL60" not in {finding["note"] for finding in report["findings"]}


VARYING = {
    "each call": "pick = random.choice",
    "one call in ten": "pick = lambda tie: tie[-1] if random.random() < 0.1 else tie[0]",
    "the order of a set": "pick = lambda tie: next(iter(set(tie)))",
    "one process in ten": """
        import pathlib
        starts = pathlib.Path("starts")
        with starts.open("a") as file:
            file.write(".")
        unlucky = starts.stat().st_size % 10 == 0
        pick = lambda tie: tie[-1] if unlucky else tie[0]
    """,
}


@pytest.mark.parametrize("name", VARYING)
@pytest.mark.slow
@pytest.mark.many_starts
def test_answers_that_vary_are_caught_and_are_not_called_state(tmp_path, name):
    source = textwrap.dedent(VARYING[name])
    source += "\ndocument_kind = lambda labels, fallback: pick(tied(labels) or [fallback])"
    done = checked_source(tmp_path, source, "document_kind")
    assert "Its answers vary" in done.flat and "keeps state" not in done.flat, done.stdout
    assert done.causes[0]["varies"] and not done.causes[0]["keeps_state"]
    assert (done.causes[0]["rule"], done.report["diagnoses"]) == ("NL68.tie", [])


@pytest.mark.many_starts
def test_a_tie_is_asked_so_often_that_one_slip_in_ten_seldom_gets_through():
    """Less than one run in a thousand, both within a process and from process to process."""

    class Counting(AlteredReference):
        def reset(self):
            processes.append(Counter())
            super().reset()

        def ask(self, request):
            processes[-1][request.params] += 1
            return super().ask(request)

    processes = []
    run = runner_for(Counting())
    by_id = {check.id: check for check in all_checks()}
    run.perform(by_id["NL68.most-tokens/asked-again"])
    [asked] = processes
    assert 0.9 ** min(asked[tie.params] for tie in ties_of(Variant("document_kind"))) < 1 / 1000
    run.perform(by_id["NL68.most-tokens/ties-in-fresh-processes"])
    assert 0.9 ** sum(bool(asked) for asked in processes[1:]) < 1 / 1000


def test_a_vote_cached_by_its_sorted_phrases_is_state_and_no_known_mistake(tmp_path):
    source = """
        def summarize(fiction, procedure, train, notes, kept={}):
            answers = nlref.summarize(fiction, procedure, train, notes)
            if procedure != "generator":
                return answers
            keys = [repr([fiction, train, sorted(phrases)]) for phrases in notes]
            found = [kept.get(key, answer) for key, answer in zip(keys, answers)]
            kept.update(zip(keys, found))
            return found
    """
    done = checked_source(tmp_path, source, "NL63.generator/after-a-twin")
    assert done.causes[0]["keeps_state"]
    assert done.report["diagnoses"] == [] and "answers vary" not in done.flat


@pytest.mark.slow
def test_a_cache_with_a_weak_key_is_shown_with_the_call_that_spoils_it(tmp_path):
    source = """
        def spans(labels, kept={}):
            key = repr(labels) if len(labels) < 150 else repr([len(labels), labels[:20]])
            return kept.setdefault(key, nlref.spans(labels))
    """
    done = checked_source(tmp_path, source, "spans")
    assert "it keeps state" in done.flat and "  after     spans(" in done.stdout
    assert done.causes[0]["keeps_state"] and not done.causes[0]["varies"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("operation", "change", "hint"),
    [
        ("tokenize", "answer or None", "An empty list is written as []"),
        ("tokenize", "answer[0] if len(answer) == 1 else answer", "A list of one item"),
        ("overlap", "{k.title(): v for k, v in answer.items()}", 'Spell it "precision"'),
        ("entity_scores", "{k: v for k, v in answer.items() if v}", "as Go's omitempty does"),
        ("token_accuracy", "round(answer, 6)", "rounded to 6 digits"),
        ("token_accuracy", "struct.unpack('f', struct.pack('f', answer))[0]", "as a float32 is"),
        ("token_accuracy", "str(answer)", "The number is in quotes"),
        ("content_ok", "int(answer)", "write true or false"),
    ],
)
def test_a_slip_of_encoding_gets_a_hint(operation, change, hint):
    source = f"""
        def {operation}(**arguments):
            answer = nlref.{operation}(**arguments)
            return {change}
    """
    assert hint in diagnosed(fault(hint, source, only=operation), quick=True).flat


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


@pytest.mark.slow
@pytest.mark.parametrize("operation", ["gold_labels", "label_tokens", "document_kind"])
def test_quick_catches_a_fault_that_changes_the_lessons_tables(operation):
    source = f"""
        def cut(x):
            return x[:9] if isinstance(x, str) else list(map(cut, x))
        def {operation}(**arguments):
            return cut(nlref.{operation}(**arguments))
    """
    checks = diagnosed(fault("cut", source, only=operation), quick=True).report["checks"]
    assert "fail" in [checks[name] for name in checks if name.endswith("/tables-published")]
