"""The author's workflow from end to end, on a copy of the project."""

import re
import shutil
import sys

import pytest

from nlspec.lessons.study import Study
from nlspec.tool.author.edition import counts_over_other_seeds
from nlspec.tool.author.figures import figures as published_figures
from nlspec.tool.core.fictions import published
from tests.helpers import ROOT, deep_only, edit, run, run_pytest, save
from tests.lessons import five_kinds

pytestmark = pytest.mark.slow

PROOF = "spec/nlspec/proof"
SNAPSHOTS = f"{PROOF}/test_snapshots.py"
EDITION_TESTS = SNAPSHOTS, f"{PROOF}/test_pages.py", f"{PROOF}/test_published.py"
FIGURES, FICTION = "spec/nlspec/lessons/figures.toml", "spec/nlspec/fictions/published.toml"
HELPDESK = SNAPSHOTS, "-k", "helpdesk"


def changed(clone):
    return run("git", "status", "--porcelain", cwd=clone).stdout.splitlines()


def whole_proof(clone, *flags):
    """The laws never read the published fiction, so a new edition need not try them in full."""
    return run_pytest("-p", "tests.one_example", *flags, cwd=clone)


@deep_only
def test_the_published_counts_over_other_seeds_are_reproduced():
    counts = published_figures()["other_seeds"]
    assert counts_over_other_seeds(Study(published()), counts["of"]) == counts


def test_the_counts_over_the_first_of_those_seeds():
    """These were recorded while the test above passed, so that CI notices a change too."""
    counts = counts_over_other_seeds(Study(published()), 30)
    assert [held for held in counts["held"].values() if held < 30] == [8, 15, 24, 15, 12]
    assert counts["copy_alone_first_on_recall"] == 4


def test_editing_a_fiction(clone, file_regression):
    edit(clone / "spec/nlspec/fictions/helpdesk.toml", ("phrase = 0.7 ", "phrase = 0.95"))
    done = run_pytest(*HELPDESK, cwd=clone)
    assert done.returncode == 1 and len(changed(clone)) == 1
    assert "FILES DIFFER" not in done.stdout
    file_regression.check(
        re.search(r"(?s)Tests failed.*regen\n", done.stdout)[0], basename="review"
    )
    assert "FILES DIFFER" in run_pytest(*HELPDESK, "-vv", cwd=clone).stdout
    replay = "--only=NL67.maximal-run/tables-helpdesk"
    done = run_pytest("--impl=nlref", replay, cwd=clone)
    assert done.returncode == 2 and "nothing can be checked against it" in done.text
    assert run_pytest(SNAPSHOTS, "--force-regen", cwd=clone).returncode == 0
    assert run_pytest(*HELPDESK, cwd=clone).returncode == 0
    assert all("helpdesk" in line for line in changed(clone))
    assert 2 < len(run("git", "diff", "-U0", cwd=clone).stdout.splitlines()) < 100


def test_adding_and_removing_a_fiction(clone):
    fictions = clone / "spec/nlspec/fictions"
    mine = shutil.copy(fictions / "helpdesk.toml", fictions / "mine.toml")
    own = SNAPSHOTS, "-k", "mine or orphaned"
    assert "There is no snapshot golden/mine/systems.yml" in run_pytest(*own, cwd=clone).stdout
    assert changed(clone) == ["?? spec/nlspec/fictions/mine.toml"]
    assert run_pytest(*own, "--force-regen", cwd=clone).returncode == 0
    edit(mine, ("share = 0.5", "shar = 0.5"))
    assert run_pytest(SNAPSHOTS, cwd=clone).text.count("Did you mean share?") == 1
    mine.unlink()
    assert "Delete them:\n  golden/mine/" in run_pytest(*own, cwd=clone).stdout


