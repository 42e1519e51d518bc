"""The time of the commands for lessons, and how it grows with a lesson's length."""

import tempfile
from pathlib import Path

from nlspec.tool.core.display import grid
from tests.helpers import handed
from tests.lessons import real_lessons

from .commands import measured


def seconds_of_each_command(text):
    with tempfile.TemporaryDirectory() as folder:
        lesson, template = Path(folder) / "lesson.txt", Path(folder) / "lesson.txt.jinja"
        lesson.write_text(text, "utf-8")
        pins = handed("NLSPEC_RELEASED") / "pins.toml"
        seconds = {
            "init template": measured("nlspec", "init", "template", lesson, "--pins", pins)[0],
            "render": measured("nlspec", "render", template)[0],
            "proofread": measured("nlspec", "proofread", lesson)[0],
        }
        assert lesson.read_text("utf-8") == text
        return seconds


def table():
    text = real_lessons()[1].read_text("utf-8") + "\n\n"
    short, long = ([seconds_of_each_command(text * times) for _ in range(3)] for times in (1, 10))
    rows = []
    for command in short[0]:
        once, tenfold = (min(run[command] for run in runs) for runs in (short, long))
        rows.append([command, f"{once:.2f}", f"{tenfold / once:.1f}"])
    return grid(["command", "seconds", "times that, at 10 times the length"], rows, "markdown")
