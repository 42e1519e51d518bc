"""Writing a file loses nothing."""

import pytest

from nlspec.tool.core import drawing
from nlspec.tool.core.writing import LEDGER, write
from tests.helpers import (
    CHECK,
    nlspec,
    on_linux,
    run,
    save,
)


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
def test_someone_elses_file_of_the_same_suffix_is_backed_up_and_our_own_is_not(
    tmp_path, flag, file
):
    save(tmp_path / file, "mine")
    save(tmp_path / f"{file}.bak", "older")
    first, second = (nlspec(*CHECK.split()[1:], flag, f"--seed={n}", cwd=tmp_path) for n in (1, 2))
    assert (first.returncode, second.stderr) == (0, "")
    assert f"is kept as {tmp_path / file}.bak1" in first.stderr
    assert sorted(path.read_text() for path in tmp_path.glob("*.bak*")) == ["mine", "older"]


@pytest.mark.parametrize(
    ("flag", "file"),
    [
        ("--csv=a.csv", "a.csv"),
        ("--json=a.json", "a.json"),
        ("--json=a.out", "a.out"),
        ("--junit-xml=a.xml", "a.xml"),
        ("--reports=.", "nlref.txt"),
    ],
)
def test_a_report_that_was_edited_at_its_end_is_backed_up(tmp_path, flag, file):
    nlspec(*CHECK.split()[1:], flag, cwd=tmp_path)
    edited = (tmp_path / file).read_bytes() + b"Well done."
    (tmp_path / file).write_bytes(edited)
    assert nlspec(*CHECK.split()[1:], flag, cwd=tmp_path).returncode == 0
    assert (tmp_path / f"{file}.bak").read_bytes() == edited


@pytest.mark.parametrize("damage", ["", "[1]", "null", "{"])
def test_a_damaged_ledger_only_causes_a_backup(tmp_path, damage):
    kind = ".txt"
    write(tmp_path / "a.txt", "first", kind)
    save(tmp_path / LEDGER, damage)
    write(tmp_path / "a.txt", "second", kind)
    assert [(tmp_path / name).read_text() for name in ("a.txt.bak", "a.txt")] == ["first", "second"]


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
    assert "format 3" in (tmp_path / "k").read_text()
