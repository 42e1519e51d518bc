"""A batch of wrong implementations, model-written from the contract and the reference alone."""

import json
import re
import string
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import accumulate, groupby

import numpy as np

import nlref
from nlref import learning, metrics, systems
from nlref import notes as drawing
from nlref.counting import commonest, matches, mean, ratio
from nlref.text import ngrams
from nlref.validity import checked

from . import made_by

NONE = "none"
KEYS = 2**32
WRONG = []


def register(sort, name, idea, operation, witness, stateful=False):
    """Enter a function, or with `stateful` a factory of one, as a wrong operation."""

    def enter(function):
        calls = witness if isinstance(witness, list) else [witness]

        def make():
            return {operation: function() if stateful else function}

        calls = [(operation, json.loads(json.dumps(call))) for call in calls]
        WRONG.append(made_by(make, name, idea=f"{idea} ({sort})", witness=calls))
        return function

    return enter


def everyday(*args, **options):
    return register("everyday", *args, **options)


def subtle(*args, **options):
    return register("subtle", *args, **options)


# Material for the witnesses.

DRIP, WET, DIAL, SEAL, DOG = "pipe drips", "wet floor", "dial stuck", "seal cut", "dog barks"
LEAK = {"name": "leak", "share": 0.5, "canonical": "water loss", "phrases": [DRIP, WET]}
METER = {"name": "meter", "share": 0.3, "canonical": "gauge fault", "phrases": [DIAL]}
THEFT = {"name": "theft", "share": 0.2, "canonical": "tampering", "phrases": [SEAL, "lock gone"]}
CHANCES = {"second_phrase": 0.5, "borrowed_phrase": 0.4, "noise": 0.5, "line_marker": 0.5}
THRESHOLDS = {"selector": 0.5, "phrase": 0.5, "token": 0.5}


def world(**changes):
    return {
        "seed": 7,
        "stream_offset": 100,
        "train_size": 12,
        "held_out_size": 6,
        "report_word": "reported",
        "filler": ["well"],
        "noise": [DOG, "light rain"],
        "line_markers": ["line one", "line two"],
        "chances": CHANCES,
        "thresholds": THRESHOLDS,
        "kinds": [LEAK, METER, THEFT],
    } | changes


WORLD = world()


def note_of(kind, *phrases, fiction=WORLD):
    return drawing.make_note(checked(fiction), kind, list(phrases))


def procedure_call(procedure, train, notes, fiction=WORLD):
    return {"fiction": fiction, "procedure": procedure, "train": train, "notes": notes}


def system_call(system, train, notes, fiction=WORLD):
    return {"fiction": fiction, "system": system, "train": train, "notes": notes}


# Parts that are right.


def shares(hits, found, wanted):
    return {"precision": ratio(hits, found), "recall": ratio(hits, wanted)}


def gram_scores(found, wanted):
    return shares(matches(found, wanted), len(found), len(wanted))


def set_scores(found, wanted):
    scores = shares(len(found & wanted), len(found), len(wanted))
    return scores | {"balanced": nlref.balanced(**scores)}


def advance(state, count):
    outputs = []
    for _ in range(count):
        state = (state * 1664525 + 1013904223) % KEYS
        outputs.append(state)
    return outputs


def split(fiction, notes):
    return {"train": notes[: fiction.train_size], "held_out": notes[fiction.train_size :]}


def drawn(fiction, dice=drawing.Dice, draw=drawing.draw_note):
    numbers = range(fiction.train_size + fiction.held_out_size)
    return split(fiction, [draw(fiction, dice(drawing.draws(fiction, i))) for i in numbers])


def selected(notes, learned, threshold):
    return [
        ", ".join([p for p in phrases if learned.get(p, 0) > threshold] or phrases[:1])
        for phrases in notes
    ]


def reported(fiction, kinds):
    return [f"{fiction.kind_named[kind].canonical} {fiction.report_word}" for kind in kinds]


def word_rows(fiction, train, notes, keep):
    kinds = systems.predicted_kinds(fiction, train, notes)
    return [
        [kind if keep(word) else NONE for word in nlref.tokenize(", ".join(phrases))]
        for phrases, kind in zip(notes, kinds, strict=True)
    ]


def token_baseline(fiction, held_out, label):
    return mean([g == label for note in held_out for g in nlref.gold_labels(fiction, note)])


# Everyday bugs.


