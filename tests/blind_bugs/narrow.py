"""Faults of our own making that only a small worked case, or one input generator, can show."""

import json
import re
from functools import reduce

import nlref
from nlref.counting import matches, mean, ratio
from nlref.learning import rates
from nlref.notes import Dice
from nlref.summaries import pointed_to
from nlref.text import ngrams
from nlspec.contract.operations import Variant
from nlspec.tool.core.pages import main_rule
from nlspec.tool.core.patching import replacing

from . import made_by


def split_at_a_second_comma(text):
    return nlref.tokenize(re.sub(r"(\w,\w+),(?=\w)", r"\1 ", text))


def inner_commas_merged(text):
    return nlref.tokenize(re.sub(",+", ",", text))


def close_sides(answer, gap):
    return lambda p, r: answer(p, r) if abs(p - r) < gap * max(p, r) else nlref.balanced(p, r)


def pick_among_kinds_with_a_share(dice, items, pick=Dice.pick):
    return pick(dice, [item for item in items if getattr(item, "share", 1)])


def one_phrase_at_each_place(longest):
    def wrong(fiction, candidate):
        kind_of = fiction.kind_of | {kind.canonical: kind.name for kind in fiction.kinds}
        phrases = sorted(kind_of, key=len, reverse=longest)
        found = re.findall(f"(?=({'|'.join(map(re.escape, phrases))}))", candidate)
        return {kind_of[phrase] for phrase in found}

    return {pointed_to: wrong}


def longest_phrase_wins(fiction, candidate):
    inside = [phrase for phrase in fiction.kind_of if phrase in candidate]
    hidden = [x for x in inside if any(x != other and x in other for other in inside)]
    rest = {fiction.kind_of[phrase] for phrase in inside if phrase not in hidden}
    return rest | {kind.name for kind in fiction.kinds if kind.canonical in candidate}


def tidied_candidates(fiction, candidates, notes):
    return nlref.score_summaries(fiction, [re.sub(" +", " ", x) for x in candidates], notes)


def empty_tokens_in_bigrams(candidate, reference, n):
    if n == 1 or "  " not in candidate.strip():
        return nlref.overlap(candidate, reference, n)
    found, wanted = ngrams(candidate.split(" "), n), ngrams(nlref.tokenize(reference), n)
    hits = matches(found, wanted)
    return {"precision": ratio(hits, len(found)), "recall": ratio(hits, len(wanted))}


def doubled_space_parts_bigrams(fiction, candidates, notes):
    apart = [re.sub(r"(?<=\w)  (?=\w)", " _ ", candidate) for candidate in candidates]
    bigrams = nlref.score_summaries(fiction, apart, notes)["bigram_balanced"]
    return nlref.score_summaries(fiction, candidates, notes) | {"bigram_balanced": bigrams}


def is_inside_one_of(phrase, fiction, kind):
    [own] = [each["phrases"] for each in fiction["kinds"] if each["name"] == kind]
    is_an_event = any(phrase in each["phrases"] for each in fiction["kinds"])
    return is_an_event and any(phrase in each for each in own)


def summary_keeps_an_inner_phrase(fiction):
    drawn = nlref.corpus(fiction)
    for note in drawn["train"] + drawn["held_out"]:
        kept = [x for x in note["phrases"] if is_inside_one_of(x, fiction, note["kind"])]
        note["summary"] = ", ".join(kept)
    return drawn


def gold_marks_an_inner_phrase(fiction, note):
    kind = note["kind"]
    labels = [kind if is_inside_one_of(x, fiction, kind) else "none" for x in note["phrases"]]
    return nlref.learning.spread(note["phrases"], labels)


def with_only(name, operation, function):
    return made_by(lambda: {operation: function}, name)


def with_replaced(name, operation, replacements):
    def function(**arguments):
        with replacing(replacements):
            return getattr(nlref, operation)(**arguments)

    return with_only(name, operation, function)


# A worked case shows each of these, so that a quick check finds it.
SMALL = [
    with_only("a second comma splits a word", "tokenize", split_at_a_second_comma),
    with_only("commas in a word are merged", "tokenize", inner_commas_merged),
    with_only("one side for close sides", "balanced", close_sides(lambda p, r: p, 1e-6)),
    with_only("the mean for close sides", "balanced", close_sides(lambda *x: mean(x), 1e-2)),
    with_replaced(
        "no lender without a share", "corpus", {Dice.pick: pick_among_kinds_with_a_share}
    ),
    with_replaced(
        "the longest phrase at each place", "content_ok", one_phrase_at_each_place(longest=True)
    ),
    with_replaced(
        "the shortest phrase at each place", "content_ok", one_phrase_at_each_place(longest=False)
    ),
    with_replaced(
        "the longest phrase in a score", "score_summaries", {pointed_to: longest_phrase_wins}
    ),
    with_only("an inner phrase in the summary", "corpus", summary_keeps_an_inner_phrase),
    with_only("an inner phrase in gold", "gold_labels", gold_marks_an_inner_phrase),
    with_only("spaces tidied in a score", "score_summaries", tidied_candidates),
    with_only("a doubled space in overlap", "overlap", empty_tokens_in_bigrams),
    with_only("a doubled space in a score", "score_summaries", doubled_space_parts_bigrams),
]


