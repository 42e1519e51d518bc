"""Building test inputs: values that fit each other, from which each operation takes its arguments.

So whatever a generator does to labels reaches every operation that takes labels.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from nlref.values import NONE, Row
from nlspec.contract.limits import kinds_of_phrases, whole_note
from nlspec.contract.operations import OPERATIONS, VARIANTS, Request, Variant
from nlspec.contract.shapes import ListOf, Record

from .answers import Settings

Phrases = list[str]
NOTES = ("train", "notes", "note", "candidate")  # what any operation on a world takes, but corpus
SINGLY = 4  # an operation on one row or note is asked about this many of a test input's


@dataclass(frozen=True)
class TestInput:
    """Values for the arguments of any operation.

    `whole` has arguments by name. Each entry of `singly` adds some more, for one request.
    """

    whole: dict[str, Any]
    singly: list[dict[str, Any]] = field(default_factory=list)
    variants: frozenset[Variant] = frozenset(
        VARIANTS
    )  # to save time, some test inputs are not for all

    def only_where(self, *parameters: str) -> "TestInput":
        """Restrict it to the operations that take one of these parameters."""
        return replace(self, variants=variants_taking(parameters))

    def only_for(self, *names: str) -> "TestInput":
        """Restrict it to the variants with these names."""
        return replace(self, variants=variants_named(names))

    def requests(self, variant: Variant) -> Iterator[Request]:
        """Yield the requests that a variant can make of these values, if any."""
        if variant not in self.variants:
            return
        operation = OPERATIONS[variant.operation]
        offered = self.whole | dict.fromkeys(operation.choices, variant.choice)
        match operation.parameters.get("notes"):
            case ListOf(Record("Note")) if "held_out" in offered:
                offered["notes"] = offered["held_out"]
            case ListOf(ListOf()) if "blind" in offered:
                offered["notes"] = offered["blind"]
        lacking = operation.parameters.keys() - offered.keys()
        additions = [each for each in self.singly if lacking <= each.keys()] if lacking else [{}]
        for addition in additions:
            values = addition | offered
            yield Request(operation.name, {name: values[name] for name in operation.parameters})


@cache
def variants_taking(parameters: tuple[str, ...]) -> frozenset[Variant]:
    return frozenset(p for p in VARIANTS if OPERATIONS[p.operation].parameters.keys() & parameters)


@cache
def variants_named(names: tuple[str, ...]) -> frozenset[Variant]:
    by_name = {str(variant): variant for variant in VARIANTS}
    return frozenset(by_name[name] for name in names)


def for_all_variants(inputs: Iterable[TestInput]) -> list[TestInput]:
    """Lift the restrictions of some test inputs."""
    return [TestInput(test_input.whole, test_input.singly) for test_input in inputs]


def some(items: Sequence[Any]) -> list[Any]:
    """Pick all of a few items, or else the first, the middle and the last."""
    if len(items) <= SINGLY:
        return list(items)
    return [items[0], items[len(items) // 2], items[-1]]


def texts(candidate: str, reference: str, orders: Sequence[int] = (1, 2)) -> TestInput:
    """Build a test input of two texts, with a request for each n in `orders`."""
    singly: list[dict[str, Any]] = [{"text": candidate}, {"text": reference}]
    singly += [{"n": n} for n in orders]
    return TestInput({"candidate": candidate, "reference": reference}, singly)


def rows(
    gold: list[Row],
    predicted: list[Row],
    tokens: list[list[str]] | None = None,
    kinds: list[str] | None = None,
    fallback: str = "z",
) -> TestInput:
    """Build a test input of gold and predicted rows.

    Unless they are given, each token is a word of its own, and a note's kind its first mark.
    """
    if tokens is None:
        tokens = [[f"w{i}" for i in range(len(row))] for row in gold]
    if kinds is None:
        kinds = [next((label for label in row if label != NONE), fallback) for row in gold]
    whole = {
        "tokens": tokens,
        "gold": gold,
        "predicted": predicted,
        "kinds": kinds,
        "fallback": fallback,
    }
    return TestInput(whole, [{"labels": row} for row in some(predicted)])


def fiction(kinds: dict[str, Phrases], canonicals: Sequence[str] = (), **changes: Any) -> Settings:
    """Build a plain fiction with these kinds, in equal shares. Every chance happens."""
    listed = []
    for i, (name, phrases) in enumerate(kinds.items()):
        canonical = canonicals[i] if i < len(canonicals) else f"case {i}!"
        share = 1 / len(kinds)
        listed.append({"name": name, "share": share, "canonical": canonical, "phrases": phrases})
    settings = {
        "seed": 3,
        "stream_offset": 0,
        "train_size": 5,
        "held_out_size": 3,
        "report_word": "heard",
        "filler": ["um"],
        "noise": ["drizzle"],
        "line_markers": ["north"],
        "chances": {"second_phrase": 1, "borrowed_phrase": 1, "noise": 1, "line_marker": 1},
        "thresholds": thresholds(0.5),
        "kinds": listed,
    }
    return Settings(settings | changes)


def thresholds(value: float) -> dict[str, float]:
    """Return a fiction's three thresholds, all at one value."""
    return {"selector": value, "phrase": value, "token": value}


def world(
    settings: dict[str, Any],
    train: list[Phrases] | None = None,
    blind: list[Phrases] | None = None,
    scored: list[tuple[Phrases, str]] | None = None,
) -> TestInput:
    """Build a test input of a fiction and notes.

    Notes are given by their phrases. `scored` has each held-out note with a candidate for it.

    An operation that needs something which is not given skips the test input.
    """
    kind_of = kinds_of_phrases(settings)
    whole: dict[str, Any] = {}
    singly: list[dict[str, Any]] = []
    if train is not None:
        whole["train"] = [whole_note(kind_of, phrases) for phrases in train]
    if blind is not None:
        whole["blind"] = blind
    if scored is not None:
        whole["held_out"] = [whole_note(kind_of, phrases) for phrases, _ in scored]
        whole["candidates"] = [candidate for _, candidate in scored]
        pairs = some(list(zip(whole["held_out"], whole["candidates"], strict=True)))
        singly += [{"note": note} for note, _ in pairs]
        singly += [{"candidate": candidate, "kind": note["kind"]} for note, candidate in pairs]
    return TestInput(whole | {"fiction": Settings(settings)}, singly)
