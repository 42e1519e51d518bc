"""Turning records into tables for people to read."""

from dataclasses import replace

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.tables import Data
from nlspec.tool.core.display import Section, digits, shorten

HEADINGS = {"bigram_balanced": "2-gram balanced"}
MOST_CELLS = 90
# The lessons print little or nothing of these tables, so their cells are listed last.
MINOR_TABLES = ("sample_notes", "learned_", "procedure_counts", "system_counts")


def records_section(title: str, records: list[Data], remark: str = "") -> Section:
    """Make a table with a row for each record, and a column for each of its keys."""
    keys = list(records[0]) if records else []
    rows = [["" if row[key] is None else digits(key, row[key]) for key in keys] for row in records]
    return Section(title, [HEADINGS.get(key, key) for key in keys], rows, remark)


def keyed_section(
    title: str, heading: str, rows: Data, names: dict[str, str], remark: str = ""
) -> Section:
    """Make a table from a dictionary of records. Its first column has the keys, or their names."""
    records = [{heading: names.get(key, key)} | row for key, row in rows.items()]
    return records_section(title, records, remark)


def claim_record(name: str, change: str, evidence: str) -> dict[str, str]:
    """Describe a claim that broke or came true, as a row for `change_sections`."""
    return {"claim": name, "change": change, "statement": CLAIMS[name].sentence, "now": evidence}


def change_sections(cells: list[Data], claims: list[Data], see_all: str) -> list[Section]:
    """List the cells that moved and the claims that changed, for `nlspec diff` and for pytest.

    A long list of cells is cut short if `see_all` names a flag that shows them all.
    """
    shown = sorted(cells, key=lambda cell: cell["cell"].startswith(MINOR_TABLES))
    remark = ""
    if see_all and len(cells) > MOST_CELLS:
        shown, remark = shown[:MOST_CELLS], f"These are the first. Add {see_all} to see them all."
    shown = [{key: shorten(text, 44) for key, text in cell.items()} for cell in shown]
    changed = records_section(f"Claims that broke or came true: {len(claims)}", claims)
    widths = [40 if header in ("statement", "now") else None for header in changed.headers]
    return [
        records_section(f"Cells that moved: {len(cells)}", shown, remark),
        replace(changed, widths=widths),
    ]
