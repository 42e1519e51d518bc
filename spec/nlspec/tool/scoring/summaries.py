"""Lesson 1's table for a reader's own summaries."""

import os
import re
from collections.abc import Sequence

import numpy as np

from nlspec.lessons.ranking import order
from nlspec.lessons.study import FILLER_COUNTS
from nlspec.lessons.tables import Data

from .bootstrap import Tallies, with_progress
from .comparison import Comparison
from .conclusions import conclusions
from .reading.records import BadData, Given, Input, Systems, named_inputs
from .reading.text_files import read_texts
from .rows import Floats, Integers, Ngrams, Rows, balanced, ratio
from .words import Vocabulary

RANKED = ("recall", "precision", "f1", "bigram_f1", "balanced", "bigram_balanced")


def score_summaries(
    systems: Systems,
    references: Sequence[Given],
    source: Given | None = None,
    tokens: str = "words",
    stem: bool = False,
    seed: int = 0,
    encoding: str | None = None,
) -> Data:
    """Score summaries, and return what `nlspec score summaries --format json` prints.

    Bad input raises ValueError. Each input is a file, or a list of texts. `references` is a list of
    one or more inputs, each with a reference for every text. `systems` is a list of files, or a
    dictionary of inputs by name.
    """
    inputs = named_inputs(systems, encoding)
    if not inputs or isinstance(references, str | os.PathLike) or all(map(is_a_text, references)):
        raise BadData(
            "give a system, and references that are files which exist, or lists of all texts: "
            '["a.txt"], or [["a text", ...]].'
        )
    reference_inputs = [Input.of(given, "the reference", encoding) for given in references]
    source_inputs = [] if source is None else [Input.of(source, "the source", encoding)]
    vocabulary = Vocabulary(tokens, stem)

    files = read_texts([*reference_inputs, *inputs.values(), *source_inputs])
    rows = iter(vocabulary.rows(files))
    wanted = References([next(rows) for _ in references], len(vocabulary.numbers))
    candidates = {name: next(rows) for name in inputs}
    procedures = dumb_procedures(next(rows), wanted) if source_inputs else {}

    tallies = {name: wanted.tallies(candidates[name]) for name in with_progress(inputs, "scoring")}
    dumb = {name: wanted.tallies(texts) for name, texts in procedures.items()}
    comparison = Comparison(tallies, dumb, metrics, seed)
    baseline_by = {metric: order(comparison.dumb, metric)[0] for metric in RANKED if dumb}
    settings = {
        "task": "summaries",
        "tokens": tokens,
        "stem": "yes" if stem else "no",
        "references": len(references),
    }
    filler = wanted.commonest(max(FILLER_COUNTS))
    spellings = list(vocabulary.numbers)
    result = comparison.result(RANKED, baseline_by, settings) | {
        "size": {"texts": len(files[0]), "reference_length": wanted.mean_length},
        "filler_words": [spellings[word] for word in filler],
        "filler": {name: filler_test(texts, filler, wanted) for name, texts in candidates.items()},
    }
    return result | {"conclusions": conclusions(result)}


def is_a_text(given: Given) -> bool:
    """Tell whether a string is a text, and not the name of a file."""
    if not isinstance(given, str) or os.path.lexists(given):
        return False
    return " " in given and not re.search(r"\.[a-z]+(:.+)?$", given)


def metrics(sums: Tallies) -> dict[str, Floats]:
    """Compute the metrics from the sums of the texts' tallies."""
    means = {name: ratio(total, sums["texts"]) for name, total in sums.items()}
    return {
        "length": means["length"],
        "recall": means["recall"],
        "precision": means["precision"],
        "f1": means["f1"],
        "bigram_f1": means["bigram_f1"],
        "balanced": balanced(means["precision"], means["recall"]),
        "bigram_balanced": balanced(means["bigram_precision"], means["bigram_recall"]),
    }


class References:
    """One or more references for each text, with their n-grams counted."""

    def __init__(self, references: list[Rows], words: int) -> None:
        self.all_words = np.concatenate([rows.items for rows in references])
        if not len(self.all_words):
            raise BadData("the references have no words. Are they the right files?")
        self.rows, self.words = references, words
        self.mean_length = float(np.mean([rows.lengths for rows in references]))
        self.ngrams = {n: [Ngrams(rows, n, words) for rows in references] for n in (1, 2)}

    def commonest(self, count: int) -> Integers:
        """Return their commonest words. A tie goes to the word that stands first."""
        return np.argsort(-np.bincount(self.all_words), kind="stable")[:count]

    def overlaps(self, candidates: Rows, n: int) -> Tallies:
        """Return each text's precision, recall and F1 on n-grams."""
        found = Ngrams(candidates, n, self.words)
        return self.best(self.matches(found, n), found.totals, n)

    def matches(self, found: Ngrams, n: int) -> Floats:
        """Count the clipped matches, by reference and then by text."""
        return np.array([found.matches(wanted) for wanted in self.ngrams[n]])

    def best(self, matched: Floats, totals: Integers, n: int) -> Tallies:
        """Return each text's scores against the first of its references that gives the best F1."""
        precision = ratio(matched, totals)
        recall = ratio(matched, np.array([wanted.totals for wanted in self.ngrams[n]]))
        f1 = balanced(precision, recall)
        best = f1.argmax(axis=0), np.arange(len(totals))
        return {"precision": precision[best], "recall": recall[best], "f1": f1[best]}

    def tallies(self, candidates: Rows) -> Tallies:
        """Compute, for each text, all that the metrics need."""
        lengths = candidates.lengths.astype(np.float64)
        tallies = {"texts": np.ones(len(lengths)), "length": lengths}
        tallies |= self.overlaps(candidates, 1)
        return tallies | {
            f"bigram_{name}": row for name, row in self.overlaps(candidates, 2).items()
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
    matched = references.matches(Ngrams(candidates, 1, references.words), 1)
    scores = {}
    for count, word in enumerate(filler, 1):
        said = candidates.count(candidates.items == word)
        matched += [rows.count(rows.items == word) > said for rows in references.rows]
        if count in FILLER_COUNTS or count == len(filler):
            overlaps = references.best(matched, candidates.lengths + count, 1)
            scores[str(count)] = {name: float(row.mean()) for name, row in overlaps.items()}
    return scores
