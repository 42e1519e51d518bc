"""Which column or field has the tags."""

from nlspec.scoring import score_labels

from ..helpers import error_of, json_lines, labels, only_system, saved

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


def score(gold, system, gold_field="", field=""):
    """Return the entity score. Each file gets the suffix that its text needs."""
    suffixes = [".jsonl" if text.startswith("{") else "" for text in (gold, system)]
    return labels(gold, system, f"gold{suffixes[0]}{gold_field} mine{suffixes[1]}{field}")["entity"]


GOLD, MINE = columns("word gold"), columns("word mine")
CLEAR_GOLD = [
    columns("word pos chunk gold"),
    columns("word gold pos"),
    columns("word mine gold inner", "word predicted gold inner"),
    records(tokens="word", pos="pos", chunk_tags="chunk", ner_tags="gold", inner="inner"),
]
CLEAR_SYSTEMS = {  # with their entity scores
    columns("word pos chunk mine"): 1 / 2,
    columns("word pos chunk idle"): 0,
    columns("word gold mine confidence"): 1 / 2,
    columns("word pos chunk gold confidence"): 1,
    columns("word mine gold", "token prediction label"): 1 / 2,
    records(tags="gold", pred_tags="mine", pred_ids="ids"): 1 / 2,
    records(model_output="mine", ner="gold"): 1 / 2,
}
UNCLEAR_SYSTEMS = {  # with the fields that were meant
    columns("word mine inner"): ":2",
    columns("word mine gold"): ":2",
    columns("word inner mine", "word inner outer"): ":outer",
    records(labels="mine", ner_tags="gold"): ":labels",
    records(pred_a="mine", pred_b="inner"): ":pred_a",
}
BAD_SYSTEMS = {
    columns("word gold ids"): "mine has a copy of gold",
    columns("word ids gold"): "mine has a copy of gold",
    columns("word gold mine").replace("I-LOC O", "I-LOC [SEP]"): "mine has a copy of gold",
    records(tags="gold", ours="ids"): "mine.jsonl has a copy of gold",
    records(tags="gold", predictions="ids"): "mine.jsonl:1: '1' is not a tag",
    columns("word pos"): "mine",
    columns("word"): "mine",
    json_lines({"tokens": ["a"], "tags": ["O"] * 4}) * 2: "mine.jsonl:1 has unequal numbers",
    json_lines({"tags": ["O"] * 4}, {"tags": [None]}): "mine.jsonl:2 has no list of tags",
}
BOTH = [
    columns("word pos chunk gold mine"),
    columns("gold mine"),
    columns("word gold mine confidence"),
    columns("word mine gold", "word predicted gold"),
]


def test_a_clear_field_need_not_be_named():
    for gold in CLEAR_GOLD:
        assert score(gold, MINE) == 1 / 2, gold
    for system, entity in CLEAR_SYSTEMS.items():
        assert score(GOLD, system) == entity, system


def test_of_two_fields_the_user_must_name_one_and_the_error_shows_how():
    for system, field in UNCLEAR_SYSTEMS.items():
        assert f"{field}  B-PER O B-LOC O" in error_of(score, GOLD, system)
        assert score(GOLD, system, field=field) == 1 / 2
    assert "\n  gold:3  B-PER O B-LOC I-LOC" in error_of(score, columns("id word gold inner"), MINE)
    assert score(columns("id word gold inner"), MINE, ":3") == 1 / 2
    assert "mine has no field 'ner'" in error_of(score, GOLD, MINE, field=":ner")


def test_no_other_column_is_scored_in_place_of_a_bad_prediction():
    for system, message in BAD_SYSTEMS.items():
        assert error_of(score, GOLD, system).startswith(message), system


def test_a_file_that_is_given_alone_must_have_two_fields_of_tags():
    for text in BOTH:
        assert only_system(score_labels(saved("both", text)))["entity"] == 1 / 2, text
    for names in "word pos chunk gold", "word gold inner mine":
        assert error_of(score_labels, saved("both", columns(names))).startswith("both")


def test_a_sentence_on_each_line_needs_its_layout():
    lines = "B-PER O B-LOC O\n" * 2
    assert "(read as CoNLL)" in error_of(labels, GOLD, lines)
    assert "--layout sentences" in error_of(labels, GOLD, lines + "O\n")
    assert labels(GOLD, lines, layout="sentences")["entity"] == 1 / 2
