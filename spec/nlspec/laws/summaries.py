"""Laws of lesson 1: the four procedures, the content check and the table of scores."""

from statistics import fmean

from hypothesis import given
from hypothesis import strategies as st

from nlspec.contract.compare import about
from nlspec.contract.laws import Implementation, law

from .strategies import (
    World,
    fractions,
    phrases_by_kind,
    phrases_of,
    procedures,
    rearranged,
    texts,
    word_lists,
    worlds,
)
from .wording import words_of_summary


def summaries_of_held_out(impl: Implementation, world: World, procedure: str) -> list[str]:
    """Ask a procedure for its summary of each held-out note."""
    blind = phrases_of(world.held_out)
    return list(impl.summarize(world.fiction, procedure, world.train, blind))


def in_order_within(part: list[str], whole: list[str]) -> list[str]:
    """Return the items of `part` for as long as they can be found in `whole`, in the same order."""
    rest = iter(whole)  # each search goes on from where the last one ended
    return [item for item in part if item in rest]


@law("NL58.first", operation="summarize", also_calls=["score_summaries"])
@given(world=worlds())
def first_phrase_has_precision_one(impl: Implementation, world: World) -> None:
    """In any fiction, "first phrase" has a precision of 1, since every summary opens with that
    phrase. It need not pass the content check, since a phrase can contain one of another kind.
    """
    firsts = summaries_of_held_out(impl, world, "first")
    assert impl.score_summaries(world.fiction, firsts, world.held_out)["precision"] == about(1)


@law("NL59.means", operation="score_summaries")
@given(world=worlds(), turn=st.integers(0, 4))
def order_of_notes_changes_no_summary_score(impl: Implementation, world: World, turn: int) -> None:
    """Reordering the notes changes none of the six scores. All but the length lie from 0 to 1."""
    before = impl.score_summaries(world.fiction, world.candidates, world.held_out)
    candidates, notes = rearranged(world.candidates, turn), rearranged(world.held_out, turn)
    assert impl.score_summaries(world.fiction, candidates, notes) == about(before)
    for key in ("recall", "precision", "balanced", "bigram_balanced", "content"):
        assert 0 <= before[key] <= 1


@law("NL59.means", operation="score_summaries")
@given(world=worlds())
def summaries_score_one_against_themselves(impl: Implementation, world: World) -> None:
    """The notes' own summaries score 1 on recall, precision and the balanced form. On 2-grams, only
    those of two tokens or more score 1, and the others score 0.
    """
    summaries = [note["summary"] for note in world.held_out]
    lengths = [len(words_of_summary(summary)) for summary in summaries]
    scores = impl.score_summaries(world.fiction, summaries, world.held_out)
    assert scores == about({"recall": 1, "precision": 1, "balanced": 1})
    assert scores["bigram_balanced"] == about(fmean(length > 1 for length in lengths))
    assert scores["length"] == about(fmean(lengths))


@law(
    "NL59.balanced-of-means",
    operation="score_summaries",
    also_calls=["overlap", "balanced", "content_ok"],
)
@given(world=worlds())
def the_table_is_made_of_means(impl: Implementation, world: World) -> None:
    """Score each note alone, with `overlap` and `content_ok`. The table has the means of those
    scores, and the balanced forms of those means.
    """
    notes = world.held_out * 3
    candidates = [*world.candidates, *(note["summary"] for note in world.held_out)]
    candidates += [phrases[0] for phrases in world.blind]
    scores = impl.score_summaries(world.fiction, candidates, notes)
    pairs = list(zip(candidates, notes, strict=True))
    for n, key in ((1, "balanced"), (2, "bigram_balanced")):
        each = [impl.overlap(candidate, note["summary"], n) for candidate, note in pairs]
        means = {side: fmean(one[side] for one in each) for side in ("precision", "recall")}
        assert scores[key] == about(impl.balanced(**means))
        assert n == 2 or scores == about(means)
    passes = [impl.content_ok(world.fiction, candidate, note["kind"]) for candidate, note in pairs]
    assert scores["content"] == about(fmean(passes))


@law("NL61.no-choice", operation="summarize")
@given(world=worlds())
def the_copy_and_first_phrase_only_quote(impl: Implementation, world: World) -> None:
    """Whatever the training notes are, the copy can be split into exactly the note's phrases, and
    "first phrase" gives the first of those.
    """
    copies = impl.summarize(world.fiction, "copy", world.train, world.blind)
    assert [copy.split(", ") for copy in copies] == world.blind
    firsts = impl.summarize(world.fiction, "first", world.train, world.blind)
    assert firsts == [phrases[0] for phrases in world.blind]


@law("NL61.recall-is-free", operation="score_summaries", also_calls=["summarize"])
@given(world=worlds())
def copy_recall_is_one(impl: Implementation, world: World) -> None:
    """The copy's recall is always 1, in any fiction."""
    copies = summaries_of_held_out(impl, world, "copy")
    scores = impl.score_summaries(world.fiction, copies, world.held_out)
    assert scores["recall"] == about(1)


