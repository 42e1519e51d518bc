"""`nlspec check --as-lesson`."""

import json
from contextlib import closing

import pytest

from nlspec.tool.check.checker import Checker
from nlspec.tool.check.implementations.python import PythonProgram
from nlspec.tool.check.options import Options
from nlspec.tool.check.suite import all_checks
from tests.helpers import check, edited, nlspec, sampled, save
from tests.lessons import PRIMER, TEXT, as_markdown, as_script, blocks, real_lessons


def as_notebook():
    cells = [{"cell_type": "code", "source": "%matplotlib inline\n!echo hello", "outputs": []}]
    cells += [{"cell_type": "code" if code else "raw", "source": text} for code, text in blocks()]
    return json.dumps({"cells": cells, "nbformat": 4})


FORMS = {"a.py": as_script, "pasted.py": lambda: TEXT, "a.md": as_markdown, "a.ipynb": as_notebook}
ONE = "--only=NL60.every-n/repeated-bigram"
# Each bug has its operation and its edit. The real lessons' edits quote as little as they can.
PRIMER_BUGS = {
    "threshold-included": ("summarize", ("rate(phrase) > 0.5]", "rate(phrase) >= 0.5]")),
    "reads-the-answer": ("summarize", ("rate(phrase) > 0.5]", 'phrase in note["summary"]]')),
    "own-table": ("score_summaries", ("words[1], words[0]", "words[0], words[1]")),
    "baseline-in-training": ("baselines", ("KIND for note in HELD_OUT", "KIND for note in TRAIN")),
}
REAL_BUGS = {
    "multiplier": (1, "random_stream", ("1664525", "1664526")),
    "chance": (1, "corpus", ("< 0.34", "< 0.43")),
    "summary-keeps-borrowed": (1, "corpus", ("(c) == t)}", "(c))}")),
    "last-phrase": (1, "summarize", ('"][0]\n\n\nTALLY', '"][-1]\n\n\nTALLY')),
    "sides-swapped": (1, "overlap", ("len(a), match / len(k)", "len(k), match / len(a)")),
    "unclipped": (1, "overlap", ("remaining.remove(g)", "pass")),
    "any-kind": (1, "content_ok", ("present == {", "present >= {")),
    "learns-from-all": (
        1,
        "summarize",
        ("TALLY = {}\nfor x in TRAIN", "TALLY = {}\nfor x in DATA"),
    ),
    "split": (1, "corpus", ("1100", "1000")),
    "gold-marks-borrowed": (2, "gold_labels", ('(c) == x["kind"] else', "(c) else")),
    "token-total": (2, "token_accuracy", ("+= len(e)", "+= len(e) + 1")),
    "span-end": (2, "spans", ("(i, j, e[i])", "(i, j + 1, e[i])")),
    "span-recall": (2, "entity_scores", ("+= len(g)", "+= len(p)")),
    "none-votes": (2, "document_accuracy", ("if u != NONE:\n", "if u:\n")),
    "overlap-unclipped": (2, "marked_recall", ("left.remove(w)", "pass")),
    "rarest-label": (2, "baselines", ("max(label_counts", "min(label_counts")),
    "phrase-threshold-included": (2, "label_tokens", ("> 0.75 else", ">= 0.75 else")),
    "marks-two-phrases": (2, "label_tokens", ("i == 0", "i <= 1")),
}


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMS)
def test_a_finding_names_the_function_and_its_line_in_any_form_of_file(tmp_path, name):
    text = edited(FORMS[name](), ("(found & wanted)", "(found | wanted)"))
    (tmp_path / name).write_text(text, "utf-16", newline="\r\n")
    where = check(tmp_path, name, "--as-lesson", ONE).report["findings"][0]["where"]
    if where["cell"]:
        text = json.loads(text)["cells"][where["cell"] - 1]["source"]
    assert (where["function"], where["line"]) == ("overlap", line_of(text, "def overlap"))


@pytest.mark.parametrize("name", ["a.py", "a.md"])
def test_without_the_flag_there_is_a_hint(tmp_path, name):
    done = nlspec("check", save(tmp_path / name, FORMS[name]()), ONE)
    assert done.returncode > 0 and "--as-lesson" in done.text


def test_another_fiction_is_not_implemented_and_labels_may_be_added_late(tmp_path):
    only = "--only=NL65.own-kind/notes-in-the-published,NL65.own-kind/tables-helpdesk"
    report = check(tmp_path, PRIMER, "--as-lesson", only).report
    assert sorted(report["checks"].values()) == ["not-implemented", "pass"]


@pytest.mark.parametrize(
    "typo",
    [
        ("def p_copy(note):", "def p_copy(note)"),
        ("    return found\n", "    return found)\n"),
        ("SEEN = Counter(", "SEEN = Conter("),
    ],
)
def test_code_that_does_not_load_is_not_taken_for_prose(tmp_path, typo):
    text = edited(TEXT, typo)
    done = nlspec("check", save(tmp_path / "a.txt", text), "--as-lesson", ONE)
    assert (done.returncode, f"a.txt, line {line_of(text, typo[1])})" in done.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("bug", [*PRIMER_BUGS, *sampled(REAL_BUGS, 3)])
def test_a_bug_in_a_lesson_fails_its_operation(tmp_path, bug):
    if bug in PRIMER_BUGS:
        text, (operation, edit) = TEXT, PRIMER_BUGS[bug]
    else:
        number, operation, edit = REAL_BUGS[bug]
        text = real_lessons()[number - 1].read_text("utf-8")
    own = [each for each in all_checks() if each.operation == operation and not each.strict]
    chosen = [each for each in own if each.name == "notes-in-the-published"]
    chosen = chosen or [each for each in own if each.kind in ("case", "table")]
    options = Options(
        str(save(tmp_path / "a.txt", edited(text, edit))), as_lesson=True, diagnose=False
    )
    with closing(PythonProgram(options)) as program:
        checker = Checker(options, lambda *_: "", chosen, program)
        assert any(checker.run(each).status == "fail" for each in chosen)


@pytest.mark.slow
@pytest.mark.xdist_group("every check")
@pytest.mark.parametrize(("number", "operations"), [(1, 7), (2, 11)])
def test_a_real_lesson_passes_all_that_it_implements(tmp_path, number, operations):
    report = check(tmp_path, real_lessons()[number - 1], "--as-lesson").report
    implemented = [x for x in report["operations"].values() if x != "not-implemented"]
    assert (report["verdict"], report["findings"], len(implemented)) == ("partial", [], operations)
