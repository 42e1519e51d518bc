"""`nlspec proofread`."""

import json
import re

import pytest

from nlspec.tool.author.proofreading.reading import read_lesson
from nlspec.tool.author.proofreading.spots import format_like
from tests.helpers import edited, nlspec, save

from tests.lessons import (
    PRIMER,
    TEXT,
    as_markdown,
    as_notebook,
    line_of,
    printed_by,
    proofread,
    proofreader,
    real_lessons,
)
from .misprints import WAYS, Lesson

OTHER = ["--seed=77", "--set=thresholds.phrase=0.795", "--set=thresholds.selector=0.8"]


def findings_in(folder, text, name="lesson.txt"):
    reading = proofreader().read(read_lesson(save(folder / name, text)))
    return [(spot.line.number, spot.printed, spot.expected) for spot in reading.findings]


def test_a_finding_reads_as_a_linters(tmp_path):
    save(tmp_path / "a.txt", edited(TEXT, ("only 0.6362", "only 0.6326"), ("1,100", "2,019")))
    done = nlspec("proofread", "a.txt", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout.splitlines()[0].startswith("a.txt:3: 2,019 is for the author to mend")
    line = line_of(TEXT, "only 0.6362")
    assert f"a.txt:{line}: 0.6326 should be 0.6362 (procedures / copy / precision)" in done.stdout


def test_without_the_flag_no_code_is_run(tmp_path):
    path = save(tmp_path / "a.txt", f"{TEXT}\nopen({str(tmp_path / 'ran')!r}, 'w')\n")
    assert proofread(path)[0] == 0 and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [
        ("0.6362 on precision", "0.7777 on precision", "0.6362"),  # another metric's
        ("0.9445 in balanced", "0.7777 in balanced", "0.9445"),  # another procedure's
        ("0.6779, and", "0,6779, and", "0.6779"),
        ("0.5859", "0.585", "0.586"),
        ("3,305", "3,350", "3,305"),
        ("B > A > C > D", "A > B > C > D", "B > A > C > D"),
        ("A > B > C > D", "A > C > B > D", "A > B > C > D"),
        ("0.75. System", "0.57. System", "0.75"),
    ],
)
def test_a_misprint_is_found_with_what_is_right(tmp_path, right, wrong, expected):
    [(line, printed, found)] = findings_in(tmp_path, edited(TEXT, (right, wrong)))
    assert (line, wrong.startswith(printed)) == (line_of(TEXT, right), True)
    assert found == expected


@pytest.mark.parametrize(
    ("sentence", "findings"),
    [
        ("The copy has 0.64 on precision, and the copy has 74% on content.", []),
        ("See lesson 2 on 2-grams, ROUGE-1 and NL60, with n = 2.", []),
        ("The 4 systems use 4 metrics.", []),
        ("| system | token | entity |\n|---|---|---|\n| B | 0.8378 | **0.6036** |", []),
        ("| system | token | entity |\n|---|---|---|\n| B | 0.8378 | 0.6779 |", ["0.6036"]),
        ("Others report 0.5123, on 42 texts.", [None, None]),
        ("It gets 0.63b2.", ["0.6362"]),
        ("The copy gets _0.9999_ on __precision__.", ["0.6362"]),
        ("The selector gets .1234 on precision.", ["0.8948"]),
        ("The copy gets\n0.6326. That is its precision-0.6362 or so.", ["0.6362"]),
        ("A note has a length of\n6.16. That is little.", ["6.61"]),
        ("On tokens the order is B > A >\nC > D.", []),
        ("On tokens the order is B > C > D, and on entities it is A = B > C.", ["A > B > C"]),
        ("| metric | A | B |\n|---|---|---|\n| token | 0.8136 | 0.8136 |", ["0.8378"]),
        ("metric   best  baseline\ntoken  0.8378    0.3790", ["0.3970"]),
        ("| metric | best |\n|---|---|\n| document-level accuracy | `0.9000` |", ["1.0000"]),
        ("| system | token (%) |\n|---|---|\n| B | 83.87 |", ["83.78"]),
        ("| system | seconds | token | ROUGE-L F1 |\n|-|-|-|-|\n| B | 3.1 | 0.8378 | 0.5 |", []),
        ("system   token  time (s)\nB       0.8378       3.1", []),
        ("| system | tokn | entity |\n|---|---|---|\n| B | 0.5 | 0.6036 |", [None]),
        ("| system | token |\n|---|---|\n| B | 0.8378 |\n| mine | 0.5000 |", [None]),
        ("| system | token | entity |\n|-|-|-|\n| B | 0.8378 | n/a |", ["0.6036"]),
        ("| system | token | entity |\n|-|-|-|\n| B | | 0.6036 |", ["0.8378"]),
        ("| system | token | entity |\n|-|-|-|\n| B | 0.6036 |", ["0.8378"]),
        ("| system | token | entity |\n|-|-|-|\n| B | - | ? |", ["0.8378", "0.6036"]),
        ("system   token  entity\nB          n/a  0.6036", ["0.8378"]),
        ("system   token  entity\nB               0.6036", ["0.8378"]),
        ("system   token  entity\nB       0.8378     nan\nA       0.8136  0.6779", ["0.6036"]),
        ("| system | token |\n|-|-|\n| B | 0.8378 (best) |\n| A | about 0.8378 |", ["0.8136"]),
        ("| metric | best | baseline |\n|-|-|-|\n| token | B | 0.3970 |", []),
        ("token ranking: B < A < C < D", [None]),
        ("Version1.5 and O.6362 and 1,2 are no names.", [None, None, None]),
    ],
)
def test_sentences_and_tables_of_other_shapes(tmp_path, sentence, findings):
    assert [expected for _, _, expected in findings_in(tmp_path, sentence)] == findings


