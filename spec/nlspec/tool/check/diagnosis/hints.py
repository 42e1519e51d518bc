"""Experiments on a failed request, each of which may show what decides the fault.

A hint that misleads is worse than none. So each says what the target was seen to do, and is given
only if the other explanations that would fit its first sign have been tried too.
"""

from contextlib import suppress
from itertools import islice, permutations

from nlspec.contract.compare import NOTHING, difference, same
from nlspec.contract.json_values import is_number, path_text
from nlspec.contract.operations import Request
from nlspec.inputs.places import UNPAIRED
from nlspec.tool.core.checks import WRONG_ANSWER, WrongReply
from nlspec.tool.core.display import abridge, shorten, show
from nlspec.tool.core.targets import GivenUp

from .dimensions import Dimension, dimensions_of, renamed
from .inheritance import Inheritance
from .trials import Trials, call_for

NOTABLE = 5  # a size below this is no limit worth telling of
NOTABLE_COUNT = 3  # the same for a count, such as n
LARGER = (1, 2, 3)  # how many more units must fail too, for a size to be a limit
MOST_MERGES = 60  # of two different values into one
MOST_NOTES = 8  # that are each sent alone

UNTESTED_TIE = (
    "This call has a tie. Whether the hash order of a set decides it could not be tested, since "
    "that takes fresh processes: give the target as a module that loads from its file."
)


def size_limit(wrong: WrongReply, others: list[WrongReply], trials: Trials) -> str | None:
    """Find a dimension of a reduced request in which any less is right, and more is still wrong.

    A rate of 4/6 or a rounded seventh needs its size too, but is no longer wrong at the next. None
    of the variant's `others` that fail may be smaller in it.
    """
    request = wrong.call.request
    notable = [
        each
        for each in dimensions_of(request)
        if each.size >= (NOTABLE_COUNT if each.unit == "count" else NOTABLE)
    ]
    notable.sort(key=lambda each: (each.unit != "different", each.unit != "count", -each.size))
    trials.begin_search()
    for dimension in notable[:3]:
        smaller = (
            [] if looks_like_rounding_error(wrong, dimension) else one_less(request, dimension)
        )
        if not trials.spend(len(smaller) * trials.cost_of(request)):
            return None
        below = [call for each in smaller if (call := call_for(each))]
        is_an_edge = below and all(map(trials.is_right, below)) and stays_wrong(dimension, trials)
        if is_an_edge and all(size_in(each, dimension) >= dimension.size for each in others):
            limit = dimension.in_words(dimension.size - 1)
            return f"With this input it is right up to {limit}, wrong from {dimension.size}."
    return None


