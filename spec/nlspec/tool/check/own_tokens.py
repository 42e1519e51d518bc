"""The reference with the implementation's tokenizer in place of its own."""

from contextlib import AbstractContextManager
from functools import cache

from nlspec.contract.compare import judged
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import has_shape
from nlspec.inputs.answers import answer_if_any
from nlspec.tool.core.checks import ANYTHING, REJECTION, Call
from nlspec.tool.core.display import abridge, show
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.patching import replacing

from .replies import HANGS, Implementation, Reply

TOKENIZE = OPERATIONS["tokenize"]
UNJUDGED = "the reference has no answer on the implementation's tokens"


def uses_tokens(operation: str) -> bool:
    return TOKENIZE.name in OPERATIONS[operation].upstream


class OwnTokens:
    """An implementation's tokenizer, which is asked about each text once."""

    def __init__(self, implementation: Implementation) -> None:
        self.implementation = implementation
        self.reply_for = cache(self.ask)
        self.is_hanging = False  # after a time-out, it is not asked again

    def ask(self, text: str) -> Reply:
        if self.is_hanging:
            return Reply("timed out", "It was not asked.")
        with replacing({TOKENIZE.function: TOKENIZE.function}):  # it may itself use the reference
            reply = self.implementation.ask(Request.of(TOKENIZE.name, text))
        self.is_hanging = reply.kind in HANGS
        return reply

    def require_it_works(self) -> None:
        reply = self.reply_for("two words")
        if not has_tokens(reply):
            raise UserError(
                "--own-tokens needs a `tokenize(text)` that returns a list of strings. For "
                f'"two words" it gave: {show(abridge(reply.value))}'
            )

    def tokenize(self, text: str) -> list[str]:
        """Return its tokens. Where it gives none, ours are used, so that no error is hidden."""
        reply = self.reply_for(text)
        return list(reply.value if has_tokens(reply) else TOKENIZE.function(text))

    def in_force(self) -> AbstractContextManager[None]:
        return replacing({TOKENIZE.function: self.tokenize})

    def adapted(self, call: Call) -> Call:
        """Return a call with the answer that these tokens lead to, or ANYTHING if there is none."""
        is_open = call.expected is ANYTHING or call.expected is REJECTION
        if is_open or not uses_tokens(call.request.operation):
            return call
        with self.in_force():
            answer = answer_if_any(call.request)
        expected = ANYTHING if answer is None else judged(answer, call.expected)
        return Call(call.request, expected, call.is_whole)

    def adapted_all(self, calls: list[Call]) -> tuple[list[Call], str]:
        """Adapt the calls of a check. Also return a remark if some of them cannot be judged."""
        adapted = [self.adapted(call) for call in calls]
        before, after = (sum(x.expected is not ANYTHING for x in each) for each in (calls, adapted))
        if not after:
            raise NotRun(UNJUDGED)
        remark = f"Some calls to {calls[0].request.operation} were not judged, since {UNJUDGED}."
        return adapted, remark if after < before else ""


def has_tokens(reply: Reply) -> bool:
    return reply.kind == "answer" and has_shape(TOKENIZE.answer, reply.value)
