"""Laws of lesson 2's metrics, which read rows of labels."""

from collections import Counter
from statistics import fmean

from hypothesis import given
from hypothesis import strategies as st

from nlref.values import NONE, Row
from nlspec.contract.compare import about
from nlspec.contract.laws import Implementation, law

from .strategies import LabelledNotes, labelled_notes, labels, rearranged, rows

turns = st.integers(0, 3)


def disguised(notes: LabelledNotes, turn: int) -> LabelledNotes:
    """Return the same notes in another order, with each word and mark under a new, plain name.

    The new names sort the other way round.
    """
    used = {text for row in notes.tokens + notes.gold + notes.predicted for text in row}
    used |= {*notes.kinds, notes.fallback}
    new = {text: f"n{99 - place}" for place, text in enumerate(sorted(used))} | {NONE: NONE}

    def renamed(rows: list[Row]) -> list[Row]:
        return [[new[text] for text in row] for row in rearranged(rows, turn)]

    return LabelledNotes(
        tokens=renamed(notes.tokens),
        gold=renamed(notes.gold),
        predicted=renamed(notes.predicted),
        kinds=[new[kind] for kind in rearranged(notes.kinds, turn)],
        fallback=new[notes.fallback],
    )


def unmarked(rows: list[Row]) -> list[Row]:
    return [[NONE] * len(row) for row in rows]


@law("NL66.token-accuracy", operation="token_accuracy")
@given(notes=labelled_notes())
def every_wrong_label_costs_the_same(impl: Implementation, notes: LabelledNotes) -> None:
    """Each wrong label lowers the accuracy from 1 by one token's share, whichever note it is in."""
    gold, predicted = ([x for row in rows for x in row] for rows in (notes.gold, notes.predicted))
    wrong = sum(wanted != found for wanted, found in zip(gold, predicted, strict=True))
    assert impl.token_accuracy(notes.gold, notes.predicted) == about(1 - wrong / len(gold))


@law("NL66.pooled", operation="token_accuracy")
@given(notes=labelled_notes(), turn=turns)
def names_and_order_change_no_accuracy(
    impl: Implementation, notes: LabelledNotes, turn: int
) -> None:
    """Token accuracy lies from 0 to 1. Renaming the marks and reordering the notes keeps it."""
    other = disguised(notes, turn)
    score = impl.token_accuracy(notes.gold, notes.predicted)
    assert 0 <= score <= 1
    assert score == about(impl.token_accuracy(other.gold, other.predicted))


@law("NL67.maximal-run", operation="spans")
@given(row=rows)
def spans_rebuild_their_row(impl: Implementation, row: Row) -> None:
    """Painting the spans on a blank row, from left to right, gives the row again. No token is
    painted twice, and no span could be longer.
    """
    rebuilt: Row = []
    for start, end, label in impl.spans(row):
        start, end = int(start), int(end)
        assert len(rebuilt) <= start <= end < len(row)
        assert label not in [NONE, *row[:start][-1:], *row[end + 1 :][:1]]
        rebuilt += [NONE] * (start - len(rebuilt)) + [label] * (end + 1 - start)
    assert rebuilt + [NONE] * (len(row) - len(rebuilt)) == row


@law("NL67.hit", operation="entity_scores")
@given(notes=labelled_notes())
def gold_scores_one_against_itself(impl: Implementation, notes: LabelledNotes) -> None:
    """Rows that have a span get 1 on all three scores against themselves. Rows without one get 0,
    as in NL67.no-spans/no-span-on-either-side.
    """
    blank = unmarked(notes.gold)
    for gold in (notes.gold, blank):
        score = 0 if gold == blank else 1
        expected = {"precision": score, "recall": score, "balanced": score}
        assert impl.entity_scores(gold, gold) == about(expected)


@law("NL67.hit", operation="entity_scores", also_calls=["spans"])
@given(notes=labelled_notes())
def hits_are_the_spans_that_both_rows_have(impl: Implementation, notes: LabelledNotes) -> None:
    """Ask `spans` for the spans of each note. Precision is the share of the predicted ones that the
    same note's gold has too, and recall is the share of the gold ones that were predicted.
    """
    wanted, found = (
        {(number, *span) for number, row in enumerate(rows) for span in impl.spans(row)}
        for rows in (notes.gold, notes.predicted)
    )
    scores = impl.entity_scores(notes.gold, notes.predicted)
    assert scores["precision"] == about(len(wanted & found) / max(len(found), 1))
    assert scores["recall"] == about(len(wanted & found) / max(len(wanted), 1))


@law("NL67.pooled", operation="entity_scores")
@given(notes=labelled_notes(), turn=turns)
def names_and_order_change_no_entity_score(
    impl: Implementation, notes: LabelledNotes, turn: int
) -> None:
    """The three scores lie from 0 to 1. Renaming the marks and reordering the notes keeps them."""
    other = disguised(notes, turn)
    before = impl.entity_scores(notes.gold, notes.predicted)
    assert impl.entity_scores(other.gold, other.predicted) == about(before)
    for key in ("precision", "recall", "balanced"):
        assert 0 <= before[key] <= 1


