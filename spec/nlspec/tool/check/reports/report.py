"""A finished run: its verdict, its findings in order, and its JSON."""

import platform
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from typing import Any

from nlspec import __version__
from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.options import Options
from nlspec.tool.check.results import Result, summary, verdict
from nlspec.tool.check.suite import spec_version
from nlspec.tool.core.pages import note_of, pages

FORMAT = 1
SETTINGS = ("as_lesson", "seed", "tolerance", "own_tokens", "deep", "quick", "only")


@dataclass
class Report:
    """The results of the selected checks, in the order in which they were selected."""

    options: Options
    results: list[Result] = field(default_factory=list)
    usage_error: str = ""
    credited: list[str] = field(default_factory=list)  # operations that fail only through another

    def statuses(self, key: Callable[[Result], str], names: Iterable[str] = ()) -> dict[str, str]:
        """Return the status of each group of results. Each of `names` is a group in any case."""
        groups: dict[str, list[str]] = defaultdict(list, {name: [] for name in names})
        for result in self.results:
            groups[key(result)] += [result.status] if result.counts else []
        return {name: summary(statuses) for name, statuses in groups.items()}

    @cached_property
    def operations(self) -> dict[str, str]:
        return self.statuses(lambda result: result.operation, OPERATIONS)

    @property
    def notes(self) -> dict[str, str]:
        return self.statuses(lambda result: note_of(result.id), pages())

    @property
    def failing_operations(self) -> list[str]:
        return [name for name, status in self.operations.items() if status == "fail"]

    @property
    def uses_reference(self) -> bool:
        return any(result.uses_reference for result in self.results)

    @property
    def error(self) -> str:
        """Why the implementation could not be checked at all, if that is so."""
        return next((result.error for result in self.results if result.error), self.usage_error)

    @property
    def verdict(self) -> str | None:
        return None if self.error else verdict(x.status for x in self.results if x.counts)

    @property
    def unexpected(self) -> list[str]:
        return [result.unexpected for result in self.results if result.unexpected]

    @property
    def exit_status(self) -> int:
        """0 if every check passed or is excused, 1 if some did not, and 2 without a verdict."""
        if not self.verdict:
            return 2
        bad = {x.status for x in self.results if x.counts and not x.is_known} - {"pass"}
        is_accepted = "fail" not in bad if self.options.allow_partial else not bad
        return 0 if is_accepted and not self.unexpected else 1

    @cached_property
    def findings(self) -> list[dict[str, Any]]:
        """One finding for each failing variant, in the order in which to fix them.

        A finding is not a `cause` if it follows from an earlier one, either through `tokenize` or
        by showing the same known mistake.
        """
        found = [result for result in self.results if result.finding]
        # Invalid input comes last, and a new failure comes before a known one that has changed.
        order = list(OPERATIONS).index
        found.sort(key=lambda x: ("refused" in x.finding, order(x.operation), x.is_listed))
        findings: dict[str, dict[str, Any]] = {}
        named: dict[str, str] = {}  # the variant in which each mistake was first named
        for result in found:
            finding = dict(result.finding)
            earlier = [named[name] for name in finding["matches"] if name in named]
            earlier += [finding["follows"]] if finding["follows"] in findings else []
            if finding["variant"] not in findings:
                own = [x.status for x in self.results if x.operation == result.operation]
                finding["failed_checks"] = own.count("fail")
                finding["cause"], finding["follows"] = not earlier, next(iter(earlier), None)
                finding["mistakes"] = [] if earlier else finding["mistakes"]
                named |= {mistake["name"]: finding["variant"] for mistake in finding["mistakes"]}
                findings[finding["variant"]] = finding
        return list(findings.values())

    @property
    def look_first(self) -> list[str]:
        causes = [finding for finding in self.findings if finding["cause"]]
        return list(dict.fromkeys(note_of(rule) for each in causes for rule in each["rules"]))

    @property
    def write_next(self) -> str | None:
        """The first operation that is not wholly implemented. No operation needs a later one."""
        missing = {x.operation for x in self.results if x.status == "not-implemented"}
        first = next((name for name in OPERATIONS if name in missing), None)
        return None if self.options.as_lesson else first

    @property
    def next_step(self) -> str:
        if not (name := self.write_next):
            return ""
        return f"Write next: {OPERATIONS[name].signature}. `nlspec show {name}` gives its rules."

    @property
    def why_no_verdict(self) -> str:
        if self.error or self.verdict:
            return self.error
        if all(result.status == "not-run" for result in self.results):
            reason = next((f": {x.message}" for x in self.results if x.message), "")
            return f"none of the selected checks was run{reason}."
        hint = next((result.remark for result in self.results if result.remark), self.next_step)
        return f"{self.options.name} implements none of the selected checks. {hint}".strip()

    def data(self) -> dict[str, Any]:
        """Return the JSON report."""
        options = self.options
        return {
            "format": FORMAT,
            "verdict": self.verdict,
            "error": self.why_no_verdict or None,
            "target": options.name,
            "uses_reference": self.uses_reference,
            "notes": self.notes,
            "operations": self.operations,
            "credited": self.credited,
            "rules": self.statuses(lambda result: result.id.partition("/")[0]),
            "look_first": self.look_first,
            "diagnoses": [x["name"] for finding in self.findings for x in finding["mistakes"]],
            "write_next": self.write_next,
            "known": {"departures": self.unexpected} if options.known else None,
            "versions": {
                "nlspec": __version__,
                "spec": spec_version(),
                "hypothesis": version("hypothesis"),
                "python": platform.python_version(),
            },
            **{name: getattr(options, name) for name in SETTINGS},
            "command": options.command_line(),
            "findings": self.findings,
            "checks": {result.id: result.status for result in self.results},
        }
