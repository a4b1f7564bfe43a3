"""The x and y columns of a data table, with every digit as it was typed."""

import re
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from predcheck_oracle import OracleError
from predcheck_oracle.exact import Data, exact

from ..claims import InputError, suggestion
from ..printed import DIGITS, MINUS_SIGNS
from .grids import Grid, Row, name_key, read_grid

MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "null"}
_PLAIN = re.compile(rf"[-+]?{DIGITS}")
_NUMERIC = re.compile(
    r"\s*[-+−–]?(?:[0-9][0-9.,'’\u00a0\u202f]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?\s*"
)
_TWO_WAYS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_WITH_MARK = {
    mark: re.compile(
        rf"[-+]?(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{group}'’ \u00a0\u202f][0-9]{{3}})+)"
        rf"(?:[{mark}][0-9]*)?(?:[eE][-+]?[0-9]+)?"
    )
    for mark, group in (".,", ",.")
}
_TOTALS = re.compile(
    r"(?:(?:grand|sub|column)[ -]?)?(?:totals?|sums?|means?|averages?|avg|median|sd|[σ∑])\W*",
    re.IGNORECASE,
)


class Table(NamedTuple):
    data: Data
    x_name: str
    y_name: str
    notices: list[str]


def _numbers_in(cells: list[str]) -> int:
    return sum(1 for cell in cells if _NUMERIC.fullmatch(cell))


def _find(header: list[str], name: str) -> list[int]:
    typed = [index for index, cell in enumerate(header) if cell.strip() == name.strip()]
    return typed or [i for i, cell in enumerate(header) if name_key(cell) == name_key(name)]


def _score(rows: list[Row], names: Sequence[str]) -> float:
    """High where the named columns are found, and numbers stand alone in their cells."""
    named = any(all(_find(cells, name) for name in names) for _, cells in rows[:30] if cells[1:])
    cells = [cell for _, row in rows for cell in row]
    mixed = sum(1 for cell in cells if re.search(r"\d", cell)) - _numbers_in(cells)
    widths = [len(row) for _, row in rows if _numbers_in(row) >= 2]
    regular = max(map(widths.count, set(widths)), default=0)
    return 1e6 * (named and bool(widths)) + 1e3 * regular - mixed


