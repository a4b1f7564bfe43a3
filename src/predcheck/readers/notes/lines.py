"""What every format of notes is reduced to: lines of text that know where they came from."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Literal, NamedTuple

Kind = Literal["prose", "heading", "output", "code", "row", "comment"]
CELL = "\x1f"  # Between the cells of a row.
COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)


class Line(NamedTuple):
    text: str
    number: int
    kind: Kind
    block: int  # A paragraph, list item, table or fenced block.
    outer: int  # The list that the block is in, or else the block.


class Page:
    """Collects a document's lines."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._blocks = count(1)
        self.block = 0
        self.outer: int | None = None

    def new_block(self) -> int:
        self.block = next(self._blocks)
        return self.block

    def add(self, text: str, number: int, kind: Kind) -> None:
        parts = [text] if kind in ("comment", "row") else text.split("\n")
        for offset, part in enumerate(parts):
            if part.strip():
                self.lines.append(
                    Line(part, number + offset, kind, self.block, self.outer or self.block)
                )


def split_comments(text: str, number: int) -> Iterator[tuple[str, int, bool]]:
    for index, piece in enumerate(COMMENT.split(text)):
        yield piece, number, bool(index % 2)
        number += piece.count("\n")


def read_plain(text: str, page: Page) -> None:
    """A blank line or a bullet starts a block."""
    for piece, first, is_comment in split_comments(text, 1):
        page.new_block()
        if is_comment:
            page.add(piece, first, "comment")
        for number, line in enumerate([] if is_comment else piece.split("\n"), first):
            if not line.strip() or re.match(r"\s*(?:[-*•–]|\(?[a-z][.)]|\d+[.)])\s+\D", line):
                page.new_block()
            page.add(line, number, "prose")
