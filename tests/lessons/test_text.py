"""`nlspec proofread`."""

import json
import re
from functools import cache

import pytest

from nlspec.tool.author.proofreading.reading import Proofreader, read_lesson
from nlspec.tool.author.proofreading.spots import format_like
from nlspec.tool.core.fictions import published

from ..helpers import edited, handed, nlspec, save
from .helpers import PRIMER, TEXT, as_markdown, as_notebook, line_of, printed_by

OTHER = ["--seed=77", "--set=thresholds.phrase=0.795", "--set=thresholds.selector=0.8"]


@cache
def proofreader():
    return Proofreader(published())


def findings_in(folder, text):
    reading = proofreader().read(read_lesson(save(folder / "lesson.txt", text)))
    return [(spot.line.number, spot.printed, spot.expected) for spot in reading.findings]


def proofread(*arguments):
    done = nlspec("proofread", *arguments, "--format=json")
    return done.returncode, json.loads(done.stdout)


def real_lessons():
    return sorted(handed("NLSPEC_LESSONS").glob("lesson-*.txt"))


def test_a_finding_reads_as_a_linters(tmp_path):
    save(tmp_path / "a.txt", edited(TEXT, ("only 0.6362", "only 0.6326"), ("1,100", "2,019")))
    done = nlspec("proofread", "a.txt", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout.splitlines()[0].startswith("a.txt:3: 2,019 is for the author to mend")
    line = line_of(TEXT, "only 0.6362")
    assert f"a.txt:{line}: 0.6326 should be 0.6362 (procedures / copy / precision)" in done.stdout


def test_no_code_is_run(tmp_path):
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
    ],
)
def test_sentences_and_tables_of_other_shapes(tmp_path, sentence, findings):
    assert [expected for _, _, expected in findings_in(tmp_path, sentence)] == findings


def misprints(path, step):
    """Some of a lesson's numbers, each with the text in which its last digit is off."""
    reading = proofreader().read(read_lesson(path))
    assert reading.findings == []
    numbers = [spot for spot in reading.spots if re.fullmatch(r"[+\d.,]{3,}", spot.printed)]
    in_prose = [spot for spot in numbers if not spot.in_column and not spot.line.is_code]
    text = reading.document.text
    for spot in {*in_prose, *numbers[::step]}:
        at = spot.line.start + spot.end - 1
        yield spot, f"{text[:at]}{(int(text[at]) + 3) % 10}{text[at + 1 :]}"


@pytest.mark.parametrize("number", [0, 1, 2], ids=["primer", "lesson-1", "lesson-2"])
@pytest.mark.slow
def test_one_misprint_gives_a_finding_on_its_line_alone(tmp_path, number, pytestconfig):
    step = 1 if pytestconfig.option.deep else 23
    for spot, text in misprints(real_lessons()[number - 1] if number else PRIMER, step):
        found = [(line, expected) for line, _, expected in findings_in(tmp_path, text)]
        assert found == [(spot.line.number, spot.printed)]


def test_every_figure_of_the_real_lessons_is_placed_and_agrees():
    status, report = proofread(*real_lessons())
    assert (status, report["findings"]) == (0, [])
    for path in real_lessons():
        reading = proofreader().read(read_lesson(path))
        decimals = [
            len(re.findall(r"\d\.\d", line.text))
            for line in reading.document.lines
            if not line.is_code
        ]
        placed = [s for s in reading.spots if "." in s.printed and not s.line.is_code]
        assert len(placed) == sum(decimals)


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
    ],
)
def test_trouble(tmp_path, arguments, said):
    wrong = edited(TEXT, ("0.5859", "0.5858"))
    files = {"a.txt": wrong, "other/a.txt": wrong, "empty.txt": "", "bad.ipynb": "{}"}
    for name, text in (files | {"bad.txt": "Words.\ndef f(:\n    pass"}).items():
        save(tmp_path / name, text)
    done = nlspec("proofread", *arguments, cwd=tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True), done.text
    assert (tmp_path / "a.txt").read_text() == wrong


def test_a_number_is_spelt_as_it_was_printed():
    assert format_like("3,305", 12345) == "12,345" and format_like("+0.4408", 0.5) == "+0.5000"
    assert format_like("0.40", 0.795, exactly=True) == "0.795" and format_like("74%", 0.8) == "80%"
