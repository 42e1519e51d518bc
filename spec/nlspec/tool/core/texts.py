"""Markdown or plain text as lines: which are code, and which are marked as its output."""

import ast
import re
from collections.abc import Iterator
from itertools import takewhile

from .code_in_text import code_among, parsed
from .lines import ERROR, FENCE, OUTPUT, Chunk, Line
from .magics import as_code
from .markdown import Block, fences, indented_blocks

PYTHON = ("python", "python3", "py", "ipython", "ipython3", "code-cell")
SURELY_OUTPUT = ("output", "out", "stdout")
MAYBE_OUTPUT = ("", "text", "txt", "plain", "plaintext", "none", "console", "pycon", *PYTHON)
PROMPT = re.compile(r"\s*>>>( |$)")
CONTINUED = re.compile(r"\s*\.\.\.( |$)")
ADMONITION = ("!!!", "???", "===")  # MkDocs indents prose under these


def text_lines(lines: list[Line]) -> list[Line]:
    """Mark the code and the output of a text. With no fence in it, code is known by its look."""
    text = "".join(f"{line.text}\n" for line in lines)
    blocks = fences(text)
    marked = list(lines) if blocks else with_code_found(lines)
    defined: set[str] = set()
    for fence in blocks:
        marked[fence.start : fence.end] = fenced(lines[fence.start : fence.end], fence, defined)
    if blocks or not any(line.is_code for line in marked):
        for block in indented_blocks(text):
            if is_set_off(marked, block):
                marked[block.start : block.end] = indented(lines[block.start : block.end], block)
                blocks.append(block)
    marked = with_examples(marked)
    first_code = next((index for index, line in enumerate(marked) if line.is_code), len(marked))
    for block in blocks:
        language = language_of(block)
        if language in SURELY_OUTPUT or (language in MAYBE_OUTPUT and first_code < block.end):
            marked[block.start : block.end] = with_output(marked[block.start : block.end])
    return marked


def language_of(block: Block) -> str:
    return "".join(re.findall(r"[\w-]+", block.info.lower())[:1])


def with_code_found(lines: list[Line]) -> list[Line]:
    """Mark the lines of plain text that look like code."""
    code = code_among([line.text for line in lines])
    return [line._replace(is_code=i in code) for i, line in enumerate(lines)]


def inside(lines: list[Line], block: Block) -> list[Line]:
    """Give a block's lines the texts that they have without its indent."""
    texts = block.text.split("\n")[:-1]
    return [line.with_text(text) for line, text in zip(lines, texts, strict=False)]


def fenced(lines: list[Line], fence: Block, defined: set[str]) -> list[Line]:
    """Mark the code in a fence, and blank its backticks. With no language, it may be output."""
    own = inside(lines[1:], fence)
    if not language_of(fence):
        own = with_code_found(own)
    elif language_of(fence) in PYTHON and not PROMPT.match(fence.text):
        own = as_code(own, Chunk("fence", fence.text), defined)
    opening, *closing = (
        line._replace(text="", role=FENCE, dropped=len(re.split("[`~]", line.text)[0]))
        for line in [lines[0], *lines[1 + len(own) :]]
    )
    return [opening, *own, *closing]


def is_set_off(lines: list[Line], block: Block) -> bool:
    """Tell whether an indented block is code or output, and not an indented fence or prose."""
    before = next((lines[i].text for i in reversed(range(block.start)) if lines[i].text), "")
    is_fenced = any(line.role or line.is_code for line in lines[block.start : block.end])
    return not is_fenced and not before.lstrip().startswith(ADMONITION)


def indented(lines: list[Line], block: Block) -> list[Line]:
    """Mark the code in an indented block. Mere values, such as `Counter(a=1)`, are output."""
    own, tree = inside(lines, block), parsed(block.text)
    are_values = tree and all(isinstance(each, ast.Expr) for each in tree.body)
    return own if are_values and "print(" not in block.text else with_code_found(own)


def with_output(lines: list[Line]) -> list[Line]:
    """Mark what is left of a block as output, but for a shell's commands and a session's comments.

    Where code and output share a block with no prompts, the output is known by its look.
    """
    has_prompts = any(line.chunk and line.chunk.sort == "example" for line in lines)
    if not has_prompts and any(line.is_code or line.chunk for line in lines):
        return lines
    other = "#" if has_prompts else "$ "
    return [
        line if line.role or line.is_code or line.text.startswith(other) else line.as_output()
        for line in lines
    ]


def with_examples(lines: list[Line]) -> list[Line]:
    """Mark the examples of doctest. Each runs from a prompt to the next, or to a blank line."""
    marked = list(lines)
    for start, line in enumerate(lines):
        if PROMPT.match(line.text) and not line.is_code:
            rest = (lines[index] for index in range(start + 1, len(lines)))
            own = [line, *takewhile(lambda x: x.text.strip() and not PROMPT.match(x.text), rest)]
            marked[start : start + len(own)] = example(own)
    return marked


def example(lines: list[Line]) -> Iterator[Line]:
    """Mark one example: its code without the prompts, and then what it shows."""
    code = [lines[0], *takewhile(lambda line: CONTINUED.match(line.text), lines[1:])]
    shown = lines[len(code) :]
    source = "".join(f"{line.text}\n" for line in lines)
    is_skipped = bool(re.search(r"#\s*doctest:.*\+SKIP", source))
    chunk = Chunk("example", source, is_skipped, may_raise=True, is_compared=not is_skipped)
    bare = [line.with_text(line.text.lstrip()[len(">>> ") :]) for line in code]
    yield from as_code(bare, chunk, set())
    is_an_error = shown and shown[0].text.lstrip().startswith("Traceback (")
    for line in shown:
        line = line._replace(text="") if line.text.strip() == "<BLANKLINE>" else line
        yield line.as_output(ERROR if is_an_error else OUTPUT)._replace(chunk=chunk)
