"""`nlspec proofread`, and the same under pytest."""

import pytest

from nlspec.testing import parametrize_with_lessons
from tests.helpers import ROOT, edit, fiction_with, nlspec, save
from tests.lessons import SMALL, SMALL_SIZES, code, render

TEMPLATE = """\
System A gets {{ systems.A.token | fixed(4) }}.
{% call claim("b-leads-tokens") %}B leads.{% endcall %}
""" + (code("print('*a*')") + "{{ output() }}\n")
CONTENT_OK = """\
NAMED = {{ NAMED }}
def content_ok(candidate, note):
    return {kind for kind, texts in NAMED if any(x in candidate for x in texts)} == {note["kind"]}\
"""
FROM_THE_FICTION = (
    "[{% for x in fiction.kinds %}{{ (x.name, x.phrases + [x.canonical]) }}, {% endfor %}]"
)
TEST = """
    from nlspec.testing import parametrize_with_lessons

    @parametrize_with_lessons("a.md", {})
    def test_lesson(check):
        check()
"""


def proofread(folder, *flags):
    return nlspec("proofread", "a.md", *flags, cwd=folder)


def test_a_lesson_passes_until_it_or_its_fiction_changes(tmp_path, file_regression):
    render(tmp_path, TEMPLATE)
    runs = [proofread(tmp_path, "--format=json", "--run")]
    runs.append(proofread(tmp_path, "--format=json", "--set=thresholds.phrase=0.40"))
    edit(tmp_path / "a.md", ("0.8136", "0.8378"), ("\n*a*", "\n*b*"))
    runs += [proofread(tmp_path), proofread(tmp_path, "--format=markdown")]
    assert [done.returncode for done in runs] == [0, 1, 1, 1]
    file_regression.check("\n".join(done.stdout for done in runs), "utf-8")


@pytest.mark.parametrize(
    ("name", "said"),
    [("a.md", "init template a.md"), ("a.ipynb", "jupytext"), ("b.md.jinja", "the lesson, b.md")],
)
def test_without_a_template_there_is_no_pass(tmp_path, name, said):
    save(tmp_path / name, "System A gets 0.8378 at the token level.")
    done = nlspec("proofread", name, cwd=tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True)


@pytest.mark.parametrize("flag", ["--pins", "--write-pins", "--write", "--retracted"])
def test_a_removed_flag_names_the_upgrade_step(flag):
    done = nlspec("proofread", "a.md", flag)
    assert (done.returncode, "`nlspec init template LESSON" in done.stderr) == (2, True)


@pytest.mark.parametrize("keyword", [{"pins": "pins.toml"}, {"retracted": []}])
def test_a_removed_keyword_names_the_upgrade_step(keyword):
    with pytest.raises(BaseException, match="`nlspec init template LESSON"):
        parametrize_with_lessons("a.md", **keyword)


def test_a_stale_constant_fails_at_the_function_that_uses_it(tmp_path):
    template = "Words.\n" + code(CONTENT_OK.replace("{{ NAMED }}", FROM_THE_FICTION))
    change = *SMALL, "--set=kinds[0].canonical=all is well"
    lesson = render(tmp_path, template, *SMALL).lesson
    stale = "Words.\n" + code(lesson.partition("\n")[2].rstrip())
    done = render(tmp_path, stale, *change)
    assert (done.returncode, done.lesson) == (1, lesson)
    assert done.stdout.startswith("a.md.jinja:4: the code disagrees with the reference")
    assert proofread(tmp_path, *change).returncode == 1
    done = render(tmp_path, template, *change)
    assert "all is well" in done.lesson and "checked in its code: content_ok." in done.stdout


def test_stale_filler_words_fail(tmp_path):
    template = code("from nlref import tokenize\nFILLER = ['kayit']")
    assert "FILLER is not" in render(tmp_path, template, *SMALL).stdout
    assert render(tmp_path, template, *SMALL, "--set=filler=['kayit']").returncode == 0


def test_a_function_that_cannot_be_checked_is_no_pass(tmp_path):
    done = render(tmp_path, code("def measure(): pass"), *SMALL)
    assert (done.returncode, "no check could be run on measure" in done.stderr) == (2, True)
    assert render(tmp_path, code("rng = 5"), *SMALL).returncode == 0


def test_under_pytest_a_lesson_is_held_to_its_own_fiction(repo):
    fiction = fiction_with(repo.path / "f.toml", ("token = 0.40", "token = 0.41"))
    repo.save("a.md", "Words.")
    repo.save("test_it.py", TEST.format("fiction='f.toml'"))
    assert "nlspec init template" in repo.pytest().messages["a.md"]
    render(repo.path, TEMPLATE, "--fiction=f.toml")
    assert repo.pytest().outcomes == {"a.md": "passed"}
    edit(fiction, ("phrase = 0.75", "phrase = 0.40"))
    message = repo.pytest().messages["a.md"]
    assert "a.md.jinja:2: the claim b-leads-tokens" in message and "+System A gets 0.87" in message


def test_under_pytest_the_code_gets_the_worked_cases_too(repo):
    template = code("def tokenize(text):\n    return text.replace(',', '').split()")
    fiction_with(repo.path / "f.toml", *SMALL_SIZES)
    assert render(repo.path, template, "--fiction=f.toml").returncode == 0
    repo.save("test_it.py", TEST.format("fiction='f.toml', quick=True, only='tokenize'"))
    assert "a.md.jinja:2: NL59." in repo.pytest().messages["a.md"]


def test_the_proof_takes_lessons(repo):
    render(repo.path, TEMPLATE)
    flags = ROOT / "spec/nlspec/notes/NL64.md", "--lesson=a.md", "--lesson=b.md"
    done = repo.pytest(*flags)
    assert (done.outcomes["a.md"], done.outcomes["b.md"]) == ("passed", "failed")
    assert "nlspec init template LESSON --pins" in repo.pytest(*flags, "--pins=p.toml").text


def test_the_examples_own_test_passes(repo):
    done = repo.pytest(ROOT / "examples/test_primer.py", "--noconftest", "-pno:cacheprovider")
    assert done.outcomes == {"primer.md": "passed"}, done.text