@pytest.mark.parametrize("number", [0, 1, 2], ids=["primer", "lesson-1", "lesson-2"])
@pytest.mark.slow
def test_a_misprint_is_found_on_its_line_and_never_made_worse(number, pytestconfig):
    lesson = Lesson(real_lessons()[number - 1] if number else PRIMER, proofreader())
    for turn, way in enumerate(WAYS):
        for spot, document in lesson.misprints(way, 1 if pytestconfig.option.deep else 29 + turn):
            pinned, guessed = (lesson.outcome(spot, document, each) for each in (True, False))
            assert pinned.is_found and pinned.is_mended, (way, spot)
            assert guessed.is_found or way == "another true figure", (way, spot)
            assert not guessed.is_miswritten, (way, spot)


def test_every_number_of_the_real_lessons_is_accounted_for_and_agrees():
    status, report = proofread(*real_lessons(), "--run")
    assert (status, report["findings"], report["output_lines"]) == (0, [], 38)
    lines = [line for path in real_lessons() for line in read_lesson(path).lines]
    numbers = re.findall(r"\d+(?:[.,]\d+)*", " ".join(x.text for x in lines if not x.is_code))
    names = re.findall(r"NL\d|\d-gram|\d filler", " ".join(x.text for x in lines if not x.is_code))
    assert report["numbers"] == {
        "total": len(numbers),
        "agree": len(numbers) - len(names),
        "wrong": 0,
        "listed": 0,
        "no_figure": len(names),
        "not_ours": 0,
    }


@pytest.mark.parametrize("real", [False, True], ids=["primer", "real"])
@pytest.mark.parametrize(
    "changes",
    [
        OTHER,
        ["--set=thresholds.token=0.55", "--set=held_out_size=90", "--set=chances.noise=0.9"],
        [
            "--set=kinds[1].name=absent",
            "--set=kinds.0.phrases.2=sayac temiz",
            "--set=kinds[0].share=0.13",
            "--set=kinds[3].share=0.46",
            "--set=report_word=dendi",
        ],
    ],
    ids=["seed", "sizes", "wording"],
)
@pytest.mark.slow
def test_a_corrected_copy_shows_what_its_own_code_now_prints(tmp_path, real, changes):
    lessons = real_lessons() if real else [PRIMER]
    before = [path.read_bytes() for path in lessons]
    assert proofread(*lessons, *changes, "--write", tmp_path)[0] == 1
    assert [path.read_bytes() for path in lessons] == before
    for path in lessons:
        copy = tmp_path / path.name
        printed, lines = printed_by(copy), copy.read_text("utf-8").splitlines()
        assert printed != printed_by(path)
        assert [line for line in printed if line not in lines] == []
    _, again = proofread(*(tmp_path / path.name for path in lessons), *changes)
    assert [each for each in again["findings"] if each["expected"]] == []


def test_equal_figures_are_told_apart_by_their_words(tmp_path):
    path = save(
        tmp_path / "a.txt",
        "The generator has 0.9320 on content. B has 0.9320 on documents.\n\nIt is 0.9320.",
    )
    change = "--set=thresholds.token=0.95"
    document = json.loads(nlspec("tables", change, "--format=json").stdout)["systems"]["B"][
        "document"
    ]
    _, report = proofread(path, change)
    first, second = report["findings"]
    assert (first["line"], first["expected"]) == (1, f"{document:.4f}")
    assert (second["line"], second["expected"], "ambiguous" in second["about"]) == (3, None, True)
    assert "b-leads-tokens" in [each["claim"] for each in report["broken_claims"]]


def test_what_only_the_author_can_reword_is_listed(tmp_path):
    text = "It keeps all above one half.\nSee muhur izi var.\nA is 0.0743 ahead of B on entities."
    changes = ["thresholds.selector=0.6", "kinds[3].phrases[0]=muhur yok", "thresholds.phrase=0.95"]
    _, report = proofread(save(tmp_path / "a.txt", text), *(f"--set={each}" for each in changes))
    found = [(each["printed"], each["expected"]) for each in report["findings"]]
    assert found == [("one half", None), ("muhur izi var", None), ("0.0743", None)]