@law("NL67.pooled", operation="entity_scores")
@given(notes=labelled_notes())
def swapping_the_rows_swaps_the_sides(impl: Implementation, notes: LabelledNotes) -> None:
    """Precision one way round is recall the other way round."""
    there = impl.entity_scores(notes.gold, notes.predicted)
    back = impl.entity_scores(notes.predicted, notes.gold)
    assert there["precision"] == about(back["recall"])
    assert there["recall"] == about(back["precision"])


@law("NL68.most-tokens", operation="document_kind")
@given(row=rows, fallback=labels)
def unmarked_tokens_change_no_kind(impl: Implementation, row: Row, fallback: str) -> None:
    """The kind of a row is the kind of its marks alone."""
    marks = [label for label in row if label != NONE]
    assert impl.document_kind(row, fallback) == impl.document_kind(marks, fallback)


@law("NL68.tie", operation="document_kind")
@given(row=rows, fallback=labels)
def no_mark_beats_the_kind(impl: Implementation, row: Row, fallback: str) -> None:
    """No mark is on more tokens than the row's kind is, and none that is on as many comes before
    it. So the kind stays the same if the row is followed by its own labels in another order.
    """
    marks = Counter(label for label in row if label != NONE)
    leaders = [mark for mark in marks if marks[mark] == max(marks.values())]
    for each in (row, row + sorted(row, reverse=True)):
        assert impl.document_kind(each, fallback) == (leaders[0] if leaders else fallback)


@law("NL68.accuracy", operation="document_accuracy")
@given(notes=labelled_notes())
def one_mark_decides_a_document(impl: Implementation, notes: LabelledNotes) -> None:
    """Without marks, only the notes of the fallback kind are right. One mark of the right kind in
    each note raises the score to 1.
    """
    blank = unmarked(notes.predicted)
    share = notes.kinds.count(notes.fallback) / len(notes.kinds)
    assert impl.document_accuracy(notes.kinds, blank, notes.fallback) == about(share)
    hinted = [[*row, kind] for row, kind in zip(blank, notes.kinds, strict=True)]
    assert impl.document_accuracy(notes.kinds, hinted, notes.fallback) == about(1)


@law("NL68.accuracy", operation="document_accuracy", also_calls=["document_kind"])
@given(notes=labelled_notes())
def a_note_is_right_if_its_kind_is(impl: Implementation, notes: LabelledNotes) -> None:
    """Document accuracy is the share of notes for which `document_kind` gives the right kind."""
    found = [impl.document_kind(row, notes.fallback) for row in notes.predicted]
    share = fmean(kind == wanted for kind, wanted in zip(found, notes.kinds, strict=True))
    assert impl.document_accuracy(notes.kinds, notes.predicted, notes.fallback) == about(share)


@law("NL68.accuracy", operation="document_accuracy")
@given(notes=labelled_notes(), turn=turns)
def names_and_order_change_no_document_score(
    impl: Implementation, notes: LabelledNotes, turn: int
) -> None:
    """Document accuracy lies from 0 to 1. Renaming the marks and reordering the notes keeps it."""
    other = disguised(notes, turn)
    score = impl.document_accuracy(notes.kinds, notes.predicted, notes.fallback)
    assert 0 <= score <= 1
    assert score == about(impl.document_accuracy(other.kinds, other.predicted, other.fallback))


@law("NL69.bags", operation="marked_recall")
@given(notes=labelled_notes())
def marking_everything_gives_one(impl: Implementation, notes: LabelledNotes) -> None:
    """Marking every token scores 1 on each note whose gold has a mark. Any other note scores 0, as
    in NL69.mean-of-notes/gold-marks-nothing. Marking nothing scores 0 on all notes.
    """
    everything = [["y"] * len(row) for row in notes.gold]
    with_a_mark = fmean(bool(set(row) - {NONE}) for row in notes.gold)
    assert impl.marked_recall(notes.tokens, notes.gold, everything) == about(with_a_mark)
    assert impl.marked_recall(notes.tokens, notes.gold, unmarked(notes.gold)) == about(0)


@law("NL69.words-alone", operation="marked_recall")
@given(notes=labelled_notes(), turn=turns)
def names_and_order_change_no_marked_recall(
    impl: Implementation, notes: LabelledNotes, turn: int
) -> None:
    """Marked recall lies from 0 to 1. It stays the same when the words and the marks are renamed,
    the notes are reordered, and the predicted marks move to other occurrences of the same words.
    """
    other = disguised(notes, turn)
    moved = [
        marks_moved_back(words, row)
        for words, row in zip(other.tokens, other.predicted, strict=True)
    ]
    score = impl.marked_recall(notes.tokens, notes.gold, notes.predicted)
    assert 0 <= score <= 1
    assert score == about(impl.marked_recall(other.tokens, other.gold, moved))


def marks_moved_back(words: list[str], row: Row) -> Row:
    """Give the occurrences of each word their own labels in reverse order."""
    labels_of = {word: [row[i] for i in range(len(row)) if words[i] == word] for word in words}
    return [labels_of[word].pop() for word in words]
