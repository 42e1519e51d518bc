"""Files as people have them: each reads as the clean one does, or is refused with its line."""

import json
import re

import pytest

from nlspec.scoring import score_labels, score_summaries
from nlspec.tool.scoring.reading.inputs import LARGEST_DATA
from tests.helpers import edited, save

from .helpers import refusal, score

GOLD = "José\tB-PER\nSaá\tI-PER\nran\tO\n\n#\tO\n#oslo\tB-LOC\nnow\tO\n\nit\tO\nis\tO\nso\tO\n"
SYSTEM = edited(GOLD, ("Saá\tI-PER", "Saá\tO"))
RIGHT = {
    "token": 8 / 9,
    "entity": 1 / 2,
    "entity_macro": 1 / 2,
    "entity_precision": 1 / 2,
    "entity_recall": 1 / 2,
    "document": 1,
    "overlap": 3 / 4,
}


def as_json_lines(text, field="tags"):
    rows = [[line.split("\t") for line in part.strip().split("\n")] for part in text.split("\n\n")]
    records = [{"tokens": [w for w, _ in row], field: [t for _, t in row]} for row in rows]
    return "".join(json.dumps(record) + "\n" for record in records)


SAVED = {
    "as it is": lambda text: text.encode(),
    "a byte order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "loose accents": lambda text: text.replace("é", "e\u0301").encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "blank lines at the end": lambda text: (text + "\n \n").encode(),
    "a blank line at the start": lambda text: ("\n" + text).encode(),
    "a comment": lambda text: ("# made by a model\n" + text).encode(),
}
LAID_OUT = {
    "spaces": lambda text: text.replace("\t", "   "),
    "commas": lambda text: text.replace("\t", ","),
    "bars": lambda text: text.replace("\t", "|"),
    "tags first": lambda text: re.sub("(.*)\t(.*)", r"\2\t\1", text),
    "a title": lambda text: "Run 7 of the tagger\n\n" + text,
    "a title and a header": lambda text: "Run 7\ntoken\ttag\n" + text,
    "more columns": lambda text: text.replace("\t", " NN I-NP "),
    "a tab at the end": lambda text: text.replace("\n", "\t\n"),
    "a header": lambda text: "token\ttag\n" + text,
    "an unusual header": lambda text: "kelime etiket\n\n" + text.replace("\t", " "),
    "documents": lambda text: "-DOCSTART- -X- O O\n\n" + text.replace("\n\n", "\n\n-DOCSTART-\n"),
    "short comments": lambda text: text.replace("\t", " ").replace("\n\n", "\n\n# next\n#id=2\n"),
    "a comment with a tab": lambda text: "# id\t1\n" + text,
    "extra blank lines": lambda text: text.replace("\n\n", "\n\n\n \n"),
    "a column of confidences": lambda text: "token\ttag\tp\n" + re.sub("(.)\n", r"\1\t.9\n", text),
    "numbered tokens": lambda text: "\n".join(x and f"1\t{x}" for x in text.split("\n")),
    "tags alone": lambda text: "\n".join(x.partition("\t")[2] for x in text.split("\n")),
    "conlleval's boundaries": lambda text: text.replace("\n\n", "\n-X-\t-X-\n"),
    "JSON Lines": as_json_lines,
}


def scores(folder, *arguments):
    done = score(folder, *arguments)
    assert done.returncode == 0, done.text
    assert "respells" not in done.stderr
    [found] = done.result["systems"].values()
    return found


@pytest.mark.parametrize("changed", ["gold", "system"])
@pytest.mark.parametrize("variant", [*SAVED, *LAID_OUT])
def test_tags(tmp_path, variant, changed):
    for name, text in {"gold": GOLD, "system": SYSTEM}.items():
        if name == changed:
            data = SAVED[variant](text) if variant in SAVED else LAID_OUT[variant](text).encode()
        else:
            data = text.encode()
        (tmp_path / name).write_bytes(data)
    assert scores(tmp_path, "labels", "gold", "system") == pytest.approx(RIGHT)


