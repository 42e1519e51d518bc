"""The blocks of a Markdown text, as markdown-it-py finds them."""

from typing import NamedTuple

from markdown_it import MarkdownIt

# Only blocks are wanted. With indented code off, a fence may be indented, as some tools allow.
PAGES = MarkdownIt("commonmark").disable(["inline", "code"])
DOCUMENTS = MarkdownIt("commonmark").disable(["inline", "code", "html_block"])
WITH_INDENTS = MarkdownIt("commonmark").disable(["inline", "html_block"])


class Block(NamedTuple):
    """A heading, a fence, a paragraph or the like, with the lines that it covers."""

    kind: str  # a heading's level, such as h2; or fence, html_block, paragraph and so on
    start: int  # the index of its first line
    end: int  # the index after its last line
    text: str  # of a heading or a fence, what is inside it; of any other block, its lines
    info: str = ""  # what follows the backticks of a fence


def top_blocks(text: str) -> list[Block]:
    """Return the blocks of a page that stand in no other block."""
    lines, tokens, found = text.split("\n"), PAGES.parse(text), []
    for index, token in enumerate(tokens):
        if token.level > 0 or not token.map:
            continue
        start, end = token.map
        if token.type == "heading_open":
            found.append(Block(token.tag, start, end, tokens[index + 1].content))
        elif token.type == "fence":
            found.append(Block("fence", start, end, token.content, token.info))
        else:
            kind = token.type.removesuffix("_open")
            found.append(Block(kind, start, end, "\n".join(lines[start:end])))
    return found


def fences(text: str) -> list[Block]:
    """Return every fenced block of a document, also those inside lists, quotes and HTML."""
    return [
        Block("fence", token.map[0], token.map[1], token.content, token.info)
        for token in DOCUMENTS.parse(text)
        if token.type == "fence" and token.map
    ]


def indented_blocks(text: str) -> list[Block]:
    """Return every block of a document that is set off by its indent, as code may be."""
    return [
        Block("indented", token.map[0], token.map[1], token.content)
        for token in WITH_INDENTS.parse(text)
        if token.type == "code_block" and token.map
    ]
