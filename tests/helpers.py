"""Running the product as its users do."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from nlspec.tool.basics.folders import PUBLISHED

ROOT = Path(__file__).parent.parent
JS_PORT = ROOT / "examples" / "impl.js"
SOURCE = os.pathsep.join(str(ROOT / folder) for folder in ("spec", "reference"))

needs_node = pytest.mark.skipif(
    not shutil.which("node") and not os.environ.get("CI"), reason="Node.js is not installed"
)


def environment(**changes):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST_", "NO_COLOR"))}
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
    done.text = done.stdout + done.stderr
    assert "Traceback (most recent call last)" not in done.text, done.text
    return done


def nlspec(*arguments, **options):
    return run(sys.executable, "-P", "-m", "nlspec", *arguments, **options)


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
    """A git repository with one commit, as a fresh clone would be."""
    ignored = shutil.ignore_patterns(
        ".*cache", ".git", ".hypothesis", ".venv", "__pycache__", "node_modules", "dist"
    )
    clone = Path(shutil.copytree(ROOT, folder / "clone", ignore=ignored))
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Start"]):
        assert run("git", *arguments, cwd=clone).returncode == 0
    return clone
