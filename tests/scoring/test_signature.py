"""The signature names another scorer only where that gives our entity scores."""

import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlspec.scoring import score_labels

from .helpers import ignores_mismatches, seeded

pytestmark = [
    pytest.mark.xdist_group("libraries"),
    pytest.mark.usefixtures("few_resamples"),
    ignores_mismatches,
]


def spans_in_signature(result):
    return dict(part.split(":") for part in result["signature"].split("|"))["spans"]


def conllevals(gold, system):
    """The F1 and the recall of the Python port of conlleval.pl."""
    from conlleval import evaluate

    lines = []
    for wanted, found in zip(gold, system, strict=True):
        lines += [*(f"word {a} {b}" for a, b in zip(wanted, found, strict=True)), ""]
    scores = evaluate(lines)["overall"]["chunks"]["evals"]
    return scores["f1"], scores["rec"]


def seqevals(gold, system):
    from seqeval.metrics import f1_score, recall_score

    with warnings.catch_warnings(action="ignore"):
        return f1_score(gold, system), recall_score(gold, system)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("marks", "scorers"),
    [
        ("B-a I-a B-a-b I-a-b", [conllevals, seqevals]),
        ("B I", [conllevals, seqevals]),
        ("E-a B-a I-a S-a B-b I-b E-b S-b", [seqevals]),
        ("E-a I-a E-b I-b", [seqevals]),
        ("S B I E", [seqevals]),
    ],
    ids=["BIO and IOB1", "no kinds", "BIOES", "IOE", "BIOES with no kinds"],
)
@settings(seeded, max_examples=60)
@given(data=st.data())
def test_the_scorer_that_is_named_agrees_on_any_sequence_of_tags(marks, scorers, data):
    tag, first = st.sampled_from(["O", *marks.split()]), marks.split()[0]
    sentences = st.lists(st.lists(st.tuples(tag, tag), min_size=1, max_size=6), max_size=4)
    rows = [[(first, first)], *data.draw(sentences)]
    gold, system = ([[pair[side] for pair in row] for row in rows] for side in (0, 1))
    result = score_labels(gold, {"mine": system}, allow_mismatch=True)
    assert f"{spans_in_signature(result)}s" == scorers[0].__name__
    ours = result["systems"]["mine"]
    for scorer in scorers:
        assert (ours["entity"], ours["entity_recall"]) == pytest.approx(scorer(gold, system))


@pytest.mark.parametrize(
    ("gold", "system", "spans"),
    [
        ("B-x I-x O", "B-x O O", "conlleval"),
        ("B-x I-x O", "B-x E-x O", "seqeval"),
        ("x x O y", "x O O y", "lenient"),
        ("B-x L-x U-y", "B-x L-x O", "lenient"),
        ("B-x M-x E-x", "B-x E-x O", "lenient"),
        ("B-x I-x O", "B-x L-x O", "lenient"),
        ("x-B x-I O", "x-B O O", "lenient"),
        ("B_x I_x O", "B_x O O", "lenient"),
        ("B-x I-x none", "B-x none none", "lenient"),
    ],
)
def test_on_other_tags_no_scorer_is_named(gold, system, spans):
    assert spans_in_signature(score_labels([gold.split()], {"mine": [system.split()]})) == spans
