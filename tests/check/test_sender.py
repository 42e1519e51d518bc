"""What a check makes of the replies."""

import pytest

from .helpers import checked

PARTLY = """
    import nlref
    def overlap(candidate, reference, n):
        if n == 1:
            raise NotImplementedError
        return nlref.overlap(candidate, reference, n) | {}
"""
LAX = "def balanced(p, r):\n    return 2 * p * r / (p + r or 1)"
REJECTS_ALL = "def balanced(p, r):\n    raise ValueError"


@pytest.mark.parametrize(("change", "status"), [({}, "not-implemented"), ({"recall": 2}, "fail")])
def test_unimplemented_input_is_not_a_pass_and_hides_no_wrong_answer(change, status):
    report = checked(PARTLY.format(change), "NL60.smaller-count/agrees-with-the-reference")
    assert report.results[0].status == status


def test_invalid_input_is_sent_only_under_strict_and_rejecting_everything_is_no_pass():
    assert checked(LAX, "balanced", quick=True).exit_status == 0
    assert "should have rejected this input" in checked(LAX, "NL59.refusals", strict=True).text
    report = checked(REJECTS_ALL, "balanced", strict=True, quick=True)
    assert set(report.data()["checks"].values()) == {"fail"}
    assert "rejected valid input" in checked(REJECTS_ALL, "NL59.refusals", strict=True).text