@pytest.mark.parametrize("variant", SAVED)
def test_tags_in_json_lines(tmp_path, variant):
    save(tmp_path / "gold", GOLD)
    (tmp_path / "a.jsonl").write_bytes(SAVED[variant](as_json_lines(SYSTEM, "mine")))
    assert scores(tmp_path, "labels", "gold", "a.jsonl:mine") == pytest.approx(RIGHT)


def test_a_token_may_have_a_space(tmp_path):
    for name, text in {"gold": GOLD, "system": SYSTEM}.items():
        save(tmp_path / name, text.replace("\t", " ").replace("now", "just now"))
    assert scores(tmp_path, "labels", "gold", "system") == pytest.approx(RIGHT)


@pytest.mark.parametrize(
    "text", ["tag\nB-PER\nO\nO\n\nO\nB-LOC\nO\n\nO\nO\nO\n", "tags\nB-PER O O\nO B-LOC O\nO O O\n"]
)
def test_a_csv_file_may_have_one_column_of_tags(tmp_path, text):
    save(tmp_path / "gold", GOLD)
    save(tmp_path / "a.csv", text)
    assert scores(tmp_path, "labels", "gold", "a.csv") == pytest.approx(RIGHT)


def test_a_kind_under_another_name_gets_a_warning(warned):
    score_labels([["B-PER", "B-LOC", "O"]], {"a": [["B-PERSON", "B-LOC", "O"]]})
    assert "has PERSON, which gold lacks, and never gold's PER" in warned()


def test_one_file_has_gold_and_the_prediction_last(tmp_path):
    lines = zip(GOLD.split("\n"), SYSTEM.split("\n"), strict=True)
    both = "\n".join(f"{a} {b.partition(chr(9))[2]}" for a, b in lines)
    for text in (both, "word gold predicted\n" + both.replace("\t", " ")):
        save(tmp_path / "both", text)
        assert scores(tmp_path, "labels", "both") == pytest.approx(RIGHT)
    save(tmp_path / "gold", GOLD)
    assert "only one column of tags" in refusal(tmp_path, "labels", "gold")


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (edited(GOLD, ("Saá\tI-PER\n", "")), "system:2 does not line up with gold:2"),
        (edited(GOLD, ("now\tO\n", "now\tO\n!\tO\n")), "system:8 does not line up with gold:8"),
        (edited(GOLD, ("ran\tO\n\n", "ran\tO\n")), "system:4 does not line up with gold:4"),
        (GOLD.rpartition("\n\n")[0], "system:8 does not line up with gold:9"),
        (GOLD + "\nmore\tO\n", "system:13 does not line up with gold:12"),
        ("\n\n".join(GOLD.split("\n\n")[i] for i in (1, 0, 2)), "system:1 does not line up"),
        (edited(GOLD, ("it\tO\n", ""), ("so\tO\n", "so\tO\n.\tO\n")), "system:9 does not line up"),
        (edited(GOLD, ("now\tO", "now")), "system:7 has fewer than the usual 2 columns"),
        (edited(GOLD, ("now\tO", "now\t0")), "system:7: '0' is no tag"),
        (GOLD.replace("\tO", "\t0"), "system:3: '0' is no tag"),
        ("", "system has no tokens"),
        ("PK\3\4\0\0", "is not text"),
        ('{"tokens": ["a"], "tags": [null]}', "system:1: tags is not a list of strings"),
        ('{"tokens": ["a"], "tags": ["O", "O"]}', "system:1 has 1 token but 2 tags"),
        ('{"tags": ["O"]}\n{"tags": ["O"', "system:2 is not JSON"),
        ('{"tags": ["O"]}\n{"tag": ["O"]}', "system:2 has no field 'tags'"),
    ],
)
def test_tags_that_are_refused(tmp_path, system, message):
    save(tmp_path / "gold", GOLD)
    save(tmp_path / "system", system)
    assert message in refusal(tmp_path, "labels", "gold", "system")