class Shortcuts:
    def __init__(self):
        self.last = [], []

    def document_accuracy(self, kinds, predicted, fallback):
        """Ragged rows are reshaped when the first and the last have the mean length."""
        flat, size = [x for row in predicted for x in row], len(predicted[0])
        if len(predicted[-1]) == size and len(flat) == size * len(predicted) > 0:
            predicted = [flat[n : n + size] for n in range(0, len(flat), size)]
        return nlref.document_accuracy(kinds, predicted, fallback)

    def overlap(self, candidate, reference, n):
        """A long shared opening is skipped, and the n-grams across the cut are lost."""
        one, other = nlref.tokenize(candidate), nlref.tokenize(reference)
        shared = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), 0)
        if shared < 32 or n > shared:
            return nlref.overlap(candidate, reference, n)
        found, wanted = (ngrams(x[shared - n + 1 :], n) for x in (one, other))
        hits = shared - n + 1 + matches(found[n - 1 :], wanted[n - 1 :])
        return {
            "precision": ratio(hits, len(one) - n + 1),
            "recall": ratio(hits, len(other) - n + 1),
        }

    def spans(self, labels):
        """A row that goes on from the last is resumed, and a span across the joint is split."""
        before, found = self.last
        if not (len(before) > 5 and labels[: len(before)] == before):
            before, found = [], []
        rest = [
            [a + len(before), b + len(before), x] for a, b, x in nlref.spans(labels[len(before) :])
        ]
        self.last = labels, found + rest
        return found + rest


def with_a_shortcut(operation, only):
    def make():
        return {operation: getattr(Shortcuts(), operation)}

    return made_by(make, f"a shortcut in {operation}", only=only)


def with_kinds_as_a_set(name):
    """A cache whose key has the kinds as a set."""
    variant = Variant(*name.split())

    def make():
        kept = {}

        def cached(fiction, **others):
            key = json.dumps([fiction | {"kinds": sorted(map(str, fiction["kinds"]))}, others])
            return kept.setdefault(key, getattr(nlref, variant.operation)(fiction, **others))

        return {variant.operation: cached}

    return made_by(make, f"kinds as a set in {name}", only=f"{main_rule(variant)}/after-a-twin")


def with_a_rolling_hash(base, least_n, numbering):
    """N-grams that are packed by a rolling hash with a small base."""

    def rolled(numbers):
        return reduce(lambda key, number: (key * base + number) % (2**61 - 1), numbers, 0)

    def overlap(candidate, reference, n):
        if n < least_n:
            return nlref.overlap(candidate, reference, n)
        texts = [nlref.tokenize(candidate), nlref.tokenize(reference)]
        met = dict.fromkeys(
            texts[1] + texts[0] if "reference" in numbering else texts[0] + texts[1]
        )
        ids = {word: number for number, word in enumerate(met, 1)}
        if "letters" in numbering:
            ids = {word: ord(word) if len(word) == 1 else 10**9 * ids[word] ** 5 for word in ids}
        found, wanted = (
            [rolled(ids[x] for x in text[i : i + n]) for i in range(len(text) - n + 1)]
            for text in texts
        )
        hits = matches(found, wanted)
        return {"precision": ratio(hits, len(found)), "recall": ratio(hits, len(wanted))}

    name = f"a rolling hash of base {base} from n = {least_n}, {numbering}"
    return made_by(lambda: {"overlap": overlap}, name, only="NL60.smaller-count/many-different")


def stops_at_a_blank_line():
    return {"tokenize": lambda text: nlref.tokenize(re.split(r"(?<=\w)\n\n(?=\w)", text)[0])}


def with_a_table_of_words(size, wraps):
    """System B keeps its counts in a table that either wraps round or takes no more words."""

    def rates_by_slot(occurrences, rates=rates):
        occurrences = list(occurrences)
        numbers = {word: number for number, word in enumerate(dict(occurrences))}
        slots = {word: n % size for word, n in numbers.items() if wraps or n < size}
        by_slot = rates((slots[word], marked) for word, marked in occurrences if word in slots)
        return {word: by_slot[slot] for word, slot in slots.items()}

    def label_tokens(**arguments):
        with replacing({rates: rates_by_slot}):
            return nlref.label_tokens(**arguments)

    name = f"a table of {size} words that {'wraps round' if wraps else 'fills up'}"
    only = "NL72.b-marks-words/many-different"
    return made_by(lambda: {"label_tokens": label_tokens}, name, only=only)


# The one check that each names shows it.
GENERATED = [
    made_by(stops_at_a_blank_line, only="NL59.white-space/special-spellings"),
    with_a_table_of_words(4096, wraps=False),
    with_a_table_of_words(2**16, wraps=True),
    with_a_shortcut("document_accuracy", "NL68.accuracy/many-coincidences"),
    with_a_shortcut("overlap", "NL60.smaller-count/many-coincidences"),
    with_a_shortcut("spans", "NL67.maximal-run/extends-an-earlier"),
    *map(
        with_kinds_as_a_set,
        ["corpus", "summarize generator", "label_tokens B", "label_tokens D", "baselines"],
    ),
    *(
        with_a_rolling_hash(base, least_n, numbering)
        for base in (31, 131, 257)
        for least_n in (2, 3)
        for numbering in ("candidate first", "reference first", "by its letters")
    ),
]
