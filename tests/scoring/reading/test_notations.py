"""The notations of tags."""

import pytest

from ..helpers import error_of, mine

FIXES = {"[SEP]": "Write O", "<pad>": "Write O", "-100": "Write O", "nan": "Write O"}
FIXES |= {"0": "Replace ids", "X": "Write every", "PER": "Write every", '"O"': "A table needs"}


@pytest.mark.parametrize(
    "tags", ["B_x I_x O B_x", "x-B x-I O x-B", "b-x i-x o b-x", "B-x I-x _ B-x"]
)
def test_other_notations_give_the_same_marks(tags):
    assert set(mine([["B-x", "I-x", "O", "B-x"]], [tags.split()]).values()) == {1}


@pytest.mark.parametrize("tag", FIXES)
def test_nothing_else_is_taken_for_a_tag(tag):
    message = error_of(mine, [["B-x", "O"], ["O", "O"]], [["B-x", "O"], ["O", tag]])
    assert message.startswith(f"mine, item 2: {tag!r} is not a tag. {FIXES[tag]}")


@pytest.mark.parametrize("tags", [["E-mail", "spam", "O"], ["type-B", "ham", "O"], [1, 2, 0]])
def test_some_labels_are_kinds_only_if_the_user_calls_them_bare(tags):
    assert "--scheme bare" in error_of(mine, [tags], [tags])
    assert mine([tags], [[tags[2], *tags[1:]]], scheme="bare")["entity_recall"] == 1 / 2


def test_tags_in_quotes_are_not_bare_labels():
    assert "needs the suffix .csv" in error_of(mine, [['"B-x"', '"O"']], [['"O"', '"O"']])
