"""`nlspec tables`, `claims` and `trace`, and what all of the author's commands share."""

import json
import sys
from dataclasses import replace

import pytest
from hypothesis import given, seed, settings

from nlref.validity import checked
from nlspec.laws.strategies import fictions
from nlspec.lessons.study import Study
from nlspec.lessons.tables import all_tables
from nlspec.tool.author.diff import diff, diff_sections
from nlspec.tool.author.lesson_tables import lesson_sections
from nlspec.tool.author.sweep import Sweep, run_sweep, sweep_sections
from nlspec.tool.author.trace import trace, trace_sections
from nlspec.tool.check.laws import LAW_SETTINGS
from nlspec.tool.core.display import render
from tests.helpers import ROOT, fiction_with, nlspec
from tests.lessons import SMALL_SIZES


@pytest.mark.parametrize("command", ["tables", "tables --format=markdown", "claims"])
def test_a_whole_report(command, file_regression):
    name = command.replace(" --format=", "_")
    file_regression.check(nlspec(*command.split()).stdout, basename=name)


def test_a_trace_goes_from_the_published_stream_to_the_published_note():
    first, sample = (json.loads(nlspec("trace", x, "--format=json").stdout) for x in ("0", "25"))
    assert [step["output"] for step in first["draws"][:2]] == [1999970995, 3647998070]
    assert sample["gold"]["spans"] == [[0, 5, "unreachable"]]
    assert sample["procedures"]["copy"]["scores"]["precision"] == 6 / 11


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tables --impl=absent.py", "absent.py"),
        ("tables --impl=nlref --cmd=x", "not both"),
        ("tables --impl=nlref --plot=a.png", "without --with or --plot"),
        ("tables --plot=a.png", "matplotlib"),
        ("trace 1600", "from 0 to 1599"),
        ("diff", "give the new fiction's file"),
    ],
)
def test_bad_usage(tmp_path, monkeypatch, command, message):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    done = nlspec(*command.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)


@pytest.mark.parametrize("command", ["tables --fiction", "trace 25 --fiction", "diff old.toml"])
def test_a_fictions_text_is_escaped(tmp_path, command):
    fiction_with(tmp_path / "old.toml", *SMALL_SIZES)
    renaming = "unreachable", r"<b>a|b\u001b[2J\n# *c*"
    path = fiction_with(tmp_path / "f.toml", *SMALL_SIZES, renaming)
    assert "\x1b" not in nlspec(*command.split(), path, cwd=tmp_path).text
    in_markdown = nlspec(*command.split(), path, "--format=markdown", cwd=tmp_path).stdout
    assert r"\<b\>a\|b\\x1b\[2J\\n\# \*c\*" in in_markdown


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "file", "start"),
    [("tables", "a.png", b"\x89PNG"), ("sweep --seeds=2", "a.SVG", b"<?xml")],
)
def test_a_picture_is_drawn_even_when_everything_ties(tmp_path, command, file, start):
    smallest = ROOT / "tests/samples/fiction-1.0.0.toml"
    done = nlspec(*command.split(), "--fiction", smallest, "--plot", tmp_path / file)
    assert done.returncode == 0
    assert (tmp_path / file).read_bytes().startswith(start)


@seed(0)
@settings(LAW_SETTINGS, max_examples=40)
@given(fictions(), fictions())
@pytest.mark.slow
def test_no_valid_fiction_crashes_a_command(one, other):
    old, new = Study(checked(one)), Study(checked(other))
    sweep = Sweep(replace(new.fiction, seed=new.fiction.seed // 2))
    results = [all_tables(new), trace(new, 1), diff(old, new), run_sweep(sweep, 2, workers=1)]
    sections = [*lesson_sections(new, results[0]).values(), *trace_sections(new, results[1])]
    sections += diff_sections(results[2]) + sweep_sections(results[3])
    assert json.dumps(results, allow_nan=False)
    assert render(sections) and render(sections, "markdown")