def test_respelt_tokens_give_one_warning(tmp_path):
    save(tmp_path / "gold", GOLD)
    save(tmp_path / "system", edited(SYSTEM, ("José", "Jose"), ("now", "NOW")))
    done = score(tmp_path, "labels", "gold", "system")
    assert done.result["systems"]["system"] == pytest.approx(RIGHT)
    [warning] = done.stderr.splitlines()
    assert "respells 2" in warning and "system:1" in warning


REFERENCE = "the café shut\na dog ran\n#A# won\nit rained\n"
SUMMARIES = "the café\n\n#A# lost\n# it rained\n"


@pytest.mark.parametrize("changed", ["reference", "system"])
@pytest.mark.parametrize("variant", SAVED)
def test_texts(tmp_path, variant, changed):
    for name, text in {"reference": REFERENCE, "system": SUMMARIES}.items():
        (tmp_path / name).write_bytes(SAVED[variant if name == changed else "as it is"](text))
    found = scores(tmp_path, "summaries", "system", "--reference=reference")
    assert found["recall"] == pytest.approx((2 / 3 + 0 + 1 / 2 + 1) / 4)


@pytest.mark.parametrize(
    ("reference", "system"),
    [
        ("summary\n" + REFERENCE, SUMMARIES),
        ("Reference\n" + REFERENCE, "Prediction\n" + SUMMARIES),
        (REFERENCE + "\n\n", SUMMARIES + "\n\n"),
        (REFERENCE.replace("\n", "\n\n"), SUMMARIES),
    ],
)
def test_a_line_that_is_no_text_is_skipped_with_a_warning(tmp_path, reference, system):
    save(tmp_path / "reference", reference)
    save(tmp_path / "system", system)
    done = score(tmp_path, "summaries", "system", "--reference=reference")
    assert done.result["systems"]["system"]["recall"] == pytest.approx(13 / 24)
    assert "are skipped" in done.stderr and "empty texts are scored as such: 1" in done.stderr


def test_a_first_line_that_may_be_a_comment_is_scored_with_a_warning(tmp_path):
    save(tmp_path / "texts", "# 1 song\nand more\n")
    done = score(tmp_path, "summaries", "texts", "--reference=texts")
    assert (done.result["size"]["texts"], "texts:1 is scored as a text" in done.stderr) == (2, True)


def test_only_a_line_end_ends_a_text(tmp_path):
    save(tmp_path / "texts", "a\u2028b\x0cc\x85d\n")
    assert scores(tmp_path, "summaries", "texts", "--reference=texts")["length"] == 4


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a", SUMMARIES + "more\n", "a:5 does not line up with reference:5"),
        ("a", "one\ntwo\n", "a:3 does not line up with reference:3"),
        ("a", "", "it has 0 texts, and the reference 4"),
        ("a.jsonl", '{"id": 1, "text": "a", "b": "c"}', "a.jsonl:text  a\n  a.jsonl:b  c"),
        ("a.jsonl", '{"id": 1}\n{"id": 2, "text": "a b"}', "a.jsonl:1 has no field 'text'"),
        ("a.jsonl:txt", '{"text": "a"}', "Did you mean text?"),
        ("a.jsonl:text", '{"text": null}', "a.jsonl:1: a text must be a string"),
        ("a.jsonl", "[" * 100_000, "a.jsonl:1 is not JSON"),
        ("a.json", '[\n"a",\n"b"\n"c"]', "a.json:4 is not JSON"),
        ("a.json", '["a", 1]', "a.json, item 2: a text must be a string"),
        ("a.jsonl", '["a b", "c d"]', "a.jsonl:1: a text must be a string"),
        ("a.csv", "a b,c d\ne f,g h\n", "a.csv:1  a b\n  a.csv:2  c d"),
        ("a.csv:3", "a b,c d\ne f,g h\n", "has no column or field '3'. It has: 1, 2."),
        ("a.csv:pred", "pred,ref\na,b\na,b,c\n", "a.csv:3 has 3 columns, and most rows 2"),
        ("a.csv:pred", 'pred,ref\n"a,b\n', "Is a quote left open?"),
        ("a.csv", "id\n1\n2\n3\n4\n", "has no one field of texts, but only ids or numbers"),
        ("a.csv:x", "x,x\na,b\n", "has the column 'x' twice"),
        ("a.csv:2", "giris,ozet\na b,c d\n", "may be a header. If it is, name the column"),
    ],
    ids=range(18),
)
def test_texts_that_are_refused(tmp_path, name, text, message):
    save(tmp_path / "reference", REFERENCE)
    save(tmp_path / name.partition(":")[0], text)
    assert message in refusal(tmp_path, "summaries", name, "--reference=reference")


