"""Every table of every fiction against its snapshot in golden/."""

from pathlib import Path

import pytest
from pytest_regressions.data_regression import DataRegressionFixture

from nlspec.lessons.claims import CLAIMS, SNAPSHOTS
from nlspec.tool.core.cells import Move, moves
from nlspec.tool.core.folders import GOLDEN, SPEC, shipped_fictions
from nlspec.tool.core.snapshots import read_snapshot, rounded, snapshot_path

from .studies import changed_claim, golden, param_for_rule, study_of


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
    snapshot = snapshot_path(fiction, name)
    for move in moves({name: read_snapshot(snapshot)}, {name: table}) if snapshot.exists() else []:
        request.node.user_properties.append(for_the_review(move, fiction))
    with golden(snapshot, request) as path:
        data_regression.check(table, fullpath=path)


def for_the_review(move: Move, fiction: Path) -> tuple[str, dict[str, str]]:
    """Describe a cell that moved, or a claim that broke or came true."""
    if move.place[0] == "claims" and move.place[-1] in CLAIMS:
        return changed_claim(fiction, move.place[-1])
    return "cell", {"fiction": fiction.stem} | move.record()


@pytest.mark.rule("NL56.reproducible")
def test_no_snapshot_is_orphaned() -> None:
    wanted = {snapshot_path(fiction, name) for fiction in shipped_fictions() for name in SNAPSHOTS}
    if orphans := sorted(set(GOLDEN.rglob("*.yml")) - wanted):
        listed = "".join(f"\n  {path.relative_to(SPEC)}" for path in orphans)
        pytest.fail(f"These belong to no fiction and table. Delete them:{listed}", pytrace=False)
