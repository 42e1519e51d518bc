"""`nlspec sweep`."""

import json
import re
import statistics
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import nlref
from nlspec.lessons.claims import judge_all
from nlspec.lessons.study import Study
from nlspec.tool.author.edition import counts_over_other_seeds
from nlspec.tool.author.figures import figures, stale
from nlspec.tool.author.sweep import Question, interval, sweep
from nlspec.tool.core.fictions import published, read_fiction
from nlspec.tool.core.folders import PUBLISHED
from tests.helpers import deep_only, fiction_with, nlspec

HELPDESK = read_fiction(PUBLISHED.with_name("helpdesk.toml"))


@deep_only
def test_the_lessons_counts_are_reproduced():
    pinned = figures()["other_seeds"]
    assert stale(pinned, counts_over_other_seeds(Study(published()), pinned["of"])) == []


@pytest.mark.slow
def test_the_counts_over_the_first_of_those_seeds():
    """Recorded while the test above passed, so that CI notices a claim that is judged otherwise."""
    counted = counts_over_other_seeds(Study(published()), 30)
    assert {name: held for name, held in counted["held"].items() if held < 30} == {
        "sixfold": 8,
        "b-leads-tokens": 15,
        "d-leads-overlap": 24,
        "four-rankings": 15,
        "four-winners": 12,
    }
    assert counted["copy_alone_first_on_recall"] == 4


def test_the_result_is_that_of_a_plain_loop_for_any_number_of_workers(tmp_path):
    data = sweep(Question(HELPDESK), 7, workers=1)
    fiction = PUBLISHED.with_name("helpdesk.toml")
    nlspec(
        "sweep", "--fiction", fiction, "--seeds=7", "--workers=3", "--json=out.json", cwd=tmp_path
    )
    assert data == json.loads((tmp_path / "out.json").read_text())
    assert {claim["of"] for claim in data["claims"].values()} == {7}
    studies = {7 + 360 * k: Study(replace(HELPDESK, seed=7 + 360 * k)) for k in range(1, 8)}
    scores = [study.systems["A"]["token"] for study in studies.values()]
    cell = data["cells"]["systems / A / token"]
    assert [cell["mean"], cell["sd"]] == pytest.approx(
        [statistics.mean(scores), statistics.stdev(scores)]
    )
    assert (cell["min"], cell["max"]) == (min(scores), max(scores))
    leads = [
        x.systems["B"]["token"] - max(x.systems[name]["token"] for name in "ACD")
        for x in [Study(HELPDESK), *studies.values()]
    ]
    own, *others = leads
    assert data["claims"]["b-leads-tokens"]["margin"] == pytest.approx(
        {
            "own": own,
            "mean": statistics.mean(others),
            "sd": statistics.stdev(others),
            "min": min(others),
            "max": max(others),
        }
    )
    for name, claim in data["claims"].items():
        breaks = [seed for seed, study in studies.items() if not judge_all(study)[name].holds]
        assert (claim["held"], claim["first_break"]) == (7 - len(breaks), next(iter(breaks), None))


@pytest.mark.parametrize(("held", "of"), [(133, 300), (0, 10), (300, 300), (1, 1)])
def test_the_interval_is_wilsons(held, of):
    from scipy.stats import binomtest

    assert interval(held, of) == pytest.approx(binomtest(held, of).proportion_ci(method="wilson"))


def test_keys_that_would_run_out_are_refused_at_once(tmp_path):
    path = fiction_with(tmp_path / "f.toml", ("20260218", str(2**32 - 41000 - 2 * 1600)))
    assert nlspec("sweep", "--fiction", path, "--seeds=1").returncode == 0
    done = nlspec("sweep", "--fiction", path, "--seeds=2")
    assert (done.returncode, "room for 1 more" in done.stderr) == (2, True)
    assert "1 or more" in nlspec("sweep", "--seeds=0").stderr


SMALL = ["--fiction", PUBLISHED.with_name("helpdesk.toml"), "--workers=1"]


