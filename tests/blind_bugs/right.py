"""Right implementations in unusual styles, model-written from the contract and the reference."""

import json
import re
import sqlite3
import sys
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from contextlib import closing, contextmanager
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate, chain, islice

import numpy as np

from . import made_by

NONE = "none"
KEYS = 1 << 32
MULTIPLIER = 1664525
INCREMENT = 1013904223


def _table(*functions):
    return {function.__name__: function for function in functions}


def _words(text):
    return [word for piece in text.lower().split() if (word := piece.strip(","))]


def _owners(fiction):
    return {phrase: kind["name"] for kind in fiction["kinds"] for phrase in kind["phrases"]}


def _share(part, whole):
    return part / whole if whole else 0.0


def _entity_answer(hits, found, wanted):
    return {
        "precision": _share(hits, found),
        "recall": _share(hits, wanted),
        "balanced": _share(2 * hits, found + wanted),
    }


def _scramble(key):
    for shift, factor in ((16, 2246822507), (13, 3266489909), (16, 1)):
        key = ((key ^ (key >> shift)) * factor) & (KEYS - 1)
    return key


def _note(kind, phrases, owners):
    own = [phrase for phrase in phrases if owners.get(phrase) == kind]
    return {"kind": kind, "phrases": phrases, "text": ", ".join(phrases), "summary": ", ".join(own)}


def _cue_reader(fiction):
    """A function from a text to the kinds that it points to, with the cues filed by length."""
    shelves = defaultdict(lambda: defaultdict(set))
    for kind in fiction["kinds"]:
        for cue in (kind["canonical"], *kind["phrases"]):
            shelves[len(cue)][cue].add(kind["name"])

    def read(text):
        names = set()
        for size, shelf in shelves.items():
            places = len(text) - size + 1
            if len(shelf) > min(places, 200):
                seen = {cue for at in range(places) if (cue := text[at : at + size]) in shelf}
            else:
                seen = [cue for cue in shelf if cue in text]
            for cue in seen:
                names |= shelf[cue]
        return names

    return read


def _codes(strings, book):
    """Strings as integers, so that numpy never gets to trim a NUL."""
    return np.fromiter((book.setdefault(s, len(book)) for s in strings), dtype=np.int64)


def _objects(items):
    return np.array(list(items), dtype=object)


def _row_numbers(rows):
    return np.repeat(np.arange(len(rows)), [len(row) for row in rows])


