"""Taking the code out of a notebook or a lesson, with the place of each line."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from nlspec.tool.check.worker.loading import Code, Place, place_text
from nlspec.tool.check.worker.statements import run_by
from nlspec.tool.core.code_lines import code_lines
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import decode, read_bytes, with_lf

from .magics import ALLOWED, CELL_MAGIC, as_python, first_error, magic_in

LARGEST = 2**25  # bytes; a notebook holds its pictures too
# The tags of a cell, as nbclient and nbval spell them.
SKIP = {"skip-execution", "nbval-skip"}
MAY_RAISE = {"raises-exception", "nbval-raises-exception"}


@dataclass(frozen=True)
class Piece:
    """A notebook's cell, or consecutive lines of code in a lesson."""

    source: str
    first_line: int = 1
    cell: int = 0
    may_raise: bool = False


def code_of(path: Path, encoding: str | None = None, running: tuple[Path, ...] = ()) -> Code:
    """Return a file's code, with that of each notebook which it runs.

    `running` has the notebooks that lead to this one.
    """
    running = (*running, path.resolve())
    text = with_lf(decode(read_bytes(path, LARGEST), path, encoding).text)
    code = Code(source="", places=[], contexts=[], notebooks={})
    for piece in cells_of(text, path) if is_notebook(str(path)) else pieces_of(text, path):
        lines, first = as_python(piece.source, code["source"]), len(code["places"]) + 1
        if piece.may_raise and first_error("\n".join(lines)):
            continue
        for number, line in enumerate(lines, piece.first_line):
            place = str(path), number, piece.cell
            code["places"].append(place)
            magic = allowed_magic(line, place)
            if magic.startswith("%run "):
                other = run_by(magic.removeprefix("%run "), running[0].parent)
                if other.suffix == ".ipynb" and other not in running:
                    code["notebooks"][str(other)] = code_of(other, None, running)
        code["source"] += "\n".join(lines) + "\n"
        if contexts := contexts_of(piece):
            code["contexts"].append((first, len(code["places"]), ", ".join(contexts)))
    return code


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def notebook_code(name: str, encoding: str | None) -> Code | None:
    """Return a notebook's code, or None for plain Python, which is simply imported."""
    return code_of(Path(name), encoding) if is_notebook(name) else None


def cells_of(text: str, path: Path) -> list[Piece]:
    """List the cells of a notebook that are to run."""
    pieces = []
    try:
        for number, cell in enumerate(json.loads(text)["cells"], 1):
            tags = set((cell.get("metadata") or {}).get("tags") or [])
            if cell["cell_type"] == "code" and not tags & SKIP:
                source = with_lf("".join(cell["source"]))
                pieces.append(Piece(source, 1, number, bool(tags & MAY_RAISE)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UserError(
            f"cannot read {path}: it is not a notebook of format 4. Save it again in Jupyter."
        ) from None
    return pieces


def pieces_of(text: str, path: Path) -> Iterator[Piece]:
    """Yield the code of a script, Markdown or plain text. A lesson may be pasted into a script."""
    if path.suffix.lower() == ".py" and not first_error(text):
        yield Piece(text)
        return
    found = code_lines(text)
    for is_code, group in groupby(range(text.count("\n") + 1), found.__contains__):
        if is_code:
            indexes = list(group)
            yield Piece("\n".join(found[index] for index in indexes), indexes[0] + 1)


def allowed_magic(line: str, place: Place) -> str:
    """Return the magic on a line, or "". Reject one that could change the code under test."""
    magic = magic_in(line)
    if magic and not ALLOWED.fullmatch(magic):
        raise UserError(
            f"{place_text(place)}: `{magic[:60]}` could change the code under test, and nlspec "
            "does not run it. Write it in plain Python, or if the code does not need it, remove "
            "it or give its cell the tag skip-execution."
        )
    return magic


def contexts_of(piece: Piece) -> list[str]:
    """List what a piece must run `with`, to do what its tags and `%%capture` ask."""
    contexts = ["get_ipython().may_raise()"] if piece.may_raise else []
    magic = CELL_MAGIC.match(piece.source)
    if magic and magic[1] == "capture":
        names = [f" as {word}" for word in magic[2].split() if word.isidentifier()]
        contexts.append("get_ipython().capture()" + "".join(names[:1]))
    return contexts
