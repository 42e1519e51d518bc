"""The checks of ties, which run in many fresh processes."""

from collections import Counter

import pytest

from nlspec.contract.operations import Variant
from nlspec.inputs.generators import ties_of
from nlspec.tool.check.options import Options
from tests.helpers import check, save
from tests.measures import Mistaken, report_on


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
    # After a first check, processes start while the others run, as they do under the command.
    options = Options("impl.py", only=("NL67.span-form/empty-row", only), in_order=True)
    assert report_on(options, Counting()).verdict == "conforms"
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
    names = "many-items", "many-different", "after-a-twin", "asked-again", "ties-in-fresh-processes"
    done = check(
        tmp_path, "impl.py", "--only=NL68.tie", *(f"--only=NL68.most-tokens/{x}" for x in names)
    )
    assert done.report["verdict"] == "conforms", done.text


def test_one_process_never_starts_a_second(tmp_path):
    program = """
        import atexit
        from nlref import document_kind
        print("start", file=open("log", "a"))
        atexit.register(lambda: print("end", file=open("log", "a")))
    """
    save(tmp_path / "impl.py", program)
    only = "--only=NL68.tie,NL68.most-tokens/asked-again,NL68.most-tokens/ties-in-fresh-processes"
    assert check(tmp_path, "impl.py", only, "--one-process").returncode == 0
    assert (tmp_path / "log").read_text().split() == ["start", "end"] * 4
