"""The docs cannot drift: their commands are run, and their generated tables are made again.

A command in a `console` block must print just what follows it, where `...` stands for any text, and
exit with 0, or with the status in brackets on its last line. A block whose first line is a comment
with a file's name is saved under it first, or with `# in NAME` added to its end. A `diff` block is
applied to the file that it names. .ci/run runs the README's `sh` block.
"""

import doctest
import re
import shlex
import shutil

import pytest

from nlspec.mistakes import MISTAKES
from nlspec.tool.commands.arguments import parser
from scripts.manual import PAGES, QUICK, require_current, written

from .helpers import ROOT, SOURCE, copy_of_project, edit, needs_node, nlspec, run, save

RECIPE = ROOT / "examples/extending.md"
BLOCK = re.compile(r"^(```+)(\w+)\n(.*?)^\1$", re.DOTALL | re.MULTILINE)


def apply_diff(text, clone):
    """`--- FILE`, then lines that stay, go or come, with `@@` between the places."""
    name, _, rest = text.removeprefix("--- ").partition("\n")
    for hunk in rest.split("@@\n"):
        lines = hunk.splitlines()
        old = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("+"))
        new = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("-"))
        edit(clone / name, (old, new))


def run_line(command, folder, own_source):
    """Run a line of the manual. `nlspec` runs in this process, if it needs no shell."""
    words = shlex.split(command)
    if own_source or words[0] != "nlspec" or re.search(r" [|>]|\*|\]\.", command):
        return run(
            "sh", "-c", command, cwd=folder, PYTHONPATH="spec:reference" if own_source else SOURCE
        )
    return nlspec(*words[1:], cwd=folder)


def require_as_shown(done, shown):
    text, status = re.fullmatch(r"(?s)(.*?)(?:\[(\d)\]\n)?", shown).groups()
    printed = "".join(f"{line.rstrip()}\n" for line in (done.stderr + done.stdout).splitlines())
    wanted = re.sub(r"(?m)^\.\.\.\n", "...", text)  # a line of dots may stand for no line
    assert doctest.OutputChecker().check_output(wanted, printed, doctest.ELLIPSIS), printed
    assert done.returncode == int(status or 0), printed


@pytest.mark.parametrize(
    "shown", ["a\nb\n", "a\n[1]\n", "b\n[1]\n", "...\nc\n[1]\n", "b\n...\na\n[1]\n"]
)
def test_an_example_with_another_status_or_other_lines_is_rejected(shown):
    done = run("sh", "-c", "echo a; echo b; exit 1")
    require_as_shown(done, "a\n...\nb\n[1]\n")
    with pytest.raises(AssertionError):
        require_as_shown(done, shown)


@needs_node
@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```console" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_a_pages_commands_print_what_it_shows(page, tmp_path):
    manual, own_source = page.read_text("utf-8"), page.name == "contributing.md"
    if own_source:
        clone = copy_of_project(tmp_path)
        manual += RECIPE.read_text("utf-8")
    else:
        clone = shutil.copytree(ROOT / "examples", tmp_path / "examples").parent
    for _, language, text in BLOCK.findall(manual):
        if name := re.match(r"(?:#|//) (\S+\.\w+)\n", text):
            (clone / name[1]).write_text(text, encoding="utf-8")
        if name := re.match(r"# in (\S+\.py)\n", text):
            save(clone / name[1], f"{(clone / name[1]).read_text('utf-8')}\n{text}")
        if name := re.match(r"<!-- (\S+\.md) -->\n", text):
            (clone / name[1]).write_text(text[name.end() :], encoding="utf-8")
        if name := re.match(r"{# (\S+\.jinja) ", text):
            (clone / name[1]).write_text(text, encoding="utf-8")
        if language == "diff":
            apply_diff(text, clone)
        if language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", text, re.MULTILINE):
                require_as_shown(run_line(command, clone, own_source), shown)


def test_the_python_example():
    text = (ROOT / "docs/scoring.md").read_text("utf-8").replace("```", "")
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, "scoring", None, 0)
    )
    assert (result.failed, result.attempted > 0) == (0, True)


@pytest.mark.parametrize("block", QUICK)
def test_a_generated_block_is_current(block):
    require_current(block)


@pytest.mark.parametrize(
    "page", [*PAGES, RECIPE, *sorted((ROOT / "spec/nlspec").rglob("*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text("utf-8"))
    for file, anchor in re.findall(r"(?<!\\)\]\(([^)#]*)#?([^)]*)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings], anchor


def commands_of(command):
    yield command
    if command._subparsers:
        for each in command._subparsers._group_actions[0].choices.values():
            yield from commands_of(each)


def test_every_flag_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    named = set(re.findall("--[a-z-]+", manual))
    commands = list(commands_of(parser()))
    flags = {
        flag for command in commands for flag in re.findall("--[a-z-]+", command.format_usage())
    }
    assert [flag for flag in flags - {"--version"} if flag not in named] == []


def test_the_readmes_headline_figures_are_those_of_the_docs():
    readme = " ".join((ROOT / "README.md").read_text("utf-8").split())
    mistakes = int(re.search(r"\d+", written("catalogue"))[0])
    assert mistakes == len(MISTAKES), "run: python -m scripts.manual catalogue"
    testing = (ROOT / "docs/figures.md").read_text("utf-8")
    of = re.search(r"wrote\s\[(\d+) buggy implementations", testing)[1]
    caught = re.search(r"caught (?:all )?(\d+) on the first run", testing)[1]
    assert f"wrote {of} buggy implementations, and the checks caught {caught} on" in readme
    seconds = re.search(r"the JavaScript version \| ([\d.]+)", written("benchmark-checks"))[1]
    assert f"JavaScript version takes about {round(float(seconds))} s" in readme
