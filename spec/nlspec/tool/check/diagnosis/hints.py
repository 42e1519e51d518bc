"""Experiments on a reduced request, each of which may show what decides the fault.

A hint that misleads is worse than none. So each is given only if the other explanations that
would fit its first sign have been tried too.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nlref.counting import commonest, mean, ratio
from nlref.values import NONE
from nlspec.tool.check.inputs.places import changed
from nlspec.tool.check.targets.replacing import replacing
from nlspec.tool.core.checks import Call, WrongReply
from nlspec.tool.core.compare import difference, same
from nlspec.tool.core.display import abridge, shorten, show
from nlspec.tool.core.json_values import is_number
from nlspec.tool.core.paths import JsonPath, path_text, value_at
from nlspec.tool.core.requests import Request

from .dimensions import Dimension, dimensions_of, is_plain, plain_name, renamed, spellings_of
from .trials import Trials, call_for

NOTABLE = 5  # a size below this is no limit worth telling of
MOST_RENAMED = 24
RENAMING_BUDGET = 1000  # requests
LARGER = (1, 2, 3)  # how many more units must fail too, for a size to be a limit


@dataclass(frozen=True)
class Hint:
    """What an experiment showed, with the right calls that bear it out."""

    text: str
    right: list[Call] = field(default_factory=list)
    is_of_spelling: bool = False


def hints_for(wrong: WrongReply, trials: Trials, is_reduced: bool) -> list[Hint]:
    """Run the experiments. A size can be a limit only in a request that was reduced."""
    limit = size_limit(wrong, trials) if is_reduced else None
    found = limit or deciding_spellings(wrong.call.request, trials)
    return [found] if found else list(idle_settings(wrong.call, trials))


def size_limit(wrong: WrongReply, trials: Trials) -> Hint | None:
    """Find a dimension in which any one unit less is right, and a few more are still wrong.

    A rate of 4/6 or a rounded seventh needs its size too, but is no longer wrong at the next.
    """
    dimensions = dimensions_of(wrong.call.request)
    notable = [each for each in dimensions if each.size >= (3 if "=" in each.phrase else NOTABLE)]
    notable.sort(key=lambda each: (not each.counts_kinds, "n =" not in each.phrase, -each.size))
    for dimension in notable[:3]:
        starts = {0, dimension.size // 2, dimension.size - 1}
        below = [
            call for start in starts if (call := call_for(dimension.without(start, start + 1)))
        ]
        is_a_limit = below and not is_slighter_than_a_unit(wrong, dimension)
        if is_a_limit and all(map(trials.is_right, below)) and stays_wrong(dimension, trials):
            limit = dimension.phrase.format(dimension.size - 1)
            return Hint(
                f"With this input it is right up to {limit}, wrong from {dimension.size}.", below
            )
    return None


def is_slighter_than_a_unit(wrong: WrongReply, dimension: Dimension) -> bool:
    """Tell whether a number is off by far less than one of so many items would make it."""
    at = wrong.at
    if not (at and is_number(at.expected) and is_number(at.actual)):
        return False
    return bool(abs(at.expected - at.actual) < 0.25 / dimension.size**2)


def stays_wrong(dimension: Dimension, trials: Trials) -> bool:
    """Tell whether the answer stays wrong as units are repeated, at the end or at the start."""
    if dimension.counts_kinds or dimension.phrase.startswith("n ="):
        return True  # kinds cannot be repeated, and a larger n would need longer texts
    for ends in ((dimension.size, -1), (0, 1)):
        edge, step = ends
        spans = [sorted((edge, edge + step * more), reverse=True) for more in LARGER]
        calls = [call_for(dimension.without(*span)) for span in spans]
        if all(call and not trials.is_right(call) for call in calls):
            return True
    return False


def counting_of(request: Request) -> list[Any]:
    """List the numbers that the reference divides, averages and compares for a request."""
    seen: list[Any] = []

    def listener(function: Any) -> Any:
        def listen(*arguments: Any) -> Any:
            seen.append([list(x.values()) if isinstance(x, dict) else x for x in arguments])
            return function(*arguments)

        return listen

    with replacing({each: listener(each) for each in (ratio, mean, commonest)}):
        answer = request.reference_answer()
    return [*seen, skeleton(answer)]


def skeleton(answer: Any) -> Any:
    """Return an answer with only this kept of each string: whether it is the unmarked label."""
    if isinstance(answer, dict | list):
        return [skeleton(x) for x in (answer.values() if isinstance(answer, dict) else answer)]
    return answer == NONE if isinstance(answer, str) else answer


def deciding_spellings(request: Request, trials: Trials) -> Hint | None:
    """Find the strings whose renaming makes the answer right, and changes none of the counting."""
    spellings = [x for x in spellings_of(request) if x != NONE or "tokens" in request.arguments]
    culprits: list[str] = []
    right: list[Call] = []
    affordable = max(RENAMING_BUDGET // trials.cost_of(request), 1)
    counting = counting_of(request)
    for text in sorted(spellings, key=is_plain)[: min(MOST_RENAMED, affordable)]:
        if culprits and is_plain(text) and not is_plain(culprits[0]):
            break
        others = (renamed(request, {text: plain_name(text, stem)}) for stem in ("aaq", "zzq"))
        calls = [call for other in others if (call := call_for(other))]
        if len(calls) < 2 or (is_plain(text) and not is_a_pure_renaming(text, spellings)):
            continue
        if any(counting_of(call.request) != counting for call in calls):
            continue
        first = trials.outcome(calls[0])
        if first is False:  # it has no answer under other spellings, as with a lesson's code
            break
        if first is True and trials.is_right(calls[1]):
            culprits.append(text)
            right += calls
    if not culprits:
        return None
    names = " or ".join(
        show(text, exactly=True) if len(text) < 60 else f"the string of {len(text):,} characters"
        for text in culprits[:2]
    )
    return Hint(f"It is right if {names} is renamed, which changes no count.", right, True)


def is_a_pure_renaming(text: str, spellings: list[str]) -> bool:
    """Tell whether a string shares no word with another, which a new name would undo."""
    words = text.split()
    others = {word for other in spellings if other != text for word in other.split()}
    return len(set(words)) == len(words) and others.isdisjoint(words)


def other_settings(fiction: dict[str, Any]) -> Iterator[tuple[JsonPath, Any]]:
    """Yield other values for settings, one at a time."""
    for name in fiction["thresholds"]:
        yield from ((("thresholds", name), value) for value in (0, 1))
    for name in ("noise", "line_markers", "filler"):
        yield (name,), [f"other-{name}"]
    for name in ("seed", "stream_offset", "train_size", "held_out_size"):
        yield (name,), fiction[name] // 2 + 1
    kinds = fiction["kinds"]
    for index in range(min(len(kinds), 4)):
        yield ("kinds", index, "canonical"), "other-canonical"
    yield ("report_word",), "other-word"
    shares = [[float(n == end) for n in range(len(kinds))] for end in (0, len(kinds) - 1)]
    for own in shares:
        yield ("kinds",), [kind | {"share": share} for kind, share in zip(kinds, own, strict=True)]
    yield ("kinds",), kinds[::-1]


def idle_settings(call: Call, trials: Trials) -> Iterator[Hint]:
    """Find a setting of the fiction that changes the target's answer, and not the reference's."""
    fiction = call.request.arguments.get("fiction")
    if not fiction or call.request.operation == "corpus" or trials.cost_of(call.request) > 20:
        return
    read = call.request.variant.settings_read
    for path, value in other_settings(fiction):
        if {path[-1], ".".join(map(str, path))} & set(read):
            continue
        other = call_for(changed(call.request, {("fiction", *path): value}))
        is_idle = other and other.expected == call.expected
        if (
            other
            and is_idle
            and counting_of(other.request) == counting_of(call.request)
            and trials.is_right(other)
        ):
            was = shorten(show(value_at(fiction, path)), 80)
            change = f"{path_text(path, 'fiction')} is {show(value)} in place of {was}"
            if path == ("kinds",):
                is_reversed = value == fiction["kinds"][::-1]
                change = "the fiction's kinds " + (
                    "are reversed" if is_reversed else "have other shares"
                )
            yield Hint(
                f"It is right if {change}, which plays no part in the right answer.", [other]
            )
            return


def hints_at_state(wrong: WrongReply, earlier: Request) -> Iterator[Hint]:
    """Say how a call differs from the one that spoils it, and if it got that one's answer."""
    request = wrong.call.request
    if earlier.operation != request.operation:
        return
    names = [name for name, value in request.arguments.items() if earlier.arguments[name] != value]
    if at := difference(request.arguments, earlier.arguments, 0):
        first = path_text(at.path[1:], str(at.path[0]))
        where = "" if first in names else f", first at {first}"
        yield Hint(f"The two calls differ only in {', '.join(names)}{where}.")
    before = call_for(earlier)
    if before and wrong.at and same(abridge(before.expected), wrong.actual):
        yield Hint("Its answer is the right one for the earlier call.")
