"""The calculation of gold, the procedures and the systems: rates, thresholds, votes and ties."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

import nlref
from nlref import learning
from nlref.fiction import Fiction
from nlref.values import NONE, BlindNote, Note
from nlspec.contract.json_values import JsonPath
from nlspec.contract.operations import Variant
from nlspec.tool.core.pages import main_rule

from .steps import (
    MOST_ROWS,
    Share,
    Step,
    listed,
    listening_to,
    notes_in,
    quote,
    the_rest,
    those_that_matter,
)

# The rule that decides a rate which equals its threshold, by the threshold's name.
LEVEL_RATE_RULES = {"selector": "NL63.above", "phrase": "NL71.above", "token": "NL71.above"}


def counts_text(counts: Mapping[str, int]) -> str:
    """Write each name with its count, in their order."""
    return listed(f"{quote(name)} {count}" for name, count in counts.items())


def winner_steps(
    what: str, counts: Mapping[str, int], winner: str, rule: str, tie: tuple[str, str]
) -> Iterator[Step]:
    """Show some counts and their winner. `tie` has the rule that breaks a tie, and its words."""
    tied = [name for name in counts if counts[name] == counts[winner]]
    if len(counts) > MOST_ROWS:
        counts = dict(Counter(counts).most_common(MOST_ROWS - 1)) | {winner: counts[winner]}
    if len(tied) == 1:
        yield Step(rule, f"{what}: {counts_text(counts)}. So it is {quote(winner)}.")
    else:
        yield Step(rule, f"{what}: {counts_text(counts)}.")
        yield Step(tie[0], f"{listed(map(quote, tied))} tie, and {quote(winner)} {tie[1]}.")


def gold_labels(focus: JsonPath, fiction: Fiction, note: Note) -> Iterator[Step]:
    rows, starts = [], [0]
    row: list[str] = []
    for phrase in note["phrases"]:
        labels = nlref.gold_labels(fiction, note | {"phrases": [phrase]})
        kind = quote(fiction.kind_of[phrase]) if phrase in fiction.kind_of else "no kind"
        rows.append([quote(phrase), kind, len(row), len(labels), quote(labels[0])])
        row += labels
        starts.append(len(row))
    token = focus[0] if focus and isinstance(focus[0], int) else 0
    shown = those_that_matter(rows, lambda n: not focus or starts[n] <= token < starts[n + 1])
    said = f"The note's kind is {quote(note['kind'])}, and only its own phrases are marked:"
    headers = ["phrase", "its kind", "from token", "tokens", "label"]
    yield Step("NL65.own-kind", said, headers, shown, gives=((), row))


class Learned:
    """What the reference learns from some training notes, with the counts behind each rate."""

    def __init__(self, fiction: Fiction, train: list[Note]) -> None:
        self.fiction, self.train = fiction, train

    def counted(self, learn: Callable[[Fiction, list[Note]], learning.Rates]) -> dict[str, Share]:
        with listening_to(learning.rates) as calls:
            learned = learn(self.fiction, self.train)
        counts = Counter(calls[0])
        return {x: Share(counts[x, True], counts[x, True] + counts[x, False]) for x in learned}

    @cached_property
    def phrase_rates(self) -> dict[str, Share]:
        return self.counted(learning.phrase_rates)

    @cached_property
    def word_rates(self) -> dict[str, Share]:
        return self.counted(learning.word_rates)

    @cached_property
    def votes(self) -> learning.Votes:
        return learning.count_votes(self.fiction, self.train)

    def rate_step(
        self, items: list[str], setting: str, verb: str, rule: str, first: int = 0
    ) -> Step:
        """Show each item's rate beside a threshold. Of many, those from `first` on are shown."""
        rates = self.word_rates if setting == "token" else self.phrase_rates
        threshold = getattr(self.fiction.thresholds, setting)
        rows = []
        for item in items:
            rate = rates.get(item, Share(0, 0))
            is_above = learning.trusted({item: rate.value}, item, threshold)
            where = (
                "above" if is_above else "equal, not above" if rate.value == threshold else "below"
            )
            shown = f"{rate} = {rate.value!r}" if rate.whole else "unseen, so 0"
            rows.append([quote(item), shown, where, verb if is_above else f"not {verb}"])
        what = "word" if setting == "token" else "phrase"
        counted = "that gold marks" if what == "word" else "in a note of its own kind"
        beside = f"beside thresholds.{setting} = {threshold!r}"
        said = f"Each {what}'s share of occurrences {counted}, {beside}:"
        if any(0 < rates.get(item, Share(0, 0)).value == threshold for item in items):
            rule = LEVEL_RATE_RULES[setting]
        return Step(
            rule, said, [what, "rate", "it is", "so"], those_that_matter(rows, lambda n: n >= first)
        )

    def majority_steps(self) -> Iterator[Step]:
        counts = Counter(note["kind"] for note in self.train)
        in_order = {kind.name: counts[kind.name] for kind in self.fiction.kinds}
        winner = learning.majority_kind(self.fiction, self.train)
        tie = "NL71.majority", "is the earliest of them in the fiction"
        yield from winner_steps(
            "Training notes, by the fiction's kinds in order",
            in_order,
            winner,
            "NL71.majority",
            tie,
        )

    def vote_steps(self, phrases: BlindNote) -> Iterator[Step]:
        """Show each phrase's votes, their sum and the winner. With no votes there are no steps."""
        sums = learning.tally(self.votes, phrases)
        if sums:
            rows = [[quote(phrase), counts_text(self.votes.get(phrase, {}))] for phrase in phrases]
            said = (
                "An event phrase has a vote for the kind of each training note in which it stood:"
            )
            shown = those_that_matter(rows, lambda n: phrases[n] in self.votes)
            yield Step("NL63.votes", said, ["phrase", "votes, in the order of train"], shown)
            winner = learning.voted_kind(self.votes, phrases, NONE)
            yield from winner_steps(
                "In all", sums, winner, "NL63.votes", ("NL63.vote-tie", "is met first")
            )

    def predicted_kind_steps(self, phrases: BlindNote) -> Iterator[Step]:
        if steps := list(self.vote_steps(phrases)):
            yield from steps
        else:
            yield Step("NL71.predicted-kind", "No phrase has a vote, so the majority kind is used.")
            yield from self.majority_steps()

    def procedure_steps(self, procedure: str, phrases: BlindNote) -> Iterator[Step]:
        """Show what a procedure looks at in one blind note."""
        if procedure == "selector":
            yield self.rate_step(phrases, "selector", "kept", "NL63.phrase-rate")
            threshold, rates = self.fiction.thresholds.selector, self.phrase_rates
            values = {phrase: rates[phrase].value for phrase in phrases if phrase in rates}
            if not any(learning.trusted(values, phrase, threshold) for phrase in phrases):
                yield Step("NL63.selector-fallback", "None is kept, so the first phrase is given.")
        elif procedure == "generator":
            first = quote(self.fiction.kinds[0].name)
            no_votes = Step(
                "NL63.no-votes",
                f"No phrase has a vote, so it is the fiction's first kind, {first}.",
            )
            yield from list(self.vote_steps(phrases)) or [no_votes]

    def system_steps(self, system: str, phrases: BlindNote, token: int = 0) -> Iterator[Step]:
        """Show what a system looks at in one blind note."""
        if system == "A":
            yield self.rate_step(phrases, "phrase", "marked", "NL71.phrase-rate")
        elif system == "B":
            words = nlref.tokenize(", ".join(phrases))
            yield self.rate_step(words, "token", "marked", "NL71.word-rate", token)
        elif system == "C":
            kind = self.fiction.kind_of.get(phrases[0])
            said = f"The first phrase is {f'of the kind {quote(kind)}' if kind else 'of no kind'}."
            yield Step("NL72.c-marks-the-first", said)
        elif system == "D":
            yield from self.majority_steps()
        if system in ("A", "B"):
            yield from self.predicted_kind_steps(phrases)


