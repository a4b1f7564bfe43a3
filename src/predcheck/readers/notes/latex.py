"""LaTeX to lines. Mathematics stays as it is typed, as it does in Markdown."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import Any

from pylatexenc import latexwalker

from .lines import CELL, Kind, Page

# pylatexenc knows only `verbatim`, and not the chunks of Sweave and knitr.
_VERBATIM = re.compile(
    r"^[^%\n]*?\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|alltt|Soutput|Sinput|Highlighting)\}"
    r"(?P<output>.*?)(?:\\end\{\1\}|\Z)|^<<[^\n]*>>=(?P<code>.*?)(?:^@|\Z)",
    re.DOTALL | re.MULTILINE,
)
_HEADINGS = {"chapter", "section", "subsection", "subsubsection", "paragraph", "frametitle"}
_HIDDEN = {"tikzpicture", "picture", "pspicture", "comment"}
_DROPPED = {"label", "ref", "cite", "includegraphics", "usepackage", "documentclass", "newcommand"}
_DROPPED |= {"hline", "toprule", "midrule", "bottomrule", "vspace", "hspace", "centering"}
_ESCAPES = {r"\textless{}": "<", r"\textasciitilde{}": "~", r"\textquotesingle{}": "'", "{-}": "-"}
_LISTS = {"itemize", "enumerate", "description"}


class _Reader:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._text, self._line = "", 0
        self._kind: Kind = "prose"
        self._first_line, self._breaks = 1, [0]
        self._is_range = False  # The next group is the first end of siunitx's range.

    def read(self, source: str, first_line: int) -> None:
        self._first_line = first_line
        self._breaks = [match.end() for match in re.finditer("\n", source)]
        self._walk(latexwalker.LatexWalker(source, tolerant_parsing=True).get_latex_nodes()[0])
        self._end_block()

    def _flush(self) -> None:
        self._page.add(self._text, self._line, self._kind)
        self._text = ""

    def _end_block(self, next_kind: Kind = "prose") -> None:
        self._flush()
        self._page.new_block()
        self._kind = next_kind

    def _write(self, text: str, position: int) -> None:
        line = self._first_line + bisect_right(self._breaks, position)
        if self._kind == "row":
            text = text.replace("\n", " ")
        elif line > self._line + self._text.count("\n"):
            self._flush()
        if not self._text.strip(" "):
            self._text, self._line = "", line
        self._text += text

    def _walk(self, nodes: Iterable[Any]) -> None:
        for node in filter(None, nodes):
            if isinstance(node, latexwalker.LatexCharsNode):
                position = node.pos
                for index, piece in enumerate(re.split(r"(\n\s*\n)", node.chars)):
                    if index % 2 and self._kind == "prose":
                        self._end_block()
                    else:
                        self._write(
                            piece,
                            position + (len(piece) - len(piece.lstrip())) * (self._kind == "row"),
                        )
                    position += len(piece)
            elif isinstance(node, latexwalker.LatexCommentNode):
                if self._kind != "row":
                    self._flush()
                line = self._first_line + bisect_right(self._breaks, node.pos)
                self._page.add(re.sub(r"<!--|-->", "", node.comment), line, "comment")
            elif isinstance(node, latexwalker.LatexGroupNode):
                is_range, self._is_range = self._is_range, False
                self._walk(node.nodelist)
                if is_range:
                    self._write(" to ", node.pos)
            elif isinstance(node, latexwalker.LatexMacroNode):
                self._macro(node)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._environment(node)
            else:
                text = node.latex_verbatim()
                self._write(CELL if text == "&" and self._kind == "row" else text, node.pos)

    def _macro(self, node: Any) -> None:
        name, arguments = node.macroname, node.nodeargd.argnlist if node.nodeargd else []
        if name in _HEADINGS:
            self._end_block("heading")
            self._walk(arguments[-1:])
            self._end_block()
        elif name in ("item", "par"):
            self._end_block()
        elif name == "\\":
            self._flush()
        elif name in ("SIrange", "numrange", "qtyrange"):
            self._is_range = True
        elif arguments and name not in _DROPPED:
            self._walk(arguments)
        elif name not in _DROPPED:
            self._write(f"\\{name}" + " " * name.isalpha(), node.pos)

    def _environment(self, node: Any) -> None:
        name = node.environmentname.rstrip("*")
        if name in ("equation", "align", "eqnarray", "gather", "multline", "displaymath"):
            self._write(re.sub(r"\\(?:begin|end)\{\w+\*?\}|&", "", node.latex_verbatim()), node.pos)
        elif name not in _HIDDEN:
            outer = self._page.outer
            self._end_block("row" if name in ("tabular", "tabularx", "longtable") else "prose")
            self._page.outer = outer or (self._page.block if name in _LISTS else None)
            self._walk(node.nodelist)
            self._end_block()
            self._page.outer = outer


def _uncoloured(code: str) -> str:
    """knitr and pandoc colour code with macros such as \\hlstd{...} and \\NormalTok{...}."""
    for escape, sign in _ESCAPES.items():
        code = code.replace(escape, sign)
    return re.sub(r"\\(?:hl[a-z]{3}|[A-Za-z]+Tok)\{([^{}]*)\}", r"\1", code)


def read_latex(text: str, page: Page) -> None:
    reader, position, line = _Reader(page), 0, 1
    for match in _VERBATIM.finditer(text):
        kind: Kind = "code" if match["output"] is None else "output"
        start = match.start(kind)
        reader.read(
            text[position:start].rpartition("\\begin" if kind == "output" else "<<")[0], line
        )
        line += text.count("\n", position, start)
        page.add(_uncoloured(match[kind]), line, kind)
        page.new_block()
        line += text.count("\n", start, match.end())
        position = match.end()
    reader.read(text[position:], line)
