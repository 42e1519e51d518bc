"""The generators of confusable strings.

Each puts a pair of like strings wherever confusing them changes an answer.
"""

from collections.abc import Callable, Iterator
from random import Random
from unicodedata import ucd_3_2_0

from nlref import tokenize
from nlref.values import NONE
from nlspec.contract.limits import is_name, is_phrase, is_portable

from .builders import NOTES, TestInput, fiction, for_all_variants, rows, texts, world
from .spellings import MINIMAL_PAIRS, SEPARATORS, SPECIAL, Pair
from .ties import MAJORITY, tied
from .white_space import white_space

# Plain neighbours of the strings under test. They share almost no text with those strings.
P, Q, R = "zqp", "zqq", "zqv"

NUMERALS = [("1", "2"), ("9", "10"), ("0", "x"), ("x", "0")]  # which tables often keep in order

# The variants for which a test input can matter.
# Every variant meets the first test inputs of each generator anyway.
LEARNERS = ("summarize selector", "label_tokens A", "label_tokens B", "label_tokens C")
CANONICALS = ("content_ok", "score_summaries", "summarize generator")


def near_twins(rng: Random) -> Iterator[TestInput]:
    """Yield each minimal pair of spellings.py in every role."""
    yield from for_all_variants(
        [*everywhere(MINIMAL_PAIRS[0]), *confusable(MINIMAL_PAIRS[0]), *confusable(("Su", "su"))]
    )
    for pair in MINIMAL_PAIRS[1:]:
        yield from everywhere(pair)
        yield from confusable(pair)
    for pair in [*MINIMAL_PAIRS[::8], *NUMERALS]:
        yield from tied(list(reversed(usable(pair, is_name))))


def special_spellings(rng: Random) -> Iterator[TestInput]:
    """Yield the special strings in every role, two at a time, paired otherwise for each seed."""
    yield from for_all_variants([*everywhere(("null", "{0}")), *confusable(("$&", "NA"))])
    spellings = rng.sample(SPECIAL, len(SPECIAL))
    for one, other in zip(spellings[::2], [*spellings[1::2], P + Q], strict=False):
        yield from everywhere((one, other))
        yield as_noise(*usable((one, other), is_phrase))
    yield from every_character()
    yield from white_space()


def as_noise(a: str, b: str) -> TestInput:
    """Use a pair as a noise phrase and a line marker."""
    settings = fiction({"cat": [P], "dog": [Q]}, noise=[a], line_markers=[b], train_size=1)
    scored = [([Q, a, b], f"{a} {Q} {b}")]
    return world(settings, [[P, a], [Q, b, Q]], [[a, b, P], [f"{b} {a}", Q]], scored)


def everywhere(pair: Pair) -> Iterator[TestInput]:
    """Use a pair in every role.

    Where one is not allowed, as `none` is not allowed as a kind's name, a plain string is used.
    """
    yield from as_words(*pair)
    yield from as_labels(*pair)
    phrases = usable(pair, is_phrase)
    names = usable(pair, is_name)
    yield as_phrases_and_names(*phrases, *names)
    yield from as_majority(*names)
    yield from as_commonest(*phrases)
    yield from as_canonicals(*phrases)


def confusable(pair: Pair) -> Iterator[TestInput]:
    """Use one of a pair as an event phrase, which the other must not be taken for."""
    if all(is_phrase(text) for text in pair):
        yield from beside_a_non_event(*pair)


def usable(pair: Pair, allowed: Callable[[str], bool]) -> Pair:
    """Replace each of a pair that is not allowed by a plain string."""
    one, other = pair
    return one if allowed(one) else "zqy", other if allowed(other) else "zqz"


def as_words(a: str, b: str) -> Iterator[TestInput]:
    """Use a pair as words of texts and as tokens."""
    yield texts(f"{a} {P} {a}, {b}", f"{b} {P} {a} {Q} {b} {b}")
    yield texts(a, b, orders=[1])
    yield rows(
        tokens=[[a, b, a, b, b], [a, b], [b, a, P], [a, P, Q], [b, P, Q, R, R]],
        gold=[
            ["x", "x", NONE, NONE, NONE],
            ["x", NONE],
            ["x", NONE, "x"],
            ["x", "x", "x"],
            ["x"] * 5,
        ],
        predicted=[
            [NONE, NONE, "x", NONE, "x"],
            [NONE, "x"],
            [NONE, "x", "x"],
            ["x", NONE, NONE],
            ["x", "x"] + [NONE] * 3,
        ],
    ).only_where("tokens")


