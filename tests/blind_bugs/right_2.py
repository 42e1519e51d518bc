"""Right implementations in unusual styles, model-written from the contract and the reference."""

import hashlib
import json
import math
import re
import sqlite3
import unicodedata
import zlib
from array import array
from bisect import bisect_right
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque
from contextlib import closing
from dataclasses import make_dataclass
from fractions import Fraction
from functools import cache, lru_cache, wraps
from itertools import accumulate, chain, pairwise
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from . import made_by

NONE = "none"
MASK = 2**32 - 1
MULTIPLIER, INCREMENT = 1664525, 1013904223


def scramble(key):
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        key = (key ^ key >> shift) * factor & MASK
    return key


def owners(fiction):
    """The kind of each event phrase."""
    return {phrase: kind["name"] for kind in fiction["kinds"] for phrase in kind["phrases"]}


def numbered(*lists):
    """The same lists, with equal items replaced by equal small numbers."""
    numbers = {}
    return [[numbers.setdefault(item, len(numbers)) for item in items] for items in lists]


def majority(fiction, train):
    counts = Counter(note["kind"] for note in train)
    return min((kind["name"] for kind in fiction["kinds"]), key=lambda name: -counts[name])


def above(threshold, occurrences):
    """The items whose rate, which is one division in doubles, is above the threshold."""
    seen, mattered = defaultdict(int), defaultdict(int)
    for item, matters in occurrences:
        seen[item] += 1
        mattered[item] += matters
    return {item for item in seen if mattered[item] / seen[item] > threshold}


def elect(fiction, train, notes, fallback):
    """The kind that each blind note votes for. A tie goes to the kind that is met first."""
    owner = owners(fiction)
    names = [kind["name"] for kind in fiction["kinds"]]
    place = {name: number for number, name in enumerate(names)}
    votes = defaultdict(lambda: defaultdict(int))
    for note in train:
        for phrase in filter(owner.__contains__, note["phrases"]):
            votes[phrase][place[note["kind"]]] += 1
    ballots = {p: (np.array(list(v)), np.array(list(v.values()))) for p, v in votes.items()}
    for phrases in notes:
        cast = Counter(filter(ballots.__contains__, phrases))
        if not cast:
            yield fallback
            continue
        met = np.concatenate([ballots[phrase][0] for phrase in cast])
        weights = np.concatenate([ballots[phrase][1] * times for phrase, times in cast.items()])
        yield names[met[np.bincount(met, weights)[met].argmax()]]


def kind_finder(fiction):
    """A function from a text to the kinds that it points to. Of several, it finds at least two."""
    cues = owners(fiction) | {kind["canonical"]: kind["name"] for kind in fiction["kinds"]}
    width = 1000 if len(cues) > 100 else 0
    scanned = [cue for cue in cues if len(cue) > width]
    # The other cues are looked up by bisection. Each keeps the cues that are its prefixes, and
    # a cue is dropped if those already settle the matter.
    index, families, family = [""], [[]], []
    for cue in sorted(cue for cue in cues if len(cue) <= width):
        family = [prefix for prefix in family if cue.startswith(prefix)]
        if len(family) < 2 and not (family and cues[family[0]] == cues[cue]):
            family = [*family, cue]
            index.append(cue)
            families.append(family)
    initials = {cue[:1] for cue in index}

    def find(text):
        found = {cue for cue in scanned if cue in text}
        for start, letter in enumerate(text if width else ""):
            if letter in initials:
                window = text[start : start + width]
                for cue in families[bisect_right(index, window) - 1]:
                    if window.startswith(cue):
                        found.add(cue)
        return {cues[cue] for cue in found}

    return find


