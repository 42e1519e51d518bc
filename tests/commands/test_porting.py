"""`nlspec init`, and `show`."""

import json
import re

import pytest

from nlspec.contract.operations import OPERATIONS, Request
from nlspec.tool.core.pages import rules
from tests.helpers import check, needs_node, nlspec, run, save


@pytest.mark.parametrize(
    ("sort", "file", "target"),
    [
        ("python", "impl.py", ["impl.py"]),
        pytest.param("javascript", "impl.js", ["--cmd", "node impl.js"], marks=needs_node),
    ],
)
def test_a_starter_runs_at_once_and_overwrites_nothing(tmp_path, sort, file, target):
    save(tmp_path / "package.json", '{"type": "module"}')
    assert nlspec("init", sort, cwd=tmp_path).returncode == 0
    done = check(tmp_path, *target, "--allow-partial")
    assert (done.returncode, done.report["write_next"]) == (0, "tokenize")
    assert done.report["operations"] == dict.fromkeys(OPERATIONS, "not-implemented") | {
        "balanced": "pass"
    }
    text = (tmp_path / file).read_text("utf-8")
    assert all(operation.purpose in text for operation in OPERATIONS.values())

    save(tmp_path / file, "mine")
    again = nlspec("init", sort, cwd=tmp_path)
    assert (again.returncode, (tmp_path / file).read_text()) == (2, "mine")


def test_an_untouched_exercise_is_told_what_to_write(tmp_path):
    nlspec("init", "python", "--only=NL60", cwd=tmp_path)
    done = check(tmp_path, "impl.py", "--only=NL60")
    assert (done.returncode, "nlspec init" in done.text) == (2, False)
    assert "Write next: overlap(candidate, reference, n)" in done.stderr


@pytest.mark.parametrize(
    "name",
    [
        "NL67.pooled/near-twins",
        "NL67.maximal-run/spans-rebuild-their-row",
        "NL67.maximal-run/tables-helpdesk",
        "NL68.most-tokens/ties-in-fresh-processes",
    ],
)
def test_cases_and_show_take_the_id_of_any_check(name):
    lines = [json.loads(line) for line in nlspec("cases", "--only", name).stdout.splitlines()]
    assert len(lines) > 1 and {line["id"] for line in lines} == {name}
    assert all(Request(x["method"], x["params"]).reference_answer() == x["expected"] for x in lines)
    assert nlspec("show", name).stdout.startswith(name.partition("/")[0])


def test_what_show_prints_of_a_rule_points_at_nothing_else_on_its_page():
    prose = [
        text for rule in rules().values() for text in (rule.sentence, rule.lead_in, rule.lesson)
    ]
    assert [text for text in prose if re.search("(table|cases?) (above|below)", text)] == []


@pytest.mark.parametrize(
    ("arguments", "shown", "hidden"),
    [
        (["nl60"], "NL60.every-n", "NL59.commas"),
        (["spans"], "spans(labels) -> [[integer, integer, string], ...]", "NL67.hit"),
        (["NL60.every-n"], "overlapping-occurrences", "NL60.smaller-count"),
        (["NL60.every-n"], "Law (clipping-never-overcounts): Clipping never", "swapping"),
        (["NL61"], "Law (copy-recall-is-one): The copy's recall is always 1", "many-notes"),
        (["NL60"], "The candidate says `su` three times.", "large-counts"),
        ([], "marked_recall(tokens, gold, predicted)", "NL60.every-n"),
    ],
)
def test_show(arguments, shown, hidden):
    text = nlspec("show", *arguments).stdout
    assert shown in text and hidden not in text


@pytest.mark.slow
def test_every_worked_case_fits_the_schema_and_a_wrong_type_does_not():
    from jsonschema import Draft202012Validator as Validator

    document = json.loads(nlspec("show", "--schema").stdout)
    Validator.check_schema(document)
    assert list(document["properties"]) == list(OPERATIONS)
    for line in nlspec("cases").stdout.splitlines():
        case = json.loads(line)
        schemas = document["properties"][case["method"]]["properties"]
        Validator(schemas["params"]).validate(case["params"])
        if len(line) < 2000:
            answer = Request(case["method"], case["params"]).reference_answer()
            Validator(schemas["result"]).validate(answer)
    spans = Validator(json.loads(nlspec("show", "spans", "--schema").stdout))
    assert spans.is_valid({"spans": {"params": {"labels": []}, "result": [[0, 0, "a"]]}})
    assert not spans.is_valid({"spans": {"params": {"labels": []}, "result": [[0, "a", 0]]}})
    assert not spans.is_valid({"spans": {"params": {"labels": "a"}, "result": []}})


@pytest.mark.parametrize(
    ("what", "pattern"), [("python", r"^def (\w+)"), ("javascript", r"^function (\w+)\(\{")]
)
def test_a_starter_for_one_note(tmp_path, what, pattern):
    done = nlspec("init", what, "mine.py", "--only", "NL60", cwd=tmp_path)
    text = (tmp_path / "mine.py").read_text()
    assert re.findall(pattern, text, re.MULTILINE) == ["overlap"]
    assert done.stdout.strip().endswith("--only=NL60") and "done for you" not in text
    assert "NL60.smaller-count: Each" in text and "It builds on tokenize" in text


def test_that_exercise_can_be_done_with_its_own_operations(tmp_path):
    nlspec("init", "python", "--only=NL68", cwd=tmp_path)
    names = re.findall(r"^def (\w+)", (tmp_path / "impl.py").read_text(), re.MULTILINE)
    save(tmp_path / "impl.py", f"from nlref import {', '.join(names)}")
    assert check(tmp_path, "impl.py", "--only=NL68", "--quick").report["verdict"] == "conforms"
    assert nlspec("init", "fiction", "--only=NL68", cwd=tmp_path).returncode == 2


@pytest.mark.parametrize(
    ("what", "name"), [("python", "x.txt"), ("python", "x.ipynb"), ("javascript", "x.mjs")]
)
def test_a_name_under_which_a_starter_would_not_run_is_refused(tmp_path, what, name):
    done = nlspec("init", what, name, cwd=tmp_path)
    assert (done.returncode, "End it as impl." in done.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("what", "name"),
    [("python", "./-x.py"), pytest.param("javascript", "a\u00a0b.js", marks=needs_node)],
)
def test_the_next_step_runs_as_printed(tmp_path, what, name):
    step = nlspec("init", what, name, cwd=tmp_path).stdout.partition("Next: ")[2].strip()
    assert run("sh", "-c", f"{step} --only=balanced --quick", cwd=tmp_path).returncode == 0