class _Reader:
    def __init__(self, path: str, grid: Grid, names: Sequence[str]) -> None:
        self.path, self.grid = path, grid
        self.header_line, self.header, self.rows = self._split(grid.rows, names)
        self._align()

    def refuse(self, cause: str, line: int | None = None) -> NoReturn:
        raise InputError(cause, self.path, line or self.header_line or None)

    def _split(self, rows: list[Row], names: Sequence[str]) -> tuple[int, list[str], list[Row]]:
        """The header is the row with the names, or the last row of words above the numbers."""
        top = rows[:200]
        named = [i for i, (_, row) in enumerate(top) if names and all(_find(row, n) for n in names)]
        named = [index for index in named if _numbers_in(top[index][1]) < 2 or names[0][1:]]
        first = next((i for i, (_, row) in enumerate(top) if _numbers_in(row) >= 2), None)
        if first is None and not named:
            raise InputError("no row holds two numbers. Is this a table of x and y?", self.path)
        worded = [
            index
            for index, (_, row) in enumerate(top[:first])
            if not _numbers_in(row) and sum(c.strip().lower() not in MISSING for c in row) >= 2
        ]
        if named or worded:
            index = named[0] if named else worded[-1]
            return rows[index][0], [cell.strip() for cell in rows[index][1]], rows[index + 1 :]
        start = next(i for i, (_, row) in enumerate(rows) if _numbers_in(row))
        return 0, [f"column {i + 1}" for i in range(len(rows[first or 0][1]))], rows[start:]

    def _align(self) -> None:
        """Give every row the header's width, or refuse it."""
        while self.header and not self.header[-1]:
            self.header.pop()
        if self._has_row_names():
            self.header.insert(0, "")
        width = len(self.header)
        for line, cells in self.rows:
            if len(cells) == width:
                continue
            if "".join(cells[width:]).strip():
                self.refuse(
                    f"this row has {len(cells)} cells and the header {width}. Quote any cell "
                    "that holds the separator, such as a number with a decimal comma.",
                    line,
                )
            if len(cells) < width and self.grid.delimiter.startswith(" "):
                self.refuse("this row is short of a cell. Write NA for a missing value.", line)
            cells.extend([""] * (width - len(cells)))

    def _has_row_names(self) -> bool:
        """R leaves its row names out of the header. A decimal comma can look the same."""
        width = len(self.header) + 1
        if not self.rows or any(len(c) != width or not c[-1].strip() for _, c in self.rows):
            return False
        if len({cells[0] for _, cells in self.rows}) < len(self.rows):
            return False
        line, (name, *_) = self.rows[0]
        if self.grid.delimiter != "," or not _NUMERIC.fullmatch(name):
            return True
        return self.grid.text.split("\n", line)[line - 1].startswith('"')

    def choose(self, x: str | None, y: str | None) -> tuple[int, int]:
        chosen = [None if name is None else self._column(name) for name in (x, y)]
        if None in chosen:
            free = [i for i, name in enumerate(self.header) if name and self._is_numeric(i)]
            free = [index for index in free if index not in chosen]
            if len(free) != chosen.count(None):
                listed = ", ".join(self.header[i][:40] for i in free[:30]) or "none"
                self.refuse(f"say which columns are x and y. Those with numbers are: {listed}.")
            if len(free) == 2 and [name_key(self.header[i]) for i in free] == ["y", "x"]:
                free.reverse()
            chosen = [free.pop(0) if index is None else index for index in chosen]
        x_index, y_index = (index or 0 for index in chosen)
        if x_index == y_index:
            self.refuse(f"x and y are the same column, {self.header[x_index]}.")
        return x_index, y_index

    def _is_numeric(self, index: int) -> bool:
        cells = [row[index] for _, row in self.rows[:200]]
        filled = [cell for cell in cells if cell.strip().lower() not in MISSING]
        return 2 * _numbers_in(filled) > len(filled)

    def _column(self, name: str) -> int:
        found = _find(self.header, name)
        if len(found) > 1:
            self.refuse(f"{len(found)} columns are called {name}. Rename all but one.")
        if not found and name.isdecimal() and len(name) < 6 and 0 < int(name) <= len(self.header):
            return int(name) - 1
        if not found and all(_find(self.header, part) for part in re.split(r"[,+]", name)):
            self.refuse("several predictors are not supported: x is one column.")
        if not found:
            choices = [cell[:40] for cell in self.header if cell]
            self.refuse(f"there is no column {name!r}. {suggestion(name, choices)}")
        return found[0]

    def refuse_totals(self, used: tuple[int, int]) -> None:
        for index in set(range(len(self.header))).difference(used):
            labels = {cells[index] for _, cells in self.rows}
            totals = {label for label in labels if _TOTALS.fullmatch(label.strip())}
            # SD among the codes of the states is no summary; below the data, it is.
            for position, (line, cells) in enumerate(self.rows if totals else []):
                if cells[index] in totals and (len(cells[index]) > 2 or self._is_last(position)):
                    self.refuse(
                        f"the row {cells[index]!r} is a summary, not data. Remove it.", line
                    )

    def _is_last(self, position: int) -> bool:
        return position == len(self.rows) - 1

    def numbers(self, columns: tuple[int, int]) -> list[list[str | None]]:
        """Both columns in plain notation, with None where a value is missing."""
        texts: list[list[str | None]] = [[cells[i] for _, cells in self.rows] for i in columns]
        odd = [
            (column, row, text.strip().translate(MINUS_SIGNS))
            for column, cells in enumerate(texts)
            for row, text in enumerate(cells)
            if text is not None and not _PLAIN.fullmatch(text)
        ]
        marks = {
            _marks(text)
            for *_, text in odd
            if "," in text and not _TWO_WAYS.fullmatch(text)  # Only these settle the notation.
        }
        if "," in marks:  # Then 1.234 may be a thousand, too.
            odd += [
                (column, row, text)
                for column, cells in enumerate(texts)
                for row, text in enumerate(cells)
                if text and "." in text and _TWO_WAYS.fullmatch(text)
            ]
        grouped = any("." in text and "," in text for *_, text in odd)
        for column, row, text in odd:
            name, line = self.header[columns[column]], self.rows[row][0]
            mark = _marks(text)
            if _TWO_WAYS.fullmatch(text) and ("," in text or "," in marks):
                settled = marks in ({"."}, {","}) and ("," in text or grouped)
                if not settled or (
                    "," in marks and not grouped and self._has_points(texts[column])
                ):
                    self.refuse(
                        f"{name} is {text}, which could be a thousand or so or a decimal. "
                        "Write it with a decimal point and no separator of thousands.",
                        line,
                    )
                (mark,) = marks
            if text.lower() in MISSING:
                texts[column][row] = None
            elif mark and re.search(r"\d", text):
                digits = re.sub(rf"[^-+0-9eE{mark}]", "", text)
                texts[column][row] = digits.replace(",", ".")
            else:
                self.refuse(f"{name} is {text[:40]!r}, which is not a number.", line)
        return texts

    @staticmethod
    def _has_points(column: list[str | None]) -> bool:
        return any("." in text for text in column if text)


