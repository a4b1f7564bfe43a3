"""Markdown, R Markdown and Quarto to lines."""

import re

from markdown_it import MarkdownIt

from .html import read_html
from .lines import CELL, Kind, Page, split_comments

# Only the blocks are parsed: inline markup would take the backslashes out of mathematics.
_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline")
_MARKUP = re.compile(
    r"`\{?(?:r|python)\}? [^`\n]*`"  # Inline code that is run has no printed value yet.
    r"|</?[a-zA-Z][a-zA-Z0-9]*(?:\s+[\w-]+=\S[^<>\n]*)?\s*/?>"
    r"|(?<=\])\([^()\s,]*\)"
    r"|(?<![\w)}] )(?<![\w)}^])[*_]+(?=[\w(\[])"
    r"|(?<=\s)[*_]+(?=[\w(\[])|(?<=[\w)\]%.])[*_]+(?![\w({\\])"
)


def read_markdown(text: str, page: Page, first_line: int = 1) -> None:
    kind: Kind = "prose"
    cells: list[str] = []
    line = first_line
    for token in _PARSER.parse(text):
        line = first_line + token.map[0] if token.map else line
        if token.type.endswith("list_open") and token.level == 0:
            page.outer = page.new_block()
        elif token.type.endswith("list_close") and token.level == 0:
            page.outer = None
        elif token.type in ("paragraph_open", "heading_open", "table_open"):
            page.new_block()
            kind = "row" if token.tag == "table" else "prose" if token.tag == "p" else "heading"
        elif token.type == "inline" and kind == "row":
            cells.append(_MARKUP.sub("", token.content))
        elif token.type == "tr_close":
            page.add(CELL.join(cells), line, "row")
            cells = []
        elif token.type == "inline":
            for piece, number, is_comment in split_comments(token.content, line):
                page.add(
                    piece if is_comment else _MARKUP.sub("", piece),
                    number,
                    "comment" if is_comment else kind,
                )
        elif token.type in ("fence", "code_block"):
            page.new_block()
            is_run = re.match(r"\s*\{[a-zA-Z]", token.info)
            page.add(token.content, line + (token.type == "fence"), "code" if is_run else "output")
        elif token.type == "html_block":
            read_html(token.content, page, line)
