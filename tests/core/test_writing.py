"""Writing a file loses nothing."""

import pytest

from nlspec.tool.core import drawing
from nlspec.tool.core.writing import LEDGER, write
from tests.helpers import CHECK, heavy_imports, nlspec, on_linux, run, save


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


@pytest.mark.parametrize("report", ["a.json", "a.out"])
def test_our_own_report_is_replaced_and_an_edited_one_is_backed_up(tmp_path, report):
    paths = [save(tmp_path / name, "") for name in (report, "a.xml", "a.csv", "nlref.txt")]
    older = [save(tmp_path / f"{path.name}.bak", "older") for path in paths]
    flags = f"--json={report}", "--junit-xml=a.xml", "--csv=a.csv", "--reports=."
    command = *CHECK.split()[1:], *flags
    for seed in (1, 2):
        assert nlspec(*command, f"--seed={seed}", cwd=tmp_path).stderr == ""
        assert f'"seed": {seed}' in paths[0].read_text()
    edited = {path: path.read_bytes() + b"Well done." for path in paths}
    for path, content in edited.items():
        path.write_bytes(content)
    done = nlspec(*command, cwd=tmp_path)
    assert done.returncode == 0 and {path.read_text() for path in older} == {"older"}
    for path, content in edited.items():
        assert f"is kept as {path}.bak1" in done.stderr
        assert (tmp_path / f"{path.name}.bak1").read_bytes() == content


def test_someone_elses_file_of_the_same_suffix_is_backed_up(tmp_path):
    names = "package.json", "pom.xml", "grades.csv", "nlref.txt", "nlref.json"
    for name in names:
        save(tmp_path / name, "mine")
    flags = "--json=package.json", "--junit-xml=pom.xml", "--csv=grades.csv", "--reports=."
    assert nlspec(*CHECK.split()[1:], *flags, cwd=tmp_path).returncode == 0
    assert {(tmp_path / f"{name}.bak").read_text() for name in names} == {"mine"}


@pytest.mark.parametrize("damage", ["", "[1]", "null", "{"])
def test_a_damaged_ledger_only_causes_a_backup(tmp_path, damage):
    write(tmp_path / "a.txt", "first", ".txt")
    save(tmp_path / LEDGER, damage)
    write(tmp_path / "a.txt", "second", ".txt")
    assert [(tmp_path / name).read_text() for name in ("a.txt.bak", "a.txt")] == ["first", "second"]


@heavy_imports
@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_picture_is_backed_up_only_if_we_did_not_draw_it(tmp_path, suffix):
    path = save(tmp_path / f"a{suffix}", "%PDF PNG <svg")
    for width in (1, 2):
        drawing.save(drawing.new_figure(width, 1), path)
    assert [each.read_text() for each in tmp_path.glob("*.bak*")] == ["%PDF PNG <svg"]


@on_linux
def test_a_stream_is_written_to_as_it_is_and_a_closed_pipe_loses_no_file(tmp_path):
    log = save(tmp_path / "log", "earlier\n")
    commands = f"{CHECK} --json /dev/stdout >>log; {CHECK} --write-known k | true"
    run("sh", "-c", commands, cwd=tmp_path)
    assert log.read_text().startswith('earlier\n{\n "format": 1')
    assert "format 3" in (tmp_path / "k").read_text()
