"""A check behaves as any other test does under pytest."""

import os
import sys

import pytest

from tests.helpers import edit, run
from tests.sources import RAISING

FEW = "only='NL60.every-n', quick=True"


@pytest.mark.parametrize("given", ["mine", "'mine.py'"])
def test_a_skip_in_an_adapter_skips(repo, given):
    repo.save("mine.py", "import pytest\ndef overlap(**_):\n    pytest.importorskip('absent')")
    done = repo.spec(f"{given}, {FEW}")
    assert (done.returncode, set(done.outcomes.values())) == (0, {"skipped"}), done.text
    assert "no verdict" in done.text


@pytest.mark.parametrize(("body", "flags"), [("breakpoint()", []), ("raise KeyError", ["--pdb"])])
def test_the_debugger_opens_in_the_users_code_and_one_q_leaves_it(repo, body, flags):
    repo.save("mine.py", f"def overlap(**_):\n    secret = 6 * 7\n    {body}\n    return 0")
    repo.write_spec(f"mine, {FEW}", "import mine")
    done = run(sys.executable, "-m", "pytest", *flags, stdin="p secret + 100\n" + "q\n" * 100)
    assert "142" in done.stdout and done.stdout.count("(Pdb)") == 2, done.text


@pytest.mark.slow
@pytest.mark.parametrize("method", ["signal", "thread"])
@pytest.mark.parametrize("given", ["mine", "'mine.py'"])
def test_pytest_timeout_stops_a_hang(repo, given, method):
    repo.save("mine.py", "def overlap(**_):\n    while True: pass")
    repo.write_spec(f"{given}, only='NL60.every-n/repeated-bigram'", "import mine")
    done = run(sys.executable, "-m", "pytest", "--timeout=1", f"--timeout-method={method}")
    assert (done.returncode, "Timeout" in done.text) == (1, True), done.text
    assert ("fails: mine" in done.text) == (method == "signal")


def test_nothing_is_patched_around_a_call(repo):
    repo.save(
        "mine.py",
        f"import os, nlref\ndef overlap(**given):\n    assert id(os._exit) == {id(os._exit)}\n"
        "    return nlref.overlap(**given)",
    )
    assert repo.spec(f"mine, {FEW}").returncode == 0


def test_a_module_takes_no_timeout(repo):
    done = repo.spec(f"nlref, {FEW}, timeout=5", imports="import nlref")
    assert (done.returncode, "use pytest-timeout" in done.text) == (2, True)


def test_our_marks_are_registered(repo):
    flags = "-m", "nlspec_overlap", "--strict-markers"
    done = repo.spec("nlref, only='NL60,balanced', quick=True", *flags, imports="import nlref")
    assert done.returncode == 0 and all(name.startswith("NL60") for name in done.outcomes)
    assert "nlspec_spans" in repo.pytest("--markers").text


def test_a_test_that_never_calls_its_check_fails(repo):
    edit(repo.write_spec(f"nlref, {FEW}", "import nlref"), ("    check()", "    check"))
    done = repo.pytest()
    assert set(done.outcomes.values()) == {"failed"} and "never ran its check" in done.text


def test_a_plugin_may_run_each_test_again(repo):
    repo.save("mine.py", f"from nlref import tokenize\n{RAISING}")
    only = "NL60.every-n/repeated-bigram,NL59.commas/after-a-word"
    repo.write_spec(f"mine, only={only!r}", "import mine")
    done = run(sys.executable, "-m", "pytest", "--force-flaky", "--min-passes=2", "--max-runs=3")
    assert (done.returncode, "INTERNALERROR" in done.text) == (1, False), done.text
    assert "overlap at mine.py:2" in done.text and "all passed: NL59" in done.text


@pytest.mark.parametrize("arguments", ["'impl.py'", "'../../impl.py', known='known.txt'"])
def test_a_file_in_a_parent_folder_is_never_used(repo, monkeypatch, arguments):
    repo.save("impl.py", "from nlref import *")
    known = repo.save("known.txt", "missing corpus")
    repo.write_spec(f"{arguments}, {FEW}", "", "a/b/test_it.py")
    monkeypatch.chdir("a/b")
    done = repo.pytest()
    assert (done.returncode, "there is no file" in done.text) == (2, True)
    repo.pytest("--nlspec-write-known")
    assert known.read_text() == "missing corpus"


def test_the_plugin_leaves_the_users_hypothesis_settings_alone(repo):
    own = """
        from hypothesis import given, settings, strategies
        seen = []
        @given(strategies.integers())
        def test_mine(number):
            seen.append(number)
        def test_after(pytestconfig):
            assert len(seen) >= 100 and pytestconfig.option.hypothesis_seed is None
    """
    repo.save("test_own.py", own)
    assert run(sys.executable, "-m", "pytest", "-p", "nlspec.tool.plugin").returncode == 0
