"""What the contract leaves open is never tested."""

import pytest

from tests.helpers import ROOT, check

pytestmark = pytest.mark.slow
PERMITTED = ROOT / "tests/samples/permitted.py"


@pytest.mark.xdist_group("every check")
def test_permitted_differences_conform(tmp_path):
    assert check(tmp_path, PERMITTED).report["verdict"] == "conforms"


def test_permitted_differences_conform_under_the_deep_profile(tmp_path):
    own = ("balanced", "NL67.maximal-run/near-twins", "NL59.commas", "NL66.pooled", "NL67.hit")
    report = check(tmp_path, PERMITTED, "--deep", "--seed=1", f"--only={','.join(own)}").report
    assert (report["verdict"], report["deep"]) == ("conforms", True)
