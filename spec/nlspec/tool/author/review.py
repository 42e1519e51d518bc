"""The end of a run in which snapshots or printed figures moved: what changed, and what to run.

One edit to a fiction can fail seventy tests. This review takes the place of their seventy diffs.
"""

from dataclasses import dataclass, field
from typing import Any

from nlspec.tool.core.cells import MOVE_HEADERS
from nlspec.tool.core.display import counted, grid, plain, shorten, wrapped
from nlspec.tool.core.shells import quoted, runnable

from .diff import DETAILS
from .edition import fiction_has_changed

MOST_CELLS, MOST_CLAIMS = 90, 30  # rows in the review, which `pytest -v` does not limit
REFERENCE_CHANGED = (
    "The published fiction has not changed, so the reference or figures.toml has, and "
    "--new-edition will not adopt that. Undo the change, or see docs/fiction.md if it is meant."
)


@dataclass
class Review:
    """What the tests of snapshots, pages and printed figures have reported."""

    cells: list[list[str]] = field(default_factory=list)  # the fiction, and the row of a move
    figures: list[list[str]] = field(default_factory=list)  # likewise, against figures.toml
    claims: list[list[str]] = field(default_factory=list)  # fiction, claim, change and evidence
    stale: dict[str, str] = field(default_factory=dict)  # by failed test: "snapshot" or "edition"

    def add(self, test: str, properties: list[tuple[str, Any]]) -> None:
        """Take in what one test has reported."""
        lists = {"cell": self.cells, "printed cell": self.figures, "changed claim": self.claims}
        for name, value in properties:
            lists.get(name, []).append(value)
            if name == "stale":
                self.stale[test] = value

    @property
    def has_news(self) -> bool:
        return bool(self.cells or self.figures or self.claims or "edition" in self.stale.values())

    def blocks(self, is_verbose: bool, has_other_failures: bool) -> list[str]:
        """Write the cells that moved, the claims that changed, and the next step."""
        claims = sorted({tuple(row[:2]): row for row in self.claims}.values())
        blocks = [
            self.cells_text(None if is_verbose else MOST_CELLS),
            table_text(
                "Claims that broke or came true",
                ["fiction", "claim", "change", "now"],
                claims,
                None if is_verbose else MOST_CLAIMS,
            ),
        ]
        if self.stale and not is_verbose:
            failed = counted(len(self.stale), "test")
            blocks.append(f"{failed} of snapshots, pages or figures failed. Add -v to see them.")
        return [*blocks, self.next_step(has_other_failures)]

    def cells_text(self, most: int | None) -> str:
        """Once the snapshots have been rewritten, the printed figures still show what moved."""
        has_published = any(row[0] == "published" for row in self.cells)
        moved = self.cells + ([] if has_published else self.figures)
        main = [row for row in moved if row[1].partition(" / ")[0] not in DETAILS] or moved
        rows = [[shorten(text, 44) for text in row] for row in sorted(main, key=table_of)]
        text = table_text("Cells that moved", ["fiction", *MOVE_HEADERS], rows, most)
        if others := len(moved) - len(main):
            text += f"\n{others} learned rates, counts or cells of sample notes moved too."
        return text

    def next_step(self, has_other_failures: bool) -> str:
        if has_other_failures:
            return "Other tests failed too. Fix those first, since they may be the cause."
        if not self.stale:
            return "The changes have been accepted. Review them with `git diff`."
        if "edition" not in self.stale.values():
            flag = "--force-regen"
        elif fiction_has_changed():
            flag = "--new-edition"
        else:
            return wrapped(REFERENCE_CHANGED)
        command = plain(quoted(runnable(["pytest", flag])))
        return f"If the change is meant, accept it, and then review `git diff`:\n  {command}"


def table_of(row: list[str]) -> tuple[bool, str, str]:
    """Sort the published fiction's cells first, and keep each table's own order."""
    return row[0] != "published", row[0], row[1].partition(" / ")[0]


def table_text(title: str, headers: list[str], rows: list[list[str]], most: int | None) -> str:
    lines = [f"{title}: {len(rows)}", *([grid(headers, rows[:most])] if rows else [])]
    if most and len(rows) > most:
        lines.append(f"and {len(rows) - most} more")
    return "\n".join(lines)
