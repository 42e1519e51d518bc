"""Lesson 2's four metrics for a user's own tags, and the entity scores of each kind."""

import numpy as np

from nlspec.lessons.tables import Data

from .comparison import Samples, Tallies, compare
from .reading.label_data import Labels
from .rows import Integers, Ngrams, Rows, f_scores, ratio
from .schemes import BARE, INSIDE, NO_KIND, OUTSIDE, Marks, Spans

RANKED = ("token", "entity", "entity_macro", "document", "overlap")
# On tags of these forms, these scorers find the same spans as we do.
SCORERS = {"conlleval": r"O|[BI](-\S+)?", "seqeval": r"O|[BIES](-\S+)?"}


def label_scores(
    gold: Labels, systems: dict[str, Labels], train: Labels | None, strict: bool, seed: int
) -> Data:
    """Score each system and dumb procedure, and compare them."""
    scorer, kinds = LabelScorer(gold, strict), list(gold.kinds)
    tallies = {name: scorer.tallies(own.marks, own.by_offset) for name, own in systems.items()}
    procedures, baseline_by = dumb_procedures(gold.marks, (train or gold).marks, kinds)
    dumb = {name: scorer.tallies(marks) for name, marks in procedures.items()}
    settings = {
        "task": "labels",
        "scheme": gold.marks.scheme,
        "spans": "strict" if strict else span_rule([gold, *systems.values()]),
        "baselines": "train" if train else "gold",
    }
    return compare(tallies, dumb, metrics, RANKED, baseline_by, settings, seed) | {
        "size": {
            "sentences": len(gold.table),
            "tokens": len(gold.marks.roles),
            "spans": len(scorer.spans.firsts),
            "marked_sentences": int(np.count_nonzero(scorer.kinds)),
        },
        "by_kind": {name: by_kind(own, kinds) for name, own in tallies.items()},
    }


def span_rule(inputs: list[Labels]) -> str:
    """Say how spans were found. If another scorer agrees with us on these tags, name it."""
    if any(each.by_offset for each in inputs):
        return "offsets"
    for scorer, pattern in SCORERS.items():
        if all(each.marks.scheme != BARE and each.tags.is_all(pattern) for each in inputs):
            return scorer
    return "lenient"


class LabelScorer:
    """Compares marks with gold's."""

    def __init__(self, labels: Labels, strict: bool) -> None:
        gold = self.gold = labels.marks
        self.strict = strict
        self.spans = self.spans_in(gold)
        self.kinds = sentence_kinds(gold, NO_KIND)
        # As in the lessons, a sentence with no mark counts as the commonest kind. But if gold has
        # such sentences they must count as no kind, or a perfect system would not score 1.
        self.fallback = NO_KIND if NO_KIND in self.kinds else commonest(self.kinds)
        words = labels.tokens.rows.items if labels.tokens else gold.kinds.positions
        self.words, self.base = gold.kinds.with_items(words), int(words.max()) + 1
        # Overlap is a recall, so it need not count the words that gold never marks.
        self.matters = np.isin(words, words[gold.marked])
        self.wanted = self.marked_words(gold)

    def spans_in(self, marks: Marks) -> Spans:
        return marks.strict_spans() if self.strict else marks.spans

    def marked_words(self, marks: Marks) -> Ngrams:
        return Ngrams(self.words.only(np.flatnonzero(marks.marked & self.matters)), 1, self.base)

    def hits(self, spans: Spans) -> Spans:
        """Return the spans that gold has too."""
        gold, tokens = self.spans, len(self.gold.roles)
        is_hit = np.isin(spans.firsts * tokens + spans.lasts, gold.firsts * tokens + gold.lasts)
        is_hit &= self.gold.kinds.items[spans.firsts] == spans.kinds
        return Spans(*(each[is_hit] for each in spans))

    def tallies(self, marks: Marks, by_offset: Spans | None = None) -> Tallies:
        """Count, for each sentence, everything that the metrics need."""
        gold, spans = self.gold, by_offset or self.spans_in(marks)
        is_wrong = marks.kinds.items != gold.kinds.items
        is_wrong |= marks.roles_in(gold.scheme) != gold.roles
        return {
            "tokens": gold.kinds.lengths,
            "right tokens": gold.kinds.lengths - gold.kinds.count(is_wrong),
            "hits": self.hits(spans),
            "spans": spans,
            "gold spans": self.spans,
            "sentences": np.ones(len(self.kinds)),
            "right kinds": sentence_kinds(marks, self.fallback) == self.kinds,
            "marked sentences": self.kinds != NO_KIND,
            "recall": ratio(self.marked_words(marks).matches(self.wanted), self.wanted.totals),
        }