def _marks(text: str) -> str:
    """The decimal mark with which the text is a number, or nothing."""
    return next((mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(text)), "")


def read_table(path: str, x: str | None = None, y: str | None = None) -> Table:
    """Read two columns. Rows with a missing x or y are left out, and the notices say which."""
    names = [name for name in (x, y) if name is not None]
    # A label in another encoding is harmless here, and a spoilt number is refused below.
    grid = read_grid(path, lambda rows: _score(rows, names), errors="replace")
    reader = _Reader(path, grid, names)
    columns = reader.choose(x, y)
    reader.refuse_totals(columns)
    xs, ys = reader.numbers(columns)
    x_name, y_name = (reader.header[index] for index in columns)
    notices = [grid.notice] if grid.notice else []
    if len(names) < 2:
        notices.append(f"x is {x_name} and y is {y_name}")
    for (line, cells), (next_line, _) in zip(reader.rows, reader.rows[1:], strict=False):
        if next_line > line + 1 and any(re.search(r"\n.*\d[,;\t]\s*[-\d]", cell) for cell in cells):
            reader.refuse("a quote opens here and takes in the rows below. Close it.", line)
    lines = [row[0] for row in reader.rows]
    if None in xs or None in ys:
        left_out = [line for line, a, b in zip(lines, xs, ys, strict=True) if not (a and b)]
        listed = ", ".join(map(str, left_out[:50])) + (", ..." if left_out[50:] else "")
        many = "s" * (len(left_out) > 1)
        notices.append(f"left out {len(left_out)} row{many} with no x or y: line{many} {listed}")
        kept = [row for row in zip(lines, xs, ys, strict=True) if row[1] and row[2]]
        lines, xs, ys = ([row[part] for row in kept] for part in range(3))  # type: ignore[misc]
    try:
        data = Data(xs, ys)  # type: ignore[arg-type]
    except OracleError as error:
        position = re.match(r"([xy])\[(\d+)\]", str(error))
        cause = re.sub(r"^([xy])\[\d+\]", r"\1", str(error))
        raise InputError(cause, path, lines[int(position[2])] if position else None) from None
    last_x, last_y = exact(xs[-1]), exact(ys[-1])
    if (
        data.n > 3
        and last_x
        and (2 * last_x, 2 * last_y) == (data.sums["sum_x"], data.sums["sum_y"])
    ):
        reader.refuse(
            "this row holds the totals of the rows above. Remove it or, if it is data, move it up.",
            lines[-1],
        )
    return Table(data, x_name, y_name, [f"{path}: {notice}" for notice in notices])