@law("NL61.recall-is-free", operation="score_summaries", also_calls=["summarize"])
@given(world=worlds(), filler=word_lists)
def filler_is_free(impl: Implementation, world: World, filler: list[str]) -> None:
    """Any filler, even words of the summary, leaves the copy's recall at 1 and lowers precision."""
    copies = summaries_of_held_out(impl, world, "copy")
    padded = [" ".join([copy, *filler]) for copy in copies]
    before = impl.score_summaries(world.fiction, copies, world.held_out)
    after = impl.score_summaries(world.fiction, padded, world.held_out)
    assert after["recall"] == about(1)
    assert after["precision"] < before["precision"]


@law("NL61.recall-is-free", operation="score_summaries")
@given(world=worlds())
def a_notes_own_text_has_recall_one(impl: Implementation, world: World) -> None:
    """A note's text has a recall of 1, since its summary has no word that the text lacks."""
    whole_texts = [note["text"] for note in world.held_out]
    assert impl.score_summaries(world.fiction, whole_texts, world.held_out)["recall"] == about(1)


@law("NL62.points-to", operation="content_ok")
@given(world=worlds())
def a_kinds_words_pass_unless_a_rivals_are_there(impl: Implementation, world: World) -> None:
    """A candidate with a phrase or the canonical of a kind in it passes for that kind, unless it
    also has one of another kind in it. That holds even as part of a longer word.
    """
    cues = {kind["name"]: [*kind["phrases"], kind["canonical"]] for kind in world.fiction["kinds"]}
    name = world.held_out[0]["kind"]
    rivals = [cue for other in cues if other != name for cue in cues[other]]
    beside = [cues[name][0] + cue for cue in rivals[-1:]]
    for candidate in [*cues[name], *(cue[:2] + cue for cue in cues[name]), *beside]:
        has_rival = any(cue in candidate for cue in rivals)
        assert impl.content_ok(world.fiction, candidate, name) == (not has_rival), candidate


@law("NL62.that-kind-alone", operation="content_ok")
@given(world=worlds(), more=texts)
def no_candidate_passes_for_two_kinds(impl: Implementation, world: World, more: str) -> None:
    """Whatever a candidate says, the check passes for one kind at most."""
    candidate = f"{world.candidates[0]} {more}"
    kinds = phrases_by_kind(world.fiction)
    passed = [kind for kind in kinds if impl.content_ok(world.fiction, candidate, kind)]
    assert len(passed) <= 1


@law("NL63.selector", operation="summarize")
@given(world=worlds())
def the_selector_keeps_a_subsequence(impl: Implementation, world: World) -> None:
    """The selector's summary is some of the note's phrases, in their order, and at least one."""
    summaries = impl.summarize(world.fiction, "selector", world.train, world.blind)
    assert len(summaries) == len(world.blind)
    for summary, phrases in zip(summaries, world.blind, strict=True):
        kept = summary.split(", ")
        assert in_order_within(kept, phrases) == kept


@law("NL63.above", operation="summarize")
@given(world=worlds(), threshold=fractions)
def a_higher_threshold_never_keeps_more(
    impl: Implementation, world: World, threshold: float
) -> None:
    """At a threshold of 0, the selector keeps each phrase that some training summary has. Raising
    the threshold only removes phrases, until none is left and it falls back on the first phrase,
    which it may not have kept before. At 1 it always does that.
    """
    lowest, middle, highest = (
        impl.summarize(world.with_thresholds(selector=value), "selector", world.train, world.blind)
        for value in (0, threshold, 1)
    )
    seen = {phrase for note in world.train for phrase in note["summary"].split(", ")}
    assert highest == [phrases[0] for phrases in world.blind]
    for number, phrases in enumerate(world.blind):
        most, kept = lowest[number].split(", "), middle[number].split(", ")
        assert most == ([phrase for phrase in phrases if phrase in seen] or phrases[:1])
        assert kept in (in_order_within(kept, most), phrases[:1])


@law("NL63.votes", operation="summarize")
@given(world=worlds())
def only_event_phrases_vote(impl: Implementation, world: World) -> None:
    """The generator always says a canonical and the report word. Its answer stays the same without
    the phrases that have no votes. If the note has any others, it also stays the same when the
    fiction lists its kinds in reverse order, and otherwise it names the fiction's first kind.
    """
    fiction = world.fiction
    sayings = [f"{kind['canonical']} {fiction['report_word']}" for kind in fiction["kinds"]]
    voters = {phrase for note in world.train for phrase in note["phrases"]} & set(world.kind_of)
    reduced = [[phrase for phrase in phrases if phrase in voters] for phrases in world.blind]
    backwards = fiction | {"kinds": fiction["kinds"][::-1]}
    said = impl.summarize(fiction, "generator", world.train, world.blind)
    again = impl.summarize(backwards, "generator", world.train, [x or ["unseen"] for x in reduced])
    for number, phrases in enumerate(reduced):
        assert said[number] in sayings
        assert said[number] == (again[number] if phrases else sayings[0])


@law("NL63.train-alone", operation="summarize")
@given(world=worlds(), procedure=procedures)
def each_summary_stands_alone(impl: Implementation, world: World, procedure: str) -> None:
    """A note is summarized alone as it is among others."""
    together = impl.summarize(world.fiction, procedure, world.train, world.blind)
    alone = []
    for note in world.blind:
        alone += impl.summarize(world.fiction, procedure, world.train, [note])
    assert together == alone
