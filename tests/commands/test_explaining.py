"""`nlspec explain` and `nlspec show`."""

import json
import re
import shlex

import pytest

from nlspec.contract.operations import OPERATIONS
from nlspec.tool.core.pages import cases, rules
from tests.helpers import nlspec


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("explain balanced precision=1/3 recall=1", 0, "answer: 0.5"),
        ("explain tokenize 'text=[1, no] \x1b'", 0, r'answer: ["[1", "no]", "\u001b"]'),
        ("explain label_tokens system=A 'notes=[[abone evde degildi]]'", 0, "29 40 0.725 false"),
        ("explain nl71.above", 0, '"barks" 1 2 0.5 false'),
        ("explain NL67.pooled/many-items", 0, "makes many calls. This is the first."),
        ("explain NL59.refusals", 0, "rejected: "),
        ("explain overlp", 2, "Did you mean overlap?"),
        ("explain overlap candidate=a refrence=b", 2, "Did you mean reference?"),
        ("explain overlap candidate=a", 2, "also needs reference=string"),
        ("explain overlap candidate=a reference=a n=one", 2, "n must have the type integer"),
        ("explain overlap candidate=a reference=a n=0", 2, "invalid: n must be at least 1"),
        ("explain spans labels=[[a]", 2, "labels must have the type [string, ...]"),
        ("explain gold_labels note=[rain]", 2, "starts with an event phrase"),
        ("explain corpus fiction=absent.toml", 2, "absent.toml"),
        ("explain random_stream key=1 count=99999999999", 2, "count can be at most"),
        ("explain NL71.above n=1", 2, "`nlspec explain label_tokens`"),
        ("show", 0, "marked_recall(tokens, gold, predicted)"),
        ("show label_tokens", 0, "NL63.vote-tie"),
        ("show NL66.refusals", 0, "Only `nlspec check --strict` tests it."),
        ("show NL67.pooled/near-twins", 0, "NL67.pooled "),
        ("show spanz --schema", 2, "Did you mean spans?"),
    ],
)
def test_a_command(command, status, said):
    done = nlspec(*shlex.split(command))
    assert done.returncode == status and said in " ".join(done.text.split()), done.text
    assert "\x1b" not in done.text


@pytest.mark.parametrize(("n", "status"), [(1, 0), (30_000, 2), (60_001, 0)])
def test_n_grams_that_would_fill_the_memory_are_rejected(n, status):
    done = nlspec("explain", "overlap", f"candidate={'a ' * 60_000}", "reference=a", f"n={n}")
    assert (done.returncode, "Give a smaller n" in done.stderr) == (status, bool(status))


def test_show_prints_every_case_of_one_rule_but_only_the_first_of_several():
    rule = rules()["NL60.every-n"]
    note, alone = (" ".join(nlspec("show", name).stdout.split()) for name in ("nl60", rule.id))
    for text in (rule.sentence, rule.lead_in, rule.lesson, "Law (clipping-never-overcounts)"):
        assert text in note and text in alone
    assert "overlapping-occurrences" in alone and "overlapping-occurrences" not in note
    assert note.startswith("NL60: ") and "NL60.smaller-count" not in alone
    prose = " ".join(f"{each.sentence} {each.lead_in} {each.lesson}" for each in rules().values())
    assert not re.search("(table|cases?) (above|below)", prose), "`show` prints a rule by itself"


@pytest.mark.slow
def test_every_worked_case_fits_the_schema_and_a_wrong_type_does_not():
    from jsonschema import Draft202012Validator as Validator

    document = json.loads(nlspec("show", "--schema").stdout)
    Validator.check_schema(document)
    assert list(document["properties"]) == list(OPERATIONS)
    for request in (call.request for case in cases() if not case.strict for call in case.calls):
        schemas = document["properties"][request.operation]["properties"]
        Validator(schemas["params"]).validate(request.arguments)
        if len(request.params) < 2000:
            Validator(schemas["result"]).validate(request.reference_answer())
    spans = Validator(json.loads(nlspec("show", "spans", "--schema").stdout))
    assert spans.is_valid({"spans": {"params": {"labels": []}, "result": [[0, 0, "a"]]}})
    assert not spans.is_valid({"spans": {"params": {"labels": []}, "result": [[0, "a", 0]]}})
    assert not spans.is_valid({"spans": {"params": {"labels": "a"}, "result": []}})
