"""Tables, as spreadsheets, pandas and R save them."""

import csv

import pytest

from ..helpers import as_csv
from .helpers import GOLD, REFERENCE, RIGHT, RIGHT_RECALL, SYSTEM, error_of, labels, summaries

TEXTS = ['the, "café"', "", "#A#;\nlost", "it\trained"]
ROWS = [["id", "summary"], *([f"d{number}", text] for number, text in enumerate(TEXTS))]
TABLES = {
    "as it is": ROWS,
    "a title": [["The summaries, from run 2"], [], *ROWS],
    "a title that is a conventional name": [["Model output", ""], ["", ""], *ROWS],
    "such a title above an index": [["Predictions"], ["", "summary"], *enumerate(TEXTS)],
    "Excel's first line": [["sep=;"], *ROWS],
    "empty rows": [ROWS[0], ["", ""], *ROWS[1:3], [], *ROWS[3:], ["", ""]],
    "an index": [[number - 1 if number else "", *row] for number, row in enumerate(ROWS)],
    "an index saved twice": [["", "Unnamed: 0", *ROWS[0]]]
    + [[number, number, *row] for number, row in enumerate(ROWS[1:])],
    "capitals and spaces": [["ID", " Generated Summary "], *ROWS[1:]],
    "an empty last column": [[*row, ""] for row in ROWS],
    "another column": [[*row, "seconds" if row is ROWS[0] else "0.5"] for row in ROWS],
    "the only column besides the id": [["id", "özet"], *ROWS[1:]],
}


@pytest.mark.parametrize("table", TABLES)
def test_a_table_of_texts_needs_no_flag(table):
    for separator, name in (",", "mine.csv"), (";", "mine.csv"), ("\t", "mine.tsv"):
        for quoting in csv.QUOTE_MINIMAL, csv.QUOTE_ALL:
            text = as_csv(TABLES[table], delimiter=separator, quoting=quoting)
            assert summaries(REFERENCE, text, f"reference {name}")["recall"] == RIGHT_RECALL


def test_a_named_column_shows_which_row_is_the_header():
    text = as_csv([["Deneme"], ["no", "özet"], *ROWS[1:]])
    assert summaries(REFERENCE, text, "reference mine.csv:ÖZET")["recall"] == RIGHT_RECALL


def test_a_single_column_keeps_its_commas():
    text = "summary\nthe café, at last\nno\n#A# lost\nit rained\n"
    assert summaries(REFERENCE, text, "reference mine.csv")["recall"] == RIGHT_RECALL


def test_a_last_cell_may_be_empty():
    text = "token\ttag\tnote\n" + SYSTEM.replace("\n", "\t\n").replace("ran\tO\t", "ran\tO\tverb")
    assert labels(GOLD, text) == RIGHT


def test_a_row_may_be_a_sentence():
    text = "tokens;tags\nJosé Saá ran;B-PER O O\n# #oslo now;O B-LOC O\nit is so;O O O\n"
    assert labels(GOLD, text, "gold mine.csv") == RIGHT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,summary\n1,a\n2,b, c\n", "mine.csv:3 has 3 columns, and not 2"),
        ("id,summary\n1,a\n2\n", "mine.csv:3 has 1 column, and not 2"),
        ('id,summary\n1,a\n2,"b\n3,c\n', "mine.csv:3 is not a valid row"),
        ("summary,summary\na,b\n", "has two columns with the same heading"),
        ("id,summary\n", "mine.csv has no data"),
        ("a b,c d\ne f,g h\n", "mine.csv has no header with a known name"),
    ],
)
def test_a_damaged_table_is_rejected(text, message):
    assert message in error_of(summaries, REFERENCE, text, "reference mine.csv")


@pytest.mark.parametrize("empty", ['""', ""])
def test_an_empty_row_in_a_single_column_is_an_empty_text(empty):
    text = f"summary\nthe café\n{empty}\n#A# lost\nit rained\n"
    assert summaries(REFERENCE, text, "reference mine.csv")["recall"] == RIGHT_RECALL
    assert "r.csv:3 has an empty" in error_of(summaries, text, text, "r.csv mine.csv")
