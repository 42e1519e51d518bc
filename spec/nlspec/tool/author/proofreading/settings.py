"""Checking the fiction's numbers in a lesson's code, which go by the lessons' own names."""

import ast
from collections.abc import Iterator
from dataclasses import fields
from typing import NamedTuple

from nlref.fiction import Chances, Fiction
from nlspec.tool.check.worker.lesson import LESSON_FUNCTIONS
from nlspec.tool.core.cells import CellPath
from nlspec.tool.core.code_in_text import parsed
from nlspec.tool.core.documents import Document
from nlspec.tool.core.lines import Line

from .facts import PHRASES_OF_A_KIND, THRESHOLD_OF, Values
from .spots import Spot, number_spot

LENGTH_OF = {
    "KINDS": "kinds",
    "PHRASES": PHRASES_OF_A_KIND[1],
    "NOISE": "noise",
    "REGIONS": "line_markers",
}

Found = Iterator[tuple[ast.expr, CellPath]]  # an expression, and the setting that it spells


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


class Code:
    """A lesson's code, parsed."""

    def __init__(self, document: Document) -> None:
        self.lines = document.lines
        self.tree = parsed(document.code) or ast.Module([], [])
        self.statements = statements_by_name(self.tree)
        self.constants = dict(assignments(self.tree))

    def inside(self, name: str) -> list[ast.AST]:
        """List all that is in the statement which defines a name, in reading order."""
        nodes = [node for each in self.statements.get(name, [])[:1] for node in ast.walk(each)]
        return sorted(nodes, key=lambda n: (getattr(n, "lineno", 0), getattr(n, "col_offset", 0)))

    def literal(self, node: ast.expr) -> ast.expr | None:
        """Return the number, with any sign, that an expression is or names, or None."""
        if isinstance(node, ast.Name):
            node = self.constants.get(node.id, node)
        number = node.operand if isinstance(node, ast.UnaryOp) else node
        is_number = isinstance(number, ast.Constant) and type(number.value) in (int, float)
        return node if is_number and node.lineno == node.end_lineno else None

    def text_of(self, node: ast.expr) -> tuple[Line, int, str]:
        """Return a number's line, its column and its text."""
        line = self.lines[node.lineno - 1]
        data = line.text.encode()  # in which a node's columns are counted
        start = len(data[: node.col_offset].decode())
        return line, start, data[node.col_offset : node.end_col_offset].decode()

    def lines_of(self, name: str) -> list[Line]:
        statement = self.statements[name][0]
        return self.lines[statement.lineno - 1 : statement.end_lineno]

    def sample_numbers(self) -> list[int]:
        """Return the numbers in `for i in (25, 40): print(DATA[i]...)`."""
        for statement in self.tree.body:
            match statement:
                case ast.For(ast.Name(name), ast.Tuple(items) | ast.List(items)):
                    numbers = [self.literal(item) for item in items]
                    if f"DATA[{name}]" in ast.unparse(statement) and all(numbers):
                        return [ast.literal_eval(number) for number in numbers if number]
        return []


