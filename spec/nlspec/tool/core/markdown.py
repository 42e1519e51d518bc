"""The blocks of a Markdown text, as markdown-it-py finds them."""

from collections.abc import Iterator
from typing import NamedTuple


class Block(NamedTuple):
    """A heading, a fence, a paragraph or the like."""

    kind: str  # h1 to h6, fence, code_block, html_block, paragraph_open and so on
    start: int  # the index of its first line
    text: str  # the content of a heading or of code, or else the block's lines
    info: str  # what follows the backticks of a fence
    is_nested: bool


def blocks(text: str, *disabled: str) -> Iterator[Block]:
    """Parse a text without some of CommonMark's rules. Without "code", a fence may be indented."""
    from markdown_it import MarkdownIt  # this is slow to load

    lines = text.split("\n")
    tokens = MarkdownIt("commonmark").disable(["inline", *disabled]).parse(text)
    for index, token in enumerate(tokens):
        if token.map:
            kind, content = token.type, "\n".join(lines[slice(*token.map)])
            if kind == "heading_open":
                kind, content = token.tag, tokens[index + 1].content
            elif kind in ("fence", "code_block"):
                content = token.content
            yield Block(kind, token.map[0], content, token.info, token.level > 0)


def top_blocks(text: str) -> list[Block]:
    return [block for block in blocks(text, "code") if not block.is_nested]


def fences(text: str) -> list[Block]:
    """Return every fenced block, including those inside lists, quotes and HTML."""
    return [block for block in blocks(text, "code", "html_block") if block.kind == "fence"]


def indented_blocks(text: str) -> list[Block]:
    return [block for block in blocks(text, "html_block") if block.kind == "code_block"]
