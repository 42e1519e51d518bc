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
def test_a_system_whose_spans_have_letters_that_gold_lacks_is_read_in_its_own(theirs, warned):
    assert set(mine(rows(SCHEMES["BIO"]), rows(SCHEMES[theirs]), strict=True).values()) == {1}
    assert f"mine is in {theirs}, and gold in BIO" in warned()


@pytest.mark.parametrize("count", [1, 24, 25, 1000])
@pytest.mark.parametrize(
    ("gold", "system", "cure"),
    [("B-x I-x O", "I-x I-x O", "BIO,IOB1"), ("B-x E-x O", "B-x I-x O", "BIOES,BIO")],
)
def test_ill_formed_spans_are_never_repaired(gold, system, cure, count, warned):
    found = mine(rows(gold) * count, rows(system) * count, strict=True)
    assert (found["entity"], found["token"]) == (0, pytest.approx(2 / 3))
    assert f"give --scheme {cure}." in warned()


def test_nor_are_those_of_a_system_in_another_scheme():
    found = mine(rows("B-x I-x B-y B-z I-z"), rows("B-x E-x S-y I-z E-z"), strict=True)
    assert (found["entity_recall"], found["token"]) == pytest.approx((2 / 3, 3 / 5))


@pytest.mark.parametrize("side", [0, 1], ids=["gold", "system"])
def test_a_stray_letter_costs_its_own_token_alone(side, warned):
    sides = [rows("B-x I-x O") * 999 + rows("B-x O O") for _ in range(2)]
    sides[side][-1] = ["S-x", "O", "O"]
    assert mine(*sides)["token"] == pytest.approx(2999 / 3000)
    assert "is read as BIO, which has no such tag as S-x" in warned()


@pytest.mark.parametrize("token", ["[SEP]", "[CLS]", "<pad>", "</s>", "X", "PAD"])
def test_a_predicted_special_token_is_no_mark(token, warned):
    assert mine(rows("B-x O B-x"), rows(f"B-x {token} {token}")) == mine(
        rows("B-x O B-x"), rows("B-x O O")
    )
    assert f"mine has {token} for 2 tags" in warned()


def test_a_label_of_golds_is_never_a_special_token():
    assert mine(rows("X O noun"), rows("X O O"))["entity_precision"] == 1


@pytest.mark.parametrize(
    ("gold", "system"),
    [("E-mail spam spam O", "mail spam spam none"), ("type-B spam ham O", "type-A spam ham O")],
)
def test_bare_labels_stay_whole(gold, system):
    result = score_labels(rows(gold), {"a": rows(system)})
    assert (result["settings"]["scheme"], result["systems"]["a"]["token"]) == ("bare", 0.75)


@pytest.mark.parametrize("gold", ["B-x x x x y O", "1:x 1 O"])
def test_tags_of_two_notations_are_refused_unless_they_are_called_bare(gold):
    with pytest.raises(ValueError, match=r"is no tag.*--scheme bare"):
        mine(rows(gold), rows(gold))
    assert mine(rows(gold), rows(gold), scheme="bare")["token"] == 1


@pytest.mark.parametrize("gold", ["B-x I-x a b c O", "x 0 0", "B-x - O", "B-x 0 O", "U-x _ _ _"])
def test_a_slip_among_tags_is_not_told_to_call_them_bare(gold):
    with pytest.raises(ValueError, match="Write O for no mark") as refused:
        mine(rows(gold), rows(gold))
    assert "bare" not in str(refused.value)


def test_integers_are_kinds_only_if_the_user_says_so():
    with pytest.raises(ValueError, match="look like tag ids"):
        mine([[0, 1, 2]], [[0, 1, 0]])
    assert mine([[0, 1, 2]], [[0, 1, 0]], scheme="bare")["entity_recall"] == 1 / 2
    with pytest.raises(ValueError, match="look like tag ids"):
        mine(rows("O x y"), [[0, 1, 0]], scheme="bare")
