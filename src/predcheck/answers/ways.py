"""A calculation by hand: which steps were written down, and how they were rounded."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from predcheck_oracle.formulas import Formula

from ..printed import Printed, power_of_ten

FORMED_EXACTLY = frozenset(["x_mean", "y_mean", "sxx", "sxy", "syy"])
_USUALLY_WRITTEN = {
    *("x_mean", "y_mean", "sxx", "slope", "intercept", "mse", "s", "fit", "leverage"),
    *("ci_margin", "pi_margin"),
}


class Habit(NamedTuple):
    """How steps may be rounded: to some numbers of significant digits, or to one place."""

    digits: Sequence[int] = ()
    place: int | None = None
    exact_steps: frozenset[str] = FORMED_EXACTLY  # These may be rounded, but not their inputs.
    means_first: bool = False  # The means are rounded, and all the sums are formed from them.
    table_places: Sequence[int] = (-3, -2, -4)
    table_rows: Sequence[int] = (30, 40, 50, 60, 80, 100, 120)

    def places(self, value: float) -> list[int]:
        leading = math.floor(math.log10(abs(value)))
        if self.place is None:
            return [leading - digits + 1 for digits in self.digits]
        return [self.place] if self.place <= leading - 2 else []

    def places_of_t(self, value: float) -> list[int]:
        """A habit that knows one table takes t from that alone."""
        return [*self.table_places, *(self.places(value) if self.table_rows else ())]

    @property
    def fineness(self) -> float:
        """Values that agree to this many parts count as one."""
        return 10.0 ** (max(self.digits, default=7) + 3)


class Rounding(NamedTuple):
    """A step written down as units × 10^place."""

    units: int
    place: int
    row: int | None = None  # For t from another row of the table.

    @property
    def value(self) -> Fraction:
        return self.units * power_of_ten(self.place)

    def is_rounding_of(self, exact: Fraction) -> bool:
        return 2 * abs(exact - self.value) <= power_of_ten(self.place)


class Way(NamedTuple):
    """One way to a step: exact (None), as the answer shows it, by a formula, or by rounding."""

    value: float
    step: str
    how: Printed | Formula | Rounding | None
    inputs: tuple["Way", ...] = ()
    depth: int = 0  # The roundings on the way, each counted as often as it is used.

    @property
    def table_row(self) -> int | None:
        return self.how.row if isinstance(self.how, Rounding) else None

    def written(self) -> Iterator["Way"]:
        """The steps on this way that were rounded or taken as shown, first to last."""
        for way in self.inputs:
            yield from way.written()
        if isinstance(self.how, Printed | Rounding):
            yield self


def roundings(way: Way, places: Iterable[int], row: int | None = None) -> Iterator[Way]:
    for place in places:
        unit = 10.0**place
        scaled = way.value / unit
        low, high = math.ceil(scaled - 0.5 - 1e-9), math.floor(scaled + 0.5 + 1e-9)
        for units in range(low, high + 1):  # Two of them for a tie.
            yield Way(units * unit, way.step, Rounding(units, place, row), (way,), way.depth + 1)


def rounded_steps(ways: Sequence[Way]) -> set[str]:
    return {way.step for part in ways for way in part.written() if isinstance(way.how, Rounding)}


def line_behind_sse(way: Way) -> list[Way]:
    """The rounded steps from which SSR was computed on this way."""
    if way.step == "ssr" and isinstance(way.how, Formula):
        return [step for step in way.written() if step.step in ("sxx", "sxy", "slope")]
    return [step for part in way.inputs for step in line_behind_sse(part)]


def oddness(ways: Sequence[Way]) -> float:
    """How unusual a choice of roundings is. Nobody writes one step down in two ways."""
    total, values = 0.0, dict[str, float]()
    for way in (step for part in ways for step in part.written()):
        if not isinstance(way.how, Rounding):
            total += 0.01
        elif way.step in values:
            if not math.isclose(values[way.step], way.value, rel_tol=1e-12):
                return math.inf
        else:
            values[way.step] = way.value
            total += _oddness(way.step, way.how)
    return total


def _oddness(step: str, rounding: Rounding) -> float:
    if step == "t":
        return (0.5 if rounding.place == -3 else 0.9) + (0.5 if rounding.row else 0)
    return 0.8 if step.startswith("se_") else 1 if step in _USUALLY_WRITTEN else 2
