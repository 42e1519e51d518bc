"""A batch of wrong implementations, model-written from the contract and the reference alone."""

import json
import math
import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from fnmatch import fnmatchcase

import nlref

from . import made_by

NONE = "none"
KEYS = 2**32


# Correct helpers. Each wrong implementation swaps out one part.


def ratio(part, whole):
    return part / whole if whole else 0.0


def commonest(counts):
    return max(counts, key=counts.get)


def grams(tokens, n):
    return [tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]


def clipped(found, wanted):
    hits = sum((Counter(found) & Counter(wanted)).values())
    return {"precision": ratio(hits, len(found)), "recall": ratio(hits, len(wanted))}


def kind_of(fiction):
    return {phrase: kind["name"] for kind in fiction["kinds"] for phrase in kind["phrases"]}


def spread(phrases, labels):
    pairs = zip(phrases, labels, strict=True)
    return [label for phrase, label in pairs for _ in nlref.tokenize(phrase)]


def make_note(fiction, phrases):
    owner = kind_of(fiction)
    kind = owner[phrases[0]]
    own = [phrase for phrase in phrases if owner.get(phrase) == kind]
    return {"kind": kind, "phrases": phrases, "text": ", ".join(phrases), "summary": ", ".join(own)}


def count_phrases(fiction, train):
    owner, hits, seen = kind_of(fiction), Counter(), Counter()
    for note in train:
        for phrase in note["phrases"]:
            seen[phrase] += 1
            hits[phrase] += owner.get(phrase) == note["kind"]
    return hits, seen


def count_votes(fiction, train):
    owner, votes = kind_of(fiction), {}
    for note in train:
        for phrase in note["phrases"]:
            if phrase in owner:
                votes.setdefault(phrase, Counter())[note["kind"]] += 1
    return votes


def tally(votes, phrases):
    sums = Counter()
    for phrase in phrases:
        sums.update(votes.get(phrase, {}))
    return sums


def majority(fiction, train):
    counts = Counter(note["kind"] for note in train)
    return commonest({kind["name"]: counts[kind["name"]] for kind in fiction["kinds"]})


def voted(votes, phrases, fallback):
    sums = tally(votes, phrases)
    return commonest(sums) if sums else fallback


def canonicals(fiction, votes, notes):
    named = {kind["name"]: kind["canonical"] for kind in fiction["kinds"]}
    return [named[voted(votes, phrases, fiction["kinds"][0]["name"])] for phrases in notes]


def generate(fiction, votes, notes):
    return [f"{name} {fiction['report_word']}" for name in canonicals(fiction, votes, notes)]


def choose_kind(kinds, output):
    running = 0.0
    for kind in kinds:
        running += kind["share"]
        if running > output / KEYS:
            return kind
    return kinds[-1]


