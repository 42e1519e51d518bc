"""Diagnosis of programs that were written apart from the catalogue, by their behaviour alone."""

import pytest

from .generated import require_current
from .helpers import needs_node
from .port_edits import KNOWN, PAIRS, SLIPS, examined_slips

pytestmark = [needs_node, pytest.mark.xdist_group("slips")]


@pytest.mark.parametrize("name", SLIPS)
def test_a_known_slip_is_named_and_an_unknown_one_is_not(name):
    found = examined_slips(name)
    assert found.look_first[0] == SLIPS[name][0]
    assert found.diagnoses == ([name] if name in KNOWN else [])


@pytest.mark.parametrize("names", PAIRS, ids="+".join)
def test_two_slips_at_once(names):
    found = examined_slips(*names)
    assert set(found.diagnoses) == set(names) & set(KNOWN)
    assert set(found.look_first) == {SLIPS[name][0] for name in names}


def test_the_docs_figures_are_current():
    require_current("slips")