@everyday(
    "strips-all-punctuation",
    "All punctuation is stripped from a word's ends, not commas alone.",
    "tokenize",
    {"text": "Pipe drips."},
)
def _(text):
    return [t for piece in text.lower().split() if (t := piece.strip(string.punctuation))]


@everyday(
    "filters-before-stripping",
    "Empty pieces are dropped before commas are stripped, so a lone comma leaves an empty token.",
    "tokenize",
    {"text": "a , b"},
)
def _(text):
    return [piece.strip(",") for piece in re.split(r"\s+", text.lower()) if piece]


@everyday(
    "each-side-counts-membership",
    "Each side counts its n-grams that occur anywhere in the other, with no clipping.",
    "overlap",
    {"candidate": "a a b", "reference": "a c", "n": 1},
)
def _(candidate, reference, n):
    found, wanted = (ngrams(nlref.tokenize(text), n) for text in (candidate, reference))
    both = set(found) & set(wanted)
    return {
        "precision": ratio(sum(gram in both for gram in found), len(found)),
        "recall": ratio(sum(gram in both for gram in wanted), len(wanted)),
    }


@everyday(
    "divides-by-token-count",
    "Matched n-grams are divided by the number of tokens, not of n-grams.",
    "overlap",
    {"candidate": "a b c", "reference": "a b", "n": 2},
)
def _(candidate, reference, n):
    found, wanted = nlref.tokenize(candidate), nlref.tokenize(reference)
    return shares(matches(ngrams(found, n), ngrams(wanted, n)), len(found), len(wanted))


@everyday(
    "balanced-rounded-for-display",
    "The balanced form is rounded to four places, as for a printed table.",
    "balanced",
    {"precision": 0.5, "recall": 1.0},
)
def _(precision, recall):
    return round(nlref.balanced(precision, recall), 4)


@everyday(
    "emits-before-stepping",
    "The state is emitted before it is stepped, so the stream starts with the scrambled key.",
    "random_stream",
    {"key": 5, "count": 3},
)
def _(key, count):
    state = drawing.scramble(key)
    return [state, *advance(state, count)][:count]


@everyday(
    "scramble-masked-only-at-end",
    "The scramble is reduced to 32 bits only at its end, so high bits leak through the shifts.",
    "random_stream",
    {"key": 5, "count": 3},
)
def _(key, count):
    key = (key ^ (key >> 16)) * 2246822507
    key = (key ^ (key >> 13)) * 3266489909
    return advance((key ^ (key >> 16)) % KEYS, count)


@everyday(
    "held-out-numbers-restart",
    "Held-out notes are numbered from zero again, so they repeat the training notes.",
    "corpus",
    {"fiction": WORLD},
)
def _(fiction):
    f = checked(fiction)

    def some(size):
        return [drawing.draw_note(f, drawing.Dice(drawing.draws(f, i))) for i in range(size)]

    return {"train": some(f.train_size), "held_out": some(f.held_out_size)}


@everyday(
    "pick-rounds-the-index",
    "A pick rounds draw times the last index instead of flooring draw times the length.",
    "corpus",
    {"fiction": world(train_size=40)},
)
def _(fiction):
    class Dice(drawing.Dice):
        def pick(self, items):
            return items[round(next(self.draws) * (len(items) - 1))]

    return drawn(checked(fiction), Dice)


@everyday(
    "summary-in-fiction-order",
    "The summary filters the kind's phrase list by the note, not the note by the kind's list.",
    "corpus",
    {"fiction": WORLD},
)
def _(fiction):
    def draw(f, dice):
        note = drawing.draw_note(f, dice)
        own = [p for p in f.kind_named[note["kind"]].phrases if p in note["phrases"]]
        return note | {"summary": ", ".join(own)}

    return drawn(checked(fiction), draw=draw)


@everyday(
    "rival-canonicals-unchecked",
    "Other kinds are looked for by their phrases only, and not by their canonicals.",
    "content_ok",
    {"fiction": WORLD, "candidate": "pipe drips, gauge fault", "kind": "leak"},
)
def _(fiction, candidate, kind):
    f = checked(fiction)
    own = f.kind_named[kind]
    rival = any(p in candidate for p, name in f.kind_of.items() if name != kind)
    return not rival and any(p in candidate for p in [own.canonical, *own.phrases])


