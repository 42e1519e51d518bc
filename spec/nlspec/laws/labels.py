"""Laws of lesson 2."""

from dataclasses import replace

import nlref
from nlref.fiction import NONE
from nlref.learning import Row
from nlref.metrics import marked
from nlspec.tool.model.compare import same
from nlspec.tool.model.laws import Op, law

from .strategies import Labelled, World, labelled, labels, rows, systems, worlds


def rename(row: Row) -> Row:
    """Other names for the marks, which also sort in another order."""
    return [label if label == NONE else f"{1000 - sum(map(ord, label))} {label}" for label in row]


def disguised(notes: Labelled) -> Labelled:
    """The same notes in reverse order, with every mark renamed."""
    return replace(
        notes,
        tokens=notes.tokens[::-1],
        gold=[rename(row) for row in reversed(notes.gold)],
        predicted=[rename(row) for row in reversed(notes.predicted)],
        kinds=rename(notes.kinds[::-1]),
    )


def same_share(one: float, other: float) -> bool:
    return same(one, other) and 0 <= one <= 1


@law("NL64.marks-are-the-summary", worlds())
def marked_tokens_are_the_summary(gold_labels: Op, world: World) -> bool:
    """Gold has a label for each token, and the marked tokens are the summary's."""
    note = world.train[0]
    kept = marked(nlref.tokenize(note["text"]), gold_labels(world.fiction, note))
    return kept == nlref.tokenize(note["summary"])


@law("NL64.same-recall", worlds())
def overlap_of_c_is_recall_of_first_phrase(marked_recall: Op, world: World) -> bool:
    """In any fiction, the two lessons print the same number here."""
    fiction, notes = world.fiction, world.held_out
    blind = [note["phrases"] for note in notes]
    firsts = nlref.summarize(fiction, "first", world.train, blind)
    overlap = marked_recall(
        [nlref.tokenize(note["text"]) for note in notes],
        [nlref.gold_labels(fiction, note) for note in notes],
        nlref.label_tokens(fiction, "C", world.train, blind),
    )
    return same(nlref.score_summaries(fiction, firsts, notes)["recall"], overlap)


@law("NL66.rows", worlds(), systems)
def one_label_per_token(label_tokens: Op, world: World, system: str) -> bool:
    """Every system gives each token one label, which is a kind or `none`."""
    found = label_tokens(world.fiction, system, world.train, world.blind)
    lengths = [len(nlref.tokenize(", ".join(phrases))) for phrases in world.blind]
    allowed = {NONE, *world.fiction.kinds}
    return [len(row) for row in found] == lengths and all(set(row) <= allowed for row in found)


@law("NL71.train-alone", worlds(), systems)
def each_row_stands_alone(label_tokens: Op, world: World, system: str) -> bool:
    """A note is labelled alone as it is among others."""
    together = label_tokens(world.fiction, system, world.train, world.blind)
    alone = [label_tokens(world.fiction, system, world.train, [note])[0] for note in world.blind]
    return same(together, alone)


@law("NL72.own-threshold", worlds(), systems)
def other_thresholds_change_nothing(label_tokens: Op, world: World, system: str) -> bool:
    """Move every threshold but the system's own, and its rows stay as they were."""
    own = {"A": "phrase", "B": "token"}.get(system)
    moved = {k: v if k == own else float(v < 0.5) for k, v in world.fiction["thresholds"].items()}
    return same(
        label_tokens(world.fiction, system, world.train, world.blind),
        label_tokens(world.fiction | {"thresholds": moved}, system, world.train, world.blind),
    )


@law("NL66.pooled", labelled())
def names_and_order_change_no_accuracy(token_accuracy: Op, notes: Labelled) -> bool:
    """Renaming the marks and reordering the notes leaves the same share."""
    return same_share(*(token_accuracy(n.gold, n.predicted) for n in (notes, disguised(notes))))


@law("NL67.maximal-run", rows)
def spans_rebuild_their_row(spans: Op, row: Row) -> bool:
    """Painting the spans on a blank row gives the row again, and no span could be longer."""
    rebuilt, padded = [NONE] * len(row), [NONE, *row, NONE]
    for start, end, label in spans(row):
        if label in (padded[int(start)], padded[int(end) + 2]):
            return False
        for position in range(int(start), int(end) + 1):
            rebuilt[position] = label
    return rebuilt == row


@law("NL67.pooled", labelled())
def names_and_order_change_no_entity_score(entity_scores: Op, notes: Labelled) -> bool:
    """Renaming the marks and reordering the notes leaves the same three shares."""
    one, other = (entity_scores(n.gold, n.predicted) for n in (notes, disguised(notes)))
    return all(same_share(one[key], other[key]) for key in ("precision", "recall", "balanced"))


@law("NL67.pooled", labelled())
def swapping_the_rows_swaps_the_sides(entity_scores: Op, notes: Labelled) -> bool:
    """Precision one way round is recall the other way round."""
    there, back = (
        entity_scores(notes.gold, notes.predicted),
        entity_scores(notes.predicted, notes.gold),
    )
    return same([there["precision"], there["recall"]], [back["recall"], back["precision"]])


@law("NL67.hit", rows)
def gold_scores_one_against_itself(entity_scores: Op, row: Row) -> bool:
    """If it has a span. Outside that: NL67.no-spans/no-span-on-either-side."""
    return same(1, entity_scores([row, ["x"]], [row, ["x"]])["balanced"])


@law("NL68.most-tokens", rows, labels)
def unmarked_tokens_change_no_kind(document_kind: Op, row: Row, fallback: str) -> bool:
    """The kind of a row is the kind of its marks alone."""
    return same(document_kind(row, fallback), document_kind(marked(row, row), fallback))


@law("NL68.accuracy", labelled())
def names_and_order_change_no_document_score(document_accuracy: Op, notes: Labelled) -> bool:
    """Renaming the marks and reordering the notes leaves the same share."""
    other = disguised(notes)
    return same_share(
        document_accuracy(notes.kinds, notes.predicted, "y"),
        document_accuracy(other.kinds, other.predicted, rename(["y"])[0]),
    )


@law("NL69.words-alone", labelled())
def names_and_order_change_no_marked_recall(marked_recall: Op, notes: Labelled) -> bool:
    """Renaming the marks and reordering the notes leaves the same share."""
    both = (notes, disguised(notes))
    return same_share(*(marked_recall(n.tokens, n.gold, n.predicted) for n in both))


@law("NL69.bags", labelled())
def marking_everything_gives_one(marked_recall: Op, notes: Labelled) -> bool:
    """If every gold row has a mark. Outside that: NL69.mean-of-notes/gold-marks-nothing."""
    tokens, gold = [[*row, "su"] for row in notes.tokens], [[*row, "x"] for row in notes.gold]
    return same(1, marked_recall(tokens, gold, [["y"] * len(row) for row in gold]))


@law("NL70.overlap", worlds())
def no_headroom(baselines: Op, world: World) -> bool:
    """In any fiction the overlap baseline is 1, and the entity baseline 0."""
    return same({"overlap": 1, "entity": 0}, baselines(world.fiction, world.train, world.held_out))
