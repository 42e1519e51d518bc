"""Checking the fiction's lists in a lesson's code. They grow and shrink with the fiction."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from nlref.fiction import Fiction
from nlspec.lessons.study import Study
from nlspec.tool.author.examples import related_filler
from nlspec.tool.core.display import WIDTH
from nlspec.tool.core.lines import Line

from .settings import Code
from .spots import Spot

STRING = re.compile(
    r"""#.*|(?P<f>\bf)?(?P<quote>["'])(?P<text>(?:\\.|(?!(?P=quote))[^\\])*)(?P=quote)"""
)
ENTRY = {"FILLER": r"[^| ]+", "p_generator": r"(?<=['\"}] )\S+$"}  # or else all between bars


class ListItem(NamedTuple):
    """A word or a phrase inside a string."""

    line: Line
    start: int
    text: str
    forbidden: str  # the characters that would break its string

    def spot(self, wanted: str, about: str) -> Spot:
        """Compare it. A new text that would break its string is left to the author."""
        spot = Spot(self.line, self.start, self.text, wanted, about, is_figure=False)
        if re.sub(r"\\(.)", r"\1", self.text) == wanted:
            return replace(spot, expected=self.text)
        if not wanted.isprintable() or set(wanted) & set(self.forbidden):
            return spot.listed(f"it is now {wanted!r}, which cannot be put into this string")
        return spot


def entries(lines: list[Line], pattern: str = r"[^|]+") -> list[ListItem]:
    """List the matches of a pattern inside the strings of some lines of code."""
    found = []
    for line in lines:
        for string in STRING.finditer(line.text):
            if string["quote"]:
                forbidden = string["quote"] + "|\\" + ("{}" if string["f"] else "")
                pieces = re.compile(pattern).finditer(line.text, *string.span("text"))
                found += [
                    ListItem(line, x.start(), x[0], forbidden) for x in pieces if x[0].strip()
                ]
    return found


def list_spots(code: Code, fiction: Fiction) -> Iterator[Spot]:
    """Compare each list of the fiction with its constant, entry by entry if that can be done."""
    names = [kind.name for kind in fiction.kinds]
    values: dict[str, Any] = {
        "KINDS": names,
        "PHRASES": {kind.name: kind.phrases for kind in fiction.kinds},
        "NOISE": fiction.noise,
        "REGIONS": fiction.line_markers,
        "FILLER": fiction.filler,
        "CANONICAL": {kind.name: kind.canonical for kind in fiction.kinds},
        "p_generator": [fiction.report_word],
    }
    own_names = kinds_in(code)
    for constant, value in values.items():
        if constant not in code.statements:
            continue
        found = entries(code.lines_of(constant), ENTRY.get(constant, r"[^|]+"))
        found = [each for each in found if constant == "KINDS" or each.text not in own_names]
        wanted = texts_in(value)
        spots = [
            x.spot(text, f"an entry of {constant}") for x, text in zip(found, wanted, strict=False)
        ]
        is_regrouped = isinstance(value, dict) and (
            len(own_names) not in (0, len(names)) or has_other_groups(code, constant, value)
        )
        if (found and (len(found) != len(wanted) or is_regrouped)) or (
            any(spot.expected is None for spot in spots) and constant in code.constants
        ):
            yield whole_constant(code, constant, value, len(found))
        else:
            yield from spots
    shares = getattr(code.constants.get("SHARES"), "elts", None)
    if shares and len(shares) != len(names):
        yield whole_constant(code, "SHARES", [kind.share for kind in fiction.kinds], len(shares))
    yield from names_of_kinds(code, own_names, names)


def filler_spots(code: Code, study: Study) -> Iterator[Spot]:
    """List each filler word that is new to the lesson, and is not unrelated to the summaries."""
    if "FILLER" not in code.statements:
        return
    lines = code.lines_of("FILLER")
    own = [entry.text for entry in entries(lines, ENTRY["FILLER"])]
    for word, remark in related_filler(study).items():
        if word not in own:
            why = f"{remark}. Choose another, or reword where the lesson says that none does"
            yield Spot(lines[0], 0, word, None, why, is_figure=False)


def kinds_in(code: Code) -> list[str]:
    """List the names of the lesson's own kinds."""
    return [x.text for x in entries(code.lines_of("KINDS"))] if "KINDS" in code.statements else []


