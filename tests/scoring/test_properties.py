"""However one labelling or one set of texts is written, it gets the same scores."""

import csv
import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlspec.scoring import score_summaries

from .helpers import as_csv, json_lines, mine, seeded

pytestmark = pytest.mark.usefixtures("few_resamples")

# The letters of a span's first, middle and last token, and of a span of one token.
LETTERS = {
    "BIO": "BIIB",
    "IOB1": "IIII",
    "BIOES": "BIES",
    "BILOU": "BILU",
    "BMES": "BMES",
    "IOE2": "IIEE",
    "IOE1": "IIII",
}
WORDS = ["Oslo", "is", "#", '"', "a,b", "çay", "1", "'s"]


def tags_of(pieces, scheme, suffixed):
    """Write pieces, each a kind or None with its length, as tags."""
    first, middle, last, single = LETTERS[scheme]
    letters = [[single] if n == 1 else [first, *middle * (n - 2), last] for _, n in pieces]
    for index, (one, other) in enumerate(pairwise(pieces)):
        if one[0] == other[0] and scheme == "IOB1":
            letters[index + 1][0] = "B"
        if one[0] == other[0] and scheme == "IOE1":
            letters[index][-1] = "E"
    form = "{kind}-{letter}" if suffixed else "{letter}-{kind}"
    return [
        form.format(kind=kind, letter=letter) if kind else "O"
        for (kind, _), own in zip(pieces, letters, strict=True)
        for letter in own
    ]


@st.composite
def pieces_of(draw, length):
    ends = sorted({*draw(st.sets(st.integers(1, length))), length})
    kinds = st.sampled_from([None, "PER", "creative-work"])
    return [(draw(kinds), end - start) for start, end in pairwise([0, *ends])]


@st.composite
def labellings(draw):
    """Sentences, each its words, gold's pieces and a system's. The first has a span."""
    sentences = [(["Anna", "left", "us"], [("PER", 1), (None, 2)], draw(pieces_of(3)))]
    for words in draw(
        st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5), max_size=4)
    ):
        sentences.append((words, draw(pieces_of(len(words))), draw(pieces_of(len(words)))))
    return sentences


def blocks(records, line):
    """A line for each token, from its number and its fields, and a blank one after a sentence."""
    return "".join(
        "".join(line(n, *cells) + "\n" for n, cells in enumerate(zip(*lists(r), strict=True), 1))
        + "\n"
        for r in records
    )


def lists(record):
    return [value for value in record.values() if isinstance(value, list)]


def token_rows(records):
    header = ["sentence_id", *(key for key in records[0] if key != "id")]
    return [header, *([r["id"], *cells] for r in records for cells in zip(*lists(r), strict=True))]


def sentence_rows(records, join):
    return [list(records[0]), *([r["id"], *map(join, lists(r))] for r in records)]


def conllu_plus(records):
    names = " ".join(key.upper() for key in list(records[0])[2:])
    body = blocks(records, lambda n, *cells: "\t".join([str(n), *cells, "_"]))
    return f"# global.columns = ID FORM {names} MISC\n{body}"


# Each writes records that have an id, tokens and tags, and perhaps more.
TAG_FILES = {
    "tabs.txt": lambda records: blocks(records, lambda n, *cells: "\t".join(cells)),
    "spaces.txt": lambda records: blocks(records, lambda n, *cells: " ".join([str(n), *cells])),
    "plus.conllup": conllu_plus,
    "lines.txt": lambda records: "".join(" ".join(r["tags"]) + "\n" for r in records),
    "tokens.csv": lambda records: as_csv(token_rows(records)),
    "tokens.tsv": lambda records: as_csv(token_rows(records), delimiter="\t"),
    "excel.csv": lambda records: as_csv(token_rows(records), delimiter=";", quoting=csv.QUOTE_ALL),
    "sentences.tsv": lambda records: as_csv(sentence_rows(records, " ".join), delimiter="\t"),
    "pandas.csv": lambda records: as_csv(sentence_rows(records, repr)),
    "records.jsonl": lambda records: json_lines(*records),
    "array.json": lambda records: json.dumps(records, indent=1),
}
WITH_FIELDS = [name for name in TAG_FILES if name != "lines.txt"]
WITH_IDS = [name for name in TAG_FILES if name.endswith(("sv", "jsonl", "json"))]


def records_of(sentences, side, scheme="BIO", suffixed=False):
    return [
        {"id": number, "tokens": each[0], "tags": tags_of(each[side], scheme, suffixed)}
        for number, each in enumerate(sentences)
    ]


def written(folder, role, name, records, writers=TAG_FILES):
    path = folder / f"{role}-{name}"
    path.write_bytes(writers[name](records).encode())
    return path


def same_or_refused(expected, call):
    try:
        found = call()
    except ValueError:
        return True
    return found == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("name", TAG_FILES)
