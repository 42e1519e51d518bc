"""A batch of wrong implementations, model-written from the contract and the reference alone."""

import math
import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from itertools import accumulate, groupby

import nlref

from . import made_by

NONE = "none"
KEYS = 2**32


# Right pieces, which the wrong implementations share.


def ratio(part, whole):
    return part / whole if whole else 0.0


def mean(values):
    return math.fsum(values) / len(values)


def commonest(counts):
    return max(counts, key=counts.get)


def words_of(pieces):
    return [piece.strip(",") for piece in pieces if piece.strip(",")]


def grams(text, n):
    tokens = nlref.tokenize(text)
    return [tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]


def clipped(found, wanted):
    hits = sum((Counter(found) & Counter(wanted)).values())
    return {"precision": ratio(hits, len(found)), "recall": ratio(hits, len(wanted))}


def kinds_by_phrase(fiction):
    return {phrase: kind["name"] for kind in fiction["kinds"] for phrase in kind["phrases"]}


def needles(fiction):
    return kinds_by_phrase(fiction) | {kind["canonical"]: kind["name"] for kind in fiction["kinds"]}


def spread(phrases, labels):
    pairs = zip(phrases, labels, strict=True)
    return [label for phrase, label in pairs for _ in nlref.tokenize(phrase)]


def make_note(fiction, phrases):
    kind_of = kinds_by_phrase(fiction)
    kind = kind_of[phrases[0]]
    own = [phrase for phrase in phrases if kind_of.get(phrase) == kind]
    return {"kind": kind, "phrases": phrases, "text": ", ".join(phrases), "summary": ", ".join(own)}


def phrase_history(fiction, train):
    """For each phrase, whether it mattered at each of its occurrences."""
    kind_of = kinds_by_phrase(fiction)
    history = {}
    for note in train:
        for phrase in note["phrases"]:
            history.setdefault(phrase, []).append(kind_of.get(phrase) == note["kind"])
    return history


def count_votes(fiction, train):
    kind_of = kinds_by_phrase(fiction)
    votes = {}
    for note in train:
        for phrase in note["phrases"]:
            if phrase in kind_of:
                votes.setdefault(phrase, Counter())[note["kind"]] += 1
    return votes


def tally(votes, phrases):
    sums = Counter()
    for phrase in phrases:
        sums.update(votes.get(phrase, {}))
    return sums


def majority_kind(fiction, train):
    counts = Counter(note["kind"] for note in train)
    return commonest({kind["name"]: counts[kind["name"]] for kind in fiction["kinds"]})


def voted_kinds(fiction, train, notes):
    votes = count_votes(fiction, train)
    majority = majority_kind(fiction, train)
    tallies = [tally(votes, phrases) for phrases in notes]
    return [commonest(sums) if sums else majority for sums in tallies]


def kind_at(kinds, ends, draw):
    return next((kind for kind, end in zip(kinds, ends, strict=True) if end > draw), kinds[-1])


def choose_kind(kinds, draw):
    return kind_at(kinds, accumulate(kind["share"] for kind in kinds), draw)


def below(draw, chance):
    return draw < chance


def corpus_with(choose=choose_kind, happens=below):
    def draw_note(fiction, number):
        key = fiction["seed"] + fiction["stream_offset"] + number
        draws = (output / KEYS for output in nlref.random_stream(key, 11))
        chances = fiction["chances"]

        def pick(items):
            return items[int(next(draws) * len(items))]

        kind = choose(fiction["kinds"], next(draws))
        phrases = [pick(kind["phrases"])]
        if happens(next(draws), chances["second_phrase"]):
            phrases.append(pick(kind["phrases"]))
        if happens(next(draws), chances["borrowed_phrase"]):
            phrases.append(pick(pick(fiction["kinds"])["phrases"]))
        if happens(next(draws), chances["noise"]):
            phrases.append(pick(fiction["noise"]))
        if happens(next(draws), chances["line_marker"]):
            phrases.append(pick(fiction["line_markers"]))
        return make_note(fiction, phrases)

    def corpus(fiction):
        size = fiction["train_size"]
        notes = [draw_note(fiction, number) for number in range(size + fiction["held_out_size"])]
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


