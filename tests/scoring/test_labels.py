"""The scores of labels, compared with those of the reference, seqeval, conlleval and scipy."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import nlref
from nlspec.scoring import score_labels
from tests.helpers import heavy_imports

from .helpers import rows_of, seeded

pytestmark = [heavy_imports, pytest.mark.filterwarnings("ignore:::seqeval")]
LABEL = st.sampled_from(["none", "x", "y", "z z"])


def sides_of(rows):
    return zip(*(map(list, zip(*row, strict=True)) for row in rows), strict=True)


@seeded
@given(rows_of(st.tuples(st.sampled_from(["a", "b", "A"]), LABEL, LABEL)))
@example([[("a", "x", "x")], [("a", "none", "none")]])
def test_the_four_metrics_are_the_references(rows):
    tokens, gold, found = sides = list(sides_of([*rows, [("a", "x", "none")]]))
    sentences = [{"tokens": a, "tags": b} for a, b in zip(tokens, gold, strict=True)]
    scores = score_labels(sentences, {"mine": found, "gold": gold}, allow_mismatch=True)["systems"]
    kinds = [nlref.document_kind(row, "none") for row in gold]
    fallback = "none" if "none" in kinds else Counter(kinds).most_common(1)[0][0]
    marked = [[side[n] for n, kind in enumerate(kinds) if kind != "none"] for side in sides]
    expected = {
        "token": nlref.token_accuracy(gold, found),
        "entity": nlref.entity_scores(gold, found)["balanced"],
        "document": nlref.document_accuracy(kinds, found, fallback),
        "overlap": nlref.marked_recall(*marked),
    }
    assert {metric: scores["mine"][metric] for metric in expected} == pytest.approx(expected)
    assert set(scores["gold"].values()) == {1}


@pytest.mark.parametrize("strict", [False, True])
@seeded
@given(rows_of(st.tuples(*[st.sampled_from(["O", "B-a", "I-a", "B-b", "I-c"])] * 2)))
def test_the_scores_of_each_kind_and_their_averages_are_seqevals(strict, rows):
    from seqeval.metrics import classification_report
    from seqeval.scheme import IOB2

    gold, found = map(list, sides_of([*rows, [("B-a", "O")]]))
    result = score_labels(gold, {"a": found}, strict=strict, scheme="BIO", allow_mismatch=True)
    mode = {"mode": "strict", "scheme": IOB2} if strict else {}
    report = classification_report(gold, found, output_dict=True, zero_division=0, **mode)
    theirs = {kind: list(row.values()) for kind, row in report.items() if kind != "weighted avg"}
    ours = [result["systems"]["a"][f"entity{x}"] for x in ("_precision", "_recall", "", "_macro")]
    assert ours == pytest.approx([*theirs.pop("micro avg")[:3], theirs.pop("macro avg")[2]])
    by_kind = result["by_kind"]["a"]
    assert {kind: pytest.approx([*row.values()]) for kind, row in by_kind.items()} == theirs


@pytest.mark.slow
@pytest.mark.parametrize(
    "tags", ["B-a I-a B-a-b I-a-b", "B I", "E-a B-a I-a S-a B-b E-b", "E-a I-a E-b I-b", "S B I E"]
)
@seeded
@given(data=st.data())
def test_the_scorer_that_the_signature_names_gives_the_same_entity_scores(tags, data):
    from conlleval import evaluate
    from seqeval.metrics import f1_score, recall_score

    tag, first = st.sampled_from(["O", *tags.split()]), tags.split()[0]
    rows = [[(first, first)], *data.draw(rows_of(st.tuples(tag, tag)))]
    gold, found = map(list, sides_of(rows))
    result = score_labels(gold, {"mine": found}, allow_mismatch=True)
    ours = pytest.approx([result["systems"]["mine"][x] for x in ("entity", "entity_recall")])
    assert f"|spans:{'seqeval' if 'E' in tags else 'conlleval'}|" in result["signature"]
    assert [f1_score(gold, found), recall_score(gold, found)] == ours
    if "E" not in tags:
        lines = [line for row in rows for line in [*(f"word {a} {b}" for a, b in row), ""]]
        theirs = evaluate(lines)["overall"]["chunks"]["evals"]
        assert [theirs["f1"], theirs["rec"]] == ours


@pytest.mark.parametrize("tags", ["x x O", "B-x L-x O", "B-x M-x E-x", "x-B x-I O", "B-x I-x none"])
def test_on_other_tags_the_signature_names_no_scorer(tags):
    result = score_labels([["B-x", "I-x", "O"]], {"mine": [tags.split()]})
    assert "|spans:lenient|" in result["signature"]


def test_the_baselines_learn_from_the_training_data_or_else_from_gold():
    gold, train = [["B-x", "I-x", "O", "O", "O"]], [["B-x", "I-x", "I-x"], ["O"], ["B-y"], ["B-y"]]
    for learnt_from, expected in (None, [0.6, 1]), (train, [0.2, 0]):
        baselines = score_labels(gold, {"a": gold}, learnt_from)["baselines"]
        assert [baselines["token"], baselines["document"]] == expected


@pytest.mark.slow
@pytest.mark.parametrize(("metric", "groups"), [("entity", ["xy"]), ("entity_macro", ["x", "y"])])
def test_the_bootstrap_is_scipys(all_resamples, metric, groups):
    from scipy.stats import bootstrap

    generator = np.random.default_rng(1)
    gold = generator.choice(["x", "y", "none"], (60, 4))
    a, b = (np.where(generator.random(gold.shape) < p, gold, "none") for p in (0.8, 0.75))
    systems = {"a": a, "b": b}
    lead = score_labels(gold, systems, seed=5)["leads"][metric][0]

    def f1(system, chosen, kinds):
        sides = (np.where(np.isin(x[chosen], [*kinds]), x[chosen], "none") for x in (gold, system))
        return nlref.entity_scores(*(side.tolist() for side in sides))["balanced"]

    def difference(chosen):
        ahead, behind = systems[lead["ahead"]], systems[lead["behind"]]
        return np.mean([f1(ahead, chosen, kinds) - f1(behind, chosen, kinds) for kinds in groups])

    options = {"n_resamples": 1000, "method": "percentile", "rng": np.random.default_rng(5)}
    theirs = bootstrap([np.arange(60)], difference, **options).confidence_interval
    assert (lead["interval"], lead["may_be_luck"]) == (pytest.approx(theirs), theirs.low <= 0)
