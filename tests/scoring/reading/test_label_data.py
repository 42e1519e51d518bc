"""Labels that are probably not what the user meant."""

import pytest

from tests.helpers import edited

from .helpers import GOLD, RIGHT, SYSTEM, error_of, labels, saved

SWAPPED = "\n\n".join(SYSTEM.strip().split("\n\n")[number] for number in (0, 2, 1))
ONE_BLOCK = "utt\ttoken\ttag\n" + "".join(
    f"u{number // 3}\t{line}\n" for number, line in enumerate(filter(None, GOLD.split("\n")))
)


@pytest.mark.parametrize(
    ("gold", "system", "message"),
    [
        (GOLD, SWAPPED, "mine:5 has the token 'it', but gold has '#' (differences in all: 6)"),
        (GOLD, SYSTEM.replace("-LOC", "-loc"), "mine:6 has a kind that gold lacks"),
        (GOLD, SYSTEM.replace("-LOC", "-ＬＯＣ"), "mine:6 has a kind that gold lacks"),
        (GOLD, SYSTEM.replace("-PER", "-PERSON"), "Those are PERSON, and gold's are LOC, PER"),
        (GOLD, edited(SYSTEM, ("LOC", "GPE"), ("so\tO", "so\tB-GPE")), "Those are GPE"),
        (GOLD, GOLD.replace("B-", "I-"), "mine:1 is not valid in BIO. If the system uses IOB1"),
        ("a x\nb other\n", "a x\nb x\n", "gold:1 and all other tokens are marked"),
        (GOLD.replace("\n", "\n\n"), "", "gold:1 and all other tokens are sentences by themselves"),
        (ONE_BLOCK, ONE_BLOCK, "gold:5 seems to start a sentence, by column utt"),
    ],
    ids=range(9),
)
def test_suspect_labels_are_rejected_unless_the_user_allows_them(gold, system, message):
    assert message in error_of(labels, gold, system or gold)
    assert labels(gold, system or gold, allow_mismatch=True)["token"] > 0


def test_the_advice_about_a_column_of_sentences_works():
    assert labels(ONE_BLOCK.replace("utt", "sentence_id"), SYSTEM) == RIGHT


def test_a_kind_that_gold_lacks_is_otherwise_an_ordinary_mistake():
    system = edited(GOLD, ("it\tO", "it\tB-ORG"), ("so\tO", "so\tB-ORG"))
    assert labels(GOLD, system)["entity_precision"] == 1 / 2


@pytest.mark.parametrize(
    ("gold", "system", "message"),
    [
        (GOLD, SYSTEM.replace("now\tO\n", ""), "mine:5 has 2 tokens, but the one at gold:5 has 3"),
        ("a O\nb O\n", "a O\nb O\n", "gold marks no token"),
    ],
)
def test_what_cannot_be_scored_is_rejected_even_if_a_mismatch_is_allowed(gold, system, message):
    assert message in error_of(labels, gold, system, allow_mismatch=True)


def test_the_training_file_is_checked_too():
    train = saved("train", GOLD.replace("-PER", "-person"))
    assert error_of(labels, train=train).startswith("train:1 has a kind that gold lacks")
    assert error_of(labels, train=saved("train", "a O\nb O\n")).startswith("train marks no token")


def test_a_first_token_that_is_a_conventional_name_is_not_lost_as_a_header():
    gold = "text noun\nis O\n\nrain noun\nfell O\n"
    assert "gold has its heading 'noun' as a label too" in error_of(labels, gold, gold)
