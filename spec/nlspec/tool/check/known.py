"""Known failures: comparing a run with their file.

An entry says that a check fails or is missing. Where the file also has the check's outcomes for
this very input, each call is held to them. Where it has not, the entry accepts any failure, and
the generated checks in which it could show are left out.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from nlspec.contract.operations import OPERATIONS
from nlspec.tool.core.checks import Check
from nlspec.tool.core.display import shorten
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.files import FileKind, read_text
from nlspec.tool.core.pages import pages, rules

from .outcomes import LETTERS, Outcomes, in_words
from .results import Result
from .suite import added_in, all_checks, spec_version

FORMAT = 2
KNOWN_FILE = FileKind(
    "a file of known failures", is_users_own=True
)
ENTRY_WORDS = {"fail": "fails", "not-implemented": "missing"}  # by a result's status
VARIES = "varies from run to run"  # in place of counts

NAME = r"(?P<name>\S+?|\S+/tables-.+?)"  # the name of a fiction may have spaces
COUNTS = rf"\d+ \w+(?:, \d+ \w+)* of \d+ calls?|{VARIES}"
FORMS = [
    re.compile(r"(?P<word>format|spec) (?P<name>[0-9]{1,9})(?P<detail>)"),
    re.compile(rf"(?P<word>fails|missing) {NAME}(?: (?P<detail>{COUNTS}))?"),
    re.compile(rf"(?P<word>outcomes) {NAME} (?P<detail>\S+)"),
]

LEFT_OUT = "a known failure may show in them, and the file has no outcomes for their input"
WRITE_AGAIN = "write the file again"
ResultOf = Callable[[Check], Result]  # it runs the check if need be


@dataclass(frozen=True)
class KnownLine:
    """A line of the file: `word name  detail  # comment`, of which any part may be empty."""

    word: str = ""
    name: str = ""
    detail: str = ""
    comment: str = ""

    @property
    def is_entry(self) -> bool:
        return self.word in ENTRY_WORDS.values()

    def __str__(self) -> str:
        parts = f"{self.word} {self.name}".strip(), self.detail, self.comment
        return "  ".join(filter(None, parts))


def read_lines(path: Path, encoding: str | None) -> list[KnownLine]:
    """Read the file, and refuse any line that is not in one of the forms, or a later format."""
    if not path.exists():
        raise UserError(
            f"there is no file {path} of known failures. Check the path, or write one: pytest "
            "takes --nlspec-write-known, and the command --write-known FILE."
        )
    lines = []
    for number, text in enumerate(read_text(path, encoding).rstrip().split("\n"), 1):
        line = parsed(text)
        if line is None:
            raise UserError(
                f"{path}, line {number}: {text[:80]!r} is not `fails ID`, `missing ID`, a version "
                "or a # comment. Mend or remove the line; --write-known makes such a file."
            )
        if line.word == "format" and not 1 <= int(line.name) <= FORMAT:
            raise UserError(f"{path} has format {line.name}, not 1 or {FORMAT}: upgrade nlspec.")
        lines.append(line)
    return lines


def parsed(text: str) -> KnownLine | None:
    """Take a line apart, or return None if it is in none of the forms."""
    content, mark, comment = text.partition("#")
    content, comment = " ".join(content.split()), mark + comment.rstrip()
    if not content:
        return KnownLine(comment=comment)
    for form in FORMS:
        if found := form.fullmatch(content):
            return KnownLine(found["word"], found["name"], found["detail"] or "", comment)
    return None


class Known:
    """A file of known failures. `entries` has a line for a check's id, or for a whole operation."""

    def __init__(self, lines: list[KnownLine]) -> None:
        self.lines = lines
        self.entries = {line.name: line for line in lines if line.is_entry}
        versions = {x.word: int(x.name) for x in lines if x.word in ("format", "spec")}
        self.format, self.spec = versions.get("format", 1), versions.get("spec", spec_version())
        varying = {line.name for line in lines if line.detail == VARIES}
        self.varying = [check for check in all_checks() if check.id in varying]
        self.outcomes: dict[str, Outcomes] = {}  # by a check's id
        self.damaged: list[str] = []
        for line in lines:
            if line.word == "outcomes" and self.spec == spec_version():
                try:
                    self.outcomes[line.name] = Outcomes.unpacked(line.detail)
                except ValueError:
                    self.damaged.append(line.name)

    @classmethod
    def read(cls, path: Path, encoding: str | None = None) -> "Known":
        return cls(read_lines(path, encoding))

    @classmethod
    def read_or_start(cls, path: Path, encoding: str | None = None) -> "Known":
        """Read the file, or start an empty one."""
        return cls.read(path, encoding) if path.is_file() else cls([])

    def entry_for(self, check: Check) -> KnownLine | None:
        return self.entries.get(check.id) or self.entries.get(check.operation)

    def expects(self, check: Check) -> str | None:
        """Return `fails` or `missing` if a check or its operation is listed, or else None."""
        entry = self.entry_for(check)
        return entry.word if entry else None

    def recorded(self, result: Result) -> Outcomes | None:
        """Return a check's outcomes in the file, if they are for the input of this result."""
        known = self.outcomes.get(result.check.id)
        return known if known and known.input == result.input else None

    def accepts(self, result: Result) -> bool:
        """Tell whether the wrong reply of a result is a known one."""
        return bool(result.wrong) and self.expects(result.check) == "fails" and not result.is_new

    def has_alike(self, result: Result) -> bool:
        """Tell whether a result's operation is recorded to give wrong replies of the same kind."""
        if not result.wrong or not (letter := LETTERS.get(result.wrong.reply_kind)):
            return False
        own = (each.id for each in all_checks() if each.operation == result.check.operation)
        return any(letter in self.outcomes[x].letters for x in own if x in self.outcomes)

    def may_vary(self, check: Check) -> bool:
        """Tell whether a failure that varies from run to run could show in a check."""
        is_missing = self.expects(check) == "missing"
        return not is_missing and any(is_related(each, check) for each in self.varying)

    def leaves_out(self, check: Check, checks: list[Check], result_of: ResultOf) -> bool:
        """Tell whether a known failure may show in a generated check that has no outcomes here."""
        if check.operation in self.entries and self.expects(check) == "missing":
            return False
        is_listed = self.expects(check) == "fails"
        return is_listed or self.may_vary(check) or self.bears_on(check, "fails", checks, result_of)

    def bears_on(self, check: Check, word: str, checks: list[Check], result_of: ResultOf) -> bool:
        """Tell whether one of `checks` is listed under a word, and could show in this check.

        A worked case or a table must still be as listed. In format 1 no other check counts.
        """
        related = [x for x in checks if self.expects(x) == word and is_related(x, check)]
        if self.format > 1 and not all(each.fixed for each in related):
            return True
        return any(ENTRY_WORDS.get(result_of(x).status) == word for x in related if x.fixed)

    def unknown_entries(self, checks: list[Check]) -> list[str]:
        """Describe each line that is of no use with `checks`, which is the whole spec."""
        names = names_in(checks)
        said = [no_such_check(name, names) for name in self.entries if name not in names]
        return said + [
            f"the outcomes of {name} are damaged: {WRITE_AGAIN}." for name in self.damaged
        ]

    def departure(self, result: Result, checks: list[Check], result_of: ResultOf) -> str | None:
        """Say how a result is not as the file says, or return None if it is."""
        check, entry = result.check, self.entry_for(result.check)
        now, was = ENTRY_WORDS.get(result.status), self.expects(check)
        known = self.recorded(result) if result.status != "not-run" else None
        if known and entry and now == was:
            return change_since(known, entry, result)
        if now == was or result.reason == LEFT_OUT:
            return None
        is_unrecorded = not (check.fixed or known)  # so its input may be another than it was
        if is_unrecorded and not now:
            return None
        if is_unrecorded and now == "missing" and self.bears_on(check, now, checks, result_of):
            return None
        if entry and result.status == "pass":
            return now_passing(entry, check)
        state = {"fails": "fails", "missing": "is missing"}.get(now or "", "was not reached")
        if not was and added_in(check.id) > self.spec:
            return f"{check.id} is new since spec {self.spec}, and {state}."
        return f"{check.id} {state}, and is {f'listed as `{was}`' if was else 'not listed'}."