def one_less(request: Request, dimension: Dimension) -> list[Request | None]:
    """List ways to make a request one unit smaller: merging any two values, or cutting one out."""
    if dimension.unit == "different":
        pairs = islice(permutations(reversed(dimension.values), 2), MOST_MERGES)
        return [renamed(request, {one: other}) for one, other in pairs]
    starts = {0, dimension.size // 2, dimension.size - 1}
    return [dimension.without(start, start + 1) for start in starts]


def size_in(wrong: WrongReply, dimension: Dimension) -> int:
    """Return the size of another failed request in a dimension."""
    own = dimensions_of(wrong.call.request)
    return max((each.size for each in own if each.key == dimension.key), default=0)


def looks_like_rounding_error(wrong: WrongReply, dimension: Dimension) -> bool:
    """Tell whether a number is off by far less than one of so many items would make it."""
    at = wrong.at
    if not (at and is_number(at.expected) and is_number(at.actual)):
        return False
    return bool(abs(at.expected - at.actual) < 0.25 / dimension.size**2)


def stays_wrong(dimension: Dimension, trials: Trials) -> bool:
    """Tell whether the answer stays wrong as units are repeated, at the end or at the start."""
    if dimension.unit == "different" or dimension.key == ("count", "n"):
        return True  # a repeat is not different, and a larger n would need longer texts
    for ends in ((dimension.size, -1), (0, 1)):
        edge, step = ends
        spans = [sorted((edge, edge + step * more), reverse=True) for more in LARGER]
        calls = [call_for(dimension.without(*span)) for span in spans]
        if all(call and not trials.is_right(call) for call in calls):
            return True
    return False


def other_notes(wrong: WrongReply, trials: Trials) -> str | None:
    """Find that a note which is answered wrongly among others is answered rightly alone."""
    request, at = wrong.call.request, wrong.at
    lists = {
        name: value
        for name, value in request.arguments.items()
        if isinstance(value, list) and name not in (*UNPAIRED, "labels")
    }
    count = min(map(len, lists.values()), default=0)
    if count < 2 or not at or wrong.problem != WRONG_ANSWER:
        return None

    def with_notes(indexes: list[int]) -> Request:
        chosen = {name: [value[index] for index in indexes] for name, value in lists.items()}
        return Request(request.operation, request.arguments | chosen)

    def is_right_alone(index: int) -> bool:
        call = call_for(with_notes([index]))
        return call is not None and trials.is_right(call)

    if isinstance(wrong.call.expected, list):
        index = int(at.path[0])
        is_answered = index < count and (len(at.path) > 1 or at.actual != NOTHING)
        if is_answered and is_right_alone(index):
            return (
                f"Sent alone, notes[{index}] gets the right answer. So one note's answer depends "
                "on the others in the same call."
            )
    elif count <= MOST_NOTES and all(map(is_right_alone, range(count))):
        # A score that is only averaged wrongly is the same in any order.
        one, other = trials.ask(request), trials.ask(with_notes([*reversed(range(count))]))
        if one.kind == other.kind == "answer" and not same(one.value, other.value, one.tolerance):
            return (
                "Sent alone, each of these notes is scored rightly, and in reverse order they get "
                "another score. So one note's part depends on the others in the same call."
            )
    return None


def changed_argument(wrong: WrongReply, trials: Trials) -> str | None:
    """Find an argument that a Python target changes during the call."""
    if wrong.reply_kind == "broken":
        return None
    before, after = wrong.call.request.in_order, None
    with suppress(GivenUp):
        after = trials.target.arguments_after(wrong.call.request)
    at = difference(before, after, 0) if isinstance(after, dict) else None
    if at is None:
        return None
    name = str(at.path[0])
    return (
        f"It changed its argument `{name}` during this call: {path_text(at.path[1:], name)} was "
        f"{in_brief(at.expected)}, and is {in_brief(at.actual)}. That is allowed, but whatever "
        "reads it later in the call sees the change."
    )


def stale_answer(wrong: WrongReply, earlier: Request) -> str | None:
    """Find that a call got the answer of the call before it, and how the two differ."""
    request, before = wrong.call.request, call_for(earlier)
    if earlier.operation != request.operation or not before or not wrong.at:
        return None
    if not same(abridge(before.expected), wrong.actual):
        return None
    names = [name for name, value in request.arguments.items() if earlier.arguments[name] != value]
    only = f", which differs only in `{names[0]}`" if len(names) == 1 else ""
    return f"Its answer is the right one for the earlier call{only}."


def mixed_fault(inheritance: Inheritance) -> str:
    """Say that wrong lower operations spoil a reply, but do not account for it."""
    names = " and ".join(each.call.request.operation for each in inheritance.lower)
    hint = f"It is also wrong in {names}, but that does not explain this reply."
    if at := inheritance.rest:
        theirs, ours = in_brief(at.actual), in_brief(at.expected)
        hint += f" At {at.where} it has {theirs}, where the reference on its {names} has {ours}."
    return hint


def unmatched_parameters(wrong: WrongReply) -> str | None:
    """Say what else a refusal can mean, from a program that has answered no call rightly."""
    if wrong.reply_kind != "refusal":
        return None
    return (
        "JSON-RPC libraries also send this code, -32602, when they cannot match the parameters. "
        f"They come by name: {', '.join(wrong.call.request.arguments)}."
    )


def in_brief(value: object) -> str:
    return shorten(show(abridge(value)), 80)
