"""The calculations of one question, right and mistaken, kept for the next answer to it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from predcheck_oracle import OracleError, Worksheet
from predcheck_oracle.formulas import SUMS_FROM_MEANS
from predcheck_oracle.questions import Solution

from ..mistakes import Slip, slips
from ..printed import Printed, round_to
from .hand import Hand
from .ways import Habit


class Workings:
    def __init__(
        self,
        solution: Solution,
        givens: Mapping[str, Printed],
        other_points: Sequence[Fraction],
        shown: Mapping[str, Sequence[Printed]],
    ) -> None:
        self.solution, self.givens, self._other_points = solution, givens, other_points
        self.shown = shown
        self._hands: dict[tuple[Habit, Slip | None], Hand] = {}
        self._slips: dict[tuple[str, ...], list[tuple[Slip, list[Fraction], list[float]]]] = {}

    def hand(self, habit: Habit, slip: Slip | None) -> Hand:
        if (habit, slip) not in self._hands:
            self._hands[habit, slip] = (
                Hand(slip.sheet, habit, {}, self.hand(habit, None), slip.swaps)
                if slip
                else Hand(self._sheet_for(habit), habit, self.shown)
            )
        return self._hands[habit, slip]

    def _sheet_for(self, habit: Habit) -> Worksheet:
        sheet = self.solution.sheet
        if not habit.means_first:
            return sheet
        means = {
            step: Fraction(round_to(sheet[step], place))
            for step in ("x_mean", "y_mean")
            if sheet.get(step)
            for place in habit.places(float(sheet[step]))
        }
        sheet = sheet.replace(means)
        sums = [f for f in SUMS_FROM_MEANS if all(name in sheet for name in f.inputs)]
        return sheet.replace({formula.step: sheet.evaluate(formula) for formula in sums})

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
