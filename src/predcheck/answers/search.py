"""The shortest explanation of printed digits: some roundings, and perhaps one mistake."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from operator import mul
from typing import NamedTuple

from predcheck_oracle import OracleError
from predcheck_oracle.questions import Solution

from ..mistakes import Slip, slips
from ..printed import Printed, magnitude
from .givens import unrounded
from .hand import Hand
from .targets import Reading, Target
from .ways import Habit, Way, oddness

MISTAKE_COST = 1.9  # A little less than two roundings.
ALLOWED_COST = 0.9  # For a mistake that the key allows.
RUNNER_UP = 0.95
SHORT = 2  # Up to this many roundings may be of any steps, to any digits.
LONGEST = 14
_MAX_CENTRES = 40

# Longer calculations keep to one precision, or else do not round on the way to SSE. With both
# free, the cancellation in Syy - SSR could produce nearly any number.
_SUMS = frozenset(["sxx", "sxy", "syy"])
_SUMS_AND_SSE = _SUMS | {"sse"}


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


class Search:
    """Tries explanations of one target in order of cost."""

    def __init__(self, workings: Workings, target: Target) -> None:
        self.workings, self.target = workings, target
        self.within_cap = target.is_within_cap(target.exact_parts)
        place = magnitude(min(high - low for low, high in target.direct.ranges) or Fraction(1))
        # Rounding a step beyond the digits that its part shows changes nothing that is printed.
        digits = [
            range(3, min(max(magnitude(p) - place + 1, 3), 7) + 2) for p in target.exact_parts
        ]
        self._mixed = [Habit(each, depth=SHORT, exact_steps=_SUMS) for each in digits]
        uniform = [Habit((count,)) for count in range(3, 7)]
        uniform += [Habit(place=p) for p in range(min(-1, place + 1), min(-2, place) - 4, -1)]
        self._long = [[Habit(each, depth=4, exact_steps=_SUMS_AND_SSE) for each in digits]]
        self._long += [[habit] * len(digits) for habit in uniform]

    def best(
        self, carried: Sequence[Slip], allow: frozenset[str], limit: float
    ) -> list[Explanation]:
        """The shortest explanations under a limit, then a close runner-up of the other kind."""
        if self.within_cap and (as_shown := self._attempt(0, None, 0)):
            return [as_shown]
        found: list[Explanation] = []
        for cost, slip, depth in sorted(self._attempts(carried, allow), key=lambda a: a[0]):
            if cost > (found[0].cost + RUNNER_UP if found else limit):
                break
            if found and cost > found[0].cost and bool(slip) == bool(found[0].slip):
                continue
            if explanation := self._attempt(cost, slip, depth):
                found.append(explanation)
        return found

    def _attempts(
        self, carried: Sequence[Slip], allow: frozenset[str]
    ) -> Iterator[tuple[float, Slip | None, int]]:
        """Each cost, mistake and number of roundings to try."""
        target, plans = self.target, list[tuple[float, Slip | None, int]]()
        if self.within_cap:
            plans.append((0, None, LONGEST))
        else:  # Rounding too early is a fault, and so costs one more.
            plans.append((1, None, LONGEST if self._is_in_reach() else 0))
        plans += [(MISTAKE_COST, earlier, SHORT) for earlier in carried]
        right = self._distance([float(part) for part in target.exact_parts])
        for mistake, exact, floats in self.workings.slips(target.parts):
            if self._distance(floats) <= 0.06 * self._size(floats) and target.is_within_cap(exact):
                # Long rounding can reach most nearby digits, so the mistake must do the main part.
                is_main = self._distance(floats) <= right / 4
                base = ALLOWED_COST if mistake.cause in allow else MISTAKE_COST
                plans.append((base, mistake, LONGEST if is_main or base < 1 else 1))
        for base, slip, deepest in plans:
            for depth in range(1 + (min(deepest, 1) if target.by_software else deepest)):
                yield base + depth, slip, depth

    def _distance(self, parts: Sequence[float]) -> float:
        """How far the printed digits are from what these parts give."""
        values = [sum(map(mul, weights, parts)) for weights in self.target.weights]
        pairs = zip(values, self.target.direct.floats, strict=True)
        return max(0.0, *(max(low - value, value - high) for value, (low, high) in pairs))

    def _size(self, parts: Sequence[float]) -> float:
        return abs(parts[1] if len(parts) == 2 else float(self.target.margin or parts[0]))

    def _is_in_reach(self) -> bool:
        """Whether rounding could move the result so far, going by its largest single effects."""
        exact, reach = [float(part) for part in self.target.exact_parts], 0.0
        for part, value, habit in zip(self.target.parts, exact, self._mixed, strict=True):
            ways = self.workings.hand(habit, None).ways(part, 1)
            reach += 3 * max((abs(way.value - value) for way in ways), default=0)
        return self._distance(exact) <= reach

    def _attempt(self, cost: float, slip: Slip | None, depth: int) -> Explanation | None:
        found = self.with_roundings(cost, slip, depth, self.target.readings)
        # Behind a printout's rounded givens stands software, not a calculation by hand.
        is_printout = "se_fit" in self.workings.givens
        if depth in (1, 2) and self.workings.givens and (is_printout or not found):
            return self._from_unrounded_givens(cost, slip, t_from_table=depth == 2) or found
        if found and depth == 1 and oddness(found.ways) >= 2:
            # The verdict is settled, but two usual roundings are a likelier story than one odd one.
            longer = self.with_roundings(cost, slip, 2, [self.target.direct])
            return longer if longer and oddness(longer.ways) < oddness(found.ways) else found
        return found

    def with_roundings(
        self, cost: float, slip: Slip | None, depth: int, readings: Sequence[Reading]
    ) -> Explanation | None:
        if self.target.by_software:
            readings = [reading for reading in readings if reading.cost == depth]
        for habits in [self._mixed, *(self._long if depth > SHORT else ())]:
            hands = [self.workings.hand(habit, slip) for habit in habits]
            if found := self._confirmed(cost, slip, hands, depth, readings):
                return found
        return None

    def with_coarse_rounding(self) -> Explanation | None:
        """One step cut to fewer than the three digits that are honest."""
        hands = [self.workings.hand(Habit((2,), exact_steps=_SUMS), None)] * len(self.target.parts)
        return self._confirmed(0, None, hands, 1, [self.target.direct])

    def _confirmed(
        self,
        cost: float,
        slip: Slip | None,
        hands: Sequence[Hand],
        depth: int,
        readings: Sequence[Reading],
    ) -> Explanation | None:
        """The likeliest way with `depth` roundings that the oracle confirms."""
        candidates = [
            (oddness(ways) + 1.5 * reading.cost, ways, reading)
            for reading in readings
            if depth >= reading.cost
            for ways in islice(self._hits(hands, depth - reading.cost, reading), 200)
        ]
        for score, ways, reading in sorted(candidates, key=lambda candidate: candidate[0])[:20]:
            with suppress(OracleError):
                parts = [hand.replay(way) for hand, way in zip(hands, ways, strict=True)]
                if score < math.inf and self.target.is_hit(parts, reading):
                    return Explanation(cost, slip, hands[-1], ways, reading.note)
        return None

    def _hits(self, hands: Sequence[Hand], depth: int, reading: Reading) -> Iterator[Sequence[Way]]:
        target, ranges = self.target, reading.floats
        # A printed step is rounded by its printing, and not once more.
        written = target.has_ends
        if len(hands) == 1:
            yield from (
                [way] for way in hands[0].between(target.parts[0], depth, *ranges[0], False)
            )
            return
        centre_range = (-math.inf, math.inf) if written else ranges[0]
        if written and len(ranges) == 2:
            centre_range = (ranges[0][0] + ranges[1][0]) / 2, (ranges[0][1] + ranges[1][1]) / 2
        for centre_depth in range(depth + 1):
            centres = hands[0].between(target.parts[0], centre_depth, *centre_range, written)
            for centre in centres[:: 1 + len(centres) // _MAX_CENTRES]:
                low, high = -math.inf, math.inf
                for (on_centre, sign), ends in zip(target.weights, ranges, strict=True):
                    if sign:
                        a, b = (sign * (end - on_centre * centre.value) for end in ends)
                        slack = 1e-15 * abs(centre.value)
                        low, high = max(low, min(a, b) - slack), min(high, max(a, b) + slack)
                margins = hands[1].between(
                    target.parts[1], depth - centre_depth, low, high, written
                )
                yield from ([centre, margin] for margin in margins)

    def _from_unrounded_givens(
        self, cost: float, slip: Slip | None, t_from_table: bool
    ) -> Explanation | None:
        hand = self.workings.hand(self._mixed[-1], slip)
        sheet = hand.sheet
        starts: list[dict[str, Fraction]] = [{}]
        if t_from_table:
            uses_t = "t" in sheet.route.sources[self.target.parts[-1]]
            starts = [{"t": hand.replay(way)} for way in hand.ways("t", 1)] if uses_t else []
        for start in starts:
            if values := unrounded(sheet.replace(start), self.workings.givens, self.target):
                return Explanation(cost, slip, hand, (), unrounded={**values, **start})
        return None
