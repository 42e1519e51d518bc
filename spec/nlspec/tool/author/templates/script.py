"""A template's code: running it in a process of its own, and checking it against the fiction."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import orjson

from nlspec.contract.operations import Request
from nlspec.lessons.study import Study
from nlspec.tool.check.implementations.python import PythonProgram
from nlspec.tool.check.options import Options
from nlspec.tool.check.worker.cells import Cell
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fictions import published

from .parsing import Finding

STALE = "the code disagrees with the reference on this fiction, so a constant may be stale: "


class Script:
    """All the code blocks of one lesson, and in `study` the results for its fiction.

    Whoever runs a block must close `runner` afterwards.
    """

    def __init__(self, path: Path, options: Options, study: Study | None = None) -> None:
        self.path, self.study = path, study or Study(options.fiction or published())
        self.options = replace(options, implementation=str(path.absolute()), as_lesson=True)
        self.cells: list[Cell] = []
        self.runner = self.program(None)
        self.functions: list[str] = []  # those that have one of the lessons' own names
        self.checked: list[str] = []  # the operations that they were checked as
        self.filler: list[str] | None = None

    def program(self, cells: list[Cell] | None) -> PythonProgram:
        """Return a worker that has loaded some cells, or one that runs the cells it is sent."""
        program = PythonProgram(self.options, cells=cells, folder=str(self.path.absolute().parent))
        program.variables["MPLBACKEND"] = "agg"  # Otherwise a plot would wait to be closed.
        return program

    def run(self, source: str, file: str, lines: list[int]) -> str:
        """Run one more block, which came from these lines of a file. Return what it prints."""
        self.cells.append(Cell(file=file, source=dedent(source), lines=lines, context=""))
        reply = self.runner.ask(Request.from_json("run", orjson.dumps({"cell": self.cells[-1]})))
        if reply.kind != "answer":
            raise UserError(f"a block of code failed. {reply.value}")
        self.functions, self.filler = reply.value["functions"], reply.value["filler"]
        return str(reply.value["printed"])

    def check(self, every_check: bool) -> list[Finding]:
        """Check any of the lessons' own functions, on the fiction alone or with every check."""
        if not self.functions:
            return []
        from nlspec.tool.check.checker import Checker  # These are slow to import.
        from nlspec.tool.check.reports.report import Report
        from nlspec.tool.check.suite import selected_by

        checks = [each for each in selected_by(self.options) if every_check or each.uses_published]
        with closing(self.program(self.cells)) as program:
            options = replace(self.options, diagnose=every_check)
            checker = Checker(options, lambda *_: "", checks, program)
            report = Report(options, [checker.run(check) for check in checks])
        if report.verdict is None:
            names = ", ".join(self.functions)
            reason = report.error or "If it is not the lessons' function, give it another name."
            raise UserError(f"{self.path}: no check could be run on {names}. {reason}")
        self.checked = sorted({each.operation for each in report.results if each.status == "pass"})
        file, line = self.cells[0]["file"], self.cells[0]["lines"][0]
        findings = []
        for check, result in zip(checks, report.results, strict=True):
            if result.finding:  # A call that has the whole fiction is too long to show in full.
                where = result.finding["where"] or {"file": file, "line": line}
                about = STALE + result.message if check.uses_published else result.finding["text"]
                findings.append(Finding(where["file"], where["line"], about))
        if self.filler not in (None, self.study.fiction.filler):
            findings.append(Finding(file, line, f"{STALE}FILLER is not fiction.filler."))
        return findings
