"""Tables as people save them give the clean file's scores, with one change made to both files."""

import csv
import json

import pytest

from nlspec.scoring import score_summaries
from tests.helpers import save

from .helpers import as_csv, mine

pytestmark = pytest.mark.usefixtures("few_resamples")

WORDS = ["Mira Holt saw Bergen", "Rain fell , again", "Ola left"]
GOLD = ["B-PER I-PER O B-LOC", "O O O O", "B-PER O"]
MINE = ["B-PER O O B-LOC", "O O O B-LOC", "B-PER O"]
REFERENCES = ["the pump broke", "it rained, hard", "sales fell"]
SUMMARIES = ["a pump broke", "it snowed", "sales fell hard"]
IDS = ["d7", "d2", "d5"]


def token_rows(tags):
    pairs = [zip(a.split(), b.split(), strict=True) for a, b in zip(WORDS, tags, strict=True)]
    rows = [[n, *pair] for n, own in zip(IDS, pairs, strict=True) for pair in own]
    return [["sentence_id", "token", "tag"], *rows]


def sentence_rows(tags):
    return [["id", "tokens", "tags"], *map(list, zip(IDS, WORDS, tags, strict=True))]


def text_rows(texts):
    return [["id", "summary"], *map(list, zip(IDS, texts, strict=True))]


def written(rows, **dialect):
    return as_csv(rows, lineterminator="\n", **dialect)


def empty(rows):
    return [""] * len(rows[0])


def with_index(rows, heading=""):
    return [[heading, *rows[0]], *([n, *row] for n, row in enumerate(rows[1:]))]


def markdown(rows):
    rule = ["---"] * len(rows[0])
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], rule, *rows[1:]))


CHANGES = {
    "none": written,
    "a title": lambda rows: "Run 7\n" + written(rows),
    "a title with a comma": lambda rows: "Results, run 7, May, 2024\n\n" + written(rows),
    "a title in a sheet": lambda rows: written([["Run 7", *empty(rows)[1:]], empty(rows), *rows]),
    "a title and no header": lambda rows: "Run 7\n" + written(rows[1:]),
    "a row above the header": lambda rows: written([["data", *empty(rows)[2:], "model"], *rows]),
    "a row below the header": lambda rows: written([rows[0], ["str"] * len(rows[0]), *rows[1:]]),
    "a row that explains": lambda rows: written(
        [rows[0], ["What it is"] * len(rows[0]), *rows[1:]]
    ),
    "pandas' two levels": lambda rows: written(
        [
            ["", *rows[0][1:]],
            ["", *["first"] * len(rows[0][1:])],
            [rows[0][0], *empty(rows)[1:]],
            *rows[1:],
        ]
    ),
    "upper case": lambda rows: written([list(map(str.upper, rows[0])), *rows[1:]]),
    "semicolons": lambda rows: written(rows, delimiter=";"),
    "tabs": lambda rows: written(rows, delimiter="\t"),
    "bars": lambda rows: written(rows, delimiter="|"),
    "Markdown": markdown,
    "quotes": lambda rows: written(rows, quoting=csv.QUOTE_ALL),
    "empty rows": lambda rows: written([empty(rows), *rows[:3], empty(rows), *rows[3:], [], []]),
    "an empty column": lambda rows: written([*row, ""] for row in rows),
    "pandas' index": lambda rows: written(with_index(rows)),
    "pandas' index, saved twice": lambda rows: written(with_index(with_index(rows, "Unnamed: 0"))),
}


def text_scores(reference, system):
    return score_summaries({"mine": system}, [reference])["systems"]["mine"]


def clean_label_scores():
    gold = [{"tokens": a.split(), "tags": b.split()} for a, b in zip(WORDS, GOLD, strict=True)]
    return mine(gold, list(map(str.split, MINE)))


def both(folder, suffix, *texts):
    return [save(folder / f"{name}{suffix}", text) for name, text in zip("gm", texts, strict=True)]


@pytest.mark.parametrize("rows", [token_rows, sentence_rows])
@pytest.mark.parametrize("change", CHANGES)
def test_tags(tmp_path, change, rows, warned):
    files = both(tmp_path, ".csv", *(CHANGES[change](rows(tags)) for tags in (GOLD, MINE)))
    if (change, rows) == ("a title and no header", token_rows):
        mine(*files)
        assert "has what may part sentences" in warned()
    else:
        assert mine(*files) == clean_label_scores()


