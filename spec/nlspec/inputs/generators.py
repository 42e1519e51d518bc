"""The input generators. Each varies the input in one way, and gives every variant one check."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from random import Random

from nlref.fiction import Fiction
from nlspec.contract.operations import Request, Variant

from . import (
    Profile,
    history,
    lengths,
    middling,
    mixed,
    numbers,
    published,
    sequences,
    sizes,
    small,
    strings,
    ties,
)
from .answers import work_of
from .builders import TestInput
from .places import Place, places_of

LARGEST_SAMPLED = 5000  # bytes of work
DEEP_ROUNDS = 10  # each with a seed of its own

InputMaker = Callable[[Random], Iterator[TestInput]]
Requests = Callable[[Variant, Profile], Iterator[Request]]


@dataclass(frozen=True)
class InputGenerator:
    """One way to vary input. `concerns` tells whether it can vary a place."""

    name: str  # of its checks
    about: str
    requests: Requests
    concerns: Callable[[Place], bool]

    def reaches(self, variant: Variant) -> bool:
        """Tell whether this generator has any input for a variant."""
        if self.requests is every_small_input:
            return variant.operation in small.ENUMERATIONS
        return any(self.concerns(place) for place in places_of(variant.operation))


def seeds_of(profile: Profile) -> range:
    """Return the seeds of a generator's rounds: one, or more for a deep check."""
    return range(profile.seed, profile.seed + (DEEP_ROUNDS if profile.deep else 1))


@lru_cache(maxsize=16)
def inputs_of(make: InputMaker, seed: int) -> list[TestInput]:
    """Make a generator's test inputs for a seed. They are cached, since all variants share them."""
    return list(make(Random(f"{make.__name__} {seed}")))


def requests_from(make: InputMaker, variant: Variant, profile: Profile) -> Iterator[Request]:
    """Yield a variant's requests from a generator's test inputs."""
    for seed in seeds_of(profile):
        for test_input in inputs_of(make, seed):
            yield from test_input.requests(variant)


def every_small_input(variant: Variant, profile: Profile) -> Iterator[Request]:
    """Yield every request up to the bounds in small.py."""
    for test_input in small.ENUMERATIONS[variant.operation](1 if profile.deep else 0):
        yield from test_input.requests(variant)


def after_a_twin(variant: Variant, profile: Profile) -> Iterator[Request]:
    """Yield sequences of related requests, which code that keeps state gets wrong."""
    for seed in seeds_of(profile):
        once = Profile(seed)
        few = list(requests_from(history.small_inputs, variant, once))
        many = list(requests_from(history.large_inputs, variant, once))
        yield from history.after_a_twin(variant, few, many, Random(f"{variant} {seed}"))
        yield from requests_from(sequences.in_sequence, variant, once)
        for request in islice(requests_from(sequences.unseen_inputs, variant, once), 2):
            yield from sequences.growing(request)
        yield from sequences.after_its_siblings(variant, inputs_of(sequences.unseen_inputs, seed))
        yield from few[:8]  # once more, now that a cache may have lost them


def extending(variant: Variant, profile: Profile) -> Iterator[Request]:
    """Yield requests that each extend an earlier one, for code that resumes its earlier work."""
    for request in requests_from(middling.to_be_extended, variant, profile):
        yield from sequences.extensions(request)


def ties_of(variant: Variant) -> list[Request]:
    """List a variant's requests that need a tie to be broken."""
    return [
        request for test_input in ties.tied_inputs() for request in test_input.requests(variant)
    ]


def asked_again(variant: Variant, profile: Profile) -> Iterator[Request]:
    """Yield a variant's ties many times over, and then once in each order.

    One that breaks no ties gets its first random request.
    """
    requests = ties_of(variant) or [next(requests_from(mixed.mixed, variant, profile))]
    for _ in range(ties.REPEATS * len(seeds_of(profile))):
        yield from requests
    for test_input in ties.in_each_order():
        yield from test_input.requests(variant)


