"""The generated input: within the contract, the same everywhere, and reaching every place."""

import re
import sys
import zlib
from functools import cache
from itertools import islice, pairwise

import pytest

import nlref
from nlref.fiction import from_settings
from nlspec.contract import limits
from nlspec.contract.json_values import with_value
from nlspec.contract.operations import OPERATIONS, VARIANTS
from nlspec.inputs import Profile
from nlspec.inputs.answers import answer_if_any, right_answer
from nlspec.inputs.generators import GENERATORS, HISTORY, MIXED
from nlspec.inputs.numbers import key_with
from nlspec.inputs.places import changed, consistent, places_of, values_at
from nlspec.inputs.spellings import MINIMAL_PAIRS, SEPARATORS, SPECIAL, WHITE_SPACE_RUNS
from nlspec.tool.check.generated import published_notes
from nlspec.tool.check.implementations.protocol import request_line
from nlspec.tool.check.laws import all_laws, reference_calls
from nlspec.tool.check.tables import NOT_REPLAYED, table_calls
from nlspec.tool.core.folders import PUBLISHED, shipped_fictions
from nlspec.tool.core.pages import cases
from tests.helpers import ROOT, run

pytestmark = pytest.mark.xdist_group("generated input")  # they share `requests`
BY_NAME = {family.name: family for family in GENERATORS}


@cache
def requests(family, variant):
    return (
        list(BY_NAME[family].requests(variant, Profile()))
        if BY_NAME[family].reaches(variant)
        else []
    )


def require_within_the_contract(request):
    line = request_line(1, request)
    assert len(line) <= limits.LONGEST_REQUEST
    text = line.decode()
    if not text.isascii() or "\\" in text:
        characters = set("".join(limits.strings_in(request.arguments)))
        assert all(limits.is_portable(character) for character in characters), text[:200]
    if len(line) < 2000:  # too short to pass any other limit
        return
    for place in places_of(request.operation):
        for value in values_at(request, place).values():
            if place.is_string:
                assert len(value) <= limits.LONGEST_STRING
                assert len(value.split()) <= limits.MOST_TOKENS
            elif place.is_list:
                assert len(value) <= most_items(place)
                if (
                    place.steps[0] != "fiction"
                    and value
                    and isinstance(value[0], str)
                    and "phrase" in repr(place.shape)
                ):
                    assert len(" ".join(value).split()) <= limits.MOST_TOKENS


def most_items(place):
    if place.steps == ("fiction", "kinds"):
        return limits.MOST_KINDS
    if place.steps[0] == "fiction":
        return limits.MOST_PHRASES
    is_one_note = len(place.steps) > 1 or place.steps == ("labels",)
    return limits.MOST_TOKENS if is_one_note else limits.MOST_NOTES


@cache
def calls_of_law(law_id):
    return reference_calls(law_id, Profile())


def calls_of_laws_and_replays(variant):
    laws = [law for law in all_laws() if variant.operation in (law.operation, *law.also_calls)]
    calls = [call for law in laws for call in calls_of_law(law.id)]
    calls += [call for path in shipped_fictions() for call in table_calls(path).get(variant, [])]
    return [call for call in calls if call.request.variant == variant]


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.slow
def test_no_request_goes_beyond_the_contract(variant):
    worked = [call.request for case in cases() if not case.strict for call in case.calls]
    sent = [request for request in worked if request.variant == variant]
    sent += [request for family in BY_NAME for request in requests(family, variant)]
    sent += published_notes().requests(variant, Profile())
    sent += [call.request for call in calls_of_laws_and_replays(variant)]
    for request in sent:
        require_within_the_contract(request)
        assert consistent(request) == request
        arguments = request.arguments
        assert max(arguments.get("n", 0), arguments.get("count", 0)) <= limits.LARGEST_COUNT
        if "fiction" in arguments:
            sizes = arguments["fiction"]["train_size"], arguments["fiction"]["held_out_size"]
            assert sum(sizes) <= limits.MOST_NOTES


