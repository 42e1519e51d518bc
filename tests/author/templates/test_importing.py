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
from tests.helpers import handed, nlspec, save
from tests.lessons import SMALL, TEXT, as_markdown, five_kinds, real_lessons


def imported(folder, text, *flags, pins=None):
    """Import a lesson. The result has the `.template`, without the claims that open it."""
    (folder / "a.md").write_text(text, "utf-8")
    if pins:
        entries = "".join(f"{json.dumps(key)} = {json.dumps(pins[key])}\n" for key in pins)
        flags = *flags, "--pins", save(folder / "pins.toml", f"format = 1\n[pins]\n{entries}")
    done = nlspec("init", "template", "a.md", *flags, cwd=folder)
    path = folder / "a.md.jinja"
    done.template = path.exists() and re.sub(r"(?m)^{{ claim.*\n", "", path.read_text("utf-8"))
    return done


def test_a_number_is_named_only_if_one_value_is_printed_so(tmp_path):
    text = "0.8136, 1,312, 81.4%, 0.75, B > A > C > D, {0.8136}, 0.9320, 0.0743, 0.12345, 4, NL56"
    done = imported(tmp_path, text)
    assert done.template.split(", ")[:6] == [
        "{{ systems.A.token | fixed(4) }}",
        "{{ held_out.unmarked | thousands }}",
        "{{ systems.A.token | percent(1) }}",
        "{{ fiction.thresholds.phrase | exact(2) }}",
        "{{ system_rankings.token }}",
        '{{ "{" }}{{ systems.A.token | fixed(4) }}}',
    ]
    assert "0.9320{# procedures.generator.content | fixed(4) or " in done.template
    assert "0.0743{# lead(systems.A.entity, systems.B.entity) | fixed(4) or " in done.template
    assert done.template.endswith(", 0.12345, 4, NL56") and "3 numbers left" in done.stdout
    assert nlspec("proofread", "a.md", cwd=tmp_path).returncode == 1


def test_the_claims_that_hold_are_added_and_fail_later(tmp_path):
    imported(tmp_path, "B beats every other system at the token level.\n")
    done = nlspec("proofread", "a.md", "--set=thresholds.phrase=0.40", cwd=tmp_path)
    assert (done.returncode, "the claim b-leads-tokens is false" in done.stdout) == (1, True)
    (tmp_path / "a.md.jinja").unlink()
    imported(tmp_path, "Words.\n", "--set=thresholds.phrase=0.40")
    assert "b-leads-tokens" not in (tmp_path / "a.md.jinja").read_text()


PINNED = {
    "no figure": ("12", '{{ literal("12") }}'),
    "?": ("0.12345", "0.12345"),
    "systems / B / document": ("0.9320", "{{ systems.B.document | fixed(4) }}"),
    "training_labels / meter fault": ("0.111", '{{ training_labels["meter fault"] | fixed(3) }}'),
    "procedures / copy / recall": ("1", "{{ procedures.copy.recall | exact(0) }}"),
    "count / copy's recall below 1": ("0", "{{ procedure_counts.copy.recall_below_one }}"),
    "count / systems": ("4", "{{ systems | length }}"),
    "fiction / noise": ("8", "{{ fiction.noise | length }}"),
    "fiction / shares / 1": ("22%", "{{ fiction.kinds[1].share | percent(0) }}"),
    "fiction / size": ("1,600", "{{ (fiction.train_size + fiction.held_out_size) | thousands }}"),
    "fiction / phrases of a kind": (
        "12",
        "{{ agreed(*fiction.kinds | map(attribute='phrases') | map('length')) }}",
    ),
    "token: B minus baseline": (
        "0.44",
        "{{ lead(systems.B.token, baselines.token.baseline) | fixed(2) }}",
    ),
    "printed_rankings / balanced": (
        "learned selector > first phrase > copy the input > generator procedure",
        "{{ procedure_rankings.balanced | titles }}",
    ),
}


def test_each_kind_of_pin_is_migrated(tmp_path):
    pins = {f"Case {'x' * n} is #.": [name] for n, name in enumerate(PINNED, 1)}
    texts = [
        "".join(f"Case *{'x' * n}*\nis {pair[side]}. " for n, pair in enumerate(PINNED.values(), 1))
        for side in (0, 1)
    ]
    done = imported(tmp_path, texts[0], pins=pins)
    assert (done.template, "1 number left" in done.stdout) == (texts[1], True), done.text


