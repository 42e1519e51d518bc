"""A template's code: running it in a process of its own, and checking it against the fiction."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import orjson

from nlspec.contract.operations import Request
from nlspec.tool.check.implementations.python import PythonProgram
from nlspec.tool.check.options import Options
from nlspec.tool.check.worker.lesson import LESSON_NAMES
from nlspec.tool.check.worker.loading import Code, Place
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fictions import published

from .parsing import Finding

STALE = "the code disagrees with the reference on this fiction, so a constant may be stale:"


class Script:
    """All code blocks of one lesson. `options` has the lesson's fiction and the time-out."""

    def __init__(self, path: Path, options: Options) -> None:
        self.path, self.fiction = path, options.fiction or published()
        self.options = replace(options, implementation=str(path.absolute()), as_lesson=True)
        self.code = Code(source="", places=[], contexts=[], notebooks={})
        self.runner = self.program(script=True)
        self.functions: list[str] = []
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

    def close(self) -> None:
        self.runner.close()

    def check(self, every_check: bool) -> list[Finding]:
        """Check any of the lessons' own functions, on the fiction alone or with every check."""
        if LESSON_NAMES.isdisjoint(self.functions):
            return []
        from nlspec.tool.check.checker import Checker  # these take a while to import
        from nlspec.tool.check.reports.report import Report
        from nlspec.tool.check.suite import selected_by

        checks = [x for x in selected_by(self.options) if every_check or x.uses_published]
        with closing(self.program()) as program:
            checker = Checker(self.options, lambda *_: "", checks, program)
            report = Report(self.options, [checker.run(check) for check in checks])
        if report.verdict is None:
            names = ", ".join(sorted(LESSON_NAMES.intersection(self.functions)))
            reason = report.error or "If it is not the lessons' function, give it another name."
            raise UserError(f"{self.path}: no check could be run on {names}. {reason}")
        findings = []
        for check, result in zip(checks, report.results, strict=True):
            if result.finding:  # One that sends the whole fiction is too long to show in full.
                where, text = result.finding["where"] or {}, result.finding["text"]
                about = f"{STALE} {result.message}" if check.uses_published else text
                place = where.get("file", str(self.path)), where.get("line", 1)
                findings.append(Finding(*place, about))
        if self.filler not in (None, self.fiction.filler):
            findings.append(Finding(str(self.path), 1, f"{STALE} FILLER is not fiction.filler."))
        return findings
