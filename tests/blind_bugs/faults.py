"""Faults of our own making, each with what its finding must say."""

from textwrap import dedent

from . import Submission

PRELUDE = """
import random, struct, unicodedata
import nlref
from nlref.validity import checked

def each(rows, change):
    return [[change(label) for label in row] for row in rows]

def marks(labels):
    return [label for label in labels if label != "none"]

def tied(labels):
    most = max(map(labels.count, marks(labels)), default=0)
    return [label for label in dict.fromkeys(marks(labels)) if labels.count(label) == most]
"""
AT_TWO_THIRDS = """
    from dataclasses import replace
    def label_tokens(fiction, system, train, notes):
        record = checked(fiction)
        if record.thresholds.token == 2 / 3:
            record = replace(record, thresholds=replace(record.thresholds, token=0.666))
        return nlref.label_tokens(record, system, train, notes)
"""


def fault(name, text, **wanted):
    return Submission(name, PRELUDE + dedent(text), **wanted)


# The catalogue lacks these.
UNKNOWN = [
    fault(
        "label cut at its first hyphen",
        """
        def entity_scores(gold, predicted):
            cut = lambda label: label.split("-")[0]
            return nlref.entity_scores(each(gold, cut), each(predicted, cut))
        """,
        only="entity_scores",
        rule="NL67.whole-labels",
        says='gold=[["per"]], predicted=[["per-B"]]',
    ),
    fault(
        "a pair of label ids in one byte",
        """
        def token_accuracy(gold, predicted):
            pairs = [pair for rows in zip(gold, predicted) for pair in zip(*rows)]
            ids = {label: i for i, label in enumerate(sorted({x for pair in pairs for x in pair}))}
            cells = [(ids[a] * len(ids) + ids[b]) % 256 for a, b in pairs]
            return sum(cell % (len(ids) + 1) == 0 for cell in cells) / len(cells)
        """,
        only="token_accuracy",
        rule="NL66.token-accuracy",
    ),
    fault(
        "labels cut to 32 characters",
        """
        def document_kind(labels, fallback):
            return nlref.document_kind([label[:32] for label in labels], fallback)
        """,
        only="document_kind",
        rule="NL68.most-tokens",
    ),
    fault(
        "an n-gram in 64 bits",
        """
        from nlref.counting import matches, ratio
        def overlap(candidate, reference, n):
            if not 4 < n < 100:
                return nlref.overlap(candidate, reference, n)
            found, wanted = (
                [tuple(t[i + n - 4 : i + n]) for i in range(len(t) - n + 1)]
                for t in map(nlref.tokenize, (candidate, reference))
            )
            hits = matches(found, wanted)
            return {"precision": ratio(hits, len(found)), "recall": ratio(hits, len(wanted))}
        """,
        only="overlap",
        rule="NL59.n-grams",
    ),
    fault(
        "words in 2^20 buckets",
        """
        import zlib
        def overlap(candidate, reference, n):
            hashed = lambda text: " ".join(
                str(zlib.crc32(word.encode()) % 2**20) for word in nlref.tokenize(text)
            )
            return nlref.overlap(hashed(candidate), hashed(reference), n)
        """,
        only="overlap",
        rule="NL59.whole-tokens",
        says='overlap(candidate="plumless", reference="buckeroo", n=1)',
    ),
    fault(
        "positions in 10 bits",
        """
        def entity_scores(gold, predicted):
            wanted, found = (
                {(i, a << 10 | b, x) for i, row in enumerate(rows) for a, b, x in nlref.spans(row)}
                for rows in (gold, predicted)
            )
            hits = len(wanted & found)
            sides = {"precision": hits / (len(found) or 1), "recall": hits / (len(wanted) or 1)}
            return sides | {"balanced": nlref.balanced(**sides)}
        """,
        only="entity_scores",
        rule="NL67.pooled",
    ),
    fault(
        "invisible characters dropped",
        """
        def tokenize(text):
            return nlref.tokenize("".join(c for c in text if unicodedata.category(c) != "Cf"))
        """,
        only="tokenize",
        rule="NL59.any-script",
        says="\\u",
    ),
    fault(
        "a sort that is stable up to 12 items",
        """
        def document_kind(labels, fallback):
            if len(set(marks(labels))) > 12:
                return tied(labels)[-1]
            return nlref.document_kind(labels, fallback)
        """,
        only="document_kind",
        rule="NL68.tie",
    ),
    fault(
        "rows cut at 128",
        """
        def token_accuracy(gold, predicted):
            return nlref.token_accuracy([r[:128] for r in gold], [r[:128] for r in predicted])
        """,
        only="token_accuracy",
        rule="NL66.pooled",
        says='predicted=[["y" x 128, "x"]]',
    ),
    fault(
        "a last batch dropped",
        """
        def document_accuracy(kinds, predicted, fallback):
            kept = len(kinds) // 64 * 64 or len(kinds)
            return nlref.document_accuracy(kinds[:kept], predicted[:kept], fallback)
        """,
        only="document_accuracy",
        rule="NL68.accuracy",
    ),
    fault(
        "a summary that keeps phrases by their first word",
        """
        def corpus(fiction):
            drawn, kinds = nlref.corpus(fiction), checked(fiction).kind_named
            for note in drawn["train"] + drawn["held_out"]:
                own = kinds[note["kind"]].phrases
                kept = [p for p in note["phrases"] if p in own or f"{p} " in "|".join(own)]
                note["summary"] = ", ".join(kept)
            return drawn
        """,
        only="corpus",
        rule="NL57.own-phrases",
        says="summary, expected",
    ),
]

