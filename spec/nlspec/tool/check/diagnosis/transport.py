"""Faults of reading a request, which show in every operation and belong to none."""

import json
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import partial

from nlspec.tool.check.results import Result
from nlspec.tool.check.targets.program import Program
from nlspec.tool.check.targets.protocol import request_line
from nlspec.tool.core.checks import Call, WrongReply
from nlspec.tool.core.targets import Target

from .determinism import PROCESSES
from .findings import Finding, broken_rules
from .trials import Trials

LEAST_BUFFER = 1000  # bytes. No request below this is suspected of being too large.


def transport_findings(results: list[Result], target: Target) -> list[Finding]:
    """Test a program for too small a line buffer, and for input that is not read as UTF-8.

    Return one finding for each such fault, which counts all the failures that it explains.
    """
    if not isinstance(target, Program) or target.file:  # our host reads for a Python target
        return []
    failed = {x.check.id: x for x in results if x.wrong and not x.check.strict}
    lines = {
        name: (result.wrong, request_line(1, result.wrong.call.request))
        for name, result in failed.items()
        if result.wrong
    }
    lines = dict(sorted(lines.items(), key=lambda item: len(item[1][1])))
    passed = [r.check.calls[0] for r in results if r.status == "pass" and r.check.calls]
    small = min(passed, key=lambda call: len(request_line(1, call.request)), default=None)
    findings = []
    for fault in (too_large(lines, small, target) if small else None, not_utf8(lines, target)):
        explained = [failed.pop(name) for name in fault.checks if name in failed] if fault else []
        if fault and explained:
            [broken] = broken_rules(explained[:1], {})
            broken = replace(broken, failed=tuple(result.check.id for result in explained))
            findings.append(Finding.of(broken, cause=True).with_hints(fault.hint))
    return findings


@dataclass(frozen=True)
class TransportFault:
    """A fault of reading requests, and the failures that it explains."""

    hint: str
    checks: list[str]  # the ids of those that it explains, with the plainest first


Lines = dict[str, tuple[WrongReply, bytes]]  # by the id of a failed check, smallest first


def padded(size: int, line: bytes) -> bytes:
    """Pad a request's line to a size with spaces, which JSON ignores."""
    return line[:-2] + b" " * (size - len(line)) + line[-2:]


def too_large(lines: Lines, small: Call, target: Program) -> TransportFault | None:
    """Find the size of request at which a target fails, by padding one that it answers rightly."""
    unanswered = [
        (len(line), wrong.timed_out)
        for wrong, line in lines.values()
        if wrong.reply_kind != "answer"
    ]
    wrong_size, hangs = next((each for each in unanswered if each[0] > LEAST_BUFFER), (0, False))

    def fails_at(size: int) -> bool:
        return not Trials(target).is_right_afresh(small, partial(padded, size))

    right_size = 512
    if not wrong_size or not fails_at(wrong_size) or fails_at(right_size):
        return None
    if hangs:  # each further trial could cost a time-out
        where = f"stops at a request of {wrong_size / 1024:.0f} KB"
    else:
        sizes = [*range(right_size, wrong_size, 128), wrong_size]
        first = bisect_left(sizes, True, hi=len(sizes) - 1, key=fails_at)
        wrong_size = sizes[first]
        where = f"stops at requests above {wrong_size / 1024:.0f} KB"
    hint = (
        f"It {where}, even a small one that is padded with spaces. A request can reach 1 MB: "
        "enlarge the buffer that reads a line."
    )
    return TransportFault(
        hint, [name for name, (_, line) in lines.items() if len(line) >= wrong_size]
    )


def escaped(line: bytes) -> bytes:
    """Rewrite a line with every character beyond ASCII as an escape."""
    return json.dumps(json.loads(line)).encode() + b"\n"


def is_cured_by_escapes(call: Call, target: Program) -> bool:
    """Tell whether escapes make a call right in process after process, and so not by chance."""
    is_right = Trials(target).is_right_afresh
    return all(is_right(call, escaped) and not is_right(call) for _ in range(PROCESSES))


def not_utf8(lines: Lines, target: Program) -> TransportFault | None:
    """Find the failures that go away when the request is sent in ASCII, with escapes."""
    suspects = {
        name: wrong
        for name, (wrong, line) in lines.items()
        if not line.isascii() and not wrong.timed_out
    }
    trials = Trials(target)
    with trials.afresh(escaped):
        shows = any(trials.is_right(wrong.call) for wrong in list(suspects.values())[:5])
        cured = [name for name, wrong in suspects.items() if shows and trials.is_right(wrong.call)]
    if not cured or not is_cured_by_escapes(suspects[cured[0]].call, target):
        return None
    hint = (
        "It is right if the request's letters beyond ASCII are sent as \\u escapes. So it does not "
        "read its standard input as UTF-8, but perhaps as Windows-1252, or in pieces that cut a "
        "character in two."
    )
    return TransportFault(hint, cured)
