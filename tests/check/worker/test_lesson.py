"""`nlspec check --as-lesson`."""

import json

import pytest

from nlspec.tool.check.suite import all_checks
from tests.helpers import check, edited, handed, nlspec, sampled, save
from tests.lessons import PRIMER, TEXT, as_markdown, as_notebook, as_script, line_of

FORMS = {
    "primer.py": as_script,
    "pasted.py": lambda: TEXT,
    "primer.md": as_markdown,
    "primer.ipynb": as_notebook,
}
SELECTOR = "--only=NL63.selector/notes-in-the-published"


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMS)
def test_a_finding_names_the_function_and_its_line_in_any_form_of_file(tmp_path, name):
    text = edited(FORMS[name](), ("(found & wanted)", "(found | wanted)"))
    (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    if name.endswith("ipynb"):
        save(tmp_path / name, text)
    done = check(tmp_path, name, "--as-lesson", "--only=NL60.every-n/repeated-bigram")
    where = done.report["findings"][0]["where"]
    if where["cell"]:
        text = "".join(json.loads(text)["cells"][where["cell"] - 1]["source"])
    assert (where["function"], where["line"]) == ("overlap", line_of(text, "def overlap"))
    place = f"{name}, cell {where['cell']}, line " if where["cell"] else f"{name}:{where['line']}"
    assert f"overlap at {place}" in done.stdout


@pytest.mark.parametrize("name", ["primer.txt", "primer.py", "primer.md", "primer.ipynb"])
def test_without_the_flag_there_is_a_hint(tmp_path, name):
    save(tmp_path / name, FORMS.get(name, lambda: TEXT)())
    done = nlspec("check", name, "--only=NL60", "--quick", cwd=tmp_path)
    assert done.returncode > 0 and "--as-lesson" in done.text


def test_another_fiction_is_not_implemented():
    done = nlspec("check", PRIMER, "--as-lesson", "--only=content_ok", "--allow-partial")
    assert (done.returncode, done.stdout.split()[0]) == (0, "partial:")
    assert "2 passed" in done.stdout and "Write next" not in done.stdout


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (("def p_copy(note):", "def p_copy(note)"), "SyntaxError"),
        (("    return found\n", "    return found)\n"), "SyntaxError"),
        (("SEEN = Counter(", "SEEN = Conter("), "NameError"),
    ],
)
def test_code_that_does_not_load_is_not_taken_for_prose(tmp_path, slip, said):
    text = edited(TEXT, slip)
    done = nlspec("check", save(tmp_path / "a.txt", text), "--as-lesson", SELECTOR)
    assert done.returncode == 2 and said in done.stderr
    assert f"a.txt, line {line_of(text, slip[1])})" in done.stderr


