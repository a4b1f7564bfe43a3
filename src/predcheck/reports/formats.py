"""What all reports share. Users' text stays text in each format."""

import json
import re
import textwrap
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

WIDTH = 100
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Outcome(NamedTuple):
    """One test, for JUnit and GitHub."""

    group: str
    name: str
    status: str  # passed, failure, error or skipped
    message: str = ""
    file: str | None = None
    line: int | None = None


def printable(text: str) -> str:
    """Without the characters that steer a terminal, or that XML forbids."""
    return _CONTROL.sub("?", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def wrapped(text: str, indent: int = 2) -> str:
    prefix = " " * indent
    options = {"initial_indent": prefix, "subsequent_indent": prefix}
    return "\n".join(
        textwrap.fill(line, WIDTH, break_on_hyphens=False, break_long_words=False, **options)  # type: ignore[arg-type]
        for line in printable(text).splitlines()
    )


def table(rows: Sequence[Sequence[object]], left: int = 1) -> str:
    """Aligned columns. The first `left` are words, and the rest numbers."""
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            c.ljust(w) if i < left else c.rjust(w)
            for i, (c, w) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    )


def json_number(value: Fraction | None) -> float | None:
    """None for a value that is undefined or outside float64's range."""
    try:
        number = None if value is None else float(value)
    except OverflowError:
        return None
    return None if value and not number else number


def as_json(**fields: Any) -> str:
    """A line for each field, or for each item of a list of objects."""

    def dump(value: Any) -> str:
        if value and isinstance(value, list) and isinstance(value[0], dict):
            return "[\n    " + ",\n    ".join(map(encode, value)) + "\n  ]"
        return encode(value)

    encode = json.JSONEncoder(default=json_number, allow_nan=False).encode
    lines = (f'  "{name}": {dump(value)}' for name, value in {"format": 1, **fields}.items())
    return "{\n" + ",\n".join(lines) + "\n}"


def as_junit(suite: str, outcomes: Sequence[Outcome]) -> str:
    from xml.etree import ElementTree

    statuses = [outcome.status for outcome in outcomes]
    counts = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    totals = {"tests": str(len(outcomes)), **{k: str(statuses.count(v)) for k, v in counts.items()}}
    root = ElementTree.Element("testsuites", totals)
    parent = ElementTree.SubElement(root, "testsuite", {"name": suite, **totals})
    for outcome in outcomes:
        fields = {
            "classname": outcome.group,
            "name": outcome.name,
            "file": outcome.file,
            "line": outcome.line,
        }
        case = ElementTree.SubElement(
            parent, "testcase", {k: one_line(str(v)) for k, v in fields.items() if v}
        )
        if outcome.status != "passed":
            detail = ElementTree.SubElement(
                case, outcome.status, message=one_line(outcome.message)[:500]
            )
            detail.text = printable(outcome.message)
    ElementTree.indent(root)
    return str(ElementTree.tostring(root, encoding="us-ascii"), "ascii")


def as_annotations(outcomes: Iterable[Outcome], summary: str) -> str:
    """GitHub's workflow commands, for all that did not pass or has something to say."""

    def escaped(text: str, special: str = "%\r\n") -> str:
        return re.sub(f"[{special}]", lambda match: f"%{ord(match[0]):02X}", printable(text))

    levels = {"failure": "error", "error": "error", "skipped": "warning", "passed": "notice"}
    lines = []
    for outcome in outcomes:
        if outcome.message:
            fields = {
                "file": outcome.file,
                "line": outcome.line,
                "title": f"predcheck: {outcome.name}",
            }
            named = ",".join(
                f"{k}={escaped(str(v), '%:,' + chr(10))}" for k, v in fields.items() if v
            )
            lines.append(f"::{levels[outcome.status]} {named}::{escaped(outcome.message)}")
    return "\n".join([*lines, summary])
