"""`nlspec init template`, with and without pins."""

import json
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlspec.tool.author.templates.importing import Importer
from nlspec.tool.author.templates.rendering import Rendering
from nlspec.tool.check.options import Options
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED
from tests.helpers import ROOT, handed, nlspec, save
from tests.lessons import SMALL, five_kinds, real_lessons

SAMPLES = ROOT / "tests/samples"
PIECES = ["{", "}", "%", "#", "-", "\n", " ", "x", "20", "0.5", "\n\n", "{% raw %}", "A > B > C"]


def imported(folder, text, *flags):
    """Import a lesson. The result has the `.template`, without the claims that open it."""
    (folder / "a.md").write_text(text, "utf-8")
    done = nlspec("init", "template", "a.md", *flags, cwd=folder)
    path = folder / "a.md.jinja"
    done.template = path.exists() and re.sub(r"(?m)^{{ claim.*\n", "", path.read_text("utf-8"))
    return done


def test_numbers_pins_code_and_output_are_found_and_then_guarded(tmp_path, file_regression):
    text = (SAMPLES / "lesson.md").read_text("utf-8")
    done = imported(tmp_path, text, "--pins", SAMPLES / "pins.toml")
    file_regression.check(done.stdout + done.template, "utf-8")
    changes = "--set=thresholds.phrase=0.40", "--set=thresholds.token=0.9"
    problems = nlspec("proofread", "a.md", *changes, cwd=tmp_path).stdout
    assert "the claim b-leads-tokens is false" in problems and "the same number" in problems


def test_a_claim_that_does_not_hold_is_not_added(tmp_path):
    done = imported(tmp_path, "Words.\n", "--set=thresholds.phrase=0.40")
    assert "the same --fiction, --set and --seed" in done.stdout
    assert "b-leads-tokens" not in (tmp_path / "a.md.jinja").read_text()


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (["count / systems or seed"], "a.md:2: 4 is pinned to seed, which does not exist"),
        (["count / systems or held_out / notes"], "held_out / notes, which is 20"),
        ([], "give one name in quotes for each #"),
    ],
)
def test_a_pin_that_the_lesson_contradicts_is_an_error(tmp_path, names, said):
    pins = save(tmp_path / "pins.toml", f'format = 1\npins."It is #." = {json.dumps(names)}')
    done = imported(tmp_path, "One.\nIt is 4.", "--pins", pins, *SMALL)
    assert (done.returncode, done.template, said in done.stderr) == (2, False, True), done.text


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_prose_renders_as_it_was(tmp_path_factory, text):
    fiction = read_fiction(PUBLISHED, changes=["train_size=4", "held_out_size=2"])
    path, options = tmp_path_factory.getbasetemp() / "a.txt", Options("a", fiction=fiction)
    path.write_text(text)
    importer = Importer(path, options, {})
    importer.values, importer.leads = {"": "fiction.thresholds.selector"}, {}
    assert Rendering(path, options, importer.template(), importer.script.study).text == text


def test_no_wrong_template_is_written_and_none_is_overwritten(tmp_path):
    varying = "import os\nprint(os.path.exists('seen'))\nopen('seen', 'w')\n\nFalse\n"
    for text, said in (("Words.\n\nprint(absent)\n", "(a.md, line 3)"), (varying, "a.md:5: ")):
        done = imported(tmp_path, text, *SMALL)
        assert (done.returncode, done.template, said in done.stderr) == (2, False, True)
    save(tmp_path / "a.md.jinja", "mine")
    done = imported(tmp_path, "Words.", *SMALL)
    assert (done.returncode, done.template) == (2, "mine")


@pytest.mark.slow
@pytest.mark.parametrize("number", [0, 1])
def test_a_real_lesson_imports_with_its_released_pins_and_no_edit(tmp_path, number):
    original = real_lessons()[number]
    lesson, template = tmp_path / original.name, tmp_path / f"{original.name}.jinja"
    shutil.copy(original, lesson)
    pins = handed("NLSPEC_RELEASED") / "pins.toml"
    assert "0 numbers left" in nlspec("init", "template", lesson, "--pins", pins).stdout
    assert template.read_text("utf-8").count("{{ output() }}") == 3
    assert nlspec("proofread", lesson).returncode == 0
    lesson.unlink()
    assert nlspec("render", template).returncode == 0
    assert lesson.read_bytes() == original.read_bytes()
    done = nlspec("render", template, "--fiction", five_kinds(tmp_path / "five.toml"), *SMALL)
    assert (done.returncode, "a constant may be stale: corpus" in done.stdout) == (1, True)
