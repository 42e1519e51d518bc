"""Small data with known scores, and ways to score it."""

import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from nlspec.scoring import score_labels, score_summaries

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

GOLD = "José\tB-PER\nSaá\tI-PER\nran\tO\n\n#\tO\n#oslo\tB-LOC\nnow\tO\n\nit\tO\nis\tO\nso\tO\n"
SYSTEM = GOLD.replace("Saá\tI-PER", "Saá\tO")
ENTITY = dict.fromkeys(["entity", "entity_macro", "entity_precision", "entity_recall"], 1 / 2)
RIGHT = pytest.approx(ENTITY | {"token": 8 / 9, "document": 1, "overlap": 3 / 4})

REFERENCE = "the café shut\na dog ran\n#A# won\nit rained\n"
SUMMARIES = "the café\n\n#A# lost\n# it rained\n"
RECALL = pytest.approx((2 / 3 + 0 + 1 / 2 + 1) / 4)


def saved(name, content):
    """Save a text or bytes, and return `name`, which may end in :FIELD."""
    data = content.encode() if isinstance(content, str) else content
    Path(name.partition(":")[0]).write_bytes(data)
    return name


def only_system(result):
    [scores] = result["systems"].values()
    return scores


def mine(gold, system, **options):
    return only_system(score_labels(gold, {"mine": system}, **options))


def labels(gold=GOLD, system=SYSTEM, names="gold mine", **options):
    """Save gold and a system under two names, and return the system's scores."""
    return mine(*map(saved, names.split(), [gold, system]), **options)


def summaries(reference=REFERENCE, system=SUMMARIES, names="r mine", **options):
    """Save a reference and a system under two names, and return the system's scores."""
    reference, system = map(saved, names.split(), [reference, system])
    return only_system(score_summaries([system], [reference], **options))


def error_of(score, *arguments, **options):
    with pytest.raises(ValueError) as raised:
        score(*arguments, **options)
    return str(raised.value)


def sentences_of(text):
    """Turn GOLD or SYSTEM into records."""
    blocks = [block.split() for block in text.split("\n\n")]
    return [{"tokens": cells[::2], "tags": cells[1::2]} for cells in blocks]


def rows_of(item):
    return st.lists(st.lists(item, min_size=1, max_size=6), min_size=1, max_size=4)


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def with_spans(record):
    """Turn tokens and tags into a text and spans by offset. A stray I opens a span."""
    spans, start, before = [], 0, "O"
    for token, tag in zip(record["tokens"], record["tags"], strict=True):
        if tag[0] == "I" and tag[2:] == before[2:]:
            spans[-1][1] = start + len(token)
        elif tag != "O":
            spans.append([start, start + len(token), tag[2:]])
        start, before = start + len(token) + 1, tag
    return {"id": record["id"], "text": " ".join(record["tokens"]), "spans": spans}
