"""The snapshots under golden/: what they hold, and the checks that hold a target to them."""

import json
from collections import defaultdict
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import yaml

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.study import Study
from nlspec.lessons.tables import TABLES, Data, Table
from nlspec.tool.basics.errors import UserError
from nlspec.tool.basics.files import read_text
from nlspec.tool.basics.folders import shipped
from nlspec.tool.model.cells import moves
from nlspec.tool.model.checks import Call, Check, Effort, put
from nlspec.tool.model.operations import OPERATIONS, Request, Target
from nlspec.tool.readers.fictions import read_fiction

FOLDER = Path(__file__).parents[2] / "golden"
LARGEST_CORPUS = 1600  # that the contract lets us send

# The rule under which each part of a target answers the calls that build the tables.
RULES = {
    "tokenize": "NL59.white-space",
    "overlap": "NL60.smaller-count",
    "corpus": "NL56.own-stream",
    "content_ok": "NL62.that-kind-alone",
    "summarize copy": "NL61.copy",
    "summarize first": "NL58.first",
    "summarize selector": "NL63.selector",
    "summarize generator": "NL63.generator",
    "score_summaries": "NL59.means",
    "gold_labels": "NL65.own-kind",
    "label_tokens A": "NL72.a-marks-phrases",
    "label_tokens B": "NL72.b-marks-words",
    "label_tokens C": "NL72.c-marks-the-first",
    "label_tokens D": "NL72.d-marks-everything",
    "spans": "NL67.maximal-run",
    "token_accuracy": "NL66.token-accuracy",
    "entity_scores": "NL67.pooled",
    "document_kind": "NL68.most-tokens",
    "document_accuracy": "NL68.accuracy",
    "marked_recall": "NL69.bags",
    "baselines": "NL70.token",
}


def claim_outcomes(study: Study) -> Data:
    """Laws are left out: no regeneration may accept a broken one."""
    return {name: claim.judge(study)[0] for name, claim in CLAIMS.items() if not claim.law}


SNAPSHOTS = TABLES | {"claims": Table("NL64.same-recall", claim_outcomes)}


def snapshot_path(fiction: Path, table: str) -> Path:
    return FOLDER / fiction.stem / f"{table}.yml"


def read_snapshot(path: Path) -> Any:
    try:
        return yaml.load(read_text(path), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError:
        return {}  # every cell then shows as new


def rounded(data: Any) -> Any:
    """Ten digits: inside the tolerance, and clear of the noise that would clutter a diff."""
    if isinstance(data, dict):
        return {key: rounded(value) for key, value in data.items()}
    return round(data, 10) + 0.0 if isinstance(data, float) else data


@cache
def table_calls(fiction: Path) -> dict[str, list[Call]]:
    """Every distinct call that goes into a fiction's snapshots, by part, with its answer."""
    calls: dict[str, dict[str, Call]] = defaultdict(dict)

    def listen(operation: str, *args: Any) -> Any:
        request = Request.of(operation, *args)
        key = json.dumps([value for name, value in request.arguments.items() if name != "fiction"])
        if key not in calls[request.part]:
            calls[request.part][key] = Call(request, request.reference_answer())
        return calls[request.part][key].expected

    listening = SimpleNamespace(**{name: partial(listen, name) for name in OPERATIONS})
    study = Study(read_fiction(fiction), listening)
    for name, table in TABLES.items():
        path = snapshot_path(fiction, name)
        if not path.exists() or moves(read_snapshot(path), table.build(study)):
            raise UserError(
                f"the snapshot {path} is not what the reference gives, so it cannot judge a "
                "target. Run `pytest` with no target to see what moved."
            )
    return {part: list(distinct.values()) for part, distinct in calls.items()}


def can_be_sent(path: Path) -> bool:
    """An author may add a fiction that goes beyond what the contract asks of a target."""
    fiction = read_fiction(path)
    text = json.dumps(fiction, ensure_ascii=False)
    small = fiction["train_size"] + fiction["held_out_size"] <= LARGEST_CORPUS
    settled = all(c.lower() == c or (c < "\u0180" or "\u0391" <= c <= "\u042f") for c in text)
    return small and settled and text.isprintable() and not {"İ", "Σ"} & set(text)


def replay(fiction: Path, part: str, target: Target, effort: Effort) -> None:
    put(table_calls(fiction)[part], target)


def table_checks() -> list[Check]:
    """A target that gives each answer behind the snapshots, within the tolerance, gives them."""
    return [
        Check(rule, f"tables-{path.stem}", part.split()[0], "table", partial(replay, path, part))
        for path in filter(can_be_sent, shipped())
        for part, rule in RULES.items()
    ]
