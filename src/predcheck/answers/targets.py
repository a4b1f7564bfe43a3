"""What a calculation must hit to give a claim's digits, on the worksheet's own scale."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from predcheck_oracle import OracleError
from predcheck_oracle.formulas import INTERVALS
from predcheck_oracle.functions import functions
from predcheck_oracle.questions import Solution

from ..claims import Claim
from ..printed import magnitude, power_of_ten

Range = tuple[Fraction, Fraction]

MARGIN_CAP = Fraction(5, 100)
RELATIVE_CAP = Fraction(1, 100)

_ENDS = {
    end: (steps[:2], (1, sign))
    for steps in INTERVALS.values()
    for end, sign in zip(steps[2:], (-1, 1), strict=True)
}
_FAR = Fraction(10) ** 300


class Reading:
    """For each printed number, the values that would be printed so."""

    def __init__(self, ranges: Sequence[Range], note: str = "") -> None:
        self.ranges, self.note, self.cost = ranges, note, int(bool(note))
        self.floats = [(float(low), float(high)) for low, high in ranges]


class Target:
    """A claim's numbers as sums of `parts`: one step, or an interval's centre and margin.

    Both ends of an interval are made from the same two parts, so they share one calculation.
    """

    def __init__(self, claims: Sequence[Claim], solution: Solution, fit_margin: str) -> None:
        self.solution, self._fit_margin = solution, fit_margin
        self.steps = [step for claim in claims for step in claim.steps]
        self.printed = [number for claim in claims for number in claim.printed]
        self.by_software = claims[0].by_software
        self.parts: Sequence[str] = self.steps
        self.weights: Sequence[Sequence[int]] = [(1,)] if len(self.steps) == 1 else [(1, 0), (0, 1)]
        self.has_ends = self.steps[0] in _ENDS
        if self.has_ends:
            self.parts, self.weights = _ENDS[self.steps[0]][0], [_ENDS[s][1] for s in self.steps]
        self.exact_parts = [solution.sheet[part] for part in self.parts]
        self.exact = self.numbers(self.exact_parts)
        self.direct = self._reading(
            [(p.value - p.unit / 2, p.value + p.unit / 2) for p in self.printed]
        )

    def numbers(self, parts: Sequence[Fraction]) -> list[Fraction]:
        return [
            sum((w * part for w, part in zip(weights, parts, strict=True) if w), Fraction(0))
            for weights in self.weights
        ]

    def is_hit(self, parts: Sequence[Fraction], reading: Reading) -> bool:
        pairs = zip(self.numbers(parts), reading.ranges, strict=True)
        return all(low <= number <= high for number, (low, high) in pairs)

    def _reading(self, ranges: Sequence[Range], note: str = "") -> Reading:
        pairs = zip(self.steps, ranges, strict=True)
        return Reading(
            [(self._inward(s, low), self._inward(s, high)) for s, (low, high) in pairs], note
        )

    def _inward(self, step: str, value: Fraction) -> Fraction:
        transform, factor = self.solution.conversion(step)
        try:
            return functions(self.solution.sheet.digits)[transform](value / factor)
        except OracleError:
            return -_FAR

    @cached_property
    def is_converted(self) -> bool:
        return any(self.solution.is_converted(step) for step in self.steps)

    @cached_property
    def readings(self) -> list[Reading]:
        """The digits as printed, and as they would be if the result was rounded twice."""
        wider = [(p.value - p.unit * 11 / 20, p.value + p.unit * 11 / 20) for p in self.printed]
        twice = self._reading(wider, "the result is rounded twice")
        return [self.direct, twice, *self._rounded_first()]

    def _rounded_first(self) -> Iterator[Reading]:
        """Rounded before a change of scale or units, or to tens or hundreds."""
        if self.by_software or not (self.is_converted or all(p.is_whole for p in self.printed)):
            return
        leading = [magnitude(value) for value in self.exact]
        choices = {(place,) * len(leading) for place in range(min(leading) - 6, max(leading) - 1)}
        choices |= {tuple(lead - digits for lead in leading) for digits in range(2, 7)}
        for places in sorted(choices, reverse=True):
            ranges = []
            for (low, high), place in zip(self.direct.ranges, places, strict=True):
                unit = power_of_ten(place)
                first, last = math.ceil(low / unit), math.floor(high / unit)
                if first <= last and (self.is_converted or place > 0):
                    ranges.append((first * unit - unit / 2, last * unit + unit / 2))
            if len(ranges) == len(places):
                when = "before it is converted" if self.is_converted else "further"
                yield Reading(ranges, f"the result is rounded {when}")

    @property
    def truncated(self) -> Reading:
        cut = [(p.value, p.value + p.unit * (-1 if p.value < 0 else 1)) for p in self.printed]
        return self._reading([(min(ends), max(ends)) for ends in cut])

    @cached_property
    def margin(self) -> Fraction | None:
        """The margin that rounding is measured against, if this is a fit or an interval."""
        if len(self.parts) == 2:
            return self.solution.sheet[self.parts[1]]
        step = {"fit": self._fit_margin, "x_fit": "x_margin"}.get(self.steps[0])
        return self.solution.sheet.get(step) if step else None

    def is_within_cap(self, parts: Sequence[Fraction]) -> bool:
        """Whether rounding may take a calculation with these exact parts to the printed digits."""
        margin = parts[1] if len(parts) == 2 else self.margin
        gaps = [
            max(low - value, value - high, Fraction(0))
            for value, (low, high) in zip(self.numbers(parts), self.direct.ranges, strict=True)
        ]
        # In "a ± h", the two gaps add up at one end.
        gap = max(gaps) if self.has_ends else sum(gaps)
        return gap <= (MARGIN_CAP * abs(margin) if margin else RELATIVE_CAP * abs(parts[0]))
