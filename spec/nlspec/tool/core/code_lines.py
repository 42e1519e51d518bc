"""Finding the Python code in a lesson that is Markdown or plain text."""

import re
import warnings
from codeop import compile_command

from .markdown import fences, indented_blocks

LONGEST_STATEMENT = 400  # lines
PYTHON = re.compile(r"\b(i?python3?|py|code-cell)\b", re.IGNORECASE)  # the language of a fence
PROMPT = re.compile(r"\s*(>>>|\.\.\.) (.*)")
CONTINUATION = re.compile(r"\s|$|(else|elif|except|finally)\b.*:")
# A heading of one word, or `total: 12`, parses too. Code opens with a keyword, a call or an `=`.
OPENING = re.compile(r"[#@]|(import|from|assert|if|for|while|with|try)\b|[\w.]+\(|.*[^<>=]=[^=]")
# A line like these is code even if it does not parse, so that a typo in it is reported.
SURELY_CODE = re.compile(
    r"(def|class) \w+ ?[(:]|print\(|[A-Z][A-Z_\d]+(, *[A-Z][A-Z_\d]+)* *= "
    r"|(for [\w, ()]+ in \S+|(for|if|while|with) .*[(\[=<>].*):\s*$"
)
SURELY_A_BODY = re.compile(r"\s+((return|if|for|while)\b|[\w.\[\]\"', ]+( [-+*/]?= |\())")


def code_lines(text: str) -> dict[int, str]:
    """Map the index of each line of code to its text, without any prompt or Markdown indent.

    A fence in Python is code. In a fence with no language, an indented block, or a text with no
    fences at all, each statement that Python can parse is code.
    """
    lines, blocks = text.split("\n"), fences(text)
    found = {} if blocks else statements_in(lines)
    if not found:
        blocks += indented_blocks(text)
    for block in blocks:
        body = block.text.removesuffix("\n").split("\n")
        first = block.start + (block.kind == "fence")
        if PYTHON.search(block.info) and not PROMPT.match(block.text):
            found.update(enumerate(body, first))
        elif not block.info and "```" not in block.text:
            found.update(statements_in(body, first))
    for index, line in enumerate(lines):
        prompt = PROMPT.match(line)
        if prompt and index not in found and (prompt[1] == ">>>" or index - 1 in found):
            found[index] = prompt[2]
    return found


def statements_in(lines: list[str], first: int = 0) -> dict[int, str]:
    """Return the lines that belong to statements or are comments, numbered from `first`."""
    found: dict[int, str] = {}
    start = 0
    while start < len(lines):
        end = end_of_statement(lines, start) if lines[start][:1].strip() else start
        source = "\n".join(lines[start:end])
        if SURELY_CODE.match(source) or (OPENING.match(source) and state_of(source) == "complete"):
            found.update(enumerate(lines[start:end], first + start))
            start = end
        else:
            start += 1
    return found


def end_of_statement(lines: list[str], start: int) -> int:
    """Return the index after a line, its body and whatever it leaves open, such as a bracket."""
    last = min(len(lines), start + LONGEST_STATEMENT)
    for end in range(start + 1, last):
        line, source = lines[end], "\n".join(lines[start:end])
        if not CONTINUATION.match(line) and state_of(source) != "unfinished":
            return end
        # After a blank line, an indented line may also be the first one of the output.
        is_unclear = line.strip() and not lines[end - 1].strip() and not SURELY_A_BODY.match(line)
        if is_unclear and state_of(f"{source}\n{line}") == "broken":
            return end
    return last


def state_of(source: str) -> str:
    """Tell whether a text is "complete" Python, is "unfinished", or is "broken" beyond repair."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return "complete" if compile_command(f"{source}\n", symbol="exec") else "unfinished"
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return "broken"
