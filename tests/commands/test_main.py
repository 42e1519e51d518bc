"""An error loses nothing, shows no traceback, and exits with 2."""

import os
import signal
import sys

import pytest

from nlspec.tool.commands import authoring, main
from nlspec.tool.core.folders import PUBLISHED
from tests.helpers import (
    CHECK,
    descendants,
    edit,
    on_linux,
    run,
    run_pytest,
    save,
    start_until,
    still_running,
)


@on_linux
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"nlspec diff {PUBLISHED} > /dev/full", "No space left"),
        ("nlspec --help > /dev/full", "No space left"),
        ("nlspec tables >&-", "standard output is closed"),
        ("nlspec serve <&-", "standard input is closed"),
        ("ulimit -v 150000; nlspec tables --set train_size=900000", "not enough memory"),
        (f"ln -s loop loop; {CHECK} --json loop", "cannot write loop"),
        ("nlspec tables --fiction deep.toml", "deep.toml is not valid TOML"),
    ],
    ids=lambda text: text[-20:],
)
def test_an_error_names_its_cause(tmp_path, command, cause):
    save(tmp_path / "deep.toml", "seed" + ".a" * 3000 + " = 1")
    done = run("sh", "-c", command, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.text


def test_an_error_of_our_own_is_an_error_too(monkeypatch, capsys):
    monkeypatch.setattr(authoring, "all_tables", None)
    assert main(["tables"]) == 2
    assert "an internal error occurred: TypeError" in capsys.readouterr().err


@pytest.mark.slow
def test_a_broken_fiction_is_told_once_under_xdist(clone):
    edit(clone / "spec/nlspec/fictions/helpdesk.toml", ("train_size", "train_sise"))
    for flags in (["-n2"], ["-n2", "--impl=nlref"]):
        done = run_pytest(*flags, cwd=clone)
        assert (done.returncode, done.text.count("Did you mean train_size?")) == (2, 1), done.text


@on_linux
@pytest.mark.parametrize("victim", ["a worker", "the sweep"])
def test_when_one_is_killed_the_others_end(victim):
    command = "nlspec", "sweep", "--seeds=5000", "--workers=2"
    sweep = start_until(lambda pid: len(descendants(pid)) >= 2, *command)
    workers = descendants(sweep.pid)
    os.kill(workers[-1] if victim == "a worker" else sweep.pid, signal.SIGKILL)
    said = sweep.communicate()[1]
    assert still_running(workers, seconds=10) == []
    if victim == "a worker":
        assert (sweep.returncode, said.startswith("nlspec: a worker process was")) == (2, True)


@on_linux
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGTERM", "SIGKILL"])
@pytest.mark.slow
def test_stopping_the_check_of_a_class_stops_its_implementations(tmp_path, name):
    """A terminal signals the whole process group. A kill reaches the command alone."""
    save(tmp_path / "a.py", "import os, time\nopen(f'{os.getpid()}.pid', 'w')\ntime.sleep(100)")
    command = "nlspec", "check", "a.py", "a.py", "a.py"
    check = start_until(lambda pid: any(tmp_path.glob("*.pid")), *command, cwd=tmp_path)
    processes = descendants(check.pid)
    (os.kill if name == "SIGKILL" else os.killpg)(check.pid, getattr(signal, name))
    assert check.communicate()[1] == ("" if name == "SIGKILL" else "nlspec: interrupted.\n")
    assert check.returncode == -getattr(signal, name)  # by which a shell knows to stop its loop
    assert still_running(processes, seconds=10) == []
    assert len(list(tmp_path.glob("*.pid"))) == 1


@pytest.mark.slow
@on_linux
def test_a_worker_that_is_not_forked_imports_no_file_of_the_users(tmp_path):
    """The program that is checked must still find the file beside it."""
    save(tmp_path / "keyword.py", "raise SystemExit('mine')")
    save(tmp_path / "own/beside.py", "from nlspec.tool.commands import main")
    save(tmp_path / "own/program.py", "from beside import main\nmain(['serve'])")
    start = "import multiprocessing as m, sys; m.set_start_method('forkserver')"
    start += "; from nlspec.tool.check import prefetching; prefetching.FEW_CHECKS = 0"
    script = f"{start}; from nlspec.tool.commands import main; sys.exit(main())"
    save(tmp_path / "bin/start.py", f"if __name__ == '__main__':\n    {script}")
    check = "check", "--cmd", "python own/program.py", "--only=NL67.maximal-run/many-items"
    done = run(sys.executable, "bin/start.py", *check, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, ""), done.text
