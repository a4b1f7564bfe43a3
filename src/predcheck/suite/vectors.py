"""The shipped test vectors and textbook fixtures, and files of replies to the vectors."""

import csv
import io
import json
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..claims import InputError, Problem
from ..printed import Printed
from ..readers.cells import MISSING
from ..readers.files import MEBIBYTE, read_text
from ..readers.grids import name_key, read_grid
from ..readers.keys import read_key
from .cases import REQUIRED, Case
from .port import parse_reply
from .replies import FAULT, Reply
from .subjects import Subject

FIXTURES = Path(str(files("predcheck_fixtures") / "vectors.jsonl")).parent


@cache
def vectors() -> list[dict[str, Any]]:
    """Each is a request of the protocol, with its expected values and bounds."""
    with (FIXTURES / "vectors.jsonl").open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


@cache
def vector_ids() -> dict[Case, int]:
    return {Case.from_request(vector): vector["id"] for vector in vectors()}


def textbook_problems() -> list[Problem]:
    return [p for key in sorted(FIXTURES.glob("*.predcheck.yaml")) for p in read_key(str(key))]


def export(suffix: str) -> str:
    """JSON Lines; one JSON list for ".json"; or a row for each data point for ".csv"."""
    lines = [json.dumps(vector) for vector in vectors()]
    if suffix == ".json":
        return "[\n" + ",\n".join(lines) + "\n]\n"
    if suffix != ".csv":
        return "\n".join(lines) + "\n"
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    shared = ["id", "tier", "at", "level", "mean_of"]
    writer.writerow([*shared, "x", "y"])
    for vector in vectors():
        points = zip(vector["x"], vector["y"], strict=True)
        writer.writerows([*(vector[name] for name in shared), *point] for point in points)
    return text.getvalue()


def _json_replies(path: str) -> list[tuple[int, Any]]:
    text = read_text(path, 100 * MEBIBYTE)
    if text.lstrip().startswith("["):
        return [
            (1, reply) for reply in (parse_reply(f'{{"all": {text}}}') or {}).get("all", [None])
        ]
    return [(n, parse_reply(line)) for n, line in enumerate(text.split("\n"), 1) if line.strip()]


def _table_replies(path: str) -> list[tuple[int, Any]]:
    def header_at(rows: list[tuple[int, list[str]]]) -> int | None:
        found = (
            i for i, (_, row) in enumerate(rows[:50]) if {"id", "fit"} <= set(map(name_key, row))
        )
        return next(found, None)

    def value(text: str) -> Any:
        number = Printed.read(text.strip().replace(",", "."))
        return float(number.value) if number and not number.bound else text

    rows = read_grid(path, lambda rows: header_at(rows) is not None).rows
    if (start := header_at(rows)) is None:
        raise InputError(f"no header names the columns id, {', '.join(REQUIRED)}.", path)
    names, replies = list(map(name_key, rows[start][1])), []
    for line, cells in rows[start + 1 :]:
        if "".join(cells[len(names) :]).strip():
            raise InputError("this row has more cells than the header.", path, line)
        filled = [
            (n, c) for n, c in zip(names, cells, strict=False) if c.strip().lower() not in MISSING
        ]
        try:
            replies.append((line, {name: value(cell) for name, cell in filled}))
        except (ValueError, OverflowError):
            raise InputError("a number is outside the range of float64.", path, line) from None
    return replies


class ReplyFile(Subject):
    """Replies that were written beforehand, as JSON or as a table."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        is_table = Path(path).suffix.lower() in (".csv", ".tsv", ".xlsx")
        cases: dict[float, Case] = {number: case for case, number in vector_ids().items()}
        for line, reply in _table_replies(path) if is_table else _json_replies(path):
            if not isinstance(reply, dict):
                raise InputError("this is not a JSON object. Write one reply a line.", path, line)
            number = reply.get("id")
            if not isinstance(number, int | float) or number not in cases:
                raise InputError(f"no vector has the id {str(number)[:40]}.", path, line)
            if cases[number] in self._replies:
                raise InputError(f"vector {number:g} is answered twice.", path, line)
            self._replies[cases[number]] = reply
        if not self._replies:
            raise InputError("there are no replies in it.", path)

    def reply(self, case: Case) -> Reply:
        return {FAULT: "the file has no reply to this vector."}
