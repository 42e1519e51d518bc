"""A batch of wrong implementations, model-written from the contract and the reference alone."""

import json
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import accumulate, groupby, takewhile

import numpy as np

import nlref
from nlref import learning, metrics, summaries, systems
from nlref.counting import commonest, matches, mean, ratio
from nlref.notes import Dice, draw_note, draws, make_note, scramble
from nlref.text import ngrams
from nlref.validity import checked

from . import made_by

WRONG = []
NONE = "none"
KEYS = 2**32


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


# Material for the witnesses.


def a_kind(name, share, canonical, *phrases):
    return {"name": name, "share": share, "canonical": canonical, "phrases": list(phrases)}


LEAK = a_kind("leak", 0.5, "water loss", "pipe drips", "wet floor")
FAULT = a_kind("fault", 0.5, "meter fault", "dial stuck", "meter reads far too high")
WORLD = {
    "seed": 7,
    "stream_offset": 100,
    "train_size": 8,
    "held_out_size": 4,
    "report_word": "reported",
    "filler": ["indeed"],
    "noise": ["dog barked", "gate open"],
    "line_markers": ["north line", "south line"],
    "chances": {"second_phrase": 0.5, "borrowed_phrase": 0.5, "noise": 0.5, "line_marker": 0.5},
    "thresholds": {"selector": 0.5, "phrase": 0.5, "token": 0.5},
    "kinds": [LEAK, FAULT],
}


def world(**changes):
    return WORLD | changes


def with_thresholds(**changes):
    return world(thresholds=WORLD["thresholds"] | changes)


def with_leak_phrases(*phrases):
    return world(kinds=[LEAK | {"phrases": [*LEAK["phrases"], *phrases]}, FAULT])


def a_note(*phrases, fiction=WORLD):
    record = checked(fiction)
    return make_note(record, record.kind_of[phrases[0]], list(phrases))


def summary_call(procedure, train, notes, fiction=WORLD):
    return {"fiction": fiction, "procedure": procedure, "train": train, "notes": notes}


def label_call(system, train, notes, fiction=WORLD):
    return {"fiction": fiction, "system": system, "train": train, "notes": notes}


DRIP = a_note("pipe drips")
STUCK = a_note("dial stuck")
HIGH = a_note("meter reads far too high")


# Right parts that several of the wrong operations share.


def overlap_of(found, wanted):
    matched = matches(found, wanted)
    return {"precision": ratio(matched, len(found)), "recall": ratio(matched, len(wanted))}


def entity_scores_of(found, wanted):
    precision = ratio(len(found & wanted), len(found))
    recall = ratio(len(found & wanted), len(wanted))
    return {"precision": precision, "recall": recall, "balanced": nlref.balanced(precision, recall)}


def corpus_with(fiction, dice=Dice, draw=draw_note):
    record = checked(fiction)
    total = record.train_size + record.held_out_size
    notes = [draw(record, dice(draws(record, number))) for number in range(total)]
    return {"train": notes[: record.train_size], "held_out": notes[record.train_size :]}


def sentence(record, kind):
    return f"{record.kind_named[kind].canonical} {record.report_word}"


def word_rows(record, train, notes, learned):
    rows = []
    for phrases, kind in zip(notes, systems.predicted_kinds(record, train, notes), strict=True):
        words = nlref.tokenize(", ".join(phrases))
        rows.append([kind if learned.get(w, 0) > record.thresholds.token else NONE for w in words])
    return rows


def phrase_row(phrases, kind, learned, threshold):
    labels = [kind if learned.get(phrase, 0) > threshold else NONE for phrase in phrases]
    return learning.spread(phrases, labels)


# Everyday bugs.


@register(
    "everyday",
    "one-comma-off-each-end",
    "At most one comma is removed from each end of a word.",
    "tokenize",
    {"text": "a,, b"},
)
def one_comma_off_each_end(text):
    words = [piece.removeprefix(",").removesuffix(",") for piece in text.lower().split()]
    return [word for word in words if word]


@register(
    "everyday",
    "case-folded-words",
    "Words are case-folded instead of lower-cased, so a sharp s becomes two letters.",
    "tokenize",
    {"text": "Straße"},
)
def case_folded_words(text):
    return nlref.tokenize(text.casefold())


@register(
    "everyday",
    "short-text-is-one-gram",
    "A text with fewer than n tokens yields one short n-gram instead of none.",
    "overlap",
    {"candidate": "a b", "reference": "a b", "n": 3},
)
def short_text_is_one_gram(candidate, reference, n):
    def grams(text):
        words = nlref.tokenize(text)
        count = max(1, len(words) - n + 1) if words else 0
        return [tuple(words[i : i + n]) for i in range(count)]

    return overlap_of(grams(candidate), grams(reference))


@register(
    "everyday",
    "grams-line-by-line",
    "The text is read line by line, so no n-gram crosses a line break.",
    "overlap",
    {"candidate": "a b\nc", "reference": "a b c", "n": 2},
)
def grams_line_by_line(candidate, reference, n):
    def grams(text):
        return [gram for line in text.split("\n") for gram in ngrams(nlref.tokenize(line), n)]

    return overlap_of(grams(candidate), grams(reference))


