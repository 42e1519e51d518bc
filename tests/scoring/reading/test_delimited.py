"""Tables, as spreadsheets, pandas and R save them."""

import csv

import pytest

from ..helpers import GOLD, RECALL, REFERENCE, RIGHT, as_csv, error_of, labels, summaries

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
DAMAGED = {
    "mine.csv:3 has 3 columns instead of 2": "id,summary\n1,a\n2,b, c\n",
    "mine.csv:3 has 1 column instead of 2": "id,summary\n1,a\n2\n",
    "mine.csv:3 is not a valid row": 'id,summary\n1,a\n2,"b\n3,c\n',
    "has two columns with the same heading": "summary,summary\na,b\n",
    "mine.csv has no data": "id,summary\n",
    "mine.csv has no header with a known name": "a b,c d\ne f,g h\n",
}


@pytest.mark.parametrize("table", TABLES)
def test_a_table_of_texts_needs_no_flag(table):
    for separator, name in (",", "mine.csv"), (";", "mine.csv"), ("\t", "mine.tsv"):
        for quoting in csv.QUOTE_MINIMAL, csv.QUOTE_ALL:
            text = as_csv(TABLES[table], delimiter=separator, quoting=quoting)
            assert summaries(REFERENCE, text, f"r {name}")["recall"] == RECALL


@pytest.mark.parametrize(
    ("field", "text"),
    [
        (":ÖZET", as_csv([["Deneme"], ["no", "özet"], *ROWS[1:]])),
        ("", "summary\nthe café, at last\n\n#A# lost\nit rained\n"),
        ("", 'summary\nthe café\n""\n#A# lost\nit rained\n'),
    ],
)
def test_a_named_column_finds_its_header_and_a_single_one_keeps_commas_and_empty_rows(field, text):
    assert summaries(REFERENCE, text, f"r mine.csv{field}")["recall"] == RECALL


def test_a_row_may_be_a_sentence():
    text = "tokens;tags\nJosé Saá ran;B-PER O O\n# #oslo now;O B-LOC O\nit is so;O O O\n"
    assert labels(GOLD, text, "gold mine.csv") == RIGHT


@pytest.mark.parametrize("message", DAMAGED)
def test_a_damaged_table_is_rejected(message):
    assert message in error_of(summaries, REFERENCE, DAMAGED[message], "r mine.csv")
