"""The operations. Their names, arguments and answers are read from the reference's functions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import orjson

import nlref
from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS

from .shapes import Scalar, Shape, outline_of, shapes_in


class Variant(NamedTuple):
    """What is implemented and checked as one unit: an operation, or one procedure or system."""

    operation: str
    choice: str = ""

    def __str__(self) -> str:
        return f"{self.operation} {self.choice}".strip()


@dataclass(frozen=True)
class Operation:
    """One function of the contract, with the facts that the reference's annotations do not give."""

    function: Callable[..., Any]
    purpose: str
    rule: str = ""  # for checks of the whole operation. Each procedure or system has its own rule.
    uses: tuple[Callable[..., Any], ...] = ()  # the operations whose mistakes can show in it
    # The parameter that names a procedure or a system, if there is one, with the allowed names.
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict, compare=False)

    @cached_property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> dict[str, Shape]:
        shapes = shapes_in(self.function)
        del shapes["return"]
        return shapes | {name: Scalar(str, choices=names) for name, names in self.choices.items()}

    @cached_property
    def answer(self) -> Shape:
        return shapes_in(self.function)["return"]

    @cached_property
    def outline(self) -> Any:
        """The shape of its answer, in the form that the worker of a Python implementation reads."""
        return outline_of(self.answer)

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    @property
    def variants(self) -> list[Variant]:
        choices_made = [name for names in self.choices.values() for name in names]
        return [Variant(self.name, choice) for choice in choices_made] or [Variant(self.name)]

    @cached_property
    def upstream(self) -> set[str]:
        """The operations that it uses, those that they use, and so on."""
        names = set()
        for function in self.uses:
            names.add(function.__name__)
            names |= OPERATIONS[function.__name__].upstream
        return names


# This is the order in which to implement them: no operation uses a later one.
DECLARED = [
    Operation(
        nlref.tokenize,
        "Split a text into lower-cased words.",
        "NL59.white-space",
    ),
    Operation(
        nlref.overlap,
        "Clipped n-gram overlap of two texts.",
        "NL60.smaller-count",
        uses=(nlref.tokenize,),
    ),
    Operation(
        nlref.balanced,
        "The harmonic mean of precision and recall.",
        "NL59.balanced",
    ),
    Operation(
        nlref.random_stream,
        "The first outputs of a key's random stream.",
        "NL56.stream-start",
    ),
    Operation(
        nlref.corpus,
        "Draw a fiction's notes.",
        "NL56.own-stream",
        uses=(nlref.random_stream,),
    ),
    Operation(
        nlref.content_ok,
        "Does a candidate point to one kind alone?",
        "NL62.that-kind-alone",
    ),
    Operation(
        nlref.summarize,
        "Summarize blind notes with one of the procedures.",
        choices={"procedure": tuple(PROCEDURES)},
    ),
    Operation(
        nlref.score_summaries,
        "Score one candidate summary for each note.",
        "NL59.means",
        uses=(nlref.overlap, nlref.balanced, nlref.content_ok),
    ),
    Operation(
        nlref.gold_labels,
        "The gold label of each token of a note.",
        "NL65.own-kind",
        uses=(nlref.tokenize,),
    ),
    Operation(
        nlref.label_tokens,
        "Label blind notes with one of the systems.",
        uses=(nlref.gold_labels, nlref.summarize),
        choices={"system": tuple(SYSTEMS)},
    ),
    Operation(
        nlref.spans,
        "The maximal runs of one label in a row.",
        "NL67.maximal-run",
    ),
    Operation(
        nlref.token_accuracy, "The share of tokens with the right label.", "NL66.token-accuracy"
    ),
    Operation(
        nlref.entity_scores,
        "Score predicted spans against gold's.",
        "NL67.pooled",
        uses=(nlref.spans, nlref.balanced),
    ),
    Operation(nlref.document_kind, "The commonest mark of a row.", "NL68.most-tokens"),
    Operation(
        nlref.document_accuracy,
        "The share of notes given the right kind.",
        "NL68.accuracy",
        uses=(nlref.document_kind,),
    ),
    Operation(
        nlref.marked_recall,
        "Mean recall of the words that gold marks.",
        "NL69.bags",
    ),
    Operation(
        nlref.baselines,
        "What the dumbest procedure gets on each metric.",
        "NL70.token",
        uses=(
            nlref.label_tokens,
            nlref.token_accuracy,
            nlref.entity_scores,
            nlref.document_accuracy,
            nlref.marked_recall,
        ),
    ),
]
OPERATIONS = {operation.name: operation for operation in DECLARED}
VARIANTS = [variant for operation in DECLARED for variant in operation.variants]


class Request:
    """An operation with its arguments, which are JSON values."""

    def __init__(self, operation: str, arguments: dict[str, Any]) -> None:
        self.operation, self.arguments = operation, arguments

    @classmethod
    def from_json(cls, operation: str, params: bytes) -> "Request":
        """Make a request from its `params`, which are parsed only if `arguments` is read."""
        request = cls.__new__(cls)
        request.operation, request.params = operation, params
        return request

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return dict(orjson.loads(self.params))

    @classmethod
    def of(cls, operation: str, *args: Any, **kwargs: Any) -> "Request":
        """Make a request from arguments as a function takes them."""
        by_position = dict(zip(OPERATIONS[operation].parameters, args, strict=False))
        return cls(operation, by_position | kwargs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Request):
            return NotImplemented
        return (self.operation, self.arguments) == (other.operation, other.arguments)

    def __repr__(self) -> str:
        return f"Request({self.operation!r}, {self.arguments!r})"

    @cached_property
    def params(self) -> bytes:
        """The arguments as JSON. orjson writes it three times as fast as the standard library."""
        return orjson.dumps(self.in_order)

    @property
    def variant(self) -> Variant:
        for name in OPERATIONS[self.operation].choices:
            return Variant(self.operation, self.arguments[name])
        return Variant(self.operation)

    @property
    def in_order(self) -> dict[str, Any]:
        """The arguments in the operation's order, for code that takes them by position."""
        return {name: self.arguments[name] for name in OPERATIONS[self.operation].parameters}

    def reference_answer(self) -> Any:
        return getattr(nlref, self.operation)(**self.arguments)
