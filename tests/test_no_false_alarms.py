"""What the contract leaves open is never tested."""

import json

from nlspec.tool.checking.agreement import sample_requests
from nlspec.tool.model.operations import PARTS
from nlspec.tool.readers.pages import cases
from nlspec.tool.targets.protocol import request_line

from .helpers import ROOT, check

PERMITTED = ROOT / "tests/targets/permitted.py"


def test_permitted_differences_conform(tmp_path):
    assert check(tmp_path, PERMITTED).report["verdict"] == "conforms"


def test_permitted_differences_conform_under_the_deep_profile(tmp_path):
    own = ("tokenize", "overlap", "balanced", "spans", "token_accuracy", "entity_scores")
    report = check(
        tmp_path, PERMITTED, "--deep", "--seed=1", *(f"--only={name}" for name in own)
    ).report
    assert (report["verdict"], report["deep"]) == ("conforms", True)


def strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in strings(item)]
    return [value] if isinstance(value, str) else []


def test_no_request_goes_beyond_the_contract():
    fixed = [call.request for case in cases() for call in case.calls]
    for request in fixed + [r for part in PARTS for r in sample_requests(part, 40)]:
        texts = strings(request.arguments)
        letters = set("".join(texts))
        assert {c for c in letters if c.isspace()} <= set(" \t\r\n"), request
        assert not letters & set("İΣ"), request
        cased = {c for c in letters if c.lower() != c.upper()}
        assert all(c < "\u0180" or "Α" <= c <= "ω" or "А" <= c <= "я" for c in cased), request
        assert all(len(text.split()) <= 2000 for text in texts), request
        assert len(request_line(1, request)) < 10**6
        json.dumps(request.arguments, allow_nan=False)
