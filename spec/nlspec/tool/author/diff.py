"""`nlspec diff`: what a change of the fiction does to the notes, the tables and the claims."""

from dataclasses import asdict
from itertools import zip_longest

from nlref.fiction import Fiction
from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data, all_tables
from nlspec.tool.core.cells import Move, cells, moves
from nlspec.tool.core.display import Section, show

from .claims import MARGINS
from .sections import change_sections, claim_record, keyed_section

RANKINGS = ("procedure_rankings", "system_rankings")


def settings(fiction: Fiction) -> Data:
    """Flatten a fiction into its settings, each under the key that `--set` takes."""
    others = asdict(fiction)
    kinds = {f"kinds[{i}]": kind for i, kind in enumerate(others.pop("kinds"))}
    return {".".join(path): value for path, value in cells(others | kinds)}


def changed_notes(old: Study, new: Study) -> Data:
    """Count the notes that differ, and the random streams that only moved to another note."""
    before, after = old.train + old.held_out, new.train + new.held_out
    old_start, new_start = (x.fiction.seed + x.fiction.stream_offset for x in (old, new))
    shared = range(max(old_start, new_start), min(old_start + len(before), new_start + len(after)))
    return {
        "changed": sum(a != b for a, b in zip_longest(before, after)),
        "of": max(len(before), len(after)),
        "shifted_streams": 0 if old_start == new_start else len(shared),
    }


def diff(old: Study, new: Study) -> Data:
    """Compare the settings, notes, cells, rankings and claims of two studies."""
    was, now = settings(old.fiction), settings(new.fiction)
    changed = [key for key in now | was if was.get(key) != now.get(key)]
    before, after = all_tables(old), all_tables(new)
    rankings = {}
    for table in RANKINGS:
        for metric, ranking in after.pop(table).items():
            rankings[metric] = {"old": before[table][metric], "new": ranking}
        del before[table]
    claims, margins = {}, {}
    for name, second in judge_all(new).items():
        first = CLAIMS[name].judge(old)
        margins[name] = {"old": first.margin, "new": second.margin}
        if first.holds != second.holds:
            change = "came true" if second.holds else "broke"
            claims[name] = {"change": change, "old": first.evidence, "new": second.evidence}
    return {
        "different": bool(changed),
        "settings": [{"key": key, "old": was.get(key), "new": now.get(key)} for key in changed],
        "notes": changed_notes(old, new),
        "cells": [x._asdict() | {"difference": x.difference} for x in moves(before, after)],
        "rankings": rankings,
        "claims": claims,
        "margins": margins,
    }


def diff_sections(data: Data) -> list[Section]:
    """Lay out the result of `diff`, with its `shares` if other seeds were tried."""
    if not data["different"]:
        return [Section("The two fictions are the same.")]
    notes, remark = data["notes"], ""
    if notes["shifted_streams"]:
        remark = (
            f"The two corpora share {notes['shifted_streams']:,} of their random streams, so they "
            f"are not independent. For a fresh corpus, change the seed by {notes['of']} or more."
        )
    changed = [[x["key"], show(x["old"]), show(x["new"])] for x in data["settings"]]
    moved = [Move(x["place"], x["old"], x["new"]).record() for x in data["cells"]]
    claims = [claim_record(name, x["change"], x["new"]) for name, x in data["claims"].items()]
    sections = [
        Section("Settings that changed", ["key", "old", "new"], changed, widths=[None, 50, 50]),
        Section(f"Notes that changed: {notes['changed']} of {notes['of']}", remark=remark),
        differing("Rankings that changed", "metric", data["rankings"]),
        differing("Margins that moved", "claim", data["margins"], MARGINS),
        *change_sections(moved, claims, see_all="--format json"),
    ]
    if "shares" in data:
        title = "The number of other seeds on which each claim holds"
        return [*sections, keyed_section(title, "claim", data["shares"], {})]
    return [*sections, Section("These results are for one seed. Add --seeds 100 to try others.")]


def differing(title: str, heading: str, pairs: Data, remark: str = "") -> Section:
    """List those pairs whose old and new values differ."""
    rows = {name: pair for name, pair in pairs.items() if pair["old"] != pair["new"]}
    return keyed_section(f"{title}: {len(rows)}", heading, rows, {}, remark)
