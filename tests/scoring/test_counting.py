"""The tuned counting, held to the reference and to the field's libraries."""

import warnings
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import nlref
from nlspec.scoring import score_labels, score_summaries
from nlspec.tool.scoring.bootstrap import RESAMPLES
from nlspec.tool.scoring.reading.inputs import Input
from nlspec.tool.scoring.reading.label_data import read_label_data
from nlspec.tool.scoring.words import Vocabulary

from . import helpers

pytestmark = [pytest.mark.xdist_group("libraries"), helpers.ignores_mismatches]
seeded = settings(helpers.seeded, max_examples=60)

SCHEMES = {"BIO": "BI", "IOB1": "BI", "BIOES": "BIES", "BILOU": "BILU", "IOE2": "IE"}


def rows_of(item):
    return st.lists(st.lists(item, min_size=1, max_size=6), min_size=1, max_size=4)


def marks_of(rows, scheme):
    source = Input("rows", None, allow_mismatch=False, items=rows)
    return read_label_data(source, {}, None, (scheme, None), None).gold.marks


def pairs(spans):
    return list(zip(spans.firsts.tolist(), spans.lasts.tolist(), strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
@settings(seeded, max_examples=150)
@given(data=st.data())
def test_spans_are_seqevals(scheme, data):
    from seqeval import scheme as schemes
    from seqeval.metrics.sequence_labeling import get_entities

    tags = ["O", *(f"{prefix}-{kind}" for prefix in SCHEMES[scheme] for kind in ("a", "a-b"))]
    rows = [*data.draw(rows_of(st.sampled_from(tags))), [tags[1]]]
    theirs = getattr(schemes, {"BIO": "IOB2", "BIOES": "IOBES"}.get(scheme, scheme))
    lenient, strict, start = [], [], 0
    for row in rows:
        spelt_with_e_and_s = [tag.replace("L-", "E-").replace("U-", "S-") for tag in row]
        lenient += [(start + a, start + b) for _, a, b in get_entities(spelt_with_e_and_s)]
        entities = schemes.Tokens(row, theirs).entities
        strict += [(start + each.start, start + each.end - 1) for each in entities]
        start += len(row)
    marks = marks_of(rows, scheme)
    assert pairs(marks.spans) == lenient
    assert pairs(marks.strict_spans()) == strict
    assert pairs(marks.written_in(scheme).strict_spans()) == lenient


LABEL = st.sampled_from(["none", "x", "y", "z z"])


@pytest.mark.usefixtures("few_resamples")
@seeded
@given(rows_of(st.tuples(st.sampled_from(["a", "b", "A"]), LABEL, LABEL)))
@example([[("a", "x", "x")], [("a", "none", "none")]])
def test_the_four_metrics_are_the_references(rows):
    rows = [*rows, [("a", "x", "none")]]
    tokens, gold, predicted = ([[cell[i] for cell in row] for row in rows] for i in range(3))
    sentences = [{"tokens": a, "tags": b} for a, b in zip(tokens, gold, strict=True)]
    systems = {"mine": predicted, "perfect": gold}
    scores = score_labels(sentences, systems, allow_mismatch=True)["systems"]

    kinds = [nlref.document_kind(row, "none") for row in gold]
    fallback = "none" if "none" in kinds else Counter(kinds).most_common(1)[0][0]
    marked = [i for i, kind in enumerate(kinds) if kind != "none"]
    entity = nlref.entity_scores(gold, predicted)
    del scores["mine"]["entity_macro"]
    assert scores["mine"] == pytest.approx(
        {
            "token": nlref.token_accuracy(gold, predicted),
            "entity": entity["balanced"],
            "entity_precision": entity["precision"],
            "entity_recall": entity["recall"],
            "document": nlref.document_accuracy(kinds, predicted, fallback),
            "overlap": nlref.marked_recall(
                *([side[i] for i in marked] for side in (tokens, gold, predicted))
            ),
        }
    )
    assert set(scores["perfect"].values()) == {1}


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.usefixtures("few_resamples")
@seeded
@given(rows_of(st.tuples(*[st.sampled_from(["O", "B-a", "I-a", "B-b", "I-c"])] * 2)))
def test_the_scores_of_each_kind_and_their_mean_are_seqevals(strict, rows):
    from seqeval.metrics import classification_report
    from seqeval.scheme import IOB2

    rows = [*rows, [("B-a", "O")]]
    gold, predicted = ([[cell[i] for cell in row] for row in rows] for i in range(2))
    result = score_labels(
        gold, {"mine": predicted}, strict=strict, scheme="BIO", allow_mismatch=True
    )
    mode = {"mode": "strict", "scheme": IOB2} if strict else {}
    theirs = classification_report(gold, predicted, output_dict=True, zero_division=0, **mode)
    macro = theirs["macro avg"]["f1-score"]
    assert result["systems"]["mine"]["entity_macro"] == pytest.approx(macro)
    assert {kind: list(row.values()) for kind, row in result["by_kind"]["mine"].items()} == {
        kind: pytest.approx(list(row.values())) for kind, row in theirs.items() if " " not in kind
    }


def texts_of(pieces, count):
    text = st.lists(st.sampled_from(pieces), max_size=12).map("".join)
    return st.lists(st.tuples(*[text] * count), min_size=1, max_size=4)


@pytest.mark.usefixtures("few_resamples")
@seeded
@given(texts_of(["a ", "B ", "ç", ",", " ", "\t", ". "], 2))
def test_overlap_is_the_references(rows):
    candidates, references = zip(*rows, ("a", "a a"), strict=True)
    result = score_summaries(
        {"mine": candidates}, [references], tokens="lessons", allow_mismatch=True
    )

    def means(texts, n):
        found = [nlref.overlap(*pair, n) for pair in zip(texts, references, strict=True)]
        return {side: np.mean([each[side] for each in found]) for side in found[0]}

    scores = result["systems"]["mine"]
    assert scores["length"] == pytest.approx(np.mean([len(nlref.tokenize(c)) for c in candidates]))
    assert scores["recall"] == pytest.approx(means(candidates, 1)["recall"])
    assert scores["balanced"] == pytest.approx(nlref.balanced(**means(candidates, 1)))
    assert scores["bigram_balanced"] == pytest.approx(nlref.balanced(**means(candidates, 2)))
    for count, padded in result["filler"]["mine"].items():
        texts = [" ".join([text, *result["filler_words"][: int(count)]]) for text in candidates]
        assert padded["precision"] == pytest.approx(means(texts, 1)["precision"])
        assert padded["recall"] == pytest.approx(means(texts, 1)["recall"])


@pytest.mark.parametrize("stem", [False, True])
@pytest.mark.usefixtures("few_resamples")
@seeded
@given(texts_of(["run ", "Running ", "was ", "wa ", "it's", "_", "-", "3.5", " ", "\x1f"], 3))
def test_on_ascii_the_scores_are_rouge_scores(stem, rows):
    from rouge_score.rouge_scorer import RougeScorer

    rows = [*rows, ("a", "a a", "b")]
    candidates, *references = zip(*rows, strict=True)
    result = score_summaries({"mine": candidates}, references, stem=stem, allow_mismatch=True)
    scores = result["systems"]["mine"]
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=stem)
    theirs = [scorer.score_multi(targets, candidate) for candidate, *targets in rows]
    ours = [scores[metric] for metric in ("precision", "recall", "f1", "bigram_f1", "lcs_f1")]
    each = [[*s["rouge1"], s["rouge2"][2], s["rougeL"][2]] for s in theirs]
    assert ours == pytest.approx(np.mean(each, axis=0))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Çay, İçtik!", ["çay", "içtik"]),
        ("Вода—это\u00a0\ud800", ["вода", "это"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("cafe\u0301 co\u00adop", ["café", "coop"]),
        ("東京はbig。", ["東", "京", "は", "big"]),
        ("コーヒー2杯", ["コ", "ー", "ヒ", "ー", "2", "杯"]),
        ("한국어 좋아 ❤️", ["한국어", "좋아"]),
    ],
)
def test_words_of_any_script(text, tokens):
    vocabulary = Vocabulary("words", stem=False)
    numbers = vocabulary.rows([[text]])[0].items
    assert [list(vocabulary.numbers)[number] for number in numbers] == tokens


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["entity", "entity_macro"])
def test_the_bootstrap_is_scipys(metric):
    from scipy.stats import bootstrap

    generator = np.random.default_rng(1)
    gold = generator.choice(["x", "y", "none"], (60, 4))
    a, b = (np.where(generator.random(gold.shape) < p, gold, "none") for p in (0.8, 0.75))
    result = score_labels(gold.tolist(), {"a": a.tolist(), "b": b.tolist()}, seed=5)
    lead = result["leads"][metric][0]

    def entity(wanted, found):
        groups = [["x", "y"]] if metric == "entity" else [["x"], ["y"]]
        sides = [
            [np.where(np.isin(x, own), x, "none").tolist() for x in (wanted, found)]
            for own in groups
        ]
        return np.mean([nlref.entity_scores(*pair)["balanced"] for pair in sides])

    def difference(chosen):
        ahead, behind = ({"a": a, "b": b}[lead[side]][chosen] for side in ("ahead", "behind"))
        return entity(gold[chosen], ahead) - entity(gold[chosen], behind)

    with warnings.catch_warnings(action="ignore"):
        theirs = bootstrap(
            [np.arange(60)],
            difference,
            n_resamples=RESAMPLES,
            method="percentile",
            rng=np.random.default_rng(5),
        ).confidence_interval
    assert lead["interval"] == pytest.approx(theirs)
    assert lead["may_be_luck"] == (theirs.low <= 0)
