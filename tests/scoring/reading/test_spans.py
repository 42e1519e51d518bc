"""Spans by offset, in the forms that annotation tools and pipelines write."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlspec.scoring import score_labels
from tests.helpers import handed

from ..helpers import error_of, json_lines, labels, mine, only_system, saved, seeded, with_spans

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


@pytest.mark.parametrize("form", FORMS)
def test_gold_and_a_system_may_each_have_any_form(form):
    systems = {theirs: records(MINE, theirs) for theirs in FORMS}
    systems["idle"] = records([[]] * 3, form)
    systems["lists alone"] = list(map(pipeline, TEXTS, MINE))
    result = score_labels(saved("gold.jsonl", json_lines(*records(GOLD, form))), systems)
    scores = {name: row["entity"] for name, row in result["systems"].items()}
    assert scores == pytest.approx(dict.fromkeys(systems, ENTITY) | {"idle": 0})
    assert "|spans:offsets|" in result["signature"]


def test_one_file_may_have_gold_and_the_prediction():
    both = [own | {"predicted": spans} for own, spans in zip(records(GOLD), MINE, strict=True)]
    result = score_labels(saved("both.jsonl", json_lines(*both)))
    assert only_system(result)["entity"] == pytest.approx(ENTITY)


def test_a_copy_of_gold_or_an_empty_list_is_not_scored_beside_other_spans():
    both = [own | {"ours": []} for own in records(GOLD)]
    assert "Name the one to score" in error_of(mine, records(GOLD), both)
    system = [{"text": a, "ents": [], "spans": {"sc": b}} for a, b in zip(TEXTS, MINE, strict=True)]
    assert "mine:spans.sc" in error_of(mine, records(GOLD), system)


@pytest.mark.parametrize(("own", "count"), [({}, 4), ({"tokens": [*"a'sbc"]}, 5)])
def test_tokens_are_golds_own_or_else_cut_at_its_spans(own, count):
    gold, system = ({"text": "a's b c", "spans": [[0, end, "LOC"]]} for end in (1, 3))
    scores = mine([gold | own], [system])
    assert (scores["token"], scores["entity"]) == (3 / count, 0)


def test_one_side_may_be_tags_on_the_same_tokens():
    gold = saved("gold", "Mira B-PER\nsaw O\nBergen B-LOC\n. O\n")
    spans = [{"text": "Mira saw Bergen.", "spans": [[9, 15, "LOC"]]}]
    assert [mine(gold, spans)[key] for key in ("entity_precision", "entity_recall")] == [1, 0.5]
    assert "gold needs its tokens too" in error_of(mine, [["B-PER", "O", "B-LOC", "O"]], spans)
    spans[0]["tokens"] = ["Mira", "saw", "Bergen", "."]
    assert [mine(spans, gold)[key] for key in ("entity_precision", "entity_recall")] == [0.5, 1]


def test_golds_tokens_must_fit_its_text_and_its_spans():
    record = {"text": "Ola left", "spans": [[0, 3, "PER"]]}
    assert "differs from the text" in error_of(mine, [record | {"tokens": ["Ola", "is"]}], [record])
    assert "splits a token" in error_of(mine, [record | {"tokens": ["Olaleft"]}], [record])


def test_the_training_file_may_have_spans():
    train = [{"text": "Oslo", "spans": [[0, 4, "LOC"]]}]
    result = score_labels(records(GOLD), {"mine": records(MINE)}, train=train)
    assert result["baselines"]["token"] == pytest.approx(2 / 12)  # B-LOC on every token


@st.composite
def spans_in(draw, text):
    """Spans that do not overlap, and start and end anywhere."""
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
    kinds = st.sampled_from([None, "x", "y", "z"])
    spans = [(a, b, draw(kinds)) for a, b in pairwise(cuts)]
    return [span for span in spans if span[2] and text[span[0] : span[1]].strip()]


def trimmed(text, start, end, kind):
    return end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip()), kind


@settings(seeded, max_examples=40)
@given(st.data())
def test_an_entity_is_right_if_its_characters_and_kind_are_whoever_else_is_scored(data):
    texts = ["a", "ab c, de", "東京に行く"]
    gold, one, other = ([[(0, 1, "x")], *map(data.draw, map(spans_in, texts[1:]))] for _ in "gab")
    wanted, found = (
        {(n, *trimmed(texts[n], *x)) for n, row in enumerate(own) for x in row}
        for own in (gold, one)
    )
    gold, one, other = (records(own, texts=texts) for own in (gold, one, other))
    alone = mine(gold, one, allow_mismatch=True)
    assert alone["entity"] == pytest.approx(2 * len(wanted & found) / (len(wanted) + len(found)))
    both = score_labels(gold, {"other": other, "mine": one}, allow_mismatch=True)
    assert both["systems"]["mine"] == alone


DAMAGE = {
    "[4, 13, 'y'] is empty, overlaps another": {"label": [[0, 8, "x"], [4, 13, "y"]]},
    "[9, 21, 'x'] is empty, overlaps another, or is outside the text": {"label": [[9, 21, "x"]]},
    "[-1, 3, 'x'] is": {"label": [[-1, 3, "x"]]},
    "[3, 3, 'x'] is empty": {"label": [[3, 3, "x"]]},
    "starts or ends inside a word": {"label": [[0, 2, "PER"]]},
    "aggregation_strategy": {"label": [[0, 3, "B-PER"]]},
    "lacks a text or a list of spans": {"label": [[0, 3]]},
    "or a list of spans": {"label": None},
    "lacks a text": {"text": None},
    "has a text that differs": {"text": "Ola left Oslo's part"},
    "has the answer ignore": {"answer": "ignore"},
    "has the answer reject": {"answer": "reject"},
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_record_is_rejected_with_its_line(message):
    *others, last = records(GOLD)
    clean, damaged = json_lines(*others, last), json_lines(*others, last | DAMAGE[message])
    for name, files in ("gold", (damaged, clean)), ("mine", (clean, damaged)):
        found = error_of(labels, *files, "gold.jsonl mine.jsonl:label")
        assert message in found and f"{name}.jsonl:3" in found


def test_offsets_count_code_points_and_white_space_around_a_span_or_a_kind_is_ignored():
    text = "\N{GRINNING FACE}e\u0301 Oslo now"
    gold, system = ([{"text": text, "spans": [x]}] for x in ([4, 8, "x"], [3, 9, " x"]))
    assert set(mine(gold, system).values()) == {1}


def test_spans_in_the_cells_of_a_table_are_not_taken_for_labels():
    table = 'text,label\nOla left,"[[0, 3, ""PER""]]"\nHe left,[]\n'
    assert "is not a tag" in error_of(labels, table, table, "gold.csv mine.csv")


def by_offset(path, words):
    """A file of columns as records, on gold's words."""
    for number, sentence in enumerate(re.split(r"\n\s*\n", path.read_text("utf-8").strip())):
        tags = [line.split()[-1] for line in sentence.split("\n")]
        yield with_spans({"id": number, "tokens": words[number], "tags": tags})


@pytest.mark.slow
def test_wnut_17_by_offset_gives_the_entity_scores_of_its_columns():
    folder = handed("NLSPEC_REAL") / "wnut17"
    files = [folder / "emerging.test.annotated", *(folder / "submissions").iterdir()]
    sentences = re.split(r"\n\s*\n", files[0].read_text("utf-8").strip())
    words = [[line.split("\t")[0] for line in each.split("\n")] for each in sentences]
    rewritten = [saved(f"{x.name}.jsonl", json_lines(*by_offset(x, words))) for x in files]
    in_columns = score_labels(files[0], files[1:], allow_mismatch=True)
    by_offsets = score_labels(rewritten[0], rewritten[1:])
    assert by_offsets["size"] == in_columns["size"] and len(by_offsets["systems"]) == 7
    for name, scores in in_columns["systems"].items():
        assert by_offsets["by_kind"][f"{name}.jsonl"] == in_columns["by_kind"][name]
        found = by_offsets["systems"][f"{name}.jsonl"]
        assert found | {"token": 0} == scores | {"token": 0}  # a stray I has become a B