@pytest.mark.parametrize("change", CHANGES)
def test_texts(tmp_path, change):
    texts = (CHANGES[change](text_rows(own)) for own in (REFERENCES, SUMMARIES))
    assert text_scores(*both(tmp_path, ".csv", *texts)) == text_scores(REFERENCES, SUMMARIES)


@pytest.mark.parametrize("suffix", [".csv", ".txt"])
def test_a_title_and_a_header_above_one_column(tmp_path, suffix, warned):
    texts = "Run 7\nreference\npump failed\nsnow fell\n", "Run 7\nsummary\npump broke\nit rained\n"
    assert text_scores(*both(tmp_path, suffix, *texts))["f1"] == 1 / 4
    assert "skipped as title" in warned()


@pytest.mark.parametrize("first", ["Run 7", "ozet"])
def test_a_first_line_that_may_be_a_title_or_a_header_gets_a_warning(tmp_path, first, warned):
    text_scores(*both(tmp_path, ".txt", *("\n".join([first, *x]) for x in (REFERENCES, SUMMARIES))))
    assert "g.txt:1 is scored as a text" in warned()


def test_a_column_is_named_in_any_case(tmp_path):
    rows = [["MINE", "REFERENCE"], *zip(SUMMARIES, REFERENCES, strict=True)]
    file = save(tmp_path / "a.csv", written(rows))
    assert text_scores(f"{file}:reference", f"{file}:Mine") == text_scores(REFERENCES, SUMMARIES)


@pytest.mark.parametrize(
    ("heading", "ids"),
    [
        ("", [0, 1, 2]),
        ("Unnamed: 0", [0, 1, 2]),
        ("article_key", IDS),
        ("name", ["ay", "be", "ce"]),
    ],
)
def test_ids_under_any_heading_pair_the_rows(tmp_path, heading, ids, warned):
    reference, system = (list(zip(ids, own, strict=True)) for own in (REFERENCES, SUMMARIES))
    texts = (written([[heading, "summary"], *rows]) for rows in (reference, system[::-1]))
    assert text_scores(*both(tmp_path, ".csv", *texts)) == text_scores(REFERENCES, SUMMARIES)
    assert "which is taken for ids" in warned()


@pytest.mark.parametrize("mark", ["\t", "|", " ||| "])
def test_ids_before_a_tab_or_bars_are_no_words(tmp_path, mark):
    texts = f"d0{mark}all fine\nd1{mark}sunny day\n", f"d1{mark}it rained\nd0{mark}all broke\n"
    assert text_scores(*both(tmp_path, ".txt", *texts))["f1"] == 1 / 4


def test_ids_before_a_space_get_a_warning(tmp_path, warned):
    text_scores(*both(tmp_path, ".txt", "d0 all fine\nd1 sunny day\n", "d0 a pump\nd1 rain\n"))
    assert "has what may be an id (d0, d1)" in warned()


def test_integers_that_may_be_ids_or_ranks_get_a_warning(tmp_path, warned):
    texts = (written([["k", "text"], *zip(ids, SUMMARIES, strict=True)]) for ids in ("012", "201"))
    assert text_scores(*both(tmp_path, ".csv", *texts))["f1"] == 1
    assert "paired by place, though" in warned() and "ids in k (2, 0, 1)" in warned()


@pytest.mark.parametrize("heading", ["sid", "Sentence #", "sentence", "doc_id"])
def test_a_column_of_ids_parts_sentences(tmp_path, heading):
    texts = (written(token_rows(tags)).replace("sentence_id", heading) for tags in (GOLD, MINE))
    assert mine(*both(tmp_path, ".csv", *texts)) == clean_label_scores()


def test_a_sentences_id_may_have_a_space_and_stand_only_once(tmp_path):
    def saved(tags):
        rows = token_rows(tags)[1:]
        ids = [f"Sentence: {row[0][1]}" for row in rows]
        once = ["" if n and ids[n - 1] == own else own for n, own in enumerate(ids)]
        rows = [[own, word, "NN", tag] for own, (_, word, tag) in zip(once, rows, strict=True)]
        return written([["Sentence #", "Word", "POS", "Tag"], *rows])

    assert mine(*both(tmp_path, ".csv", saved(GOLD), saved(MINE))) == clean_label_scores()