@register(
    "everyday",
    "epsilon-in-the-denominator",
    "Division by zero is avoided by adding 1e-8 to the denominator.",
    "balanced",
    {"precision": 0.5, "recall": 0.5},
)
def epsilon_in_the_denominator(precision, recall):
    return 2 * precision * recall / (precision + recall + 1e-8)


@register(
    "everyday",
    "zero-key-becomes-one",
    "A key of zero is replaced by one, out of a habit from generators that stick at zero.",
    "random_stream",
    {"key": 0, "count": 2},
)
def zero_key_becomes_one(key, count):
    return nlref.random_stream(key or 1, count)


@register(
    "everyday",
    "lender-chosen-by-share",
    "The kind that lends a borrowed phrase is chosen by share instead of uniformly.",
    "corpus",
    {"fiction": world(kinds=[LEAK | {"share": 0.9}, FAULT | {"share": 0.1}], train_size=30)},
)
def lender_chosen_by_share(fiction):
    def draw(record, dice):
        kind = dice.choose_kind(record.kinds)
        phrases = [dice.pick(kind.phrases)]
        if dice.happens(record.chances.second_phrase):
            phrases.append(dice.pick(kind.phrases))
        if dice.happens(record.chances.borrowed_phrase):
            phrases.append(dice.pick(dice.choose_kind(record.kinds).phrases))
        if dice.happens(record.chances.noise):
            phrases.append(dice.pick(record.noise))
        if dice.happens(record.chances.line_marker):
            phrases.append(dice.pick(record.line_markers))
        return make_note(record, kind.name, phrases)

    return corpus_with(fiction, draw=draw)


@register(
    "everyday",
    "zero-offset-takes-a-default",
    "A stream offset of zero is taken for a missing setting and replaced by a default.",
    "corpus",
    {"fiction": world(stream_offset=0)},
)
def zero_offset_takes_a_default(fiction):
    return nlref.corpus(fiction | {"stream_offset": fiction.get("stream_offset") or 1000})


@register(
    "everyday",
    "summary-without-repeats",
    "A phrase that a note repeats stands only once in its summary.",
    "corpus",
    {"fiction": world(train_size=30)},
)
def summary_without_repeats(fiction):
    answer = nlref.corpus(fiction)
    for note in answer["train"] + answer["held_out"]:
        note["summary"] = ", ".join(dict.fromkeys(note["summary"].split(", ")))
    return answer


@register(
    "everyday",
    "content-needs-whole-words",
    "A phrase counts only between word boundaries, not anywhere in the raw text.",
    "content_ok",
    {"fiction": WORLD, "candidate": "wet floors", "kind": "leak"},
)
def content_needs_whole_words(fiction, candidate, kind):
    found = set()
    for entry in fiction["kinds"]:
        for text in [*entry["phrases"], entry["canonical"]]:
            if text in candidate and re.search(rf"(?<!\w){re.escape(text)}(?!\w)", candidate):
                found.add(entry["name"])
    return found == {kind}


@register(
    "everyday",
    "canonicals-only-as-a-last-resort",
    "Canonicals are looked for only when the candidate holds no event phrase.",
    "content_ok",
    {"fiction": WORLD, "candidate": "pipe drips, meter fault", "kind": "leak"},
)
def canonicals_only_as_a_last_resort(fiction, candidate, kind):
    kinds = fiction["kinds"]
    found = {k["name"] for k in kinds if any(phrase in candidate for phrase in k["phrases"])}
    if not found:
        found = {k["name"] for k in kinds if k["canonical"] in candidate}
    return found == {kind}


@register(
    "everyday",
    "first-phrase-is-trimmed",
    "The first procedure cuts the text at its first comma and trims what it gets.",
    "summarize",
    summary_call("first", [DRIP], [[" pipe drips ", "gate open"]]),
)
def first_phrase_is_trimmed(fiction, procedure, train, notes):
    if procedure != "first":
        return nlref.summarize(fiction, procedure, train, notes)
    return [", ".join(phrases).split(",")[0].strip() for phrases in notes]


@register(
    "everyday",
    "copy-rebuilt-from-tokens",
    "The copy procedure rebuilds each phrase from its tokens, which loses case and spacing.",
    "summarize",
    summary_call("copy", [DRIP], [["Pipe drips", "gate open"]]),
)
def copy_rebuilt_from_tokens(fiction, procedure, train, notes):
    if procedure != "copy":
        return nlref.summarize(fiction, procedure, train, notes)
    return [", ".join(" ".join(nlref.tokenize(p)) for p in phrases) for phrases in notes]


