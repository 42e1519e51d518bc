"""Whoever follows the advice in a refusal or a warning gets the right number."""

import json
import re
import shlex

import pytest

from tests.helpers import edited, save

from .helpers import json_lines, refusal, score

pytestmark = pytest.mark.usefixtures("few_resamples")

# In each case the right entity F1, or the right F1 of words, is 1/2.
GOLD = "Mira B-PER\nHolt I-PER\nsaw O\n\nin O\nold O\nOslo B-LOC\n"
MINE = edited(GOLD, ("I-PER", "O"))
GOLD_LINES, MY_LINES = "B-PER I-PER O\nO O B-LOC\n", "B-PER O O\nO O B-LOC\n"
REFERENCE, SUMMARIES = "pump failed\nit rained\n", "pump broke\nit snowed\n"
CLEAN = {"g": GOLD, "m": MINE, "r": REFERENCE, "s": SUMMARIES}
LABELS, TEXTS = "labels g m", "summaries s --reference r"


def with_ids(texts, ids):
    return json_lines(*({"id": n, "text": x} for n, x in zip(ids, texts.splitlines(), strict=True)))


def spans(*first, text="Mira Holt saw", key="text"):
    return json_lines({key: text, "spans": first}, {key: "in old Oslo", "spans": [[7, 11, "LOC"]]})


def token_table(text, heading):
    rows = [f"{1 + n // 3},{x}" for n, x in enumerate(filter(None, text.split("\n")))]
    return "\n".join([f"{heading},token,tag", *rows]).replace(" ", ",")


GOLD_SPANS, MY_SPANS = spans([0, 9, "PER"]), spans([0, 4, "PER"])


def save_all(folder, files):
    for name, text in files.items():
        save(folder / name, text)


def require_right(folder, command):
    done = score(folder, *shlex.split(command))
    assert done.returncode == 0, done.text
    for scores in done.result["systems"].values():
        assert scores.get("entity", scores.get("f1")) == 1 / 2
    assert next(iter(done.result["size"].values())) == 2  # sentences or texts


# The command, the files that are not clean, and what the advice says to type, as a pattern.
TO_TYPE = [
    (LABELS, {"m": MINE.replace(" ", " B-x ")}, r"(m:3)  B-PER"),
    (LABELS, {"g": re.sub("(.)\n", r"\1 NN\n", GOLD)}, r"(g:2)  B-PER"),
    (LABELS, {"g": "a noun\n\nb verb\n", "m": "a noun\n\nb noun\n"}, r"(g:2)  noun"),
    (LABELS, {"g": GOLD_LINES}, "give (--layout sentences)"),
    (LABELS, {"g": "1\n1\n0\n\n0\n2\n", "m": "1 0 0\n0 2\n"}, "(--scheme bare)"),
    (
        LABELS,
        {"g": json_lines(["E-x", "O"], ["x"]), "m": json_lines(["E-x", "x"], ["O"])},
        "(--scheme bare)",
    ),
    (
        TEXTS,
        {"s": json_lines(*({"a": "x y", "b": x} for x in SUMMARIES.splitlines()))},
        "(s:b)  pump",
    ),
    ("summaries s.csv --reference r", {"s.csv": "ozet\n" + SUMMARIES}, r"as in (s\.csv:ozet)"),
    (
        "summaries s.csv --reference r",
        {"s.csv": "Run 7\nveri,model\nad,ozet\nd1,pump broke\nd2,it snowed\n"},
        r"as in (s\.csv:\w+)",
    ),
    (
        TEXTS,
        {"r": json_lines(["pump failed", "the pump broke"], ["it rained", "so it snowed"])},
        "as in (r:1)",
    ),
]


@pytest.mark.parametrize(("command", "files", "advice"), TO_TYPE, ids=range(len(TO_TYPE)))
def test_what_it_says_to_type(tmp_path, command, files, advice):
    save_all(tmp_path, CLEAN | files)
    typed = re.search(advice, score(tmp_path, *command.split()).text)[1]
    if typed.startswith("--"):
        command += f" {typed}"
    else:
        file = typed.partition(":")[0]
        command = " ".join(typed if x.partition(":")[0] == file else x for x in command.split())
    require_right(tmp_path, command)