def test_only_computes_just_what_its_claims_need(monkeypatch, tmp_path):
    needed = [name for name in nlref.__all__ if name not in ("summarize", "baselines", "overlap")]
    impl = SimpleNamespace(**{name: getattr(nlref, name) for name in needed})
    whole = sweep(Question(HELPDESK), 3, workers=1)["claims"]["four-winners"]
    monkeypatch.setattr("nlspec.tool.author.sweep.Study", lambda fiction: Study(fiction, impl))
    nlspec("sweep", *SMALL, "--seeds=3", "--only=four-winners", "--json=out.json", cwd=tmp_path)
    assert json.loads((tmp_path / "out.json").read_text())["claims"] == {"four-winners": whole}
    assert "Did you mean four-winners?" in nlspec("sweep", "--seeds=1", "--only=4-winners").stderr


@pytest.mark.parametrize(
    ("flags", "status", "ending"),
    [
        (["--only=no-headroom", "--require=0.25"], 0, "25% of 20 seeds. That was settled after 5."),
        (["--only=no-headroom", "--require=1"], 0, "at least 100% of 20 seeds."),
        (["--only=sixfold", "--require=0.95"], 1, "95% of 20 seeds. That was settled after 2."),
    ],
)
def test_a_requirement_stops_the_sweep_once_it_is_settled(flags, status, ending):
    done = nlspec("sweep", *SMALL, "--seeds=20", *flags)
    assert (done.returncode, done.stdout.rstrip().endswith(ending)) == (status, True), done.text
    assert ("Not met: sixfold cannot hold" if status else "Met: each claim") in done.stdout


def test_a_retracted_claim_is_not_required(monkeypatch):
    sweeping = "sweep", *SMALL, "--seeds=3", "--only=sixfold,no-headroom", "--require=1"
    assert nlspec(*sweeping).returncode == 1
    done = nlspec(*sweeping, "--retracted=sixfold")
    assert (done.returncode, bool(re.search("sixfold +retracted", done.stdout))) == (0, True)
    monkeypatch.setitem(figures(), "retracted_claims", ["sixfold"])
    assert nlspec(*sweeping).returncode == 0


def test_progress_shows_in_a_log(monkeypatch):
    monkeypatch.setattr("nlspec.tool.author.sweep.PROGRESS_EVERY", 0)
    assert nlspec("sweep", *SMALL, "--seeds=2").stderr == "1 of 2 seeds\n2 of 2 seeds\n"


@pytest.mark.parametrize("path", ["absent/a.json", "file/a.json", "/proc/a.json"])
def test_a_file_that_cannot_be_made_is_refused_before_any_seed_is_run(tmp_path, monkeypatch, path):
    (tmp_path / "file").touch(0o777)
    monkeypatch.delattr(Question, "outcome")
    done = nlspec("sweep", *SMALL, "--seeds=1", "--json", path, cwd=tmp_path)
    assert (done.returncode, "cannot write" in done.stderr) == (2, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no full disk to be had")
def test_a_full_disk_does_not_lose_the_result():
    done = nlspec("sweep", *SMALL, "--seeds=1", "--json=/dev/full")
    assert (done.returncode, done.stdout.startswith("Claims over 1")) == (2, True)


def test_a_sweep_shows_its_claims_first():
    assert nlspec("sweep", *SMALL, "--seeds=1").stdout.startswith("Claims over 1 other seed,")


def test_a_diff_compares_the_shares_of_the_claims():
    change = "--set=thresholds.phrase=0.95"
    done = nlspec("diff", SMALL[1], SMALL[1], change, "--seeds=4", "--workers=1", "--format=json")
    raised = replace(HELPDESK, thresholds=replace(HELPDESK.thresholds, phrase=0.95))
    old, new = (
        sweep(Question(f), 4, 1)["claims"]["a-leads-entities"]["held"] for f in (HELPDESK, raised)
    )
    assert old != new
    assert json.loads(done.stdout)["shares"]["a-leads-entities"] == {
        "old": old,
        "new": new,
        "of": 4,
    }
