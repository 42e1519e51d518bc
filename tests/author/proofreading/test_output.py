"""`nlspec proofread --run`: a text shows what its code prints."""

import pytest

from tests.helpers import edited, save

from tests.lessons import TEXT, as_markdown, as_notebook, findings_of, line_of, proofread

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


@pytest.mark.parametrize("shown", ["a one\nb too\n", "a one\n", "b two\n"])
def test_write_puts_in_what_the_code_prints(tmp_path, shown):
    (tmp_path / "a.txt").write_bytes(f"{OPENING}{CODE}\n{shown}".replace("\n", "\r\n").encode())
    proofread(tmp_path / "a.txt", "--run", "--write", tmp_path / "new")
    right = f"{OPENING}{CODE}\na one\nb two\n".replace("\n", "\r\n")
    assert (tmp_path / "new/a.txt").read_bytes() == right.encode()


def fence(language, text):
    return f"```{language}\n{text}\n```\n\n"


def python(code, shown=None):
    return fence("python", code) + ("" if shown is None else fence("text", shown))


# Each shows "B wins" or "A wins" at {}, and its code gives "A wins".
SHOWN = {
    "after some words": python("print('A wins')") + "So we get\n\n" + fence("text", "{}"),
    "in a second fence": python("print('so', 'A wins', sep='\\n')", "so")
    + "And\n"
    + fence("", "{}"),
    "indented": python("x = 'A'") + "Then\n\n    print(x, 'wins')\n\ngives\n\n    {}\n",
    "with no fence at all": "    x = 'A'\n    print(x, 'wins')\n\nOutput:\n\n    {}\n",
    "in pycon": python("x = 'A'") + fence("pycon", ">>> print(x, 'wins')\n{}"),
    "a value in pycon": fence("pycon", ">>> if True:\n...     'A wins'\n'{}'\n>>> _[0]\n'A'"),
    "prompts in a Python fence": fence("python", ">>> print('A wins')\n{}"),
    "prompts in plain text": "x = 'A'\n\n>>> print(x, 'wins')\n{}\n\nSo it is.",
    "an ellipsis": fence("pycon", ">>> print('A wins, as ever')  # doctest: +ELLIPSIS\n{}..."),
    "a blank line": fence("pycon", ">>> print('so\\n\\nA wins')\nso\n<BLANKLINE>\n{}"),
    "an exception": fence(
        "pycon",
        ">>> raise KeyError('A wins')\nTraceback (most recent call last):\n"
        "  File \"<stdin>\", line 1, in <module>\nKeyError: '{}'",
    ),
    "a stream that is kept": python(
        "import csv, sys\nwriter = csv.writer(sys.stdout)\nwriter.writerow(['A wins'])", "{}"
    ),
    "a logger": python(
        "import logging, sys\nlogging.basicConfig(stream=sys.stdout, format='%(message)s')\n"
        "logging.warning('A wins')",
        "{}",
    ),
    "standard error": python("import sys\nprint('A wins', file=sys.stderr)\nprint('so')", "{}\nso"),
    "a subprocess": python(
        "import subprocess\nif True:\n    print('so')\n    subprocess.run(['echo', 'A wins'])",
        "so\n{}",
    ),
    "a stream that is set up": python(
        "import sys\nsys.stdout.reconfigure(line_buffering=False)\nprint('A wins')", "{}"
    ),
    "after a magic": python("%matplotlib inline\nprint('A wins')", "{}"),
    "after a capture": python("%%capture kept\nprint('A wins')") + python("kept.show()", "{}"),
}


@pytest.mark.parametrize("name", SHOWN)
def test_all_output_is_compared(tmp_path, name):
    assert run(tmp_path, OPENING + SHOWN[name].format("A wins"), "a.md") == []
    stale = OPENING + SHOWN[name].format("B wins")
    [finding] = run(tmp_path, stale, "a.md")
    assert "B wins" in finding[1]


@pytest.mark.parametrize(
    "text",
    [
        python("x = 1") + "Output:\n\n" + fence("text", "B wins"),
        python("print('so')", "so") + "Later.\n\n" + fence("", "B wins"),
        python("%matplotlib inline\nx = 1", "B wins"),
        python("!echo B wins", "B wins"),
        fence("output", "B wins"),
        fence("pycon", ">>> x = 1\nB wins"),
        fence("pycon", ">>> x = 1\n\nB wins"),
        fence("pycon", ">>> x  # doctest: +SKIP\n'skipped'") + fence("text", "B wins"),
        "x = 1\n\nOutput:\n\nB wins\n",
    ],
)
def test_output_that_no_code_prints_is_a_finding_and_is_never_written_over(tmp_path, text):
    found = run(tmp_path, OPENING + text, "a.md", "--write", tmp_path / "new")
    assert found == [(line_of(OPENING + text, "\nB wins") + 1, "B wins", None)]
    assert (tmp_path / "new/a.md").read_text() == OPENING + text


@pytest.mark.parametrize(
    "text",
    [
        fence("text", "a note") + python("x = 1"),
        python("x = 1") + fence("data", "a note") + fence("console", "$ pip install nlspec"),
        python("x = 1") + "!!! note\n\n    Some words.\n",
        python("x = 1") + "- An item\n\n    that goes on.\n",
        python("print('dict(a=b)')") + "It gives\n\n    dict(a=b)\n",
        python('def f():\n    """\n    >>> f()\n    \'stale\'\n    """'),
        fence("pycon", ">>> x = 1\n\n# a comment\n>>> x = 2"),
        fence(
            "pycon", ">>> def (\nTraceback (most recent call last):\nSyntaxError: invalid syntax"
        ),
    ],
)
def test_what_is_no_output_is_no_finding(tmp_path, text):
    assert run(tmp_path, OPENING + text, "a.md") == []


@pytest.mark.parametrize(("example", "said"), [("absent", "NameError"), ("def (", "SyntaxError")])
def test_an_example_that_raises_unasked_is_a_finding(tmp_path, example, said):
    text = OPENING + fence("pycon", f">>> {example}")
    [finding] = proofread(save(tmp_path / "a.md", text), "--run")[1]["findings"]
    assert finding["line"] == 4 and said in finding["about"]


@pytest.mark.parametrize("indent", ["", "> "])
def test_a_fence_grows_around_backticks_that_the_code_prints(tmp_path, indent):
    text = python("print('so', '`' * 3, 'done', sep='\\n')", "so\nstale\ndone") + "The end."
    text = OPENING + "".join(indent + line for line in text.splitlines(keepends=True))
    run(tmp_path, text, "a.md", "--write", tmp_path / "new")
    copy = (tmp_path / "new/a.md").read_text()
    assert f"````text\n{indent}so\n{indent}```\n{indent}done\n{indent}````\n" in copy
    assert findings_of(tmp_path / "new/a.md", "--run") == []


def test_output_that_would_be_read_as_code_is_not_written(tmp_path):
    text = f"{OPENING}print('so')\nprint('x = y')\n\nso\nstale\n"
    assert run(tmp_path, text, "a.txt", "--write", tmp_path / "new") == [(7, "stale", "x = y")]
    assert (tmp_path / "new/a.txt").read_text() == text