class Plain:
    """All 17 operations, built on a few small steps that a style can replace."""

    def words(self, text):
        return [word for piece in text.split() if (word := piece.strip(",").lower())]

    def grams(self, words, n):
        return [tuple(words[end - n : end]) for end in range(n, len(words) + 1)]

    def shared(self, first, second):
        return (Counter(first) & Counter(second)).total()

    def share(self, part, whole):
        return part / whole if whole else 0

    def mean(self, values):
        return self.share(sum(values), len(values))

    def compare(self, found, wanted, n):
        if n > 1:
            found, wanted = self.grams(found, n), self.grams(wanted, n)
        hits = self.shared(found, wanted)
        return self.share(hits, len(found)), self.share(hits, len(wanted))

    def spread(self, phrases, labels):
        pairs = zip(phrases, labels, strict=True)
        return [label for phrase, label in pairs for _ in self.words(phrase)]

    def gold(self, owner, note):
        kind, phrases = note["kind"], note["phrases"]
        return self.spread(phrases, [kind if owner.get(p) == kind else NONE for p in phrases])

    def kept_phrases(self, fiction, train, threshold):
        owner = owners(fiction)
        seen = ((p, owner.get(p) == note["kind"]) for note in train for p in note["phrases"])
        return above(fiction["thresholds"][threshold], seen)

    def tokenize(self, text):
        return self.words(text)

    def overlap(self, candidate, reference, n):
        precision, recall = self.compare(self.words(candidate), self.words(reference), int(n))
        return {"recall": recall, "precision": precision}

    def balanced(self, precision, recall):
        return 2 * recall * self.share(precision, precision + recall)

    def random_stream(self, key, count):
        state = scramble(int(key))
        return [state := (state * MULTIPLIER + INCREMENT) & MASK for _ in range(int(count))]

    def corpus(self, fiction):
        kinds, chances, owner = fiction["kinds"], fiction["chances"], owners(fiction)
        edges = list(accumulate(float(kind["share"]) * 2**32 for kind in kinds))[:-1]

        def draw(key):
            rolls = map(int, self.random_stream(key, 11))

            def pick(items):
                return items[next(rolls) * len(items) >> 32]

            kind = kinds[bisect_right(edges, next(rolls))]
            phrases = [pick(kind["phrases"])]
            for chance, source in (
                ("second_phrase", kind["phrases"]),
                ("borrowed_phrase", None),
                ("noise", fiction["noise"]),
                ("line_marker", fiction["line_markers"]),
            ):
                if next(rolls) < chances[chance] * 2**32:
                    phrases.append(pick(source or pick(kinds)["phrases"]))
            name, text = kind["name"], ", ".join(phrases)
            summary = ", ".join(phrase for phrase in phrases if owner.get(phrase) == name)
            return {"summary": summary, "text": text, "phrases": phrases, "kind": name}

        start = int(fiction["seed"] + fiction["stream_offset"])
        middle = start + int(fiction["train_size"])
        end = middle + int(fiction["held_out_size"])
        return {
            "held_out": [draw(key) for key in range(middle, end)],
            "train": [draw(key) for key in range(start, middle)],
        }

    def content_ok(self, fiction, candidate, kind):
        return kind_finder(fiction)(candidate) == {kind}

    def summarize(self, fiction, procedure, train, notes):
        if procedure == "generator":
            canonical = {kind["name"]: kind["canonical"] for kind in fiction["kinds"]}
            elected = elect(fiction, train, notes, next(iter(canonical)))
            return [f"{canonical[name]} {fiction['report_word']}" for name in elected]
        if procedure == "selector":
            kept = self.kept_phrases(fiction, train, "selector")
        else:
            kept = set(chain(*notes)) if procedure == "copy" else set()
        return [", ".join(p for p in phrases if p in kept) or phrases[0] for phrases in notes]

    def score_summaries(self, fiction, candidates, notes):
        found = [self.words(candidate) for candidate in candidates]
        pairs = list(zip(found, [self.words(note["summary"]) for note in notes], strict=True))

        def means(n):
            scores = [self.compare(first, second, n) for first, second in pairs]
            return [self.mean(column) for column in zip(*scores, strict=True)]

        find = kind_finder(fiction)
        passes = [find(c) == {note["kind"]} for c, note in zip(candidates, notes, strict=True)]
        precision, recall = means(1)
        return {
            "content": self.mean(passes),
            "bigram_balanced": self.balanced(*means(2)),
            "balanced": self.balanced(precision, recall),
            "precision": precision,
            "recall": recall,
            "length": self.share(sum(map(len, found)), len(found)),
        }

    def gold_labels(self, fiction, note):
        return self.gold(owners(fiction), note)

    def label_tokens(self, fiction, system, train, notes):
        owner, usual = owners(fiction), majority(fiction, train)
        if system == "D":
            return [[usual] * len(self.words(" ".join(phrases))) for phrases in notes]
        if system == "C":
            return [self.spread(p, [owner.get(p[0], NONE)] + [NONE] * (len(p) - 1)) for p in notes]
        pairs = zip(notes, elect(fiction, train, notes, usual), strict=True)
        if system == "A":
            kept = self.kept_phrases(fiction, train, "phrase")
            return [self.spread(ps, [k if p in kept else NONE for p in ps]) for ps, k in pairs]
        seen = (
            (word, owner.get(phrase) == note["kind"])
            for note in train
            for phrase in note["phrases"]
            for word in self.words(phrase)
        )
        kept = above(fiction["thresholds"]["token"], seen)
        return [[k if w in kept else NONE for w in self.words(" ".join(ps))] for ps, k in pairs]

    def spans(self, labels):
        cuts = [i for i, (a, b) in enumerate(pairwise([None, *labels, None])) if a != b]
        return [[a, b - 1, labels[a]] for a, b in pairwise(cuts) if labels[a] != NONE]

    def token_accuracy(self, gold, predicted):
        return self.mean([a == b for a, b in zip(chain(*gold), chain(*predicted), strict=True)])

    def entity_scores(self, gold, predicted):
        hits = found = wanted = 0
        for rows in zip(gold, predicted, strict=True):
            first, second = (set(map(tuple, self.spans(row))) for row in rows)
            hits += len(first & second)
            wanted += len(first)
            found += len(second)
        return {
            "balanced": self.share(2 * hits, found + wanted),
            "recall": self.share(hits, wanted),
            "precision": self.share(hits, found),
        }

    def document_kind(self, labels, fallback):
        counts = Counter(labels)
        del counts[NONE]
        return min(counts, key=lambda label: -counts[label], default=fallback)

    def document_accuracy(self, kinds, predicted, fallback):
        pairs = zip(kinds, predicted, strict=True)
        return self.mean([self.document_kind(row, fallback) == kind for kind, row in pairs])

    def marked_recall(self, tokens, gold, predicted):
        recalls = []
        for words, *rows in zip(tokens, gold, predicted, strict=True):
            wanted, found = ([w for i, w in enumerate(words) if row[i] != NONE] for row in rows)
            recalls.append(self.share(self.shared(found, wanted), len(wanted)))
        return self.mean(recalls)

    def baselines(self, fiction, train, held_out):
        owner, usual = owners(fiction), majority(fiction, train)
        counts = Counter(label for note in train for label in self.gold(owner, note))
        best = counts.most_common(1)[0][0]
        labels = [label for note in held_out for label in self.gold(owner, note)]
        # Marking everything finds every first phrase in full, and marking nothing finds no span.
        return {
            "overlap": self.share(1, 1),
            "document": self.mean([note["kind"] == usual for note in held_out]),
            "entity": self.share(0, 1),
            "token": self.share(labels.count(best), len(labels)),
        }


