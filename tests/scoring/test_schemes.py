"""A system is scored on the tags that it wrote, however many of them are ill-formed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlspec.scoring import score_labels
from nlspec.tool.scoring.rows import Column, Numbering
from nlspec.tool.scoring.schemes import Marks, marks_of
from tests.helpers import heavy_imports

from .helpers import error_of, mine, rows_of, seeded

SCHEMES = {
    "BIO": "B-x I-x I-x B-x O B-y",
    "IOB1": "I-x I-x I-x B-x O I-y",
    "BIOES": "B-x I-x E-x S-x O S-y",
    "BILOU": "B-x I-x L-x U-x O U-y",
    "BMES": "B-x M-x E-x S-x O S-y",
    "IOE2": "I-x I-x E-x E-x O E-y",
    "IOE1": "I-x I-x E-x I-x O I-y",
}


@pytest.mark.slow
@heavy_imports
@pytest.mark.parametrize("scheme", ["BIO", "IOB1", "BIOES", "BILOU", "IOE2"])
@settings(seeded, max_examples=150)
@given(data=st.data())
def test_spans_are_seqevals(scheme, data):
    from seqeval import scheme as schemes
    from seqeval.metrics.sequence_labeling import get_entities

    letters = sorted({tag[0] for tag in SCHEMES[scheme].split()} - {"O"})
    tags = ["O", *(f"{letter}-{kind}" for letter in letters for kind in ("a", "a-b"))]
    rows = data.draw(rows_of(st.sampled_from(tags)))
    theirs = getattr(schemes, {"BIO": "IOB2", "BIOES": "IOBES"}.get(scheme, scheme))
    lenient, strict, start = [], [], 0
    for row in rows:
        spelt_with_e_and_s = [tag.replace("L-", "E-").replace("U-", "S-") for tag in row]
        lenient += [(start + a, start + b) for _, a, b in get_entities(spelt_with_e_and_s)]
        strict += [
            (start + x.start, start + x.end - 1) for x in schemes.Tokens(row, theirs).entities
        ]
        start += len(row)
    column = Column.of(rows)
    parts = [(tag[0], tag[2:]) for tag in column.values]
    marks = marks_of(column.rows, parts, Numbering({"": 0}), scheme, scheme)
    repaired = Marks(marks.kinds, marks.right_roles(scheme), scheme)
    found = marks.spans, marks.strict_spans(), repaired.strict_spans()
    assert [[*zip(x.firsts, x.lasts, strict=True)] for x in found] == [lenient, strict, lenient]


@pytest.mark.parametrize("ours", SCHEMES)
def test_golds_scheme_is_detected_and_a_system_may_use_any_that_is_named(ours):
    gold = [SCHEMES[ours].split()]
    result = score_labels(gold, {"mine": gold}, strict=True)
    assert (result["settings"]["scheme"], result["size"]["spans"]) == (ours, 3)
    for theirs, tags in SCHEMES.items():
        scores = mine(gold, [tags.split()], strict=True, scheme=f"{ours},{theirs}")
        assert set(scores.values()) == {1}


@pytest.mark.parametrize("theirs", ["BIOES", "BILOU", "BMES", "IOE2"])
def test_a_system_with_letters_that_gold_lacks_is_read_in_its_own_scheme(theirs):
    scores = mine([SCHEMES["BIO"].split()], [SCHEMES[theirs].split()], strict=True)
    assert set(scores.values()) == {1}


@pytest.mark.parametrize("count", [1, 25, 1000])
@pytest.mark.parametrize(
    ("gold", "system", "fix"),
    [("B-x I-x O", "I-x I-x O", "BIO,IOB1"), ("B-x E-x O", "B-x I-x O", "BIOES,BIO")],
)
def test_ill_formed_spans_are_never_repaired(gold, system, fix, count):
    sides = [gold.split()] * count, [system.split()] * count
    assert f"add --scheme {fix}." in error_of(mine, *sides)
    assert mine(*sides, strict=True, scheme=fix)["entity"] == 1
    found = mine(*sides, strict=True, scheme=fix.partition(",")[0])
    assert (found["entity"], found["token"]) == (0, pytest.approx(2 / 3))


def test_they_are_not_repaired_in_translation_and_a_stray_letter_costs_only_its_token():
    found = mine([["B-x", "I-x", "B-y", "B-z", "I-z"]], [["B-x", "E-x", "S-y", "I-z", "E-z"]])
    assert found["token"] == 3 / 5
    clean, stray = ([["B-x", "I-x", "O"]] * 99 + [[tag, "O", "O"]] for tag in ("B-x", "S-x"))
    assert mine(clean, stray)["token"] == mine(stray, clean)["token"] == 299 / 300
