"""Every value that a calculation by hand can give for a step, by its number of roundings.

The search runs in floats. A way that is found is then replayed in the oracle's arithmetic.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, islice, product
from typing import NamedTuple

from predcheck_oracle import OracleError, Worksheet
from predcheck_oracle.formulas import ALTERNATIVES, BACKWARD, CHAIN, SUMS, Formula, formulas

from ..printed import Printed, power_of_ten

TABLE_ROWS = (30, 40, 50, 60, 80, 100, 120)
TABLE_PLACES = (-3, -2, -4)
MAX_WAYS = 1500  # For one step and one number of roundings. It bounds the time.

_COUNTS = {"n", "df", "mean_of", "tails", "family"}
_NEVER_ROUNDED = {*_COUNTS, *SUMS, "at", "observed", "level", "probability", "sigma"}
_FLOAT_FUNCTIONS: dict[str, Callable[..., float]] = {"sqrt": math.sqrt, "abs": abs}
_T_FROM_ROW = formulas("t = t_quantile(probability, df)")[0]


class Rounding(NamedTuple):
    """A step written down as units × 10^place."""

    units: int
    place: int
    row: int | None = None  # For t from another row of the table.

    @property
    def value(self) -> Fraction:
        return self.units * power_of_ten(self.place)


class Way(NamedTuple):
    """One way to a step: exact (None), as the answer shows it, by a formula, or by rounding."""

    value: float
    step: str
    how: Printed | Formula | Rounding | None
    inputs: tuple["Way", ...] = ()

    def written(self) -> Iterator["Way"]:
        """The steps on this way that were rounded or taken as shown, first to last."""
        for way in self.inputs:
            yield from way.written()
        if isinstance(self.how, Printed | Rounding):
            yield self


class Habit(NamedTuple):
    """How steps may be rounded: to some numbers of significant digits, or to one place."""

    digits: Sequence[int] = ()
    place: int | None = None
    table_places: Sequence[int] = TABLE_PLACES
    table_rows: Sequence[int] = TABLE_ROWS
    exact_steps: frozenset[str] = frozenset()

    def places(self, value: float) -> list[int]:
        leading = math.floor(math.log10(abs(value)))
        if self.place is None:
            return [leading - digits + 1 for digits in self.digits]
        return [self.place] if self.place <= leading - 2 else []


@cache
def _in_floats(formula: Formula) -> Callable[..., float] | None:
    return None if "quantile" in formula.expression else formula.bound(_FLOAT_FUNCTIONS)


@cache
def _formulas_for(step: str, backward: bool) -> list[Formula]:
    return [f for f in (BACKWARD if backward else CHAIN + ALTERNATIVES) if f.step == step]


@cache
def _shares(total: int, parts: int) -> list[tuple[int, ...]]:
    return [split for split in product(range(total + 1), repeat=parts) if sum(split) == total]


def _roundings(way: Way, places: Iterable[int], row: int | None = None) -> Iterator[Way]:
    for place in places:
        unit = 10.0**place
        scaled = way.value / unit
        low, high = math.ceil(scaled - 0.5 - 1e-9), math.floor(scaled + 0.5 + 1e-9)
        for units in range(low, high + 1):  # Two of them for a tie.
            yield Way(units * unit, way.step, Rounding(units, place, row), (way,))


class Hand:
    """The ways to the steps of one worksheet, under one habit of rounding.

    For a worksheet with a mistake, `right` is the hand of the right one, and `swaps` the mistake.
    """

    def __init__(
        self,
        sheet: Worksheet,
        habit: Habit,
        shown: Mapping[str, Sequence[Printed]] = {},
        right: "Hand | None" = None,
        swaps: Sequence[Formula] = (),
    ) -> None:
        self.sheet, self.habit, self.right = sheet, habit, right
        self._shown, self._swaps = shown, {formula.step: formula for formula in swaps}
        self._levels: dict[str, list[tuple[list[Way], list[Way]]]] = {}
        self._seen: dict[tuple[str, bool], set[int]] = {}
        self._usable: dict[str, list[tuple[Formula, Callable[..., float]]]] = {}
        self._fineness = 10.0 ** (max(habit.digits, default=7) + 2)

    def ways(self, step: str, cost: int, written: bool = True) -> list[Way]:
        """The new values that `cost` roundings give. Unless `written`, not of the step itself."""
        if self.right and not self._is_affected(step):
            return self.right.ways(step, cost, written)
        levels = self._levels.setdefault(step, [])
        while len(levels) <= cost:
            computed = self._new(step, False, self._computed(step, len(levels)))
            last = self._written(step, levels[-1][0] if levels else None)
            ordered = chain(last, computed) if levels else chain(computed[:1], last, computed)
            levels.append((computed, self._new(step, True, ordered)))
        return levels[cost][written]

    def replay(self, way: Way) -> Fraction:
        """The way's value in the oracle's arithmetic."""
        if self.right and not self._is_affected(way.step):
            return self.right.replay(way)
        if way.how is None:
            return self.sheet[way.step]
        if isinstance(way.how, Printed):
            return way.how.value
        if isinstance(way.how, Formula):
            hand = self.right if self.right and way.step in self._swaps else self
            return self.sheet.apply(way.how, *map(hand.replay, way.inputs))
        source = self._t_from_row(way.how.row) if way.how.row else self.replay(way.inputs[0])
        if 2 * abs(source - way.how.value) > power_of_ten(way.how.place):
            raise OracleError("the floats rounded the other way")
        return way.how.value

    def _is_affected(self, step: str) -> bool:
        return not self.sheet.route.sources[step].isdisjoint(self.sheet.set_here)

    def _new(self, step: str, written: bool, ways: Iterable[Way]) -> list[Way]:
        seen = self._seen.setdefault((step, written), set())
        scale = self._fineness / (abs(float(self.sheet[step])) or 1.0)
        new = []
        for way in islice(ways, 4 * MAX_WAYS):
            if (key := round(way.value * scale)) not in seen:
                seen.add(key)
                new.append(way)
        return new[:MAX_WAYS]

    def _computed(self, step: str, cost: int) -> Iterator[Way]:
        if not cost:
            yield Way(float(self.sheet[step]), step, None)
            yield from self._from_shown(step)
        source = self.right if self.right and step in self._swaps else self
        for formula, function in self._formulas(step):
            for split in _shares(cost, len(formula.inputs)):
                for inputs in product(*map(source.ways, formula.inputs, split)):
                    try:
                        value = function(*[way.value for way in inputs])
                    except (ValueError, ZeroDivisionError):
                        continue
                    yield Way(value, step, formula, inputs)

    def _formulas(self, step: str) -> list[tuple[Formula, Callable[..., float]]]:
        """The route's formula, and the alternatives that agree with it on this worksheet."""
        if step not in self._usable:
            route = self.sheet.route.formulas
            usable = [route[step]] if step in route else []
            if step in _NEVER_ROUNDED or step in self.habit.exact_steps:
                usable = []
            elif self.right and step in self.sheet.set_here:
                usable = [self._swaps[step]] if step in self._swaps else []
            elif usable:
                earlier = {*self.sheet.given, *list(route)[: list(route).index(step)]}
                others = [f for f in _formulas_for(step, False) if f is not usable[0]]
                usable += [f for f in others if earlier.issuperset(f.inputs) and self._agrees(f)]
            self._usable[step] = [(f, call) for f in usable if (call := _in_floats(f))]
        return self._usable[step]

    def _agrees(self, formula: Formula) -> bool:
        try:
            return math.isclose(self.sheet.evaluate(formula), self.sheet[formula.step])
        except OracleError:
            return False

    def _from_shown(self, step: str) -> Iterator[Way]:
        """Ways back from steps that the answer shows, such as MSE from s."""
        for formula in _formulas_for(step, True) if self._shown else ():
            free = _NEVER_ROUNDED.union(self._shown)
            if free.issuperset(formula.inputs) and self._agrees(formula):
                options = [
                    [
                        Way(float(p.value), name, p)
                        for p in self._shown.get(name, ())
                        if name not in _COUNTS
                    ]
                    or [Way(float(self.sheet[name]), name, None)]
                    for name in formula.inputs
                ]
                for inputs in product(*options):
                    try:
                        value = self.sheet.apply(formula, *map(self.replay, inputs))
                    except OracleError:
                        continue
                    yield Way(float(value), step, formula, inputs)

    def _written(self, step: str, sources: list[Way] | None) -> Iterator[Way]:
        """The step as the answer shows it, which is free, or `sources` rounded."""
        if sources is None:
            yield from (Way(float(p.value), step, p) for p in self._shown.get(step, ()))
            return
        is_known = "sigma" in self.sheet and step in self.sheet.given
        if step in _NEVER_ROUNDED or is_known:
            return
        for way in sources:
            if step == "t":
                yield from _roundings(way, self.habit.table_places)
            if way.value and (step != "t" or self.habit.table_rows):
                yield from _roundings(way, self.habit.places(way.value))
            if step == "t" and way.how is None:
                for row in self._neighbouring_rows():
                    from_row = Way(float(self._t_from_row(row)), step, None)
                    yield from _roundings(from_row, self.habit.table_places, row)

    def _neighbouring_rows(self) -> list[int]:
        usual = repr(self.sheet.route.formulas.get("t")) == repr(_T_FROM_ROW)
        rows = self.habit.table_rows
        if not usual or not rows or (self.right and "t" in self.sheet.set_here):
            return []
        df = self.sheet["df"]
        if df in rows or not rows[0] < df < rows[-1]:
            return []
        return [max(row for row in rows if row < df), min(row for row in rows if row > df)]

    def _t_from_row(self, row: int) -> Fraction:
        return self.sheet.apply(_T_FROM_ROW, self.sheet["probability"], Fraction(row))
