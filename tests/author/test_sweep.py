"""`nlspec sweep`."""

import json
from dataclasses import replace
from statistics import mean, stdev
from types import SimpleNamespace

import pytest

import nlref
from nlspec.lessons.claims import judge_all
from nlspec.lessons.study import Study
from nlspec.tool.author.sweep import Sweep, interval
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import FICTIONS
from tests.helpers import heavy_imports, nlspec, on_linux

HELPDESK = FICTIONS / "helpdesk.toml"
SWEEP = "sweep", "--fiction", HELPDESK, "--workers=1"


def spread(own, *others):
    values = own, mean(others), stdev(others), min(others), max(others)
    return pytest.approx(dict(zip(["own", "mean", "sd", "min", "max"], values, strict=True)))


def test_several_workers_give_the_result_of_a_plain_loop(tmp_path, file_regression):
    done = nlspec(*SWEEP, "--seeds=7", "--workers=3", "--json=out.json", cwd=tmp_path)
    file_regression.check(done.stdout, basename="report")
    data = json.loads((tmp_path / "out.json").read_text())
    studies = [Study(replace(read_fiction(HELPDESK), seed=7 + 360 * k)) for k in range(8)]
    assert data["cells"]["systems / A / token"] == spread(
        *(x.systems["A"]["token"] for x in studies)
    )
    judged = {study.fiction.seed: judge_all(study) for study in studies}
    for name, claim in data["claims"].items():
        assert claim["margin"] == spread(*(each[name].margin for each in judged.values()))
        breaks = [seed for seed in [*judged][1:] if not judged[seed][name].holds]
        assert (claim["held"], claim["first_break"]) == (7 - len(breaks), next(iter(breaks), None))


@heavy_imports
@pytest.mark.parametrize(("held", "of"), [(133, 300), (0, 10), (300, 300), (1, 1)])
def test_the_interval_is_wilsons(held, of):
    from scipy.stats import binomtest

    assert interval(held, of) == pytest.approx(binomtest(held, of).proportion_ci(method="wilson"))


def test_only_computes_just_what_its_claims_need(monkeypatch):
    needed = SimpleNamespace(**vars(nlref) | {"summarize": None, "baselines": None})
    monkeypatch.setattr("nlspec.tool.author.sweep.Study", lambda fiction: Study(fiction, needed))
    assert nlspec(*SWEEP, "--seeds=1", "--only=four-winners").returncode == 0


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--only=no-headroom --require=0.25", 0, "25% of 20 seeds. That was settled after 5."),
        ("--only=sixfold --require=0.95", 1, "hold on 95% of 20 seeds. That was settled after 2."),
        ("--only=sixfold,no-headroom --require=1 --retracted=sixfold", 0, "Met: "),
        ("--only=sixfold --require=1 --retracted=sixfold", 2, "nothing to test"),
        ("--only=4-winners", 2, "Did you mean four-winners?"),
        (f"--seed={2**32 - 720} --set=stream_offset=0", 2, "room for 1 more"),
        (f"--seed={2**32 - 720} --set=stream_offset=0 --seeds=1", 0, "over 1 other seed,"),
        pytest.param("--seeds=1 --json=/dev/full", 2, "over 1 other seed,", marks=on_linux),
    ],
)
def test_exit_status(flags, status, message):
    done = nlspec(*SWEEP, "--seeds=20", *flags.split())
    assert (done.returncode, message in done.text) == (status, True), done.text


@heavy_imports
@pytest.mark.parametrize("flag", ["--json=absent/a.json", "--plot=absent/a.png", "--plot=a.doc"])
def test_a_bad_output_file_is_rejected_before_any_seed_is_tried(tmp_path, monkeypatch, flag):
    monkeypatch.delattr(Sweep, "measure")
    done = nlspec(*SWEEP, "--seeds=1", flag, cwd=tmp_path)
    assert (done.returncode, "cannot" in done.stderr) == (2, True)
