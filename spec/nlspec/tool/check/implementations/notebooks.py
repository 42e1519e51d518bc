"""Taking the code out of a notebook or a lesson, which runs without IPython.

The magics %run, %env, %time, %%time, %%capture and %%prun are honoured. Those that only display
or install something do nothing. Any other could change the code under test, so it is an error.
"""

import ast
import re
from pathlib import Path

from nlspec.tool.check.worker.loading import Code
from nlspec.tool.check.worker.statements import run_by
from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.magics import CELL_MAGIC

ALLOWED_MAGIC = re.compile(
    r"%%(time|capture|prun|timeit|markdown|html|latex|svg|javascript|js)\b.*"
    r"|%(run|env|time|timeit|matplotlib|config|precision|pip|conda|pwd|ls|cat|who|whos|pinfo2?"
    r"|history|autoreload|aimport|(re)?load_ext autoreload)\b[^>]*(>=[^>]*)*",
    re.IGNORECASE,
)
ALLOWED_COMMAND = re.compile(
    r"! *(pip3?|conda|(python3?|\{sys.executable\}) (-m pip|--version|-V)|ls|pwd|echo|cat|head"
    r"|nvidia-smi)\b([^>;|&`]|>=|[12&]?> ?/dev/null|2>&1)*"
)
# IPython's transformer turns each magic and shell command into a call such as this.
CALL = re.compile(r"get_ipython\(\)\.(run_line_magic|run_cell_magic|system|getoutput)\((.*)\)")
PREFIXES = {"run_line_magic": "%", "run_cell_magic": "%%", "system": "!", "getoutput": "!!"}


def magics_in(document: Document) -> list[tuple[str, str]]:
    """List each magic and shell command that would run, as it is typed, with its place."""
    found, seen = [], set()
    for line in document.lines:
        if line.is_code and line.chunk and not line.chunk.is_skipped and line.chunk not in seen:
            seen.add(line.chunk)
            if magic := CELL_MAGIC.match(line.chunk.source):
                found.append((f"%%{magic[1]}", line.location))
        if line.is_code and (call := CALL.search(line.text)):
            try:
                words = " ".join(ast.literal_eval(f"[{call[2]}]")[:2])
            except (ValueError, SyntaxError, TypeError):
                words = call[0]
            found.append((PREFIXES[call[1]] + words.strip(), line.location))
    return found


def code_of(document: Document, running: tuple[Path, ...] = (), strict: bool = True) -> Code:
    """Return a document's code, with that of each notebook which it runs.

    `running` has the documents that lead to this one. Unless `strict`, any magic is let through.
    """
    running = (*running, document.path.resolve())
    notebooks = {}
    for magic, place in magics_in(document):
        if strict and not (ALLOWED_MAGIC.fullmatch(magic) or ALLOWED_COMMAND.fullmatch(magic)):
            raise UserError(
                f"{document.path}, {place}: `{magic[:60]}` could change the code under test, and "
                "nlspec does not run it. Write it in plain Python, or if the code does not need "
                "it, remove it or give its cell the tag skip-execution."
            )
        if magic.startswith("%run "):
            path = run_by(magic.removeprefix("%run "), running[0].parent)
            if path.suffix == ".ipynb" and path not in running:
                notebooks[str(path)] = code_of(Document(path), running, strict)
    return {
        "source": document.code,
        "locations": [line.location for line in document.lines],
        "contexts": document.contexts,
        "notebooks": notebooks,
    }


def notebook_code(name: str, encoding: str | None) -> Code | None:
    """Return a notebook's code, or None for plain Python, which is simply imported."""
    return code_of(Document(Path(name), encoding)) if name.lower().endswith(".ipynb") else None
