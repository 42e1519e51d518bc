"""No pass without a judgement: the command, the plugin and nlspec.testing say the same."""

import json
import re
import shutil
import sys

import pytest

from nlspec.tool.check.flags import CHECK_FLAGS
from nlspec.tool.check.options import field_of
from nlspec.tool.check.suite import all_checks
from tests.helpers import ROOT, check, command_for, edit, nlspec, run, save
from tests.measures import required_cases
from tests.sources import UNCLIPPED

ONLY = "NL60.every-n/repeated-bigram,NL59.balanced/perfect,NL59.balanced/asked-again"
WRONG = UNCLIPPED + "\n    from nlref import balanced"
PARTIAL = "from nlref import balanced"
CRASHING = "import os\nfrom nlref import overlap\ndef balanced(precision, recall):\n    os._exit(3)"
LAX = "from nlref import *\ndef balanced(p, r):\n    return 2 * p * r / (p + r or 1)"
ROUGH = "import nlref\nfrom nlref import *\nbalanced = lambda p, r: nlref.balanced(p, r) + 1e-7"
FAILS = "fails NL60.every-n/repeated-bigram"

# For each situation: the target, the options, the verdict and the exit status.
SITUATIONS = {
    "right": ("from nlref import *", {}, "conforms", 0),
    "wrong": (WRONG, {}, "fails", 1),
    "partial": (PARTIAL, {}, "partial", 1),
    "partial, allowed": (PARTIAL, {"allow_partial": True}, "partial", 0),
    "wrong, with partial allowed": (UNCLIPPED, {"allow_partial": True}, "fails", 1),
    "empty": ("", {}, None, 2),
    "empty, with partial allowed": ("", {"allow_partial": True}, None, 2),
    "empty, and known to be": ("", {"known": "missing overlap\nmissing balanced"}, None, 2),
    "crashing": (CRASHING, {}, "fails", 1),
    "unloadable": ("import no_such_module", {}, None, 2),
    "known failure": (WRONG, {"known": FAILS}, "fails", 0),
    "known gap": (PARTIAL, {"known": "missing overlap"}, "partial", 0),
    "unknown failure": (WRONG, {"known": "format 1"}, "fails", 1),
    "unknown gap": (PARTIAL, {"known": "format 1", "allow_partial": True}, "partial", 1),
    "known failure that passes": ("from nlref import *", {"known": FAILS}, "conforms", 1),
    "known gap that fails": (WRONG, {"known": "missing overlap"}, "fails", 1),
    "lax": (LAX, {"only": "balanced", "quick": True}, "conforms", 0),
    "lax, under strict": (LAX, {"only": "balanced", "quick": True, "strict": True}, "fails", 1),
    "rough": (ROUGH, {}, "fails", 1),
    "rough, within the tolerance": (ROUGH, {"tolerance": 1e-6}, "conforms", 0),
}


def pytests_verdict(done):
    found = re.search(r"^(conforms|partial|fails): .*seed", done.text, re.MULTILINE)
    return found[1] if found else None


def verdict_line(done):
    """The verdict and the counts, without the implementation's name."""
    return re.findall(r"^([a-z ]+): \S+ (\(.*seed.*\))$", done.text, re.MULTILINE)


def as_flags(options):
    flags = {f"--{name.replace('_', '-')}": value for name, value in options.items()}
    return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


def as_keywords(options):
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def prepared(repo, situation):
    source, options, verdict, status = SITUATIONS[situation]
    repo.save("mine.py", source)
    options = {"only": ONLY} | options
    if "known" in options:
        options["known"] = repo.save("known.txt", options["known"]).name
    return options, verdict, status


@pytest.mark.parametrize("situation", SITUATIONS)
def test_the_front_ends_give_the_same_counts_and_verdict(repo, situation):
    options, verdict, status = prepared(repo, situation)
    command = check(repo.path, "mine.py", *as_flags(options))
    plugin = repo.plugin("--impl=mine.py", *as_flags(options))
    assert (command.report["verdict"], command.returncode, plugin.returncode) == (
        verdict,
        status,
        status,
    )
    others = [repo.spec(f"'mine.py', {as_keywords(options)}", imports="")]
    if situation not in ("unloadable", "crashing"):  # which would stop pytest itself
        others.append(repo.spec(f"mine, {as_keywords(options)}"))
    # To pytest, an implementation that cannot be judged simply fails its tests.
    assert {done.returncode for done in others} == {min(status, 1)}
    is_named = "wrong" in situation or situation in ("unknown failure", "known gap that fails")
    for done in (command, plugin, *others):
        assert not verdict or verdict_line(done) == verdict_line(command) != [], done.text
        assert ("unclipped-counts" in done.text) == is_named
        assert ("No module named 'no_such_module'" in done.text) == (situation == "unloadable")