@seeded
@given(
    labellings(), st.sampled_from(list(TAG_FILES)), st.sampled_from(list(LETTERS)), st.booleans()
)
def test_every_scheme_layout_and_format_gives_the_same_scores(
    tmp_path, name, sentences, other, scheme, suffixed
):
    gold, system = (records_of(sentences, side, scheme, suffixed) for side in (1, 2))
    options = {"scheme": scheme, "strict": True}
    in_python = mine(gold, system, **options)
    in_bio = mine(records_of(sentences, 1), records_of(sentences, 2))
    assert in_python | {"token": 0} == pytest.approx(in_bio | {"token": 0})  # tags differ by scheme

    files = written(tmp_path, "gold", name, gold), written(tmp_path, "mine", other, system)
    layout = None
    if name == "lines.txt":  # it has no words, so overlap counts places
        in_python = mine([record["tags"] for record in gold], system, **options)
        layout = "sentences"
    assert mine(*files, layout=layout, **options) == pytest.approx(in_python)


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_FIELDS)
@settings(seeded, max_examples=20)
@given(labellings(), st.data())
def test_another_field_gives_the_same_scores_or_a_refusal(tmp_path, name, sentences, data):
    sides = [records_of(sentences, 1), records_of(sentences, 2)]
    expected = mine(*sides)
    side, is_last = data.draw(st.integers(0, 1)), data.draw(st.booleans())
    filling = data.draw(st.sampled_from(["gold", "O", "B-PER", "B-NP", "NN", "0", "0.5", "_"]))
    for record, gold in zip(sides[side], records_of(sentences, 1), strict=True):
        record["extra"] = gold["tags"] if filling == "gold" else [filling] * len(gold["tags"])
        if not is_last:
            record["tags"] = record.pop("tags")
    if side == 1 and is_last and expected["token"] == 1 and filling in ("O", "B-PER", "B-NP"):
        return  # this is the very file of a system that repeats gold before its prediction
    files = [written(tmp_path, role, name, own) for role, own in zip("gm", sides, strict=True)]
    assert same_or_refused(expected, lambda: mine(*files))


@pytest.mark.parametrize("name", WITH_IDS)
@seeded
@given(labellings(), st.randoms(use_true_random=False))
def test_shuffled_records_give_the_same_scores(tmp_path, name, sentences, random):
    gold, system = records_of(sentences, 1), records_of(sentences, 2)
    expected = mine(gold, system)
    random.shuffle(system)
    files = written(tmp_path, "gold", name, gold), written(tmp_path, "mine", name, system)
    assert mine(*files) == pytest.approx(expected)


@pytest.mark.parametrize("name", WITH_FIELDS)
@seeded
@given(labellings(), st.sampled_from(["O", "0", "_", "[PAD]"]), st.permutations(range(3)))
def test_a_system_that_marks_nothing_gets_no_entity(tmp_path, name, sentences, nothing, order):
    gold, system = records_of(sentences, 1), []
    for record in gold:
        size = len(record["tags"])
        fields = [("tags", record["tags"]), ("ours", [nothing] * size), ("pos", ["NN"] * size)]
        system.append(
            {"id": record["id"], "tokens": record["tokens"]} | dict(fields[n] for n in order)
        )
    files = written(tmp_path, "gold", name, gold), written(tmp_path, "mine", name, system)
    assert same_or_refused(0, lambda: mine(*files)["entity"])


def text_rows(records):
    return [list(records[0]), *(record.values() for record in records)]


TEXT_FILES = {
    "lines.txt": lambda records: "".join(r["ours"].replace("\n", " ") + "\n" for r in records),
    "table.csv": lambda records: as_csv(text_rows(records)),
    "table.tsv": lambda records: as_csv(text_rows(records), delimiter="\t"),
    "excel.csv": lambda records: as_csv(text_rows(records), delimiter=";"),
    "records.jsonl": TAG_FILES["records.jsonl"],
    "array.json": json.dumps,
}
TEXT = st.lists(st.sampled_from([*WORDS, "\n", "[1]", ";"]), max_size=5).map(" ".join)


@pytest.mark.parametrize("name", TEXT_FILES)
@seeded
@given(st.lists(st.tuples(TEXT, TEXT), max_size=4), st.sampled_from(["ours", "3"]), st.randoms())
def test_texts_give_the_same_scores_in_every_format_and_order(tmp_path, name, pairs, field, random):
    ours, wanted = zip(("it is", "it is so"), *((a, f"so {b}") for a, b in pairs), strict=True)
    expected = score_summaries({"mine": ours}, [wanted])["systems"]
    sides = [
        [{"id": n, "x": "y z", "ours": t} for n, t in enumerate(own)] for own in (ours, wanted)
    ]
    if name != "lines.txt":
        random.shuffle(sides[0])
    files = [
        written(tmp_path, role, name, own, TEXT_FILES)
        for role, own in zip("mr", sides, strict=True)
    ]
    system, reference = (f"{path}:{1 if name == 'lines.txt' else field}" for path in files)
    found = score_summaries({"mine": system}, [reference])["systems"]
    assert found["mine"] == pytest.approx(expected["mine"])
