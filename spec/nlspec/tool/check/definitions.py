"""Finding the code in a target's file that answers an operation, for a finding to point to."""

import ast
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nlspec.contract.operations import Variant
from nlspec.tool.check.worker.lesson import ANSWERED_BY, LESSON_FUNCTIONS
from nlspec.tool.core.checks import WrongReply
from nlspec.tool.core.code_in_text import parsed
from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.lines import Line
from nlspec.tool.core.targets import Frame

CALLABLE = ast.FunctionDef | ast.ClassDef
MOST_HELPERS = 4
LESSON_NAMES = {"rng", "build_note", "measure", *LESSON_FUNCTIONS.values()}


class Definition(NamedTuple):
    """A name that a file defines, with its line and the definitions that it uses."""

    name: str
    line: Line
    uses: tuple["Definition", ...] = ()


def statements_by_name(tree: ast.Module) -> dict[str, list[ast.stmt]]:
    """Map each name, or key such as "gold", to the top-level statements that make or fill it."""
    found: dict[str, list[ast.stmt]] = {}
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            found[statement.name] = [statement]
            continue
        for node in ast.walk(statement):
            match node:
                case ast.Name(name) if name.isupper() and isinstance(node.ctx, ast.Store):
                    found[name] = [statement]
                case ast.Subscript(_, ast.Constant("gold"), ast.Store()):
                    found["gold"] = [statement]
                case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.Call(
                    ast.Attribute(ast.Name(name), "setdefault" | "append")
                ) if name in found:
                    found[name].append(statement)
    return found


class Source:
    """A target's file. One that cannot be read defines nothing: loading it will say why."""

    def __init__(
        self, path: Path | None = None, is_lesson: bool = False, encoding: str | None = None
    ) -> None:
        self.name = str(path or "")
        self.is_lesson = is_lesson  # whether it is judged as one
        self.path = path.resolve() if path else None
        self.lines: list[Line] = []
        self.loops: list[tuple[int, int]] = []  # the first and the last line of each `while`
        self.statements: dict[str, list[ast.stmt]] = {}
        with suppress(OSError, UserError):
            if path and path.is_file():
                document = Document(path, encoding)
                tree = parsed(document.code) or ast.Module([], [])
                self.lines, self.statements = document.lines, statements_by_name(tree)
                loops = [node for node in ast.walk(tree) if isinstance(node, ast.While)]
                self.loops = [(loop.lineno, loop.end_lineno or 0) for loop in loops]

    @property
    def is_in_the_lessons_style(self) -> bool:
        """Whether it has names that only the lessons use, or an `overlap` that gives a pair."""
        if self.statements.keys() & {"corpus", "random_stream", "summarize", "label_tokens"}:
            return False
        inside = [node for each in self.statements.get("overlap", []) for node in ast.walk(each)]
        answers = [node.value for node in inside if isinstance(node, ast.Return)]
        is_pair = any(isinstance(answer, ast.Tuple) for answer in answers)
        return is_pair or bool(self.statements.keys() & LESSON_NAMES)

    def definition(self, name: str) -> Definition:
        """Return the line at which a name is last defined."""
        return Definition(name, self.lines[self.statements[name][-1].lineno - 1])

    def used_by(self, names: list[str]) -> list[str]:
        """List these names and then what they use, the nearest first."""
        reached = list(names)
        for name in reached:
            for statement in self.statements[name]:
                for node in ast.walk(statement):
                    if isinstance(node, ast.Name) and node.id in self.statements:
                        reached += [] if node.id in reached else [node.id]
        return reached

    def running(self, frame: Frame) -> Definition | None:
        """Return the function of a frame that hung, or None if it is in another file.

        Its line is that of the innermost `while` around the frame's own, if there is one.
        """
        if Path(frame.file) != self.path or frame.line > len(self.lines):
            return None
        loops = [first for first, last in self.loops if first <= frame.line <= last]
        return Definition(frame.function, self.lines[max(loops, default=frame.line) - 1])

    def behind(self, wrong: WrongReply) -> Definition | None:
        """Return the code behind a wrong reply: where it hung, or else the operation's function."""
        running = list(dict.fromkeys(filter(None, map(self.running, wrong.stack))))
        if running:
            return running[0]._replace(uses=tuple(running[1:][:MOST_HELPERS]))
        return self.answering(wrong.call.request.variant)

    def answering(self, variant: Variant) -> Definition | None:
        """Return the definition that answers a variant, or None if the file has none."""
        names = [variant.operation]
        if self.is_lesson:
            names = ANSWERED_BY.get(variant.operation, [LESSON_FUNCTIONS.get(variant.choice, "")])
        reached = self.used_by([name for name in names if name in self.statements])
        if not reached:
            return None
        functions = [x for x in reached[1:] if isinstance(self.statements[x][-1], CALLABLE)]
        helpers = tuple(self.definition(name) for name in functions[:MOST_HELPERS])
        return self.definition(reached[0])._replace(uses=helpers)
