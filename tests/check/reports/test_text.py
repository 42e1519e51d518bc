"""Whole reports, as a user reads them."""

import re

import pytest

from tests.helpers import check, save
from tests.sources import CASEFOLD, UNCLIPPED

KEEPS_STATE = """
    import nlref
    def spans(labels, found=[]):
        found += nlref.spans(labels)
        return found
"""
WRONG_SHAPES = "def tokenize(text): return 7\ndef balanced(p, r): return '7'\ndef spans(x): 1 / 0"
REPORTS = {
    "right": ("from nlref import *", "NL60"),
    "a_known_mistake": (UNCLIPPED, "NL60,balanced"),
    "two_bugs": (CASEFOLD.replace("casefold()", "strip()") + UNCLIPPED, "tokenize,overlap"),
    "kept_state": (KEEPS_STATE, "spans"),
    "three_operations": (WRONG_SHAPES, "NL59.commas,NL59.balanced,NL67.span-form"),
    "one_cause": (CASEFOLD.replace("casefold()", "strip()"), "tokenize,overlap"),
}


@pytest.mark.parametrize("name", REPORTS)
def test_report(tmp_path, file_regression, name):
    source, only = REPORTS[name]
    save(tmp_path / "impl.py", source)
    done = check(tmp_path, "impl.py", f"--only={only}", "--quick")
    # The counts change whenever a case is added to the specification.
    file_regression.check(re.sub(r"\d+ (passed|failed|not )", r"N \1", done.text), basename=name)
    if name == "one_cause":
        assert [finding["cause"] for finding in done.report["findings"]] == [True, False]
