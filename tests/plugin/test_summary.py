"""The plugin that pytest finds by itself: the summary, its one flag, and its silence."""

import re
import signal
import subprocess
import sys
import time

import pytest

from nlspec.tool.check.suite import all_checks
from tests.check.test_known import CASE, SOURCE
from tests.helpers import environment, run, still_running
from tests.sources import IN_FLOAT32, OWN_TESTS, UNCLIPPED

FEW = "only='NL60,balanced', quick=True, allow_partial=True"
ADAPTER = "types.SimpleNamespace(spans=mine.spans)"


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
def test_workers_give_the_same_summary(repo):
    repo.save("mine.py", UNCLIPPED)
    alone, shared = repo.spec(f"mine, {FEW}"), repo.pytest("-n2")
    assert summary_of(shared) == summary_of(alone)


def test_each_target_has_a_summary_of_its_own(repo):
    repo.save("mine.py", UNCLIPPED)
    repo.save("test_right.py", repo.write_spec(f"nlref, {FEW}", "import nlref").read_text())
    done = repo.spec(f"mine, {FEW}")
    titles = re.findall("= nlspec: (.*) =", done.text)
    assert titles == ["mine, in test_mine.py::test_spec", "nlref, in test_right.py::test_spec"]
    assert re.findall(r"\n(.*): \w+ \(\d+ pa", done.text) == ["fails", "quick subset passed"]


def test_a_run_that_stops_early_does_not_conform(repo):
    stopping = "def pytest_runtest_teardown(item):\n    item.session.shouldstop = 'enough'"
    repo.save("conftest.py", stopping)
    assert "partial: nlref" in repo.spec(f"nlref, {FEW}", imports="import nlref").text


def test_switched_off_it_changes_no_test_and_no_outcome(repo):
    repo.save("mine.py", UNCLIPPED)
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
    flags = [
        set(re.findall(r"(?<= )--[\w-]+", repo.pytest("-h", *x).text))
        for x in ([], ["-pno:nlspec"])
    ]
    assert flags[0] - flags[1] == {"--nlspec-write-known"}


@pytest.mark.parametrize("operation", ["document_kind", "tokenize"])
def test_k_selects_an_operations_checks(repo, operation):
    listed = repo.spec("object()", "--collect-only", "-k", operation, imports="").text
    own = [x.id for x in all_checks() if x.operation == operation and not x.strict]
    named = [x.id for x in all_checks() if operation in x.id and not x.strict]
    assert set(re.findall(r"test_spec\[(.*)\]", listed)) == {*own, *named} and len(own) > 20


def test_float32_is_told_of_the_tolerance(repo):
    repo.save("mine.py", IN_FLOAT32)
    done = repo.spec("mine, only='NL60', quick=True")
    first = next(iter(done.messages.values()))
    assert "(tolerance=1e-6 in" in " ".join(first.split()) and "(tolerance=1e-6" in summary_of(done)


@pytest.mark.parametrize("flags", [[], pytest.param(["-n2"], marks=pytest.mark.slow)], ids=str)
def test_known_failures_are_written_for_an_adapter_with_its_own_options(repo, flags):
    repo.save("tests/mine.py", SOURCE)
    options = "only='spans,NL60.every-n/repeated-bigram', quick=True, known='known.txt'"
    repo.write_spec(f"{ADAPTER}, {options}", "import mine, types").rename(
        repo.save("tests/test_it.py", "")
    )
    refused = repo.pytest()
    assert refused.returncode == 2 and "--nlspec-write-known" in refused.text
    done = repo.pytest("--nlspec-write-known", *flags)
    assert (done.returncode, "Recorded the failing and missing checks in" in done.text) == (
        0,
        True,
    )
    entries = (repo.path / "tests/known.txt").read_text().splitlines()
    assert "missing overlap" in entries and entries[4].startswith(
        f"fails {CASE}  1 wrong of 1 call"
    )
    done = repo.pytest()
    assert (done.returncode, "passes with known failures: " in done.text) == (
        0,
        True,
    )


def test_writing_keeps_comments_and_the_entries_of_tests_that_did_not_run(repo):
    repo.save("mine.py", SOURCE)
    path = repo.save("known.txt", "fails NL67.span-form/empty-row\nmissing overlap  # later\n")
    repo.spec("mine, quick=True, known='known.txt'", "-m", "nlspec_spans", "--nlspec-write-known")
    text = path.read_text()
    assert "missing overlap  # later" in text and CASE in text and "empty-row" not in text


TWO_TESTS = """
    import mine, other
    from nlspec.testing import parametrize_with_checks

    @parametrize_with_checks(mine, only="spans", quick=True, known="known.txt")
    def test_one(check):
        check()

    @parametrize_with_checks(other, only={!r}, quick=True, known="known.txt")
    def test_other(check):
        check()
"""


@pytest.mark.parametrize(("only", "status"), [("NL60", 0), ("spans", 1)])
def test_two_tests_share_a_file_unless_their_results_conflict(repo, only, status):
    repo.save("mine.py", SOURCE)
    repo.save("other.py", f"{UNCLIPPED}\n    from nlref import spans")
    repo.save("test_both.py", TWO_TESTS.format(only))
    done = repo.pytest("--nlspec-write-known")
    assert (done.returncode, "a file of its own" in done.text) == (status, bool(status))
    assert (repo.pytest().returncode == 0) == (repo.path / "known.txt").exists() == (status == 0)


@pytest.mark.parametrize(
    ("source", "known", "said"),
    [
        ("import absent", "", "was not written, since mine.py cannot be judged"),
        ("import os\ndef spans(labels):\n    os._exit(1)", "", "keeps crashing"),
        (SOURCE, "my shopping list", "line 1"),
    ],
    ids=["unloadable", "crashing", "another file"],
)
def test_a_file_that_cannot_be_written_rightly_is_left_and_the_run_fails(repo, source, known, said):
    repo.save("mine.py", source)
    path = repo.save("known.txt", known)
    arguments = "'mine.py', only='NL67.maximal-run/near-twins', known='known.txt'"
    done = repo.spec(arguments, "--nlspec-write-known", imports="")
    assert (done.returncode > 0, said in done.text, path.read_text()) == (True, True, known)


def test_the_flag_says_so_if_no_decorator_names_a_file(repo):
    done = repo.spec(f"nlref, {FEW}", "--nlspec-write-known", imports="import nlref")
    assert "--nlspec-write-known has no file to write" in done.text


LOOPING = """
    import os, subprocess, sys
    def spans(labels):
        sleeper = [sys.executable, "-c", "import time; time.sleep(120)"]
        children = [subprocess.Popen(sleeper).pid]
        with open("draft", "w") as file:
            print(os.getpid(), *children, file=file)
        os.rename("draft", "pids")
        while True:
            pass
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal of POSIX")
def test_sigterm_to_pytest_leaves_nothing_running(repo):
    repo.save("mine.py", LOOPING)
    repo.write_spec("'mine.py', only='spans', timeout=60", "")
    command = [sys.executable, "-m", "pytest", "-p", "no:nlspec"]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL) as harness:
        while not (repo.path / "pids").exists() and harness.poll() is None:
            time.sleep(0.05)
        harness.terminate()
    pids = [int(pid) for pid in (repo.path / "pids").read_text().split()]
    assert (harness.returncode, still_running(pids, seconds=3)) == (-signal.SIGTERM, [])
