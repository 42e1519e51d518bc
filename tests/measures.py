"""How the spec fares against the catalogue. The tests assert on it, and the docs print it."""

from dataclasses import dataclass
from functools import cache

from nlspec.lessons.study import Study
from nlspec.tool.basics.folders import PUBLISHED
from nlspec.tool.checking.running import Run
from nlspec.tool.diagnosis.causes import find, look_first
from nlspec.tool.diagnosis.naming import diagnose
from nlspec.tool.model.checks import Effort
from nlspec.tool.model.operations import Request
from nlspec.tool.readers.fictions import read_fiction
from nlspec.tool.readers.figures import PRINTED, figures, stale
from nlspec.tool.readers.pages import cases
from nlspec.tool.targets.altered import CATALOGUE, Mistaken
from nlspec.tool.targets.replacing import overriding


@dataclass
class Examined:
    broken: set
    undiagnosed_look_first: list
    look_first: list
    diagnoses: list


def examined(target, strict=False):
    """What a report would say of a target, from the fixed cases alone."""
    run = Run(target, Effort())
    try:
        for case in cases():
            if strict or not case.strict:
                run.perform(case)
        findings = find(run.results, target)
        before = look_first(findings)
        diagnose(findings, target)
    finally:
        target.reset()
    broken = {result.check.rule for result in run.results if result.failure}
    named = [mistake.name for finding in findings for mistake in finding.mistakes]
    return Examined(broken, before, look_first(findings), named)


@cache
def examined_mistake(mistake):
    return examined(Mistaken(mistake), strict=mistake.rule.endswith(".refusals"))


def tables_notice(mistake):
    """Would the lessons' printed figures alone have shown this mistake?"""
    fiction, target = read_fiction(PUBLISHED), Mistaken(mistake)
    with overriding(target.pieces, CATALOGUE):
        try:
            study = Study(fiction, ByKeyword())
            return any(
                stale(printed, PRINTED[name].build(study))
                for name, printed in figures()["tables"].items()
            )
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return True


class ByKeyword:
    """The operations, called as the contract calls them."""

    def __getattr__(self, operation):
        return lambda *arguments: Request.of(operation, *arguments).reference_answer()
