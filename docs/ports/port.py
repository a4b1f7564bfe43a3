"""predcheck verify --callable port.py:intervals"""

from math import sqrt
from statistics import fmean

from scipy.special import stdtrit


def intervals(
    x: list[float], y: list[float], at: float, level: float, mean_of: int
) -> dict[str, float]:
    n = len(x)
    if n < 3 or min(x) == max(x):
        raise ValueError("needs 3 points, and an x that varies")
    x_mean, y_mean = fmean(x), fmean(y)
    centred = [(a - x_mean, b - y_mean) for a, b in zip(x, y, strict=True)]
    sxx = sum(dx * dx for dx, _ in centred)
    slope = sum(dx * dy for dx, dy in centred) / sxx
    mse = sum((dy - slope * dx) ** 2 for dx, dy in centred) / (n - 2)
    fit = y_mean + slope * (at - x_mean)
    leverage = 1 / n + (at - x_mean) ** 2 / sxx
    t = -stdtrit(n - 2, (1 - level) / 2)
    ci, pi = t * sqrt(mse * leverage), t * sqrt(mse * (1 / mean_of + leverage))
    return {
        "fit": fit,
        "ci_lower": fit - ci,
        "ci_upper": fit + ci,
        "pi_lower": fit - pi,
        "pi_upper": fit + pi,
    }
