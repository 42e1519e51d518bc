"""Spans by offset, in the forms that annotation tools and pipelines write."""

import json
import re
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlspec.scoring import score_labels
from tests.helpers import handed, save

from .helpers import json_lines, mine, refusal, score, seeded

pytestmark = pytest.mark.usefixtures("few_resamples")

TEXTS = ["Mira Holt saw Bergen.", "Nothing here", "Ola left Oslo's port"]
GOLD = [[(0, 9, "PER"), (14, 20, "LOC")], [], [(0, 3, "PER"), (9, 13, "LOC")]]
MINE = [[(0, 9, "PER"), (14, 21, "LOC")], [], [(0, 3, "PER")]]  # with Bergen's full stop
ENTITY = 2 * 2 / (4 + 3)


def objects(spans, start="start", end="end", label="label"):
    return [{start: a, end: b, label: kind} for a, b, kind in spans]


def tokens(text):
    return [{"start": x.start(), "end": x.end()} for x in re.finditer(r"\w+|\S", text)]


def prodigy(text, spans):
    own = [token | {"text": text[token["start"] : token["end"]]} for token in tokens(text)]
    record = {"text": text, "_input_hash": len(text), "tokens": own, "answer": "accept"}
    return record | ({"spans": objects(spans)} if spans or text == TEXTS[0] else {})


def pipeline(text, spans):
    found = objects(spans, label="entity_group")
    return [x | {"score": 0.9, "word": text[x["start"] : x["end"]].lower()} for x in found]


FORMS = {
    "doccano": lambda text, spans: {"text": text, "label": spans, "Comments": []},
    "doccano with relations": lambda text, spans: {
        "text": text,
        "entities": objects(spans, "start_offset", "end_offset"),
        "relations": [],
    },
    "Prodigy": prodigy,
    "spaCy's documents": lambda text, spans: {
        "text": text,
        "ents": objects(spans),
        "sents": [{"start": 0, "end": len(text)}],
        "tokens": tokens(text),
    },
    "spaCy's training data": lambda text, spans: [text, {"entities": spans}],
    "a pipeline": lambda text, spans: {"text": text, "entities": pipeline(text, spans)},
}


def records(spans, form="doccano", texts=TEXTS):
    return [FORMS[form](text, own) for text, own in zip(texts, spans, strict=True)]


def saved(path, records):
    return save(path, json_lines(*records))


@pytest.mark.parametrize("theirs", FORMS)
@pytest.mark.parametrize("golds", FORMS)
def test_gold_and_a_system_may_each_have_any_form(tmp_path, golds, theirs, warned):
    gold = saved(tmp_path / "gold.jsonl", records(GOLD, golds))
    system = save(tmp_path / "mine.json", json.dumps(records(MINE, theirs), indent=1))
    idle = saved(tmp_path / "idle.jsonl", records([[]] * 3, theirs))
    result = score_labels(gold, [system, idle])
    assert [row["entity"] for row in result["systems"].values()] == pytest.approx([ENTITY, 0])
    assert "|spans:offsets|" in result["signature"] and warned() == ""


def test_a_pipelines_own_lists_are_taken_to_be_in_golds_texts(warned):
    assert mine(records(GOLD), list(map(pipeline, TEXTS, MINE)))["entity"] == pytest.approx(ENTITY)
    assert "mine has no texts" in warned()


def test_one_file_may_have_gold_and_the_prediction(tmp_path):
    both = [own | {"predicted": spans} for own, spans in zip(records(GOLD), MINE, strict=True)]
    [scores] = score_labels(saved(tmp_path / "both.jsonl", both))["systems"].values()
    assert scores["entity"] == pytest.approx(ENTITY)


def test_a_copy_of_gold_is_not_scored_beside_other_spans():
    both = [own | {"ours": []} for own in records(GOLD)]
    with pytest.raises(ValueError, match="two readings"):
        mine(records(GOLD), both)


def test_nor_are_empty_lists_beside_groups_of_spans():
    system = [{"text": a, "ents": [], "spans": {"sc": b}} for a, b in zip(TEXTS, MINE, strict=True)]
    with pytest.raises(ValueError, match="ents has no spans, and the prediction may be in spans"):
        mine(records(GOLD), system)


