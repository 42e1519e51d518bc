"""The plugin that pytest finds by itself: the summary, its one flag, and its silence."""

import re
import signal
import sys

import pytest

from nlspec.tool.check.suite import all_checks
from tests.helpers import descendants, run, start_until, still_running
from tests.sources import OWN_TESTS, RAISING, UNCLIPPED

FEW = "only='NL60,NL59.balanced/perfect', quick=True, allow_partial=True"


def summary_of(done):
    return re.search(r"(?s)^=+ nlspec: .*(?=^\d+ )", done.text, re.MULTILINE)[0]


def test_a_run_ends_with_the_findings_what_to_do_and_the_verdict(repo):
    repo.save("mine.py", UNCLIPPED)
    summary = summary_of(repo.spec(f"mine, {FEW}"))
    assert re.search(
        r"nlspec: mine =+\nNL60.smaller-count: overlap gave a wrong answer\n.*unclipped-counts.*"
        r"^Write next: balanced\(precision, recall\)\..*^fails: mine \(3 passed, [^\n]*\n\Z",
        summary,
        re.MULTILINE | re.DOTALL,
    )
    assert "FAILED" not in summary


@pytest.mark.slow
def test_workers_give_the_same_outcomes_and_summary(repo):
    repo.save("mine.py", UNCLIPPED)
    repo.save("known.txt", "fails NL60.every-n/repeated-bigram\nmissing balanced")
    alone = repo.spec("mine, only='NL60,NL59.balanced/perfect', known='known.txt'")
    assert set(alone.outcomes.values()) == {"passed", "failed", "xfailed"}
    shared = repo.pytest("-n2")
    assert (shared.outcomes, summary_of(shared)) == (alone.outcomes, summary_of(alone))


def test_each_implementation_has_a_summary_of_its_own(repo):
    repo.save("mine.py", RAISING)
    repo.save("test_right.py", repo.write_spec(f"nlref, {FEW}", "import nlref").read_text())
    done = repo.spec(f"mine, {FEW}")
    titles = re.findall("= nlspec: (.*) =", done.text)
    assert titles == ["mine, in test_mine.py::test_spec", "nlref, in test_right.py::test_spec"]
    assert re.findall(r"\n(.*): \w+ \(\d+ ", done.text) == ["fails", "quick subset passed"]


def test_a_run_that_stops_early_does_not_conform(repo):
    stopping = "def pytest_runtest_teardown(item):\n    item.session.shouldstop = 'enough'"
    repo.save("conftest.py", stopping)
    assert "partial: nlref" in repo.spec(f"nlref, {FEW}", imports="import nlref").text


def test_switched_off_it_changes_no_test_and_no_outcome(repo):
    repo.save("mine.py", RAISING)
    flags = "-k", "overlap", "--strict-markers", "-Werror"
    on, off = repo.spec(f"mine, {FEW}", *flags), repo.pytest(*flags, "-p", "no:nlspec")
    assert (on.outcomes, on.messages) == (off.outcomes, off.messages)
    assert "fails: mine" in on.text and "fails: mine" not in off.text


def test_without_our_checks_it_prints_and_imports_nothing(repo):
    spy = """
        import sys
        def pytest_unconfigure():
            print([name for name in sys.modules if name.startswith("nl")])
    """
    repo.save("conftest.py", spy)
    repo.save("test_own.py", OWN_TESTS)
    output, _, modules = run("pytest", "-q", cwd=repo.path).stdout.strip().rpartition("\n")
    assert modules == "['nlspec', 'nlspec.pytest_plugin']"
    assert "1 failed, 1 passed" in output and "nlspec" not in output


def test_its_only_flag_is_named_after_it(repo):
    texts = repo.pytest("-h").text, repo.pytest("-h", "-pno:nlspec").text
    on, off = (set(re.findall(r"(?<= )--[\w-]+", text)) for text in texts)
    assert on - off == {"--nlspec-write-known"}


def test_k_selects_an_operations_checks(repo):
    operation = "tokenize"
    listed = repo.spec("object()", "--collect-only", "-k", operation, imports="").text
    own = [x.id for x in all_checks() if x.operation == operation and not x.strict]
    named = [x.id for x in all_checks() if operation in x.id and not x.strict]
    assert set(re.findall(r"test_spec\[(.*)\]", listed)) == {*own, *named} and len(own) > 20


LOOPING = """
    import subprocess
    def spans(labels):
        subprocess.Popen(["sleep", "120"])
        open("called", "w")
        while True:
            pass
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal of POSIX")
def test_sigterm_to_pytest_leaves_nothing_running(repo):
    repo.save("mine.py", LOOPING)
    repo.write_spec("'mine.py', only='spans', timeout=60", "")
    harness = start_until(lambda pid: (repo.path / "called").exists(), "pytest", "-p", "no:nlspec")
    pids = descendants(harness.pid)
    harness.terminate()
    harness.communicate()
    assert (harness.returncode, still_running(pids, seconds=3)) == (-signal.SIGTERM, [])
    assert len(pids) >= 2
