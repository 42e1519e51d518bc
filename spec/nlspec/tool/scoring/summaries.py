"""Lesson 1's table for a reader's own summaries."""

from itertools import chain

import numpy as np

from nlspec.lessons.ranking import order
from nlspec.lessons.study import FILLER_COUNTS
from nlspec.lessons.tables import Data

from .bootstrap import Sums, Tallies, with_progress
from .comparison import Comparison
from .data import SummaryData
from .errors import BadData
from .rows import Floats, Integers, Ngrams, Rows, balanced, ratio
from .words import Vocabulary

RANKED = ("recall", "precision", "f1", "bigram_f1", "lcs_f1", "balanced", "bigram_balanced")

Overlaps = dict[str, Floats]  # each text's precision, recall and f1


def summary_scores(data: SummaryData, vocabulary: Vocabulary, seed: int) -> Data:
    """Score each system and dumb procedure, and compare them."""
    # An empty reference only pads a file. It counts if its text has no other.
    filled = [[x for x in texts if x.strip()] or [""] for texts in data.references]
    owners = np.repeat(np.arange(len(filled)), list(map(len, filled)))
    files = [list(chain(*filled)), *data.systems.values(), data.sources or []]
    references, *systems, sources = vocabulary.rows(files)
    wanted = References(references, owners, len(vocabulary.numbers))
    candidates = dict(zip(data.systems, systems, strict=True))
    procedures = dumb_procedures(sources, wanted) if data.sources else {}

    tallies = {
        name: wanted.tallies(candidates[name]) for name in with_progress(candidates, "scoring")
    }
    dumb = {name: wanted.tallies(texts) for name, texts in procedures.items()}
    comparison = Comparison(tallies, dumb, metrics, seed)
    baseline_by = {metric: order(comparison.dumb, metric)[0] for metric in RANKED if dumb}
    settings = {
        "task": "summaries",
        "tokens": vocabulary.tokens,
        "stem": "yes" if vocabulary.is_stemmed else "no",
        "references": max(map(len, data.references)),
    }
    filler = wanted.commonest(max(FILLER_COUNTS))
    spellings = list(vocabulary.numbers)
    return comparison.result(RANKED, baseline_by, settings) | {
        "size": {"texts": wanted.texts, "reference_length": wanted.mean_length},
        "filler_words": [spellings[word] for word in filler],
        "filler": {name: filler_test(texts, filler, wanted) for name, texts in candidates.items()},
    }


def metrics(sums: Sums) -> dict[str, Floats]:
    """Compute the metrics from the sums of the texts' tallies."""
    means = {name: ratio(total, sums["texts"]) for name, total in sums.items()}
    return {
        "length": means["length"],
        "recall": means["recall"],
        "precision": means["precision"],
        "f1": means["f1"],
        "bigram_f1": means["bigram_f1"],
        "lcs_f1": means["lcs_f1"],
        "balanced": balanced(means["precision"], means["recall"]),
        "bigram_balanced": balanced(means["bigram_precision"], means["bigram_recall"]),
    }


class References:
    """All references, with their n-grams counted. `owners` has the text of each.

    Every text has at least one. `words` is the size of the vocabulary.
    """

    def __init__(self, rows: Rows, owners: Integers, words: int) -> None:
        if not len(rows.items):
            raise BadData("the references have no words. Are they the right files?")
        self.rows, self.owners, self.words = rows, owners, words
        self.texts = int(owners.max()) + 1
        self.mean_length = float(rows.lengths.mean())
        self.ngrams = {n: Ngrams(rows, n, words) for n in (1, 2)}

    def commonest(self, count: int) -> Integers:
        """Return their commonest words. A tie goes to the word that stands first."""
        return np.argsort(-np.bincount(self.rows.items), kind="stable")[:count]

    def beside(self, candidates: Rows) -> Rows:
        """Return, for each reference, the candidate of its text."""
        is_in_order = np.array_equal(self.owners, np.arange(self.texts))
        return candidates if is_in_order else candidates.taken(self.owners)

    def overlaps(self, beside: Rows, n: int) -> Overlaps:
        """Score the candidates that stand beside the references on n-grams."""
        found, wanted = Ngrams(beside, n, self.words), self.ngrams[n]
        return self.best(found.matches(wanted), found.totals, wanted.totals)

    def longest_common_subsequences(self, beside: Rows) -> Overlaps:
        """Score them on their longest common subsequence, which is ROUGE-L."""
        from rapidfuzz.distance import LCSseq  # scoring labels starts faster without it

        lengths = np.fromiter(map(LCSseq.similarity, beside.lists(), self.rows.lists()), np.float64)
        return self.best(lengths, beside.lengths, self.rows.lengths)

    def best(self, matched: Floats, found: Integers, wanted: Integers) -> Overlaps:
        """Return each text's scores against the first of its references that gives the best F1."""
        precision, recall = ratio(matched, found), ratio(matched, wanted)
        f1 = balanced(precision, recall)
        best_first = np.lexsort((-f1, self.owners))
        best = best_first[np.searchsorted(self.owners[best_first], np.arange(self.texts))]
        return {"precision": precision[best], "recall": recall[best], "f1": f1[best]}

    def tallies(self, candidates: Rows) -> Tallies:
        """Compute, for each text, all that the metrics need."""
        beside = self.beside(candidates)
        return {
            "texts": np.ones(self.texts),
            "length": candidates.lengths,
            **self.overlaps(beside, 1),
            **{f"bigram_{name}": row for name, row in self.overlaps(beside, 2).items()},
            "lcs_f1": self.longest_common_subsequences(beside)["f1"],
        }


def dumb_procedures(sources: Rows, references: References) -> dict[str, Rows]:
    """Return the copy and the lead, by name."""
    length = max(round(references.mean_length), 1)
    return {
        "copy the source": sources,
        f"lead, {length} tokens": sources.only(sources.positions < length),
    }


def filler_test(candidates: Rows, filler: Integers, references: References) -> Data:
    """Return the mean scores with the first k filler words after every text, by k.

    A word that is added matches if the reference has it more often than the text did.
    """
    found, wanted = references.beside(candidates), references.rows
    matched = Ngrams(found, 1, references.words).matches(references.ngrams[1])
    scores = {}
    for count, word in enumerate(filler, 1):
        matched += wanted.count(wanted.items == word) > found.count(found.items == word)
        if count in FILLER_COUNTS or count == len(filler):
            overlaps = references.best(matched, found.lengths + count, wanted.lengths)
            scores[str(count)] = {name: float(row.mean()) for name, row in overlaps.items()}
    return scores
