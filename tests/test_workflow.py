"""The author's workflow from end to end, on a copy of the project."""

import re
import shutil

from .helpers import edit, run, run_pytest

PROOF = "spec/nlspec/proof"
SNAPSHOTS = f"{PROOF}/test_snapshots.py"
HELPDESK = SNAPSHOTS, "-k", "helpdesk"


def changed(clone):
    return run("git", "status", "--porcelain", cwd=clone).stdout.splitlines()


def test_editing_a_fiction(clone):
    edit(clone / "spec/nlspec/fictions/helpdesk.toml", ("phrase = 0.7 ", "phrase = 0.95"))
    done = run_pytest(*HELPDESK, cwd=clone)
    assert done.returncode == 1 and len(changed(clone)) == 1
    assert re.search(r"A / token +0\.\d{4} +0\.\d{4} +-0\.\d{4}", done.stdout)
    assert "cannot judge a target" in run_pytest("--impl=nlref", "--only=spans", cwd=clone).text
    assert run_pytest(PROOF, "--force-regen", cwd=clone).returncode == 0
    assert run_pytest(*HELPDESK, cwd=clone).returncode == 0
    assert all("helpdesk" in line for line in changed(clone))
    assert 2 < len(run("git", "diff", "-U0", cwd=clone).stdout.splitlines()) < 100


def test_adding_and_removing_a_fiction(clone):
    fictions = clone / "spec/nlspec/fictions"
    mine = shutil.copy(fictions / "helpdesk.toml", fictions / "mine.toml")
    assert "There is no snapshot golden/mine/systems.yml" in run_pytest(SNAPSHOTS, cwd=clone).stdout
    assert changed(clone) == ["?? spec/nlspec/fictions/mine.toml"]
    assert run_pytest(SNAPSHOTS, "--force-regen", cwd=clone).returncode == 0
    edit(mine, ("share = 0.5", "shar = 0.5"))
    assert run_pytest(SNAPSHOTS, cwd=clone).text.count("did you mean share?") == 1
    mine.unlink()
    assert "Delete them:\n  golden/mine/" in run_pytest(SNAPSHOTS, cwd=clone).stdout


def test_a_new_edition_is_an_edit_of_one_file(clone):
    figures = clone / "spec/nlspec/lessons/figures.toml"
    edit(clone / "spec/nlspec/fictions/published.toml", ("phrase = 0.75", "phrase = 0.40"))
    done = run_pytest(PROOF, "--force-regen", "-k", "not law", cwd=clone)
    failed = re.findall(r"^FAILED (\S+)", done.stdout, re.MULTILINE)
    assert failed and all("test_published.py" in name for name in failed)
    assert re.search(r"A / token +0\.8136 +0\.8714 +\+0\.0578", done.stdout)
    assert "B alone is first on tokens.\nThis no longer holds" in done.stdout
    assert not any("figures.toml" in line for line in changed(clone))

    edit(
        figures,
        ("retracted_claims = []", 'retracted_claims = ["b-leads-tokens"]'),
        ('"B, A, C, D"', '"A, B, C, D"'),
    )
    done = run_pytest(PROOF, "-k", "b-leads-tokens or printed_rankings", cwd=clone)
    assert "1 failed, 1 passed" in done.stdout and "RETRACTED: B alone" in done.stdout
    assert re.findall(r"^(\w+) +[A-D], ", done.stdout, re.MULTILINE) == ["document", "overlap"]


def test_a_law_cannot_be_regenerated_or_retracted_away(clone):
    edit(clone / "reference/nlref/metrics.py", ("gold, always(majority))", "gold, always(NONE))"))
    edit(
        clone / "spec/nlspec/lessons/figures.toml",
        ("retracted_claims = []", 'retracted_claims = ["no-headroom"]'),
    )
    done = run_pytest("--force-regen", "-k", "no-headroom", cwd=clone)
    assert "4 failed" in done.stdout
