"""Known failures: reading and writing their file, and comparing a run with it.

A gap is a check that the target does not implement. The file's word for it is `missing`, and a
result's is `not-implemented`. A fixed check is one that no seed changes.
"""

from dataclasses import dataclass
from pathlib import Path

from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.files import FileKind, read_text, write
from nlspec.tool.core.operations import OPERATIONS

from .results import Result
from .versions import added_in, spec_version

FORMAT = 1
WORDS = {"fail": "fails", "not-implemented": "missing"}
HEADER = "# Known failures for `nlspec check --known`. Comments are kept when it is written again."
KNOWN_FILE = FileKind("a file of known failures", (), "")  # any that `Known.read` has accepted


@dataclass(frozen=True)
class KnownLine:
    """A line of the file: `word name # comment`, where either half may be empty."""

    word: str = ""
    name: str = ""
    comment: str = ""

    @property
    def is_entry(self) -> bool:
        return self.word in WORDS.values()

    def __str__(self) -> str:
        return f"{self.word} {self.name}  {self.comment}".strip()


class Known:
    """A file of known failures. `entries` maps a check or an operation to `fails` or `missing`."""

    def __init__(self, lines: list[KnownLine]) -> None:
        self.lines = lines
        self.entries = {line.name: line.word for line in lines if line.is_entry}
        self.spec = next((int(line.name) for line in lines if line.word == "spec"), spec_version())

    @classmethod
    def read(cls, path: Path, encoding: str | None = None) -> "Known":
        """Read the file, and refuse any line that is no entry, setting or comment."""
        if not path.exists():
            raise UserError(
                f"there is no file {path} of known failures. Check the path, or write one: pytest "
                "takes --nlspec-write-known, and the command --write-known FILE."
            )
        lines = []
        for number, text in enumerate(read_text(path, encoding).rstrip().split("\n"), 1):
            entry, mark, comment = text.partition("#")
            match entry.split():
                case []:
                    lines.append(KnownLine(comment=mark + comment.rstrip()))
                case ["format", name] if name != str(FORMAT):
                    raise UserError(f"{path} has format {name}, not {FORMAT}: upgrade nlspec.")
                case [word, name] if word in WORDS.values() or (
                    word in ("format", "spec") and name.isdecimal()
                ):
                    lines.append(KnownLine(word, name, mark + comment.rstrip()))
                case [word, *pieces] if word in WORDS.values() and "/tables-" in entry:
                    name = " ".join(pieces)  # the name of a fiction may have spaces
                    lines.append(KnownLine(word, name, mark + comment.rstrip()))
                case _:
                    raise UserError(
                        f"{path}, line {number}: {text[:80]!r} is not `fails ID`, `missing ID` "
                        "or a # comment. Mend the line; --write-known makes such a file."
                    )
        return cls(lines)

    @classmethod
    def read_or_start(cls, path: Path, encoding: str | None = None) -> "Known":
        """Read the file, or start an empty one."""
        return cls.read(path, encoding) if path.is_file() else cls([])

    def expects(self, check: Check) -> str | None:
        """Return `fails` or `missing` if a check or its operation is listed, or else None."""
        return self.entries.get(check.id) or self.entries.get(check.operation)

    def reason(self, check: Check) -> str:
        """Return the entry for a check, as it stands in the file, with its comment."""
        name = check.id if check.id in self.entries else check.operation
        return next(str(line) for line in self.lines if line.is_entry and line.name == name)

    def excuses(self, check: Check, results: list[Result]) -> bool:
        """Tell whether to skip a generated check, as it would only repeat a known failure."""
        return not check.fixed and (
            self.expects(check) == "fails" or self.has_related(check, "fails", results)
        )

    def explains_gap(self, result: Result, results: list[Result]) -> bool:
        """Tell whether a result is a gap that a related known gap accounts for."""
        is_gap = result.status == "not-implemented"
        return is_gap and self.has_related(result.check, "missing", results)

    def has_related(self, check: Check, word: str, results: list[Result]) -> bool:
        """Tell whether a related fixed check is listed under `word`, and still has that result."""
        return any(
            WORDS.get(result.status) == word
            and self.expects(result.check) == word
            and is_related(result.check, check)
            for result in results
        )

    def unknown_entries(self, checks: list[Check]) -> list[str]:
        """Describe each entry that names none of `checks`, which is the whole spec."""
        names = names_in(checks)
        return [
            f"{name} names nothing: remove it.{suggestion(name, names)}"
            for name in self.entries
            if name not in names
        ]

    def unexpected_outcome(self, result: Result, results: list[Result]) -> str | None:
        """Say how a result is not as the file says, or return None if it is."""
        check, now, was = result.check, WORDS.get(result.status), self.expects(result.check)
        if now == was:
            return None
        if not check.fixed and (not now or self.explains_gap(result, results)):
            return None
        if result.status == "pass":
            entry = check.id if check.id in self.entries else check.operation
            return f"{entry} now passes: remove it."
        if not was and added_in(check.id) > self.spec:
            return f"{check.id} is new since spec {self.spec}, and {state(result)}."
        return f"{check.id} {state(result)}, and is {listed_as(was)}."

    def updated(self, results: list[Result], checks: list[Check]) -> str:
        """Return the file's new text.

        It keeps comments, and the entries of checks that did not run.
        """
        # An operation that is listed whole stays so, even if only part of it was selected.
        ids = {result.check.id for result in results}
        considered = [c for c in checks if c.id in ids or c.operation not in self.entries]
        today = entries_of(results, considered)
        today |= {  # an entry that is still true stays, even if another now accounts for it
            result.check.id: word
            for result in results
            if (word := self.entries.get(result.check.id)) and word == WORDS.get(result.status)
            if result.check.operation not in today
        }
        not_run = names_in(checks) - names_in([result.check for result in results])

        lines = []
        for line in self.lines or [KnownLine(comment=HEADER)]:
            if not line.is_entry or (line.name in not_run and line.name not in today):
                lines.append(line)
            elif line.name in today:
                lines.append(KnownLine(today.pop(line.name), line.name, line.comment))
            elif line.comment:
                lines.append(KnownLine(comment=f"# no longer {line}"))
        lines = with_setting(lines, "format", FORMAT)
        lines = with_setting(lines, "spec", spec_version())
        lines += [KnownLine(word, name) for name, word in sorted(today.items())]
        return "".join(f"{line}\n" for line in lines)

    def rewrite(self, path: Path, results: list[Result], checks: list[Check]) -> None:
        """Write the file anew from a run's results. Refuse if the run was cut short."""
        if any(r.status == "not-run" and r.check.fixed for r in results):
            raise UserError(
                f"{path} was not written, since the run was cut short by crashes or time-outs."
            )
        write(path, self.updated(results, checks), KNOWN_FILE)


