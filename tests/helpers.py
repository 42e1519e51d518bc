"""Running the product as its users do."""

import io
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import pytest

from nlspec.tool.commands import main
from nlspec.tool.core.folders import PUBLISHED

ROOT = Path(__file__).parent.parent
JS_PORT = ROOT / "examples" / "impl.js"
SOURCE = os.pathsep.join(str(ROOT / folder) for folder in ("spec", "reference"))

needs_node = pytest.mark.skipif(
    not shutil.which("node") and not os.environ.get("CI"), reason="Node.js is not installed"
)
deep_only = pytest.mark.skipif(
    "not config.option.deep", reason="CI runs only a sample of these: add --deep"
)

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's devices")
# Tests that import scipy, scikit-learn, nltk or matplotlib share a worker, so that only one pays.
heavy_imports = pytest.mark.xdist_group("libraries")
# A run of pytest in this process starts sooner without these.
UNUSED_PLUGINS = "doctest", "faulthandler", "pastebin", "stepwise", "unittest"
CHECK = "nlspec check nlref --only=NL59.balanced/perfect"


def sampled(values, every):
    """The parameters of a long series, of which CI runs one in so many, and --deep all."""
    return [pytest.param(x, marks=[deep_only] if n % every else []) for n, x in enumerate(values)]


def handed(variable):
    """A folder of files from outside the project. CI must be given it."""
    if variable not in os.environ and not os.environ.get("CI"):
        pytest.skip(f"{variable} names no folder: see docs/contributing.md")
    return Path(os.environ[variable]).resolve()


def environment(**changes):
    ours = ("PYTEST_", "NO_COLOR", "PYTHONUNBUFFERED")
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return inherited | {"PYTHONPATH": SOURCE, "PATH": path} | changes


def run(*command, cwd=None, stdin="", **env):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=environment(**env),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=400,
    )
    return with_text(done)


def with_text(done):
    """Add both streams as `.text`. No run may show a traceback or an internal error."""
    done.text = done.stdout + done.stderr
    assert "Traceback (most recent call last)" not in done.text, done.text
    assert "an internal error" not in done.stderr, done.text
    return done


def nlspec(*arguments, cwd=".", **options):
    """The command. Without input or settings it runs in this process, which saves its start-up."""
    if options:
        return run(sys.executable, "-P", "-m", "nlspec", *arguments, cwd=cwd, **options)
    stdout, stderr = io.StringIO(), io.StringIO()
    with (
        chdir(cwd),
        mock.patch.dict(os.environ, environment(), clear=True),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
    ):
        try:
            status = main([str(word) for word in arguments])
        except SystemExit as ended:
            status = ended.code
    done = subprocess.CompletedProcess(arguments, status, stdout.getvalue(), stderr.getvalue())
    return with_text(done)


def check(folder, *arguments, **options):
    """`nlspec check` in a folder, with the JSON report as `.report`."""
    done = nlspec("check", *arguments, "--json", "report.json", cwd=folder, **options)
    path = folder / "report.json"
    done.report = json.loads(path.read_text()) if path.exists() else None
    return done


def run_pytest(*arguments, cwd=ROOT, **options):
    """In a copy of the project, pytest's own `pythonpath` must find the copy's code."""
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    return run(*command, cwd=cwd, PYTHONPATH="", **options)


class Repository:
    """A folder in which pytest runs in this process, which saves its start-up."""

    def __init__(self, pytester):
        self.pytester, self.path = pytester, pytester.path
        pytester.syspathinsert()
        pytester._monkeypatch.setattr(sys, "dont_write_bytecode", True)  # files change in a blink
        pytester._monkeypatch.setenv("PATH", environment()["PATH"])

    def save(self, name, text):
        return save(self.path / name, text)

    def pytest(self, *arguments):
        """Run pytest. `.outcomes` and the failures' `.messages` are by the end of a node id."""
        words = ["-q", "-ra", *(f"-pno:{name}" for name in UNUSED_PLUGINS), *map(str, arguments)]
        done = self.pytester.runpytest_inprocess(*words, no_reraise_ctrlc=True)
        done.returncode, done.text = done.ret, "\n".join([*done.outlines, *done.errlines])
        assert "Traceback (most recent call last)" not in done.text, done.text
        assert "INTERNALERROR" not in done.text, done.text
        done.outcomes, done.messages = {}, {}
        reports = getattr(done.reprec, "getreports", lambda name: [])  # if it got as far as that
        for report in reports("pytest_runtest_logreport"):
            if report.when == "call" or not report.passed:
                name = re.sub(r"^[^[]*::(\w+\[)?|\]$", "", report.nodeid)
                is_xfail = hasattr(report, "wasxfail") and report.skipped
                done.outcomes[name] = "xfailed" if is_xfail else report.outcome
                if report.failed:
                    done.messages[name] = report.longreprtext
        return done

    def plugin(self, *arguments):
        return self.pytest("-p", "nlspec.tool.plugin", *arguments)

    def spec(self, arguments, *flags, imports="import mine"):
        """Run the three lines, with these arguments for `parametrize_with_checks`."""
        self.write_spec(arguments, imports)
        return self.pytest(*flags)

    def write_spec(self, arguments, imports, name="test_mine.py"):
        return self.save(name, THREE_LINES.format(imports=imports, arguments=arguments))


THREE_LINES = """\
{imports}
from nlspec.testing import parametrize_with_checks

@parametrize_with_checks({arguments})
def test_spec(check):
    check()
"""


def start_until(is_ready, *arguments, cwd=None):
    """Start `python -m ARGUMENTS` as a terminal would, and wait until `is_ready(pid)` is true."""

    def heed_the_terminal():
        for sent in (signal.SIGINT, signal.SIGHUP):  # CI may be ignoring them
            signal.signal(sent, signal.SIG_DFL)

    settings = {"cwd": cwd, "env": environment(), "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-m", *arguments]
    process = subprocess.Popen(
        command, start_new_session=True, preexec_fn=heed_the_terminal, **settings
    )
    while not is_ready(process.pid):
        assert process.poll() is None
        time.sleep(0.05)
    return process


def descendants(pid):
    children = [int(child) for child in run("pgrep", "-P", pid).stdout.split()]
    return [each for child in children for each in (child, *descendants(child))]


def still_running(pids, seconds):
    """A killed process takes a moment to go, so they are given that long."""

    def runs(pid):
        state = run("ps", "-o", "stat=", "-p", pid).stdout.strip()
        return bool(state) and not state.startswith("Z")

    deadline = time.monotonic() + seconds
    while (alive := list(filter(runs, pids))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return alive


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


def command_for(interpreter, path, *arguments):
    return shlex.join(map(str, [interpreter, path, *arguments]))


def edited(text, *edits):
    """The text with each (old, new) applied. An edit that changes nothing is a broken test."""
    for old, new in edits:
        assert old in text, old
        text = text.replace(old, new)
    return text


def edit(path, *edits):
    path.write_text(edited(path.read_text("utf-8"), *edits), encoding="utf-8")


def fiction_with(path, *edits):
    return save(path, edited(PUBLISHED.read_text("utf-8"), *edits))


def copy_of_project(folder):
    """A git repository with one commit, as a fresh clone would be, but for compiled files."""
    ignored = shutil.ignore_patterns(
        ".*_cache", ".git", ".hypothesis", ".venv", "node_modules", "dist"
    )
    clone = Path(shutil.copytree(ROOT, folder / "clone", ignore=ignored))
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Start"]):
        assert run("git", *arguments, cwd=clone).returncode == 0
    return clone
