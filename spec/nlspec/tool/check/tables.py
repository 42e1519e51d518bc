"""The checks that replay the calls behind the golden tables."""

import json
import re
import unicodedata
from collections import defaultdict
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import orjson

from nlref.fiction import Fiction
from nlspec.contract.limits import MOST_NOTES, is_portable, strings_in
from nlspec.contract.operations import OPERATIONS, VARIANTS, Request, Variant
from nlspec.inputs import Profile
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data, all_tables
from nlspec.tool.core.cells import moves
from nlspec.tool.core.checks import Call, Check
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED, shipped_fictions
from nlspec.tool.core.pages import main_rule
from nlspec.tool.core.snapshots import read_snapshot, snapshot_path

NOT_REPLAYED = ("balanced", "random_stream")  # the tables reach these only through other operations
FEW_CALLS = 20  # An operation on the whole corpus has no more, and --quick sends them all.
UNSAFE = re.compile(r"[#@]|[^\S ]| (?= |$)")  # pytest or a file of known failures would misread


def recorded_tables(fiction: Fiction) -> tuple[Data, dict[Variant, list[Call]]]:
    """Build a fiction's tables, and return them with the distinct calls that each variant got."""
    settings = asdict(fiction)
    calls: dict[Variant, list[Call]] = defaultdict(list)
    answers = {}

    def record(operation: str, *args: Any) -> Any:
        key = operation, orjson.dumps([value for value in args if value is not fiction])
        if key not in answers:
            answers[key] = OPERATIONS[operation].function(*args)
            request = Request.of(operation, *(settings if x is fiction else x for x in args))
            calls[request.variant].append(Call(request, answers[key]))
        return answers[key]

    recorder = SimpleNamespace(**{name: partial(record, name) for name in OPERATIONS})
    return all_tables(Study(fiction, recorder)), calls


@cache
def table_calls(path: Path) -> dict[Variant, list[Call]]:
    """Return the calls behind a shipped fiction's snapshots, which must be up to date."""
    tables, calls = recorded_tables(read_fiction(path))
    for name, table in tables.items():
        snapshot = snapshot_path(path, name)
        if not snapshot.exists() or moves(read_snapshot(snapshot), table):
            raise UserError(
                f"the snapshot {snapshot} differs from what the reference computes, so nothing can "
                "be checked against it. Run plain `pytest` to see what changed."
            )
    return calls


def is_within_limits(fiction: Fiction) -> bool:
    """Tell whether a fiction may be sent. An author can add one beyond the contract's limits."""
    characters = set(json.dumps(asdict(fiction), ensure_ascii=False))
    is_small = fiction.train_size + fiction.held_out_size <= MOST_NOTES
    return is_small and all(map(is_portable, characters))


def table_checks(own_fiction: Fiction | None) -> list[Check]:
    """Make a check for each shipped fiction and each variant that its tables call."""
    own_calls = cache(lambda: recorded_tables(own_fiction)[1])  # type: ignore[arg-type]

    def replay(path: Path, variant: Variant, profile: Profile) -> list[Call]:
        return (own_calls() if own_fiction and path == PUBLISHED else table_calls(path))[variant]

    return [
        Check(
            main_rule(variant),
            f"tables-{UNSAFE.sub('_', unicodedata.normalize('NFC', path.stem))}",
            variant.operation,
            "table",
            partial(replay, path, variant),
            uses_published=path == PUBLISHED,
        )
        for path in shipped_fictions()
        if is_within_limits(read_fiction(path))
        for variant in VARIANTS
        if variant.operation not in NOT_REPLAYED
    ]


def shortened(check: Check) -> Check:
    """Turn a replay into the shorter one that --quick runs."""
    return replace(check, make_calls=lambda profile: sample(list(check.make_calls(profile))))


def sample(calls: list[Call]) -> list[Call]:
    """Keep the calls that bring a new word, or a new size of an argument or of the answer."""
    seen: set[object] = set()
    kept = []
    for call in calls:
        own = {name: x for name, x in call.request.arguments.items() if name != "fiction"}
        traits: set[object] = set(" ".join(strings_in(own)).split())
        traits |= {(name, size_of(x)) for name, x in [*own.items(), ("answer", call.expected)]}
        if not traits <= seen or len(calls) <= FEW_CALLS:
            kept.append(call)
        seen |= traits
    return kept


def size_of(value: Any) -> object:
    """Return a list's length, the number of words in a text or a note, or else the value."""
    if isinstance(value, str | list):
        return len(value.split() if isinstance(value, str) else value)
    return size_of(value["text"]) if isinstance(value, dict) and "text" in value else repr(value)