def is_related(listed: Check, check: Check) -> bool:
    """Tell whether a fault in one fixed check would show in another check too."""
    near = {check.operation, *OPERATIONS[check.operation].upstream}
    is_near = listed.operation in near or listed.rule == check.rule
    return listed.fixed and not listed.strict and is_near


def names_in(checks: list[Check]) -> set[str]:
    """Return what an entry can name: a check, or its whole operation."""
    return {check.id for check in checks} | {check.operation for check in checks}


def with_setting(lines: list[KnownLine], word: str, value: int) -> list[KnownLine]:
    """Set `format` or `spec` among the lines, or add it."""
    if all(line.word != word for line in lines):
        return [*lines, KnownLine(word, str(value))]
    return [
        KnownLine(word, str(value), line.comment) if line.word == word else line for line in lines
    ]


def entries_of(results: list[Result], checks: list[Check]) -> dict[str, str]:
    """Return the entries that a run calls for. A wholly missing operation is one entry."""
    gaps = {result.check.id for result in results if result.status == "not-implemented"}
    present = {c.operation for c in checks if c.id not in gaps and not c.strict}
    entries: dict[str, str] = {}
    for result in results:  # fixed checks come first
        check, word = result.check, WORDS.get(result.status)
        if word == "missing" and check.operation not in present:
            entries[check.operation] = word
        elif word and check.fixed:
            entries[check.id] = word
    fixed = Known([KnownLine(word, name) for name, word in entries.items()])
    for result in results:
        check, word = result.check, WORDS.get(result.status)
        is_new = not check.fixed and check.operation not in entries
        if word and is_new and not fixed.has_related(check, word, results):
            entries[check.id] = word
    return entries


def state(result: Result) -> str:
    """Word a result's status for a message, as in "is missing"."""
    return {"fail": "fails", "not-implemented": "is missing"}.get(result.status, "was not reached")


def listed_as(word: str | None) -> str:
    """Word what the file says of a check, for a message."""
    return f"listed as `{word}`" if word else "not listed"
