"""The lines about one model, as one text in which a position tells its line and surroundings."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ..notation import plain
from .lines import CELL, Line

_REACH = 4000  # Characters. In a long section, what is farther away is not nearby.
_SENTENCE = 500
_CODE = re.compile(
    r"<-|^\s*(?:>|\+|>>>|\.\.\.) |^\s*[\w.]+\(|^\s*[\w.]+ = [\w.]+[(\[]|^[^a-z]*$|\w = \S+\)\s*$"
)
_STOP = re.compile(r"(?<!\bvs)(?<!\bi\.e)(?<!\be\.g)(?<!\bapprox)[.?!](?=\s+(?![a-z])|\s*$)")


def _cleaned(line: Line) -> str:
    text = re.sub(r"^\s*(?:##|#>)(?= |$)", "", line.text)
    if line.kind == "row":
        return CELL.join(plain(cell).strip() for cell in text.split(CELL))
    return text if line.kind == "code" else plain(text)


class Document:
    def __init__(self, lines: Sequence[Line], silenced: set[int]) -> None:
        self.lines = [line._replace(text=_cleaned(line)) for line in lines]
        self.text = "".join(line.text + "\n" for line in self.lines)
        self.starts = [0, *accumulate(len(line.text) + 1 for line in self.lines)]
        self._silenced = silenced
        pairs = list(zip(self.starts, self.lines, [None, *self.lines], strict=False))
        self._blocks = [
            start for start, line, last in pairs if not last or last.block != line.block
        ]
        self._sections = [0, *(start for start, line, _ in pairs if line.kind == "heading")]
        self._stops = [0, *(match.end() for match in _STOP.finditer(self.text))]
        # A sentence runs on into a displayed formula or a list, but not out of output or a heading.
        self._stops += [
            start
            for start, line, last in pairs
            if last
            and last.block != line.block
            and (
                {last.kind, line.kind} != {"prose"}
                or (
                    re.match(r"\W*[A-Z][a-z]*[ :]", line.text)
                    and not last.text.rstrip().endswith(":")
                )
                or (last.outer == line.outer)
            )
        ]
        self._stops.sort()

    def index_at(self, position: int) -> int:
        return min(bisect_right(self.starts, position), len(self.lines)) - 1

    def line_at(self, position: int) -> Line:
        return self.lines[self.index_at(position)]

    def holds_answers(self, position: int) -> bool:
        line = self.line_at(position)
        return line.kind != "code" and line.block not in self._silenced

    def _around(self, edges: Sequence[int], position: int, reach: int) -> tuple[int, int]:
        index = bisect_right(edges, position)
        end = edges[index] if index < len(edges) else len(self.text)
        return max(edges[index - 1], position - reach), min(end, position + reach)

    def sentence(self, position: int) -> tuple[int, int]:
        return self._around(self._stops, position, _SENTENCE)

    def sentence_number(self, position: int) -> int:
        return bisect_right(self._stops, position)

    def block(self, position: int) -> tuple[int, int]:
        return self._around(self._blocks, position, 2 * _SENTENCE)

    def section(self, position: int) -> tuple[int, int]:
        return self._around(self._sections, position, _REACH)

    def lead_in(self, position: int, limit: int) -> str:
        """The last sentence of prose before some output, looking past the code that made it."""
        index = self.index_at(position)
        for above in range(index - 1, max(-1, index - 40), -1):
            line, end = self.lines[above], self.starts[above + 1] - 1
            if end <= limit or line.kind == "row":
                break
            if line.kind in ("prose", "heading") and not _CODE.search(line.text):
                start = self.sentence(
                    max(self.starts[above], end - 2 - len(line.text) + len(line.text.rstrip()))
                )[0]
                return self.text[max(start, limit) : end]
        return ""

    def before(self, position: int, limit: int = 0) -> str:
        return self.text[max(limit, position - _REACH) : position]
