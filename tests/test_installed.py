"""The wheel, installed in an environment of its own and used from other folders."""

import shutil
import sys
import sysconfig
import venv

import pytest

from nlspec.tool.check.suite import own_checks
from nlspec.tool.core.folders import PUBLISHED

from .helpers import ROOT, run, save
from .sources import UNCLIPPED

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("the wheel"),
    pytest.mark.skipif(sys.platform == "win32", reason="it expects the folders of POSIX"),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """An environment with the wheel. It borrows its other packages, but not our source, from here.

    That the declared dependencies are enough is shown by .ci/run, which begins with the proof.
    """
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=True)
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home, cwd=ROOT)
    [wheel] = home.glob("*.whl")
    pip = sys.executable, "-m", "pip", "--python", home / "bin/python"
    done = run(*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel, PYTHONPATH="")
    assert done.returncode == 0, done.text
    [packages] = home.glob("lib/*/site-packages")
    save(packages / "borrowed.pth", sysconfig.get_path("purelib"))
    return home


def files(*folders):
    return {path: path.stat().st_mtime_ns for folder in folders for path in folder.rglob("*")}


THREE_USES = """
    import mine
    from nlspec.testing import *

    @parametrize_with_checks(mine, only=["NL60.every-n"], known="known.txt")
    def test_spec(check):
        check()

    @parametrize_with_tables("fiction.toml")
    def test_table(table, data_regression):
        data_regression.check(table)

    @parametrize_with_lessons("primer.md", fiction="fiction.toml", only="NL60.every-n")
    def test_lesson(check):
        check()
"""


def test_all_three_uses_run_in_an_empty_repository(home, tmp_path):
    save(tmp_path / "test_all.py", THREE_USES)
    save(tmp_path / "mine.py", UNCLIPPED)
    for name in ("primer.md", "primer.md.jinja"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    shutil.copy(PUBLISHED, tmp_path / "fiction.toml")
    cases = "repeated-bigram", "bigram-repeated-on-both-sides", "overlapping-occurrences"
    save(tmp_path / "known.txt", "".join(f"fails NL60.every-n/{name}\n" for name in cases))
    save(tmp_path / "test_origin.py", f"import nlspec\nassert {str(home)!r} in nlspec.__file__")
    command = home / "bin/python", "-m", "pytest", "--regen-all", "-Werror"
    done = run(*command, cwd=tmp_path, PYTHONPATH="")
    assert "= 18 passed, 4 xfailed in" in done.stdout, done.text
    claims = (tmp_path / "test_all/test_table_fiction_claims_.yml").read_text()
    assert "four-winners: true" in claims


def test_the_proof_has_every_case_and_law_outside_a_clone(home, tmp_path):
    command = home / "bin/python", "-m", "pytest", "--pyargs", "nlspec", "-q", "-Werror"
    listing = run(*command, "--collect-only", cwd=tmp_path, PYTHONPATH="").stdout
    assert [check.id for check in own_checks() if f"[{check.id}]" not in listing] == []
    done = run(*command, "-k", "NL61", cwd=tmp_path, PYTHONPATH="")
    assert (done.returncode, "ran: conforms" in done.stdout) == (0, True), done.text


def test_the_command_and_a_users_pytest_leave_each_other_alone(home, tmp_path):
    save(tmp_path / "wrong.py", UNCLIPPED)
    save(tmp_path / "pytest.ini", "[pytest]\naddopts = --regen-all --impl=theirs\n")
    save(tmp_path / "conftest.py", "def pytest_addoption(parser):\n    parser.addoption('--impl')")
    own = "def test_it(pytestconfig):\n    assert pytestconfig.option.impl == 'theirs'"
    save(tmp_path / "test_theirs.py", own)
    before = files(home, tmp_path)
    variables = {"HYPOTHESIS_STORAGE_DIRECTORY": "here", "PYTHONDONTWRITEBYTECODE": "1"}
    only = "--only=NL60.every-n,NL59.commas,NL60.smaller-count/tables-helpdesk"
    command = home / "bin/nlspec", "check", "wrong.py", only, "--seed=1"
    done = run(*command, cwd=tmp_path, PYTHONPATH="", **variables)
    assert (done.returncode, "unclipped-counts" in done.stdout) == (1, True)
    assert files(home, tmp_path) == before
    done = run(home / "bin/python", "-m", "pytest", cwd=tmp_path, PYTHONPATH="")
    assert "1 passed" in done.stdout
