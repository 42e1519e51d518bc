"""A batch of wrong implementations, model-written from the contract and the reference alone."""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from itertools import accumulate, groupby

import nlref

from . import made_by

NONE = "none"
KEYS = 2**32


# Helpers that are right. Each entry below changes one thing.


def ratio(part, whole):
    return part / whole if whole else 0.0


def mean(values):
    return sum(values) / len(values)


def commonest(counts):
    return max(counts, key=counts.get)


def grams(tokens, n):
    return [tuple(tokens[start : start + n]) for start in range(len(tokens) - n + 1)]


def clipped(found, wanted):
    matched = sum((Counter(found) & Counter(wanted)).values())
    return {"precision": ratio(matched, len(found)), "recall": ratio(matched, len(wanted))}


def strip_commas(pieces):
    return [piece.strip(",") for piece in pieces if piece.strip(",")]


def kind_table(fiction):
    return {phrase: kind["name"] for kind in fiction["kinds"] for phrase in kind["phrases"]}


def cues(fiction):
    return kind_table(fiction) | {kind["canonical"]: kind["name"] for kind in fiction["kinds"]}


def whole_note(table, phrases):
    kind = table[phrases[0]]
    own = [phrase for phrase in phrases if table.get(phrase) == kind]
    return {"kind": kind, "phrases": phrases, "text": ", ".join(phrases), "summary": ", ".join(own)}


def spread(phrases, labels):
    pairs = zip(phrases, labels, strict=True)
    return [label for phrase, label in pairs for _ in nlref.tokenize(phrase)]


def phrase_counts(fiction, train):
    """How often each phrase was kept, and how often it was seen."""
    table = kind_table(fiction)
    kept, seen = Counter(), Counter()
    for note in train:
        for phrase in note["phrases"]:
            seen[phrase] += 1
            kept[phrase] += table.get(phrase) == note["kind"]
    return kept, seen


def word_counts(fiction, train):
    """How often each word was marked, and how often it was seen."""
    table = kind_table(fiction)
    kept, seen = Counter(), Counter()
    for note in train:
        for phrase in note["phrases"]:
            for word in nlref.tokenize(phrase):
                seen[word] += 1
                kept[word] += table.get(phrase) == note["kind"]
    return kept, seen


def count_votes(fiction, train):
    table = kind_table(fiction)
    votes = {}
    for note in train:
        for phrase in note["phrases"]:
            if phrase in table:
                votes.setdefault(phrase, Counter())[note["kind"]] += 1
    return votes


def voted_kind(votes, phrases, fallback):
    sums = Counter()
    for phrase in phrases:
        sums.update(votes.get(phrase, {}))
    return commonest(sums) if sums else fallback


def majority_kind(fiction, train):
    counts = Counter(note["kind"] for note in train)
    return commonest({kind["name"]: counts[kind["name"]] for kind in fiction["kinds"]})


def predicted_kinds(fiction, train, notes):
    votes = count_votes(fiction, train)
    majority = majority_kind(fiction, train)
    return [voted_kind(votes, phrases, majority) for phrases in notes]


def mark_phrases(fiction, counts, notes, kinds):
    kept, seen = counts
    threshold = fiction["thresholds"]["phrase"]
    return [
        spread(phrases, [kind if ratio(kept[p], seen[p]) > threshold else NONE for p in phrases])
        for phrases, kind in zip(notes, kinds, strict=True)
    ]


def mark_words(fiction, counts, notes, kinds):
    kept, seen = counts
    threshold = fiction["thresholds"]["token"]
    rows = []
    for phrases, kind in zip(notes, kinds, strict=True):
        words = nlref.tokenize(", ".join(phrases))
        rows.append([kind if ratio(kept[w], seen[w]) > threshold else NONE for w in words])
    return rows


def kind_by_running_sum(shares, draw):
    for index, running in enumerate(accumulate(shares)):
        if running > draw:
            return index
    return len(shares) - 1


def index_by_scaling(output, size):
    return int(output / KEYS * size)


def draw_is_below(output, chance):
    return output / KEYS < chance


