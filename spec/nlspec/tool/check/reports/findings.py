"""Writing out a finding, for a reader and as JSON."""

from typing import Any

from nlspec.tool.check.diagnosis import Finding, variant_of
from nlspec.tool.check.diagnosis.hints import form_hint, reading_hint
from nlspec.tool.check.replies import BROKEN, WRONG_ANSWER, Failure
from nlspec.tool.check.sender import Sender
from nlspec.tool.check.worker.lesson import ANSWERED_BY, LESSON_FUNCTIONS
from nlspec.tool.core.checks import REJECTION
from nlspec.tool.core.display import WIDTH, abridge, folded, plain, shorten, show, wrapped
from nlspec.tool.core.pages import cases_of, note_of, rules
from nlspec.tool.explain import calculation_lines
from nlspec.tool.explain.calls import arguments_of, call_text

INDENT = 12
PROSE = ("rule", "rules", "law", "case", "hint", "mistake", "fix", "problem")


def labelled(label: str, text: str) -> str:
    """Write one field of a finding. Prose is wrapped and data is folded, but a command is not."""
    lines = [plain(line) for line in text.expandtabs(4).split("\n")]
    if label in PROSE:
        lines = "\n".join(wrapped(line, width=WIDTH - INDENT) for line in lines).split("\n")
    if label != "repeat":
        lines = [piece for line in lines for piece in folded(line)]
    return f"  {label}".ljust(INDENT) + ("\n" + " " * INDENT).join(lines)


def short(value: Any, room: int = 300, exactly: bool = False) -> str:
    return shorten(show(abridge(value), exactly), room)


def difference_text(failure: Failure) -> str:
    """Say where an answer first differs, or else what came in place of an answer."""
    at = failure.at
    if at is None:
        return plain(shorten(" ".join(str(abridge(failure.reply.value)).split()), 160))
    # Two strings that differ only beyond ASCII may look alike, so such characters are escaped.
    exactly = not str(at.expected).isascii() and not str(at.actual).isascii()
    expected, actual = (short(x, 100, exactly) for x in (at.expected, at.actual))
    return f"{f'at {at.where}, ' if at.path else ''}expected {expected}, got {actual}"


def failure_line(failure: Failure) -> str:
    return f"{failure.call.request.operation} {failure.problem}: {difference_text(failure)}"


def example_lines(failure: Failure) -> list[str]:
    """Write a wrong call for a file of known failures, in which `#` would start a comment."""
    request, at = failure.call.request, failure.at
    expected, actual = short(failure.call.expected, 200), short(failure.reply.value, 200)
    if at and at.path and "..." in expected + actual:
        expected, actual = (f"{short(x, 80)} at {at.where}" for x in (at.expected, at.actual))
    call = f"{request.operation}({', '.join(arguments_of(request, False, 100))})"
    lines = f"call      {call}", f"expected  {expected}", f"actual    {actual}"
    return [line.replace("#", "\\u0023") for line in lines]


def finding_data(finding: Finding, sender: Sender, repeat: str) -> dict[str, Any]:
    """Return a finding as the JSON report has it, with its `text` for a reader.

    A generated call tests all the rules of its operation, so it gets no `rule` unless a known
    mistake was named.
    """
    check, failure, mistake = finding.check, finding.failure, finding.mistake
    call, at, options = failure.call, failure.at, sender.options
    variant = variant_of(check, failure)
    rule = mistake.rule if mistake else check.rule if check.kind in ("case", "law") else None
    hints = [*finding.hints]
    if finding.follows_tokenize:
        hints.append("The reference gives the same answer with this `tokenize`, so fix that first.")
    elif not mistake:
        hints.append(
            form_hint(failure, finding.exchanges)
            or (reading_hint(failure) if options.command else "")
        )
    name = check.operation
    if options.as_lesson:
        name = LESSON_FUNCTIONS.get(variant.choice) or ANSWERED_BY.get(name, name)
    where = sender.implementation.definitions.get(name)
    steps = []
    # The steps come from the reference, so they are left out when the reference itself is wrong.
    if options.diagnose and call.expected is not REJECTION and failure.reply.kind not in BROKEN:
        with sender.reference():
            steps = calculation_lines(call.request, at.path if at else (), WIDTH - INDENT)
    data = {
        "note": rule and note_of(rule),
        "where": where,
        "rule": rule,
        "rules": [rule] if rule else list(dict.fromkeys(x.rule for x in cases_of(check.operation))),
        "sentence": rule and rules()[rule].sentence,
        "check": check.id,
        "variant": str(variant),
        "problem": failure.problem,
        **call.as_json(),
        "actual": abridge(failure.reply.value),
        "difference": at
        and {"path": at.where, "expected": abridge(at.expected), "actual": abridge(at.actual)},
        "keeps_state": finding.keeps_state,
        "varies": finding.varies,
        "hints": [hint for hint in hints if hint],
        "working": steps,
        "mistakes": [
            {"name": x.name, "summary": x.summary, "cure": x.advice} for x in [mistake] if x
        ],
        "matches": [each.name for each in finding.matches],
        "follows": "tokenize" if finding.follows_tokenize else None,
        "repeat": repeat,
    }
    return data | {"text": finding_text(finding, data)}


def finding_text(finding: Finding, data: dict[str, Any]) -> str:
    """Write a finding as a headline and labelled fields."""
    check, failure, mistake, where = finding.check, finding.failure, finding.mistake, data["where"]
    exactly = check.kind != "case"
    is_unclear = failure.problem != WRONG_ANSWER or data["difference"]["path"] != "result"
    fields = [("where", f"{where['function']} at {where['place']}" if where else "")]
    if data["rule"]:
        fields.append(("rule", data["sentence"]))
    else:
        show_them = f"`nlspec show {check.operation}` explains them."
        fields.append(("rules", f"It breaks one of these: {', '.join(data['rules'])}. {show_them}"))
    if check.kind == "law" or failure.call in check.calls:
        fields.append((check.kind, check.remark))
    fields += [
        ("after", call_text(finding.after, exactly) if finding.after else ""),
        ("call", call_text(failure.call.request, exactly)),
        ("expected", short(failure.call.expected, exactly=exactly)),
        ("actual", short(failure.reply.value, exactly=exactly))
        if failure.reply.kind == "answer"
        else ("problem", failure.reply.value),
        ("differs", difference_text(failure) if failure.at and is_unclear else ""),
        ("steps", "\n".join(data["working"])),
        *(("hint", hint) for hint in data["hints"]),
    ]
    if mistake:
        fields.append(("mistake", f"likely cause: {mistake.summary} ({mistake.name})"))
        fields.append(("fix", mistake.advice))
    fields.append(("repeat", data["repeat"]))
    return "\n".join([headline(data), *(labelled(label, text) for label, text in fields if text)])


def headline(data: dict[str, Any]) -> str:
    what = f"{data['variant']} {data['problem']}"
    return f"{data['rule']}: {what}" if data["rule"] else what
