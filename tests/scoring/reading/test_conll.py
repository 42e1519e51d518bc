"""A token on each line."""

import re

import pytest

from ..helpers import GOLD, RIGHT, SYSTEM, error_of, labels


def conllu_plus(text):
    body = re.sub("(.+)\t(.+)", r"1\t\1\t\2\t_", text).replace("\tO", "\t_")
    comments = "# global.columns = ID FORM NER MISC\n# text = José ran\n"
    return f"{comments}1-2\tJoséSaá\t_\t_\n{body}"


LAYOUTS = {
    "spaces": lambda text: text.replace("\t", "   "),
    "tags first": lambda text: re.sub("(.*)\t(.*)", r"\2\t\1", text),
    "tags alone": lambda text: re.sub(".*\t", "", text),
    "CoNLL-2003": lambda text: "-DOCSTART- -X- -X- O\n\n" + text.replace("\t", " NN I-NP "),
    "flair's confidences": lambda text: re.sub("(.)\n", r"\1\t0.97\n", text),
    "CoNLL-U Plus": conllu_plus,
    "numbered tokens": lambda text: re.sub("(.+)", r"1\t\1", text),
    "a tab at the end": lambda text: text.replace("\n", "\t\n"),
    "an empty last cell": lambda text: "Token\tTag\tnote\n" + text.replace("\n", "\t\n"),
    "a title and a header": lambda text: "Run 7\ntoken\ttag\n" + text,
    "documents": lambda text: text.replace("\n\n", "\n-DOCSTART-\n"),
    "conlleval's boundaries": lambda text: text.replace("\n\n", "\n-X-\t-X-\n"),
    "a comment": lambda text: "# made by a model\n" + text,
    "short comments": lambda text: text.replace("\t", " ").replace("\n\n", "\n\n# next\n#id=2\n"),
    "extra blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n\n \n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_gold_and_the_system_may_each_have_any_layout(layout):
    assert labels(LAYOUTS[layout](GOLD), SYSTEM) == RIGHT
    assert labels(GOLD, LAYOUTS[layout](SYSTEM)) == RIGHT


@pytest.mark.parametrize("token", ['"', "just now", "#a=b", "a,b", "1-2", "_"])
def test_between_tabs_any_string_is_a_token(token):
    assert labels(GOLD.replace("now", token), SYSTEM.replace("now", token), "g.tsv m.tsv") == RIGHT


def test_a_hashtag_with_a_bare_label_is_a_token():
    gold = "#oslo place\nis O\n\nat O\n#rome place\n"
    assert labels(gold, gold.replace("#oslo place", "#oslo O"))["entity_recall"] == 1 / 2


@pytest.mark.parametrize("repeated", [True, False], ids=["on each token", "on the first token"])
def test_a_column_of_sentence_ids_divides_the_sentences(repeated):
    lines = ["Sentence #\tWord\tTag"]
    for number, block in enumerate(SYSTEM.strip().split("\n\n")):
        for position, line in enumerate(block.split("\n")):
            lines.append(f"{f'Sentence: {number}' if repeated or not position else ''}\t{line}")
    assert labels(GOLD, "\n".join(lines)) == RIGHT
    assert labels(GOLD, "\n".join(lines).replace("\t", ","), "gold mine.csv") == RIGHT


@pytest.mark.parametrize(("line", "has"), [("now", "1 column"), ("now\tO\tit\tO", "4 columns")])
def test_a_line_with_other_columns_is_rejected(line, has):
    assert f"mine:7 has {has} instead of 2" in error_of(
        labels, GOLD, SYSTEM.replace("now\tO", line)
    )