# For each slip in the primer: the operation to check, the edit, and the note to blame.
PRIMER_SLIPS = {
    "threshold-included": ("summarize", ("rate(phrase) > 0.5]", "rate(phrase) >= 0.5]"), "NL63"),
    "reads-the-answer": (
        "summarize",
        ("rate(phrase) > 0.5]", 'phrase in note["summary"]]'),
        "NL63",
    ),
    "own-table": ("score_summaries", ("words[1], words[0]", "words[0], words[1]"), "NL59"),
    "baseline-in-training": (
        "baselines",
        ("KIND for note in HELD_OUT", "KIND for note in TRAIN"),
        "NL70",
    ),
}
# The same for the real lessons, each with its number. An edit is told by the least of its code.
REAL_SLIPS = {
    "multiplier": (1, "random_stream", ("1664525", "1664526"), "NL56"),
    "chance": (1, "corpus", ("< 0.34", "< 0.43"), "NL56"),
    "summary-keeps-borrowed": (1, "corpus", ("(c) == t)}", "(c))}"), "NL57"),
    "last-phrase": (1, "summarize", ('"][0]\n\n\nTALLY', '"][-1]\n\n\nTALLY'), "NL58"),
    "sides-swapped": (1, "overlap", ("len(a), match / len(k)", "len(k), match / len(a)"), "NL59"),
    "unclipped": (1, "overlap", ("remaining.remove(g)", "pass"), "NL60"),
    "any-kind": (1, "content_ok", ("present == {", "present >= {"), "NL62"),
    "learns-from-all": (
        1,
        "summarize",
        ("TALLY = {}\nfor x in TRAIN", "TALLY = {}\nfor x in DATA"),
        "NL63",
    ),
    "split": (1, "corpus", ("1100", "1000"), "NL63"),
    "gold-marks-borrowed": (2, "gold_labels", ('(c) == x["kind"] else', "(c) else"), "NL65"),
    "token-total": (2, "token_accuracy", ("+= len(e)", "+= len(e) + 1"), "NL66"),
    "span-end": (2, "spans", ("(i, j, e[i])", "(i, j + 1, e[i])"), "NL67"),
    "span-recall": (2, "entity_scores", ("+= len(g)", "+= len(p)"), "NL67"),
    "none-votes": (2, "document_accuracy", ("if u != NONE:\n", "if u:\n"), "NL68"),
    "overlap-unclipped": (2, "marked_recall", ("left.remove(w)", "pass"), "NL69"),
    "rarest-label": (2, "baselines", ("max(label_counts", "min(label_counts"), "NL70"),
    "threshold-included": (2, "label_tokens", ("> 0.75 else", ">= 0.75 else"), "NL71"),
    "marks-two-phrases": (2, "label_tokens", ("i == 0", "i <= 1"), "NL72"),
}


def notes_named(folder, text, operation):
    """The note of the finding, or for a generated failure with no name, those of the operation."""
    own = [each for each in all_checks() if each.operation == operation and not each.strict]
    in_a_fiction = [each for each in own if each.name == "notes-in-the-published"]
    chosen = in_a_fiction or [each for each in own if each.kind in ("case", "table")]
    only = "--only=" + ",".join(each.id for each in chosen)
    done = check(folder, save(folder / "lesson.txt", text), "--as-lesson", only)
    assert done.report["verdict"] == "fails", done.text
    finding = done.report["findings"][0]
    return [finding["note"]] if finding["note"] else done.report["look_first"]


@pytest.mark.parametrize("slip", PRIMER_SLIPS)
@pytest.mark.slow
def test_a_slip_in_the_primer_points_to_its_note(tmp_path, slip):
    operation, edit, note = PRIMER_SLIPS[slip]
    assert note in notes_named(tmp_path, edited(TEXT, edit), operation)


@pytest.mark.slow
@pytest.mark.parametrize("slip", sampled(REAL_SLIPS, 3))
def test_a_slip_in_a_real_lesson_points_to_its_note(tmp_path, slip):
    number, operation, edit, note = REAL_SLIPS[slip]
    text = (handed("NLSPEC_LESSONS") / f"lesson-{number}.txt").read_text("utf-8")
    assert note in notes_named(tmp_path, edited(text, edit), operation)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "operations"),
    [
        (1, "overlap content_ok summarize score_summaries"),
        (
            2,
            "gold_labels label_tokens spans token_accuracy entity_scores document_accuracy "
            "marked_recall baselines",
        ),
    ],
)
@pytest.mark.xdist_group("every check")
def test_a_real_lesson_passes_all_that_it_implements(tmp_path, number, operations):
    lesson = handed("NLSPEC_LESSONS") / f"lesson-{number}.txt"
    report = check(tmp_path, lesson, "--as-lesson").report
    judged = {name for name, status in report["operations"].items() if status != "not-implemented"}
    assert judged == {"tokenize", "random_stream", "corpus", *operations.split()}
    assert (report["verdict"], report["findings"]) == ("partial", [])


def test_a_lesson_that_labels_its_notes_late_need_not_run_on_one_note(tmp_path):
    only = "--only=NL65.own-kind/notes-in-the-published"
    assert check(tmp_path, PRIMER, "--as-lesson", only).report["verdict"] == "conforms"