def token_baseline_with(choose_label):
    def baselines(fiction, train, held_out):
        seen = [label for note in train for label in nlref.gold_labels(fiction, note)]
        chosen = choose_label(seen, majority_kind(fiction, train))
        gold = [label for note in held_out for label in nlref.gold_labels(fiction, note)]
        token = gold.count(chosen) / len(gold)
        return nlref.baselines(fiction, train, held_out) | {"token": token}

    return {"baselines": baselines}


# The mistakes.


def java_trim():
    low = "".join(map(chr, range(33)))

    def tokenize(text):
        return nlref.tokenize(text.strip(low))

    return {"tokenize": tokenize}


def paired_case_table():
    def lower(char):
        if "\u0100" <= char <= "\u017f" and char.isupper():
            return chr(ord(char) + 1)
        return char.lower()

    def tokenize(text):
        return words_of("".join(map(lower, text)).split())

    return {"tokenize": tokenize}


def simple_case_fold():
    def fold(char):
        return char.casefold() if len(char.casefold()) == 1 else char.lower()

    def tokenize(text):
        return words_of("".join(map(fold, text)).split())

    return {"tokenize": tokenize}


def word_buffer():
    def tokenize(text):
        return words_of(re.findall(r"\S{1,4095}", text.lower()))

    return {"tokenize": tokenize}


def packed_ngrams():
    def overlap(candidate, reference, n):
        ids = {}

        def pack(gram):
            key = 0
            for token in gram:
                key = (key * 4096 + ids.setdefault(token, len(ids))) % 2**64
            return key

        found = [pack(gram) for gram in grams(candidate, n)]
        return clipped(found, [pack(gram) for gram in grams(reference, n)])

    return {"overlap": overlap}


def merge_in_two_orders():
    def listed(text, n):
        return sorted(map(" ".join, grams(text, n)), key=lambda gram: gram.encode("utf-16-be"))

    def overlap(candidate, reference, n):
        found, wanted = listed(candidate, n), listed(reference, n)
        i = j = hits = 0
        while i < len(found) and j < len(wanted):
            if found[i] == wanted[j]:
                i, j, hits = i + 1, j + 1, hits + 1
            elif found[i] < wanted[j]:
                i += 1
            else:
                j += 1
        return {"precision": ratio(hits, len(found)), "recall": ratio(hits, len(wanted))}

    return {"overlap": overlap}


def close_means_equal():
    def balanced(precision, recall):
        if abs(precision - recall) <= 1e-8 + 1e-5 * recall:
            return precision
        return 2 * precision * recall / (precision + recall)

    return {"balanced": balanced}


def xor_meets_na():
    def mix(value, shift):
        mixed = value ^ (value >> shift)
        if 2**31 in (value, mixed):
            raise ArithmeticError("missing value where a number is needed")
        return mixed

    def random_stream(key, count):
        state = mix(key, 16) * 2246822507 % KEYS
        state = mix(mix(state, 13) * 3266489909 % KEYS, 16)
        outputs = []
        for _ in range(count):
            state = (state * 1664525 + 1013904223) % KEYS
            outputs.append(state)
        return outputs

    return {"random_stream": random_stream}


def zero_means_unseeded():
    def random_stream(key, count):
        state = 0
        outputs = []
        for _ in range(count):
            state = (state * 1664525 + 1013904223) % KEYS if state else first_output(key)
            outputs.append(state)
        return outputs

    def first_output(key):
        return nlref.random_stream(key, 1)[0]

    return {"random_stream": random_stream}


def precise_cumsum():
    def choose(kinds, draw):
        shares = [kind["share"] for kind in kinds]
        return kind_at(kinds, (math.fsum(shares[: i + 1]) for i in range(len(shares))), draw)

    return corpus_with(choose=choose)


def draw_times_total():
    def choose(kinds, draw):
        ends = list(accumulate(kind["share"] for kind in kinds))
        return kind_at(kinds, ends, draw * ends[-1])

    return corpus_with(choose=choose)


