"""Running checks on wrong implementations in this process, for the tests and the manual."""

import sys
from contextlib import closing, suppress
from functools import cache
from types import SimpleNamespace

from nlspec.tool.check.checker import Checker
from nlspec.tool.check.imitation import Imitation
from nlspec.tool.check.laws import reference_calls
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.sender import Sender
from nlspec.tool.check.suite import all_checks
from nlspec.tool.core.pages import cases

calls_of_law = cache(reference_calls)


class Mistaken(Imitation):
    """The reference with a mistake. It forgets its state when closed, as a process would."""

    def close(self):
        self.__init__(self.mistake)

    def fresh(self, hash_seed):
        return Mistaken(self.mistake)


def report_on(options, implementation=None, checks=None):
    """Perform some checks without pytest, for an implementation that no options can name."""
    checker = Checker(options, checks=checks, implementation=implementation)
    with closing(checker.sender):
        return Report(options, [checker.run(check) for check in checker.checks])


def failure_of(implementation, check):
    """Return the first wrong reply in one check, without any diagnosis."""
    return Sender(Options("impl.py"), implementation, [check], None).outcome_of(check).failure


def examined(implementation, chosen):
    """Run some checks. Return the broken rules, the notes to look at first and the diagnoses."""
    report = report_on(Options("impl.py", strict=True), implementation, chosen)
    failed = {result.id for result in report.results if result.status == "fail"}
    broken = {check.rule for check in chosen if check.id in failed and check.kind == "case"}
    broken |= {finding["rule"] for finding in report.findings}
    diagnoses = report.data()["diagnoses"]
    return SimpleNamespace(broken=broken, look_first=report.look_first, diagnoses=diagnoses)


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


def examined_mistake(mistake):
    """A case that never calls the replaced function is answered as the reference answers it.

    Generated input is tried only for a mistake that no worked case shows.
    """
    sent = cases() if mistake.rule.endswith(".refusals") else required_cases()
    reaching = [case for case in sent if mistake.replaces.__code__ in code_reached(case)]
    found = examined(Mistaken(mistake), reaching)
    if found.broken:
        return found
    operations = {case.operation for case in reaching}
    generated = [x for x in all_checks() if x.kind == "generated" and x.operation in operations]
    return examined(Mistaken(mistake), generated)
