"""Laws of the random stream and of the corpus that is drawn from it."""

from itertools import pairwise
from math import nextafter

from hypothesis import given
from hypothesis import strategies as st

from nlref.values import Note
from nlspec.contract.compare import about
from nlspec.contract.laws import Implementation, law
from nlspec.inputs.numbers import key_with

from .strategies import Settings, counts, fictions, keys, phrases_by_kind


def notes_of(impl: Implementation, fiction: Settings) -> list[Note]:
    """Draw all of a fiction's notes. Check their number, so that no law passes vacuously."""
    drawn = impl.corpus(fiction)
    assert len(drawn["train"]) == fiction["train_size"]
    assert len(drawn["held_out"]) == fiction["held_out_size"]
    return [*drawn["train"], *drawn["held_out"]]


@law("NL56.stream-step", operation="random_stream")
@given(key=keys, count=counts)
def a_longer_stream_begins_as_a_shorter(impl: Implementation, key: int, count: int) -> None:
    """Asking for one more output adds one, and changes none of the others."""
    shorter = impl.random_stream(key, count)
    longer = impl.random_stream(key, count + 1)
    assert len(shorter) == count
    assert len(longer) == count + 1
    assert longer[:-1] == shorter


@law("NL56.stream-start", operation="random_stream")
@given(state=keys, place=st.integers(-1, 3))
def a_stream_can_pass_through_any_state(impl: Implementation, state: int, place: int) -> None:
    """Every step can be undone, so there is a key whose stream starts in any given state, or has it
    at any given place. From there it goes on by the usual step, however much of it is asked for.
    """
    key = key_with(state, place)
    for count in (4, 6, 8):
        outputs = impl.random_stream(key, count)
        assert len(outputs) == count
        states = [state, *outputs][place + 1 :]  # place -1 is the start, which is not an output
        assert states[0] == state
        for earlier, later in pairwise(states):
            assert later == (earlier * 1664525 + 1013904223) % 2**32


@law("NL56.pick", operation="corpus", also_calls=["random_stream"])
@given(fiction=fictions())
def the_second_draw_picks_the_opening(impl: Implementation, fiction: Settings) -> None:
    """Each note opens with the phrase of its kind that the second draw of its own stream picks."""
    listed = phrases_by_kind(fiction)
    for number, note in enumerate(notes_of(impl, fiction)[:4]):
        _, output = impl.random_stream(fiction["seed"] + fiction["stream_offset"] + number, 2)
        phrases = listed[note["kind"]]
        assert note["phrases"][0] == phrases[int(output / 2**32 * len(phrases))]


@law("NL56.draw-order", operation="corpus")
@given(fiction=fictions())
def shares_decide_only_the_kind(impl: Implementation, fiction: Settings) -> None:
    """If the kinds are given equal shares, a note that keeps its kind stays just as it was. That is
    also so if a chance of 1 becomes the number just below, since it takes a draw either way.
    """
    kinds = [kind | {"share": 1 / len(fiction["kinds"])} for kind in fiction["kinds"]]
    chances = {key: min(value, nextafter(1, 0)) for key, value in fiction["chances"].items()}
    before = notes_of(impl, fiction)
    after = notes_of(impl, fiction | {"kinds": kinds, "chances": chances})
    for old, new in zip(before, after, strict=True):
        if new["kind"] == old["kind"]:
            assert new["phrases"] == old["phrases"]


@law("NL57.own-phrases", operation="corpus")
@given(fiction=fictions())
def the_rule_makes_every_summary(impl: Implementation, fiction: Settings) -> None:
    """Every summary is its note's text without the phrases that its kind does not list. So it has
    no word that the note lacks.
    """
    listed = phrases_by_kind(fiction)
    for note in notes_of(impl, fiction):
        own = [phrase for phrase in note["phrases"] if phrase in listed[note["kind"]]]
        assert note["text"].split(", ") == note["phrases"]
        assert note["summary"].split(", ") == own


@law("NL58.opens-the-note", operation="corpus")
@given(fiction=fictions())
def every_note_opens_with_its_kind(impl: Implementation, fiction: Settings) -> None:
    """In any fiction, the first phrase alone tells a note's kind."""
    listed = phrases_by_kind(fiction)
    for note in notes_of(impl, fiction):
        assert note["phrases"][0] in listed[note["kind"]]


@law("NL71.last-are-held-out", operation="corpus")
@given(fiction=fictions())
def moving_the_split_changes_no_note(impl: Implementation, fiction: Settings) -> None:
    """With one more training note, the first held-out note becomes the last to train."""
    before = notes_of(impl, fiction)
    after = notes_of(impl, fiction | {"train_size": fiction["train_size"] + 1})
    assert after[:-1] == about(before)
