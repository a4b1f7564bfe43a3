"""Tables in notes whose header names their columns, whether ruled or only spaced."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ..notation import NUMBER
from .document import Document
from .lines import CELL

_LEVEL = r"(?:\d\d(?:\.\d+)?\s?%\s*)"
_KIND = r"(?:CI|PI|C\.I\.|P\.I\.|confidence|prediction|conf|pred|mean[_ ]ci|obs[_ ]ci)"
_AFTER_END = rf"(?: \d\d(?:\.\d+)?%)?(?:[ _.]{_KIND})?(?:[ _.](?:limit|bound|end))?"
# The role of a column by its heading. A heading comes before any other that it begins with.
_HEADINGS = {
    "interval": rf"{_LEVEL}(?:CI|PI|C\.I\.|P\.I\.)",
    "lower": rf"(?:{_LEVEL})?(?:{_KIND}[ _.])?\.?(?:lwr|lower|low){_AFTER_END}",
    "upper": rf"(?:{_LEVEL})?(?:{_KIND}[ _.])?\.?(?:upr|upper|high){_AFTER_END}",
    "tail": r"\d{1,2}(?:\.\d+)? ?%|\[0\.\d+|0\.\d+\]",
    "se_fit": r"SE Fit|St\.?Dev\.? ?Fit|\.?se[._]fit|mean_se",
    "se": r"Std\.? ?Error|SE Coef|std err|Std\.Err\.|StDev|Standard Error",
    "fit": r"\.?fit(?:ted)?(?: value)?|mean(?! Sq)|predicted(?: value)?|prediction|ŷ",
    "estimate": r"Estimate|Coef(?:ficients?|\.)?",
    "p": r"Pr\(>\|?[tF]\|?\)|P>\|t\||P[-. ]?Value|P",
    "t": r"t[- ]value|t-ratio|t Stat|statistic|T",
    "f": r"F[- ]value|F",
    "df": r"DF",
    "ss": r"Sum[ _]Sq|(?:Adj )?SS",
    "ms": r"Mean[ _]Sq|(?:Adj )?MS",
    "residual_min": "Min",
    "residual_q1": "1Q",
    "residual_median": "Median",
    "residual_q3": "3Q",
    "residual_max": "Max",
    "adj_r_squared": r"R-sq\(adj\)",
    "other": r"R-sq\(pred\)|VIF|\.\.\.",
    "r_squared": r"R-sq",
    "s": r"S",
}
_HEADING = "|".join(f"(?P<{role}>{pattern})" for role, pattern in _HEADINGS.items())
_ONE = re.compile(rf"(?<![\w.])(?:{_HEADING})(?!\S)", re.IGNORECASE)
_ANY = "(?:" + "|".join(_HEADINGS.values()) + r")(?!\S)"
_HEADER = re.compile(
    rf"(?<![\w.]){_ANY}(?:\s{{1,80}}{_ANY}){{1,12}}(?P<rest>[^\n]{{0,60}})$", re.I | re.M
)
_CELL = re.compile(
    rf"\s*(\(\s*{NUMBER}\s*[,;]\s*{NUMBER}\s*\)|(?:<\s?)?{NUMBER}%?|\.\.\.|NaN|NA\b|\*(?=\s+\d))"
)
_ROW_LABEL = re.compile(
    r"\s*(\[\d+,\]|(?:\d+\s+)?\(Intercept\)|(?:\d+\s+)?[^\W\d](?:\S|\s(?=[A-Za-z]))*)(?=\s)"
)
_RULE = re.compile(r"[\s=_:|+-]*$|\s*<\w+>(?:\s+<\w+>)*\s*$")


class Column(NamedTuple):
    role: str
    heading: str


class Row(NamedTuple):
    position: int
    label: str  # What stands before the named columns.
    cells: list[str]


class Grid(NamedTuple):
    start: int
    end: int
    columns: list[Column]
    rows: list[Row]
    is_ruled: bool


def _ruled_role(heading: str) -> str:
    if match := _ONE.fullmatch(heading):
        return str(match.lastgroup)
    words = {
        "lower": r"lower|lwr|\b[lL][CP]?[LB]\b",
        "upper": r"upper|upr|\b[uU][CP]?[LB]\b",
        "interval": r"interval|\b[CP]I\b|limits|%\s*(?:confidence|prediction)",
        "fit": r"^(?:fit|predict|point|\\hat)",
    }
    return next((role for role, word in words.items() if re.search(word, heading, re.I)), "other")


def _upright(rows: list[Row]) -> list[Row]:
    """A table with its intervals named down the side, turned so that they head columns."""
    ends = ("interval", "lower", "upper")
    named = [row for row in rows[1:] if _ruled_role(row.cells[0]) in ends]
    is_upright = any(_ruled_role(cell) in ends for cell in rows[0].cells)
    if (
        is_upright
        or not named
        or len({len(row.cells) for row in rows}) > 1
        or not rows[0].cells[1:]
    ):
        return rows
    columns = zip(*(row.cells for row in rows), strict=True)
    return [Row(named[0].position + i, "", list(cells)) for i, cells in enumerate(columns)]


def ruled_grids(document: Document) -> Iterator[Grid]:
    """Markdown, HTML and LaTeX tables."""
    numbered = zip(document.starts, document.lines, strict=False)
    for (_, kind), group in groupby(numbered, lambda item: (item[1].block, item[1].kind)):
        rows = [Row(start, "", line.text.split(CELL)) for start, line in group if kind == "row"]
        if len(rows) < 2:
            continue
        start, end = rows[0].position, rows[-1].position + len(CELL.join(rows[-1].cells))
        rows = _upright(rows)
        header = rows[0].cells
        # A second row of words, as in "95% PI" over "lower" and "upper", is part of the header.
        if not re.search(r"\d", "".join(rows[1].cells)) and len(rows[1].cells) <= len(header):
            upper = header[-len(rows[1].cells) :]
            spanned = [next((cell for cell in upper[i:] if cell), "") for i in range(len(upper))]
            has_ends = "lower" in map(_ruled_role, rows[1].cells)
            if has_ends:
                header = [f"{a} {b}".strip() for a, b in zip(spanned, rows[1].cells, strict=True)]
        body = [row for row in rows[1:] if len(row.cells) == len(header)]
        # A column of words is a label, even under a heading such as "Interval".
        has_numbers = [any(re.search(r"\d", r.cells[i]) for r in body) for i in range(len(header))]
        columns = [
            Column(_ruled_role(heading) if is_numeric else "other", heading)
            for heading, is_numeric in zip(header, has_numbers, strict=True)
        ]
        yield Grid(start, end, columns, body, is_ruled=True)


def _spaced_row(text: str, position: int, width: int) -> tuple[Row, int] | None:
    """A row and the length of text that it takes up."""
    label = _ROW_LABEL.match(text)
    cells, end = [], label.end() if label else 0
    while cell := _CELL.match(text, end):
        cells.append(cell[1])
        end = cell.end()
    # Where line breaks are lost, a section number can follow the last digit: 216.74388.6.2.
    if len(cells) > 1 and (glued := re.search(r"\d\.\d+(\.\d+)+$", text[:end])):
        whole = re.search(r"[-\d.]+$", text[:end])
        count = glued[0].count(".")
        decimals = len(cells[-count - 1].partition(".")[2]) if len(cells) > count else 0
        if whole and decimals:
            cut = whole[0].index(".") + 1 + decimals
            cells[-count:], end = [whole[0][:cut]], whole.start() + cut
    is_short = label and re.search(r"resid|error|total", label[1], re.IGNORECASE)
    if len(cells) < (2 if is_short else width) or len(cells) > width + 3:
        return None
    extra = max(0, len(cells) - width)
    name = " ".join([label[1]] * bool(label) + cells[:extra] if label else cells[:extra])
    return Row(position, name, cells[extra:] + [""] * (width - len(cells))), end


def _spaced_grid(document: Document, header: re.Match[str]) -> Grid:
    headings = document.text[header.start() : header.start("rest")]
    columns = [Column(str(match.lastgroup), match[0]) for match in _ONE.finditer(headings)]
    columns += [Column("other", word) for word in header["rest"].split() if word != "\\"]
    rows: list[Row] = []
    end = header.end()
    for index in range(document.index_at(end) + 1, len(document.lines)):
        text, start = document.lines[index].text, document.starts[index]
        if not rows and _RULE.match(text):
            continue
        is_blank_at_end = columns[-1].heading == "VIF" and text.lstrip().startswith("Constant")
        found = _spaced_row(text + " NA" * is_blank_at_end, start, len(columns))
        if not found:
            break
        rows.append(found[0])
        end = start + min(found[1], len(text))
        if text[found[1] :].strip(" X*.\\"):
            break
    return Grid(header.start(), end, columns, rows, is_ruled=False)


def _continued(document: Document, grid: Grid) -> Grid:
    """pandas ends a header with a backslash, and prints the other columns below."""
    index = document.index_at(grid.end) + 1
    if index >= len(document.lines):
        return grid
    headings = document.lines[index].text
    header = re.compile(r"[^\n\\]*(?P<rest>\\?)\s*$", re.M).match(
        document.text, document.starts[index]
    )
    if not header or not _ONE.search(headings):
        return grid
    more = _spaced_grid(document, header)
    more = _continued(document, more) if header["rest"] else more
    rows = [a._replace(cells=a.cells + b.cells) for a, b in zip(grid.rows, more.rows, strict=False)]
    return (
        grid._replace(end=more.end, columns=grid.columns + more.columns, rows=rows)
        if rows
        else grid
    )


def spaced_grids(document: Document) -> Iterator[Grid]:
    """Printed output, where only spaces part the columns."""
    position = 0
    while header := _HEADER.search(document.text, position):
        position = header.end()
        if document.line_at(header.start()).kind != "row":
            grid = _spaced_grid(document, header)
            # A header may run over lines, or only seem to: a title can look like a heading.
            lines = range(document.index_at(header.start()), document.index_at(header.end()) + 1)
            for index in lines if lines[1:] else ():
                own = _HEADER.search(
                    document.text, document.starts[index], document.starts[index + 1] - 1
                )
                if own and not grid.rows:
                    header, grid = own, _spaced_grid(document, own)
            if grid.rows:
                grid = _continued(document, grid) if header["rest"].strip().endswith("\\") else grid
                position = grid.end
                yield grid
