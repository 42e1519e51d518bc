"""A whole check of a target, from the first request to the diagnosis."""

from tqdm import tqdm

from nlspec.tool.checking.known import Known
from nlspec.tool.checking.running import Result, Run
from nlspec.tool.model.checks import Check, Effort
from nlspec.tool.model.operations import Target

from .causes import Finding, find
from .naming import diagnose


def examine(
    target: Target, checks: list[Check], effort: Effort, known: Known | None = None
) -> tuple[list[Result], list[Finding]]:
    run = Run(target, effort)
    try:
        for check in tqdm(checks, unit=" checks", leave=False, disable=None):
            if known and check.kind == "law" and known.excuses(check, run.results):
                run.results.append(
                    Result(check, "not-run", reason="they are laws of what is known to fail")
                )
            else:
                run.perform(check)
        findings = find(run.results, target)
        diagnose(findings, target)
        return run.results, findings
    finally:
        target.reset()