@register(
    "everyday",
    "selector-falls-back-on-the-best",
    "When it keeps nothing, the selector gives the best-rated phrase instead of the first.",
    "summarize",
    summary_call(
        "selector", [a_note("pipe drips", "dial stuck"), STUCK], [["gate open", "dial stuck"]]
    ),
)
def selector_falls_back_on_the_best(fiction, procedure, train, notes):
    if procedure != "selector":
        return nlref.summarize(fiction, procedure, train, notes)
    record = checked(fiction)
    learned = defaultdict(float, learning.phrase_rates(record, train))
    answer = []
    for phrases in notes:
        kept = [phrase for phrase in phrases if learned[phrase] > record.thresholds.selector]
        answer.append(", ".join(kept) or max(phrases, key=learned.__getitem__))
    return answer


@register(
    "everyday",
    "one-vote-for-each-phrase",
    "In the generator each phrase casts one vote for its usual kind instead of all its counts.",
    "summarize",
    summary_call("generator", [DRIP, STUCK, STUCK], [["pipe drips", "dial stuck"]]),
)
def one_vote_for_each_phrase(fiction, procedure, train, notes):
    if procedure != "generator":
        return nlref.summarize(fiction, procedure, train, notes)
    record = checked(fiction)
    usual = {p: commonest(votes) for p, votes in learning.count_votes(record, train).items()}
    answer = []
    for phrases in notes:
        sums = Counter(usual[phrase] for phrase in phrases if phrase in usual)
        answer.append(sentence(record, commonest(sums) if sums else record.kinds[0].name))
    return answer


@register(
    "everyday",
    "length-by-plain-split",
    "Length counts pieces between white space, so a lone comma counts as a token.",
    "score_summaries",
    {"fiction": WORLD, "candidates": ["pipe drips , gate open"], "notes": [DRIP]},
)
def length_by_plain_split(fiction, candidates, notes):
    length = mean([len(candidate.split()) for candidate in candidates])
    return nlref.score_summaries(fiction, candidates, notes) | {"length": length}


@register(
    "everyday",
    "bigram-mean-skips-one-word-candidates",
    "Candidates that have no bigram are left out of the bigram means instead of scoring zero.",
    "score_summaries",
    {"fiction": WORLD, "candidates": ["pipe drips", "dial"], "notes": [DRIP, STUCK]},
)
def bigram_mean_skips_one_word_candidates(fiction, candidates, notes):
    kept = [i for i, candidate in enumerate(candidates) if len(nlref.tokenize(candidate)) > 1]
    score = 0.0
    if kept:
        means = summaries.mean_overlap([candidates[i] for i in kept], [notes[i] for i in kept], 2)
        score = nlref.balanced(**means)
    return nlref.score_summaries(fiction, candidates, notes) | {"bigram_balanced": score}


@register(
    "everyday",
    "gold-stops-at-the-first-outsider",
    "Gold marks only the opening run of phrases of the note's kind.",
    "gold_labels",
    {"fiction": WORLD, "note": a_note("pipe drips", "gate open", "wet floor")},
)
def gold_stops_at_the_first_outsider(fiction, note):
    own = checked(fiction).kind_named[note["kind"]].phrases
    run = len(list(takewhile(own.__contains__, note["phrases"])))
    labels = [note["kind"]] * run + [NONE] * (len(note["phrases"]) - run)
    return learning.spread(note["phrases"], labels)


@register(
    "everyday",
    "system-a-reads-the-selector-threshold",
    "System A reuses lesson 1's selector, and with it the selector's threshold.",
    "label_tokens",
    label_call("A", [DRIP], [["pipe drips"]], with_thresholds(selector=1)),
)
def system_a_reads_the_selector_threshold(fiction, system, train, notes):
    thresholds = fiction["thresholds"] | {"phrase": fiction["thresholds"]["selector"]}
    return nlref.label_tokens(fiction | {"thresholds": thresholds}, system, train, notes)


@register(
    "everyday",
    "word-rates-count-notes",
    "System B counts a word once for each note, as a document frequency does.",
    "label_tokens",
    label_call(
        "B",
        [a_note("pipe drips", "pipe drips"), a_note("dial stuck", "pipe drips")],
        [["pipe drips"]],
    ),
)
def word_rates_count_notes(fiction, system, train, notes):
    if system != "B":
        return nlref.label_tokens(fiction, system, train, notes)
    seen, kept = Counter(), Counter()
    for note in train:
        seen.update(set(nlref.tokenize(note["text"])))
        kept.update(set(nlref.tokenize(note["summary"])))
    learned = {word: kept[word] / count for word, count in seen.items()}
    return word_rows(checked(fiction), train, notes, learned)


@register(
    "everyday",
    "narrow-marks-by-equality",
    "System C marks every phrase that equals the opening one, not the opening one alone.",
    "label_tokens",
    label_call("C", [DRIP], [["pipe drips", "gate open", "pipe drips"]]),
)
def narrow_marks_by_equality(fiction, system, train, notes):
    if system != "C":
        return nlref.label_tokens(fiction, system, train, notes)
    kind_of = checked(fiction).kind_of
    rows = []
    for phrases in notes:
        labels = [kind_of.get(p, NONE) if phrases.index(p) == 0 else NONE for p in phrases]
        rows.append(learning.spread(phrases, labels))
    return rows


