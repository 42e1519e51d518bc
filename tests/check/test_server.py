"""`nlspec serve` against JSON-RPC 2.0, with a published client."""

import json

import pytest
from jsonrpcclient import Error, Ok, notification, parse, request

from nlspec.contract.compare import same
from nlspec.tool.check.server import reply_to_line
from nlspec.tool.core.notation import pets
from tests.helpers import nlspec


def test_a_client_library_is_served_even_after_an_overlong_line():
    messages = [
        notification("tokenize", {"text": "unanswered"}),
        request("tokenize", ("a" * 3_000_000,)),
        request("overlap", ("su su", "su", 1), id="by position"),
        [request("random_stream", (1.0, 0), id=1), notification("absent"), request("absent", id=2)],
        [notification("tokenize", ("a",))],
        request("tokenize", {"txt": "a"}, id=None),
    ]
    done = nlspec("serve", stdin="\n\n".join(map(json.dumps, messages)))
    overlong, single, batch, misnamed = (parse(json.loads(x)) for x in done.stdout.splitlines())
    assert overlong.code == -32700
    assert single == Ok({"precision": 0.5, "recall": 1}, "by position")
    answered, unknown = batch
    assert (answered, unknown.code, unknown.id) == (Ok([], 1), -32601, 2)
    assert misnamed == Error(-32602, "give exactly the parameters of tokenize(text)", None, None)
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"{oops", -32700),
        (b'"\xff"', -32700),
        (b"[" * 100_000, -32700),
        (b"[]", -32600),
        (b'{"jsonrpc":"2.0","method":1,"params":"bar"}', -32600),
        (b'{"jsonrpc":"1.0","id":1,"method":"spans"}', -32600),
        (b'{"id":1,"method":"spans"}', -32602),
        (b'{"id":1,"method":"spans","params":{"labels":"ab"}}', -32602),
        (b'{"id":1,"method":"random_stream","params":[1.5,1]}', -32602),
    ],
    ids=range(9),
)
def test_a_bad_request_gets_its_code(line, code):
    assert parse(reply_to_line(line)).code == code


def test_exported_cases_can_be_piped_to_the_served_reference():
    exported = nlspec("cases", "--strict").stdout
    cases = [json.loads(line) for line in exported.splitlines()]
    replies = [json.loads(line) for line in nlspec("serve", stdin=exported).stdout.splitlines()]
    assert len(cases) > 500 and "refused" not in nlspec("cases", "--only=NL67").stdout
    for case, reply in zip(cases, replies, strict=True):
        assert reply["id"] == case["id"]
        if "refused" in case:
            assert reply["error"]["code"] == -32602
        else:
            assert same(case["expected"], reply["result"])


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("overlap", ["a " * 24_000, "a " * 24_000, 12_000]),
        ("random_stream", [1, 10**9]),
        ("spans", [["x"] * 2001]),
        ("spans", [["x", "x " * 2001]]),
        ("token_accuracy", [[["x"]] * 1601] * 2),
        ("corpus", [pets() | {"train_size": 10**7}]),
    ],
    ids=lambda value: str(value)[:14],
)
def test_a_request_beyond_the_contracts_limits_is_rejected(method, params):
    error = parse(reply_to_line(json.dumps(request(method, tuple(params))).encode()))
    assert (error.code, "the contract's limit" in error.message) == (-32602, True)
