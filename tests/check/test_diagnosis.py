"""One cause, one finding: under pytest as from the command, and only on evidence."""

import re

import pytest

from nlref.counting import commonest
from nlspec.inputs.ties import SEVERAL
from nlspec.tool.check.altered import AlteredReference
from nlspec.tool.check.options import Options
from nlspec.tool.check.runner import Runner
from nlspec.tool.check.suite import all_checks
from tests.helpers import ROOT, check, edited, run, save
from tests.sources import HASH_ORDER, UNCLIPPED

DRAFT = (ROOT / "tests/targets/first_draft.py").read_text("utf-8")
TIES = "NL68.most-tokens/ties-in-fresh-processes"


def named_in(message):
    """The ids of the first failures that a later one's line names."""
    return re.findall(r"NL\d+\.[\w/-]+", message.partition("Same cause as")[2])


def findings_in(text):
    """Each finding without its last lines, whose command differs between the front ends."""
    return re.findall(r"^NL\d+\.\S+: .*\n(?:  (?!repeat).*\n)+(?=  repeat)", text, re.MULTILINE)


@pytest.mark.slow
def test_a_first_draft_gets_the_commands_findings_once_each(repo, monkeypatch):
    monkeypatch.setattr("nlspec.tool.check.reports.terminal.SHOWN_CAUSES", 99)
    repo.save("mine.py", DRAFT)
    done = repo.spec("mine, quick=True, allow_partial=True", "-rN")
    own = check(repo.path, "mine.py", "--quick")
    failed = [name for name, status in own.report["checks"].items() if status == "fail"]
    assert list(done.messages) == failed and len(failed) > 100
    assert len(done.text.splitlines()) < 2 * len(failed) + 260

    assert sorted(findings_in(done.text)) == sorted(findings_in(own.stdout))
    assert len(findings_in(done.text)) == 8
    assert sum("\n" in message for message in done.messages.values()) == 8
    for start in ("Look first", "Write next", r"NL\d+  "):
        lines = [re.findall(f"^{start}.*", each.text, re.MULTILINE) for each in (done, own)]
        assert lines[0] == lines[1] != []


@pytest.mark.parametrize(
    ("only", "first", "mending"),
    [
        (
            "tokenize,overlap,score_summaries",
            "NL59.commas",
            ("text.lower().replace(", "__import__('nlref').tokenize(text)  # "),
        ),
        ("random_stream,corpus", "NL56.stream-step", ("1013904233", "1013904223")),
    ],
)
@pytest.mark.slow
def test_mending_a_cause_mends_every_failure_that_named_it(repo, only, first, mending):
    """In the draft, `overlap` and `corpus` each have a fault of their own too."""
    repo.save("mine.py", DRAFT)
    before = repo.spec(f"'mine.py', only={only!r}, quick=True", imports="")
    traced = [x for x, text in before.messages.items() if any(first in y for y in named_in(text))]
    repo.save("mine.py", edited(DRAFT, mending))
    after = repo.pytest()
    assert {after.outcomes[name] for name in traced} == {"passed"}
    assert after.messages


@pytest.mark.slow
def test_an_unknown_fault_beside_a_lower_one_is_a_cause_of_its_own(tmp_path):
    odd = edited(DRAFT, ("summary = phrases[0]", "summary = phrases[0].title()"))
    save(tmp_path / "mine.py", odd)
    done = check(tmp_path, "mine.py", "--quick", "--only=random_stream,corpus")
    causes = [finding for finding in done.report["findings"] if finding["cause"]]
    assert [finding["method"] for finding in causes] == ["random_stream", "corpus"]
    assert "summary" in causes[1]["difference"]["path"]


LOWER = """
    import nlref
    def tokenize(text):
        {tokenize}
    def overlap(candidate, reference, n):
        {overlap}
        hidden = (" ".join(x.encode().hex() for x in tokenize(y)) for y in (candidate, reference))
        scores = nlref.overlap(*hidden, n)
        return {answer}
"""
ODD = "return [word[:3] for word in nlref.tokenize(text)]"


@pytest.mark.parametrize(
    ("tokenize", "overlap", "answer", "follows"),
    [
        (ODD, "", "scores", True),
        ("return text.lower().split()", "", "scores", True),
        ("return text.lowr()", "", "scores", True),
        ("text.split()", "", "scores", True),
        (ODD, "", "[scores]", False),
        ("return text.lowr()", "n.up", "scores", False),
    ],
    ids=["unknown", "known", "its error", "no return", "own shape", "own error"],
)
@pytest.mark.slow
def test_a_failure_names_a_lower_one_only_if_it_follows(repo, tokenize, overlap, answer, follows):
    repo.save("mine.py", LOWER.format(tokenize=tokenize, overlap=overlap, answer=answer))
    done = repo.spec("mine, only='tokenize,overlap', quick=True", "-rN")
    upper = [text for text in done.messages.values() if re.match(r"(\S+: )?overlap ", text)]
    assert upper and {"Same cause" in x or "traced this" in x for x in upper} == {follows}
    assert len(findings_in(done.text)) == (1 if follows else 2)