def test_a_new_edition_takes_two_commands_and_can_be_undone(clone):
    figures, fiction = clone / FIGURES, clone / FICTION
    edit(figures, ("of = 300", "of = 2"))  # so that the count is quick
    five_kinds(fiction)
    edit(fiction, ("phrase = 0.75", "phrase = 0.85"), ('"imzalandi", "saat", ', ""))
    done = whole_proof(clone)
    assert done.returncode == 1 and len(done.stdout.splitlines()) <= 200
    assert len(changed(clone)) == 2 and "Trying other seeds" not in done.stderr
    assert re.search(r"published +systems / A / token +0\.8136 +0\.\d{4} +-0\.", done.stdout)
    assert re.search(
        r"published +a-leads-entities +broke +A alone is first.* +It gets", done.stdout
    )
    assert done.stdout.splitlines()[-2] == "  pytest --new-edition"
    assert "were rewritten" not in done.stdout

    done = whole_proof(clone, "--new-edition")
    assert (done.returncode, "Trying other seeds: 100%" in done.stderr) == (0, True), done.text
    assert re.search("retracted claims is now: .*a-leads-entities", done.stdout, re.DOTALL)
    assert '"a-leads-entities"' in figures.read_text() and "\nleak = 0.0" in figures.read_text()
    assert "A alone is first" not in (clone / "spec/nlspec/notes/NL67.md").read_text("utf-8")
    assert {" M README.md", " M docs/claims.md", " M examples/primer.md"} < set(changed(clone))
    done = run_pytest(*EDITION_TESTS, cwd=clone)
    assert (done.returncode, "RETRACTED: A alone" in done.stdout) == (0, True), done.text

    # The counts over 300 seeds would take too long, so the published ones stand in for them.
    shutil.copy(ROOT / FICTION, fiction)
    edit(figures, ("of = 2", "of = 300"))
    counts = f"lambda *_: {published_figures()['other_seeds']!r}"
    patch = f"from nlspec.tool.author import edition\nedition.counts_over_other_seeds = {counts}"
    save(clone / "spec/conftest.py", patch)
    done = whole_proof(clone, "--new-edition")
    assert re.search(r"published +a-leads-entities +came true", done.stdout), done.text
    assert changed(clone) == ["?? spec/conftest.py"]


def test_force_regen_says_what_it_wrote_when_a_new_edition_is_needed(clone):
    edit(clone / FICTION, ("phrase = 0.75", "phrase = 0.85"))
    done = run_pytest(*EDITION_TESTS, "-k", "systems", "--force-regen", cwd=clone)
    assert (done.returncode, "rewritten, but not figures.toml" in done.stdout) == (1, True)
    assert changed(clone) == [f" M {FICTION}", " M spec/nlspec/golden/published/systems.yml"]


def test_there_is_no_new_edition_of_the_same_fiction(repo, monkeypatch):
    monkeypatch.setattr("nlspec.tool.plugin.new_edition.write_new_edition", pytest.fail)
    done = repo.pytest("--new-edition", ROOT / "spec")
    assert (done.returncode, "the published fiction has not changed" in done.text) == (2, True)


def test_a_bug_in_the_reference_never_rewrites_the_numbers(clone):
    edit(clone / "reference/nlref/counting.py", ("unused[item] -= 1", "unused[item] -= 0"))
    edit(clone / FICTION, ("phrase = 0.75", "phrase = 0.85"))
    done = whole_proof(clone, "--new-edition")
    assert (done.returncode, len(changed(clone))) == (1, 2)


@pytest.mark.parametrize(
    "selection", [["-k", "not law"], ["--quick"], ["--only=NL60"], ["-n1"], [ROOT / PROOF]]
)
def test_a_new_edition_needs_the_whole_proof(repo, monkeypatch, selection):
    monkeypatch.setitem(published_figures(), "written_for", "")
    monkeypatch.setattr("nlspec.tool.plugin.new_edition.write_new_edition", pytest.fail)
    paths = [] if selection == [ROOT / PROOF] else [ROOT / "spec"]
    done = repo.pytest("--new-edition", *paths, *selection)
    assert (done.returncode, "runs the whole proof" in done.text) == (2, True), done.text


def test_a_law_cannot_be_regenerated_or_retracted_away(clone):
    edit(clone / "reference/nlref/metrics.py", ("gold, always(majority))", "gold, always(NONE))"))
    edit(clone / FIGURES, ("retracted_claims = []", 'retracted_claims = ["no-headroom"]'))
    done = run_pytest("--force-regen", "-k", "no-headroom", cwd=clone)
    assert "4 failed" in done.stdout


def test_a_fiction_with_an_odd_name_and_loose_accents_can_be_used_in_a_check(clone):
    text = (clone / "spec/nlspec/fictions/helpdesk.toml").read_text("utf-8")
    escaped = text.replace("battery", r"cafe\u0301")
    save(clone / "spec/nlspec/fictions/my copy.toml", escaped)
    assert run_pytest(SNAPSHOTS, "-k", "copy", "--force-regen", cwd=clone).returncode == 0
    rates = clone / "spec/nlspec/golden/my copy/learned_word_rates.yml"
    edit(rates, ("é", "e\u0301"))
    assert run_pytest(SNAPSHOTS, "-k", "copy", cwd=clone).returncode == 0

    save(clone / "wrong.py", "def tokenize(text):\n    return []")
    check = sys.executable, "-m", "nlspec", "check", "wrong.py"
    only = "--only=NL59.white-space/tables-my copy"
    for flag, status in (("--write-known=k", 1), ("--known=k", 0)):
        done = run(*check, only, flag, cwd=clone, PYTHONPATH="spec:reference")
        assert done.returncode == status, done.text
