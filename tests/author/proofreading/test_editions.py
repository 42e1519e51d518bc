"""`nlspec proofread --write` makes only the changes that are certain."""

import json
import re
import shutil
from pathlib import Path

import pytest

from nlspec.lessons.claims import CLAIMS
from nlspec.tool.author.proofreading.reading import read_lesson
from nlspec.tool.author.proofreading.rewording import claims_made
from nlspec.tool.core.fictions import published
from tests.helpers import edit, edited, fiction_with, nlspec, save

from tests.lessons import (
    PRIMER,
    TEXT,
    as_notebook,
    findings_of,
    five_kinds,
    line_of,
    printed_by,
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


@pytest.mark.parametrize(
    ("text", "change", "listed"),
    [
        ("The summary has 3.99 tokens, or three fifths of a note.", "seed=1", []),
        (
            "The summary has 3.99 tokens, or three fifths of a note.",
            "chances.second_phrase=1",
            ["three fifths"],
        ),
        ("C is in third place, with 0.7619 on tokens.", "held_out_size=499", []),
        ("C is in third place, with 0.7619 on tokens.", "chances.second_phrase=0", ["third place"]),
    ],
)
def test_words_are_not_listed_if_they_are_known_to_be_true_still(tmp_path, text, change, listed):
    status, report = proofread(save(tmp_path / "a.txt", text), f"--set={change}")
    assert (status, [each["printed"] for each in report["findings"] if each["doubt"]]) == (
        1,
        listed,
    )


def test_a_label_that_is_no_longer_the_commonest_is_listed(tmp_path):
    text = "The token baseline is 0.3970.\n\nThe most frequent label is none.\n\nNone is rare."
    changes = "--set=chances.noise=0.1", "--set=chances.line_marker=0.1"
    _, report = proofread(save(tmp_path / "a.txt", text), *changes)
    [listed] = [each for each in report["findings"] if not each["expected"]]
    assert (listed["line"], listed["about"]) == (3, "the commonest label is now 'ordinary'")
    assert "commonest label is now 'ordinary', and was 'none'" in nlspec("diff", *changes).stdout
    assert len(findings_of(tmp_path / "a.txt", "--set=chances.noise=0.7")) == 1


def test_a_new_filler_word_that_summaries_have_is_listed_until_the_lesson_has_it(tmp_path):
    filler, change = published().filler, "--set=filler[3]=Temiz"
    notes = proofreader().study.held_out
    count = sum("temiz" in note["summary"].replace(",", "").split() for note in notes)
    said = f"the filler word 'Temiz' stands in {count} of the held-out summaries"
    path = save(tmp_path / "a.txt", f'FILLER = "{" ".join(filler)}".split()\nprint(FILLER)\n')
    _, report = proofread(path, change, "--write", tmp_path / "new")
    [listed] = [each for each in report["findings"] if not each["expected"]]
    assert count and listed["line"] == 1 and listed["about"].startswith(said)
    assert said in nlspec("diff", change).stdout
    assert findings_of(tmp_path / "new/a.txt", change) == []
    assert all(expected for _, _, expected in findings_of(path, "--set=filler[3]=other"))


def test_a_sample_note_that_lost_its_point_is_listed_with_one_that_has_it(tmp_path):
    path = save(tmp_path / "a.txt", edited(TEXT, ("in (3,)", "in (25,)")))
    proofread(path, "--write", tmp_path / "old")
    path, flags = tmp_path / "old/a.txt", ("--seed=9000", "--write", tmp_path / "new")
    [about] = [x["about"] for x in proofread(path, *flags)[1]["findings"] if not x["expected"]]
    assert "sample note 25 no longer shows a borrowed record" in about
    assert about.partition(". ")[0] in nlspec("diff", "--set=seed=9000").stdout
    number = re.search(r"note (\d+) would do", about)[1]
    edit(path, ("in (25,)", f"in ({number},)"))
    assert all(expected for _, _, expected in findings_of(path, *flags))
    note = json.loads(nlspec("trace", number, "--seed=9000", "--format=json").stdout)["note"]
    assert len({published().kind_of.get(phrase) for phrase in note["phrases"]} - {None}) == 2


def pick_as_told(path, finding):
    """Follow the cure for unequal lists of phrases."""
    lines = path.read_text("utf-8").splitlines()
    for number, code in re.findall(r"on line (\d+), pick with `(.*?)`", finding["about"]):
        lines[int(number) - 1] = re.sub(r"PHRASES.*12\)\]", code, lines[int(number) - 1])
    path.write_text("\n".join(lines), "utf-8")


def test_unequal_lists_of_phrases_get_one_finding_whose_cure_works(tmp_path):
    fiction = fiction_with(tmp_path / "f.toml", ('"kapak temiz", ', ""))
    path = save(tmp_path / "a.txt", TEXT)
    flags = "--fiction", fiction, "--run", "--write", tmp_path / "new"

    def left_to_mend():
        return [x for x in proofread(path, *flags)[1]["findings"] if not x["certain"]]

    [finding] = left_to_mend()
    assert "unequal numbers of phrases (11, 12, 12, 12)" in finding["about"]
    assert finding["line"] == line_of(TEXT, "* 12")
    pick_as_told(path, finding)
    assert left_to_mend() == []
    assert findings_of(tmp_path / "new/a.txt", "--fiction", fiction, "--run") == []


@pytest.mark.slow
def test_a_real_lesson_has_one_spelling_of_a_tie_in_its_new_edition(tmp_path):
    path, pins = Path(shutil.copy(real_lessons()[0], tmp_path)), tmp_path / "pins.toml"
    proofread(path, "--write-pins", pins)
    flags = "--pins", pins, "--fiction", Path(__file__).with_name("bikes.toml")
    [finding] = [x for x in proofread(path, *flags)[1]["findings"] if "unequal" in x["about"]]
    pick_as_told(path, finding)
    proofread(path, *flags, "--run", "--write", tmp_path / "new")
    copy = tmp_path / "new" / path.name
    [printed] = set(re.findall(r"0\.722[78]", "\n".join(printed_by(copy))))
    assert re.findall(r"0\.722[78]", copy.read_text("utf-8")) == [printed, printed]


@pytest.mark.parametrize(
    ("flags", "status", "broken"),
    [([], 0, True), (["--retracted="], 1, True), (["--retracted=b-leads-tokens"], 0, False)],
)
def test_a_list_of_retracted_claims_must_have_all_that_broke(tmp_path, flags, status, broken):
    path = save(tmp_path / "a.txt", "The copy has 1.0000 on recall. B leads at the token level.")
    done = nlspec("proofread", path, "--set=thresholds.phrase=0.4", *flags)
    assert (done.returncode, "give --retracted b-leads-tokens" in done.stdout) == (status, broken)


def test_a_pinned_figure_tells_whose_claim_a_sentence_makes(tmp_path):
    path, pins = tmp_path / "a.txt", tmp_path / "pins.toml"
    proofread(
        save(path, "It leads with 0.8378.\n\nAnother leads with 0.6779."), "--write-pins", pins
    )
    _, report = proofread(path, "--pins", pins, "--set=thresholds.phrase=0.4")
    lines = {x["claim"]: [place["line"] for place in x["lines"]] for x in report["broken_claims"]}
    assert lines["b-leads-tokens"] == [1]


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


@pytest.mark.parametrize("flags", [[], ["--set=thresholds.phrase=0.4"]])
def test_output_that_the_copy_renews_is_not_left_for_the_author(tmp_path, flags):
    text = edited(TEXT, ("in (3,)", "in (4,)")) + "\nprint('ready')\n\nOutput:\n\nsteady\n"
    path = save(tmp_path / "a.txt", text)
    status, report = proofread(path, "--run", "--write", tmp_path / "new", *flags)
    assert "steady" not in (tmp_path / "new/a.txt").read_text("utf-8")
    printed = [x for x in report["findings"] if x["about"] == "what the code prints"]
    assert (status, [(x["printed"], x["certain"]) for x in printed]) == (1, [("steady", True)])


def test_what_is_left_for_the_author_comes_last_under_a_heading(tmp_path):
    path = save(tmp_path / "a.txt", "It is 0.1234.\n\nThe copy's precision is 0.6326.\n")
    lines = nlspec("proofread", path, "--write", tmp_path / "new").stdout.splitlines()
    assert ":3: 0.6326 should be" in lines[0]
    assert lines[1] == "The copies have those corrections. What follows is left for the author."
    assert ":1: 0.1234 is for the author" in lines[2]


def test_a_copy_that_was_reworded_is_not_lost(tmp_path):
    copy_of(tmp_path, "A note has 6,61 tokens.")
    save(tmp_path / "new/a.md", "My own words.")
    done = nlspec("proofread", "a.md", "--write=new", cwd=tmp_path)
    assert (tmp_path / "new/a.md.bak").read_text() == "My own words."
    assert "a.md may hold work of yours, so it is kept as" in done.stderr
