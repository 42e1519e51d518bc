"""Every table of every fiction against its snapshot in golden/."""

from pathlib import Path

import pytest
from pytest_regressions.data_regression import DataRegressionFixture

from nlspec.lessons.claims import SNAPSHOTS
from nlspec.tool.core.folders import GOLDEN, SPEC, shipped_fictions
from nlspec.tool.core.snapshots import rounded, snapshot_path

from .studies import golden, param_for_rule, study_of


@pytest.mark.parametrize(
    ("fiction", "name"),
    [
        param_for_rule(table.rule, fiction, name, name=f"{fiction.stem}-{name}")
        for fiction in shipped_fictions()
        for name, table in SNAPSHOTS.items()
    ],
)
def test_snapshot(
    fiction: Path, name: str, data_regression: DataRegressionFixture, request: pytest.FixtureRequest
) -> None:
    table = rounded(SNAPSHOTS[name].build(study_of(fiction)))
    with golden(snapshot_path(fiction, name), request) as path:
        data_regression.check(table, fullpath=path)


@pytest.mark.rule("NL56.reproducible")
def test_no_snapshot_is_orphaned() -> None:
    wanted = {snapshot_path(fiction, name) for fiction in shipped_fictions() for name in SNAPSHOTS}
    if orphans := sorted(set(GOLDEN.rglob("*.yml")) - wanted):
        listed = "".join(f"\n  {path.relative_to(SPEC)}" for path in orphans)
        pytest.fail(f"These belong to no fiction and table. Delete them:{listed}", pytrace=False)