@everyday(
    "content-accepts-silence",
    "A subset test replaces equality, so a candidate that reports no kind passes.",
    "content_ok",
    {"fiction": WORLD, "candidate": DOG, "kind": "leak"},
)
def _(fiction, candidate, kind):
    return nlref.summaries.pointed_to(checked(fiction), candidate) <= {kind}


@everyday(
    "selector-falls-back-to-copy",
    "When the selector keeps nothing it returns the whole note, not its first phrase.",
    "summarize",
    procedure_call("selector", [note_of("leak", DRIP)], [[DIAL, DOG]]),
)
def _(fiction, procedure, train, notes):
    f = checked(fiction)
    if procedure != "selector":
        return nlref.summarize(f, procedure, train, notes)
    learned = learning.phrase_rates(f, train)
    return [
        ", ".join([p for p in phrases if learned.get(p, 0) > f.thresholds.selector] or phrases)
        for phrases in notes
    ]


@everyday(
    "generator-lets-noise-vote",
    "The generator learns votes for every phrase, and not for event phrases alone.",
    "summarize",
    procedure_call("generator", [note_of("meter", DIAL, DOG)], [[DOG]]),
)
def _(fiction, procedure, train, notes):
    f = checked(fiction)
    if procedure != "generator":
        return nlref.summarize(f, procedure, train, notes)
    votes = defaultdict(Counter)
    for note in train:
        for phrase in note["phrases"]:
            votes[phrase][note["kind"]] += 1
    return reported(f, [learning.voted_kind(votes, row, f.kinds[0].name) for row in notes])


@everyday(
    "bigram-balanced-per-note",
    "The bigram score is the mean of each note's balanced form, not the balanced form of means.",
    "score_summaries",
    {
        "fiction": WORLD,
        "candidates": [f"{DRIP}, {DOG}", DRIP],
        "notes": [note_of("leak", DRIP, DOG), note_of("leak", DRIP, WET)],
    },
)
def _(fiction, candidates, notes):
    each = [
        nlref.balanced(**nlref.overlap(candidate, note["summary"], 2))
        for candidate, note in zip(candidates, notes, strict=True)
    ]
    return nlref.score_summaries(fiction, candidates, notes) | {"bigram_balanced": mean(each)}


@everyday(
    "length-splits-on-one-space",
    "Length counts the pieces between single spaces instead of tokens.",
    "score_summaries",
    {"fiction": WORLD, "candidates": [""], "notes": [note_of("leak", DRIP)]},
)
def _(fiction, candidates, notes):
    length = mean([len(candidate.split(" ")) for candidate in candidates])
    return nlref.score_summaries(fiction, candidates, notes) | {"length": length}


@everyday(
    "gold-marks-borrowed-as-own",
    "Every event phrase gets the note's kind, even one borrowed from another kind.",
    "gold_labels",
    {"fiction": WORLD, "note": note_of("leak", DRIP, DIAL)},
)
def _(fiction, note):
    known = checked(fiction).kind_of
    labels = [note["kind"] if phrase in known else NONE for phrase in note["phrases"]]
    return learning.spread(note["phrases"], labels)


@everyday(
    "system-a-reads-selector-threshold",
    "System A reads lesson 1's selector threshold instead of the phrase threshold.",
    "label_tokens",
    system_call(
        "A",
        [note_of("leak", DRIP), note_of("meter", DIAL, DRIP)],
        [[DRIP]],
        world(thresholds=THRESHOLDS | {"phrase": 0.3}),
    ),
)
def _(fiction, system, train, notes):
    f = checked(fiction)
    f = replace(f, thresholds=replace(f.thresholds, phrase=f.thresholds.selector))
    return nlref.label_tokens(f, system, train, notes)


@everyday(
    "system-c-marks-by-value",
    "System C tests phrase equals first phrase, so it marks repeats of the opening phrase too.",
    "label_tokens",
    system_call("C", [note_of("leak", DRIP)], [[DRIP, DRIP]]),
)
def _(fiction, system, train, notes):
    f = checked(fiction)
    if system != "C":
        return nlref.label_tokens(f, system, train, notes)
    return [
        learning.spread(row, [f.kind_of.get(p, NONE) if p == row[0] else NONE for p in row])
        for row in notes
    ]


@everyday(
    "label-change-opens-no-span",
    "A change of marking label closes the span, but the next opens only one token later.",
    "spans",
    {"labels": ["a", "b", "b"]},
)
def _(labels):
    found, start = [], None
    for i, label in enumerate([*labels, NONE]):
        if start is not None and label != labels[start]:
            found.append([start, i - 1, labels[start]])
            start = None
        elif start is None and label != NONE:
            start = i
    return found


