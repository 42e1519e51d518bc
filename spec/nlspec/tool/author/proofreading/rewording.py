"""The sentences that only the author can bring up to date, and the claims that they make."""

import re
from collections.abc import Collection, Iterator

from nlref.fiction import Fiction
from nlspec.lessons.ranking import level
from nlspec.tool.author.examples import COMMONEST
from nlspec.tool.core.fiction_problems import wordings

from .facts import Values, fact_at
from .pins import words_of
from .rankings import winner_of
from .sentences import Sentence, to_reword
from .spots import Spot
from .words import cues_in

LEADS = "lead|first|best|win|ahead"
# For each claim that is no law, what a sentence which makes it has all of. Each is the start of
# some words, or the name of a topic in words.py. A bar stands between choices.
KEYWORDS = {
    "filler-keeps-content": ("filler", "content"),
    "copy-third": ("copy", "third"),
    "three-rankings": ("three rank|three different rank|three ways|three different ways",),
    "first-content-is-one": ("first phrase", "content"),
    "generator-unseen": ("generator", "content"),
    "bigrams-lower": ("bigram", "lower|drop|fall"),
    "sixfold": ("sixfold|six fold|six times",),
    "one-in-four": ("selector", "in four|out of four|a quarter"),
    "three-fifths": ("three fifths",),
    "b-leads-tokens": ("B", "token", LEADS),
    "a-leads-entities": ("A", "entity", LEADS),
    "c-leads-documents": ("C", "document|fewest"),
    "d-leads-overlap": ("D", "overlap", LEADS),
    "d-below-baseline": ("D", "below", "baseline"),
    "four-rankings": ("four rank|four different rank|four ways|four different ways",),
    "four-winners": (LEADS, "different system|different winner"),
    "four-baselines": ("four baselines|four different baselines",),
    "entity-baseline-is-free": ("entity", "baseline", "D|free"),
    "c-misses-long-spans": ("C", "span", "phrase"),
    "order-matters": ("bag of words|reverse|word order",),
}

ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
IN_WORDS = {0.25: "one quarter", 0.5: "one half", 0.75: "three quarters", 1000: "one thousand"}
IN_WORDS |= {100 * count: f"{word} hundred" for count, word in enumerate(ONES, 1)}
COUNTED = {"kinds": "kinds", "filler": "filler words", "phrases of a kind": "phrases"}
NUMERAL = "|".join([*ONES, "ten"])
QUANTITY = re.compile(
    rf"\b(doubl\w+|tripl\w+|twice|hal(f|v\w+)|\w+fold|({NUMERAL}) times|perfect\w*|zero"
    rf"|({NUMERAL}|a)[- ](third|quarter|fourth|fifth|sixth|eighth|tenth)s?(?! place)"
    rf"|({NUMERAL})( \w+)? (in|out of) ({NUMERAL})|({NUMERAL}) (hundred|thousand|per ?cent))\b",
    re.IGNORECASE,
)
PLACE = re.compile(r"\b(first|second|third|fourth|last) (place|among)\b", re.IGNORECASE)
MOST_COMMON = re.compile(r"\b(most (frequent|common)|commonest|majority)", re.IGNORECASE)


def topics_of(spot: Spot) -> list[str]:
    """Name what a figure is about. A ranking says who leads on its metric."""
    if spot.path[:1] == ("printed_rankings",):
        return [winner_of(spot.printed), "lead", spot.path[1]]
    facts = [fact_at(path) for path in (spot.path, *spot.alike)]
    return [topic for fact in facts if fact for topic in fact.topics]


def has(words: str, keyword: str) -> bool:
    """Tell whether one of a keyword's choices is among some words."""
    return any(f" {choice}" in f" {words}" for choice in keyword.split("|"))


def claims_made(sentence: Sentence, spots: list[Spot]) -> list[str]:
    """List the claims that a sentence seems to make. `spots` are those of its figures."""
    topics = [cue.topic for cue in cues_in(sentence.text)]
    topics += [topic for spot in spots for topic in topics_of(spot)]
    words = " , ".join([words_of(sentence.text), *topics])
    return [name for name, all_of in KEYWORDS.items() if all(has(words, x) for x in all_of)]


def figures_in_words(
    sentences: dict[Sentence, list[Spot]], was: Values, right: Values, holding: Collection[str]
) -> Iterator[Spot]:
    """Yield the words for a quantity in each sentence whose figures change, and in the next one.

    Words that state a claim which is `holding` are still true, and so is a place if no lead turned.
    """
    changed: dict[Sentence | None, list[Spot]] = {
        sentence: [x for x in own if not x.agrees and was.get(x.path) != right.get(x.path)]
        for sentence, own in sentences.items()
    }
    leads = [path for path in was if path[0] == "margin"]
    has_turned = any((level(was[path]) > 0) != (level(right.get(path, 0)) > 0) for path in leads)
    patterns = [QUANTITY, PLACE] if has_turned else [QUANTITY]
    for sentence, own in sentences.items():
        if not (moved := changed[sentence] or changed.get(sentence.before)):
            continue
        true = [x for name in claims_made(sentence, own) if name in holding for x in KEYWORDS[name]]
        found = [each[0] for pattern in patterns for each in pattern.finditer(sentence.text)]
        if found := [x for x in found if not any(has(words_of(x), keyword) for keyword in true)]:
            moves = (f"{spot.printed} becomes {spot.expected or 'unknown'}" for spot in moved)
            why = ", ".join(dict.fromkeys(moves))
            yield to_reword(sentence, ", ".join(dict.fromkeys(found)), why, is_doubt=True)


def commonest_spots(sentences: list[Sentence], was: Values, right: Values) -> Iterator[Spot]:
    """Yield each sentence that calls a label or a kind the commonest, once another is."""
    for metric, what in COMMONEST.items():
        old, new = was["dumbest", metric], right["dumbest", metric]
        for sentence in sentences if old != new else []:
            is_named = f" {words_of(old)} " in f" {words_of(sentence.text)} "
            if is_named and MOST_COMMON.search(sentence.text):
                yield to_reword(sentence, old, f"the commonest {what} is now {new!r}")


def outdated_words(was: Values, right: Values, old: Fiction, new: Fiction) -> dict[str, str]:
    """Return each setting in words, and each phrase, that a new fiction changes, and why."""
    doubts = {}
    for path, value in was.items():
        if path[0] == "fiction" and right.get(path) != value:
            now = right.get(path, "not one number")
            why = f"it may be {'.'.join(path[1:])}, which is now {now}"
            if value in IN_WORDS:
                doubts[IN_WORDS[value]] = why
            elif path[1] in COUNTED and value <= len(ONES):
                doubts[f"{ONES[value - 1]} {COUNTED[path[1]]}"] = why
    kept = {wording.text for wording in wordings(new)}
    for wording in wordings(old):
        if wording.text not in kept and " " in wording.text:
            doubts[wording.text] = "the fiction no longer has this phrase"
    return doubts


def outdated_spots(sentences: list[Sentence], doubts: dict[str, str]) -> Iterator[Spot]:
    """Yield the outdated words of each sentence."""
    if doubts:
        pattern = re.compile(rf"\b({'|'.join(map(re.escape, doubts))})\b")
        for sentence in sentences:
            for words in dict.fromkeys(pattern.findall(sentence.text)):
                yield to_reword(sentence, words, doubts[words])
