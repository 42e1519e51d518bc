"""Following one note of the corpus from its random draws to its scores, for `nlspec trace`."""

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
from nlspec.tool.explain.learning import predictor_steps
from nlspec.tool.explain.steps import as_sections

from .lesson_tables import PROCEDURE_TITLES, SYSTEM_TITLES
from .sections import keyed_section


def trace(study: Study, number: int) -> Data:
    """Compute every intermediate value for one note."""
    fiction, train = study.fiction, study.train
    size = len(train) + len(study.held_out)
    if not 0 <= number < size:
        raise UserError(f"there is no note {number}. Choose a number from 0 to {size - 1}.")
    note, draws = drawn(fiction, number)
    phrases, tokens = note["phrases"], nlref.tokenize(note["text"])
    phrase_rates = learning.phrase_rates(fiction, train)
    word_rates = learning.word_rates(fiction, train)
    votes = learning.count_votes(fiction, train)
    gold = nlref.gold_labels(fiction, note)

    def about_phrase(phrase: str) -> Data:
        kind, rate = fiction.kind_of.get(phrase), phrase_rates.get(phrase, 0.0)
        return {"phrase": phrase, "kind": kind, "rate": rate, "votes": votes.get(phrase, {})}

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
        "draws": [draw._asdict() for draw in draws],
        "note": note,
        "phrases": [about_phrase(phrase) for phrase in phrases],
        "votes": learning.tally(votes, phrases),
        "predicted_kind": learning.voted_kind(votes, phrases, study.majority),
        "thresholds": asdict(fiction.thresholds),
        "procedures": {name: procedure(name) for name in PROCEDURES},
        "tokens": [{"token": token, "rate": word_rates.get(token, 0.0)} for token in tokens],
        "gold": {"labels": gold, "spans": nlref.spans(gold), "kind": note["kind"]},
        "systems": {name: system(name) for name in SYSTEMS},
    }


def trace_sections(study: Study, data: Data) -> list[Section]:
    """Lay out the steps for a note, and then its results in each lesson."""
    fiction, train, phrases = study.fiction, study.train, data["note"]["phrases"]
    steps = list(note_steps(fiction, data["number"]))
    for name in [*PROCEDURES, *SYSTEMS]:
        own = predictor_steps(fiction, name, train, phrases)
        steps += [step for step in own if step not in steps]  # several of them use the same votes
    split = "This is a training note, so it is counted in the rates and votes below."
    opening = Section("This note is held out." if data["held_out"] else split)
    return [opening, *as_sections(steps), *result_sections(data)]


def result_sections(data: Data) -> list[Section]:
    procedures, systems = data["procedures"], data["systems"]
    candidates = [[PROCEDURE_TITLES[name], each["candidate"]] for name, each in procedures.items()]
    summary_scores = {name: each["scores"] for name, each in procedures.items()}
    rows = {"gold": data["gold"]} | systems
    labels = [
        [position, each["token"], *(row["labels"][position] for row in rows.values())]
        for position, each in enumerate(data["tokens"])
    ]
    spans = [[name, show(row["spans"]), row["kind"]] for name, row in rows.items()]
    label_scores = {name: each["scores"] for name, each in systems.items()}
    return [
        Section("Lesson 1: candidates", ["procedure", "candidate"], candidates),
        keyed_section(
            "Lesson 1: scores on this note", "procedure", summary_scores, PROCEDURE_TITLES
        ),
        Section("Lesson 2: labels", ["position", "token", *rows], labels),
        Section("Lesson 2: spans", ["row", "spans", "document kind"], spans),
        keyed_section("Lesson 2: scores on this note", "system", label_scores, SYSTEM_TITLES),
    ]
