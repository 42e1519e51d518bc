"""How the spec fares against wrong implementations. Tests assert on it, and the docs print it."""

import sys
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from functools import cache

import nlref
from nlref.fiction import Fiction
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.lessons.study import Study
from nlspec.lessons.tables import PRINTED
from nlspec.tool.author.figures import figures, stale
from nlspec.tool.check.checker import Checker
from nlspec.tool.check.generated import generated_checks
from nlspec.tool.check.imitation import Imitation
from nlspec.tool.check.laws import law_checks
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.sender import Sender
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED
from nlspec.tool.core.pages import cases
from nlspec.tool.core.patching import replacing


class Mistaken(Imitation):
    """The reference with a mistake. It forgets its state when closed, as a process would."""

    def close(self):
        self.__init__(self.mistake)

    def fresh(self, hash_seed):
        return Mistaken(self.mistake)


@dataclass
class Examined:
    broken: set  # the rules of the failed worked cases, and of the findings
    look_first: list
    diagnoses: list


def report_on(options, implementation=None, checks=None):
    """Perform some checks without pytest, for an implementation that no options can name."""
    checker = Checker(options, checks=checks, implementation=implementation)
    with closing(checker.sender):
        return Report(options, [checker.run(check) for check in checker.checks])


def failure_of(implementation, check):
    """Return the first wrong reply in one check, without any diagnosis."""
    return Sender(Options("impl.py"), implementation, [check], None).outcome_of(check).failure


def examined(implementation, chosen, naming=True):
    """What a report would say of an implementation, from some of the checks alone."""
    report = report_on(Options("impl.py", strict=True, diagnose=naming), implementation, chosen)
    failed = {result.id for result in report.results if result.status == "fail"}
    broken = {check.rule for check in chosen if check.id in failed and check.kind == "case"}
    broken |= {finding["rule"] for finding in report.findings}
    return Examined(broken, report.look_first, report.data()["diagnoses"])


def is_caught_by_a_law(implementation, operation):
    """Tell whether a law fails on one operation of a module, with the reference for the others."""
    others = {name: getattr(nlref, name) for name in OPERATIONS if name != operation}
    vars(implementation.module).update(others)
    laws = [law for law in law_checks() if operation in law.operations]
    return any(failure_of(implementation, law) for law in laws)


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
    found = examined(Mistaken(mistake), reaching, naming)
    if found.broken:
        return found
    operations = {case.operation for case in reaching}
    generated = [check for check in generated_checks() if check.operation in operations]
    return examined(Mistaken(mistake), generated, naming)


def tables_notice(mistake):
    """Would the lessons' printed figures alone have shown this mistake?"""
    fiction = read_fiction(PUBLISHED)
    with replacing(Mistaken(mistake).replacements):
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
