"""The adapter, which offers code in the lessons' own style as the contract's operations.

Such code keeps the fiction in constants, and learns from TRAIN while it loads. To make it learn
from other notes, we run it again with a `build_note` that returns those notes.
"""

from __future__ import annotations

import io
import json
import sys
from contextlib import redirect_stdout
from typing import Any, Dict, List

from .cells import Cell, compile_cells, new_module, run
from .loading import folder_of

Names = Dict[str, Any]  # what a run of the code has defined
Note = Dict[str, Any]
Rows = List[List[str]]

# What the lessons call each procedure and system.
LESSON_FUNCTIONS = {
    "copy": "p_copy",
    "first": "p_first",
    "selector": "p_selector",
    "generator": "p_generator",
    "A": "system_phrase",
    "B": "system_token",
    "C": "system_narrow",
    "D": "system_all",
}
# The function that answers each operation, where its name is not the operation's own.
MEASURED = ("token_accuracy", "entity_scores", "document_accuracy", "marked_recall")
ANSWERED_BY = {"random_stream": "rng", "corpus": "build_note", **dict.fromkeys(MEASURED, "measure")}
LESSON_NAMES = {*LESSON_FUNCTIONS.values(), *ANSWERED_BY.values()}
LESSON_NAMES |= {"tokenize", "overlap", "spans", "content_ok"}
COLUMNS = ("length", "recall", "precision", "balanced", "bigram_balanced", "content")
METRICS = ("token", "entity", "document", "overlap")


class Labelled(BaseException):
    """Ends a run of the code as soon as it has given a note its gold labels."""