@everyday(
    "last-span-never-flushed",
    "A span that reaches the end of the row is never emitted.",
    "spans",
    {"labels": [NONE, "a"]},
)
def _(labels):
    found, start = [], 0
    for i in range(1, len(labels)):
        if labels[i] != labels[start]:
            if labels[start] != NONE:
                found.append([start, i - 1, labels[start]])
            start = i
    return found


@everyday(
    "accuracy-averaged-by-row",
    "Token accuracy is averaged over rows instead of pooled over tokens.",
    "token_accuracy",
    {"gold": [["a"], ["a", "a", "a"]], "predicted": [["b"], ["a", "a", "a"]]},
)
def _(gold, predicted):
    pairs = zip(gold, predicted, strict=True)
    return mean([nlref.token_accuracy([g], [p]) for g, p in pairs if g])


@everyday(
    "entities-lack-note-number",
    "Spans are pooled in a set without the number of their note.",
    "entity_scores",
    {"gold": [["a"], [NONE]], "predicted": [[NONE], ["a"]]},
)
def _(gold, predicted):
    def pooled(rows):
        return {tuple(span) for row in rows for span in nlref.spans(row)}

    return set_scores(pooled(predicted), pooled(gold))


@everyday(
    "entities-match-on-bounds",
    "Spans match on their bounds alone, whatever their labels.",
    "entity_scores",
    {"gold": [["a", NONE]], "predicted": [["b", NONE]]},
)
def _(gold, predicted):
    return set_scores(*({e[:3] for e in metrics.entities(rows)} for rows in (predicted, gold)))


@everyday(
    "kind-by-span-count",
    "The document's kind is the label with the most spans, not the most tokens.",
    "document_kind",
    {"labels": ["a", "b", "b", "b", "a"], "fallback": "c"},
)
def _(labels, fallback):
    return nlref.document_kind([label for label, _run in groupby(labels)], fallback)


@everyday(
    "any-right-mark-counts",
    "A note counts as right if its kind marks any token, even when another label marks more.",
    "document_accuracy",
    {"kinds": ["a"], "predicted": [["a", "b", "b"]], "fallback": "c"},
)
def _(kinds, predicted, fallback):
    pairs = zip(kinds, predicted, strict=True)
    return mean([kind in (set(row) - {NONE} or {fallback}) for kind, row in pairs])


@everyday(
    "marked-recall-by-position",
    "Marked words are matched by position and not as a bag of words.",
    "marked_recall",
    {"tokens": [["x", "x"]], "gold": [["a", NONE]], "predicted": [[NONE, "a"]]},
)
def _(tokens, gold, predicted):
    return nlref.marked_recall([list(range(len(row))) for row in tokens], gold, predicted)


@everyday(
    "nothing-wanted-is-perfect",
    "A note with no gold marks gets recall 1 instead of 0.",
    "marked_recall",
    {"tokens": [["x"]], "gold": [[NONE]], "predicted": [[NONE]]},
)
def _(tokens, gold, predicted):
    return mean(
        [
            nlref.marked_recall([t], [g], [p]) if set(g) - {NONE} else 1.0
            for t, g, p in zip(tokens, gold, predicted, strict=True)
        ]
    )


@everyday(
    "document-baseline-from-shares",
    "The document baseline answers the kind with the largest share, not training's majority.",
    "baselines",
    {"fiction": WORLD, "train": [note_of("meter", DIAL)], "held_out": [note_of("meter", DIAL)]},
)
def _(fiction, train, held_out):
    kind = max(fiction["kinds"], key=lambda k: k["share"])["name"]
    document = mean([note["kind"] == kind for note in held_out])
    return nlref.baselines(fiction, train, held_out) | {"document": document}


@everyday(
    "token-baseline-peeks",
    "The token baseline takes its commonest label from the held-out notes.",
    "baselines",
    {"fiction": WORLD, "train": [note_of("leak", DRIP)], "held_out": [note_of("meter", DIAL)]},
)
def _(fiction, train, held_out):
    token = nlref.baselines(fiction, held_out, held_out)["token"]
    return nlref.baselines(fiction, train, held_out) | {"token": token}


# Subtle bugs.


