"""The laws reject wrong code on their own, and they work as ordinary hypothesis tests."""

import re
import sys
from collections import Counter
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import nlref
from nlref.summaries import PROCEDURES, first
from nlspec.contract.laws import law
from nlspec.contract.operations import OPERATIONS
from nlspec.inputs import Profile
from nlspec.tool.check.implementations.module import Module
from nlspec.tool.check.laws import LawRun, all_laws, law_checks
from nlspec.tool.check.options import Options
from nlspec.tool.check.replies import WRONG_ANSWER
from nlspec.tool.core.errors import UserError
from tests.helpers import ROOT, run, run_pytest, save
from tests.measures import calls_of_law, failure_of

LAWS = ROOT / "spec/nlspec/laws"
CHECKS = {check.name: check for check in law_checks()}


def constants(*values):
    return [lambda value=value, **_: value for value in values]


def constant_scores(operation):
    return constants(*(dict.fromkeys(OPERATIONS[operation].answer.fields, x) for x in (0, 0.5, 1)))


def one_note_repeated(fiction):
    kind = fiction["kinds"][0]
    phrase = kind["phrases"][0]
    note = {"kind": kind["name"], "phrases": [phrase], "text": phrase, "summary": phrase}
    return {"train": [note] * fiction["train_size"], "held_out": [note] * fiction["held_out_size"]}


def row_of(label, phrases):
    return [label] * len(" ".join(phrases).split())


NUMBERS, EMPTY = constants(0, 0.5, 1), constants([])
STUBS = {
    "tokenize": [*EMPTY, lambda text: text.split(), lambda text: [text]],
    "overlap": constant_scores("overlap"),
    "balanced": [*NUMBERS, lambda precision, recall: (precision + recall) / 2],
    "random_stream": [*EMPTY, lambda key, count: [0] * count, lambda key, count: [key] * count],
    "corpus": [*constants({"train": [], "held_out": []}), one_note_repeated],
    "content_ok": constants(True, False),
    "summarize": [
        *EMPTY,
        lambda notes, **_: [""] * len(notes),
        lambda notes, **_: [phrases[0] for phrases in notes],
        lambda notes, **_: [", ".join(phrases) for phrases in notes],
    ],
    "score_summaries": constant_scores("score_summaries"),
    "gold_labels": [
        *EMPTY,
        lambda note, **_: row_of("none", note["phrases"]),
        lambda note, **_: row_of(note["kind"], note["phrases"]),
    ],
    "label_tokens": [
        *EMPTY,
        lambda notes, **_: [row_of("none", phrases) for phrases in notes],
        lambda notes, train, **_: [row_of(train[0]["kind"], phrases) for phrases in notes],
    ],
    "spans": [*EMPTY, lambda labels: [[i, i, label] for i, label in enumerate(labels)]],
    "token_accuracy": NUMBERS,
    "entity_scores": constant_scores("entity_scores"),
    "document_kind": [*constants("x"), lambda labels, fallback: fallback],
    "document_accuracy": NUMBERS,
    "marked_recall": NUMBERS,
    "baselines": constant_scores("baselines")
    + constants({"token": 0.5, "entity": 0, "document": 0.5, "overlap": 1}),
}


def failure_with(check, **functions):
    """Run a law on the reference with some operations replaced."""
    right = {name: getattr(nlref, name) for name in OPERATIONS}
    return failure_of(Module(Options(SimpleNamespace(**right | functions))), check)


def breaks(check, **functions):
    """Tell whether a law fails on a well-formed answer. A crash does not count."""
    failure = failure_with(check, **functions)
    return bool(failure) and failure.problem == WRONG_ANSWER


@pytest.mark.parametrize("operation", OPERATIONS)
def test_the_laws_alone_reject_each_stub(operation):
    checks = [check for check in CHECKS.values() if check.operation == operation]
    for number, stub in enumerate(STUBS[operation]):
        assert any(breaks(check, **{operation: stub}) for check in checks), f"stub {number} passes"


def clipped_by_the_commonest(found, wanted):
    limit = max(Counter(wanted).values(), default=0)
    return min(sum(min(found.count(gram), limit) for gram in set(wanted)), len(wanted))


WRONG_CLIPPING = {
    "the shorter length": lambda found, wanted: min(len(found), len(wanted)),
    "unclipped but capped": lambda found, wanted: min(sum(x in wanted for x in found), len(wanted)),
    "one limit for all": clipped_by_the_commonest,
}


@pytest.mark.parametrize("name", WRONG_CLIPPING)
def test_clipping_never_overcounts_bounds_each_ngram(name):
    def overlap(**arguments):
        with patch("nlref.text.matches", WRONG_CLIPPING[name]):
            return nlref.overlap(**arguments)

    assert breaks(CHECKS["clipping-never-overcounts"], overlap=overlap)


@pytest.mark.parametrize(
    ("name", "asked", "answered"),
    [
        ("copy-recall-is-one", "copy", "first"),
        ("filler-is-free", "copy", "first"),
        ("first-phrase-has-precision-one", "first", "copy"),
        ("the-selector-keeps-a-subsequence", "selector", "generator"),
        ("overlap-of-c-is-recall-of-first-phrase", "first", "copy"),
        ("overlap-of-c-is-recall-of-first-phrase", "C", "D"),
        ("c-gets-one-on-documents", "C", "A"),
        ("d-gets-one-on-overlap", "D", "C"),
    ],
)
def test_a_law_calls_the_procedure_or_system_that_it_names(name, asked, answered):
    operation = "summarize" if asked in PROCEDURES else "label_tokens"

    def swapped(**arguments):
        arguments = {key: answered if value == asked else value for key, value in arguments.items()}
        return getattr(nlref, operation)(**arguments)

    assert breaks(CHECKS[name], **{operation: swapped})


