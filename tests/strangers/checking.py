"""Putting a stranger to the spec."""

import textwrap
from types import SimpleNamespace

from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.export import json_data
from nlspec.tool.check.reports.terminal import report_text
from nlspec.tool.check.runner import Runner
from nlspec.tool.check.targets.module import Module
from tests.helpers import check, edited, save

from .faults import PRELUDE

HINTS = {
    "size": "is right up to",
    "rounding": "the right number, rounded",
    "float32": "as a float32 is",
    "other notes": "depends on the others in the same call",
    "argument": "changed its argument",
    "state": "keeps state between calls",
    "stale": "the right one for the earlier call",
    "varies": "Its answers vary",
}


def kinds_of(finding):
    """A hint of no listed kind stands as it is, so that no comparison can overlook it."""
    return [
        next((kind for kind, words in HINTS.items() if words in hint), hint)
        for hint in finding["hints"]
    ]


def source_of(stranger):
    return edited(stranger.text, *stranger.edits)


class Reloaded(Module):
    """A Python stranger in this process. Running its text again stands in for a fresh process."""

    can_restart = True

    def __init__(self, stranger):
        self.code = compile(source_of(stranger), "impl.py", "exec")
        super().__init__(None)
        self.reset()

    def reset(self):
        names = {"__name__": __name__}
        exec(self.code, names)
        self.module = SimpleNamespace(**names)


def with_causes(done):
    """Add the findings that are causes, and the report's text as one line."""
    assert done.report["verdict"] == "fails", done.stdout
    done.causes = [finding for finding in done.report["findings"] if finding["cause"]]
    done.flat = " ".join(done.stdout.split())
    return done


def diagnosed(stranger, quick=False):
    """The reports on a Python stranger, from the checks that show its fault."""
    options = Options("impl.py", only=(stranger.only,), quick=quick)
    report = Runner(options, target=Reloaded(stranger)).report()
    return with_causes(SimpleNamespace(report=json_data(report), stdout=report_text(report)))


def checked_source(folder, source, only):
    """The same from the command, for a test that needs real processes or a file."""
    save(folder / "impl.py", PRELUDE + textwrap.dedent(source))
    done = check(folder, "impl.py", f"--only={only}")
    assert done.returncode == 1, done.text
    return with_causes(done)
