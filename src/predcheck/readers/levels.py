"""A confidence level, as a user types it."""

from fractions import Fraction

from ..claims import InputError
from ..printed import Printed, brief


def read_level(text: str) -> Fraction:
    """0.95, 95% or 95."""
    number = Printed.read(text.strip(), "the level")
    if number is None or number.bound:
        raise InputError(f"the level is {text[:40]!r}. Write it as 0.95, 95% or 95.")
    level = number.value
    if not text.strip().endswith("%"):
        if 0 < level < Fraction(1, 2) or 1 <= level <= 50:
            alpha = level if level < 1 else level / 100
            raise InputError(
                f"the level {text} looks like alpha. Write {brief(100 - 100 * alpha)}% for that "
                f"alpha, or {brief(100 * alpha)}% if you do mean that level."
            )
        level = level / 100 if level > 1 else level
    if not 0 < level < 1:
        raise InputError(f"the level is {text}, but must lie between 0% and 100%.")
    return level
