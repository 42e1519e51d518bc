"""A figure that could round either way has one spelling in a lesson."""

import pytest

from tests.helpers import save

from tests.lessons import findings_of, proofread

# Of 32 held-out notes, a score in steps of a note has five decimals and may end in 5.
TIED = "--set=held_out_size=32"
LOW, HIGH = "0.4062", "0.4063"  # D's score on documents, which is 13 / 32
SENTENCE = "D gets {} on documents.\n\n"
TABLE = "system  document\nD         {}\n\n"
CODE = "print('system  document')\nprint('D         {}')\n\n"


@pytest.mark.parametrize(("first", "other"), [(LOW, HIGH), (HIGH, LOW)])
def test_either_spelling_is_right_but_not_both(tmp_path, first, other):
    def findings(text, *flags):
        return findings_of(save(tmp_path / "a.txt", text), TIED, *flags)

    assert findings(SENTENCE.format(first) + TABLE.format(first)) == []
    assert findings(SENTENCE.format(other) + TABLE.format(first)) == [(1, other, first)]
    assert findings(SENTENCE.format(first) + SENTENCE.format(other)) == [(3, other, first)]
    stale = SENTENCE.format(other) + CODE.format(first) + TABLE.format(other)
    assert [line for line, _, _ in findings(stale, "--run")] == [1, 7]


@pytest.mark.parametrize("printed", [LOW, HIGH])
def test_a_copy_has_what_the_code_prints_in_its_sentences_too(tmp_path, printed):
    lesson = SENTENCE + CODE.format(printed) + TABLE
    path = save(tmp_path / "a.txt", lesson.format("0.4420", "0.4420"))
    proofread(path, TIED, "--run", "--write", tmp_path / "new")
    assert (tmp_path / "new/a.txt").read_text() == lesson.format(printed, printed)


@pytest.mark.parametrize("written", [LOW, HIGH])
def test_the_findings_spell_a_tie_as_the_copy_does(tmp_path, written):
    code = (
        "build_note = str\nDATA = [build_note(i) for i in range(1600)]\n"
        "TRAIN, HELD_OUT = DATA[:1100], DATA[1100:]\nprint('system  document')\n"
        f"print('D        ', '{written}' if len(HELD_OUT) == 32 else '0.4420')\n\n"
    )
    path = save(tmp_path / "a.txt", SENTENCE.format("0.4420") + code + TABLE.format("0.4420"))
    findings = findings_of(path, TIED, "--run", "--write", tmp_path / "new")
    assert (tmp_path / "new/a.txt").read_text().split()[-1] == written
    assert [expected for _, printed, expected in findings if printed == "0.4420"] == [written] * 2
