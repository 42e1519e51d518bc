"""A report for programs: JSON with everything, and JUnit XML for a CI server."""

import json
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from nlspec.tool.check.diagnosis.findings import Finding
from nlspec.tool.check.results import summary
from nlspec.tool.check.suite import versions
from nlspec.tool.core.checks import REFUSAL, Call
from nlspec.tool.core.display import abridge, plain, plain_lines
from nlspec.tool.core.files import FileKind
from nlspec.tool.core.pages import note_of, rules

from .findings import calculation_of, failure_text
from .report import Report

FORMAT = 1
JSON_REPORT = FileKind("a JSON report", (".json",))
JUNIT_REPORT = FileKind("a JUnit report", (".xml",))


def call_data(call: Call) -> dict[str, Any]:
    """Return a call as JSON: its method, its parameters and its expected outcome."""
    outcome = {"refused": True} if call.expected is REFUSAL else {"expected": call.expected}
    return {"method": call.request.operation, "params": call.request.arguments, **outcome}


def where_data(report: Report, finding: Finding) -> dict[str, Any] | None:
    """Return the function, file and line that a finding points to, or None."""
    own = report.source.behind(finding.wrong)
    if own is None:
        return None
    return {
        "function": own.name,
        "file": report.source.name,
        "line": own.line.number,
        "cell": own.line.cell or None,
    }


def finding_data(report: Report, finding: Finding) -> dict[str, Any]:
    """Return a finding as JSON."""
    check, wrong = finding.broken.check, finding.wrong
    call = call_data(wrong.call)
    if check.kind != "case" and not finding.cause:
        call = abridge(call)  # it can hold a whole corpus
    return {
        "note": note_of(finding.rule),
        "where": where_data(report, finding),
        "rule": finding.rule,
        "sentence": rules()[finding.rule].sentence,
        "check": check.id,
        "cause": finding.cause,
        "failed_checks": len(finding.broken.failed),
        "problem": wrong.problem,
        **call,
        "actual": wrong.actual,
        "difference": vars(wrong.at) | {"path": wrong.at.where} if wrong.at else None,
        "keeps_state": finding.determinism == "keeps state",
        "varies": finding.determinism == "varies",
        "hints": list(finding.hints),
        "working": calculation_of(wrong) if finding.cause else [],
        "mistakes": [
            {"name": m.name, "summary": m.summary, "cure": m.advice} for m in finding.mistakes
        ],
        "repeat": report.repeat(finding),
    }


def json_text(report: Report, error: str | None = None) -> str:
    return as_json_file(json_data(report, error))


def as_json_file(data: dict[str, Any]) -> str:
    """Write data as the text of a JSON file."""
    return json.dumps(data, indent=1) + "\n"


def json_data(report: Report, error: str | None = None) -> dict[str, Any]:
    """Return the JSON report. `error` says why there is no verdict."""
    return {
        "format": FORMAT,
        "verdict": report.verdict,
        "error": error,
        "target": report.target,
        "as_lesson": report.source.is_lesson,
        "uses_reference": report.uses_reference,
        "notes": {note: summary(statuses) for note, statuses in report.by_note.items()},
        "operations": {name: summary(statuses) for name, statuses in report.by_operation.items()},
        "rules": {rule: summary(statuses) for rule, statuses in sorted(report.by_rule.items())},
        "look_first": report.look_first,
        "diagnoses": report.diagnoses,
        "write_next": report.write_next,
        "known": None
        if report.unexpected_outcomes is None
        else {"departures": report.unexpected_outcomes},
        "versions": versions(),
        "seed": report.profile.seed,
        "tolerance": report.tolerance,
        "own_tokens": report.own_tokens,
        "deep": report.profile.deep,
        "quick": report.quick,
        "command": report.command,
        "only": report.only,
        "findings": [finding_data(report, finding) for finding in report.findings],
        "checks": {result.check.id: result.status for result in report.results},
    }


def junit_text(report: Report, error: str | None = None) -> str:
    """Write the report as JUnit XML. A known failure is a skipped test."""
    suite = Element("testsuite", name=plain(f"nlspec {report.target}"))

    suite.set("time", f"{sum(result.seconds for result in report.results):.3f}")
    for result in report.results:
        check, wrong = result.check, result.wrong
        case = add_case(suite, note_of(check.rule), check.id, result.seconds)
        if wrong and check.id not in report.known_failures:
            add_outcome(case, "failure", wrong.problem, failure_text(check, wrong))
        elif result.status != "pass":
            add_outcome(
                case, "skipped", "known failure" if wrong else result.reason or result.status
            )
    if report.unexpected_outcomes:
        case = add_case(suite, "nlspec", "known failures")
        add_outcome(case, "failure", "out of date", "\n".join(report.unexpected_outcomes))
    if error:
        add_outcome(add_case(suite, "nlspec", "start"), "error", error)
    counted = {"tests": ".", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, tag in counted.items():
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    root = Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def add_case(suite: Element, group: str, name: str, seconds: float = 0) -> Element:
    return SubElement(suite, "testcase", classname=group, name=plain(name), time=f"{seconds:.3f}")


def add_outcome(case: Element, tag: str, message: str, text: str = "") -> None:
    SubElement(case, tag, message=plain(message)).text = plain_lines(text)
