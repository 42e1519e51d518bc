"""Whole reports of `nlspec score`, and the remarks in them."""

import pytest

from nlspec.scoring import score_labels, score_summaries
from tests.helpers import heavy_imports, nlspec

from .helpers import json_lines, saved

SENTENCE = "Anna\tB-x\nHolt\tI-x\nsaw\tO\nOslo\tB-y\n\n"
IDLE = "O\nO\nO\nO\n\n"
FILES = {
    "gold": "# one\nword\tner\n" + SENTENCE * 40,
    "near": SENTENCE * 39 + SENTENCE.replace("saw\tO", "saw\tB-z"),
    "lucky": "O\nO\nO\nB-y\n\n" + IDLE * 39,
    "idle": IDLE * 40,
    "best.jsonl": json_lines({"pred": ["B-x", "E-x", "O", "S-y"]}) * 40,
    "r.jsonl": json_lines({"id": 1, "ref": ["a c", "it is"]}, {"id": 2, "ref": "un été à Paris"}),
    "s.csv": "Run 7\nid,article,summary\n2,un mot été et à Paris,<pad> un\n1,a b c d e,\n",
}
COMMANDS = {
    "labels": "labels gold near lucky idle best.jsonl --by-kind",
    "markdown": "labels gold near idle --train=near --strict --format=markdown",
    "summaries": "summaries s.csv --reference=r.jsonl --source=s.csv",
    "no_source": "summaries s.csv:article --reference=s.csv --allow-mismatch --seed=3",
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_whole_report(all_resamples, file_regression, name):
    for file, text in FILES.items():
        saved(file, text)
    file_regression.check(nlspec("score", *COMMANDS[name].split()).text, "utf-8", basename=name)


def test_the_json_says_how_each_input_was_read():
    gold, _ = score_labels(saved("gold", FILES["gold"]), ["gold"])["inputs"]
    keys = "name role format column field count first skipped paired_by layout scheme"
    values = "gold", "gold", "CoNLL", 2, "ner", 40, "Anna/B-x Holt/I-x saw/O Oslo/B-y"
    values += {"title": 1, "header": 1}, None, "columns", "BIO"
    assert gold == dict(zip(keys.split(), values, strict=True))


@heavy_imports
def test_a_files_name_stays_text(tmp_path):
    names = saved("_a|<b>$\\x$\x1b[31m{}", "a b\n"), saved("other", "a c\n")
    command = ["score", "summaries", *names, "--reference=other", "--source=other"]
    assert "\x1b" not in nlspec(*command, "--plot=a.svg").text
    assert "_a|&lt;b&gt;" in (tmp_path / "a.svg").read_text()
    text = nlspec(*command, "--format=markdown").stdout
    assert r"| \_a\|\<b\>" in text and "<b>" not in text


def first_conclusion(text):
    return score_summaries({"mine": [text]}, [["it rained"]])["conclusions"][0]


@pytest.mark.parametrize("marker", ["<n>", "[CLS]", "@@", "##", "▁", "Ġ", "-lrb-", "&apos;"])
def test_a_tokenizers_markers_are_pointed_out(marker):
    assert first_conclusion(f"it {marker}rain {marker}ed{marker} ").endswith(f"text: {marker}.")


def test_ordinary_signs_are_not_pointed_out():
    assert first_conclusion("a < b > c [1] #tag ## Title a@b.org R&D a_b “so” 5 €").startswith("On")
