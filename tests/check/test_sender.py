"""What each kind of check makes of the replies."""

import sys
from collections import Counter
from types import SimpleNamespace

import pytest

import nlref
from nlspec.contract.operations import Variant
from nlspec.inputs.generators import ties_of
from nlspec.tool.check.options import Options
from tests.helpers import check, command_for, save
from tests.measures import Mistaken, report_on

REBUILDS = "NL67.maximal-run/spans-rebuild-their-row"
RANDOM = "NL60.smaller-count/agrees-with-the-reference"


def report(only, **operations):
    return report_on(Options(SimpleNamespace(**operations), only=(only,)))


def test_unimplemented_input_is_not_a_pass_and_hides_no_wrong_answer():
    def partly(function):
        def overlap(candidate, reference, n):
            if n == 1:
                raise NotImplementedError
            return function(candidate, reference, n)

        return report(RANDOM, overlap=overlap).results[0].status

    assert partly(nlref.overlap) == "not-implemented"
    assert partly(lambda *_: {"precision": 0.25, "recall": 0.25}) == "fail"


def test_hypothesis_shrinks_the_example_that_breaks_a_law(monkeypatch):
    monkeypatch.setattr("nlspec.tool.check.checker.diagnose", lambda *_: None)
    done = report(
        REBUILDS, spans=lambda labels: [] if labels.count("x") > 1 else nlref.spans(labels)
    )
    assert done.findings[0]["params"] == {"labels": ["x", "x"]}


def test_a_wrong_answer_that_keeps_a_law_does_not_fail_it():
    law = "NL59.balanced/balanced-is-a-symmetric-low-mean"
    assert report(law, balanced=lambda p, r: min(p, r)).verdict == "conforms"


def test_a_wrong_answer_that_does_not_come_back_still_fails_a_law():
    calls = iter(range(10**6))
    done = report(
        REBUILDS, spans=lambda x: [[0, 0, "ghost"]] if next(calls) == 5 else nlref.spans(x)
    )
    assert done.verdict == "fails"


@pytest.mark.many_starts
def test_a_tie_is_asked_so_often_that_one_error_in_ten_seldom_gets_through():
    """Less than one run in a thousand, both within a process and from process to process."""
    processes = []

    class Counting(Mistaken):
        def __init__(self, mistake=None):
            super().__init__(None)
            processes.append(asked := Counter())
            self.asked = asked

        def send(self, request):
            self.asked[request.params] += 1
            super().send(request)

        def fresh(self, hash_seed):
            return Counting()

    only = "NL68.most-tokens/asked-again,NL68.most-tokens/ties-in-fresh-processes"
    assert report_on(Options("impl.py", only=(only,)), Counting()).verdict == "conforms"
    first, *others = processes
    assert 0.9 ** min(first[tie.params] for tie in ties_of(Variant("document_kind"))) < 1 / 1000
    assert 0.9 ** sum(map(bool, others)) < 1 / 1000


SCRATCH = """
import atexit, json, os, pathlib, time
import nlref

scratch = pathlib.Path("scratch.json")
{start}

def document_kind(labels, fallback):
    scratch.write_text(json.dumps(nlref.document_kind(labels, fallback)))
    time.sleep(0.0002)
    return json.loads(scratch.read_text())
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "start",
    [
        "",
        "atexit.register(scratch.unlink, True)\nfor _ in range(300): scratch.write_text('')",
        "os.mkdir('lock')\natexit.register(os.rmdir, 'lock')",
    ],
    ids=["per request", "at start and exit", "a lock"],
)
def test_correct_code_with_a_fixed_scratch_file_passes_by_default(tmp_path, monkeypatch, start):
    monkeypatch.setattr("nlspec.tool.check.restarts.REPEATS", 12)
    save(tmp_path / "impl.py", SCRATCH.format(start=start))
    done = check(tmp_path, "impl.py", "--only=document_kind")
    assert done.report["verdict"] == "conforms", done.text


def test_one_process_never_starts_a_second(tmp_path):
    program = """
        import os, sys
        from nlspec.tool.commands import main
        print("start", file=open("log", "a"))
        main(["serve"])
        print("end", file=open("log", "a"))
    """
    command = command_for(sys.executable, save(tmp_path / "serve.py", program))
    only = "--only=NL68.tie,NL68.most-tokens/asked-again,NL68.most-tokens/ties-in-fresh-processes"
    assert check(tmp_path, "--cmd", command, only, "--one-process").returncode == 0
    assert (tmp_path / "log").read_text().split() == ["start", "end"] * 4