def test_the_contract_states_the_limits():
    table = (ROOT / "docs/contract.md").read_text("utf-8").partition("## Limits")[2]
    stated = [int(n.replace(",", "")) for n in re.findall(r"\| ([\d,]+) \|$", table, re.MULTILINE)]
    assert stated == [
        value for name, value in vars(limits).items() if name.isupper() and name != "NONE"
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2**32 - 1])
def test_other_seeds_give_other_input_and_all_of_it_has_an_answer(seed):
    for variant in [
        OPERATIONS[name].variants[-1] for name in ("overlap", "corpus", "label_tokens")
    ]:
        other = list(MIXED.requests(variant, Profile(seed)))
        assert other != requests(MIXED.name, variant)
        for family in GENERATORS[1:]:
            for request in (
                family.requests(variant, Profile(seed)) if family.reaches(variant) else ()
            ):
                assert answer_if_any(request) is not None


DIGEST = """
import hashlib
from nlspec.inputs.generators import GENERATORS
from nlspec.inputs import Profile
from nlspec.contract.operations import OPERATIONS
variants = [OPERATIONS[name].variants[0] for name in ("corpus", "marked_recall")]
sent = [r for v in variants for a in GENERATORS if a.reaches(v) for r in a.requests(v, Profile())]
print(hashlib.sha256(repr(sent).encode()).hexdigest())
"""


@pytest.mark.slow
def test_the_input_owes_nothing_to_the_process_or_to_hypothesis():
    script = DIGEST + "import sys; assert 'hypothesis' not in sys.modules"
    runs = [run(sys.executable, "-c", script, PYTHONHASHSEED=seed) for seed in "12"]
    assert [done.returncode for done in runs] == [0, 0] and runs[0].stdout == runs[1].stdout


def test_an_enumeration_is_complete_and_goes_from_the_smallest():
    sent = requests("every-small-input", OPERATIONS["overlap"].variants[0])
    pairs = {
        (r.arguments["candidate"], r.arguments["reference"]) for r in sent if r.arguments["n"] == 2
    }
    assert len(pairs) == (1 + 3 + 9 + 27 + 81) ** 2
    sizes = [
        len(r.arguments["candidate"] + r.arguments["reference"]) for r in sent[: 2 * len(pairs)]
    ]
    assert sizes == sorted(sizes)


@pytest.mark.slow
def test_a_deep_run_goes_much_further():
    variant = OPERATIONS["spans"].variants[0]
    for family in GENERATORS:
        if family.reaches(variant):
            deep = sum(1 for _ in family.requests(variant, Profile(deep=True)))
            assert deep >= (4 if family is GENERATORS[0] else 9) * len(
                requests(family.name, variant)
            )


def test_a_key_can_be_made_for_any_draw():
    assert nlref.random_stream(key_with(12345, 7), 8)[7] == 12345


def test_the_hash_twins_do_collide():
    def folded(text, start, step):
        value = start
        for byte in text.encode():
            value = step(value, byte) % 2**32
        return value

    hashes = [
        lambda text: folded(text, 0, lambda h, b: 31 * h + b),
        lambda text: folded(text, 2166136261, lambda h, b: (h ^ b) * 16777619),
        lambda text: folded(text, 2166136261, lambda h, b: (h * 16777619) ^ b),
        lambda text: zlib.crc32(text.encode()),
        lambda text: folded(text, 5381, lambda h, b: 33 * h + b),
    ]
    for hashed, (one, other) in zip(hashes, MINIMAL_PAIRS[-5:], strict=True):
        assert hashed(one) == hashed(other)


# Every family at every place. For each family of strings: is this value one of its own?

ODD_HALVES = {odd for _, odd in MINIMAL_PAIRS}
JOINED = {f"{a}{separator}{b}" for separator in SEPARATORS for a, b in ("ab", "bc")}
STRING_FAMILIES = {
    "near-twins": lambda text: text in ODD_HALVES or not ODD_HALVES.isdisjoint(text.split()),
    "special-spellings": lambda text: (
        text != "none" and not {text, *text.split()}.isdisjoint(SPECIAL)
    ),
    "joined-lists": lambda text: text in JOINED or not JOINED.isdisjoint(text.split()),
    "overlapping-strings": lambda text: bool(re.search("[ab]{2}", text)),
    "long-strings": lambda text: len(text) >= 40,
}


