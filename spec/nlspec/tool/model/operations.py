"""The 17 operations, and what asking for one looks like."""

import inspect
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import nlref


@dataclass(frozen=True)
class Operation:
    """`shape` is an example of an answer with types for values. A tuple is a list of fixed length.

    `uses` names the operations whose mistakes can show in this one's answers.
    """

    name: str
    purpose: str
    shape: Any
    uses: tuple[str, ...] = ()

    @property
    def parameters(self) -> list[str]:
        return PARAMETERS[self.name]

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    @property
    def upstream(self) -> set[str]:
        return set(self.uses).union(*(OPERATIONS[name].upstream for name in self.uses))


def numbers(*keys: str) -> dict[str, type]:
    return dict.fromkeys(keys, float)


CHANCES = (
    "second_phrase",
    "borrowed_phrase",
    "noise",
    "line_marker",
)  # in the order of their draws
NOTE = {"kind": str, "phrases": [str], "text": str, "summary": str}

# In the order in which to write them: none uses a later one.
OPERATIONS = {
    operation.name: operation
    for operation in [
        Operation("tokenize", "Split a text into lower-cased words.", [str]),
        Operation(
            "overlap",
            "Clipped n-gram overlap of two texts.",
            numbers("precision", "recall"),
            ("tokenize",),
        ),
        Operation("balanced", "The harmonic mean of precision and recall.", float),
        Operation("random_stream", "The first outputs of a key's random stream.", [int]),
        Operation(
            "corpus",
            "Draw a fiction's notes.",
            {"train": [NOTE], "held_out": [NOTE]},
            ("random_stream",),
        ),
        Operation("content_ok", "Does a candidate point to one kind alone?", bool),
        Operation("summarize", "Summarize blind notes by one of four procedures.", [str]),
        Operation(
            "score_summaries",
            "Score one candidate summary for each note.",
            numbers("length", "recall", "precision", "balanced", "bigram_balanced", "content"),
            ("overlap", "balanced", "content_ok"),
        ),
        Operation("gold_labels", "The right row of a note.", [str], ("tokenize",)),
        Operation(
            "label_tokens",
            "Label blind notes by one of four systems.",
            [[str]],
            ("gold_labels", "summarize"),
        ),
        Operation("spans", "The maximal runs of one label in a row.", [(int, int, str)]),
        Operation("token_accuracy", "The share of tokens with the right label.", float),
        Operation(
            "entity_scores",
            "Score predicted spans against gold's.",
            numbers("precision", "recall", "balanced"),
            ("spans", "balanced"),
        ),
        Operation("document_kind", "The commonest mark of a row.", str),
        Operation(
            "document_accuracy",
            "The share of notes given the right kind.",
            float,
            ("document_kind",),
        ),
        Operation("marked_recall", "Mean recall of the words that gold marks.", float),
        Operation(
            "baselines",
            "What the dumbest procedure gets on each metric.",
            numbers("token", "entity", "document", "overlap"),
            (
                "label_tokens",
                "token_accuracy",
                "entity_scores",
                "document_accuracy",
                "marked_recall",
            ),
        ),
    ]
}
PARAMETERS = {name: list(inspect.signature(getattr(nlref, name)).parameters) for name in OPERATIONS}


@dataclass(frozen=True)
class Request:
    operation: str
    arguments: dict[str, Any]

    @classmethod
    def of(cls, operation: str, *args: Any, **kwargs: Any) -> "Request":
        return cls(operation, dict(zip(PARAMETERS[operation], args, strict=False)) | kwargs)

    @property
    def part(self) -> str:
        """The operation, or one procedure or system of it: what a porter writes as one piece."""
        variant = self.arguments.get("procedure") or self.arguments.get("system")
        return f"{self.operation} {variant}" if variant else self.operation

    def reference_answer(self) -> Any:
        return getattr(nlref, self.operation)(**self.arguments)


@dataclass(frozen=True)
class Reply:
    """`value` is the answer, or else a message. `broken` is a crash, a time-out or bad protocol."""

    kind: Literal["answer", "refusal", "missing", "error", "broken"]
    value: Any
    exception: BaseException | None = None
    timed_out: bool = False


class Target(Protocol):
    """An implementation under test. No check knows whether it is a module or a program."""

    def ask(self, request: Request) -> Reply: ...

    def reset(self) -> None:
        """Let go of any process. The next request, if there is one, starts afresh."""
