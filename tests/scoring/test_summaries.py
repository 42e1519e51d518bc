"""The scores of summaries, compared with those of the reference and of rouge-score."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlref
from nlspec.scoring import score_summaries
from nlspec.tool.scoring.words import tokenized
from tests.helpers import heavy_imports

from .helpers import only_system, seeded

pytestmark = heavy_imports
TOKENS = {
    "Çay, İçtik!": "çay içtik",
    "Вода—это\u00a0\ud800": "вода это",
    "हिन्दी भाषा।": "हिन्दी भाषा",
    "cafe\u0301 co\u00adop": "café coop",
    "東京はbig。コーヒー2杯": "東 京 は big コ ー ヒ ー 2 杯",
    "한국어 좋아 ❤️": "한국어 좋아",
}


def texts_of(pieces, count):
    text = st.lists(st.sampled_from(pieces), max_size=12).map("".join)
    return st.lists(st.tuples(*[text] * count), min_size=1, max_size=4)


@seeded
@given(texts_of(["a ", "B ", "ç", ",", " ", "\t", ". "], 2))
def test_overlap_and_the_filler_test_are_the_references(rows):
    found, references = zip(*rows, ("a", "a a"), strict=True)
    result = score_summaries({"mine": found}, [references], tokens="lessons", allow_mismatch=True)

    def means(texts, n):
        scores = [nlref.overlap(*pair, n) for pair in zip(texts, references, strict=True)]
        return {side: np.mean([each[side] for each in scores]) for side in scores[0]}

    scores = only_system(result)
    assert scores["length"] == pytest.approx(np.mean([len(nlref.tokenize(x)) for x in found]))
    assert scores["balanced"] == pytest.approx(nlref.balanced(**means(found, 1)))
    assert scores["bigram_balanced"] == pytest.approx(nlref.balanced(**means(found, 2)))
    for count, padded in result["filler"]["mine"].items():
        texts = [" ".join([text, *result["filler_words"][: int(count)]]) for text in found]
        assert padded == pytest.approx(means(texts, 1) | {"f1": padded["f1"]})


@pytest.mark.parametrize("stem", [False, True])
@seeded
@given(texts_of(["run ", "Running ", "was ", "wa ", "it's", "_", "-", "3.5", " ", "\x1f"], 3))
def test_on_ascii_the_scores_are_rouge_scores(stem, rows):
    from rouge_score.rouge_scorer import RougeScorer

    rows = [*rows, ("a", "a a", "b")]
    found, *references = zip(*rows, strict=True)
    scores = only_system(score_summaries({"a": found}, references, stem=stem, allow_mismatch=True))
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=stem)
    theirs = [scorer.score_multi(targets, candidate) for candidate, *targets in rows]
    ours = [scores[metric] for metric in ("precision", "recall", "f1", "bigram_f1", "lcs_f1")]
    each = [[*x["rouge1"], x["rouge2"][2], x["rougeL"][2]] for x in theirs]
    assert ours == pytest.approx(np.mean(each, axis=0))


@pytest.mark.parametrize("text", TOKENS, ids=ascii)
def test_words_of_any_script(text):
    [rows], vocabulary = tokenized([[text]], "words", stem=False)
    assert [vocabulary[number] for number in rows.items] == TOKENS[text].split()


def test_a_text_meets_the_best_of_its_own_references_and_an_empty_one_is_padding():
    result = score_summaries({"mine": ["a b", "c"]}, [[["x", "a b", "a y z"], ["c d e", ""]]])
    assert only_system(result)["f1"] == (1 + 1 / 2) / 2
    assert (result["size"]["reference_length"], result["settings"]["references"]) == (9 / 4, 3)
