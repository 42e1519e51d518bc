"""Naming a target's mistake, by its behaviour alone.

A mistake is named only if it gives the very answers of the target, the right and the wrong, to
every fixed and to many generated requests of one variant, and if no other known mistake does.
"""

from dataclasses import replace
from functools import cache
from itertools import combinations

from nlspec.contract.mistakes import Mistake
from nlspec.contract.operations import OPERATIONS, Variant
from nlspec.mistakes import MISTAKES
from nlspec.tool.check.targets.altered import AlteredReference
from nlspec.tool.check.targets.replacing import Replacements
from nlspec.tool.core.pages import cases, rules

from .causes import BrokenRule
from .evidence import Evidence
from .findings import Finding

Mistakes = tuple[Mistake, ...]


def fitting_mistakes(
    finding: Finding, evidence: Evidence, named: Mistakes, borrowed: Replacements
) -> list[Finding]:
    """Return the finding once for each set of known mistakes that gives its variant's answers.

    `named` holds the mistakes that were found in earlier variants, and `borrowed` the target's
    failing operations that this one uses. If those alone give them, the finding is no cause.
    """
    if not evidence.wrong:
        return []
    evidence.trials.begin_search()
    backgrounds = [AlteredReference()]
    backgrounds += [AlteredReference(*named)] if named else []
    backgrounds += [AlteredReference(*named, borrowed=borrowed)] if borrowed else []
    for background in [*map(AlteredReference, named), *backgrounds]:
        if evidence.suggests(background):
            return [replace(finding, cause=False, earlier=background.mistakes)]
    if all(reply.kind != "answer" for _, reply in evidence.fixed):
        return []  # any two errors look alike

    suspects = [m for m in MISTAKES if finding.broken.variant in variants(m.rule)]
    suspects = [mistake for mistake in suspects if mistake not in named]
    fits = best_fits(finding, evidence, backgrounds, suspects, 1)
    if not fits:  # each of a pair must give some wrong answer by itself
        showing = [each for each in suspects if evidence.shows(AlteredReference(each))]
        fits = best_fits(finding, evidence, backgrounds, showing, 2)
    if not fits:  # it may have a copy of its own of an operation that it uses
        fits = best_fits(finding, evidence, backgrounds[:1], inlined(finding.broken, suspects), 1)
    return [] if evidence.trials.is_spent else fits  # one that was not tried may fit as well


def best_fits(
    finding: Finding,
    evidence: Evidence,
    backgrounds: list[AlteredReference],
    candidates: list[Mistake],
    count: int,
) -> list[Finding]:
    """Try so many candidates at once, and return those that fit on the plainest background."""
    for background in backgrounds:
        earlier, borrowed = background.mistakes, background.borrowed
        if fits := [
            replace(finding, mistakes=choice, earlier=earlier)
            for choice in combinations(candidates, count)
            if evidence.confirms(AlteredReference(*earlier, *choice, borrowed=borrowed))
        ]:
            return fits
    return []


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
