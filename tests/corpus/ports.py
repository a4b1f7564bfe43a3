"""Sound and faulty ports, each a few changed steps of one centred two-pass method.

Nothing here comes from predcheck, so the ports cannot share a mistake with the suite.
"""

from math import copysign, fsum, gamma, inf, nan, pi, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

TEXTBOOK = 0
REQUIRED = ["fit", "ci_lower", "ci_upper", "pi_lower", "pi_upper"]


def total(values):
    """A plain loop, as in C: the built-in sum is compensated from Python 3.12."""
    result = 0.0
    for value in values:
        result += value
    return result


def dot(left, right):
    return total(a * b for a, b in zip(left, right, strict=True))


def upper_t(df, tail):
    return -float(stdtrit(df, tail))


def ratio(top, bottom):
    """Division as IEEE 754 has it, where Python would raise."""
    return top / bottom if bottom else copysign(inf, top) if top else nan


STEPS = {
    "x": lambda w: w.given_x,
    "y": lambda w: w.given_y,
    "at": lambda w: w.given_at,
    "level": lambda w: w.given_level,
    "m": lambda w: w.mean_of,
    "n": lambda w: len(w.x),
    "refuses": lambda w: w.n < 3 or min(w.x) == max(w.x),
    "df": lambda w: w.n - 2,
    "x_mean": lambda w: total(w.x) / w.n,
    "y_mean": lambda w: total(w.y) / w.n,
    "dx": lambda w: [a - w.x_mean for a in w.x],
    "dy": lambda w: [b - w.y_mean for b in w.y],
    "sxx": lambda w: dot(w.dx, w.dx),
    "sxy": lambda w: dot(w.dx, w.dy),
    "syy": lambda w: dot(w.dy, w.dy),
    "slope": lambda w: ratio(w.sxy, w.sxx),
    "intercept": lambda w: w.y_mean - w.slope * w.x_mean,
    "residuals": lambda w: [b - w.slope * a for a, b in zip(w.dx, w.dy, strict=True)],
    "sse": lambda w: dot(w.residuals, w.residuals),
    "mse": lambda w: ratio(w.sse, w.df),
    "s": lambda w: sqrt(w.mse),
    "fit": lambda w: w.y_mean + w.slope * (w.at - w.x_mean),
    "distance": lambda w: ratio((w.at - w.x_mean) ** 2, w.sxx),
    "leverage": lambda w: 1 / w.n + w.distance,
    "se_fit": lambda w: w.s * sqrt(w.leverage),
    "se_pred": lambda w: w.s * sqrt(1 / w.m + w.leverage),
    "tail": lambda w: (1 - w.level) / 2,
    "t": lambda w: upper_t(w.df, w.tail),
    "ci_margin": lambda w: w.t * w.se_fit,
    "pi_margin": lambda w: w.t * w.se_pred,
    "ci_lower": lambda w: w.fit - w.ci_margin,
    "ci_upper": lambda w: w.fit + w.ci_margin,
    "pi_lower": lambda w: w.fit - w.pi_margin,
    "pi_upper": lambda w: w.fit + w.pi_margin,
    # The rest are optional, and no interval rests on them.
    "ssr": lambda w: w.slope * w.sxy,
    "var_fit": lambda w: w.se_fit**2,
    "var_pred": lambda w: w.se_pred**2,
    "se_slope": lambda w: w.s / sqrt(w.sxx),
    "se_intercept": lambda w: w.s * sqrt(1 / w.n + w.x_mean**2 / w.sxx),
    "t_slope": lambda w: ratio(w.slope, w.se_slope),
    "t_intercept": lambda w: ratio(w.intercept, w.se_intercept),
    "p_slope": lambda w: 2 * stdtr(w.df, -abs(w.t_slope)),
    "p_intercept": lambda w: 2 * stdtr(w.df, -abs(w.t_intercept)),
    "f": lambda w: ratio(w.ssr, w.mse),
    "r": lambda w: ratio(w.sxy, sqrt(w.sxx) * sqrt(w.syy)),
    "r_squared": lambda w: w.r**2,
    "adj_r_squared": lambda w: 1 - (1 - w.r_squared) * (w.n - 1) / w.df,
    "slope_ci": lambda w: [w.slope + sign * w.t * w.se_slope for sign in (-1, 1)],
    "intercept_ci": lambda w: [w.intercept + sign * w.t * w.se_intercept for sign in (-1, 1)],
    "extrapolated": lambda w: not min(w.x) <= w.at <= max(w.x),
}
OPTIONAL = """n df x_mean y_mean sxx sxy syy intercept slope sse ssr mse s se_intercept se_slope
t_intercept t_slope p_intercept p_slope f r r_squared adj_r_squared intercept_ci slope_ci leverage
var_fit var_pred se_fit se_pred t ci_margin pi_margin extrapolated"""