def pick_item(items, output):
    return items[output * len(items) // KEYS]


def chance_happens(chance, output):
    return output / KEYS < chance


def corpus_with(choose=choose_kind, pick=pick_item, happens=chance_happens):
    def draw_note(fiction, number):
        key = fiction["seed"] + fiction["stream_offset"] + number
        stream, chances = iter(nlref.random_stream(key, 11)), fiction["chances"]
        kind = choose(fiction["kinds"], next(stream))
        phrases = [pick(kind["phrases"], next(stream))]
        if happens(chances["second_phrase"], next(stream)):
            phrases.append(pick(kind["phrases"], next(stream)))
        if happens(chances["borrowed_phrase"], next(stream)):
            lender = pick(fiction["kinds"], next(stream))
            phrases.append(pick(lender["phrases"], next(stream)))
        if happens(chances["noise"], next(stream)):
            phrases.append(pick(fiction["noise"], next(stream)))
        if happens(chances["line_marker"], next(stream)):
            phrases.append(pick(fiction["line_markers"], next(stream)))
        return make_note(fiction, phrases)

    def corpus(fiction):
        size = fiction["train_size"]
        notes = [draw_note(fiction, i) for i in range(size + fiction["held_out_size"])]
        return {"train": notes[:size], "held_out": notes[size:]}

    return {"corpus": corpus}


def content_with(contains):
    def content_ok(fiction, candidate, kind):
        found = set()
        for entry in fiction["kinds"]:
            if any(contains(candidate, text) for text in [*entry["phrases"], entry["canonical"]]):
                found.add(entry["name"])
        return found == {kind}

    return {"content_ok": content_ok}


def summarize_with(**own):
    def summarize(fiction, procedure, train, notes):
        if procedure in own:
            return own[procedure](fiction, train, notes)
        return nlref.summarize(fiction, procedure, train, notes)

    return {"summarize": summarize}


def label_with(**own):
    def label_tokens(fiction, system, train, notes):
        if system in own:
            return own[system](fiction, train, notes)
        return nlref.label_tokens(fiction, system, train, notes)

    return {"label_tokens": label_tokens}


def baselines_with(choose_label):
    def baselines(fiction, train, held_out):
        counts = Counter(label for note in train for label in nlref.gold_labels(fiction, note))
        label = choose_label(counts, majority(fiction, train))
        gold = [nlref.gold_labels(fiction, note) for note in held_out]
        token = nlref.token_accuracy(gold, [[label] * len(row) for row in gold])
        return nlref.baselines(fiction, train, held_out) | {"token": token}

    return {"baselines": baselines}


# Tokens, overlap and the balanced form.


def paired_lower_table():
    def lower(char):
        code = ord(char)
        if 0x139 <= code <= 0x148 or 0x179 <= code <= 0x17E:
            return chr(code + code % 2)
        if 0x100 <= code <= 0x137 or 0x14A <= code <= 0x178:
            return chr(code | 1)
        return char.lower()

    def tokenize(text):
        pieces = ["".join(map(lower, piece)).strip(",") for piece in text.split()]
        return [piece for piece in pieces if piece]

    return {"tokenize": tokenize}


def trim_eats_controls():
    blanks = "".join(map(chr, range(0x21)))
    return {"tokenize": lambda text: nlref.tokenize(text.strip(blanks))}


def buffered_scanner():
    def tokenize(text):
        data, tokens, pending = text.encode(), [], ""
        for start in range(0, len(data), 65536):
            pending += data[start : start + 65536].decode(errors="replace")
            done = max(pending.rfind(blank) for blank in " \t\r\n") + 1
            tokens += nlref.tokenize(pending[:done])
            pending = pending[done:]
        return tokens + nlref.tokenize(pending)

    return {"tokenize": tokenize}


def grams_packed_in_a_word():
    def overlap(candidate, reference, n):
        found, wanted = nlref.tokenize(candidate), nlref.tokenize(reference)
        ids = {word: i for i, word in enumerate(dict.fromkeys(found + wanted))}
        bits = len(ids).bit_length()

        def packed(tokens):
            keys, key, mask = [], 0, (1 << min(64, bits * n)) - 1
            for word in tokens:
                key = (key << bits | ids[word]) & mask
                keys.append(key)
            return keys[n - 1 :]

        return clipped(packed(found), packed(wanted))

    return {"overlap": overlap}


def numeric_tokens_equal():
    def values(text):
        number = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?")
        return [float(word) if number.fullmatch(word) else word for word in nlref.tokenize(text)]

    def overlap(candidate, reference, n):
        return clipped(grams(values(candidate), n), grams(values(reference), n))

    return {"overlap": overlap}


def gram_cache_key_glued():
    cache = {}

    def cached(text, n):
        key = f"{text}{n}"
        if key not in cache:
            cache[key] = grams(nlref.tokenize(text), n)
        return cache[key]

    def overlap(candidate, reference, n):
        return clipped(cached(candidate, n), cached(reference, n))

    return {"overlap": overlap}


def close_sides_shortcut():
    def balanced(precision, recall):
        if abs(precision - recall) <= 1e-8 + 1e-5 * recall:
            return precision
        return 2 * precision * recall / (precision + recall)

    return {"balanced": balanced}


# The stream and the corpus.


def least_integer_is_missing():
    def xor(left, right):
        if 2**31 in (left, right, left ^ right):
            raise OverflowError("NA where an integer is needed")
        return left ^ right

    def random_stream(key, count):
        state = xor(key, key >> 16) * 2246822507 % KEYS
        state = xor(state, state >> 13) * 3266489909 % KEYS
        state = xor(state, state >> 16)
        outputs = []
        for _ in range(count):
            state = (state * 1664525 + 1013904223) % KEYS
            outputs.append(state)
        return outputs

    return {"random_stream": random_stream}


def stream_resumed_from_stale_state():
    known, last = {}, {}

    def random_stream(key, count):
        if key not in known:
            known[key] = nlref.random_stream(key, max(count, 64))
            last[key] = known[key][-1]
        outputs, state = known[key], last[key]
        while len(outputs) < count:
            state = (state * 1664525 + 1013904223) % KEYS
            outputs.append(state)
        return outputs[:count]

    return {"random_stream": random_stream}


def chance_as_integer():
    return corpus_with(happens=lambda chance, output: output < int(chance * KEYS))


def leftover_skips_zero_share():
    def choose(kinds, output):
        return choose_kind([kind for kind in kinds if kind["share"] > 0], output)

    return corpus_with(choose=choose)


def compensated_running_share():
    def choose(kinds, output):
        shares = [kind["share"] for kind in kinds]
        for i, kind in enumerate(kinds):
            if math.fsum(shares[: i + 1]) > output / KEYS:
                return kind
        return kinds[-1]

    return corpus_with(choose=choose)


def pick_from_top_bits():
    return corpus_with(pick=lambda items, output: items[(output >> 11) * len(items) >> 21])


# The content check.


def search_never_backs_up():
    def contains(text, phrase):
        matched = 0
        for char in text:
            matched = matched + 1 if char == phrase[matched] else int(char == phrase[0])
            if matched == len(phrase):
                return True
        return False

    return content_with(contains)


def search_by_glob():
    def contains(text, phrase):
        escaped = re.sub(r"([*?])", r"[\1]", phrase)
        return fnmatchcase(text, f"*{escaped}*")

    return content_with(contains)


def search_by_grapheme():
    def contains(text, phrase):
        start = text.find(phrase)
        while start >= 0:
            end = start + len(phrase)
            if end == len(text) or not unicodedata.combining(text[end]):
                return True
            start = text.find(phrase, start + 1)
        return False

    return content_with(contains)


# The procedures and their scores.


def dollar_in_replacement():
    def replace(text, mark, value):
        before, _, after = text.partition(mark)
        special = {"$$": "$", "$&": mark, "$`": before, "$'": after}
        return before + re.sub(r"\$[$&`']", lambda found: special[found[0]], value) + after

    def generator(fiction, train, notes):
        template = replace("<kind> <word>", "<word>", fiction["report_word"])
        names = canonicals(fiction, count_votes(fiction, train), notes)
        return [replace(template, "<kind>", name) for name in names]

    return summarize_with(generator=generator)


def rates_in_percent():
    def selector(fiction, train, notes):
        hits, seen = count_phrases(fiction, train)
        limit = fiction["thresholds"]["selector"] * 100
        good = {phrase for phrase in seen if hits[phrase] / seen[phrase] * 100 > limit}
        return [", ".join([p for p in phrases if p in good] or phrases[:1]) for phrases in notes]

    return summarize_with(selector=selector)


def votes_stored_by_frequency():
    def generator(fiction, train, notes):
        votes = count_votes(fiction, train)
        ranked = {phrase: dict(counts.most_common()) for phrase, counts in votes.items()}
        return generate(fiction, ranked, notes)

    return summarize_with(generator=generator)


def votes_cached_by_train():
    cache = {}

    def generator(fiction, train, notes):
        key = json.dumps(train)
        if key not in cache:
            cache[key] = count_votes(fiction, train)
        return generate(fiction, cache[key], notes)

    return summarize_with(generator=generator)


def separator_trimmed_as_a_set():
    def copy(fiction, train, notes):
        return ["".join(phrase + ", " for phrase in phrases).rstrip(", ") for phrases in notes]

    return summarize_with(copy=copy)


def first_phrase_by_dot():
    def first(fiction, train, notes):
        return [re.sub(r",.*", "", ", ".join(phrases)) for phrases in notes]

    return summarize_with(first=first)


def verdict_memo_by_tokens():
    def score_summaries(fiction, candidates, notes):
        memo, passed = {}, 0
        for candidate, note in zip(candidates, notes, strict=True):
            key = (tuple(nlref.tokenize(candidate)), note["summary"])
            if key not in memo:
                memo[key] = nlref.content_ok(fiction, candidate, note["kind"])
            passed += memo[key]
        return nlref.score_summaries(fiction, candidates, notes) | {"content": passed / len(notes)}

    return {"score_summaries": score_summaries}


def candidates_read_as_missing():
    missing = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "<NA>", "#N/A"}

    def score_summaries(fiction, candidates, notes):
        filled = ["" if candidate in missing else candidate for candidate in candidates]
        return nlref.score_summaries(fiction, filled, notes)

    return {"score_summaries": score_summaries}