def test_a_mix_of_two_faults_says_what_the_lower_one_leaves_unexplained(tmp_path):
    source = """
        import nlref
        def spans(labels):
            return nlref.spans(labels)[1:]
        def entity_scores(gold, predicted):
            return {"precision": 0.125, "recall": 0.125, "balanced": 0.125}
    """
    save(tmp_path / "mine.py", source)
    only = "--only=NL67.span-form/left-to-right,NL67.pooled/tables-helpdesk"
    [_, upper] = check(tmp_path, "mine.py", only).report["findings"]
    assert upper["cause"]
    assert re.match(r"It is also wrong in spans, .* it has 0.125, where the", upper["hints"][0])


@pytest.mark.parametrize("flags", [[], ["-p", "no:nlspec"]], ids=["plugin", "no plugin"])
def test_a_later_failure_takes_a_line_and_run_alone_shows_its_finding(repo, flags):
    repo.save("mine.py", UNCLIPPED)
    first, *later = repo.spec("mine, only='NL60', quick=True", *flags).messages.items()
    assert "(unclipped-counts)" in first[1]
    assert {text for _, text in later} == {
        f"overlap gave a wrong answer. Same cause as {first[0]}."
    }
    [alone] = repo.pytest(*flags, "-k", "large-counts").messages.values()
    assert alone.count("  call  ") == 2 and "(unclipped-counts)" in alone


def test_a_failure_that_was_not_traced_names_none_and_alone_gets_a_finding_of_its_own(repo):
    repo.save("mine.py", LOWER.format(tokenize=ODD, overlap="", answer="scores"))
    _, *later = repo.spec("mine, only='tokenize', quick=True").messages.items()
    assert all(re.fullmatch(r"tokenize gave a wrong answer: at .*, got .*", x) for _, x in later)
    [alone] = repo.pytest("-k", "NL59.lower-case/capital-i").messages.values()
    assert alone.startswith("NL59.lower-case: tokenize gave") and "  steps  " in alone


def test_a_finding_that_a_users_xfail_hides_is_shown_by_the_next_failure(repo):
    repo.save("mine.py", UNCLIPPED)
    marking = "def pytest_collection_modifyitems(items):\n    items[0].add_marker('xfail')"
    repo.save("conftest.py", marking)
    first, *_ = repo.spec("mine, only='NL60.every-n', quick=True").messages.values()
    assert "(unclipped-counts)" in first


def test_what_a_target_prints_during_a_diagnosis_is_not_shown(repo):
    repo.save("mine.py", "def spans(labels):\n    print('here')\n    return []")
    adapter = "types.SimpleNamespace(spans=mine.spans), only='spans', quick=True"
    done = repo.spec(adapter, "-x", imports="import mine, types")
    assert done.text.splitlines().count("here") == 1


def test_a_module_that_was_changed_after_import_is_diagnosed_as_it_is(repo):
    repo.save("mine.py", "from nlref import *")
    repo.save("theirs.py", UNCLIPPED)
    patched = "import mine, theirs\nmine.overlap = theirs.overlap"
    assert "(unclipped-counts)" in repo.spec("mine, only='NL60', quick=True", imports=patched).text


@pytest.mark.slow
def test_a_module_that_keeps_state_gets_the_commands_finding(repo):
    source = "import nlref\ndef spans(labels, found=[]):\n    found += nlref.spans(labels)\n"
    repo.save("mine.py", f"{source}    return found")
    done = repo.spec("mine, only='spans', quick=True")
    own = check(repo.path, "mine.py", "--only=spans", "--quick")
    assert findings_in(own.stdout)[0] in done.text and "it keeps state" in done.text
    _, *later = done.messages.values()
    assert all("Same cause as" in message for message in later) and len(later) > 10


@pytest.mark.slow
def test_a_misnamed_key_is_named_and_not_put_on_what_does_not_use_it(tmp_path):
    source = """
        import nlref
        def entity_scores(**arguments):
            scores = nlref.entity_scores(**arguments)
            return {"f1": scores.pop("balanced"), **scores}
        def baselines(**arguments):
            return nlref.baselines(**arguments) | {"entity": 0.5}
    """
    save(tmp_path / "mine.py", source)
    said = " ".join(
        check(tmp_path, "mine.py", "--quick", "--only=NL67.hit,NL70.entity").text.split()
    )
    assert 'has no key "balanced". It has ["f1"]' in said and "NL70.entity: baselines" in said
    assert "omitempty" not in said and "also wrong" not in said


@pytest.mark.parametrize("stage", ["sender.run_check", "diagnosis.diagnosis.inquire"])
def test_pytest_timeout_stops_a_check_or_a_diagnosis_without_a_traceback(repo, monkeypatch, stage):
    monkeypatch.setattr(f"nlspec.tool.check.{stage}", lambda *_: pytest.fail("Timeout (>3.0s)"))
    repo.save("mine.py", UNCLIPPED)
    done = repo.spec("'mine.py', only='NL60.every-n/repeated-bigram'", imports="")
    [message] = done.messages.values()
    assert message.endswith("Timeout (>3.0s)") and "nlspec/tool" not in message
    assert ("  differs  " in message, "checks: fails" in done.text) == ("inquire" in stage, True)


