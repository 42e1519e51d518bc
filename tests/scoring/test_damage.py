"""Random data in each form gets the right scores, and after ordinary damage those or an error.

The tokens and the ids in these files are what makes damage visible. docs/scoring.md lists the
damage that nothing can show, such as two lines of plain text that have changed places.
"""

import csv
import json
from itertools import pairwise
from random import Random

import pytest

from nlspec.scoring import score_summaries

from .helpers import as_csv, json_lines, mine, with_spans

WORDS = ["Oslo", "is", "#", "#1", '"', "a,b", "çay", "1", "'s", ";", "word", "O"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16"]


def random_tags(random, length):
    ends = sorted({*random.choices(range(1, length + 1), k=3), length})
    tags = []
    for start, end in pairwise([0, *ends]):
        kind = random.choice(["", "", "PER", "creative-work"])
        letters = "B" + "I" * (end - start - 1)
        tags += [f"{letter}-{kind}" if kind else "O" for letter in letters]
    return tags


def random_labels(random):
    """Return gold's records and a system's. Each has both kinds, and no sentence is repeated."""
    sides = [[], []]
    for number in range(random.randint(2, 5)):
        tokens = [f"Anna{number}", "saw", "Up", *random.choices(WORDS, k=random.randint(0, 4))]
        for records in sides:
            start = ["B-PER", "O", "B-creative-work"] if number == 0 else []
            tags = start + (random_tags(random, len(tokens))[: len(tokens) - len(start)])
            records.append({"id": f"s{number}", "tokens": tokens, "tags": tags})
    return sides


def random_texts(random):
    """Return the records of a reference and of a system."""
    numbers = range(random.randint(2, 5))

    def text():
        return " ".join(["it", *random.choices([*WORDS, "so,", "rained"], k=random.randint(1, 5))])

    return [[{"id": f"d{n}", "summary": text()} for n in numbers] for _ in range(2)]


def columns(line, start=""):
    """Return a writer of one token on each line, with a blank line after each sentence."""

    def write(records):
        lines = [start] if start else []
        for record in records:
            pairs = enumerate(zip(record["tokens"], record["tags"], strict=True), 1)
            lines += [*(line.format(n=n, token=a, tag=b) for n, (a, b) in pairs), ""]
        return "\n".join(lines)

    return write


def token_rows(records):
    rows = [[x["id"], *pair] for x in records for pair in zip(x["tokens"], x["tags"], strict=True)]
    return [["sentence_id", "token", "tag"], *rows]


def item_rows(records):
    cells = ([x if isinstance(x, str) else " ".join(x) for x in r.values()] for r in records)
    return [list(records[0]), *cells]


def json_array(records):
    return "[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n"


TAG_FORMS = {
    "tabs.conll": columns("{token}\t{tag}"),
    "conll-2003.txt": columns("{token} NN I-NP {tag}", "-DOCSTART- -X- -X- O\n"),
    "flair.tsv": columns("{token} {tag} 0.9{n}"),
    "plus.conllup": columns("{n}\t{token}\t{tag}\t_", "# global.columns = ID FORM NER MISC"),
    "header.tsv": columns("{token}\t{tag}", "token\ttag"),
    "tokens.csv": lambda records: as_csv(token_rows(records)),
    "excel.csv": lambda records: as_csv(token_rows(records), delimiter=";", quoting=csv.QUOTE_ALL),
    "sentences.csv": lambda records: as_csv(item_rows(records)),
    "records.jsonl": lambda records: json_lines(*records),
    "array.json": json_array,
    "spans.jsonl": lambda records: json_lines(*map(with_spans, records)),
}
TEXT_FORMS = {
    "lines.txt": lambda records: "".join(record["summary"] + "\n" for record in records),
    "table.csv": lambda records: as_csv(item_rows(records)),
    "table.tsv": lambda records: as_csv(item_rows(records), delimiter="\t"),
    "excel.csv": lambda records: as_csv([["Run 7", ""], *item_rows(records)], delimiter=";"),
    "records.jsonl": TAG_FORMS["records.jsonl"],
    "array.json": json_array,
}


def has_ids(name):
    return name.endswith((".csv", "table.tsv", ".json", ".jsonl"))


def damaged(text, random):
    """Lose, repeat or add a line, shift the cells of one line or of all, or rename a column."""
    lines = text.splitlines(keepends=True)
    at = random.randrange(len(lines))
    separator = next((each for each in "\t;," if each in lines[0]), " ")
    match random.choice(["lose", "repeat", "add", "shift one", "shift all", "rename"]):
        case "lose":
            del lines[at]
        case "repeat":
            lines.insert(at, lines[at].rstrip("\n") + "\n")
        case "add":
            lines.insert(at, random.choice(["\n", "Done in 3 s\n", "# run 2\n"]))
        case "shift one":
            lines[at] = separator + lines[at]
        case "shift all":
            lines[1:] = [separator + line for line in lines[1:]]
        case "rename":
            old = random.choice(["sentence_id", "id", "token", "tag", "text", "spans", "summary"])
            return text.replace(old, random.choice(["x", "label", "idx", "text"]))
    return "".join(lines)


def score_texts(reference, system):
    return score_summaries({"mine": system}, [reference])["systems"]["mine"]


@pytest.mark.parametrize(
    ("name", "forms", "random_data", "score"),
    [
        *(pytest.param(x, TAG_FORMS, random_labels, mine, id=f"labels-{x}") for x in TAG_FORMS),
        *(pytest.param(x, TEXT_FORMS, random_texts, score_texts, id=x) for x in TEXT_FORMS),
    ],
)
def test_the_scores_are_right_or_there_is_an_error(
    request, tmp_path, name, forms, random_data, score
):
    def saved(side, form, text):
        path = tmp_path / f"{side}-{form}"
        path.write_bytes(text.encode(random.choice(ENCODINGS)))
        return path

    errors = 0
    for seed in range(1000 if request.config.option.deep else 25):
        random = Random(f"{name} {seed}")
        sides = random_data(random)
        right = pytest.approx(score(*sides))
        side = random.randrange(2)
        names = [random.choice(list(forms)) for _ in sides]
        names[side] = name
        is_shuffled = all(map(has_ids, names)) and random.random() < 0.5
        if is_shuffled:
            random.shuffle(sides[1])
        texts = [forms[form](records) for form, records in zip(names, sides, strict=True)]
        files = list(map(saved, range(2), names, texts))
        assert score(*files) == right, seed

        text = damaged(texts[side], random)
        files[side] = saved(side, name, text)
        try:
            found = score(*files)
        except ValueError as error:
            assert any(file.name in str(error) for file in files), seed
            errors += 1
        else:
            assert found == right, f"seed {seed}:\n{text}\n{texts[1 - side]}"
    assert errors > 0
