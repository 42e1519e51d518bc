"""The laws alone reject stubs, and the bugs that their names promise to catch."""

from collections import Counter
from types import SimpleNamespace

import pytest

import nlref
from nlref.text import ngrams
from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.implementations.module import Module
from nlspec.tool.check.laws import law_checks
from nlspec.tool.check.options import Options
from nlspec.tool.check.replies import WRONG_ANSWER
from tests.measures import failure_of


def constant(value):
    return lambda **arguments: value


def scores(operation, value):
    return constant(dict.fromkeys(OPERATIONS[operation].answer.fields, value))


def one_note_repeated(fiction):
    kind = fiction["kinds"][0]
    phrase = kind["phrases"][0]
    note = {"kind": kind["name"], "phrases": [phrase], "text": phrase, "summary": phrase}
    return {"train": [note] * fiction["train_size"], "held_out": [note] * fiction["held_out_size"]}


def row_of(label, phrases):
    return [label] * len(" ".join(phrases).split())


NUMBERS = [constant(0), constant(0.5), constant(1)]
STUBS = {
    "tokenize": [constant([]), lambda text: text.split(), lambda text: [text]],
    "overlap": [scores("overlap", value) for value in (0, 0.5, 1)],
    "balanced": [*NUMBERS, lambda precision, recall: (precision + recall) / 2],
    "random_stream": [
        constant([]),
        lambda key, count: [0] * count,
        lambda key, count: [key] * count,
    ],
    "corpus": [constant({"train": [], "held_out": []}), one_note_repeated],
    "content_ok": [constant(True), constant(False)],
    "summarize": [
        constant([]),
        lambda notes, **_: [""] * len(notes),
        lambda notes, **_: [phrases[0] for phrases in notes],
        lambda notes, **_: [", ".join(phrases) for phrases in notes],
    ],
    "score_summaries": [scores("score_summaries", value) for value in (0, 0.5, 1)],
    "gold_labels": [
        constant([]),
        lambda note, **_: row_of("none", note["phrases"]),
        lambda note, **_: row_of(note["kind"], note["phrases"]),
    ],
    "label_tokens": [
        constant([]),
        lambda notes, **_: [row_of("none", phrases) for phrases in notes],
        lambda notes, train, **_: [row_of(train[0]["kind"], phrases) for phrases in notes],
    ],
    "spans": [constant([]), lambda labels: [[i, i, label] for i, label in enumerate(labels)]],
    "token_accuracy": NUMBERS,
    "entity_scores": [scores("entity_scores", value) for value in (0, 0.5, 1)],
    "document_kind": [constant("x"), lambda labels, fallback: fallback],
    "document_accuracy": NUMBERS,
    "marked_recall": NUMBERS,
    "baselines": [
        *(scores("baselines", value) for value in (0, 1)),
        constant({"token": 0.5, "entity": 0, "document": 0.5, "overlap": 1}),
    ],
}


def breaks(law, **functions):
    """Tell whether a law fails on a well-formed answer, with the reference for all else."""
    right = {name: getattr(nlref, name) for name in OPERATIONS}
    failure = failure_of(Module(Options(SimpleNamespace(**right | functions))), law)
    return bool(failure) and failure.problem == WRONG_ANSWER


def law_named(name):
    [law] = [law for law in law_checks() if law.name == name]
    return law


@pytest.mark.parametrize("operation", OPERATIONS)
def test_the_laws_alone_reject_each_stub(operation):
    laws = [law for law in law_checks() if law.operation == operation]
    assert (
        STUBS[operation]
        and [
            number
            for number, stub in enumerate(STUBS[operation])
            if not any(breaks(law, **{operation: stub}) for law in laws)
        ]
        == []
    )


def overlap_with(count_matches):
    def overlap(candidate, reference, n):
        found, wanted = (ngrams(nlref.tokenize(text), n) for text in (candidate, reference))
        matches = count_matches(found, wanted)
        return {"precision": matches / (len(found) or 1), "recall": matches / (len(wanted) or 1)}

    return overlap


def clipped_by_the_commonest(found, wanted):
    limit = max(Counter(wanted).values(), default=0)
    return min(sum(min(found.count(gram), limit) for gram in set(wanted)), len(wanted))


@pytest.mark.parametrize(
    "count_matches",
    [
        lambda found, wanted: min(len(found), len(wanted)),
        lambda found, wanted: min(sum(gram in wanted for gram in found), len(wanted)),
        clipped_by_the_commonest,
    ],
    ids=["the shorter length", "unclipped but capped", "one limit for all"],
)
def test_clipping_never_overcounts_bounds_each_ngram(count_matches):
    assert breaks(law_named("clipping-never-overcounts"), overlap=overlap_with(count_matches))


def swapping(operation, parameter, one, other):
    """Make one procedure or system answer as another does."""

    def wrong(**arguments):
        choice = other if arguments[parameter] == one else arguments[parameter]
        return getattr(nlref, operation)(**arguments | {parameter: choice})

    return {operation: wrong}


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("copy-recall-is-one", ("summarize", "procedure", "copy", "first")),
        ("filler-is-free", ("summarize", "procedure", "copy", "first")),
        ("first-phrase-has-precision-one", ("summarize", "procedure", "first", "copy")),
        ("the-selector-keeps-a-subsequence", ("summarize", "procedure", "selector", "generator")),
        ("overlap-of-c-is-recall-of-first-phrase", ("summarize", "procedure", "first", "copy")),
        ("overlap-of-c-is-recall-of-first-phrase", ("label_tokens", "system", "C", "D")),
        ("c-gets-one-on-documents", ("label_tokens", "system", "C", "A")),
        ("d-gets-one-on-overlap", ("label_tokens", "system", "D", "C")),
    ],
    ids=lambda value: value if isinstance(value, str) else value[2],
)
def test_a_law_calls_the_procedure_or_system_that_it_names(name, wrong):
    assert breaks(law_named(name), **swapping(*wrong))