def as_labels(a: str, b: str) -> Iterator[TestInput]:
    """Use a pair as labels.

    All notes have the right kind or none has, so that errors cannot cancel.
    """
    yield rows([[a]], [[b]]).only_where("gold", "kinds")
    yield rows(
        gold=[[a, a, a], [P, b, NONE], [P, NONE, a, b, b], [NONE, b]],
        predicted=[[P, a, a], [P, b, b], [P, P, a, a, b], [NONE, NONE]],
        kinds=[a, b, P, a],
        fallback=a,
    )
    yield rows(
        gold=[[b], [a, NONE, P], [a], [NONE, a]],
        predicted=[[a], [b, NONE, P], [NONE], [b, a]],
        kinds=[b, a, a, a],
        fallback=b,
    )


def as_phrases_and_names(a: str, b: str, name_a: str, name_b: str) -> TestInput:
    """Use a pair as event phrases of two kinds, and as those kinds' names."""
    return world(
        fiction({"cat": [P], name_a: [a, Q], name_b: [b]}, train_size=3, held_out_size=2),
        train=[[P], [a, Q, a], [b, "north"], [b], [b, a]],
        blind=[[b], [a], [P, a, b], ["north", b, a, a], [Q, a]],
        scored=[
            ([Q, b, a, a], f"{a} {Q}"),
            ([a, b], a),
            ([b, a, "north"], f"{b}, {b}"),
            ([b], b),
            ([b], a),
        ],
    )


def beside_a_non_event(a: str, b: str) -> Iterator[TestInput]:
    """Use one of a pair as an event phrase, and the other as no event.

    First `a` is noise that training has seen. Then `b` is a line marker that it has not.
    """
    blind = [[a], [b], [P, a], [P, b], [Q, b, a]]
    yield world(
        fiction({"cat": [P], "dog": [b, Q]}, noise=[a], train_size=2),
        train=[[P], [b, Q, b], [Q, a, a, a], [P]],
        blind=blind,
        scored=[([b, a], a)],
    ).only_for("corpus", "content_ok", "score_summaries", "gold_labels", "baselines", *LEARNERS)
    yield world(
        fiction({"cat": [P], "dog": [a, Q]}, line_markers=[b], train_size=2),
        train=[[P], [a, Q, a]],
        blind=blind,
        scored=[([a, b], b), ([a, b], a)],
    ).only_for("content_ok", "score_summaries", "gold_labels", "summarize generator", *LEARNERS)


def as_majority(a: str, b: str) -> Iterator[TestInput]:
    """Use a pair as names of kinds.

    Taken together the two would be the majority. Then each is the majority alone.
    """
    settings = fiction({a: [P], b: [Q], "owl": [R]})
    scored = [([P], ""), ([Q, P, Q], ""), ([Q], ""), ([R, R, R, R], ""), ([R], ""), ([R], "")]
    for train in ([[P], [R], [R], [R], [Q], [P], [Q]], [[Q], [P], [P]]):
        yield world(settings, train, [[Q, P, R], ["north"]], scored).only_for(*MAJORITY)


def as_commonest(a: str, b: str) -> Iterator[TestInput]:
    """Use each of a pair as the phrase without which `none` would be training's commonest label."""
    settings = fiction({"cat": [P, a], "dog": [Q, b]})
    scored = [([P], ""), ([Q, Q], ""), ([Q, *["north"] * 4], "")]
    for note in ([P, a, "north"], [Q, b, "north"]):
        yield world(settings, [note], scored=scored).only_for("baselines")


def as_canonicals(a: str, b: str) -> Iterator[TestInput]:
    """Use a pair as canonicals, and if they are single words as the report word and the filler."""
    words = [text for text in (b, a) if len(tokenize(text)) == 1] or [R]
    for canonicals, word in (([a, b], words[0]), ([b, "case!"], words[-1])):
        yield world(
            fiction({"cat": [P], "dog": [Q]}, canonicals, report_word=word, filler=words),
            train=[[P], [Q]],
            blind=[[P], [Q], [Q, a], [b]],
            scored=[([P], a), ([Q], f"{b}{Q}")],
        ).only_for(*CANONICALS)