def test_records_with_ids_may_come_in_any_order():
    gold, system = ([x | {"id": n} for n, x in enumerate(records(own))] for own in (GOLD, MINE))
    assert mine(gold, system[::-1]) == mine(gold, system)


@pytest.mark.parametrize(
    ("own", "count", "right"),
    [({}, 4, 3), ({"tokens": ["Oslo", "'", "s", "old", "port"]}, 5, 3)],
    ids=["Oslo 's old port", "gold's own"],
)
def test_tokens_are_golds_own_or_else_cut_at_its_spans(own, count, right):
    text = {"text": "Oslo's old port"}
    gold, system = text | own | {"spans": [[0, 4, "LOC"]]}, text | {"spans": [[0, 6, "LOC"]]}
    result = score_labels([gold], {"mine": [system]})
    scores = result["systems"]["mine"]
    assert (result["size"]["tokens"], scores["token"], scores["entity"]) == (
        count,
        right / count,
        0,
    )


def test_one_side_may_be_tags_on_the_same_tokens(tmp_path):
    gold = save(tmp_path / "gold", "Mira B-PER\nsaw O\nBergen B-LOC\n. O\n")
    spans = [{"text": "Mira saw Bergen.", "spans": [[9, 15, "LOC"]]}]
    assert [mine(gold, spans)[key] for key in ("entity_precision", "entity_recall")] == [1, 0.5]
    assert [mine(spans, gold)[key] for key in ("entity_precision", "entity_recall")] == [0.5, 1]


@pytest.mark.parametrize(
    ("own", "said"),
    [(["Ola", "went"], "but gold's tokens have 'went'"), ([{"start": 4}], "a start and an end")],
)
def test_golds_tokens_must_be_in_its_text(own, said):
    record = {"text": "Ola left", "spans": [[0, 3, "PER"]]}
    with pytest.raises(ValueError, match=f"gold, item 1: .*{said}"):
        mine([record | {"tokens": own}], [record])


def test_records_that_prodigy_did_not_accept_get_a_warning(warned):
    first, *others = records(GOLD, "Prodigy")
    assert mine([first | {"answer": "reject"}, *others], records(GOLD))["entity"] == 1
    assert "reject or ignore are scored like the others: 1, from gold, item 1" in warned()


def test_the_training_file_may_have_spans():
    train = [{"text": "Oslo", "spans": [[0, 4, "LOC"]]}]
    result = score_labels(records(GOLD), {"mine": records(MINE)}, train=train)
    assert result["baselines"]["token"] == pytest.approx(2 / 12)  # B-LOC on every token


def test_offsets_count_characters_as_they_were_saved(tmp_path):
    text = unicodedata.normalize("NFD", "\N{GRINNING FACE} é Çeşme")
    record = {"text": text, "spans": [{"start": 5, "end": 12, "label": "x", "text": text[5:]}]}
    file = save(tmp_path / "a.jsonl", json.dumps(record, ensure_ascii=False))
    result = score_labels(file, {"mine": [{"text": text, "spans": [[5, 12, "x"]]}]})
    assert (result["systems"]["mine"]["entity"], result["size"]["spans"]) == (1, 1)


@st.composite
def spans_in(draw, text):
    """Spans that do not overlap, and start and end anywhere."""
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
    kinds = st.sampled_from([None, "x", "y", "z"])
    spans = [(a, b, draw(kinds)) for a, b in pairwise(cuts)]
    return [span for span in spans if span[2] and text[span[0] : span[1]].strip()]


@settings(seeded, max_examples=40)
@given(st.data())
def test_an_entity_is_right_if_its_characters_and_kind_are_whoever_else_is_scored(data):
    texts = ["a", "ab c, de", "東京に行く"]
    gold, one, other = ([[(0, 1, "x")], *map(data.draw, map(spans_in, texts[1:]))] for _ in "gab")
    wanted, found = ({(n, *x) for n, row in enumerate(own) for x in row} for own in (gold, one))
    gold, one, other = (records(own, texts=texts) for own in (gold, one, other))
    alone = mine(gold, one)
    assert alone["entity"] == pytest.approx(2 * len(wanted & found) / (len(wanted) + len(found)))
    assert score_labels(gold, {"other": other, "mine": one})["systems"]["mine"] == alone


