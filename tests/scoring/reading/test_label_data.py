"""Labels that are probably not what the user meant."""

import re

import pytest

from nlspec.scoring import DataWarning
from tests.helpers import edited

from ..helpers import GOLD, RIGHT, SYSTEM, error_of, labels, saved

SWAPPED = "\n\n".join(SYSTEM.strip().split("\n\n")[number] for number in (0, 2, 1))
ONE_BLOCK = "utt\ttoken\ttag\n" + "".join(
    f"u{number // 3}\t{line}\n" for number, line in enumerate(filter(None, GOLD.split("\n")))
)
SUSPECT = {
    "mine:5 has the token 'it', but gold has '#' (tokens that differ: 6)": (GOLD, SWAPPED),
    "mine:6 has a kind that gold lacks (loc)": (GOLD, SYSTEM.replace("-LOC", "-loc")),
    "lacks (ＬＯＣ)": (GOLD, SYSTEM.replace("-LOC", "-ＬＯＣ")),
    "lacks (PERSON)": (GOLD, SYSTEM.replace("-PER", "-PERSON")),
    "lacks (GPE)": (GOLD, edited(SYSTEM, ("LOC", "GPE"), ("so\tO", "so\tB-GPE"))),
    "mine:1 has a tag that is not valid in BIO": (GOLD, GOLD.replace("B-", "I-")),
    "gold marks every token": ("a x\nb other\n", "a x\nb x\n"),
    "every sentence of gold has one token": [GOLD.replace("\n", "\n\n")] * 2,
    "gold:5 may start a sentence, since column utt changes": [ONE_BLOCK] * 2,
    "gold has its heading 'noun' as a tag too": ["text noun\nis O\n\nrain noun\nfell O\n"] * 2,
}


@pytest.mark.parametrize("message", SUSPECT)
def test_suspect_labels_are_rejected_unless_the_user_allows_them(message):
    error = error_of(labels, *SUSPECT[message])
    assert message in error and error.endswith("add --allow-mismatch.")
    with pytest.warns(DataWarning, match=re.escape(message)):
        assert labels(*SUSPECT[message], allow_mismatch=True)["token"] > 0


def test_the_advice_about_a_column_of_sentences_works():
    assert labels(ONE_BLOCK.replace("utt", "sentence_id"), SYSTEM) == RIGHT


def test_a_kind_that_gold_lacks_is_otherwise_an_ordinary_mistake():
    system = edited(GOLD, ("it\tO", "it\tB-ORG"), ("so\tO", "so\tB-ORG"))
    assert labels(GOLD, system)["entity_precision"] == 1 / 2


def test_sentences_of_unequal_length_are_rejected_even_if_a_mismatch_is_allowed():
    error = error_of(labels, GOLD, SYSTEM.replace("now\tO\n", ""), allow_mismatch=True)
    assert "mine:5 has 2 tokens, but the one at gold:5 has 3" in error


def test_the_training_file_is_checked_too():
    train = saved("train", GOLD.replace("-PER", "-person"))
    assert error_of(labels, train=train).startswith("train:1 has a kind that gold lacks")
    assert error_of(labels, train=saved("train", "a O\nb O\n")).startswith("train marks no token")