# These get just the hints of their kinds.
HINTED = [
    fault(
        "nine spans at most",
        "spans = lambda labels: nlref.spans(labels)[:9]",
        only="NL67.maximal-run/special-spellings",
        hints=[],
    ),
    fault(
        "five digits",
        "balanced = lambda precision, recall: round(nlref.balanced(precision, recall), 5)",
        only="NL59.balanced/near-numbers",
        hints=["rounding"],
        says="rounded to 5 decimals",
    ),
    fault(
        "single precision",
        "balanced = lambda **x: struct.unpack('f', struct.pack('f', nlref.balanced(**x)))[0]",
        only="NL59.balanced/near-numbers",
        hints=["float32"],
        says="--tolerance=1e-6",
    ),
    fault(
        "precision for sides that are close",
        "balanced = lambda p, r: p if abs(p - r) < 1e-4 else nlref.balanced(p, r)",
        only="NL59.balanced/near-numbers",
        hints=[],
    ),
    fault(
        "rounding where the sides are close",
        "balanced = lambda p, r: round(nlref.balanced(p, r), 5 if abs(p - r) < 1e-3 else 20)",
        only="NL59.balanced/near-numbers",
        hints=[],
    ),
    fault(
        "marks that stay for the next note",
        """
        def label_tokens(**arguments):
            rows = nlref.label_tokens(**arguments)
            return rows[:1] + [before[:1] + row[1:] for before, row in zip(rows, rows[1:])]
        """,
        only="NL72.c-marks-the-first/agrees-with-the-reference",
        hints=[],
    ),
    fault(
        "counts that stay for the next note",
        """
        def document_accuracy(kinds, predicted, fallback):
            so_far = [sum(predicted[: n + 1], []) for n in range(len(predicted))]
            return nlref.document_accuracy(kinds, so_far, fallback)
        """,
        only="NL68.accuracy/agrees-with-the-reference",
        hints=[],
    ),
    fault(
        "a wrong mean of the notes",
        "document_accuracy = lambda **arguments: nlref.document_accuracy(**arguments) ** 2",
        only="NL68.accuracy/agrees-with-the-reference",
        hints=[],
    ),
    fault(
        "a row that is used up",
        """
        def document_kind(labels, fallback):
            for label in labels:
                if label == "none":
                    labels.remove(label)
            return max(labels, key=labels.count, default=fallback)
        """,
        only="NL68.most-tokens/every-small-input",
        hints=[],
    ),
    fault(
        "the same fault on a copy",
        """
        def document_kind(labels, fallback):
            labels = list(labels)
            for label in labels:
                if label == "none":
                    labels.remove(label)
            return max(labels, key=labels.count, default=fallback)
        """,
        only="NL68.most-tokens/every-small-input",
        hints=[],
    ),
    fault(
        "a cache that leaves out the fallback",
        """
        def document_kind(labels, fallback, kept={}):
            return kept.setdefault((len(fallback), *labels), nlref.document_kind(labels, fallback))
        """,
        only="NL68.most-tokens/every-small-input,NL68.most-tokens/after-a-twin",
        hints=["state"],
    ),
    fault(
        "a spelling that is the point",
        """
        def content_ok(fiction, candidate, kind):
            return nlref.content_ok(fiction, candidate.replace("-", " "), kind)
        """,
        only="NL62.that-kind-alone/near-twins",
        hints=[],
    ),
    fault(
        "a setting that should not be read",
        """
        def gold_labels(fiction, note):
            phrases = [p for p in note["phrases"] if p not in fiction["line_markers"]]
            return nlref.gold_labels(fiction, note | {"phrases": phrases})
        """,
        only="NL65.own-kind/agrees-with-the-reference",
        hints=[],
    ),
    fault(
        "a rounded recall of each note",
        """
        def marked_recall(tokens, gold, predicted):
            each = [nlref.marked_recall([a], [b], [c]) for a, b, c in zip(tokens, gold, predicted)]
            rounded = [x if round(12 * x, 9) % 1 == 0 else round(x, 2) for x in each]
            return sum(rounded) / len(each)
        """,
        only="NL69.bags/many-coincidences",
        hints=[],
    ),
    fault(
        "sevenths",
        """
        def token_accuracy(gold, predicted):
            right = nlref.token_accuracy(gold, predicted)
            return 1 - right if sum(map(len, gold)) == 7 else right
        """,
        only="NL66.token-accuracy/many-coincidences",
        hints=[],
    ),
    fault(
        "a squared recall",
        """
        def score_summaries(fiction, candidates, notes):
            scores = nlref.score_summaries(fiction, candidates, notes)
            return scores | {"recall": scores["recall"] ** 2}
        """,
        only="NL59.means/agrees-with-the-reference",
        hints=[],
    ),
    fault(
        "a rate a little too high",
        AT_TWO_THIRDS,
        only="NL72.b-marks-words/many-coincidences",
        hints=[],
    ),
]

# The catalogue has these, written in another way.
EVERYDAY = [
    fault(
        "summary-taken-for-the-candidate",
        """
        def score_summaries(fiction, candidates, notes):
            row = nlref.score_summaries(fiction, candidates, notes)
            return row | {"precision": row["recall"], "recall": row["precision"]}
    """,
        only="score_summaries",
        is_known=True,
    ),
    fault(
        "none-votes",
        """
        def document_accuracy(kinds, predicted, fallback):
            found = [max(row, key=row.count, default=fallback) for row in predicted]
            return sum(a == b for a, b in zip(found, kinds)) / len(kinds)
    """,
        only="document_accuracy",
        is_known=True,
    ),
    fault(
        "balanced-brackets-lost",
        """
        def balanced(precision, recall):
            return 2 * precision * recall / precision + recall if precision + recall else 0
    """,
        only="balanced",
        is_known=True,
    ),
]
