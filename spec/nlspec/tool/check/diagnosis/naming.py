"""Naming a target's mistake, by its behaviour alone.

A mistake is named only if it gives the very answers of the target, the right and the wrong, to
every fixed and to many generated requests of one variant, and if no other known mistake does.
"""

from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from typing import Literal

from nlspec.mistakes import MISTAKES
from nlspec.tool.check.targets.altered import AlteredReference
from nlspec.tool.check.targets.replacing import Replacements
from nlspec.tool.core.mistakes import Mistake
from nlspec.tool.core.operations import OPERATIONS, Variant
from nlspec.tool.core.pages import cases, rules

from .causes import BrokenRule
from .evidence import Evidence, alike

Mistakes = tuple[Mistake, ...]


@dataclass(frozen=True)
class Explanation:
    """Why one variant fails: by its own mistakes, by those of earlier variants, or unknown."""

    reason: Literal["own mistakes", "earlier faults", "unknown"]
    mistakes: Mistakes = ()
    earlier: Mistakes = ()  # those of earlier variants that the explanation takes for granted
    rule: str = ""  # which several mistakes break that all fit, so that none can be named


UNKNOWN = Explanation("unknown")


@dataclass(frozen=True)
class Background:
    """The faults that a variant may inherit: mistakes named earlier, and the target's own
    operations.
    """

    mistakes: Mistakes = ()
    borrowed: Replacements = field(default_factory=dict)

    def model(self, *more: Mistake) -> AlteredReference:
        """Return the reference with this background and some more mistakes."""
        return AlteredReference(*self.mistakes, *more, borrowed=self.borrowed)


def explain(
    evidence: Evidence, broken_rules: set[str], named: Mistakes, borrowed: Replacements
) -> Explanation:
    """Find the known mistakes that give a variant's answers.

    `named` holds the mistakes that were found in earlier variants, and `borrowed` the target's
    failing operations that this one uses.
    """
    if not evidence.wrong:
        return UNKNOWN
    backgrounds = [Background()]
    backgrounds += [Background(named)] if named else []
    backgrounds += [Background(named, borrowed)] if borrowed else []
    for background in [*(Background((mistake,)) for mistake in named), *backgrounds]:
        if evidence.suggests(background.model()):
            return Explanation("earlier faults", earlier=background.mistakes)

    suspects = [m for m in MISTAKES if evidence.primary.variant in variants(m.rule)]
    suspects = [mistake for mistake in suspects if mistake not in named]
    fitting = best_fits(evidence, backgrounds, suspects)
    if not fitting:  # it may have a copy of its own of an operation that it uses
        fitting = best_fits(evidence, backgrounds[:1], inlined(evidence.primary, suspects), 1)
    fitting_rules = {mistake.rule for fit in fitting for mistake in fit.mistakes}
    if len(fitting) > 1:  # alike in this variant, so see whose own rule is broken
        fitting = [fit for fit in fitting if all(m.rule in broken_rules for m in fit.mistakes)]
    if len(fitting) == 1:
        return fitting[0]
    return Explanation("unknown", rule=fitting_rules.pop()) if len(fitting_rules) == 1 else UNKNOWN


def best_fits(
    evidence: Evidence, backgrounds: list[Background], candidates: list[Mistake], most: int = 2
) -> list[Explanation]:
    """Return the single mistakes that fit, or else the pairs, on the plainest background that has
    any.
    """
    if all(reply.kind != "answer" for _, reply in evidence.fixed):
        return []  # any two errors look alike
    for count in range(1, most + 1):
        if count == 2:
            candidates = [mistake for mistake in candidates if shows_in(evidence, mistake)]
        for background in backgrounds:
            choices = combinations(candidates, count)
            fitting = [choice for choice in choices if evidence.confirms(background.model(*choice))]
            if fitting:
                return [Explanation("own mistakes", each, background.mistakes) for each in fitting]
    return []


def shows_in(evidence: Evidence, mistake: Mistake) -> bool:
    """Tell whether a mistake alone gives some wrong answer of the target. Each of a pair must."""
    return any(alike(*answer, AlteredReference(mistake)) for answer in evidence.wrong)


def inlined(primary: BrokenRule, tried: list[Mistake]) -> list[Mistake]:
    """List the untried mistakes of the operations that a variant uses."""
    upstream = OPERATIONS[primary.check.operation].upstream
    return [
        mistake
        for mistake in MISTAKES
        if mistake not in tried
        and not primary.check.strict
        and any(variant.operation in upstream for variant in variants(mistake.rule))
    ]


@cache
def variants(rule: str) -> set[Variant]:
    """Return the variants in which the breaking of a rule can be a cause."""
    near = {rule} | {other.id for other in rules().values() if rule in other.builds_on}
    return {
        Variant(case.operation) if case.strict else call.request.variant
        for case in cases()
        if case.rule in near
        for call in case.calls
    }
