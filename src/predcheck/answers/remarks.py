"""An explanation in words: the calculation that gives the printed digits."""

from fractions import Fraction

from predcheck_oracle import Worksheet
from predcheck_oracle.formulas import Formula
from predcheck_oracle.functions import TRANSFORMS

from ..mistakes import CATALOGUE, Slip
from ..printed import Printed, brief, magnitude, percent, round_to, to_digits, write
from .search import Explanation
from .targets import Target
from .ways import Rounding, Way

_NAMES = {
    "at": "x0",
    "mean_of": "m",
    "distance": "(x0 - x_mean)^2/Sxx",
    "one_over_n": "1/n",
    "inflation": "1/m + leverage",
    "root_leverage": "sqrt(leverage)",
    "root_inflation": "sqrt(1/m + leverage)",
    "f_critical": "F",
}


def _name(step: str, sheet: Worksheet) -> str:
    return _NAMES.get(step, step).replace("1/m", "1" if sheet["mean_of"] == 1 else "1/m")


def _number(way: Way, digits: int) -> str:
    if isinstance(way.how, Printed):
        return way.how.text
    if isinstance(way.how, Rounding):
        return write(round_to(way.how.value, way.how.place))
    return brief(Fraction(way.value), digits)


def _table_row(way: Way) -> str:
    return f" (the table's row for {way.table_row} df)" if way.table_row else ""


def calculation(explanation: Explanation, target: Target) -> str:
    """Such as "26.2 ± 3.355 × 1.483, with t = 3.355 and se_fit = 1.483"."""
    sheet, ways = explanation.hand.sheet, explanation.ways
    digits = min(max(6, *(number.digits + 1 for number in target.printed)), 17)
    if explanation.unrounded:
        values = [
            f"{name} = {_beyond(value, sheet[name], digits + 1)}"
            for name, value in explanation.unrounded.items()
        ]
        return f"{_listed(values)}, since the givens are themselves rounded"
    written = dict.fromkeys(
        f"{_name(way.step, sheet)} = {_number(way, digits)}{_table_row(way)}"
        for part in ways
        for way in part.written()
    )
    if explanation.hand.habit.means_first:
        means = [f"{m} = {brief(sheet[m], 17)}" for m in ("x_mean", "y_mean") if m in sheet]
        written = dict.fromkeys([f"sums of squares formed from {_listed(means)}", *written])
    text = _number(ways[0], digits)
    if len(ways) == 2:
        margin = ways[1].inputs[0] if isinstance(ways[1].how, Rounding) else ways[1]
        factors = [_number(margin, digits)]
        if isinstance(margin.how, Formula):
            factors = [_number(way, digits) for way in margin.inputs]
        elif margin.how is None and (formula := sheet.route.formulas.get(margin.step)):
            factors = [brief(sheet[name], digits) for name in formula.inputs]
        text += f" ± {' × '.join(factors)}"
    transform, factor = target.solution.conversion(target.steps[0])
    if target.is_converted:
        text = f"{TRANSFORMS.get(transform, '')}({text})" + f" × {brief(factor)}" * (factor != 1)
    if written:
        text += f", with {_listed(list(written))}"
    return text + (f"; {explanation.note}" if explanation.note else "")


def _beyond(value: Fraction, given: Fraction, digits: int) -> str:
    """With enough digits to show that it differs from the given."""
    needed = magnitude(value) - magnitude(value - given) + 1 if value != given else 0
    return brief(value, max(digits, min(needed, digits + 6)))


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def difference(slip: Slip, right: Worksheet) -> str:
    """Such as "uses z = 1.960 where t(15) = 2.131"."""
    step, value = next(iter(slip.sheet.set_here.items()))
    if step == "level":
        return f"is at the {percent(value)} level, not {percent(right['level'])}"
    if step.startswith("sum_"):
        return "exchanges x and y"
    if step in ("t", "tails") and "df" in right:
        used, wanted = (write(to_digits(sheet["t"], 4)) for sheet in (slip.sheet, right))
        letter = "z" if slip.cause == "z-for-t" else "t"
        multiplier = "the multiplier" if "f_critical" in right else f"t({right['df']})"
        return f"uses {letter} = {used} where {multiplier} = {wanted}"
    return f"uses {_name(step, right)} = {brief(value)} where it is {brief(right[step])}"


def sentence(cause: str) -> str:
    return CATALOGUE[cause].sentence