@pytest.mark.parametrize("situation", ["wrong", "partial, allowed", "unloadable"])
@pytest.mark.slow
def test_the_plugin_says_the_same_with_workers(repo, situation):
    options, verdict, status = prepared(repo, situation)
    done = repo.plugin("--impl=mine.py", "-n1", *as_flags(options))
    assert (pytests_verdict(done), done.returncode) == (verdict, status), done.text
    assert ("unclipped-counts" in done.text) == (situation == "wrong")


@pytest.mark.parametrize("front", ["command", "plugin", "testing"])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"quick": True, "deep": True}, "--quick or --deep"),
        ({"as_lesson": True}, "--as-lesson need"),
        ({"python": "python3"}, "--python and --as-lesson need"),
        ({"timeout": 0}, "above 0"),
        ({"tolerance": 0.5}, "from 1e-9 to 0.01"),
        ({"only": "overlpa"}, "Did you mean overlap?"),
        ({"known": "absent.txt"}, "--write-known"),
    ],
)
def test_the_front_ends_refuse_the_same(repo, front, options, message):
    if front == "command":
        done = nlspec("check", "--cmd=x", *as_flags(options))
    elif front == "plugin":
        done = repo.plugin(
            "--cmd=x", *(x.replace("--time", "--impl-time") for x in as_flags(options))
        )
    else:
        done = repo.spec(f"command='x', {as_keywords(options)}", imports="")
    assert done.returncode == 2
    assert message in done.text


def test_every_flag_that_shapes_a_check_is_a_keyword():
    from inspect import signature

    from nlspec.testing import parametrize_with_checks

    keywords = set(signature(parametrize_with_checks).parameters)
    assert {field_of(flag) for flag in CHECK_FLAGS} - keywords == {"one_process"}  # it has one


def test_the_plugins_released_names_work_and_its_repeat_line_is_the_commands(repo):
    repo.save("mine.py", LAX.replace("p, r):", "precision, recall):\n    p, r = precision, recall"))
    serving = "import nlref, mine, nlspec.tool.commands as c\n"
    serving += "nlref.balanced.__code__ = mine.balanced.__code__"
    served = command_for(sys.executable, repo.save("served.py", f"{serving}\nc.main(['serve'])"))
    flags = "--only=NL59.refusals", "--quick", "--allow-partial"
    done = repo.plugin(f"--impl-cmd={served}", "--impl-strict", "--impl-timeout=7", "-rN", *flags)
    own = nlspec("check", "--cmd", served, "--strict", "--timeout=7", *flags)
    repeat = re.search("repeat +(.*)", own.text)[1]
    assert "--timeout=7" in repeat
    assert re.findall("repeat +(.*)", done.text)[-1] == repeat


def test_the_front_ends_send_a_law_the_same_examples(repo):
    """Hypothesis would take constants for examples from whichever modules are imported."""
    repo.save(
        "mine.py",
        """
        import nlref
        CONSTANTS = 123, 1234, 12345, 123456
        def random_stream(key, count):
            with open("asked", "a") as file:
                print(key, count, file=file)
            return nlref.random_stream(key, count)
        """,
    )
    only, asked = "NL56.stream-step/a-longer-stream-begins-as-a-shorter", repo.path / "asked"
    run(sys.executable, "-m", "nlspec", "check", "mine.py", "--only", only, "--seed=3")
    by_the_command = asked.read_text()
    asked.unlink()
    repo.spec(f"mine, only={only!r}, seed=3")
    assert asked.read_text() == by_the_command


@pytest.mark.slow
def test_a_target_that_kills_a_worker_fails(tmp_path, repo):
    path = save(tmp_path / "impl.py", CRASHING.replace("_exit(3)", "abort()"))
    only = "--only=NL60.every-n/repeated-bigram,NL59.balanced/perfect"
    done = repo.plugin(f"--impl={path}", "--impl-in-process", only, "-n1")
    assert (pytests_verdict(done), done.returncode) == ("fails", 1), done.text


