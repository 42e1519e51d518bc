"""Requests that follow each other closely in other ways than by one changed field."""

from collections.abc import Iterator
from random import Random

from nlspec.tool.core.operations import OPERATIONS, Part
from nlspec.tool.core.requests import Request

from .answers import answer_if_any
from .mixed import plain_scenes
from .places import COUNTS, UNPAIRED, changed, places_of, values_at
from .scenes import Scene, fiction, rows, texts, world

STEPS = (1, 2, 5, 3, 9, 10, 40, 70, 130, 300, 4)  # up several times, and down again
GLUE = ("", " ", "|", ":", "_", "-", ",", "\t", "\n", "#", "/")


def growing(request: Request) -> Iterator[Request]:
    """Each list, text and count in turn, for a target that extends what it worked out before."""
    outer = [place for place in places_of(request.operation) if len(place.steps) == 1]
    per_note = [place for place in outer if place.is_list and place.steps[0] not in UNPAIRED]
    counts = [place for place in places_of(request.operation) if place.steps[-1] in COUNTS]
    alone = [place for place in outer if place.role == "text" or place.steps[0] in UNPAIRED]
    for together in [per_note, *([place] for place in alone + counts)]:
        values = {
            path: value for place in together for path, value in values_at(request, place).items()
        }
        for size in STEPS if values else ():
            other = changed(request, {path: of_size(values[path], size) for path in values})
            if other and is_short(other) and answer_if_any(other) is not None:
                yield other


def is_short(request: Request) -> bool:
    """Long lists of notes cost much, and have an axis of their own."""
    return all(len(value) <= 70 for value in request.arguments.values() if isinstance(value, list))


def of_size(value: object, size: int) -> object:
    if isinstance(value, list):
        return (value * size)[:size]
    if isinstance(value, str):
        return " ".join((value.split() * size)[:size])
    return size


def unseen_scenes(chance: Random) -> Iterator[Scene]:
    """No other check sends these, so a target has nothing stored for them."""
    for _ in range(4):
        yield from plain_scenes(chance)


def after_its_siblings(part: Part, scenes: list[Scene]) -> Iterator[Request]:
    """A procedure or a system, straight after each other one has had the same task."""
    for sibling in OPERATIONS[part.operation].parts:
        for scene in scenes if sibling != part else ():
            yield from scene.requests(sibling)
            yield from scene.requests(part)


def in_sequence(chance: Random) -> Iterator[Scene]:
    yield from glued_arguments()
    yield from same_notes_in_other_fictions()
    yield from tie_both_ways()


def tie_both_ways() -> Iterator[Scene]:
    """Yield a tie, and then the same in reverse, for a cache that sorts its key."""
    settings = fiction({"cat": ["purrs"], "dog": ["barks"]})
    for phrases in (["purrs", "barks"], ["barks", "purrs"]):
        yield world(settings, train=[["purrs"], ["barks"]], blind=[phrases])
    for row in (["cat", "dog"], ["dog", "cat"]):
        yield rows([row], [row], kinds=["cat"])


def glued_arguments() -> Iterator[Scene]:
    """Pairs of requests whose arguments spell the same, once they are joined to make a key."""
    words = " ".join("abcdefghijklmn")
    for glue in GLUE:
        yield texts(f"a{glue}b", "b", orders=[1])
        yield texts("a", f"b{glue}b", orders=[1])
        yield texts(f"a b{glue}c", "a b", orders=[1])
        yield texts("a b", f"c{glue}a b", orders=[1])
        yield Scene({"labels": ["none"], "fallback": f"x{glue}y"})
        yield Scene({"labels": ["none", "x"], "fallback": "y"})
        settings = fiction({f"x{glue}y": ["purrs"], "y": ["barks"]})
        yield Scene({"fiction": settings, "candidate": "purrs ", "kind": f"x{glue}y"})
        yield Scene({"fiction": settings, "candidate": f"purrs {glue}x", "kind": "y"})
    for before, after, n in (("", "1", 2), ("", "", 12), ("2", "", 1)):
        yield texts(f"{before}{words}{after}", f"{before}a {words}{after}", orders=[n])
    for one, other in ((1, 23), (12, 3), (2, 13)):
        yield Scene({"key": one, "count": other})
        settings = fiction({"cat": ["purrs", "meows"], "dog": ["barks", "howls"]})
        yield world(settings | {"seed": one, "stream_offset": other})
        yield world(settings | {"train_size": one, "held_out_size": other})


def same_notes_in_other_fictions() -> Iterator[Scene]:
    """`hums` is the owl's, then noise, then the dog's. No note changes, but the answers do."""
    for owner in ("owl", "noise", "dog", "noise", "owl"):
        lists = {"dog": ["barks"], "owl": ["hoots"], "cat": ["purrs"], "noise": ["drizzle"]}
        lists[owner].append("hums")
        noise = lists.pop("noise")
        yield world(
            fiction(lists, noise=noise),
            train=[["barks"], ["purrs", "hums", "hums"]],
            blind=[["hums"], ["hums", "barks"]],
            scored=[(["purrs", "hums"], "purrs, hums"), (["barks"], "hums")],
        )
