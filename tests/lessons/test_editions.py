"""`nlspec proofread --write` makes only the changes that are certain."""

import pytest

from nlspec.lessons.claims import CLAIMS
from nlspec.tool.author.proofreading.conclusions import claims_made
from nlspec.tool.author.proofreading.reading import read_lesson

from ..helpers import edit, nlspec, save
from .helpers import (
    PRIMER,
    TEXT,
    as_notebook,
    findings_of,
    five_kinds,
    proofread,
    proofreader,
    real_lessons,
)


def copy_of(folder, text, *flags):
    status, _ = proofread(save(folder / "a.md", text), "--write", folder / "new", *flags)
    assert status == 1
    return (folder / "new/a.md").read_text()


@pytest.mark.parametrize(
    "text",
    [
        "If the copy had a precision of 0.5000, it would be bad.",
        "If the copy had a precision of 0.6372, it would be better.",
        "The copy gets 0.7777 on precision.",
        "Others get a precision of 0.6368.",
        "The baselines differ: 0.3970 and 0.4402, whatever the difference.",
        "On tokens it is close, and the order is A > B > C > D.",
        "| system | token |\n|---|---|\n| B, tuned | 0.9000 |",
    ],
)
def test_a_guess_is_listed_and_left_as_it_was(tmp_path, text):
    assert copy_of(tmp_path, text) == text


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("The copy gets -0.6362 on precision.", "The copy gets 0.6362 on precision."),
        ("A note has 6,61 tokens.", "A note has 6.61 tokens."),
        ("On tokens it is A > B >\n  C > D, then.", "On tokens it is B > A >\n  C > D, then."),
        ("On tokens it is A\n> B > C > D.", "On tokens it is B >\nA > C > D."),
        ("none=0.413  ordinary=0.276", "none=0.413  ordinary=0.267"),
    ],
)
def test_what_has_one_reading_is_mended(tmp_path, wrong, right):
    assert copy_of(tmp_path, wrong) == right


def test_words_for_a_figure_that_changes_are_listed(tmp_path):
    text = (
        "The token baseline is 0.3970: about two fifths.\n\nThe copy has a perfect recall: 1.0000."
    )
    found = findings_of(save(tmp_path / "a.txt", text), "--set=chances.noise=0.9")
    assert [printed for _, printed, expected in found if not expected] == ["two fifths"]


def test_words_in_the_next_sentence_of_the_paragraph_are_listed_too(tmp_path):
    text = "The token baseline is 0.3970. That is two fifths. It was once a half."
    found = findings_of(save(tmp_path / "a.txt", text), "--set=chances.noise=0.9")
    assert [printed for _, printed, expected in found if not expected] == ["two fifths"]


def test_a_broken_claim_has_its_lines(tmp_path):
    path = save(tmp_path / "a.txt", "The copy has 1.0000 on recall.\n\nB leads at the token level.")
    _, report = proofread(path, "--set=thresholds.phrase=0.4")
    lines = {each["claim"]: each["lines"] for each in report["broken_claims"]}
    assert lines["b-leads-tokens"] == [{"file": str(path), "line": 3}]


def test_every_claim_that_can_break_is_found_in_the_real_lessons():
    readings = [proofreader().read(read_lesson(path)) for path in real_lessons()]
    made = [
        {name for each in reading.sentences.items() for name in claims_made(*each)}
        for reading in readings
    ]
    assert made[0] | made[1] == {name for name, claim in CLAIMS.items() if not claim.law}
    assert made[0] & made[1] == {"three-rankings", "four-rankings"}  # each tells of the other


@pytest.mark.parametrize("which", ["notebook", "real"])
@pytest.mark.slow
def test_lessons_go_to_five_kinds_and_back(tmp_path, which):
    lessons = real_lessons() if which == "real" else [save(tmp_path / "a.ipynb", as_notebook())]
    pins, fiction = tmp_path / "pins.toml", five_kinds(tmp_path / "five.toml")
    assert findings_of(*lessons, "--write-pins", pins) == []
    proofread(*lessons, "--pins", pins, "--fiction", fiction, "--write", tmp_path / "five")
    copies = [tmp_path / "five" / path.name for path in lessons]
    assert findings_of(*copies, "--pins", pins, "--fiction", fiction, "--run") == []

    proofread(*copies, "--pins", pins, "--write", tmp_path / "four")
    back = [tmp_path / "four" / path.name for path in lessons]
    assert findings_of(*back, "--pins", pins, "--run") == []
    if which == "real":
        for path, again in zip(lessons, back, strict=True):
            texts = (
                [x.text for x in read_lesson(each).lines if not x.is_code] for each in (path, again)
            )
            assert next(texts) == next(texts)


def test_a_list_that_cannot_be_written_afresh_is_listed_and_so_is_the_crash(tmp_path):
    path = save(tmp_path / "a.txt", TEXT)
    edit(path, ('"illicit use"]\n', '"illicit use"]  # four of them\n'))
    fiction = five_kinds(tmp_path / "five.toml")
    _, report = proofread(path, "--fiction", fiction, "--run", "--write", tmp_path / "new")
    listed = {x["printed"]: x for x in report["findings"] if not x["expected"]}
    assert listed["KINDS"]["about"] == "it has 4 entries, and the fiction 5"
    assert any("stops here" in x["about"] and "new" in x["file"] for x in listed.values())


@pytest.mark.parametrize("phrase", ["kapi'da yok", 'kapi "yok"'])
def test_a_phrase_may_have_quotes(tmp_path, phrase):
    flags = f"--set=noise[1]={phrase}", "--write", tmp_path
    assert all(expected for _, _, expected in findings_of(PRIMER, *flags))
    names = {}
    exec(read_lesson(tmp_path / PRIMER.name).code.partition("OWNER")[0], names)
    assert names["NOISE"][1] == phrase


def test_a_copy_that_was_reworded_is_not_lost(tmp_path):
    copy_of(tmp_path, "A note has 6,61 tokens.")
    save(tmp_path / "new/a.md", "My own words.")
    done = nlspec("proofread", "a.md", "--write=new", cwd=tmp_path)
    assert (tmp_path / "new/a.md.bak").read_text() == "My own words."
    assert "a.md may hold work of yours, so it is kept as" in done.stderr
