"""Bytes and text from a user's file, within the limit of size."""

import sys
from pathlib import Path

import webencodings

from ..claims import InputError

MEBIBYTE = 2**20


def read_bytes(path: str, limit: int) -> bytes:
    """The file, or standard input for "-"."""
    if path == "-" and not sys.stdin:
        raise InputError("standard input is closed.")
    try:
        with sys.stdin.buffer if path == "-" else Path(path).open("rb") as stream:
            content = stream.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read it: {cause}", path) from None
    if len(content) > limit:
        raise InputError(f"the file is past the limit of {limit // MEBIBYTE} MiB", path)
    return content


def decode(content: bytes, path: str, errors: str = "strict") -> str:
    """UTF-8, or what a byte-order mark says, with every line end as a newline."""
    try:
        text: str = webencodings.decode(content, "utf-8", errors)[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text. Save the file as UTF-8.", path, line) from None
    if "\0" in text:
        raise InputError("this is not a text file. Save it as UTF-8 text.", path)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str, limit: int) -> str:
    return decode(read_bytes(path, limit), path)
