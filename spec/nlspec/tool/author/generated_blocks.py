"""Generated blocks in Markdown, which stand between `<!-- generated: NAME -->` and an end mark."""

import re
from collections.abc import Callable

BLOCK = re.compile(r"<!-- generated: (?P<name>.+?) -->\n(?P<content>.*?)<!-- end -->\n", re.DOTALL)


def block(name: str, content: str) -> str:
    """Return a block with its two marks."""
    return f"<!-- generated: {name} -->\n\n{content}\n\n<!-- end -->\n"


def contents(text: str) -> dict[str, str]:
    """Return the content of each block in a text, by its name."""
    return {found["name"]: found["content"].strip("\n") for found in BLOCK.finditer(text)}


def rewritten(text: str, new_block: Callable[[str], str | None]) -> str:
    """Replace each block, marks and all, with what its name gives. None leaves it as it is."""

    def replacement(found: re.Match[str]) -> str:
        new = new_block(found["name"])
        return found[0] if new is None else new

    return BLOCK.sub(replacement, text)
