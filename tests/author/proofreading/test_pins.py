"""Pins: which figure each number of a sentence is."""

import textwrap
import tomllib

import pytest

from tests.helpers import edit, edited, nlspec, save

from tests.lessons import findings_of, proofread

FIRST = "Of the two, one has 0.6362 on precision. On tokens, the order is B > A > C > D."
SECOND = "The generator has 0.9320 on content, as was shown in 2004."
LESSON = f"{FIRST}\n\n{SECOND}\n"


@pytest.fixture
def pins(tmp_path):
    path = tmp_path / "pins.toml"
    assert findings_of(save(tmp_path / "a.txt", LESSON), "--write-pins", path) == [
        (3, "2004", None)
    ]
    edit(path, ('    "?",', '    "no figure",  # a year'))
    return path


def test_the_file(pins):
    assert tomllib.loads(pins.read_text()) == {
        "format": 1,
        "pins": {
            "Of the two, one has # on precision.": ["procedures / copy / precision"],
            "On tokens, the order is #.": ["printed_rankings / token"],
            "The generator has # on content, as was shown in #.": [
                "procedures / generator / content",
                "no figure",
            ],
        },
    }


@pytest.mark.parametrize(
    "text",
    [
        f"{SECOND}\n\nNew words.\n\n{FIRST}",
        textwrap.fill(FIRST, 12) + "\n\n- " + textwrap.fill(SECOND, 18, subsequent_indent="  "),
        edited(LESSON, ("0.6362", "**0.6362**"), ("generator", "_generator_")),
    ],
)
def test_a_pin_survives_a_new_name_and_a_new_layout(pins, text):
    status, report = proofread(save(pins.with_name("b.md"), text), "--pins", pins)
    assert (status, report["numbers"]["no_figure"], report["unpinned"]) == (0, 1, 0)


def test_another_true_figure_is_found_and_mended_only_with_pins(pins):
    path = save(pins.with_name("b.txt"), edited(LESSON, ("0.6362", "0.8948"), ("in 2004", "in #")))
    assert findings_of(path) == []
    save(path, edited(LESSON, ("0.6362", "0.8948")))
    folder = pins.with_name("new")
    assert findings_of(path, "--pins", pins, "--write", folder) == [(1, "0.8948", "0.6362")]
    assert (folder / "b.txt").read_text() == LESSON


def test_a_reworded_sentence_is_listed_until_it_is_pinned_again(pins):
    path = save(pins.with_name("b.txt"), edited(FIRST, ("one has", "the copy has")))
    assert findings_of(path, "--pins", pins) == [(1, "0.6362", None)]
    edit(pins, ("generator / content", "B / document"), ("procedures / B", "systems / B"))
    before = pins.read_text()
    assert findings_of(path, pins.with_name("a.txt"), "--write-pins", pins) == []
    assert pins.read_text().startswith(before) and "the copy has # on" in pins.read_text()


@pytest.mark.parametrize(
    "change",
    [
        ("B > A > C > D", "B < A < C < D"),
        ("B > A > C > D", "B ≥ A ≥ C ≥ D"),
        ("0.6362", "n/a"),
        ("0.6362", "Table 3"),
        (" 0.6362", ""),
    ],
)
def test_a_pinned_figure_that_cannot_be_read_is_a_finding(pins, change):
    path = save(pins.with_name("b.txt"), edited(LESSON, change))
    for flag in ("--pins", "--write-pins"):
        [finding] = proofread(path, flag, pins)[1]["findings"]
        assert finding["line"] == 1 and "it is pinned to pr" in finding["about"]


def test_a_pin_whose_sentence_is_gone_is_no_finding(pins):
    text = f"Of the two, one has a good deal more to offer on precision. {SECOND}"
    assert findings_of(save(pins.with_name("b.txt"), text), "--pins", pins) == []


def test_a_file_that_has_every_sentence_is_not_written_again(pins):
    saved = pins.read_text().replace("\n", "\r\n").encode("utf-8-sig")
    pins.write_bytes(saved)
    done = nlspec("proofread", pins.with_name("a.txt"), "--write-pins", pins)
    assert ("has every sentence" in done.stderr, pins.read_bytes()) == (True, saved)
    edit(pins, ('"printed_rankings / token"', '"?"'))
    done = nlspec("proofread", pins.with_name("a.txt"), "--write-pins", pins)
    assert "filled 1 open pin" in done.stderr


def test_a_wrong_number_is_not_pinned_until_it_is_right(tmp_path):
    pins, path = tmp_path / "pins.toml", tmp_path / "a.txt"
    for printed, name in (("0.6326", '"?"'), ("0.6362", '"procedures / copy / precision"')):
        proofread(save(path, f"The copy has {printed} on precision."), "--write-pins", pins)
        assert f"    {name},\n" in pins.read_text()


def test_equal_figures_stay_open_to_both_readings(tmp_path):
    pins, path = tmp_path / "pins.toml", save(tmp_path / "a.txt", "It is 0.9320.")
    assert findings_of(path, "--write-pins", pins) == []
    _, report = proofread(path, "--pins", pins, "--set=thresholds.token=0.95")
    [finding] = report["findings"]
    assert finding["expected"] is None and "Choose one in its pin" in finding["about"]


def test_equal_sentences_are_told_apart_by_their_neighbours(tmp_path):
    one, other = "Take the copy. Its precision is {}.", "Take the selector. Its precision is {}."
    pins, path = tmp_path / "pins.toml", tmp_path / "a.txt"
    proofread(save(path, f"{one}\n\n{other}".format(0.6362, 0.8948)), "--write-pins", pins)
    save(path, f"{other}\n\n{one}".format(0.6362, 0.6362))
    assert findings_of(path, "--pins", pins) == [(1, "0.6362", "0.8948")]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (("format = 1", "format = 2"), "format 2, and this nlspec reads 1. Upgrade"),
        (("format = 1", 'format = "1"'), "Write `format = 1`, with no quotes"),
        (("[pins]", "[tool]"), "is no file of pins"),
        (("[pins]", "[pins"), "cannot read the pins"),
        (("copy / precision", "copy / precison"), "Did you mean procedures / copy / precision?"),
        (('    "no figure",', ""), "one name in quotes for each #"),
    ],
)
def test_a_file_that_is_amiss_is_refused_and_left_as_it_is(pins, change, said):
    edit(pins, change)
    before = pins.read_text()
    for flag in ("--pins", "--write-pins"):
        done = nlspec("proofread", pins.with_name("a.txt"), flag, pins)
        assert (done.returncode, said in done.stderr, pins.read_text()) == (2, True, before)


def test_the_pytest_front_ends_take_pins(repo, pins):
    repo.save("pins.toml", pins.read_text())
    repo.save("a.txt", edited(LESSON, ("0.6362", "0.8948")) + "\nprint('it is')\n\nit was\n")
    test = """\
    from nlspec.testing import parametrize_with_lessons

    @parametrize_with_lessons("a.txt", pins="pins.toml")
    def test_lesson(check):
        check()
    """
    by_plugin = repo.plugin("--lesson=a.txt", "--pins=pins.toml")
    repo.save("test_it.py", test)
    for done in (by_plugin, repo.pytest()):
        assert "a.txt:1: 0.8948 should be 0.6362" in done.text and "2 failed" in done.text
        assert "a.txt:5: print('it is') is for the author" in done.text
