"""The reference's answers to generated requests."""

from typing import Any

from nlref.fiction import Fiction
from nlref.validity import checked
from nlspec.contract.operations import OPERATIONS, Request


class Settings(dict[str, Any]):
    """A fiction as JSON. Many requests share one, so it is validated only once."""

    record: Fiction | None = None


def right_answer(request: Request) -> Any:
    """Return the reference's answer to a request."""
    arguments = request.arguments
    settings = arguments.get("fiction")
    if isinstance(settings, Settings):
        settings.record = settings.record or checked(settings)
        arguments = arguments | {"fiction": settings.record}
    return OPERATIONS[request.operation].function(**arguments)


def answer_if_any(request: Request) -> Any:
    """Return the reference's answer, or None for input that it rejects."""
    try:
        return right_answer(request)
    except ValueError:
        return None


def work_of(request: Request) -> int:
    """Estimate a request's work in bytes: its own size, plus that of any stream or corpus."""
    arguments = request.arguments
    size = len(request.params) + 10 * arguments.get("count", 0)
    if request.operation == "corpus":
        size += 150 * (arguments["fiction"]["train_size"] + arguments["fiction"]["held_out_size"])
    return int(size)
