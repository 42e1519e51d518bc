"""Listing all the checks, selecting some by name, and the version of the spec that added each."""

import platform
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import version

from nlref.fiction import Fiction
from nlspec import __version__
from nlspec.contract.operations import VARIANTS
from nlspec.inputs.families import notes_in
from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.folders import SPEC
from nlspec.tool.core.pages import cases, main_rule, note_of, pages, rules

from .generated import generated_check, generated_checks, restart_checks
from .laws import law_checks
from .replays import in_brief, recorded_tables, table_checks, variant_under

CHECK_IDS = SPEC / "contract" / "check_ids.txt"


@cache
def own_checks() -> list[Check]:
    """List the checks that also test the reference: the worked cases and the laws."""
    return traced([*cases(), *law_checks()])


@cache
def all_checks() -> list[Check]:
    """List every check. Fixed ones come first, so that a known fault is not searched for again."""
    return traced(
        [*cases(), *table_checks(), *generated_checks(), *law_checks(), *restart_checks()]
    )


def traced(checks: list[Check]) -> list[Check]:
    """Return the checks, once it is sure that each has a rule, each rule a check, and no id
    repeats.
    """
    ids = [rule.id for page in pages().values() for rule in page.rules] + [c.id for c in checks]
    checked = {check.rule for check in checks}
    problems = [f"{check.id} names no rule" for check in checks if check.rule not in rules()]
    problems += [f"{rule} has no check" for rule in rules() if rule not in checked]
    problems += [f"{name} stands twice" for name, count in Counter(ids).items() if count > 1]
    problems += [
        f"{variant} names no rule" for variant in VARIANTS if main_rule(variant) not in rules()
    ]
    if problems:
        raise UserError("rules and checks do not match up: " + "; ".join(problems))
    return checks


def names_of(check: Check) -> tuple[str, ...]:
    """Return the names by which --only can select a check."""
    return note_of(check.rule), check.operation, check.rule, check.id


def resolve(only: Iterable[str], checks: Sequence[Check]) -> set[str]:
    """Return the names that --only means, as the spec spells them.

    Refuse any that names nothing.
    """
    known = {name.lower(): name for check in checks for name in names_of(check)}
    wanted: list[str] = []
    for names in only:  # the id of a fiction's replay may have a comma
        wanted += [names] if names.lower() in known else map(str.strip, names.split(","))
    for name in wanted:
        if name.lower() not in known:
            raise UserError(
                f"{name!r} is no note (such as NL60), operation, rule or check."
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
    """Keep the checks that the flags of these names select. Refuse an empty selection."""
    wanted = resolve(only, checks)
    chosen = [check for check in checks if not wanted or wanted.intersection(names_of(check))]
    if own_tokens:
        chosen = [check for check in chosen if check.operation != "tokenize"]
        if not chosen:
            raise UserError("with --own-tokens `tokenize` is not judged: select what uses it.")
    if quick:
        tables = [in_brief(x) for x in chosen if x.kind == "table" and x.is_on_the_published]
        ties = [check for check in chosen if check.is_of_ties]
        chosen = [check for check in chosen if check.kind == "case"] + tables + ties
        if not chosen:
            raise UserError("--quick runs the worked cases and the tables, and none is selected.")
    required = [check for check in chosen if strict or not check.strict]
    if not required:
        raise UserError("this selection holds only refusals, which are optional: add --strict.")
    return required


def checks_for(fiction: Fiction) -> list[Check]:
    """Return all checks, under their usual ids.

    Those that send the published fiction send this one instead.
    """
    table_calls = cache(lambda: recorded_tables(fiction)[1])
    notes = notes_in(fiction)

    def for_this_fiction(check: Check) -> Check:
        variant = variant_under(check)
        if check.kind == "table":
            return replace(check, make_calls=lambda _: table_calls()[variant], cache_key="")
        return replace(generated_check(notes, variant), cache_key="")

    return [for_this_fiction(x) if x.is_on_the_published else x for x in all_checks()]


@cache
def versions_of_ids() -> dict[str, int]:
    """Map each check's id to the version of the spec that added it."""
    added, number = {}, 0
    for line in CHECK_IDS.read_text("utf-8").splitlines():
        if line.startswith("spec "):
            number = int(line.removeprefix("spec "))
        elif line.startswith("NL"):
            added[line] = number
    return added


def spec_version() -> int:
    return max(versions_of_ids().values())


def added_in(check_id: str) -> int:
    """Return the version that added a check. One that is not listed counts as the newest."""
    return versions_of_ids().get(check_id, spec_version() + 1)


def versions() -> dict[str, str | int]:
    """Return the versions that decide which requests a run makes."""
    return {
        "nlspec": __version__,
        "spec": spec_version(),
        "hypothesis": version("hypothesis"),
        "python": platform.python_version(),
    }
