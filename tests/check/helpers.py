"""Checking a small module in this process, which is far quicker than running the command."""

import textwrap
from types import SimpleNamespace

from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.text import report_text
from tests.measures import report_on


def checked(source, only, diagnose=False, **options):
    """Return the report on some source code, with its `text` on one line."""
    names = {}
    exec(textwrap.dedent(source), names)
    report = report_on(
        Options(SimpleNamespace(**names), only=(only,), diagnose=diagnose, **options)
    )
    report.text = " ".join(report_text(report).split())
    return report