@subtle(
    "token-regex-allows-single-commas",
    "The token pattern allows only single commas inside a word, so a run of them splits it.",
    "tokenize",
    {"text": "a,,b"},
)
def _(text):
    return re.findall(r"[^\s,]+(?:,[^\s,]+)*", text.lower())


@subtle(
    "tokens-are-composed",
    "Text is normalised to NFC, so a letter and its combining accent become one character.",
    "tokenize",
    {"text": "cafe\u0301 open"},
)
def _(text):
    return nlref.tokenize(unicodedata.normalize("NFC", text))


@subtle(
    "grams-packed-in-64-bits",
    "N-grams are packed as word numbers into 64 bits, so long ones lose their first words.",
    "overlap",
    {
        "candidate": "x a b c d e f g h i j k l m n o p",
        "reference": "y a b c d e f g h i j k l m n o p",
        "n": 17,
    },
)
def _(candidate, reference, n):
    sides = [nlref.tokenize(candidate), nlref.tokenize(reference)]
    ids = {word: i for i, word in enumerate(dict.fromkeys(sides[0] + sides[1]))}
    bits = len(ids).bit_length()
    mask = (1 << min(64, bits * n)) - 1

    def packed(words):
        code, codes = 0, []
        for word in words:
            code = (code << bits | ids[word]) & mask
            codes.append(code)
        return codes[n - 1 :]

    return gram_scores(*map(packed, sides))


@subtle(
    "window-starts-negative-slice",
    "Window starts come from a slice whose end goes negative when n is well above the length.",
    "overlap",
    {"candidate": "a b c", "reference": "a b c", "n": 5},
)
def _(candidate, reference, n):
    def grams(text):
        words = nlref.tokenize(text)
        return [tuple(words[i : i + n]) for i, _word in enumerate(words[: len(words) - n + 1])]

    return gram_scores(grams(candidate), grams(reference))


@subtle(
    "balanced-zero-by-isclose",
    "The zero guard uses numpy's isclose on the product, so small scores become 0.",
    "balanced",
    {"precision": 0.00005, "recall": 0.0001},
)
def _(precision, recall):
    product = precision * recall
    return 0.0 if np.isclose(product, 0) else 2 * product / (precision + recall)


@subtle(
    "stream-cache-extends-from-seed",
    "A cached stream is extended from its seed state, not its last, when more is asked later.",
    "random_stream",
    [{"key": 9, "count": 2}, {"key": 9, "count": 4}],
    stateful=True,
)
def _():
    cache = {}

    def random_stream(key, count):
        state, outputs = cache.setdefault(key, (drawing.scramble(key), []))
        outputs.extend(advance(state, count - len(outputs)))
        return outputs[:count]

    return random_stream


@subtle(
    "zero-state-guard",
    "A zero starting state is replaced by 1, a guard that only other generators need.",
    "random_stream",
    {"key": 0, "count": 2},
)
def _(key, count):
    return advance(drawing.scramble(key) or 1, count)


@subtle(
    "certain-chance-takes-no-draw",
    "A chance of 1 is short-circuited, so it does not use up its draw.",
    "corpus",
    {"fiction": world(chances=CHANCES | {"second_phrase": 1})},
)
def _(fiction):
    class Dice(drawing.Dice):
        def happens(self, chance):
            return chance >= 1 or next(self.draws) < chance

    return drawn(checked(fiction), Dice)


@subtle(
    "shareless-kinds-pruned",
    "Kinds with share 0 are pruned beforehand, so they can no longer lend a phrase.",
    "corpus",
    {"fiction": world(kinds=[LEAK, METER | {"share": 0.5}, THEFT | {"share": 0}])},
)
def _(fiction):
    f = checked(fiction)
    return drawn(replace(f, kinds=[kind for kind in f.kinds if kind.share > 0]))


EDGE = nlref.random_stream(107, 1)[0] / KEYS


@subtle(
    "kind-by-bisect-left",
    "The kind is found with bisect_left, so a draw exactly on a boundary takes the earlier kind.",
    "corpus",
    {"fiction": world(kinds=[LEAK | {"share": EDGE}, METER | {"share": 1 - EDGE}])},
)
def _(fiction):
    f = checked(fiction)
    edges = list(accumulate(kind.share for kind in f.kinds))

    class Dice(drawing.Dice):
        def choose_kind(self, kinds):
            return kinds[min(bisect_left(edges, next(self.draws)), len(kinds) - 1)]

    return drawn(f, Dice)


