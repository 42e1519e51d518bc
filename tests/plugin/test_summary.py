"""The plugin that pytest finds by itself: the summary, its one flag, and its silence."""

import re
import signal
import subprocess
import sys
import time

import pytest

from nlspec.tool.check.suite import all_checks
from tests.check.test_known import ENTRY, SOURCE
from tests.helpers import environment, run, still_running
from tests.sources import IN_FLOAT32, OWN_TESTS, UNCLIPPED

FEW = "only='NL60,balanced', quick=True, allow_partial=True"
ADAPTER = "types.SimpleNamespace(spans=mine.spans)"


def summary_of(done):
    return re.search(r"(?s)^=+ nlspec: .*(?=^\d+ )", done.text, re.MULTILINE)[0]


def test_a_run_ends_with_the_table_what_to_do_and_the_verdict(repo):
    repo.save("mine.py", UNCLIPPED)
    summary = summary_of(repo.spec(f"mine, {FEW}"))
    assert re.search(
        r"nlspec: mine =+\n.*^NL59 .* not-implemented +0/\d+\nNL60 .* fail +3/11\n\n"
        r"Look first at NL60\.\n.*^Write next: balanced\(precision, recall\)\..*\n"
        r"Verdict on the selected worked cases and tables alone: fails \(seed 0\)\.\n\Z",
        summary,
        re.MULTILINE | re.DOTALL,
    )
    assert "FAILED" not in summary


@pytest.mark.slow
def test_workers_give_the_same_summary_and_one_finding(repo):
    repo.save("mine.py", UNCLIPPED)
    alone, shared = repo.spec(f"mine, {FEW}"), repo.pytest("-n2")
    assert summary_of(shared) == summary_of(alone)
    [first] = [name for name, message in shared.messages.items() if "  rule  " in message]
    assert sum(f"Same cause as {first}." in x for x in shared.messages.values()) == 7


def test_each_target_has_a_summary_of_its_own(repo):
    repo.save("mine.py", UNCLIPPED)
    repo.save("test_right.py", repo.write_spec(f"nlref, {FEW}", "import nlref").read_text())
    done = repo.spec(f"mine, {FEW}")
    titles = re.findall("= nlspec: (.*) =", done.text)
    assert titles == ["mine, in test_mine.py::test_spec", "nlref, in test_right.py::test_spec"]
    assert re.findall(r"alone: (\w+)", done.text) == ["fails", "conforms"]


def test_a_run_that_stops_early_does_not_conform(repo):
    stopping = "def pytest_runtest_teardown(item):\n    item.session.shouldstop = 'enough'"
    repo.save("conftest.py", stopping)
    assert "alone: partial" in repo.spec(f"nlref, {FEW}", imports="import nlref").text


def test_switched_off_it_changes_no_test_and_no_outcome(repo):
    repo.save("mine.py", UNCLIPPED)
    flags = "-k", "overlap", "--strict-markers", "-Werror"
    on, off = repo.spec(f"mine, {FEW}", *flags), repo.pytest(*flags, "-p", "no:nlspec")
    assert (on.outcomes, on.messages) == (off.outcomes, off.messages)
    assert "Verdict" in on.text and "Verdict" not in off.text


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
    assert (done.returncode, "Wrote today's failing and missing checks to" in done.text) == (
        0,
        True,
    )
    entries = (repo.path / "tests/known.txt").read_text().splitlines()[3:5]
    assert entries == ["missing NL60.every-n/repeated-bigram", f"{ENTRY}  1 wrong of 1 call"]
    done = repo.pytest()
    assert (done.returncode, "Every failing or missing check is a known one." in done.text) == (
        0,
        True,
    )


def test_writing_keeps_comments_and_the_entries_of_tests_that_did_not_run(repo):
    repo.save("mine.py", SOURCE)
    path = repo.save("known.txt", "fails NL67.span-form/empty-row\nmissing overlap  # later\n")
    repo.spec("mine, quick=True, known='known.txt'", "-m", "nlspec_spans", "--nlspec-write-known")
    lines = path.read_text().splitlines()
    assert (lines[0], lines[3:5]) == (
        "missing overlap  # later",
        [f"{ENTRY}  1 wrong of 1 call", ""],
    )


@pytest.mark.parametrize(
    ("source", "known", "said"),
    [
        ("import absent", "", "was not written, since the target cannot be judged"),
        ("import os\ndef spans(labels):\n    os._exit(1)", "", "the run was cut short"),
        (SOURCE, "my shopping list", "line 1"),
    ],
    ids=["unloadable", "crashing", "another file"],
)
def test_a_file_that_cannot_be_written_rightly_is_left_and_the_run_fails(repo, source, known, said):
    repo.save("mine.py", source)
    path = repo.save("known.txt", known)
    arguments = "'mine.py', only='spans', quick=True, known='known.txt'"
    done = repo.spec(arguments, "--nlspec-write-known", imports="")
    assert (done.returncode > 0, said in done.text, path.read_text()) == (True, True, known)


def test_the_flag_says_so_if_no_decorator_names_a_file(repo):
    done = repo.spec(f"nlref, {FEW}", "--nlspec-write-known", imports="import nlref")
    assert "--nlspec-write-known had no file to write" in done.text


LOOPING = """
    import os, subprocess, sys
    def spans(labels):
        sleeper = [sys.executable, "-c", "import time; time.sleep(120)"]
        children = [subprocess.Popen(sleeper, start_new_session=x).pid for x in (False, True)]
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
