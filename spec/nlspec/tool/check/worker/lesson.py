"""The adapter: code in the lessons' own style, offered as the contract's operations.

Such code keeps the fiction in constants, and learns from TRAIN as it is loaded. To have it learn
from other notes, it is run again with a `build_note` that hands it those.
"""

from __future__ import annotations

import hashlib
import io
import json
import sys
from contextlib import redirect_stdout
from typing import Any, Callable, Dict, List

from .loading import Code, folder_of
from .statements import run_statements, statements_of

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
ANSWERED_BY = {
    "random_stream": "rng",
    "corpus": "build_note",
    "token_accuracy": "measure",
    "entity_scores": "measure",
    "document_accuracy": "measure",
    "marked_recall": "measure",
}
LESSON_NAMES = {*LESSON_FUNCTIONS.values(), *ANSWERED_BY.values()}
LESSON_NAMES |= {"tokenize", "overlap", "spans", "content_ok"}
NOTE_KEYS = ("kind", "phrases", "text", "summary")
COLUMNS = ("length", "recall", "precision", "balanced", "bigram_balanced", "content")
METRICS = ("token", "entity", "document", "overlap")


def fingerprint_of(settings: Any) -> str:
    """Hash some JSON values, such as a fiction."""
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:16]


class Labelled(BaseException):
    """Ends a run as soon as the note in question has its gold labels."""


