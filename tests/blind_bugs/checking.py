"""Putting a submission to the spec."""

import textwrap
from types import SimpleNamespace

from nlspec.tool.check.implementations.module import Module
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.text import report_text
from tests.helpers import check, edited, save
from tests.measures import report_on

from .faults import PRELUDE

HINTS = {
    "rounding": "the right number, rounded",
    "float32": "as a float32 is",
    "state": "keeps state between calls",
    "varies": "Its answers vary",
}


def kinds_of(finding):
    """A hint of no listed kind stands as it is, so that no comparison can overlook it."""
    return [
        next((kind for kind, words in HINTS.items() if words in hint), hint)
        for hint in finding["hints"]
    ]


def source_of(submission):
    return edited(submission.text, *submission.edits)


class Reloaded(Module):
    """A Python submission in this process. Running its text again stands in for a fresh process."""

    def __init__(self, submission):
        super().__init__(Options(SimpleNamespace()))
        self.submission, self.code = submission, compile(source_of(submission), "impl.py", "exec")
        self.close()

    def close(self):
        names = {"__name__": __name__}
        exec(self.code, names)
        self.module = SimpleNamespace(**names)
        self.history.clear()

    def fresh(self, hash_seed):
        return Reloaded(self.submission)


def with_causes(done):
    """Add the findings that are causes, and the report's text as one line."""
    assert done.report["verdict"] == "fails", done.stdout
    done.causes = [finding for finding in done.report["findings"] if finding["cause"]]
    done.flat = " ".join(done.stdout.split())
    return done


def diagnosed(submission, quick=False):
    """The reports on a Python submission, from the checks that show its fault."""
    options = Options("impl.py", only=(submission.only,), quick=quick)
    report = report_on(options, Reloaded(submission))
    return with_causes(SimpleNamespace(report=report.data(), stdout=report_text(report)))


def checked_source(folder, source, only):
    """The same from the command, for a test that needs real processes or a file."""
    save(folder / "impl.py", PRELUDE + textwrap.dedent(source))
    done = check(folder, "impl.py", f"--only={only}")
    assert done.returncode == 1, done.text
    return with_causes(done)
