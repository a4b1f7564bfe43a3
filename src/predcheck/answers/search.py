"""The shortest explanation of printed digits: some roundings, and perhaps one mistake."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from heapq import nsmallest
from operator import attrgetter, itemgetter, mul
from typing import NamedTuple

from predcheck_oracle import OracleError

from ..mistakes import Slip
from ..printed import magnitude
from .givens import unrounded
from .hand import Hand
from .targets import Reading, Target
from .ways import FORMED_EXACTLY, Habit, Way, line_behind_sse, oddness, rounded_steps
from .workings import Workings

MISTAKE_COST = 1.9  # A little less than two roundings.
SELDOM_COST = 2  # For one rounding alone, of a step that people seldom write down.
ALLOWED_COST = 0.9  # For a mistake that the key allows.
RUNNER_UP = 0.96
LONGEST = 14
_SHORT = 2  # The deepest stage that mixes precisions freely.

# The oddness that a calculation may have: shown steps alone; one usual rounding; t, the fit and
# its standard error; any three usual roundings; a long chain; anything.
_AS_SHOWN, _ONE, _PLAIN, _FEW, _LONG, _ANY = 0.1, 1.1, 2.6, 3.6, 5.1, 30
_MOST_COMPARED = 40
_cost = attrgetter("cost")

# Longer calculations keep to one precision, or else do not round on the way to SSE. With both
# free, the cancellation in Syy - SSR could produce nearly any number.
_UP_TO_SSE = FORMED_EXACTLY | {"sse"}


class Explanation(NamedTuple):
    cost: float
    slip: Slip | None  # None for an honest calculation.
    hand: Hand
    ways: Sequence[Way]  # One for each part of the target.
    note: str = ""
    unrounded: Mapping[str, Fraction] = {}


class Stage(NamedTuple):
    """A habit for each part of a target, and how many roundings each part may have."""

    habits: Sequence[Habit]
    depth: int
    most: int  # In the whole calculation.
    oddest: float = _ANY


class Search:
    """Tries explanations of one target, from the shortest."""

    def __init__(self, workings: Workings, target: Target) -> None:
        self.workings, self.target = workings, target
        self.within_cap = target.is_within_cap(target.exact_parts)
        place = magnitude(min(high - low for low, high in target.direct.ranges) or Fraction(1))
        # Rounding a step beyond the digits that its part shows changes nothing that is printed.
        digits = [
            range(3, min(max(magnitude(p) - place + 1, 3), 7) + 2) for p in target.exact_parts
        ]
        mixed = [Habit(each) for each in digits]
        self._short = [Stage(mixed, 0, 0), Stage(mixed, 1, 3), Stage(mixed, 2, 3)]
        uniform = [Habit((count,)) for count in range(3, 7)]
        uniform += [Habit(place=p) for p in range(min(-1, place + 1), min(-2, place) - 4, -1)]
        if "sum_xx" in workings.solution.sheet.given:
            uniform += [habit._replace(means_first=True) for habit in uniform]
        self._long = [Stage([habit] * len(digits), 5, LONGEST) for habit in uniform]
        loose = [Habit(each, exact_steps=_UP_TO_SSE) for each in digits]
        self._long.append(Stage(loose, 3, LONGEST))

    def best(
        self, carried: Sequence[Slip], allow: frozenset[str], limit: float
    ) -> list[Explanation]:
        """The shortest explanations under a limit, then a close runner-up of the other kind."""
        if self.within_cap and (as_shown := self._attempt(0, None, self._short[0])):
            return [as_shown]
        found: dict[Slip | None, Explanation] = {}
        for least, base, slip, stage in sorted(self._attempts(carried, allow), key=itemgetter(0)):
            best, is_short = min(found.values(), key=_cost, default=None), stage.depth <= _SHORT
            bar = limit if not best else _worth_naming(best, slip) if is_short else best.cost
            is_settled = slip in found and (found[slip].cost <= least or not is_short)
            if least > bar or is_settled:
                continue
            explanation = self._attempt(base, slip, stage)
            if explanation and explanation.cost <= (found[slip].cost if slip in found else limit):
                found[slip] = explanation
        ranked = sorted(found.values(), key=_cost)
        return [each for each in ranked if each.cost <= _worth_naming(ranked[0], each.slip)]

    def _attempts(
        self, carried: Sequence[Slip], allow: frozenset[str]
    ) -> Iterator[tuple[float, float, Slip | None, Stage]]:
        """The least that an attempt can cost, the mistake's share of it, the mistake, the stage."""
        target, plans = self.target, list[tuple[float, Slip | None, float]]()
        if self.within_cap:
            plans.append((0, None, _ANY))
        elif self._is_in_reach():  # Rounding too early is a fault, and so costs one more.
            plans.append((1, None, _LONG))
        plans += [(MISTAKE_COST, earlier, _FEW) for earlier in carried]
        right = self._distance([float(part) for part in target.exact_parts])
        for mistake, exact, floats in self.workings.slips(target.parts):
            gap, size = self._distance(floats), self._size(floats)
            oddest = _ANY if mistake.cause in allow else _oddest_beside_mistake(gap, right, size)
            is_in_reach = gap <= 0.06 * size and (oddest > _AS_SHOWN or self.workings.shown)
            if is_in_reach and target.is_within_cap(exact):
                cost = ALLOWED_COST if mistake.cause in allow else MISTAKE_COST
                plans.append((cost, mistake, oddest))
        for base, slip, oddest in plans:
            stages = self._short[
                : 1 + (oddest >= _ONE) + (oddest >= _FEW and not target.by_software)
            ]
            if oddest >= _LONG and not target.by_software:
                stages += [s for s in self._long if not (slip and s.habits[0].means_first)]
            for stage in stages:
                least = base + min(stage.depth, _SHORT + 1)
                yield least, base, slip, stage._replace(oddest=oddest)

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
        for part, value, habit in zip(self.target.parts, exact, self._short[1].habits, strict=True):
            ways = self.workings.hand(habit, None).ways(part, 1)
            reach += 3 * max(value - ways[0].value, ways[-1].value - value)
        return self._distance(exact) <= reach

    def _attempt(self, base: float, slip: Slip | None, stage: Stage) -> Explanation | None:
        is_plain = stage.depth > _SHORT and not self.target.is_converted
        readings = [self.target.direct] if is_plain else self.target.readings
        by_hand = self._by_hand(base + 2 * stage.habits[0].means_first, slip, stage, readings)
        if not self.workings.givens or stage.depth not in (1, 2):
            return by_hand
        # Behind a printout's rounded givens stands software, not a calculation by hand.
        is_printout = "se_fit" in self.workings.givens
        if by_hand and by_hand.cost <= base + stage.depth and not is_printout:
            return by_hand
        return self._from_unrounded_givens(base, slip, stage) or by_hand

    def is_truncated(self) -> bool:
        return bool(self._by_hand(0, None, self._short[0], [self.target.truncated]))

    def with_coarse_rounding(self) -> Explanation | None:
        """One step cut to fewer than the three digits that are honest."""
        habits = [Habit((2,))] * len(self.target.parts)
        return self._by_hand(0, None, Stage(habits, 1, 1), [self.target.direct])

    def _by_hand(
        self, base: float, slip: Slip | None, stage: Stage, readings: Sequence[Reading]
    ) -> Explanation | None:
        """The shortest way that the oracle confirms and, of those, the least unusual."""
        hands = [self.workings.hand(habit, slip) for habit in stage.habits]
        depth = 0 if self.target.by_software else stage.depth
        try:
            hits = [
                (sum(way.depth for way in ways) + reading.cost, ways, reading)
                for reading in readings
                if reading.cost <= stage.most
                for ways in self._hits(hands, depth, reading)
            ]
        except OracleError:  # Rounded means can make a sum of squares negative.
            return None
        ranked = [
            (_length(ways, reading), oddness(ways) + 1.5 * reading.cost, ways, reading)
            for _, ways, reading in nsmallest(_MOST_COMPARED, hits, key=itemgetter(0))
            if not reading.cost or self.target.is_converted or oddness(ways) < 2
        ]
        for length, score, ways, reading in sorted(ranked, key=itemgetter(0, 1)):
            with suppress(OracleError):
                if len(rounded_steps(ways)) + reading.cost <= stage.most and score <= stage.oddest:
                    parts = [hand.replay(way) for hand, way in zip(hands, ways, strict=True)]
                    if len(ways) == 2 and (line := line_behind_sse(ways[1])):
                        # Who rounds the line on the way to SSE has no other line for the fit.
                        steps = {way.step: hands[0].replay(way) for way in ways[0].written()}
                        steps |= {way.step: hands[1].replay(way) for way in line}
                        parts[0] = hands[0].sheet.replace(steps)[ways[0].step]
                    if self.target.is_hit(parts, reading):
                        return Explanation(base + length, slip, hands[-1], ways, reading.note)
        return None

    def _hits(self, hands: Sequence[Hand], depth: int, reading: Reading) -> Iterator[Sequence[Way]]:
        target, ranges = self.target, reading.floats
        # A printed step is rounded by its printing, and not once more.
        written = target.has_ends
        centre_range = (-math.inf, math.inf) if written else ranges[0]
        if written and len(ranges) == 2:
            centre_range = (ranges[0][0] + ranges[1][0]) / 2, (ranges[0][1] + ranges[1][1]) / 2
        centres = hands[0].between(target.parts[0], depth, *centre_range, written)
        if len(hands) == 1:
            yield from ([way] for way in centres)
            return
        needs = [(centre, *self._margin_range(centre.value, ranges)) for centre in centres]
        # Two printed numbers leave the margin so little room that one look serves every centre.
        for group in [needs] if needs and len(ranges) == 2 else [[need] for need in needs]:
            widest = min(low for _, low, _ in group), max(high for *_, high in group)
            for margin in hands[1].between(target.parts[1], depth, *widest, written):
                slack = 1e-13 * abs(margin.value)
                for centre, low, high in group:
                    if low - slack <= margin.value <= high + slack:
                        yield centre, margin

    def _margin_range(
        self, centre: float, ranges: Sequence[tuple[float, float]]
    ) -> tuple[float, float]:
        low, high, slack = -math.inf, math.inf, 1e-15 * abs(centre)
        for (on_centre, sign), ends in zip(self.target.weights, ranges, strict=True):
            if sign:
                a, b = sorted(sign * (end - on_centre * centre) for end in ends)
                low, high = max(low, a - slack), min(high, b + slack)
        return low, high

    def _from_unrounded_givens(
        self, base: float, slip: Slip | None, stage: Stage
    ) -> Explanation | None:
        """At depth 2, t comes from a table as well."""
        hand = self.workings.hand(stage.habits[-1], slip)
        sheet = hand.sheet
        starts: list[dict[str, Fraction]] = [{}]
        if stage.depth == 2:
            uses_t = "t" in sheet.route.sources[self.target.parts[-1]]
            tables = [way for way in hand.ways("t", 1) if way.how] if uses_t else []
            starts = [{"t": hand.replay(way)} for way in tables]
        for start in starts:
            if values := unrounded(sheet.replace(start), self.workings.givens, self.target):
                cost = base + stage.depth
                return Explanation(cost, slip, hand, (), unrounded={**values, **start})
        return None


def _worth_naming(best: Explanation, slip: Slip | None) -> float:
    """The highest cost at which another explanation is mentioned beside the best."""
    return best.cost + RUNNER_UP * (bool(slip) != bool(best.slip))


def _length(ways: Sequence[Way], reading: Reading) -> float:
    """Each rounding costs one. But few people round only a step that is seldom written down."""
    length = len(rounded_steps(ways)) + reading.cost
    return SELDOM_COST if length == 1 and oddness(ways) >= 2 else length


def _oddest_beside_mistake(gap: float, gap_of_right: float, size: float) -> float:
    """Rounding can reach most nearby digits. So the more is left to it, the plainer it must be."""
    for share, oddest in ((0.02, _ANY), (0.1, _FEW), (0.25, _PLAIN)):
        if gap <= share * gap_of_right:
            return oddest
    return _ONE if gap <= size / 1000 else _AS_SHOWN
