"""Writing out a finding, for a reader and as JSON."""

from typing import Any

from nlspec.tool.check.diagnosis.experiments import KEEPS_STATE, VARIES, Finding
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
FROM_TOKENIZE = "With your `tokenize`, the reference gives the same answer, so fix that first."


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
    text = f"expected {short(at.expected, 100, exactly)}, got {short(at.actual, 100, exactly)}"
    return f"at {at.where}, {text}" if at.path else text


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


def hint_from_reply(finding: Finding, sender: Sender) -> str:
    if finding.follows_tokenize:
        return FROM_TOKENIZE
    hint = "" if finding.mistake else form_hint(finding.failure, finding.exchanges)
    if hint or finding.mistake or not sender.options.command:
        return hint
    return reading_hint(finding.failure, getattr(sender.implementation, "longest_answered", 0))


def finding_data(finding: Finding, sender: Sender, repeat: str) -> dict[str, Any]:
    """Return a finding as the JSON report has it, with its `text` for a reader."""
    check, failure, mistake = finding.check, finding.failure, finding.mistake
    call, at, name = failure.call, failure.at, check.operation
    # Generated input tests all the rules of its operation, so it gives no rule by itself.
    rule = check.rule if check.kind in ("case", "law") else None
    rule = mistake.rule if mistake else rule
    if sender.options.as_lesson:
        name = LESSON_FUNCTIONS.get(finding.variant.choice) or ANSWERED_BY.get(name, name)
    steps = []
    has_answer = call.expected is not REJECTION and failure.reply.kind not in BROKEN
    if sender.options.diagnose and has_answer:
        with sender.tokens.in_reference():
            steps = calculation_lines(call.request, at.path if at else (), WIDTH - INDENT)
    data = {
        "note": rule and note_of(rule),
        "where": sender.implementation.definitions.get(name),
        "rule": rule,
        "rules": [rule] if rule else list(dict.fromkeys(x.rule for x in cases_of(check.operation))),
        "sentence": rule and rules()[rule].sentence,
        "check": check.id,
        "variant": str(finding.variant),
        "problem": failure.problem,
        **call.as_json(),
        "actual": abridge(failure.reply.value),
        "difference": at
        and {"path": at.where, "expected": abridge(at.expected), "actual": abridge(at.actual)},
        "keeps_state": finding.hint == KEEPS_STATE,
        "varies": finding.hint == VARIES,
        "hints": [hint for hint in (finding.hint, hint_from_reply(finding, sender)) if hint],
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
    """Write a finding as a headline and labelled fields. Empty fields are left out."""
    check, failure, mistake, where = finding.check, finding.failure, finding.mistake, data["where"]
    exactly, is_answer = check.kind != "case", failure.reply.kind == "answer"
    has_remark = check.kind == "law" or failure.call in check.calls
    is_deep = failure.at and (failure.at.path or failure.problem != WRONG_ANSWER)
    candidates = f"It breaks one of these: {', '.join(data['rules'])}."
    fields = {
        "where": where and f"{where['function']} at {where['place']}",
        "rule": data["sentence"],
        "rules": not data["rule"] and f"{candidates} `nlspec show {check.operation}` has them.",
        check.kind: has_remark and check.remark,
        "after": finding.after and call_text(finding.after, exactly),
        "call": call_text(failure.call.request, exactly),
        "expected": short(failure.call.expected, exactly=exactly),
        "actual": is_answer and short(failure.reply.value, exactly=exactly),
        "problem": not is_answer and failure.reply.value,
        "differs": is_deep and difference_text(failure),
        "steps": "\n".join(data["working"]),
        "hint": "\n".join(data["hints"]),
        "mistake": mistake and f"likely cause: {mistake.summary} ({mistake.name})",
        "fix": mistake and mistake.advice,
        "repeat": data["repeat"],
    }
    return "\n".join([headline(data), *(labelled(x, text) for x, text in fields.items() if text)])


def headline(data: dict[str, Any]) -> str:
    what = f"{data['variant']} {data['problem']}"
    return f"{data['rule']}: {what}" if data["rule"] else what
