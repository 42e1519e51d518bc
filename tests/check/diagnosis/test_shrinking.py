"""A failing input is made small."""

import pytest

from tests.blind_bugs.checking import diagnosed
from tests.blind_bugs.faults import fault


@pytest.mark.parametrize(
    ("condition", "labels"),
    [("labels.count('x') > 40", ["x"] * 41), ("any(len(x) > 300 for x in labels)", [301])],
)
def test_a_failing_input_is_shrunk(condition, labels):
    source = f"spans = lambda labels: [] if {condition} else nlref.spans(labels)"
    only = "NL67.maximal-run/many-items,NL67.maximal-run/long-strings"
    found = diagnosed(fault("", source, only=only)).causes[0]["params"]["labels"]
    assert labels in (found, list(map(len, found)))
