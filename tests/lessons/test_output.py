"""`nlspec proofread --run`: a lesson shows what its code prints."""

import json

import pytest

from ..helpers import edited, save
from .helpers import TEXT, as_markdown, as_notebook, findings_of, line_of, proofread

OPENING = "The copy has 0.6362 on precision.\n\n"
CODE = 'print("a one")\nprint("b two")\n'


def run(folder, text, name="a.txt", *flags):
    return findings_of(save(folder / name, text), "--run", *flags)


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.ipynb"])
def test_code_that_is_wired_wrongly_is_found_at_the_line_that_it_belies(tmp_path, name):
    text = {"a.md": as_markdown, "a.ipynb": as_notebook}.get(name, lambda: TEXT)()
    wired = edited(text, (", system_all))", ", system_phrase))"))
    [(line, shown, printed)] = run(tmp_path, wired, name, "--write", tmp_path / "new")
    assert (line, shown.split()[1], printed.split()[1]) == (
        line_of(text, shown),
        "0.2732",
        "0.8136",
    )
    assert (tmp_path / "new" / name).read_text() == wired  # what it prints is not right


@pytest.mark.parametrize(
    ("shown", "findings"),
    [
        ("\na one\nb two\n\nSo it is.", []),
        ("\nThis prints:\n\n    a one\n\n    b two\n", []),
        ("This prints, at once:\na one\nb two\nSo it is.", []),
        ("\na one\nb too\n", [(7, "b too", "b two")]),
        ("\na one\n", [(6, "", "b two")]),
        ("\nb two\n", [(6, "", "a one")]),
        ("\na one\nb two\nc three\n", [(8, "c three", None)]),
        ("\nSo it is.", [(4, 'print("b two")', None)]),
    ],
)
def test_output_without_markup(tmp_path, shown, findings):
    assert run(tmp_path, OPENING + CODE + shown) == findings


def test_a_fence_after_the_code_is_its_output_even_if_nothing_is_printed(tmp_path):
    assert run(tmp_path, f"{OPENING}```python\nx = 1\n```\n\n```\nit is\n```\n", "a.md") == [
        (8, "it is", None)
    ]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("x = 1 / 0", "ZeroDivisionError: division by zero (a.txt, line 3)"),
        ("while True: pass", "no reply in"),
        ("while True: print('a' * 9999)", "more than any lesson shows"),
        ("import os; os._exit(3)", "exited with status 3"),
        ("x = input()", "EOFError"),
    ],
)
def test_a_crash_is_a_finding_at_its_line(tmp_path, code, said):
    timeout = "--timeout=0.3" if "pass" in code else "--timeout=10"
    _, report = proofread(save(tmp_path / "a.txt", f"{OPENING}{code}\n"), "--run", timeout)
    [finding] = report["findings"]
    assert finding["line"] == 3 and said in finding["about"]


def test_it_runs_as_a_script_in_its_own_folder(tmp_path):
    save(tmp_path / "data.txt", "from a file")
    code = 'if __name__ == "__main__":\n    print(open("data.txt").read())\n'
    assert run(tmp_path, f"{OPENING}{code}\nfrom a file\n") == []


def cell(source, *outputs):
    return {"cell_type": "code", "source": source, "outputs": list(outputs)}


def value(text, kind="execute_result"):
    return {"output_type": kind, "data": {"text/plain": text}}


@pytest.mark.parametrize(("stored", "findings"), [("'ab'", []), ("'ba'", [("'ba'", "'ab'")])])
def test_a_notebooks_stored_outputs(tmp_path, stored, findings):
    cells = [
        {"cell_type": "markdown", "source": OPENING},
        cell("x = 'a'\nx;"),
        cell("print(x)", {"name": "stderr", "text": "50%"}, {"name": "stdout", "text": "a\n"}),
        cell("display(list(x * 2))", value("['a',\n 'a']", "display_data")),
        cell("x + 'b'", value(stored)),
    ]
    found = run(tmp_path, json.dumps({"cells": cells}), "a.ipynb")
    assert [each[1:] for each in found] == findings


@pytest.mark.parametrize("shown", ["a one\nb too\n", "a one\n", "b two\n"])
def test_write_puts_in_what_the_code_prints(tmp_path, shown):
    (tmp_path / "a.txt").write_bytes(f"{OPENING}{CODE}\n{shown}".replace("\n", "\r\n").encode())
    proofread(tmp_path / "a.txt", "--run", "--write", tmp_path / "new")
    right = f"{OPENING}{CODE}\na one\nb two\n".replace("\n", "\r\n")
    assert (tmp_path / "new/a.txt").read_bytes() == right.encode()
