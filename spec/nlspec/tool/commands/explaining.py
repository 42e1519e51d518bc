"""`nlspec explain`."""

from argparse import Namespace

from nlspec.contract.limits import LARGEST_COUNT
from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.calculation import working
from nlspec.tool.check.calculation.steps import working_lines
from nlspec.tool.check.reports.calls import call_lines
from nlspec.tool.core.checks import Check, calls_of
from nlspec.tool.core.display import WIDTH, abridge, folded, shorten, show
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.pages import cases
from nlspec.tool.core.targets import Request
from nlspec.tool.core.typed_calls import typed_request


def explain(options: Namespace) -> None:
    """Run `nlspec explain`."""
    if options.name in OPERATIONS:
        request = typed_request(options.name, options.arguments, options.encoding)
        if request.arguments.get("count", 0) > LARGEST_COUNT:
            raise UserError(f"count is at most {LARGEST_COUNT:,}, as in the contract.")
        try:
            request.reference_answer()
        except ValueError as error:
            raise UserError(f"this call has no answer: {error}.") from None
        print(explanation(request))
        return
    check = named_check(options.name)
    if options.arguments:
        raise UserError(f"a check has its own arguments. For yours, name {check.operation}.")
    if not check.calls:
        print(f"{check.id} makes many calls. This is its first.\n")
    requests = [call.request for call in check.calls or calls_of(check)[:1]]
    print("\n\n".join(map(explanation, requests)))


def explanation(request: Request) -> str:
    """Write a call, its working, and on the last line its answer."""
    try:
        answer = show(abridge(request.reference_answer()))
    except ValueError as error:
        return "\n".join([*call_lines(request), *folded(f"refused: {error}")])
    steps = [f"  {line}" for line in working_lines(working(request), WIDTH - 2)]
    steps = [piece for line in steps for piece in folded(line)]
    return "\n".join([*call_lines(request), *steps, *folded(f"answer: {shorten(answer, 600)}")])


def named_check(name: str) -> Check:
    """Return the check with an id, or a rule's first case."""
    checks = cases()
    if not any(name.lower() in (each.id.lower(), each.rule.lower()) for each in checks):
        from nlspec.tool.check.suite import all_checks  # it is slow to import

        checks = all_checks()
    for check in checks:
        if name.lower() in (check.id.lower(), check.rule.lower()):
            return check
    names = [*OPERATIONS, *(each for check in checks for each in (check.id, check.rule))]
    raise UserError(
        f"{name!r} is no operation, rule or check.{suggestion(name, names)} "
        "`nlspec show` lists them."
    )
