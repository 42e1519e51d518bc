"""Writing the file of known failures anew, from the results of a run."""

from dataclasses import replace
from pathlib import Path

from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import write

from .known import ENTRY_WORDS, FORMAT, KNOWN_FILE, VARIES, Known, KnownLine, is_related, names_in
from .outcomes import MISSING, Outcomes
from .results import GIVEN_UP, Result
from .suite import all_checks, spec_version

HEADER = "# Known failures for `nlspec check --known`. Comments are kept when it is written again."
OF_OUTCOMES = "# For nlspec to read: which calls of each check go wrong, and checksums."


def write_known(path: Path, encoding: str | None, results: list[Result]) -> None:
    """Record a run. Comments stay, and so do the lines of checks that did not run."""
    old = Known.read_or_start(path, encoding)
    if any(result.reason == GIVEN_UP and result.check.fixed for result in results):
        raise UserError(
            f"{path} was not written, since the run was cut short by crashes or time-outs."
        )
    varying = [result.check for result in results if result.varies]
    results = [
        replace(result, outcomes=None) if bears_on(varying, result.check) else result
        for result in results
    ]
    lines = entry_lines(old, results)
    lines += outcome_lines(old, Known(lines), results)
    write(path, "".join(f"{line}\n" for line in lines), KNOWN_FILE, keeps_edits=True)


def bears_on(listed: list[Check], check: Check) -> bool:
    return any(each == check or is_related(each, check) for each in listed)


def entry_lines(old: Known, results: list[Result]) -> list[KnownLine]:
    """Return the file's lines but for the outcomes. An entry stays in its place."""
    today = entries_of(old, results)
    not_run = names_in(all_checks()) - names_in([result.check for result in results])
    lines = []
    for line in old.lines or [KnownLine(comment=HEADER)]:
        if line.word == "outcomes" or line.comment == OF_OUTCOMES:
            continue
        if not line.is_entry or (line.name in not_run and line.name not in today):
            lines.append(line)
        elif line.name in today:
            lines.append(replace(today.pop(line.name), comment=line.comment))
        elif line.comment:
            lines.append(KnownLine(comment=f"# no longer {line}"))
    while lines and lines[-1] == KnownLine():
        lines.pop()
    lines = with_version(with_version(lines, "format", FORMAT), "spec", spec_version())
    return lines + [today[name] for name in sorted(today)]


def with_version(lines: list[KnownLine], word: str, number: int) -> list[KnownLine]:
    """Set `format` or `spec` among the lines, or add it."""
    if all(line.word != word for line in lines):
        return [*lines, KnownLine(word, str(number))]
    return [replace(line, name=str(number)) if line.word == word else line for line in lines]


def entries_of(old: Known, results: list[Result]) -> dict[str, KnownLine]:
    """Return the entries that a run calls for, by name.

    A generated check without outcomes, such as a law, needs none if another entry bears on it.
    """
    entries = {name: KnownLine("missing", name) for name in missing_operations(old, results)}
    listed: dict[str, list[Check]] = {"fails": [], "missing": []}
    for result in sorted(results, key=lambda x: not (x.check.fixed or x.outcomes or x.varies)):
        check, word = result.check, ENTRY_WORDS.get(result.status)
        if not word or check.operation in entries:
            continue
        outcomes = outcomes_to_keep(result)
        was_listed = check.id in old.entries and old.expects(check) == word
        is_needed = check.fixed or outcomes or result.varies or was_listed
        if is_needed or not bears_on(listed[word], check):
            detail = outcomes.counts if outcomes else VARIES if result.varies else ""
            entries[check.id] = KnownLine(word, check.id, detail)
            listed[word].append(check)
    return entries


def missing_operations(old: Known, results: list[Result]) -> set[str]:
    """Return the operations of which every check is missing.

    One that is listed so already stays so, even if only some of its checks were run.
    """
    statuses = {result.check.id: result.status for result in results}
    present = {
        check.operation
        for check in all_checks()
        if not check.strict and statuses.get(check.id) != "not-implemented"
        if check.id in statuses or check.operation not in old.entries
    }
    return {x.check.operation for x in results if x.status == "not-implemented"} - present


def outcomes_to_keep(result: Result) -> Outcomes | None:
    """Return a result's outcomes, unless its entry says it all: a fixed check, wholly missing."""
    outcomes = result.outcomes
    return (
        None if outcomes and result.check.fixed and set(outcomes.letters) == {MISSING} else outcomes
    )


def outcome_lines(old: Known, new: Known, results: list[Result]) -> list[KnownLine]:
    """Return the outcomes of each listed check, and of each generated one that an entry bears on.

    Without them, that one would be left out of later runs.
    """
    outcomes: dict[str, Outcomes | None] = dict(old.outcomes)
    outcomes |= {result.check.id: outcomes_to_keep(result) for result in results}
    listed = [check for check in all_checks() if new.expects(check)]
    generated = {x.check.id for x in results if not x.check.fixed}  # with --quick, the tables too
    lines = []
    for check in sorted(all_checks(), key=lambda each: each.id):
        own = outcomes.get(check.id)
        if own and check.operation not in new.entries:
            is_generated = not check.fixed or check.id in generated
            if check.id in new.entries or (is_generated and bears_on(listed, check)):
                lines.append(KnownLine("outcomes", check.id, own.packed))
    return [KnownLine(), KnownLine(comment=OF_OUTCOMES), *lines] if lines else []
