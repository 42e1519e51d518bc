"""Reading a file of known failures, and comparing an outcome with it.

    format 3
    spec 4
    flags --quick
    fails NL67.whole-labels/labels-that-look-unmarked  1 wrong of 1 call, checksum 5c1e20ab
        call      spans(labels=["", "none"])
        expected  [[0, 0, ""]]
        actual    []
    missing corpus
    varies document_kind

The indented lines are for a reviewer. Only the checksum is compared.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from nlspec.contract.operations import OPERATIONS
from nlspec.tool.core.checks import Check
from nlspec.tool.core.display import counted
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.files import read_text

from .options import Options
from .outcomes import Outcome
from .suite import all_checks

FORMAT = 3
EXAMPLE_WORDS = ("call", "expected", "actual")
LINE = re.compile(
    r"(?P<word>format|spec) (?P<number>\d{1,9})"
    r"|(?P<other>flags|outcomes|call|expected|actual)(?: (?P<rest>.*))?"
    r"|(?P<entry>fails|missing|varies) (?P<name>\S+?|\S+/tables-.+?)"
    r"(?: (?P<detail>\d+ [\w, ]+ of \d+ calls?(?:, checksum \w{8})?|varies from run to run))?"
)
HOW = "with --write-known FILE, or under pytest with --nlspec-write-known"


@dataclass
class Line:
    """A line of the file, such as `fails ID  DETAIL  # comment`. Any part may be empty."""

    word: str = ""
    name: str = ""
    detail: str = ""
    comment: str = ""
    example: list[str] = field(default_factory=list)  # the indented lines under an entry

    def __str__(self) -> str:
        parts = f"{self.word} {self.name}".strip(), self.detail, self.comment
        return "\n    ".join(["  ".join(filter(None, parts)), *self.example])


def read_lines(path: Path, encoding: str | None) -> list[Line]:
    """Read a file in any of the three formats. The `outcomes` lines of format 2 are dropped."""
    lines, last_entry = [], Line()
    for number, text in enumerate(read_text(path, encoding).rstrip().split("\n"), 1):
        content, mark, comment = text.rstrip().partition("#")
        match = LINE.fullmatch(" ".join(content.split()))
        if content.strip() and not match:
            raise UserError(
                f"{path}, line {number}: {text[:80]!r} is not an entry such as `fails ID`, a "
                "setting or a # comment. Fix or remove the line."
            )
        word, *parts = filter(None, match.groups()) if match else [""]
        if word == "format" and not 1 <= int(parts[0]) <= FORMAT:
            raise UserError(f"{path} has format {parts[0]}, which is too new. Upgrade nlspec.")
        if word in EXAMPLE_WORDS:
            last_entry.example.append(content.strip())
        if word not in (*EXAMPLE_WORDS, "outcomes"):
            lines.append(Line(word, *parts, comment=mark + comment))  # type: ignore[misc]
            last_entry = lines[-1] if word else last_entry
        elif mark:
            lines.append(Line(comment=mark + comment))
    return lines


def listable_names() -> set[str]:
    """Return the names that an entry may have, which are the operations and the checks' ids."""
    return {*OPERATIONS, *(check.id for check in all_checks())}


def entry_for(check: Check, outcome: Outcome) -> Line | None:
    """Return the line that records an outcome, or None for a pass."""
    if outcome.is_clean:
        return Line("varies", check.operation) if outcome.varying_tie else None
    word = "fails" if outcome.wrong else "missing"
    # A law has no checksum, because its examples change with the version of hypothesis.
    if check.kind == "law" or outcome.missing == outcome.sent:
        return Line(word, check.id)
    count = f"{outcome.wrong} wrong" if outcome.wrong else f"{outcome.missing} missing"
    calls = counted(outcome.sent, "call").replace(",", "")
    return Line(word, check.id, f"{count} of {calls}, checksum {outcome.checksum:08x}")


class Known:
    """The entries of a file of known failures."""

    def __init__(self, lines: list[Line]) -> None:
        self.entries = {x.name: x for x in lines if x.word in ("fails", "missing")}
        self.varying = {x.name for x in lines if x.word == "varies"}
        settings = {line.word: line.name for line in lines}
        self.flags = settings.get("flags", "").split()
        self.is_old_format = settings.get("format") != str(FORMAT)
        # For each word, the operations that have such an entry for some valid input.
        self.listed = {"fails": set(self.varying), "missing": set()}
        for check in all_checks():
            if (entry := self.entry(check)) and check.kind != "law" and not check.strict:
                self.listed[entry.word].add(check.operation)

    @classmethod
    def read(cls, path: Path, options: Options) -> "Known":
        """Read a file, which must have been recorded with the same flags and name real checks."""
        if not path.exists():
            raise UserError(f"there is no file {path} of known failures. Write one {HOW}.")
        known, flags = cls(read_lines(path, options.encoding)), options.flags()
        if not known.is_old_format and set(known.flags) != set(flags):
            was, now = (" ".join(each) or "the default flags" for each in (known.flags, flags))
            raise UserError(
                f"{path} was recorded with {was}, but this run has {now}. Run with {was}, or "
                f"record it again {HOW}."
            )
        names = listable_names()
        for name in sorted({*known.entries, *known.varying} - names):
            raise UserError(
                f"{path} lists {name[:200]}, which is not a check or an operation."
                f"{suggestion(name, names)} Fix the line, or record the file again {HOW}."
            )
        return known

    def entry(self, check: Check) -> Line | None:
        return self.entries.get(check.id) or self.entries.get(check.operation)

    def affects(self, operation: str, word: str) -> bool:
        """Tell whether an operation, or one that it builds on, has an entry with this word."""
        return bool(self.listed[word] & {operation, *OPERATIONS[operation].upstream})

    def unexpected(self, check: Check, outcome: Outcome) -> str:
        """Say how an outcome differs from what is recorded, or return "" if it does not."""
        was, now = self.entry(check), entry_for(check, outcome)
        if now is None or now.word == "varies":
            may_pass = check.kind == "law" or (self.is_old_format and check.kind != "case")
            return f"{check.id} now passes." if was and not may_pass else ""
        if outcome.is_cut_short:
            return f"{check.id} hangs or keeps crashing, which cannot be a known failure."
        if check.kind == "law" and self.affects(check.operation, now.word):
            return ""
        if not was or was.word != now.word:
            state = "fails" if outcome.wrong else "is not implemented"
            return f"{check.id} {state}, which is not listed."
        if "checksum" in was.detail:
            change = f"{check.id} has changed: it had {was.detail}, and now has {now.detail}."
            return "" if was.detail == now.detail else change
        if outcome.errors and check.kind != "law":
            return f"{check.id} raises an error, but its entry excuses only wrong answers."
        return ""
