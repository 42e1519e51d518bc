"""`nlspec explain` and `nlspec show`. The list of all checks is slow to load, so it comes late."""

import json
from argparse import Namespace

from nlspec.contract import schemas
from nlspec.contract.operations import OPERATIONS
from nlspec.tool.core.checks import Check, calls_of
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.pages import cases
from nlspec.tool.explain import explanation
from nlspec.tool.explain.rules import index_text, rules_text
from nlspec.tool.explain.typed_calls import typed_request


def explain(options: Namespace) -> None:
    """Explain a typed call, a check, or the first case of a rule."""
    if options.name in OPERATIONS:
        request = typed_request(options.name, options.arguments, options.encoding)
        try:
            request.reference_answer()
        except ValueError as error:
            raise UserError(f"this input is invalid: {error}.") from None
        print(explanation(request))
        return
    worked_cases = [case for case in cases() if options.name in (case.id, case.rule)]
    check = (worked_cases or checks_named(options.name))[0]
    if options.arguments:
        raise UserError(f"to give your own arguments, use `nlspec explain {check.operation}`.")
    if not check.calls:
        print(f"{check.id} makes many calls. This is the first.\n")
    print("\n\n".join(explanation(call.request) for call in check.calls or calls_of(check)[:1]))


def show(options: Namespace) -> None:
    """Print some rules, the index of the notes and operations, or the JSON Schema."""
    name = options.name
    if not options.schema:
        print(rules_text(name, checks_named(name)) if name else index_text())
    elif not name or name in OPERATIONS:
        operations = [OPERATIONS[name]] if name else OPERATIONS.values()
        print(json.dumps(schemas.document(operations), indent=2))
    else:
        raise UserError(f"--schema takes an operation, or no name.{suggestion(name, OPERATIONS)}")


def checks_named(name: str) -> list[Check]:
    from nlspec.tool.check import suite

    return suite.select(suite.all_checks(), [name], strict=True)