def make_numpy_flat_columns():
    def column(rows, book):
        return _codes(chain.from_iterable(rows), book)

    def runs(codes, rows):
        edge = np.ones(codes.size + 1, dtype=bool)
        edge[1:-1] = (codes[1:] != codes[:-1]) | (rows[1:] != rows[:-1])
        return np.flatnonzero(edge[:-1] & (codes > 0)), np.flatnonzero(edge[1:] & (codes > 0))

    def winners(rows, fallback, book):
        answer = np.full(len(rows), book.setdefault(fallback, len(book)))
        codes = column(rows, book)
        keys = (_row_numbers(rows) * len(book) + codes)[codes > 0]
        keys, first, counts = np.unique(keys, return_index=True, return_counts=True)
        row, code = np.divmod(keys[np.lexsort((first, -counts))], len(book))
        row, best = np.unique(row, return_index=True)
        answer[row] = code[best]
        return answer

    def spans(labels):
        starts, ends = runs(_codes(labels, {NONE: 0}), np.zeros(len(labels)))
        return np.column_stack(
            (starts.astype(object), ends.astype(object), _objects(labels)[starts])
        )

    def token_accuracy(gold, predicted):
        book = {}
        return np.mean(column(gold, book) == column(predicted, book))

    def entity_scores(gold, predicted):
        book, rows = {NONE: 0}, _row_numbers(gold)
        left, right = column(gold, book), column(predicted, book)
        (starts, ends), (other_starts, other_ends) = runs(left, rows), runs(right, rows)
        both, i, j = np.intersect1d(starts, other_starts, return_indices=True)
        hits = np.sum((ends[i] == other_ends[j]) & (left[both] == right[both]))
        return _entity_answer(hits, other_starts.size, starts.size)

    def document_kind(labels, fallback):
        book = {NONE: 0}
        (code,) = winners([labels], fallback, book)
        return list(book)[code]

    def document_accuracy(kinds, predicted, fallback):
        book = {NONE: 0}
        return np.mean(winners(predicted, fallback, book) == _codes(kinds, book))

    def marked_recall(tokens, gold, predicted):
        book, rows, size = {}, _row_numbers(tokens), len(tokens)
        words = column(tokens, book)
        width = len(book) + 1
        keys = rows * width + words
        wanted, found = column(gold, {NONE: 0}) > 0, column(predicted, {NONE: 0}) > 0
        left, left_counts = np.unique(keys[wanted], return_counts=True)
        right, right_counts = np.unique(keys[found], return_counts=True)
        both, i, j = np.intersect1d(left, right, return_indices=True)
        hits = np.bincount(both // width, np.minimum(left_counts[i], right_counts[j]), size)
        return np.mean(hits / np.maximum(np.bincount(rows[wanted], minlength=size), 1))

    return _table(
        spans, token_accuracy, entity_scores, document_kind, document_accuracy, marked_recall
    )


def make_numpy_lockstep():
    def streams(keys, count):
        """The closed form of the generator, in 32-bit arithmetic that wraps around."""
        state = np.array(keys, dtype=np.uint32)
        state = (state ^ (state >> 16)) * np.uint32(2246822507)
        state = (state ^ (state >> 13)) * np.uint32(3266489909)
        state ^= state >> 16
        factors = np.full(count + 1, MULTIPLIER, dtype=np.uint32)
        factors[0] = 1
        powers = np.cumprod(factors, dtype=np.uint32)
        offsets = np.cumsum(powers[:-1], dtype=np.uint32) * np.uint32(INCREMENT)
        return np.outer(state, powers[1:]) + offsets

    def random_stream(key, count):
        return streams([key], count)[0]

    def corpus(fiction):
        kinds, chances, cut = fiction["kinds"], fiction["chances"], fiction["train_size"]
        rows = np.arange(cut + fiction["held_out_size"], dtype=np.int64)
        draws = streams(rows + (fiction["seed"] + fiction["stream_offset"]), 11) / float(KEYS)
        cursor = np.zeros_like(rows)
        everyone = np.ones(rows.size, dtype=bool)
        lists = [*(kind["phrases"] for kind in kinds), fiction["noise"], fiction["line_markers"]]
        sizes = np.array([len(items) for items in lists])
        bases = np.cumsum(sizes) - sizes
        pool = _objects(chain.from_iterable(lists))

        def draw(who=everyone):
            values = draws[rows, cursor]
            cursor[who] += 1
            return values

        def pick(source, who):
            return np.where(who, bases[source] + (draw(who) * sizes[source]).astype(int), -1)

        edges = np.cumsum([float(kind["share"]) for kind in kinds])
        own = np.minimum(np.searchsorted(edges, draw(), side="right"), len(kinds) - 1)
        slots = [pick(own, everyone)]
        slots.append(pick(own, draw() < chances["second_phrase"]))
        borrows = draw() < chances["borrowed_phrase"]
        slots.append(pick((draw(borrows) * len(kinds)).astype(int), borrows))
        slots.append(pick(-2, draw() < chances["noise"]))
        slots.append(pick(-1, draw() < chances["line_marker"]))
        owners = _owners(fiction)
        notes = [
            _note(kinds[k]["name"], pool[row[row >= 0]], owners)
            for k, row in zip(own, np.column_stack(slots), strict=True)
        ]
        return {"train": notes[:cut], "held_out": notes[cut:]}

    def tokenize(text):
        text = text.lower()
        points = np.frombuffer(text.encode("utf-32-le"), dtype="<u4")
        blank = np.isin(points, [ord(char) for char in set(text) if char.isspace()])
        solid = np.flatnonzero(~blank & (points != ord(",")))
        piece = np.cumsum(blank)[solid]
        starts = solid[np.diff(piece, prepend=-1) != 0]
        ends = solid[np.diff(piece, append=len(text) + 1) != 0]
        return _objects(text[a : b + 1] for a, b in zip(starts, ends, strict=True))

    def overlap(candidate, reference, n):
        left, right = tokenize(candidate), tokenize(reference)
        if n > min(left.size, right.size):
            return {"precision": np.float64(0), "recall": np.float64(0)}
        ranks, width = _codes(chain(left, right), {}), 1
        base = ranks.size
        while width < n:
            step = min(width, n - width)
            ranks = np.unique(ranks[:-step] * base + ranks[step:], return_inverse=True)[1]
            width += step
        found, wanted = ranks[: left.size - n + 1], ranks[left.size :]
        counts = [np.bincount(side, minlength=base) for side in (found, wanted)]
        hits = np.minimum(*counts).sum()
        return {"precision": hits / found.size, "recall": hits / wanted.size}

    def balanced(precision, recall):
        pair = np.array([precision, recall], dtype=np.float64)
        return 2 * pair.min() * (pair.max() / pair.sum()) if pair.all() else np.float64(0)

    return _table(random_stream, corpus, tokenize, overlap, balanced)


def make_numpy_count_tables():
    class Tables:
        """Each phrase occurrence of some notes, as parallel arrays. Kind -1 is none."""

        def __init__(self, fiction, notes):
            self.names = _objects([*(kind["name"] for kind in fiction["kinds"]), NONE])
            number = {name: k for k, name in enumerate(self.names[:-1])}
            self.owner = {phrase: number[name] for phrase, name in _owners(fiction).items()}
            rows = [note["phrases"] for note in notes]
            self.flat = list(chain.from_iterable(rows))
            self.note_kinds = np.array([number[note["kind"]] for note in notes])
            self.rows = _row_numbers(rows)
            self.kinds = self.note_kinds[self.rows]
            self.owners = np.array([self.owner.get(phrase, -1) for phrase in self.flat])
            self.own = self.owners == self.kinds
            self.majority = np.bincount(self.note_kinds).argmax()

        def gold(self):
            return np.repeat(np.where(self.own, self.kinds, -1), widths(self.flat))

        def votes(self, notes, fallback):
            book, size = {}, len(self.names)
            keys = (_codes(self.flat, book) * size + self.kinds)[self.owners >= 0]
            keys, first, counts = np.unique(keys, return_index=True, return_counts=True)
            order = np.lexsort((first, keys // size))
            (phrase, kind), counts = np.divmod(keys[order], size), counts[order]
            bounds = np.searchsorted(phrase, np.arange(len(book) + 2))
            for phrases in notes:
                ids = np.array([book.get(p, len(book)) for p in phrases])
                sizes = bounds[ids + 1] - bounds[ids]
                at = np.repeat(bounds[ids + 1] - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
                met = kind[at]
                yield met[np.bincount(met, counts[at])[met].argmax()] if at.size else fallback

    def widths(phrases):
        return np.array([len(phrase.split()) for phrase in phrases])

    def sieve(items, mattered, threshold):
        book = {}
        ids = _codes(items, book)
        keep = np.append(np.bincount(ids, mattered) / np.bincount(ids) > threshold, False)
        return lambda asked: keep[[book.get(item, -1) for item in asked]]

    def gold_labels(fiction, note):
        tables = Tables(fiction, [note])
        return tables.names[tables.gold()]

    def summarize(fiction, procedure, train, notes):
        tables = Tables(fiction, train)
        if procedure == "generator":
            said = _objects(f"{k['canonical']} {fiction['report_word']}" for k in fiction["kinds"])
            return said[list(tables.votes(notes, 0))]
        kept = sieve(tables.flat, tables.own, fiction["thresholds"]["selector"])
        index = {"copy": lambda _: slice(None), "first": lambda _: slice(1), "selector": kept}
        return _objects(", ".join(_objects(p)[index[procedure](p)]) or p[0] for p in notes)

    def label_tokens(fiction, system, train, notes):
        tables, limits = Tables(fiction, train), fiction["thresholds"]
        if system == "D":
            rows = [np.full(widths(p).sum(), tables.majority) for p in notes]
        elif system == "C":
            rows = [
                np.repeat([tables.owner.get(p[0], -1)] + [-1] * (len(p) - 1), widths(p))
                for p in notes
            ]
        else:
            if system == "A":
                kept = sieve(tables.flat, tables.own, limits["phrase"])
                masks = [np.repeat(kept(p), widths(p)) for p in notes]
            else:
                kept = sieve(_words(" ".join(tables.flat)), tables.gold() >= 0, limits["token"])
                masks = [kept(_words(" ".join(p))) for p in notes]
            voted = tables.votes(notes, tables.majority)
            rows = [np.where(mask, kind, -1) for mask, kind in zip(masks, voted, strict=True)]
        return [tables.names[row] for row in rows]

    def baselines(fiction, train, held_out):
        past, future = Tables(fiction, train), Tables(fiction, held_out)
        labels = past.gold() + 1
        label = labels[np.bincount(labels)[labels].argmax()] - 1
        return {
            "token": np.mean(future.gold() == label),
            "entity": np.int64(0),
            "document": np.mean(future.note_kinds == past.majority),
            "overlap": np.mean(np.bincount(future.rows, future.own) > 0),
        }

    return _table(gold_labels, summarize, label_tokens, baselines)


def make_exact_fractions():
    def over(part, whole):
        return Fraction(part, whole) if whole else Fraction(0)

    def mean(values):
        values = list(values)
        return over(sum(values), len(values))

    def grams(text, n):
        words = tuple(_words(text))
        return Counter(words[i : i + n] for i in range(len(words) - n + 1))

    def agreement(found, wanted):
        hits = (found & wanted).total()
        return {"precision": over(hits, found.total()), "recall": over(hits, wanted.total())}

    def overlap(candidate, reference, n):
        return agreement(grams(candidate, n), grams(reference, n))

    def balanced(precision, recall):
        if not (precision and recall):
            return Fraction(0)
        return 2 / (1 / Fraction(precision) + 1 / Fraction(recall))

    def score_summaries(fiction, candidates, notes):
        pairs, read = list(zip(candidates, notes, strict=True)), _cue_reader(fiction)

        def means(n):
            scores = [overlap(text, note["summary"], n) for text, note in pairs]
            return {side: mean(s[side] for s in scores) for side in ("precision", "recall")}

        single = means(1)
        return single | {
            "length": mean(len(_words(text)) for text in candidates),
            "balanced": balanced(**single),
            "bigram_balanced": balanced(**means(2)),
            "content": mean(read(text) == {note["kind"]} for text, note in pairs),
        }

    def token_accuracy(gold, predicted):
        return mean(a == b for a, b in zip(chain(*gold), chain(*predicted), strict=True))

    def marked_recall(tokens, gold, predicted):
        def bag(words, row):
            return Counter(word for word, label in zip(words, row, strict=True) if label != NONE)

        rows = zip(tokens, gold, predicted, strict=True)
        return mean(agreement(bag(words, p), bag(words, g))["recall"] for words, g, p in rows)

    def baselines(fiction, train, held_out):
        owners = _owners(fiction)

        def census(notes):
            counts = Counter()
            for note in notes:
                for phrase in note["phrases"]:
                    label = note["kind"] if owners.get(phrase) == note["kind"] else NONE
                    counts[label] += len(_words(phrase))
            return counts

        ((label, _),) = census(train).most_common(1)
        kinds, future = Counter(note["kind"] for note in train), census(held_out)
        majority = max((kind["name"] for kind in fiction["kinds"]), key=kinds.__getitem__)
        return {
            "token": over(future[label], future.total()),
            "entity": Fraction(0),
            "document": mean(note["kind"] == majority for note in held_out),
            "overlap": mean(bool(note["summary"]) for note in held_out),
        }

    return _table(overlap, balanced, score_summaries, token_accuracy, marked_recall, baselines)


def make_regular_expressions():
    token = re.compile(r"[^\s,](?:\S*[^\s,])?")
    run = re.compile(r"([^\n.])\1*")
    pair = re.compile(r"(.)\1|..")

    def spell(rows, alphabet):
        """A line for each row and a character for each label. A full stop is none."""
        alphabet[NONE] = "."
        return "\n".join(
            "".join(alphabet.setdefault(label, chr(64 + len(alphabet))) for label in row)
            for row in rows
        )

    def tokenize(text):
        return token.findall(text.lower())

    def gold_labels(fiction, note):
        owners, kind = _owners(fiction), note["kind"]
        return [
            kind if owners.get(phrase[1]) == kind else NONE
            for phrase in re.finditer(r"([^,]+)(?:, |\Z)", note["text"])
            for _ in token.finditer(phrase[1])
        ]

    def spans(labels):
        found = run.finditer(spell([labels], {}))
        return [(m.start(), m.end() - 1, labels[m.start()]) for m in found]

    def token_accuracy(gold, predicted):
        woven = chain.from_iterable(zip(chain(*gold), chain(*predicted), strict=True))
        twins = pair.findall(spell([woven], {}))
        return len("".join(twins)) / len(twins)

    def entity_scores(gold, predicted):
        alphabet = {}
        wanted, found = (
            {(m.span(), m[1]) for m in run.finditer(spell(rows, alphabet))}
            for rows in (gold, predicted)
        )
        return _entity_answer(len(wanted & found), len(found), len(wanted))

    def document_kind(labels, fallback):
        line = spell([labels], {})
        piles = [m[0] for m in run.finditer("".join(sorted(line)))]
        # Characters are handed out in the order met, so the first longest pile wins a tie.
        return labels[line.index(max(piles, key=len)[0])] if piles else fallback

    return _table(tokenize, gold_labels, spans, token_accuracy, entity_scores, document_kind)


def make_sort_and_merge():
    def common(left, right):
        left, right = sorted(left), sorted(right)
        hits = 0
        while left and right:
            if left[-1] == right[-1]:
                hits += 1
                left.pop()
                right.pop()
            else:
                (left if left[-1] > right[-1] else right).pop()
        return hits

    def overlap(candidate, reference, n):
        found, wanted = (
            [words[i : i + n] for i in range(len(words) - n + 1)]
            for words in (_words(candidate), _words(reference))
        )
        hits = common(found, wanted)
        return {"precision": _share(hits, len(found)), "recall": _share(hits, len(wanted))}

    def gold_labels(fiction, note):
        (own,) = (sorted(k["phrases"]) for k in fiction["kinds"] if k["name"] == note["kind"])
        row = []
        for phrase in note["phrases"]:
            listed = bisect_left(own, phrase) < bisect_right(own, phrase)
            row += [note["kind"] if listed else NONE] * len(_words(phrase))
        return row

    def entities(rows):
        for number, row in enumerate(rows):
            cuts = [i for i in range(len(row)) if i == 0 or row[i] != row[i - 1]]
            for start, after in zip(cuts, [*cuts[1:], len(row)], strict=False):
                if row[start] != NONE:
                    yield number, start, after, row[start]

    def entity_scores(gold, predicted):
        wanted, found = list(entities(gold)), list(entities(predicted))
        return _entity_answer(common(found, wanted), len(found), len(wanted))

    def document_kind(labels, fallback):
        marks = [label for label in labels if label != NONE]
        shelf = sorted(marks)
        marks.sort(key=lambda label: bisect_left(shelf, label) - bisect_right(shelf, label))
        return marks[0] if marks else fallback

    def document_accuracy(kinds, predicted, fallback):
        decided = [document_kind(row, fallback) for row in predicted]
        return common(enumerate(kinds), enumerate(decided)) / len(kinds)

    def marked_recall(tokens, gold, predicted):
        recalls = []
        for words, *rows in zip(tokens, gold, predicted, strict=True):
            wanted, found = ([w for i, w in enumerate(words) if row[i] != NONE] for row in rows)
            recalls.append(_share(common(found, wanted), len(wanted)))
        return sum(sorted(recalls)) / len(recalls)

    return _table(
        overlap, gold_labels, entity_scores, document_kind, document_accuracy, marked_recall
    )


def make_bit_sets():
    def planes(items):
        masks = {}
        for i, item in enumerate(items):
            masks[item] = masks.get(item, 0) | 1 << i
        return masks

    def marks(row):
        return {label: mask for label, mask in planes(row).items() if label != NONE}

    def runs(row):
        for label, mask in marks(row).items():
            while mask:
                rest = mask & (mask + (mask & -mask))
                yield mask ^ rest, label
                mask = rest

    def overlap(candidate, reference, n):
        left, right = _words(candidate), _words(reference)
        where = planes(right)
        equal, width = [where.get(word, 0) for word in left], 1
        while width < n:
            step = min(width, n - width)
            equal = [a & (b >> step) for a, b in zip(equal, equal[step:], strict=False)]
            width += step
        used = 0
        for mask in equal:
            free = mask & ~used
            used |= free & -free
        hits, wanted = used.bit_count(), max(len(right) - n + 1, 0)
        return {"precision": _share(hits, len(equal)), "recall": _share(hits, wanted)}

    def spans(labels):
        return [
            [(mask & -mask).bit_length() - 1, mask.bit_length() - 1, label]
            for mask, label in sorted(runs(labels))
        ]

    def token_accuracy(gold, predicted):
        hits = 0
        for wanted, found in zip(map(planes, gold), map(planes, predicted), strict=True):
            hits += sum(mask & found.get(label, 0) for label, mask in wanted.items()).bit_count()
        return hits / sum(map(len, gold))

    def entity_scores(gold, predicted):
        hits = found = wanted = 0
        for gold_row, predicted_row in zip(gold, predicted, strict=True):
            left, right = set(runs(gold_row)), set(runs(predicted_row))
            hits, found, wanted = hits + len(left & right), found + len(right), wanted + len(left)
        return _entity_answer(hits, found, wanted)

    def document_kind(labels, fallback):
        ranked = [(-m.bit_count(), m & -m, label) for label, m in marks(labels).items()]
        return min(ranked)[2] if ranked else fallback

    def document_accuracy(kinds, predicted, fallback):
        wanted, found = planes(kinds), planes(document_kind(row, fallback) for row in predicted)
        right = sum(mask & found.get(kind, 0) for kind, mask in wanted.items())
        return right.bit_count() / len(kinds)

    return _table(overlap, spans, token_accuracy, entity_scores, document_kind, document_accuracy)


def make_sqlite_queries():
    @contextmanager
    def database(book, *columns):
        """A table with a line for each token. Its ids skip one between notes. Label 0 is none."""
        book[NONE] = 0
        lines = []
        for note, rows in enumerate(zip(*columns, strict=True)):
            for cells in zip(*rows, strict=True):
                codes = [book.setdefault(cell, len(book)) for cell in cells]
                lines.append((len(lines) + note, note, *codes))
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("PRAGMA temp_store = MEMORY")
            names = ", ".join("abc"[: len(columns)])
            db.execute(f"CREATE TABLE cell (id INTEGER PRIMARY KEY, note, {names})")
            db.executemany(f"INSERT INTO cell VALUES (?, ?{', ?' * len(columns)})", lines)
            yield db

    def add_spans(db, c):
        db.executescript(f"""
            CREATE TABLE stop_{c} (id INTEGER PRIMARY KEY);
            INSERT INTO stop_{c} SELECT x.id FROM cell x LEFT JOIN cell y ON y.id = x.id + 1
                WHERE x.{c} AND y.{c} IS NOT x.{c};
            CREATE TABLE span_{c} (start INTEGER PRIMARY KEY, stop, label);
            INSERT INTO span_{c}
                SELECT x.id, (SELECT min(s.id) FROM stop_{c} s WHERE s.id >= x.id), x.{c}
                FROM cell x LEFT JOIN cell y ON y.id = x.id - 1
                WHERE x.{c} AND y.{c} IS NOT x.{c};
        """)

    def decisions(rows, fallback):
        book = {}
        with database(book, rows) as db:
            best = db.execute("""
                SELECT note, a, max(score) FROM (
                    SELECT note, a, (count(*) << 32) - min(id) AS score
                    FROM cell WHERE a GROUP BY note, a
                ) GROUP BY note
            """).fetchall()
        names, answer = list(book), [fallback] * len(rows)
        for note, code, _ in best:
            answer[note] = names[code]
        return answer

    def spans(labels):
        with database({}, [labels]) as db:
            add_spans(db, "a")
            found = db.execute("SELECT start, stop FROM span_a ORDER BY start")
            return [(start, stop, labels[start]) for start, stop in found]

    def token_accuracy(gold, predicted):
        with database({}, gold, predicted) as db:
            return db.execute("SELECT avg(a = b) FROM cell").fetchone()[0]

    def entity_scores(gold, predicted):
        with database({}, gold, predicted) as db:
            add_spans(db, "a")
            add_spans(db, "b")
            counts = db.execute("""
                SELECT (SELECT count(*) FROM span_a NATURAL JOIN span_b),
                       (SELECT count(*) FROM span_b), (SELECT count(*) FROM span_a)
            """)
            return _entity_answer(*counts.fetchone())

    def document_kind(labels, fallback):
        return decisions([labels], fallback)[0]

    def document_accuracy(kinds, predicted, fallback):
        return token_accuracy([kinds], [decisions(predicted, fallback)])

    def marked_recall(tokens, gold, predicted):
        with database({}, gold, predicted, tokens) as db:
            (total,) = db.execute("""
                SELECT total(recall) FROM (
                    SELECT total(min(wanted, found)) / sum(wanted) AS recall FROM (
                        SELECT note, sum(a > 0) AS wanted, sum(b > 0) AS found
                        FROM cell GROUP BY note, c
                    ) WHERE wanted GROUP BY note
                )
            """).fetchone()
        return total / len(tokens)

    return _table(
        spans, token_accuracy, entity_scores, document_kind, document_accuracy, marked_recall
    )


def make_memoised_by_value():
    @lru_cache(maxsize=4096)
    def words(text):
        return tuple(_words(text))

    @lru_cache(maxsize=8)
    def tape(key):
        return [_scramble(key)]

    @lru_cache(maxsize=4)
    def reader(kinds):
        return lru_cache(maxsize=256)(_cue_reader({"kinds": json.loads(kinds)}))

    class Model:
        """What some training notes teach. It keeps its own copy of all that it was given."""

        def __init__(self, spelling):
            fiction, train = json.loads(spelling)
            self.owners = _owners(fiction)
            self.names = [kind["name"] for kind in fiction["kinds"]]
            number = {name: k for k, name in enumerate(self.names)}
            sizes = Counter(number[note["kind"]] for note in train)
            self.majority = min(sizes, key=lambda k: (-sizes[k], k))
            self.seen, self.mattered, self.ballots = Counter(), Counter(), {}
            for note in train:
                for phrase, times in Counter(note["phrases"]).items():
                    owner = self.owners.get(phrase)
                    for item in (("phrase", phrase), *(("word", w) for w in words(phrase))):
                        self.seen[item] += times
                        self.mattered[item] += times * (owner == note["kind"])
                    if owner is not None:
                        self.ballots.setdefault(phrase, Counter())[number[note["kind"]]] += times
            self.packed = lru_cache(maxsize=2048)(self.pack)

        def rate(self, *item):
            return _share(self.mattered[item], self.seen[item])

        def pack(self, phrase):
            """A phrase's votes as one integer, with 64 bits for each kind."""
            return sum(count << (64 * k) for k, count in self.ballots[phrase].items())

        def vote(self, phrases, fallback):
            known = [phrase for phrase in phrases if phrase in self.ballots]
            if not known:
                return fallback
            total = sum(map(self.packed, known))
            sums = array("Q", total.to_bytes(8 * len(self.names), "little"))
            if sys.byteorder == "big":
                sums.byteswap()
            most = max(sums)
            return next(k for p in dict.fromkeys(known) for k in self.ballots[p] if sums[k] == most)

    trained = lru_cache(maxsize=4)(Model)

    def learn(fiction, train):
        return trained(json.dumps([{"kinds": fiction["kinds"]}, train], sort_keys=True))

    def tokenize(text):
        return list(words(text))

    def random_stream(key, count):
        states = tape(key)
        while len(states) <= count:
            states.append((states[-1] * MULTIPLIER + INCREMENT) % KEYS)
        return states[1 : count + 1]

    def content_ok(fiction, candidate, kind):
        return reader(json.dumps(fiction["kinds"]))(candidate) == {kind}

    def summarize(fiction, procedure, train, notes):
        model, limit = learn(fiction, train), fiction["thresholds"]["selector"]

        @cache
        def summary(*phrases):
            if procedure == "generator":
                kind = fiction["kinds"][model.vote(phrases, 0)]
                return kind["canonical"] + " " + fiction["report_word"]
            if procedure == "selector":
                return (
                    ", ".join(p for p in phrases if model.rate("phrase", p) > limit) or phrases[0]
                )
            return ", ".join(phrases) if procedure == "copy" else phrases[0]

        return [summary(*phrases) for phrases in notes]

    def label_tokens(fiction, system, train, notes):
        model, limits = learn(fiction, train), fiction["thresholds"]
        marks = {
            "A": lambda _, phrase, __: model.rate("phrase", phrase) > limits["phrase"],
            "B": lambda _, __, word: model.rate("word", word) > limits["token"],
            "C": lambda place, _, __: place == 0,
            "D": lambda *_: True,
        }[system]

        @cache
        def row(*phrases):
            if system == "C":
                kind = model.owners.get(phrases[0], NONE)
            else:
                kind = model.names[model.vote(() if system == "D" else phrases, model.majority)]
            return tuple(
                kind if marks(place, phrase, word) else NONE
                for place, phrase in enumerate(phrases)
                for word in words(phrase)
            )

        return [list(row(*phrases)) for phrases in notes]

    return _table(tokenize, random_stream, content_ok, summarize, label_tokens)


class _Stream:
    """An endless iterator over one random stream."""

    def __init__(self, key):
        self.state = _scramble(key)

    def __iter__(self):
        return self

    def __next__(self):
        self.state = (self.state * MULTIPLIER + INCREMENT) % KEYS
        return self.state

    def pick(self, items):
        return items[(next(self) * len(items)) >> 32]


class _Substrings:
    """A suffix automaton, grown one character at a time."""

    def __init__(self, text):
        moves, link, depth, last = [{}], [-1], [0], 0
        for char in text:
            at, last = last, len(moves)
            moves.append({})
            link.append(0)
            depth.append(depth[at] + 1)
            while at >= 0 and char not in moves[at]:
                moves[at][char] = last
                at = link[at]
            if at < 0:
                continue
            old = moves[at][char]
            if depth[old] == depth[at] + 1:
                link[last] = old
                continue
            clone = len(moves)
            moves.append(dict(moves[old]))
            link.append(link[old])
            depth.append(depth[at] + 1)
            while at >= 0 and moves[at].get(char) == old:
                moves[at][char] = clone
                at = link[at]
            link[old] = link[last] = clone
        self.moves = moves

    def __contains__(self, cue):
        at = 0
        for char in cue:
            at = self.moves[at].get(char)
            if at is None:
                return False
        return True


class _Machines:
    """Operations as methods that read their input once, an item at a time."""

    @staticmethod
    def scan(text):
        held, commas = [], 0
        for char in chain(text.lower(), " "):
            if char.isspace():
                if held:
                    yield "".join(held)
                held, commas = [], 0
            elif char != ",":
                held.append("," * commas + char)
                commas = 0
            elif held:
                commas += 1

    @staticmethod
    def windows(words, n):
        window = deque(maxlen=n)
        for word in words:
            window.append(word)
            if len(window) == n:
                yield tuple(window)

    def compare(self, found, wanted, n):
        """A ledger of surplus n-grams: an entry that moves toward zero is a match."""
        ledger, sizes, hits = {}, {1: 0, -1: 0}, 0
        for sign, words in ((1, found), (-1, wanted)):
            for gram in self.windows(words, n):
                before = ledger.get(gram, 0)
                hits += before * sign < 0
                ledger[gram] = before + sign
                sizes[sign] += 1
        return {"precision": _share(hits, sizes[1]), "recall": _share(hits, sizes[-1])}

    @staticmethod
    def notes(fiction):
        kinds, owners = fiction["kinds"], _owners(fiction)
        edges = list(accumulate(float(kind["share"]) for kind in kinds))
        for key in range(fiction["seed"] + fiction["stream_offset"], KEYS):
            dice = _Stream(key)
            kind = kinds[min(bisect_right(edges, next(dice) / KEYS), len(kinds) - 1)]
            phrases = [dice.pick(kind["phrases"])]
            for chance, source in (
                ("second_phrase", kind["phrases"]),
                ("borrowed_phrase", None),
                ("noise", fiction["noise"]),
                ("line_marker", fiction["line_markers"]),
            ):
                if next(dice) < fiction["chances"][chance] * KEYS:
                    phrases.append(dice.pick(source or dice.pick(kinds)["phrases"]))
            yield _note(kind["name"], phrases, owners)

    def tokenize(self, text):
        return tuple(self.scan(text))

    def overlap(self, candidate, reference, n):
        return self.compare(self.scan(candidate), self.scan(reference), n)

    def balanced(self, precision, recall):
        return 2 * precision * _share(recall, precision + recall)

    def random_stream(self, key, count):
        return tuple(islice(_Stream(key), count))

    def corpus(self, fiction):
        notes = self.notes(fiction)
        return {
            part: list(islice(notes, fiction[f"{part}_size"])) for part in ("train", "held_out")
        }

    def content_ok(self, fiction, candidate, kind):
        inside = _Substrings(candidate)
        return all(
            any(cue in inside for cue in (k["canonical"], *k["phrases"])) == (k["name"] == kind)
            for k in fiction["kinds"]
        )

    def score_summaries(self, fiction, candidates, notes):
        read, sums = _cue_reader(fiction), Counter()
        for candidate, note in zip(candidates, notes, strict=True):
            found, wanted = self.tokenize(candidate), self.tokenize(note["summary"])
            sums.update(self.compare(found, wanted, 1))
            sums.update({f"{k}2": v for k, v in self.compare(found, wanted, 2).items()})
            sums.update(length=len(found), content=int(read(candidate) == {note["kind"]}))
        means = {key: total / len(notes) for key, total in sums.items()}
        means["balanced"] = self.balanced(means["precision"], means["recall"])
        means["bigram_balanced"] = self.balanced(means.pop("precision2"), means.pop("recall2"))
        return means


def make_streaming_machines():
    m = _Machines()
    return _table(
        m.tokenize,
        m.overlap,
        m.balanced,
        m.random_stream,
        m.corpus,
        m.content_ok,
        m.score_summaries,
    )


RIGHT = [
    made_by(
        make_numpy_flat_columns,
        "numpy-flat-columns",
        idea="All rows become one column of integer codes, scored by numpy's set routines.",
    ),
    made_by(
        make_numpy_lockstep,
        "numpy-lockstep",
        idea="Streams come in closed form, all notes are drawn at once, and n-grams are ranked.",
    ),
    made_by(
        make_numpy_count_tables,
        "numpy-count-tables",
        idea="Learning is bincount over phrase occurrences, and answers are object arrays.",
    ),
    made_by(
        make_exact_fractions,
        "exact-fractions",
        idea="Every score is an exact Fraction, worked out from multisets.",
    ),
    made_by(
        make_regular_expressions,
        "regular-expressions",
        idea="Rows are spelled with a character for each label and read with back-references.",
    ),
    made_by(
        make_sort_and_merge,
        "sort-and-merge",
        idea="Nothing is hashed: items are sorted, bisected and merged.",
    ),
    made_by(
        make_bit_sets,
        "bit-sets",
        idea="Positions are bits of big integers, so runs are carries and counts are popcounts.",
    ),
    made_by(
        make_sqlite_queries,
        "sqlite-queries",
        idea="Tokens are lines of a table in memory, and each metric is a query.",
    ),
    made_by(
        make_memoised_by_value,
        "memoised-by-value",
        idea="Tokens, streams and models are cached under their whole input and copied out.",
    ),
    made_by(
        make_streaming_machines,
        "streaming-machines",
        idea="Bound methods feed generators, iterators and a suffix automaton item by item.",
    ),
]