def every_character() -> Iterator[TestInput]:
    """Yield each portable character of the first blocks, and some others, in every position."""
    codes = [*range(1, 0x460), *range(0x2000, 0x2070), *range(0x3000, 0x3040)]
    codes += range(0x460, 0x20000, 331)
    # Every Python has this old version of Unicode, so all make the same list.
    assigned = [chr(code) for code in codes if ucd_3_2_0.category(chr(code)) != "Cn"]
    characters = [each for each in assigned if is_portable(each) and not each.isspace()]
    for character in [*characters[:200], "\u200b", "\u200d", "\u2060", "。"]:
        yield texts(f"{character}a{character}", "a", orders=[1])  # at the ends of a whole text
    for start in range(0, len(characters), 64):
        words = [f"{c}a{c}b{c}" for c in characters[start : start + 64]]
        plain = ["ab", "a", "b"]
        yield texts(" ".join(words), " ".join([*words[::2], *plain]).lower())
        marks = [*words, *plain]
        yield rows([marks], [[*marks[1:], marks[0]]], tokens=[marks])
        phrases = [word for word in words if is_phrase(word)]
        settings = fiction({"cat": [P, *phrases[::2]], "dog": phrases[1::2]})
        yield world(
            settings,
            train=[[phrase] for phrase in phrases],
            blind=[[P, *plain, *phrases], [phrase.lower() for phrase in phrases], phrases[1::2]],
            scored=[(phrases, " ".join(phrases[::2]).lower())],
        ).only_where(*NOTES)


def joined_lists(rng: Random) -> Iterator[TestInput]:
    """Yield lists such as [a+b, c] and [a, b+c], which are one text if the plus also joins them."""
    for separator in SEPARATORS:
        ab, bc = f"a{separator}b", f"b{separator}c"
        yield texts(f"{ab} c {ab} {bc}", f"a {bc} {ab} {bc}", orders=[2, 3])
        yield rows(
            tokens=[[ab, "c"], ["a", bc], [ab, "a", "b"], [ab, "a", "c", bc]],
            gold=[[ab, "c"], ["a", "c"], [ab, NONE, NONE], [ab, NONE, "c", NONE]],
            predicted=[["a", bc], [ab, "c"], [NONE, "a", "b"], [NONE, "a", NONE, bc]],
            kinds=["a", ab, "a", bc],
        )
        yield rows(
            [[ab], ["a"], [ab], [bc]],
            [["c"], [bc], [ab], [NONE]],
            kinds=["c", bc, ab, bc],
            fallback=bc,
        )
        yield rows([["x", NONE]], [[NONE, "x"]], tokens=[[ab, ab]]).only_where("tokens")
        if is_phrase(ab):
            yield from as_commonest(*usable((ab, bc), is_phrase))
            words = [text for text in (ab, bc) if len(tokenize(text)) == 1] or [R]
            yield world(
                fiction(
                    {"cat": [P], "dog": [Q]},
                    [ab, "a"],
                    noise=[ab, "c"],
                    line_markers=["a", bc],
                    report_word=words[-1],
                    filler=words,
                ),
                train=[[P, ab, "c"], [Q, "a", bc]],
                blind=[[P, ab, "c"], [Q, "a", bc]],
                scored=[([P, ab, "c"], f"{ab} c"), ([Q, "a", bc], f"a {bc}")],
            )
            yield world(
                fiction({bc: ["a", bc], "c": [ab, "c"], "owl": [P]}),
                train=[[P], ["a"], ["a", bc], ["c", ab], [ab, "c"], ["c", bc, bc], ["a", bc, bc]],
                blind=[
                    ["a", bc],
                    [ab, "c"],
                    ["a"],
                    [ab],
                    ["a", "b"],
                    ["a", "b", "c"],
                    [P, bc],
                    [P, ab],
                ],
                scored=[([ab, "c"], f"a {bc}"), (["a", bc], f"{ab} c"), (["a", "b"], ab)],
            )
    yield from joined_numbers()


def joined_numbers() -> Iterator[TestInput]:
    """Yield spans whose note, start, end and label give the same digits when joined."""
    for one, other in [
        ((1, 11, 11, "x"), (11, 1, 11, "x")),
        ((0, 1, 1, "1x"), (0, 1, 11, "x")),
        ((0, 1, 11, "x"), (0, 1, 1, "1x")),
        ((0, 1, 12, "x1"), (0, 11, 12, "x")),
        ((0, 2, 13, "x"), (0, 3, 12, "x")),
        ((1, 2, 3, "x"), (2, 1, 3, "x")),
    ]:
        sides = []
        for note, start, end, label in (one, other):
            side = [[NONE] * 14 for _ in range(12)]
            side[note][start : end + 1] = [label] * (end + 1 - start)
            sides.append(side)
        yield rows(sides[0], sides[1]).only_where("gold")
