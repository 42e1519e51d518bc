"""Files to start from. Each operation's stub is written from the spec, so the two cannot drift."""

import inspect
import textwrap
from collections.abc import Collection
from pathlib import Path

from nlspec.contract.operations import OPERATIONS, Operation
from nlspec.contract.shapes import describe
from nlspec.tool.core.display import wrapped
from nlspec.tool.core.folders import FICTIONS
from nlspec.tool.core.pages import rules_of

FOLDER = Path(__file__).parent
WORKED = "balanced"  # so that a starter passes something at once

VALUES = """
    A fiction is an object with the keys of the file that `nlspec init fiction` writes.
    A note is {"kind", "phrases", "text", "summary"}, and a blind note is a bare list of phrases.
    A row is the labels of one note's tokens; the label "none" means unmarked.
    Numbers are compared within 1e-9. Refusing invalid input is optional.
"""


def rules_text(operation: Operation, included: list[str], width: int) -> str:
    """Write an operation's purpose and rules. A rule is written out only where it first applies."""
    told = {rule for name in included[: included.index(operation.name)] for rule in rules_of(name)}
    own = rules_of(operation.name)
    about = [f"{operation.purpose} Answers {describe(operation.answer)}."]
    about += [f"{rule.id}: {rule.sentence}" for rule in own if rule not in told]
    if above := [rule.id for rule in own if rule in told]:
        about.append(f"As above: {', '.join(above)}.")
    if left_out := [name for name in OPERATIONS if name in operation.upstream - set(included)]:
        about.append(f"It builds on {', '.join(left_out)}, whose rules `nlspec show NAME` gives.")
    return "\n\n".join(wrapped(text, width=width) for text in about)


def is_worked(operation: Operation, included: list[str]) -> bool:
    """Tell whether an operation is done for the reader. In an exercise, none is."""
    return operation.name == WORKED and len(included) == len(OPERATIONS)


def python_stub(operation: Operation, included: list[str]) -> str:
    """Write an operation's stub in Python."""
    body = "raise NotImplementedError"
    if is_worked(operation, included):
        body = "return 2 * precision * recall / (precision + recall) if precision + recall else 0"
    doc = textwrap.indent(rules_text(operation, included, 92), "    ").lstrip()
    return f'def {operation.signature}:\n    """{doc}\n    """\n    {body}\n'


def javascript_stub(operation: Operation, included: list[str]) -> str:
    """Write an operation's stub in JavaScript."""
    body = "throw new NotImplemented();"
    if is_worked(operation, included):
        body = "return precision + recall ? (2 * precision * recall) / (precision + recall) : 0;"
    doc = commented(rules_text(operation, included, 94), "//")
    parameters = ", ".join(operation.parameters)
    return f"{doc}\nfunction {operation.name}({{ {parameters} }}) {{\n  {body}\n}}\n"


def commented(text: str, mark: str) -> str:
    return "\n".join(f"{mark} {line}".rstrip() for line in text.split("\n"))


def starter(what: str, operations: Collection[str] = OPERATIONS) -> str:
    """Return the text of the starter for "python", "javascript" or "fiction"."""
    included = [name for name in OPERATIONS if name in operations]
    if what == "fiction":
        return (FICTIONS / "helpdesk.toml").read_text("utf-8")
    stub, mark = (python_stub, "#") if what == "python" else (javascript_stub, "//")
    separator = "\n\n" if what == "python" else "\n"
    return (
        (FOLDER / f"{what}.txt")
        .read_text("utf-8")
        .replace("<worked>", "; one is done for you" if included == list(OPERATIONS) else "")
        .replace("<values>", commented(inspect.cleandoc(VALUES), mark))
        .replace("<names>", wrapped(", ".join(included), others="  ", width=96))
        .replace(
            "<operations>\n", separator.join(stub(OPERATIONS[name], included) for name in included)
        )
    )
