"""A model, and a question asked of it, as entries on a worksheet."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from .errors import OracleError, UndefinedError
from .exact import Data
from .formulas import Formula, formulas
from .functions import TRANSFORMS, functions
from .worksheet import DEFAULT_DIGITS, Worksheet

MAX_N = 10**12
MAX_FAMILY = 10_000
SIMULTANEOUS = ("working-hotelling", "bonferroni", "scheffe")

_ONE = Fraction(1)
_NEVER_NEGATIVE = {
    *("syy", "y_sd", "sse", "ssr", "mse", "s", "sigma", "se_slope", "se_intercept", "f"),
    *("r_squared", "leverage", "var_fit", "var_pred", "se_fit", "se_pred", "sum_xx", "sum_yy"),
    *("ci_margin", "pi_margin", "sxx", "x_sd"),
}
_KNOWN = """
    s = sigma; mse = sigma**2; leverage = 0 * sigma
    t = z_quantile(probability); coverage = 1 - (1 - normal_within(t)) * tails / 2
"""
_WORKING_HOTELLING = "f_critical = f_quantile(level, 2, df); t = sqrt(2 * f_critical)"
_SCHEFFE = "f_critical = f_quantile(level, family, df); t = sqrt(family * f_critical)"
APPROXIMATE_INVERSE = """
    x_centre = x_fit
    x_se = sqrt(mse / slope**2 * (1 / mean_of + 1 / n + (x_fit - x_mean)**2 / sxx))