@register(
    "everyday",
    "majority-tie-goes-by-alphabet",
    "System D breaks a tie for the majority by the alphabet, as a library's mode does.",
    "label_tokens",
    label_call("D", [DRIP, STUCK], [["gate open"]]),
)
def majority_tie_goes_by_alphabet(fiction, system, train, notes):
    if system != "D":
        return nlref.label_tokens(fiction, system, train, notes)
    counts = Counter(note["kind"] for note in train)
    majority = max(sorted(counts), key=counts.get)
    return [learning.spread(phrases, [majority] * len(phrases)) for phrases in notes]


@register(
    "everyday",
    "spans-strip-bio-prefixes",
    "A leading B- or I- is stripped from labels, although labels are compared whole.",
    "spans",
    {"labels": ["B-leak", "I-leak", NONE]},
)
def spans_strip_bio_prefixes(labels):
    return nlref.spans([label[2:] if label[:2] in ("B-", "I-") else label for label in labels])


@register(
    "everyday",
    "accuracy-averaged-by-row",
    "Token accuracy is the mean of each row's accuracy instead of being pooled over tokens.",
    "token_accuracy",
    {"gold": [["a"], ["a", "a", "a"]], "predicted": [["b"], ["a", "a", "a"]]},
)
def accuracy_averaged_by_row(gold, predicted):
    return mean([nlref.token_accuracy([g], [p]) for g, p in zip(gold, predicted, strict=True) if g])


@register(
    "everyday",
    "entities-of-flattened-rows",
    "The rows are joined end to end, so a span can run from one note into the next.",
    "entity_scores",
    {"gold": [["a"], ["a"]], "predicted": [["a"], [NONE]]},
)
def entities_of_flattened_rows(gold, predicted):
    def joined(rows):
        return [[label for row in rows for label in row]]

    return nlref.entity_scores(joined(gold), joined(predicted))


@register(
    "everyday",
    "longest-span-names-the-document",
    "The document takes the label of its longest span instead of the one with most tokens.",
    "document_kind",
    {"labels": ["a", "a", "b", NONE, "b", NONE, "b"], "fallback": "c"},
)
def longest_span_names_the_document(labels, fallback):
    found = nlref.spans(labels)
    return max(found, key=lambda span: span[1] - span[0])[2] if found else fallback


@register(
    "everyday",
    "empty-row-earns-nothing",
    "An empty row is skipped as a miss instead of being given the fallback.",
    "document_accuracy",
    {"kinds": ["a", "b"], "predicted": [[], ["b"]], "fallback": "a"},
)
def empty_row_earns_nothing(kinds, predicted, fallback):
    right = 0
    for kind, row in zip(kinds, predicted, strict=True):
        if row and nlref.document_kind(row, fallback) == kind:
            right += 1
    return right / len(kinds)


@register(
    "everyday",
    "marked-recall-by-position",
    "A marked word counts only if it is marked at the same position as in gold.",
    "marked_recall",
    {"tokens": [["x", "x"]], "gold": [["a", NONE]], "predicted": [[NONE, "a"]]},
)
def marked_recall_by_position(tokens, gold, predicted):
    recalls = []
    for gold_row, row in zip(gold, predicted, strict=True):
        hits = [p != NONE for g, p in zip(gold_row, row, strict=True) if g != NONE]
        recalls.append(ratio(sum(hits), len(hits)))
    return mean(recalls)


@register(
    "everyday",
    "token-baseline-none-or-majority",
    "The token baseline assumes that the commonest label is either none or the majority kind.",
    "baselines",
    {"fiction": WORLD, "train": [DRIP, DRIP, HIGH], "held_out": [DRIP]},
)
def token_baseline_none_or_majority(fiction, train, held_out):
    record = checked(fiction)
    counts = Counter(label for note in train for label in nlref.gold_labels(record, note))
    label = max(learning.majority_kind(record, train), NONE, key=counts.__getitem__)
    gold = [found for note in held_out for found in nlref.gold_labels(record, note)]
    return nlref.baselines(record, train, held_out) | {"token": gold.count(label) / len(gold)}


@register(
    "everyday",
    "document-baseline-tie-by-training-order",
    "The document baseline breaks a tie for the majority by the order of the training notes.",
    "baselines",
    {"fiction": WORLD, "train": [STUCK, DRIP], "held_out": [DRIP]},
)
def document_baseline_tie_by_training_order(fiction, train, held_out):
    majority = Counter(note["kind"] for note in train).most_common(1)[0][0]
    document = mean([note["kind"] == majority for note in held_out])
    return nlref.baselines(fiction, train, held_out) | {"document": document}


# Subtle bugs.


@register(
    "subtle",
    "lowering-only-after-an-ascii-capital",
    "Lower-casing is skipped for a text in which a quick search finds no capital from A to Z.",
    "tokenize",
    {"text": "École ouverte"},
)
def lowering_only_after_an_ascii_capital(text):
    if re.search("[A-Z]", text):
        text = text.lower()
    return [word for piece in text.split() if (word := piece.strip(","))]


@register(
    "subtle",
    "pattern-allows-single-inner-commas",
    "The token pattern allows only single commas inside a word, so a run of them splits it.",
    "tokenize",
    {"text": "a,,b c"},
)
def pattern_allows_single_inner_commas(text):
    return re.findall(r"[^\s,]+(?:,[^\s,]+)*", text.lower())


