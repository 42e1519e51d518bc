"""Writing out a finding for a reader, as labelled fields."""

from itertools import takewhile
from textwrap import indent

from nlspec.contract.json_values import Described
from nlspec.tool.check.calculation import calculation
from nlspec.tool.check.calculation.steps import calculation_lines
from nlspec.tool.check.definitions import Source
from nlspec.tool.check.diagnosis.findings import Finding, shows_in
from nlspec.tool.check.diagnosis.form_hints import form_hint
from nlspec.tool.core.checks import REFUSAL, Check, WrongReply
from nlspec.tool.core.display import (
    WIDTH,
    abridge,
    counted,
    folded,
    plain,
    plain_lines,
    shorten,
    show,
    wrapped,
)
from nlspec.tool.core.pages import rules

from .calls import call_text


def labelled(label: str, text: str) -> str:
    """Write one labelled field.

    Prose is wrapped, and long data is folded. A command is left on one line, to be copied.
    """
    lines = plain_lines(text.expandtabs(4)).split("\n")
    if label in ("where", "rule", "law", "case", "hint", "mistake", "cure", "problem"):
        lines = [wrapped(line, width=WIDTH - 12) for line in lines if line.strip()]
    if label != "repeat":
        lines = [piece for line in "\n".join(lines).split("\n") for piece in folded(line)]
    return f"  {label:<10}" + "\n".join(lines).replace("\n", "\n" + " " * 12)


def example_text(case: Check) -> str:
    """Write a worked case, with what each of its calls gives."""
    lines = [f"  # {case.name}" + (f": {case.remark}" if case.remark else "")]
    for call in case.calls:
        lines.append(
            indent(f"{call_text(call.request)}\n  gives {show(abridge(call.expected))}", "  ")
        )
    return "\n".join(lines)


def calculation_of(wrong: WrongReply) -> list[str]:
    """Write how the reference reaches the part of an answer that differs, if it has one."""
    if wrong.call.expected is REFUSAL or wrong.reply_kind == "broken":
        return []
    return calculation_lines(
        calculation(wrong.call.request, wrong.at.path if wrong.at else ()), WIDTH - 12
    )


def other_text(wrong: WrongReply) -> str:
    """Write another example in short: its call, and what differs."""
    call, at = call_text(wrong.call.request, exactly=True), wrong.at
    assert at is not None  # only wrong answers are kept as examples
    expected, actual = (shorten(show(x, exactly=True), 200) for x in (at.expected, at.actual))
    return f"{call}\n{f'at {at.where}: ' if at.path else ''}expected {expected}, got {actual}"


def reply_fields(wrong: WrongReply, exactly: bool, with_calculation: bool = True) -> list[str]:
    """Write the call, both answers, where they differ, and the reference's steps."""
    fields = [
        labelled("call", call_text(wrong.call.request, exactly)),
        labelled("expected", shorten(show(abridge(wrong.call.expected), exactly), 300)),
    ]
    if wrong.reply_kind == "answer":
        fields.append(labelled("actual", shorten(show(wrong.actual, exactly), 300)))
    else:
        fields.append(labelled("problem", wrong.actual))
    at = wrong.at
    if at and (at.path or isinstance(at.expected, Described)):
        # Two strings that differ only beyond ASCII may look alike.
        alike = not (str(at.expected).isascii() and str(at.actual).isascii())
        expected, actual = (
            shorten(show(x, exactly or alike), 200) for x in (at.expected, at.actual)
        )
        fields.append(labelled("differs", f"at {at.where}: expected {expected}, got {actual}"))
    if with_calculation and (lines := calculation_of(wrong)):
        fields.append(labelled("steps", "\n".join(lines)))
    return fields


def failure_text(
    check: Check, wrong: WrongReply, source: Source | None = None, with_calculation: bool = True
) -> str:
    """Write a failed check by itself, before any diagnosis."""
    lines = [*opening(check.rule, check, wrong, source), *earlier_calls(check, wrong)]
    lines += reply_fields(wrong, check.kind != "case", with_calculation)
    if hint := form_hint(wrong):
        lines.append(labelled("hint", hint))
    return "\n".join(lines)


def failure_line(check: Check, wrong: WrongReply, in_detail: bool) -> str:
    """Write a failed check as one line, and if `in_detail`, with what is wrong with the reply."""
    line, at = f"{check.operation} {wrong.problem}", wrong.at
    if not in_detail:
        return f"{line}."
    detail = shorten(" ".join(str(wrong.actual).split()), 140)
    if at:
        expected, actual = (shorten(show(x, exactly=True), 60) for x in (at.expected, at.actual))
        detail = f"{f'at {at.where} ' if at.path else ''}expected {expected}, got {actual}"
    return plain(f"{line}: {detail}")


def opening(rule: str, check: Check, wrong: WrongReply, source: Source | None) -> list[str]:
    """Write a finding's first lines: the problem, the place in the code, and the rule."""
    lines = [f"{rule}: {check.operation} {wrong.problem}"]
    if source and (where := where_text(wrong, source)):
        lines.append(labelled("where", where))
    lines.append(labelled("rule", rules()[rule].sentence))
    if check.remark and (check.kind == "law" or wrong.call in check.calls):
        lines.append(labelled("law" if check.kind == "law" else "case", check.remark))
    return lines


def earlier_calls(check: Check, wrong: WrongReply) -> list[str]:
    """Write the calls of a worked case that come before the one that failed."""
    if check.kind != "case" or wrong.call not in check.calls:
        return []
    earlier = takewhile(lambda call: call != wrong.call, check.calls)
    return [labelled("after", call_text(call.request)) for call in earlier]


def where_text(wrong: WrongReply, source: Source) -> str | None:
    """Name the target's function that gave a reply, with its line and its helpers."""
    own = source.behind(wrong)
    if own is None:
        return None
    place = (
        f"{source.name}, {own.line.location}"
        if own.line.cell
        else f"{source.name}:{own.line.number}"
    )
    helpers = ", ".join(f"{each.name} ({each.line.location})" for each in own.uses)
    return f"{own.name} at {place}" + (f"; see also {helpers}" if helpers else "")


def mistake_fields(finding: Finding) -> list[str]:
    """Write each known mistake that matches, with its cure."""
    lines = []
    for mistake in finding.mistakes:
        of = "" if shows_in(finding.wrong, mistake) else " of its other wrong answers"
        lines.append(labelled("mistake", f"likely cause{of}: {mistake.summary} ({mistake.name})"))
        lines.append(labelled("cure", mistake.advice))
    return lines


def finding_text(finding: Finding, repeat: str, source: Source) -> str:
    """Write a whole finding, which ends with the command that repeats it."""
    check, wrong = finding.broken.check, finding.wrong
    exactly = check.kind != "case"
    lines = opening(finding.rule, check, wrong, source)
    if after := finding.after:
        others = f", and {counted(len(after) - 1, 'call')} before it" if after[1:] else ""
        lines.append(labelled("after", call_text(after[-1], exactly) + others))
    else:
        lines += earlier_calls(check, wrong)
    lines += reply_fields(wrong, exactly)
    lines += [labelled("also", other_text(other)) for other in finding.others]
    lines += [labelled("hint", hint) for hint in finding.hints]
    lines += mistake_fields(finding)
    if repeat:
        lines.append(labelled("repeat", repeat))
    if (
        wrong.call in check.calls
        and check.kind == "case"
        and "fiction" in wrong.call.request.arguments
    ):
        lines.append(labelled("as JSON", f"nlspec cases --only={check.id}"))
    return "\n".join(lines)
