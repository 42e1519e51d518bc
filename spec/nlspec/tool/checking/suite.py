"""All the checks, traced to their rules, and the choice of some of them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from nlspec.laws import LAWS
from nlspec.tool.basics.errors import UserError, suggestion
from nlspec.tool.checking.agreement import agreement_checks
from nlspec.tool.checking.replays import table_checks
from nlspec.tool.model.checks import Check
from nlspec.tool.readers.pages import cases, note_of, pages, rules


def own_checks() -> list[Check]:
    """Those that say something about the reference too, since it is not their yardstick."""
    return traced([*cases(), *LAWS])


def all_checks() -> list[Check]:
    """Fixed checks first, so that a known fault is not searched for again."""
    return traced([*cases(), *table_checks(), *LAWS, *agreement_checks()])


def traced(checks: list[Check]) -> list[Check]:
    ids = [rule.id for page in pages().values() for rule in page.rules] + [c.id for c in checks]
    checked = {check.rule for check in checks}
    faults = [f"{check.id} names no rule" for check in checks if check.rule not in rules()]
    faults += [f"{rule} has no check" for rule in rules() if rule not in checked]
    faults += [f"{name} stands twice" for name, count in Counter(ids).items() if count > 1]
    if faults:
        raise UserError("rules and checks do not match up: " + "; ".join(faults))
    return checks


def names_of(check: Check) -> tuple[str, ...]:
    return note_of(check.rule), check.operation, check.rule, check.id


def resolve(only: Iterable[str], checks: Sequence[Check]) -> set[str]:
    """The notes, operations, rules and checks that are meant, in their own spelling."""
    known = {name.lower(): name for check in checks for name in names_of(check)}
    wanted = [name.strip() for names in only for name in names.split(",")]
    for name in wanted:
        if name.lower() not in known:
            raise UserError(
                f"{name!r} is no note (NL56 to NL72), operation, rule or check."
                f"{suggestion(name, known.values())} `nlspec show` lists them."
            )
    return {known[name.lower()] for name in wanted}


def select(checks: Sequence[Check], only: Iterable[str], strict: bool) -> list[Check]:
    wanted = resolve(only, checks)
    chosen = [check for check in checks if not wanted or wanted.intersection(names_of(check))]
    required = [check for check in chosen if strict or not check.strict]
    if not required:
        raise UserError("this selection holds only refusals, which are optional: add --strict.")
    return required
