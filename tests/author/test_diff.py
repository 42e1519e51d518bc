"""`nlspec diff`."""

import json

from nlspec.tool.core.folders import FICTIONS, PUBLISHED
from tests.helpers import fiction_with, nlspec
from tests.lessons import SMALL_SIZES


def test_the_report_and_the_json(tmp_path, file_regression):
    new = fiction_with(tmp_path / "new.toml", ("phrase = 0.75", "phrase = 0.40"))
    file_regression.check(nlspec("diff", new).stdout, basename="report")
    data = json.loads(nlspec("diff", new, PUBLISHED, "--format=json").stdout)
    assert data["settings"] == [{"key": "thresholds.phrase", "old": 0.4, "new": 0.75}]
    assert data["cells"][0]["place"] == ["systems", "A", "token"]
    assert data["rankings"]["token"] == {"old": "A > B > C > D", "new": "B > A > C > D"}
    assert data["claims"]["b-leads-tokens"]["change"] == "came true"
    near_miss = data["margins"]["a-leads-entities"]
    assert "a-leads-entities" not in data["claims"] and 0 < near_miss["new"] < near_miss["old"]


def test_it_exits_as_diff_does_and_writes_nothing(tmp_path):
    old = fiction_with(tmp_path / "old.toml", *SMALL_SIZES)
    same = fiction_with(tmp_path / "same.toml", *SMALL_SIZES, ("0.40", "0.4  # a comment"))
    other = fiction_with(tmp_path / "other.toml", *SMALL_SIZES, ("20260218", "20260219"))
    runs = [nlspec("diff", old, path, cwd=tmp_path) for path in (same, other, "absent.toml")]
    assert [done.returncode for done in runs] == [0, 1, 2]
    assert "share 59 of their random streams" in runs[1].stdout
    assert set(tmp_path.iterdir()) == {old, same, other}


def test_it_compares_the_claims_over_other_seeds():
    helpdesk, flags = FICTIONS / "helpdesk.toml", ["--seeds=4", "--workers=1", "--format=json"]
    done = nlspec("diff", helpdesk, helpdesk, "--set=thresholds.phrase=0.95", *flags)
    assert json.loads(done.stdout)["shares"]["a-leads-entities"] == {"old": 4, "new": 0, "of": 4}
