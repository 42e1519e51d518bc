"""Reducing a failing request to the least that still fails, and finding what in it decides."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import count, islice

from nlref.values import NONE
from nlspec.tool.core.checks import Call, WrongReply
from nlspec.tool.core.display import show
from nlspec.tool.core.requests import Request, Target

from .dimensions import Dimension, dimensions_of, renamed, spellings_of
from .reducer import minimize
from .trials import Trials, call_for

BUDGET = 4000  # requests that a reduction may try
MOST_MISSES = 12  # cuts of one width that may fail in a row, before narrower ones are tried
NOTABLE = 5  # a size below this is no limit worth telling of
MOST_RENAMED = 24


@dataclass(frozen=True)
class Reduction:
    """The smallest wrong reply that was found, and hints at what decides it."""

    wrong: WrongReply
    hints: list[str] = field(default_factory=list)
    by_spelling: bool = False  # whether renaming a string makes it right
    right_nearby: list[Call] = field(default_factory=list)  # the calls that bear the hints out


def reduced(wrong: WrongReply, target: Target, shrinking: bool = True) -> Reduction:
    """Reduce a failure, and look for a size or a spelling that decides it.

    Without `shrinking` the input stays as it is, and only its spellings are tried.
    """
    with Trials.of(target) as trials:
        least, limit = wrong, ""
        below: list[Call] = []
        if shrinking:
            least = with_plain_names(smallest(wrong, trials), trials)
            limit, below = size_limit(least.call.request, trials)
        culprits, renamings = deciding_spellings(least.call.request, trials)
    if least is not wrong:
        with Trials.of(target) as trials:
            if trials.is_right(least.call):  # the trials themselves had left it in a bad state
                return Reduction(wrong)
    if limit:
        return Reduction(least, [f"With this input it is {limit}."], False, below)
    if culprits:
        names = " or ".join(show(text, exactly=True) for text in culprits[:2])
        return Reduction(least, [f"It is right if {names} is renamed."], True, renamings)
    return Reduction(least)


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


def plain_name(text: str, stem: str) -> str:
    """Make a plain name with as many words as the text has."""
    return " ".join(f"{stem}{'abcdefgh'[i % 8]}" for i in range(max(len(text.split()), 1)))


def is_plain(text: str) -> bool:
    return re.fullmatch(r"[a-z]{1,12}( [a-z]{1,12}){0,3}|[a-z]+ ?\d+!?", text) is not None


def with_plain_names(wrong: WrongReply, trials: Trials) -> WrongReply:
    """Give a plain name to each odd string that the failure does not need, lest it mislead."""
    odd = [text for text in spellings_of(wrong.call.request) if not is_plain(text)]
    for letter, text in zip("bcdfghjklmnprstv", odd, strict=False):
        request = renamed(wrong.call.request, {text: plain_name(text, f"{letter}o")})
        wrong = wrong_alike(request, wrong, trials) or wrong
    return wrong


def size_limit(request: Request, trials: Trials) -> tuple[str, list[Call]]:
    """Find a dimension in which one unit less is right, wherever it is taken from.

    Return it in words, with the right calls, or "" if there is none.
    """
    notable = [m for m in dimensions_of(request) if m.size >= (3 if "=" in m.phrase else NOTABLE)]
    for dimension in sorted(
        notable, key=lambda m: (not m.counts_kinds, "n =" not in m.phrase, -m.size)
    )[:3]:
        starts = {0, dimension.size // 2, dimension.size - 1}
        below = [
            call for start in starts if (call := call_for(dimension.without(start, start + 1)))
        ]
        if below and all(trials.is_right(call) for call in below):
            limit = dimension.phrase.format(dimension.size - 1)
            return f"right up to {limit}, wrong from {dimension.size}", below
    return "", []


def deciding_spellings(request: Request, trials: Trials) -> tuple[list[str], list[Call]]:
    """Find the strings whose renaming makes the answer right. Return them, with the right calls."""
    spellings = [
        text for text in spellings_of(request) if text != NONE or "tokens" in request.arguments
    ]
    culprits: list[str] = []
    right = []
    affordable = max(BUDGET // (4 * trials.cost_of(request)), 1)
    for text in sorted(spellings, key=is_plain)[: min(MOST_RENAMED, affordable)]:
        calls = [
            call_for(renamed(request, {text: plain_name(text, stem)})) for stem in ("aaq", "zzq")
        ]
        if culprits and is_plain(text) and not is_plain(culprits[0]):
            break
        first = trials.outcome(calls[0]) if calls[0] else None
        if first is False:  # it has no answer under other spellings, as with a lesson's code
            break
        if first is True and calls[1] and trials.is_right(calls[1]):
            culprits.append(text)
            right += [call for call in calls if call]
    return culprits, right
