"""The generated input is within the contract, is the same everywhere, and reaches every place."""

import re
import sys
import zlib
from functools import cache, reduce
from itertools import islice, pairwise

import pytest

import nlref
from nlref.fiction import from_settings
from nlspec.contract import limits
from nlspec.contract.json_values import with_value
from nlspec.contract.operations import OPERATIONS, VARIANTS, Variant
from nlspec.inputs import Profile
from nlspec.inputs.answers import answer_if_any, right_answer
from nlspec.inputs.generators import GENERATORS, HISTORY, MIXED, notes_in
from nlspec.inputs.numbers import key_with
from nlspec.inputs.places import changed, consistent, places_of, values_at
from nlspec.inputs.spellings import MINIMAL_PAIRS, SEPARATORS, SPECIAL, WHITE_SPACE_RUNS
from nlspec.tool.check.implementations.protocol import request_line
from nlspec.tool.check.laws import all_laws
from nlspec.tool.check.tables import NOT_REPLAYED, table_calls
from nlspec.tool.core.fictions import published
from nlspec.tool.core.folders import PUBLISHED, shipped_fictions
from nlspec.tool.core.pages import cases
from tests.helpers import run
from tests.measures import calls_of_law

pytestmark = pytest.mark.xdist_group("generated input")  # they share `requests`
BY_NAME = {generator.name: generator for generator in GENERATORS}


def generate(name, variant, profile):
    return list(BY_NAME[name].requests(variant, profile)) if BY_NAME[name].reaches(variant) else []


@cache
def requests(name, variant):
    return generate(name, variant, Profile())


def everything_sent(variant):
    laws = [law for law in all_laws() if variant.operation in (law.operation, *law.also_calls)]
    calls = [call for law in laws for call in calls_of_law(law.id, Profile())]
    calls += [call for case in cases() if not case.strict for call in case.calls]
    calls += [call for path in shipped_fictions() for call in table_calls(path).get(variant, [])]
    sent = [call.request for call in calls if call.request.variant == variant]
    sent += [request for name in BY_NAME for request in requests(name, variant)]
    return [*sent, *notes_in(published()).requests(variant, Profile())]


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.slow
def test_no_request_goes_beyond_the_contract(variant):
    places = [place for place in places_of(variant.operation) if place.steps[0] != "fiction"]
    notes = [place for place in places if place.is_list and "phrase" in repr(place.shape)]
    for request in everything_sent(variant):
        assert len(request_line(1, request)) <= limits.LONGEST_REQUEST
        assert limits.beyond_limits(request.arguments) == ""
        if not request.params.isascii() or b"\\" in request.params:  # the rest is plain ASCII
            assert all(map(limits.is_portable, set("".join(limits.strings_in(request.arguments)))))
        assert consistent(request) == request
        for place in notes:
            for items in values_at(request, place).values():
                phrases = [item for item in items if isinstance(item, str)]
                assert len(" ".join(phrases).split()) <= limits.MOST_TOKENS


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2**32 - 1])
def test_other_seeds_give_other_input_and_all_of_it_is_valid(seed):
    for variant in Variant("overlap"), Variant("corpus"), Variant("label_tokens", "D"):
        assert generate(MIXED.name, variant, Profile(seed)) != requests(MIXED.name, variant)
        for name in BY_NAME.keys() - {"every-small-input"}:
            assert None not in map(answer_if_any, generate(name, variant, Profile(seed)))


DIGEST = """
import hashlib, sys
from nlspec.inputs.generators import GENERATORS, Profile, Variant
variants = Variant("corpus"), Variant("marked_recall")
sent = [r for v in variants for g in GENERATORS if g.reaches(v) for r in g.requests(v, Profile())]
print(hashlib.sha256(repr(sent).encode()).hexdigest())
assert "hypothesis" not in sys.modules
"""


@pytest.mark.slow
def test_the_input_depends_neither_on_the_hash_seed_nor_on_hypothesis():
    runs = [run(sys.executable, "-c", DIGEST, PYTHONHASHSEED=seed) for seed in "12"]
    assert [done.returncode for done in runs] == [0, 0] and runs[0].stdout == runs[1].stdout


def test_an_enumeration_is_complete_and_starts_from_the_smallest():
    sent = [request.arguments for request in requests("every-small-input", Variant("overlap"))]
    pairs = {(each["candidate"], each["reference"]) for each in sent if each["n"] == 2}
    assert len(pairs) == (1 + 3 + 9 + 27 + 81) ** 2
    sizes = [len(each["candidate"] + each["reference"]) for each in sent[: 2 * len(pairs)]]
    assert sizes == sorted(sizes)


@pytest.mark.slow
def test_a_deep_check_sends_much_more():
    for name in BY_NAME:
        times = 4 if name == "every-small-input" else 9
        deep = generate(name, Variant("spans"), Profile(deep=True))
        assert len(deep) >= times * len(requests(name, Variant("spans")))


def test_a_key_can_be_made_for_any_draw():
    assert nlref.random_stream(key_with(12345, 7), 8)[7] == 12345


def test_the_strings_that_should_collide_in_well_known_hashes_do():
    hashes = [
        lambda data: reduce(lambda h, byte: 31 * h + byte, data, 0),
        lambda data: reduce(lambda h, byte: (h ^ byte) * 16777619, data, 2166136261),
        lambda data: reduce(lambda h, byte: (h * 16777619) ^ byte, data, 2166136261),
        zlib.crc32,
        lambda data: reduce(lambda h, byte: 33 * h + byte, data, 5381),
    ]
    for hashed, (one, other) in zip(hashes, MINIMAL_PAIRS[-5:], strict=True):
        assert hashed(one.encode()) % 2**32 == hashed(other.encode()) % 2**32