def integer_chance():
    return corpus_with(happens=lambda draw, chance: draw * KEYS < int(chance * KEYS))


def zero_shares_dropped():
    def choose(kinds, draw):
        return choose_kind([kind for kind in kinds if kind["share"] > 0], draw)

    return corpus_with(choose=choose)


def no_output_links():
    def content_ok(fiction, candidate, kind):
        table = needles(fiction)
        longest = {}
        for needle in sorted(table, key=len):
            start = candidate.find(needle)
            while start >= 0:
                longest[start + len(needle)] = table[needle]
                start = candidate.find(needle, start + 1)
        return set(longest.values()) == {kind}

    return {"content_ok": content_ok}


def search_never_backs_up():
    def contains(text, needle):
        matched = 0
        for char in text:
            matched = matched + 1 if char == needle[matched] else int(char == needle[0])
            if matched == len(needle):
                return True
        return False

    def content_ok(fiction, candidate, kind):
        table = needles(fiction)
        return {table[needle] for needle in table if contains(candidate, needle)} == {kind}

    return {"content_ok": content_ok}


def copy_skips_missing():
    missing = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None"}

    def predict(fiction, train, notes):
        return [", ".join(p for p in phrases if p not in missing) for phrases in notes]

    return one_procedure("copy", predict)


def first_by_dot():
    def predict(fiction, train, notes):
        return [re.match(r"(.*?)(?:,|$)", ", ".join(p), re.MULTILINE).group(1) for p in notes]

    return one_procedure("first", predict)


def running_mean_rate():
    def rate(history):
        value = 0.0
        for count, mattered in enumerate(history, 1):
            value += (mattered - value) / count
        return value

    def predict(fiction, train, notes):
        rates = {phrase: rate(seen) for phrase, seen in phrase_history(fiction, train).items()}
        threshold = fiction["thresholds"]["selector"]
        return [
            ", ".join(p for p in phrases if rates.get(p, 0) > threshold) or phrases[0]
            for phrases in notes
        ]

    return one_procedure("selector", predict)


def dollar_in_template():
    def replace(text, slot, value):
        value = re.sub(r"\$([$&])", lambda found: "$" if found[1] == "$" else slot, value)
        return text.replace(slot, value, 1)

    def predict(fiction, train, notes):
        votes = count_votes(fiction, train)
        canonicals = {kind["name"]: kind["canonical"] for kind in fiction["kinds"]}
        summaries = []
        for phrases in notes:
            sums = tally(votes, phrases)
            name = commonest(sums) if sums else fiction["kinds"][0]["name"]
            text = replace("{canonical} {word}", "{canonical}", canonicals[name])
            summaries.append(replace(text, "{word}", fiction["report_word"]))
        return summaries

    return one_procedure("generator", predict)


def integer_keys_in_votes():
    def as_object(counts):
        numbers = sorted((key for key in counts if re.fullmatch("0|[1-9][0-9]{0,8}", key)), key=int)
        return {key: counts[key] for key in numbers} | dict(counts)

    def predict(fiction, train, notes):
        votes = {phrase: as_object(row) for phrase, row in count_votes(fiction, train).items()}
        canonicals = {kind["name"]: kind["canonical"] for kind in fiction["kinds"]}
        tallies = [tally(votes, phrases) for phrases in notes]
        names = [commonest(sums) if sums else fiction["kinds"][0]["name"] for sums in tallies]
        return [f"{canonicals[name]} {fiction['report_word']}" for name in names]

    return one_procedure("generator", predict)


def content_memo_by_tokens():
    def score_summaries(fiction, candidates, notes):
        memo = {}
        passes = []
        for candidate, note in zip(candidates, notes, strict=True):
            key = (tuple(nlref.tokenize(candidate)), note["summary"])
            if key not in memo:
                memo[key] = nlref.content_ok(fiction, candidate, note["kind"])
            passes.append(memo[key])
        return nlref.score_summaries(fiction, candidates, notes) | {"content": mean(passes)}

    return {"score_summaries": score_summaries}


