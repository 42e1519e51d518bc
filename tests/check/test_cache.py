"""The cache of prepared calls saves time, and never changes a verdict."""

import os
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import nlref
from nlref.notes import Dice
from nlspec.tool.check import cache
from nlspec.tool.check.options import Options
from nlspec.tool.check.runner import Runner
from nlspec.tool.check.targets.protocol import is_right_as_written
from nlspec.tool.core.targets import PreparedRequest
from tests.helpers import SOURCE, check, edit, run, save, still_running

ONLY = "NL59.balanced/every-small-input", "NL59.balanced/balanced-is-a-symmetric-low-mean"
WRONG = SimpleNamespace(balanced=lambda precision, recall: (precision + recall) / 2 + 0.1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty cache, with a preparer of its own."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "PREPARERS", {})
    yield tmp_path / "cache/nlspec"
    for each in cache.PREPARERS.values():
        each.stop()


def statuses(target, **options):
    return {result.status for result in Runner(Options(target, only=ONLY, **options)).perform_all()}


def entries(folder):
    return sorted(folder.glob("[!.]*/[!.]*"))


def require_right_verdicts():
    assert statuses(nlref) == {"pass"}
    assert statuses(WRONG) == {"fail"}


def test_a_second_run_makes_no_call_and_sends_the_same(folder, monkeypatch):
    def asked():
        calls = []
        statuses(SimpleNamespace(balanced=lambda **a: calls.append(a) or nlref.balanced(**a)))
        return calls

    first = asked()
    assert len(entries(folder)) == len(ONLY)
    monkeypatch.setattr(cache, "preparer", lambda: 1 / 0)
    monkeypatch.setattr("nlspec.tool.check.generated.right_answer", lambda *_: 1 / 0)
    monkeypatch.setattr("nlspec.tool.check.laws.examples_of", lambda *_: 1 / 0)
    assert asked() == first


def test_another_seed_is_neither_kept_nor_served_from_the_cache(folder):
    statuses(nlref, seed=1)
    statuses(nlref, deep=True)
    assert entries(folder) == []


DAMAGE = {
    "empty": lambda data, other: b"",
    "cut short": lambda data, other: data[:-9],
    "one bit": lambda data, other: data[:40] + bytes([data[40] ^ 1]) + data[41:],
    "another entry": lambda data, other: other,
    "no calls": lambda data, other: zlib.compress(b""),
}


def test_a_damaged_entry_is_made_again(folder):
    statuses(nlref)
    one, other = entries(folder)
    whole = one.read_bytes()
    for name, damage in DAMAGE.items():
        one.write_bytes(damage(whole, other.read_bytes()))
        require_right_verdicts()
        assert one.read_bytes() == whole, name


def test_a_cache_that_cannot_be_written_changes_no_verdict(folder):
    save(folder, "a file where the folder should be")
    require_right_verdicts()


@pytest.mark.slow
def test_two_runs_may_write_at_once(folder, tmp_path):
    command = sys.executable, "-m", "nlspec", "check", "nlref", "--only", ",".join(ONLY)
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: run(*command), range(2)))
    assert [done.returncode for done in runs] == [0, 0]
    assert all(cache.read_entry(path) for path in entries(folder))


def test_old_folders_go_and_other_files_stay(folder):
    for age in range(6):
        old = save(folder / f"{age:032}/entry", "").parent
        os.utime(old, (1000 - age, 1000 - age))
    mine = save(folder / "mine/notes.txt", "")
    statuses(nlref)
    kept = {path.name for path in folder.iterdir()} - {cache.SOURCES.digest}
    assert kept == {f"{0:032}", f"{1:032}", f"{2:032}", mine.parent.name}


@pytest.mark.slow
def test_an_edit_in_a_clone_never_meets_stale_answers(clone):
    save(clone / "old.py", "def balanced(p, r):\n    return 2 * p * r / (p + r or 1)")
    command = sys.executable, "-B", "-m", "nlspec", "check", "old.py", "--only", ONLY[0]
    assert run(*command, cwd=clone, PYTHONPATH="spec:reference").returncode == 0
    edit(clone / "reference/nlref/counting.py", ("return part / whole", "return part / 9"))
    assert run(*command, cwd=clone, PYTHONPATH="spec:reference").returncode == 1


