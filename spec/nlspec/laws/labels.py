"""Laws of lesson 2."""

from hypothesis import given
from hypothesis import strategies as st

from nlref.values import NONE, Row
from nlspec.contract.compare import same
from nlspec.contract.laws import Implementation, law

from .strategies import (
    LabelledNotes,
    World,
    labelled_notes,
    labels,
    phrases_by_kind,
    rows,
    systems,
    words_of,
    worlds,
)

OWN_THRESHOLD = {"A": "phrase", "B": "token", "C": None, "D": None}


def renamed(label: str) -> str:
    """Another name for a mark, which also sorts in another order."""
    if label == NONE:
        return NONE
    return f"{1000 - sum(map(ord, label))} {label}"


def disguised(notes: LabelledNotes) -> LabelledNotes:
    """The same notes in reverse order, with every mark renamed."""
    return LabelledNotes(
        tokens=notes.tokens[::-1],
        gold=[[renamed(label) for label in row] for row in reversed(notes.gold)],
        predicted=[[renamed(label) for label in row] for row in reversed(notes.predicted)],
        kinds=[renamed(kind) for kind in reversed(notes.kinds)],
    )


@law("NL64.marks-are-the-summary", operation="gold_labels")
@given(world=worlds())
def marked_tokens_are_the_summary(impl: Implementation, world: World) -> None:
    """Gold has a label for each token, and the marked tokens are the summary's."""
    note = world.train[0]
    words = words_of(note["phrases"])
    row = impl.gold_labels(world.fiction, note)
    assert len(row) == len(words)
    marked = [word for word, label in zip(words, row, strict=True) if label != NONE]
    assert marked == words_of(note["summary"].split(", "))


@law("NL64.same-recall", operation="marked_recall")
@given(world=worlds())
def overlap_of_c_is_recall_of_first_phrase(impl: Implementation, world: World) -> None:
    """Marking each note's first phrase scores what "first phrase" gets for recall in lesson 1: the
    mean share of the summary's words that this phrase has.
    """
    tokens, gold, predicted, recalls = [], [], [], []
    for note in world.held_out:
        summary = note["summary"].split(", ")
        words = words_of(note["phrases"])
        first_length = len(words_of(note["phrases"][:1]))
        gold_row = []
        for phrase in note["phrases"]:
            label = note["kind"] if phrase in summary else NONE
            gold_row += [label] * len(words_of([phrase]))
        tokens.append(words)
        gold.append(gold_row)
        predicted.append([note["kind"]] * first_length + [NONE] * (len(words) - first_length))
        recalls.append(first_length / len(words_of(summary)))
    assert same(impl.marked_recall(tokens, gold, predicted), sum(recalls) / len(recalls))


@law("NL66.rows", operation="label_tokens")
@given(world=worlds(), system=systems)
def one_label_per_token(impl: Implementation, world: World, system: str) -> None:
    """Every system gives each token one label, which is a kind or `none`."""
    found = impl.label_tokens(world.fiction, system, world.train, world.blind)
    assert [len(row) for row in found] == [len(words_of(phrases)) for phrases in world.blind]
    for row in found:
        assert set(row) <= {NONE, *phrases_by_kind(world.fiction)}


@law("NL71.train-alone", operation="label_tokens")
@given(world=worlds(), system=systems)
def each_row_stands_alone(impl: Implementation, world: World, system: str) -> None:
    """A note is labelled alone as it is among others."""
    notes = world.blind + [note["phrases"] for note in world.held_out]
    together = impl.label_tokens(world.fiction, system, world.train, notes)
    alone = []
    for note in notes:
        alone += impl.label_tokens(world.fiction, system, world.train, [note])
    assert together == alone


@law("NL72.own-threshold", operation="label_tokens")
@given(world=worlds(), system=st.sampled_from(list(OWN_THRESHOLD)))
def other_thresholds_change_nothing(impl: Implementation, world: World, system: str) -> None:
    """Move every threshold but the system's own, and its rows stay as they were."""
    moved = dict(world.fiction["thresholds"])
    for name, value in moved.items():
        if name != OWN_THRESHOLD[system]:
            moved[name] = 1 if value < 0.5 else 0
    other_fiction = world.fiction | {"thresholds": moved}
    before = impl.label_tokens(world.fiction, system, world.train, world.blind)
    after = impl.label_tokens(other_fiction, system, world.train, world.blind)
    assert after == before


