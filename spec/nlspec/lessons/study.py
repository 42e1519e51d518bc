"""Both lessons, carried out on one fiction. Each step is done once, when it is first needed."""

from functools import cached_property
from typing import Any

import nlref
from nlref.counting import mean
from nlref.fiction import Fiction
from nlref.learning import majority_kind
from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlref.values import Baselines, BlindNote, Note, Overlap, Row

SUMMARY_METRICS = ("recall", "balanced", "content")  # the three that lesson 1 ranks by
METRICS = tuple(Baselines.__annotations__)  # the four that lesson 2 ranks by
FILLER_COUNTS = (0, 2, 4, 8)  # the rows of the filler table

Scores = dict[str, dict[str, float]]  # by procedure or system, then by metric


class Study:
    """`impl` offers the operations. It is the reference, or a wrapper that records its calls."""

    def __init__(self, fiction: Fiction, impl: Any = nlref) -> None:
        self.fiction = fiction
        self.impl = impl
        corpus = impl.corpus(fiction)
        self.train: list[Note] = corpus["train"]
        self.held_out: list[Note] = corpus["held_out"]
        self.blind: list[BlindNote] = [note["phrases"] for note in self.held_out]
        self.kinds = [note["kind"] for note in self.held_out]
        self.majority = majority_kind(fiction, self.train)

    # Lesson 1

    def summarize(self, procedure: str, notes: list[BlindNote]) -> list[str]:
        return list(self.impl.summarize(self.fiction, procedure, self.train, notes))

    def score_summaries(self, candidates: list[str]) -> dict[str, float]:
        return dict(self.impl.score_summaries(self.fiction, candidates, self.held_out))

    def overlaps(self, procedure: str, n: int = 1) -> list[Overlap]:
        pairs = zip(self.summaries[procedure], self.held_out, strict=True)
        return [self.impl.overlap(candidate, note["summary"], n) for candidate, note in pairs]

    def content_checks(self, candidates: list[str]) -> list[bool]:
        pairs = zip(candidates, self.kinds, strict=True)
        return [self.impl.content_ok(self.fiction, candidate, kind) for candidate, kind in pairs]

    @cached_property
    def summaries(self) -> dict[str, list[str]]:
        return {procedure: self.summarize(procedure, self.blind) for procedure in PROCEDURES}

    @cached_property
    def procedures(self) -> Scores:
        return {name: self.score_summaries(texts) for name, texts in self.summaries.items()}

    @cached_property
    def filler(self) -> Scores:
        """The copy, a space and the first k filler words, for each k that the fiction allows."""
        scores = {"0": self.procedures["copy"]}
        for count in FILLER_COUNTS[1:]:
            words = self.fiction.filler[:count]
            padded = [" ".join([copy, *words]) for copy in self.summaries["copy"]]
            scores[str(len(words))] = self.score_summaries(padded)
        return scores

    @cached_property
    def shuffled_content(self) -> float:
        """First phrase's content score, averaged over every order of each note's phrases."""
        pairs = dict.fromkeys((p, note["kind"]) for note in self.held_out for p in note["phrases"])
        passes = {pair: self.impl.content_ok(self.fiction, *pair) for pair in pairs}
        scores = []
        for note in self.held_out:
            scores.append(mean([passes[phrase, note["kind"]] for phrase in note["phrases"]]))
        return mean(scores)

    # Lesson 2

    @cached_property
    def tokens(self) -> list[list[str]]:
        return [self.impl.tokenize(note["text"]) for note in self.held_out]

    @cached_property
    def gold(self) -> list[Row]:
        return [self.impl.gold_labels(self.fiction, note) for note in self.held_out]

    @cached_property
    def train_gold(self) -> list[Row]:
        return [self.impl.gold_labels(self.fiction, note) for note in self.train]

    def label_tokens(self, system: str, notes: list[BlindNote]) -> list[Row]:
        return list(self.impl.label_tokens(self.fiction, system, self.train, notes))

    @cached_property
    def rows(self) -> dict[str, list[Row]]:
        return {system: self.label_tokens(system, self.blind) for system in SYSTEMS}

    def score_rows(
        self, tokens: list[list[str]], gold: list[Row], kinds: list[str], rows: list[Row]
    ) -> dict[str, float]:
        return {
            "token": self.impl.token_accuracy(gold, rows),
            "entity": self.impl.entity_scores(gold, rows)["balanced"],
            "document": self.impl.document_accuracy(kinds, rows, self.majority),
            "overlap": self.impl.marked_recall(tokens, gold, rows),
        }

    @cached_property
    def systems(self) -> Scores:
        return {
            system: self.score_rows(self.tokens, self.gold, self.kinds, rows)
            for system, rows in self.rows.items()
        }

    @cached_property
    def baselines(self) -> dict[str, float]:
        return dict(self.impl.baselines(self.fiction, self.train, self.held_out))
