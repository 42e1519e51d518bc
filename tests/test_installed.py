"""The package as it is installed, in an environment of its own and used from another folder."""

import re
import shutil
import sys

import pytest

from .helpers import ROOT, run, save
from .test_proof import require_shows_its_work
from .test_pytest import UNCLIPPED


def files(*folders):
    return {path: path.stat().st_mtime_ns for folder in folders for path in folder.rglob("*")}


@pytest.mark.skipif(sys.platform == "win32", reason="the README's commands are for a POSIX shell")
def test_the_readmes_first_command_and_then_the_wheel_and_git(clone):
    """One test, since all three can share an environment, which is slow to fill."""
    readme = (ROOT / "README.md").read_text("utf-8")
    command = re.search("^python3 -m venv.*", readme, re.MULTILINE)[0]
    done = run("sh", "-c", command, cwd=clone, PYTHONPATH="")
    assert (done.returncode, "checks: conforms" in done.stdout) == (0, True), done.text
    require_shows_its_work(done.stdout)
    assert run("git", "status", "--porcelain", cwd=clone).stdout == ""

    home, work = clone / ".venv", clone.parent / "work"
    save(work / "wrong.py", UNCLIPPED)
    save(work / "pytest.ini", "[pytest]\naddopts = --regen-all --impl=theirs\n")
    save(work / "conftest.py", "def pytest_addoption(parser):\n    parser.addoption('--impl')\n")
    save(
        work / "test_theirs.py",
        "def test_it(pytestconfig):\n    assert pytestconfig.option.impl == 'theirs'\n",
    )

    def installed(program, *arguments, **env):
        return run(home / "bin" / program, *arguments, cwd=work, PYTHONPATH="", **env)

    # pip builds the wheel from the committed files, and installs that.
    installed("pip", "uninstall", "-qy", "nlspec")
    pinned = ["-c", ROOT / "constraints.txt"]
    assert installed("pip", "install", "-q", *pinned, f"git+{clone.as_uri()}").returncode == 0
    shutil.rmtree(clone / "spec")
    before = files(home, work)
    hostile = {
        "PYTEST_ADDOPTS": "--regen-all",
        "PYTEST_PLUGINS": "absent",
        "HYPOTHESIS_STORAGE_DIRECTORY": "here",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    assert installed("nlspec", "check", "nlref", "--only=NL70", **hostile).stdout.startswith(
        "conforms"
    )
    wrong = installed("nlspec", "check", "wrong.py", "--only=NL60", "--quick", **hostile)
    assert (wrong.returncode, "unclipped-counts" in wrong.stdout) == (1, True)
    assert files(home, work) == before

    assert "1 passed" in installed("pytest").stdout
    plot = installed("nlspec", "tables", "--plot", "a.png")
    assert (plot.returncode, "--plot needs matplotlib" in plot.stderr) == (2, True)
