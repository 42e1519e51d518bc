"""No pass without a judgement: `nlspec check` and pytest, with workers or not, say the same."""

import json
import re

import pytest

from .helpers import ROOT, check, edit, nlspec, run_pytest, save
from .measures import required_cases
from .test_pytest import UNCLIPPED

ONLY = "--only=NL60.every-n,NL59.balanced/perfect,NL59.balanced/near-numbers"

# For each sort of target: its source, its verdict and the exit status.
TARGETS = {
    "right": ("from nlref import *", "conforms", 0),
    "wrong": (UNCLIPPED + "\n    from nlref import balanced", "fails", 1),
    "partial": ("from nlref import balanced", "partial", 1),
    "empty": ("", None, 2),
    "crashing": (
        "import os\nfrom nlref import overlap\ndef balanced(precision, recall):\n    os._exit(3)",
        "fails",
        1,
    ),
    "unloadable": ("import no_such_module", None, 2),
}


def pytests_verdict(done):
    found = re.search(r"Verdict on .*: (conforms|partial|fails)", done.stdout)
    return found[1] if found else None


@pytest.mark.parametrize("front", ["check", "pytest", "pytest with workers"])
@pytest.mark.parametrize("sort", TARGETS)
def test_the_fronts_agree(tmp_path, sort, front):
    source, verdict, status = TARGETS[sort]
    path = save(tmp_path / "impl.py", source)
    if front == "check":
        done = check(tmp_path, path, ONLY)
        said = done.report["verdict"]
    else:
        workers = "-n2" if sort == "partial" else "-n1"  # a second one costs a start-up
        done = run_pytest(f"--impl={path}", ONLY, *([workers] if "workers" in front else []))
        said = pytests_verdict(done)
    assert (said, done.returncode) == (verdict, status), done.text
    assert ("unclipped-counts" in done.stdout) == (sort == "wrong")
    assert ("No module named 'no_such_module'" in done.text) == (sort == "unloadable")


def test_a_target_that_kills_a_worker_fails(tmp_path):
    path = save(tmp_path / "impl.py", TARGETS["crashing"][0].replace("_exit(3)", "abort()"))
    only = "--only=NL60.every-n/repeated-bigram,NL59.balanced/perfect"
    done = run_pytest(f"--impl={path}", "--impl-in-process", only, "-n1")
    assert (pytests_verdict(done), done.returncode) == ("fails", 1), done.text


def test_a_run_that_never_calls_the_target_has_no_verdict(tmp_path):
    done = run_pytest(f"--impl={save(tmp_path / 'impl.py', '')}", "spec/nlspec/proof")
    assert (pytests_verdict(done), done.returncode) == (None, 2)
    assert "No check was run" in done.stdout


def test_pages_are_collected_through_a_link(tmp_path):
    (tmp_path / "linked").symlink_to(ROOT)
    path = save(tmp_path / "impl.py", UNCLIPPED)
    arguments = ["-c", ROOT / "pyproject.toml", "linked/spec", "-p", "nlspec.tool.plugin"]
    done = run_pytest(*arguments, f"--impl={path}", "--only=NL60.every-n", cwd=tmp_path)
    assert (pytests_verdict(done), done.returncode) == ("fails", 1), done.text


def test_a_targets_own_copy_of_the_reference_is_what_is_judged(clone):
    fork = clone / "reference"
    edit(fork / "nlref/counting.py", ("unused[item] -= 1", "unused[item] -= 0"))
    path = save(fork / "impl.py", "from nlref import *")
    done = run_pytest(f"--impl={path}", "--only=NL60.every-n")
    assert (pytests_verdict(done), done.returncode) == ("fails", 1)
    done = run_pytest(f"--impl={path}", "--only=NL60.every-n", "--impl-in-process")
    assert (done.returncode, "nlref has the name of a module" in done.text) == (2, True)


def test_workers_use_the_seed_that_is_printed(tmp_path):
    save(
        tmp_path / "impl.py",
        f"""
        import nlref
        def balanced(precision, recall):
            with open({str(tmp_path / "asked")!r}, "a") as file:
                print(precision, recall, file=file)
            return nlref.balanced(precision, recall)
        """,
    )
    only = "--only=NL59.balanced/agrees-with-the-reference"
    done = run_pytest(f"--impl={tmp_path / 'impl.py'}", only, "--deep", "-n1")
    by_workers = (tmp_path / "asked").read_text()
    (tmp_path / "asked").unlink()
    check(tmp_path, "impl.py", only, "--deep", "--seed", re.search(r"seed (\d+)", done.stdout)[1])
    assert (tmp_path / "asked").read_text() == by_workers


@pytest.mark.parametrize(
    "arguments", [["absent.py"], ["impl.py", "--only=NL600"], ["impl.py", "--no-such-flag"], []]
)
def test_an_earlier_verdict_does_not_outlive_a_run_that_has_none(tmp_path, arguments):
    save(tmp_path / "impl.py", "from nlref import balanced")
    reports = ["--json=report.json", "--junit-xml=report.xml"]
    assert nlspec("check", "impl.py", "--only=balanced", *reports, cwd=tmp_path).returncode == 0
    assert nlspec("check", *arguments, *reports, cwd=tmp_path).returncode == 2
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["verdict"] is None and report["error"]
    assert 'errors="1"' in (tmp_path / "report.xml").read_text()


def test_a_gap_that_no_fixed_check_reaches_must_be_listed(tmp_path):
    save(
        tmp_path / "impl.py",
        """
        import nlref
        def balanced(precision, recall):
            if 0.6 < precision < 0.7:
                raise NotImplementedError
            return nlref.balanced(precision, recall)
        """,
    )
    save(tmp_path / "known.txt", "format 1")
    done = check(tmp_path, "impl.py", "--only=balanced", "--known=known.txt")
    assert (done.returncode, "is missing, and is not listed" in done.stdout) == (1, True)
    check(tmp_path, "impl.py", "--only=balanced", "--write-known=known.txt")
    assert check(tmp_path, "impl.py", "--only=balanced", "--known=known.txt").returncode == 0


def test_a_quick_verdict_says_that_it_is_quick(tmp_path):
    done = check(tmp_path, "nlref", "--quick")
    assert done.stdout.startswith("conforms: nlref, on the worked cases alone")
    assert done.report["quick"] and len(done.report["checks"]) == len(required_cases())
    done = run_pytest("--impl=nlref", "--quick", "--only=NL60")
    assert "Verdict on the selected worked cases alone: conforms" in done.stdout
