"""Small data with known scores, and ways to score files that are given as strings."""

from pathlib import Path

import pytest

from nlspec.scoring import score_labels, score_summaries

GOLD = "José\tB-PER\nSaá\tI-PER\nran\tO\n\n#\tO\n#oslo\tB-LOC\nnow\tO\n\nit\tO\nis\tO\nso\tO\n"
SYSTEM = GOLD.replace("Saá\tI-PER", "Saá\tO")
RIGHT = pytest.approx(
    {
        "token": 8 / 9,
        "entity": 1 / 2,
        "entity_macro": 1 / 2,
        "entity_precision": 1 / 2,
        "entity_recall": 1 / 2,
        "document": 1,
        "overlap": 3 / 4,
    }
)

REFERENCE = "the café shut\na dog ran\n#A# won\nit rained\n"
SUMMARIES = "the café\n\n#A# lost\n# it rained\n"
RIGHT_RECALL = pytest.approx((2 / 3 + 0 + 1 / 2 + 1) / 4)


def saved(name, content):
    """Save a text or bytes, and return `name`, which may end in :FIELD."""
    data = content.encode() if isinstance(content, str) else content
    Path(name.partition(":")[0]).write_bytes(data)
    return name


def only_system(result):
    [scores] = result["systems"].values()
    return scores


def labels(gold=GOLD, system=SYSTEM, names="gold mine", **options):
    """Save gold and a system under two names, and return the system's scores."""
    gold, system = map(saved, names.split(), [gold, system])
    return only_system(score_labels(gold, [system], **options))


def summaries(reference=REFERENCE, system=SUMMARIES, names="reference mine", **options):
    """Save a reference and a system under two names, and return the system's scores."""
    reference, system = map(saved, names.split(), [reference, system])
    return only_system(score_summaries([system], [reference], **options))


def error_of(score, *arguments, **options):
    """Return the message with which a function rejects its input."""
    with pytest.raises(ValueError) as raised:
        score(*arguments, **options)
    return str(raised.value)


def sentences_of(text):
    """Turn GOLD or SYSTEM into records."""
    blocks = [[line.split("\t") for line in x.strip().split("\n")] for x in text.split("\n\n")]
    return [{"tokens": [x[0] for x in rows], "tags": [x[1] for x in rows]} for rows in blocks]