def change_since(known: Outcomes, entry: KnownLine, result: Result) -> str | None:
    """Say how a listed check's outcomes differ from the recorded ones, or return None."""
    name, now = result.check.id, result.outcomes
    if now is None:
        what = result.wrong.problem if result.wrong else "answers no worked case"
        return f"{name} is worse than recorded: it {what}, and had {known.counts}."
    if new := now.new_since(known):
        return f"{name} is worse than recorded. New: {in_words(new)}. It had {known.counts}."
    if now.letters != known.letters:
        return f"{name} is better than recorded, with {now.counts}: {WRITE_AGAIN}."
    if now != known:
        return f"{name} gets the same calls wrong as recorded, but with other answers."
    if entry.name == name and entry.detail != now.counts:
        return f"{name} has {now.counts}, which its entry does not say: {WRITE_AGAIN}."
    return None


def now_passing(entry: KnownLine, check: Check) -> str:
    """Say that a listed check passes."""
    if entry.name == check.id:
        return f"{entry.name} now passes: remove it."
    if entry.word == "missing":
        return f"{entry.name} now passes some checks, and is listed as missing: {WRITE_AGAIN}."
    return (
        f"`fails {entry.name}` means that all its checks fail, and not all do. To list those that "
        f"fail, {WRITE_AGAIN}."
    )


def no_such_check(name: str, names: set[str]) -> str:
    """Say what is wrong with an entry that names no check or operation."""
    if name in rules() or name in pages():
        return (
            f"{name} is a {'rule' if name in rules() else 'note'}, and an entry names one check. "
            f"To list those that fail, {WRITE_AGAIN}."
        )
    return f"{shorten(name, 200)} names nothing: remove it.{suggestion(name, names)}"


def is_related(listed: Check, check: Check) -> bool:
    """Tell whether a fault in one check could show in another too."""
    near = {check.operation, *OPERATIONS[check.operation].upstream}
    return not listed.strict and (listed.operation in near or listed.rule == check.rule)


def names_in(checks: list[Check]) -> set[str]:
    """Return what an entry can name: a check, or its whole operation."""
    return {check.id for check in checks} | {check.operation for check in checks}