def corpus_with(choose=kind_by_running_sum, index=index_by_scaling, happens=draw_is_below):
    def draw_phrases(fiction, key):
        outputs = iter(nlref.random_stream(key, 11))
        kinds, chances = fiction["kinds"], fiction["chances"]

        def pick(items):
            return items[index(next(outputs), len(items))]

        kind = kinds[choose([kind["share"] for kind in kinds], next(outputs) / KEYS)]
        phrases = [pick(kind["phrases"])]
        if happens(next(outputs), chances["second_phrase"]):
            phrases.append(pick(kind["phrases"]))
        if happens(next(outputs), chances["borrowed_phrase"]):
            phrases.append(pick(pick(kinds)["phrases"]))
        if happens(next(outputs), chances["noise"]):
            phrases.append(pick(fiction["noise"]))
        if happens(next(outputs), chances["line_marker"]):
            phrases.append(pick(fiction["line_markers"]))
        return phrases

    def corpus(fiction):
        table = kind_table(fiction)
        base, size = fiction["seed"] + fiction["stream_offset"], fiction["train_size"]
        keys = range(base, base + size + fiction["held_out_size"])
        notes = [whole_note(table, draw_phrases(fiction, key)) for key in keys]
        return {"train": notes[:size], "held_out": notes[size:]}

    return {"corpus": corpus}


def one_procedure(name, predict):
    def summarize(fiction, procedure, train, notes):
        if procedure == name:
            return predict(fiction, train, notes)
        return nlref.summarize(fiction, procedure, train, notes)

    return {"summarize": summarize}


def one_system(name, predict):
    def label_tokens(fiction, system, train, notes):
        if system == name:
            return predict(fiction, train, notes)
        return nlref.label_tokens(fiction, system, train, notes)

    return {"label_tokens": label_tokens}


# Text and numbers.


def scanner_gives_up():
    def tokenize(text):
        pieces = []
        for piece in text.lower().split():
            if len(piece.encode()) >= 64 * 1024:
                break
            pieces.append(piece)
        return strip_commas(pieces)

    return {"tokenize": tokenize}


def case_pairs_by_neighbour():
    def lower(char):
        if "\u0100" <= char <= "\u017f" and char.isupper():
            return chr(ord(char) + 1)
        return char.lower()

    def tokenize(text):
        return strip_commas("".join(map(lower, text)).split())

    return {"tokenize": tokenize}


def trim_eats_controls():
    up_to_space = "".join(map(chr, range(33)))

    def tokenize(text):
        return nlref.tokenize(text.strip(up_to_space))

    return {"tokenize": tokenize}


def gram_key_buffer():
    def overlap(candidate, reference, n):
        def keys(text):
            return [" ".join(gram).encode()[:4095] for gram in grams(nlref.tokenize(text), n)]

        return clipped(keys(candidate), keys(reference))

    return {"overlap": overlap}


def merge_in_another_order():
    def overlap(candidate, reference, n):
        def in_order(text):
            keys = [" ".join(gram) for gram in grams(nlref.tokenize(text), n)]
            return sorted(keys, key=lambda key: key.encode("utf-16-be"))

        found, wanted = in_order(candidate), in_order(reference)
        i = j = matched = 0
        while i < len(found) and j < len(wanted):
            if found[i] == wanted[j]:
                i, j, matched = i + 1, j + 1, matched + 1
            elif found[i] < wanted[j]:
                i += 1
            else:
                j += 1
        return {"precision": ratio(matched, len(found)), "recall": ratio(matched, len(wanted))}

    return {"overlap": overlap}


def close_sides_shortcut():
    def balanced(precision, recall):
        if abs(precision - recall) <= 1e-8 + 1e-5 * abs(recall):
            return precision
        return 2 * precision * recall / (precision + recall)

    return {"balanced": balanced}


def exponent_not_read():
    def read(number):
        return float(re.match(r"-?[0-9.]+", json.dumps(number)).group())

    def balanced(precision, recall):
        precision, recall = read(precision), read(recall)
        return ratio(2 * precision * recall, precision + recall)

    return {"balanced": balanced}


def stream_resumed_by_reseeding():
    streams = {}

    def random_stream(key, count):
        known = streams.setdefault(key, [])
        if len(known) < count:
            known += nlref.random_stream(known[-1] if known else key, count - len(known))
        return known[:count]

    return {"random_stream": random_stream}


