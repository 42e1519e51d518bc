"""Listing the checks, and selecting some of them by name."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from nlref.fiction import Fiction
from nlspec.contract.operations import OPERATIONS, VARIANTS, Variant
from nlspec.inputs import Profile
from nlspec.inputs.answers import right_answer
from nlspec.inputs.generators import AGAIN, GENERATORS, MIXED, InputGenerator, notes_in, ties_of
from nlspec.tool.core.checks import ANYTHING, Call, Check
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.fictions import published
from nlspec.tool.core.folders import SPEC
from nlspec.tool.core.pages import cases, main_rule, note_of, pages, rules

from .laws import law_checks
from .options import Options
from .tables import shortened, table_checks

CHECK_IDS = SPEC / "contract" / "check_ids.txt"


@cache
def own_checks() -> list[Check]:
    """List the checks that also test the reference, which are the worked cases and the laws."""
    checks = [*cases(), *law_checks()]
    ids = [rule.id for page in pages().values() for rule in page.rules] + [x.id for x in checks]
    used = {check.rule for check in checks}
    called = {name for check in checks for name in check.operations}
    problems = {
        "these are used as rules, but no page has them": {*used, *map(main_rule, VARIANTS)}
        - {*rules()},
        "these rules have no check": rules().keys() - used,
        "these are called as operations, but do not exist": called - OPERATIONS.keys(),
        "these ids appear twice": {name for name, count in Counter(ids).items() if count > 1},
    }
    for problem, names in problems.items():
        if names:
            raise UserError(f"{problem}: {', '.join(sorted(names))}.")
    return checks


def generated_calls(
    generator: InputGenerator, variant: Variant, profile: Profile
) -> Iterator[Call]:
    """Yield a generator's calls. A call to another variant only prepares for the next call."""
    if not any(MIXED.requests(variant, profile)):
        raise UserError(
            f"no generated input has all the arguments of {variant}. Name them as another "
            "operation does, or add values for them in inputs/builders.py."
        )
    for request in generator.requests(variant, profile):
        yield Call(request, right_answer(request) if request.variant == variant else ANYTHING)


def checks_for(fiction: Fiction | None) -> list[Check]:
    """List every check in the order in which they run, with the easiest to read first.

    A lesson's code knows only its own `fiction`, which then replaces the published one.
    """
    own_checks()
    generated = [
        Check(
            main_rule(variant),
            generator.name,
            variant.operation,
            "generated",
            partial(generated_calls, generator, variant),
            uses_published=generator not in GENERATORS,
            repeats_ties=generator is AGAIN and bool(ties_of(variant)),
        )
        for generator in [*GENERATORS, notes_in(fiction or published())]
        for variant in VARIANTS
        if generator.reaches(variant)
    ]
    restarts = [
        Check.of_calls(main_rule(variant), "ties-in-fresh-processes", "restarts", calls)
        for variant in VARIANTS
        if (calls := tuple(Call(request, right_answer(request)) for request in ties_of(variant)))
    ]
    return [*cases(), *table_checks(fiction), *generated, *law_checks(), *restarts]


@cache
def all_checks() -> list[Check]:
    return checks_for(None)


def names_of(check: Check) -> tuple[str, ...]:
    """Return the names by which --only can select a check."""
    return note_of(check.rule), check.operation, check.rule, check.id


def resolve(only: Iterable[str], checks: Sequence[Check]) -> set[str]:
    """Return the names that --only was given, in the specification's own letter case."""
    known = {name.lower(): name for check in checks for name in names_of(check)}
    wanted: list[str] = []
    for names in only:  # The id of a table's check may itself have a comma.
        wanted += [names] if names.lower() in known else map(str.strip, names.split(","))
    for name in wanted:
        if name.lower() not in known:
            raise UserError(
                f"{name!r} is not a note (such as NL60), an operation, a rule or a check."
                f"{suggestion(name, known.values())} `nlspec show` lists them."
            )
    return {known[name.lower()] for name in wanted}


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
        raise UserError("--own-tokens does not test `tokenize`. Select something that uses it.")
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
    """Return the operations that a law may call. Naming a law by its id selects all of its own."""
    named = resolve(options.only, all_checks()) if any(x.also_calls for x in checks) else set()
    operations = {check.operation for check in checks}
    operations |= {name for check in checks if check.id in named for name in check.also_calls}
    return operations - {"tokenize"} if options.own_tokens else operations


@cache
def spec_version() -> int:
    """Return the version of the set of checks, which grows whenever a check is added."""
    lines = CHECK_IDS.read_text("utf-8").splitlines()
    return max(int(line.removeprefix("spec ")) for line in lines if line.startswith("spec "))