def test_equal_sentences_are_told_apart_by_their_neighbours(tmp_path):
    pins = {
        "Take B. It gets #.": ["systems / B / document"],
        "The generator has …. It gets #.": ["procedures / generator / content"],
    }
    text = "Take B. It gets 0.9320.\n\nThe generator has 3. It gets 0.9320.\n"
    template = imported(tmp_path, text, pins=pins).template
    assert re.findall(r"{{ (\S+)", template) == [
        "systems.B.document",
        "procedures.generator.content",
    ]


def test_a_pin_with_alternatives_requires_them_all_to_agree(tmp_path):
    pins = {"It gets #.": ["systems / B / document or procedures / generator / content"]}
    imported(tmp_path, "It gets 0.9320.", pins=pins)
    assert nlspec("proofread", "a.md", cwd=tmp_path).returncode == 0
    done = nlspec("render", "a.md.jinja", "--set=thresholds.token=0.9", cwd=tmp_path)
    assert (done.returncode, "are the same number" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (["systems / A / token"], "a.md:2: 0.8378 is pinned to systems / A / token, which is 0.81"),
        (["systems / B / token or systems / A / token"], "which is 0.81"),
        (["systems / B / tokens"], "Did you mean systems / B / token?"),
        ([], "give one name in quotes for each #"),
    ],
)
def test_a_pin_that_the_lesson_contradicts_is_an_error(tmp_path, names, said):
    done = imported(tmp_path, "One.\nSystem A gets 0.8378.", pins={"System A gets #.": names})
    assert (done.returncode, done.template, said in done.stderr) == (2, False, True), done.text


MARKDOWN = """\
---
jupyter:
  jupytext_version: 1.16.1
---

# A heading {#anchor}

```python
%matplotlib inline
x = f"{{{6 * 7}}}"
print("x =", 40 + 2)
```

```
x = 42
```

1. A step:

   ```python
   print("never shown")
   ```

   ```python
   print(x)
   ```

   ```text
   {42}
   ```
"""


def test_code_and_output_are_found_in_markdown(tmp_path):
    done = imported(tmp_path, MARKDOWN, *SMALL)
    assert "0 numbers left" in done.stdout, done.text
    assert "%matplotlib inline\n{% call code() %}\n" in done.template
    assert "```\n{{ output() }}\n```" in done.template
    assert "```text\n{{ output() | indent(3, true) }}\n" in done.template
    assert done.template.count("not_found_in_the_lesson") == 1


@pytest.mark.parametrize("text", [TEXT, as_markdown()], ids=["text", "markdown"])
def test_the_primers_three_outputs_are_found(tmp_path, text):
    assert imported(tmp_path, text).template.count("{{ output() }}") == 3


PIECES = ["{", "}", "%", "#", "-", "\n", " ", "x", "20", "0.5", "\n\n", "{% raw %}", "A > B > C"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_prose_renders_as_it_was(tmp_path_factory, text):
    fiction = read_fiction(PUBLISHED, changes=["train_size=4", "held_out_size=2"])
    path, options = tmp_path_factory.getbasetemp() / "a.txt", Options("a", fiction=fiction)
    path.write_text(text)
    importer = Importer(path, options, {})
    importer.figures, importer.leads = {"": "fiction.thresholds.selector"}, {}
    assert Rendering(path, options, importer.template()).text == text


def test_nothing_is_overwritten_and_failing_code_is_reported_in_the_lesson(tmp_path):
    done = imported(tmp_path, "Words.\n\nprint(absent)\n", *SMALL)
    assert (done.returncode, done.template, "(a.md, line 3)" in done.stderr) == (2, False, True)
    save(tmp_path / "a.md.jinja", "mine")
    done = imported(tmp_path, "Words.", *SMALL)
    assert (done.returncode, done.template) == (2, "mine")


def test_a_template_that_would_not_render_to_the_lesson_is_not_written(tmp_path):
    text = "import os\nprint(os.path.exists('seen'))\nopen('seen', 'w')\n\nFalse\n"
    done = imported(tmp_path, text, *SMALL)
    assert (done.returncode, done.template, "a.md:5: " in done.stderr) == (2, False, True)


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

    done = nlspec("render", template, "--fiction", five_kinds(tmp_path / "five.toml"))
    assert (done.returncode, "a constant may be stale: corpus" in done.stdout) == (1, True)
