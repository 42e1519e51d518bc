"""`--own-tokens` compares with the reference, which is given the implementation's tokenizer."""

import sys

import pytest

from nlspec.tool.check.suite import all_checks, select
from tests.helpers import check, edited, nlspec, save

from .helpers import checked

COUNTING = """\
import re
from collections import Counter
def tokenize(text):
    return re.findall(r"\\w+", text.lower())
def overlap(candidate, reference, n):
    found, wanted = (
        Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))
        for words in (tokenize(candidate), tokenize(reference))
    )
    hits = (found & wanted).total()
    return {"precision": hits / (found.total() or 1), "recall": hits / (wanted.total() or 1)}
"""
# The reference, with another tokenizer throughout.
WHOLE = """\
import re, nlref
from nlref import *
def tokenize(text):
    return {}
for module in (nlref.text, nlref.learning, nlref.metrics, nlref.summaries, nlref.systems):
    module.tokenize = tokenize
"""
TWINS = "NL60.smaller-count/near-twins"
SOME = f"NL59.punctuation-stays,{TWINS},NL60.every-n"


def own(folder, source, *flags):
    save(folder / "mine.py", source)
    return check(folder, "mine.py", "--own-tokens", *flags)


def test_other_tokens_conform_with_the_flag_alone_and_tokenize_is_not_tested():
    report = checked(COUNTING, SOME, own_tokens=True)
    assert (report.exit_status, report.operations["tokenize"]) == (0, "not-run")
    assert report.data()["own_tokens"] and "; with its own tokens)" in report.text
    assert checked(COUNTING, SOME).operations["overlap"] == "fail"


@pytest.mark.slow
def test_every_operation_that_is_built_on_tokens_uses_them(tmp_path):
    source = WHOLE.format("re.findall(r'\\w+', text.casefold())")
    built_on_tokens = ["score_summaries,gold_labels,label_tokens,baselines"]
    checks = select(all_checks(), built_on_tokens, strict=False)
    only = [
        x.id
        for x in checks
        if x.kind in ("case", "law") or x.name in ("near-twins", "tables-helpdesk")
    ]
    done = own(tmp_path, source, f"--only={','.join(only)}")
    assert done.report["verdict"] == "conforms", done.text


def test_a_call_that_the_reference_cannot_answer_on_those_tokens_is_no_pass(tmp_path):
    """If a comma is a token, a note's text has more tokens than its phrases have labels."""
    checks = select(all_checks(), ["NL72.b-marks-words"], strict=False)
    only = ",".join(x.id for x in checks if x.kind == "case" or x.name == "near-twins")
    done = own(tmp_path, WHOLE.format("text.replace(',', ' , ').split()"), f"--only={only}")
    assert (done.returncode, done.report["verdict"]) == (1, "partial")
    assert "): the reference has no answer on the implementation's" in done.stdout
    assert "Some calls to label_tokens were not judged" in done.stdout


def test_a_known_mistake_in_the_counting_is_named():
    source = edited(COUNTING, ("(found & wanted).total()", "sum(found[gram] for gram in wanted)"))
    report = checked(source, "NL60", True, quick=True, own_tokens=True).data()
    assert (report["diagnoses"], report["look_first"]) == (["unclipped-counts"], ["NL60"])


def test_an_unknown_mistake_is_shrunk_and_worked_out_on_its_tokens():
    source = edited(COUNTING, ("wanted).total()\n", "wanted).total() - (found[('s',)] > 0)\n"))
    report = checked(source, TWINS, True, own_tokens=True)
    [finding] = report.findings
    assert (finding["params"]["candidate"], "--own-tokens" in finding["repeat"]) == ("su's", True)
    assert 'Tokens of the candidate (2): ["su", "s"]' in report.text


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (
            edited(COUNTING, ("    return re.", "    assert '-' not in text\n    return re.")),
            "raised",
        ),
        ("from nlref import overlap", "needs a `tokenize(text)`"),
        ("from nlref import overlap\ntokenize = lambda text: text", "needs a `tokenize(text)`"),
    ],
    ids=["an error", "missing", "no list"],
)
def test_a_tokenizer_that_does_not_work_is_no_pass(source, said):
    report = checked(source, "NL59.punctuation-stays", own_tokens=True)
    assert report.exit_status > 0 and said in report.text


def test_a_program_and_a_class(tmp_path):
    save(tmp_path / "mine.py", COUNTING)
    given = "mine.py", "nlref", "--cmd", f"{sys.executable} -m nlspec serve"
    done = nlspec("check", *given, "--own-tokens", "--only=NL59.whole-tokens", cwd=tmp_path)
    assert done.stdout.count(" conforms ") == 3


def test_under_pytest_a_module_that_uses_the_reference_meets_it_unaltered(repo):
    """Its `overlap` has our tokens, and so not those that it offers."""
    repo.save("mine.py", COUNTING)
    done = repo.spec("mine, only='NL59.punctuation-stays', own_tokens=True")
    assert (done.returncode, "seed 0; with its own tokens)" in done.text) == (0, True)
    adapter = "types.SimpleNamespace(tokenize=mine.tokenize, overlap=nlref.overlap)"
    arguments = f"{adapter}, only='NL59.punctuation-stays,{TWINS}', own_tokens=True"
    done = repo.spec(arguments, imports="import mine, nlref, types")
    assert (done.returncode, 'Tokens of the candidate (1): ["su"]' in done.text) == (1, True)
    assert done.outcomes[TWINS] == "failed"
