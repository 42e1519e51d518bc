"""Which column or field is scored. One sensible reading needs no flag, and two are refused."""

import json

import pytest

from tests.helpers import save

from .helpers import refusal, score

FIELDS = {
    "id": "1 2 3 4",
    "word": "Anna met Blue Hill",
    "pos": "NNP VBD NNP NNP",
    "chunk": "B-NP B-VP B-NP I-NP",
    "gold": "B-PER O B-LOC I-LOC",
    "mine": "B-PER O B-LOC O",  # its entity score is 1/2
    "inner": "O O O B-LOC",
    "ids": "1 0 3 0",
    "chance": "0.9 0.8 0.7 0.9",
    "blank": "_ _ _ _",
}


def columns(names, header=""):
    """Two equal sentences, in the columns that are named."""
    rows = zip(*(FIELDS[name].split() for name in names.split()), strict=True)
    block = "".join("\t".join(row) + "\n" for row in rows)
    return (header and header.replace(" ", "\t") + "\n") + f"{block}\n{block}"


def records(**fields):
    """Two equal sentences, with each of FIELDS under the key that it is given."""
    record = {key: FIELDS[name].split() for key, name in fields.items()}
    record |= {key: list(map(int, record[key])) for key in fields if fields[key] == "ids"}
    return (json.dumps(record) + "\n") * 2


def conllu(names, declared):
    comment = f"# global.columns = {declared}\n# text = Anna met Blue Hill\n"
    multiword = "\t".join(["1-2", "Annamet", *"_" * (len(names.split()) - 2)])
    return f"{comment}{multiword}\n{columns(names)}"


GOLD, MINE = columns("word gold"), columns("word mine")


def entity(folder, gold, system, *arguments):
    save(folder / "gold", gold)
    save(folder / "mine", system)
    done = score(folder, "labels", *(arguments or ["gold", "mine"]))
    assert done.returncode == 0, done.text
    [scores] = done.result["systems"].values()
    return scores["entity"]


@pytest.mark.parametrize(
    "gold",
    [
        columns("word pos chunk gold"),
        columns("word gold gold"),
        columns("word gold chance", "word label confidence"),
        columns("word mine gold inner", "word predicted gold inner"),
        conllu("id word gold blank", "ID FORM WIKI:NE MISC"),
        records(tokens="word", pos="pos", chunk_tags="chunk", ner_tags="gold", inner="inner"),
        records(words="word", entities="gold"),
    ],
    ids=range(7),
)
def test_gold_with_one_sensible_reading(tmp_path, gold):
    assert entity(tmp_path, gold, MINE) == 1 / 2


@pytest.mark.parametrize(
    "system",
    [
        columns("word pos chunk mine"),
        columns("word gold mine"),
        columns("id word pos chunk gold mine"),
        columns("gold mine"),
        columns("word mine chance"),
        columns("mine word"),
        columns("word mine gold", "token prediction label"),
        columns("word mine chance", "word tag confidence"),
        conllu("id word mine blank", "ID FORM NER MISC"),
        conllu("id word blank gold mine", "ID FORM MISC NER"),
        records(tags="gold", pred_tags="mine", pred_ids="ids"),
        records(model_output="mine", ner="gold"),
        records(tokens="word", chunk_tags="chunk", ner_tags="mine"),
    ],
    ids=range(13),
)
def test_a_system_with_one_sensible_reading(tmp_path, system):
    assert entity(tmp_path, GOLD, system) == 1 / 2


def test_in_conllu_plus_a_system_that_marks_nothing_gets_nothing(tmp_path):
    gold, system = (conllu(f"id word {x} pos", "ID FORM NER MISC") for x in ("gold", "blank"))
    assert entity(tmp_path, gold, system) == 0


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (columns("word mine inner"), "2", "3"),
        (columns("word mine gold"), "2", "3"),
        (columns("word inner mine"), "3", "2"),
        (columns("word mine pos"), "2", "3"),
        (columns("word mine inner", "word outer inner"), "outer", "inner"),
        (conllu("id word mine inner", "ID FORM A:NE B:NE"), "A:NE", "B:NE"),
        (records(labels="mine", ner_tags="gold"), "labels", "ner_tags"),
        (records(ner="mine", gold="gold"), "ner", "gold"),
        (records(tags="gold", ours="mine"), "ours", "tags"),
        (records(pred_a="mine", pred_b="inner"), "pred_a", "pred_b"),
    ],
    ids=range(10),
)
def test_a_system_with_two_readings_is_refused_until_one_is_named(tmp_path, text, right, wrong):
    assert entity(tmp_path, GOLD, text, "gold", f"mine:{right}") == 1 / 2
    said = refusal(tmp_path, "labels", "gold", "mine")
    assert "two readings" in said and f"\n  mine:{right}  " in said and f"\n  mine:{wrong}" in said


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (columns("id word gold inner"), "3"),
        (columns("word gold pos"), "2"),
        (records(tags="inner", ner_tags="gold"), "ner_tags"),
    ],
    ids=range(3),
)
def test_so_is_gold(tmp_path, text, right):
    assert entity(tmp_path, text, MINE, f"gold:{right}", "mine") == 1 / 2
    assert f"\n  gold:{right}  B-PER O B-LOC I-LOC" in refusal(tmp_path, "labels", "gold", "mine")