@subtle(
    "one-lookahead-per-position",
    "One lookahead pattern finds only the longest wording at each place, hiding a rival prefix.",
    "content_ok",
    {
        "fiction": world(kinds=[LEAK, METER | {"phrases": [DIAL, "pipe"]}, THEFT]),
        "candidate": DRIP,
        "kind": "leak",
    },
)
def _(fiction, candidate, kind):
    f = checked(fiction)
    owner = f.kind_of | {k.canonical: k.name for k in f.kinds}
    pattern = "|".join(map(re.escape, sorted(owner, key=len, reverse=True)))
    return {owner[hit] for hit in re.findall(f"(?=({pattern}))", candidate)} == {kind}


@subtle(
    "content-searches-trimmed-pieces",
    "The candidate is searched in trimmed comma pieces, so a phrase with an outer space is lost.",
    "content_ok",
    {
        "fiction": world(kinds=[LEAK | {"phrases": [DRIP, " damp wall"]}, METER, THEFT]),
        "candidate": "dog barks, damp wall",
        "kind": "leak",
    },
)
def _(fiction, candidate, kind):
    pieces = {piece.strip() for piece in candidate.split(",")}
    return nlref.content_ok(fiction, ",".join(sorted(pieces)), kind)


@subtle(
    "vote-matrix-argmax",
    "The generator takes the argmax of a vote vector, so ties go by the fiction's order of kinds.",
    "summarize",
    procedure_call("generator", [note_of("leak", DRIP), note_of("meter", DIAL)], [[DIAL, DRIP]]),
)
def _(fiction, procedure, train, notes):
    f = checked(fiction)
    if procedure != "generator":
        return nlref.summarize(f, procedure, train, notes)
    votes = learning.count_votes(f, train)
    names = list(f.kind_named)
    tallies = [learning.tally(votes, phrases) for phrases in notes]
    return reported(f, [names[np.argmax([t.get(name, 0) for name in names])] for t in tallies])


@subtle(
    "selector-cache-keyed-by-texts",
    "Learned rates are cached by the training texts, and go stale when the fiction's kinds change.",
    "summarize",
    [
        procedure_call("selector", [note_of("leak", DRIP, WET)], [[DRIP, WET]]),
        procedure_call(
            "selector",
            [note_of("leak", DRIP, WET) | {"summary": DRIP}],
            [[DRIP, WET]],
            world(kinds=[LEAK | {"phrases": [DRIP]}, METER | {"phrases": [DIAL, WET]}, THEFT]),
        ),
    ],
    stateful=True,
)
def _():
    cache = {}

    def summarize(fiction, procedure, train, notes):
        f = checked(fiction)
        if procedure != "selector":
            return nlref.summarize(f, procedure, train, notes)
        key = tuple(note["text"] for note in train)
        if key not in cache:
            cache[key] = learning.phrase_rates(f, train)
        return selected(notes, cache[key], f.thresholds.selector)

    return summarize


@subtle(
    "exact-match-scores-one",
    "A candidate equal to its summary scores 1 at once, even when it has no bigram.",
    "score_summaries",
    {
        "fiction": world(kinds=[LEAK | {"phrases": ["drip"]}, METER, THEFT]),
        "candidates": ["drip"],
        "notes": [{"kind": "leak", "phrases": ["drip"], "text": "drip", "summary": "drip"}],
    },
)
def _(fiction, candidates, notes):
    perfect = {"precision": 1.0, "recall": 1.0}
    each = [
        perfect if candidate == note["summary"] else nlref.overlap(candidate, note["summary"], 2)
        for candidate, note in zip(candidates, notes, strict=True)
    ]
    bigram = nlref.balanced(**{key: mean([score[key] for score in each]) for key in perfect})
    return nlref.score_summaries(fiction, candidates, notes) | {"bigram_balanced": bigram}


@subtle(
    "content-memo-keyed-by-tokens",
    "The content check is memoised by tokens, so candidates that differ in case share a verdict.",
    "score_summaries",
    {
        "fiction": WORLD,
        "candidates": [DRIP, "Pipe drips"],
        "notes": [note_of("leak", DRIP), note_of("leak", DRIP)],
    },
)
def _(fiction, candidates, notes):
    f = checked(fiction)
    memo, passes = {}, []
    for candidate, note in zip(candidates, notes, strict=True):
        key = (tuple(nlref.tokenize(candidate)), note["kind"])
        if key not in memo:
            memo[key] = nlref.content_ok(f, candidate, note["kind"])
        passes.append(memo[key])
    return nlref.score_summaries(f, candidates, notes) | {"content": mean(passes)}


