"""The author's workflow from end to end, on a copy of the project."""

import re
import shutil
import sys

import pytest

from tests.helpers import edit, run, run_pytest, save

pytestmark = pytest.mark.slow

PROOF = "spec/nlspec/proof"
SNAPSHOTS = f"{PROOF}/test_snapshots.py"
HELPDESK = SNAPSHOTS, "-k", "helpdesk"


def changed(clone):
    return run("git", "status", "--porcelain", cwd=clone).stdout.splitlines()


def test_editing_a_fiction(clone):
    edit(clone / "spec/nlspec/fictions/helpdesk.toml", ("phrase = 0.7 ", "phrase = 0.95"))
    done = run_pytest(*HELPDESK, cwd=clone)
    assert done.returncode == 1 and len(changed(clone)) == 1
    assert re.search(r"FILES DIFFER.*^E +-  token: 0\.\d+$", done.stdout, re.S | re.M)
    replay = "--only=NL67.maximal-run/tables-helpdesk"
    assert "cannot judge an implementation" in run_pytest("--impl=nlref", replay, cwd=clone).text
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
    assert run_pytest(SNAPSHOTS, cwd=clone).text.count("did you mean share?") == 1
    mine.unlink()
    assert "Delete them:\n  golden/mine/" in run_pytest(*own, cwd=clone).stdout


def test_from_a_changed_threshold_to_a_green_proof_with_corrected_lessons(clone):
    figures = clone / "spec/nlspec/lessons/figures.toml"
    edit(figures, ("of = 300", "of = 3"))  # so that the recount is quick
    before = figures.read_text()
    edit(clone / "spec/nlspec/fictions/published.toml", ("phrase = 0.75", "phrase = 0.40"))
    lesson = ["--lesson=examples/primer.txt", "--quick"]
    done = run_pytest(PROOF, "--force-regen", "-k", "not law", *lesson, cwd=clone)
    failed = re.findall(r"^FAILED (\S+)", done.stdout, re.MULTILINE)
    others = {name.split("/")[-1] for name in failed if "test_published.py" not in name}
    assert others == {"primer.txt::text", "primer.txt::code"}  # both have the old threshold
    assert any("other_seeds" in name for name in failed) and figures.read_text() == before
    assert re.search(r"A / token +0\.8136 +0\.8714 +\+0\.0578", done.stdout)
    assert "B alone is first on tokens.\nThis no longer holds" in done.stdout
    assert "primer.txt does not agree with the spec" in done.stdout

    apply = re.search("^  (git apply .*)", done.stdout, re.MULTILINE)[1]
    assert run("sh", "-c", apply, cwd=clone).returncode == 0
    assert "A = { token = 0.8714, entity" in figures.read_text()
    assert "difference = +0.4744 }" in figures.read_text()
    assert "\n  pytest --force-regen\n" in done.stdout
    run_pytest(f"{PROOF}/test_pages.py", "--force-regen", cwd=clone)
    proofread = [sys.executable, "-m", "nlspec", "proofread", "examples/primer.txt"]
    assert run(*proofread, "--write=new", cwd=clone, PYTHONPATH="spec:reference").returncode == 1

    only = ["-k", "not law", "--only=NL70,NL72.a-marks-phrases,NL56.reproducible"]
    done = run_pytest(PROOF, *only, "--lesson=new/primer.txt", cwd=clone)
    assert done.returncode == 0, done.text
    assert re.search(r"new/primer.txt: its code and its \d+ figures agree", done.stdout)
    done = run_pytest(f"{PROOF}/test_published.py", cwd=clone)
    assert (done.returncode, "RETRACTED: B alone" in done.stdout) == (0, True), done.text


def test_a_law_cannot_be_regenerated_or_retracted_away(clone):
    edit(clone / "reference/nlref/metrics.py", ("gold, always(majority))", "gold, always(NONE))"))
    edit(
        clone / "spec/nlspec/lessons/figures.toml",
        ("retracted_claims = []", 'retracted_claims = ["no-headroom"]'),
    )
    done = run_pytest("--force-regen", "-k", "no-headroom", cwd=clone)
    assert "4 failed" in done.stdout


def test_a_fiction_with_an_odd_name_and_loose_accents_judges_targets(clone):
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
