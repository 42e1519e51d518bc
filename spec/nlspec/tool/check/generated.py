"""The checks that compare an implementation with the reference on generated input."""

from collections.abc import Iterator
from functools import cache, partial

from nlspec.contract.operations import VARIANTS, Variant
from nlspec.inputs import Profile
from nlspec.inputs.answers import right_answer
from nlspec.inputs.generators import AGAIN, GENERATORS, MIXED, InputGenerator, notes_in, ties_of
from nlspec.tool.core.checks import ANYTHING, Call, Check
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fictions import published
from nlspec.tool.core.pages import main_rule


def generated_calls(
    generator: InputGenerator, variant: Variant, profile: Profile
) -> Iterator[Call]:
    """Yield a generator's calls. A call to another variant only prepares for the next one."""
    if not any(MIXED.requests(variant, profile)):
        raise UserError(
            f"no generated input has all the arguments of {variant}. Name them as another "
            "operation does, or offer them in inputs/builders.py."
        )
    for request in generator.requests(variant, profile):
        yield Call(request, right_answer(request) if request.variant == variant else ANYTHING)


@cache
def published_notes() -> InputGenerator:
    return notes_in(published())


def generated_check(generator: InputGenerator, variant: Variant) -> Check:
    return Check(
        main_rule(variant),
        generator.name,
        variant.operation,
        "generated",
        partial(generated_calls, generator, variant),
        uses_published=generator not in GENERATORS,
        repeats_ties=generator is AGAIN and bool(ties_of(variant)),
    )


def generated_checks() -> list[Check]:
    """Make a check for each generator and each variant that it has input for."""
    return [
        generated_check(generator, variant)
        for generator in [*GENERATORS, published_notes()]
        for variant in VARIANTS
        if generator.reaches(variant)
    ]


def restart_checks() -> list[Check]:
    """Make a check for each variant that breaks ties, to be run in many fresh processes."""
    return [
        Check.of_calls(main_rule(variant), "ties-in-fresh-processes", "restarts", calls)
        for variant in VARIANTS
        if (calls := tuple(Call(request, right_answer(request)) for request in ties_of(variant)))
    ]
