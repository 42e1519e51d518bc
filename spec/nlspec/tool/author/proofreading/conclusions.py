"""Which sentences make which claim, by their words and by the figures that they are pinned to."""

from .facts import fact_at
from .pins import words_of
from .rankings import winner_of
from .sentences import Sentence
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
