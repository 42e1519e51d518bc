"""One note, from its draws to its scores: a worked example, and a porter's intermediate values."""

from collections.abc import Callable
from typing import Any

import nlref
from nlref import learning, notes
from nlref.fiction import Fiction
from nlref.notes import Note
from nlspec.lessons.study import PROCEDURES, SYSTEMS, Study
from nlspec.lessons.tables import Data
from nlspec.tool.basics.display import Section, show
from nlspec.tool.basics.errors import UserError
from nlspec.tool.model.operations import CHANCES
from nlspec.tool.reports.lesson_tables import wide
from nlspec.tool.targets.replacing import overriding


def drawn(fiction: Fiction, number: int) -> tuple[Note, list[Data]]:
    """Draw the note while listening to what each draw decides."""
    steps: list[Data] = []
    chances = iter(CHANCES)

    def listening(piece: Callable[..., Any], decides: Callable[[Any], str]) -> Callable[..., Any]:
        def listen(among: Any, draw: float) -> Any:
            outcome = piece(among, draw)
            shown = outcome["name"] if isinstance(outcome, dict) else outcome
            steps.append(
                {
                    "output": round(draw * 2**32),
                    "draw": draw,
                    "decides": decides(among),
                    "outcome": shown,
                }
            )
            return outcome

        return listen

    listeners = {
        "choose_kind": listening(notes.choose_kind, lambda kinds: "the kind, by its share"),
        "pick": listening(notes.pick, lambda items: f"a pick among {len(items)}"),
        "happens": listening(notes.happens, lambda chance: f"{next(chances)}, below {chance}?"),
    }
    with overriding(listeners):
        return notes.draw_note(fiction, number), steps


def trace(study: Study, number: int) -> Data:
    fiction, train = study.fiction, study.train
    size = len(train) + len(study.held_out)
    if not 0 <= number < size:
        raise UserError(f"there is no note {number}: choose from 0 to {size - 1}.")
    note, steps = drawn(fiction, number)
    phrases, tokens = note["phrases"], nlref.tokenize(note["text"])
    phrase_rates, word_rates = (
        learning.phrase_rates(fiction, train),
        learning.word_rates(fiction, train),
    )
    votes, gold = learning.count_votes(fiction, train), nlref.gold_labels(fiction, note)

    def procedure(name: str) -> Data:
        [text] = study.summarize(name, [phrases])
        return {"candidate": text, "scores": nlref.score_summaries(fiction, [text], [note])}

    def system(name: str) -> Data:
        [row] = nlref.label_tokens(fiction, name, train, [phrases])
        scores = study.score_rows([tokens], [gold], [note["kind"]], [row])
        kind = nlref.document_kind(row, study.majority)
        return {"labels": row, "spans": nlref.spans(row), "kind": kind, "scores": scores}

    return {
        "number": number,
        "held_out": number >= len(train),
        "key": fiction["seed"] + fiction["stream_offset"] + number,
        "draws": steps,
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
        "thresholds": fiction["thresholds"],
        "procedures": {name: procedure(name) for name in PROCEDURES},
        "tokens": [{"token": token, "rate": word_rates.get(token, 0.0)} for token in tokens],
        "gold": {"labels": gold, "spans": nlref.spans(gold), "kind": note["kind"]},
        "systems": {name: system(name) for name in SYSTEMS},
    }


def counts(votes: dict[str, int]) -> str:
    return ", ".join(f"{kind} {count}" for kind, count in votes.items())


def trace_sections(data: Data) -> list[Section]:
    note, limits, labelled = (
        data["note"],
        data["thresholds"],
        {"gold": data["gold"]} | data["systems"],
    )
    answer = {True: "yes", False: "no"}
    return [
        Section(
            f"Note {data['number']}: its draws, from the stream with key {data['key']}",
            ["output", "draw", "decides", "outcome"],
            [
                [
                    s["output"],
                    f"{s['draw']:.6f}",
                    s["decides"],
                    answer.get(s["outcome"], s["outcome"]),
                ]
                for s in data["draws"]
            ],
            "This note is held out."
            if data["held_out"]
            else "This is a training note: the rates and votes below have seen it.",
        ),
        Section(
            "The note", ["part", "value"], [[key, note[key]] for key in ("kind", "text", "summary")]
        ),
        Section(
            "Its phrases, and what training says of them",
            ["phrase", "kind", "rate", "votes"],
            [
                [p["phrase"], p["kind"] or "", f"{p['rate']:.4f}", counts(p["votes"])]
                for p in data["phrases"]
            ],
            f"The votes add up to {counts(data['votes']) or 'nothing'}, so the predicted kind is "
            f"{data['predicted_kind']}. The selector keeps rates above {limits['selector']}, and "
            f"A marks those above {limits['phrase']}.",
        ),
        Section(
            "Lesson 1: candidates",
            ["procedure", "candidate"],
            [[PROCEDURES[k], v["candidate"]] for k, v in data["procedures"].items()],
        ),
        wide(
            "Lesson 1: scores on this note",
            "procedure",
            {k: v["scores"] for k, v in data["procedures"].items()},
            PROCEDURES,
        ),
        Section(
            "Lesson 2: labels",
            ["position", "token", "word rate", *labelled],
            [
                [
                    i,
                    each["token"],
                    f"{each['rate']:.4f}",
                    *(row["labels"][i] for row in labelled.values()),
                ]
                for i, each in enumerate(data["tokens"])
            ],
            f"B marks the words whose rate is above {limits['token']}.",
        ),
        Section(
            "Lesson 2: spans",
            ["row", "spans", "document kind"],
            [[k, show(v["spans"]), v["kind"]] for k, v in labelled.items()],
        ),
        wide(
            "Lesson 2: scores on this note",
            "system",
            {k: v["scores"] for k, v in data["systems"].items()},
            SYSTEMS,
        ),
    ]