def test_pytest_timeout_is_shown_at_the_line_that_it_stopped(repo):
    repo.save("mine.py", "import pytest\ndef spans(labels):\n    pytest.fail('Timeout')")
    assert "Timeout (mine.py, line 3)" in repo.spec("mine, only='NL67.span-form/empty-row'").text


@pytest.mark.parametrize(
    ("seed", "target"),
    [(1, "mine"), (2, "'mine.py'"), (1, "types.SimpleNamespace(**vars(mine))")],
    ids=["module", "file", "object"],
)
@pytest.mark.slow
def test_hash_order_fails_a_quick_check_and_the_finding_says_so(repo, seed, target):
    repo.save("mine.py", HASH_ORDER)
    repo.write_spec(f"{target}, only='document_kind', quick=True", "import mine, types")
    done = run("python", "-m", "pytest", "-q", cwd=repo.path, PYTHONHASHSEED=str(seed))
    said = " ".join(done.stdout.split())
    assert (done.returncode, "hash order" in said) == (1, True)
    assert ("vary with the hash seed: PYTHONHASHSEED=1 gives" in said) == ("types" not in target)


@pytest.mark.slow
@pytest.mark.many_starts
def test_the_two_hash_seeds_of_a_finding_differ_on_the_call_that_it_shows(tmp_path):
    save(tmp_path / "mine.py", HASH_ORDER)
    done = check(tmp_path, "mine.py", "--only=NL68.most-tokens/asked-again", PYTHONHASHSEED="0")
    [finding] = done.report["findings"]
    seeds = re.search(r"=(\d+) gives .* and (\d+) another", finding["hints"][0]).groups()
    call = f"import mine; print(mine.document_kind(**{finding['params']}))"
    answers = {run("python", "-c", call, cwd=tmp_path, PYTHONHASHSEED=x).stdout for x in seeds}
    assert len(answers) == 2


@pytest.mark.parametrize("name", sorted({x.id for x in all_checks() if x.is_of_ties}))
def test_no_fixed_order_of_names_passes_the_ties_of_a_quick_check(name):
    """Under any hash seed a set has such an order, so one name wins whichever comes first."""
    for winner in SEVERAL:

        def by_order(counts, winner=winner):
            tied = [key for key in counts if counts[key] == max(counts.values())]
            return winner if winner in tied and len(tied) > 2 else tied[0]

        target = AlteredReference(borrowed={commonest: by_order})
        [result] = Runner(Options(only=(name,), quick=True), target=target).perform_all()
        assert result.status == "fail", winner


def test_fresh_processes_get_other_hash_seeds_than_the_users(repo, monkeypatch):
    """Under this seed the target is right on the plain ties."""
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    source = """
        import os, nlref
        def document_kind(labels, fallback):
            is_lucky = os.environ["PYTHONHASHSEED"] == "1"
            return nlref.document_kind(labels if is_lucky else ["other"], fallback)
    """
    repo.save("mine.py", source)
    monkeypatch.setattr("nlspec.tool.check.diagnosis.determinism.PROCESSES", 1)
    assert repo.spec(f"mine, only={TIES!r}").outcomes == {TIES: "failed"}


@pytest.mark.slow
@pytest.mark.many_starts
def test_a_check_of_restarts_fails_beside_an_unrelated_failure_as_it_does_alone(tmp_path):
    source = """
        import os, nlref
        def spans(labels):
            return []
        def document_kind(labels, fallback):
            is_unlucky = os.environ.get("PYTHONHASHSEED") == "5"
            return nlref.document_kind(["other"] if is_unlucky else labels, fallback)
    """
    save(tmp_path / "mine.py", source)
    done = check(tmp_path, "mine.py", f"--only=NL67.span-form/left-to-right,{TIES}")
    assert list(done.report["checks"].values()) == ["fail", "fail"]


def test_a_check_that_rests_on_others_has_one_outcome_whatever_is_selected(repo):
    """One is excused by a known failure, and one is of an operation that answers no worked case."""
    answering_late = """
    def spans(labels):
        if labels != ["x", "x", "x", "x", "y"]:
            raise NotImplementedError
    """
    repo.save("mine.py", UNCLIPPED + answering_late)
    repo.save("known.txt", "fails NL60.every-n/repeated-bigram")
    checks = {
        "NL60.smaller-count/many-items": "not-run",
        "NL67.maximal-run/every-small-input": "not-implemented",
        "NL59.commas/after-a-word": "pass",
    }
    done = check(repo.path, "mine.py", "--known=known.txt", f"--only={','.join(checks)}")
    assert done.report["checks"] == checks


@pytest.mark.slow
def test_a_generated_check_by_itself_fails_a_target_that_hangs(tmp_path):
    save(tmp_path / "mine.py", "def spans(labels):\n    while True: pass")
    done = check(tmp_path, "mine.py", "--only=NL67.maximal-run/many-items", "--timeout=0.3")
    assert (done.returncode, "spans timed out" in done.stdout) == (1, True)
