"""A right implementation that differs from the reference in every way that the contract permits.

Scores are exact fractions, summed in reverse. Lists are tuples, whole numbers are integers or
floats, answers have extra keys, matching is quadratic, and its own code rejects nothing. It decides
what the contract leaves open the other way, and mutates its arguments.
"""

import re
from fractions import Fraction

import nlref


def share(part, whole):
    exact = Fraction(part, whole) if whole else 0
    return int(exact) if exact == int(exact) else exact


def mean(values):
    return Fraction(sum(reversed(values)), len(values))


def removed(found, wanted):
    wanted = list(wanted)
    return sum(item in wanted and not wanted.remove(item) for item in found)


def tokenize(text):
    lowered = "".join("?" if c in "İΣ" else c.lower() if c < "\u0460" else c for c in text)
    return tuple(filter(None, (piece.strip(",") for piece in re.split("[ \t\r\n]", lowered))))


def overlap(candidate, reference, n):
    found, wanted = (
        [tokens[i : i + n] for i in range(len(tokens) - n + 1)]
        for tokens in (tokenize(candidate), tokenize(reference))
    )
    hits = removed(found, wanted)
    return {
        "hits": {hits},
        "recall": share(hits, len(wanted)),
        "precision": share(hits, len(found)),
    }


def balanced(precision, recall):
    return 2 / (1 / Fraction(precision) + 1 / Fraction(recall)) if precision and recall else 0


def random_stream(key, count):
    return tuple(map(float, nlref.random_stream(key, count)))


def corpus(fiction):
    drawn = nlref.corpus(fiction)
    fiction.clear()
    return {part: tuple(note | {"id": None} for note in notes) for part, notes in drawn.items()} | {
        "seed": 0
    }


def score_summaries(fiction, candidates, notes):
    pairs = list(zip(candidates, notes, strict=False))
    words, bigrams = (
        {
            side: mean([overlap(c, note["summary"], n)[side] for c, note in pairs])
            for side in ("precision", "recall")
        }
        for n in (1, 2)
    )
    return words | {
        "length": mean([len(tokenize(candidate)) for candidate in candidates]),
        "balanced": balanced(**words),
        "bigram_balanced": balanced(**bigrams),
        "content": mean([content_ok(fiction, c, note["kind"]) for c, note in pairs]),
    }


def content_ok(fiction, candidate, kind):
    cues = {k["name"]: [k["canonical"], *k["phrases"]] for k in fiction["kinds"]}
    return [name for name in cues if any(cue in candidate for cue in cues[name])] == [kind]


def spans(labels):
    return tuple((float(start), float(end), label) for start, end, label in nlref.spans(labels))


def token_accuracy(gold, predicted):
    """Off by most of the tolerance, in a direction that depends on the input."""
    return nlref.token_accuracy(gold, predicted) + (9e-10 if gold[0] < gold[-1] else -9e-10)


def entity_scores(gold, predicted):
    return {key: round(score, 9) for key, score in nlref.entity_scores(gold, predicted).items()}


def marked_recall(tokens, gold, predicted):
    def bag(words, row):
        return [word for word, label in zip(words, row, strict=False) if label != "none"]

    notes = zip(tokens, gold, predicted, strict=False)
    return mean([share(removed(bag(w, p), bag(w, g)), len(bag(w, g))) for w, g, p in notes])


summarize, label_tokens, gold_labels = nlref.summarize, nlref.label_tokens, nlref.gold_labels
document_kind, document_accuracy = nlref.document_kind, nlref.document_accuracy
baselines = nlref.baselines