def test_the_key_covers_every_file_of_the_spec_and_of_the_reference(monkeypatch):
    names = {path.name for path in cache.SOURCES.files}
    assert {"NL60.md", "published.toml", "systems.yml", "families.py", "counting.py"} <= names
    fewer = cache.Sources()
    fewer.files.pop()
    assert cache.Sources().digest == cache.SOURCES.digest != fewer.digest
    monkeypatch.setattr("hypothesis.__version__", "0")
    assert cache.Sources().digest != cache.SOURCES.digest


def test_nothing_is_kept_if_a_file_has_changed_since_the_start(folder, monkeypatch):
    monkeypatch.setattr(cache.SOURCES, "stamps", [])
    cache.write_entry(cache.entry_path("any"), [])
    assert entries(folder) == []


def test_a_patched_reference_reaches_neither_this_run_nor_a_later_one(monkeypatch):
    """A method and a function's code are patched, and so the reference is a wrong target."""
    only = "NL56.own-stream/every-small-input", ONLY[0]

    def outcomes():
        return [result.status for result in Runner(Options(nlref, only=only)).perform_all()]

    with monkeypatch.context() as patch:
        patch.setattr(Dice, "happens", lambda self, chance: False)
        patch.setattr(nlref.balanced, "__code__", WRONG.balanced.__code__)
        assert outcomes() == ["fail", "fail"]
    assert outcomes() == ["pass", "pass"]


def test_no_code_of_the_users_runs_in_the_preparer(folder, tmp_path, monkeypatch):
    for name in ("sitecustomize", "hypothesis", "zlib", "yaml"):
        save(tmp_path / f"mine/{name}.py", "import os\nos._exit(1)")
    monkeypatch.syspath_prepend(tmp_path / "mine")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path / "mine"), SOURCE]))
    monkeypatch.chdir(tmp_path / "mine")
    statuses(nlref)
    assert len(entries(folder)) == len(ONLY)


@pytest.mark.slow
def test_without_assertions_a_law_is_judged_or_is_not_run_and_no_later_run_suffers(tmp_path):
    save(tmp_path / "impl.py", "def balanced(p, r):\n    return 0.5")

    def law(target, *flags, **variables):
        return check(tmp_path, target, "--only", ONLY[1], *flags, **variables)

    assert law("impl.py", PYTHONOPTIMIZE="1").report["verdict"] == "fails"
    assert law("nlref", PYTHONOPTIMIZE="1").report["verdict"] == "conforms"
    unprepared = law("impl.py", "--seed=1", PYTHONOPTIMIZE="1")
    assert (unprepared.returncode, "`python -O`" in unprepared.stderr) == (2, True)
    assert law("impl.py").report["verdict"] == "fails"


def test_upcoming_checks_are_prepared_while_the_first_runs(folder, monkeypatch):
    monkeypatch.setattr(cache, "cores", lambda: 2)
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    runner = Runner(Options(nlref, only=("NL59.balanced/perfect", *ONLY)))
    runner.perform(runner.checks[0])
    deadline = time.monotonic() + 60
    while len(entries(folder)) < len(ONLY) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert all(map(cache.read_entry, entries(folder))) and len(entries(folder)) == len(ONLY)


def test_the_preparer_ends_when_its_input_does_as_after_a_kill():
    statuses(nlref)
    [started] = cache.PREPARERS.values()
    started.process.stdin.close()
    assert still_running([started.process.pid], 10) == []


@pytest.mark.parametrize(
    ("result", "number", "is_right"),
    [(b"1", 7, True), (b"1.0", 7, True), (b"1", 8, False), (b"true", 7, False), (b"10", 7, False)],
)
def test_only_the_very_bytes_of_a_right_reply_go_unparsed(result, number, is_right):
    line = b'{"jsonrpc":"2.0","id":%d,"result":%b}\n' % (number, result)
    assert (
        is_right_as_written(7, PreparedRequest("balanced", b"{}", [b"1.0", b"1"]), line) == is_right
    )


def test_a_finding_is_the_same_from_the_cache(tmp_path):
    save(tmp_path / "impl.py", "def balanced(p, r):\n    return min(p, r)")
    first, second = (check(tmp_path, "impl.py", "--only", ONLY[0]) for _ in range(2))
    assert first.report["findings"]
    assert first.report == second.report
