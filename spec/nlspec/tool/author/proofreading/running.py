"""Running a lesson's code in a process of its own, block by block."""

import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nlspec.contract.operations import Request
from nlspec.tool.check.implementations.notebooks import code_of
from nlspec.tool.check.implementations.program import Program
from nlspec.tool.check.implementations.python import PythonProgram
from nlspec.tool.check.options import Options
from nlspec.tool.check.worker.statements import top_statements
from nlspec.tool.core.documents import Document
from nlspec.tool.core.lines import Chunk, Line


@dataclass
class CodeBlock:
    """Some code, and the lines between it and the next code."""

    code: dict[int, Line]  # by their numbers in the document's script
    chunk: Chunk | None = None  # if it is a notebook's cell, or an example of doctest
    following: list[Line] = field(default_factory=list)
    answers: list[dict[str, Any]] = field(default_factory=list)  # see worker/printing.py
    crash: tuple[Line, str] | None = None  # where it stopped, and why


def blocks_of(document: Document) -> list[CodeBlock]:
    """Split a document into blocks. The first has no code. Fences that touch are one block."""
    blocks = [CodeBlock({})]
    for number, line in enumerate(document.lines, 1):
        block = blocks[-1]
        is_source = line.chunk is not None and not line.role
        if not is_source and not (line.is_code and line.text.strip()):
            block.following.append(line)
            continue
        chunk = line.chunk if line.chunk and line.chunk.sort != "fence" else None
        is_parted = any(each.text.strip() for each in block.following)
        if not block.code or chunk is not block.chunk or is_parted:
            blocks.append(block := CodeBlock({}, chunk))
        block.code[number] = line
        block.following.clear()
    return blocks


class RunRequest(Request):
    """The request to run one statement, example or cell."""

    @property
    def in_order(self) -> dict[str, Any]:
        return self.arguments


def steps_of(block: CodeBlock, statements: dict[int, list[int]]) -> list[tuple[Line, RunRequest]]:
    """List the requests that run a block, each with its line.

    `statements` has the numbers of the top-level statements that start on each line.
    """
    if block.chunk is None:
        return [
            (line, RunRequest("statement", {"number": number}))
            for at, line in block.code.items()
            for number in statements.get(at, [])
        ]
    chunk, first = block.chunk, next(iter(block.code.values()))
    if chunk.is_skipped:
        return []
    if chunk.sort == "example":
        return [(first, RunRequest("example", {"source": chunk.source}))]
    cell = {"number": first.cell, "source": chunk.source, "may_raise": chunk.may_raise}
    return [(first, RunRequest("cell", cell))]


def run_blocks(document: Document, timeout: float, python: str | None) -> list[CodeBlock]:
    """Run a lesson, and return its blocks with their answers, as far as the first that crashes."""
    blocks = blocks_of(document)
    statements: dict[int, list[int]] = {}
    for number, statement in enumerate(top_statements(document.code, "", document.contexts)):
        statements.setdefault(statement.lineno, []).append(number)
    with process_for(document, timeout, python) as program:
        for count, block in enumerate(blocks, 1):
            for line, step in steps_of(block, statements):
                reply = program.ask(step)
                if reply.kind != "answer":
                    block.crash = line, " ".join(str(reply.value).split())
                    return blocks[:count]
                block.answers.append(reply.value)
    return blocks


@contextmanager
def process_for(document: Document, timeout: float, python: str | None) -> Iterator[Program]:
    """Offer the process in which a lesson runs. It is started when it is first asked."""
    program = PythonProgram(Options(__file__, python=python, timeout=timeout))
    program.name = str(document.path)
    program.settings |= {
        "name": str(document.path.resolve()),
        "code": code_of(document, strict=False),
        "output": {
            "kernel": str(Path(__file__).with_name("kernel.py")) if document.is_notebook else "",
            "packages": sysconfig.get_path("purelib"),
            "has_examples": any(x.chunk and x.chunk.sort == "example" for x in document.lines),
        },
    }
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        program.variables["IPYTHONDIR"] = folder  # so that no settings or history are the user's
        try:
            yield program
        finally:
            program.close()
