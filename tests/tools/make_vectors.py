"""Write fixtures/vectors.jsonl from the oracle: python tests/tools/make_vectors.py

Ids are permanent. Add vectors at the end of a group, and never change or reuse one.
Each vector has a generator of its own, and only arithmetic that every platform rounds alike.
"""

import json
import random
from pathlib import Path

from predcheck.printed import to_digits
from predcheck.suite.cases import REFERENCE, REQUIRED, TIERS, Case, truth_of

PATH = Path(__file__).parents[2] / "fixtures" / "vectors.jsonl"
X, Y = (1.0, 2.0, 3.0, 4.0, 5.0), (3.0, 4.0, 8.0, 9.0, 11.0)


def noisy(seed, n, slope=1.5, intercept=10.0, noise=2.0, at=13.0, level=0.95, m=1, width=20.0):
    rng = random.Random(seed)
    x = [round(rng.random() * width, 2) for _ in range(n)]
    errors = [round(rng.random() + rng.random() + rng.random() - 1.5, 3) * 2 for _ in x]
    y = [round(intercept + slope * a, 4) + noise * e for a, e in zip(x, errors, strict=True)]
    return Case(tuple(x), tuple(round(v, 4) if noise > 0.01 else v for v in y), at, level, m)


def moved(case, x_shift=0.0, y_shift=0.0, x_scale=1.0, y_scale=1.0):
    x, y = [v * x_scale + x_shift for v in case.x], [v * y_scale + y_shift for v in case.y]
    return case._replace(x=tuple(x), y=tuple(y), at=case.at * x_scale + x_shift)


def close(power):
    wiggle = (1, -1, 0, -1, 1)
    return Case(X, tuple(2 * x + 1 + w / 2**power for x, w in zip(X, wiggle, strict=True)), 7.0)


def far(seed, distance):
    case = noisy(seed, 9)
    return case._replace(x=(*case.x, distance), y=(*case.y, 10 + 1.5 * distance + 0.75))


A = Case(X, Y, 7.0)
FORMULAS = ["wrong-df", "z-for-t", "one-tailed", "se-slope-for-s", "mse-for-s", "leverage-dropped"]
SIZES = [3, 4, 5, 6, 10, 20, 30, 31, 32, 33, 50, 64, 100, 101, 123, 200, 257, 345, 400, 700, 1000]
LEVELS = [0.5, 0.6827, 0.75, 0.8, 0.85, 0.9, 0.925, 0.975, 0.98, 0.99, 0.995, 0.9973, 0.999]

