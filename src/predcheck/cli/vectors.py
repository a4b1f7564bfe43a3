"""predcheck vectors"""

from pathlib import Path

import click

from .common import notice, show, write_whole


@click.command()
@click.argument("file")
def vectors(file: str) -> None:
    """Write the test vectors, for a port's own tests.

    Each line is a request with its expected values and bounds. A name that ends in .json gets
    one JSON list, and .csv a row for each data point. "-" is standard output.

    \b
    Example:
      predcheck vectors vectors.jsonl
      ./port < vectors.jsonl > replies.jsonl
      predcheck verify --replies replies.jsonl
    """
    from ..suite import vectors as shipped

    if file.lower().endswith((".xlsx", ".xls", ".ods", ".tsv")):
        raise click.UsageError("For a spreadsheet, end the name with .csv.")
    text = shipped.export(Path(file).suffix.lower())
    if file == "-":
        show(text.rstrip("\n"))
    else:
        write_whole(file, text.encode())
        notice(f"wrote {len(shipped.vectors())} vectors to {file}")
