"""Hints that are read off one reply."""

import pytest

from nlspec.contract.operations import Request
from nlspec.tool.check.diagnosis.hints import reading_hint
from nlspec.tool.check.replies import Reply, judge
from nlspec.tool.core.checks import Call
from tests.check.helpers import checked


@pytest.mark.parametrize(
    ("operation", "change", "hint"),
    [
        ("tokenize", "answer or None", "Write an empty list as []"),
        ("tokenize", "answer[0] if len(answer) == 1 else answer", "A list of one item"),
        ("overlap", "{k.title(): v for k, v in answer.items()}", '"precision" is missing among'),
        ("entity_scores", "{k: v for k, v in answer.items() if v}", "some JSON libraries omit"),
        ("token_accuracy", "round(answer, 6)", "rounded to 6 decimals"),
        ("token_accuracy", "struct.unpack('f', struct.pack('f', answer))[0]", "as a float32 is"),
        ("token_accuracy", "str(answer)", "The number is in quotes"),
        ("token_accuracy", "[answer]", "wrapped in a list"),
        ("spans", "None", "Is a `return` missing?"),
        ("content_ok", "int(answer)", "Write true or false"),
    ],
)
def test_an_answer_in_the_wrong_json_form_gets_a_hint(operation, change, hint):
    source = f"""
        import nlref, struct
        def {operation}(**arguments):
            answer = nlref.{operation}(**arguments)
            return {change}
    """
    assert hint in checked(source, operation, True, quick=True).text


def test_a_program_that_rejects_valid_input_is_told_how_parameters_come():
    call = Call(Request.of("tokenize", "a"), ["a"])
    assert "by name: text" in reading_hint(judge(call, Reply("rejection", "")), 0)