@law("NL66.pooled", operation="token_accuracy")
@given(notes=labelled_notes())
def names_and_order_change_no_accuracy(impl: Implementation, notes: LabelledNotes) -> None:
    """Token accuracy lies from 0 to 1. Renaming the marks and reordering the notes keeps it."""
    other = disguised(notes)
    score = impl.token_accuracy(notes.gold, notes.predicted)
    assert 0 <= score <= 1
    assert same(score, impl.token_accuracy(other.gold, other.predicted))


@law("NL67.maximal-run", operation="spans")
@given(row=rows)
def spans_rebuild_their_row(impl: Implementation, row: Row) -> None:
    """Painting the spans on a blank row gives the row again, and no span could be longer."""
    rebuilt = [NONE] * len(row)
    for start, end, label in impl.spans(row):
        start, end = int(start), int(end)
        assert 0 <= start <= end < len(row)
        assert start == 0 or row[start - 1] != label
        assert end == len(row) - 1 or row[end + 1] != label
        for position in range(start, end + 1):
            rebuilt[position] = label
    assert rebuilt == row


@law("NL67.pooled", operation="entity_scores")
@given(notes=labelled_notes())
def names_and_order_change_no_entity_score(impl: Implementation, notes: LabelledNotes) -> None:
    """The three scores lie from 0 to 1. Renaming the marks and reordering the notes keeps them."""
    other = disguised(notes)
    before = impl.entity_scores(notes.gold, notes.predicted)
    after = impl.entity_scores(other.gold, other.predicted)
    for key in ("precision", "recall", "balanced"):
        assert 0 <= before[key] <= 1
        assert same(before[key], after[key])


@law("NL67.pooled", operation="entity_scores")
@given(notes=labelled_notes())
def swapping_the_rows_swaps_the_sides(impl: Implementation, notes: LabelledNotes) -> None:
    """Precision one way round is recall the other way round."""
    there = impl.entity_scores(notes.gold, notes.predicted)
    back = impl.entity_scores(notes.predicted, notes.gold)
    assert same(there["precision"], back["recall"])
    assert same(there["recall"], back["precision"])


@law("NL67.hit", operation="entity_scores")
@given(row=rows)
def gold_scores_one_against_itself(impl: Implementation, row: Row) -> None:
    """Rows that have a span score 1 against themselves. For rows without one, see
    NL67.no-spans/no-span-on-either-side.
    """
    gold = [row, ["x"]]
    assert same(impl.entity_scores(gold, gold)["balanced"], 1)


@law("NL68.most-tokens", operation="document_kind")
@given(row=rows, fallback=labels)
def unmarked_tokens_change_no_kind(impl: Implementation, row: Row, fallback: str) -> None:
    """The kind of a row is the kind of its marks alone."""
    marks = [label for label in row if label != NONE]
    assert impl.document_kind(row, fallback) == impl.document_kind(marks, fallback)


@law("NL68.accuracy", operation="document_accuracy")
@given(notes=labelled_notes())
def names_and_order_change_no_document_score(impl: Implementation, notes: LabelledNotes) -> None:
    """Document accuracy lies from 0 to 1. Renaming the marks and reordering the notes keeps it."""
    other = disguised(notes)
    score = impl.document_accuracy(notes.kinds, notes.predicted, "y")
    assert 0 <= score <= 1
    assert same(score, impl.document_accuracy(other.kinds, other.predicted, renamed("y")))


@law("NL69.words-alone", operation="marked_recall")
@given(notes=labelled_notes())
def names_and_order_change_no_marked_recall(impl: Implementation, notes: LabelledNotes) -> None:
    """Marked recall lies from 0 to 1. Renaming the marks and reordering the notes keeps it."""
    other = disguised(notes)
    score = impl.marked_recall(notes.tokens, notes.gold, notes.predicted)
    assert 0 <= score <= 1
    assert same(score, impl.marked_recall(other.tokens, other.gold, other.predicted))


@law("NL69.bags", operation="marked_recall")
@given(notes=labelled_notes())
def marking_everything_gives_one(impl: Implementation, notes: LabelledNotes) -> None:
    """Marking every token scores 1, if every gold row has a mark. For a row without one, see
    NL69.mean-of-notes/gold-marks-nothing.
    """
    tokens = [[*row, "su"] for row in notes.tokens]
    gold = [[*row, "x"] for row in notes.gold]
    everything = [["y"] * len(row) for row in gold]
    assert same(impl.marked_recall(tokens, gold, everything), 1)


@law("NL70.overlap", operation="baselines")
@given(world=worlds())
def no_headroom(impl: Implementation, world: World) -> None:
    """In any fiction the overlap baseline is 1, and the entity baseline 0."""
    baselines = impl.baselines(world.fiction, world.train, world.held_out)
    assert same(baselines["overlap"], 1)
    assert same(baselines["entity"], 0)
