"""The checks as parameters of a test in a user's own file, where no hook of ours runs."""

import os
import shutil
import sys
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from nlspec.tool.check.diagnosis.findings import Finding
from nlspec.tool.check.reports.findings import failure_text, field, finding_text, mistake_fields
from nlspec.tool.check.results import Result
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.operations import Variant
from nlspec.tool.core.shells import quoted

from .checks import CheckFailed, conclude, marks_for, result_or_trouble


class CallingFile:
    """A user's test file. Relative paths, and commands that repeat a test, start from it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.folder = Path.cwd()  # where pytest was started; a test may move elsewhere

    def find(self, name: str | os.PathLike[str]) -> Path:
        """Look for a file in the current folder and beside the test file, and then above that."""
        here, beside = self.folder / name, self.path.parent / name
        if here.exists() and beside.exists() and not here.samefile(beside):
            raise UserError(
                f"{name} could be {here} or {beside}. Say which, as in "
                f"Path(__file__).parent / {os.fspath(name)!r}."
            )
        if not here.exists():
            above = (folder / name for folder in self.path.parents)
            return next((path for path in above if path.exists()), Path(name))
        return Path(name)

    def repeat_command(self, whole_function: bool = False) -> str:
        """Return a command that runs the current test again, from where pytest was started."""
        node_id = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" (")[0]
        file, separator, name = node_id.partition("::")
        name = name[: name.rfind("]") + 1] or name  # xdist may add "@group"
        if whole_function:
            name = name.partition("[")[0]
        # A node id starts from pytest's root, which is some folder above the test file.
        found = (folder / file for folder in self.path.parents)
        path = next((path for path in found if path.is_file()), self.path)
        if path.is_relative_to(self.folder):
            path = path.relative_to(self.folder)
        # `-m` puts the current folder on the path, which the user's imports may need.
        is_on_path = Path(shutil.which("python") or "").parent == Path(sys.executable).parent
        python = "python" if is_on_path else sys.executable
        return quoted([python, "-m", "pytest", f"{path.as_posix()}{separator}{name}"])

    def repeatable(self, test: Callable[[], object]) -> Callable[[], None]:
        """Wrap a test, so that its failure ends with the command that repeats it."""

        def check() -> None:
            __tracebackhide__ = True
            try:
                test()
            except CheckFailed as failure:
                raise CheckFailed(f"{failure}\n\nTo repeat: {self.repeat_command()}") from None

        return check


class HostedSuite:
    """One target's checks. A failure is diagnosed at once, since there is no end of the run."""

    def __init__(self, runner: Runner, file: CallingFile) -> None:
        self.runner, self.file = runner, file
        self.findings: dict[Variant, list[Finding]] = {}
        weakref.finalize(self, runner.close)  # at the latest, when Python exits

    def parameters(self) -> list[Any]:
        """Return a `pytest.param` for each check, and one that fails for stale known failures."""
        parameters = [
            pytest.param(HostedCheck(self, each), id=each.id, marks=marks_for(each, self.runner))
            for each in self.runner.checks
        ]
        if self.runner.unknown_entries():
            parameters.append(pytest.param(self.fail_on_unknown_entries, id="known-failures"))
        return parameters

    def fail_on_unknown_entries(self) -> None:
        raise CheckFailed(
            "\n".join([f"{self.runner.options.known}:", *self.runner.unknown_entries()])
        )

    def explain(self, result: Result) -> str:
        """Word a failure. The first in each operation is diagnosed, and later ones share that."""
        check, wrong = result.check, result.wrong
        assert wrong
        findings = self.findings_for(result)
        own = next((each for each in findings if each.broken.check == check), None)
        is_deterministic = all(each.determinism.outcome == "deterministic" for each in findings)
        repeat = self.file.repeat_command(whole_function=not is_deterministic)
        if own and own.cause:
            lines = [finding_text(own, repeat, self.runner.source)]
        else:
            lines = [failure_text(check, wrong, self.runner.source)]
            for cause in (each for each in findings if each.cause):
                lines.append(field("see first", cause.broken.check.id))
                lines += mistake_fields(cause)
            lines.append(field("repeat", repeat))
        if isinstance(wrong.exception, Warning):
            lines.append(field("hint", "This is a warning, which your pytest treats as an error."))
        if self.runner.options.deep and not check.fixed:
            lines.append(field("seed", f"for the same input, give seed={self.runner.options.seed}"))
        return "\n".join(lines)

    def findings_for(self, result: Result) -> list[Finding]:
        """Diagnose the first failure of each operation, unless it is known, a hang or a warning."""
        wrong, known = result.wrong, self.runner.known
        assert wrong
        was_stopped = not isinstance(wrong.exception, Exception | None)  # as by pytest-timeout
        is_known = known and known.expects(result.check) == "fails"
        if wrong.timed_out or was_stopped or is_known or isinstance(wrong.exception, Warning):
            return []
        variant = wrong.call.request.variant
        if variant not in self.findings:
            self.findings[variant] = self.runner.findings_around(result)
        return self.findings[variant]


class HostedCheck:
    """What a test is given as `check`. Call it to run it. Its attributes help to mark it."""

    def __init__(self, suite: HostedSuite, check: Check) -> None:
        self.id, self.rule, self.operation = check.id, check.rule, check.operation
        self._suite, self._check = suite, check

    def __call__(self) -> None:
        __tracebackhide__ = True
        runner = self._suite.runner
        result = result_or_trouble(self._check, runner)
        if isinstance(result, str):
            raise CheckFailed(f"nlspec: {result}")
        conclude(result, runner, self._suite.explain)

    def __repr__(self) -> str:
        return f"<check {self.id}>"