def exact_summary_always_passes():
    def score_summaries(fiction, candidates, notes):
        passed = sum(
            candidate == note["summary"] or nlref.content_ok(fiction, candidate, note["kind"])
            for candidate, note in zip(candidates, notes, strict=True)
        )
        return nlref.score_summaries(fiction, candidates, notes) | {"content": passed / len(notes)}

    return {"score_summaries": score_summaries}


# Gold labels and the systems.


def sorted_one_way_searched_another():
    def gold_labels(fiction, note):
        kind = next(kind for kind in fiction["kinds"] if kind["name"] == note["kind"])
        own = sorted(kind["phrases"], key=lambda phrase: phrase.encode("utf-16-be"))
        labels = []
        for phrase in note["phrases"]:
            at = bisect_left(own, phrase)
            labels.append(note["kind"] if own[at : at + 1] == [phrase] else NONE)
        return spread(note["phrases"], labels)

    return {"gold_labels": gold_labels}


def offsets_in_two_units():
    def gold_labels(fiction, note):
        owner, ends, end = kind_of(fiction), [], 0
        for phrase in note["phrases"]:
            end += len(phrase.encode("utf-16-le")) // 2 + 2
            ends.append(end - 1)
        row = []
        for word in re.finditer(r"[^\s,]+", note["text"]):
            phrase = note["phrases"][bisect_left(ends, word.start())]
            row.append(note["kind"] if owner.get(phrase) == note["kind"] else NONE)
        return row

    return {"gold_labels": gold_labels}


