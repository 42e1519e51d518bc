"""Making a template from a lesson in Markdown or plain text.

The importer guesses where the code and its output are, so the command checks that the template
renders to the lesson. A number is named if a pin says what it is, or if only one value matches it.
"""

import re
from contextlib import closing
from functools import cache
from itertools import accumulate, groupby
from operator import sub
from pathlib import Path
from textwrap import indent

from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.tool.check.options import Options
from nlspec.tool.core.code_lines import code_lines
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.files import read_text

from .names import LessonEnvironment, names_of
from .parsing import NUMBER
from .pins import SLOT, leads_in, pinned_spans, values_in
from .script import Script

FRONT_MATTER = re.compile(r"---\njupy(ter|text):\n.*?\n---\n", re.DOTALL)  # It has version numbers.
NOT_PYTHON = re.compile(r"[%!]+\w|:[\w-]+:")  # a magic, or an option of a MyST cell
TO_CHANGE = re.compile(rf"(?P<brace>\{{?)(?P<slot>{SLOT})|\{{(?=[{{%#])")
BRACE = '{{ "{" }}'
WIDEST_INDENT = 8  # of output that is shown inside a list


class Importer:
    """A lesson, from which `template` makes a template. Positions are offsets in its text."""

    def __init__(self, path: Path, options: Options, pins: dict[str, list[str]]) -> None:
        self.path, self.script = path, Script(path, options)
        self.text = read_text(path, options.encoding)
        self.pins = pinned_spans(self.text, pins)
        names = names_of(self.script.study)
        self.values, self.leads = values_in(names), leads_in(names)
        environment = LessonEnvironment(names | {"lead": sub, "agreed": lambda *values: values[0]})
        self.evaluate = cache(lambda expression: environment.compile_expression(expression)())

    def template(self) -> str:
        """Return the template, which opens with the built-in claims that hold."""
        parts, position = [], 0
        for name, judged in judge_all(self.script.study).items():
            if judged.holds:
                parts.append(f'{{{{ claim("{name}") }}}}{{# {CLAIMS[name].sentence} #}}\n')
        if front_matter := FRONT_MATTER.match(self.text):
            position = front_matter.end()
            parts.append(self.block("literal", 0, position))
        blocks = self.code_blocks()
        limits = [start for start, _, _ in blocks[1:]] + [len(self.text)]
        with closing(self.script.runner):
            for (start, end, lines), limit in zip(blocks, limits, strict=False):
                if start < position:
                    continue  # This only looks like code. It is the output of the last block.
                parts += [self.marked(position, start), self.block("code", start, end)]
                printed = self.script.run(self.text[start:end], str(self.path), lines)
                output, position = self.with_output(printed.rstrip("\r\n"), end, limit)
                parts.append(output)
        template = "".join(parts) + self.marked(position, len(self.text))
        return template if self.text.endswith("\n") else template.removesuffix("\n")

    def block(self, function: str, start: int, end: int) -> str:
        return f"{{% call {function}() %}}\n{self.marked(start, end, True)}{{% endcall %}}\n"

    def code_blocks(self) -> list[tuple[int, int, list[int]]]:
        """List where each block of code starts and ends, and its line numbers."""
        lines = self.text.split("\n")
        offsets = [0, *accumulate(len(line) + 1 for line in lines)]
        runnable = {
            index
            for index, code in code_lines(self.text).items()
            if code.strip() == lines[index].strip() and not NOT_PYTHON.match(code)
        }
        blocks = []
        for is_code, group in groupby(range(len(lines)), runnable.__contains__):
            filled = [index for index in group if is_code and lines[index].strip()]
            if not all(lines[index].lstrip().startswith("#") for index in filled):
                first, end = filled[0], filled[-1] + 1
                blocks.append((offsets[first], offsets[end], list(range(first + 1, end + 1))))
        return blocks

    def with_output(self, printed: str, start: int, limit: int) -> tuple[str, int]:
        """Mark the text from a block's end to the end of its output. Return it, and that end."""
        if not printed:
            return "", start
        for width in range(WIDEST_INDENT + 1):
            shown = indent(printed, " " * width)
            found = f"{self.text}\n".find(f"\n{shown}\n", start - 1) + 1
            if 0 < found <= limit:
                call = f"output() | indent({width}, true)" if width else "output()"
                return f"{self.marked(start, found)}{{{{ {call} }}}}", found + len(shown)
        return "{% set not_found_in_the_lesson = output() %}\n", start

    def marked(self, start: int, end: int, is_code: bool = False) -> str:
        """Escape a part of the lesson, and name its numbers. In code, only comments are named."""

        def replacement(match: re.Match[str]) -> str:
            if not match["slot"]:
                return BRACE
            position = start + match.start("slot")
            line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
            if is_code and not line.lstrip().startswith("#"):
                return match[0]
            text = self.named(match["slot"], position)
            return (BRACE if match["brace"] and text[0] == "{" else match["brace"]) + text

        return TO_CHANGE.sub(replacement, self.text[start:end])

    def named(self, printed: str, position: int) -> str:
        """Return what the template has in place of a number or a ranking."""
        pin = self.pins.get((position, position + len(printed)), "?")
        if pin == "no figure":
            return f'{{{{ literal("{printed}") }}}}'
        if pin != "?":
            return f"{{{{ {self.pinned(printed, position, pin)} }}}}"
        if printed[0].isdigit() and not NUMBER.match(self.text, position):
            return printed
        found = self.matches(printed, self.values) or self.matches(printed, self.leads)
        if len(found) == 1:
            return f"{{{{ {found[0]} }}}}"
        return printed + (f"{{# {' or '.join(found)} #}}" if found else "")

    def pinned(self, printed: str, position: int, pin: str) -> str:
        """Return the expression for a pin. Reject a pin that the lesson does not agree with."""
        known, line = self.values | self.leads, self.text.count("\n", 0, position) + 1
        where = f"{self.path}:{line}: {printed} is pinned to"
        names = [pin] if pin in known else pin.split(" or ")
        for name in names:
            if name not in known:
                raise UserError(f"{where} {name}, which does not exist.{suggestion(name, known)}")
            if not self.matches(printed, {name: known[name]}):
                raise UserError(
                    f"{where} {name}, which is {self.evaluate(known[name])}. Correct the lesson or "
                    "the pin, or name the lesson's fiction with --fiction."
                )
        joined = ", ".join(known[name] for name in names)
        return self.with_filter(printed, f"agreed({joined})" if len(names) > 1 else joined)

    def matches(self, printed: str, expressions: dict[str, str]) -> list[str]:
        """List the expressions that can render as a text, each with the filter that it needs."""
        filtered = [self.with_filter(printed, each) for each in dict.fromkeys(expressions.values())]
        return [each for each in filtered if str(self.evaluate(each)) == printed]

    def with_filter(self, printed: str, expression: str) -> str:
        """Add the filter that formats an expression's value in the same way as a text."""
        value, places = self.evaluate(expression), len(printed.rstrip("%").partition(".")[2])
        if isinstance(value, str):
            return f"{expression} | titles" if "procedure" in expression else expression
        if printed.endswith("%"):
            return f"{expression} | percent({places})"
        if "," in printed:
            return f"{expression} | thousands"
        if isinstance(value, int):
            return expression
        is_rounded = places and "fiction." not in expression
        return f"{expression} | {'fixed' if is_rounded else 'exact'}({places})"
