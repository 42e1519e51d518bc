"""The source of a new implementation. Its stubs are generated, so they always match the rules."""

from pathlib import Path
from string import Template
from textwrap import indent

from nlspec.contract.operations import OPERATIONS, Operation
from nlspec.contract.shapes import describe
from nlspec.tool.core.display import wrapped
from nlspec.tool.core.pages import rules_of

VALUES = """\
A fiction is an object with the keys of the file that `nlspec init fiction` writes.
A note is {"kind", "phrases", "text", "summary"}, and a blind note is just a list of phrases.
A row is the labels of one note's tokens, in which "none" means unmarked.
Numbers are compared within 1e-9. Rejecting invalid input is optional."""


def stubs(language: str, only: list[str]) -> str:
    """Return the source in "python" or "javascript", for the operations that `only` selects."""
    names = list(OPERATIONS)
    if only:
        from nlspec.tool.check import suite  # this is slow to load

        chosen = {check.operation for check in suite.select(suite.all_checks(), only, strict=False)}
        names = [name for name in names if name in chosen]
    # A full starter has one operation written, so that something passes at once.
    solved = "" if only else "balanced"
    stub, mark = (python_stub, "#") if language == "python" else (javascript_stub, "//")
    functions = [stub(OPERATIONS[name], comment(name, names), name == solved) for name in names]
    return Template(Path(__file__).with_name(f"{language}.txt").read_text("utf-8")).substitute(
        solved="; one is done for you" if solved else "",
        values=commented(VALUES, mark),
        names=wrapped(", ".join(names), others="  ", width=96),
        operations="\n\n\n".join(functions),
    )


def comment(name: str, included: list[str]) -> str:
    """Describe an operation, with its rules and any operations that it needs but the file lacks."""
    operation = OPERATIONS[name]
    paragraphs = [f"{operation.purpose} It returns {describe(operation.answer)}."]
    paragraphs += [f"{rule.id}: {rule.sentence}" for rule in rules_of(name)]
    if missing := ", ".join(sorted(operation.upstream - set(included))):
        paragraphs.append(f"It builds on {missing}. `nlspec show NAME` prints the rules of each.")
    return "\n\n".join(wrapped(text, width=92) for text in paragraphs)


def python_stub(operation: Operation, about: str, is_solved: bool) -> str:
    body = "raise NotImplementedError"
    if is_solved:
        body = "return 2 * precision * recall / (precision + recall) if precision + recall else 0"
    return f"def {operation.signature}:\n" + indent(f'"""{about}\n"""\n{body}', "    ")


def javascript_stub(operation: Operation, about: str, is_solved: bool) -> str:
    body = "throw new NotImplemented();"
    if is_solved:
        body = "return precision + recall ? (2 * precision * recall) / (precision + recall) : 0;"
    signature = f"{operation.name}({{ {', '.join(operation.parameters)} }})"
    return f"{commented(about, '//')}\nfunction {signature} {{\n  {body}\n}}"


def commented(text: str, mark: str) -> str:
    return "\n".join(f"{mark} {line}".rstrip() for line in text.split("\n"))
