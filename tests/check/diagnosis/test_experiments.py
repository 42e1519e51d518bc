"""A finding leads to the cause of a failure, and guesses nothing."""

import textwrap

import pytest

import nlref
from nlspec.tool.core.pages import cases_of
from tests.blind_bugs.checking import checked_source, diagnosed
from tests.blind_bugs.faults import AT_TWO_THIRDS, fault


def test_strings_that_look_alike_are_escaped():
    source = "tokenize = lambda text: nlref.tokenize(unicodedata.normalize('NFC', text))"
    done = diagnosed(fault("", source, only="NL59.any-script"))
    assert 'expected "e", got' not in done.flat and "\\u0301" in done.flat


def test_a_generated_failure_names_its_operations_rules_and_guesses_none():
    done = diagnosed(fault("", AT_TWO_THIRDS, only="NL72.b-marks-words/many-coincidences"))
    [finding] = done.causes
    assert (finding["rule"], finding["note"], finding["hints"]) == (None, None, [])
    assert set(finding["rules"]) == {case.rule for case in cases_of("label_tokens")}
    assert "\nlabel_tokens B gave a wrong answer\n" in done.stdout
    assert " 0.6666666666666666 false" in done.flat


def test_a_call_shows_the_whole_fiction_since_any_setting_may_trigger_a_bug():
    source = """
        def gold_labels(fiction, note):
            has_zero = any(kind["share"] == 0 for kind in fiction["kinds"])
            return [] if has_zero else nlref.gold_labels(fiction, note)
    """
    done = diagnosed(fault("", source, only="NL65.own-kind/agrees-with-the-reference"))
    assert '"share": 0' in done.flat and '"stream_offset"' in done.flat
    assert len(done.causes[0]["params"]["fiction"]["kinds"]) == 2


VARYING = {
    "each call": "pick = random.choice",
    "one call in ten": "pick = lambda tie: tie[-1] if random.random() < 0.1 else tie[0]",
    "the order of a set": "pick = lambda tie: next(iter(set(tie)))",
    "one process in ten": """
        import os
        unlucky = os.environ["PYTHONHASHSEED"].endswith("9")
        pick = lambda tie: tie[-1] if unlucky else tie[0]
    """,
}


@pytest.mark.parametrize("name", VARYING)
@pytest.mark.slow
@pytest.mark.many_starts
def test_answers_that_vary_are_caught_and_are_not_called_state(tmp_path, name):
    source = textwrap.dedent(VARYING[name])
    source += "\ndocument_kind = lambda labels, fallback: pick(tied(labels) or [fallback])"
    only = "NL68.tie,NL68.most-tokens/asked-again,NL68.most-tokens/ties-in-fresh-processes"
    done = checked_source(tmp_path, source, only)
    assert "Its answers vary" in done.flat and "keeps state" not in done.flat, done.stdout
    assert (done.causes[0]["varies"], done.report["diagnoses"]) == (True, [])


def test_a_cache_with_a_weak_key_is_shown_with_the_call_that_spoils_it():
    source = """
        def spans(labels, kept={}):
            key = repr(labels) if len(labels) < 150 else repr([len(labels), labels[:20]])
            return kept.setdefault(key, nlref.spans(labels))
    """
    done = diagnosed(fault("", source, only="NL67.maximal-run/after-a-twin"))
    assert "It keeps state" in done.flat and "  after     spans(" in done.stdout
    assert done.causes[0]["keeps_state"] and not done.causes[0]["varies"]


def test_shrinking_does_not_show_a_call_that_is_right_by_itself():
    source = """
        def marked_recall(tokens, gold, predicted, kept={}):
            def marked(words, row):
                found = [word for word, label in zip(words, row) if label != "none"]
                return kept.setdefault(("".join(words), *row), found)
            bags = [(marked(a, b), marked(a, c)) for a, b, c in zip(tokens, gold, predicted)]
            each = [nlref.counting.matches(b, a) / (len(a) or 1) for a, b in bags]
            return sum(each) / len(each)
    """
    [finding] = diagnosed(fault("", source, only="NL69.bags/joined-lists")).causes
    names = {"nlref": nlref}
    exec(textwrap.dedent(source), names)
    assert names["marked_recall"](**finding["params"]) != finding["expected"]
    assert finding["keeps_state"]


def test_a_cache_that_two_operations_share_is_called_state():
    source = """
        kept = {}
        def spans(labels):
            return kept.setdefault(repr(labels), nlref.spans(labels))
        def document_kind(labels, fallback):
            is_spoilt = len(labels) == 5 and repr(labels) in kept
            return fallback if is_spoilt else nlref.document_kind(labels, fallback)
    """
    only = "NL67.maximal-run/every-small-input,NL68.most-tokens/every-small-input"
    assert diagnosed(fault("", source, only=only)).causes[0]["keeps_state"]