@pytest.mark.parametrize("side", ["gold", "mine"])
@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"label": [[0, 8, "x"], [4, 13, "y"]]}, "[0, 8, 'x'] and [4, 13, 'y'] overlap"),
        ({"label": [[0, 3, "x"], [0, 3, "x"]]}, "overlap"),
        ({"label": [[9, 21, "x"]]}, "is outside the text, which has 20 characters"),
        ({"label": [[-1, 3, "x"]]}, "is outside the text"),
        ({"label": [[3, 3, "x"]]}, "is empty"),
        ({"label": [[0, 3]]}, "is no span"),
        ({"label": [["0", "3", "x"]]}, "is no span"),
        ({"label": [{"start": 0, "end": 2, "label": "x", "text": "Ola"}]}, "covers 'Ol', but says"),
        ({"label": None}, "the spans must be a list"),
        ({"text": "Ola left Oslo's part"}, "has another text than"),
        ({"text": None}, "the text must be a string"),
    ],
    ids=range(11),
)
def test_spans_that_are_refused_with_their_line(tmp_path, side, change, said):
    for name in ("gold", "mine"):
        *others, last = records(GOLD)
        saved(tmp_path / name, [*others, last | change if name == side else last])
    message = refusal(tmp_path, "labels", "gold", "mine")
    assert said in message and f"{side}:3" in message


def test_a_pipeline_that_did_not_join_its_tokens_is_refused():
    system = [[{"entity": "B-PER", "start": 0, "end": 4}], [], []]
    with pytest.raises(ValueError, match="aggregation_strategy"):
        mine(records(GOLD), system)


def test_spans_in_the_cells_of_a_table_are_not_taken_for_tags(tmp_path):
    save(tmp_path / "a.csv", 'text,label\nOla left,"[[0, 3, ""PER""]]"\n')
    assert "Save it as JSON Lines" in refusal(tmp_path, "labels", "a.csv", "a.csv")


@pytest.mark.parametrize(
    ("spans", "said"),
    [([[0, 4, "x"]], "white space at an end"), ([[0, 2, "x"]], "an end inside a word")],
)
def test_offsets_that_seem_to_count_otherwise_get_a_warning(spans, said, warned):
    gold, system = ([{"text": "Ola left", "spans": own}] for own in ([[0, 3, "x"]], spans))
    assert mine(gold, system)["entity"] == 0 and said in warned()


def by_offset(path, words):
    """A file of columns as records, on gold's words. A stray I opens a span."""
    sentences = re.split(r"\n\s*\n", path.read_text("utf-8").strip())
    for sentence, own in zip(sentences, words, strict=True):
        spans, start, before = [], 0, "O"
        for line, word in zip(sentence.split("\n"), own, strict=True):
            tag = line.split()[-1]
            if tag[0] == "I" and tag[2:] == before[2:]:
                spans[-1][1] = start + len(word)
            elif tag != "O":
                spans.append([start, start + len(word), tag[2:]])
            start, before = start + len(word) + 1, tag
        yield {"text": " ".join(own), "spans": spans}


@pytest.mark.slow
def test_wnut_17_by_offset_gives_the_entity_scores_of_its_columns(tmp_path):
    folder = handed("NLSPEC_REAL") / "wnut17"
    files = [folder / "emerging.test.annotated", *(folder / "submissions").iterdir()]
    sentences = re.split(r"\n\s*\n", files[0].read_text("utf-8").strip())
    words = [[line.split("\t")[0] for line in each.split("\n")] for each in sentences]
    rewritten = [saved(tmp_path / file.name, by_offset(file, words)) for file in files]
    in_columns, by_offsets = (score(tmp_path, "labels", *own).result for own in (files, rewritten))
    assert by_offsets["size"] == in_columns["size"] and len(by_offsets["systems"]) == 7
    assert by_offsets["by_kind"] == in_columns["by_kind"]
    for name, scores in in_columns["systems"].items():
        assert by_offsets["systems"][name] | {"token": 0} == scores | {"token": 0}  # a stray I is B
