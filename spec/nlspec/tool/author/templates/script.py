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
from nlspec.tool.check.worker.loading import Code, Place
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fictions import published

from .parsing import Finding

STALE = "the code disagrees with the reference on this fiction, so a constant may be stale: "


class Script:
    """All code blocks of one lesson. `study` has the results for its fiction."""

    def __init__(self, path: Path, options: Options) -> None:
        self.path, self.study = path, Study(options.fiction or published())
        self.options = replace(options, implementation=str(path.absolute()), as_lesson=True)
        self.code = Code(source="", places=[], contexts=[], notebooks={})
        self.runner = self.program(script=True)
        self.functions: list[str] = []  # those that have one of the lessons' own names
        self.checked: list[str] = []  # the operations that they were checked as
        self.filler: list[str] | None = None

    def program(self, **settings: bool) -> PythonProgram:
        program = PythonProgram(self.options, self.code)
        program.settings |= {"folder": str(self.path.absolute().parent), **settings}
        program.variables["MPLBACKEND"] = "agg"  # or a picture would wait to be closed
        return program

    def run(self, lines: list[str], places: list[Place]) -> str:
        """Run one more block, and return what it prints."""
        source = dedent("\n".join(lines)) + "\n"
        arguments = orjson.dumps({"source": source, "places": places})
        reply = self.runner.ask(Request.from_json("run", arguments))
        if reply.kind != "answer":
            raise UserError(f"a block of code failed. {reply.value}")
        self.code["source"] += source
        self.code["places"] += places
        self.functions, self.filler = reply.value["functions"], reply.value["filler"]
        return str(reply.value["printed"])

    def check(self, every_check: bool) -> list[Finding]:
        """Check any of the lessons' own functions, on the fiction alone or with every check."""
        if not self.functions:
            return []
        from nlspec.tool.check.checker import Checker  # these take a while to import
        from nlspec.tool.check.reports.report import Report
        from nlspec.tool.check.suite import selected_by

        checks = [x for x in selected_by(self.options) if every_check or x.uses_published]
        with closing(self.program()) as program:
            options = replace(self.options, diagnose=every_check)
            checker = Checker(options, lambda *_: "", checks, program)
            report = Report(options, [checker.run(check) for check in checks])
        if report.verdict is None:
            reason = report.error or "If it is not the lessons' function, give it another name."
            raise UserError(f"{self.path}: no check could be run on {self.functions}. {reason}")
        self.checked = sorted({x.operation for x in report.results if x.status == "pass"})
        file, line, _ = self.code["places"][0]
        findings = []
        for check, result in zip(checks, report.results, strict=True):
            if result.finding:  # One that sends the whole fiction is too long to show in full.
                where = result.finding["where"] or {"file": file, "line": line}
                about = STALE + result.message if check.uses_published else result.finding["text"]
                findings.append(Finding(where["file"], where["line"], about))
        if self.filler not in (None, self.study.fiction.filler):
            findings.append(Finding(file, line, f"{STALE}FILLER is not fiction.filler."))
        return findings
