"""Diagnosis of programs that were written apart from the catalogue, by their behaviour alone."""

import pytest

from tests.blind_bugs.port_edits import EDITS, PAIRS, examined_edits
from tests.helpers import needs_node, sampled

pytestmark = [needs_node, pytest.mark.slow]


@pytest.mark.parametrize("name", sampled(EDITS, 3))
def test_a_known_mistake_is_named_and_an_unknown_one_is_not(name):
    found = examined_edits(name)
    assert found.look_first[0] == EDITS[name].rule
    assert found.diagnoses == ([name] if EDITS[name].is_known else [])


@pytest.mark.parametrize("names", sampled(PAIRS, 3), ids="+".join)
def test_two_mistakes_at_once_get_no_wrong_name(names):
    assert set(examined_edits(*names).diagnoses) <= set(names)