class Worksheet:
    """One request. Each step is worked out when first read."""

    def __init__(self, steps, **known):
        self.__dict__.update(known, steps=steps)

    def __getattr__(self, name):
        value = self.__dict__[name] = self.steps[name](self)
        return value


class Port:
    """The sound method with some steps replaced. It also replies with the names in `sends`."""

    def __init__(self, sends="", prints=lambda value: value, **steps):
        self.sends, self.prints, self.steps = sends.split(), prints, STEPS | steps

    def start(self):
        """The function to verify. Its `memory` lasts between requests, as a process's would."""
        memory = {}

        def intervals(x, y, at, level, mean_of):
            request = {"given_x": x, "given_y": y, "given_at": at, "given_level": level}
            w = Worksheet(self.steps, memory=memory, mean_of=mean_of, **request)
            if w.refuses:
                raise ValueError("cannot fit a line to these data")
            return {name: self.prints(getattr(w, name)) for name in REQUIRED + self.sends}

        return intervals


def printf(pattern):
    return lambda value: float(pattern % value)


def welford(w):
    x_mean = y_mean = sxx = sxy = 0.0
    for count, (a, b) in enumerate(zip(w.x, w.y, strict=True), 1):
        step = a - x_mean
        x_mean += step / count
        y_mean += (b - y_mean) / count
        sxx += step * (a - x_mean)
        sxy += step * (b - y_mean)
    return {"x_mean": x_mean, "y_mean": y_mean, "sxx": sxx, "sxy": sxy}


def qr_solution(w):
    q, r = np.linalg.qr(np.column_stack([np.ones(w.n), w.dx]))
    return np.linalg.solve(r, q.T @ w.y)


INTERCEPT_FORM = {
    "residuals": lambda w: [b - (w.intercept + w.slope * a) for a, b in zip(w.x, w.y, strict=True)],
    "fit": lambda w: w.intercept + w.slope * w.at,
}

SOUND = {
    "centred-two-pass": Port(),
    "printed-to-15-digits": Port(prints=printf("%.15g")),
    "intercept-and-slope": Port(t=lambda w: stdtrit(w.df, (1 + w.level) / 2), **INTERCEPT_FORM),
    "welford-with-residual-pass": Port(
        running=welford,
        x_mean=lambda w: w.running["x_mean"],
        y_mean=lambda w: w.running["y_mean"],
        sxx=lambda w: w.running["sxx"],
        sxy=lambda w: w.running["sxy"],
    ),
    "qr-on-centred-x": Port(
        solution=qr_solution,
        slope=lambda w: w.solution[1],
        residuals=lambda w: w.y - (w.solution[0] + w.slope * np.array(w.dx)),
        fit=lambda w: w.solution[0] + w.slope * (w.at - w.x_mean),
    ),
    "every-optional-quantity": Port(
        sends=OPTIONAL, x_mean=lambda w: fsum(w.x) / w.n, y_mean=lambda w: fsum(w.y) / w.n
    ),
}


class Fault(NamedTuple):
    port: Port
    tier: int | None  # The highest that it deserves.
    cause: str | None


def fault(cause=None, tier=None, **changes):
    return Fault(Port(**changes), tier, cause)


