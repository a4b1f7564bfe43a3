"""The steps of a textbook solution, each written once.

One line of text serves to compute a step, to find what it depends on, and to print it.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any


class Formula:
    """`step = expression`, in Python's notation."""

    def __init__(self, line: str) -> None:
        self.step, self.expression = line.split(" = ", 1)
        names = re.findall(r"\b[a-z_][a-z_0-9]*\b(?!\()", self.expression)
        self.calls = frozenset(re.findall(r"(\w+)\(", self.expression))
        self.inputs: tuple[str, ...] = tuple(dict.fromkeys(names))

    def __repr__(self) -> str:
        return f"{self.step} = {self.expression}"

    def bound(self, functions: Mapping[str, Callable[..., Any]]) -> Callable[..., Any]:
        """The expression as a function of its inputs, in the arithmetic of `functions`."""
        # Formulas are constants of the program, never a user's text.
        source = f"lambda {', '.join(self.inputs)}: {self.expression}"
        function: Callable[..., Any] = eval(source, dict(functions))
        return function


@cache
def formulas(text: str) -> tuple[Formula, ...]:
    """One formula for each line, or for each part between semicolons."""
    return tuple(Formula(line.strip()) for line in re.split(r"[;\n]", text) if line.strip())


CHAIN = formulas("""
    df = n - 2
    x_mean = sum_x / n
    y_mean = sum_y / n
    sxx = sum_xx - sum_x**2 / n
    sxy = sum_xy - sum_x * sum_y / n
    syy = sum_yy - sum_y**2 / n
    x_sd = sqrt(sxx / (n - 1))
    y_sd = sqrt(syy / (n - 1))
    slope = sxy / sxx
    intercept = y_mean - slope * x_mean
    r = sxy / sqrt(sxx * syy)
    ssr = sxy**2 / sxx
    sse = syy - ssr
    mse = sse / df
    s = sqrt(mse)

    r_squared = ssr / syy
    adj_r_squared = 1 - (1 - r_squared) * (n - 1) / df
    f = ssr / mse
    se_slope = sqrt(mse / sxx)
    se_intercept = sqrt(mse * (1 / n + x_mean**2 / sxx))
    t_slope = slope / se_slope
    t_intercept = intercept / se_intercept
    p_slope = p_value(t_slope, df)
    p_intercept = p_value(t_intercept, df)

    probability = 1 - (1 - level) / (tails * family)
    t = t_quantile(probability, df)
    slope_margin = t * se_slope
    slope_lower = slope - slope_margin
    slope_upper = slope + slope_margin
    intercept_margin = t * se_intercept
    intercept_lower = intercept - intercept_margin
    intercept_upper = intercept + intercept_margin

    fit = intercept + slope * at
    distance = (at - x_mean)**2 / sxx
    one_over_n = 1 / n
    leverage = 1 / n + distance
    inflation = 1 / mean_of + leverage
    root_leverage = sqrt(leverage)
    root_inflation = sqrt(inflation)
    var_fit = mse * leverage
    se_fit = sqrt(var_fit)
    var_pred = mse * inflation
    se_pred = sqrt(var_pred)
    ci_margin = t * se_fit
    ci_lower = fit - ci_margin
    ci_upper = fit + ci_margin
    pi_margin = t * se_pred
    pi_lower = fit - pi_margin
    pi_upper = fit + pi_margin

    x_fit = (observed - intercept) / slope
    strength = slope**2 - t**2 * mse / sxx
    x_centre = x_mean + slope * (observed - y_mean) / strength
    x_spread = strength * (1 / mean_of + 1 / n) + (observed - y_mean)**2 / sxx
    x_se = sqrt(mse * x_spread) / abs(strength)
    x_margin = t * x_se
    x_lower = x_centre - x_margin
    x_upper = x_centre + x_margin
""")

