"""Numbers in, with nothing lost: text is a decimal, and a float is its binary value."""

import decimal
import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from operator import mul
from typing import Any, NamedTuple

from .errors import OracleError

Number = int | float | str | Decimal | Fraction

MAX_DIGITS = 200
MAX_EXPONENT = 400

# The limits keep exact sums small: 1e999999999 + 1 has a billion digits.
LIMITED = decimal.Context(
    prec=MAX_DIGITS,
    Emax=MAX_EXPONENT,
    Emin=-MAX_EXPONENT,
    traps=[decimal.InvalidOperation, decimal.Rounded, decimal.Subnormal, decimal.Clamped],
)
_UNROUNDED = decimal.Context(prec=decimal.MAX_PREC, traps=[decimal.Inexact])


def to_decimal(value: str | Decimal, name: str) -> Decimal:
    """Read a finite decimal that is within the limits."""
    shown = repr(str(value)[:40])
    try:
        number = LIMITED.create_decimal(value.strip() if isinstance(value, str) else value)
    except decimal.InvalidOperation:
        raise OracleError(f"{name} is {shown}, which is not a number") from None
    except decimal.DecimalException:
        raise OracleError(
            f"{name} is {shown}, past the limit of {MAX_DIGITS} digits "
            f"and exponents from -{MAX_EXPONENT} to {MAX_EXPONENT}"
        ) from None
    if not number.is_finite():
        raise OracleError(f"{name} is {shown}: NaN and infinite values are refused")
    return number


def exact(value: Any, name: str = "a value") -> Fraction:
    """The rational number that a Python, numpy or mpmath number stands for."""
    if type(value) is Fraction:
        return value
    if isinstance(value, str | Decimal):
        return Fraction(to_decimal(value, name))
    try:
        if hasattr(value, "__index__"):
            return Fraction(int(value))
        if hasattr(value, "_mpf_"):
            from mpmath.libmp import to_rational

            int(value)  # Raises for NaN and inf.
            return Fraction(*map(int, to_rational(value._mpf_)))
        return Fraction(*value.as_integer_ratio())
    except (ValueError, OverflowError):
        raise OracleError(f"{name} is {value}: NaN and infinite values are refused") from None
    except (AttributeError, TypeError):
        remark = " (several predictors are not supported)" * isinstance(value, Iterable)
        raise OracleError(f"{name} is {value!r}, which is not a number{remark}") from None


class Column(NamedTuple):
    """Values over one denominator. Integers and decimals add far faster than fractions."""

    numerators: Sequence[Any]
    denominator: int

    def value(self, numerator: int | Decimal) -> Fraction:
        return Fraction(numerator) / self.denominator


def _column(values: Iterable[Number], name: str) -> Column:
    if isinstance(values, str | bytes | Set | Mapping) or not isinstance(values, Iterable):
        raise OracleError(f"{name} must be a sequence of numbers")
    items: list[Any] = values.tolist() if hasattr(values, "tolist") else list(values)
    types = set(map(type, items))
    # A short cut that fails falls through to the general way, which names the bad value.
    with suppress(ArithmeticError, ValueError):
        if types == {int}:
            return Column(items, 1)
        if types == {float}:
            smallest = min(filter(None, map(abs, items)), default=1.0)
            shift = max(0, 53 - math.frexp(smallest)[1])
            return Column(list(map(math.trunc, map(math.ldexp, items, repeat(shift)))), 1 << shift)
        if types <= {str, Decimal}:
            decimals = list(map(LIMITED.create_decimal, items))
            if all(map(Decimal.is_finite, decimals)):
                return Column(decimals, 1)
    fractions = [exact(item, f"{name}[{index}]") for index, item in enumerate(items)]
    denominator = math.lcm(*{value.denominator for value in fractions})
    return Column([v.numerator * (denominator // v.denominator) for v in fractions], denominator)


class Data:
    """Paired observations that a line can be fitted to, and their exact sums."""

    def __init__(self, x: Iterable[Number], y: Iterable[Number]) -> None:
        self._x, self._y = _column(x, "x"), _column(y, "y")
        self.n, y_length = len(self._x.numerators), len(self._y.numerators)
        if self.n != y_length:
            raise OracleError(f"x and y differ in length: {self.n} and {y_length}")
        if self.n < 3:
            raise OracleError(f"n is {self.n}: an interval needs at least 3 points")
        if self.sums["x_min"] == self.sums["x_max"]:
            raise OracleError("x is constant, so the line has no slope")

    @cached_property
    def x(self) -> list[Fraction]:
        return list(map(self._x.value, self._x.numerators))

    @cached_property
    def y(self) -> list[Fraction]:
        return list(map(self._y.value, self._y.numerators))

    @cached_property
    def sums(self) -> dict[str, Fraction]:
        """All that the worksheet needs from the data."""
        (x, x_unit), (y, y_unit) = self._x, self._y
        with decimal.localcontext(_UNROUNDED):
            return {
                "n": Fraction(self.n),
                "x_min": self._x.value(min(x)),
                "x_max": self._x.value(max(x)),
                "sum_x": self._x.value(sum(x)),
                "sum_y": self._y.value(sum(y)),
                "sum_xx": Fraction(sum(map(mul, x, x))) / (x_unit * x_unit),
                "sum_xy": Fraction(sum(map(mul, x, y))) / (x_unit * y_unit),
                "sum_yy": Fraction(sum(map(mul, y, y))) / (y_unit * y_unit),
            }

    def residual_quartiles(self, intercept: Fraction, slope: Fraction) -> list[Fraction]:
        """Minimum, quartiles and maximum of the residuals, by R's default rule (type 7)."""
        (x, x_unit), (y, y_unit) = self._x, self._y
        with decimal.localcontext(_UNROUNDED):
            y_weight = type(y[0])(slope.denominator * x_unit)
            x_weight = type(x[0])(slope.numerator * y_unit)
            ordered = sorted(y_weight * yi - x_weight * xi for xi, yi in zip(x, y, strict=True))
        quartiles = []
        for quarter in range(5):
            index, remainder = divmod((self.n - 1) * quarter, 4)
            low, high = Fraction(ordered[index]), Fraction(ordered[index + bool(remainder)])
            between = low + (high - low) * remainder / 4
            quartiles.append(between / (slope.denominator * x_unit * y_unit) - intercept)
        return quartiles

    def mapped(
        self, of_x: Callable[[Fraction], Fraction], of_y: Callable[[Fraction], Fraction]
    ) -> "Data":
        return Data(map(of_x, self.x), map(of_y, self.y))
