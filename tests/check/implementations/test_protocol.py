"""A program that misreads its requests, or miswrites its replies, is told how."""

import sys

import pytest

from tests.helpers import check, command_for, save

PROGRAM = """
import json, sys
import nlref
for line in sys.stdin.buffer:
    text = line.decode()
    {reading}
    request = json.loads(text)
    reply = {{"jsonrpc": "2.0", "id": request["id"]}}
    try:
        reply["result"] = getattr(nlref, request["method"])(**request["params"])
    except ValueError:
        reply["error"] = {{"code": -32602, "message": "refused"}}
    {writing}
    print(json.dumps(reply), flush=True)
"""


def program(folder, *flags, reading="", writing=""):
    path = save(folder / "program.py", PROGRAM.format(reading=reading, writing=writing))
    done = check(folder, "--cmd", command_for(sys.executable, path), "--quick", *flags)
    done.flat = " ".join(done.stdout.split())
    return done


def test_if_only_long_requests_fail_that_is_said_once_at_the_top(tmp_path):
    only = "--only=overlap,spans,gold_labels,corpus,baselines"
    done = program(tmp_path, only, reading="if len(line) > 4096: sys.exit(0)")
    assert done.stdout.split("\n\n")[1].startswith("Long requests fail."), done.stdout
    assert done.flat.count("buffer") == 1 < done.flat.count("on a long request")
    assert "  call  " not in done.stdout
    done = program(tmp_path, "--only=balanced", reading="sys.exit(0)")
    assert "crashed" in done.flat and "buffer" not in done.flat and "UTF-8" not in done.flat


def test_a_failure_on_other_letters_asks_about_utf_8(tmp_path):
    done = program(tmp_path, "--only=tokenize", reading="text = line.decode('cp1252', 'replace')")
    assert "read and write UTF-8?" in done.flat, done.stdout


@pytest.mark.parametrize(
    ("writing", "said"),
    [
        (
            "reply |= {'id': None, 'error': {'code': -32700, 'message': 'Bad token'}}",
            "Bad token",
        ),
        ("del reply['id']", '"id": 1,'),
        ("reply = {k: v for k, v in reply.items() if v}", "even if it is 0"),
        ("reply['Result'] = reply.pop('result')", "in lower case"),
        (
            "reply['error'] = {'code': -32000, 'message': 'Server error', 'data': {'type': 'Oops'}}"
            "; del reply['result']",
            'Server error: {"type": "Oops"}',
        ),
        (
            "sys.exit('panic: index out of range\\n' + '\\tmain.go:12\\n' * 5000)",
            "| panic: index out of range | main.go:12",
        ),
    ],
)
def test_what_is_wrong_with_a_reply_is_named(tmp_path, writing, said):
    assert said in program(tmp_path, "--only=balanced", writing=writing).flat


def test_refusing_everything_passes_no_refusal(tmp_path):
    misnamed = "reply.pop('result', 0); reply['error'] = {'code': -32602, 'message': 'Bad params'}"
    done = program(tmp_path, "--only=balanced", "--strict", writing=misnamed)
    assert set(done.report["checks"].values()) == {"fail"}
    assert "They come by name: precision, recall." in done.flat
