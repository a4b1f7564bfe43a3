"""The shortest explanation of printed digits: some roundings, and perhaps one mistake."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from predcheck_oracle import OracleError
from predcheck_oracle.questions import Solution

from ..mistakes import Slip, slips
from ..printed import Printed, magnitude
from .givens import unrounded
from .hand import Habit, Hand, Rounding, Way
from .targets import Reading, Target

MISTAKE_COST = 1.9  # A little less than two roundings.
EXPECTED_MISTAKE_COST = 0.9  # One that the key allows, or that an earlier step already shows.
RUNNER_UP = 0.95
MIXED_DEPTH = 3  # Roundings to unlike precisions, in each of the centre and the margin.
MISTAKE_DEPTH = 3
HABIT_DEPTH = 7  # Roundings that all follow one habit.

# Among equally short explanations, the likeliest rounds the steps that people write down.
_USUALLY_WRITTEN = ("t", "se_fit", "se_pred", "fit", "s", "slope", "intercept", "mse", "x_mean")


class Explanation(NamedTuple):
    cost: float
    slip: Slip | None  # None for an honest calculation.
    hand: Hand
    ways: Sequence[Way]  # One for each part of the target.
    note: str = ""
    unrounded: Mapping[str, Fraction] = {}


class Workings:
    """All the calculations of one question, kept for the next answer to it."""

    def __init__(
        self,
        solution: Solution,
        givens: Mapping[str, Printed],
        other_points: Sequence[Fraction],
        shown: Mapping[str, Sequence[Printed]],
    ) -> None:
        self.solution, self.givens, self._other_points = solution, givens, other_points
        self._shown = shown
        self._hands: dict[tuple[Habit, Slip | None], Hand] = {}
        self._slips: dict[tuple[str, ...], list[tuple[Slip, list[Fraction], list[float]]]] = {}
        self._sorted: dict[tuple[Hand, str, int, bool], tuple[list[float], list[Way]]] = {}

    def hand(self, habit: Habit, slip: Slip | None) -> Hand:
        if (habit, slip) not in self._hands:
            self._hands[habit, slip] = (
                Hand(slip.sheet, habit, {}, self.hand(habit, None), slip.swaps)
                if slip
                else Hand(self.solution.sheet, habit, self._shown)
            )
        return self._hands[habit, slip]

    def slips(self, parts: Sequence[str]) -> list[tuple[Slip, list[Fraction], list[float]]]:
        """The mistakes that change these parts, and what they change them to."""
        if tuple(parts) not in self._slips:
            sheet, found = self.solution.sheet, []
            right = [float(sheet[part]) for part in parts]
            for slip in slips(sheet, parts, self._other_points):
                try:
                    values = [slip.sheet[part] for part in parts]
                    floats = [float(value) for value in values]
                except (OracleError, OverflowError):
                    continue
                if floats != right:
                    found.append((slip, values, floats))
            self._slips[tuple(parts)] = found
        return self._slips[tuple(parts)]

    def between(
        self, hand: Hand, step: str, cost: int, written: bool, low: float, high: float
    ) -> list[Way]:
        """The ways with `cost` roundings whose value lies in a range."""
        key = (hand, step, cost, written)
        if key not in self._sorted:
            ways = sorted(hand.ways(step, cost, written), key=lambda way: way.value)
            self._sorted[key] = [way.value for way in ways], ways
        values, ways = self._sorted[key]
        slack = 1e-13 * (abs(low) + abs(high)) if math.isfinite(high - low) else 0
        return ways[bisect_left(values, low - slack) : bisect_right(values, high + slack)]


def _oddness(ways: Sequence[Way]) -> float:
    """How unusual a choice of roundings is."""
    total = 0.0
    for way in (step for part in ways for step in part.written()):
        if isinstance(way.how, Rounding):
            total += 1 + (way.step not in _USUALLY_WRITTEN) + (way.how.row is not None) / 2
            total -= 0.5 * (way.step == "t" and way.how.place == -3) + 0.2 * way.step.startswith(
                "se_"
            )
        else:
            total += 0.1
    return total


class Search:
    """Tries explanations of one target in order of cost."""

    def __init__(self, workings: Workings, target: Target) -> None:
        self.workings, self.target = workings, target
        self.within_cap = target.is_within_cap(target.exact_parts)
        widths = [high - low for low, high in target.direct.ranges]
        self._place = magnitude(min(widths) or Fraction(1))
        # Rounding a step beyond the digits that its part shows changes nothing that is printed.
        shown_digits = [magnitude(part) - self._place + 1 for part in target.exact_parts]
        self._mixed = [Habit(range(3, min(max(d, 3), 7) + 2)) for d in shown_digits]

    def best(self, carried: Sequence[Slip], allow: frozenset[str]) -> list[Explanation]:
        """The shortest explanations, then any close runner-up with the other verdict."""
        if self.within_cap and (as_shown := self._attempt(0, None, 0)):
            return [as_shown]
        found: list[Explanation] = []
        for cost, slip, depth in sorted(self._attempts(carried, allow), key=lambda a: a[0]):
            if found and cost > found[0].cost + RUNNER_UP:
                break
            if found and cost > found[0].cost and bool(slip) == bool(found[0].slip):
                continue
            if explanation := self._attempt(cost, slip, depth):
                found.append(explanation)
        return found

    def _attempts(
        self, carried: Sequence[Slip], allow: frozenset[str]
    ) -> Iterator[tuple[float, Slip | None, int | None]]:
        """Cost, mistake and number of roundings. None stands for any number under one habit."""
        deepest = MIXED_DEPTH * len(self.target.parts)
        plans: list[tuple[float, Slip | None, Sequence[int | None]]] = []
        if self.within_cap:
            plans.append((0, None, [*range(1, deepest + 1), None]))
        else:  # Rounding too early is a fault, and so costs one more.
            plans.append((1, None, [0, 1, 2, None] if self._is_in_reach() else [0]))
        plans += [(EXPECTED_MISTAKE_COST, earlier, range(3)) for earlier in carried]
        for mistake, exact, floats in self.workings.slips(self.target.parts):
            if self._is_near(floats) and self.target.is_within_cap(exact):
                base = EXPECTED_MISTAKE_COST if mistake.cause in allow else MISTAKE_COST
                plans.append((base, mistake, [*range(MISTAKE_DEPTH + 1), None]))
        for base, slip, depths in plans:
            for depth in depths:
                if depth in (0, 1) or not self.target.by_software:
                    yield base + (deepest + 1 if depth is None else depth), slip, depth

    def _is_near(self, parts: Sequence[float]) -> bool:
        """A quick test in floats that most mistakes fail."""
        margin = parts[1] if len(parts) == 2 else float(self.target.margin or parts[0])
        slack = 0.06 * abs(margin)
        pairs = zip(self.target.weights, self.target.direct.floats, strict=True)
        return all(
            low - slack <= sum(w * p for w, p in zip(weights, parts, strict=True)) <= high + slack
            for weights, (low, high) in pairs
        )

    def _is_in_reach(self) -> bool:
        """Whether rounding could move the result so far, going by its largest single effects."""
        reach = 0.0
        for part, exact, habit in zip(
            self.target.parts, self.target.exact_parts, self._mixed, strict=True
        ):
            ways = self.workings.hand(habit, None).ways(part, 1)
            reach += 3 * max((abs(way.value - float(exact)) for way in ways), default=0)
        pairs = zip(self.target.exact, self.target.direct.floats, strict=True)
        return all(low - reach <= exact <= high + reach for exact, (low, high) in pairs)

    def _attempt(self, cost: float, slip: Slip | None, depth: int | None) -> Explanation | None:
        if depth is None:
            return self._by_habit(cost, slip)
        found = self.with_roundings(cost, slip, depth, self.target.readings)
        # Behind a printout's rounded givens stands software, not a calculation by hand.
        is_printout = "se_fit" in self.workings.givens
        if depth in (1, 2) and self.workings.givens and (is_printout or not found):
            return self._from_unrounded_givens(cost, slip, t_from_table=depth == 2) or found
        if found and depth == 1 and _oddness(found.ways) >= 2:
            # The verdict is settled, but two usual roundings are a likelier story than one odd one.
            longer = self.with_roundings(cost, slip, 2, [self.target.direct])
            return longer if longer and _oddness(longer.ways) < _oddness(found.ways) else found
        return found

    def with_roundings(
        self, cost: float, slip: Slip | None, depth: int, readings: Sequence[Reading]
    ) -> Explanation | None:
        hands = [self.workings.hand(habit, slip) for habit in self._mixed]
        most = 0 if self.target.by_software else MIXED_DEPTH
        return self._confirmed(cost, slip, hands, depth, most, readings)

    def with_coarse_rounding(self) -> Explanation | None:
        """One step cut to fewer than the three digits that are honest."""
        hands = [self.workings.hand(Habit((2,)), None)] * len(self.target.parts)
        return self._confirmed(0, None, hands, 1, 1, [self.target.direct])

    def _by_habit(self, cost: float, slip: Slip | None) -> Explanation | None:
        places = range(min(-1, self._place + 1), min(-2, self._place) - 4, -1)
        habits = [*(Habit((digits,)) for digits in range(3, 7)), *(Habit(place=p) for p in places)]
        for depth in range(3, 2 * HABIT_DEPTH):
            for habit in habits:
                hands = [self.workings.hand(habit, slip)] * len(self.target.parts)
                readings = [r for r in self.target.readings if "twice" not in r.note]
                if found := self._confirmed(cost, slip, hands, depth, HABIT_DEPTH, readings):
                    return found
        return None

    def _confirmed(
        self,
        cost: float,
        slip: Slip | None,
        hands: Sequence[Hand],
        depth: int,
        most: int,
        readings: Sequence[Reading],
    ) -> Explanation | None:
        """The likeliest way with `depth` roundings that the oracle confirms."""
        candidates = [
            (_oddness(ways) + 2.5 * reading.cost, ways, reading)
            for reading in readings
            if depth >= reading.cost
            for ways in self._hits(hands, depth - reading.cost, most, reading)
        ]
        for _, ways, reading in sorted(candidates, key=lambda candidate: candidate[0])[:20]:
            try:
                parts = [hand.replay(way) for hand, way in zip(hands, ways, strict=True)]
            except OracleError:
                continue
            if self.target.is_hit(parts, reading):
                return Explanation(cost, slip, hands[-1], ways, reading.note)
        return None

    def _hits(
        self, hands: Sequence[Hand], depth: int, most: int, reading: Reading
    ) -> Iterator[Sequence[Way]]:
        target, between = self.target, self.workings.between
        ranges = reading.floats
        # A printed step is rounded by its printing, and not once more.
        written = target.has_ends
        if len(hands) == 1:
            ways = (
                between(hands[0], target.parts[0], depth, False, *ranges[0])
                if depth <= most
                else []
            )
            yield from ([way] for way in ways[:50])
            return
        centre_range = ranges[0] if not target.has_ends else (-math.inf, math.inf)
        if target.has_ends and len(ranges) == 2:
            centre_range = (ranges[0][0] + ranges[1][0]) / 2, (ranges[0][1] + ranges[1][1]) / 2
        for centre_depth in range(max(0, depth - most), min(depth, most) + 1):
            found = 0
            for centre in between(hands[0], target.parts[0], centre_depth, written, *centre_range):
                low, high = -math.inf, math.inf
                for (on_centre, sign), ends in zip(target.weights, ranges, strict=True):
                    if sign:
                        a, b = (sign * (end - on_centre * centre.value) for end in ends)
                        slack = 1e-15 * abs(centre.value)
                        low, high = max(low, min(a, b) - slack), min(high, max(a, b) + slack)
                margins = between(
                    hands[1], target.parts[1], depth - centre_depth, written, low, high
                )
                yield from ([centre, margin] for margin in margins[:50])
                if (found := found + len(margins)) > 50:
                    break

    def _from_unrounded_givens(
        self, cost: float, slip: Slip | None, t_from_table: bool
    ) -> Explanation | None:
        hand = self.workings.hand(self._mixed[-1], slip)
        sheet = hand.sheet
        starts: list[dict[str, Fraction]] = [{}]
        if t_from_table:
            uses_t = "t" in sheet.route.sources[self.target.parts[-1]]
            starts = [{"t": hand.replay(way)} for way in hand.ways("t", 1)[:3]] if uses_t else []
        for start in starts:
            if values := unrounded(sheet.replace(start), self.workings.givens, self.target):
                return Explanation(cost, slip, hand, (), unrounded={**values, **start})
        return None