def tally_in_sixteen_bits():
    def by_phrase(fiction, train, notes):
        votes, rows = count_votes(fiction, train), nlref.label_tokens(fiction, "A", train, notes)
        fallback, answer = majority(fiction, train), []
        for phrases, row in zip(notes, rows, strict=True):
            sums = {kind: total % 65536 for kind, total in tally(votes, phrases).items()}
            kind = commonest(sums) if sums else fallback
            answer.append([NONE if label == NONE else kind for label in row])
        return answer

    return label_with(A=by_phrase)


def rows_memo_by_spaced_text():
    def by_phrase(fiction, train, notes):
        first_seen = {}
        notes = [first_seen.setdefault(" ".join(phrases), phrases) for phrases in notes]
        return nlref.label_tokens(fiction, "A", train, notes)

    return label_with(A=by_phrase)


def word_once_in_a_phrase():
    def by_word(fiction, train, notes):
        phrase_hits, phrase_seen = count_phrases(fiction, train)
        hits, seen = Counter(), Counter()
        for phrase, count in phrase_seen.items():
            for word in set(nlref.tokenize(phrase)):
                seen[word] += count
                hits[word] += phrase_hits[phrase]
        good = {word for word in seen if hits[word] / seen[word] > fiction["thresholds"]["token"]}
        votes, fallback, rows = count_votes(fiction, train), majority(fiction, train), []
        for phrases in notes:
            kind = voted(votes, phrases, fallback)
            rows.append([kind if w in good else NONE for w in nlref.tokenize(", ".join(phrases))])
        return rows

    return label_with(B=by_word)


