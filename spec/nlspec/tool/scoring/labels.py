"""Lesson 2's four metrics for a reader's own tags."""

import numpy as np

from nlspec.lessons.study import METRICS
from nlspec.lessons.tables import Data
from nlspec.tool.core.display import warn

from .bootstrap import Tallies, with_progress
from .comparison import Comparison
from .conclusions import conclusions
from .reading.alignment import require_alignment
from .reading.records import BadData, Given, Input, Systems, named_inputs, some_of
from .reading.tagged import Tagged
from .reading.tagged_files import read_gold_and_predicted, read_tags
from .rows import Floats, Integers, Ngrams, Numbering, Rows, balanced, ratio
from .schemes import BARE, INSIDE, NO_KIND, OUTSIDE, WITH_ENDS, Marks, Spans, marks_and_scheme

ENOUGH_MARKS = 50  # to tell a system that follows another scheme from one that slips in gold's


def score_labels(
    gold: Given,
    systems: Systems = (),
    train: Given | None = None,
    strict: bool = False,
    seed: int = 0,
    encoding: str | None = None,
) -> Data:
    """Score tags against gold, and return what `nlspec score labels --format json` prints.

    Bad input raises ValueError. Each input is a file, or a list of sentences. A sentence is a list
    of tags, or a dictionary with "tokens" and "tags". `systems` is a list of files, or a dictionary
    of inputs by name.
    """
    gold_input = Input.of(gold, "gold", encoding)
    inputs = named_inputs(systems, encoding)
    train_input = None if train is None else Input.of(train, "train", encoding)
    if inputs:
        task = Task(read_tags(gold_input), strict)
        tallies = {
            name: task.tallies_of(read_tags(inputs[name], is_system=True))
            for name in with_progress(inputs, "scoring")
        }
    elif gold_input.path:
        tagged, predicted = read_gold_and_predicted(gold_input)
        task = Task(tagged, strict)
        tallies = {gold_input.path.name: task.tallies_of(predicted)}
    else:
        raise BadData("there are no systems: give at least one.")

    training = task.marks_of(read_tags(train_input)) if train_input else task.gold
    procedures, baseline_by = task.dumb_procedures(training)
    dumb = {name: task.tallies(marks) for name, marks in procedures.items()}
    settings = {
        "task": "labels",
        "scheme": task.scheme.split()[0],
        "spans": "strict" if strict else "conlleval",
        "baselines": "train" if train_input else "gold",
    }
    result = Comparison(tallies, dumb, metrics, seed).result(METRICS, baseline_by, settings)
    result["size"] = task.size()
    return result | {"conclusions": conclusions(result)}


