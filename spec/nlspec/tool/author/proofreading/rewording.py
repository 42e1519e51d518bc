"""The sentences that only the author can bring up to date, and those that make a claim."""

import re
from collections.abc import Iterator

from nlref.fiction import Fiction
from nlspec.tool.core.fiction_warnings import wordings

from .facts import Values
from .sentences import Sentence
from .spots import Spot

ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
IN_WORDS = {0.25: "one quarter", 0.5: "one half", 0.75: "three quarters", 1000: "one thousand"}
IN_WORDS |= {100 * count: f"{word} hundred" for count, word in enumerate(ONES, 1)}
COUNTED = {"kinds": "kinds", "filler": "filler words", "phrases of a kind": "phrases"}
NUMERAL = "|".join([*ONES, "ten"])
QUANTITY = re.compile(
    rf"\b(doubl\w+|tripl\w+|twice|hal(f|v\w+)|\w+fold|({NUMERAL}) times|perfect\w*|zero"
    rf"|({NUMERAL}|a)[- ](third|quarter|fourth|fifth|sixth|eighth|tenth)s?(?! place)"
    rf"|({NUMERAL})( \w+)? (in|out of) ({NUMERAL})|({NUMERAL}) (hundred|thousand|per ?cent)"
    r"|(first|second|third|fourth|last) (place|among))\b",
    re.IGNORECASE,
)
ORDER = r"(order|ranking)\b[^#]{0,60}#"
FIRST = rf"first|lead|best|wins|ahead|top|{ORDER}"
# For each claim that is no law, patterns that a sentence which makes it has all of.
CLAIM_WORDS = {
    "filler-keeps-content": ("filler|append|padd", "content"),
    "copy-third": ("third", "precision|balanced|copy"),
    "three-rankings": ("three (different )?(rank|ways|orders)",),
    "first-content-is-one": ("first[- ]phrase", "content"),
    "generator-unseen": ("generator", "content"),
    "bigrams-lower": ("2-gram|bigram", "repeat|drop|lower|fall|differ"),
    "sixfold": ("six ?(fold|times)",),
    "one-in-four": (r"one( \w+)? (in|out of) four|a quarter",),
    "three-fifths": ("three[- ]fifths",),
    "b-leads-tokens": (rf"(?-i:\bB\b)|per token|{ORDER}", "token[- ]level|on tokens", FIRST),
    "a-leads-entities": (rf"(?-i:\w,? A\b)|per token|{ORDER}", "entit", rf"{FIRST}|below|behind"),
    "c-leads-documents": (r"(?-i:\bC\b)", "document|fewest"),
    "d-leads-overlap": (r"(?-i:\bD\b)|learns nothing|recall side", "overlap", FIRST),
    "d-below-baseline": ("below the (token )?baseline",),
    "four-rankings": ("four (different )?(rank|ways|orders)|ranking is different",),
    "four-winners": ("first|winner", "different (system|winner)"),
    "four-baselines": ("four different baselines",),
    "entity-baseline-is-free": ("baseline", "free|honest|fairer"),
    "c-misses-long-spans": (r"(?-i:\bC\b)", "span", "phrase"),
    "order-matters": ("bag of words|reverse|word order",),
}


def sentences_that_claim(claim: str, sentences: list[Sentence]) -> list[Sentence]:
    """List the sentences that seem to make a claim."""
    patterns = [re.compile(pattern, re.IGNORECASE) for pattern in CLAIM_WORDS.get(claim, ("(?!)",))]
    return [each for each in sentences if all(x.search(each.text) for x in patterns)]


def to_reword(sentence: Sentence, words: str, why: str) -> Spot:
    """List some words of a sentence, at the line on which it starts."""
    nowhere = sentence.line, sentence.start
    return Spot(*nowhere, words, None, why, is_figure=False, until=nowhere)


def figures_in_words(
    sentences: list[Sentence], spots: dict[Sentence, list[Spot]], was: Values, right: Values
) -> Iterator[Spot]:
    """Yield the words for a quantity in each sentence whose figures change, and in the next one."""
    changed: dict[Sentence | None, list[Spot]] = {
        sentence: [x for x in own if not x.agrees and was.get(x.path) != right.get(x.path)]
        for sentence, own in spots.items()
    }
    for sentence in sentences:
        where = "its sentence" if changed.get(sentence) else "the sentence before"
        moved = changed.get(sentence) or changed.get(sentence.before)
        if moved and (found := [each[0] for each in QUANTITY.finditer(sentence.text)]):
            figures = ", ".join(dict.fromkeys(spot.printed for spot in moved))
            why = f"reword it if need be, since {where} has {figures}, which must change"
            yield to_reword(sentence, ", ".join(dict.fromkeys(found)), why)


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
