"""Right code is not failed for its form."""

import pytest

from nlspec.tool.core.compare import same

from .helpers import check, save

BALANCED = "def balanced(p, r):\n    return 2 * p * r / (p + r) if p + r else 0\n"
FORMS = {
    "other names": {"impl.py": BALANCED},
    "by position only": {"impl.py": BALANCED.replace("(p, r):", "(p, r, /):")},
    "siblings with standard names": {
        "impl.py": "from tokenize import balanced\nfrom numbers import MINE",
        "tokenize.py": BALANCED,
        "numbers.py": "MINE = 1",
    },
    "arguments parsed at import": {
        "impl.py": f"import argparse\nargparse.ArgumentParser().parse_args()\n{BALANCED}"
    },
}
QUICK = "--only=balanced", "--quick"


@pytest.mark.parametrize("form", FORMS)
def test_it_conforms(tmp_path, form):
    for name, text in FORMS[form].items():
        save(tmp_path / name, text)
    done = check(tmp_path, "impl.py", *QUICK)
    assert (done.returncode, done.report["uses_reference"]) == (0, False), done.text


def test_pytest_loads_it_as_the_command_does(tmp_path, repo):
    for name, text in FORMS["siblings with standard names"].items():
        save(tmp_path / name, f"import argparse\nargparse.ArgumentParser().parse_args()\n{text}")
    flags = f"--impl={tmp_path / 'impl.py'}", *QUICK
    assert repo.plugin(*flags, "-p", "no:debugging").returncode == 0
    inside = repo.plugin(*flags, "--impl-in-process")
    assert (inside.returncode, "has the name of a module" in inside.text) == (2, True)


def test_a_target_that_skips_at_import_does_not_load(tmp_path, repo):
    path = save(tmp_path / "impl.py", "import pytest\npytest.importorskip('absent')")
    for done in (check(tmp_path, path, *QUICK), repo.plugin(f"--impl={path}", "--impl-in-process")):
        assert (done.returncode, "cannot load" in done.text) == (2, True), done.text


@pytest.mark.parametrize(
    ("target", "source", "said"),
    [
        (
            "mine/a.py",
            "def tokenise(m): pass",
            "It defines tokenise. If that is meant to be tokenize",
        ),
        ("mine/a.py", "def tokenize(m): m.split()", "Is a `return` missing?"),
        ("mine/a.py", "input('name? ')", "It must load with no input"),
        ("mine", BALANCED, "mine is a folder. Name a file in it, such as mine/a.py"),
    ],
)
def test_a_beginners_slip_is_named(tmp_path, target, source, said):
    save(tmp_path / "mine/a.py", source)
    assert said in check(tmp_path, target, "--only=tokenize", "--quick").text


IN_FLOAT32 = """
    import struct
    import nlref

    def single(scores):
        return {key: struct.unpack("f", struct.pack("f", x))[0] for key, x in scores.items()}

    def overlap(candidate, reference, n):
        return single(nlref.overlap(candidate, reference, n))
"""


def test_float32_conforms_with_the_tolerance_that_is_suggested(tmp_path, repo):
    path = save(tmp_path / "impl.py", IN_FLOAT32)
    exact = check(tmp_path, "impl.py", "--only=NL60", "--quick")
    assert (exact.returncode, "--tolerance=1e-6" in exact.stdout) == (1, True)
    loose = check(tmp_path, "impl.py", "--only=NL60.every-n", "--tolerance=1e-6")
    assert (loose.returncode, loose.report["tolerance"]) == (0, 1e-6)
    assert loose.stdout.splitlines()[0].endswith("tolerance 1e-06)")
    done = repo.plugin(f"--impl={path}", "--only=NL60", "--quick", "--tolerance=1e-6")
    assert "conforms (seed 0; tolerance 1e-06)" in done.text


def test_a_real_mistake_is_named_through_the_tolerance(tmp_path):
    save(
        tmp_path / "impl.py",
        IN_FLOAT32.replace("(candidate, reference, n))", "(reference, candidate, n))"),
    )
    flags = "impl.py", "--only=overlap", "--quick"
    assert "--tolerance" not in check(tmp_path, *flags).stdout
    report = check(tmp_path, *flags, "--tolerance=1e-6").report
    assert len(report["diagnoses"]) == 1 and "--tolerance=1e-06" in report["findings"][0]["repeat"]


def test_a_tolerance_grows_with_a_length_but_never_with_an_integer():
    assert same(1000.1, 1000.1001, 1e-6) and not same(1000.1, 1000.1 + 1e-7)
    assert not same(2**31, 2**31 + 1, 1e-6)


def test_a_tolerance_never_applies_to_an_integer(tmp_path):
    source = """
        import nlref
        def spans(labels):
            return [[start + 0.004, end, label] for start, end, label in nlref.spans(labels)]
        def random_stream(key, count):
            return [number + 0.004 for number in nlref.random_stream(key, count)]
    """
    save(tmp_path / "impl.py", source)
    done = check(tmp_path, "impl.py", "--only=spans,random_stream", "--quick", "--tolerance=0.01")
    operations = done.report["operations"]
    assert (operations["spans"], operations["random_stream"]) == ("fail", "fail")
    assert "expected integer, got 0.004" in done.stdout


WITH_NUMPY = """
    import numpy as np
    import nlref

    def tokenize(text):
        return np.array(nlref.tokenize(text), dtype=object)
    def random_stream(key, count):
        return np.array(nlref.random_stream(key, count), dtype=np.uint32)
    def content_ok(**arguments):
        return np.bool_(nlref.content_ok(**arguments))
    def spans(labels):
        return [(np.int64(a), np.array(b), np.str_(x)) for a, b, x in nlref.spans(labels)]
    def label_tokens(**arguments):
        return [np.array(row) for row in nlref.label_tokens(**arguments)]
    def token_accuracy(gold, predicted):
        return np.longdouble(nlref.token_accuracy(gold, predicted))
    def gold_labels(**arguments):
        return np.array(nlref.gold_labels(**arguments))[::-1]
"""


def test_numpys_answers_count_as_what_they_are_and_hide_no_fault(tmp_path):
    save(tmp_path / "impl.py", WITH_NUMPY)
    operations = check(tmp_path, "impl.py", "--quick").report["operations"]
    assert [name for name in operations if operations[name] == "fail"] == ["gold_labels"]
    assert list(operations.values()).count("pass") == 6
