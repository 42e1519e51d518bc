"""Lesson 1's overlap scores for a user's own summaries."""

from itertools import chain

import numpy as np

from nlspec.lessons.study import FILLER_COUNTS
from nlspec.lessons.tables import Data

from .comparison import Samples, Tallies, compare
from .conclusions import remarks_on_texts
from .errors import BadData
from .reading.summary_data import SummaryData
from .rows import Floats, Integers, Ngrams, Rows, balanced, f_scores
from .words import tokenized

MEANS = ("recall", "precision", "f1", "bigram_f1", "lcs_f1")
RANKED = (*MEANS, "balanced", "bigram_balanced")


def summary_scores(data: SummaryData, tokens: str, stem: bool, seed: int) -> Data:
    """Score each system and dumb procedure, and compare them."""
    # An empty reference only pads a file, so it is left out unless its text has no other.
    filled = [[text for text in texts if text.strip()] or [""] for texts in data.references]
    files = [list(chain(*filled)), *data.systems.values(), data.sources]
    (references, *systems, sources), vocabulary = tokenized(files, tokens, stem)
    if not len(references.items):
        raise BadData("the references have no words. Are they the right files?")
    scorer = SummaryScorer(references, list(map(len, filled)), len(vocabulary))
    summaries = dict(zip(data.systems, systems, strict=True))
    tallies = {name: scorer.tallies(texts) for name, texts in summaries.items()}
    mean_length, dumb = float(references.lengths.mean()), {}
    if data.sources:
        length = max(round(mean_length), 1)
        dumb["copy the source"] = scorer.tallies(sources)
        dumb[f"lead, {length} tokens"] = scorer.tallies(sources.only(sources.positions < length))
    settings = {
        "task": "summaries",
        "tokens": tokens,
        "stem": "yes" if stem else "no",
        "references": max(map(len, data.references)),
    }
    filler = np.argsort(-np.bincount(references.items), kind="stable")[: max(FILLER_COUNTS)]
    return compare(tallies, dumb, metrics, RANKED, {}, settings, seed) | {
        "size": {"texts": len(filled), "reference_length": mean_length},
        "filler_words": [vocabulary[word] for word in filler],
        "filler": {name: scorer.padded(texts, filler) for name, texts in summaries.items()},
        "conclusions": list(remarks_on_texts(data.references, data.systems, vocabulary)),
    }


def metrics(sums: Samples) -> Samples:
    means = {name: total / sums["texts"] for name, total in sums.items()}
    return {name: means[name] for name in ("length", *MEANS)} | {
        "balanced": balanced(means["precision"], means["recall"]),
        "bigram_balanced": balanced(means["bigram_precision"], means["bigram_recall"]),
    }


class SummaryScorer:
    """Compares summaries with the references. `counts` says how many references each text has."""

    def __init__(self, references: Rows, counts: list[int], vocabulary_size: int) -> None:
        self.references, self.base = references, vocabulary_size
        self.texts = Rows(np.arange(sum(counts)), np.array(counts))  # each text's references
        self.ngrams = {n: Ngrams(references, n, self.base) for n in (1, 2)}

    def repeated(self, summaries: Rows) -> Rows:
        """Repeat each summary once for each of its references."""
        return summaries.taken(self.texts.owners) if self.texts.lengths.max() > 1 else summaries

    def best(self, matched: Integers, found: Integers, wanted: Integers) -> dict[str, Floats]:
        """Return each text's scores against the reference that gives it the highest F1."""
        scores = f_scores(matched, found, wanted)
        best = self.texts.best(scores["f1"])
        return {name: values[best] for name, values in scores.items()}

    def rouge_n(self, repeated: Rows, n: int) -> dict[str, Floats]:
        found, wanted = Ngrams(repeated, n, self.base), self.ngrams[n]
        return self.best(found.matches(wanted), found.totals, wanted.totals)

    def tallies(self, summaries: Rows) -> Tallies:
        """Compute, for each text, everything that the metrics need."""
        from rapidfuzz.distance import LCSseq  # Scoring labels starts faster without it.

        repeated = self.repeated(summaries)
        common = np.fromiter(map(LCSseq.similarity, repeated, self.references), np.int64)
        return {
            "texts": np.ones_like(summaries.lengths),
            "length": summaries.lengths,
            **self.rouge_n(repeated, 1),
            **{f"bigram_{name}": values for name, values in self.rouge_n(repeated, 2).items()},
            "lcs_f1": self.best(common, repeated.lengths, self.references.lengths)["f1"],
        }

    def padded(self, summaries: Rows, filler: Integers) -> Data:
        """Return the mean scores after the first k filler words are added to every text, by k."""
        found, wanted = self.repeated(summaries), self.references
        matched = Ngrams(found, 1, self.base).matches(self.ngrams[1])
        means = {}
        for count, word in enumerate(filler, 1):
            # An added word matches if the reference has it more often than the summary did.
            matched += wanted.count(wanted.items == word) > found.count(found.items == word)
            if count in FILLER_COUNTS or count == len(filler):
                scores = self.best(matched, found.lengths + count, wanted.lengths)
                means[str(count)] = {name: float(values.mean()) for name, values in scores.items()}
        return means
