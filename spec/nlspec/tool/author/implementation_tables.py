"""The lessons' tables as an implementation computes them, from its own corpus to its own scores."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

from nlref.fiction import Fiction
from nlspec.contract.compare import same
from nlspec.contract.operations import OPERATIONS, VARIANTS, Request
from nlspec.contract.shapes import as_declared, shape_difference
from nlspec.lessons.study import Study
from nlspec.lessons.tables import TABLES, Data
from nlspec.tool.check.replies import Implementation
from nlspec.tool.core.cells import CellPath, Move, cells, with_cells
from nlspec.tool.core.display import Section, abridge, counted, shorten, show

from .lesson_tables import spelt

NO_FIGURE = (ArithmeticError, LookupError, TypeError, ValueError)  # from answers that do not fit
IN_SENTENCES = ("first_phrase_content", "procedure_counts")  # and in no printed table
SCORERS = {
    "token": ["gold_labels", "token_accuracy"],
    "entity": ["gold_labels", "entity_scores"],
    "document": ["document_accuracy"],
    "overlap": ["tokenize", "gold_labels", "marked_recall"],
}
COUNTERS = {
    "notes": [],
    "marked": ["gold_labels"],
    "unmarked": ["tokenize", "gold_labels"],
}


def copies_below_one(study: Study) -> Data:
    """Count the one cell of `procedure_counts` that is printed."""
    return {"copy": {"recall_below_one": sum(x["recall"] < 1 for x in study.overlaps("copy"))}}


# The learned rates and the counts are not printed, and the reference itself computes much of them.
BUILDERS = {
    name: table.build for name, table in TABLES.items() if not name.endswith(("_rates", "_counts"))
} | {"procedure_counts": copies_below_one}


def needs(path: CellPath) -> list[str]:
    """List the operations, procedures and systems that a cell rests on, besides the corpus."""

    def every(operation: str) -> list[str]:
        return [str(variant) for variant in OPERATIONS[operation].variants]

    match path:
        case ("sample_notes", *_):
            return []
        case ("held_out", column):
            return COUNTERS.get(column, ["tokenize"])
        case ("training_labels", _):
            return ["gold_labels"]
        case ("procedures", procedure, _) | ("filler", "generator" as procedure, _):
            return [f"summarize {procedure}", "score_summaries"]
        case ("filler", *_):
            return ["summarize copy", "score_summaries"]
        case ("procedure_rankings", _):
            return [*every("summarize"), "score_summaries"]
        case ("procedure_counts", procedure, _):
            return ["overlap", f"summarize {procedure}"]
        case ("first_phrase_content", "shuffled"):
            return ["content_ok"]
        case ("first_phrase_content", _):
            return ["summarize first", "score_summaries"]
        case ("systems", system, metric):
            return [f"label_tokens {system}", *SCORERS[metric]]
        case ("baselines", _, "baseline"):
            return ["baselines"]
        case ("baselines", metric, "difference"):
            return ["baselines", *every("label_tokens"), *SCORERS[metric]]
        case ("baselines", metric, _) | ("system_rankings", metric):
            return [*every("label_tokens"), *SCORERS[metric]]
    raise LookupError(f"say here which operations the cell {path} needs")


class Answers:
    """A target's operations as functions, for a study of one fiction.

    Where the target has no answer the reference's stands in, so that the study can go on. No cell
    that rests on such an answer is shown.
    """

    def __init__(self, target: Implementation, fiction: Fiction) -> None:
        self.target, self.fiction, self.settings = target, fiction, asdict(fiction)
        self.given: dict[tuple[str, bytes], Any] = {}
        self.missing: set[str] = set()
        self.errors: dict[str, str] = {}  # the first of each operation, procedure or system

    def functions(self) -> SimpleNamespace:
        return SimpleNamespace(**{name: partial(self.answer, name) for name in OPERATIONS})

    def answer(self, operation: str, *args: Any) -> Any:
        """Return the answer to a call. The target is asked each call once."""
        request = Request.of(operation, *(self.settings if x is self.fiction else x for x in args))
        key, name = (operation, request.params), str(request.variant)
        if key not in self.given and name not in self.missing and name not in self.errors:
            self.ask(request, key)
        return self.given[key] if key in self.given else self.stand_in(operation, args)

    def ask(self, request: Request, key: tuple[str, bytes]) -> None:
        """Ask the target, and keep its answer, or why it has none."""
        name, shape = str(request.variant), OPERATIONS[request.operation].answer
        reply = self.target.ask(request)
        if reply.kind == "missing":
            self.missing.add(name)
        elif reply.kind != "answer":
            self.errors[name] = str(reply.value)
        elif at := shape_difference(shape, reply.value):
            got = shorten(show(abridge(at.actual)), 80)
            self.errors[name] = f"{at.where} should be {at.expected}, and is {got}."
        else:
            self.given[key] = as_declared(shape, reply.value)

    def stand_in(self, operation: str, args: tuple[Any, ...]) -> Any:
        """Return the reference's answer, or a blank if the target's own answers have none."""
        try:
            return OPERATIONS[operation].function(*args)
        except NO_FIGURE:
            outline = OPERATIONS[operation].outline
            return dict.fromkeys(outline, 0) if isinstance(outline, dict) else [] if outline else 0


@dataclass(frozen=True)
class Cell:
    """A cell's right value, and the target's or else why it has none."""

    right: Any
    value: Any = None
    needs: str = ""  # the first operation that it lacks
    lack: str = ""  # that in words, or what else went wrong

    @property
    def differs(self) -> bool:
        return not self.lack and not same(self.right, self.value)

    def text(self, path: CellPath) -> str:
        """Write the cell, with the right figure beside one that differs."""
        if self.lack:
            return f"? ({self.lack})" if path[0] in IN_SENTENCES else self.lack
        value = float(self.value) if isinstance(self.right, float) else self.value
        own, right = spelt(path, value), spelt(path, self.right)
        if own == right and self.differs:  # it takes more digits to show
            _, right, own, _ = Move((), self.right, value).row()
        return f"{own} (should be {right})" if self.differs else own


class TargetTables:
    """The printed cells of a target's tables, beside those of the reference's study."""

    def __init__(self, target: Implementation, study: Study) -> None:
        self.answers = Answers(target, study.fiction)
        self.right = {name: build(study) for name, build in BUILDERS.items()}
        try:
            own = Study(study.fiction, self.answers.functions())
            values = {name: built(partial(build, own)) for name, build in BUILDERS.items()}
        finally:
            target.close()
        by_path = dict(cells(values))
        self.cells = {x: self.cell(x, right, by_path.get(x)) for x, right in cells(self.right)}

    def cell(self, path: CellPath, right: Any, value: Any) -> Cell:
        """Make a cell. It has no value if it rests on an operation that gave none."""
        wanted = {"corpus", *needs(path)}
        for name in (name for name in map(str, VARIANTS) if name in wanted):
            if name in self.answers.missing:
                return Cell(right, needs=name, lack=f"needs {name}")
            if name in self.answers.errors:
                return Cell(right, needs=name, lack=f"{name} failed")
        return Cell(right, lack="no figure") if value is None else Cell(right, value)

    @property
    def are_right(self) -> bool:
        return not any(cell.differs or cell.lack for cell in self.cells.values())

    def text_of(self, path: CellPath, right: Any) -> str:
        return self.cells[path].text(path)

    def data(self) -> Data:
        """Return the tables as JSON, with null for a cell that has no value, and what is amiss."""
        data: Data = with_cells(self.right, lambda path, _: self.cells[path].value)
        listed = self.cells.items()
        return data | {
            "differences": [
                {"cell": path, "expected": cell.right, "actual": cell.value}
                for path, cell in listed
                if cell.differs
            ],
            "not_computed": [
                {"cell": path, "needs": cell.needs or None} for path, cell in listed if cell.lack
            ],
            "errors": self.answers.errors,
        }

    def closing_sections(self, name: str) -> list[Section]:
        """Say how many cells are right, and what to do about the others."""
        differing = sum(cell.differs for cell in self.cells.values())
        lacking = sum(bool(cell.lack) for cell in self.cells.values())
        if self.are_right:
            return [Section(f"{name} computes all {len(self.cells)} cells as the reference does.")]
        right = len(self.cells) - differing - lacking
        title = (
            f"{name}: {counted(right, 'cell')} right, {differing} wrong, {lacking} not computed."
        )
        missing = [each for each in map(str, VARIANTS) if each in self.answers.missing]
        remarks = [f"Not written yet: {', '.join(missing)}."] if missing else []
        remarks += [f"{x} failed: {' '.join(y.split())}" for x, y in self.answers.errors.items()]
        if any(cell.lack and not cell.needs for cell in self.cells.values()):
            remarks.append(
                "A cell has no figure where the answers behind it do not fit each other."
            )
        if differing or len(remarks) > bool(missing):
            remarks.append("A check says which rule is broken: `nlspec check`, or your tests.")
        return [Section(line) for line in [title, *remarks]]


def built(build: Callable[[], Data]) -> Data:
    """Build a table, or none if the target's answers make no sense together."""
    try:
        return build()
    except NO_FIGURE:
        return {}