def is_any(place: Place) -> bool:
    return True


def is_string(place: Place) -> bool:
    return place.is_string


def is_numeric(place: Place) -> bool:
    return not place.is_string and not place.is_list


def is_a_note_or_a_candidate(place: Place) -> bool:
    return place.steps[0] in ("train", "notes", "note", "kind")


def has_a_size(place: Place) -> bool:
    """Tell whether a place can be made large. A text can, in words, and so can a whole number."""
    return place.role != "share"


def varying(
    name: str, about: str, make: InputMaker, concerns: Callable[[Place], bool]
) -> InputGenerator:
    """Make a generator from a function that yields test inputs."""
    return InputGenerator(name, about, partial(requests_from, make), concerns)


MIXED = varying("agrees-with-the-reference", "random input, plain and odd", mixed.mixed, is_any)
HISTORY = InputGenerator(
    "after-a-twin",
    "a request straight after one that differs in a single field, for each field in turn",
    after_a_twin,
    is_any,
)
AGAIN = InputGenerator(
    "asked-again", "the same request many times over, and a tie in each order", asked_again, is_any
)

# In the order in which they run, which is from the plainest input to the oddest.
GENERATORS = [
    InputGenerator(
        "every-small-input",
        "every input up to a stated size",
        every_small_input,
        is_any,
    ),
    MIXED,
    varying("near-twins", "strings that differ in one respect", strings.near_twins, is_string),
    varying(
        "special-spellings",
        "strings that other software treats specially, and every kind of white space",
        strings.special_spellings,
        is_string,
    ),
    varying(
        "joined-lists", "different lists that join to one text", strings.joined_lists, is_string
    ),
    varying(
        "overlapping-strings",
        "strings that contain or overlap each other or themselves",
        mixed.overlapping_strings,
        is_string,
    ),
    varying("near-numbers", "numbers that are nearly equal", numbers.near_numbers, is_numeric),
    varying(
        "many-coincidences",
        "a few to a few dozen items that repeat, mirror, tie and share long stretches",
        middling.many_coincidences,
        is_any,
    ),
    varying("many-items", "long lists and large counts", sizes.many_items, has_a_size),
    varying(
        "many-different",
        "many different words, labels, kinds, phrases and tied candidates",
        sizes.many_different,
        is_string,
    ),
    varying(
        "long-strings",
        "long strings, long shared stretches and large n",
        lengths.long_strings,
        is_string,
    ),
    HISTORY,
    InputGenerator(
        "extends-an-earlier", "a request that extends an earlier one", extending, has_a_size
    ),
    AGAIN,
]


def notes_in(fiction: Fiction) -> InputGenerator:
    """Make the generator of notes in the lessons' fiction, the only one that their code knows."""

    def in_the_published_fiction(random: Random) -> Iterator[TestInput]:
        return published.in_a_fiction(fiction, random)

    return InputGenerator(
        "notes-in-the-published",
        "generated notes and candidates in the published fiction",
        partial(requests_from, in_the_published_fiction),
        is_a_note_or_a_candidate,
    )


def sample_of(variant: Variant, published_notes: InputGenerator) -> list[Request]:
    """Return some hundreds of small requests from all generators, to tell mistakes apart."""
    profile = Profile()
    sample = [
        *HISTORY.requests(variant, profile),
        *ties_of(variant),
        *MIXED.requests(variant, profile),
    ]
    for generator in GENERATORS:
        if generator.reaches(variant) and generator not in (HISTORY, MIXED, AGAIN):
            requests = list(islice(generator.requests(variant, profile), 2000))
            sample += requests[:: len(requests) // 20 + 1]
    sample = [request for request in sample if work_of(request) < LARGEST_SAMPLED]
    sample += published_notes.requests(variant, profile)
    return [request for request in sample if request.variant == variant]
