"""Every value that a calculation by hand can give for a step, by its number of roundings.

The search runs in floats. A way that is found is then replayed in the oracle's arithmetic.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, islice, product
from operator import attrgetter
from typing import NamedTuple

from predcheck_oracle import OracleError, Worksheet
from predcheck_oracle.formulas import ALTERNATIVES, BACKWARD, CHAIN, SUMS, Formula

from ..printed import Printed
from .ways import Habit, Way, roundings

MAX_WAYS = 600  # For one step and one number of roundings. It bounds the time.
MAX_HITS = 24

_COUNTS = {"n", "df", "mean_of", "tails", "family"}
_NEVER_ROUNDED = {*_COUNTS, *SUMS, "at", "observed", "level", "probability", "sigma"}
_FLOAT_FUNCTIONS: dict[str, Callable[..., float]] = {"sqrt": math.sqrt, "abs": abs}
_T_FROM_TABLE = next(formula for formula in CHAIN if formula.step == "t")
_value, _depth = attrgetter("value"), attrgetter("depth")


class _Rule(NamedTuple):
    formula: Formula
    function: Callable[..., float]
    # Inputs that matter only as written down. Unrounded, they repeat another formula.
    as_written: Sequence[bool]


class _Level(NamedTuple):
    """The new values at one number of roundings."""

    computed: list[Way]
    written: list[Way]  # Rounded or shown; and the exact value.
    both: list[Way]


@cache
def _in_floats(formula: Formula) -> Callable[..., float] | None:
    return formula.bound(_FLOAT_FUNCTIONS) if formula.calls <= _FLOAT_FUNCTIONS.keys() else None


@cache
def _formulas_for(step: str, backward: bool) -> list[Formula]:
    return [f for f in (BACKWARD if backward else CHAIN + ALTERNATIVES) if f.step == step]


@cache
def _shares(total: int, parts: int) -> list[tuple[int, ...]]:
    """The ways to share roundings among inputs, the most even first."""
    splits = [split for split in product(range(total + 1), repeat=parts) if sum(split) == total]
    return sorted(splits, key=max)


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
        self.sheet, self.habit, self._right = sheet, habit, right
        self._shown, self._swaps = shown, {formula.step: formula for formula in swaps}
        self._levels: dict[str, list[_Level]] = {}
        self._seen: dict[str, tuple[set[int], set[int]]] = {}
        self._sorted: dict[tuple[str, int, bool], list[Way]] = {}
        self._spans: dict[str, tuple[float, float]] = {}
        self._rules: dict[str, list[_Rule]] = {}

    def ways(self, step: str, depth: int, written: bool = True) -> list[Way]:
        """The values that up to `depth` roundings give, in order.

        Unless `written`, the step itself is not rounded. Another row of the table is another
        value of t, though, and no rounding of it.
        """
        if (key := (step, depth, written)) not in self._sorted:
            levels = [self._level(step, each) for each in range(depth + 1)]
            ways = [way for level in levels for way in (level.both if written else level.computed)]
            if step == "t" and not written:
                ways += [way for level in levels for way in level.written if way.table_row]
            self._sorted[key] = sorted(ways, key=_value)
        return self._sorted[key]

    def between(self, step: str, depth: int, low: float, high: float, written: bool) -> list[Way]:
        """The shortest of them in a range."""
        if (owner := self._owner(step)) is not self:
            return owner.between(step, depth, low, high, written)
        if depth > 1 and not (low <= self.span(step)[1] and self.span(step)[0] <= high):
            return []
        if step.endswith("_margin") and self._rules_of(step):
            found = list(self._margins(step, depth, low, high, written))
        else:
            ways = self.ways(step, depth, written)
            slack = 1e-13 * (abs(low) + abs(high)) if math.isfinite(high - low) else 0
            first = bisect_left(ways, low - slack, key=_value)
            found = ways[first : bisect_right(ways, high + slack, first, key=_value)]
        return sorted(found, key=_depth)[:MAX_HITS]

    def span(self, step: str) -> tuple[float, float]:
        """Bounds on all of a step's values, which are far quicker to find than the values."""
        if (owner := self._owner(step)) is not self:
            return owner.span(step)
        if step not in self._spans:
            values = [way.value for way in self.ways(step, int(step == "t"))]
            for formula, function, _ in self._rules_of(step):
                for corner in product(*(set(self._reader(step).span(i)) for i in formula.inputs)):
                    try:
                        values.append(function(*corner))
                    except (ValueError, ZeroDivisionError):
                        values.append(0.0)
            size = max(map(abs, values))
            places = self.habit.places(size) if size and step not in _NEVER_ROUNDED else ()
            slack = 10.0 ** max(places) / 2 + 1e-13 * size if places else 0.0
            self._spans[step] = min(values) - slack, max(values) + slack
        return self._spans[step]

    def _margins(
        self, step: str, depth: int, low: float, high: float, written: bool
    ) -> Iterator[Way]:
        """Work back from the range to the standard error, since t multiplies the ways."""
        if written:
            yield from (way for way in self._as_shown(step) if low <= way.value <= high)
        formula = self._rules_of(step)[0].formula
        for t in filter(_value, self.ways("t", min(depth, 2))):
            ends = sorted((low / t.value, high / t.value))
            for se in self.between(formula.inputs[1], depth, ends[0], ends[1], True):
                yield Way(t.value * se.value, step, formula, (t, se), t.depth + se.depth)
        if written and depth and 0 < low < high < math.inf:
            for place in self.habit.places(high):
                unit = 10.0**place
                first, last = math.ceil(low / unit - 1e-9), math.floor(high / unit + 1e-9)
                if first <= last:
                    sources = (first - 0.5) * unit, (last + 0.5) * unit
                    for way in self.between(step, depth, *sources, False):
                        yield from roundings(way, [place])

    def replay(self, way: Way) -> Fraction:
        """The way's value in the oracle's arithmetic."""
        if self._owner(way.step) is not self:
            return self._owner(way.step).replay(way)
        if way.how is None:
            return self.sheet[way.step]
        if isinstance(way.how, Printed):
            return way.how.value
        if isinstance(way.how, Formula):
            return self.sheet.apply(way.how, *map(self._reader(way.step).replay, way.inputs))
        source = self._t_from_row(way.how.row) if way.how.row else self.replay(way.inputs[0])
        if not way.how.is_rounding_of(source):
            raise OracleError("the floats rounded the other way")
        return way.how.value

    def _owner(self, step: str) -> "Hand":
        """The right hand serves every step that the mistake does not reach."""
        is_reached = not self.sheet.route.sources[step].isdisjoint(self.sheet.set_here)
        return self if is_reached or not self._right else self._right

    def _reader(self, step: str) -> "Hand":
        return self._right if self._right and step in self._swaps else self

    def _level(self, step: str, depth: int) -> _Level:
        if step not in self._levels:
            if self._owner(step) is not self:
                return self._owner(step)._level(step, depth)
            self._levels[step], self._seen[step] = [], (set(), set())
        levels = self._levels[step]
        while len(levels) <= depth:
            computed = self._new(step, 0, self._computed(step, len(levels)))
            sources = (
                self._rounded(step, levels[-1].computed)
                if levels
                else chain(computed[:1], self._as_shown(step))
            )
            written = self._new(step, 1, sources)
            levels.append(_Level(computed, written, written + computed[not levels :]))
        return levels[depth]

    def _new(self, step: str, kind: int, ways: Iterable[Way]) -> list[Way]:
        """The ways whose values no cheaper way has given."""
        seen, new = self._seen[step][kind], []
        scale = self.habit.fineness / (abs(float(self.sheet[step])) or 1.0)
        for way in islice(ways, MAX_WAYS):
            if (key := round(way.value * scale)) not in seen:
                seen.add(key)
                new.append(way)
        return new

    def _computed(self, step: str, depth: int) -> Iterator[Way]:
        if not depth:
            yield Way(float(self.sheet[step]), step, None)
            yield from self._from_shown(step)
        level = self._reader(step)._level
        for formula, function, as_written in self._rules_of(step):
            loose = [name for name in formula.inputs if name not in _NEVER_ROUNDED]
            for split in _shares(depth, len(loose)) if loose else ():
                share = dict(zip(loose, split, strict=True))
                choices = [
                    level(name, share.get(name, 0))[1 if is_written else 2]
                    for name, is_written in zip(formula.inputs, as_written, strict=True)
                ]
                for inputs in product(*choices):
                    try:
                        value = function(*map(_value, inputs))
                    except (ValueError, ZeroDivisionError):
                        continue
                    yield Way(value, step, formula, inputs, depth)

    def _rules_of(self, step: str) -> list[_Rule]:
        """The route's formula, and the alternatives that agree with it on this worksheet."""
        if step not in self._rules:
            route = self.sheet.route.formulas
            usable = [route[step]] if step in route else []
            if step in _NEVER_ROUNDED or step in self.habit.exact_steps:
                usable = []
            elif self._right and step in self.sheet.set_here:
                usable = [self._swaps[step]] if step in self._swaps else []
            elif usable:
                earlier = {*self.sheet.given, *list(route)[: list(route).index(step)]}
                others = [f for f in _formulas_for(step, False) if f is not usable[0]]
                usable += [f for f in others if earlier.issuperset(f.inputs) and self._agrees(f)]
            self._rules[step] = [
                _Rule(formula, function, [self._repeats(name, formula) for name in formula.inputs])
                for formula in usable
                if (function := _in_floats(formula))
            ]
        return self._rules[step]

    def _repeats(self, name: str, formula: Formula) -> bool:
        earlier = self.sheet.route.sources[name] - _NEVER_ROUNDED - {name}
        is_squared_again = name in ("s", "se_fit") and formula in ALTERNATIVES
        return is_squared_again or not earlier.isdisjoint(formula.inputs)

    def _agrees(self, formula: Formula) -> bool:
        try:
            return math.isclose(self.sheet.evaluate(formula), self.sheet[formula.step])
        except OracleError:
            return False

    def _as_shown(self, step: str) -> list[Way]:
        shown = () if step in _COUNTS else self._shown.get(step, ())
        return [Way(float(number.value), step, number) for number in shown]

    def _from_shown(self, step: str) -> Iterator[Way]:
        """Ways back from steps that the answer shows, such as MSE from s."""
        for formula in _formulas_for(step, True) if self._shown else ():
            if _NEVER_ROUNDED.union(self._shown).issuperset(formula.inputs) and self._agrees(
                formula
            ):
                options = [
                    self._as_shown(i) or [Way(float(self.sheet[i]), i, None)]
                    for i in formula.inputs
                ]
                for inputs in product(*options):
                    try:
                        value = self.sheet.apply(formula, *map(self.replay, inputs))
                    except OracleError:
                        continue
                    yield Way(float(value), step, formula, inputs)

    def _rounded(self, step: str, sources: list[Way]) -> Iterator[Way]:
        if step in _NEVER_ROUNDED or ("sigma" in self.sheet and step in self.sheet.given):
            return
        for way in filter(_value, sources):
            if step != "t":
                yield from roundings(way, self.habit.places(way.value))
                continue
            yield from roundings(way, self.habit.places_of_t(way.value))
            for row in self._neighbouring_rows() if way.how is None else ():
                from_row = Way(float(self._t_from_row(row)), step, None)
                yield from roundings(from_row, self.habit.table_places, row)

    def _neighbouring_rows(self) -> list[int]:
        rows = self.habit.table_rows
        is_swapped = self._right and "t" in self.sheet.set_here
        if not rows or is_swapped or self.sheet.route.formulas.get("t") is not _T_FROM_TABLE:
            return []
        df = self.sheet["df"]
        if df in rows or not rows[0] < df < rows[-1]:
            return []
        return [max(row for row in rows if row < df), min(row for row in rows if row > df)]

    def _t_from_row(self, row: int) -> Fraction:
        return self.sheet.apply(_T_FROM_TABLE, self.sheet["probability"], Fraction(row))
