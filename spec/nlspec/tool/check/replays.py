"""The checks that hold a target to the snapshots under golden/, call by call."""

import json
import re
import unicodedata
from collections import defaultdict
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pydantic_core import to_json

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

# The operations that the lessons' tables call themselves. A test holds this list to the tables.
REPLAYED = (
    *("tokenize", "overlap", "corpus", "content_ok", "summarize", "score_summaries"),
    *("gold_labels", "label_tokens", "spans", "token_accuracy", "entity_scores"),
    *("document_kind", "document_accuracy", "marked_recall", "baselines"),
)
FEW_CALLS = 20  # an operation on the whole corpus has no more, and --quick sends them all


def recorded_tables(fiction: Fiction) -> tuple[Data, dict[Variant, list[Call]]]:
    """Build a fiction's tables. Return them, and by variant the distinct calls behind them."""
    settings = asdict(fiction)
    calls: dict[Variant, dict[bytes, Call]] = defaultdict(dict)

    def listen(operation: str, *args: Any) -> Any:
        request = Request.of(operation, *args)
        key = to_json([value for value in args if value is not fiction])
        known = calls[request.variant]
        if key not in known:
            as_json = [settings if value is fiction else value for value in args]
            known[key] = Call(Request.of(operation, *as_json), request.reference_answer())
        return known[key].expected

    listening = SimpleNamespace(**{name: partial(listen, name) for name in OPERATIONS})
    tables = all_tables(Study(fiction, listening))
    return tables, {variant: list(distinct.values()) for variant, distinct in calls.items()}


@cache
def table_calls(path: Path) -> dict[Variant, list[Call]]:
    """Return the calls behind a shipped fiction's snapshots, which must be up to date."""
    tables, calls = recorded_tables(read_fiction(path))
    for name, table in tables.items():
        snapshot = snapshot_path(path, name)
        if not snapshot.exists() or moves(read_snapshot(snapshot), table):
            raise UserError(
                f"the snapshot {snapshot} is not what the reference gives, so it cannot judge a "
                "target. Run `pytest` with no target to see what moved."
            )
    return calls


def can_be_sent(path: Path) -> bool:
    """Tell whether a fiction is within the contract's limits. An author may add one that is not."""
    fiction = read_fiction(path)
    text = json.dumps(asdict(fiction), ensure_ascii=False)
    small = fiction.train_size + fiction.held_out_size <= MOST_NOTES
    return small and all(is_portable(character) for character in set(text))


def replay(fiction: Path, variant: Variant, profile: Profile) -> list[Call]:
    """Return one variant's calls behind a fiction's snapshots. No seed changes them."""
    return table_calls(fiction)[variant]


def sampled(calls: list[Call]) -> list[Call]:
    """Keep the calls that bring a new word, a new size of an argument, or a new sort of answer."""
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
    """Return a list's length, a text's number of words, and anything else as it is written."""
    if isinstance(value, str | list):
        return len(value.split() if isinstance(value, str) else value)
    return size_of(value["text"]) if isinstance(value, dict) and "text" in value else repr(value)


def replay_in_brief(variant: Variant, profile: Profile) -> list[Call]:
    """Return a sample of one variant's calls behind the lessons' own tables."""
    return sampled(table_calls(PUBLISHED)[variant])


def variant_under(check: Check) -> Variant:
    """Return the variant that a generated check or a replay is for."""
    [variant] = [x for x in OPERATIONS[check.operation].variants if main_rule(x) == check.rule]
    return variant


def in_brief(check: Check) -> Check:
    """Turn a replay of the lessons' own tables into the shorter one that --quick runs.

    It counts as generated, so that it needs no entry of its own among known failures.
    """
    variant = variant_under(check)
    make_calls, key = partial(replay_in_brief, variant), f"tables in brief {variant}"
    return replace(check, kind="generated", make_calls=make_calls, cache_key=key)


def as_id(name: str) -> str:
    """Turn a fiction's name into one that pytest and a file of known failures can read back."""
    return re.sub(r"[#@]|[^\S ]| (?= |$)", "_", unicodedata.normalize("NFC", name))


def table_checks() -> list[Check]:
    """Make a check for each fiction and variant, which replays the calls behind the snapshots."""
    return [
        Check(
            main_rule(variant),
            f"tables-{as_id(path.stem)}",
            variant.operation,
            "table",
            partial(replay, path, variant),
            cache_key=f"tables of {path.name} {variant}",
            is_on_the_published=path == PUBLISHED,
            group=path.name,
        )
        for path in shipped_fictions()
        if can_be_sent(path)
        for variant in VARIANTS
        if variant.operation in REPLAYED
    ]
