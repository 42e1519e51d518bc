"""Reducing a failing request to the least that still fails."""

import re
from collections.abc import Callable
from functools import cache
from itertools import count, islice
from typing import TypeVar

from nlspec.contract.operations import Request
from nlspec.inputs.places import changed, places_of, values_at
from nlspec.tool.core.checks import WrongReply

from .dimensions import Dimension, dimensions_of, is_plain, plain_name, renamed, spellings_of
from .trials import Trials, call_for

MOST_MISSES = 12  # cuts of one width that may fail in a row, before narrower ones are tried
MOST_OTHERS = 2  # examples beside a finding's own

Failing = TypeVar("Failing")


def reduced(wrong: WrongReply, trials: Trials) -> WrongReply:
    """Return the wrong reply to the least input that can be found."""
    trials.begin_search()
    with trials.restarted():
        least = plainest(wrong, trials)
    # The trials themselves may have left it in a bad state.
    return wrong if least is not wrong and trials.is_right_when_restarted(least.call) else least


def other_examples(shown: WrongReply, others: list[WrongReply], trials: Trials) -> list[WrongReply]:
    """Reduce a few other failures, and keep those that differ. What they share is the fault."""
    found = [shown]
    trials.begin_search()
    with trials.restarted():
        for wrong in sorted(others, key=lambda each: each.size)[: 2 * MOST_OTHERS]:
            least = plainest(wrong, trials) if len(found) <= MOST_OTHERS else shown
            is_new = pattern_of(least) not in map(pattern_of, found)
            if is_new and least.size <= 2 * shown.size + 300:
                found.append(least)
    with trials.restarted():
        return [wrong for wrong in found[1:] if not trials.is_right(wrong.call)]


def pattern_of(wrong: WrongReply) -> list[object]:
    """Return what stays of a request under any renaming of its strings."""
    pieces = re.findall(rb'"(?:\\.|[^"\\])*"|[^"]+', wrong.call.request.params)
    return [pieces.index(x) if x.startswith(b'"') and x != b'"none"' else x for x in pieces[:999]]


def wrong_alike(request: Request | None, wrong: WrongReply, trials: Trials) -> WrongReply | None:
    """Return the wrong reply to a request, if it has the same problem as `wrong`."""
    # It is made, and then answered by the reference and by the target.
    if not trials.spend(2 * trials.cost_of(request or wrong.call.request)):
        return None
    call = call_for(request)
    outcome = trials.outcome(call) if call else False
    return outcome if isinstance(outcome, WrongReply) and outcome.problem == wrong.problem else None


def nth_dimension(request: Request, index: int) -> Dimension | None:
    return next(islice(dimensions_of(request), index, None), None)


def plainest(wrong: WrongReply, trials: Trials) -> WrongReply:
    """Make a failing request small, with plain spaces and plain names wherever it still fails."""
    least = smallest(wrong, trials)
    for place in places_of(wrong.call.request.operation):
        texts = values_at(least.call.request, place) if place.role == "text" else {}
        spaced = {path: " ".join(text.split()) for path, text in texts.items()}
        bare = {path: " ".join(text.replace(",", " ").split()) for path, text in texts.items()}
        for values in (bare, spaced):
            plain = changed(least.call.request, values) if values != texts else None
            if plain and (simpler := wrong_alike(plain, least, trials)):
                least = smallest(simpler, trials)
                break
    return with_plain_names(least, trials)


def smallest(wrong: WrongReply, trials: Trials) -> WrongReply:
    """Cut down each dimension in turn, again and again, until none gives way."""
    before = None
    while wrong is not before:
        before = wrong
        for index in count():
            dimension = nth_dimension(wrong.call.request, index)
            if dimension is None or trials.is_spent:
                break
            wrong = cut_down(wrong, index, dimension.key, trials)
    return wrong


def cut_down(wrong: WrongReply, index: int, key: tuple[str, str], trials: Trials) -> WrongReply:
    """Make the request as small as it can be in one dimension, which has this index and key."""

    @cache
    def dimension_of(failing: WrongReply) -> Dimension | None:
        found = nth_dimension(failing.call.request, index)
        return found if found and found.key == key else None

    def size_of(failing: WrongReply) -> int:
        dimension = dimension_of(failing)
        return dimension.size if dimension else 0

    def without(failing: WrongReply, start: int, stop: int) -> WrongReply | None:
        dimension = dimension_of(failing)
        if not dimension or trials.is_spent:
            return None
        smaller = wrong_alike(dimension.without(start, stop), failing, trials)
        return smaller if smaller and smaller.call.request != failing.call.request else None

    return minimize(wrong, size_of, without, MOST_MISSES)


def with_plain_names(wrong: WrongReply, trials: Trials) -> WrongReply:
    """Give a plain name to each odd string that the failure does not need, lest it mislead."""
    odd = [text for text in spellings_of(wrong.call.request) if not is_plain(text)]
    for letter, text in zip("bcdfghjklmnprstv", odd, strict=False):
        request = renamed(wrong.call.request, {text: plain_name(text, f"{letter}o")})
        wrong = wrong_alike(request, wrong, trials) or wrong
    return wrong


def minimize(
    failing: Failing,
    size_of: Callable[[Failing], int],
    without: Callable[[Failing, int, int], Failing | None],
    most_misses: int,
) -> Failing:
    """Take out half of it, then quarters, and so on, from the end backwards.

    `without(failing, start, stop)` gives it less those units, or None if that does not fail. After
    `most_misses` such misses in a row, one cut is tried at the very start, and then narrower ones.
    """
    size = size_of(failing)
    width = (size + 1) // 2
    while width:
        stop, misses = size, 0
        while stop > 0 and misses <= most_misses:
            if misses == most_misses:
                stop = min(stop, width)
            start = max(stop - width, 0)
            smaller = without(failing, start, stop)
            if smaller is None:
                misses += 1
            else:
                failing, size, misses = smaller, size_of(smaller), 0
            stop = min(start, size)
        width = (width + 1) // 2 if width > 1 else 0
    return failing