def z(w):
    return -ndtri(w.tail)


def table_row(df):
    """The row of a printed table that a careful student takes: the nearest one below."""
    return df if df <= 30 else max(row for row in (30, 40, 50, 60, 80, 100, 120) if row <= df)


def cornish_fisher(w):
    q = z(w)
    return q + (q**3 + q) / (4 * w.df) + (5 * q**5 + 16 * q**3 + 3 * q) / (96 * w.df**2)


def newton_with_gamma(w):
    """A last Newton step whose density overflows from about 340 df."""
    t = upper_t(w.df, w.tail)
    density = gamma((w.df + 1) / 2) / gamma(w.df / 2) / sqrt(w.df * pi)
    density *= (1 + t * t / w.df) ** (-(w.df + 1) / 2)
    return t + (stdtr(w.df, -t) - w.tail) / density


def sse_never_reset(w):
    w.memory["sse"] = w.memory.get("sse", 0.0) + dot(w.residuals, w.residuals)
    return w.memory["sse"]


def single(values):
    return np.float32(values).tolist()


def distinct_points(w):
    return list(dict.fromkeys(zip(w.given_x, w.given_y, strict=True)))


RAW_SUMS = {
    "sxx": lambda w: dot(w.x, w.x) - total(w.x) ** 2 / w.n,
    "sxy": lambda w: dot(w.x, w.y) - total(w.x) * total(w.y) / w.n,
    "syy": lambda w: dot(w.y, w.y) - total(w.y) ** 2 / w.n,
}
SUBTRACTED_SSE = {"sse": lambda w: max(0.0, w.syy - w.slope * w.sxy)}

