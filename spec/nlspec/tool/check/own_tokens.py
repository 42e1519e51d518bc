"""`--own-tokens`: the reference with a target's tokenizer in place of its own."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache

from nlspec.contract.compare import judged, same
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import has_shape
from nlspec.inputs.answers import answer_if_any
from nlspec.tool.check.altered import replacing
from nlspec.tool.core.checks import ANYTHING, REFUSAL, Call, Check
from nlspec.tool.core.display import abridge, shorten, show
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.targets import GivenUp, Reply, Target

from .results import Result

TOKENIZE = OPERATIONS["tokenize"]
NO_ANSWER = "the reference has no answer on the target's tokens"


class Unjudged(Call):
    """A call to which the reference has no answer, as when a note's tokens are not its phrases'."""


def is_built_on_tokens(check: Check) -> bool:
    return TOKENIZE.name in OPERATIONS[check.operation].upstream


class OwnTokens:
    """A target's tokenizer. It is asked about each text once."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.reply_for = cache(self.ask)

    def ask(self, text: str) -> Reply:
        try:
            return self.target.ask(Request.of(TOKENIZE.name, text))
        except GivenUp:
            return Reply("missing", "it crashed or timed out too often")

    def require_it_works(self) -> None:
        """Raise UserError unless the target can tokenize a plain text."""
        reply = self.reply_for("two words")
        if not has_tokens(reply):
            said = show(abridge(reply.value)) if reply.kind == "answer" else str(reply.value)
            raise UserError(
                "--own-tokens needs a `tokenize(text)` that gives a list of strings. Offer the one "
                f'that the target uses. For "two words" it gave: {shorten(said, 300)}'
            )

    def tokenize(self, text: str) -> list[str]:
        """Return the target's tokens. Where it has none, ours stand in, so no error is hidden."""
        reply = self.reply_for(text)
        return list(reply.value if has_tokens(reply) else TOKENIZE.function(text))

    def in_force(self) -> AbstractContextManager[None]:
        """Give the reference this tokenizer until the block ends."""
        return replacing({TOKENIZE.function: self.tokenize})

    def answered_anew(self, calls: Iterable[Call]) -> list[Call]:
        """Return the calls with the answers that these tokens lead to, or as Unjudged."""
        calls = list(calls)  # which are made with our tokens
        with self.in_force():
            return [with_new_answer(call) for call in calls]


def has_tokens(reply: Reply) -> bool:
    return reply.kind == "answer" and has_shape(TOKENIZE.answer, reply.value)


def with_new_answer(call: Call) -> Call:
    """Ask the reference again for a call's answer. A worked case still judges only its own keys."""
    if call.expected is ANYTHING or call.expected is REFUSAL:
        return call
    answer = answer_if_any(call.request)
    if answer is None:
        return Unjudged(call.request, ANYTHING)
    answer = judged(answer, call.expected)
    if same(call.expected, answer):
        return call
    # A new request, since a prepared one knows its old answer.
    return Call(Request(call.request.operation, call.request.arguments), answer, call.is_whole)


def with_caveat(result: Result, calls: Iterable[Call]) -> Result:
    """Say of a pass that some of its calls were not judged. If none was, it is no pass."""
    calls = list(calls)
    if result.status != "pass" or not any(isinstance(call, Unjudged) for call in calls):
        return result
    if all(call.expected is ANYTHING for call in calls):
        return Result(result.check, "not-run", reason=NO_ANSWER)
    return replace(
        result, caveat=f"Some calls to {result.check.operation} were not judged, since {NO_ANSWER}."
    )