def zero_string_is_false():
    def truthy(value):
        return value not in (None, "", "0")

    def narrow(fiction, train, notes):
        owner, rows = kind_of(fiction), []
        for phrases in notes:
            kind = owner.get(phrases[0])
            rows.append(
                spread(phrases, [kind if truthy(kind) else NONE] + [NONE] * len(phrases[1:]))
            )
        return rows

    return label_with(C=narrow)


def majority_from_rounded_shares():
    def everything(fiction, train, notes):
        counts = Counter(note["kind"] for note in train)
        names = [kind["name"] for kind in fiction["kinds"]]
        kind = commonest({name: round(counts[name] / len(train), 3) for name in names})
        return [spread(phrases, [kind] * len(phrases)) for phrases in notes]

    return label_with(D=everything)


# The metrics and their baselines.


def runs_by_regular_expression():
    def spans(labels):
        codes = {NONE: "\0"}
        text = "".join(codes.setdefault(label, chr(len(codes))) for label in labels)
        runs = [run for run in re.finditer(r"(.)\1*", text) if run[1] != "\0"]
        return [[run.start(), run.end() - 1, labels[run.start()]] for run in runs]

    return {"spans": spans}


def equal_rows_by_joining():
    def token_accuracy(gold, predicted):
        right = 0
        for wanted, found in zip(gold, predicted, strict=True):
            if ",".join(wanted) == ",".join(found):
                right += len(wanted)
            else:
                right += sum(a == b for a, b in zip(wanted, found, strict=True))
        return right / sum(map(len, gold))

    return {"token_accuracy": token_accuracy}


def span_key_in_decimal():
    def entities(rows):
        return {
            (number * 1_000_000 + start * 1000 + end, label)
            for number, row in enumerate(rows)
            for start, end, label in nlref.spans(row)
        }

    def entity_scores(gold, predicted):
        scores = clipped(entities(predicted), entities(gold))
        return scores | {"balanced": nlref.balanced(**scores)}

    return {"entity_scores": entity_scores}


def tie_break_as_a_penalty():
    def document_kind(labels, fallback):
        scores = {}
        for position, label in enumerate(labels):
            if label != NONE:
                scores[label] = scores.get(label, -position / 1000) + 1
        return commonest(scores) if scores else fallback

    return {"document_kind": document_kind}


def counters_reset_by_byte_stamp():
    def document_accuracy(kinds, predicted, fallback):
        counts, stamps, right = {}, {}, 0
        for number, (kind, row) in enumerate(zip(kinds, predicted, strict=True)):
            marks = [label for label in row if label != NONE]
            for label in marks:
                if stamps.get(label) != number % 256:
                    stamps[label], counts[label] = number % 256, 0
                counts[label] += 1
            right += max(marks, key=counts.get, default=fallback) == kind
        return right / len(kinds)

    return {"document_accuracy": document_accuracy}


def accent_blind_collation():
    def base(word):
        letters = unicodedata.normalize("NFD", word)
        return "".join(char for char in letters if not unicodedata.combining(char))

    def marked_recall(tokens, gold, predicted):
        return nlref.marked_recall([list(map(base, row)) for row in tokens], gold, predicted)

    return {"marked_recall": marked_recall}


def none_or_majority_kind():
    def choose_label(counts, kind):
        return commonest({label: n for label, n in counts.items() if label in (NONE, kind)})

    return baselines_with(choose_label)


def integer_keys_come_first():
    def place(label):
        return int(label) if re.fullmatch(r"0|[1-9][0-9]{0,8}", label) else math.inf

    def choose_label(counts, kind):
        return max(sorted(counts, key=place), key=counts.get)

    return baselines_with(choose_label)


# Material for the witnesses.


