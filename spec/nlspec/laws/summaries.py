"""Laws of the corpus and of lesson 1."""

from hypothesis import given

from nlspec.contract.compare import same
from nlspec.contract.laws import Implementation, law

from .strategies import (
    Settings,
    World,
    counts,
    fictions,
    keys,
    phrases_by_kind,
    procedures,
    texts,
    word_lists,
    worlds,
)


@law("NL56.stream-step", operation="random_stream")
@given(key=keys, count=counts)
def a_longer_stream_begins_as_a_shorter(impl: Implementation, key: int, count: int) -> None:
    """Asking for one more output adds one, and changes none of the others."""
    shorter = impl.random_stream(key, count)
    longer = impl.random_stream(key, count + 1)
    assert len(shorter) == count
    assert longer[:-1] == shorter


@law("NL57.own-phrases", operation="corpus")
@given(fiction=fictions())
def the_rule_makes_every_summary(impl: Implementation, fiction: Settings) -> None:
    """Every summary is its note's text without the phrases that its kind does not list. So it has
    no word that the note lacks.
    """
    listed = phrases_by_kind(fiction)
    drawn = impl.corpus(fiction)
    for note in drawn["train"] + drawn["held_out"]:
        own = [phrase for phrase in note["phrases"] if phrase in listed[note["kind"]]]
        assert note["text"].split(", ") == note["phrases"]
        assert note["summary"].split(", ") == own


@law("NL58.opens-the-note", operation="corpus")
@given(fiction=fictions())
def every_note_opens_with_its_kind(impl: Implementation, fiction: Settings) -> None:
    """In any fiction, the first phrase alone tells a note's kind."""
    listed = phrases_by_kind(fiction)
    drawn = impl.corpus(fiction)
    for note in drawn["train"] + drawn["held_out"]:
        assert note["phrases"][0] in listed[note["kind"]]


@law("NL71.last-are-held-out", operation="corpus")
@given(fiction=fictions())
def moving_the_split_changes_no_note(impl: Implementation, fiction: Settings) -> None:
    """With one more training note, the first held-out note becomes the last to train."""
    before = impl.corpus(fiction)
    after = impl.corpus(fiction | {"train_size": fiction["train_size"] + 1})
    assert same(before["train"] + before["held_out"], after["train"] + after["held_out"][:-1])


@law("NL61.recall-is-free", operation="score_summaries")
@given(world=worlds())
def copy_recall_is_one(impl: Implementation, world: World) -> None:
    """The copy's recall is always 1, in any fiction."""
    copies = [note["text"] for note in world.held_out]
    scores = impl.score_summaries(world.fiction, copies, world.held_out)
    assert same(scores["recall"], 1)


@law("NL61.recall-is-free", operation="score_summaries")
@given(world=worlds(), filler=word_lists)
def filler_is_free(impl: Implementation, world: World, filler: list[str]) -> None:
    """Any filler, even words of the summary, leaves the copy's recall at 1 and lowers precision."""
    copies = [note["text"] for note in world.held_out]
    padded = [" ".join([copy, *filler]) for copy in copies]
    before = impl.score_summaries(world.fiction, copies, world.held_out)
    after = impl.score_summaries(world.fiction, padded, world.held_out)
    assert same(after["recall"], 1)
    assert after["precision"] < before["precision"]


@law("NL59.means", operation="score_summaries")
@given(world=worlds())
def order_of_notes_changes_no_summary_score(impl: Implementation, world: World) -> None:
    """The scores of reversed notes are the same, and all but the length lie from 0 to 1."""
    forwards = impl.score_summaries(world.fiction, world.candidates, world.held_out)
    backwards = impl.score_summaries(world.fiction, world.candidates[::-1], world.held_out[::-1])
    for key in ("recall", "precision", "balanced", "bigram_balanced", "content"):
        assert same(forwards[key], backwards[key])
        assert 0 <= forwards[key] <= 1


@law("NL62.that-kind-alone", operation="content_ok")
@given(world=worlds(), more=texts)
def no_candidate_passes_for_two_kinds(impl: Implementation, world: World, more: str) -> None:
    """Whatever a candidate says, the check passes for one kind at most."""
    candidate = f"{world.candidates[0]} {more}"
    kinds = phrases_by_kind(world.fiction)
    passed = [kind for kind in kinds if impl.content_ok(world.fiction, candidate, kind)]
    assert len(passed) <= 1


@law("NL63.train-alone", operation="summarize")
@given(world=worlds(), procedure=procedures)
def each_summary_stands_alone(impl: Implementation, world: World, procedure: str) -> None:
    """A note is summarized alone as it is among others."""
    together = impl.summarize(world.fiction, procedure, world.train, world.blind)
    alone = []
    for note in world.blind:
        alone += impl.summarize(world.fiction, procedure, world.train, [note])
    assert together == alone