@pytest.mark.parametrize(
    ("name", "encoding", "line_end"),
    [
        ("a.txt", "utf-8-sig", "\r\n"),
        ("a.txt", "utf-16", "\r\n"),
        ("a.txt", "utf-16-be", "\r"),
        ("a.txt", "cp1252", "\n"),
        ("a.md", "utf-8", "\n"),
        ("a.ipynb", "utf-8", "\r\n"),
    ],
)
def test_a_copy_keeps_the_files_form(tmp_path, name, encoding, line_end):
    def saved(text):
        return text.replace("Primer", "“Primer”").replace("\n", line_end).encode(encoding)

    text = {"a.md": as_markdown, "a.ipynb": as_notebook}.get(name, lambda: TEXT)()
    text = text.replace("primer", "Primer")
    wrong = edited(text, ("    6.61", "   16.61"), ("0.5859", "0.5858"), ("41000", "4100"))
    (tmp_path / name).write_bytes(saved(wrong))
    _, report = proofread(tmp_path / name, "--write", tmp_path / "new")
    assert report["findings"][0]["line"] == line_of(text, "41000")
    assert (tmp_path / "new" / name).read_bytes() == saved(text)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["a.txt", "--write=."], "this command also uses it"),
        (["a.txt", "other/a.txt", "--write=new"], "this command also uses it"),
        (["a.txt", "--write=a.txt"], "cannot make the folder"),
        (["absent.txt"], "cannot read absent.txt"),
        (["other"], "it is a folder"),
        (["empty.txt"], "there is no figure"),
        (["bad.ipynb"], "not a notebook"),
        (["bad.txt"], "bad.txt, line 2"),
        (["a.txt", "list.txt"], "there is no figure in list.txt"),
        (["huge.txt"], "more than 1 MiB of text"),
        (["huge.ipynb"], "more than 1 MiB of text"),
        (["page.html"], "is HTML, which cannot be proofread"),
        (["page.txt"], "is reStructuredText"),
        (["a.txt", "--run", "--timeout=0"], "--timeout"),
    ],
)
def test_trouble(tmp_path, monkeypatch, arguments, said):
    wrong = edited(TEXT, ("0.5859", "0.5858"))
    files = {"a.txt": wrong, "other/a.txt": wrong, "empty.txt": "", "bad.ipynb": "{}"}
    files |= {"list.txt": "1. eggs\n2. milk", "page.html": "0.6362", "page.txt": ".. code:: python"}
    if arguments[0].startswith("huge"):
        huge = "0.6362\n" * 2**18
        files |= {"huge.txt": huge, "huge.ipynb": notebook("x", **{"text/plain": huge})}
        monkeypatch.delattr("nlspec.tool.core.documents.lines_of")  # it is refused unparsed
    for name, text in (files | {"bad.txt": "Words.\ndef f(:\n    pass"}).items():
        save(tmp_path / name, text)
    done = nlspec("proofread", *arguments, cwd=tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True), done.text
    assert (tmp_path / "a.txt").read_text() == wrong


def test_a_number_is_spelt_as_it_was_printed():
    assert format_like("3,305", 12345) == "12,345" and format_like("+0.4408", 0.5) == "+0.5000"
    assert format_like("0.40", 0.795, None) == "0.795" and format_like("74%", 0.8) == "80%"


def test_the_counts_add_up(tmp_path):
    text = """\
    In 2004, NL60 had 2-grams. The copy has 0.6326 on precision, and 1.0000 on recall.

    | system | token | seconds |
    |---|---|---|
    | B | 0.8378 | 3.5 |
    """
    said = nlspec("proofread", save(tmp_path / "a.md", text)).stdout
    assert (
        "Numbers outside code: 7 (right: 2, in the findings: 2, not figures: 2, in columns that "
        "the spec does not compute: 1)."
    ) in said
    assert "and output: 2 (with a correction: 1, for the author to mend: 1)." in said
    assert "No code was run" in said and "Without --pins" in said


def notebook(source, **data):
    output = {"output_type": "execute_result", "data": data, "metadata": {}}
    return json.dumps({"cells": [{"cell_type": "code", "source": source, "outputs": [output]}]})


def test_a_notebooks_values_are_read_and_corrected_in_each_of_their_forms(tmp_path):
    plain = "   procedure  length  precision\n0  copy         6.61     0.1111"
    html = '<style>td {width: 3px}</style><th>0</th>\n<td width="7">6.61</td><td>0.1111</td>'
    text = notebook("df", **{"text/plain": plain, "text/html": html})
    _, report = proofread(save(tmp_path / "a.ipynb", text), "--write", tmp_path / "new")
    assert [each["expected"] for each in report["findings"]] == ["0.6362"] * 2
    assert (tmp_path / "new/a.ipynb").read_text() == text.replace("0.1111", "0.6362")
    stale = notebook("df", **{"text/plain": plain.replace("0.1111", "0.6362"), "text/html": html})
    assert [printed for _, printed, _ in findings_in(tmp_path, stale, "a.ipynb")] == ["0.1111"]
