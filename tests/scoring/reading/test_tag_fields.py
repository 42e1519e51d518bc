"""Which column or field has the tags."""

import pytest

from nlspec.scoring import score_labels

from ..helpers import json_lines
from .helpers import error_of, labels, only_system, saved

FIELDS = {
    "id": "1 2 3 4",
    "word": "Anna met Blue Hill",
    "pos": "NNP VBD NNP NNP",
    "chunk": "B-NP B-VP B-NP I-NP",
    "gold": "B-PER O B-LOC I-LOC",
    "mine": "B-PER O B-LOC O",  # its entity score is 1/2
    "idle": "O O O O",
    "inner": "O O O B-LOC",
    "ids": "1 0 3 0",
    "confidence": "0.9 0.8 0.7 0.9",
}


def columns(names, header=""):
    """Write two equal sentences in the columns that are named."""
    rows = zip(*(FIELDS[name].split() for name in names.split()), strict=True)
    block = "".join(" ".join(row) + "\n" for row in rows)
    return f"{header}\n{block}\n{block}"


def records(**fields):
    """Write two equal sentences, with each of FIELDS under the key that it is given."""
    return json_lines({key: FIELDS[name].split() for key, name in fields.items()}) * 2


def name_for(text, stem):
    return f"{stem}.jsonl" if text.startswith("{") else stem


GOLD, MINE = columns("word gold"), columns("word mine")


@pytest.mark.parametrize(
    "gold",
    [
        columns("word pos chunk gold"),
        columns("word gold pos"),
        columns("word mine gold inner", "word predicted gold inner"),
        records(tokens="word", pos="pos", chunk_tags="chunk", ner_tags="gold", inner="inner"),
    ],
    ids=range(4),
)
def test_gold_with_one_field_of_tags(gold):
    assert labels(gold, MINE, f"{name_for(gold, 'gold')} mine")["entity"] == 1 / 2


@pytest.mark.parametrize(
    ("system", "entity"),
    [
        (columns("word pos chunk mine"), 1 / 2),
        (columns("word pos chunk idle"), 0),
        (columns("word gold mine"), 1 / 2),
        (columns("word gold mine confidence"), 1 / 2),
        (columns("word pos chunk gold confidence"), 1),
        (columns("word mine gold", "token prediction label"), 1 / 2),
        (records(tags="gold", pred_tags="mine", pred_ids="ids"), 1 / 2),
        (records(model_output="mine", ner="gold"), 1 / 2),
    ],
    ids=range(8),
)
def test_a_system_with_one_field_of_predictions(system, entity):
    assert labels(GOLD, system, f"gold {name_for(system, 'mine')}")["entity"] == entity


@pytest.mark.parametrize(
    ("system", "field"),
    [
        (columns("word mine inner"), "2"),
        (columns("word mine gold"), "2"),
        (columns("word inner mine", "word inner outer"), "outer"),
        (records(labels="mine", ner_tags="gold"), "labels"),
        (records(pred_a="mine", pred_b="inner"), "pred_a"),
    ],
    ids=range(5),
)
def test_of_two_fields_the_user_must_name_one_and_the_error_shows_how(system, field):
    name = name_for(system, "mine")
    assert f"\n  {name}:{field}  B-PER O B-LOC O" in error_of(labels, GOLD, system, f"gold {name}")
    assert labels(GOLD, system, f"gold {name}:{field}")["entity"] == 1 / 2


def test_that_holds_for_gold_too():
    gold = columns("id word gold inner")
    assert "\n  gold:3  B-PER O B-LOC I-LOC" in error_of(labels, gold, MINE)
    assert labels(gold, MINE, "gold:3 mine")["entity"] == 1 / 2


@pytest.mark.parametrize(
    "system",
    [
        columns("word gold ids"),
        columns("word ids gold"),
        columns("word gold mine").replace("Hill I-LOC O", "Hill I-LOC [SEP]"),
        records(tags="gold", predictions="ids"),
        records(tags="gold", ours="ids"),
        columns("word pos"),
        columns("word"),
    ],
    ids=range(7),
)
def test_no_other_column_is_scored_in_place_of_a_prediction_that_is_not_tags(system):
    assert error_of(labels, GOLD, system, f"gold {name_for(system, 'mine')}").startswith("mine")


@pytest.mark.parametrize(
    "text",
    [
        columns("word pos chunk gold mine"),
        columns("gold mine"),
        columns("word gold mine confidence"),
        columns("word mine gold", "word predicted gold"),
        records(tokens="word", predicted="mine", tags="gold"),
    ],
    ids=range(5),
)
def test_one_file_may_have_gold_and_the_prediction(text):
    assert only_system(score_labels(saved(name_for(text, "both"), text)))["entity"] == 1 / 2


@pytest.mark.parametrize("names", ["word pos chunk gold", "word gold inner mine"])
def test_one_file_must_have_two_fields_of_tags(names):
    assert error_of(score_labels, saved("both", columns(names))).startswith("both")


def test_a_field_that_is_named_must_exist():
    assert "has no single field 'ner'. Name the one" in error_of(labels, GOLD, MINE, "g m:ner")


def test_a_sentence_on_each_line_needs_its_layout():
    lines = "B-PER O B-LOC O\n" * 2
    assert error_of(labels, GOLD, lines).startswith("gold:")
    assert "--layout sentences" in error_of(labels, GOLD, lines + "O\n")
    assert labels(GOLD, lines, layout="sentences")["entity"] == 1 / 2


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"tokens": ["Anna"], "tags": ["O"] * 4}, "has unequal numbers of tokens and tags"),
        ({"tags": ["O", "O", "O", None]}, "has no list of tags or spans in tags"),
        ({"tag": ["O"] * 4}, "has no list of tags or spans in tags"),
    ],
)
def test_a_damaged_record_is_rejected(record, message):
    system = json_lines({"tokens": FIELDS["word"].split(), "tags": ["O"] * 4}, record)
    assert f"mine.jsonl:2 {message}" in error_of(labels, GOLD, system, "gold mine.jsonl:tags")
