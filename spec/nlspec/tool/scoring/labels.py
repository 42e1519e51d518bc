"""Lesson 2's four metrics for a reader's own tags, and the entity scores of each kind."""

import numpy as np

from nlspec.lessons.tables import Data

from .bootstrap import ByKind, Sums, Tallies, with_progress
from .comparison import Comparison
from .data import NO_TOKEN, Entities, LabelData
from .rows import Floats, Integers, Ngrams, Rows, balanced, ratio
from .schemes import BARE, INSIDE, NO_KIND, OUTSIDE, Marks

RANKED = ("token", "entity", "entity_macro", "document", "overlap")
# These scorers find the same spans as we do in such tags. Property tests compare them.
SCORERS = {"conlleval": r"O|[BI](-\S+)?", "seqeval": r"O|[BIES](-\S+)?"}


def label_scores(data: LabelData, strict: bool, seed: int) -> Data:
    """Score each system and dumb procedure, and compare them."""
    task = LabelTask(data, strict)
    tallies = {
        name: task.tallies(data.systems[name].marks, data.systems[name].entities)
        for name in with_progress(data.systems, "scoring")
    }
    procedures, baseline_by = task.dumb_procedures((data.train or data.gold).marks)
    dumb = {name: task.tallies(marks) for name, marks in procedures.items()}
    settings = {
        "task": "labels",
        "scheme": task.gold.scheme,
        "spans": "strict" if strict else span_rule(data),
        "baselines": "train" if data.train else "gold",
    }
    comparison = Comparison(tallies, dumb, metrics, seed)
    return comparison.result(RANKED, baseline_by, settings) | {
        "size": task.size(),
        "by_kind": {name: task.by_kind(comparison.sums[name]) for name in tallies},
    }


def span_rule(data: LabelData) -> str:
    """Name the way in which spans are found, by a scorer that agrees on these tags if one does."""
    inputs = [data.gold, *data.systems.values()]
    if any(each.entities for each in inputs):
        return "offsets"
    for scorer, pattern in SCORERS.items():
        if all(each.marks.scheme != BARE and each.tags.is_all(pattern) for each in inputs):
            return scorer
    return "lenient"


def metrics(sums: Sums) -> dict[str, Floats]:
    """Compute the metrics from the sums of the sentences' tallies.

    As in seqeval, the macro average is over the kinds that gold or the system has.
    """
    hits, spans, gold_spans = sums["hits"], sums["spans"], sums["gold spans"]
    precision = ratio(hits.sum(axis=0), spans.sum(axis=0))
    recall = ratio(hits.sum(axis=0), gold_spans.sum(axis=0))
    of_kinds = balanced(ratio(hits, spans), ratio(hits, gold_spans))
    return {
        "token": ratio(sums["right tokens"], sums["tokens"]),
        "entity": balanced(precision, recall),
        "entity_macro": ratio(of_kinds.sum(axis=0), (spans + gold_spans > 0).sum(axis=0)),
        "entity_precision": precision,
        "entity_recall": recall,
        "document": ratio(sums["right kinds"], sums["sentences"]),
        "overlap": ratio(sums["recall"], sums["marked sentences"]),
    }


def commonest(items: Integers) -> int:
    """Return the commonest item. A tie goes to the item that stands first."""
    return int(items[np.argmax(np.bincount(items)[items])])


def sentence_kinds(marks: Marks, fallback: int) -> Integers:
    """Return the commonest mark of each sentence. A tie goes to the mark that stands first."""
    firsts, lasts = marks.spans.firsts, marks.spans.lasts
    spans = Rows(marks.kinds.items[firsts], marks.kinds.count(firsts))
    pairs = spans.owners * (spans.items.max(initial=0) + 1) + spans.items
    _, pair_numbers = np.unique(pairs, return_inverse=True)
    tokens = np.bincount(pair_numbers, weights=lasts - firsts + 1)
    best_first = np.lexsort((-tokens[pair_numbers], spans.owners))
    has_marks = spans.lengths > 0
    kinds = np.full(len(spans.lengths), fallback)
    kinds[has_marks] = spans.items[best_first[spans.starts[has_marks]]]
    return kinds


