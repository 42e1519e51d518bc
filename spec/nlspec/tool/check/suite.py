"""Listing the checks, and selecting some of them by name."""

import platform
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import version

from nlref.fiction import Fiction
from nlspec import __version__
from nlspec.contract.operations import OPERATIONS, VARIANTS
from nlspec.inputs.generators import notes_in
from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.folders import SPEC
from nlspec.tool.core.pages import cases, main_rule, note_of, pages, rules

from .generated import generated_check, generated_checks, restart_checks
from .laws import law_checks
from .options import Options
from .tables import recorded_tables, shortened, table_checks

CHECK_IDS = SPEC / "contract" / "check_ids.txt"


@cache
def own_checks() -> list[Check]:
    """List the checks that also test the reference, which are the worked cases and the laws."""
    checks = [*cases(), *law_checks()]
    ids = [rule.id for page in pages().values() for rule in page.rules] + [x.id for x in checks]
    checked = {check.rule for check in checks}
    problems = [f"{check.id} names no rule" for check in checks if check.rule not in rules()]
    called = {name: x.id for x in checks for name in x.operations}
    problems += [f"{called[x]} calls the unknown {x}" for x in called if x not in OPERATIONS]
    problems += [f"{rule} has no check" for rule in rules() if rule not in checked]
    problems += [f"{name} appears twice" for name, count in Counter(ids).items() if count > 1]
    problems += [f"{x} names no rule" for x in VARIANTS if main_rule(x) not in rules()]
    if problems:
        raise UserError("rules and checks do not match up: " + "; ".join(problems))
    return checks


@cache
def all_checks() -> list[Check]:
    """List every check in the order in which they run, with the easiest to read first."""
    laws = [check for check in own_checks() if check.kind == "law"]
    return [*cases(), *table_checks(), *generated_checks(), *laws, *restart_checks()]


def checks_for(fiction: Fiction) -> list[Check]:
    """List every check, with this fiction in place of the published one."""
    table_calls = cache(lambda: recorded_tables(fiction)[1])
    notes = notes_in(fiction)

    def adapted(check: Check) -> Check:
        [variant] = [
            x for x in VARIANTS if (x.operation, main_rule(x)) == (check.operation, check.rule)
        ]
        if check.kind == "table":
            return replace(check, make_calls=lambda _: table_calls()[variant])
        return generated_check(notes, variant)

    return [adapted(check) if check.uses_published else check for check in all_checks()]


def names_of(check: Check) -> tuple[str, ...]:
    """Return the names by which --only can select a check."""
    return note_of(check.rule), check.operation, check.rule, check.id


def resolve(only: Iterable[str], checks: Sequence[Check]) -> set[str]:
    """Return the names that --only was given, as the specification spells them."""
    spellings = {name.lower(): name for check in checks for name in names_of(check)}
    wanted: list[str] = []
    for names in only:  # the id of a table's check may itself have a comma
        wanted += [names] if names.lower() in spellings else map(str.strip, names.split(","))
    for name in wanted:
        if name.lower() not in spellings:
            raise UserError(
                f"{name!r} is not a note (such as NL60), an operation, a rule or a check."
                f"{suggestion(name, spellings.values())} `nlspec show` lists them."
            )
    return {spellings[name.lower()] for name in wanted}


def select(
    checks: Sequence[Check],
    only: Iterable[str],
    strict: bool,
    quick: bool = False,
    own_tokens: bool = False,
) -> list[Check]:
    """Keep the checks that these flags select. An empty selection is an error."""
    wanted = resolve(only, checks)
    chosen = [check for check in checks if not wanted or wanted.intersection(names_of(check))]
    if own_tokens and not (chosen := [x for x in chosen if x.operation != "tokenize"]):
        raise UserError("--own-tokens does not judge `tokenize`. Select something that uses it.")
    if quick and not (chosen := quick_subset(chosen)):
        raise UserError("--quick runs the worked cases and the tables, and none is selected.")
    if not strict and not (chosen := [check for check in chosen if not check.strict]):
        raise UserError("all the selected checks send invalid input. To run them, add --strict.")
    return chosen


def quick_subset(checks: list[Check]) -> list[Check]:
    return [
        shortened(check) if check.kind == "table" else check
        for check in checks
        if check.kind == "case"
        or check.repeats_ties
        or (check.kind == "table" and check.uses_published)
    ]


def selected_by(options: Options) -> list[Check]:
    checks = checks_for(options.fiction) if options.fiction else all_checks()
    return select(checks, options.only, options.strict, options.quick, options.own_tokens)


def selected_operations(checks: list[Check], options: Options) -> set[str]:
    """Return the operations that a law may call. One that is named by its id selects its own."""
    named = resolve(options.only, all_checks()) if any(x.also_calls for x in checks) else set()
    operations = {check.operation for check in checks}
    operations |= {name for check in checks if check.id in named for name in check.also_calls}
    return operations - {"tokenize"} if options.own_tokens else operations


@cache
def spec_version() -> int:
    """Return the version of the set of checks, which grows whenever one is added."""
    lines = CHECK_IDS.read_text("utf-8").splitlines()
    return max(int(line.removeprefix("spec ")) for line in lines if line.startswith("spec "))


def versions() -> dict[str, str | int]:
    """Return the versions that decide which requests a run makes."""
    return {
        "nlspec": __version__,
        "spec": spec_version(),
        "hypothesis": version("hypothesis"),
        "python": platform.python_version(),
    }
