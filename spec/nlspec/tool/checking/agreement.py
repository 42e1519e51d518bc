"""Every part of a target agrees with the reference on generated requests."""

from functools import partial
from typing import Any

from hypothesis import strategies as st

from nlspec.laws.strategies import (
    World,
    fictions,
    keys,
    labelled,
    labels,
    orders,
    raw_texts,
    rows,
    sides,
    texts,
    worlds,
)
from nlspec.lessons.study import PROCEDURES, SYSTEMS
from nlspec.tool.checking.replays import RULES
from nlspec.tool.model.checks import Check
from nlspec.tool.model.compare import same
from nlspec.tool.model.laws import Op, check_law, for_examples
from nlspec.tool.model.operations import Request


def predicting(variant: str, world: World) -> tuple[Any, ...]:
    return world.fiction, variant, world.train, world.blind


# The arguments of each part, in order.
ARGUMENTS: dict[str, st.SearchStrategy[tuple[Any, ...]]] = {
    "tokenize": st.tuples(raw_texts | texts),
    "overlap": st.tuples(texts, texts, orders),
    "balanced": st.tuples(sides, sides),
    "random_stream": st.tuples(keys, st.integers(0, 20) | st.integers(1000, 5000)),
    "corpus": st.tuples(fictions()),
    "content_ok": worlds().map(lambda w: (w.fiction, w.candidates[0], w.held_out[0]["kind"])),
    **{f"summarize {name}": worlds().map(partial(predicting, name)) for name in PROCEDURES},
    "score_summaries": worlds().map(lambda w: (w.fiction, w.candidates, w.held_out)),
    "gold_labels": worlds().map(lambda w: (w.fiction, w.train[0])),
    **{f"label_tokens {name}": worlds().map(partial(predicting, name)) for name in SYSTEMS},
    "spans": st.tuples(rows),
    "token_accuracy": labelled().map(lambda notes: (notes.gold, notes.predicted)),
    "entity_scores": labelled().map(lambda notes: (notes.gold, notes.predicted)),
    "document_kind": st.tuples(rows, labels),
    "document_accuracy": labelled().map(lambda notes: (notes.kinds, notes.predicted, "y")),
    "marked_recall": labelled().map(lambda notes: (notes.tokens, notes.gold, notes.predicted)),
    "baselines": worlds().map(lambda w: (w.fiction, w.train, w.held_out)),
}


def agrees(operation: str, op: Op, *arguments: Any) -> bool:
    return same(Request.of(operation, *arguments).reference_answer(), op(*arguments))


def agreement_checks() -> list[Check]:
    rules = RULES | {"balanced": "NL59.balanced", "random_stream": "NL56.stream-start"}
    checks = []
    for part, arguments in ARGUMENTS.items():
        operation = part.split()[0]
        run = partial(check_law, partial(agrees, operation), operation, arguments)
        checks.append(Check(rules[part], "agrees-with-the-reference", operation, "law", run))
    return checks


def sample_requests(part: str, count: int) -> list[Request]:
    found: list[tuple[Any, ...]] = []
    for_examples(ARGUMENTS[part], found.append, seed=1, examples=count)
    return [Request.of(part.split()[0], *arguments) for arguments in found]
