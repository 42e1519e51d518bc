"""A system is scored on what it wrote, and no count of odd tags changes how a file is read."""

import pytest

from nlspec.scoring import score_labels

from .helpers import mine

SCHEMES = {
    "BIO": "B-x I-x I-x B-x O B-y",
    "IOB1": "I-x I-x I-x B-x O I-y",
    "BIOES": "B-x I-x E-x S-x O S-y",
    "BILOU": "B-x I-x L-x U-x O U-y",
    "BMES": "B-x M-x E-x S-x O S-y",
    "IOE2": "I-x I-x E-x E-x O E-y",
    "IOE1": "I-x I-x E-x I-x O I-y",
}


def rows(*sentences):
    return [sentence.split() for sentence in sentences]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_golds_scheme_is_detected(scheme):
    gold = rows(SCHEMES[scheme])
    result = score_labels(gold, {"mine": gold}, strict=True)
    assert (result["settings"]["scheme"], result["size"]["spans"]) == (scheme, 3)


@pytest.mark.parametrize("theirs", SCHEMES)
@pytest.mark.parametrize("ours", SCHEMES)
def test_a_system_in_a_scheme_that_is_named_is_read_in_it(ours, theirs):
    found = mine(rows(SCHEMES[ours]), rows(SCHEMES[theirs]), strict=True, scheme=f"{ours},{theirs}")
    assert set(found.values()) == {1}


@pytest.mark.parametrize("theirs", ["BIOES", "BILOU", "BMES", "IOE2"])
def test_a_system_whose_spans_have_letters_that_gold_lacks_is_read_in_its_own(theirs):
    assert set(mine(rows(SCHEMES["BIO"]), rows(SCHEMES[theirs]), strict=True).values()) == {1}


@pytest.mark.parametrize("count", [1, 24, 25, 1000])
@pytest.mark.parametrize(
    ("gold", "system", "cure"),
    [("B-x I-x O", "I-x I-x O", "BIO,IOB1"), ("B-x E-x O", "B-x I-x O", "BIOES,BIO")],
)
def test_ill_formed_spans_are_never_repaired(gold, system, cure, count):
    sides = rows(gold) * count, rows(system) * count
    with pytest.raises(ValueError, match=f"add --scheme {cure}."):
        mine(*sides, strict=True)
    assert mine(*sides, strict=True, scheme=cure)["entity"] == 1
    found = mine(*sides, strict=True, scheme=cure.partition(",")[0])
    assert (found["entity"], found["token"]) == (0, pytest.approx(2 / 3))


def test_nor_are_those_of_a_system_in_another_scheme():
    found = mine(rows("B-x I-x B-y B-z I-z"), rows("B-x E-x S-y I-z E-z"), strict=True)
    assert (found["entity_recall"], found["token"]) == pytest.approx((2 / 3, 3 / 5))


@pytest.mark.parametrize("side", [0, 1], ids=["gold", "system"])
def test_a_stray_letter_costs_its_own_token_alone(side):
    sides = [rows("B-x I-x O") * 999 + rows("B-x O O") for _ in range(2)]
    sides[side][-1] = ["S-x", "O", "O"]
    assert mine(*sides)["token"] == pytest.approx(2999 / 3000)


def test_a_bare_label_that_ends_in_a_letter_of_a_scheme_is_not_split():
    result = score_labels(
        rows("type-B spam ham O"), {"a": rows("type-A spam ham O")}, scheme="bare"
    )
    assert (result["settings"]["scheme"], result["systems"]["a"]["token"]) == ("bare", 0.75)
