"""`nlspec sweep`."""

import json
import statistics
from dataclasses import replace

import pytest

from nlspec.lessons.claims import judge_all
from nlspec.lessons.study import Study
from nlspec.tool.basics.folders import PUBLISHED
from nlspec.tool.readers.fictions import read_fiction
from nlspec.tool.readers.figures import figures
from nlspec.tool.review.sweep import following_seeds, interval, outcomes, sweep

from .helpers import fiction_with, nlspec

HELPDESK = read_fiction(PUBLISHED.with_name("helpdesk.toml"))


def test_the_lessons_counts_are_reproduced():
    fiction, other = read_fiction(PUBLISHED), figures()["other_seeds"]
    seeds = list(outcomes(fiction, following_seeds(fiction, other["of"]), workers=1))
    assert {name: sum(claims[name] for claims, _ in seeds) for name in other["held"]} == other[
        "held"
    ]
    alone = sum(cells["procedures / selector / recall"] < 1 for _, cells in seeds)
    assert alone == other["copy_alone_first_on_recall"]


def test_the_result_is_that_of_a_plain_loop_for_any_number_of_workers(tmp_path):
    data = sweep(HELPDESK, 7, workers=1)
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
    for name, claim in data["claims"].items():
        breaks = [seed for seed, study in studies.items() if not judge_all(study)[name][0]]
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
