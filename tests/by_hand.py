"""The textbook's formulas in numpy and scipy, as a source of expected values."""

from types import SimpleNamespace

import numpy as np
from scipy import stats

from conftest import BOILING, MORTALITY

PRESSURE, BOILING_POINT = np.loadtxt(BOILING, delimiter=",", skiprows=1, unpack=True)
LATITUDE, DEATHS = np.loadtxt(MORTALITY, delimiter=",", skiprows=1, usecols=(1, 2), unpack=True)


def solve(x=PRESSURE, y=BOILING_POINT, at=29.0, level=0.95):
    x, y = np.asarray(x, float), np.asarray(y, float)
    slope, intercept = np.polyfit(x, y, 1)
    n, sxx = len(x), np.sum((x - x.mean()) ** 2)
    mse = np.sum((y - intercept - slope * x) ** 2) / (n - 2)
    distance = (at - x.mean()) ** 2 / sxx
    fit, h, s = intercept + slope * at, 1 / n + distance, mse**0.5
    t = stats.t.ppf((1 + level) / 2, n - 2)
    return SimpleNamespace(**locals(), se_fit=s * h**0.5, se_pred=s * (1 + h) ** 0.5)


def pair(centre, margin, decimals=4):
    return f"[{centre - margin:.{decimals}f}, {centre + margin:.{decimals}f}]"
