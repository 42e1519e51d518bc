"""Comparing a lesson with the rendering of its template, and reporting what is wrong."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from os.path import commonprefix
from pathlib import Path
from textwrap import indent

from nlspec.tool.check.options import Options
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import read_text
from nlspec.tool.core.shells import quoted

from .parsing import Finding
from .rendering import Rendering

SUFFIX = ".jinja"


def template_of(lesson: Path) -> Path:
    """Return the path of a lesson's template. Reject a file that cannot be a rendered lesson."""
    if lesson.suffix == SUFFIX:
        raise UserError(f"{lesson} is a template. Give the lesson, {lesson.with_suffix('')}.")
    if lesson.suffix.lower() == ".ipynb":
        raise UserError(
            f"{lesson} is a notebook. Convert it with `jupytext --to md`, and then make a template "
            "from the Markdown with `nlspec init template`."
        )
    return Path(f"{lesson}{SUFFIX}")


def proofread(lesson: Path, options: Options, every_check: bool = False) -> Rendering:
    """Render a lesson's template, check its code, and compare the result with the lesson."""
    template = template_of(lesson)
    if not template.exists():
        command = quoted(["nlspec", "init", "template", str(lesson)])
        raise UserError(
            f"{lesson} cannot be checked, since there is no template {template}. Make one with "
            f"`{command}`, and add `--pins FILE` if you have a pins file."
        )
    text = read_text(lesson, options.encoding)
    rendering = Rendering(template, options)
    rendering.findings += rendering.script.check(every_check)
    rendering.findings += differences(lesson, text, rendering.text)
    return rendering


def differences(lesson: Path, text: str, rendered: str) -> Iterator[Finding]:
    old, new = ([f"{line}\n" for line in side.split("\n")] for side in (text, rendered))
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            printed, expected = "".join(old[start:end]), "".join(new[new_start:new_end])
            column = len(commonprefix([printed, expected])) + 1  # noqa: RUF071
            about = (
                f"from column {column}, the lesson (-) differs from what its template renders (+). "
                "Edit the template, and render it again."
            )
            yield Finding(str(lesson), start + 1, about, printed, expected)


def finding_text(finding: Finding) -> str:
    """Write a finding as a linter would, with a diff if it has one."""
    text = f"{finding.file}:{finding.line}: {finding.about}\n"
    if finding.expected is not None:
        text += indent(finding.printed, "-", bool) + indent(finding.expected, "+", bool)
    return text.removesuffix("\n")


def check_lesson(lesson: Path, options: Options) -> None:
    """Proofread a lesson as a test, in which its code gets every selected check."""
    from nlspec.tool.core.failing import CheckFailed  # This imports pytest, which is slow.

    __tracebackhide__ = True
    try:
        problems = [*map(finding_text, proofread(lesson, options, True).findings)]
    except UserError as error:
        problems = [str(error)]
    if problems:
        raise CheckFailed("\n".join(problems))
