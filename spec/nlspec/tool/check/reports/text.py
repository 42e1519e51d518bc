"""The report of a run, for a reader. The findings come first."""

from collections import Counter

from nlspec.contract.compare import TOLERANCE
from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.options import Options
from nlspec.tool.core.display import plain, plain_lines, wrapped

from .findings import headline, labelled
from .report import Report

SHOWN_UNEXPECTED = 12
SHORTEST_BUFFER = 1000  # bytes. A failure on a shorter request is not blamed on its length.
COUNTED_AS = {"pass": "passed", "fail": "failed", "not-implemented": "not implemented"}


def verdict_words(report: Report) -> str:
    """Return the verdict as a reader should hear it."""
    is_expected = report.verdict and not report.unexpected
    if is_expected and any(result.is_known for result in report.results):
        return "passes with known failures"
    if report.unexpected and report.verdict in ("conforms", "partial"):
        return "differs from its known failures"
    if report.verdict == "conforms" and report.options.quick:
        return "quick subset passed"
    return report.verdict or "no verdict"


def conditions(options: Options) -> str:
    """Write what a verdict depends on."""
    said = [f"only {' '.join(options.only)}"] * bool(options.only)
    said += ["quick subset"] * options.quick + [f"seed {options.seed}"]
    said += [f"tolerance {options.tolerance:g}"] * (options.tolerance != TOLERANCE)
    return plain("; ".join(said + ["with its own tokens"] * options.own_tokens))


def verdict_line(report: Report) -> str:
    counts = Counter(
        "known" if x.is_known else COUNTED_AS.get(x.status, "not run") for x in report.results
    )
    tally = ", ".join(f"{count} {word}" for word, count in sorted(counts.items(), reverse=True))
    name = plain(report.options.name)
    return f"{verdict_words(report)}: {name} ({tally}; {conditions(report.options)})"


def finding_blocks(report: Report, in_full: bool) -> list[str]:
    """Write each finding. One whose cause has been explained already takes two lines."""
    longest = max((result.longest_answered for result in report.results), default=0)
    too_long = [x for x in report.results if x.unanswered_size > max(longest, SHORTEST_BUFFER)]
    too_long = too_long if len(too_long) > 1 else []
    blocks = []
    if too_long:
        blocks.append(
            wrapped(
                f"Long requests fail. It answered requests of up to {longest:,} bytes, and none "
                f"from {min(x.unanswered_size for x in too_long):,} bytes up. A request can reach "
                "1 MB. Does the buffer that reads a line hold that much?"
            )
        )
    from_length = {result.finding.get("check") for result in too_long}
    failing = report.failing_operations
    for finding in report.findings:
        upstream = [x for x in failing if x in OPERATIONS[finding["method"]].upstream]
        if finding["check"] in from_length:
            blocks.append(f"{headline(finding)} on a long request.")
        elif not finding["cause"]:
            cause = f"This follows from the failure of {finding['follows']} above."
            blocks.append(f"{finding['variant']} {finding['problem']}\n{labelled('cause', cause)}")
        elif not in_full:
            blocks.append(headline(finding))
        elif upstream and not finding["mistakes"]:
            hint = f"It builds on {' and '.join(upstream)}, so fix the failures above first."
            blocks.append(finding["text"].replace("\n", f"\n{labelled('hint', hint)}\n", 1))
        else:
            blocks.append(finding["text"])
    return blocks


def closing_blocks(report: Report, write_flag: str) -> list[str]:
    """Write what follows the findings: what was unexpected, what passed, and what to do next."""
    options, results = report.options, report.results
    blocks = []
    if unexpected := report.unexpected:
        lines = unexpected[:SHOWN_UNEXPECTED]
        lines += [f"And {len(unexpected) - len(lines)} more."] * (len(unexpected) > len(lines))
        opening = f"These results differ from {options.known}. To accept them, use {write_flag}."
        blocks.append("\n  ".join(map(plain, [opening, *lines])))
    said = []
    suspected = report.look_first
    if passed := [
        x for x, status in report.notes.items() if status == "pass" and x not in suspected
    ]:
        said.append(f"Notes whose selected checks all passed: {', '.join(passed)}.")
    reasons = Counter(x.message for x in results if x.status == "not-run" and x.counts)
    said += [f"Not run ({count}): {reason}." for reason, count in reasons.items() if reason]
    if lacking := [x.stopped_by for x in results if not x.counts]:
        said.append(
            f"Not run ({len(lacking)}): laws that also call an operation which is not selected or "
            f"gives no answer ({', '.join(dict.fromkeys(lacking))}). They do not affect the "
            "verdict."
        )
    said += dict.fromkeys(result.remark for result in results if result.remark)
    if report.credited:
        names = ", ".join(report.credited)
        said.append(
            f"These count as passed in the grade, since they fail only because of a bug in an "
            f"operation that they build on: {names}."
        )
    if report.uses_reference:
        said.append("It imports nlref, the reference, so its answers may not be its own.")
    if options.as_lesson and report.verdict == "partial":
        said.append(
            "Everything that the lesson implements is right. It knows only one fiction, so "
            "`partial` is its best verdict, and --allow-partial exits with 0 on that."
        )
    if options.quick and report.verdict != "fails":
        said.append("This was only the quick subset. A full check adds generated input and laws.")
    if report.write_next and not options.known:
        said.append(report.next_step)
    return blocks + ["\n".join(wrapped(plain(line)) for line in said)] * bool(said)


def report_text(report: Report) -> str:
    """Write the command's report."""
    if not report.verdict:
        return plain_lines(report.why_no_verdict)
    blocks = [*finding_blocks(report, True), *closing_blocks(report, "--write-known")]
    return "\n\n".join([verdict_line(report), *blocks])
