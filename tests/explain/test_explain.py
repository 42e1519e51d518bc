"""The step-by-step calculations, which `nlspec explain` and the findings of a check show."""

import re
from random import Random

import pytest

from nlspec.contract.operations import VARIANTS, Request
from nlspec.inputs.middling import some_of_each
from nlspec.tool.core.pages import RULE_ID, cases, cases_of, rules
from nlspec.tool.explain import calculation_lines, explanation


def test_worked_cases_of_each_operation(file_regression):
    requests = [case.calls[0].request for case in cases() if not case.strict]
    chosen = [next(each for each in requests if each.variant == variant) for variant in VARIANTS]
    for rule in ("NL63.vote-tie", "NL63.no-votes", "NL68.tie", "NL68.fallback", "NL71.above"):
        chosen.append(next(case.calls[0].request for case in cases() if case.rule == rule))
    file_regression.check("\n\n".join(map(explanation, chosen)) + "\n", encoding="utf-8")


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_a_calculation_is_short_cites_real_rules_and_reaches_each_score(variant):
    requests = [call.request for case in cases_of(variant.operation) for call in case.calls]
    requests += [x for inputs in some_of_each(Random(0), 1) for x in inputs.requests(variant)]
    for request in (each for each in requests if each.variant == variant):
        lines = explanation(request).split("\n")
        assert len(lines) < 150 and max(map(len, lines)) <= 200, request
        steps, answer = "\n".join(calculation_lines(request, (), 1000)), request.reference_answer()
        assert set(re.findall(rf"\[({RULE_ID})\]", steps)) <= rules().keys()
        for score in answer.values() if isinstance(answer, dict) else [answer]:
            if isinstance(score, float):
                assert re.search(rf"(= |counts as ){re.escape(f'{score:.10g}')}\b", steps), request


def test_a_long_table_keeps_its_unusual_rows():
    text = " ".join(f"w{number}" for number in range(500))
    lines = calculation_lines(Request.of("overlap", f"{text} w77", text, 1), (), 100)
    assert ['"w77"', "2", "1", "1"] in [line.split() for line in lines] and len(lines) < 25


@pytest.mark.parametrize(
    ("focus", "notes"),
    [((), ["0", "1", "2"]), (("train", 5, "text"), ["5"]), (("held_out", 1), ["11"])],
)
def test_the_focus_chooses_the_note_to_work_out(focus, notes):
    fiction = cases_of("corpus")[0].calls[0].request.arguments["fiction"]
    request = Request.of("corpus", fiction | {"train_size": 10, "held_out_size": 2})
    assert re.findall(r"Note (\d+)", "\n".join(calculation_lines(request, focus, 100))) == notes
