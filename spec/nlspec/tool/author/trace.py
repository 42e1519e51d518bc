"""One note, from its draws to its scores: a worked example, and a porter's intermediate values.

A note here is one generated record of the corpus, and its kind is the event that it reports.
"""

from collections.abc import Iterable
from dataclasses import asdict

import nlref
from nlref import learning
from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data
from nlspec.tool.core.display import Section, show
from nlspec.tool.core.errors import UserError
from nlspec.tool.explain.drawing import drawn, note_steps
from nlspec.tool.explain.learning import Learned
from nlspec.tool.explain.steps import Step

from .lesson_tables import PROCEDURE_TITLES, SYSTEM_TITLES, wide


def trace(study: Study, number: int) -> Data:
    """Compute every intermediate value for one note."""
    fiction, train = study.fiction, study.train
    size = len(train) + len(study.held_out)
    if not 0 <= number < size:
        raise UserError(f"there is no note {number}: choose from 0 to {size - 1}.")
    note, draws = drawn(fiction, number)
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
        "draws": [
            {"output": x.output, "draw": x.value, "decides": x.decides, "outcome": x.outcome}
            for x in draws
        ],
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


def trace_sections(study: Study, data: Data) -> list[Section]:
    """Lay out a note's calculation, lesson by lesson, with its scores."""
    learned, phrases = Learned(study.fiction, study.train), data["note"]["phrases"]
    split = "This is a training note: the rates and votes below have seen it."
    return [
        Section("This note is held out." if data["held_out"] else split),
        *as_sections(note_steps(study.fiction, data["number"])),
        *as_sections(learned.procedure_steps("selector", phrases)),
        *as_sections(learned.procedure_steps("generator", phrases)),
        *summary_sections(data),
        *as_sections(x for name in SYSTEMS for x in learned.system_steps(name, phrases)),
        *label_sections(data),
    ]


def as_sections(steps: Iterable[Step]) -> list[Section]:
    """Make a section of each different step."""
    different = {step.text: step for step in steps}.values()
    return [Section(f"{step.text}  [{step.rule}]", step.headers, step.rows) for step in different]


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
        tokens.append([position, each["token"], *labels])
    spans = [[name, show(row["spans"]), row["kind"]] for name, row in rows.items()]
    scores = {name: system["scores"] for name, system in data["systems"].items()}
    return [
        Section(
            "Lesson 2: labels",
            ["position", "token", *rows],
            tokens,
        ),
        Section("Lesson 2: spans", ["row", "spans", "document kind"], spans),
        wide("Lesson 2: scores on this note", "system", scores, SYSTEM_TITLES),
    ]