# The command, the files that are not clean, the advice, and those files when it is followed.
TO_CHANGE = [
    (
        "summaries s.csv:x --reference r",
        {"s.csv": "x,x\npump broke,a b\nit snowed,c d\n"},
        "Rename one of them",
        {"s.csv": "x,y\npump broke,a b\nit snowed,c d\n"},
    ),
    (LABELS, {"g": edited(GOLD, ("saw O", "saw -"))}, "Write O for no mark", {"g": GOLD}),
    (LABELS, {"m": edited(MINE, ("old O", "old"))}, "Give each token the same", {"m": MINE}),
    (LABELS, {"m": re.sub("(PER|LOC)", r"\1 0.9", MINE)}, "m:1 has more than", {"m": MINE}),
    (
        LABELS,
        {
            "g": json_lines(["x", "x", "-"], ["O", "O", "y"]),
            "m": json_lines(["x", "O", "O"], ["O", "O", "y"]),
        },
        "For no mark, write O",
        {"g": json_lines(["x", "x", "O"], ["O", "O", "y"])},
    ),
    (
        TEXTS,
        {"s": json.dumps({"id": [1, 2], "text": SUMMARIES.splitlines()})},
        'orient="records"',
        {"s": json.dumps([{"id": 1, "text": "pump broke"}, {"id": 2, "text": "it snowed"}])},
    ),
    (
        LABELS,
        {"m": json_lines([1, 0, 0], [0, 0, 3])},
        "Turn them into their names",
        {"m": MY_LINES},
    ),
    (LABELS, {"m": f"```\n{MINE}```\n"}, "Remove its first and last line", {"m": MINE}),
    (LABELS, {"m": MINE.replace("\n\n", "\n")}, "in the same sentences", {"m": MINE}),
    (
        "labels g.csv m.csv",
        {"g.csv": token_table(GOLD, "satz"), "m.csv": token_table(MINE, "satz")},
        "head the column sentence_id",
        {"g.csv": token_table(GOLD, "sentence_id"), "m.csv": token_table(MINE, "sentence_id")},
    ),
    (
        LABELS,
        dict.fromkeys("gm", "1 Mira B-PER\n2 saw O\n1 in O\n2 Oslo B-LOC\n"),
        "put a blank line before each",
        {
            "g": "1 Mira B-PER\n2 saw O\n\n1 in O\n2 Oslo B-LOC\n",
            "m": "1 Mira B-PER\n2 saw O\n\n1 in B-LOC\n2 Oslo O\n",
        },
    ),
    (
        LABELS,
        {"g": "kelime etiket\nMira x\nsaw O\n\nin O\nOslo y\n", "m": "etiket\nx\nO\n\ny\nO\n"},
        "head the labels `tag`",
        {"g": "kelime tag\nMira x\nsaw O\n\nin O\nOslo y\n", "m": "tag\nx\nO\n\ny\nO\n"},
    ),
    (LABELS, {"m": spans([0, 4, "PER"], key="body")}, 'its "text" too', {"m": MY_SPANS}),
    (LABELS, {"m": spans([0, 4, "PER"], [0, 9, "x"])}, "Keep one", {"m": MY_SPANS}),
    (LABELS, {"g": spans([0, 4, "B-PER"]).replace("LOC", "B-LOC")}, "Join", {"g": GOLD_SPANS}),
    (LABELS, {"g": json_lines(["B-x"], ["O"]), "m": MY_SPANS}, "give gold its tokens", {"g": GOLD}),
    (
        LABELS,
        {"g": GOLD_SPANS, "m": spans([0, 4, "PER"], text="mira holt saw")},
        "Mark gold's texts",
        {"m": MY_SPANS},
    ),
    (
        TEXTS,
        {"r": with_ids(REFERENCE, "ab"), "s": with_ids(SUMMARIES, "12")},
        "take the field id out of s",
        {"s": json_lines(*({"text": x} for x in SUMMARIES.splitlines()))},
    ),
    (
        TEXTS,
        {"r": with_ids(REFERENCE, "ab"), "s": '{"1": "pump broke", "2": "it snowed"}'},
        "make a list of s",
        {"s": '["pump broke", "it snowed"]'},
    ),
    (
        TEXTS,
        {"r": with_ids(REFERENCE, "ab"), "s": with_ids("it snowed\npump broke", "21")},
        "Give both the same ids",
        {"s": with_ids("it snowed\npump broke", "ba")},
    ),
    (
        TEXTS,
        {"r": "d1 pump failed\nd2 it rained\n", "s": "d1 pump broke\nd2 it snowed\n"},
        "save it as a table, headed id and text",
        {
            "r": "id,text\nd1,pump failed\nd2,it rained\n",
            "s": "id\ttext\nd1\tpump broke\nd2\tit snowed\n",
        },
    ),
    (
        "summaries s.csv --reference r",
        {"s.csv": ",0\n0,pump broke\n1,it snowed\n"},
        "head the texts `text`",
        {"s.csv": ",text\n0,pump broke\n1,it snowed\n"},
    ),
    (
        "summaries s.csv --reference r",
        {"s.csv": "id,text\n1,pump broke\n2,it, snowed\n"},
        "put a cell that holds ',' in quotes",
        {"s.csv": 'id,text\n1,pump broke\n2,"it, snowed"\n'},
    ),
    (
        TEXTS,
        {"r": json_lines(["pump", "failed ."], ["it", "rained ."])},
        "If a list has the sentences of one reference, join them",
        {"r": json_lines("pump failed .", "it rained .")},
    ),
]


@pytest.mark.parametrize(
    ("command", "files", "advice", "changed"), TO_CHANGE, ids=[case[2] for case in TO_CHANGE]
)
def test_what_it_says_to_change(tmp_path, command, files, advice, changed):
    save_all(tmp_path, CLEAN | files)
    assert advice in score(tmp_path, *command.split()).text
    save_all(tmp_path, changed)
    require_right(tmp_path, command)


def test_several_predictions_in_one_file_are_named_after_it(tmp_path):
    rows = zip(
        *(x.splitlines() for x in (GOLD_LINES, MY_LINES, "B-PER I-PER O\nO B-LOC O")), strict=True
    )
    save(tmp_path / "g", json_lines(*({"tags": a, "pred_a": b, "pred_b": c} for a, b, c in rows)))
    typed = refusal(tmp_path, "labels", "g").partition("Name each after it: ")[2]
    require_right(tmp_path, f"labels g {typed}")


def test_a_dash_among_tags_is_named_with_its_line_and_no_scheme_is_advised(tmp_path):
    save_all(tmp_path, {"g": "Mira B-PER\nHolt L-PER\nLake -\nTana -\nOla U-PER\n", "m": MINE})
    said = refusal(tmp_path, *LABELS.split())
    assert "g:3: '-' is no tag" in said and "--scheme" not in said


def test_prose_in_lower_case_is_not_offered_as_labels(tmp_path):
    save(
        tmp_path / "g.jsonl",
        json_lines({"a": "the pump broke at noon"}, {"a": "it rained all day"}),
    )
    said = refusal(tmp_path, "labels", "g.jsonl", "g.jsonl")
    assert "nothing in it looks like tags" in said and "Name" not in said