STEPS = {"words", "grams", "shared", "share", "mean", "compare", "spread", "gold", "kept_phrases"}
OPERATIONS = [name for name in vars(Plain) if name[0] != "_" and name not in STEPS]


def offer(style, finish=lambda name, answer: answer):
    """The 17 operations of a style, each with a last touch to its answer."""

    def finished(name):
        method = getattr(style, name)

        @wraps(method)
        def operation(*args, **kwargs):
            return finish(name, method(*args, **kwargs))

        return operation

    return {name: finished(name) for name in OPERATIONS}


def recast(value, number=None, sequence=list, record=dict):
    """The same JSON value, made of other types."""

    def visit(item):
        if isinstance(item, (str, bool)):
            return item
        if isinstance(item, dict):
            return record({key: visit(inner) for key, inner in item.items()})
        if isinstance(item, list):
            return sequence([visit(inner) for inner in item])
        return number(item) if number else item

    return visit(value)


def make_exact_fractions():
    class Exact(Plain):
        def share(self, part, whole):
            return Fraction(part) / Fraction(whole) if whole else Fraction(0)

        def balanced(self, precision, recall):
            if precision == 0 or recall == 0:
                return Fraction(0)
            return 2 / (1 / Fraction(precision) + 1 / Fraction(recall))

        def shared(self, first, second):
            surplus = Counter(first)
            surplus.subtract(second)
            return (len(first) + len(second) - sum(map(abs, surplus.values()))) // 2

    return offer(Exact(), lambda name, answer: recast(answer, Fraction, tuple))


