"""Laws of lesson 2's gold labels, its four systems and its baselines."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from nlref.values import NONE, Note, Row
from nlspec.contract.compare import about
from nlspec.contract.laws import Implementation, law

from .strategies import World, fractions, phrases_by_kind, phrases_of, systems, worlds
from .summaries import summaries_of_held_out
from .wording import words_of, words_of_summary

OWN_THRESHOLD = {"A": "phrase", "B": "token", "C": None, "D": None}


def tokens_of(notes: list[Note]) -> list[list[str]]:
    return [words_of(*note["phrases"]) for note in notes]


def gold_of(impl: Implementation, world: World, notes: list[Note]) -> list[Row]:
    return [impl.gold_labels(world.fiction, note) for note in notes]


def rows_of_held_out(impl: Implementation, world: World, system: str) -> list[Row]:
    """Ask a system for its row of labels for each held-out note."""
    return list(impl.label_tokens(world.fiction, system, world.train, phrases_of(world.held_out)))


def marked(words: list[str], row: Row) -> list[str]:
    """Return the words that a row marks. It must have a label for each."""
    assert len(row) == len(words)
    return [word for word, label in zip(words, row, strict=True) if label != NONE]


def majority_kind(world: World) -> str:
    """Return the commonest kind in training. Of several, it is the first in the fiction."""
    kinds = [note["kind"] for note in world.train]
    return max(phrases_by_kind(world.fiction), key=kinds.count)


@law("NL64.marks-are-the-summary", operation="gold_labels")
@given(world=worlds())
def marked_tokens_are_the_summary(impl: Implementation, world: World) -> None:
    """Gold has a label for each token. The marked tokens are the summary's, and their label is the
    note's kind.
    """
    for note in world.held_out:
        row = impl.gold_labels(world.fiction, note)
        assert marked(words_of(*note["phrases"]), row) == words_of_summary(note["summary"])
        assert set(row) - {NONE} == {note["kind"]}


@law(
    "NL64.same-recall",
    operation="marked_recall",
    also_calls=["summarize", "score_summaries", "gold_labels", "label_tokens"],
)
@given(world=worlds())
def overlap_of_c_is_recall_of_first_phrase(impl: Implementation, world: World) -> None:
    """In any fiction, system C's overlap in lesson 2 equals the recall of "first phrase" in lesson
    1.
    """
    notes = world.held_out
    firsts = summaries_of_held_out(impl, world, "first")
    recall = impl.score_summaries(world.fiction, firsts, notes)["recall"]
    gold, predicted = gold_of(impl, world, notes), rows_of_held_out(impl, world, "C")
    assert impl.marked_recall(tokens_of(notes), gold, predicted) == about(recall)


@law(
    "NL65.own-kind",
    operation="gold_labels",
    also_calls=["token_accuracy", "entity_scores", "document_accuracy", "marked_recall"],
)
@given(world=worlds())
def gold_scores_one_on_every_metric(impl: Implementation, world: World) -> None:
    """In any fiction, the gold labels score 1 against themselves on all four metrics, since gold
    marks something in every note.
    """
    gold = gold_of(impl, world, world.held_out)
    kinds = [note["kind"] for note in world.held_out]
    assert impl.token_accuracy(gold, gold) == about(1)
    assert impl.entity_scores(gold, gold)["balanced"] == about(1)
    assert impl.document_accuracy(kinds, gold, NONE) == about(1)
    assert impl.marked_recall(tokens_of(world.held_out), gold, gold) == about(1)


@law("NL66.rows", operation="label_tokens")
@given(world=worlds(), system=systems)
def one_label_per_token(impl: Implementation, world: World, system: str) -> None:
    """Every system gives each token one label, which is a kind or `none`."""
    found = impl.label_tokens(world.fiction, system, world.train, world.blind)
    assert [len(row) for row in found] == [len(words_of(*phrases)) for phrases in world.blind]
    for row in found:
        assert set(row) <= {NONE, *phrases_by_kind(world.fiction)}


@law("NL70.token", operation="baselines", also_calls=["gold_labels"])
@given(world=worlds())
def the_token_baseline_is_trainings_commonest_label(impl: Implementation, world: World) -> None:
    """The token baseline is the share of held-out tokens whose gold label is the commonest one in
    training.
    """
    trained, held_out = (
        Counter(label for row in gold_of(impl, world, notes) for label in row)
        for notes in (world.train, world.held_out)
    )
    [(commonest, _)] = trained.most_common(1) or [(NONE, 0)]
    baselines = impl.baselines(world.fiction, world.train, world.held_out)
    assert baselines["token"] == about(held_out[commonest] / held_out.total())


@law("NL70.overlap", operation="baselines")
@given(world=worlds())
def no_headroom(impl: Implementation, world: World) -> None:
    """In any fiction the overlap baseline is 1, which leaves no room above it. The entity baseline
    is 0, and the document baseline is the share of held-out notes that have the majority kind.
    """
    kinds = [note["kind"] for note in world.held_out]
    baselines = impl.baselines(world.fiction, world.train, world.held_out)
    assert baselines["overlap"] == about(1)
    assert baselines["entity"] == about(0)
    assert baselines["document"] == about(kinds.count(majority_kind(world)) / len(kinds))


@law("NL71.phrase-rate", operation="label_tokens", also_calls=["summarize"])
@given(world=worlds())
def a_marks_what_the_selector_keeps(impl: Implementation, world: World) -> None:
    """At the same threshold, system A marks the words that lesson 1's selector keeps. Where A marks
    nothing, the selector falls back on the first phrase.
    """
    same_threshold = world.with_thresholds(selector=world.fiction["thresholds"]["phrase"])
    summaries = impl.summarize(same_threshold, "selector", world.train, world.blind)
    rows = impl.label_tokens(world.fiction, "A", world.train, world.blind)
    for number, phrases in enumerate(world.blind):
        kept = words_of_summary(summaries[number])
        assert kept == (marked(words_of(*phrases), rows[number]) or words_of(phrases[0]))


@law("NL71.above", operation="label_tokens")
@given(world=worlds(), system=st.sampled_from("AB"), one=fractions, other=fractions)
def a_higher_threshold_never_marks_more(
    impl: Implementation, world: World, system: str, one: float, other: float
) -> None:
    """Raising the threshold of A or B can take marks away, but never adds or changes one. At a
    threshold of 1 nothing is marked.
    """
    lower, higher, highest = (
        impl.label_tokens(
            world.with_thresholds(phrase=value, token=value), system, world.train, world.blind
        )
        for value in (min(one, other), max(one, other), 1)
    )
    for number, row in enumerate(higher):
        assert set(highest[number]) == {NONE}
        for place, label in enumerate(row):
            assert label in (NONE, lower[number][place])


@law("NL71.word-rate", operation="label_tokens")
@given(world=worlds())
def b_marks_the_words_that_summaries_keep(impl: Implementation, world: World) -> None:
    """System B marks a word if the training summaries keep more than the threshold's share of its
    occurrences, wherever the word is.
    """
    seen = Counter(word for words in tokens_of(world.train) for word in words)
    kept = Counter(x for note in world.train for x in words_of_summary(note["summary"]))
    threshold = world.fiction["thresholds"]["token"]
    trusted = {word for word in kept if kept[word] / seen[word] > threshold}
    notes = world.blind + phrases_of(world.train)
    rows = impl.label_tokens(world.fiction, "B", world.train, notes)
    for number, phrases in enumerate(notes):
        words = words_of(*phrases)
        assert marked(words, rows[number]) == [word for word in words if word in trusted]


@law("NL71.train-alone", operation="label_tokens")
@given(world=worlds(), system=systems)
def each_row_stands_alone(impl: Implementation, world: World, system: str) -> None:
    """A note is labelled alone as it is among others."""
    together = impl.label_tokens(world.fiction, system, world.train, world.blind)
    alone = []
    for note in world.blind:
        alone += impl.label_tokens(world.fiction, system, world.train, [note])
    assert together == alone


@law("NL72.c-marks-the-first", operation="label_tokens", also_calls=["document_accuracy"])
@given(world=worlds())
def c_gets_one_on_documents(impl: Implementation, world: World) -> None:
    """In any fiction, system C gets 1 on documents, although it marks only the first phrase. That
    rests on every note opening with a phrase of its kind, which a blind note need not do.
    """
    rows = rows_of_held_out(impl, world, "C")
    kinds = [note["kind"] for note in world.held_out]
    assert impl.document_accuracy(kinds, rows, NONE) == about(1)
    for number, note in enumerate(world.held_out):
        assert marked(words_of(*note["phrases"]), rows[number]) == words_of(note["phrases"][0])


@law(
    "NL72.d-marks-everything",
    operation="label_tokens",
    also_calls=["gold_labels", "marked_recall"],
)
@given(world=worlds())
def d_gets_one_on_overlap(impl: Implementation, world: World) -> None:
    """In any fiction, system D gets 1 on overlap, although its only label is the majority kind."""
    rows = rows_of_held_out(impl, world, "D")
    gold = gold_of(impl, world, world.held_out)
    assert impl.marked_recall(tokens_of(world.held_out), gold, rows) == about(1)
    assert {label for row in rows for label in row} == {majority_kind(world)}


@law("NL72.own-threshold", operation="label_tokens")
@given(world=worlds(), system=st.sampled_from(list(OWN_THRESHOLD)))
def other_thresholds_change_nothing(impl: Implementation, world: World, system: str) -> None:
    """Move every threshold but the system's own, and its rows stay as they were."""
    moved = {
        name: 1 if value < 0.5 else 0
        for name, value in world.fiction["thresholds"].items()
        if name != OWN_THRESHOLD[system]
    }
    before = impl.label_tokens(world.fiction, system, world.train, world.blind)
    after = impl.label_tokens(world.with_thresholds(**moved), system, world.train, world.blind)
    assert after == before
