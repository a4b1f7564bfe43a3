"""The catalogue of mistakes, known alike to keys, notes, grading, tolerances and ports.

A mistake swaps steps of the worksheet. The right side of a swap reads the right solution's
steps, and every later step follows from the swapped one.
"""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from predcheck_oracle import OracleError, Worksheet
from predcheck_oracle.formulas import Formula, formulas
from predcheck_oracle.questions import APPROXIMATE_INVERSE

USUAL_LEVELS = (95, 99, 90, 80, 98)


class Mistake(NamedTuple):
    cause: str
    sentence: str
    swaps: Sequence[str] = ()  # One for each way to make it. None: it is told by other signs.


# When several give the same digits, the first ones are named, so the common ones come first.
_MISTAKES = [
    Mistake(
        "ci-for-pi",
        "This is the confidence interval for the mean response. A prediction must also allow "
        "for the scatter of the new observation.",
        ["var_pred = var_fit"],
    ),
    Mistake(
        "pi-for-ci",
        "This is the prediction interval. The interval for the mean response leaves out the "
        "scatter of a new observation.",
        ["var_fit = var_pred; se_fit = se_pred"],
    ),
    Mistake(
        "z-for-t",
        "The normal quantile stands in for t, as if the error's standard deviation were known.",
        ["t = z_quantile(probability)"],
    ),
    Mistake(
        "wrong-df",
        "The degrees of freedom are n - 2, because the line has two estimated coefficients.",
        [
            "t = t_quantile(probability, df + 1)",
            "t = t_quantile(probability, df + 2)",
            "t = t_quantile(probability, df - 1)",
            "df = df + 1",
            "df = df + 2",
            "df = df - 1",
        ],
    ),
    Mistake(
        "one-tailed",
        "All of alpha is put in one tail. A two-sided interval has half of it in each.",
        ["tails = tails / tails"],
    ),
    Mistake(
        "two-tailed",
        "Alpha is split between two tails. A one-sided bound has all of it in one.",
        ["tails = 2 * tails / tails"],
    ),
    Mistake(
        "wrong-level",
        "The interval is for another level than the one stated.",
        [*(f"level = percent({level})" for level in USUAL_LEVELS), "level = (1 + level) / 2"],
    ),
    Mistake(
        "leverage-dropped",
        "The term (x0 - mean of x)^2 / Sxx is left out, so the interval does not widen away "
        "from the centre of the data.",
        ["leverage = 1 / n", "leverage = 0 * mse"],
    ),
    Mistake(
        "mse-divisor",
        "SSE is divided by n or n - 1. MSE divides it by n - 2.",
        ["mse = mse * df / (n - 1)", "mse = mse * df / n", "mse = mse * df"],
    ),
    Mistake(
        "one-over-n-dropped",
        "The term 1/n is left out. It is the uncertainty of the line's height.",
        ["leverage = distance"],
    ),
    Mistake(
        "only-leverage",
        "Only (x0 - mean of x)^2 / Sxx is left under the root.",
        ["leverage = distance; inflation = distance"],
    ),
    Mistake(
        "mse-not-on-leverage",
        "MSE multiplies every term under the root, also (x0 - mean of x)^2 / Sxx.",
        ["distance = distance / mse"],
    ),
    Mistake(
        "mse-for-s",
        "A variance and a standard deviation are confused: s is the square root of MSE.",
        ["mse = mse**2", "mse = s"],
    ),
    Mistake(
        "variance-for-sxx",
        "The variance of x stands in for Sxx, which is n - 1 times as large.",
        ["distance = distance * (n - 1)", "distance = distance * n"],
    ),
    Mistake(
        "uncentred-sxx",
        "The sum of x^2 stands in for Sxx, the sum of squares about the mean.",
        ["distance = (at - x_mean)**2 / (sxx + n * x_mean**2)"],
    ),
    Mistake(
        "wrong-n",
        "The number of observations is miscounted, or the degrees of freedom stand in for it.",
        [
            "leverage = 1 / (n - 1) + distance",
            "leverage = 1 / df + distance",
            "df = df - 1; leverage = 1 / (n - 1) + distance",
            "df = df + 1; leverage = 1 / (n + 1) + distance",
        ],
    ),
    Mistake(
        "mean-of-ignored",
        "This is the interval for one new observation. For the mean of m, the 1 becomes 1/m.",
        ["mean_of = mean_of / mean_of"],
    ),
    Mistake(
        "mean-of-scales-all",
        "The whole variance is divided by m. Only the new observations' part is: the line is "
        "no better known.",
        ["var_pred = (mse + var_fit) / mean_of"],
    ),
    Mistake(
        "x-y-swapped",
        "x is regressed on y. The response and the predictor have changed places.",
        ["sum_x = sum_y; sum_y = sum_x; sum_xx = sum_yy; sum_yy = sum_xx"],
    ),
    Mistake("wrong-x0", "The answer is for another value of x.", ["at = x_mean", "at = 0 * at"]),
    Mistake(
        "alpha-for-level",
        "The level is taken for alpha, which is 1 minus the level.",
        ["level = 1 - level"],
    ),
    Mistake(
        "root-dropped",
        "A square root is left out of the standard error.",
        ["se_fit = var_fit; se_pred = var_pred", "se_fit = s * leverage; se_pred = s * inflation"],
    ),
    Mistake(
        "errors-added",
        "Standard errors are added. It is their squares that add.",
        ["se_pred = s / sqrt(mean_of) + se_fit"],
    ),
    Mistake(
        "se-slope-for-s",
        "The slope's standard error stands in for s, the residual standard error.",
        ["mse = se_slope**2"],
    ),
    Mistake(
        "sd-of-y-for-s",
        "The standard deviation of y stands in for s, which measures scatter about the line.",
        ["mse = y_sd**2"],
    ),
    Mistake(
        "uncentred-x0",
        "x0 is squared without first taking away the mean of x.",
        ["distance = at**2 / sxx"],
    ),
    Mistake(
        "distance-not-squared",
        "The distance from x0 to the mean of x is not squared.",
        ["distance = (at - x_mean) / sxx", "distance = abs(at - x_mean) / sxx"],
    ),
    Mistake(
        "not-simultaneous",
        "The multiplier is for one interval alone, not for the whole family.",
        ["t = t_quantile(1 - (1 - level) / tails, df)"],
    ),
    Mistake(
        "inverse-approximated",
        "This is the textbooks' symmetric approximation, not the inverted prediction band.",
        [APPROXIMATE_INVERSE],
    ),
    Mistake("rounded-too-early", "A step was rounded so far that the result is spoilt."),
    Mistake("truncated", "The last digits are cut off, not rounded."),
    Mistake(
        "typo", "It looks like a slip of the pen: one digit, two in the wrong order, or a sign."
    ),
    Mistake("reversed", "The two ends are in the wrong order."),
    Mistake("carried-forward", "It follows from an earlier step that is wrong."),
    Mistake("not-centred", "The interval is not centred on the fit."),
    Mistake("wrong-scale", "The answer is not on the scale, or in the units, that were asked for."),
    Mistake("inconsistent-givens", "The givens contradict each other or the data."),
    Mistake("too-few-digits", "The answer has too few digits to show that it is right."),
    Mistake("output-rounded", "The port rounds its replies. Write 15 or more significant digits."),
    Mistake("raw-sums", "Digits cancel when x or y is far from 0. Subtract the means first."),
    Mistake(
        "sse-by-subtraction",
        "Digits cancel when the fit is close. Sum the squared residuals; do not subtract.",
    ),
    Mistake("slope-dropped", "A test of rank takes x far from 0 for a constant. Centre x first."),
    Mistake("inexact-quantile", "The t quantile is inexact for this level and degrees of freedom."),
    Mistake("out-of-range", "Squares overflow or underflow. Scale x and y by powers of two."),
    Mistake("float32", "Values pass through single precision, which has 7 digits. Use float64."),
    Mistake("optional-field", "The intervals are right, but another field of the reply is not."),
    Mistake("keeps-state", "A new process answers rightly. Reset every sum for each request."),
    Mistake("good-input-refused", "Only constant x, and fewer than 3 points, may get an error."),
    Mistake("bad-input-accepted", "Constant x, or fewer than 3 points, must get an error reply."),
]
CATALOGUE = {mistake.cause: mistake for mistake in _MISTAKES}