class Lesson:
    """A lesson's code, with a method for each operation.

    One that it lacks raises NotImplementedError.
    """

    def __init__(self, name: str, code: Code, fingerprint: str) -> None:
        self.name = name
        self.statements = statements_of(name, code)
        self.fingerprint = fingerprint  # of the fiction that it is written for
        self.reruns: dict[str, Names] = {}
        sys.path.insert(0, str(folder_of(name)))
        self.names = self.lesson_names = self.run({})

    def run(self, stand_ins: Names) -> Names:
        """Run the code from the top, and return its names."""
        with redirect_stdout(io.StringIO()):
            return vars(run_statements(self.name, self.statements, **stand_ins))

    def own(self, name: str) -> Any:
        """Return what the lesson defines under a name.

        Raise NotImplementedError if it defines none.
        """
        if name not in self.names:
            raise NotImplementedError(f"there is no {name}")
        return self.names[name]

    def require_published(self, fiction: Any) -> None:
        if fingerprint_of(fiction) != self.fingerprint:
            raise NotImplementedError("a lesson knows only the published fiction")

    def rerun(self, fiction: Any, train: list[Note], held_out: list[Note], **more: Any) -> Names:
        """Run the code again on other notes, and return its names.

        Either list may be empty, and the lesson then has its own notes there.

        The code fixes how many notes there are, so a list is repeated: that moves no rate or mean.
        """
        build_note, split = self.own("build_note"), fiction["train_size"]
        sizes = ((split, train), (fiction["held_out_size"], held_out))
        if any(notes and size % len(notes) for size, notes in sizes):
            raise NotImplementedError("these notes do not fill the lesson's corpus evenly")

        def given_note(number: int) -> Any:
            notes, index = (train, number) if number < split else (held_out, number - split)
            return dict(notes[index % len(notes)]) if notes else build_note(number)

        try:
            names = self.run({"build_note": given_note, **more})
            took = [names["TRAIN"][0], names["HELD_OUT"][0]]
        except Exception:
            raise NotImplementedError("the lesson does not run on other notes") from None
        if [bare(note) for note in took] != [bare(given_note(0)), bare(given_note(split))]:
            raise NotImplementedError("the lesson does not take its notes from build_note")
        return names

    def trained_on(self, fiction: Any, train: list[Note], held_out: list[Note]) -> Names:
        """Return the lesson's names once it has learned from these notes. Reruns are remembered."""
        given = {"TRAIN": train, "HELD_OUT": held_out}
        if all(not notes or notes == self.own_notes(name) for name, notes in given.items()):
            return self.names
        key = json.dumps(given)
        if key not in self.reruns:
            self.reruns[key] = self.rerun(fiction, train, held_out)
        return self.reruns[key]

    def own_notes(self, name: str) -> list[Note]:
        """Return the notes that the lesson keeps under a name, in the contract's form."""
        return [bare(note) for note in self.names.get(name, [])]

    # What does not depend on the fiction

    def tokenize(self, text: str) -> Any:
        return self.own("tokenize")(text)

    def overlap(self, candidate: str, reference: str, n: int) -> Any:
        return named(("precision", "recall"), self.own("overlap")(candidate, reference, n))

    def random_stream(self, key: int, count: int) -> list[float]:
        draw = self.own("rng")(key)
        return [draw() * 2**32 for _ in range(count)]

    def spans(self, labels: list[str]) -> Any:
        return self.own("spans")(labels)

    def measured(self, metric: str, predicted: Rows, fallback: str = "", **given: Any) -> Any:
        """Return one score of the lesson's `measure`, on notes with the `given` kinds, tokens or
        gold.
        """
        measure, held_out = self.own("measure"), self.own("HELD_OUT")
        if not any(predicted):
            raise NotImplementedError("measure gives all four scores at once, so it needs a token")
        notes = [{"kind": "", "tokens": row, "gold": row, "answer": row} for row in predicted]
        for key, values in given.items():
            if len(values) != len(notes):
                raise NotImplementedError("a lesson's notes cannot fail to pair up")
            for note, value in zip(notes, values):
                note[key] = value
        changes = {"MOST_COMMON_KIND": fallback, "n": len(notes)}
        saved_names, saved_notes = dict(self.names), list(held_out)
        try:
            self.names.update(changes)
            held_out[:] = notes
            scores = named(METRICS, measure(lambda note: note["answer"]))
        finally:
            self.names.update(saved_names)
            held_out[:] = saved_notes
        return scores[metric]

    def token_accuracy(self, gold: Rows, predicted: Rows) -> Any:
        return self.measured("token", predicted, gold=gold)

    def entity_scores(self, gold: Rows, predicted: Rows) -> Any:
        """Score spans.

        `measure` gives only the balanced form, so its two sides are counted here.
        """
        wanted, found = (
            {(number, *span) for number, row in enumerate(rows) for span in self.spans(row)}
            for rows in (gold, predicted)
        )
        hits = len(wanted & found)
        return {
            "precision": hits / max(1, len(found)),
            "recall": hits / max(1, len(wanted)),
            "balanced": self.measured("entity", predicted, gold=gold),
        }

    def document_accuracy(self, kinds: list[str], predicted: Rows, fallback: str) -> Any:
        return self.measured("document", predicted, fallback, kind=kinds)

    def marked_recall(self, tokens: Rows, gold: Rows, predicted: Rows) -> Any:
        return self.measured("overlap", predicted, tokens=tokens, gold=gold)

    # What does

    def corpus(self, fiction: Any) -> Any:
        self.require_published(fiction)
        if "TRAIN" in self.names and "HELD_OUT" in self.names:
            return {"train": self.own_notes("TRAIN"), "held_out": self.own_notes("HELD_OUT")}
        split, build_note = fiction["train_size"], self.own("build_note")
        notes = [bare(build_note(number)) for number in range(split + fiction["held_out_size"])]
        return {"train": notes[:split], "held_out": notes[split:]}

    def content_ok(self, fiction: Any, candidate: str, kind: str) -> Any:
        self.require_published(fiction)
        answer = self.own("content_ok")(candidate, {"kind": kind})
        return bool(answer) if answer in (0, 1) else answer

    def predictions(self, fiction: Any, predictor: str, train: list[Note], notes: Rows) -> Any:
        """Run a procedure or a system on blind notes, which have no kind, summary or gold."""
        self.require_published(fiction)
        name = LESSON_FUNCTIONS.get(predictor, predictor)
        self.own(name)
        predict = self.trained_on(fiction, train, [])[name]
        answers = []
        for phrases in notes:
            note: Note = {"phrases": phrases, "text": ", ".join(phrases)}
            if "tokenize" in self.names:
                note["tokens"] = self.tokenize(note["text"])
            answers.append(predict(note))
        return answers

    def summarize(self, fiction: Any, procedure: str, train: list[Note], notes: Rows) -> Any:
        return self.predictions(fiction, procedure, train, notes)

    def label_tokens(self, fiction: Any, system: str, train: list[Note], notes: Rows) -> Any:
        return self.predictions(fiction, system, train, notes)

    def score_summaries(self, fiction: Any, candidates: list[str], notes: list[Note]) -> Any:
        """Return the copy's row of the lesson's table, with the candidates as its answers."""
        self.require_published(fiction)
        for name in ("RESULTS", "PROCEDURES", "p_copy"):
            self.own(name)

        def given(note: Note) -> Any:
            return note["candidate"]

        held_out = [{**note, "candidate": text} for note, text in zip(notes, candidates)]
        names = self.rerun(fiction, [], held_out, p_copy=given)
        titles = [entry[0] for entry in names["PROCEDURES"] if given in entry]
        if not titles or titles[0] not in names["RESULTS"]:
            raise NotImplementedError("RESULTS has no row for p_copy")
        return named(COLUMNS, names["RESULTS"][titles[0]])

    def gold_labels(self, fiction: Any, note: Note) -> Any:
        """Run the lesson on this one note, and return the gold labels that it gives it."""
        self.require_published(fiction)
        self.own("build_note")
        if "gold" not in (self.own("TRAIN") or [{}])[0]:
            raise NotImplementedError("the lesson's notes have no gold labels")

        def only_note(number: int) -> Note:
            if "gold" in note:
                raise Labelled
            return note

        try:
            self.run({"build_note": only_note})
        except (Labelled, ArithmeticError):
            pass
        except Exception:
            if "gold" not in note:  # later code need not cope with a corpus of one note
                raise
        if "gold" not in note:
            raise NotImplementedError("the lesson does not label what build_note gives it")
        return note["gold"]

    def baselines(self, fiction: Any, train: list[Note], held_out: list[Note]) -> Any:
        """Return the lesson's own baselines for these notes."""
        self.require_published(fiction)
        if "BASELINES" in self.names:
            table = self.trained_on(fiction, train, held_out)["BASELINES"]
            return named(METRICS, [row[-1] for row in table])
        for name in ("BASE_TOKEN", "BASE_DOC", "measure"):
            self.own(name)
        names = self.trained_on(fiction, train, held_out)
        measure: Callable[..., Any] = names["measure"]
        return {
            "token": names["BASE_TOKEN"],
            "entity": measure(lambda note: ["none"] * len(note["gold"]))[1],
            "document": names["BASE_DOC"],
            "overlap": measure(lambda note: [note["kind"]] * len(note["gold"]))[3],
        }


def bare(note: Note) -> Note:
    """Keep only the keys that the contract gives a note."""
    return {key: note[key] for key in NOTE_KEYS if key in note}


def named(keys: tuple[str, ...], values: Any) -> Any:
    """Turn a tuple, with which the lessons answer, into an object.

    Leave anything else to be judged.
    """
    if hasattr(type(values), "tolist"):  # a numpy array
        values = values.tolist()
    if isinstance(values, (tuple, list)) and len(values) == len(keys):
        return dict(zip(keys, values))
    return values
