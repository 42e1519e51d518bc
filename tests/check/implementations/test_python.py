"""Loading and calling Python code. Right code is not failed for its form."""

import os
import py_compile
from types import SimpleNamespace

import pytest

from nlspec.contract.compare import same
from nlspec.contract.operations import Request
from nlspec.tool.check.implementations.module import Module
from nlspec.tool.check.options import Options
from tests.helpers import check, save
from tests.sources import IN_FLOAT32

BALANCED = "def balanced(p, r):\n    return 2 * p * r / (p + r) if p + r else 0\n"
FORMS = {
    "other names": {"impl.py": BALANCED},
    "by position only": {"impl.py": BALANCED.replace("(p, r):", "(p, r, /):")},
    "other names, under a decorator": {
        "impl.py": f"@(lambda f: lambda *args, **named: f(*args, **named))\n{BALANCED}"
    },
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


def test_a_target_that_skips_at_import_has_no_verdict(tmp_path, repo):
    path = save(tmp_path / "impl.py", "import pytest\npytest.importorskip('absent')")
    for done in (
        check(tmp_path, path, *QUICK),
        repo.plugin(f"--impl={path}", "--impl-in-process", *QUICK, "-rs"),
    ):
        assert (done.returncode, "absent" in done.text) == (2, True), done.text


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
        ("mine", BALANCED, "mine is a folder. Name a Python file in it"),
    ],
)
def test_a_beginners_slip_is_named(tmp_path, target, source, said):
    save(tmp_path / "mine/a.py", source)
    assert said in " ".join(check(tmp_path, target, "--only=tokenize", "--quick").text.split())


def test_float32_conforms_with_the_tolerance_that_is_suggested(tmp_path, repo):
    path = save(tmp_path / "impl.py", IN_FLOAT32)
    exact = check(tmp_path, "impl.py", "--only=NL60", "--quick")
    assert (exact.returncode, "--tolerance=1e-6" in exact.stdout) == (1, True)
    loose = check(tmp_path, "impl.py", "--only=NL60.every-n", "--tolerance=1e-6")
    assert (loose.returncode, loose.report["tolerance"]) == (0, 1e-6)
    assert loose.stdout.splitlines()[0].endswith("tolerance 1e-06)")
    done = repo.plugin(f"--impl={path}", "--only=NL60", "--quick", "--tolerance=1e-6")
    assert "quick subset passed:" in done.text and "; tolerance 1e-06)" in done.text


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


OWN_TYPES = """
    import dataclasses, types, typing
    import nlref

    class Sides(typing.NamedTuple):
        recall: float
        precision: float

    class Span(typing.NamedTuple):
        start: int
        end: int
        label: str

    @dataclasses.dataclass(slots=True)
    class Scores:
        precision: float
        recall: float
        unused: object = iter(int, 1)

        @property
        def balanced(self):
            return nlref.balanced(self.precision, self.recall)

    Note = dataclasses.make_dataclass("Note", ["kind", "phrases", "text", "summary"])

    def tokenize(text):
        yield from nlref.tokenize(text)
    def overlap(**arguments):
        return Sides(**nlref.overlap(**arguments))
    def random_stream(key, count):
        yield from nlref.random_stream(key, count)
    def corpus(fiction):
        drawn = nlref.corpus(fiction).items()
        notes = lambda each: (Note(**x | {"phrases": iter(x["phrases"])}) for x in each)
        return types.MappingProxyType({part: notes(each) for part, each in drawn})
    def label_tokens(**arguments):
        return map(iter, nlref.label_tokens(**arguments))
    def spans(labels):
        return {Span(*span): None for span in nlref.spans(labels)}.keys()
    def entity_scores(**arguments):
        scores = nlref.entity_scores(**arguments)
        return Scores(scores["precision"], scores["recall"])
"""


def test_pythons_own_types_stand_for_objects_and_lists_by_the_shape(repo):
    """Under `strict`, since a generator refuses only once it is read."""
    repo.save("mine.py", OWN_TYPES)
    operations = check(repo.path, "mine.py", "--quick", "--strict").report["operations"]
    assert (list(operations.values()).count("pass"), "fail" in operations.values()) == (7, False)
    longest = "NL56.stream-start/many-items"
    assert (
        repo.spec(
            f"mine, only='overlap,spans,{longest}'", "-k", "NL60.every or NL67.span-form or NL56"
        ).returncode
        == 0
    )


@pytest.mark.parametrize(
    ("operation", "answer", "said"),
    [
        ("tokenize", "itertools.repeat('a')", "the repeat in its answer seems endless"),
        ("spans", "(itertools.count() for _ in itertools.count())", "seems endless"),
        ("random_stream", "itertools.count()", "seems endless"),
        ("tokenize", "text", "answered in the wrong shape"),
        ("tokenize", "dict.fromkeys(text.split())", "answered in the wrong shape"),
        ("overlap", "1, 1", "answered in the wrong shape"),
    ],
)
def test_an_endless_iterable_a_string_and_a_mapping_are_no_list(repo, operation, answer, said):
    repo.save(
        "mine.py", f"import itertools\ndef {operation}(text='', **rest):\n    return {answer}"
    )
    done = repo.spec(f"mine, only={operation!r}, quick=True", "-x")
    assert (done.returncode, said in " ".join(done.text.split())) == (1, True), done.text


@pytest.mark.parametrize("parameters", ["precision, recall", "**named"])
def test_a_function_whose_own_body_misnames_an_argument_is_called_once(parameters):
    names = {"calls": []}
    exec(f"def balanced({parameters}):\n    calls.append(1)\n    (lambda: 0)(digits=4)", names)
    reply = Module(Options(SimpleNamespace(**names))).ask(Request.of("balanced", 1, 1))
    assert (names["calls"], "keyword argument 'digits'" in reply.value) == ([1], True)


@pytest.mark.parametrize("name", ["impl.py", "helper.py"])
def test_a_same_size_edit_within_a_second_is_not_judged_from_the_old_bytecode(tmp_path, name):
    save(tmp_path / "impl.py", "from helper import *")
    path = save(tmp_path / name, BALANCED)
    py_compile.compile(path)
    before = path.stat()
    save(path, BALANCED.replace("2 *", "3 *"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert check(tmp_path, "impl.py", *QUICK).report["verdict"] == "fails"


def test_a_syntax_error_comes_first_and_without_other_advice(tmp_path):
    save(tmp_path / "impl.py", "def spans(:")
    said = "nlspec: cannot load impl.py: SyntaxError: invalid syntax (impl.py, line 1)\n"
    assert check(tmp_path, "impl.py").stderr == said