FAULTY = {
    # The quantile.
    "z-for-t": fault("z-for-t", t=z),
    "z-above-30-df": fault("z-for-t", t=lambda w: z(w) if w.df > 30 else STEPS["t"](w)),
    "z-above-200-df": fault("z-for-t", t=lambda w: z(w) if w.df > 200 else STEPS["t"](w)),
    "z-above-1000-df": fault("z-for-t", t=lambda w: z(w) if w.df > 1000 else STEPS["t"](w)),
    "df-capped-at-1000": fault(tier=TEXTBOOK, t=lambda w: upper_t(min(w.df, 1000), w.tail)),
    "t-with-n-minus-1-df": fault("wrong-df", t=lambda w: upper_t(w.n - 1, w.tail)),
    "t-with-n-df": fault("wrong-df", t=lambda w: upper_t(w.n, w.tail)),
    "n-minus-1-df-throughout": fault("wrong-df", df=lambda w: w.n - 1),
    "one-tailed": fault("one-tailed", tail=lambda w: 1 - w.level),
    "tail-halved-twice": fault("wrong-level", tail=lambda w: (1 - w.level) / 4),
    "level-fixed-at-95": fault("wrong-level", level=lambda w: 0.95),
    "level-in-whole-percent": fault(level=lambda w: min(int(w.given_level * 100), 99) / 100),
    "level-taken-for-alpha": fault(tail=lambda w: w.level / 2),
    "negative-t": fault("reversed", t=lambda w: stdtrit(w.df, w.tail)),
    "t-to-3-decimals": fault("inexact-quantile", t=lambda w: round(STEPS["t"](w), 3)),
    "t-from-table-rows": fault(t=lambda w: upper_t(table_row(w.df), w.tail)),
    "t-by-short-series": fault("inexact-quantile", t=cornish_fisher),
    "level-capped-at-99": fault(level=lambda w: min(w.given_level, 0.99)),
    "gamma-overflows": fault(t=newton_with_gamma),
    # The variance.
    "mse-over-n": fault("mse-divisor", mse=lambda w: w.sse / w.n),
    "sd-of-residuals": fault("mse-divisor", mse=lambda w: w.sse / (w.n - 1)),
    "mse-for-s": fault("mse-for-s", s=lambda w: w.mse),
    "sd-of-y-for-s": fault("sd-of-y-for-s", s=lambda w: sqrt(w.syy / (w.n - 1))),
    "se-slope-for-s": fault("se-slope-for-s", s=lambda w: sqrt(w.mse / w.sxx)),
    "ci-for-pi": fault("ci-for-pi", se_pred=lambda w: w.se_fit),
    "pi-for-ci": fault("pi-for-ci", se_fit=lambda w: w.se_pred),
    "leverage-dropped": fault("leverage-dropped", distance=lambda w: 0.0),
    "one-over-n-by-integer-division": fault(
        "one-over-n-dropped", leverage=lambda w: 1 // w.n + w.distance
    ),
    "variance-for-sxx": fault(
        "variance-for-sxx", distance=lambda w: STEPS["distance"](w) * (w.n - 1)
    ),
    "uncentred-sxx": fault(
        "uncentred-sxx", distance=lambda w: (w.at - w.x_mean) ** 2 / dot(w.x, w.x)
    ),
    "mse-not-on-leverage": fault(
        "mse-not-on-leverage",
        se_fit=lambda w: sqrt(w.mse / w.n + w.distance),
        se_pred=lambda w: sqrt(w.mse * (1 / w.m + 1 / w.n) + w.distance),
    ),
    "distance-not-squared": fault(
        "distance-not-squared", distance=lambda w: abs(w.at - w.x_mean) / w.sxx
    ),
    "standard-errors-added": fault("errors-added", se_pred=lambda w: w.se_fit + w.s / sqrt(w.m)),
    "mean-of-ignored": fault("mean-of-ignored", m=lambda w: 1),
    "mean-of-scales-all": fault(
        "mean-of-scales-all", se_pred=lambda w: w.s * sqrt((1 + w.leverage) / w.m)
    ),
    "one-over-m-by-integer-division": fault(
        "ci-for-pi", se_pred=lambda w: w.s * sqrt(1 // w.m + w.leverage)
    ),
    "mean-of-capped-at-n": fault(m=lambda w: min(w.mean_of, w.n)),
    # The data and the line.
    "x-y-swapped": fault("x-y-swapped", x=lambda w: w.given_y, y=lambda w: w.given_x),
    "x0-clamped-to-data": fault(at=lambda w: min(max(w.given_at, min(w.x)), max(w.x))),
    "x0-read-as-integer": fault(at=lambda w: float(int(w.given_at))),
    "x0-of-zero-taken-as-missing": fault("wrong-x0", at=lambda w: w.given_at or w.x_mean),
    "x-sorted-without-y": fault(x=lambda w: sorted(w.given_x)),
    "constant-x-judged-by-its-ends": fault(refuses=lambda w: w.n < 3 or w.x[0] == w.x[-1]),
    "repeated-points-dropped": fault(
        points=distinct_points,
        x=lambda w: [a for a, _ in w.points],
        y=lambda w: [b for _, b in w.points],
    ),
    "zero-y-taken-as-missing": fault(
        x=lambda w: [a for a, b in zip(w.given_x, w.given_y, strict=True) if b],
        y=lambda w: [b for b in w.given_y if b],
    ),
    "last-residual-skipped": fault(sse=lambda w: dot(w.residuals[:-1], w.residuals[:-1])),
    "buffer-of-256-points": fault(x=lambda w: w.given_x[:256], y=lambda w: w.given_y[:256]),
    "buffer-of-1024-points": fault(
        tier=TEXTBOOK, x=lambda w: w.given_x[:1024], y=lambda w: w.given_y[:1024]
    ),
    "slope-loses-its-sign": fault(slope=lambda w: abs(w.sxy) / w.sxx),
    "lower-bound-clamped-at-zero": fault(pi_lower=lambda w: max(0.0, w.fit - w.pi_margin)),
    "refuses-three-points": fault(refuses=lambda w: w.n <= 3 or min(w.x) == max(w.x)),
    # State that outlives a request.
    "t-cached-by-df": fault(t=lambda w: w.memory.setdefault(w.df, STEPS["t"](w))),
    "slope-cached-by-x": fault(slope=lambda w: w.memory.setdefault(tuple(w.x), w.sxy / w.sxx)),
    "sse-never-reset": fault(sse=sse_never_reset),
    # Precision.
    "raw-sums": fault("raw-sums", tier=TEXTBOOK, **RAW_SUMS, **SUBTRACTED_SSE),
    "raw-sums-with-residual-pass": fault("raw-sums", tier=TEXTBOOK, **RAW_SUMS),
    "sse-by-subtraction": fault("sse-by-subtraction", tier=TEXTBOOK, **SUBTRACTED_SSE),
    "sse-from-r-squared": fault(
        "sse-by-subtraction", tier=TEXTBOOK, sse=lambda w: w.syy * max(0.0, 1 - w.r_squared)
    ),
    "se-fit-from-uncentred-covariance": fault(
        "raw-sums",
        tier=TEXTBOOK,
        leverage=lambda w: (dot(w.x, w.x) / w.n - 2 * w.at * w.x_mean + w.at**2) / w.sxx,
    ),
    "rank-cut-off-on-uncentred-x": fault(
        "slope-dropped",
        tier=TEXTBOOK,
        slope=lambda w: w.sxy / w.sxx if w.sxx > 1e-14 * dot(w.x, w.x) else 0.0,
    ),
    "float32-data": fault(x=lambda w: single(w.given_x), y=lambda w: single(w.given_y)),
    "float32-sums": fault(
        x_mean=lambda w: float(np.cumsum(w.x, dtype=np.float32)[-1]) / w.n,
        y_mean=lambda w: float(np.cumsum(w.y, dtype=np.float32)[-1]) / w.n,
    ),
    "epsilon-added-to-sxx": fault(tier=TEXTBOOK, sxx=lambda w: dot(w.dx, w.dx) + 1e-12),
    "small-sxx-refused": fault(tier=TEXTBOOK, refuses=lambda w: w.n < 3 or w.sxx < 1e-10),
    "small-sse-set-to-zero": fault(
        tier=TEXTBOOK, mse=lambda w: w.sse / w.df if w.sse > 1e-12 else 0.0
    ),
    "printed-to-4-decimals": fault("output-rounded", prints=printf("%.4f")),
    "printed-to-6-digits": fault("output-rounded", prints=printf("%g")),
    "printed-to-12-decimals": fault("output-rounded", tier=TEXTBOOK, prints=printf("%.12f")),
    # Refusals.
    "constant-x-judged-by-sxx": fault(
        "bad-input-accepted", tier=TEXTBOOK, refuses=lambda w: w.n < 3 or w.sxx == 0
    ),
    "two-points-accepted": fault(
        "bad-input-accepted", tier=TEXTBOOK, refuses=lambda w: len(set(w.x)) < 2
    ),
    "constant-y-refused": fault(
        tier=TEXTBOOK, refuses=lambda w: STEPS["refuses"](w) or min(w.y) == max(w.y)
    ),
    # Right intervals beside a wrong optional quantity.
    "se-slope-without-root": fault(sends="se_slope", se_slope=lambda w: w.s / w.sxx),
    "r-loses-its-sign": fault(sends="r", r=lambda w: abs(STEPS["r"](w))),
    "p-slope-one-tailed": fault(sends="p_slope", p_slope=lambda w: stdtr(w.df, -abs(w.t_slope))),
    "ssr-means-residuals": fault(sends="ssr", ssr=lambda w: w.sse),
    "r-squared-in-percent": fault(sends="r_squared", r_squared=lambda w: 100 * w.r**2),
    "slope-ci-always-95": fault(
        sends="slope_ci",
        slope_ci=lambda w: [w.slope + k * upper_t(w.df, 0.025) * w.se_slope for k in (-1, 1)],
    ),
    "extrapolated-at-the-ends": fault(
        sends="extrapolated", extrapolated=lambda w: not min(w.x) < w.at < max(w.x)
    ),
    "extrapolated-assumes-sorted-x": fault(
        sends="extrapolated", extrapolated=lambda w: not w.x[0] <= w.at <= w.x[-1]
    ),
}