@register(
    "subtle",
    "grams-shifted-into-one-word",
    "Token numbers are shifted into a 64-bit key, so a long n-gram forgets its first tokens.",
    "overlap",
    {"candidate": "x" + " a" * 39, "reference": "y" + " a" * 39, "n": 40},
)
def grams_shifted_into_one_word(candidate, reference, n):
    texts = [nlref.tokenize(candidate), nlref.tokenize(reference)]
    number = {word: i for i, word in enumerate(dict.fromkeys(texts[0] + texts[1]))}
    bits = len(number).bit_length()
    mask = ((1 << bits * n) - 1) & 0xFFFFFFFFFFFFFFFF

    def keys(words):
        rolling = accumulate((number[w] for w in words), lambda key, i: (key << bits | i) & mask)
        return list(rolling)[n - 1 :]

    return overlap_of(keys(texts[0]), keys(texts[1]))


@register(
    "subtle",
    "shared-opening-counted-apart",
    "A shared opening is cut off and counted apart, which loses the n-grams across the cut.",
    "overlap",
    {"candidate": "a b c", "reference": "a b d b c", "n": 2},
)
def shared_opening_counted_apart(candidate, reference, n):
    found, wanted = nlref.tokenize(candidate), nlref.tokenize(reference)
    shared = 0
    while shared < min(len(found), len(wanted)) and found[shared] == wanted[shared]:
        shared += 1
    matched = max(0, shared - n + 1)
    matched += matches(ngrams(found[shared:], n), ngrams(wanted[shared:], n))
    return {
        "precision": ratio(matched, max(0, len(found) - n + 1)),
        "recall": ratio(matched, max(0, len(wanted) - n + 1)),
    }


@register(
    "subtle",
    "tiny-product-taken-for-zero",
    "The guard against zero asks whether the product is close to zero, so small scores vanish.",
    "balanced",
    {"precision": 0.00005, "recall": 0.0001},
)
def tiny_product_taken_for_zero(precision, recall):
    product = precision * recall
    return 0.0 if np.isclose(product, 0) else 2 * product / (precision + recall)


@register(
    "subtle",
    "each-block-scrambles-again",
    "The stream is made in blocks of 8,192, and each block scrambles the state it starts from.",
    "random_stream",
    {"key": 5, "count": 8193},
)
def each_block_scrambles_again(key, count):
    outputs = []
    while len(outputs) < count:
        outputs += nlref.random_stream(key, min(8192, count - len(outputs)))
        key = outputs[-1]
    return outputs


@register(
    "subtle",
    "cached-stream-extended-from-the-last-state",
    "Streams are cached by key, but a longer request goes on from whichever stream ran last.",
    "random_stream",
    [{"key": 1, "count": 2}, {"key": 2, "count": 2}, {"key": 1, "count": 4}],
    stateful=True,
)
def cached_stream_extended_from_the_last_state():
    cache = {}
    state = 0

    def random_stream(key, count):
        nonlocal state
        outputs = cache.setdefault(key, [])
        if not outputs:
            state = scramble(key)
        while len(outputs) < count:
            state = (state * 1664525 + 1013904223) % KEYS
            outputs.append(state)
        return outputs[:count]

    return random_stream


FIRST_DRAW = draws(checked(WORLD), 0)[0]


@register(
    "subtle",
    "kind-by-left-bisection",
    "The kind is found by left bisection, so a draw exactly on a border goes to the earlier kind.",
    "corpus",
    {"fiction": world(kinds=[LEAK | {"share": FIRST_DRAW}, FAULT | {"share": 1 - FIRST_DRAW}])},
)
def kind_by_left_bisection(fiction):
    borders = list(accumulate(kind["share"] for kind in fiction["kinds"]))

    class Bisecting(Dice):
        def choose_kind(self, kinds):
            return kinds[min(bisect_left(borders, next(self.draws)), len(kinds) - 1)]

    return corpus_with(fiction, dice=Bisecting)


@register(
    "subtle",
    "pick-from-the-top-sixteen-bits",
    "A pick multiplies only the top 16 bits of the draw, so it sometimes lands one entry early.",
    "corpus",
    {"fiction": world(noise=[f"noise {i}" for i in range(1500)], train_size=600)},
)
def pick_from_the_top_sixteen_bits(fiction):
    class Narrow(Dice):
        def pick(self, items):
            output = int(next(self.draws) * KEYS)
            return items[((output >> 16) * len(items)) >> 16]

    return corpus_with(fiction, dice=Narrow)


@register(
    "subtle",
    "corpus-cache-knows-only-the-total",
    "The corpus cache is keyed by the total size, so another split of that total is stale.",
    "corpus",
    [{"fiction": WORLD}, {"fiction": world(train_size=7, held_out_size=5)}],
    stateful=True,
)
def corpus_cache_knows_only_the_total():
    cache = {}

    def corpus(fiction):
        start = fiction["seed"] + fiction["stream_offset"]
        total = fiction["train_size"] + fiction["held_out_size"]
        tables = [fiction[name] for name in ("kinds", "chances", "noise", "line_markers")]
        key = json.dumps([start, total, tables], sort_keys=True)
        if key not in cache:
            cache[key] = json.dumps(nlref.corpus(fiction))
        return json.loads(cache[key])

    return corpus