def least_integer_is_missing():
    def random_stream(key, count):
        outputs = nlref.random_stream(key, count)
        signed = [output - KEYS if output >= 2**31 else output for output in outputs]
        return [value % KEYS if abs(value) < 2**31 else None for value in signed]

    return {"random_stream": random_stream}


# The corpus.


def shares_subtracted():
    def choose(shares, draw):
        for index, share in enumerate(shares):
            if draw < share:
                return index
            draw -= share
        return len(shares) - 1

    return corpus_with(choose=choose)


def shares_renormalised():
    def choose(shares, draw):
        edges = list(accumulate(shares))
        return next(index for index, edge in enumerate(edges) if edge / edges[-1] > draw)

    return corpus_with(choose=choose)


def pick_from_top_bits():
    return corpus_with(index=lambda output, size: ((output >> 11) * size) >> 21)


def chance_as_whole_cut():
    return corpus_with(happens=lambda output, chance: output < int(chance * KEYS))


# The content check.


def search_never_backs_up():
    def contains(text, phrase):
        matched = 0
        for char in text:
            matched = matched + 1 if char == phrase[matched] else int(char == phrase[0])
            if matched == len(phrase):
                return True
        return False

    def content_ok(fiction, candidate, kind):
        return {name for cue, name in cues(fiction).items() if contains(candidate, cue)} == {kind}

    return {"content_ok": content_ok}


def one_cue_for_each_place():
    def content_ok(fiction, candidate, kind):
        table = cues(fiction)
        choices = "|".join(map(re.escape, sorted(table, key=len, reverse=True)))
        return {table[cue] for cue in re.findall(f"(?=({choices}))", candidate)} == {kind}

    return {"content_ok": content_ok}


def cues_cached_by_phrases():
    tables = {}

    def content_ok(fiction, candidate, kind):
        table = tables.setdefault(tuple(kind_table(fiction).items()), cues(fiction))
        return {name for cue, name in table.items() if cue in candidate} == {kind}

    return {"content_ok": content_ok}


# The procedures and their scores.


def rate_as_complement():
    def selector(fiction, train, notes):
        kept, seen = phrase_counts(fiction, train)
        rates = {phrase: 1 - (seen[phrase] - kept[phrase]) / seen[phrase] for phrase in seen}
        threshold = fiction["thresholds"]["selector"]
        return [
            ", ".join([p for p in phrases if rates.get(p, 0) > threshold] or phrases[:1])
            for phrases in notes
        ]

    return one_procedure("selector", selector)


def votes_listed_in_training_order():
    def generator(fiction, train, notes):
        columns = dict.fromkeys(note["kind"] for note in train)
        votes = {
            phrase: {kind: counts[kind] for kind in columns if counts[kind]}
            for phrase, counts in count_votes(fiction, train).items()
        }
        canonical = {kind["name"]: kind["canonical"] for kind in fiction["kinds"]}
        kinds = [voted_kind(votes, phrases, fiction["kinds"][0]["name"]) for phrases in notes]
        return [f"{canonical[kind]} {fiction['report_word']}" for kind in kinds]

    return one_procedure("generator", generator)


def dollar_in_replacement():
    def replace(text, slot, value):
        before, _, after = text.partition(slot)
        special = {"$$": "$", "$&": slot, "$`": before, "$'": after}
        return before + re.sub(r"\$[$&`']", lambda found: special[found.group()], value) + after

    def generator(fiction, train, notes):
        votes = count_votes(fiction, train)
        canonical = {kind["name"]: kind["canonical"] for kind in fiction["kinds"]}
        template = replace("{canonical} {word}", "{word}", fiction["report_word"])
        kinds = [voted_kind(votes, phrases, fiction["kinds"][0]["name"]) for phrases in notes]
        return [replace(template, "{canonical}", canonical[kind]) for kind in kinds]

    return one_procedure("generator", generator)


def copy_through_csv():
    def line(phrases):
        buffer = io.StringIO()
        csv.writer(buffer).writerow(phrases)
        return buffer.getvalue().removesuffix("\r\n").replace(",", ", ")

    return one_procedure("copy", lambda fiction, train, notes: [line(note) for note in notes])


def first_stops_at_line_end():
    def first(fiction, train, notes):
        opening = re.compile(r"(.*?)(?:,|$)", re.MULTILINE)
        return [opening.match(", ".join(phrases)).group(1) for phrases in notes]

    return one_procedure("first", first)


