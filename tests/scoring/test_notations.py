"""The notations of tags."""

import pytest

from nlspec.scoring import score_labels

from .helpers import ignores_mismatches, mine
from .reading.helpers import error_of

pytestmark = pytest.mark.usefixtures("few_resamples")


@pytest.mark.parametrize(
    "tags", ["B_x I_x O B_x", "x-B x-I O x-B", "b-x i-x o b-x", "B-x I-x _ B-x"]
)
def test_other_notations_give_the_same_marks(tags):
    assert set(mine([["B-x", "I-x", "O", "B-x"]], [tags.split()]).values()) == {1}


@pytest.mark.parametrize("tag", ["[SEP]", "<pad>", "X", "0", "-100", "nan", "PER"])
def test_nothing_else_is_taken_for_a_tag(tag):
    message = error_of(mine, [["B-x", "O"], ["O", "O"]], [["B-x", "O"], ["O", tag]])
    assert message.startswith(f"mine, item 2: {tag!r} is not a tag.")


@ignores_mismatches
def test_labels_that_look_like_tags_stay_whole_if_the_user_calls_them_bare():
    gold, system = [["E-mail", "spam", "spam", "O"]], [["mail", "spam", "spam", "none"]]
    assert "--scheme bare" in error_of(mine, gold, system)
    result = score_labels(gold, {"mine": system}, scheme="bare", allow_mismatch=True)
    assert result["systems"]["mine"]["token"] == 3 / 4


def test_a_tag_in_quotes_is_not_a_bare_label():
    assert "needs the suffix .csv" in error_of(mine, [['"B-x"', '"O"']], [['"O"', '"O"']])


def test_integers_are_kinds_only_if_the_user_says_so():
    assert "in place of ids" in error_of(mine, [[0, 1, 2]], [[0, 1, 0]])
    assert mine([[0, 1, 2]], [[0, 1, 0]], scheme="bare")["entity_recall"] == 1 / 2
