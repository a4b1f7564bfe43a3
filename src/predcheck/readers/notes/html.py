"""HTML to lines."""

import re
from html import unescape
from html.parser import HTMLParser

from .lines import CELL, Kind, Page

_HIDDEN = {"script", "style", "svg", "title", "template", "annotation"}
_SIGNS = {"sup": "^", "msqrt": "√", "mfrac": " / "}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {"p", "div", "li", "dt", "dd", "pre", "table", "blockquote", "section", "caption"}


class _Reader(HTMLParser):
    def __init__(self, page: Page, first_line: int) -> None:
        super().__init__(convert_charrefs=False)
        self._page, self._offset = page, first_line - 1
        self._text, self._line = "", 0
        self._kind: Kind = "prose"
        self._hidden = self._lists = 0

    def flush(self) -> None:
        self._page.add(unescape(self._text).removeprefix(CELL), self._line, self._kind)
        self._text = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden += tag in _HIDDEN
        if tag in ("ul", "ol"):
            self.flush()
            self._lists += 1
            self._page.outer = self._page.outer or self._page.new_block()
        elif tag == "tr":
            self.flush()
            self._kind = "row"
        elif tag in ("td", "th"):
            span = dict(attrs).get("colspan") or ""
            self.handle_data(CELL * (int(span) if re.fullmatch("[1-9]", span) else 1))
        elif tag == "br":
            self.flush() if self._kind != "row" else self.handle_data(" ")
        elif tag in _SIGNS:
            self.handle_data(_SIGNS[tag])
        elif (tag in _BLOCKS or tag in _HEADINGS) and self._kind != "row":
            self.flush()
            self._page.new_block()
            self._kind = "output" if tag == "pre" else "heading" if tag in _HEADINGS else "prose"

    def handle_endtag(self, tag: str) -> None:
        self._hidden = max(0, self._hidden - (tag in _HIDDEN))
        if tag in ("ul", "ol") and self._lists:
            self.flush()
            self._lists -= 1
            self._page.outer = self._page.outer if self._lists else None
        elif tag == "table" or (self._kind != "row" and (tag in _BLOCKS or tag in _HEADINGS)):
            self.flush()
            self._page.new_block()
            self._kind = "prose"

    def handle_data(self, data: str) -> None:
        if self._hidden or (self._kind == "row" and not (self._text or data.strip(" \n\t"))):
            return
        line = self.getpos()[0] + self._offset
        if self._kind == "row":
            data = data.replace("\n", " ")
        elif self._text and line > self._line + self._text.count("\n"):
            self.flush()  # A tag ran over several lines.
        if not self._text:
            self._line = line
        self._text += data

    def handle_entityref(self, name: str) -> None:
        self.handle_data(f"&{name};")

    def handle_charref(self, name: str) -> None:
        self.handle_data(f"&#{name};" if len(name) < 9 else " ")

    def handle_comment(self, data: str) -> None:
        if self._kind != "row":
            self.flush()
        self._page.add(data, self.getpos()[0] + self._offset, "comment")


def read_html(text: str, page: Page, first_line: int = 1) -> None:
    reader = _Reader(page, first_line)
    page.new_block()
    reader.feed(text)
    reader.close()
    reader.flush()