# Other ways to the same steps that textbooks teach.
SUMS_FROM_MEANS = formulas("""
    sxx = sum_xx - n * x_mean**2
    sxy = sum_xy - n * x_mean * y_mean
    syy = sum_yy - n * y_mean**2
""")
ALTERNATIVES = SUMS_FROM_MEANS + formulas("""
    ssr = slope * sxy
    ssr = slope**2 * sxx
    ssr = r**2 * syy
    r_squared = 1 - sse / syy
    r_squared = r**2
    se_slope = s / sqrt(sxx)
    se_intercept = s * sqrt(1 / n + x_mean**2 / sxx)
    fit = y_mean + slope * (at - x_mean)
    leverage = one_over_n + distance
    se_fit = s * root_leverage
    var_pred = mse / mean_of + var_fit
    var_pred = s**2 / mean_of + se_fit**2
    se_pred = s * root_inflation
    x_fit = x_mean + (observed - y_mean) / slope
""")

# For a problem that starts part of the way down, as from a printout.
BACKWARD = formulas("""
    n = df + 2
    mse = s**2
    sxx = x_sd**2 * (n - 1)
    syy = y_sd**2 * (n - 1)
    var_fit = se_fit**2
    var_pred = se_pred**2
    sse = mse * df
    sxy = slope * sxx
    sxy = r * sqrt(sxx * syy)
    slope = r * y_sd / x_sd
    y_mean = intercept + slope * x_mean
    syy = ssr + sse
    ssr = syy - sse
    ssr = r_squared * syy
    sse = syy * (1 - r**2)
    sxx = mse / se_slope**2
    mse = se_slope**2 * sxx
    se_slope = slope / t_slope
    se_intercept = intercept / t_intercept
    f = t_slope**2
    r_squared = f / (f + df)
    mse = ssr / f
    leverage = var_fit / mse
    distance = leverage - 1 / n
    var_fit = var_pred - mse / mean_of
    mse = (var_pred - var_fit) * mean_of
    mse = var_fit / leverage
    sxx = sxy / slope
    sxx = ssr / slope**2
    x_mean = (y_mean - intercept) / slope
    fit = (ci_lower + ci_upper) / 2
    fit = (pi_lower + pi_upper) / 2
    ci_margin = (ci_upper - ci_lower) / 2
    pi_margin = (pi_upper - pi_lower) / 2
    se_fit = ci_margin / t
    se_pred = pi_margin / t
    sum_x = n * x_mean
    sum_y = n * y_mean
    sum_xx = sxx + n * x_mean**2
    sum_xy = sxy + n * x_mean * y_mean
    sum_yy = syy + n * y_mean**2
""")

# Each interval as its centre, margin, lower end and upper end.
INTERVALS = {
    "ci": ("fit", "ci_margin", "ci_lower", "ci_upper"),
    "pi": ("fit", "pi_margin", "pi_lower", "pi_upper"),
    "slope_ci": ("slope", "slope_margin", "slope_lower", "slope_upper"),
    "intercept_ci": ("intercept", "intercept_margin", "intercept_lower", "intercept_upper"),
    "x_interval": ("x_centre", "x_margin", "x_lower", "x_upper"),
}

RESIDUALS = ("residual_min", "residual_q1", "residual_median", "residual_q3", "residual_max")
SUMS = ("sum_x", "sum_y", "sum_xx", "sum_xy", "sum_yy")
MODEL_QUANTITIES = (
    *("n", "df", "x_mean", "y_mean", "sxx", "sxy", "syy", "intercept", "slope", "sse", "ssr"),
    *("mse", "s", "se_intercept", "se_slope", "t_intercept", "t_slope", "p_intercept", "p_slope"),
    *("f", "r", "r_squared", "adj_r_squared", "intercept_ci", "slope_ci"),
)
POINT_QUANTITIES = (
    *("fit", "leverage", "var_fit", "var_pred", "se_fit", "se_pred", "t", "ci_margin"),
    *("pi_margin", "ci_lower", "ci_upper", "pi_lower", "pi_upper", "ci", "pi"),
)