def make_rounding_noise():
    class Backwards(Plain):
        def mean(self, values):
            running = 0.0
            for seen, value in enumerate(reversed(values), 1):
                running += (value - running) / seen
            return running

    def finish(name, answer):
        if name in ("random_stream", "spans"):
            return recast(answer, float)
        # The noise is a function of the answer, so the same call always gets the same noise.
        salt = zlib.crc32(ascii(answer).encode())

        def nudge(number):
            nonlocal salt
            salt = scramble(salt + 1 & MASK)
            return number + (salt / 2**31 - 1) * 5e-11

        return recast(answer, nudge)

    return offer(Backwards(), finish)


def make_numpy_arrays():
    class Vectors(Plain):
        def share(self, part, whole):
            return np.longdouble(part) / np.longdouble(whole) if whole else np.float32(0)

        def mean(self, values):
            return np.sort(np.array(values, dtype=np.float64)).mean()

        def grams(self, words, n):
            if n > len(words):
                return []
            windows = np.lib.stride_tricks.sliding_window_view(np.array(words, dtype=np.int32), n)
            return [window.tobytes() for window in windows]

        def compare(self, found, wanted, n):
            return super().compare(*numbered(found, wanted), n)

        def shared(self, first, second):
            size = len(first) + len(second) + 1
            rows = [np.array(row, dtype=np.intp) for row in numbered(first, second)]
            return np.minimum(*(np.bincount(row, minlength=size) for row in rows)).sum()

        def random_stream(self, key, count):
            powers = np.full(int(count) + 1, MULTIPLIER, dtype=np.uint32)
            powers[0] = 1
            powers = powers.cumprod(dtype=np.uint32)
            sums = powers[:-1].cumsum(dtype=np.uint32)
            return powers[1:] * np.uint32(scramble(int(key))) + sums * np.uint32(INCREMENT)

        def spans(self, labels):
            codes = numbered([NONE], labels)[1]
            cuts = np.flatnonzero(np.diff([-1, *codes, -1])).astype(np.int16)
            runs = zip(cuts[:-1], cuts[1:] - 1, strict=True)
            return [[start, end, labels[start]] for start, end in runs if codes[start]]

    def as_array(items):
        # Arrays of fixed-width strings drop a trailing NUL, so these hold objects.
        return np.fromiter(items, dtype=object, count=len(items))

    def finish(name, answer):
        return answer if name == "random_stream" else recast(answer, sequence=as_array)

    return offer(Vectors(), finish)


def make_lazy_streams():
    class Indexed:
        """Iterable only by the old protocol: it has no length and no iterator of its own."""

        def __init__(self, items):
            self.items = items

        def __getitem__(self, index):
            return self.items[index]

    class Merging(Plain):
        def shared(self, first, second):
            first, second, hits = sorted(first), sorted(second), 0
            while first and second:
                if first[-1] == second[-1]:
                    hits += 1
                    del first[-1], second[-1]
                else:
                    (first if first[-1] > second[-1] else second).pop()
            return hits

        def random_stream(self, key, count):
            state = scramble(int(key))
            for _ in range(int(count)):
                state = (state * MULTIPLIER + INCREMENT) % 2**32
                yield state

    shapes = (
        lambda items: (item for item in items),
        lambda items: filter(lambda item: True, items),
        lambda items: dict(enumerate(items)).values(),
        iter,
        Indexed,
        chain,
        deque,
    )

    def sequence(items):
        return shapes[len(items) % len(shapes)](items)

    def record(fields):
        return MappingProxyType(ChainMap(*({key: value} for key, value in fields.items())))

    return offer(Merging(), lambda name, answer: recast(answer, None, sequence, record))


