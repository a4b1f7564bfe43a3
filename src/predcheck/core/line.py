"""The fitted line and its intervals, formula by formula."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from .inputs import DataError, Scale, count, extremes, number, numbers, probability


class Band(NamedTuple):
    """An interval. Its fields are floats for one point, and arrays for an array of points."""

    fit: Any
    se: Any
    t: float
    margin: Any
    lower: Any
    upper: Any
    leverage: Any
    extrapolated: Any  # None when the data's range is unknown.


def _band(fit: Any, se: Any, t: float, leverage: Any, extrapolated: Any) -> Band:
    margin = t * se
    if fit.ndim == 0:
        fit, se, margin, leverage = float(fit), float(se), float(margin), float(leverage)
        extrapolated = None if extrapolated is None else bool(extrapolated)
    return Band(fit, se, t, margin, fit - margin, fit + margin, leverage, extrapolated)


def _points(at: ArrayLike) -> Any:
    points = numbers(at, "at")
    if points.size:
        extremes(points, "at")
    return points[()]  # One point is far quicker as a scalar than as an array.


@lru_cache(maxsize=256)
def t_critical(level: float, df: int) -> float:
    """The t with P(|T| < t) = level. Forming (1 + level)/2 would lose digits at both ends."""
    if level >= 0.5:
        tail = (1 - level) / 2
        t = -special.stdtrit(df, tail)
        density = (1 + t * t / df) ** (-(df + 1) / 2) / math.sqrt(df) / special.beta(0.5, df / 2)
        return float(t + (special.stdtr(df, -t) - tail) / density)  # Newton, for the 15th digit.
    if level < 1e-9:  # The density is flat here, and t² could underflow.
        return float(level * math.sqrt(df) * special.beta(0.5, df / 2) / 2)
    share = float(special.betaincinv(0.5, df / 2, level))
    return math.sqrt(df * share / (1 - share))


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.copysign(math.inf, top) if top else math.nan


@dataclass(frozen=True, repr=False)
class Line:
    """A least-squares line, from `fit` or `from_summary`.

    It holds roots, not squares, and keeps x on a scale of its own,
    so that data near 1e±170 stay within the range of float64.
    """

    n: int
    y_mean: float
    s: float
    _x_scale: Scale
    _x_mean: tuple[float, float]  # A float and what it lacks: x0 - x̄ must not round.
    _root_sxx: float
    _slope: float
    _x_range: tuple[float, float] | None = None

    def __repr__(self) -> str:
        return f"Line(n={self.n}, intercept={self.intercept!r}, slope={self.slope!r}, s={self.s!r})"

    def confidence_interval(self, at: ArrayLike, level: float = 0.95) -> Band:
        """For the mean response: fit ± t s sqrt(1/n + (x0 - x̄)²/Sxx)."""
        return self._interval(at, level, new_share=0.0)

    def prediction_interval(self, at: ArrayLike, level: float = 0.95, mean_of: int = 1) -> Band:
        """For the mean of m new observations: fit ± t s sqrt(1/m + 1/n + (x0 - x̄)²/Sxx)."""
        return self._interval(at, level, new_share=1 / count(mean_of, "mean_of", 1))

    def _interval(self, at: ArrayLike, level: float, new_share: float) -> Band:
        points, t = _points(at), t_critical(probability(level), self.df)
        main, bits = self._x_scale.parts(points)
        from_mean = (main if bits is None else main + bits) - self._x_mean[0] - self._x_mean[1]
        fit = self._slope * from_mean + self.y_mean
        try:
            with np.errstate(over="raise"):
                leverage = (from_mean / self._root_sxx) ** 2 + 1 / self.n
            se = np.sqrt(leverage + new_share) * self.s
        except FloatingPointError:  # Only the square is out of range.
            root = np.hypot(math.sqrt(1 / self.n), from_mean / self._root_sxx)
            with np.errstate(over="ignore"):
                leverage, se = root * root, np.hypot(root, math.sqrt(new_share)) * self.s
        del from_mean  # Its memory serves the next array.
        outside = self._x_range and (points < self._x_range[0]) | (points > self._x_range[1])
        return _band(fit, se, t, leverage, outside)

    def coefficient_intervals(self, level: float = 0.95) -> list[tuple[float, float]]:
        """The confidence intervals of the intercept and of the slope."""
        t = t_critical(probability(level), self.df)
        estimates = (self.intercept, self.se_intercept), (self.slope, self.se_slope)
        return [(value - t * se, value + t * se) for value, se in estimates]

    @property
    def _root_ssr(self) -> float:
        return self._slope * self._root_sxx

    @property
    def _root_syy(self) -> float:
        return math.hypot(self._root_ssr, self.s * math.sqrt(self.df))

    def _p_value(self, t: float) -> float:
        return 2 * float(special.stdtr(self.df, -abs(t)))

    df = property(lambda self: self.n - 2)
    x_mean = property(lambda self: sum(self._x_mean) * self._x_scale.unit + self._x_scale.origin)
    slope = property(lambda self: self._slope / self._x_scale.unit)
    intercept = property(lambda self: self.confidence_interval(0.0).fit)
    sxx = property(
        lambda self: self._root_sxx * self._root_sxx * self._x_scale.unit * self._x_scale.unit
    )
    sxy = property(lambda self: self._root_ssr * self._root_sxx * self._x_scale.unit)
    syy = property(lambda self: self.ssr + self.sse)
    ssr = property(lambda self: self._root_ssr * self._root_ssr)
    sse = property(lambda self: self.mse * self.df)
    mse = property(lambda self: self.s * self.s)
    se_slope = property(lambda self: self.s / self._root_sxx / self._x_scale.unit)
    se_intercept = property(lambda self: self.confidence_interval(0.0).se)
    t_slope = property(lambda self: _ratio(self._root_ssr, self.s))
    t_intercept = property(lambda self: _ratio(self.intercept, self.se_intercept))
    p_slope = property(lambda self: self._p_value(self.t_slope))
    p_intercept = property(lambda self: self._p_value(self.t_intercept))
    f = property(lambda self: self.t_slope * self.t_slope)
    r = property(lambda self: _ratio(self._root_ssr, self._root_syy))
    r_squared = property(lambda self: self.r * self.r)
    adj_r_squared = property(lambda self: 1 - (self.n - 1) * _ratio(self.s, self._root_syy) ** 2)
    intercept_ci = property(lambda self: self.coefficient_intervals()[0])
    slope_ci = property(lambda self: self.coefficient_intervals()[1])


def from_summary(
    *, n: int, x_mean: float, sxx: float, intercept: float, slope: float, mse: float
) -> Line:
    """The line that a textbook exercise describes by its summaries."""
    if number(sxx, "sxx", 0) == 0:
        raise DataError("sxx is 0: x is constant, so the line has no slope")
    centre, slope = number(x_mean, "x_mean"), number(slope, "slope")
    y_mean = number(intercept, "intercept") + slope * centre
    is_long = isinstance(x_mean, int | np.integer) and abs(centre) > 2**53
    scale, centre = (Scale(origin=int(x_mean)), 0.0) if is_long else (Scale(), centre)
    s = math.sqrt(number(mse, "mse", 0))
    return Line(count(n, "n", 3), y_mean, s, scale, (centre, 0.0), math.sqrt(sxx), slope)


class KnownLine(NamedTuple):
    """A line with nothing estimated, from `from_parameters`."""

    intercept: float
    slope: float
    sigma: float

    def prediction_interval(
        self, at: ArrayLike, level: float = 0.95, mean_of: int = 1, *, sigmas: float | None = None
    ) -> Band:
        """fit ± z sigma / sqrt(m), with z from the level unless `sigmas` gives it."""
        z = math.sqrt(2) * float(special.erfinv(probability(level)))
        fit = self.intercept + self.slope * _points(at).astype(float)
        leverage = 0 * abs(fit)
        se = self.sigma * np.sqrt(1 / count(mean_of, "mean_of", 1) + leverage)
        return _band(fit, se, z if sigmas is None else number(sigmas, "sigmas", 0), leverage, None)


def from_parameters(*, intercept: float, slope: float, sigma: float) -> KnownLine:
    """The line of a model whose parameters are known."""
    return KnownLine(
        number(intercept, "intercept"), number(slope, "slope"), number(sigma, "sigma", 0)
    )