def underscore_bigrams():
    def bigrams(text):
        return ["_".join(gram) for gram in grams(text, 2)]

    def score_summaries(fiction, candidates, notes):
        pairs = zip(candidates, notes, strict=True)
        scores = [clipped(bigrams(text), bigrams(note["summary"])) for text, note in pairs]
        precision = mean([score["precision"] for score in scores])
        recall = mean([score["recall"] for score in scores])
        changed = {"bigram_balanced": nlref.balanced(precision, recall)}
        return nlref.score_summaries(fiction, candidates, notes) | changed

    return {"score_summaries": score_summaries}


def candidates_trimmed():
    def score_summaries(fiction, candidates, notes):
        return nlref.score_summaries(fiction, [text.strip() for text in candidates], notes)

    return {"score_summaries": score_summaries}


def gold_from_summary_split():
    def gold_labels(fiction, note):
        kept = set(re.split(r",\s*", note["summary"]))
        phrases = re.split(r",\s*", note["text"])
        return spread(phrases, [note["kind"] if phrase in kept else NONE for phrase in phrases])

    return {"gold_labels": gold_labels}


def stale_phrase_index():
    indexes = {}

    def gold_labels(fiction, note):
        shape = tuple((k["name"], k["canonical"], len(k["phrases"])) for k in fiction["kinds"])
        key = (fiction["seed"], shape, frozenset(kinds_by_phrase(fiction)))
        kind_of = indexes.setdefault(key, kinds_by_phrase(fiction))
        kind, phrases = note["kind"], note["phrases"]
        return spread(phrases, [kind if kind_of.get(p) == kind else NONE for p in phrases])

    return {"gold_labels": gold_labels}


def rates_in_percent():
    def predict(fiction, train, notes):
        history = phrase_history(fiction, train)
        percent = {phrase: 100 * sum(seen) / len(seen) for phrase, seen in history.items()}
        cut = 100 * fiction["thresholds"]["phrase"]
        return [
            spread(phrases, [kind if percent.get(p, 0) > cut else NONE for p in phrases])
            for phrases, kind in zip(notes, voted_kinds(fiction, train, notes), strict=True)
        ]

    return one_system("A", predict)


def rows_memo_by_bag():
    def predict(fiction, train, notes):
        history = phrase_history(fiction, train)
        cut = fiction["thresholds"]["phrase"]
        trusted = {phrase for phrase, seen in history.items() if mean(seen) > cut}
        memo = {}
        rows = []
        for phrases, voted in zip(notes, voted_kinds(fiction, train, notes), strict=True):
            kind = memo.setdefault(tuple(sorted(phrases)), voted)
            rows.append(spread(phrases, [kind if p in trusted else NONE for p in phrases]))
        return rows

    return one_system("A", predict)


def short_word_counts():
    def predict(fiction, train, notes):
        seen, marked = Counter(), Counter()
        for note in train:
            labels = nlref.gold_labels(fiction, note)
            for word, label in zip(nlref.tokenize(note["text"]), labels, strict=True):
                seen[word] = (seen[word] + 1) % 2**16
                marked[word] = (marked[word] + (label != NONE)) % 2**16
        cut = fiction["thresholds"]["token"]
        trusted = {word for word in seen if ratio(marked[word], seen[word]) > cut}
        return [
            [kind if word in trusted else NONE for word in nlref.tokenize(", ".join(phrases))]
            for phrases, kind in zip(notes, voted_kinds(fiction, train, notes), strict=True)
        ]

    return one_system("B", predict)


def search_in_other_order():
    def predict(fiction, train, notes):
        kind_of = kinds_by_phrase(fiction)
        table = sorted(kind_of, key=str.lower)
        rows = []
        for phrases in notes:
            place = bisect_left(table, phrases[0])
            label = kind_of[phrases[0]] if table[place : place + 1] == phrases[:1] else NONE
            rows.append(spread(phrases, [label] + [NONE] * (len(phrases) - 1)))
        return rows

    return one_system("C", predict)


