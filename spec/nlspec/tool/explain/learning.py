"""The calculations of the gold labels, the procedures and the systems: rates, votes and ties."""

from collections import Counter
from collections.abc import Iterator

import nlref
from nlref.counting import ratio
from nlref.fiction import Fiction
from nlref.learning import count_votes, tally
from nlref.values import NONE, BlindNote, Note
from nlspec.contract.json_values import JsonPath
from nlspec.contract.operations import Variant
from nlspec.tool.core.pages import main_rule

from .steps import Step, notes_to_work_out, quote, winner_steps


def gold_labels(fiction: Fiction, note: Note) -> Iterator[Step]:
    rows = [
        [phrase, fiction.kind_of.get(phrase, NONE), len(nlref.tokenize(phrase))]
        for phrase in note["phrases"]
    ]
    text = f"Only the tokens of phrases of the note's own kind, {quote(note['kind'])}, are marked."
    yield Step("NL65.own-kind", text, ["phrase", "kind", "tokens"], rows)


def rate_steps(
    fiction: Fiction, train: list[Note], setting: str, phrases: BlindNote
) -> Iterator[Step]:
    """Compare the rates of a note's phrases, or of its words, with `thresholds.<setting>`."""
    note_id = "NL63" if setting == "selector" else "NL71"
    counts: Counter[tuple[str, bool]] = Counter()  # by item, and by whether gold marks it there
    if setting == "token":
        items = nlref.tokenize(", ".join(phrases))
        for note in train:
            is_marked = [label != NONE for label in nlref.gold_labels(fiction, note)]
            counts.update(zip(nlref.tokenize(note["text"]), is_marked, strict=True))
        text = "A word's rate is the share of its occurrences in training that gold marks."
        yield Step("NL71.word-rate", text)
    else:
        items = phrases
        for note in train:
            for phrase in note["phrases"]:
                counts[phrase, fiction.kind_of.get(phrase) == note["kind"]] += 1
        text = "A phrase's rate is the share of its occurrences in training notes of its kind."
        yield Step(f"{note_id}.phrase-rate", text)
    threshold = getattr(fiction.thresholds, setting)
    rows: list[list[object]] = []
    for item in items:
        part, whole = counts[item, True], counts[item, True] + counts[item, False]
        rows.append([item, part, whole, ratio(part, whole), ratio(part, whole) > threshold])
    text = f"The rate must be strictly above thresholds.{setting}, which is {threshold}."
    yield Step(f"{note_id}.above", text, ["item", "counted", "out of", "rate", "is above"], rows)


def majority_steps(fiction: Fiction, train: list[Note]) -> Iterator[Step]:
    counts = Counter(note["kind"] for note in train)
    in_order = {kind.name: counts[kind.name] for kind in fiction.kinds}
    return winner_steps("training notes", in_order, "NL71.majority", "NL71.majority")


def vote_steps(fiction: Fiction, train: list[Note], phrases: BlindNote) -> Iterator[Step]:
    """Show each phrase's votes and the kind that wins. If there are no votes, yield nothing."""
    votes = count_votes(fiction, train)
    if sums := tally(votes, phrases):
        rows = [(phrase, votes.get(phrase, Counter())) for phrase in phrases]
        text = "An event phrase votes for its note's kind each time that it occurs in training."
        yield Step("NL63.votes", text, ["phrase", "votes"], rows)
        yield from winner_steps("votes", sums, "NL63.votes", "NL63.vote-tie")


def predictor_steps(
    fiction: Fiction, name: str, train: list[Note], phrases: BlindNote
) -> Iterator[Step]:
    """Show what the procedure or the system with this name looks at in one note."""
    if name == "selector":
        yield from rate_steps(fiction, train, "selector", phrases)
        yield Step("NL63.selector-fallback", "If no rate is above it, the first phrase is kept.")
    elif name == "generator":
        no_votes = Step("NL63.no-votes", "With no votes, the fiction's first kind is used.")
        yield from list(vote_steps(fiction, train, phrases)) or [no_votes]
    elif name in ("A", "B"):
        yield from rate_steps(fiction, train, "phrase" if name == "A" else "token", phrases)
        votes = list(vote_steps(fiction, train, phrases))
        no_votes = Step("NL71.predicted-kind", "With no votes, the majority kind is used.")
        yield from votes or [no_votes, *majority_steps(fiction, train)]
    elif name == "C":
        kind = fiction.kind_of.get(phrases[0], NONE)
        yield Step("NL72.c-marks-the-first", f"The kind of the first phrase is {quote(kind)}.")
    elif name == "D":
        yield from majority_steps(fiction, train)


def summarize(
    fiction: Fiction, procedure: str, train: list[Note], notes: list[BlindNote], focus: JsonPath
) -> Iterator[Step]:
    rule = main_rule(Variant("summarize", procedure))
    for index in notes_to_work_out(focus, len(notes)):
        yield Step(rule, f"notes[{index}] has the phrases {quote(notes[index])}.")
        yield from predictor_steps(fiction, procedure, train, notes[index])
        [summary] = nlref.summarize(fiction, procedure, train, [notes[index]])
        yield Step(rule, f"Its summary is {quote(summary)}.")


def label_tokens(
    fiction: Fiction, system: str, train: list[Note], notes: list[BlindNote], focus: JsonPath
) -> Iterator[Step]:
    rule = main_rule(Variant("label_tokens", system))
    for index in notes_to_work_out(focus, len(notes)):
        yield Step(rule, f"notes[{index}] has the phrases {quote(notes[index])}.")
        yield from predictor_steps(fiction, system, train, notes[index])
        [labels] = nlref.label_tokens(fiction, system, train, [notes[index]])
        yield Step(rule, f"Its labels are {quote(labels)}.")