def metrics(sums: Tallies) -> dict[str, Floats]:
    """Compute the metrics from the sums of the sentences' tallies."""
    precision = ratio(sums["hits"], sums["spans"])
    recall = ratio(sums["hits"], sums["gold spans"])
    return {
        "token": ratio(sums["right tokens"], sums["tokens"]),
        "entity": balanced(precision, recall),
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
    marked = marks.kinds.only(marks.marked)
    pairs = marked.owners * (marked.items.max(initial=0) + 1) + marked.items
    _, pair_numbers, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    best_first = np.lexsort((-counts[pair_numbers], marked.owners))
    has_marks = marked.lengths > 0
    kinds = np.full(len(marked.lengths), fallback)
    kinds[has_marks] = marked.items[best_first[marked.starts[has_marks]]]
    return kinds


class Task:
    """Gold, and all that follows from it alone."""

    def __init__(self, tagged: Tagged, strict: bool) -> None:
        self.tagged, self.strict = tagged, strict
        self.kind_numbers: Numbering[str] = Numbering({"": NO_KIND})
        self.gold, self.scheme = marks_and_scheme(tagged, self.kind_numbers)
        if not self.gold.marked.any():
            raise BadData(f"{tagged.origin.name} marks no token. Is it the gold file?")
        if self.gold.marked.all():
            warn(f"{tagged.origin.name} marks every token. The tag for no mark is O, or none.")
        self.gold_kinds = set(self.kind_numbers) - {""}
        self.spans = self.spans_of(self.gold)
        self.kinds = sentence_kinds(self.gold, NO_KIND)
        # As in the lessons, a sentence with no mark is taken for the commonest kind. But where
        # gold has such sentences it is of no kind, or a perfect system would not get 1.
        self.fallback = NO_KIND if NO_KIND in self.kinds else commonest(self.kinds)

        positions = Rows(self.gold.kinds.positions, self.gold.kinds.lengths)
        self.words = tagged.words.rows if tagged.words else positions
        self.wanted = self.marked_words(self.gold)

    def size(self) -> dict[str, int]:
        """Count gold's sentences, tokens and spans."""
        return {
            "sentences": len(self.kinds),
            "tokens": len(self.gold.roles),
            "spans": len(self.spans.firsts),
            "marked_sentences": int(np.count_nonzero(self.kinds)),
        }

    def marks_of(self, tagged: Tagged) -> Marks:
        """Read a file's tags, in gold's scheme so that the two can be compared."""
        marks, scheme = marks_and_scheme(tagged, self.kind_numbers)
        names = list(self.kind_numbers)
        used = {names[kind] for kind in np.unique(marks.kinds.items[marks.marked])}
        foreign, unused = sorted(used - self.gold_kinds), sorted(self.gold_kinds - used)
        if foreign and unused:
            warn(
                f"{tagged.origin.name} has {some_of(foreign)}, which gold lacks, and never gold's "
                f"{some_of(unused)}. Do the two name their kinds alike?"
            )
        is_plain = BARE in (scheme, self.scheme) or scheme in WITH_ENDS
        if used and scheme != self.scheme and (is_plain or marks.marked.sum() >= ENOUGH_MARKS):
            warn(f"{tagged.origin.name} is in {scheme}, and is rewritten in gold's {self.scheme}.")
            return marks.written_in(self.scheme)
        return marks

    def spans_of(self, marks: Marks) -> Spans:
        return marks.strict_spans(self.scheme) if self.strict else marks.spans()

    def marked_words(self, marks: Marks) -> Ngrams:
        return Ngrams(self.words.only(marks.marked), 1, int(self.words.items.max()) + 1)

    def tallies_of(self, system: Tagged) -> Tallies:
        """Line a system up with gold, and tally it."""
        require_alignment(self.tagged, system)
        return self.tallies(self.marks_of(system))

    def tallies(self, marks: Marks) -> Tallies:
        """Count, for each sentence, all that the metrics need."""
        sentences = self.gold.kinds
        same_kind = marks.kinds.items == sentences.items
        spans = self.spans_of(marks)
        gold_last = np.full(len(marks.roles), -1)  # of the gold span that a token opens
        gold_last[self.spans.firsts] = self.spans.lasts
        is_hit = same_kind[spans.firsts] & (gold_last[spans.firsts] == spans.lasts)
        matched = self.marked_words(marks).matches(self.wanted)
        tallies = {
            "tokens": sentences.lengths,
            "right tokens": sentences.count(same_kind & (marks.roles == self.gold.roles)),
            "spans": sentences.count(spans.firsts),
            "gold spans": sentences.count(self.spans.firsts),
            "hits": sentences.count(spans.firsts[is_hit]),
            "sentences": np.ones(len(self.kinds)),
            "right kinds": sentence_kinds(marks, self.fallback) == self.kinds,
            "marked sentences": self.kinds != NO_KIND,
            "recall": ratio(matched, self.wanted.totals),
        }
        return {name: np.asarray(tally, np.float64) for name, tally in tallies.items()}

    def everywhere(self, kind: int, role: int) -> Marks:
        """Return the marks of one tag on every token."""
        size = len(self.gold.roles)
        return Marks(Rows(np.full(size, kind), self.gold.kinds.lengths), np.full(size, role))

    def dumb_procedures(self, training: Marks) -> tuple[dict[str, Marks], dict[str, str]]:
        """Return the dumb procedures by name, and the name of each metric's dumbest (NL70)."""
        if not training.marked.any():
            raise BadData("the training file marks no token. Is it the right file?")
        names = list(self.kind_numbers)
        kinds = sentence_kinds(training, NO_KIND)
        usual_mark = commonest(kinds[kinds != NO_KIND])
        nothing, everything = "mark nothing", f"mark all as {names[usual_mark]}"
        procedures = {
            nothing: self.everywhere(NO_KIND, OUTSIDE),
            everything: self.everywhere(usual_mark, INSIDE).written_in(self.scheme),
        }
        baseline_by = {
            "token": nothing,
            "entity": nothing,
            "entity_precision": nothing,
            "entity_recall": nothing,
            "document": nothing if commonest(kinds) == NO_KIND else everything,
            "overlap": everything,
        }
        tags = training.kinds.items * 10 + training.roles
        kind, role = divmod(commonest(tags), 10)
        if kind != NO_KIND:
            baseline_by["token"] = f"commonest tag, of {names[kind]}"
            procedures[baseline_by["token"]] = self.everywhere(kind, role)
        return procedures, baseline_by