@register(
    "subtle",
    "one-pattern-eats-overlaps",
    "One pattern finds all phrases in a single pass, so it misses one that overlaps another.",
    "content_ok",
    {"fiction": with_leak_phrases("wet dial"), "candidate": "wet dial stuck", "kind": "leak"},
)
def one_pattern_eats_overlaps(fiction, candidate, kind):
    record = checked(fiction)
    owner = record.kind_of | {entry.canonical: entry.name for entry in record.kinds}
    pattern = "|".join(map(re.escape, sorted(owner, key=len, reverse=True)))
    return {owner[text] for text in re.findall(pattern, candidate)} == {kind}


@register(
    "subtle",
    "phrase-index-overwrites-by-prefix",
    "Phrases are indexed by their first eight characters, and a later one replaces an earlier.",
    "content_ok",
    {"fiction": with_leak_phrases("pipe dribbles"), "candidate": "pipe drips", "kind": "leak"},
)
def phrase_index_overwrites_by_prefix(fiction, candidate, kind):
    index = {}
    for entry in fiction["kinds"]:
        for text in [entry["canonical"], *entry["phrases"]]:
            index[text[:8]] = (text, entry["name"])
    found = {
        name for head, (text, name) in index.items() if head in candidate and text in candidate
    }
    return found == {kind}


@register(
    "subtle",
    "selector-multiplies-the-threshold",
    "The selector compares a count with threshold times total, which rounds unlike the rate.",
    "summarize",
    summary_call(
        "selector",
        [DRIP] * 29 + [a_note("dial stuck", "pipe drips")] * 21,
        [["dial stuck", "pipe drips"]],
        with_thresholds(selector=0.58),
    ),
)
def selector_multiplies_the_threshold(fiction, procedure, train, notes):
    if procedure != "selector":
        return nlref.summarize(fiction, procedure, train, notes)
    record = checked(fiction)
    seen, own = Counter(), Counter()
    for note in train:
        seen.update(note["phrases"])
        own.update(p for p in note["phrases"] if record.kind_of.get(p) == note["kind"])
    kept = {p for p, total in seen.items() if own[p] > record.thresholds.selector * total}
    return [", ".join(p for p in phrases if p in kept) or phrases[0] for phrases in notes]


@register(
    "subtle",
    "generator-remembers-bags-of-phrases",
    "The generator remembers answers by sorted phrases, although their order breaks ties.",
    "summarize",
    summary_call(
        "generator", [DRIP, STUCK], [["pipe drips", "dial stuck"], ["dial stuck", "pipe drips"]]
    ),
)
def generator_remembers_bags_of_phrases(fiction, procedure, train, notes):
    answers = nlref.summarize(fiction, procedure, train, notes)
    if procedure != "generator":
        return answers
    memo = {}
    return [memo.setdefault(tuple(sorted(p)), a) for p, a in zip(notes, answers, strict=True)]


@register(
    "subtle",
    "votes-keep-the-top-three-kinds",
    "The generator prunes each phrase's votes to its three leading kinds before adding them up.",
    "summarize",
    summary_call(
        "generator",
        [
            {"kind": f"k{i}", "phrases": [f"p{i}", "p0"], "text": f"p{i}, p0", "summary": f"p{i}"}
            for i in range(1, 5)
        ],
        [["p0", "p4"]],
        world(kinds=[a_kind(f"k{i}", 0.2, f"c{i}", f"p{i}") for i in range(5)]),
    ),
)
def votes_keep_the_top_three_kinds(fiction, procedure, train, notes):
    if procedure != "generator":
        return nlref.summarize(fiction, procedure, train, notes)
    record = checked(fiction)
    votes = {}
    for phrase, counts in learning.count_votes(record, train).items():
        leading = dict(counts.most_common(3))
        votes[phrase] = {kind: count for kind, count in counts.items() if kind in leading}
    return [sentence(record, learning.voted_kind(votes, p, record.kinds[0].name)) for p in notes]


NESTED = with_leak_phrases("wet dial stuck")


@register(
    "subtle",
    "exact-summary-passes-unread",
    "A candidate that equals the summary passes the content check without being searched.",
    "score_summaries",
    {
        "fiction": NESTED,
        "candidates": ["wet dial stuck"],
        "notes": [a_note("wet dial stuck", fiction=NESTED)],
    },
)
def exact_summary_passes_unread(fiction, candidates, notes):
    record = checked(fiction)
    passes = [
        candidate == note["summary"] or nlref.content_ok(record, candidate, note["kind"])
        for candidate, note in zip(candidates, notes, strict=True)
    ]
    return nlref.score_summaries(record, candidates, notes) | {"content": mean(passes)}


