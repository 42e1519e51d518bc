"""The package as it is installed, in an environment of its own and used from another folder."""

import re
import sys
import venv

import pytest

from .helpers import ROOT, copy_of_project, run, save
from .test_pytest import UNCLIPPED


def files(*folders):
    return {path: path.stat().st_mtime_ns for folder in folders for path in folder.rglob("*")}


def test_installed_from_the_wheel_and_from_git(tmp_path):
    clone, home, work = copy_of_project(tmp_path), tmp_path / "env", tmp_path / "work"
    assert run(sys.executable, "-m", "build", "--wheel", cwd=clone).returncode == 0
    venv.create(home, with_pip=True)
    save(work / "wrong.py", UNCLIPPED)
    save(work / "pytest.ini", "[pytest]\naddopts = --regen-all --impl=theirs\n")
    save(work / "conftest.py", "def pytest_addoption(parser):\n    parser.addoption('--impl')\n")
    save(
        work / "test_theirs.py",
        "def test_it(pytestconfig):\n    assert pytestconfig.option.impl == 'theirs'\n",
    )

    def installed(program, *arguments, **env):
        return run(home / "bin" / program, *arguments, cwd=work, PYTHONPATH="", **env)

    pinned = ["-c", ROOT / "constraints.txt"]
    for source, right in [
        (next(clone.glob("dist/*.whl")), []),
        (f"git+{clone.as_uri()}", ["--only=NL70"]),
    ]:
        installed("pip", "uninstall", "-qy", "nlspec")
        assert installed("pip", "install", "-q", *pinned, source).returncode == 0
        before = files(home, work)
        hostile = {
            "PYTEST_ADDOPTS": "--regen-all",
            "PYTEST_PLUGINS": "absent",
            "HYPOTHESIS_STORAGE_DIRECTORY": "here",
        }
        assert installed("nlspec", "check", "nlref", *right, **hostile).stdout.startswith(
            "conforms"
        )
        wrong = installed("nlspec", "check", "wrong.py", "--only=NL60", **hostile)
        assert (wrong.returncode, "unclipped-counts" in wrong.stdout) == (1, True)
        assert files(home, work) == before

    assert "1 passed" in installed("pytest").stdout
    plot = installed("nlspec", "tables", "--plot", "a.png")
    assert (plot.returncode, "--plot needs matplotlib" in plot.stderr) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="the README's commands are for a POSIX shell")
def test_the_readmes_first_command_runs_the_proof_in_a_fresh_clone(clone):
    command = re.search(
        "^python3 -m venv.*", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE
    )[0]
    done = run("sh", "-c", command, cwd=clone, PYTHONPATH="")
    assert (done.returncode, "checks: conforms" in done.stdout) == (0, True), done.text
    assert run("git", "status", "--porcelain", cwd=clone).stdout == ""