def misreadings(place, value):
    if place.is_list:
        return [value[: len(value) // 2 + 1]]
    if place.is_string:
        return ["plain", "none"] if place.role == "label" else ["plain"]
    return [0 if value > 0.5 else 1] if place.role == "share" else [value + 1]


def answer_on_misreading(request, path, value):
    """A target that misreads its fiction does not notice that the notes no longer fit it."""
    if path[0] != "fiction":
        other = changed(request, {path: value})
        return answer_if_any(other) if other else None
    arguments = with_value(request.arguments, path, value)
    arguments["fiction"] = from_settings(arguments["fiction"])
    try:
        return OPERATIONS[request.operation].function(**arguments)
    except (LookupError, ValueError):
        return "an error"


def found_at(place, sent, is_of_the_family):
    for request in sent:
        found = [item for item in values_at(request, place).items() if is_of_the_family(item[1])]
        for path, value in found[:2] + found[2:][-1:]:
            yield request, path, value


def decides(place, found):
    """Does the answer change when just one of these values does?"""
    for request, path, value in islice(found, 150):
        for other in misreadings(place, value):
            if answer_on_misreading(request, path, other) not in (None, right_answer(request)):
                return True
    return False


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.slow
def test_every_family_reaches_every_place_and_the_answer_depends_on_it(variant):
    empty, idle = [], []
    plain = requests(MIXED.name, variant)
    large = requests("many-items", variant) + requests("many-different", variant)
    for place in places_of(variant.operation):
        if place.is_string:
            families = {
                name: (requests(name, variant), own) for name, own in STRING_FAMILIES.items()
            }
        elif place.is_list:
            families = {
                "many items": (large, lambda items: len(items) > 1024),
                "many different": (
                    large,
                    lambda items: len(items) > 256 and len(set(map(repr, items))) > 256,
                ),
            }
        else:
            families = {"near-numbers": (requests("near-numbers", variant), lambda number: True)}
        matters = decides(place, found_at(place, plain, lambda value: True))
        for name, (sent, own) in families.items():
            if not any(found_at(place, sent, own)):
                empty.append(f"{name} at {place}")
            elif matters and not decides(place, found_at(place, sent, own)):
                idle.append(f"{name} at {place}")

        pairs = [
            (a, b) for a, b in near_twins(variant) if values_at(a, place) != values_at(b, place)
        ]
        if not pairs:
            empty.append(f"history at {place}")
        elif matters_validly(place, plain) and all(
            right_answer(one) == right_answer(other) for one, other in pairs
        ):
            idle.append(f"history at {place}")
    assert not empty + idle, f"not reached: {empty}; no part in the answer: {idle}"


def matters_validly(place, sent):
    """A twin must itself be a request that has an answer."""
    for request, path, value in islice(found_at(place, sent, lambda value: True), 150):
        other = changed(request, {path: misreadings(place, value)[0]})
        if other and answer_if_any(other) not in (None, right_answer(request)):
            return True
    return False


@cache
def near_twins(variant):
    """The requests in a row that have nearly all their words and numbers in common."""
    sent = [
        (r, set(re.findall(rb"[\w.]+", request_line(1, r))))
        for r in requests(HISTORY.name, variant)
    ]
    return [(one, other) for (one, a), (other, b) in pairwise(sent) if len(a ^ b) <= 3]


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.slow
def test_every_string_gets_every_kind_of_white_space_before_between_and_after_words(variant):
    sent = [
        r for r in requests("special-spellings", variant) if re.search(rb"su|\\[nrt]", r.params)
    ]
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
    [variant] = [each for each in VARIANTS if str(each) == name]
    [place] = [each for each in places_of(variant.operation) if str(each) == where]
    large = [
        request for request in requests("many-different", variant) if len(request.params) > least
    ]
    assert any(len(set(" ".join(values_at(x, place).values()).split())) > least for x in large)


def test_every_operation_that_the_tables_call_is_replayed():
    assert {variant.operation for variant in table_calls(PUBLISHED)} == OPERATIONS.keys() - set(
        NOT_REPLAYED
    )
