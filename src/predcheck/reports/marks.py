"""Reports of `grade`: feedback, the class's mistakes, and a marked copy of the sheet."""

import csv
import io
import re
import textwrap
from collections import Counter
from collections.abc import Sequence

from ..claims import Finding
from ..mistakes import CATALOGUE
from ..printed import DIGITS
from ..readers.sheets import Sheet
from .findings import headline, tallies
from .formats import counted, one_line, printable, table, wrapped


def mistake_counts(findings: Sequence[Finding]) -> dict[str, int]:
    """Each wrong answer counts once, under its likeliest cause."""
    causes = (f.causes[0] if f.causes else "unexplained" for f in findings if f.verdict == "wrong")
    return dict(Counter(causes).most_common())


def _short(column: str | None) -> str:
    return textwrap.shorten(one_line(column or ""), 48, placeholder="...")


def as_text(findings: Sequence[Finding], verbose: bool) -> str:
    lines = [
        f"line {f.line}, {_short(f.column)}: "
        + (f"{headline(f)[:300]}\n{wrapped(f.explanation)}" if f.verdict != "blank" else "blank")
        for f in findings
        if verbose or f.verdict != "correct"
    ]
    columns = dict.fromkeys(finding.column or "" for finding in findings)
    lines += [
        "",
        table([(_short(c), tallies([f for f in findings if f.column == c])) for c in columns], 2),
    ]
    if counts := mistake_counts(findings):
        rows = [
            (n, c, CATALOGUE[c].sentence.split(". ")[0].rstrip(".") if c in CATALOGUE else "")
            for c, n in counts.items()
        ]
        lines += ["", table([("count", "mistake", ""), *rows], 3)]
    return "\n".join(
        [*lines, "", f"{counted(len(findings), 'answer')}: {tallies(findings)}."]
    ).lstrip("\n")


def _marked_rows(sheet: Sheet, marks: Sequence[Sequence[Finding]]) -> list[list[str]]:
    added = [
        f"{response.asked} {part}"
        for response in sheet.responses[0]
        for part in ("verdict", "feedback")
    ]
    rows = [*sheet.title, sheet.header + added]
    for (_, cells), findings in zip(sheet.rows, marks, strict=True):
        rows.append(cells + [text for f in findings for text in (f.verdict, f.explanation)])
    return rows


def _inert(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula. Numbers need none."""
    is_live = cell.lstrip().startswith(
        ("=", "+", "-", "@", "＝", "＋", "－", "＠")
    ) or cell.startswith(("\t", "\r"))
    return (
        f"'{cell}"
        if is_live and not re.fullmatch(rf"[-+]{DIGITS}", cell.replace(",", ".", 1))
        else cell
    )


def marked_copy(sheet: Sheet, marks: Sequence[Sequence[Finding]], suffix: str) -> bytes:
    rows = _marked_rows(sheet, marks)
    if suffix != ".xlsx":
        text = io.StringIO()
        delimiter = "\t" if suffix == ".tsv" else ";" if sheet.delimiter == ";" else ","
        # Quoted throughout, no cell is split by a spreadsheet that expects another separator.
        writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL)
        writer.writerows([_inert(cell) for cell in row] for row in rows)
        return text.getvalue().encode("utf-8-sig")
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    page = book.create_sheet("marked")
    for row in rows:
        cells = [WriteOnlyCell(page, printable(value)) for value in row]
        for cell in cells:
            cell.data_type = "s"  # Text, whatever it starts with.
        page.append(cells)
    book.save(content)
    return content.getvalue()
