"""Showing how the reference reaches an answer, step by step, with the rule behind each step.

The calculation of an operation is a generator of steps with the operation's name and parameters.
It is in one of the modules `drawing`, `learning`, `metrics` and `texts`.
"""

from nlref.validity import checked
from nlspec.contract.json_values import JsonPath
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.tool.core.display import WIDTH, folded, grid, plain, wrapped

from . import drawing, learning, metrics, texts
from .calls import call_text
from .steps import as_sections, quote

CALCULATIONS = {
    name: getattr(module, name)
    for name in OPERATIONS
    for module in (drawing, learning, metrics, texts)
    if hasattr(module, name)
}


def calculation_lines(request: Request, focus: JsonPath, width: int) -> list[str]:
    """Write out the steps to a valid request's answer, if its operation has a calculation.

    Where the answer has an item for each note, `focus` is the path of the one to work out.
    """
    if request.operation not in CALCULATIONS:
        return []
    arguments = dict(request.arguments)
    if "fiction" in arguments:
        arguments["fiction"] = checked(arguments["fiction"])
    if request.operation in ("corpus", "summarize", "label_tokens"):
        arguments["focus"] = focus
    lines = []
    for section in as_sections(CALCULATIONS[request.operation](**arguments)):
        lines += wrapped(plain(section.title), others="  ", width=width).split("\n")
        if section.rows:
            lines += [f"  {line}" for line in grid(section.headers, section.rows).split("\n")]
    return lines


def explanation(request: Request) -> str:
    """Write a call, its calculation and its answer, or else why the call is invalid."""
    try:
        lines = [f"answer: {quote(request.reference_answer(), 600)}"]
    except ValueError as error:
        lines = [f"rejected: {error}"]
    else:
        lines = [f"  {line}" for line in calculation_lines(request, (), WIDTH - 2)] + lines
    return "\n".join([call_text(request), *(piece for line in lines for piece in folded(line))])
