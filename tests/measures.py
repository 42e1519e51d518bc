"""How the spec fares against wrong targets. The tests assert on it, and the docs print it."""

import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache

from nlspec.tool.check.cache import calls_for
from nlspec.tool.check.runner import Runner

from nlref.fiction import Fiction
from nlspec.contract.operations import Request
from nlspec.inputs import Profile
from nlspec.lessons.study import Study
from nlspec.lessons.tables import PRINTED
from nlspec.tool.check.altered import AlteredReference, replacing
from nlspec.tool.check.generated import generated_checks
from nlspec.tool.check.options import Options
from nlspec.tool.check.sender import Recorder, run_check
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.figures import figures, stale
from nlspec.tool.core.folders import PUBLISHED
from nlspec.tool.core.pages import cases


@dataclass
class Examined:
    broken: set
    look_first: list
    diagnoses: list


def runner_for(target, chosen=None, naming=True):
    """A runner of a target that no options can name."""
    return Runner(Options(strict=True), chosen, target, inquiring=naming)


def result_of(target, check):
    """A check by itself, with none of the others that a runner may ask first."""
    return run_check(check, calls_for(check, Profile()), Recorder(target), Profile())


def examined(target, chosen, naming=True):
    """What a report would say of a target, from some of the checks alone."""
    if not chosen:
        return Examined(set(), [], [])
    report = runner_for(target, chosen, naming).report()
    return Examined({each.rule for each in report.findings}, report.look_first, report.diagnoses)


def required_cases():
    return [case for case in cases() if not case.strict]


@cache
def code_reached(case):
    """The code of every function that the reference calls to answer a case."""
    reached = set()
    sys.setprofile(lambda frame, event, arg: reached.add(frame.f_code))
    try:
        for call in case.calls:
            with suppress(ValueError):
                call.request.reference_answer()
    finally:
        sys.setprofile(None)
    return reached


def examined_mistake(mistake, naming=True):
    """A case that never calls the replaced function is answered as the reference answers it.

    Generated input is tried only for a mistake that no worked case shows.
    """
    sent = cases() if mistake.rule.endswith(".refusals") else required_cases()
    reaching = [case for case in sent if mistake.replaces.__code__ in code_reached(case)]
    found = examined(AlteredReference(mistake), reaching, naming)
    if found.broken:
        return found
    operations = {case.operation for case in reaching}
    generated = [check for check in generated_checks() if check.operation in operations]
    return examined(AlteredReference(mistake), generated, naming)


def tables_notice(mistake):
    """Would the lessons' printed figures alone have shown this mistake?"""
    fiction = read_fiction(PUBLISHED)
    with replacing(AlteredReference(mistake).replacements):
        try:
            study = Study(fiction, ByKeyword())
            return any(
                stale(printed, PRINTED[name].build(study))
                for name, printed in figures()["tables"].items()
            )
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return True


class ByKeyword:
    """The operations, called as the contract calls them: by keyword, with JSON values."""

    def __init__(self):
        self.settings = {}  # by the id of a fiction

    def as_json(self, value):
        if not isinstance(value, Fiction):
            return value
        if id(value) not in self.settings:
            self.settings[id(value)] = asdict(value)
        return self.settings[id(value)]

    def __getattr__(self, operation):
        def call(*arguments):
            return Request.of(operation, *map(self.as_json, arguments)).reference_answer()

        return call