def majority_by_rounded_share():
    def predict(fiction, train, notes):
        counts = Counter(note["kind"] for note in train)
        names = [kind["name"] for kind in fiction["kinds"]]
        majority = commonest({name: round(counts[name] / len(train), 3) for name in names})
        return [spread(phrases, [majority] * len(phrases)) for phrases in notes]

    return one_system("D", predict)


def na_breaks_runs():
    def spans(labels):
        found = []
        for start, end, label in nlref.spans(labels):
            if label == "NA":
                found += [[i, i, label] for i in range(start, end + 1)]
            else:
                found.append([start, end, label])
        return found

    return {"spans": spans}


def bio_prefixes():
    def spans(labels):
        found = []
        start = 0
        for label, run in groupby(re.sub("^[BI]-", "", label) for label in labels):
            after = start + len(list(run))
            if label != NONE:
                found.append([start, after - 1, label])
            start = after
        return found

    return {"spans": spans}


def gold_width_array():
    def token_accuracy(gold, predicted):
        width = max([len(NONE)] + [len(label) for row in gold for label in row])
        return nlref.token_accuracy(gold, [[label[:width] for label in row] for row in predicted])

    return {"token_accuracy": token_accuracy}


def mean_of_chunks():
    def token_accuracy(gold, predicted):
        right = []
        for wanted, found in zip(gold, predicted, strict=True):
            right += [a == b for a, b in zip(wanted, found, strict=True)]
        return mean([mean(right[i : i + 65536]) for i in range(0, len(right), 65536)])

    return {"token_accuracy": token_accuracy}


def span_key_base_1000():
    def entities(rows):
        return {
            (number * 1000 + start, number * 1000 + end, label)
            for number, row in enumerate(rows)
            for start, end, label in nlref.spans(row)
        }

    def entity_scores(gold, predicted):
        scores = clipped(entities(predicted), entities(gold))
        return scores | {"balanced": nlref.balanced(**scores)}

    return {"entity_scores": entity_scores}


def unstable_above_sixteen():
    def ranked(items):
        if len(items) <= 16:
            return sorted(items, key=lambda item: -item[1])
        middle = len(items) // 2
        pivot, rest = items[middle], items[:middle] + items[middle + 1 :]
        above = [item for item in rest if item[1] > pivot[1]]
        others = [item for item in rest if item[1] <= pivot[1]]
        return [*(ranked(above) if above else []), pivot, *others]

    def document_kind(labels, fallback):
        marks = Counter(label for label in labels if label != NONE)
        return ranked(list(marks.items()))[0][0] if marks else fallback

    return {"document_kind": document_kind}


def numeric_kinds():
    def typed(label):
        return float(label) if re.fullmatch(r"[+-]?[0-9]+(\.[0-9]*)?", label) else label

    def document_accuracy(kinds, predicted, fallback):
        found = [nlref.document_kind(row, fallback) for row in predicted]
        return mean([typed(a) == typed(b) for a, b in zip(kinds, found, strict=True)])

    return {"document_accuracy": document_accuracy}


def equivalent_words():
    def marked_recall(tokens, gold, predicted):
        composed = [[unicodedata.normalize("NFC", word) for word in row] for row in tokens]
        return nlref.marked_recall(composed, gold, predicted)

    return {"marked_recall": marked_recall}


def none_or_majority():
    def choose_label(seen, majority):
        return commonest(Counter(label for label in seen if label in (NONE, majority)))

    return token_baseline_with(choose_label)


def running_leader():
    def choose_label(seen, majority):
        counts = Counter()
        leader = seen[0]
        for label in seen:
            counts[label] += 1
            if counts[label] > counts[leader]:
                leader = label
        return leader

    return token_baseline_with(choose_label)


# What the witnesses are built from.


