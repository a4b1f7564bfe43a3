"""Jupyter notebooks to lines, numbered as the .ipynb file's own."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from .html import read_html
from .lines import Kind, Page
from .markdown import read_markdown


class _Located(str):
    line: int


def _load(text: str) -> Any:
    """JSON in which every string knows its line."""
    breaks = [match.end() for match in re.finditer("\n", text)]
    decoder: Any = json.JSONDecoder()
    parse_string = decoder.parse_string

    def located(source: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = parse_string(source, start, strict)
        string = _Located(value)
        string.line = 1 + bisect_right(breaks, start)
        return string, end

    decoder.parse_string = located
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


def _read(source: Any, page: Page, reader: Callable[[str, Page], None]) -> None:
    """Read a notebook's text, which is a string or a list of them, and renumber its lines."""
    pieces = source if isinstance(source, list) else [source]
    numbers = [piece.line for piece in pieces for _ in piece.splitlines() or [""]]
    start = len(page.lines)
    reader("".join(pieces), page)
    page.lines[start:] = [
        line._replace(number=numbers[min(line.number, len(numbers)) - 1])
        for line in page.lines[start:]
    ]


def _verbatim(kind: Kind) -> Callable[[str, Page], None]:
    def read(text: str, page: Page) -> None:
        page.new_block()
        page.add(re.sub(r"\x1b\[[\d;]*m", "", text), 1, kind)

    return read


def read_notebook(text: str, page: Page) -> None:
    # Of an output's several forms, one is read: a table's HTML is not wrapped or cut short.
    forms = {
        "text/html": read_html,
        "text/markdown": read_markdown,
        "text/plain": _verbatim("output"),
    }
    for cell in _load(text)["cells"]:
        is_code = cell["cell_type"] == "code"
        page.outer = page.new_block() if is_code else None
        _read(cell.get("source", []), page, _verbatim("code") if is_code else read_markdown)
        for output in cell.get("outputs", []):
            data = output.get("data") or {"text/plain": output.get("text", [])}
            if form := next((form for form in forms if form in data), None):
                is_summary = "Regression Results" in "".join(data.get("text/plain", ""))
                form = "text/plain" if is_summary else form
                _read(data[form], page, forms[form])
