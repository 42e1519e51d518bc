"""`--own-tokens` compares with the reference, which is given the implementation's tokenizer."""

import sys

import pytest

from nlspec.tool.check.suite import all_checks, select
from tests.helpers import check, edited, nlspec, save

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


def test_other_tokens_conform_with_the_flag_alone_and_tokenize_is_not_judged(tmp_path):
    done = own(tmp_path, COUNTING, f"--only={SOME}")
    assert (done.returncode, done.report["own_tokens"]) == (0, True)
    assert done.stdout.splitlines()[0].endswith("; with its own tokens)")
    assert done.report["operations"]["tokenize"] == "not-run"
    usual = check(tmp_path, "mine.py", f"--only={SOME}")
    assert (usual.returncode, usual.report["operations"]["overlap"]) == (1, "fail")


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
    done = own(
        tmp_path,
        WHOLE.format("text.replace(',', ' , ').split()"),
        "--only=NL72.b-marks-words",
    )
    assert (done.returncode, done.report["verdict"]) == (1, "partial")
    assert "): the reference has no answer on the implementation's" in done.stdout
    assert "Some calls to label_tokens were not judged" in done.stdout


def test_a_known_mistake_in_the_counting_is_named(tmp_path):
    unclipped = "(found & wanted).total()", "sum(found[gram] for gram in wanted)"
    done = own(tmp_path, edited(COUNTING, unclipped), "--only=overlap", "--quick")
    assert (done.report["diagnoses"], done.report["look_first"]) == (["unclipped-counts"], ["NL60"])


def test_an_unknown_one_is_reduced_and_worked_out_on_its_tokens(tmp_path):
    capped = "(found & wanted).total()", "(found & wanted).total() - (found[('s',)] > 0)"
    done = own(tmp_path, edited(COUNTING, capped), "--only=NL60.smaller-count/near-twins")
    [finding] = done.report["findings"]
    assert (finding["params"]["candidate"], "--own-tokens" in finding["repeat"]) == ("su's", True)
    assert 'Tokens of the candidate (2): ["su", "s"]' in done.stdout


def test_an_error_in_its_tokenizer_is_not_hidden(tmp_path):
    crash = "    return re.", "    assert '-' not in text\n    return re."
    done = own(tmp_path, edited(COUNTING, crash), "--only=NL59.punctuation-stays")
    assert (done.returncode, "overlap raised an error" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("source", "only", "said"),
    [
        ("from nlref import overlap", "NL60", "needs a `tokenize(text)`"),
        ("from nlref import overlap\ntokenize = lambda text: text", "NL60", 'gave: "two words"'),
        ("from nlref import *", "tokenize", "does not judge"),
    ],
)
def test_what_the_flag_cannot_judge_has_no_verdict(tmp_path, source, only, said):
    done = own(tmp_path, source, f"--only={only}")
    assert (done.returncode, said in done.stderr) == (2, True)


def test_a_program_and_a_class(tmp_path):
    save(tmp_path / "mine.py", COUNTING)
    targets = "mine.py", "nlref", "--cmd", f"{sys.executable} -m nlspec serve"
    done = nlspec("check", *targets, "--own-tokens", "--only=NL59.whole-tokens", cwd=tmp_path)
    assert done.stdout.count(" conforms ") == 3
    assert "with its own tokens" in done.stdout.splitlines()[0]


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
