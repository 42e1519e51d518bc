"""Reducing a failing request to the least that still fails."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import count, islice

from nlspec.tool.check.inputs.places import changed, places_of, values_at
from nlspec.tool.core.checks import WrongReply
from nlspec.tool.core.requests import Request, Target

from .dimensions import Dimension, dimensions_of, is_plain, plain_name, renamed, spellings_of
from .hints import Hint, hints_for
from .reducer import minimize
from .trials import Trials, call_for

BUDGET = 4000  # requests that a reduction may try
MOST_MISSES = 12  # cuts of one width that may fail in a row, before narrower ones are tried
MOST_OTHERS = 2  # examples beside a finding's own


@dataclass(frozen=True)
class Reduction:
    """The smallest wrong reply that was found, and hints at what decides it."""

    wrong: WrongReply
    hints: list[Hint] = field(default_factory=list)


def reduced(wrong: WrongReply, target: Target, shrinking: bool = True) -> Reduction:
    """Reduce a failure, and look for what decides it. Without `shrinking` the input stays."""
    with Trials.of(target) as trials:
        least = plainest(wrong, trials) if shrinking else wrong
        hints = hints_for(least, trials, shrinking)
    if least is not wrong:
        with Trials.of(target) as trials:
            if trials.is_right(least.call):  # the trials themselves had left it in a bad state
                return Reduction(wrong)
    return Reduction(least, hints)


def other_examples(shown: WrongReply, others: list[WrongReply], target: Target) -> list[WrongReply]:
    """Reduce a few other failures, and keep those that differ. What they share is the fault."""
    found = [shown]
    with Trials.of(target) as trials:
        trials.spent = BUDGET // 2
        for wrong in sorted(others, key=lambda each: each.size)[: 2 * MOST_OTHERS]:
            least = plainest(wrong, trials) if len(found) <= MOST_OTHERS else shown
            is_new = pattern_of(least) not in map(pattern_of, found)
            if is_new and least.size <= 2 * shown.size + 300:
                found.append(least)
    with Trials.of(target) as trials:
        return [wrong for wrong in found[1:] if not trials.is_right(wrong.call)]


def pattern_of(wrong: WrongReply) -> list[object]:
    """Return what stays of a request under any renaming of its strings."""
    pieces = re.findall(rb'"(?:\\.|[^"\\])*"|[^"]+', wrong.call.request.params)
    return [pieces.index(x) if x.startswith(b'"') and x != b'"none"' else x for x in pieces[:999]]


def wrong_alike(request: Request | None, wrong: WrongReply, trials: Trials) -> WrongReply | None:
    """Return the wrong reply to a request, if it has the same problem as `wrong`."""
    if trials.spent >= BUDGET:
        return None
    trials.spent += trials.cost_of(request or wrong.call.request)  # making it is work, too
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
            if dimension is None or trials.spent >= BUDGET:
                break
            wrong = cut_down(wrong, index, dimension.phrase, trials)
    return wrong


def cut_down(wrong: WrongReply, index: int, phrase: str, trials: Trials) -> WrongReply:
    """Make the request as small as it can be in one dimension, which has this index and phrase."""

    @cache
    def dimension_of(failing: WrongReply) -> Dimension | None:
        found = nth_dimension(failing.call.request, index)
        return found if found and found.phrase == phrase else None

    def size_of(failing: WrongReply) -> int:
        dimension = dimension_of(failing)
        return dimension.size if dimension else 0

    def without(failing: WrongReply, start: int, stop: int) -> WrongReply | None:
        dimension = dimension_of(failing)
        if not dimension or trials.spent >= BUDGET:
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
