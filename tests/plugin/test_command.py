"""The command, the plugin and the decorator run the same tests, and say the same."""

import re
import sys
from inspect import signature

import pytest

from nlspec.testing import parametrize_with_checks
from nlspec.tool.check.flags import CHECK_FLAGS
from nlspec.tool.check.options import field_of
from tests.helpers import check, nlspec, run, save
from tests.sources import RAISING, UNCLIPPED

ONLY = "NL60.every-n/repeated-bigram,NL59.balanced/perfect"
RIGHT, PARTIAL = "from nlref import *", "from nlref import balanced"
WRONG = UNCLIPPED + "\n    from nlref import balanced"
CRASHING = "import os\nfrom nlref import overlap\ndef balanced(precision, recall):\n    os._exit(3)"
LAX = "from nlref import *\ndef balanced(p, r):\n    return 2 * p * r / (p + r or 1)"
ROUGH = "import nlref\nfrom nlref import *\nbalanced = lambda p, r: nlref.balanced(p, r) + 1e-7"
FAILS = "fails NL60.every-n/repeated-bigram"
RECORDING = """
    import nlref
    CONSTANTS = 123, 1234, 12345, 123456
    def random_stream(key, count):
        print(key, count, file=open("asked", "a"))
        return nlref.random_stream(key, count)
"""

# For each situation: the implementation, the options, the verdict and the exit status.
SITUATIONS = {
    "right": (RIGHT, {}, "conforms", 0),
    "wrong": (WRONG, {}, "fails", 1),
    "partial": (PARTIAL, {}, "partial", 1),
    "partial, allowed": (PARTIAL, {"allow_partial": True}, "partial", 0),
    "wrong, with partial allowed": (UNCLIPPED, {"allow_partial": True}, "fails", 1),
    "empty, with partial allowed": ("", {"allow_partial": True}, None, 2),
    "empty, and known to be": ("", {"known": "missing overlap\nmissing balanced"}, None, 2),
    "crashing": (CRASHING, {}, "fails", 1),
    "unloadable": ("import no_such_module", {}, None, 2),
    "known failure": (WRONG, {"known": FAILS}, "fails", 0),
    "known gap": (PARTIAL, {"known": "missing overlap"}, "partial", 0),
    "unknown gap": (PARTIAL, {"known": "format 1", "allow_partial": True}, "partial", 1),
    "known failure that passes": (RIGHT, {"known": FAILS}, "conforms", 1),
    "known gap that is wrong": (WRONG, {"known": "missing overlap"}, "fails", 1),
    "lax, under strict": (LAX, {"only": "NL59.refusals", "strict": True}, "fails", 1),
    "rough, within the tolerance": (ROUGH, {"tolerance": 1e-6}, "conforms", 0),
}


def verdict_line(done):
    """The verdict and the counts, without the implementation's name."""
    return re.findall(r"^([a-z ]+): \S+ (\(.*seed.*\))$", done.text, re.MULTILINE)


def as_flags(options):
    flags = {f"--{name.replace('_', '-')}": value for name, value in options.items()}
    return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


def prepared(repo, situation):
    source, options, verdict, status = SITUATIONS[situation]
    repo.save("mine.py", source)
    options = {"only": ONLY} | options
    if "known" in options:
        options["known"] = repo.save("known.txt", options["known"]).name
    return options, verdict, status


@pytest.mark.parametrize("situation", SITUATIONS)
def test_the_front_ends_give_the_same_counts_and_verdict(repo, monkeypatch, situation):
    if situation != "wrong":  # The diagnosis takes most of the time, and changes no verdict.
        monkeypatch.setattr("nlspec.tool.check.checker.diagnose", lambda *_: None)
    options, verdict, status = prepared(repo, situation)
    command = check(repo.path, "mine.py", *as_flags(options))
    plugin = repo.plugin("--impl=mine.py", *as_flags(options))
    assert (command.report["verdict"], command.returncode) == (verdict, status)
    # These two would stop pytest itself if they ran in its process.
    given = "'mine.py'" if situation in ("unloadable", "crashing") else "mine"
    decorator = repo.spec(f"{given}, **{options}", imports="import mine" * (given == "mine"))
    # To pytest, an implementation that cannot be checked simply fails its tests.
    assert (plugin.returncode, decorator.returncode) == (status, min(status, 1))
    for done in (command, plugin, decorator):
        assert not verdict or verdict_line(done) == verdict_line(command) != [], done.text
        assert ("unclipped-counts" in done.text) == (situation == "wrong")
        assert ("; tolerance 1e-06)" in done.text) == ("tolerance" in options)
        assert ("No module named 'no_such_module'" in done.text) == (situation == "unloadable")