@pytest.mark.parametrize(
    ("system", "said"),
    [
        (records(tags="gold", predictions="ids"), "tag ids"),
        (records(tags="gold", predictions="ids"), "Its fields are: tags, predictions."),
        (records(tags="gold", ours="ids"), "tags is a copy of gold"),
        ('{"tags": ["B-PER", "O", "B-LOC", "I-LOC"], "spans": [[0, 1]]}\n' * 2, "a copy of gold"),
        (columns("word ids gold"), "3 is a copy of gold"),
        (columns("word gold chance"), "2 is a copy of gold"),
        (columns("word mine blank"), "its last column does not look like tags"),
        (columns("word pos"), "nothing in it looks like tags"),
        (columns("word"), "nothing in it looks like tags"),
        (columns("word gold ids"), "its last column does not look like tags"),
        (columns("word chance"), "nothing in it looks like tags"),
        (columns("word pos blank"), "nothing in it looks like tags"),
    ],
    ids=range(12),
)
def test_gold_is_never_scored_for_a_prediction_that_is_not_tags(tmp_path, system, said):
    save(tmp_path / "gold", GOLD)
    save(tmp_path / "mine", system)
    assert said in refusal(tmp_path, "labels", "gold", "mine")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (columns("word pos chunk gold mine"), "gold"),
        (columns("gold mine"), "gold"),
        (columns("word gold mine chance"), "gold"),
        (columns("word gold chance mine"), "gold"),
        (columns("word mine gold", "word predicted gold"), "gold"),
        (columns("word gold inner mine"), "gold:2"),
        (records(tokens="word", predicted="mine", tags="gold"), "gold"),
    ],
    ids=range(7),
)
def test_one_file_with_gold_and_the_prediction(tmp_path, text, name):
    assert entity(tmp_path, text, "", name) == 1 / 2


@pytest.mark.parametrize(
    ("names", "said"),
    [("word pos chunk gold", "only one column"), ("word gold inner mine", "more than two columns")],
)
def test_one_file_that_is_not_in_conllevals_layout(tmp_path, names, said):
    save(tmp_path / "both", columns(names))
    assert said in refusal(tmp_path, "labels", "both")


def test_a_number_picks_a_field_of_a_record_too(tmp_path):
    assert entity(tmp_path, GOLD, records(a="gold", b="mine"), "gold", "mine:2") == 1 / 2
    pair = json.dumps([FIELDS["word"].split(), FIELDS["mine"].split()]) + "\n"
    assert entity(tmp_path, GOLD, pair * 2, "gold", "mine:2") == 1 / 2


def test_lines_of_equally_many_tags_need_their_layout(tmp_path):
    gold, system = (f"{FIELDS[name]}\n" * 2 for name in ("gold", "mine"))
    assert entity(tmp_path, GOLD, system) == 1 / 2  # which gold's sentences decide
    assert entity(tmp_path, gold, MINE, "gold", "mine", "--layout=sentences") == 1 / 2
    assert "give --layout sentences" in refusal(tmp_path, "labels", "gold", "mine")


def test_quotes_are_tokens_in_a_file_with_tabs(tmp_path):
    for name, text in {"gold.tsv": GOLD, "mine.tsv": MINE}.items():
        save(tmp_path / name, text.replace("Anna", '"').replace("Hill", '"'))
    assert score(tmp_path, "labels", "gold.tsv", "mine.tsv").result["size"]["tokens"] == 8


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    save(
        tmp_path / "gold.csv", "sep=;\nSentence #;Word;Tag;\n1;New;B-x;\n;;;\n;York;I-x;\n2;is;O;\n"
    )
    size = score(tmp_path, "labels", "gold.csv", "gold.csv").result["size"]
    assert (size["sentences"], size["spans"]) == (2, 1)
