"""The end of a run in which snapshots or printed numbers moved: what changed, and what to run.

One edit to a fiction can fail seventy tests. This review takes the place of their seventy diffs.
"""

from nlspec.lessons.tables import Data
from nlspec.tool.core.display import plain, render, wrapped
from nlspec.tool.core.shells import runnable

from .edition import fiction_has_changed
from .figures import figures
from .sections import change_sections

REFERENCE_CHANGED = (
    "The published fiction has not changed, so the cause is a change to the reference or to "
    "figures.toml, which --new-edition will not accept. Undo that change, or see docs/fiction.md "
    "if you meant it."
)


def has_changes(reported: Data) -> bool:
    """Tell whether the proof's tests have reported anything to review."""
    moved = reported["cell"] or reported["printed cell"] or reported["changed claim"]
    return bool(moved) or "edition" in reported["stale"]


def review(reported: Data, failures: int, is_verbose: bool) -> list[str]:
    """List the cells that moved and the claims that changed, and say what to do next."""
    cells = reported["cell"]
    if all(cell["fiction"] != "published" for cell in cells):
        cells = cells + reported["printed cell"]  # The snapshots may have been accepted already.
    # Both a snapshot and figures.toml can report the same claim.
    claims = {(claim["fiction"], claim["claim"]): claim for claim in reported["changed claim"]}
    changes = change_sections(
        sorted(cells, key=table_of), [claims[x] for x in sorted(claims)], "" if is_verbose else "-v"
    )
    blocks = [render(changes), next_step(reported["stale"], failures)]
    if not failures and (retracted := figures()["retracted_claims"]):
        names = ", ".join(retracted)
        blocks.insert(1, wrapped(f"The full list of retracted claims is now: {names}."))
    if reported["regenerated"] and "edition" in reported["stale"]:
        blocks.insert(1, "Snapshots and pages that differed were rewritten, but not figures.toml.")
    return blocks


def table_of(cell: Data) -> tuple[bool, str, str]:
    """Sort the published fiction's cells first, and keep the order within each table."""
    return cell["fiction"] != "published", cell["fiction"], cell["cell"].partition(" / ")[0]


def next_step(stale: list[str], failures: int) -> str:
    """Say what to do. `stale` has "snapshot" or "edition" for each test that is out of date."""
    if failures > len(stale):
        return "Other tests failed too. Fix those first, since they may be the cause."
    if not stale:
        return "The changes have been accepted. Review them with `git diff`."
    if "edition" in stale and not fiction_has_changed():
        return wrapped(REFERENCE_CHANGED)
    command = runnable(["pytest", "--new-edition" if "edition" in stale else "--force-regen"])
    return (
        "`pytest -v` shows each failed test. If you meant this change, accept it with the command\n"
        f"below, and then review `git diff`.\n  {plain(command)}"
    )
