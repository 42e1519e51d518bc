"""The checks that hold each variant of a target to the reference, on generated input."""

from collections.abc import Iterator
from functools import cache, partial

from nlspec.contract.operations import VARIANTS, Variant
from nlspec.inputs import Profile
from nlspec.inputs.answers import right_answer
from nlspec.inputs.families import AGAIN, FAMILIES, MIXED, Family, notes_in, sample_of, ties_of
from nlspec.tool.core.checks import ANYTHING, Call, Check
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fictions import published
from nlspec.tool.core.pages import main_rule


def calls_along(family: Family, variant: Variant, profile: Profile) -> Iterator[Call]:
    """Yield a family's calls. One to another procedure or system only prepares the next."""
    if not any(MIXED.requests(variant, Profile())):
        raise UserError(
            f"no generated input has all the arguments of {variant}. Name them as another "
            "operation does, or offer them in inputs/builders.py."
        )
    for request in family.requests(variant, profile):
        yield Call(request, right_answer(request) if request.variant == variant else ANYTHING)


@cache
def published_notes() -> Family:
    return notes_in(published())


def generated_check(family: Family, variant: Variant) -> Check:
    """Make the check of one variant on one family of input."""
    return Check(
        main_rule(variant),
        family.name,
        variant.operation,
        "generated",
        partial(calls_along, family, variant),
        cache_key=f"{family.name} {variant}",
        is_seeded=True,
        is_on_the_published=family not in FAMILIES,
        is_of_ties=family is AGAIN and bool(ties_of(variant)),
        group=family.name if family.is_shared else "",
    )


def generated_checks() -> list[Check]:
    """Make a check for each family and each variant that it reaches."""
    return [
        generated_check(family, variant)
        for family in [*FAMILIES, published_notes()]
        for variant in VARIANTS
        if family.reaches(variant)
    ]


def sample_check(variant: Variant) -> Check:
    """Make a check of small requests from all families, by which to tell mistakes apart."""

    def make_calls(profile: Profile) -> list[Call]:
        return [Call(request, ANYTHING) for request in sample_of(variant, published_notes())]

    rule, key = main_rule(variant), f"sample {variant}"
    return Check(rule, "sample", variant.operation, "generated", make_calls, cache_key=key)


def restart_checks() -> list[Check]:
    """Make a check of ties for each variant that breaks any, to be run in many fresh processes."""
    checks = []
    for variant in VARIANTS:
        calls = tuple(Call(request, right_answer(request)) for request in ties_of(variant))
        if calls:
            checks.append(
                Check.of_calls(main_rule(variant), "ties-in-fresh-processes", "restarts", calls)
            )
    return checks
