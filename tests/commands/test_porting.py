"""`nlspec init` and `nlspec cases`."""

import json
import re

import pytest

from nlspec.contract.operations import OPERATIONS, Request
from nlspec.tool.core.pages import cases_of
from tests.helpers import check, needs_node, nlspec, run, save


@pytest.mark.parametrize(
    ("what", "name"),
    [("python", "./-x.py"), pytest.param("javascript", "a\u00a0b.js", marks=needs_node)],
)
def test_the_next_command_runs_as_printed_and_nothing_is_overwritten(tmp_path, what, name):
    save(tmp_path / "package.json", '{"type": "module"}')
    command = nlspec("init", what, name, cwd=tmp_path).stdout.partition("Next: ")[2].strip()
    only = ",".join(["balanced", *(cases_of(operation)[0].id for operation in OPERATIONS)])
    flags = f"--allow-partial --json report.json --only={only}"
    done = run("sh", "-c", f"{command} {flags}", cwd=tmp_path)
    report = json.loads((tmp_path / "report.json").read_text())
    assert (done.returncode, report["write_next"]) == (0, "tokenize")
    unwritten = dict.fromkeys(OPERATIONS, "not-implemented")
    assert report["operations"] == unwritten | {"balanced": "pass"}
    path = save(tmp_path / name, "mine")
    assert (nlspec("init", what, name, cwd=tmp_path).returncode, path.read_text()) == (2, "mine")


def test_a_starter_for_one_note_is_an_exercise_with_its_rules(tmp_path):
    assert nlspec("init", "python", "--only=NL60", cwd=tmp_path).stdout.endswith("--only=NL60\n")
    text = (tmp_path / "impl.py").read_text("utf-8")
    assert re.findall(r"^def (\w+)", text, re.MULTILINE) == ["overlap"]
    assert "NL60.smaller-count: " in text and "It builds on tokenize" in text
    done = check(tmp_path, "impl.py", "--only=NL60")
    assert (done.returncode, "nlspec init" in done.text) == (2, False)
    assert "overlap(candidate, reference, n)" in done.stderr
    save(tmp_path / "impl.py", "from nlref import overlap")
    assert check(tmp_path, "impl.py", "--only=NL60", "--quick").returncode == 0


@pytest.mark.parametrize(
    "arguments", ["python x.ipynb", "javascript x.mjs", "fiction --only=NL68", "python --seed=0"]
)
def test_a_usage_error_writes_no_starter(tmp_path, arguments):
    assert nlspec("init", *arguments.split(), cwd=tmp_path).returncode == 2
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "check_id",
    [
        "NL67.pooled/near-twins",
        "NL67.maximal-run/spans-rebuild-their-row",
        "NL67.maximal-run/tables-helpdesk",
        "NL68.most-tokens/ties-in-fresh-processes",
    ],
)
def test_cases_prints_any_check_that_is_named_by_its_id(check_id):
    lines = [json.loads(line) for line in nlspec("cases", "--only", check_id).stdout.splitlines()]
    assert len(lines) > 1 and {line["id"] for line in lines} == {check_id}
    assert all(Request(x["method"], x["params"]).reference_answer() == x["expected"] for x in lines)
