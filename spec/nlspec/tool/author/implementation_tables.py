"""`nlspec tables --impl`: the lessons' tables, computed by an implementation from start to end."""

from contextlib import closing
from dataclasses import asdict
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from nlspec.contract.compare import same
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import as_declared, shape_difference
from nlspec.lessons.study import Study
from nlspec.lessons.tables import TABLES, Data
from nlspec.tool.check.replies import Implementation
from nlspec.tool.core.cells import CellPath, Move, cells, with_cells
from nlspec.tool.core.display import Section, abridge, shorten, show

from .lesson_tables import cell_text, lesson_sections


def copies_below_one(study: Study) -> Data:
    """Compute the one cell of `procedure_counts` that the lessons print."""
    return {"copy": {"recall_below_one": sum(x["recall"] < 1 for x in study.overlaps("copy"))}}


# The learned rates and the counts are left out, because they call the reference directly.
BUILDERS = {
    name: table.build for name, table in TABLES.items() if not name.endswith(("_rates", "_counts"))
} | {"procedure_counts": copies_below_one}


class NoAnswer(Exception):
    """An operation is missing or has failed. The argument is its name."""


class ImplementationTables:
    """An implementation's tables, beside the reference's.

    A table is not computed if it needs an operation that is missing or fails.
    """

    def __init__(self, implementation: Implementation, study: Study) -> None:
        self.implementation, self.study = implementation, study
        self.settings = asdict(study.fiction)
        self.errors: dict[str, str] = {}  # by operation
        self.needs: dict[str, str] = {}  # by table, the operation at which it stopped
        self.expected = {name: build(study) for name, build in BUILDERS.items()}
        operations = SimpleNamespace(**{name: partial(self.call, name) for name in OPERATIONS})
        own_study = cache(partial(Study, study.fiction, operations))
        tables = {}
        with closing(implementation):
            for name, build in BUILDERS.items():
                try:
                    tables[name] = build(own_study())
                except NoAnswer as error:
                    self.needs[name] = str(error)
                except (ArithmeticError, LookupError, TypeError, ValueError):
                    pass  # Its answers do not fit together, as when its corpus is empty.
        self.actual = dict(cells(tables))
        self.differences: list[Data] = []
        self.not_computed: list[Data] = []
        for path, expected in cells(self.expected):
            if path not in self.actual:
                self.not_computed.append({"cell": path, "needs": self.needs.get(path[0])})
            elif not same(expected, actual := self.actual[path]):
                self.differences.append({"cell": path, "expected": expected, "actual": actual})

    def call(self, operation: str, *args: Any) -> Any:
        """Return the implementation's answer. An operation that has failed is not tried again."""
        values = [self.settings if value is self.study.fiction else value for value in args]
        request, shape = Request.of(operation, *values), OPERATIONS[operation].answer
        name = str(request.variant)
        if name in self.errors:
            raise NoAnswer(name)
        reply = self.implementation.ask(request)
        if reply.kind == "answer":
            at = shape_difference(shape, reply.value)
            if not at:
                return as_declared(shape, reply.value)
            actual = shorten(show(abridge(at.actual)), 80)
            self.errors[name] = f"{at.where} should be {at.expected}, but is {actual}."
        elif reply.kind != "missing":
            self.errors[name] = str(reply.value)
        raise NoAnswer(name)

    def data(self) -> Data:
        """Return the tables as JSON, with null in each cell that was not computed."""
        return {
            **with_cells(self.expected, lambda path, _: self.actual.get(path)),
            "differences": self.differences,
            "not_computed": self.not_computed,
            "errors": self.errors,
        }

    def text_of(self, path: CellPath, expected: Any) -> str:
        """Write a cell, with the right value beside a wrong one."""
        if needed := self.needs.get(path[0]):
            return f"{needed} failed" if needed in self.errors else f"needs {needed}"
        if path not in self.actual:
            return "not computed"
        actual = float(self.actual[path]) if isinstance(expected, float) else self.actual[path]
        if same(expected, actual):
            return cell_text(path, actual)
        texts = Move(path, expected, actual).record()
        return f"{texts['new']} (should be {texts['old']})"

    def sections(self, name: str) -> list[Section]:
        """Lay out the tables, then the count of right cells, and the errors."""
        total, wrong = len(list(cells(self.expected))), len(self.differences)
        lines = [f"{name} computes all {total} cells as the reference does."]
        if wrong or self.not_computed:
            lines = [
                f"{name}: of {total} cells, {wrong} wrong, {len(self.not_computed)} not computed.",
                *(f"{x} failed: {' '.join(error.split())}" for x, error in self.errors.items()),
                "`nlspec check` shows which operations are missing and which rules are broken.",
            ]
        tables = lesson_sections(self.study, self.expected, self.text_of)
        return [*tables.values(), *map(Section, lines)]