def test_a_run_that_never_calls_the_target_has_no_verdict(repo):
    done = repo.plugin("--impl=nlref", repo.save("test_own.py", "def test_right(): pass"))
    assert (pytests_verdict(done), done.returncode) == (None, 2)
    assert "No check was run" in done.text


def test_pages_are_collected_through_a_link(repo):
    (repo.path / "linked").symlink_to(ROOT / "spec/nlspec/notes")
    repo.save("mine.py", UNCLIPPED)
    done = repo.plugin("linked", "--impl=mine.py", "--only=NL60.every-n", "--quick")
    assert (pytests_verdict(done), done.returncode) == ("fails", 1), done.text


def test_a_targets_own_copy_of_the_reference_is_what_is_judged(repo):
    fork = shutil.copytree(ROOT / "reference", repo.path / "fork")
    edit(fork / "nlref/counting.py", ("unused[item] -= 1", "unused[item] -= 0"))
    path = save(fork / "impl.py", "from nlref import *")
    done = repo.plugin(f"--impl={path}", "--only=NL60.every-n", "--quick")
    assert (pytests_verdict(done), done.returncode) == ("fails", 1)
    done = repo.plugin(f"--impl={path}", "--only=NL60.every-n", "--impl-in-process")
    assert (done.returncode, "nlref/__init__.py has the name of a module" in done.text) == (2, True)


def test_workers_use_the_seed_that_is_printed(tmp_path, repo):
    save(
        tmp_path / "impl.py",
        f"""
        import nlref
        def balanced(precision, recall):
            with open({str(tmp_path / "asked")!r}, "a") as file:
                print(precision, recall, file=file)
            return nlref.balanced(precision, recall)
        """,
    )
    only = "--only=NL59.balanced/agrees-with-the-reference"
    done = repo.plugin(f"--impl={tmp_path / 'impl.py'}", only, "--deep", "-n1")
    by_workers = (tmp_path / "asked").read_text()
    (tmp_path / "asked").unlink()
    check(tmp_path, "impl.py", only, "--deep", "--seed", re.search(r"seed (\d+)", done.text)[1])
    assert (tmp_path / "asked").read_text() == by_workers


@pytest.mark.parametrize(
    "arguments", [["absent.py"], ["impl.py", "--only=NL600"], ["impl.py", "--no-such-flag"], []]
)
def test_an_earlier_verdict_does_not_outlive_a_run_that_has_none(tmp_path, arguments):
    save(tmp_path / "impl.py", "from nlref import balanced")
    reports = ["--json=report.json", "--junit-xml=report.xml"]
    assert nlspec("check", "impl.py", "--only=balanced", *reports, cwd=tmp_path).returncode == 0
    assert nlspec("check", *arguments, *reports, cwd=tmp_path).returncode == 2
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["verdict"] is None and report["error"]
    assert 'errors="1"' in (tmp_path / "report.xml").read_text()


def test_a_missing_check_that_no_fixed_check_reaches_must_be_listed(tmp_path):
    save(
        tmp_path / "impl.py",
        """
        import nlref
        def balanced(precision, recall):
            if 0.6 < precision < 0.7:
                raise NotImplementedError
            return nlref.balanced(precision, recall)
        """,
    )
    save(tmp_path / "known.txt", "format 1")
    done = check(tmp_path, "impl.py", "--only=balanced", "--known=known.txt")
    assert (done.returncode, "is not implemented, which is not listed" in done.stdout) == (1, True)
    check(tmp_path, "impl.py", "--only=balanced", "--write-known=known.txt")
    assert check(tmp_path, "impl.py", "--only=balanced", "--known=known.txt").returncode == 0


def test_a_quick_verdict_says_that_it_is_quick(tmp_path, repo):
    done = check(tmp_path, "nlref", "--quick")
    assert done.stdout.startswith("quick subset passed: nlref")
    tables = [check for check in all_checks() if check.name == "tables-published"]
    assert done.report["quick"]
    assert set(done.report["checks"]) == {x.id for x in required_cases() + tables} | {
        x.id for x in all_checks() if x.repeats_ties
    }
    done = repo.plugin("--impl=nlref", "--quick", "--only=NL60")
    assert "quick subset passed: nlref" in done.text and "conforms" not in done.text