def assignments(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """Yield each top-level name with the expression that is assigned to it."""
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                yield name, value
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
                yield from zip(map(ast.unparse, names), values, strict=False)


def number_spots(code: Code, right: Values) -> list[Spot]:
    """Find each numeric setting in the code, with its right value."""
    spots = {}
    for node, path in [*in_constants(code), *in_build_note(code), *sizes(code), *thresholds(code)]:
        if literal := code.literal(node):
            spots[literal] = number_spot(*code.text_of(literal), ("fiction", *path), right)
    return [x for x in spots.values() if x.path != PHRASES_OF_A_KIND or x.path in right]


def unequal_lists(code: Code, fiction: Fiction) -> list[Spot]:
    """Return one finding if the code has one length for all lists of phrases, and they differ."""
    lengths = [len(kind.phrases) for kind in fiction.kinds]
    fixed = [(x, literal) for x in picks(code) if (literal := code.literal(x.length))]
    fixed = [(pick, literal) for pick, literal in fixed if pick.name == "PHRASES"]
    if len(set(lengths)) == 1 or not fixed:
        return []
    changes = [
        f"on {code.lines[pick.length.lineno - 1].location}, pick with "
        f"`(choices := {pick.items})[int({pick.draw} * len(choices))]`"
        for pick, _ in fixed
    ]
    why = (
        f"the kinds have unequal numbers of phrases ({', '.join(map(str, lengths))}), so no one "
        f"number will do. In the original, {'; '.join(changes)}. Then write the copies again"
    )
    return [Spot(*code.text_of(fixed[0][1]), None, why, PHRASES_OF_A_KIND)]


class Pick(NamedTuple):
    """A random choice from a list, as in `PHRASES[kind][int(draw() * 12)]`."""

    name: str  # PHRASES
    items: str  # PHRASES[kind]
    draw: str  # draw()
    length: ast.expr  # 12


def picks(code: Code) -> Iterator[Pick]:
    """Find the random choices in `build_note`."""
    for node in code.inside("build_note"):
        match node:
            case ast.Subscript(items, ast.Call(_, [ast.BinOp(ast.Call() as draw, ast.Mult(), n)])):
                text = ast.unparse(items)
                yield Pick(text.partition("[")[0], text, ast.unparse(draw), n)


def in_constants(code: Code) -> Found:
    """Find the seed and the shares."""
    if "SEED" in code.constants:
        yield code.constants["SEED"], ("seed",)
    for i, share in enumerate(getattr(code.constants.get("SHARES"), "elts", [])):
        yield share, ("shares", str(i))


def in_build_note(code: Code) -> Found:
    """Find the offset, the chances and the lengths of lists in `build_note`."""
    chances = []
    for node in code.inside("build_note"):
        match node:
            case ast.BinOp(ast.Name("SEED"), ast.Add(), offset):
                yield offset, ("stream_offset",)
            case ast.Compare(ast.Call(), [ast.Lt()], [chance]):
                chances.append(chance)
    yield from ((x.length, (LENGTH_OF[x.name],)) for x in picks(code) if x.name in LENGTH_OF)
    if len(chances) == len(fields(Chances)):
        for chance, field in zip(chances, fields(Chances), strict=True):
            yield chance, ("chances", field.name)


def sizes(code: Code) -> Found:
    """Find the size of the corpus, and where it is split."""
    for statement in code.tree.body:
        builds_notes = "build_note(" in ast.unparse(statement)
        for node in [] if isinstance(statement, ast.FunctionDef) else ast.walk(statement):
            match node:
                case ast.Call(ast.Name("range"), [size]) if builds_notes:
                    yield size, ("size",)
                case ast.Subscript(ast.Name("DATA"), ast.Slice(lower, upper)):
                    if split := lower or upper:
                        yield split, ("train_size",)


def thresholds(code: Code) -> Found:
    """Find the thresholds of the selector and of systems A and B."""
    for name, predictor in THRESHOLD_OF.items():
        for node in code.inside(LESSON_FUNCTIONS[predictor]):
            match node:
                case ast.Compare(_, [ast.Gt() | ast.GtE()], [threshold]):
                    literal = code.literal(threshold)
                    if literal and isinstance(ast.literal_eval(literal), float):
                        yield threshold, ("thresholds", name)


def other_numbers(code: Code, placed: list[Spot], was: Values, right: Values) -> Iterator[Spot]:
    """Yield any other number that equals a changed setting, since it may be that setting."""
    taken = {(spot.line, spot.start) for spot in placed}
    found = {spot.path for spot in placed}
    changed = {
        value: path
        for path, value in was.items()
        if path[0] == "fiction" and path not in found and right.get(path) != value
        if isinstance(value, float) or value >= 100
    }
    for node in ast.walk(code.tree):
        if isinstance(node, ast.Constant) and node.value in changed:
            line, start, printed = code.text_of(node)
            if (line, start) not in taken:
                path = changed[node.value]
                doubt = f"it may be {'.'.join(path[1:])}, which is now {right.get(path)}"
                yield Spot(line, start, printed, None, doubt)
