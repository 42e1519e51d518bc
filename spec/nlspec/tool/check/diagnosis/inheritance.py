"""Which failed checks are only the consequence of a fault in an operation that theirs uses."""

import json
from dataclasses import asdict, replace
from functools import lru_cache, partial
from typing import Any

from nlspec.tool.check.results import Result
from nlspec.tool.check.targets.altered import AlteredReference
from nlspec.tool.check.targets.replacing import Replacements, unaltered
from nlspec.tool.core.checks import WrongReply, judge
from nlspec.tool.core.operations import OPERATIONS
from nlspec.tool.core.requests import Request, Target
from nlspec.tool.core.shapes import has_shape

LONGEST_BORROWED_ANSWER = 100_000


def inherited_failures(results: list[Result], target: Target) -> set[str]:
    """Return the ids of the failed checks that only follow from another fault."""
    failed = [(result.check, result.wrong) for result in results if result.wrong]
    failing = {check.operation for check, _ in failed}
    breaking = {check.operation for check, wrong in failed if wrong.reply_kind == "broken"}
    required = {check.operation for check, _ in failed if not check.strict}
    worked = {
        wrong.call.request.variant
        for check, wrong in failed
        if check.kind == "case" and not check.strict
    }
    borrowed = borrow(target, failing - breaking)

    inherited = set()
    for check, wrong in failed:
        upstream = OPERATIONS[check.operation].upstream
        if check.kind == "case":
            follows = reference_fails_too(wrong, borrowed)
        else:  # these mix every rule, so any fault nearby explains them
            follows = bool(required & upstream) or wrong.call.request.variant in worked
        if follows:
            inherited.add(check.id)
    return inherited


def reference_fails_too(wrong: WrongReply, borrowed: Replacements) -> bool:
    """Tell whether the reference would fail this call too, if it used the target's lower
    operations.
    """
    request = wrong.call.request
    upstream = OPERATIONS[request.operation].upstream
    lower = {function: borrowed[function] for function in borrowed if function.__name__ in upstream}
    if not lower:
        return False
    reply = AlteredReference(borrowed=lower).ask(request)
    return judge(wrong.call, replace(reply, tolerance=wrong.tolerance)) is not None


def borrow(target: Target, operations: set[str]) -> Replacements:
    """Wrap the target's operations, as functions that can be put into the reference."""

    @lru_cache(maxsize=256)
    def answer(operation: str, arguments: str) -> str | None:
        with unaltered():  # a target in this process may use the reference
            reply = target.ask(Request(operation, json.loads(arguments)))
        if reply.kind != "answer" or not has_shape(OPERATIONS[operation].answer, reply.value):
            return None
        text = json.dumps(reply.value)
        return text if len(text) < LONGEST_BORROWED_ANSWER else None

    def stand_in(operation: str, *args: Any, **kwargs: Any) -> Any:
        arguments = Request.of(operation, *args, **kwargs).arguments
        text = answer(operation, json.dumps(arguments, default=asdict))
        if text is None:
            raise RuntimeError(f"the target's {operation} gave no usable answer")
        return json.loads(text)

    return {OPERATIONS[name].function: partial(stand_in, name) for name in operations}
