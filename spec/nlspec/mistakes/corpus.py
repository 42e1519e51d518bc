"""Mistakes in the random stream and in drawing the corpus."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from nlref import corpus, random_stream
from nlref.fiction import KEYS, Chances, Fiction, Kind
from nlref.notes import Dice, draw_note, draws, make_note, scramble
from nlref.validity import BadSetting, bad_shares
from nlref.values import Corpus, Note
from nlspec.contract.mistakes import Function, Mistake, Stateful, cached_by

CHANCES = tuple(field.name for field in fields(Chances))


def signed(number: int) -> int:
    return (number + KEYS // 2) % KEYS - KEYS // 2


def scrambling(shift: Function, multiply: Function) -> Function:
    def stand_in(key: int) -> int:
        for bits, factor in ((16, 2246822507), (13, 3266489909)):
            key = multiply((key ^ shift(key, bits)) % KEYS, factor) % KEYS
        return int((key ^ shift(key, 16)) % KEYS)

    return stand_in


def drawing(
    order: Sequence[str] = CHANCES, always_pick: bool = False, **picks: Function
) -> Function:
    """A `draw_note` with another order of chances, or another way to make some pick."""
    usual: dict[str, Function] = {
        "second_phrase": lambda fiction, kind, dice: dice.pick(kind.phrases),
        "borrowed_phrase": lambda fiction, kind, dice: dice.pick(dice.pick(fiction.kinds).phrases),
        "noise": lambda fiction, kind, dice: dice.pick(fiction.noise),
        "line_marker": lambda fiction, kind, dice: dice.pick(fiction.line_markers),
    }

    def stand_in(fiction: Fiction, dice: Dice) -> Note:
        kind = dice.choose_kind(fiction.kinds)
        phrases = [dice.pick(kind.phrases)]
        for chance in order:
            pick = (usual | picks)[chance]
            if dice.happens(getattr(fiction.chances, chance)):
                phrases.append(pick(fiction, kind, dice))
            elif always_pick:
                pick(fiction, kind, dice)
        return make_note(fiction, kind.name, phrases)

    return stand_in


def from_another_kind(fiction: Fiction, kind: Kind, dice: Dice) -> str:
    others = [other for other in fiction.kinds if other is not kind]
    return dice.pick(dice.pick(others or [kind]).phrases)


def subtracting(dice: Dice, kinds: list[Kind]) -> Kind:
    left = next(dice.draws)
    for kind in kinds:
        left -= kind.share
        if left < 0:
            return kind
    return kinds[-1]


def first_as_remainder(dice: Dice, kinds: list[Kind]) -> Kind:
    nobody = Kind(kinds[0].name, 0, kinds[0].canonical, kinds[0].phrases)
    return dice.choose_kind([*kinds, nobody])


def exact_sum(fiction: Fiction) -> list[BadSetting]:
    if sum(kind.share for kind in fiction.kinds) == 1:
        return list(bad_shares(fiction))
    return [BadSetting("kinds", "must sum to 1")]


def last_500(fiction: dict[str, Any]) -> Corpus:
    drawn = corpus(fiction)
    every = drawn["train"] + drawn["held_out"]
    return {"train": every[:-500], "held_out": every[-500:]}


def summarizing(keep: Function, separator: str = ", ") -> Function:
    """A `make_note` whose summary is `keep(fiction, kind, phrases)`."""
    return lambda fiction, kind, phrases: (
        make_note(fiction, kind, phrases)
        | {"summary": separator.join(keep(fiction, kind, phrases))}
    )


def own(fiction: Fiction, kind: str, phrases: list[str]) -> list[str]:
    return [phrase for phrase in phrases if fiction.kind_of.get(phrase) == kind]


def without_borrowing(fiction: Fiction, dice: Dice) -> Note:
    numbers = list(dice.draws)
    note = draw_note(fiction, Dice(numbers))
    not_borrowed = 2 if numbers[2] < fiction.chances.second_phrase else 1
    return note | {"summary": ", ".join(note["phrases"][:not_borrowed])}


def held_out_first(fiction: dict[str, Any]) -> Corpus:
    swapped = {"train_size": fiction["held_out_size"], "held_out_size": fiction["train_size"]}
    drawn = corpus(fiction | swapped)
    return {"train": drawn["held_out"], "held_out": drawn["train"]}


def sharing_phrases(fiction: dict[str, Any]) -> Corpus:
    drawn = corpus(fiction)
    for note in drawn["train"] + drawn["held_out"]:
        note["phrases"] = drawn["held_out"][-1]["phrases"]
    return drawn


def running_on() -> Function:
    taken: dict[int, int] = {}

    def stand_in(key: int, count: int) -> list[int]:
        taken[key] = taken.get(key, 0) + count
        return random_stream(key, taken[key])[taken[key] - count :]

    return stand_in


def lender_for_the_kind(fiction: Fiction, dice: Dice) -> Note:
    """The kind of the borrowed phrase overwrites the note's own kind."""
    note = draw_note(fiction, dice)
    events = [phrase for phrase in note["phrases"] if phrase in fiction.kind_of]
    return make_note(fiction, fiction.kind_of[events[-1]], note["phrases"])


