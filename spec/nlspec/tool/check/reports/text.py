"""The report of a run, for a reader. The findings come first."""

from collections import Counter
from collections.abc import Iterator

from nlspec.contract.compare import TOLERANCE
from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.diagnosis.hints import LONG_REQUEST
from nlspec.tool.check.options import Options
from nlspec.tool.core.display import plain, plain_lines, wrapped

from .findings import headline, labelled
from .report import Report

SHOWN_UNEXPECTED = 12
COUNTED_AS = {"pass": "passed", "fail": "failed", "not-implemented": "not implemented"}


def verdict_words(report: Report) -> str:
    """Return the verdict in words that allow for known failures and for --quick."""
    if report.verdict and not report.unexpected and any(x.is_known for x in report.results):
        return "passes with known failures"
    if report.unexpected and report.verdict in ("conforms", "partial"):
        return "differs from its known failures"
    if report.verdict == "conforms" and report.options.quick:
        return "quick subset passed"
    return report.verdict or "no verdict"


def conditions(options: Options) -> str:
    """Write the selection and the settings that a verdict depends on."""
    phrases = {
        f"only {' '.join(options.only)}": options.only,
        "quick subset": options.quick,
        f"seed {options.seed}": True,
        f"tolerance {options.tolerance:g}": options.tolerance != TOLERANCE,
        "with its own tokens": options.own_tokens,
    }
    return plain("; ".join(phrase for phrase, applies in phrases.items() if applies))


def verdict_line(report: Report) -> str:
    counts = Counter(
        "known" if x.is_known else COUNTED_AS.get(x.status, "not run") for x in report.results
    )
    tally = ", ".join(f"{count} {word}" for word, count in sorted(counts.items(), reverse=True))
    name = plain(report.options.name)
    return f"{verdict_words(report)}: {name} ({tally}; {conditions(report.options)})"


def finding_blocks(report: Report, in_full: bool) -> Iterator[str]:
    """Write each finding. One whose cause has been explained already is kept short."""
    too_long = [finding for finding in report.findings if LONG_REQUEST in finding["hints"]]
    if len(too_long) > 1:
        yield wrapped(LONG_REQUEST)
    for finding in report.findings:
        upstream = OPERATIONS[finding["method"]].upstream.intersection(report.failing_operations)
        if len(too_long) > 1 and finding in too_long:
            yield f"{headline(finding)} on a long request."
        elif not finding["cause"]:
            cause = f"This follows from the failure of {finding['follows']} above."
            yield f"{finding['variant']} {finding['problem']}\n{labelled('cause', cause)}"
        elif not in_full:
            yield headline(finding)
        elif upstream and not finding["mistakes"]:
            hint = (
                f"It builds on {' and '.join(sorted(upstream))}, so fix the failures above first."
            )
            yield finding["text"].replace("\n", f"\n{labelled('hint', hint)}\n", 1)
        else:
            yield finding["text"]


def remarks(report: Report) -> Iterator[str]:
    """Say what passed, what was not run, and what to do next."""
    options, results, suspected = report.options, report.results, report.look_first
    passed = [x for x, status in report.notes.items() if status == "pass" and x not in suspected]
    if passed:
        yield f"Notes whose selected checks all passed: {', '.join(passed)}."
    reasons = Counter(x.message for x in results if x.status == "not-run" and x.counts)
    yield from (f"Not run ({count}): {reason}." for reason, count in reasons.items() if reason)
    if needed := [x.stopped_by for x in results if not x.counts]:
        yield (
            f"Not run ({len(needed)}): laws that also call an operation which is not selected, not "
            f"implemented or not responding ({', '.join(sorted(set(needed)))}). They do not affect "
            "the verdict."
        )
    yield from dict.fromkeys(result.remark for result in results if result.remark)
    if report.credited:
        yield (
            "These count as passed in the grade, because they fail only through a bug in an "
            f"operation that they build on: {', '.join(report.credited)}."
        )
    if report.uses_reference:
        yield "The code imports nlref, the reference, so its answers may not be its own."
    if options.as_lesson and report.verdict == "partial":
        yield (
            "Everything that the lesson implements is right. It knows only one fiction, so "
            "`partial` is its best verdict. Add --allow-partial to exit with 0."
        )
    if options.quick and report.verdict != "fails":
        yield "This was only the quick subset. A full check adds generated input and the laws."
    if report.write_next and not options.known:
        if report.verdict == "partial" and not options.allow_partial:
            yield (
                "No check failed, but something is not implemented, so the verdict is `partial`. "
                "To accept that, add --allow-partial (allow_partial=True in nlspec.testing). To "
                "check only some operations, use --only."
            )
        yield report.next_step


def closing_blocks(report: Report, write_flag: str) -> Iterator[str]:
    """Write what follows the findings."""
    if unexpected := report.unexpected:
        opening = (
            f"These results differ from {report.options.known} ({len(unexpected)} in all). "
            f"To accept them, run again with {write_flag}."
        )
        yield "\n  ".join(map(plain, [opening, *unexpected[:SHOWN_UNEXPECTED]]))
    if lines := [wrapped(plain(line)) for line in remarks(report)]:
        yield "\n".join(lines)


def report_text(report: Report) -> str:
    """Write the command's report."""
    if not report.verdict:
        return plain_lines(report.why_no_verdict)
    blocks = [*finding_blocks(report, True), *closing_blocks(report, "--write-known")]
    return "\n\n".join([verdict_line(report), *blocks])
