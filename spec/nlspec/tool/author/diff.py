"""What a change of the fiction does to the notes, the tables and the claims."""

from dataclasses import asdict
from itertools import zip_longest
from typing import Any

from nlref.fiction import Fiction
from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.study import Study
from nlspec.lessons.tables import TABLES, Data, all_tables, dumbest
from nlspec.tool.core.cells import MOVE_HEADERS, Move, cells, moves
from nlspec.tool.core.display import Section, counted, shorten, show

from .examples import COMMONEST, lost_by_sample, related_filler
from .lesson_tables import MARGINS
from .sweep import Question, sweep

EXAMPLES = 3
RANKINGS = ("procedure_rankings", "system_rankings")
DETAILS = (
    "learned_phrase_rates",
    "learned_word_rates",
    "procedure_counts",
    "system_counts",
    "sample_notes",
)


def settings(fiction: Fiction) -> Data:
    """Flatten a fiction into its settings by key, to be compared exactly."""
    others = asdict(fiction)
    kinds = {f"kinds[{i}]": kind for i, kind in enumerate(others.pop("kinds"))}
    return {".".join(path): value for path, value in cells(others | kinds)}


def changed_notes(old: Study, new: Study) -> Data:
    """Count the notes that differ between two studies, and give the first few."""
    before, after = old.train + old.held_out, new.train + new.held_out
    changed = [(i, a, b) for i, (a, b) in enumerate(zip_longest(before, after)) if a != b]
    starts = [study.fiction.seed + study.fiction.stream_offset for study in (old, new)]
    shared = min(starts[0] + len(before), starts[1] + len(after)) - max(starts)
    return {
        "changed": len(changed),
        "of": max(len(before), len(after)),
        "shifted_streams": max(shared, 0) if starts[0] != starts[1] else 0,
        "examples": [{"number": i, "old": a, "new": b} for i, a, b in changed[:EXAMPLES]],
    }


def stale_examples(old: Study, new: Study) -> list[str]:
    """Say which sample notes, commonest answers and filler words no longer show what they did."""
    samples = TABLES["sample_notes"].build(old)
    found = [lost_by_sample(note["text"], old, int(n), new) for n, note in samples.items()]
    was, now = dumbest(old), dumbest(new)
    found += [
        f"the commonest {what} is now {now[metric]!r}, and was {was[metric]!r}"
        for metric, what in COMMONEST.items()
        if was[metric] != now[metric]
    ]
    known = related_filler(old)
    found += [remark for word, remark in related_filler(new).items() if word not in known]
    return [text for text in found if text]


def diff(old: Study, new: Study) -> Data:
    """Compare two studies: their settings, notes, cells, rankings and claims."""
    before, after = all_tables(old), all_tables(new)
    was, now = settings(old.fiction), settings(new.fiction)
    changed = [key for key in now | was if was.get(key) != now.get(key)]
    judged_before, judged_after = judge_all(old), judge_all(new)
    return {
        "different": bool(changed),
        "settings": [{"key": key, "old": was.get(key), "new": now.get(key)} for key in changed],
        "notes": changed_notes(old, new),
        "cells": [
            {"place": move.path, "old": move.old, "new": move.new, "difference": move.difference}
            for move in moves(before, after)
            if move.path[0] not in RANKINGS
        ],
        "rankings": {
            metric: {"old": before[table][metric], "new": after[table][metric]}
            for table in RANKINGS
            for metric in after[table]
        },
        "claims": {
            name: {
                "change": "came true" if judgement.holds else "broke",
                "old": judged_before[name].evidence,
                "new": judgement.evidence,
            }
            for name, judgement in judged_after.items()
            if judgement.holds != judged_before[name].holds
        },
        "margins": {
            name: {"old": judged_before[name].margin, "new": judgement.margin}
            for name, judgement in judged_after.items()
        },
        "stale": stale_examples(old, new),
    }