@subtle(
    "gold-by-summary-substring",
    "A phrase is marked if it is a substring of the summary, as part of an own phrase also is.",
    "gold_labels",
    {"fiction": WORLD, "note": note_of("leak", WET, "floor")},
)
def _(fiction, note):
    labels = [note["kind"] if p in note["summary"] else NONE for p in note["phrases"]]
    return learning.spread(note["phrases"], labels)


@subtle(
    "gold-resplits-the-text",
    "Phrases are recovered by splitting the text at commas and spaces, which trims their starts.",
    "gold_labels",
    {"fiction": WORLD, "note": note_of("leak", DRIP, " wet floor")},
)
def _(fiction, note):
    return nlref.gold_labels(fiction, note | {"phrases": re.split(r",\s*", note["text"])})


@subtle(
    "rate-as-one-minus-misses",
    "System B takes a rate as 1 minus the unmarked share, which can round above an equal bar.",
    "label_tokens",
    system_call(
        "B",
        [note_of("leak", DRIP)] * 3 + [note_of("meter", DIAL, DRIP)] * 7,
        [[DRIP]],
        world(thresholds=THRESHOLDS | {"token": 0.3}),
    ),
)
def _(fiction, system, train, notes):
    f = checked(fiction)
    if system != "B":
        return nlref.label_tokens(f, system, train, notes)
    seen, missed = Counter(), Counter()
    for note in train:
        words = nlref.tokenize(note["text"])
        seen.update(words)
        pairs = zip(words, nlref.gold_labels(f, note), strict=True)
        missed.update(word for word, label in pairs if label == NONE)
    learned = {word: 1 - missed[word] / count for word, count in seen.items()}
    return word_rows(f, train, notes, lambda word: learned.get(word, 0) > f.thresholds.token)


@subtle(
    "word-labels-zipped-into-dict",
    "System B maps each training note's words to labels in a dict, so a word's last label wins.",
    "label_tokens",
    system_call("B", [note_of("leak", WET, WET, "floor swept")], [[WET]]),
)
def _(fiction, system, train, notes):
    f = checked(fiction)
    if system != "B":
        return nlref.label_tokens(f, system, train, notes)
    occurrences = []
    for note in train:
        words = nlref.tokenize(note["text"])
        label_of = dict(zip(words, nlref.gold_labels(f, note), strict=True))
        occurrences += [(word, label_of[word] != NONE) for word in words]
    learned = learning.rates(occurrences)
    return word_rows(f, train, notes, lambda word: learned.get(word, 0) > f.thresholds.token)


@subtle(
    "rows-memoised-by-phrase-bag",
    "System A memoises the vote by a note's sorted phrases, though their order breaks ties.",
    "label_tokens",
    system_call("A", [note_of("leak", DRIP), note_of("meter", DIAL)], [[DRIP, DIAL], [DIAL, DRIP]]),
)
def _(fiction, system, train, notes):
    f = checked(fiction)
    if system != "A":
        return nlref.label_tokens(f, system, train, notes)
    learned, votes = learning.phrase_rates(f, train), learning.count_votes(f, train)
    majority = learning.majority_kind(f, train)
    memo, rows = {}, []
    for phrases in notes:
        key = tuple(sorted(phrases))
        if key not in memo:
            memo[key] = learning.voted_kind(votes, phrases, majority)
        labels = [memo[key] if learned.get(p, 0) > f.thresholds.phrase else NONE for p in phrases]
        rows.append(learning.spread(phrases, labels))
    return rows


@subtle(
    "span-edges-padded-with-blank",
    "Run edges are found by padding the row with empty strings, which a real label can equal.",
    "spans",
    {"labels": ["", "a", NONE]},
)
def _(labels):
    padded = ["", *labels, ""]
    edges = [i for i in range(len(labels) + 1) if padded[i] != padded[i + 1]]
    runs = [(edges[i], edges[i + 1]) for i in range(len(edges) - 1)]
    return [[start, after - 1, labels[start]] for start, after in runs if labels[start] != NONE]