def metrics(sums: Samples) -> Samples:
    """Compute the metrics. As in seqeval, the macro average is over the kinds on either side."""
    hits, spans, wanted = sums["hits"], sums["spans"], sums["gold spans"]
    micro = f_scores(hits.sum(axis=0), spans.sum(axis=0), wanted.sum(axis=0))
    of_kinds = f_scores(hits, spans, wanted)["f1"]
    return {
        "token": ratio(sums["right tokens"], sums["tokens"]),
        "entity": micro["f1"],
        "entity_macro": ratio(of_kinds.sum(axis=0), np.count_nonzero(spans + wanted, axis=0)),
        "entity_precision": micro["precision"],
        "entity_recall": micro["recall"],
        "document": ratio(sums["right kinds"], sums["sentences"]),
        "overlap": ratio(sums["recall"], sums["marked sentences"]),
    }


def by_kind(tallies: Tallies, names: list[str]) -> Data:
    """Return the entity scores of each kind that gold or the system has, sorted by name."""
    hits, spans, support = (
        np.bincount(tallies[what].kinds, minlength=len(names))
        for what in ("hits", "spans", "gold spans")
    )
    columns = f_scores(hits, spans, support) | {"support": support}
    return {
        names[kind]: {heading: column[kind].item() for heading, column in columns.items()}
        for kind in sorted(np.flatnonzero(spans + support), key=names.__getitem__)
    }


def commonest(items: Integers) -> int:
    """Return the commonest item. A tie goes to the one that comes first."""
    return int(items[np.bincount(items)[items].argmax()])


def sentence_kinds(marks: Marks, fallback: int) -> Integers:
    """Return the kind that marks the most tokens of each sentence. A tie goes to the first."""
    sentences, kinds, firsts, lasts = marks.spans
    _, groups = np.unique(sentences * (kinds.max(initial=0) + 1) + kinds, return_inverse=True)
    tokens = np.bincount(groups, weights=lasts - firsts + 1)  # of each kind in each sentence
    spans = Rows(kinds, np.bincount(sentences, minlength=len(marks.kinds.lengths)))
    found = np.full(len(spans.lengths), fallback)
    found[spans.lengths > 0] = kinds[spans.best(tokens[groups])]
    return found


def dumb_procedures(
    gold: Marks, training: Marks, names: list[str]
) -> tuple[dict[str, Marks], dict[str, str]]:
    """Return the dumb procedures by name, and the name of each metric's baseline (NL70)."""

    def everywhere(kind: int, role: int) -> Marks:
        kinds = gold.kinds.with_items(np.full(len(gold.roles), kind))
        return Marks(kinds, np.full_like(gold.roles, role), gold.scheme)

    kinds = sentence_kinds(training, NO_KIND)
    usual = commonest(kinds[kinds != NO_KIND])
    nothing, everything = "mark nothing", f"mark all as {names[usual]}"
    whole_sentences = everywhere(usual, INSIDE)
    whole_sentences.roles = whole_sentences.right_roles(gold.scheme)
    procedures = {nothing: everywhere(NO_KIND, OUTSIDE), everything: whole_sentences}
    baseline_by = dict.fromkeys([*RANKED, "entity_precision", "entity_recall"], nothing)
    baseline_by["overlap"] = everything
    if commonest(kinds) != NO_KIND:
        baseline_by["document"] = everything
    tags = training.kinds.items * 10 + training.right_roles(gold.scheme)
    kind, role = divmod(commonest(tags), 10)
    if kind != NO_KIND:
        baseline_by["token"] = f"commonest tag, of {names[kind]}"
        procedures[baseline_by["token"]] = everywhere(kind, role)
    return procedures, baseline_by