@register(
    "subtle",
    "scores-remembered-by-tokens",
    "Pairs with the same tokens share their scores, although content reads the raw text.",
    "score_summaries",
    {"fiction": WORLD, "candidates": ["pipe drips", "Pipe drips"], "notes": [DRIP, DRIP]},
)
def scores_remembered_by_tokens(fiction, candidates, notes):
    memo = {}
    shared = [
        memo.setdefault((tuple(nlref.tokenize(candidate)), note["summary"]), candidate)
        for candidate, note in zip(candidates, notes, strict=True)
    ]
    return nlref.score_summaries(fiction, shared, notes)


@register(
    "subtle",
    "gold-aligned-with-the-summary",
    "Gold walks the summary's tokens along the text, so it marks the same word in a stray phrase.",
    "gold_labels",
    {"fiction": WORLD, "note": a_note("pipe drips", "wet dog", "wet floor")},
)
def gold_aligned_with_the_summary(fiction, note):
    waiting = nlref.tokenize(note["summary"])[::-1]
    row = []
    for word in nlref.tokenize(note["text"]):
        if waiting and waiting[-1] == word:
            waiting.pop()
            row.append(note["kind"])
        else:
            row.append(NONE)
    return row


@register(
    "subtle",
    "phrase-kinds-pile-up-across-fictions",
    "One table of phrases is updated for each fiction and never cleared, so old phrases stay.",
    "gold_labels",
    [
        {"fiction": with_leak_phrases("damp wall"), "note": DRIP},
        {"fiction": WORLD, "note": a_note("pipe drips", "damp wall")},
    ],
    stateful=True,
)
def phrase_kinds_pile_up_across_fictions():
    kind_of = {}

    def gold_labels(fiction, note):
        kind_of.update(checked(fiction).kind_of)
        kind = note["kind"]
        labels = [kind if kind_of.get(phrase) == kind else NONE for phrase in note["phrases"]]
        return learning.spread(note["phrases"], labels)

    return gold_labels


@register(
    "subtle",
    "vote-keeps-a-running-leader",
    "System A tracks the leader while adding votes, so a tie goes to the first to get there.",
    "label_tokens",
    label_call(
        "A",
        [DRIP, a_note("wet floor"), STUCK, STUCK],
        [["pipe drips", "dial stuck", "wet floor"]],
    ),
)
def vote_keeps_a_running_leader(fiction, system, train, notes):
    if system != "A":
        return nlref.label_tokens(fiction, system, train, notes)
    record = checked(fiction)
    votes = learning.count_votes(record, train)
    learned = learning.phrase_rates(record, train)
    majority = learning.majority_kind(record, train)
    rows = []
    for phrases in notes:
        sums, leader, best = Counter(), majority, 0
        for phrase in phrases:
            for kind, count in votes.get(phrase, {}).items():
                sums[kind] += count
                if sums[kind] > best:
                    leader, best = kind, sums[kind]
        rows.append(phrase_row(phrases, leader, learned, record.thresholds.phrase))
    return rows


LONG_PHRASE = " ".join(["o"] * 1000)
LONG_WORLD = with_leak_phrases(LONG_PHRASE)


@register(
    "subtle",
    "word-counts-in-sixteen-bits",
    "System B keeps its word counts in signed 16-bit cells, which wrap for a very common word.",
    "label_tokens",
    label_call(
        "B",
        [a_note(LONG_PHRASE, fiction=LONG_WORLD)] * 32 + [a_note("dial stuck", LONG_PHRASE)],
        [["o"]],
        LONG_WORLD,
    ),
)
def word_counts_in_sixteen_bits(fiction, system, train, notes):
    if system != "B":
        return nlref.label_tokens(fiction, system, train, notes)
    record = checked(fiction)
    number, words, marks = {}, [], []
    for note in train:
        words += [number.setdefault(word, len(number)) for word in nlref.tokenize(note["text"])]
        marks += [label != NONE for label in nlref.gold_labels(record, note)]
    seen = np.bincount(words).astype(np.int16).tolist()
    kept = np.bincount(words, weights=marks).astype(np.int64).astype(np.int16).tolist()
    learned = {word: ratio(kept[i], seen[i]) for word, i in number.items()}
    return word_rows(record, train, notes, learned)


@register(
    "subtle",
    "word-rates-cached-by-texts",
    "System B caches word rates by the training texts, although gold depends on the fiction too.",
    "label_tokens",
    [
        label_call("B", [a_note("pipe drips", "damp wall")], [["damp wall"]]),
        label_call(
            "B",
            [a_note("pipe drips", "damp wall", fiction=with_leak_phrases("damp wall"))],
            [["damp wall"]],
            with_leak_phrases("damp wall"),
        ),
    ],
    stateful=True,
)
def word_rates_cached_by_texts():
    cache = {}

    def label_tokens(fiction, system, train, notes):
        if system != "B":
            return nlref.label_tokens(fiction, system, train, notes)
        record = checked(fiction)
        key = tuple(note["text"] for note in train)
        if key not in cache:
            cache[key] = learning.word_rates(record, train)
        return word_rows(record, train, notes, cache[key])

    return label_tokens