@subtle(
    "predictions-cast-to-gold-width",
    "Predictions are cast to gold's fixed-width string type, which cuts longer labels short.",
    "token_accuracy",
    {"gold": [["leak", NONE]], "predicted": [["leakage", NONE]]},
)
def _(gold, predicted):
    wanted = np.array([label for row in gold for label in row])
    found = np.array([label for row in predicted for label in row], dtype=wanted.dtype)
    return float(np.mean(wanted == found))


@subtle(
    "span-bounds-packed-in-ten-bits",
    "A span's note, start and end are packed with ten bits a bound, so long rows collide.",
    "entity_scores",
    {
        "gold": [[NONE] * 1024 + ["a"], [NONE]],
        "predicted": [[NONE] * 1025, ["a"]],
    },
)
def _(gold, predicted):
    def packed(rows):
        return {
            (number << 20 | start << 10 | (end - start), label)
            for number, start, end, label in metrics.entities(rows)
        }

    return set_scores(packed(predicted), packed(gold))


@subtle(
    "equal-rows-are-perfect",
    "Equal gold and predictions score 1 at once, even when neither has a span.",
    "entity_scores",
    {"gold": [[NONE, NONE]], "predicted": [[NONE, NONE]]},
)
def _(gold, predicted):
    if gold == predicted:
        return {"precision": 1.0, "recall": 1.0, "balanced": 1.0}
    return nlref.entity_scores(gold, predicted)


@subtle(
    "one-pass-leader",
    "A one-pass leader gives a tie to the label that reached the count first, not the first seen.",
    "document_kind",
    {"labels": ["a", "b", "b", "a"], "fallback": "c"},
)
def _(labels, fallback):
    counts, leader, most = Counter(), fallback, 0
    for label in labels:
        if label != NONE:
            counts[label] += 1
            if counts[label] > most:
                leader, most = label, counts[label]
    return leader


@subtle(
    "only-known-kinds-are-counted",
    "Marks are counted only for the gold kinds and the fallback, so a stray label cannot win.",
    "document_accuracy",
    {"kinds": ["a"], "predicted": [["z", "z", "a"]], "fallback": "a"},
)
def _(kinds, predicted, fallback):
    known = {*kinds, fallback}
    rows = [[label for label in row if label in known] for row in predicted]
    return nlref.document_accuracy(kinds, rows, fallback)


@subtle(
    "word-counts-in-bytes",
    "Marked words are counted in unsigned bytes, which wrap when a word is marked 256 times.",
    "marked_recall",
    {"tokens": [["x"] * 300], "gold": [["a"] * 300], "predicted": [["a"] * 300]},
)
def _(tokens, gold, predicted):
    recalls = []
    for words, gold_row, predicted_row in zip(tokens, gold, predicted, strict=True):
        ids = {word: i for i, word in enumerate(dict.fromkeys(words))}
        wanted, found = (
            np.array([ids[word] for word in metrics.marked(words, row)], dtype=int)
            for row in (gold_row, predicted_row)
        )
        bags = [np.bincount(side, minlength=len(ids)).astype(np.uint8) for side in (wanted, found)]
        recalls.append(ratio(int(np.minimum(*bags).sum()), len(wanted)))
    return mean(recalls)


@subtle(
    "token-baseline-two-contenders",
    "Only none and the majority kind contend for commonest label, though a wordier kind can win.",
    "baselines",
    {
        "fiction": WORLD,
        "train": [note_of("leak", DRIP), note_of("leak", WET), note_of("meter", DIAL, DIAL, DIAL)],
        "held_out": [note_of("meter", DIAL)],
    },
)
def _(fiction, train, held_out):
    f = checked(fiction)
    contenders = {NONE, learning.majority_kind(f, train)}
    labels = Counter(g for note in train for g in nlref.gold_labels(f, note) if g in contenders)
    token = token_baseline(f, held_out, commonest(labels))
    return nlref.baselines(f, train, held_out) | {"token": token}


@subtle(
    "label-counts-preseeded",
    "Label counts start with the fiction's kinds and none, so a tie ignores which came first.",
    "baselines",
    {
        "fiction": WORLD,
        "train": [note_of("meter", DIAL), note_of("leak", DRIP)],
        "held_out": [note_of("meter", DIAL)],
    },
)
def _(fiction, train, held_out):
    f = checked(fiction)
    counts = Counter(dict.fromkeys([*f.kind_named, NONE], 0))
    for note in train:
        counts.update(nlref.gold_labels(f, note))
    token = token_baseline(f, held_out, commonest(counts))
    return nlref.baselines(f, train, held_out) | {"token": token}
