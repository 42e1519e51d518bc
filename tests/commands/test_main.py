"""Trouble loses nothing, shows no traceback, and exits with 2."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from nlspec.tool.check.known import Known
from nlspec.tool.check.replays import as_id
from nlspec.tool.commands import authoring, main
from nlspec.tool.core import drawing
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED
from tests.helpers import (
    edit,
    environment,
    fiction_with,
    nlspec,
    run,
    run_pytest,
    save,
    still_running,
)

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's devices")
CHECK = "nlspec check nlref --only=balanced --quick"


@pytest.mark.parametrize(
    ("arguments", "file"),
    [
        (["impl", "--json"], "impl.py"),
        (["pkg", "--junit-xml"], "pkg/__init__.py"),
        (["--cmd", "node impl", "--json"], "impl.js"),
        (["nlref", "--csv"], "thesis.tex"),
        (["nlref", "--write-known"], "notes.txt"),
    ],
)
def test_a_file_of_another_kind_is_not_replaced(tmp_path, arguments, file):
    path = save(tmp_path / file, "mine")
    done = nlspec("check", *arguments, file, cwd=tmp_path)
    assert (done.returncode, path.read_text(), file in done.stderr) == (2, "mine", True)


@pytest.mark.parametrize(
    ("flag", "file"),
    [
        ("--json=package.json", "package.json"),
        ("--junit-xml=pom.xml", "pom.xml"),
        ("--csv=grades.csv", "grades.csv"),
        ("--reports=.", "nlref.txt"),
        ("--reports=.", "nlref.json"),
    ],
)
def test_a_strangers_file_of_the_same_suffix_is_backed_up_and_our_own_is_not(tmp_path, flag, file):
    save(tmp_path / file, "mine")
    save(tmp_path / f"{file}.bak", "older")
    first, second = (nlspec(*CHECK.split()[1:], flag, f"--seed={n}", cwd=tmp_path) for n in (1, 2))
    assert (first.returncode, second.stderr) == (0, "")
    assert f"is kept as {tmp_path / file}.bak1" in first.stderr
    assert sorted(path.read_text() for path in tmp_path.glob("*.bak*")) == ["mine", "older"]


def test_a_spreadsheet_of_ours_to_which_a_column_was_added_is_backed_up(tmp_path):
    nlspec(*CHECK.split()[1:], "--csv=a.csv", cwd=tmp_path)
    edit(tmp_path / "a.csv", ("first_cause", "first_cause,grade"))
    nlspec(*CHECK.split()[1:], "--csv=a.csv", cwd=tmp_path)
    assert "grade" in (tmp_path / "a.csv.bak").read_text()


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_picture_is_backed_up_only_if_we_did_not_draw_it(tmp_path, suffix):
    path = save(tmp_path / f"a{suffix}", "%PDF PNG <svg")
    for width in (1, 2):
        drawing.save(drawing.new_figure(width, 1), path)
    assert [each.read_text() for each in tmp_path.glob("*.bak*")] == ["%PDF PNG <svg"]


def test_an_empty_file_and_an_earlier_report_are_replaced(tmp_path):
    path = save(tmp_path / "out", "")
    for seed in (1, 2):
        nlspec(*CHECK.split()[1:], f"--seed={seed}", "--json=out", cwd=tmp_path)
        assert f'"seed": {seed}' in path.read_text()


@on_linux
def test_a_stream_is_written_to_as_it_is_and_a_closed_pipe_loses_no_file(tmp_path):
    log = save(tmp_path / "log", "earlier\n")
    run(
        "sh",
        "-c",
        f"{CHECK} --json /dev/stdout >>log; {CHECK} --write-known k | true",
        cwd=tmp_path,
    )
    assert log.read_text().startswith('earlier\n{\n "format": 1')
    assert "format 2" in (tmp_path / "k").read_text()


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
        ("nlspec tables --fiction deep.toml", "nested too deeply"),
    ],
    ids=lambda text: text[-20:],
)
def test_trouble_names_its_cause(tmp_path, command, cause):
    save(tmp_path / "deep.toml", "seed" + ".a" * 3000 + " = 1")
    done = run("sh", "-c", command, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.text


def test_an_error_of_our_own_is_trouble_too(monkeypatch, capsys):
    monkeypatch.setattr(authoring, "all_tables", None)
    assert main(["tables"]) == 2
    assert "an internal error at authoring.py" in capsys.readouterr().err


@pytest.mark.slow
def test_a_broken_fiction_is_told_once_under_xdist(clone):
    edit(clone / "spec/nlspec/fictions/helpdesk.toml", ("train_size", "train_sise"))
    for flags in (["-n2"], ["-n2", "--impl=nlref"]):
        done = run_pytest(*flags, cwd=clone)
        assert (done.returncode, done.text.count("did you mean train_size?")) == (2, 1), done.text


def heed_the_terminal():
    for sent in (signal.SIGINT, signal.SIGHUP):  # CI may be ignoring them
        signal.signal(sent, signal.SIG_DFL)


def started(count, *arguments, cwd=None):
    """The command, and its descendants once there are so many."""
    command = [sys.executable, "-m", "nlspec", *arguments]
    parent = psutil.Popen(
        command,
        env=environment(),
        stderr=subprocess.PIPE,
        text=True,
        cwd=cwd,
        start_new_session=True,
        preexec_fn=heed_the_terminal,
    )
    while len(family := parent.children(recursive=True)) < count:
        assert parent.poll() is None
        time.sleep(0.05)
    return parent, family


def require_ended(family):
    assert still_running([process.pid for process in family], seconds=10) == []


@on_linux
@pytest.mark.parametrize("victim", ["a worker", "the sweep"])
def test_when_one_is_killed_the_others_end(victim):
    sweep, workers = started(2, "sweep", "--seeds=5000", "--workers=2")
    (workers[-1] if victim == "a worker" else sweep).kill()
    said = sweep.communicate()[1]
    require_ended(workers)
    if victim == "a worker":
        assert (sweep.returncode, said.startswith("nlspec: a worker process was")) == (2, True)


@on_linux
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGTERM", "SIGKILL"])
@pytest.mark.slow
def test_stopping_the_check_of_a_class_stops_its_targets(tmp_path, name):
    """A terminal signals the whole process group. A kill reaches the command alone."""
    save(tmp_path / "a.py", "import os, time\nopen(f'{os.getpid()}.pid', 'w')\ntime.sleep(100)")
    check, _ = started(4, "check", "a.py", "a.py", "a.py", "--quick", "--workers=2", cwd=tmp_path)
    while len(list(tmp_path.glob("*.pid"))) < 2:
        time.sleep(0.05)
    family = check.children(recursive=True)
    (os.kill if name == "SIGKILL" else os.killpg)(check.pid, getattr(signal, name))
    assert check.communicate()[1] == ("" if name == "SIGKILL" else "nlspec: interrupted.\n")
    require_ended(family)
    assert len(list(tmp_path.glob("*.pid"))) == 2


@pytest.mark.parametrize("name", ["helpdesk copy", "a  #2 ", "cafe\u0301\t"])
def test_the_id_of_any_fictions_replay_can_be_read_back(tmp_path, name):
    check = f"NL59.means/tables-{as_id(name)}"
    assert Known.read(save(tmp_path / "k", f"fails {check}  # why")).entries.keys() == {check}


def test_an_escaped_accent_is_composed_like_a_typed_one(tmp_path):
    path = fiction_with(tmp_path / "f.toml", ('name = "ordinary"', r'name = "cafe\u0301"'))
    fiction = read_fiction(path, changes=[r'report_word="e\u0301"'])
    assert (fiction.kinds[0].name, fiction.report_word) == ("café", "é")


@pytest.mark.parametrize("name", ["ordinary ", "none ", " ", "None"])
def test_an_untidy_name_of_a_kind_gets_a_warning(name):
    small = "--set=train_size=5", "--set=held_out_size=5"
    done = nlspec("trace", "0", *small, f'--set=kinds[1].name="{name}"')
    assert f"kinds[1].name: {name!r}" in done.stderr