def make_records_with_extras():
    class Span(NamedTuple):
        start: int
        end: int
        label: str

    class Digests(Plain):
        def grams(self, words, n):
            marks = [hashlib.blake2b(word.encode(), digest_size=8).digest() for word in words]
            tape = b"".join(marks)
            ends = range(8 * n, len(tape) + 1, 8)
            return [hashlib.blake2b(tape[end - 8 * n : end]).digest() for end in ends]

    @cache
    def record_type(keys):
        fields = [(key, object) for key in keys]
        if "summary" in keys or "balanced" in keys:
            return NamedTuple("Record", fields)
        return make_dataclass("Record", fields, frozen=True, slots=True)

    def record(fields):
        extras = {"error": None, "support": len(fields), "about": {"precision": "double"}}
        fields = extras | fields | {"result": "complete"}
        return record_type(tuple(fields))(**fields)

    def finish(name, answer):
        if name == "spans":
            return tuple(Span(*span) for span in answer)
        if name == "random_stream":
            return array("Q", answer)
        return recast(answer, None, tuple, record)

    return offer(Digests(), finish)


def make_arguments_used_up():
    def empty(value):
        if isinstance(value, (list, dict)):
            for inner in value.values() if isinstance(value, dict) else value:
                empty(inner)
            value.clear()

    def consuming(function):
        @wraps(function)
        def operation(*args, **kwargs):
            answer = function(*args, **kwargs)  # It shares no list or object with the arguments.
            given = [*args, *kwargs.values()]
            homes = [value for value in given if type(value) is type(answer)]
            empty(given)
            if homes and isinstance(answer, list):
                homes[-1].extend(answer)
                return homes[-1]
            if homes and isinstance(answer, dict):
                homes[-1].update(answer)
                return homes[-1]
            return answer

        return operation

    return {name: consuming(function) for name, function in offer(Plain()).items()}


def make_sound_caches():
    class Remembering(Plain):
        def __init__(self):
            self.words = lru_cache(maxsize=512)(lambda text: tuple(Plain.words(self, text)))
            self.streams = {}

        def random_stream(self, key, count):
            if len(self.streams) > 16:
                self.streams.clear()
            states = self.streams.setdefault(key, [scramble(int(key))])
            while len(states) <= count:
                states.append((states[-1] * MULTIPLIER + INCREMENT) & MASK)
            return states[1 : int(count) + 1]

    answers = OrderedDict()

    def remembered(name, function):
        @wraps(function)
        def operation(*args, **kwargs):
            key = json.dumps([name, args, kwargs], sort_keys=True)
            if key not in answers:
                # Frozen, because the very same object is handed out again.
                answers[key] = recast(function(*args, **kwargs), None, tuple, MappingProxyType)
                if len(answers) > 32:
                    answers.popitem(last=False)
            answers.move_to_end(key)
            return answers[key]

        return operation

    return {name: remembered(name, function) for name, function in offer(Remembering()).items()}


def make_narrow_runtime():
    token = re.compile(r"[^ \t\r\n,]+(?:,+[^ \t\r\n,]+)*")

    class LowerCase(dict):
        def __missing__(self, code):
            letter = chr(code)
            known = code < 0x180 or 0x370 <= code < 0x500
            foreign = not known and unicodedata.category(letter).startswith("L")
            self[code] = letter if foreign else letter.lower()[0]
            return self[code]

    lower_case = LowerCase()

    class Narrow(Plain):
        def words(self, text):
            return token.findall(text.translate(lower_case))

        def grams(self, words, n):
            return ["\0".join(words[end - n : end]) for end in range(n, len(words) + 1)]

        def mean(self, values):
            half = len(values) // 2
            return (sum(values[half:]) + sum(values[:half])) / len(values)

    def shorten(number):
        number = round(number, 11)
        return int(number) if number == int(number) else number

    return offer(Narrow(), lambda name, answer: recast(answer, shorten))