def world(*phrase_lists, names=None, shares=None, **changes):
    """A valid fiction with a kind for each list of phrases."""
    count = len(phrase_lists)
    names = names or [f"kind{i}" for i in range(count)]
    shares = shares or [1 / count] * count
    kinds = [
        {"name": names[i], "share": shares[i], "canonical": f"event {i};", "phrases": phrases}
        for i, phrases in enumerate(phrase_lists)
    ]
    return {
        "seed": 1,
        "stream_offset": 0,
        "train_size": 1,
        "held_out_size": 1,
        "report_word": "reported",
        "filler": ["also"],
        "noise": ["rain"],
        "line_markers": ["north line"],
        "chances": {"second_phrase": 0.5, "borrowed_phrase": 0.5, "noise": 0.5, "line_marker": 0.5},
        "thresholds": {"selector": 0.5, "phrase": 0.5, "token": 0.5},
        "kinds": kinds,
    } | changes


def key_scrambled_to(state):
    state ^= state >> 16
    state = state * pow(3266489909, -1, KEYS) % KEYS
    state ^= (state >> 13) ^ (state >> 26)
    state = state * pow(2246822507, -1, KEYS) % KEYS
    return state ^ (state >> 16)


def key_with(output, place=0):
    """The key of the stream that has this output at this place."""
    for _ in range(place + 1):
        output = (output - 1013904223) * pow(1664525, -1, KEYS) % KEYS
    return key_scrambled_to(output)


def notes_of(fiction, phrase_lists):
    return [make_note(fiction, phrases) for phrases in phrase_lists]


def call(operation, **arguments):
    return (operation, arguments)


def summarizing(fiction, procedure, train, notes):
    train = notes_of(fiction, train)
    return call("summarize", fiction=fiction, procedure=procedure, train=train, notes=notes)


def labelling(fiction, system, train, notes):
    train = notes_of(fiction, train)
    return call("label_tokens", fiction=fiction, system=system, train=train, notes=notes)


def scoring(fiction, candidates, notes):
    notes = notes_of(fiction, notes)
    return call("score_summaries", fiction=fiction, candidates=candidates, notes=notes)


def gold_of(fiction, phrases):
    return call("gold_labels", fiction=fiction, note=make_note(fiction, phrases))


def baselines_of(fiction, train, held_out):
    train, held_out = notes_of(fiction, train), notes_of(fiction, held_out)
    return call("baselines", fiction=fiction, train=train, held_out=held_out)


def entry(make, idea, *witness):
    return made_by(make, idea=idea, witness=witness)


def thresholds(value):
    return {"selector": value, "phrase": value, "token": value}


TWO = (["leak"], ["fault"])
PLAIN = world(*TWO)
LEAK, BORROWED = ["leak"], ["fault", "leak"]