# First id, what the group is, the faults that it exists to catch, and its cases.
GROUPS = [
    (
        1,
        "five points",
        FORMULAS,
        [A, A._replace(mean_of=4), A._replace(at=3.0), A._replace(at=0.0)],
    ),
    (
        100,
        "each size",
        ["wrong-df", "z-for-t", "mse-divisor", "wrong-n", "gamma-overflow"],
        [noisy(n, n, at=4.5 + n % 19) for n in SIZES],
    ),
    (
        200,
        "unusual levels",
        ["wrong-level", "one-tailed", "inexact-quantile"],
        [noisy(7, n, level=level) for level in LEVELS for n in (3, 12)],
    ),
    (
        300,
        "the mean of m",
        ["mean-of-ignored", "mean-of-scales-all", "integer-division"],
        [noisy(m, 8, m=m) for m in (2, 3, 7, 8, 9, 10, 100, 1000, 1000000)],
    ),
    (
        400,
        "x0 outside the data",
        ["leverage-dropped", "wrong-x0", "x0-clamped"],
        [noisy(3, 15, at=at) for at in (-50.0, -0.25, 0.0, 20.5, 300.0)],
    ),
    (
        420,
        "falling and flat lines, negative bounds",
        ["sign-lost", "bounds-clamped"],
        [
            noisy(4, 9, slope=-2.0),
            noisy(5, 9, slope=-0.5, intercept=-40.0),
            noisy(6, 7, 0.0, 0.0),
            moved(noisy(8, 11), x_shift=-30.0),
            moved(noisy(8, 11), x_shift=-10.0, y_shift=-25.0),
            Case(X, (2.0, 1.0, 5.0, 1.0, 2.0), 6.0),
            Case((-2.0, -1.0, 0.0, 3.0), (0.0, 1.0, 0.0, -1.0), 0.0),
        ],
    ),
    (
        440,
        "unsorted and repeated x",
        ["rows-sorted", "duplicates-dropped", "zeros-dropped"],
        [
            Case(
                (1.0, 0.0, 2.0, 0.0, 3.0, 1.0, 0.0, 1.0),
                (16.0, 9.0, 17.0, 12.0, 22.0, 13.0, 9.0, 16.0),
                2.0,
            ),
            Case((2.0, 2.0, 2.0, 5.0, 2.0), Y, 3.0),
            Case((9.0, 1.0, 1.0, 9.0), Y[:4], 9.0),
            Case(X[::-1], Y, 2.5),
            Case((1.0, 1.0, 2.0), Y[:3], 1.0),
            Case(X, (3.0, 4.0, 800.0, 9.0, 11.0), 2.0),
        ],
    ),
    (
        460,
        "whole numbers and small ones",
        ["integer-overflow", "float32", "output-rounded"],
        [
            moved(A, x_scale=50000.0),
            moved(A, x_scale=1000.0, y_scale=100000.0),
            moved(A, x_shift=2000.0),
            moved(noisy(9, 12), x_scale=0.01, y_scale=0.03125),
        ],
    ),
    (
        500,
        "timestamps",
        ["raw-sums", "slope-dropped", "uncentred-covariance"],
        [
            moved(A, 1699999990.0, x_scale=10.0),
            moved(A, 1699996400000.0, x_scale=3600000.0),
            moved(noisy(10, 60), 1.7e9),
            moved(noisy(11, 25, m=3), 1.7e12, x_scale=1000.0),
            moved(noisy(12, 12), 1.7e18, x_scale=1e10),
        ],
    ),
    (
        520,
        "offsets",
        ["raw-sums", "slope-dropped"],
        [moved(noisy(13, 10), x, y) for x, y in [(1e7, 0.0), (0.0, 1e8), (-1e8, 1e9), (1e6, -1e6)]],
    ),
    (
        540,
        "near-perfect fits",
        ["sse-by-subtraction"],
        [close(30), close(20), noisy(14, 12, noise=1e-6), noisy(15, 40, -3.3, noise=1e-7, m=5)],
    ),
    (
        560,
        "leverage",
        ["sse-by-subtraction", "raw-sums"],
        [far(16, 1e5), far(17, 1e8), noisy(18, 10, at=1e6), noisy(19, 10, at=-1e12)],
    ),
    (
        580,
        "large n",
        ["gamma-overflow", "z-for-t", "fixed-buffer"],
        [noisy(20, 1001), noisy(21, 2500, level=0.99, m=4), noisy(22, 5000, level=0.9)],
    ),
    (
        600,
        "small and large values",
        ["absolute-threshold", "output-rounded", "float32"],
        [
            moved(A, x_scale=x, y_scale=y)
            for x, y in [(1e-9, 1.0), (1.0, 1e-12), (1e25, 1e25), (1e-25, 1e20)]
        ],
    ),
    (
        620,
        "exact fits",
        ["noise-for-zero", "negative-root"],
        [Case((1.0, 2.0, 4.0), (y,) * 3, 3.0) for y in (0.1, 2.0, 0.0)]
        + [
            Case(X, tuple(2 * x + 1 for x in X), 7.0),
            Case((0.0, 3.0, 9.0, 21.0), (5.0, 6.0, 8.0, 12.0), 1.0),
        ],
    ),
    (
        640,
        "input to refuse",
        ["bad-input-accepted"],
        [
            Case((0.1, 0.1, 0.1), (1.0, 4.0, 6.0), 1.0),
            Case((2.0,) * 5, Y, 2.0),
            Case((1.0, 3.0), (2.0, 7.0), 2.0),
            Case((1.0,), (2.0,), 2.0),
        ],
    ),
    (
        700,
        "extreme scales",
        ["out-of-range"],
        [
            moved(A, x_scale=x, y_scale=y)
            for x, y in [
                (1e160, 1e160),
                (1e-170, 1e-170),
                (1e170, 1.0),
                (1.0, 1e170),
                (1e-170, 1e170),
            ]
        ],
    ),
    (
        720,
        "extreme levels",
        ["inexact-quantile"],
        [Case((*X, 6.0), (*Y, 12.0), 7.0, level) for level in (1 - 1e-12, 1 - 1e-15, 1e-9, 0.01)]
        + [noisy(23, 3, level=1 - 1e-9), noisy(24, 400, level=1 - 1e-12)],
    ),
    (
        740,
        "the last digits",
        ["plain-residuals", "rounded-mean"],
        [
            noisy(25, 10, noise=1e-10),
            moved(noisy(26, 10), 1e14),
            far(27, 1e11),
            moved(A, 1.7e18, x_scale=256.0),
        ],
    ),
    (
        760,
        "unusual levels",
        ["level-clamped", "alpha-for-level"],
        [noisy(23, 12, level=level) for level in (0.2, 0.4, 0.9995, 0.99999)],
    ),
]


def vector(number, name, catches, case):
    truth = truth_of(case)
    entry = {"name": name, "tier": TIERS[truth.tier], "kind": truth.kind, "catches": catches}
    if truth.refusal:
        return {**case.request(number), **entry, "expected": {"error": truth.refusal}, "bounds": {}}
    assert truth.kind == "exact-fits" or truth.is_telling(truth.tier), number
    names = (*REQUIRED, "ci_margin", "pi_margin", "s", "t")
    expected = {
        q: f"{to_digits(truth.sheet[q], 25):.24e}" if truth.sheet[q] else "0" for q in names
    }
    bounds = {
        TIERS[tier]: {name: float(f"{b:.3g}") for name, b in truth.bounds(tier)._asdict().items()}
        for tier in range(truth.tier, REFERENCE + 1)
    }
    return {**case.request(number), **entry, "expected": expected, "bounds": bounds}


def text():
    return "".join(
        json.dumps(vector(first + offset, name, catches, case)) + "\n"
        for first, name, catches, cases in GROUPS
        for offset, case in enumerate(cases)
    )


if __name__ == "__main__":
    PATH.write_text(text(), encoding="utf-8")