def test_two_systems_with_one_file_name_are_kept_apart(tmp_path):
    for name, text in {"gold": GOLD, "a/out": GOLD, "b/out": SYSTEM, "b/own": GOLD}.items():
        save(tmp_path / name, text)
    systems = score(tmp_path, "labels", "gold", "a/out", "b/out", "b/own", "a/out").result[
        "systems"
    ]
    entity = {name: row["entity"] for name, row in systems.items()}
    assert entity == {"a/out": 1, "b/out": 0.5, "own": 1, "a/out (again)": 1}


def test_a_file_beyond_the_limit_is_refused_before_any_is_read(tmp_path):
    save(tmp_path / "gold", "")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(LARGEST_DATA + 1)
    assert "huge is larger than the limit of 512 MiB" in refusal(tmp_path, "labels", "gold", "huge")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: score_labels(["B-x", "O"], {"a": ["B-x", "O"]}), "not a list of strings"),
        (lambda: score_labels([["B-x"]], [[["B-x"]]]), "as a list of files, or by name"),
        (lambda: score_labels([["O"]], {"a": [["O"]]}), "marks no"),
        (lambda: score_labels([["B-x"]], {"a": [["B-x"]]}, seed=-1), "seed"),
        (
            lambda: score_summaries({"a": ["a text"]}, ["a text"]),
            "references that are files which exist",
        ),
        (lambda: score_summaries({"a": [["a", "text"]]}, [["a text"]]), "must be a string"),
        (lambda: score_summaries({"a": ["a"]}, [["..."]]), "have no words"),
        (lambda: score_labels(None, {"a": [["O"]]}), "not NoneType"),
        (lambda: score_labels([["B-x"]], None), "not NoneType"),
        (lambda: score_labels([["B-x"]], {"a": [None]}), "not a list of strings"),
        (lambda: score_labels([["B-x"]], {1: [["O"]]}), "name must be a string"),
        (lambda: score_labels([["B-x"]], {"a": [["O"]]}, scheme=3), "no scheme '3'"),
        (lambda: score_labels([["B-x"]], {"a": [["O"]]}, layout=[]), "no layout"),
        (lambda: score_labels([["B-x"]], {"a": []}), "has no tokens"),
        (lambda: score_summaries({"a": {"a", "b"}}, [["a", "b"]]), "not set"),
        (lambda: score_summaries({"a": [None]}, [["a"]]), "must be a string"),
        (lambda: score_summaries({"a": ["a"]}, None), "not NoneType"),
        (lambda: score_summaries({"a": ["a"]}, [["a"]], tokens=[]), "no kind of tokens"),
        (lambda: score_summaries({}, [["a"]]), "no systems"),
    ],
)
def test_the_functions_refuse_with_a_value_error_that_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_workers_may_still_be_given(tmp_path):
    gold, system = save(tmp_path / "gold", GOLD), save(tmp_path / "system", SYSTEM)
    assert score_labels(gold, [system, gold], workers=2) == score_labels(gold, [system, gold])