def scores_cached_by_tokens():
    def score_summaries(fiction, candidates, notes):
        first_seen = {}
        stand_ins = [
            first_seen.setdefault((tuple(nlref.tokenize(candidate)), note["summary"]), candidate)
            for candidate, note in zip(candidates, notes, strict=True)
        ]
        return nlref.score_summaries(fiction, stand_ins, notes)

    return {"score_summaries": score_summaries}


def candidates_on_one_line():
    def score_summaries(fiction, candidates, notes):
        lines = [re.sub(r"[\r\n]+", " ", candidate) for candidate in candidates]
        return nlref.score_summaries(fiction, lines, notes)

    return {"score_summaries": score_summaries}


def bigram_ids_packed():
    def score_summaries(fiction, candidates, notes):
        ids = {}

        def keys(text):
            numbers = [ids.setdefault(word, len(ids)) for word in nlref.tokenize(text)]
            return [left * 10_000 + right for left, right in grams(numbers, 2)]

        pairs = zip(candidates, notes, strict=True)
        scores = [clipped(keys(candidate), keys(note["summary"])) for candidate, note in pairs]
        sides = [mean([score[side] for score in scores]) for side in ("precision", "recall")]
        row = nlref.score_summaries(fiction, candidates, notes)
        return row | {"bigram_balanced": nlref.balanced(*sides)}

    return {"score_summaries": score_summaries}


# Gold and the systems.