"""


class Transform(NamedTuple):
    """The functions applied to x and y before the line is fitted."""

    x: str = "same"
    y: str = "same"

    def apply(self, axis: str, value: Fraction, digits: int, name: str) -> Fraction:
        function = getattr(self, axis)
        try:
            return functions(digits)[function](value)
        except UndefinedError:
            raise OracleError(f"{name} is {float(value):g}, which has no {function}") from None


class Model(NamedTuple):
    """Where the line comes from: data, summaries, or known parameters (with `sigma`)."""

    data: Data | None = None
    given: Mapping[str, Fraction] = {}
    transform: Transform = Transform()

    def worksheet(self, digits: int = DEFAULT_DIGITS) -> Worksheet:
        for function in self.transform:
            if function != "same" and function not in TRANSFORMS:
                raise OracleError(f"the transform {function!r} is not {', '.join(TRANSFORMS)}")
        if self.data is None:
            for name, value in self.given.items():
                check_given(name, value)
            special = formulas(_KNOWN) if "sigma" in self.given else ()
            return Worksheet(self.given, digits, special=special)
        if self.transform == Transform():
            return Worksheet(self.data.sums, digits, self.data)

        def along(axis: str) -> Callable[[Fraction], Fraction]:
            return cache(lambda value: self.transform.apply(axis, value, digits, f"one {axis}"))

        data = self.data.mapped(along("x"), along("y"))
        sheet = Worksheet(data.sums, digits, data)
        if sheet["sse"] * 100**digits < sheet["syy"]:
            # An exact fit, such as ln y for y = 2^x: what is left is the transform's rounding.
            return Worksheet({**data.sums, "sum_yy": sheet["sum_yy"] - sheet["sse"]}, digits, data)
        return sheet


def check_given(name: str, value: Fraction) -> None:
    """Refuse a summary that no data could have."""
    least = {"n": 3, "df": 1}.get(name)
    if least and not (value.denominator == 1 and least <= value <= MAX_N):
        raise OracleError(f"{name} must be a whole number from {least} to 1e12")
    if name in _NEVER_NEGATIVE and value < 0:
        raise OracleError(f"{name} cannot be negative")
    if name in ("sxx", "x_sd") and not value:
        raise OracleError(f"{name} is 0: x is constant, so the line has no slope")
    if name in ("r", "r_squared") and abs(value) > 1:
        raise OracleError(f"{name} cannot be more than 1 in size")


class Question(NamedTuple):
    """Which interval is wanted. With neither `at` nor `observed`, it is about the model."""

    at: Fraction | None = None
    level: Fraction = Fraction(95, 100)
    mean_of: int = 1
    total_of: int | None = None
    times: Fraction = _ONE
    side: str | None = None
    simultaneous: str | None = None
    family: int | None = None
    scale: str = "model"
    observed: Fraction | None = None
    approximate: bool = False
    sigmas: Fraction | None = None

    def check(self, model: Model) -> None:
        """Refuse a question that has no meaning."""
        known, inverse = "sigma" in model.given, self.observed is not None
        counts = {"mean_of": self.mean_of, "total_of": self.total_of, "family": self.family}
        for name, count in counts.items():
            if count is not None and not (count >= 1 and count == int(count)):
                raise OracleError(f"{name} must be a whole number, 1 or more")
        faults = {
            "level must lie between 0 and 1, like 0.95": not 0 < self.level < 1,
            "side must be lower or upper": self.side not in (None, "lower", "upper"),
            "scale must be model or original": self.scale not in ("model", "original"),
            "the factor for other units must be positive": self.times <= 0,
            "give mean_of or total_of, not both": self.total_of and self.mean_of != 1,
            "give at or observed, not both": inverse and self.at is not None,
            "simultaneous must be working-hotelling, bonferroni or scheffe": (
                self.simultaneous not in (None, *SIMULTANEOUS)
            ),
            "bonferroni and scheffe need family, the number of intervals": (
                self.simultaneous in SIMULTANEOUS[1:] and not self.family
            ),
            "family needs simultaneous, to name the method": self.family and not self.simultaneous,
            "family is past the limit of 10,000": (self.family or 1) > MAX_FAMILY,
            "working-hotelling and scheffe intervals are two-sided": (
                self.side and self.simultaneous in ("working-hotelling", "scheffe")
            ),
            "a total on a transformed scale is no total on the original one": (
                self.total_of and self.scale == "original" and model.transform.y != "same"
            ),
            "inverse prediction takes no side, total, other units or working-hotelling": inverse
            and (
                self.side
                or self.total_of
                or self.times != 1
                or self.simultaneous == "working-hotelling"
            ),
            "approximate is for inverse prediction, with observed": (
                self.approximate and not inverse
            ),
            "sigmas needs known parameters; with estimated ones, give a level": (
                self.sigmas is not None and not known
            ),
            "sigmas must be positive": self.sigmas is not None and self.sigmas <= 0,
        }
        for message, found in faults.items():
            if found:
                raise OracleError(message)

    def special_formulas(self) -> tuple[Formula, ...]:
        methods = {"working-hotelling": _WORKING_HOTELLING, "scheffe": _SCHEFFE}
        text = methods.get(self.simultaneous or "", "")
        return formulas(text + APPROXIMATE_INVERSE * self.approximate)


class Solution:
    """A question's worksheet, and its steps in the units and scale that were asked for."""

    def __init__(self, model: Model, sheet: Worksheet, question: Question) -> None:
        question.check(model)
        self.model, self.question = model, question
        given = {
            "level": question.level,
            "mean_of": Fraction(question.total_of or question.mean_of),
            "tails": Fraction(1 if question.side else 2),
            "family": Fraction(question.family or 1),
        }
        for name, axis in (("at", "x"), ("observed", "y")):
            if (value := getattr(question, name)) is not None:
                given[name] = model.transform.apply(axis, value, sheet.digits, name)
        if question.sigmas is not None:
            given["t"] = question.sigmas
        self.sheet = sheet.extend(given, question.special_formulas())
        self._units = question.times * question.total_of if question.total_of else question.times

    def conversion(self, step: str) -> tuple[str, Fraction]:
        """The transform to undo, then the factor to apply, on the way to the reported value."""
        original = self.question.scale == "original"
        if step in ("fit", "ci_lower", "ci_upper", "pi_lower", "pi_upper"):
            return self.model.transform.y if original else "same", self._units
        if step in ("x_fit", "x_centre", "x_lower", "x_upper"):
            return self.model.transform.x if original else "same", _ONE
        if original and self.model.transform.y != "same":
            return "same", _ONE
        if step in ("se_fit", "se_pred", "ci_margin", "pi_margin"):
            return "same", self._units
        return "same", self._units**2 if step in ("var_fit", "var_pred") else _ONE

    def is_converted(self, step: str) -> bool:
        return self.conversion(step) != ("same", _ONE)

    def reported(self, step: str, value: Fraction) -> Fraction:
        """A value of the step, taken from the model's scale to the one asked for."""
        transform, factor = self.conversion(step)
        if transform != "same":
            value = functions(self.sheet.digits)[TRANSFORMS[transform]](value)
        return value if factor == 1 else value * factor

    def is_open(self, step: str) -> bool:
        """Whether the step is the infinite end of a one-sided interval."""
        side = self.question.side
        return bool(side) and step.endswith("_upper" if side == "lower" else "_lower")

    def __getitem__(self, step: str) -> Fraction:
        if self.is_open(step):
            raise UndefinedError(f"a {self.question.side} bound has no {step}")
        if self.question.simultaneous == "working-hotelling" and step.startswith("pi_"):
            raise UndefinedError("the Working-Hotelling band is for the mean response (ci) only")
        if step in ("x_lower", "x_upper", "x_margin") and self.x_shape == "whole line":
            raise UndefinedError("the slope is too weak to rule out any x")
        return self.reported(step, self.sheet[step])

    def get(self, step: str) -> Fraction | None:
        try:
            return self[step]
        except OracleError:
            return None

    @property
    def extrapolated(self) -> bool | None:
        """Whether the point lies outside the data's range of x. None without data."""
        point = self.sheet.get("at" if "at" in self.sheet else "x_fit")
        if point is None or "x_min" not in self.sheet:
            return None
        return not self.sheet["x_min"] <= point <= self.sheet["x_max"]

    @property
    def x_shape(self) -> str:
        """The x values that fit the observed y: an "interval", "two rays" or the "whole line"."""
        if self.question.approximate or self.sheet["strength"] > 0:
            return "interval"
        return "two rays" if self.sheet["x_spread"] > 0 else "whole line"