def seeds_held(old: Fiction, new: Fiction, count: int, workers: int | None) -> Data:
    """Count on how many other seeds each claim holds, in the old fiction and in the new."""
    before, after = (sweep(Question(each, tables=()), count, workers) for each in (old, new))
    return {
        name: {"old": before["claims"][name]["held"], "new": claim["held"], "of": count}
        for name, claim in after["claims"].items()
    }


def seeds_section(held: Data) -> Section:
    """Lay out the result of `seeds_held`."""
    count = next(iter(held.values()))["of"]
    pairs = {name: (each["old"] / count, each["new"] / count) for name, each in held.items()}
    rows = [
        [name, f"{old:.0%}", f"{new:.0%}", f"{new - old:+.0%}" if new != old else ""]
        for name, (old, new) in pairs.items()
    ]
    title = f"The share of {counted(count, 'other seed')} on which each claim holds"
    return Section(title, ["claim", "old", "new", "change"], rows)


def margins_section(margins: Data) -> Section:
    """Lay out the margins that moved, before and after."""
    rows = [
        [name, *(f"{x:+.4f}" for x in (m["old"], m["new"], m["new"] - m["old"])), CLAIMS[name].unit]
        for name, m in margins.items()
        if m["old"] != m["new"]
    ]
    headers = ["claim", "old", "new", "difference", "unit"]
    return Section(f"Margins that moved: {len(rows)}", headers, rows, MARGINS if rows else "")


def setting_row(key: str, old: Any, new: Any) -> list[str]:
    """Lay out a changed setting. Of two lists, it shows only what each has alone."""
    if isinstance(old, list) and isinstance(new, list):
        lost, gained = [x for x in old if x not in new], [x for x in new if x not in old]
        if not lost and not gained:
            return [key, "", "the same entries, in another order or number"]
        old, new = (shorten(show(entries), 70) for entries in (lost, gained))
        return [key, f"had {old}" if lost else "", f"gains {new}" if gained else ""]
    return [key, *("" if value is None else shorten(show(value), 70) for value in (old, new))]


def diff_sections(data: Data) -> list[Section]:
    """Lay out the result of `diff`."""
    if not data["different"]:
        return [Section("The two fictions are the same.")]
    notes, claims = data["notes"], data["claims"]
    printed = [
        Move(c["place"], c["old"], c["new"]) for c in data["cells"] if c["place"][0] not in DETAILS
    ]
    stale = [[text] for text in data["stale"]]
    unprinted = len(data["cells"]) - len(printed)
    details = (
        f"Learned rates, counts and cells of sample notes that moved too: {unprinted}. "
        "--format json lists them."
    )
    shifted = (
        f"The two corpora share {counted(notes['shifted_streams'], 'random stream')} under other "
        f"numbers. For an independent corpus, move the seed by {notes['of']} or more."
    )
    return [
        Section(
            "Settings that changed",
            ["key", "old", "new"],
            [setting_row(**s) for s in data["settings"]],
        ),
        Section(
            f"Notes that changed: {notes['changed']} of {notes['of']}",
            ["note", "side", "kind", "text"],
            [
                [each["number"], side, each[side]["kind"], each[side]["text"]]
                for each in notes["examples"]
                for side in ("old", "new")
                if each[side]
            ],
            shifted if notes["shifted_streams"] else "",
        ),
        Section(
            f"Cells that moved: {len(printed)}",
            MOVE_HEADERS,
            [move.row() for move in printed],
            details if unprinted else "",
        ),
        Section(
            "Rankings",
            ["metric", "old", "new"],
            [
                [m, r["old"], "the same" if r["old"] == r["new"] else r["new"]]
                for m, r in data["rankings"].items()
            ],
        ),
        *([Section("Examples that went stale", ["what"], stale)] if stale else []),
        margins_section(data["margins"]),
        Section(
            f"Claims that broke or came true: {len(claims)}",
            ["claim", "change", "it says", "now"],
            [[name, c["change"], CLAIMS[name].sentence, c["new"]] for name, c in claims.items()],
            "" if "shares" in data else "That is under one seed. --seeds 100 tries others.",
            widths=[None, None, 42, 36],
        ),
        *([seeds_section(data["shares"])] if "shares" in data else []),
    ]
