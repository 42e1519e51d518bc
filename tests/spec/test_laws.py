"""The laws as hypothesis tests of the reference, and as checks of a target."""

import re
import sys
from types import SimpleNamespace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import nlref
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
    assert re.findall(r"::\w+\[(.*)\]", listed) == [each.id for each in all_laws()]


def test_with_clipping_broken_a_law_shows_its_example_and_its_assertion(clone):
    edit(clone / "reference/nlref/counting.py", ("unused[item] -= 1", "unused[item] -= 0"))
    done = run_pytest("--only=NL60", cwd=clone)
    assert done.returncode == 1
    assert "Look first at NL60" in done.stdout
    assert re.search(r"> +assert matched <= min.*\nE +assert 2.0 <= \(1 \+ 1e-09\)", done.stdout)
    assert re.search(r"clipping_never_overcounts\(\n.*\n.*found=\['su', 'su'\]", done.stdout)


def test_the_proof_refuses_to_run_with_no_assertions():
    done = run_pytest("--only=NL60", "--assert=plain", PYTHONOPTIMIZE="1")
    assert (done.returncode, "no law asserts" in done.text) == (2, True)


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
