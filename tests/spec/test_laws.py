"""The laws as hypothesis tests of the reference, and as checks of a target."""

import re
import sys
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import nlref
from nlref.summaries import PROCEDURES, first
from nlspec.contract.laws import law
from nlspec.tool.check.implementations.module import Module
from nlspec.tool.check.laws import all_laws, law_checks
from nlspec.tool.check.options import Options
from nlspec.tool.core.errors import UserError
from tests.helpers import ROOT, edit, run, run_pytest, save
from tests.measures import failure_of

LAWS = "spec/nlspec/laws"


def test_every_law_is_collected_under_its_checks_id(repo):
    listed = repo.pytest(ROOT / LAWS, "--collect-only").text
    assert sorted(re.findall(r"::\w+\[(.*)\]", listed)) == sorted(each.id for each in all_laws())


def test_with_clipping_broken_a_law_shows_its_example_and_its_assertion(clone):
    edit(clone / "reference/nlref/counting.py", ("unused[item] -= 1", "unused[item] -= 0"))
    done = run_pytest("--only=NL60", cwd=clone)
    assert done.returncode == 1
    assert "Look first at NL60" in done.stdout
    assert re.search(r"> +assert matches <= small.*\nE +assert 2.0 <= \(1 \+ 1e-09\)", done.stdout)
    assert re.search(r"clipping_never_overcounts\(\n.*\n.*words=\(\['su', 'su'\]", done.stdout)
    assert "assert False" not in done.stdout


def test_a_law_about_notes_fails_with_the_values_and_a_short_example(repo):
    with patch.object(PROCEDURES["copy"], "predict", first):
        done = repo.pytest(ROOT / LAWS, "-k", "copy_recall_is_one")
    [message] = done.messages.values()
    assert "assert 0.5 == about(1)" in message
    example = message.partition("copy_recall_is_one(\nE")[2]
    assert "held_out=[['su', 'su']]" in example and len(example.splitlines()) < 15


def test_the_proof_refuses_to_run_with_no_assertions():
    done = run_pytest("--only=NL60", "--assert=plain", PYTHONOPTIMIZE="1")
    assert (done.returncode, "switches off the assertions" in done.text) == (2, True)


@pytest.mark.slow
def test_statistics_profiles_and_seeds_are_hypothesiss_own(tmp_path):
    profile = """
        from hypothesis import settings
        settings.register_profile("few", settings.get_profile("default"), max_examples=7)
    """
    save(tmp_path / "profiles.py", profile)

    def output(*flags):
        shown = "--hypothesis-show-statistics", "--hypothesis-verbosity=verbose", "-s"
        one = f"{LAWS}/texts.py::tokens_are_their_own_tokens"
        return run_pytest(
            one, *shown, "-o", f"pythonpath=spec reference . {tmp_path}", *flags
        ).stdout

    plain = output()
    other = output("-p", "profiles", "--hypothesis-profile=few", "--hypothesis-seed=5")
    assert "max_examples=50" in plain
    assert "max_examples=7" in other
    assert re.findall("text=.*", plain)[:5] != re.findall("text=.*", other)[:5]


def examples_in(*flags):
    """Run one law in the proof. Return the seed that it prints, and the examples that it tried."""
    one = ROOT / LAWS / "texts.py::tokens_are_their_own_tokens"
    done = run_pytest(one, "--hypothesis-verbosity=verbose", "-s", *flags)
    return re.search(r"\(seed (\d+) for", done.stdout)[1], re.findall("text=.*", done.stdout)


@pytest.mark.slow
def test_the_seed_that_the_proof_prints_is_the_one_that_it_used():
    seed, examples = examples_in()
    assert examples_in("--hypothesis-seed=0") == ("0", examples) == (seed, examples)
    seed, others = examples_in("--hypothesis-seed=5")
    assert (seed, others) == examples_in("--seed=5") and seed == "5" and others != examples


def test_two_seeds_for_the_proof_are_an_error(repo):
    done = repo.pytest(ROOT / LAWS, "--seed=1", "--hypothesis-seed=2")
    assert (done.returncode, "one whole number as the seed" in done.text) == (2, True)


def test_a_law_must_list_the_operations_that_it_calls():
    with pytest.raises(AttributeError, match="To call spans, a law must list it"):
        one_token.law.impl(lambda name: None).spans([])


@law("NL59.commas", operation="tokenize")
@given(st.just("plain"))
@example("rare")
def one_token(impl, text):
    assert len(impl.tokenize(text)) == 1


one_token.__test__ = False


@pytest.fixture
def own_check(monkeypatch):
    monkeypatch.setattr("nlspec.tool.check.laws.all_laws", lambda: [one_token.law])
    [check] = law_checks()
    return check


def test_an_explicit_example_is_sent_to_a_target(own_check):
    target = Module(Options(SimpleNamespace(tokenize=lambda text: [text] * (1 + (text == "rare")))))
    assert failure_of(target, own_check).call.request.arguments == {"text": "rare"}


def test_a_reference_that_breaks_a_law_judges_no_target(own_check, monkeypatch):
    monkeypatch.setattr(nlref, "tokenize", lambda text: [])
    with pytest.raises(UserError, match="the reference itself breaks the law NL59"):
        failure_of(Module(Options(nlref)), own_check)


@pytest.mark.slow
def test_a_laws_examples_owe_nothing_to_the_constants_of_other_modules(tmp_path):
    """Hypothesis's own search would draw them."""
    save(
        tmp_path / "mine.py",
        f"NUMBERS = {[1 / n for n in range(3, 999)] + [*range(100, 10**4, 7), b'ab']}",
    )
    script = (
        "from nlspec.tool.check.laws import *; "
        "print([reference_calls(law.id, Profile(3)) for law in all_laws()])"
    )
    plain, other = (
        run(sys.executable, "-c", x + script, cwd=tmp_path) for x in ("", "import mine; ")
    )
    assert plain.stdout == other.stdout and "precision" in plain.stdout
