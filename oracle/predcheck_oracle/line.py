"""The Python interface: named quantities as mpf, each confirmed to the requested digits."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import mpmath

from . import distributions
from .distributions import Mpf
from .errors import OracleError, PrecisionError, UndefinedError
from .exact import Data, Number, exact
from .formulas import CHAIN, INTERVALS, RESIDUALS, SUMS
from .questions import Model, Question, Solution, Transform

_STEPS = {"n", "sigma", "coverage", *SUMS, *RESIDUALS, *(formula.step for formula in CHAIN)}
_UNSUPPORTED = {
    "weights": "weights are",
    "through_origin": "fits through the origin are",
    "predictors": "several predictors are",
}


class Band(NamedTuple):
    """One interval at one point."""

    fit: Mpf
    se: Mpf
    t: Mpf
    margin: Mpf
    lower: Mpf
    upper: Mpf


class Quantities:
    """Every quantity as an attribute. One that is undefined is NaN."""

    def __init__(self, solve: Callable[[int], Solution], digits: int) -> None:
        if not isinstance(digits, int) or not 1 <= digits <= 10_000:
            raise OracleError("digits must be a whole number from 1 to 10,000")
        self._solve, self.digits = cache(solve), digits
        self._first = self._solve(digits + 10)

    def __getattr__(self, name: str) -> Any:
        if name in INTERVALS:
            return tuple(getattr(self, end) for end in INTERVALS[name][2:])
        if name in ("extrapolated", "x_shape"):
            return getattr(self._first, name)
        if name not in _STEPS:
            raise AttributeError(name)
        if name in ("n", "df"):
            return int(self._first[name])
        if self._first.is_open(name):
            return mpmath.inf if name.endswith("upper") else -mpmath.inf
        try:
            return self._confirmed(name)
        except UndefinedError:
            return mpmath.nan

    def _confirmed(self, name: str) -> Mpf:
        """Raise the precision until two runs agree, since a difference can cancel any digits."""
        previous = None
        for extra in (10, 25, 60, 150, 400, 1000):
            solution = self._solve(self.digits + extra)
            with distributions.working(self.digits) as mp:
                if name.startswith("p_"):  # It can be too small to hold as a fraction.
                    t = solution[f"t_{name[2:]}"]
                    value = +distributions.two_sided_p(t, solution["df"], self.digits + extra)
                else:
                    value = distributions.to_mpf(solution[name])
                tolerance = abs(value) / mp.mpf(10) ** (self.digits + 2)
                if previous is not None and abs(value - previous) <= tolerance:
                    return mpmath.mp.make_mpf(value._mpf_)
                previous = value
        raise PrecisionError(f"{name} did not settle to {self.digits} digits; it may be exactly 0")


class Line(Quantities):
    """A fitted line. Its own `slope_ci` and `intercept_ci` are at 95%."""

    def __init__(self, model: Model, digits: int) -> None:
        self._model, self._sheet = model, cache(model.worksheet)
        super().__init__(self._solver(Question()), digits)

    def _solver(self, question: Question) -> Callable[[int], Solution]:
        return lambda digits: Solution(self._model, self._sheet(digits), question)

    def at(self, at: Number | None = None, level: Number = "0.95", **options: Any) -> Quantities:
        """Every quantity at one point and level. The options are those of an answer in a key."""
        _refuse(options.keys() - {*Question._fields, "divided_by"})
        divisor = exact(options.pop("divided_by", 1), "divided_by")
        if divisor <= 0:
            raise OracleError("divided_by must be positive")
        options.update(at=at, level=level, times=exact(options.get("times", 1), "times") / divisor)
        for name in ("at", "level", "observed", "sigmas", "mean_of", "total_of", "family"):
            if options.get(name) is not None:
                options[name] = exact(options[name], name)
        return Quantities(self._solver(Question(**options)), self.digits)

    def confidence_interval(self, at: Number, level: Number = "0.95", **options: Any) -> Band:
        """The interval for the mean response."""
        point = self.at(at, level, **options)
        return Band(point.fit, point.se_fit, point.t, point.ci_margin, *point.ci)

    def prediction_interval(self, at: Number, level: Number = "0.95", **options: Any) -> Band:
        """The interval for a new observation, or the mean or total of several."""
        if options.get("simultaneous") == "working-hotelling":
            raise OracleError("the Working-Hotelling band is for the mean response only")
        point = self.at(at, level, **options)
        return Band(point.fit, point.se_pred, point.t, point.pi_margin, *point.pi)

    def inverse_prediction(
        self, observed: Number, level: Number = "0.95", **options: Any
    ) -> Quantities:
        """`x_fit`, `x_shape` and `x_interval`. Two rays lie outside `x_interval`."""
        return self.at(None, level, observed=observed, **options)


def _refuse(names: Iterable[str]) -> None:
    for name in names:
        if name in _UNSUPPORTED:
            raise OracleError(f"{_UNSUPPORTED[name]} not supported")
        raise OracleError(f"{name} is not a quantity or option that the oracle knows")


def _transform(functions: Mapping[str, str] | None) -> Transform:
    if not isinstance(functions or {}, Mapping) or set(functions or {}) - {"x", "y"}:
        raise OracleError('transform names a function for x or y, as in {"y": "ln"}')
    return Transform(**functions or {})


def fit(
    x: Iterable[Number],
    y: Iterable[Number],
    digits: int = 50,
    *,
    transform: Mapping[str, str] | None = None,
    **unsupported: object,
) -> Line:
    """Fit a line to data, perhaps after a `transform` such as {"y": "ln"}."""
    _refuse(unsupported)
    return Line(Model(Data(x, y), transform=_transform(transform)), digits)


def from_summary(
    *, digits: int = 50, transform: Mapping[str, str] | None = None, **given: Number
) -> Line:
    """Start from any steps that are enough, such as n, x_mean, sxx, intercept, slope and mse."""
    _refuse(given.keys() - _STEPS)
    values: dict[str, Fraction] = {name: exact(value, name) for name, value in given.items()}
    model = Model(given=values, transform=_transform(transform))
    sheet = model.worksheet()
    contradictions = {
        "df is not n - 2": "n" in sheet and sheet["df"] != sheet["n"] - 2,
        "mse is not the square of s": {"s", "mse"} <= values.keys()
        and abs(values["s"] ** 2 - values["mse"]) > values["mse"] / 20,
        "they make a sum of squares negative": any(
            (sheet.get(name) or 0) < 0 for name in ("sxx", "syy", "sse")
        ),
    }
    for message, found in contradictions.items():
        if found:
            raise OracleError(f"the summaries contradict each other: {message}")
    return Line(model, digits)


def from_parameters(*, intercept: Number, slope: Number, sigma: Number, digits: int = 50) -> Line:
    """A line with nothing estimated. Its intervals take a `level` or `sigmas`."""
    return from_summary(intercept=intercept, slope=slope, sigma=sigma, digits=digits)