class Lesson:
    """A lesson's code, with a method for each operation. The methods take no `fiction`."""

    def __init__(self, name: str, cells: list[Cell], fiction: dict[str, Any]) -> None:
        self.name, self.statements = name, compile_cells(cells)
        self.train_size, self.held_out_size = fiction["train_size"], fiction["held_out_size"]
        self.reruns: dict[str, Names] = {}
        sys.path.insert(0, str(folder_of(name)))
        self.names = self.run()

    def run(self, **replacements: Any) -> Names:
        """Run the code from the top with some of its functions replaced, and return its names."""
        names = vars(new_module(self.name))
        with redirect_stdout(io.StringIO()):
            run(self.statements, names, **replacements)
        return names

    def own(self, name: str) -> Any:
        """Return what the lesson defines. If it does not, the operation is not implemented."""
        if name not in self.names:
            raise NotImplementedError(f"the lesson does not define {name}")
        return self.names[name]

    def rerun(self, train: list[Note], held_out: list[Note], **replacements: Any) -> Names:
        """Run the code on other notes. Where a list is empty, the lesson keeps its own notes.

        The code fixes the number of notes, so each list is repeated. That changes no rate or mean.
        """
        build_note, split = self.own("build_note"), self.train_size
        if split % (len(train) or 1) or self.held_out_size % (len(held_out) or 1):
            raise NotImplementedError("these notes do not fill the lesson's corpus evenly")

        def given_note(number: int) -> Any:
            notes, index = (train, number) if number < split else (held_out, number - split)
            return dict(notes[index % len(notes)]) if notes else build_note(number)

        try:
            names = self.run(build_note=given_note, **replacements)
            first_notes = [names["TRAIN"][0], names["HELD_OUT"][0]]
        except Exception:
            raise NotImplementedError("the lesson does not run on other notes") from None
        if bare(first_notes) != bare([given_note(0), given_note(split)]):
            raise NotImplementedError("the lesson does not take its notes from build_note")
        return names

    def trained_on(self, train: list[Note], held_out: list[Note]) -> Names:
        """Return the lesson's names once it has learned from these notes. Reruns are cached."""
        given = {"TRAIN": train, "HELD_OUT": held_out}
        if all(
            not notes or notes == bare(self.names.get(name, [])) for name, notes in given.items()
        ):
            return self.names
        key = json.dumps(given)
        if key not in self.reruns:
            self.reruns[key] = self.rerun(train, held_out)
        return self.reruns[key]

    def measured(self, metric: str, predicted: Rows, fallback: str = "", **given: Any) -> Any:
        """Return one score of `measure`, on notes that have the `given` kinds, tokens or gold."""
        measure, held_out = self.own("measure"), self.own("HELD_OUT")
        if not any(predicted) or any(len(values) != len(predicted) for values in given.values()):
            raise NotImplementedError("measure needs a token, and a prediction for each note")
        notes = [{"kind": "", "tokens": row, "gold": row, "answer": row} for row in predicted]
        for key, values in given.items():
            for note, value in zip(notes, values):
                note[key] = value
        saved_names, saved_notes = dict(self.names), list(held_out)
        try:
            self.names.update(MOST_COMMON_KIND=fallback, n=len(notes))
            held_out[:] = notes
            return named(METRICS, measure(lambda note: note["answer"]))[metric]
        finally:
            self.names.update(saved_names)
            held_out[:] = saved_notes

    def tokenize(self, text: str) -> Any:
        return self.own("tokenize")(text)

    def overlap(self, candidate: str, reference: str, n: int) -> Any:
        return named(("precision", "recall"), self.own("overlap")(candidate, reference, n))

    def random_stream(self, key: int, count: int) -> list[float]:
        draw = self.own("rng")(key)
        return [draw() * 2**32 for _ in range(count)]

    def spans(self, labels: list[str]) -> Any:
        return self.own("spans")(labels)

    def token_accuracy(self, gold: Rows, predicted: Rows) -> Any:
        return self.measured("token", predicted, gold=gold)

    def entity_scores(self, gold: Rows, predicted: Rows) -> Any:
        """`measure` gives only the balanced form (F1), so precision and recall are counted here."""
        wanted, found = (
            {(number, *span) for number, row in enumerate(rows) for span in self.spans(row)}
            for rows in (gold, predicted)
        )
        return {
            "precision": len(wanted & found) / max(1, len(found)),
            "recall": len(wanted & found) / max(1, len(wanted)),
            "balanced": self.measured("entity", predicted, gold=gold),
        }

    def document_accuracy(self, kinds: list[str], predicted: Rows, fallback: str) -> Any:
        return self.measured("document", predicted, fallback, kind=kinds)

    def marked_recall(self, tokens: Rows, gold: Rows, predicted: Rows) -> Any:
        return self.measured("overlap", predicted, tokens=tokens, gold=gold)

    def corpus(self) -> Any:
        if "TRAIN" in self.names and "HELD_OUT" in self.names:
            return {"train": bare(self.names["TRAIN"]), "held_out": bare(self.names["HELD_OUT"])}
        notes = bare(map(self.own("build_note"), range(self.train_size + self.held_out_size)))
        return {"train": notes[: self.train_size], "held_out": notes[self.train_size :]}

    def content_ok(self, candidate: str, kind: str) -> Any:
        answer = self.own("content_ok")(candidate, {"kind": kind})
        return bool(answer) if answer in (0, 1) else answer

    def summarize(self, procedure: str, train: list[Note], notes: Rows) -> Any:
        """Run a procedure or a system on notes that have no kind, summary or gold labels."""
        name = LESSON_FUNCTIONS.get(procedure, procedure)
        self.own(name)
        predict, answers = self.trained_on(train, [])[name], []
        for phrases in notes:
            note: Note = {"phrases": phrases, "text": ", ".join(phrases)}
            if "tokenize" in self.names:
                note["tokens"] = self.tokenize(note["text"])
            answers.append(predict(note))
        return answers

    def label_tokens(self, system: str, train: list[Note], notes: Rows) -> Any:
        return self.summarize(system, train, notes)

    def score_summaries(self, candidates: list[str], notes: list[Note]) -> Any:
        """Return the row of `p_copy` in the lesson's table, when that returns the candidates."""
        for name in ("RESULTS", "PROCEDURES", "p_copy"):
            self.own(name)

        def candidate_of(note: Note) -> Any:
            return note["candidate"]

        held_out = [{**note, "candidate": text} for note, text in zip(notes, candidates)]
        names = self.rerun([], held_out, p_copy=candidate_of)
        for entry in names["PROCEDURES"]:
            if candidate_of in entry and entry[0] in names["RESULTS"]:
                return named(COLUMNS, names["RESULTS"][entry[0]])
        raise NotImplementedError("RESULTS has no row for p_copy")

    def gold_labels(self, note: Note) -> Any:
        """Run the lesson on this one note, and return the gold labels that it gives the note."""
        self.own("build_note")
        if "gold" not in (self.own("TRAIN") or [{}])[0]:
            raise NotImplementedError("the lesson's notes have no gold labels")

        def only_note(number: int) -> Note:
            if "gold" in note:
                raise Labelled
            return note

        try:
            self.run(build_note=only_note)
        except (Labelled, Exception) as error:  # Later code need not cope with a one-note corpus.
            if "gold" not in note and not isinstance(error, ArithmeticError):
                raise
        if "gold" not in note:
            raise NotImplementedError("the lesson does not label the notes from build_note")
        return note["gold"]

    def baselines(self, train: list[Note], held_out: list[Note]) -> Any:
        """Return the table BASELINES, or else BASE_TOKEN, BASE_DOC and two calls of `measure`."""
        if "BASELINES" in self.names:
            table = self.trained_on(train, held_out)["BASELINES"]
            return named(METRICS, [row[-1] for row in table])
        for name in ("BASE_TOKEN", "BASE_DOC", "measure"):
            self.own(name)
        names = self.trained_on(train, held_out)
        return {
            "token": names["BASE_TOKEN"],
            "entity": names["measure"](lambda note: ["none"] * len(note["gold"]))[1],
            "document": names["BASE_DOC"],
            "overlap": names["measure"](lambda note: [note["kind"]] * len(note["gold"]))[3],
        }


def bare(notes: Any) -> list[Note]:
    """Return notes with only the keys that the contract gives them."""
    keys = "kind", "phrases", "text", "summary"
    return [{key: note[key] for key in keys if key in note} for note in notes]


def named(keys: tuple[str, ...], values: Any) -> Any:
    """Turn the tuple or array that a lesson returns into a dict. Leave the rest to be judged."""
    if hasattr(type(values), "tolist"):
        values = values.tolist()
    if isinstance(values, (tuple, list)) and len(values) == len(keys):
        return dict(zip(keys, values))
    return values
