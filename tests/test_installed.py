"""The package as it is installed, in an environment of its own and used from another folder."""

import re
import shutil
import sys

import pytest

from nlspec.tool.basics.folders import PUBLISHED

from .helpers import ROOT, run, save
from .lessons.helpers import PRIMER
from .test_proof import require_shows_its_work
from .test_pytest import UNCLIPPED


def files(*folders):
    return {path: path.stat().st_mtime_ns for folder in folders for path in folder.rglob("*")}


THREE_USES = """
    import mine
    from nlspec.testing import (
        parametrize_with_checks, parametrize_with_lessons, parametrize_with_tables
    )

    @parametrize_with_checks(mine, only=["NL60.every-n"], known="known.txt")
    def test_spec(check):
        check()

    @parametrize_with_tables("fiction.toml")
    def test_table(table, data_regression):
        data_regression.check(table)

    @parametrize_with_lessons("lesson.txt", fiction="fiction.toml", quick=True)
    def test_lesson(check):
        check()
"""


def require_all_three_uses(home, folder):
    """In an empty repository, with nothing but the installed package."""
    save(folder / "test_all.py", THREE_USES)
    save(folder / "mine.py", UNCLIPPED)
    shutil.copy(PRIMER, folder / "lesson.txt")
    shutil.copy(PUBLISHED, folder / "fiction.toml")
    record = "check", "mine.py", "--only=NL60.every-n", "--quick", "--write-known=known.txt"
    run(home / "bin/nlspec", *record, cwd=folder, PYTHONPATH="")
    done = run(home / "bin/pytest", "--regen-all", "-Werror", cwd=folder, PYTHONPATH="")
    assert re.search(r"= 1\d passed, 2 skipped, 3 xfailed in", done.stdout), done.text
    assert "four-winners: true" in (folder / "test_all/test_table_fiction_claims_.yml").read_text()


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
    require_all_three_uses(home, clone.parent / "empty")
    plot = installed("nlspec", "tables", "--plot", "a.png")
    assert (plot.returncode, "--plot needs matplotlib" in plot.stderr) == (2, True)