MISTAKES = [
    Mistake(
        "start-is-an-output",
        "NL56.stream-step",
        "the starting state is the first output",
        "Advance the state first, and then output it.",
        replaces=random_stream,
        by=lambda key, count: [scramble(key), *random_stream(key, count)][:count],
    ),
    Mistake(
        "signed-outputs",
        "NL56.stream-step",
        "outputs are signed 32-bit numbers",
        "Bitwise operators and int types are often signed. Convert to unsigned, as with >>> 0.",
        replaces=random_stream,
        by=lambda key, count: [signed(x) for x in random_stream(key, count)],
    ),
    Mistake(
        "key-not-scrambled",
        "NL56.stream-start",
        "the key is used as the starting state",
        "Scramble the key with the five steps of NL56.stream-start first.",
        replaces=scramble,
        by=lambda key: key,
    ),
    Mistake(
        "product-in-doubles",
        "NL56.stream-start",
        "32-bit products lose their low bits, as when they are computed in doubles",
        "A double keeps 53 bits and these products need 64. Use Math.imul or a 64-bit integer.",
        replaces=scramble,
        by=scrambling(lambda x, bits: x >> bits, lambda x, y: int(float(x) * y)),
    ),
    Mistake(
        "signed-product-in-doubles",
        "NL56.stream-start",
        "32-bit products lose their low bits, as when a signed state is multiplied in doubles",
        "JavaScript's ^ gives a signed number and its * keeps 53 bits. Use Math.imul and >>> 0.",
        replaces=scramble,
        by=scrambling(lambda x, bits: x >> bits, lambda x, y: int(float(signed(x)) * y)),
    ),
    Mistake(
        "signed-shifts",
        "NL56.stream-start",
        "right shifts copy the sign bit",
        ">> is a signed shift in many languages. Use >>> or an unsigned type.",
        replaces=scramble,
        by=scrambling(lambda x, bits: signed(x) >> bits, lambda x, y: x * y),
    ),
    Mistake(
        "signed-key",
        "NL56.unsigned",
        "keys from 2^31 up are shifted as negative numbers",
        "A key has no sign. Treat it as unsigned from the first shift on.",
        replaces=scramble,
        by=lambda key: scramble(key ^ 0xFFFFFFFF if key >= KEYS // 2 else key),
    ),
    Mistake(
        "stream-runs-on",
        "NL56.reproducible",
        "a key's stream carries on from the last call",
        "Start afresh from the key in each call.",
        replaces=random_stream,
        by=Stateful(running_on),
    ),
    Mistake(
        "corpus-cached-by-seed",
        "NL56.reproducible",
        "a fiction gets the corpus of an earlier one with the same seed and sizes",
        "The rest of the fiction decides the corpus too. Draw it anew in each call.",
        replaces=corpus,
        by=cached_by(
            lambda fiction: [
                fiction[k] for k in ("seed", "stream_offset", "train_size", "held_out_size")
            ],
            corpus,
        ),
    ),
    Mistake(
        "offset-ignored",
        "NL56.own-stream",
        "stream_offset is left out of the key",
        "The key of note i is seed + stream_offset + i.",
        replaces=draws,
        by=lambda fiction, number: draws(fiction, number - fiction.stream_offset),
    ),
    Mistake(
        "published-offset",
        "NL56.own-stream",
        "stream_offset is always 41000",
        "41000 looks like a constant, but it is a setting. Read it from the fiction.",
        replaces=draws,
        by=lambda fiction, number: [
            output / KEYS for output in random_stream((fiction.seed + 41000 + number) % KEYS, 11)
        ],
    ),
    Mistake(
        "notes-numbered-from-one",
        "NL56.own-stream",
        "notes are numbered from 1",
        "The first note has number 0, and so the key seed + stream_offset.",
        replaces=draws,
        by=lambda fiction, number: draws(fiction, number + 1),
    ),
    Mistake(
        "draw-can-reach-one",
        "NL56.pick",
        "a draw is an output divided by 2^32 - 1",
        "2^32 - 1 is the largest output, but a draw must stay below 1. Divide by 2^32.",
        replaces=draws,
        by=lambda fiction, number: [u * KEYS / (KEYS - 1) for u in draws(fiction, number)],
    ),
    Mistake(
        "kind-at-or-above",
        "NL56.kind-draw",
        "a kind is chosen when the running sum of shares equals the draw",
        "The sum must be strictly greater than the draw. Use > and not >=.",
        replaces=Dice.choose_kind,
        by=lambda dice, kinds: Dice([next(dice.draws) - 1e-15]).choose_kind(kinds),
    ),
    Mistake(
        "shares-subtracted",
        "NL56.kind-draw",
        "a kind is chosen as if the shares were subtracted from the draw",
        "Subtracting rounds differently in floating point. Add the shares up, and compare the sum "
        "with the draw.",
        replaces=Dice.choose_kind,
        by=subtracting,
    ),
    Mistake(
        "shares-ignored",
        "NL56.kind-draw",
        "the note's kind is picked uniformly, ignoring the shares",
        "Only the kind of a borrowed phrase is picked uniformly. Compare the first draw with the "
        "running sum of shares.",
        replaces=Dice.choose_kind,
        by=lambda dice, kinds: dice.pick(kinds),
    ),
    Mistake(
        "first-kind-as-remainder",
        "NL56.kind-draw",
        "a draw above the sum of all shares gives the first kind",
        "The shares may sum to just under 1. Choose the last kind in that case.",
        replaces=Dice.choose_kind,
        by=first_as_remainder,
    ),
    Mistake(
        "pick-rounds",
        "NL56.pick",
        "a pick rounds to the nearest index",
        "Rounding halves the odds of the first and last items. Use floor(draw × length).",
        replaces=Dice.pick,
        by=lambda dice, items: items[round(next(dice.draws) * (len(items) - 1))],
    ),
    Mistake(
        "pick-by-remainder",
        "NL56.pick",
        "a pick takes the output modulo the length",
        "Use floor(draw × length), where the draw is the output divided by 2^32.",
        replaces=Dice.pick,
        by=lambda dice, items: items[int(next(dice.draws) * KEYS) % len(items)],
    ),
    Mistake(
        "chance-at-or-below",
        "NL56.chance",
        "a phrase is added when the draw equals its chance",
        "The draw must be strictly below the chance. Use < and not <=.",
        replaces=Dice.happens,
        by=lambda dice, chance: next(dice.draws) <= chance,
    ),
    Mistake(
        "noise-before-borrowing",
        "NL56.draw-order",
        "noise is drawn before the borrowed phrase",
        "All draws come from one stream, so their order matters: second phrase, borrowed phrase, "
        "noise, line marker.",
        replaces=draw_note,
        by=drawing(("second_phrase", "noise", "borrowed_phrase", "line_marker")),
    ),
    Mistake(
        "line-marker-before-noise",
        "NL56.draw-order",
        "the line marker is drawn before the noise",
        "All draws come from one stream, so their order matters: second phrase, borrowed phrase, "
        "noise, line marker.",
        replaces=draw_note,
        by=drawing(("second_phrase", "borrowed_phrase", "line_marker", "noise")),
    ),
    Mistake(
        "picks-always-drawn",
        "NL56.draw-order",
        "a draw is used to pick a phrase even when that phrase is not added",
        "Draw to pick a phrase only if the draw before it decided to add one.",
        replaces=draw_note,
        by=drawing(always_pick=True),
    ),
    Mistake(
        "lender-by-shares",
        "NL56.draw-order",
        "the kind of a borrowed phrase is chosen by the shares",
        "Only the note's own kind is chosen by the shares. Pick this one uniformly from all kinds.",
        replaces=draw_note,
        by=drawing(
            borrowed_phrase=lambda fiction, kind, dice: dice.pick(
                dice.choose_kind(fiction.kinds).phrases
            )
        ),
    ),
    Mistake(
        "lender-never-own",
        "NL56.draw-order",
        "a note never borrows from its own kind",
        "Pick from all kinds, including the note's own.",
        replaces=draw_note,
        by=drawing(borrowed_phrase=from_another_kind),
    ),
    Mistake(
        "text-without-commas",
        "NL56.text",
        "a note's phrases are joined with a space",
        "The tokens come out the same, but the text does not. Join with a comma and a space.",
        replaces=make_note,
        by=lambda fiction, kind, phrases: (
            make_note(fiction, kind, phrases) | {"text": " ".join(phrases)}
        ),
    ),
    Mistake(
        "exact-sum-required",
        "NL56.valid-fiction",
        "shares must sum to exactly 1",
        "Sums of doubles are seldom exact. Allow 1e-9 either way.",
        replaces=bad_shares,
        by=exact_sum,
    ),
    Mistake(
        "summary-keeps-all-events",
        "NL57.own-phrases",
        "the summary keeps event phrases of every kind",
        "Drop the phrases of other kinds, as well as the noise.",
        replaces=make_note,
        by=summarizing(lambda fiction, kind, phrases: [p for p in phrases if p in fiction.kind_of]),
    ),
    Mistake(
        "summary-is-first-phrase",
        "NL57.own-phrases",
        "the summary is the first phrase alone",
        "Keep every phrase of the note's kind, and not only the first.",
        replaces=make_note,
        by=summarizing(lambda fiction, kind, phrases: phrases[:1]),
    ),
    Mistake(
        "summary-without-commas",
        "NL57.own-phrases",
        "a summary's phrases are joined with a space",
        "The tokens come out the same, but the text does not. Join with a comma and a space.",
        replaces=make_note,
        by=summarizing(own, " "),
    ),
    Mistake(
        "summary-deduplicated",
        "NL57.repeats-stay",
        "a repeated phrase appears only once in the summary",
        "Keep every occurrence of a phrase.",
        replaces=make_note,
        by=summarizing(lambda *note: dict.fromkeys(own(*note))),
    ),
    Mistake(
        "own-borrowing-dropped",
        "NL57.own-borrowing-stays",
        "a phrase borrowed from the note's own kind is dropped",
        "Keep every phrase of the note's kind, even if it was drawn as a borrowed phrase.",
        replaces=draw_note,
        by=without_borrowing,
    ),
    Mistake(
        "phrases-sorted",
        "NL58.opens-the-note",
        "a note's phrases are sorted",
        "Keep the phrases in the order in which they were drawn. The first one decides the note's "
        "kind.",
        replaces=make_note,
        by=lambda fiction, kind, phrases: make_note(fiction, kind, sorted(phrases)),
    ),
    Mistake(
        "published-split",
        "NL63.split-sizes",
        "the last 500 notes are held out",
        "500 is only the published fiction's setting. Split after train_size notes.",
        replaces=corpus,
        by=last_500,
    ),
    Mistake(
        "held-out-first",
        "NL71.last-are-held-out",
        "the first notes are held out, and the last are used for training",
        "The first train_size notes are the training notes.",
        replaces=corpus,
        by=held_out_first,
    ),
    Mistake(
        "held-out-numbered-afresh",
        "NL71.last-are-held-out",
        "the held-out notes are numbered from 0 again",
        "They then repeat the training notes. The first held-out note has the number train_size.",
        replaces=draws,
        by=lambda fiction, number: draws(
            fiction, number if number < fiction.train_size else number - fiction.train_size
        ),
    ),
    Mistake(
        "phrases-in-one-buffer",
        "NL56.text",
        "every note has the phrases of the last note, and not those of its text",
        "Give each note a list of its own.",
        replaces=corpus,
        by=sharing_phrases,
    ),
    Mistake(
        "summary-by-substring",
        "NL57.own-phrases",
        "the summary keeps a phrase whose text is part of one of the kind's phrases",
        "Keep a phrase only if the whole of it is one of the kind's.",
        replaces=make_note,
        by=summarizing(
            lambda fiction, kind, phrases: [
                p for p in phrases if p in ", ".join(fiction.kind_named[kind].phrases)
            ]
        ),
    ),
    Mistake(
        "lender-shadows-the-kind",
        "NL58.opens-the-note",
        "a note that borrows a phrase takes the lender's kind",
        "Borrowing does not change a note's kind. It stays that of the first draw.",
        replaces=draw_note,
        by=lender_for_the_kind,
    ),
]