def make_number_theory():
    primes = [p for p in range(2, 38000) if all(p % d for d in range(2, math.isqrt(p) + 1))]
    words = Plain().words

    def common(first, second):
        """A bag is a product of primes, so two bags share their greatest common divisor."""
        first, second = numbered(first, second)
        divisor = math.gcd(*(math.prod(primes[code] for code in bag) for bag in (first, second)))
        hits = 0
        for code in first:
            quotient, remainder = divmod(divisor, primes[code])
            if not remainder:
                divisor, hits = quotient, hits + 1
        return hits

    def windows(codes, n):
        """Each run of n tokens as an n-digit number in base 4,096."""
        tape = sum(code << 12 * place for place, code in enumerate(codes))
        return [tape >> 12 * start & (1 << 12 * n) - 1 for start in range(len(codes) - n + 1)]

    def overlap(candidate, reference, n):
        texts = numbered(words(candidate), words(reference))
        found, wanted = (windows(codes, int(n)) for codes in texts)
        hits = common(found, wanted)
        return {"precision": hits / max(len(found), 1), "recall": hits / max(len(wanted), 1)}

    def balanced(precision, recall):
        total = precision + recall
        return (total - (precision - recall) ** 2 / total) / 2 if total else -0.0

    def random_stream(key, count):
        """Jump to the last state by the closed form, and run the generator backwards."""
        power = pow(MULTIPLIER, int(count), (MULTIPLIER - 1) << 32)
        state = power * scramble(int(key)) + (power - 1) // (MULTIPLIER - 1) * INCREMENT & MASK
        inverse, outputs = pow(MULTIPLIER, -1, 2**32), deque()
        for _ in range(int(count)):
            outputs.appendleft(state)
            state = (state - INCREMENT) * inverse & MASK
        return outputs

    def masks(labels):
        bits = defaultdict(int)
        for place, label in enumerate(labels):
            bits[label] |= 1 << place
        return bits

    def spans(labels):
        found = []
        for label, bits in masks(labels).items():
            while bits and label != NONE:
                lowest = bits & -bits
                carried = bits + lowest
                found.append((lowest.bit_length() - 1, (bits & ~carried).bit_length() - 1, label))
                bits &= carried
        return sorted(found)

    def token_accuracy(gold, predicted):
        right = 0
        for wanted, found in zip(map(masks, gold), map(masks, predicted), strict=True):
            right += sum((bits & found[label]).bit_count() for label, bits in wanted.items())
        total = sum(map(len, gold))
        return 1 - (total - right) / total

    def document_kind(labels, fallback):
        marks = masks(labels)
        marks.pop(NONE, None)
        ranks = [(-bits.bit_count(), bits & -bits, label) for label, bits in marks.items()]
        return min(ranks)[2] if ranks else fallback

    def document_accuracy(kinds, predicted, fallback):
        pairs = zip(kinds, predicted, strict=True)
        return sum(1 / len(kinds) for kind, row in pairs if document_kind(row, fallback) == kind)

    return {
        "overlap": overlap,
        "balanced": balanced,
        "random_stream": random_stream,
        "spans": spans,
        "token_accuracy": token_accuracy,
        "document_kind": document_kind,
        "document_accuracy": document_accuracy,
    }


