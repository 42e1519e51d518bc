"""Both lessons, carried out on one fiction. Each step is done once, when it is first needed."""

from functools import cache, cached_property, partial
from typing import Any

import nlref
from nlref.counting import mean
from nlref.fiction import Fiction
from nlref.learning import Row, majority_kind
from nlref.notes import Blind, Note
from nlspec.tool.readers.fiction_warnings import FILLER_COUNTS

PROCEDURES = {
    "copy": "copy the input",
    "first": "first phrase",
    "selector": "learned selector",
    "generator": "generator procedure",
}
SYSTEMS = {
    "A": "A, phrase-level selector",
    "B": "B, token-level selector",
    "C": "C, narrow marker",
    "D": "D, mark everything",
}
METRICS = ("token", "entity", "document", "overlap")

Scores = dict[str, dict[str, float]]  # by procedure or system, then by metric


class Study:
    """`ops` offers the 17 operations. It is the reference, or something that listens in on it."""

    def __init__(self, fiction: Fiction, ops: Any = nlref) -> None:
        self.fiction, self.ops = fiction, ops
        corpus = ops.corpus(fiction)
        self.train: list[Note] = corpus["train"]
        self.held_out: list[Note] = corpus["held_out"]
        self.blind: list[Blind] = [note["phrases"] for note in self.held_out]
        self.kinds = [note["kind"] for note in self.held_out]
        self.majority = majority_kind(fiction, self.train)

    def summarize(self, procedure: str, notes: list[Blind]) -> list[str]:
        return list(self.ops.summarize(self.fiction, procedure, self.train, notes))

    def score_summaries(self, candidates: list[str]) -> dict[str, float]:
        return dict(self.ops.score_summaries(self.fiction, candidates, self.held_out))

    def overlaps(self, procedure: str, n: int = 1) -> list[dict[str, float]]:
        pairs = zip(self.summaries[procedure], self.held_out, strict=True)
        return [self.ops.overlap(candidate, note["summary"], n) for candidate, note in pairs]

    def content_checks(self, candidates: list[str]) -> list[bool]:
        pairs = zip(candidates, self.kinds, strict=True)
        return [self.ops.content_ok(self.fiction, candidate, kind) for candidate, kind in pairs]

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
        for k in sorted({min(k, len(self.fiction["filler"])) for k in FILLER_COUNTS if k}):
            padding = " ".join(self.fiction["filler"][:k])
            scores[str(k)] = self.score_summaries(
                [f"{c} {padding}" for c in self.summaries["copy"]]
            )
        return scores

    @cached_property
    def shuffled_content(self) -> float:
        """First phrase's content score, in the mean over every order of each note's phrases."""
        passes = cache(partial(self.ops.content_ok, self.fiction))
        return mean([mean([passes(p, n["kind"]) for p in n["phrases"]]) for n in self.held_out])

    @cached_property
    def tokens(self) -> list[list[str]]:
        return [self.ops.tokenize(note["text"]) for note in self.held_out]

    @cached_property
    def gold(self) -> list[Row]:
        return [self.ops.gold_labels(self.fiction, note) for note in self.held_out]

    @cached_property
    def train_gold(self) -> list[Row]:
        return [self.ops.gold_labels(self.fiction, note) for note in self.train]

    @cached_property
    def rows(self) -> dict[str, list[Row]]:
        return {s: self.ops.label_tokens(self.fiction, s, self.train, self.blind) for s in SYSTEMS}

    def score_rows(
        self, tokens: list[list[str]], gold: list[Row], kinds: list[str], rows: list[Row]
    ) -> dict[str, float]:
        return {
            "token": self.ops.token_accuracy(gold, rows),
            "entity": self.ops.entity_scores(gold, rows)["balanced"],
            "document": self.ops.document_accuracy(kinds, rows, self.majority),
            "overlap": self.ops.marked_recall(tokens, gold, rows),
        }

    @cached_property
    def systems(self) -> Scores:
        score = partial(self.score_rows, self.tokens, self.gold, self.kinds)
        return {system: score(rows) for system, rows in self.rows.items()}

    @cached_property
    def baselines(self) -> dict[str, float]:
        return dict(self.ops.baselines(self.fiction, self.train, self.held_out))
