"""The t, F and normal distributions to any precision, in a private mpmath context.

Everything is stated for W = sqrt(g F(g, df)), which is |t| when g is 1.
"""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath

from .errors import PrecisionError

Mpf = Any  # mpmath ships no types.

# At a value w: P(W < w), P(W > w), the density of ln W, and the slope of its logarithm.
_Distribution = Callable[[Mpf], tuple[Mpf, Mpf, Mpf, Mpf]]

_GUARD_DIGITS = 8
_mp = mpmath.MPContext()
_lock = threading.RLock()


@contextmanager
def working(digits: int) -> Iterator[Any]:
    """The private context, set to a little more than `digits`."""
    with _lock, _mp.workdps(digits + _GUARD_DIGITS):
        yield _mp


def to_mpf(value: Fraction) -> Mpf:
    """Round to the working precision."""
    return _mp.mpf(value.numerator) / value.denominator


def _far_tail_series(a: Mpf, b: Mpf, ratio: Mpf) -> Mpf | None:
    """2F1(1 - a, 1; b + 1; -ratio), or None where its terms do not die out.

    The terms come to alternate, and the error is less than the first one left out,
    even where the series diverges in the end.
    """
    total = term = _mp.one
    for k in range(2 * _mp.prec + int(a)):
        term *= (a - 1 - k) * ratio / (b + 1 + k)
        total += term
        if abs(term) < _mp.eps * total:
            return total
    return None


def _root_f(g: Fraction, df: Fraction, spare_bits: int | None = None) -> _Distribution:
    """W's distribution is the incomplete beta function I_x(g/2, df/2), x = w² / (df + w²)."""
    a, b = to_mpf(g / 2), to_mpf(df / 2)
    spare = _mp.prec + 20 if spare_bits is None else spare_bits
    extra = spare + int(df + g).bit_length()
    with _mp.extraprec(extra):
        beta = _mp.beta(a, b)

    def distribution(w: Mpf) -> tuple[Mpf, Mpf, Mpf, Mpf]:
        with _mp.extraprec(extra):
            square = w * w
            x, rest = square / (2 * b + square), 2 * b / (2 * b + square)
            front = x**a * rest**b / beta
        series = None
        if x > 0.75 or (x > a / (a + b) and _mp.mag(front) < 10 - spare):
            series = _far_tail_series(a, b, rest / x)
        if series is not None:
            outside = front * series / (b * x)
            inside = 1 - outside
        else:
            # The tail is a difference here, so it needs as many more bits as it is small.
            with _mp.extraprec(extra):
                inside = front / a * _mp.hyp2f1(a + b, 1, a + 1, x, maxterms=10**6)
                outside = 1 - inside
            if outside <= 0 or _mp.mag(outside) < -extra - 10:
                return _root_f(g, df, 2 * extra)(w)
        return inside, outside, 2 * front, 2 * (a - (a + b) * x)

    return distribution


def _half_normal(w: Mpf) -> tuple[Mpf, Mpf, Mpf, Mpf]:
    scaled = w / _mp.sqrt(2)
    return _mp.erf(scaled), _mp.erfc(scaled), 2 * w * _mp.npdf(w), 1 - w * w


def _solve(distribution: _Distribution, level: Fraction, start: Mpf) -> Mpf:
    """Newton's method for the logarithm of the smaller probability, as a function of ln w.

    That function is concave, so the method converges from any start. Near the root,
    Halley's correction triples the digits at each step.
    """
    in_tail = 2 * level > 1
    target = to_mpf(1 - level if in_tail else level)
    w = start
    for _ in range(500):
        inside, outside, density, bend = distribution(w)
        probability = outside if in_tail else inside
        slope = (-density if in_tail else density) / probability
        step = _mp.ln(target / probability) / slope
        correction = step * (bend - slope) / 2
        if abs(correction) < 0.5:
            step /= 1 + correction
        w *= _mp.exp(max(-5, min(5, step)))
        if abs(step) ** 3 * (1 + bend * bend + slope * slope) < _mp.eps:
            return w
    raise PrecisionError(f"the quantile for the level {float(level)} did not converge")


@lru_cache(maxsize=4096)
def critical_value(level: Fraction, g: Fraction, df: Fraction | None, digits: int) -> Mpf:
    """The w with P(W < w) = level. With no df, W is the size of a standard normal."""
    tail = 1 - level
    surprise = math.log(tail.denominator) - math.log(tail.numerator)
    with working(digits):
        if 2 * level > 1:
            square = _mp.mpf(float(g) - 1 + 2 * surprise - math.log(1 + 2 * surprise))
        else:
            square = to_mpf(g) * to_mpf(level) ** to_mpf(2 / g)
        if df is None:
            return _solve(_half_normal, level, _mp.sqrt(square))
        if g == 1 and square > 0.1:
            square = to_mpf(df) * _mp.expm1(square / to_mpf(df))
        spare_bits = 30 + int(surprise / math.log(2))
        return _solve(_root_f(g, df, spare_bits), level, _mp.sqrt(square))


def two_sided_p(t: Fraction, df: Fraction, digits: int) -> Mpf:
    """P(|T| > |t|)."""
    # A p-value magnifies the relative error of t by up to df.
    with working(digits + len(str(int(df)))):
        return _root_f(Fraction(1), df)(to_mpf(abs(t)))[1] if t else _mp.one