WRONG = [
    entry(
        java_trim,
        "The text is trimmed as Java trims, which also takes control characters off its two ends.",
        call("tokenize", text="\x1b[1m leak found"),
    ),
    entry(
        paired_case_table,
        "A hand-made table lowers each Latin Extended-A capital by adding 1, Y diaeresis too.",
        call("tokenize", text="L'HA\u0178 north"),
    ),
    entry(
        simple_case_fold,
        "Simple case folding stands for lower case: sharp s survives, but the micro sign does not.",
        call("tokenize", text="5 \u00b5m"),
    ),
    entry(
        word_buffer,
        "Words are scanned into a buffer of 4,096, so a longer word comes out in pieces.",
        call("tokenize", text="x" * 5000),
    ),
    entry(
        packed_ngrams,
        "Token ids are shifted into one 64-bit key, so a long n-gram loses its first tokens.",
        call("overlap", candidate="a b c d e f g", reference="z b c d e f g", n=7),
    ),
    entry(
        merge_in_two_orders,
        "N-grams are sorted by UTF-16 unit, but the merge compares them by code point.",
        call("overlap", candidate="\U0001f600 \uff01", reference="\uff01", n=1),
    ),
    entry(
        close_means_equal,
        "A shortcut for equal sides uses numpy's isclose, and answers the precision.",
        call("balanced", precision=0.5, recall=0.500004),
    ),
    entry(
        xor_meets_na,
        "The scramble uses R's signed integers, in which the bit pattern of 2^31 is NA.",
        call("random_stream", key=key_scrambled_to(2**31), count=2),
    ),
    entry(
        zero_means_unseeded,
        "A state of 0 means not yet seeded, so a stream that passes through 0 starts again.",
        call("random_stream", key=key_with(0, place=3), count=6),
    ),
    entry(
        precise_cumsum,
        "Shares are accumulated in extended precision, as R's cumsum does, and rounded once.",
        call(
            "corpus",
            fiction=world(
                *[[f"sign {i}"] for i in range(20)], shares=[0.05] * 20, seed=key_with(3 * 2**30)
            ),
        ),
    ),
    entry(
        draw_times_total,
        "The draw is scaled by the total of the shares, as weighted samplers do.",
        call("corpus", fiction=world(*TWO, shares=[0.5, 0.4999999995], seed=key_with(2**31))),
    ),
    entry(
        integer_chance,
        "A chance is truncated to a 32-bit cut-off, and the raw output is compared with that.",
        call(
            "corpus",
            fiction=world(
                *TWO,
                seed=key_with(int(0.3 * KEYS), place=2),
                chances=PLAIN["chances"] | {"second_phrase": 0.3},
            ),
        ),
    ),
    entry(
        zero_shares_dropped,
        "Kinds of share 0 are filtered out first, so a draw past the total gets another last kind.",
        call("corpus", fiction=world(*TWO, shares=[0.9999999995, 0], seed=key_with(KEYS - 1))),
    ),
    entry(
        no_output_links,
        "A many-pattern matcher reports only the longest phrase that ends at each place.",
        call("content_ok", fiction=world(["no leak"], ["leak"]), candidate="no leak", kind="kind0"),
    ),
    entry(
        search_never_backs_up,
        "A hand-written search starts again at the character that failed, and never further back.",
        call(
            "content_ok",
            fiction=world(["no no flow"], ["fault"]),
            candidate="no no no flow",
            kind="kind0",
        ),
    ),
    entry(
        copy_skips_missing,
        "Phrases pass through a data frame that reads n/a as missing, and the join skips them.",
        summarizing(PLAIN, "copy", [LEAK], [["leak", "n/a", "rain"]]),
    ),
    entry(
        first_by_dot,
        "The first phrase is cut from the joined text by a pattern that stops at a line's end.",
        summarizing(PLAIN, "first", [LEAK], [["big\nleak", "rain"]]),
    ),
    entry(
        running_mean_rate,
        "The selector's rate is a running mean, which can drift a bit above the one division.",
        summarizing(
            world(*TWO, thresholds=thresholds(0.1)),
            "selector",
            [LEAK] * 1 + [BORROWED] * 9,
            [["rain", "leak"]],
        ),
    ),
    entry(
        dollar_in_template,
        "The generator fills a template with JavaScript's replace, which reads $$ and $& as codes.",
        summarizing(world(*TWO, report_word="$$"), "generator", [LEAK], [LEAK]),
    ),
    entry(
        integer_keys_in_votes,
        "A phrase's votes are a JavaScript object, which lists integer-like kind names first.",
        summarizing(world(*TWO, names=["20", "10"]), "generator", [LEAK, BORROWED], [LEAK]),
    ),
    entry(
        content_memo_by_tokens,
        "Pairs are memoized by the candidate's tokens, though the content check reads raw text.",
        scoring(PLAIN, ["leak", "Leak"], [LEAK, LEAK]),
    ),
    entry(
        underscore_bigrams,
        "The table's bigrams are joined with an underscore, which a token may hold too.",
        scoring(world(["main_valve leak"], ["fault"]), ["main valve_leak"], [["main_valve leak"]]),
    ),
    entry(
        candidates_trimmed,
        "Candidates are trimmed before scoring, so a phrase with a space at its end is missed.",
        scoring(world(["leak "], ["fault"]), ["leak "], [["leak "]]),
    ),
    entry(
        gold_from_summary_split,
        "Phrases are recovered by splitting at a comma and any spaces, which eats leading spaces.",
        gold_of(PLAIN, ["leak", " leak"]),
    ),
    entry(
        stale_phrase_index,
        "The phrase index is cached by seed, kinds and vocabulary, not by who owns each phrase.",
        gold_of(world(["leak", "drip"], ["fault", "spark"]), ["leak", "drip"]),
        gold_of(world(["leak", "spark"], ["fault", "drip"]), ["leak", "drip"]),
    ),
    entry(
        rates_in_percent,
        "System A compares percentages, and 100 times the threshold may round below a whole one.",
        labelling(
            world(*TWO, thresholds=thresholds(0.58)), "A", [LEAK] * 29 + [BORROWED] * 21, [LEAK]
        ),
    ),
    entry(
        rows_memo_by_bag,
        "System A memoizes the vote by the sorted phrases, though their order breaks a tie.",
        labelling(PLAIN, "A", [LEAK, ["fault"]], [["leak", "fault"], BORROWED]),
    ),
    entry(
        short_word_counts,
        "System B counts words in 16 bits, enough for any one note but not for all of them.",
        labelling(
            world(["a"], ["fault"]),
            "B",
            [["a"]] * 300 + [["fault", " ".join(["a"] * 1980)]] * 33,
            [["a"]],
        ),
    ),
    entry(
        search_in_other_order,
        "System C sorts the phrases without regard to case, and bisects them by code point.",
        labelling(world(["leak"], ["Valve stuck"]), "C", [LEAK], [["Valve stuck"]]),
    ),
    entry(
        majority_by_rounded_share,
        "System D reads the majority from a table of shares that is rounded to three places.",
        labelling(
            world(*TWO, ["spark"]),
            "D",
            [LEAK] * 601 + [["fault"]] * 602 + [["spark"]] * 397,
            [LEAK],
        ),
    ),
    entry(
        na_breaks_runs,
        "The label NA is read as missing, and R's rle makes each missing value a run of its own.",
        call("spans", labels=["EU", "NA", "NA"]),
    ),
    entry(
        bio_prefixes,
        "A chunker borrowed from BIO tagging takes B- and I- off the labels.",
        call("spans", labels=["B-road", "B-road", NONE]),
    ),
    entry(
        gold_width_array,
        "Predictions are cast to the fixed string width of the gold array, which cuts them short.",
        call("token_accuracy", gold=[["meter", NONE]], predicted=[["meter_fault", NONE]]),
    ),
    entry(
        mean_of_chunks,
        "Tokens are scored in chunks of 65,536, and the short last chunk weighs as much as any.",
        call(
            "token_accuracy",
            gold=[["a"] * 2000] * 33,
            predicted=[["a"] * 2000] * 32 + [["b"] * 2000],
        ),
    ),
    entry(
        span_key_base_1000,
        "Spans get global offsets at 1,000 tokens a note, so a long row runs into the next.",
        call(
            "entity_scores",
            gold=[[NONE] * 1000 + ["a"], [NONE]],
            predicted=[[NONE] * 1001, ["a"]],
        ),
    ),
    entry(
        unstable_above_sixteen,
        "Labels are ranked by a library sort that is stable only up to 16 items.",
        call("document_kind", labels=[f"kind{i}" for i in range(20)], fallback="other"),
    ),
    entry(
        numeric_kinds,
        "The last comparison is loosely typed, so kinds that spell the same number are equal.",
        call("document_accuracy", kinds=["1.1"], predicted=[["1.10"]], fallback="other"),
    ),
    entry(
        equivalent_words,
        "Marked words are counted in a table whose keys compare by canonical equivalence.",
        call(
            "marked_recall",
            tokens=[["caf\u00e9", "cafe\u0301"]],
            gold=[["a", NONE]],
            predicted=[[NONE, "a"]],
        ),
    ),
    entry(
        none_or_majority,
        "The commonest label is sought among none and the majority kind alone.",
        baselines_of(world(["leak"], ["meter is stuck"]), [LEAK, LEAK, ["meter is stuck"]], [LEAK]),
    ),
    entry(
        running_leader,
        "The commonest label is tracked while counting, so a tie goes to the first to get there.",
        baselines_of(PLAIN, [["leak", "north line"], LEAK], [LEAK]),
    ),
]