def test_every_law_is_collected_under_its_checks_id(repo):
    listed = repo.pytest(LAWS, "--collect-only").text
    assert sorted(re.findall(r"::\w+\[(.*)\]", listed)) == sorted(each.id for each in all_laws())


def test_without_clipping_a_law_shows_its_example_and_its_assertion(repo):
    with patch("nlref.text.matches", lambda found, wanted: sum(x in wanted for x in found)):
        done = repo.pytest(LAWS.parent / "notes/NL60.md", LAWS / "texts.py", "--only=NL60")
    assert done.returncode == 1
    assert "Look first at NL60" in done.text
    assert re.search(r"> +assert matches <= small.*\nE +assert 2.0 <= \(1 \+ 1e-09\)", done.text)
    assert re.search(r"clipping_never_overcounts\(\n.*\n.*words=\(\['su', 'su'\]", done.text)
    assert "assert False" not in done.text


def test_a_law_about_notes_fails_with_the_values_and_a_short_example(repo):
    with patch.object(PROCEDURES["copy"], "predict", first):
        [message] = repo.pytest(LAWS, "-k", "copy_recall_is_one").messages.values()
    assert "assert 0.5 == about(1)" in message
    example = message.partition("copy_recall_is_one(\nE")[2]
    assert "held_out=[['su', 'su']]" in example and len(example.splitlines()) < 15


def test_the_proof_does_not_run_without_assertions():
    done = run_pytest(LAWS / "texts.py", "--assert=plain", PYTHONOPTIMIZE="1")
    assert (done.returncode, "switches off the assertions" in done.text) == (2, True)


def test_two_seeds_for_the_proof_are_an_error(repo):
    done = repo.pytest(LAWS, "--seed=1", "--hypothesis-seed=2")
    assert (done.returncode, "one whole number as the seed" in done.text) == (2, True)


def run_one_law(*flags):
    """Return the seed that the proof prints, the number of examples allowed, and the examples."""
    shown = "--hypothesis-show-statistics", "--hypothesis-verbosity=verbose", "-s"
    text = run_pytest(LAWS / "texts.py::tokens_are_their_own_tokens", *shown, *flags).stdout
    seed, allowed = (re.search(x, text)[1] for x in (r"from seed (\d+)", r"max_examples=(\d+)"))
    return int(seed), int(allowed), re.findall("text=.*", text)


@pytest.mark.slow
def test_the_proof_uses_the_seed_that_it_prints_and_obeys_a_hypothesis_profile(tmp_path):
    plain, other = run_one_law(), run_one_law("--seed=5")
    assert (plain[:2], other[:2]) == ((0, 50), (5, 50)) and plain[2] != other[2]
    assert run_one_law("--hypothesis-seed=0") == plain
    assert run_one_law("--hypothesis-seed=5") == other
    profile = "settings.register_profile('few', settings.get_profile('default'), max_examples=7)"
    save(tmp_path / "profiles.py", f"from hypothesis import settings\n{profile}")
    path = f"pythonpath=spec reference . {tmp_path}"
    assert run_one_law("-o", path, "-p", "profiles", "--hypothesis-profile=few")[1] == 7


@pytest.mark.slow
@pytest.mark.xdist_group("generated input")  # which shares `calls_of_law`
def test_a_laws_examples_do_not_depend_on_the_constants_of_other_modules(tmp_path):
    """By default, hypothesis draws constants from the user's modules."""
    numbers = [1 / n for n in range(3, 999)] + [*range(100, 10**4, 7), b"ab"]
    save(tmp_path / "mine.py", f"NUMBERS = {numbers}")
    script = "import mine\nfrom nlspec.tool.check.laws import *\n"
    script += "for law in all_laws(): print(ascii(reference_calls(law.id, Profile())))"
    there = run(sys.executable, "-c", script, cwd=tmp_path).stdout.splitlines()
    for each, calls in zip(all_laws(), there, strict=True):
        is_same = calls == ascii(calls_of_law(each.id, Profile()))  # too long for pytest to diff
        assert is_same and "Call(" in calls, each.id


@law("NL59.commas", operation="tokenize")
@given(st.just("plain"))
@example("rare")
def one_token(impl, text):
    assert len(impl.tokenize(text)) == 1


one_token.__test__ = False


@pytest.fixture
def own_check(monkeypatch):
    monkeypatch.setattr("nlspec.tool.check.laws.all_laws", lambda: [one_token.law])
    return law_checks()[0]


def test_a_law_must_list_the_operations_that_it_calls():
    run = LawRun(all_laws()[0].id, None, None)
    impl = run.law.impl(lambda name: None)
    run.law = SimpleNamespace(id=run.law.id, body=lambda impl: impl.undeclared())
    with pytest.raises(UserError, match="To call undeclared, a law must list it"):
        run.try_example(impl)


def test_an_explicit_example_is_sent_to_the_implementation(own_check):
    failure = failure_with(own_check, tokenize=lambda text: [] if text == "rare" else [text])
    assert failure.call.request.arguments == {"text": "rare"}


def test_a_reference_that_breaks_a_law_judges_no_implementation(own_check, monkeypatch):
    monkeypatch.setattr(nlref, "tokenize", lambda text: [])
    with pytest.raises(UserError, match="the reference itself breaks the law NL59"):
        failure_with(own_check)