def has_one_of(strings):
    strings = set(strings)
    return lambda text: text != "none" and not strings.isdisjoint([text, *text.split()])


# For each generator, a test of whether a value is of the sort that it exists to send.
OF_STRINGS = {
    "near-twins": has_one_of(odd for _, odd in MINIMAL_PAIRS),
    "special-spellings": has_one_of(SPECIAL),
    "joined-lists": has_one_of(glue.join(pair) for glue in SEPARATORS for pair in ("ab", "bc")),
    "overlapping-strings": lambda text: re.search("[ab]{2}", text),
    "long-strings": lambda text: len(text) >= 40,
}
OF_LISTS = {
    "many-items": lambda items: len(items) > 1024,
    "many-different": lambda items: len(items) > 256 and len(set(map(repr, items))) > 256,
}
OF_NUMBERS = {"near-numbers": lambda number: True}


def values_sent(place, sent, is_wanted=lambda value: True):
    """Yield the first two and the last of each request's wanted values at a place."""
    for request in sent:
        found = [item for item in values_at(request, place).items() if is_wanted(item[1])]
        for path, value in found[:2] + found[2:][-1:]:
            yield request, path, value


def misreadings(place, value):
    if place.is_list:
        return [value[: len(value) // 2 + 1]]
    if place.is_string:
        return ["plain", "none"] if place.role == "label" else ["plain"]
    return [0 if value > 0.5 else 1] if place.role == "share" else [value + 1]


def answer_if_valid(request, path, value):
    other = changed(request, {path: value})
    return answer_if_any(other) if other else None


def answer_if_misread(request, path, value):
    """Code that misreads its fiction does not notice that the notes no longer fit it."""
    if path[0] != "fiction":
        return answer_if_valid(request, path, value)
    arguments = with_value(request.arguments, path, value)
    arguments["fiction"] = from_settings(arguments["fiction"])
    try:
        return OPERATIONS[request.operation].function(**arguments)
    except (LookupError, ValueError):
        return "an error"


def affects_the_answer(place, values, answer_with=answer_if_misread):
    """Tell whether the answer changes when just one of these values does."""
    for request, path, value in islice(values, 150):
        for other in misreadings(place, value):
            if answer_with(request, path, other) not in (None, right_answer(request)):
                return True
    return False


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.slow
def test_every_generator_reaches_every_place_and_the_answer_depends_on_it(variant):
    large = requests("many-items", variant) + requests("many-different", variant)
    for place in places_of(variant.operation):
        matters = affects_the_answer(place, values_sent(place, requests(MIXED.name, variant)))
        generators = OF_LISTS if place.is_list else OF_NUMBERS
        for name, is_wanted in (OF_STRINGS if place.is_string else generators).items():
            sent = large if place.is_list else requests(name, variant)
            assert any(values_sent(place, sent, is_wanted)), f"{name} does not reach {place}"
            if matters:
                values = values_sent(place, sent, is_wanted)
                assert affects_the_answer(place, values), f"{name} has no effect at {place}"


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.slow
def test_some_request_differs_from_the_one_before_at_each_place_and_little_else(variant):
    sent = [(x, set(re.findall(rb"[\w.]+", x.params))) for x in requests(HISTORY.name, variant)]
    similar = [(one, other) for (one, a), (other, b) in pairwise(sent) if len(a ^ b) <= 3]
    for place in places_of(variant.operation):
        pairs = [(a, b) for a, b in similar if values_at(a, place) != values_at(b, place)]
        assert pairs, str(place)
        values = values_sent(place, requests(MIXED.name, variant))
        if affects_the_answer(place, values, answer_if_valid):
            assert any(right_answer(a) != right_answer(b) for a, b in pairs), str(place)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.slow
def test_every_string_gets_every_kind_of_white_space(variant):
    special = requests("special-spellings", variant)
    sent = [request for request in special if re.search(rb"su|\\[nrt]", request.params)]
    for place in places_of(variant.operation):
        if place.is_string and place.steps[:2] != ("fiction", "filler"):
            texts = {text for request in sent for text in values_at(request, place).values()}
            runs = {run for text in texts for run in re.findall(r"\s+", text)}
            assert set(WHITE_SPACE_RUNS) - runs == set(), str(place)


@pytest.mark.parametrize(
    ("name", "where", "least"),
    [
        ("summarize selector", "train[].phrases[]", 2**16),
        ("summarize generator", "fiction.kinds[].phrases[]", 4096),
        ("score_summaries", "candidates[]", 2**16),
        ("label_tokens A", "train[].phrases[]", 2**16),
        ("label_tokens B", "train[].phrases[]", 2**16),
        ("label_tokens B", "notes[][]", 4096),
        ("token_accuracy", "gold[][]", 10_000),
        ("entity_scores", "gold[][]", 10_000),
        ("document_accuracy", "predicted[][]", 10_000),
        ("marked_recall", "tokens[][]", 2**16),
    ],
)
@pytest.mark.slow
def test_one_request_has_a_large_vocabulary(name, where, least):
    variant = Variant(*name.split())
    [place] = [each for each in places_of(variant.operation) if str(each) == where]
    large = [each for each in requests("many-different", variant) if len(each.params) > least]
    assert any(len(set(" ".join(values_at(x, place).values()).split())) > least for x in large)


def test_every_operation_that_the_tables_call_is_replayed():
    replayed = {variant.operation for variant in table_calls(PUBLISHED)}
    assert replayed == OPERATIONS.keys() - set(NOT_REPLAYED)
