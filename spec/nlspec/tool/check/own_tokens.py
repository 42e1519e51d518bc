"""The reference with the implementation's tokenizer in place of its own."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cache

from nlref import tokenize
from nlspec.contract.compare import judged
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import has_shape
from nlspec.inputs.answers import answer_if_any
from nlspec.tool.core.checks import ANYTHING, REJECTION, Call
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.patching import replacing

from .replies import HANGS, Implementation

UNJUDGED = "the reference has no answer on the implementation's tokens"


def uses_tokens(operation: str) -> bool:
    return "tokenize" in OPERATIONS[operation].upstream


class Tokens:
    """The reference's own tokenizer, which changes nothing."""

    def in_reference(self) -> AbstractContextManager[None]:
        """Return a `with` block in which the reference uses this tokenizer."""
        return nullcontext()

    def adapted(self, call: Call) -> Call:
        """Return a call with the answer that these tokens lead to, or ANYTHING if there is none."""
        return call

    def adapted_all(self, calls: Iterable[Call]) -> tuple[Iterable[Call], str]:
        """Adapt the calls of a check. Also return a remark if some of them cannot be judged."""
        return calls, ""


class OwnTokens(Tokens):
    """An implementation's tokenizer, which is asked about each text once."""

    def __init__(self, implementation: Implementation) -> None:
        self.implementation = implementation
        self.tokens_of = cache(self.ask)
        self.is_hanging = False  # After a time-out, it is not asked again.

    def ask(self, text: str) -> list[str] | None:
        if self.is_hanging:
            return None
        with replacing({tokenize: tokenize}):  # The implementation may itself use the reference.
            reply = self.implementation.ask(Request.of("tokenize", text))
        self.is_hanging = reply.kind in HANGS
        is_valid = reply.kind == "answer" and has_shape(OPERATIONS["tokenize"].answer, reply.value)
        return reply.value if is_valid else None

    def in_reference(self) -> AbstractContextManager[None]:
        def own_tokenize(text: str) -> list[str]:
            """Where it gives no tokens, ours are used, so that its error is not hidden."""
            tokens = self.tokens_of(text)
            return list(tokenize(text) if tokens is None else tokens)

        return replacing({tokenize: own_tokenize})

    def adapted(self, call: Call) -> Call:
        is_open = call.expected is ANYTHING or call.expected is REJECTION
        if is_open or not uses_tokens(call.request.operation):
            return call
        with self.in_reference():
            answer = answer_if_any(call.request)
        expected = ANYTHING if answer is None else judged(answer, call.expected)
        return Call(call.request, expected, call.is_whole)

    def adapted_all(self, calls: Iterable[Call]) -> tuple[Iterable[Call], str]:
        if self.tokens_of("two words") is None:
            raise UserError("--own-tokens needs a `tokenize(text)` that returns a list of strings.")
        calls = list(calls)
        adapted = [self.adapted(call) for call in calls]
        before, after = (sum(x.expected is not ANYTHING for x in each) for each in (calls, adapted))
        if not after:
            raise NotRun(UNJUDGED)
        remark = f"Some calls to {calls[0].request.operation} were not judged, because {UNJUDGED}."
        return adapted, remark if after < before else ""