def offsets_in_two_units():
    def gold_labels(fiction, note):
        table = kind_table(fiction)
        ends = list(accumulate(len(p.encode("utf-16-le")) // 2 + 2 for p in note["phrases"]))
        row, at = [], 0
        for word in re.finditer(r"[^\s,]+", note["text"]):
            while word.start() >= ends[at]:
                at += 1
            row.append(note["kind"] if table.get(note["phrases"][at]) == note["kind"] else NONE)
        return row

    return {"gold_labels": gold_labels}


def lookup_pads_spaces():
    def gold_labels(fiction, note):
        kind, phrases = note["kind"], note["phrases"]
        own = {phrase.rstrip(" ") for phrase, name in kind_table(fiction).items() if name == kind}
        return spread(phrases, [kind if p.rstrip(" ") in own else NONE for p in phrases])

    return {"gold_labels": gold_labels}


def votes_cached_by_training_notes():
    learned = {}

    def by_phrase(fiction, train, notes):
        votes = learned.setdefault(json.dumps(train), count_votes(fiction, train))
        majority = majority_kind(fiction, train)
        kinds = [voted_kind(votes, phrases, majority) for phrases in notes]
        return mark_phrases(fiction, phrase_counts(fiction, train), notes, kinds)

    return one_system("A", by_phrase)


def missing_value_words():
    missing = {"nan", "-nan", "null", "n/a"}

    def by_word(fiction, train, notes):
        kept, seen = word_counts(fiction, train)
        seen = Counter({word: count for word, count in seen.items() if word not in missing})
        return mark_words(fiction, (kept, seen), notes, predicted_kinds(fiction, train, notes))

    return one_system("B", by_word)


def word_counts_in_sixteen_bits():
    def by_word(fiction, train, notes):
        counts = [
            Counter({word: count % 2**16 for word, count in table.items()})
            for table in word_counts(fiction, train)
        ]
        return mark_words(fiction, counts, notes, predicted_kinds(fiction, train, notes))

    return one_system("B", by_word)


def word_rates_by_running_mean():
    def by_word(fiction, train, notes):
        table = kind_table(fiction)
        rates, seen = Counter(), Counter()
        for note in train:
            for phrase in note["phrases"]:
                for word in nlref.tokenize(phrase):
                    seen[word] += 1
                    rates[word] += ((table.get(phrase) == note["kind"]) - rates[word]) / seen[word]
        counts = rates, Counter(seen.keys())
        return mark_words(fiction, counts, notes, predicted_kinds(fiction, train, notes))

    return one_system("B", by_word)


def narrow_knows_canonicals():
    def narrow(fiction, train, notes):
        table = cues(fiction)
        return [
            spread(phrases, [table.get(phrases[0], NONE)] + [NONE] * (len(phrases) - 1))
            for phrases in notes
        ]

    return one_system("C", narrow)


def numeric_names_come_first():
    def place(name):
        return int(name) if re.fullmatch(r"0|[1-9][0-9]{0,8}", name) else KEYS

    def everything(fiction, train, notes):
        counts = Counter(note["kind"] for note in train)
        names = sorted((kind["name"] for kind in fiction["kinds"]), key=place)
        majority = max(names, key=lambda name: counts[name])
        return [spread(phrases, [majority] * len(phrases)) for phrases in notes]

    return one_system("D", everything)


# The metrics.


def equivalent_labels_run_on():
    def spans(labels):
        found, start = [], 0
        for label, run in groupby(labels, key=lambda label: unicodedata.normalize("NFC", label)):
            after = start + len(list(run))
            if label != NONE:
                found.append([start, after - 1, labels[start]])
            start = after
        return found

    return {"spans": spans}


def spans_through_bio_tags():
    def spans(labels):
        tags = [
            "O" if label == NONE else ("I-" if at and labels[at - 1] == label else "B-") + label
            for at, label in enumerate(labels)
        ]
        found = []
        for at, tag in enumerate(tags):
            if tag.startswith("B-"):
                found.append([at, at, tag.replace("B-", "")])
            elif tag.startswith("I-"):
                found[-1][1] = at
        return found

    return {"spans": spans}


def loose_equality():
    def value(label):
        numeric = re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", label)
        return float(label) if numeric else label

    def token_accuracy(gold, predicted):
        rows = zip(gold, predicted, strict=True)
        pairs = [pair for wanted, found in rows for pair in zip(wanted, found, strict=True)]
        return mean([value(wanted) == value(found) for wanted, found in pairs])

    return {"token_accuracy": token_accuracy}


def entity_key_in_ten_bits():
    def entities(rows):
        return {
            ((number << 20) | (start << 10) | end, label)
            for number, row in enumerate(rows)
            for start, end, label in nlref.spans(row)
        }

    def entity_scores(gold, predicted):
        scores = clipped(entities(predicted), entities(gold))
        return scores | {"balanced": nlref.balanced(**scores)}

    return {"entity_scores": entity_scores}


def rank_folded_into_count():
    def document_kind(labels, fallback):
        counts = Counter(label for label in labels if label != NONE)
        scores = {label: count * 1000 - labels.index(label) for label, count in counts.items()}
        return commonest(scores) if scores else fallback

    return {"document_kind": document_kind}


def fallback_seeds_the_count():
    def document_accuracy(kinds, predicted, fallback):
        right = []
        for kind, row in zip(kinds, predicted, strict=True):
            counts = Counter({fallback: 0})
            counts.update(label for label in row if label != NONE)
            right.append(commonest(counts) == kind)
        return mean(right)

    return {"document_accuracy": document_accuracy}


def falsy_words_filtered():
    def marked(words, row):
        masked = [word if label != NONE else None for word, label in zip(words, row, strict=True)]
        return [word for word in masked if word not in (None, "", "0")]

    def marked_recall(tokens, gold, predicted):
        recalls = [
            clipped(marked(words, found), marked(words, wanted))["recall"]
            for words, wanted, found in zip(tokens, gold, predicted, strict=True)
        ]
        return mean(recalls)

    return {"marked_recall": marked_recall}


def unmarked_counted_apart():
    def baselines(fiction, train, held_out):
        counts = Counter(label for note in train for label in nlref.gold_labels(fiction, note))
        unmarked = counts.pop(NONE, 0)
        best = commonest(counts)
        answer = NONE if unmarked > counts[best] else best
        gold = [label for note in held_out for label in nlref.gold_labels(fiction, note)]
        return nlref.baselines(fiction, train, held_out) | {"token": gold.count(answer) / len(gold)}

    return {"baselines": baselines}


# What the witnesses are built from.


def a_kind(name, share, canonical, *phrases):
    return {"name": name, "share": share, "canonical": canonical, "phrases": list(phrases)}


LEAK = a_kind("leak", 0.5, "water loss", "pipe drips", "wet floor", "valve weeps")
FAULT = a_kind("fault", 0.5, "meter fault", "dial stuck", "glass cracked")


def a_fiction(*kinds, **changes):
    return {
        "seed": 7,
        "stream_offset": 0,
        "train_size": 1,
        "held_out_size": 1,
        "report_word": "reported",
        "filler": ["indeed"],
        "noise": ["dog barked", "gate open"],
        "line_markers": ["north line", "south line"],
        "chances": {"second_phrase": 0.5, "borrowed_phrase": 0.3, "noise": 0.6, "line_marker": 0.5},
        "thresholds": {"selector": 0.5, "phrase": 0.5, "token": 0.5},
        "kinds": list(kinds or (LEAK, FAULT)),
    } | changes


PLAIN = a_fiction()
DRIP = ["pipe drips"]
DIAL = ["dial stuck"]


def notes_of(fiction, phrase_lists):
    return [whole_note(kind_table(fiction), phrases) for phrases in phrase_lists]


def key_giving(output, place):
    """The key whose stream has this output at this place, counted from 1."""
    state = output
    for _ in range(place):
        state = (state - 1013904223) * pow(1664525, -1, KEYS) % KEYS
    state ^= state >> 16
    state = state * pow(3266489909, -1, KEYS) % KEYS
    state ^= (state >> 13) ^ (state >> 26)
    state = state * pow(2246822507, -1, KEYS) % KEYS
    return state ^ (state >> 16)


HALF_FIRST = key_giving(2**31, 1)


def call(operation, **arguments):
    return (operation, arguments)


def summarizing(procedure, fiction, train, notes):
    train = notes_of(fiction, train)
    return call("summarize", fiction=fiction, procedure=procedure, train=train, notes=notes)


def labelling(system, fiction, train, notes):
    train = notes_of(fiction, train)
    return call("label_tokens", fiction=fiction, system=system, train=train, notes=notes)


def scoring(candidates, phrase_lists):
    notes = notes_of(PLAIN, phrase_lists)
    return call("score_summaries", fiction=PLAIN, candidates=candidates, notes=notes)


def gold_of(phrases):
    return call("gold_labels", fiction=PLAIN, note=notes_of(PLAIN, [phrases])[0])


def checking(fiction, candidate):
    return call("content_ok", fiction=fiction, candidate=candidate, kind="leak")


def numbered_words(start, stop):
    return " ".join(f"w{number}" for number in range(start, stop))


def entry(make, idea, *witness):
    return made_by(make, idea=idea, witness=witness)


WRONG = [
    entry(
        scanner_gives_up,
        "Words come from a scanner that silently stops at one of 64 KiB or more.",
        call("tokenize", text="a " + "x" * 70_000 + " b"),
    ),
    entry(
        case_pairs_by_neighbour,
        "Every capital of Latin Extended-A is lowered to the next code point, U+0178 included.",
        call("tokenize", text="L'HA\u0178"),
    ),
    entry(
        trim_eats_controls,
        "The text is first trimmed as in Java, which also takes control characters off its ends.",
        call("tokenize", text="\x1b[1m pipe drips"),
    ),
    entry(
        gram_key_buffer,
        "An n-gram's key is printed into a buffer of 4,096 bytes, and the rest is cut off.",
        call("overlap", candidate="valve " * 800 + "a", reference="valve " * 800 + "b", n=801),
    ),
    entry(
        merge_in_another_order,
        "N-grams are sorted by UTF-16 unit, but the merge that counts them compares code points.",
        call("overlap", candidate="\U0001f4a7 \uff01", reference="\uff01", n=1),
    ),
    entry(
        close_sides_shortcut,
        "Sides that pass numpy's isclose are taken as equal, and precision is handed back.",
        call("balanced", precision=0.666667, recall=2 / 3),
    ),
    entry(
        exponent_not_read,
        "A hand-written number reader takes digits and a point, and drops an exponent.",
        call("balanced", precision=1e-05, recall=0.5),
    ),
    entry(
        stream_resumed_by_reseeding,
        "A cached stream is lengthened by using its last output as a key, scrambling it again.",
        call("random_stream", key=5, count=2),
        call("random_stream", key=5, count=4),
    ),
    entry(
        least_integer_is_missing,
        "Outputs are stored as R's signed integers, in which the bits of 2^31 mean NA.",
        call("random_stream", key=key_giving(2**31, 3), count=4),
    ),
    entry(
        shares_subtracted,
        "Shares are taken off the draw instead of added up, which rounds otherwise at an edge.",
        call(
            "corpus",
            fiction=a_fiction(
                LEAK | {"share": 0.45},
                FAULT | {"share": 0.05},
                a_kind("theft", 0.5, "tampering", "seal cut"),
                seed=HALF_FIRST,
            ),
        ),
    ),
    entry(
        shares_renormalised,
        "Running shares are divided by their total, as numpy's choice does, which moves the edges.",
        call("corpus", fiction=a_fiction(LEAK, FAULT | {"share": 0.4999999995}, seed=HALF_FIRST)),
    ),
    entry(
        pick_from_top_bits,
        "A pick scales only the top 21 bits of an output, to keep the product within 32 bits.",
        call(
            "corpus",
            fiction=a_fiction(LEAK | {"share": 1}, seed=key_giving(KEYS // 3 + 1, 2)),
        ),
    ),
    entry(
        chance_as_whole_cut,
        "A chance becomes an integer cut by rounding down, so the last output below it fails.",
        call(
            "corpus",
            fiction=a_fiction(
                seed=key_giving(int(0.3 * KEYS), 3),
                chances=PLAIN["chances"] | {"second_phrase": 0.3},
            ),
        ),
    ),
    entry(
        search_never_backs_up,
        "After a partial match the substring search starts over at the character that failed.",
        checking(a_fiction(LEAK | {"phrases": ["drip drip heard"]}, FAULT), "drip drip drip heard"),
    ),
    entry(
        one_cue_for_each_place,
        "One look-ahead pattern finds overlapping phrases, but only the longest at each start.",
        checking(a_fiction(LEAK, FAULT | {"phrases": ["pipe"]}), "pipe drips"),
    ),
    entry(
        cues_cached_by_phrases,
        "The search table is cached under the kinds' names and phrases, without the canonicals.",
        checking(PLAIN, "water loss"),
        checking(a_fiction(LEAK | {"canonical": "seepage"}, FAULT), "seepage"),
    ),
    entry(
        rate_as_complement,
        "The selector's rate is 1 minus the share dropped, which can round above the threshold.",
        summarizing(
            "selector",
            a_fiction(thresholds={"selector": 0.3, "phrase": 0.5, "token": 0.5}),
            [DRIP] * 3 + [DIAL + DRIP] * 7,
            [DIAL + DRIP],
        ),
    ),
    entry(
        votes_listed_in_training_order,
        "Votes sit in a pivot table, so a phrase's tied kinds come in the order of its columns.",
        summarizing("generator", PLAIN, [["wet floor"], DIAL + DRIP, DRIP], [DRIP]),
    ),
    entry(
        dollar_in_replacement,
        "The generator fills a template with JavaScript's replace, in which $$ and $& are special.",
        summarizing("generator", a_fiction(LEAK | {"canonical": "$$ lost"}, FAULT), [DRIP], [DRIP]),
    ),
    entry(
        copy_through_csv,
        "The copy is joined by a CSV writer, which quotes phrases with a quote or a line break.",
        summarizing("copy", PLAIN, [DRIP], [["pipe drips", '2" main']]),
    ),
    entry(
        first_stops_at_line_end,
        "The first phrase is cut from the text by a pattern whose $ matches at any line's end.",
        summarizing("first", PLAIN, [DRIP], [["pipe\ndrips", "gate open"]]),
    ),
    entry(
        scores_cached_by_tokens,
        "A pair's scores are remembered under its tokens, though content reads the raw text.",
        scoring(["pipe drips", "Pipe drips"], [DRIP, DRIP]),
    ),
    entry(
        candidates_on_one_line,
        "Line breaks in candidates become spaces, as for a ROUGE file, before content is checked.",
        scoring(["pipe\ndrips"], [DRIP]),
    ),
    entry(
        bigram_ids_packed,
        "A bigram is left * 10,000 + right over one vocabulary for all notes, which can be larger.",
        scoring(
            ["pipe drips"]
            + [numbered_words(start, start + 2000) for start in range(0, 10_000, 2000)]
            + ["pipe w9998"],
            [DRIP] * 6 + [DRIP * 2],
        ),
    ),
    entry(
        offsets_in_two_units,
        "Phrase ends are counted in UTF-16 units and token starts in code points.",
        gold_of(["pipe drips", "wet \U0001f4a7", "wet floor"]),
    ),
    entry(
        lookup_pads_spaces,
        "Phrases are joined to kinds with SQL's padded comparison, which ignores trailing spaces.",
        gold_of(["pipe drips", "wet floor "]),
    ),
    entry(
        votes_cached_by_training_notes,
        "System A caches votes under the training notes, though the fiction says which may vote.",
        labelling("A", PLAIN, [DRIP, [*DIAL, "lid off", "lid off"]], [[*DRIP, "lid off"]]),
        labelling(
            "A",
            a_fiction(LEAK | {"phrases": ["pipe drips", "lid off"]}, FAULT),
            [DRIP, [*DIAL, "lid off", "lid off"]],
            [[*DRIP, "lid off"]],
        ),
    ),
    entry(
        missing_value_words,
        "System B's word table goes through pandas, which drops words such as null and n/a.",
        labelling(
            "B",
            a_fiction(LEAK, FAULT | {"phrases": ["null reading"]}),
            [["null reading"]],
            [["null reading"]],
        ),
    ),
    entry(
        word_counts_in_sixteen_bits,
        "System B counts words in 16 bits, enough for any one note but not for all of training.",
        labelling(
            "B",
            a_fiction(LEAK | {"phrases": ["a leak"]}, FAULT),
            [["a leak"]] + [[*DIAL, "a " * 1024]] * 64,
            [["a leak"]],
        ),
    ),
    entry(
        word_rates_by_running_mean,
        "System B updates each rate as a running mean, which can drift just above the threshold.",
        labelling("B", PLAIN, [DRIP] * 99 + [DIAL + DRIP] * 99, [DRIP]),
    ),
    entry(
        narrow_knows_canonicals,
        "System C shares the content check's table, so it marks an opening canonical too.",
        labelling("C", PLAIN, [DRIP], [["water loss", "gate open"]]),
    ),
    entry(
        numeric_names_come_first,
        "System D counts kinds in a JavaScript object, whose integer-like keys go first in a tie.",
        labelling(
            "D", a_fiction(LEAK | {"name": "20"}, FAULT | {"name": "3"}), [DRIP, DIAL], [DRIP]
        ),
    ),
    entry(
        equivalent_labels_run_on,
        "Labels are compared by canonical equivalence, so two spellings of an accent form one run.",
        call("spans", labels=["caf\u00e9", "cafe\u0301"]),
    ),
    entry(
        spans_through_bio_tags,
        "Spans are read off BIO tags, whose prefix is removed by replacing it all through the tag.",
        call("spans", labels=[NONE, "SUB-METER", "SUB-METER"]),
    ),
    entry(
        loose_equality,
        "Labels that look like numbers are compared as numbers, as after a table's type guessing.",
        call("token_accuracy", gold=[["1.1", NONE]], predicted=[["1.10", NONE]]),
    ),
    entry(
        entity_key_in_ten_bits,
        "An entity is packed into an integer with ten bits for each end, too few for a long row.",
        call(
            "entity_scores",
            gold=[[NONE] + ["leak"] * 5 + [NONE] * 1024],
            predicted=[[NONE] + ["leak"] * 1029],
        ),
    ),
    entry(
        rank_folded_into_count,
        "Count and tie-break share one score, 1,000 * count - first place, so a late winner loses.",
        call("document_kind", labels=["leak"] + [NONE] * 1500 + ["fault"] * 2, fallback="leak"),
    ),
    entry(
        fallback_seeds_the_count,
        "The fallback is entered first with a count of 0, so it also wins any tie that it is in.",
        call("document_accuracy", kinds=["leak"], predicted=[["leak", "fault"]], fallback="fault"),
    ),
    entry(
        falsy_words_filtered,
        "Unmarked words are blanked and filtered by truth, which in PHP or Perl drops the word 0.",
        call(
            "marked_recall",
            tokens=[["reads", "0"]],
            gold=[["fault", "fault"]],
            predicted=[["fault", NONE]],
        ),
    ),
    entry(
        unmarked_counted_apart,
        "The token baseline counts none apart, so it loses a tie even to a kind that came later.",
        call(
            "baselines",
            fiction=PLAIN,
            train=notes_of(PLAIN, [[*DRIP, "dog barked", "north line"], DIAL * 2]),
            held_out=notes_of(PLAIN, [[*DRIP, "gate open"]]),
        ),
    ),
]
