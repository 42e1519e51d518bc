"""`nlspec explain`, and the calculation that it shares with findings and traces."""

import json
import re
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlspec.contract.compare import same
from nlspec.contract.json_values import value_at
from nlspec.contract.operations import VARIANTS
from nlspec.inputs.middling import some_of_each
from nlspec.inputs.mixed import plain_inputs
from nlspec.tool.commands.explaining import explanation
from nlspec.tool.core.display import abridge, show
from nlspec.tool.core.pages import cases, rules
from nlspec.tool.explain import calculation, calculation_lines
from nlspec.tool.explain.steps import MOST_NOTES, MOST_ROWS
from tests.helpers import nlspec

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=6)


def parts_of(answer, path=()):
    """The paths at which a calculation must arrive, or go through, if the answer is short."""
    if isinstance(answer, dict) and "kind" not in answer:
        return [each for key in answer for each in parts_of(answer[key], (*path, key))]
    return (
        [(*path, n) for n in range(len(answer))][:MOST_NOTES]
        if isinstance(answer, list)
        else [path]
    )


def require_it_arrives(request):
    answer, steps = request.reference_answer(), calculation(request)
    given_parts = dict(step.gives for step in steps if step.gives)
    for path, value in given_parts.items():
        assert same(value_at(answer, path), value), (request, path)
    assert all(path in given_parts or () in given_parts for path in parts_of(answer)), request
    for step in steps:
        assert step.rule in rules() and len(step.rows) <= MOST_ROWS
        for part, whole, value in re.findall(r"(?<![\d.])(\d+)/(\d+) = ([\d.e-]+)$", step.text):
            assert float(Fraction(int(part), int(whole))) == pytest.approx(float(value))


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@seeded
@given(st.integers(0, 2**32))
def test_a_calculation_arrives_at_the_answer_and_ends_with_it(variant, seed):
    inputs = [*plain_inputs(Random(seed)), *some_of_each(Random(seed), 1)]
    for request in [request for each in inputs for request in each.requests(variant)][::2]:
        require_it_arrives(request)
        lines = explanation(request).split("\n")
        last = "".join(
            line.removeprefix("  ")
            for line in lines[max(n for n, x in enumerate(lines) if x.startswith("answer: ")) :]
        )
        assert f"answer: {show(abridge(request.reference_answer()))}".startswith(
            last.removesuffix("...")
        )
        assert max(map(len, lines)) <= 200


def test_so_does_that_of_each_worked_case():
    for case in cases():
        if not case.strict and len(case.calls[0].request.params) < 5000:
            require_it_arrives(case.calls[0].request)


def explain(*arguments):
    done = nlspec("explain", *arguments)
    assert done.returncode == 0, done.text
    return [" ".join(line.split()) for line in done.stdout.splitlines()]


def test_an_overlap_is_counted_in_the_open():
    lines = explain("overlap", "candidate=The meter is is.", "reference=the the meter is", "n=1")
    assert (
        lines[1] == 'Tokens of the candidate (4): ["the", "meter", "is", "is."] [NL59.lower-case]'
    )
    assert '"the" 1 2 1' in lines and "precision = 3/4 = 0.75 [NL59.two-sides]" in lines
    assert json.loads(lines[-1].removeprefix("answer: ")) == {"precision": 0.75, "recall": 0.75}


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (["balanced", "precision=1/3", "recall=1"], "answer: 0.5"),
        (["tokenize", "text=[1, no]"], 'answer: ["[1", "no]"]'),
        (["spans", "labels=[no, no, none, 1]"], 'answer: [[0, 1, "no"], [3, 3, "1"]]'),
        (["entity_scores", 'gold=[["x", "x"]]', "predicted=[[x, none]]"], '0 [0, 1, "x"] missed'),
        (
            ["document_kind", "labels=[y, x]", "fallback=z"],
            '"y", "x" tie, and "y" occurs first in the row. [NL68.tie]',
        ),
        (["gold_labels", "note=[zil calismadi, adres]"], '"adres" no kind 2 1 "none"'),
        (
            ["label_tokens", "system=A", "notes=[[abone evde degildi]]"],
            '"abone evde degildi" 29/40 = 0.725 below not marked',
        ),
        (
            ["content_ok", "fiction=pets", "candidate=it purrs", "kind=dog"],
            'It points to "cat", which is not "dog" alone. [NL62.that-kind-alone]',
        ),
        (["NL71.above"], '"barks" 1/2 = 0.5 equal, not above not marked'),
        (["NL67.pooled/many-items"], "NL67.pooled/many-items makes many calls. This is its first."),
        (["NL59.refusals"], "rejected: lists must pair up, but have 2 and 1 items"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_calls_as_people_type_them(arguments, line):
    assert line in explain(*arguments)


def test_a_long_calculation_shows_the_part_that_matters():
    words = [f"w{n}" for n in range(500)]
    lines = explain(
        "overlap", f"candidate={' '.join(words)} w77", f"reference={' '.join(words)}", "n=1"
    )
    assert '"w77" 2 1 1' in lines and "and 499 more" in lines and len(lines) < 25
    assert len(explain("corpus")) < 150


def test_a_focus_leaves_out_the_other_parts():
    [case] = [case for case in cases() if case.id.startswith("NL70.token-tie/")][:1]
    text = " ".join(calculation_lines(case.calls[0].request, ("document",), 100))
    assert "document = " in text and "token = " not in text


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["overlp"], "Did you mean overlap?"),
        (["overlap", "candidate=a", "b"], "NAME=VALUE, with quotes"),
        (["overlap", "candidate=a", "refrence=b"], "Did you mean reference?"),
        (["overlap", "candidate=a"], "also needs reference=string, and n=integer"),
        (["overlap", "candidate=a", "reference=a", "n=one"], "n must be integer, and not 'one'"),
        (["overlap", "candidate=a", "reference=a", "n=0"], "has no answer: n must be at least 1"),
        (["spans", "labels=[[a]"], "labels must be [string, ...]"),
        (["gold_labels", "note=[rain]"], "opens with an event phrase"),
        (["corpus", "fiction=absent.toml"], "cannot read absent.toml"),
        (["random_stream", "key=1", "count=99999999999"], "count is at most"),
        (["NL71.above", "n=1"], "For yours, name label_tokens"),
    ],
)
def test_trouble(arguments, said):
    done = nlspec("explain", *arguments)
    assert (done.returncode, said in done.stderr) == (2, True), done.text


def test_a_text_stays_text():
    assert "\x1b" not in nlspec("explain", "tokenize", "text=\x1b[31m a").stdout