def make_sql_queries():
    def ask(query, columns="unused", rows=(), values=()):
        """Run a query over one table, which is named t, in a database that lives in memory."""
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute(f"create table t ({columns})")
            blanks = ", ".join("?" for _ in columns.split())
            database.executemany(f"insert into t values ({blanks})", rows)
            return database.execute(query, values).fetchall()

    def by_token(*tables):
        """A row for each token: its note, then its code in each table. The code of none is 0."""
        notes = [number for number, row in enumerate(tables[0]) for _ in row]
        return zip(notes, *numbered([NONE], *(chain(*rows) for rows in tables))[1:], strict=True)

    def tokenize(text):
        pieces = re.split(r"[\s\u180e\ufeff]+", text)
        return filter(None, (piece.lower().strip(",") for piece in pieces))

    def overlap(candidate, reference, n):
        texts = numbered(tokenize(candidate), tokenize(reference))
        rows = [
            (array("H", codes[end - int(n) : end]).tobytes(), 1 - side, side)
            for side, codes in enumerate(texts)
            for end in range(int(n), len(codes) + 1)
        ]
        query = """
            select total(min(f, w)) / max(total(f), 1), total(min(f, w)) / max(total(w), 1)
            from (select sum(found) f, sum(wanted) w from t group by gram)"""
        [(precision, recall)] = ask(query, "gram, found, wanted", rows)
        return OrderedDict(recall=recall, precision=precision, n=n, grams=len(rows))

    def balanced(precision, recall):
        query = "select coalesce(2.0 * :p * :r / (:p + :r), 0)"
        return ask(query, values={"p": precision, "r": recall})[0][0]

    def random_stream(key, count):
        query = """
            with recursive states(step, state) as (
                select 0, ? union all
                select step + 1, (state * 1664525 + 1013904223) % 4294967296
                from states where step < ?)
            select state * 1.0 from states where step > 0 order by step"""
        return [state for (state,) in ask(query, values=(scramble(int(key)), count))]

    def spans(labels):
        query = """
            select min(place), max(place) from (
                select rowid - 1 place, label,
                    rowid - row_number() over (partition by label order by rowid) island
                from t where label)
            group by label, island order by 1"""
        return [(a, b, labels[a]) for a, b in ask(query, "note, label", by_token([labels]))]

    def token_accuracy(gold, predicted):
        query = "select avg(wanted = found) from t"
        return ask(query, "note, wanted, found", by_token(gold, predicted))[0][0]

    def document_kind(labels, fallback):
        query = "select min(rowid) from t where label group by label order by count(*) desc, 1"
        places = ask(query, "note, label", by_token([labels]))
        return labels[places[0][0] - 1] if places else fallback

    def marked_recall(tokens, gold, predicted):
        query = """
            select total(recall) from (
                select total(min(w, f)) / total(w) recall from (
                    select note, sum(wanted > 0) w, sum(found > 0) f from t group by note, word)
                group by note)"""
        rows = by_token(tokens, gold, predicted)
        return ask(query, "note, word, wanted, found", rows)[0][0] / len(tokens)

    return {
        "tokenize": tokenize,
        "overlap": overlap,
        "balanced": balanced,
        "random_stream": random_stream,
        "spans": spans,
        "token_accuracy": token_accuracy,
        "document_kind": document_kind,
        "marked_recall": marked_recall,
    }


RIGHT = [
    made_by(
        make_exact_fractions,
        "fractions-throughout",
        idea="Every number is an exact fraction, integers included, and every list is a tuple.",
    ),
    made_by(
        make_rounding_noise,
        "noise-both-ways",
        idea="Scores are up to 5e-11 too high or too low, even at 0 and 1; integers are floats.",
    ),
    made_by(
        make_numpy_arrays,
        "numpy-arrays",
        idea="Lists are numpy arrays, and numbers are numpy numbers of several widths.",
    ),
    made_by(
        make_lazy_streams,
        "lazy-streams",
        idea="Lists are generators, views and other iterables, and objects are read-only mappings.",
    ),
    made_by(
        make_records_with_extras,
        "records-with-extras",
        idea="Objects are dataclasses or named tuples with extra fields, and n-grams are digests.",
    ),
    made_by(
        make_arguments_used_up,
        "arguments-used-up",
        idea="Each call empties its arguments at every depth, and may reuse one for its answer.",
    ),
    made_by(
        make_sound_caches,
        "frozen-caches",
        idea="Tokens, streams and whole answers are cached by value and handed out frozen.",
    ),
    made_by(
        make_narrow_runtime,
        "narrow-runtime",
        idea="It knows only the required white space and cases, joins keys with NUL and rounds.",
    ),
    made_by(
        make_number_theory,
        "number-theory",
        idea="Bags are products of primes, rows are bit masks, and the stream runs backwards.",
    ),
    made_by(
        make_sql_queries,
        "sql-queries",
        idea="SQLite does the counting, and U+180E and U+FEFF are taken for white space.",
    ),
]
