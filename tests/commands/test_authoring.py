"""`nlspec tables`, `trace`, `claims` and `diff`, and the pictures."""

import json
import re
import sys
from dataclasses import replace

import pytest
from hypothesis import given, seed, settings

from nlref.validity import checked
from nlspec.laws.strategies import fictions
from nlspec.lessons.claims import judge_all
from nlspec.lessons.study import Study
from nlspec.lessons.tables import all_tables
from nlspec.tool.author.diff import diff, diff_sections
from nlspec.tool.author.figures import figures
from nlspec.tool.author.lesson_tables import lesson_sections
from nlspec.tool.author.sweep import Question, sweep, sweep_sections
from nlspec.tool.author.trace import trace, trace_sections
from nlspec.tool.check.laws import LAW_SETTINGS
from nlspec.tool.core.display import render
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED
from tests.helpers import ROOT, fiction_with, nlspec

SMALLEST = ROOT / "tests/samples/fiction-1.0.0.toml"


def as_json(*arguments):
    return json.loads(nlspec(*arguments, "--format=json").stdout)


def tables_in(text, style):
    """Each printed table, as a list of rows, and each row as its cells by their headings."""
    found = []
    for block in text.split("\n\n"):
        if style == "markdown":
            lines = [re.split(r" *\| *", line)[1:-1] for line in block.splitlines()]
        else:
            lines = [re.split(r"  +", line.strip()) for line in block.splitlines()]
        if len(lines) > 2:
            found.append([dict(zip(lines[0], row, strict=True)) for row in lines[2:]])
    return found


@pytest.mark.parametrize("style", ["text", "markdown"])
def test_tables_prints_each_published_figure_in_its_row_and_column(style):
    text = nlspec("tables", f"--format={style}").stdout
    samples, [held_out], labels, procedures, _, filler, systems, _, baselines = tables_in(
        text, style
    )
    published = figures()["tables"]
    shown = {"sample_notes": samples, "procedures": procedures, "filler": filler}
    for name, rows in (shown | {"systems": systems, "baselines": baselines}).items():
        for row, (key, wanted) in zip(rows, published[name].items(), strict=True):
            assert key in next(iter(row.values()))
            for column, figure in wanted.items():
                assert row[column.replace("bigram_", "2-gram ")].lstrip("+") == str(figure)
    assert held_out == {k.replace("_", " "): str(v) for k, v in published["held_out"].items()}
    shares = {label: str(share) for label, share in published["training_labels"].items()}
    assert {row["label"]: row["share"] for row in labels} == shares
    assert "copy = selector" in text and "+0.4408" in text and "below 1: 0 of 500" in text


def test_tables_under_another_seed():
    assert as_json("tables", "--seed=0")["seed"] == 0
    assert as_json("tables", "--seed=0")["systems"] != as_json("tables")["systems"]
    assert "with --seed -1" in nlspec("tables", "--seed=-1").stderr


def test_a_trace_begins_with_the_published_stream_and_ends_with_the_published_note():
    assert [step["output"] for step in as_json("trace", "0")["draws"][:3]] == [
        1999970995,
        3647998070,
        3187959133,
    ]
    data = as_json("trace", "25")
    assert data["note"]["text"] == figures()["tables"]["sample_notes"]["25"]["text"]
    assert data["gold"]["spans"] == [[0, 5, "unreachable"]]
    assert data["procedures"]["copy"]["scores"]["precision"] == 6 / 11
    assert "from 0 to 1599" in nlspec("trace", "1600").stderr


def test_the_traces_of_the_held_out_notes_average_to_the_table():
    study = Study(read_fiction(PUBLISHED.with_name("helpdesk.toml")))
    traces = [trace(study, len(study.train) + i) for i in range(len(study.held_out))]
    overlap = sum(each["systems"]["B"]["scores"]["overlap"] for each in traces) / len(traces)
    assert overlap == pytest.approx(study.systems["B"]["overlap"])


def test_diff(tmp_path):
    new = fiction_with(tmp_path / "new.toml", ("phrase = 0.75", "phrase = 0.40"))
    data = as_json("diff", new)
    assert data["settings"] == [{"key": "thresholds.phrase", "old": 0.75, "new": 0.4}]
    assert data["notes"]["changed"] == 0
    [cell] = [cell for cell in data["cells"] if cell["place"] == ["systems", "A", "token"]]
    assert (round(cell["old"], 4), round(cell["new"], 4)) == (0.8136, 0.8714)
    assert data["rankings"]["token"] == {"old": "B > A > C > D", "new": "A > B > C > D"}
    assert data["claims"]["b-leads-tokens"]["change"] == "broke"
    assert as_json("diff", new, PUBLISHED)["claims"]["b-leads-tokens"]["change"] == "came true"


def test_diff_exits_as_diff_does_and_writes_nothing(tmp_path):
    same = fiction_with(tmp_path / "same.toml", ("0.40", "0.4  # a comment"))
    other = fiction_with(tmp_path / "other.toml", ("20260218", "20260219"))
    runs = [nlspec("diff", path, cwd=tmp_path) for path in (same, other, "absent.toml")]
    assert [done.returncode for done in runs] == [0, 1, 2]
    assert "share 1,599 random streams" in runs[1].stdout
    assert set(tmp_path.iterdir()) == {same, other}


@pytest.mark.parametrize(
    "command", [["tables", "--fiction"], ["trace", "25", "--fiction"], ["diff"]]
)
def test_a_fictions_text_stays_text(tmp_path, command):
    path = fiction_with(tmp_path / "f.toml", ("unreachable", r"<b>a|b\u001b[2J\n# *c*"))
    assert "\x1b" not in nlspec(*command, path).text
    assert r"\<b\>a\|b\\x1b\[2J\\n\# \*c\*" in nlspec(*command, path, "--format=markdown").stdout


@pytest.mark.parametrize(
    ("command", "file", "start"),
    [
        (["tables"], "a.png", b"\x89PNG"),
        (["tables"], "a.SVG", b"<?xml"),
        (["sweep", "--seeds=2"], "a.pdf", b"%PDF"),
    ],
)
@pytest.mark.slow
def test_a_picture_is_drawn_even_when_everything_ties(tmp_path, command, file, start):
    assert nlspec(*command, "--fiction", SMALLEST, "--plot", tmp_path / file).returncode == 0
    assert (tmp_path / file).read_bytes().startswith(start)


def test_a_picture_needs_a_known_format(tmp_path):
    assert (
        "end its name with .png"
        in nlspec("sweep", "--seeds=99999", "--plot=a.doc", cwd=tmp_path).stderr
    )


@seed(0)
@settings(LAW_SETTINGS, max_examples=60)
@given(fictions(), fictions())
@pytest.mark.slow
def test_no_valid_fiction_crashes_a_command(one, other):
    old, new = Study(checked(one)), Study(checked(other))
    roomy = replace(new.fiction, seed=new.fiction.seed // 2)
    results = [all_tables(new), trace(new, 1), diff(old, new), sweep(Question(roomy), 2, workers=1)]
    sections = [*lesson_sections(new, results[0]).values(), *trace_sections(new, results[1])]
    sections += diff_sections(results[2]) + sweep_sections(results[3])
    assert json.dumps([results, judge_all(new)], allow_nan=False)
    assert render(sections) and render(sections, "markdown")


def test_a_picture_needs_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    done = nlspec("tables", "--plot", "a.png")
    assert done.returncode == 2
    assert "--plot needs matplotlib" in done.stderr