def world(kinds, shares=None, **changes):
    shares = shares or [1 / len(kinds)] * len(kinds)
    return {
        "seed": 1,
        "stream_offset": 0,
        "train_size": 1,
        "held_out_size": 1,
        "report_word": "reported",
        "filler": ["well"],
        "noise": ["dog barked"],
        "line_markers": ["line one"],
        "chances": {"second_phrase": 0.5, "borrowed_phrase": 0.5, "noise": 0.5, "line_marker": 0.5},
        "thresholds": {"selector": 0.5, "phrase": 0.5, "token": 0.5},
        "kinds": [
            {"name": name, "share": share, "canonical": f"{name} event", "phrases": phrases}
            for (name, phrases), share in zip(kinds.items(), shares, strict=True)
        ],
    } | changes


def key_for(output, position=1):
    """The key of the stream that has this output at this position, counted from 1."""
    state = output
    for _ in range(position):
        state = (state - 1013904223) * pow(1664525, -1, KEYS) % KEYS
    state = (state ^ state >> 16) * pow(3266489909, -1, KEYS) % KEYS
    state = (state ^ state >> 13 ^ state >> 26) * pow(2246822507, -1, KEYS) % KEYS
    return state ^ state >> 16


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


def checking(phrase, candidate):
    return call("content_ok", fiction=world({"leak": [phrase]}), candidate=candidate, kind="leak")


def gilding(own, phrases):
    fiction = world({"leak": own})
    return call("gold_labels", fiction=fiction, note=make_note(fiction, phrases))


def basing(fiction, train, held_out):
    train, held_out = notes_of(fiction, train), notes_of(fiction, held_out)
    return call("baselines", fiction=fiction, train=train, held_out=held_out)


def entry(make, idea, *witness):
    return made_by(make, idea=idea, witness=witness)


TWO = {"leak": ["drip", "wet floor"], "fault": ["stuck", "dial dead"]}
THREE = TWO | {"theft": ["seal cut"]}
FOUR = THREE | {"block": ["gate shut"]}
PLAIN = world(TWO)

