"""Laws of the corpus and of lesson 1."""

from hypothesis import strategies as st

import nlref
from nlref.fiction import Fiction
from nlref.notes import make_note
from nlspec.tool.model.compare import same
from nlspec.tool.model.laws import Op, law

from .strategies import World, fictions, keys, procedures, texts, word_lists, worlds


@law("NL56.stream-step", keys, st.integers(0, 1500))
def a_longer_stream_begins_as_a_shorter(random_stream: Op, key: int, count: int) -> bool:
    """Asking for one more output adds one, and changes none of the others."""
    shorter, longer = random_stream(key, count), random_stream(key, count + 1)
    return len(shorter) == count and same(shorter, longer[:-1])


@law("NL57.own-phrases", fictions())
def the_rule_makes_every_summary(corpus: Op, fiction: Fiction) -> bool:
    """Text and summary follow from kind and phrases. A summary has no word that its note lacks."""
    drawn = corpus(fiction)
    return all(
        same(make_note(fiction, note["kind"], note["phrases"]), note)
        and set(nlref.tokenize(note["summary"])) <= set(nlref.tokenize(note["text"]))
        for note in drawn["train"] + drawn["held_out"]
    )


@law("NL58.opens-the-note", fictions())
def every_note_opens_with_its_kind(corpus: Op, fiction: Fiction) -> bool:
    """In any fiction, the first phrase alone tells a note's kind."""
    drawn = corpus(fiction)
    notes = drawn["train"] + drawn["held_out"]
    return all(fiction.kind_of[note["phrases"][0]] == note["kind"] for note in notes)


@law("NL71.last-are-held-out", fictions())
def moving_the_split_changes_no_note(corpus: Op, fiction: Fiction) -> bool:
    """With one more training note, the first held-out note is the last to train."""
    before, after = corpus(fiction), corpus(fiction | {"train_size": fiction["train_size"] + 1})
    return same(before["train"] + before["held_out"], after["train"] + after["held_out"][:-1])


@law("NL61.recall-is-free", worlds())
def copy_recall_is_one(score_summaries: Op, world: World) -> bool:
    """A note's own text has recall 1, in any fiction."""
    copies = [note["text"] for note in world.held_out]
    return same(1, score_summaries(world.fiction, copies, world.held_out)["recall"])


@law("NL61.recall-is-free", worlds(), word_lists)
def filler_is_free(score_summaries: Op, world: World, filler: list[str]) -> bool:
    """Any filler, even words of the summary, leaves the copy's recall at 1 and lowers precision."""
    plain, padded = (
        score_summaries(world.fiction, [n["text"] + tail for n in world.held_out], world.held_out)
        for tail in ("", " " + " ".join(filler))
    )
    return same(1, padded["recall"]) and padded["precision"] < plain["precision"]


@law("NL59.means", worlds())
def order_of_notes_changes_no_summary_score(score_summaries: Op, world: World) -> bool:
    """The scores of reversed notes are the same, and all but the length lie in [0, 1]."""
    scores = score_summaries(world.fiction, world.candidates, world.held_out)
    back = score_summaries(world.fiction, world.candidates[::-1], world.held_out[::-1])
    shares = ("recall", "precision", "balanced", "bigram_balanced", "content")
    return all(same(scores[key], back[key]) and 0 <= scores[key] <= 1 for key in shares)


@law("NL62.that-kind-alone", worlds(), texts)
def no_candidate_passes_for_two_kinds(content_ok: Op, world: World, more: str) -> bool:
    """Whatever a candidate says, the check passes for one kind at most."""
    candidate = f"{world.candidates[0]} {more}"
    return sum(content_ok(world.fiction, candidate, kind) for kind in world.fiction.kinds) <= 1


@law("NL63.train-alone", worlds(), procedures)
def each_summary_stands_alone(summarize: Op, world: World, procedure: str) -> bool:
    """A note is summarized alone as it is among others."""
    together = summarize(world.fiction, procedure, world.train, world.blind)
    alone = [summarize(world.fiction, procedure, world.train, [note])[0] for note in world.blind]
    return same(together, alone)
