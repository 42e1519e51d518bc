"""Loading Python code in the worker, and containing it there."""

import os
import py_compile
from contextlib import closing

import pytest

from nlspec.contract.operations import Request
from nlspec.tool.check.implementations.python import PythonProgram
from nlspec.tool.check.options import Options
from nlspec.tool.core.errors import UserError
from tests.helpers import check, save
from tests.sources import IN_FLOAT32

BALANCED = "def balanced(p, r):\n    return 2 * p * r / (p + r) if p + r else 0\n"
ONE = "--only=NL59.balanced/perfect"


def ask(path, **options):
    with closing(PythonProgram(Options(str(path), **options))) as program:
        return program.ask(Request.of("balanced", 1, 1))


def test_files_beside_it_win_over_standard_modules_but_not_in_pytests_process(tmp_path, repo):
    source = "from tokenize import balanced\nfrom numbers import MINE\nimport argparse"
    path = save(tmp_path / "impl.py", f"{source}\nargparse.ArgumentParser().parse_args()")
    save(tmp_path / "tokenize.py", BALANCED)
    save(tmp_path / "numbers.py", "MINE = 1")
    done = check(tmp_path, "impl.py", ONE)
    assert (done.returncode, done.report["uses_reference"]) == (0, False), done.text
    inside = repo.plugin(f"--impl={path}", ONE, "--impl-in-process")
    assert (inside.returncode, "has the name of a module" in inside.text) == (2, True)


@pytest.mark.parametrize("name", ["impl.py", "helper.py"])
def test_a_same_size_edit_within_a_second_is_not_judged_from_the_old_bytecode(tmp_path, name):
    save(tmp_path / "impl.py", "from helper import *")
    path = save(tmp_path / name, BALANCED)
    py_compile.compile(path)
    before = path.stat()
    save(path, BALANCED.replace("2 *", "3 *"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ask(tmp_path / "impl.py").value == 1.5


def test_the_errors_of_code_that_does_not_load(tmp_path, monkeypatch, file_regression):
    monkeypatch.chdir(tmp_path)
    sources = "def spans(:", "\nimport absent", "input()", "import os; os._exit(0)"
    names = [save(tmp_path / f"impl{n}.py", text).name for n, text in enumerate(sources)]
    messages = []
    for name in [*names, "absent.py", ".", "node impl.js"]:
        with pytest.raises(UserError) as raised:
            ask(name)
        messages.append(f"{raised.value}\n")
    file_regression.check("".join(messages))


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import pytest\npytest.importorskip('absent')", "absent"),
        ("def balance(p, r): pass", "It defines balance."),
    ],
)
def test_code_that_skips_itself_or_implements_nothing_has_no_verdict(repo, source, said):
    repo.save("impl.py", source)
    save(repo.path / "report.json", '{"verdict": "conforms"}')
    done = check(repo.path, "impl.py", ONE)
    assert (done.returncode, done.report["verdict"], said in done.text) == (2, None, True)
    assert repo.plugin("--impl=impl.py", "--impl-in-process", ONE).returncode == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "kind", "said"),
    [
        ("while True: print(p)", "timed out", "stopped it in walk (döngü.py, line 4)"),
        ("import os; os._exit(0)", "crashed", "exited with status 0"),
        ("raise SystemExit(0)", "error", "SystemExit: 0 (döngü.py, line 4)"),
        ("while True: p.append(b' ' * 2**26)", "filled its memory", "Does a loop never end?"),
    ],
)
def test_a_function_is_contained(tmp_path, body, kind, said):
    source = f"def balanced(p, r):\n    walk([])\ndef walk(p):\n    {body}\n"
    reply = ask(save(tmp_path / "döngü.py", source), timeout=0.3 if kind == "timed out" else 20)
    assert (reply.kind, said in reply.value) == (kind, True), reply


def test_float32_conforms_with_the_suggested_tolerance_which_hides_no_mistake(tmp_path):
    flags = "impl.py", "--only=NL60.smaller-count", "--quick"
    save(tmp_path / "impl.py", IN_FLOAT32)
    assert "--tolerance=1e-6" in check(tmp_path, *flags).stdout
    loose = check(tmp_path, *flags, "--tolerance=1e-6")
    assert (loose.returncode, loose.report["tolerance"]) == (0, 1e-6)
    swapped = IN_FLOAT32.replace("(candidate, reference, n))", "(reference, candidate, n))")
    save(tmp_path / "impl.py", swapped)
    report = check(tmp_path, *flags, "--tolerance=1e-6").report
    assert len(report["diagnoses"]) == 1 and "--tolerance=1e-06" in report["findings"][0]["repeat"]


def test_a_tolerance_never_applies_to_an_integer(tmp_path):
    source = "def spans(x): return [[a + 0.004, b, c] for a, b, c in nlref.spans(x)]"
    save(tmp_path / "impl.py", f"import nlref\n{source}")
    done = check(tmp_path, "impl.py", "--only=NL67.span-form/left-to-right", "--tolerance=0.01")
    assert (done.returncode, "expected integer" in done.stdout) == (1, True)