@register(
    "subtle",
    "width-from-runs-of-spaces",
    "System D sizes a row by counting the gaps in each phrase, so a leading space adds a label.",
    "label_tokens",
    label_call("D", [DRIP], [["pipe drips", " gate open"]]),
)
def width_from_runs_of_spaces(fiction, system, train, notes):
    if system != "D":
        return nlref.label_tokens(fiction, system, train, notes)
    majority = learning.majority_kind(checked(fiction), train)
    gap = re.compile(r"\s+")
    return [[majority] * sum(len(gap.findall(p)) + 1 for p in phrases) for phrases in notes]


@register(
    "subtle",
    "label-codes-in-one-byte",
    "Labels are coded in one byte with zero for none, so the 256th distinct label is unmarked.",
    "spans",
    {"labels": [f"k{i}" for i in range(257)]},
)
def label_codes_in_one_byte(labels):
    number = {NONE: 0}
    codes = np.array([number.setdefault(label, len(number)) for label in labels], dtype=np.int64)
    found, start = [], 0
    for code, run in groupby(codes.astype(np.uint8).tolist()):
        after = start + len(list(run))
        if code:
            found.append([start, after - 1, labels[start]])
        start = after
    return found


@register(
    "subtle",
    "predictions-cut-to-the-width-of-gold",
    "Predictions are put in an array of gold's string type, which cuts longer labels short.",
    "token_accuracy",
    {"gold": [["leak", NONE]], "predicted": [["leakage", NONE]]},
)
def predictions_cut_to_the_width_of_gold(gold, predicted):
    wanted = np.array([label for row in gold for label in row])
    found = np.array([label for row in predicted for label in row], dtype=wanted.dtype)
    return float((wanted == found).mean())


@register(
    "subtle",
    "span-key-has-ten-bits-for-each-end",
    "A span is packed into one number with ten bits for each end, so far positions collide.",
    "entity_scores",
    {"gold": [["a"] * 1030], "predicted": [[NONE] + ["a"] * 5 + [NONE] * 1024]},
)
def span_key_has_ten_bits_for_each_end(gold, predicted):
    def keys(rows):
        found = metrics.entities(rows)
        return {((row << 20) + (start << 10) + end, label) for row, start, end, label in found}

    return entity_scores_of(keys(predicted), keys(gold))


@register(
    "subtle",
    "count-stops-at-half-the-row",
    "Counting stops once a label has half of the row, although an earlier label can still tie.",
    "document_kind",
    {"labels": ["a", "b", "b", "a"], "fallback": "c"},
)
def count_stops_at_half_the_row(labels, fallback):
    counts = Counter()
    for label in labels:
        if label != NONE:
            counts[label] += 1
            if 2 * counts[label] >= len(labels):
                return label
    return commonest(counts) if counts else fallback


@register(
    "subtle",
    "one-label-table-for-all-rows",
    "Labels are numbered once for all rows, so a tie goes to the one that any row showed first.",
    "document_accuracy",
    {"kinds": ["a", "b"], "predicted": [["a"], ["b", "a"]], "fallback": "c"},
)
def one_label_table_for_all_rows(kinds, predicted, fallback):
    number, right = {}, []
    for kind, row in zip(kinds, predicted, strict=True):
        codes = [number.setdefault(label, len(number)) for label in row if label != NONE]
        answer = list(number)[int(np.bincount(codes).argmax())] if codes else fallback
        right.append(answer == kind)
    return mean(right)


@register(
    "subtle",
    "unused-words-carry-over",
    "One table of wanted words is reused without clearing, so a later note can match leftovers.",
    "marked_recall",
    {
        "tokens": [["x"], ["x", "y"]],
        "gold": [["a"], [NONE, "a"]],
        "predicted": [[NONE], ["a", NONE]],
    },
)
def unused_words_carry_over(tokens, gold, predicted):
    unused, recalls = {}, []
    for words, gold_row, row in zip(tokens, gold, predicted, strict=True):
        wanted = metrics.marked(words, gold_row)
        unused.update(Counter(wanted))
        matched = 0
        for word in metrics.marked(words, row):
            if unused.get(word):
                unused[word] -= 1
                matched += 1
        recalls.append(ratio(matched, len(wanted)))
    return mean(recalls)


@register(
    "subtle",
    "unmarked-total-entered-last",
    "The baseline counts none by subtraction and enters it last, so it loses ties it should win.",
    "baselines",
    {
        "fiction": WORLD,
        "train": [a_note("pipe drips", "dog barked at the gate"), HIGH],
        "held_out": [HIGH],
    },
)
def unmarked_total_entered_last(fiction, train, held_out):
    def totals(notes):
        counts = Counter()
        for note in notes:
            counts[note["kind"]] += len(nlref.tokenize(note["summary"]))
        counts[NONE] = sum(len(nlref.tokenize(note["text"])) for note in notes) - counts.total()
        return counts

    scored = totals(held_out)
    token = scored[commonest(totals(train))] / scored.total()
    return nlref.baselines(fiction, train, held_out) | {"token": token}
