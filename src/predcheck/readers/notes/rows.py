"""The intervals in the rows of tables, with what headings and calls say about them."""

import re
from collections.abc import Iterator, Sequence

from ...printed import Printed
from ..notation import find_pairs, read_pair
from . import labels
from .calls import calls, minitab_points
from .document import Document
from .grids import Column, Grid, Row
from .labels import Labels
from .sightings import Sighting

_NOT_X = re.compile(
    r"(?i)^\W*$|\b(?:no|obs|row|case|id|item|part|[mnty]|se|df)\b|observ|actual|width|level|error|#"
    r"|margin|question|exercise|new"
)


def _nearby(document: Document, position: int) -> str:
    start, end = document.section(position)
    return document.text[start:end]


def _interval_columns(grid: Grid) -> list[tuple[int, int]]:
    """The columns of each interval's two ends. One column may hold both."""
    roles = [column.role for column in grid.columns]
    found = [(index, index) for index, role in enumerate(roles) if role == "interval"]
    lowers, uppers = (
        [i for i, role in enumerate(roles) if role == end] for end in ("lower", "upper")
    )
    for lower in lowers:
        kind = _of_heading(grid.columns[lower]).kinds
        partners = [
            i for i in uppers if i > lower and _of_heading(grid.columns[i]).kinds in (kind, [])
        ]
        found += [(lower, partners[0])] if partners else []
    return sorted(found)


def holds_intervals(grid: Grid) -> bool:
    return bool(_interval_columns(grid))


def _of_heading(column: Column) -> Labels:
    names = {"pi": r"obs[_ ]ci|(?<![a-z])(?:p\.?i|pred)", "ci": r"(?<![a-z])(?:c\.?i|conf)|mean"}
    kinds = [kind for kind, name in names.items() if re.search(name, column.heading, re.IGNORECASE)]
    levels = labels.levels(column.heading)
    return Labels(kinds[:1], levels, means=labels.means(column.heading), is_interval=True)


def _of_tables(document: Document, grids: Sequence[Grid], x_name: str) -> Iterator[Labels]:
    """What the calls before each table say, or else the sentence that leads to it."""
    last_end, waiting = 0, list[Labels]()
    for index, grid in enumerate(grids):
        before = document.before(grid.start, last_end)
        asked = calls(before)
        # Several calls in one chunk print their tables one after another.
        run = 1
        while index + run < len(grids) and not re.search(
            r"\w", document.text[grids[index + run - 1].end : grids[index + run].start]
        ):
            run += 1
        lead = document.lead_in(grid.start, last_end)
        if asked:
            announced = labels.of_lead_in(lead)
            waiting = _as_announced(asked if len(asked) == run else [_either(asked)], announced)
        if waiting:
            yield waiting.pop(0)
        else:
            said = Labels() if any(find_pairs(lead)) else labels.of_words(lead, x_name)
            points = minitab_points(before, document.text[grid.end : grid.end + 2000])
            yield (said if said.is_interval else Labels())._replace(points=points, hints=())
        last_end = grid.end


def _as_announced(calls: Sequence[Labels], announced: Labels) -> list[Labels]:
    """Where the prose names what none of the calls asks for, it is the label that readers see."""
    asked = _either(calls)
    kinds = announced.kinds if asked.kinds and set(asked.kinds).isdisjoint(announced.kinds) else ()
    levels = announced.levels if set(asked.levels).isdisjoint(announced.levels) else ()
    return [Labels(kinds, levels).otherwise(call) for call in calls]


def _either(calls: Sequence[Labels]) -> Labels:
    """Of several calls, any may have made the table."""
    if len(calls) == 1:
        return calls[0]
    kinds = [kind for call in calls for kind in call.kinds]
    levels = [level for call in calls for level in call.levels]
    return Labels(kinds, levels if all(call.levels for call in calls) else (), is_interval=True)


def _of_row(grid: Grid, row: Row, x_name: str) -> Labels:
    """A row's other cells may give its point, its level or its kind."""
    others = [
        (c.heading, cell)
        for c, cell in zip(grid.columns, row.cells, strict=True)
        if c.role == "other"
    ]
    said = labels.of_words("; ".join(f"{heading} = {cell}" for heading, cell in others), x_name)
    label = "" if re.fullmatch(r"[\d.]+%", row.label) else row.label  # R's name for a quantile.
    words = " ".join(cell for _, cell in others) + f" {label}"
    # A lone column of other numbers gives the point, whatever its heading calls x.
    numbers = [(h, Printed.read(cell)) for h, cell in others if re.fullmatch(labels.SHORT, cell)]
    is_point = len(numbers) == 1 and grid.is_ruled and not _NOT_X.search(numbers[0][0])
    named = [k for k, word in (("pi", "predict"), ("ci", "confiden")) if word in words.lower()]
    return Labels(
        labels.kinds(words) or named,
        labels.levels(words) or said.levels,
        said.points,
        labels.means(words) or said.means,
        hints=[number.value for _, number in numbers if number and is_point],
    )


def in_tables(document: Document, grids: Sequence[Grid], x_name: str) -> Iterator[Sighting]:
    for grid, of_table in zip(grids, _of_tables(document, grids, x_name), strict=True):
        nearby, columns = _nearby(document, grid.start), _interval_columns(grid)
        is_software = not grid.is_ruled or any("_ci_" in column.heading for column in grid.columns)
        for number, row in enumerate(grid.rows):
            if not document.holds_answers(row.position):
                continue
            listed = (
                of_table.points[number : number + 1]
                if len(of_table.points) == len(grid.rows)
                else ()
            )
            beside = {
                column.role.replace("estimate", "fit"): printed
                for column, cell in zip(grid.columns, row.cells, strict=True)
                if column.role in ("fit", "se_fit", "estimate") and (printed := Printed.read(cell))
            }
            of_row = _of_row(grid, row, x_name)
            for lower, upper in columns:
                text = (
                    row.cells[lower]
                    if lower == upper
                    else f"({row.cells[lower]}; {row.cells[upper]})"
                )
                pair = read_pair(text)
                if pair and pair.first and pair.second:
                    heading = _of_heading(grid.columns[lower])
                    said = (
                        of_row.otherwise(heading)
                        if len(columns) == 1
                        else heading.otherwise(of_row)
                    )
                    said = said.otherwise(of_table._replace(points=listed))
                    text = f"{row.label} {' '.join(row.cells)} {nearby}"
                    yield Sighting(row.position, pair, said, text, beside, is_software)
