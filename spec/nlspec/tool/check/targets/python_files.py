"""What the harness does with a Python target's files, outside the target's process."""

import ast
import re
from contextlib import suppress
from pathlib import Path

from nlspec.tool.check.definitions import Source
from nlspec.tool.check.worker.loading import Code, is_file
from nlspec.tool.check.worker.statements import run_by
from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.targets import Frame

RUN_MAGIC = re.compile(r"get_ipython\(\)\.run_line_magic\('run', (.*)\)")
AS_LESSON = "It is written in the lessons' own style: check it with `nlspec check --as-lesson`."


def notebook_code(target: str, encoding: str | None) -> Code | None:
    """Take the code out of a notebook. Return None for plain Python, which the host imports."""
    is_notebook = target.lower().endswith(".ipynb")
    return code_of(Document(Path(target), encoding)) if is_notebook else None


def code_of(document: Document, running: tuple[Path, ...] = ()) -> Code:
    """Return a document's code for the host, with that of each notebook which it runs.

    `running` has the documents that lead to this one.
    """
    running = (*running, document.path.resolve())
    notebooks = {}
    for literal in RUN_MAGIC.findall(document.code):
        with suppress(ValueError, SyntaxError):  # running it will say what is wrong, and where
            path = run_by(ast.literal_eval(literal), running[0].parent)
            if path.suffix == ".ipynb" and path not in running:
                notebooks[str(path)] = code_of(Document(path), running)
    return {
        "source": document.code,
        "locations": [line.location for line in document.lines],
        "contexts": document.contexts,
        "notebooks": notebooks,
    }


def require_exists(target: str) -> None:
    """Raise UserError if a name is no Python file or module, and say what it seems to be."""
    path = Path(target)
    if is_file(target) and not path.exists():
        raise UserError(f"there is no file {target}. Check the path.")
    is_a_module = (path / "__init__.py").exists() or Path(f"{target}.py").exists()
    inside = [] if is_a_module else sorted([*path.glob("*.py"), *path.glob("*.ipynb")])
    if inside:
        raise UserError(f"{target} is a folder. Name a file in it, such as {inside[0]}.")
    source = Source(path)
    has_prose = any(line.text and not (line.is_code or line.cell) for line in source.lines)
    if (has_prose or not is_file(target)) and source.is_in_the_lessons_style:
        raise UserError(f"{target} is no Python file. {AS_LESSON}")
    looks_like_a_name = all(step.isidentifier() for step in target.split("."))
    if not is_file(target) and (path.is_file() or not looks_like_a_name):
        raise UserError(
            f'{target!r} is no Python file or module. For a program, use --cmd "node impl.js" '
            "(command= in nlspec.testing)."
        )


def split_off_stack(stderr: bytes) -> tuple[bytes, tuple[Frame, ...]]:
    """Part what a target printed from the stack that faulthandler added, and read the stack."""
    printed, _, stack = stderr.partition(b"Stack (most recent call first):")
    frames = []
    for file, line, function in re.findall(rb'File "(.*)", line (\d+) in (.*)', stack):
        frames.append(Frame(unescaped(file), int(line), unescaped(function)))
    return printed, tuple(frames)


def unescaped(name: bytes) -> str:
    """Read a name in which faulthandler has escaped all that is not ASCII."""
    return name.decode("unicode_escape", "replace")
