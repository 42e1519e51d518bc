"""Rendering a lesson's template: its numbers, its claims, its code and that code's output."""

import re
import traceback
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any
from unicodedata import normalize

from jinja2 import BaseLoader, Environment, Template, TemplateSyntaxError, nodes

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.tables import TABLES, Data
from nlspec.tool.check.options import Options
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.files import read_text, with_lf
from nlspec.tool.core.snapshots import rounded

from .names import LessonEnvironment, names_of
from .parsing import LINE_NUMBER, Finding, prepare, without_tag_lines
from .script import Script

At = tuple[str, int]  # a template's file, and a line in it
Body = Callable[[], str]  # renders the text between `call` and `endcall`
ABOUT_A_REAL_TAG = ("No filter named", "No test named", "Unexpected end of template.")
ESCAPING = " (If {{, {% or {# is meant as text, put it between {% raw %} and {% endraw %}.)"


class Rendering(BaseLoader):
    """A rendered template, with its `text` and its `findings`.

    The importer passes the `source` of a template that is not saved yet, and its own `study`.
    """

    def __init__(self, path: Path, options: Options, source: str = "", study: Any = None) -> None:
        self.path, self.encoding, self.script = path, options.encoding, Script(path, options, study)
        self.sources = {str(path): source}
        self.findings: list[Finding] = []
        self.broken_claims: list[Data] = []
        self.printed, self.output_lines, self.named_values = "", 0, 0
        functions = self.claim, self.code, self.output, self.lead, self.agreed, literal
        names = names_of(self.script.study) | {each.__name__: each for each in functions}
        environment = LessonEnvironment(names, self)
        with closing(self.script.runner):
            try:
                text = without_tag_lines(environment.get_template(path.name).render())
                self.text = normalize("NFC", with_lf(text))
            except Exception as error:
                raise UserError(self.located(error)) from None
        self.findings.sort(key=lambda finding: finding[:2])

    def load(self, environment: Environment, name: str, globals: Any = None) -> Template:
        """Read the template, or one that it includes. That path starts from the same folder."""
        file = str(self.path.parent / name)
        source = self.sources[file] = self.sources.get(file) or read_text(Path(file), self.encoding)
        tree = environment.parse(source, name, file)
        self.findings += prepare(tree, source, file)
        self.named_values += sum(
            name.name in (*TABLES, "fiction") for name in tree.find_all(nodes.Name)
        )
        return Template.from_code(environment, environment.compile(tree, name, file), globals)

    def located(self, error: Exception) -> str:
        """Describe an error, with the template's line that it came from."""
        if isinstance(error, TemplateSyntaxError):
            hint = "" if str(error.message).startswith(ABOUT_A_REAL_TAG) else ESCAPING
            return f"{[*self.sources][-1]}:{error.lineno}: {error.message}{hint}"
        frames = traceback.extract_tb(error.__traceback__)
        places = [f"{x.filename}:{x.lineno}: " for x in frames if x.filename in self.sources]
        return "".join(places[-1:]) + str(error)

    def claim(self, condition: str | bool, *, at: At, caller: Body = str) -> str:
        """Show the body, and record a finding unless the condition or the built-in claim holds."""
        body = caller()
        name, says, evidence = None, " ".join(without_tag_lines(body).split()), ""
        if isinstance(condition, str):
            if condition not in CLAIMS:
                hint = f"{suggestion(condition, CLAIMS)} `nlspec claims` lists them."
                raise UserError(f"there is no claim {condition!r}.{hint}")
            name, says = condition, CLAIMS[condition].sentence
            judged = CLAIMS[name].judge(self.script.study)
            condition, evidence = judged.holds, f" {judged.evidence}"
        if not isinstance(condition, bool):
            raise UserError(f"claim() takes a claim's name or a comparison, not {condition!r}.")
        if not condition:
            subject = f"the claim {name}" if name else "this claim"
            about = f'{subject} is false: "{says}"{evidence} Reword or delete it.'
            self.findings.append(Finding(*at, about))
            lines = [{"file": at[0], "line": at[1]}]
            broken = {"claim": name, "says": says, "evidence": evidence.strip(), "lines": lines}
            self.broken_claims.append(broken)
        return body

    def lead(self, ahead: float, behind: float, *, at: At) -> float:
        """Return how far one score is ahead of another. A negative lead is a false claim."""
        says = f"{ahead:g} is ahead of {behind:g}."
        self.claim(rounded(ahead - behind) >= 0, at=at, caller=lambda: says)
        return ahead - behind

    def agreed(self, *values: Any, at: At) -> Any:
        """Return a value that has several names. If they differ, that is a false claim."""
        different = list(dict.fromkeys(map(rounded, values)))
        self.claim(len(different) == 1, at=at, caller=lambda: f"{different} are the same number.")
        return values[0]

    def code(self, *, at: At, caller: Body) -> str:
        """Show the body, and run it."""
        body, (file, number) = caller(), at
        lines, numbers = [], []
        for line in without_tag_lines(body).split("\n"):
            text, _, own_number = line.partition(LINE_NUMBER)
            number = int(own_number or number)
            lines.append(text)
            numbers.append(number)
        self.printed += self.script.run("\n".join(lines), file, numbers)
        return re.sub(rf"{LINE_NUMBER}\d+", "", body)

    def output(self) -> str:
        """Return what the code has printed since the last call, without any final line ends."""
        printed, self.printed = self.printed.rstrip("\r\n"), ""
        self.output_lines += len(printed.splitlines())
        return printed


def literal(value: Any = "", caller: Body | None = None) -> Any:
    """Mark a number, or a whole passage, as one that does not depend on the fiction."""
    return caller() if caller else value