@pytest.mark.parametrize(
    ("reference", "system"),
    [
        (lambda n: {"id": n}, lambda n: {"id": float(n)}),
        (lambda n: {"meta": {"id": n}}, lambda n: {"meta": {"id": n}}),
        (lambda n: {}, lambda n: {"reference": REFERENCES[n]}),
    ],
    ids=["4.0 for 4", "meta.id", "a copy of the reference"],
)
def test_records_are_paired_by_what_shows_their_order(tmp_path, reference, system):
    references = [reference(n) | {"text": REFERENCES[n]} for n in (0, 1, 2)]
    summaries = [system(n) | {"text": SUMMARIES[n]} for n in (2, 0, 1)]
    files = both(tmp_path, ".json", json.dumps(references), json.dumps(summaries))
    assert text_scores(files[0], f"{files[1]}:text") == text_scores(REFERENCES, SUMMARIES)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("{text} (a{n})", "has what may be an id ((a0), (a1), (a2))"),
        ("{text}\tor so", "has a tab, but is one text"),
        ("['{text}', 'or so']", "a list or an object written out"),
        ("[{{'summary_text': '{text}'}}]", "a list or an object written out"),
    ],
)
def test_lines_that_hold_more_than_a_text_get_a_warning(tmp_path, line, said, warned):
    lines = [line.format(text=text, n=n) for n, text in enumerate(REFERENCES)]
    text_scores(save(tmp_path / "a.txt", "\n".join(lines)), SUMMARIES)
    assert said in warned()


def by_index(rows):
    return {n: dict(zip(rows[0], row, strict=True)) for n, row in enumerate(rows[1:])}


def by_id(rows):
    return {row[0]: dict(zip(rows[0][1:], row[1:], strict=True)) for row in rows[1:]}


def by_column(rows):
    """As pandas writes JSON by default."""
    columns = zip(*rows, strict=True)
    return {heading: dict(enumerate(cells)) for heading, *cells in columns}


@pytest.mark.parametrize("shape", [by_id, by_index, by_column])
def test_a_json_object(tmp_path, shape):
    def files(gold, system):
        backwards = [system[0], *system[:0:-1]]
        return both(tmp_path, ".json", json.dumps(shape(gold)), json.dumps(shape(backwards)))

    assert mine(*files(sentence_rows(GOLD), sentence_rows(MINE))) == clean_label_scores()
    found = text_scores(*files(text_rows(REFERENCES), text_rows(SUMMARIES)))
    assert found == text_scores(REFERENCES, SUMMARIES)


def test_a_json_object_of_texts_by_id(tmp_path):
    reference, system = (list(zip(IDS, own, strict=True)) for own in (REFERENCES, SUMMARIES))
    files = both(tmp_path, ".json", json.dumps(dict(reference)), json.dumps(dict(system[::-1])))
    assert text_scores(*files) == text_scores(REFERENCES, SUMMARIES)


PROSE = ["Mira saw Bergen today.", "O Canada, I said", "Ola left"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\n".join(PROSE)),
        ("a.txt", "\n\n".join(x.replace(" ", "\n") for x in PROSE)),
        ("a.csv", written(text_rows(PROSE))),
        ("a.csv:summary", written(text_rows(PROSE))),
        ("a.json", json.dumps(PROSE)),
        ("a.json", json.dumps([["Mira/B-PER", "saw/O"], ["Ola/B-PER", "left/O"]])),
        ("a.jsonl", "\n".join(json.dumps({"text": x}) for x in PROSE)),
        ("a.jsonl", "\n".join(json.dumps({"body": x, "label": "news"}) for x in PROSE)),
        ("a.jsonl", "\n".join(json.dumps({"tokens": x.split()}) for x in PROSE)),
        ("a.jsonl:text", json.dumps({"text": PROSE[0], "label": [[0, 4, "PER"]]})),
    ],
    ids=range(10),
)
def test_prose_is_never_tags(tmp_path, name, text):
    save(tmp_path / name.partition(":")[0], text)
    with pytest.raises(ValueError):
        mine(tmp_path / name, tmp_path / name)
