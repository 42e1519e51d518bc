"""`nlspec init`, `show`, `cases` and `serve`."""

import json

import pytest

from nlspec.tool.model.compare import same
from nlspec.tool.model.operations import OPERATIONS

from .helpers import check, needs_node, nlspec, save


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


def test_exported_cases_can_be_piped_to_the_served_reference():
    exported = nlspec("cases", "--strict").stdout
    cases = [json.loads(line) for line in exported.splitlines()]
    replies = [json.loads(line) for line in nlspec("serve", stdin=exported).stdout.splitlines()]
    assert len(cases) > 500 and "refused" not in nlspec("cases", "--only=NL67").stdout
    for case, reply in zip(cases, replies, strict=True):
        assert reply["id"] == case["id"]
        assert (
            reply["error"]["code"] == -32602
            if "refused" in case
            else same(case["expected"], reply["result"])
        )


def test_serve_survives_bad_requests():
    lines = [
        "{oops",
        "[]",
        "",
        '{"id":1,"method":"text","params":{}}',
        '{"id":2,"method":"spans","params":{}}',
    ]
    done = nlspec("serve", stdin="\n".join(lines))
    assert [json.loads(line)["error"]["code"] for line in done.stdout.splitlines()] == [
        -32700,
        -32600,
        -32601,
        -32602,
    ]
    assert done.returncode == 0
