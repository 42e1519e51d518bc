"""Whether a wrong reply follows from a fault in an operation that its own uses.

The experiment builds the reference on the target's own lower operations. Only if that gives the
very same reply does the failure follow from them.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from nlspec.contract.compare import Difference, difference, judged
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.tool.check.altered import (
    AlteredReference,
    Replacements,
    in_force,
    replacing,
    unaltered,
)
from nlspec.tool.core.checks import REFUSAL, Call, WrongReply, judge
from nlspec.tool.core.targets import PreparedRequest, Reply

from .trials import Trials, call_for

LONGEST_BORROWED_ANSWER = 100_000


@dataclass(frozen=True)
class Inheritance:
    """The part that wrong lower operations have in a wrong reply."""

    lower: tuple[WrongReply, ...] = ()  # a wrong reply of each one that spoils it
    is_whole: bool = False  # whether they account for all of it
    rest: Difference | None = None  # if not, how the target differs from what they would give

    @property
    def share(self) -> int:
        """0 if they have no part in it, 1 if they have some, and 2 if they have all."""
        return bool(self.lower) + self.is_whole


class Lender:
    """Lends a target's operations to the reference."""

    def __init__(self, trials: Trials, operations: set[str]) -> None:
        self.trials, self.operations = trials, operations
        self.wrongs: dict[str, WrongReply] = {}  # the first of each operation, in this experiment
        self.usual = in_force()  # such as the target's own tokens
        self.answer = lru_cache(maxsize=4096)(self.ask)

    def below(self, operation: str) -> list[str]:
        """List those of its operations that one uses, from the lowest."""
        return [x for x in OPERATIONS if x in self.operations & OPERATIONS[operation].upstream]

    def lent(self, operations: Iterable[str]) -> Replacements:
        """Wrap some of the target's operations, as functions that can be put into the reference."""
        return {OPERATIONS[name].function: partial(self.stand_in, name) for name in operations}

    def lent_to(self, operation: str) -> Replacements:
        return self.lent(self.below(operation))

    def ask(self, operation: str, params: bytes) -> tuple[str | None, WrongReply | None]:
        """Return the target's answer as JSON, if it gives one, and what is wrong with its reply."""
        request = PreparedRequest(operation, params, ())
        with unaltered(), replacing(self.usual):
            reply = self.trials.ask(request)
            if reply.kind == "missing":
                return None, None
            wrong = judge(call_for(request) or Call(request, REFUSAL), reply)
        text = json.dumps(reply.value) if reply.kind == "answer" else None
        return (text if text and len(text) < LONGEST_BORROWED_ANSWER else None), wrong

    def stand_in(self, operation: str, *args: Any, **kwargs: Any) -> Any:
        """Answer a call of the reference's as the target does."""
        text, wrong = self.answer(operation, Request.of(operation, *args, **kwargs).params)
        if not wrong:
            return OPERATIONS[operation].function(*args, **kwargs)
        self.wrongs.setdefault(operation, wrong)
        if text is None:
            raise RuntimeError(wrong.actual)
        return json.loads(text)

    def inheritance(self, wrong: WrongReply) -> Inheritance:
        """Find the part that the lower operations have in a wrong reply."""
        below = self.below(wrong.call.request.operation)
        if not below or wrong.reply_kind == "broken":
            return Inheritance()
        reply = self.trials.ask(wrong.call.request)
        found = self.experiment(wrong.call, reply, below)
        if len(found.lower) > found.is_whole and len(below) > 1:  # one alone may account for it
            singly = (self.experiment(wrong.call, reply, [name]) for name in below)
            found = next((each for each in singly if each.is_whole), found)
        if not found.is_whole:
            # If it answers where their replies stop the reference, it does not use them like that.
            return Inheritance() if reply.kind == "answer" and not found.rest else found
        roots = [root for lower in found.lower for root in self.roots_of(lower)]
        return replace(found, lower=tuple(roots))

    def roots_of(self, wrong: WrongReply) -> tuple[WrongReply, ...]:
        """Return the wrong replies from which one follows, or else that one itself."""
        found = self.inheritance(wrong)
        return found.lower if found.is_whole else (wrong,)

    def experiment(self, call: Call, reply: Reply, operations: list[str]) -> Inheritance:
        """Put a call to the reference with some operations lent, and compare the target's reply."""
        self.wrongs = {}
        modelled = AlteredReference(borrowed=self.lent(operations)).ask(call.request)
        lower = tuple(self.wrongs[name] for name in operations if name in self.wrongs)
        if not lower or not judge(call, replace(modelled, tolerance=reply.tolerance)):
            return Inheritance()
        if modelled.kind == reply.kind == "answer":
            rest = difference(judged(modelled.value, call.expected), reply.value, reply.tolerance)
            return Inheritance(lower, is_whole=rest is None, rest=rest)
        # An error must be the lower operation's own, unless that gave an answer of no use.
        errors = [each.actual for each in lower if each.reply_kind != "answer"]
        is_error = modelled.kind != "answer" and reply.kind in ("error", "refusal")
        return Inheritance(lower, is_whole=is_error and (not errors or reply.value in errors))