def summarize(
    focus: JsonPath, fiction: Fiction, procedure: str, train: list[Note], notes: list[BlindNote]
) -> Iterator[Step]:
    learned, rule = Learned(fiction, train), main_rule(Variant("summarize", procedure))
    for index in notes_in(focus, len(notes)):
        yield Step(rule, f"Note {index} has the phrases {quote(notes[index])}.")
        yield from learned.procedure_steps(procedure, notes[index])
        [summary] = nlref.summarize(fiction, procedure, train, [notes[index]])
        yield Step(rule, f"Its summary is {quote(summary)}.", gives=((index,), summary))
    yield from the_rest(rule, focus, len(notes))


def label_tokens(
    focus: JsonPath, fiction: Fiction, system: str, train: list[Note], notes: list[BlindNote]
) -> Iterator[Step]:
    learned, rule = Learned(fiction, train), main_rule(Variant("label_tokens", system))
    token = focus[1] if len(focus) > 1 and isinstance(focus[1], int) else 0
    for index in notes_in(focus, len(notes)):
        lengths = listed((len(nlref.tokenize(phrase)) for phrase in notes[index]), " + ")
        yield Step(
            "NL66.rows", f"Note {index} has the phrases {quote(notes[index])}. Tokens: {lengths}."
        )
        yield from learned.system_steps(system, notes[index], token)
        [row] = nlref.label_tokens(fiction, system, train, [notes[index]])
        yield Step(rule, f"Its row is {quote(row)}.", gives=((index,), row))
    yield from the_rest("NL66.rows", focus, len(notes))
