"""One note, from its draws to its scores: a worked example, and a porter's intermediate values.

A note here is one generated record of the corpus, and its kind is the event that it reports.
"""

from collections.abc import Sequence
from dataclasses import asdict, fields

import nlref
from nlref import learning
from nlref.fiction import KEYS, Chances, Kind
from nlref.notes import Dice, Item, draw_note, draws
from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data
from nlspec.tool.core.display import Section, show
from nlspec.tool.core.errors import UserError

from .lesson_tables import PROCEDURE_TITLES, SYSTEM_TITLES, wide


class RecordingDice(Dice):
    """Dice that write down what each draw decided."""

    def __init__(self, draws: Sequence[float]) -> None:
        super().__init__(draws)
        self.numbers = draws
        self.chances = iter(fields(Chances))
        self.steps: list[Data] = []

    def happens(self, chance: float) -> bool:
        outcome = super().happens(chance)
        self.record(f"{next(self.chances).name}, below {chance}?", outcome)
        return outcome

    def pick(self, items: Sequence[Item]) -> Item:
        outcome = super().pick(items)
        self.record(f"a pick among {len(items)}", outcome)
        return outcome

    def choose_kind(self, kinds: Sequence[Kind]) -> Kind:
        """Draw the note's kind of event, and record the draw."""
        outcome = super().choose_kind(kinds)
        self.record("the kind, by its share", outcome)
        return outcome

    def record(self, decides: str, outcome: object) -> None:
        """Keep the latest draw, with what it decided."""
        draw = self.numbers[len(self.steps)]
        if isinstance(outcome, Kind):
            outcome = outcome.name
        step = {"output": round(draw * KEYS), "draw": draw, "decides": decides, "outcome": outcome}
        self.steps.append(step)


def trace(study: Study, number: int) -> Data:
    """Compute every intermediate value for one note."""
    fiction, train = study.fiction, study.train
    size = len(train) + len(study.held_out)
    if not 0 <= number < size:
        raise UserError(f"there is no note {number}: choose from 0 to {size - 1}.")
    dice = RecordingDice(draws(fiction, number))
    note = draw_note(fiction, dice)
    phrases, tokens = note["phrases"], nlref.tokenize(note["text"])
    phrase_rates = learning.phrase_rates(fiction, train)
    word_rates = learning.word_rates(fiction, train)
    votes = learning.count_votes(fiction, train)
    gold = nlref.gold_labels(fiction, note)

    def procedure(name: str) -> Data:
        [text] = study.summarize(name, [phrases])
        return {"candidate": text, "scores": nlref.score_summaries(fiction, [text], [note])}

    def system(name: str) -> Data:
        [row] = study.label_tokens(name, [phrases])
        scores = study.score_rows([tokens], [gold], [note["kind"]], [row])
        kind = nlref.document_kind(row, study.majority)
        return {"labels": row, "spans": nlref.spans(row), "kind": kind, "scores": scores}

    return {
        "number": number,
        "held_out": number >= len(train),
        "key": fiction.seed + fiction.stream_offset + number,
        "draws": dice.steps,
        "note": note,
        "phrases": [
            {
                "phrase": p,
                "kind": fiction.kind_of.get(p),
                "rate": phrase_rates.get(p, 0.0),
                "votes": votes.get(p, {}),
            }
            for p in phrases
        ],
        "votes": learning.tally(votes, phrases),
        "predicted_kind": learning.voted_kind(votes, phrases, study.majority),
        "thresholds": asdict(fiction.thresholds),
        "procedures": {name: procedure(name) for name in PROCEDURES},
        "tokens": [{"token": token, "rate": word_rates.get(token, 0.0)} for token in tokens],
        "gold": {"labels": gold, "spans": nlref.spans(gold), "kind": note["kind"]},
        "systems": {name: system(name) for name in SYSTEMS},
    }


def counts(votes: dict[str, int]) -> str:
    """Write each kind with its number of votes."""
    return ", ".join(f"{kind} {count}" for kind, count in votes.items())


def trace_sections(data: Data) -> list[Section]:
    return [*note_sections(data), *summary_sections(data), *label_sections(data)]


def note_sections(data: Data) -> list[Section]:
    """Lay out the draws, the note, and what training says of its phrases."""
    words = {True: "yes", False: "no"}
    steps = [
        [
            step["output"],
            f"{step['draw']:.6f}",
            step["decides"],
            words.get(step["outcome"], step["outcome"]),
        ]
        for step in data["draws"]
    ]
    phrases = [
        [each["phrase"], each["kind"] or "", f"{each['rate']:.4f}", counts(each["votes"])]
        for each in data["phrases"]
    ]
    if data["held_out"]:
        split = "This note is held out."
    else:
        split = "This is a training note: the rates and votes below have seen it."
    thresholds = data["thresholds"]
    return [
        Section(
            f"Note {data['number']}: its draws, from the stream with key {data['key']}",
            ["output", "draw", "decides", "outcome"],
            steps,
            split,
        ),
        Section(
            "The note",
            ["part", "value"],
            [[key, data["note"][key]] for key in ("kind", "text", "summary")],
        ),
        Section(
            "Its phrases, and what training says of them",
            ["phrase", "kind", "rate", "votes"],
            phrases,
            f"The votes add up to {counts(data['votes']) or 'nothing'}, so the predicted kind is "
            f"{data['predicted_kind']}. The selector keeps rates above {thresholds['selector']}, "
            f"and A marks those above {thresholds['phrase']}.",
        ),
    ]


def summary_sections(data: Data) -> list[Section]:
    """Lay out lesson 1's candidates and scores."""
    procedures = data["procedures"]
    candidates = [[PROCEDURE_TITLES[name], procedures[name]["candidate"]] for name in procedures]
    scores = {name: procedures[name]["scores"] for name in procedures}
    return [
        Section("Lesson 1: candidates", ["procedure", "candidate"], candidates),
        wide("Lesson 1: scores on this note", "procedure", scores, PROCEDURE_TITLES),
    ]


def label_sections(data: Data) -> list[Section]:
    """Lay out lesson 2's labels, spans and scores."""
    rows = {"gold": data["gold"]} | data["systems"]
    tokens = []
    for position, each in enumerate(data["tokens"]):
        labels = [row["labels"][position] for row in rows.values()]
        tokens.append([position, each["token"], f"{each['rate']:.4f}", *labels])
    spans = [[name, show(row["spans"]), row["kind"]] for name, row in rows.items()]
    scores = {name: system["scores"] for name, system in data["systems"].items()}
    return [
        Section(
            "Lesson 2: labels",
            ["position", "token", "word rate", *rows],
            tokens,
            f"B marks the words whose rate is above {data['thresholds']['token']}.",
        ),
        Section("Lesson 2: spans", ["row", "spans", "document kind"], spans),
        wide("Lesson 2: scores on this note", "system", scores, SYSTEM_TITLES),
    ]