@pytest.mark.slow
@pytest.mark.parametrize("situation", ["wrong", "partial, allowed", "unloadable", "crashing"])
def test_the_plugin_says_the_same_with_workers(repo, situation):
    """In the worker's own process, the crashing implementation takes the worker down."""
    options, verdict, status = prepared(repo, situation)
    done = repo.plugin("--impl=mine.py", "--impl-in-process", "-n1", *as_flags(options))
    assert (verdict_line(done)[0][0], done.returncode) == (verdict or "no verdict", status)
    assert ("unclipped-counts" in done.text) == (situation == "wrong")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"quick": True, "deep": True}, "--quick or --deep"),
        ({"as_lesson": True}, "--python and --as-lesson need"),
        ({"timeout": 0}, "above 0"),
        ({"tolerance": 0.5}, "from 1e-9 to 0.01"),
        ({"only": "overlpa"}, "Did you mean overlap?"),
        ({"known": "absent.txt"}, "--write-known"),
    ],
)
def test_the_front_ends_reject_the_same_options(repo, options, message):
    for done in (
        nlspec("check", "--cmd=x", *as_flags(options)),
        repo.plugin("--cmd=x", *(x.replace("--time", "--impl-time") for x in as_flags(options))),
        repo.spec(f"command='x', **{options}", imports=""),
    ):
        assert (done.returncode, message in done.text) == (2, True), done.text


def test_every_flag_that_shapes_a_check_is_a_keyword():
    keywords = set(signature(parametrize_with_checks).parameters)
    assert {field_of(flag) for flag in CHECK_FLAGS} - keywords == {"one_process"}


def test_the_front_ends_send_a_law_the_same_examples(repo):
    """Hypothesis would take constants for examples from whichever modules are imported."""
    repo.save("mine.py", RECORDING)
    only, asked = "NL56.stream-step/a-longer-stream-begins-as-a-shorter", repo.path / "asked"
    run(sys.executable, "-m", "nlspec", "check", "mine.py", "--only", only, "--seed=3")
    by_the_command = asked.replace("earlier").read_text()
    repo.spec(f"mine, only={only!r}, seed=3")
    assert asked.read_text() == by_the_command


def test_workers_use_the_seed_that_is_printed(repo):
    repo.save("mine.py", RECORDING)
    only, asked = "--only=NL56.stream-start/asked-again", repo.path / "asked"
    done = repo.plugin("--impl=mine.py", only, "--deep", "-n1")
    by_workers = asked.replace("earlier").read_text()
    check(repo.path, "mine.py", only, "--deep", "--seed", re.search(r"seed (\d+)", done.text)[1])
    assert asked.read_text() == by_workers


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_the_users_pytest_settings_and_files_play_no_part(tmp_path, workers):
    for name in ("conftest.py", "token.py", "execnet.py", "theirs.py"):
        save(tmp_path / name, "raise SystemExit(0)")
    save(tmp_path / "pytest.ini", "[pytest]\naddopts = -k nothing")
    save(tmp_path / "mine/impl.py", RAISING)
    before = set(tmp_path.iterdir())
    flags = "--only=NL60.every-n", f"--workers={workers}"
    variables = {"PYTEST_ADDOPTS": "-k nothing", "PYTEST_PLUGINS": "theirs"}
    done = nlspec("check", "mine/impl.py", *flags, cwd=tmp_path, **variables)
    assert (done.returncode, done.stdout.count("  where  ")) == (1, 1), done.text
    assert set(tmp_path.iterdir()) == before
