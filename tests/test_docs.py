"""The docs cannot drift: their commands are run, and their generated tables are made again.

A `console` block is run, and each line of its output but `...` must appear, in order. A block whose
first line is a comment with a file's name is saved under it first, or with `# in NAME` added to its
end. A `diff` block is applied to the file that it names. `sh` blocks are the long ones.
"""

import doctest
import re
import shlex

import pytest

from nlspec.mistakes import MISTAKES
from nlspec.tool.commands.arguments import parser
from scripts.manual import PAGES, QUICK, require_current, written

from .helpers import ROOT, edit, needs_node, nlspec, run, save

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
        return run("sh", "-c", command, cwd=folder, PYTHONPATH="spec:reference")
    return nlspec(*words[1:], cwd=folder)


@needs_node
@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```console" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_a_pages_commands_print_what_it_shows(page, clone):
    own_source = page.name == "extending.md"
    if page.name == "tutorial.md":  # it starts from an empty folder
        clone = clone.with_name("empty")
        clone.mkdir()
    for _, language, text in BLOCK.findall(page.read_text("utf-8")):
        if name := re.match(r"(?:#|//) (\S+\.\w+)\n", text):
            (clone / name[1]).write_text(text, encoding="utf-8")
        if name := re.match(r"# in (\S+\.py)\n", text):
            save(clone / name[1], f"{(clone / name[1]).read_text('utf-8')}\n{text}")
        if name := re.match(r"<!-- (\S+\.md) -->\n", text):
            (clone / name[1]).write_text(text[name.end() :], encoding="utf-8")
        if language == "diff":
            apply_diff(text, clone)
        if language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", text, re.MULTILINE):
                done = run_line(command, clone, own_source)
                statuses = [2] if re.search("nlspec: |Exit: ", shown) else [0, 1]
                assert done.returncode in statuses, done.text
                printed = iter(line.rstrip() for line in (done.stderr + done.stdout).splitlines())
                for line in shown.splitlines():
                    assert line in ("...", "") or line in printed, f"{command}\n{line}\n{done.text}"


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
    "page", [*PAGES, *sorted((ROOT / "spec/nlspec").rglob("*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"(?<!\\)\]\(([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [link for link in links if not (page.parent / link).exists()] == []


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
    testing = (ROOT / "docs/testing.md").read_text("utf-8")
    rejected, of = re.search(r"had (\d+) of its (\d+) rejected at first sight", testing).groups()
    assert f"Of {of} wrong" in readme and f"rejected {rejected} at first sight" in readme
    assert re.search(r"kills \d+ of \d+ mutants", written("mutation"))[0] in readme
    assert re.search(r"\d+ rules and \d+ worked cases", written("size"))[0] in readme
    held = re.search(r"four-winners .* (\d+) \|", written("claims"))[1]
    assert f"{held} of 300 other seeds" in readme
