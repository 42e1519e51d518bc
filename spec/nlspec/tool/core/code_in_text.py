"""Finding the code in plain text, where code, output and prose alternate with no markup."""

import ast
import codeop
import re
import warnings

LONGEST_STATEMENT = 400  # lines
# What begins like this is code even if it does not parse, so that a typing error is reported.
SURELY_CODE = re.compile(
    r"(def|class) \w+ ?[(:]|print\(|[A-Z][A-Z_\d]+(, *[A-Z][A-Z_\d]+)* *= "
    r"|(for [\w, ()]+ in \S+|(for|if|while|with) .*[(\[=<>].*):\s*$"
)
GOES_ON = re.compile(r"\s|$|(else|elif|except|finally)\b.*:")
INDENTED_CODE = re.compile(r"\s+((return|if|for|while)\b|[\w.\[\]\"', ]+( [-+*/]?= |\())")


def parsed(source: str) -> ast.Module | None:
    """Parse Python without warnings. Return None if it is not Python."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def is_python(source: str) -> bool:
    return parsed(source) is not None


def is_unfinished(source: str) -> bool:
    """Tell whether a statement needs more lines, as when a bracket is still open."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return codeop.compile_command(source, symbol="exec") is None
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False


def does_something(source: str) -> bool:
    """Tell whether a text is real code.

    A one-word heading, or `total: 12`, parses too, but is not.
    """
    tree = parsed(source)
    if tree is None:
        return False
    for statement in tree.body:
        if isinstance(statement, ast.Expr) and not re.search(r"(\A|; *)[\w.]+\(", source):
            return False
        if isinstance(statement, ast.AnnAssign) and statement.value is None:
            return False
    return True


def end_of_block(lines: list[str], start: int) -> int:
    """Return the index after a line and all that is indented under it or that it leaves open."""
    end = start + 1
    while end < min(len(lines), start + LONGEST_STATEMENT):
        if not GOES_ON.match(lines[end]) and not is_unfinished("\n".join(lines[start:end])):
            break
        end += 1
    return end


def end_of_statement(lines: list[str], start: int) -> int | None:
    """Return the index after the statement that starts at a line, or None if none does."""
    if lines[start].startswith("#"):
        return start + 1
    end = end_of_block(lines, start)
    if does_something("\n".join(lines[start:end])):
        return end
    for cut in range(end - 1, start, -1):  # output that follows a blank line may be indented too
        if lines[cut].strip() and not lines[cut - 1].strip():
            if INDENTED_CODE.match(lines[cut]):
                break
            if does_something("\n".join(lines[start:cut])):
                return cut
    return end if SURELY_CODE.match(lines[start]) else None


def code_among(lines: list[str]) -> set[int]:
    """Return the indexes of the lines that are code."""
    code: set[int] = set()
    start = 0
    while start < len(lines):
        end = end_of_statement(lines, start) if lines[start][:1].strip() else None
        if end is None:
            start += 1
        else:
            code.update(range(start, end))
            start = end
    return code