class Slip(NamedTuple):
    """A worksheet on which one mistake has been made."""

    cause: str
    sheet: Worksheet
    swaps: tuple[Formula, ...] = ()


@cache
def _ways() -> list[tuple[str, tuple[Formula, ...], frozenset[str]]]:
    ways = [(mistake.cause, formulas(swap)) for mistake in _MISTAKES for swap in mistake.swaps]
    return [(cause, swaps, frozenset(f.step for f in swaps)) for cause, swaps in ways]


def slips(
    sheet: Worksheet,
    steps: Sequence[str],
    other_points: Sequence[Fraction] = (),
    among: Collection[str] | None = None,
) -> Iterator[Slip]:
    """Each mistake that can be made on the way to `steps`."""
    upstream = frozenset().union(*(sheet.route.sources.get(step, ()) for step in steps))
    for cause, swaps, swapped in _ways():
        is_wanted = among is None or cause in among
        if not is_wanted or upstream.isdisjoint(swapped) or not _could_be_made(cause, sheet):
            continue
        try:
            values = {f.step: sheet.evaluate(f) for f in swaps if f.step in upstream}
        except OracleError:
            continue
        yield Slip(cause, sheet.replace(values), swaps)
    if "at" in upstream:
        for point in other_points:
            yield Slip("wrong-x0", sheet.replace({"at": point}))


def _could_be_made(cause: str, sheet: Worksheet) -> bool:
    is_simultaneous = "f_critical" in sheet or sheet["family"] > 1
    if cause == "not-simultaneous":
        return is_simultaneous
    return not (cause == "z-for-t" and ("sigma" in sheet or "f_critical" in sheet))
