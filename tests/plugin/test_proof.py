"""The order of the proof's tests, and its summary."""

import re
from decimal import Decimal
from itertools import groupby

import pytest

from nlspec.tool.author.figures import figures
from nlspec.tool.core.pages import pages
from tests.helpers import ROOT, edit, run_pytest

PUBLISHED = "spec/nlspec/proof/test_published.py"


def summary_of(done):
    return re.search(r"(?s)= nlspec =+\n(.*\n)\d+ (passed|failed)", done.text)[1]


@pytest.mark.slow
def test_the_summary_of_a_run_with_a_worker(repo, file_regression):
    file_regression.check(summary_of(repo.pytest(ROOT / PUBLISHED, "-n1")), basename="passed")


def test_verbose_puts_each_printed_number_beside_the_computed_one(repo):
    text = repo.pytest(ROOT / PUBLISHED, "-vv", "-k", "test_figures").text
    assert re.search(r"baselines / token / baseline +0\.3970 +0\.39697428 +agrees", text)


def test_a_number_that_moves_by_itself_is_no_new_edition(repo, monkeypatch, file_regression):
    monkeypatch.setitem(figures()["tables"]["systems"]["B"], "entity", Decimal("0.6037"))
    file_regression.check(summary_of(repo.pytest(ROOT / PUBLISHED)), basename="reference_changed")


def collected(repo, *flags):
    text = repo.pytest(ROOT / "spec", "--collect-only", *flags).text
    return re.findall(r"^\S+::.*", text, re.MULTILINE)


@pytest.mark.parametrize("note", ["NL60", "NL72"])
def test_a_keyword_and_only_select_the_same_tests_of_a_note(repo, note):
    selected = collected(repo, "-k", note)
    assert selected == collected(repo, "--only", note)
    folders = [re.search(r"(notes|laws|proof)/", test)[1] for test in selected]
    assert [folder for folder, _ in groupby(folders)] == ["notes", "laws", "proof"]


@pytest.mark.slow
def test_the_proof_prints_a_line_of_dots_for_each_note_in_order():
    text = run_pytest("-v", "--quick").stdout  # which undoes the helper's -q
    progress = text.partition("= nlspec =")[0].partition("collected")[2]
    assert re.findall(r"^spec/nlspec/notes/(\w+)\.md \.", progress, re.MULTILINE) == [*pages()]
    dots = "".join(re.findall(r"(?:^|\.md )(\.+)", progress, re.MULTILINE))
    assert f" {len(dots)} passed" in text


@pytest.mark.slow
def test_the_first_failure_without_clipping_is_a_case_about_clipping(clone):
    edit(clone / "reference/nlref/counting.py", ("unused[item] -= 1", "unused[item] -= 0"))
    text = run_pytest("-x", cwd=clone).stdout
    assert re.search(r"^FAILED .*NL59.scores-are-clipped/", text, re.MULTILINE)
    assert "NL59.scores-are-clipped: score_summaries" in "".join(text.splitlines()[-24:])


@pytest.mark.parametrize("edited", [{"held": {"four-winners": 300}}, {"of": 3000}, {"held": {}}])
def test_an_edited_count_over_other_seeds_fails(repo, monkeypatch, edited):
    monkeypatch.setitem(figures(), "other_seeds", figures()["other_seeds"] | edited)
    done = repo.pytest(ROOT / PUBLISHED, "-v", "-v", "-k", "test_the_edition")
    assert (done.returncode, "were edited" in done.text) == (1, True)


def test_only_a_claim_that_holds_by_luck_can_be_retracted_while_it_holds(repo, monkeypatch):
    monkeypatch.setitem(figures(), "retracted_claims", ["four-winners", "copy-third"])
    done = repo.pytest(ROOT / PUBLISHED, "-k", "four-winners or copy-third")
    assert done.outcomes == {"four-winners": "passed", "copy-third": "failed"}
    assert "not by luck" in done.text
    monkeypatch.setitem(figures(), "retracted_claims", ["copy-thrid"])
    assert "Did you mean copy-third?" in repo.pytest(ROOT / PUBLISHED).text
