"""Every table of every fiction against its snapshot in golden/."""

from pathlib import Path
from unicodedata import is_normalized

import pytest
from pytest_regressions.data_regression import DataRegressionFixture

from nlspec.lessons.claims import SNAPSHOTS
from nlspec.tool.basics.folders import GOLDEN, SPEC, shipped_fictions
from nlspec.tool.model.cells import moves
from nlspec.tool.plugin.options import regenerating
from nlspec.tool.readers.snapshots import read_snapshot, rounded, snapshot_path

from .studies import ACCEPT, moves_text, param_for_rule, study_of


@pytest.mark.parametrize(
    ("fiction", "name"),
    [
        param_for_rule(table.rule, fiction, name, name=f"{fiction.stem}-{name}")
        for fiction in shipped_fictions()
        for name, table in SNAPSHOTS.items()
    ],
)
def test_snapshot(
    fiction: Path, name: str, data_regression: DataRegressionFixture, pytestconfig: pytest.Config
) -> None:
    data = rounded(SNAPSHOTS[name].build(study_of(fiction)))
    path = snapshot_path(fiction, name)
    shown = path.relative_to(SPEC).as_posix()
    if not path.exists() and not regenerating(pytestconfig):  # data_regression would create it
        pytest.fail(f"There is no snapshot {shown}. {ACCEPT}", pytrace=False)
    moved = moves(read_snapshot(path), data) if path.exists() else []
    is_composed = not path.exists() or is_normalized("NFC", path.read_text("utf-8", "replace"))
    if not moved and not is_composed and not regenerating(pytestconfig):
        return  # its accents are written loose, but read the same
    try:
        data_regression.check(data, fullpath=path)
        return
    except (AssertionError, pytest.fail.Exception):
        if regenerating(pytestconfig):
            return  # it has written the file, as it was asked to
    changes = moves_text(moved) if moved else "No value moved, but the file is laid out otherwise."
    pytest.fail(f"{shown} is out of date:\n\n{changes}\n\n{ACCEPT}", pytrace=False)


@pytest.mark.rule("NL56.reproducible")
def test_no_snapshot_is_orphaned() -> None:
    wanted = {snapshot_path(fiction, name) for fiction in shipped_fictions() for name in SNAPSHOTS}
    if orphans := sorted(set(GOLDEN.rglob("*.yml")) - wanted):
        listed = "".join(f"\n  {path.relative_to(SPEC)}" for path in orphans)
        pytest.fail(f"These belong to no fiction and table. Delete them:{listed}", pytrace=False)