class LabelTask:
    """Gold, and all that follows from it alone."""

    def __init__(self, data: LabelData, strict: bool) -> None:
        self.gold, self.names, self.strict = data.gold.marks, list(data.kinds), strict
        self.sentences = self.gold.kinds
        self.spans = self.entities_in(self.gold)
        self.kinds = sentence_kinds(self.gold, NO_KIND)
        # As in the lessons, a sentence with no mark is taken for the commonest kind. But where
        # gold has such sentences it is of no kind, or a perfect system would not get 1.
        self.fallback = NO_KIND if NO_KIND in self.kinds else commonest(self.kinds)
        if data.gold.tokens:
            self.words = data.gold.tokens.rows
        else:
            self.words = self.sentences.with_items(self.sentences.positions)
        self.base = int(self.words.items.max()) + 1
        # Overlap is a recall, so it need not count the words that gold never marks.
        self.matters = np.isin(self.words.items, self.words.items[self.gold.marked])
        self.wanted = self.marked_words(self.gold)
        self.own_tallies: Tallies = {
            "tokens": self.sentences.lengths,
            "gold spans": self.by_kind_of(self.spans),
            "sentences": np.ones(len(self.kinds)),
            "marked sentences": self.kinds != NO_KIND,
        }

    def size(self) -> dict[str, int]:
        """Count gold's sentences, tokens and spans."""
        return {
            "sentences": len(self.kinds),
            "tokens": len(self.gold.roles),
            "spans": len(self.spans.firsts),
            "marked_sentences": int(np.count_nonzero(self.kinds)),
        }

    def entities_in(self, marks: Marks) -> Entities:
        spans = marks.strict_spans() if self.strict else marks.spans
        firsts = spans.firsts
        return Entities(
            self.sentences.owners[firsts], marks.kinds.items[firsts], firsts, spans.lasts
        )

    def marked_words(self, marks: Marks) -> Ngrams:
        return Ngrams(self.words.only(marks.marked & self.matters), 1, self.base)

    def by_kind_of(self, spans: Entities) -> ByKind:
        return ByKind(spans.sentences, spans.kinds, len(self.names))

    def hits(self, spans: Entities) -> Entities:
        """Return the spans that gold has too."""
        gold_last = np.full(len(self.gold.roles), NO_TOKEN)  # of the gold span that a token opens
        gold_last[self.spans.firsts] = self.spans.lasts
        is_hit = (gold_last[spans.firsts] == spans.lasts) & (spans.lasts != NO_TOKEN)
        is_hit &= self.sentences.items[spans.firsts] == spans.kinds
        return Entities(*(each[is_hit] for each in spans))

    def tallies(self, marks: Marks, by_offset: Entities | None = None) -> Tallies:
        """Count, for each sentence, all that the metrics need."""
        is_wrong = marks.kinds.items != self.sentences.items
        is_wrong |= marks.roles_in(self.gold.scheme) != self.gold.roles
        spans = by_offset or self.entities_in(marks)
        matched = self.marked_words(marks).matches(self.wanted)
        return self.own_tallies | {
            "right tokens": self.sentences.lengths - self.sentences.count(is_wrong),
            "spans": self.by_kind_of(spans),
            "hits": self.by_kind_of(self.hits(spans)),
            "right kinds": sentence_kinds(marks, self.fallback) == self.kinds,
            "recall": ratio(matched, self.wanted.totals),
        }

    def by_kind(self, sums: Sums) -> Data:
        """Return the entity scores of each kind that gold or a system has, in order of name."""
        hits, spans, support = (sums[name][:, 0] for name in ("hits", "spans", "gold spans"))
        precision, recall = ratio(hits, spans), ratio(hits, support)
        f1 = balanced(precision, recall)
        return {
            self.names[kind]: {
                "precision": float(precision[kind]),
                "recall": float(recall[kind]),
                "f1": float(f1[kind]),
                "support": int(support[kind]),
            }
            for kind in sorted(np.flatnonzero(spans + support), key=self.names.__getitem__)
        }

    def everywhere(self, kind: int, role: int) -> Marks:
        """Return the marks of one tag on every token."""
        size = len(self.gold.roles)
        kinds = self.sentences.with_items(np.full(size, kind))
        return Marks(kinds, np.full(size, role, np.int8), self.gold.scheme)

    def dumb_procedures(self, training: Marks) -> tuple[dict[str, Marks], dict[str, str]]:
        """Return the dumb procedures by name, and the name of each metric's dumbest (NL70)."""
        kinds = sentence_kinds(training, NO_KIND)
        usual_mark = commonest(kinds[kinds != NO_KIND])
        nothing, everything = "mark nothing", f"mark all as {self.names[usual_mark]}"
        procedures = {
            nothing: self.everywhere(NO_KIND, OUTSIDE),
            everything: self.everywhere(usual_mark, INSIDE).written_in(self.gold.scheme),
        }
        baseline_by = {
            "token": nothing,
            "entity": nothing,
            "entity_macro": nothing,
            "entity_precision": nothing,
            "entity_recall": nothing,
            "document": nothing if commonest(kinds) == NO_KIND else everything,
            "overlap": everything,
        }
        tags = training.kinds.items * 10 + training.right_roles(self.gold.scheme)
        kind, role = divmod(commonest(tags), 10)
        if kind != NO_KIND:
            baseline_by["token"] = f"commonest tag, of {self.names[kind]}"
            procedures[baseline_by["token"]] = self.everywhere(kind, role)
        return procedures, baseline_by