def texts_in(value: Any) -> list[str]:
    """List the texts of a list, or of a dictionary's values."""
    items = value.values() if isinstance(value, dict) else value
    return [text for item in items for text in ([item] if isinstance(item, str) else item)]


def has_other_groups(code: Code, constant: str, value: dict[str, Any]) -> bool:
    """Tell whether the kinds have other numbers of phrases than the lesson's, in the same total."""
    node = code.constants.get(constant)
    if node is None or constant != "PHRASES":
        return False
    groups = [each for each in ast.walk(node) if isinstance(each, ast.List | ast.Constant)]
    sizes = [len(each.elts) for each in groups if isinstance(each, ast.List)] or [
        str(each.value).count("|") + 1
        for each in groups
        if isinstance(each, ast.Constant) and "|" in str(each.value).strip("|")
    ]
    return len(sizes) == len(value) and sizes != [len(phrases) for phrases in value.values()]


def whole_constant(code: Code, constant: str, value: Any, count: int) -> Spot:
    """Write a constant afresh, if it stands by itself, has no comment, and is of its usual type."""
    lines, node = code.lines_of(constant), code.constants.get(constant)
    size = len(value) if constant == "SHARES" else len(texts_in(value))
    about = f"it has {count} entries, and the fiction {size}"
    spot = Spot(lines[0], 0, constant, None, about, is_figure=False)
    statement = code.statements[constant][0]
    stands_alone = (
        isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == constant
    )
    is_a_dictionary = isinstance(node, ast.Dict | ast.DictComp) or (
        node is not None and ast.unparse(node).startswith("dict(")
    )
    has_comment = any(not x["quote"] for line in lines for x in STRING.finditer(line.text))
    is_a_text = isinstance(node, ast.Constant)
    if not stands_alone or has_comment or is_a_text or is_a_dictionary != isinstance(value, dict):
        return spot
    text = f"{constant} = {as_code(value, isinstance(node, ast.Tuple), len(constant) + 3)}"
    end = len(lines[-1].text.encode()[: statement.end_col_offset].decode())
    return replace(spot, expected=" ".join(text.split()), written=text, until=(lines[-1], end))


def as_code(value: Any, is_a_tuple: bool = False, used: int = 0, indent: str = "") -> str:
    """Write a text, a number, a list or a dictionary as Python. `used` columns stand before it."""
    inner = indent + "    "
    if isinstance(value, dict):
        keys = [f"{inner}{as_code(key)}: " for key in value]
        pairs = zip(keys, value.values(), strict=True)
        return "{\n" + "".join(f"{k}{as_code(v, False, len(k), inner)},\n" for k, v in pairs) + "}"
    if not isinstance(value, list | tuple):
        return json.dumps(value, ensure_ascii=False)
    opening, closing = "()" if is_a_tuple else "[]"
    items = [f"{as_code(item)}," for item in value]
    if used + len(" ".join(items)) + 2 <= WIDTH:
        return opening + " ".join(items)[: None if is_a_tuple and len(items) == 1 else -1] + closing
    rows = [inner + items[0]]
    for item in items[1:]:
        if len(rows[-1]) + len(item) < WIDTH:
            rows[-1] += f" {item}"
        else:
            rows.append(inner + item)
    return "\n".join([opening, *rows, indent + closing])


def names_of_kinds(code: Code, own: list[str], names: list[str]) -> Iterator[Spot]:
    """Follow a kind's new name through all strings. One that is gone is left to the author."""
    new_name = dict(zip(own, names, strict=True)) if len(own) == len(names) else {}
    for entry in entries([line for line in code.lines if line.is_code]):
        if entry.text in new_name:
            yield entry.spot(new_name[entry.text], "the name of a kind")
        elif entry.text in own and entry.text not in names:
            yield entry.spot(entry.text, "").listed("the fiction has no such kind")


def comments(lines: list[Line]) -> list[Line]:
    """Return the lines of code that have a comment, with all else blanked out."""
    found = ((line, x) for line in lines if line.is_code for x in STRING.finditer(line.text))
    return [line._replace(text=" " * x.start() + x[0]) for line, x in found if not x["quote"]]