WRONG = [
    entry(
        paired_lower_table,
        "A hand-made table lowers Latin Extended-A by pairs, but U+0178 lowers into Latin-1.",
        call("tokenize", text="L'HA\u0178"),
    ),
    entry(
        trim_eats_controls,
        "The text is trimmed first as in Java, which also eats control characters at its ends.",
        call("tokenize", text="\x1b[1m meter stuck"),
    ),
    entry(
        buffered_scanner,
        "Each 64 KiB buffer is decoded alone, so a character that straddles two is mangled.",
        call("tokenize", text=("a" + "\u00e9" * 50 + " ") * 700),
    ),
    entry(
        grams_packed_in_a_word,
        "Token ids are shifted into a 64-bit key, so a long n-gram forgets its first tokens.",
        call("overlap", candidate="a" + " c" * 39, reference="b" + " c" * 39, n=40),
    ),
    entry(
        numeric_tokens_equal,
        "Tokens that look like numbers are compared as numbers, as by PHP's == or in awk.",
        call("overlap", candidate="line 07", reference="line 7", n=1),
    ),
    entry(
        gram_cache_key_glued,
        "N-grams are cached under the text and n glued together with no separator.",
        call("overlap", candidate="meter 1", reference="meter 1", n=1),
        call("overlap", candidate="meter ", reference="meter ", n=11),
    ),
    entry(
        close_sides_shortcut,
        "When numpy's isclose calls the two sides equal, the precision is returned as the mean.",
        call("balanced", precision=1000 / 1999, recall=999 / 1997),
    ),
    entry(
        least_integer_is_missing,
        "The scramble uses R's integers, in which the bit pattern 0x80000000 is NA.",
        call("random_stream", key=key_for(2**31, 0), count=1),
    ),
    entry(
        stream_resumed_from_stale_state,
        "A cached stream is extended without saving its state, so a second extension repeats.",
        *[call("random_stream", key=7, count=count) for count in (10, 100, 200)],
    ),
    entry(
        chance_as_integer,
        "A chance is truncated to a 32-bit integer and compared with the raw output.",
        call(
            "corpus",
            fiction=world(
                TWO,
                seed=key_for(int(0.3 * KEYS), 3),
                chances=PLAIN["chances"] | {"second_phrase": 0.3},
            ),
        ),
    ),
    entry(
        leftover_skips_zero_share,
        "Kinds of share 0 are dropped first, so a draw beyond all shares gets the wrong last kind.",
        call("corpus", fiction=world(THREE, [0.5, 0.4999999995, 0], seed=key_for(KEYS - 1))),
    ),
    entry(
        compensated_running_share,
        "Running shares are summed with extra precision, as by R's cumsum or by fsum.",
        call("corpus", fiction=world(FOUR, [0.02, 0.17, 0.56, 0.25], seed=key_for(3 * 2**30))),
    ),
    entry(
        pick_from_top_bits,
        "A pick drops the output's low 11 bits so that its product with a length fits 32 bits.",
        call("corpus", fiction=world({"leak": ["a", "b", "c"]}, seed=key_for(KEYS // 3 + 1, 2))),
    ),
    entry(
        search_never_backs_up,
        "A hand-written search retries only the current character after a partial match.",
        checking("drip drip stop", "drip drip drip stop"),
    ),
    entry(
        search_by_glob,
        "Phrases are searched with GLOB, with * and ? escaped but square brackets forgotten.",
        checking("valve [main] open", "valve [main] open"),
    ),
    entry(
        search_by_grapheme,
        "The search is by whole graphemes, so a match before a combining mark does not count.",
        checking("wet cafe", "wet cafe\u0301"),
    ),
    entry(
        dollar_in_replacement,
        "The generator fills a template with JavaScript's replace, which reads $$ and $& in text.",
        summarizing(world(TWO, report_word="$$"), "generator", [["drip"]], [["drip"]]),
    ),
    entry(
        rates_in_percent,
        "Rate and threshold are both scaled to percent, which can merge neighbouring doubles.",
        summarizing(
            world(TWO, thresholds=PLAIN["thresholds"] | {"selector": 0.7999999999999999}),
            "selector",
            [["drip"]] * 4 + [["stuck", "drip"]],
            [["dog barked", "drip"]],
        ),
    ),
    entry(
        votes_stored_by_frequency,
        "Each phrase's votes are stored as by value_counts, which changes who wins a tied sum.",
        summarizing(
            PLAIN,
            "generator",
            [["drip"], ["stuck", "drip"], ["stuck", "drip"], ["wet floor"]],
            [["drip", "wet floor"]],
        ),
    ),
    entry(
        votes_cached_by_train,
        "Votes are cached by the training notes alone, though the fiction says what may vote.",
        summarizing(PLAIN, "generator", [["stuck", "damp"]], [["damp"]]),
        summarizing(world(TWO | {"leak": ["damp"]}), "generator", [["stuck", "damp"]], [["damp"]]),
    ),
    entry(
        separator_trimmed_as_a_set,
        "The copy trims its last separator as a set of characters, and the phrase's spaces too.",
        summarizing(PLAIN, "copy", [["drip"]], [["drip", "dog barked "]]),
    ),
    entry(
        first_phrase_by_dot,
        "The first phrase is the text less ',.*', which leaves what follows a later line break.",
        summarizing(PLAIN, "first", [["drip"]], [["drip", "dog\nbarked"]]),
    ),
    entry(
        verdict_memo_by_tokens,
        "Pairs are memoized by their tokens, though the content check reads the raw text.",
        scoring(PLAIN, ["wet floor", "Wet floor"], [["drip"], ["drip"]]),
    ),
    entry(
        candidates_read_as_missing,
        "Candidates pass through a data frame, which takes N/A or null for a missing value.",
        scoring(PLAIN, ["N/A"], [["drip"]]),
    ),
    entry(
        exact_summary_always_passes,
        "A candidate equal to the summary skips the content check, which it can still fail.",
        scoring(world(TWO | {"leak": ["tap unstuck"]}), ["tap unstuck"], [["tap unstuck"]]),
    ),
    entry(
        sorted_one_way_searched_another,
        "A kind's phrases are sorted by UTF-16 unit and then bisected by code point.",
        gilding(["\uff11 drip", "\U0001f4a7 drip"], ["\uff11 drip"]),
    ),
    entry(
        offsets_in_two_units,
        "Tokens are matched to phrases by offsets, one in code points and one in UTF-16 units.",
        gilding(["drip \U0001f4a7\U0001f4a7"], ["drip \U0001f4a7\U0001f4a7", "dog barked"]),
    ),
    entry(
        tally_in_sixteen_bits,
        "System A adds up a note's votes in unsigned 16-bit cells, which wrap.",
        labelling(PLAIN, "A", [["drip"]] * 256 + [["stuck"]], [["drip"] * 256 + ["stuck"]]),
    ),
    entry(
        rows_memo_by_spaced_text,
        "System A memoizes rows by phrases joined with a space, which loses where phrases end.",
        labelling(PLAIN, "A", [["wet floor"]], [["wet floor"], ["wet", "floor"]]),
    ),
    entry(
        word_once_in_a_phrase,
        "System B gets word rates from phrase counts, and counts a word once in each phrase.",
        labelling(world({"leak": ["drip drip"]}), "B", [["drip drip", "no drip"]], [["drip"]]),
    ),
    entry(
        zero_string_is_false,
        "System C tests the looked-up kind for truth as Perl and PHP do, where '0' is false.",
        labelling(world({"0": ["drip"], "1": ["stuck"]}), "C", [["drip"]], [["drip"]]),
    ),
    entry(
        majority_from_rounded_shares,
        "System D reads the majority from shares rounded to three places, so a near tie is a tie.",
        labelling(PLAIN, "D", [["drip"]] * 750 + [["stuck"]] * 751, [["drip"]]),
    ),
    entry(
        runs_by_regular_expression,
        "Labels become characters and runs are found by '(.)\\1*', which skips the tenth label.",
        call("spans", labels=[f"kind{i}" for i in range(10)]),
    ),
    entry(
        equal_rows_by_joining,
        "A fast path takes rows for equal when their comma-joined strings are equal.",
        call("token_accuracy", gold=[["a,b", "a"]], predicted=[["a", "b,a"]]),
    ),
    entry(
        span_key_in_decimal,
        "A span's key has three decimal digits for each position, so far spans carry over.",
        call(
            "entity_scores",
            gold=[[NONE] * 1000 + ["a"] * 2, [NONE] * 2],
            predicted=[[NONE] * 1002, [NONE, "a"]],
        ),
    ),
    entry(
        tie_break_as_a_penalty,
        "Ties are broken by taking a thousandth of the first position off each label's count.",
        call("document_kind", labels=["a"] + [NONE] * 1200 + ["b", "b"], fallback="c"),
    ),
    entry(
        counters_reset_by_byte_stamp,
        "Counters are reset lazily by a one-byte row stamp, so a count comes back 256 rows on.",
        call(
            "document_accuracy",
            kinds=["a"] + ["b"] * 256,
            predicted=[["a", "a"]] + [["b"]] * 255 + [["b", "b", "a"]],
            fallback="b",
        ),
    ),
    entry(
        accent_blind_collation,
        "Marked words are joined in SQL under a default collation that ignores accents.",
        call(
            "marked_recall",
            tokens=[["cote", "c\u00f4te"]],
            gold=[["a", NONE]],
            predicted=[[NONE, "a"]],
        ),
    ),
    entry(
        none_or_majority_kind,
        "The commonest label is sought only between none and the majority kind.",
        basing(PLAIN, [["drip"], ["drip"], ["dial dead", "dial dead"]], [["stuck"]]),
    ),
    entry(
        integer_keys_come_first,
        "Label counts sit in a JavaScript object, where integer-like keys go first and win ties.",
        basing(world({"7": ["drip"], "3": ["stuck"]}), [["drip"], ["stuck"]], [["drip"]]),
    ),
]
