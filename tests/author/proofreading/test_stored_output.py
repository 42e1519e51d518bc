"""`nlspec proofread --run`: a notebook stores what IPython shows."""

import json
import venv

import pytest

from nlspec.tool.author.proofreading.output import output_spots
from nlspec.tool.core.documents import Document
from tests.helpers import save

from tests.lessons import proofread


def cell(source, *outputs, tag=None):
    """A cell whose texts are cut into pieces as nbformat cuts them."""
    return {
        "cell_type": "code",
        "source": source.splitlines(keepends=True),
        "outputs": [stream(each) if isinstance(each, str) else each for each in outputs],
        "metadata": {"tags": [tag] if tag else []},
    }


def stream(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text.splitlines(keepends=True)}


def value(plain, **others):
    data = {f"text/{kind}": text for kind, text in {"plain": plain, **others}.items()}
    return {"output_type": "execute_result", "data": data}


def error(name, text):
    return {"output_type": "error", "ename": name, "evalue": text, "traceback": ["In line 1"]}


def notebook(folder, *cells, name="a.ipynb"):
    opening = {"cell_type": "markdown", "source": "The copy has 0.6362 on precision."}
    return save(folder / name, json.dumps({"cells": [opening, *cells]}, indent=1))


# As Jupyter stores them. Each "wins" is in an output that is compared.
RIGHT = [
    cell("%matplotlib inline\n!touch ran\nx = 'A wins'"),
    cell("%%bash\ntouch ran"),
    cell("%pip install absent"),
    cell("x;  # silenced"),
    cell("print(x)", stream("50%", "stderr"), "A w", "ins\n"),
    cell("{x, 'a', 'b'}", value("{'A wins', 'a', 'b'}")),
    cell("type(x), x", value("(str, 'A wins')")),
    cell(
        "from collections import *\ndefaultdict(list, a=x)",
        value("defaultdict(list, {'a': 'A wins'})"),
    ),
    cell("%%capture kept\nprint(x)"),
    cell("print('so')", "so\n"),
    cell("kept.stdout", value("'A wins\\n'")),
    cell("import sys, csv\nwriter = csv.writer(sys.stdout)"),
    cell("writer.writerow([x]);", "A wins\r\n"),
    cell("%%time\nprint(x)", "A wins\nCPU times: user 3 μs\nWall time: 5 μs\n"),
    cell("%%timeit\nx + x", "9 ns ± 1 ns per loop (mean ± std. dev. of 7 runs, 10 loops each)\n"),
    cell("len?"),
    cell("%run helper", "helper wins\n"),
    cell("%run base.ipynb", "base wins\n"),
    cell("print('a\u2028b', x)", "a\u2028b A wins\n"),
    cell(
        "from IPython.display import *\nHTML(f'<b>{x}</b>')",
        value("<IPython.core.display.HTML object>", html="<b>A wins</b>"),
    ),
    cell("Markdown(x)", value("<IPython.core.display.Markdown object>", markdown="A wins")),
    cell("print('a')\nclear_output(wait=True)\nprint(x)\nclear_output(wait=True)", "A wins\n"),
    cell("display('a', display_id=True).update(x)", value("'A wins'")),
    cell("object(), x", value("(<object at 0x7f00>, 'A wins')")),
    cell("raise KeyError(x)", error("KeyError", "'A wins'"), tag="raises-exception"),
    cell("def (", error("SyntaxError", "invalid syntax (39.py, line 1)"), tag="raises-exception"),
    cell("x = 1 / 0", tag="skip-execution"),
    cell("print('today')", "yesterday\n", tag="nbval-ignore-output"),
    cell("Image(b'', format='png')", {"data": {"image/png": "", "text/plain": "<Image>"}}),
]


@pytest.fixture
def right(tmp_path):
    save(tmp_path / "helper.py", "print('helper wins')")
    notebook(tmp_path, cell("%matplotlib inline"), cell("print('base wins')"), name="base.ipynb")
    return notebook(tmp_path, *RIGHT)


def test_right_output_is_right_and_no_shell_command_is_run(right):
    status, report = proofread(right, "--run")
    assert (status, report["findings"], report["output_left_out"]) == (0, [], 6)
    assert not right.with_name("ran").exists()


def stale(cells):
    def changed(outputs):
        return json.loads(json.dumps(outputs).replace("ins", "on"))

    return [each | {"outputs": changed(each["outputs"])} for each in cells]


def test_each_stale_output_is_found_in_its_cell_and_the_plain_ones_are_renewed(right):
    cells = stale(RIGHT)
    changed = {n for n, pair in enumerate(zip(cells, RIGHT, strict=True), 2) if pair[0] != pair[1]}
    folder = right.with_name("new")
    _, report = proofread(notebook(right.parent, *cells), "--run", "--write", folder)
    found = {file: set() for file in (right, folder / right.name)}
    for each in report["findings"]:
        found[type(right)(each["file"])].add(each["cell"])
    assert found[right] == changed and len(changed) == 16
    by_words = {n for n in changed if any(x in json.dumps(RIGHT[n - 2]) for x in ("html", "ename"))}
    assert found[folder / right.name] == by_words | {6}  # whose second piece is left over


@pytest.mark.parametrize(
    ("own", "said"),
    [
        (cell("%matplotlib inline\nx = 1", "B wins\n"), "does not print this line"),
        (cell("!echo B wins", "B wins\n"), "shell commands and installs switched off"),
        (cell("print('B wins')", "B wins\n", tag="skip-execution"), "its cell is skipped"),
        (cell("x = 1", error("KeyError", "B wins")), "does not print this line"),
        (cell("print('B wins')"), "does not show what the code prints"),
        (
            cell("x = 1\n1 / 0"),
            "(cell 2, line 2). If it is meant to, tag the cell raises-exception",
        ),
    ],
)
def test_what_cannot_be_compared_is_a_finding(tmp_path, own, said):
    [finding] = proofread(notebook(tmp_path, own), "--run")[1]["findings"]
    assert said in finding["about"]


@pytest.mark.slow
def test_the_lessons_interpreter_needs_no_ipython(tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    document = Document(notebook(tmp_path, cell("type('a')", value("str"))))
    [spot] = output_spots(document, python=str(tmp_path / "bare/bin/python"))
    assert spot.agrees
