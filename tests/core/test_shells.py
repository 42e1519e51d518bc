"""The branches that Windows takes, tried on any platform."""

import errno
import sys

import pytest

from nlspec.tool.commands import is_closed_pipe
from nlspec.tool.core import shells
from tests.helpers import save


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")


def test_a_command_keeps_its_backslashes(windows):
    words = shells.command_words(r'"C:\Program Files\py.exe" .\prog.py #1')
    assert words == [r"C:\Program Files\py.exe", r".\prog.py", "#1"]


def test_elsewhere_a_backslash_escapes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    assert shells.command_words(r"node my\ impl.js") == ["node", "my impl.js"]
    assert not is_closed_pipe(OSError(errno.EINVAL, ""))


def test_a_program_is_looked_for_with_every_extension(windows, monkeypatch):
    monkeypatch.setattr(shells.shutil, "which", {"npx": r"C:\node\npx.cmd"}.get)
    assert shells.program_path("npx") == r"C:\node\npx.cmd"
    assert shells.program_path("absent") == "absent"


def test_a_printed_command_has_double_quotes_and_reads_back(windows):
    inner = shells.quoted(["node", r"my work\impl.js"])
    printed = shells.quoted(["nlspec", "check", "--cmd", inner])
    assert printed == "nlspec check --cmd \"node 'my work\\impl.js'\""
    assert shells.command_words(shells.command_words(printed)[-1]) == ["node", r"my work\impl.js"]


def test_a_pattern_is_expanded(windows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.py", "a.py", "[a].txt", "a.txt"):
        save(tmp_path / name, "")
    assert shells.expanded(["*.py", "[a].txt", "nlref"]) == ["a.py", "b.py", "[a].txt", "nlref"]


def test_a_closed_pipe_is_an_invalid_argument(windows):
    assert is_closed_pipe(OSError(errno.EINVAL, ""))
    assert not is_closed_pipe(OSError(errno.EINVAL, "", "a?.txt"))
