"""Reading a template: finding its unmarked numbers, and recording the line of each part."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import regex
from jinja2 import nodes

# Two or more digits. Digits that touch a letter are part of a word, unless they have a point.
NUMBER = regex.compile(r"\d+(?:[.,٫]\d+)+|(?<![\p{Cased}\d])\d{2,}(?![\p{Cased}\d])")
LOCATED = ("claim", "code", "lead", "agreed")  # These are told where they are called.
# Two characters that Unicode reserves for internal use. Neither reaches the lesson.
AFTER_TAG = "\ufdd0"  # ends a line whose last part is a tag
LINE_NUMBER = "\ufdd1"  # ends a line of code, and is followed by its number in the template


class Finding(NamedTuple):
    """Something that is wrong with a lesson."""

    file: str
    line: int
    about: str
    printed: str = ""
    expected: str | None = None


def prepare(tree: nodes.Template, source: str, file: str) -> list[Finding]:
    """Add line numbers to a parsed template. Return the unmarked numbers in its prose."""
    for call in tree.find_all(nodes.Call):
        if name_of(call) in LOCATED:
            call.kwargs.append(nodes.Keyword("at", nodes.Const((file, call.lineno))))
    code, literal = (inside_calls_of(name, tree) for name in ("code", "literal"))
    findings: list[Finding] = []
    parts = [part for output in tree.find_all(nodes.Output) for part in output.nodes]
    for part in parts + [assignment.node for assignment in tree.find_all(nodes.Assign)]:
        if id(part) not in code and id(part) not in literal:
            findings += unmarked_numbers(part, file)
        if isinstance(part, nodes.TemplateData):
            if part.lineno > 1 or source.lstrip(" \t").startswith("{"):
                part.data = re.sub(r"^[ \t]*(?=\n)", rf"\g<0>{AFTER_TAG}", part.data)
            if id(part) in code:
                part.data = with_line_numbers(part.data, part.lineno)
    return findings


def name_of(call: nodes.Call) -> str:
    return getattr(call.node, "name", "")


def inside_calls_of(name: str, tree: nodes.Template) -> set[int]:
    """Return the ids of the nodes that are inside any `{% call name() %}`."""
    blocks = [block for block in tree.find_all(nodes.CallBlock) if name_of(block.call) == name]
    return {id(node) for block in blocks for node in block.find_all(nodes.Node)}


def unmarked_numbers(part: nodes.Node, file: str) -> Iterator[Finding]:
    """Find the numbers in a text, or in an expression that names nothing, such as `{{ 0.5 }}`."""
    if isinstance(part, nodes.Name) or part.find(nodes.Name):
        return
    constants = [str(getattr(node, "value", "")) for node in (part, *part.find_all(nodes.Const))]
    text = part.data if isinstance(part, nodes.TemplateData) else " ".join(constants)
    for line, words in enumerate(text.split("\n"), part.lineno):
        for number in NUMBER.findall(words):
            fix = f'Name the value that it shows, or write {{{{ literal("{number}") }}}}.'
            yield Finding(file, line, f"the number {number} is not marked. {fix}", number)


def with_line_numbers(code: str, first: int) -> str:
    numbers = count(first)
    return re.sub("\n", lambda _: f"{LINE_NUMBER}{next(numbers)}\n", code)


def without_tag_lines(text: str) -> str:
    """Remove each line that had only tags, and that rendered nothing."""
    line = rf"^[ \t{AFTER_TAG}]*{AFTER_TAG}({LINE_NUMBER}\d+)?\n"
    return re.sub(f"(?m){line}|{AFTER_TAG}", "", text)
