"""What must hold of any subject's intervals, whatever the data.

A property asks the subject about a case and its neighbours. In float64 two widths can tie or
cross by a rounding error, so "wider" means no narrower within the error bounds, and strictly
wider wherever the exact gap exceeds them. On an exact subject it is strict.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from . import replies
from .cases import Case, Truth, truth_of
from .subjects import Subject


class Violation(AssertionError):
    """A property does not hold."""


class OutOfScope(Exception):
    """The case, or a neighbour that the property needs, is beyond the tier being tested."""


class Measure(NamedTuple):
    """A centre or width as the subject gave it."""

    label: str
    value: Any
    exact: Fraction
    slack: Any
    strict: bool

    def scaled(self, factor: int, shift: float = 0.0) -> "Measure":
        value = Fraction(self.value) * factor + Fraction(shift)
        return self._replace(value=value, slack=self.slack * abs(factor))


class Bench:
    """A subject under one tier's bounds. It remembers which cases a property asked about."""

    def __init__(self, subject: Subject, tier: int) -> None:
        self.subject, self.tier = subject, tier
        self.asked: dict[Case, replies.Reply] = {}

    def _reply(self, case: Case) -> tuple[Truth, replies.Reply]:
        truth = truth_of(case)
        if truth.refusal or truth.tier > self.tier:
            raise OutOfScope
        reply = self.asked[case] = self.subject.ask(case)
        if complaint := replies.unusable(reply):
            raise Violation(complaint)
        return truth, reply

    def _measure(self, truth: Truth, label: str, value: Any, step: str, slack: float) -> Measure:
        exact = truth.sheet[step]
        if self.subject.is_exact:
            return Measure(label, value, exact, abs(exact) / 10**28, bool(truth.sheet["sse"]))
        return Measure(label, value, exact, slack, False)

    def width(self, case: Case, kind: str) -> Measure:
        truth, reply = self._reply(case)
        bounds, step = truth.bounds(self.tier), f"{kind}_margin"
        label = f"the {kind} margin"
        if replies.is_number(reply.get(step)):
            return self._measure(truth, label, reply[step], step, getattr(bounds, step))
        slack = getattr(bounds, f"{kind}_width")
        return self._measure(truth, label, replies.width(reply, kind), step, slack)

    def centre(self, case: Case, kind: str = "fit") -> Measure:
        truth, reply = self._reply(case)
        value = reply["fit"] if kind == "fit" else replies.centre(reply, kind)
        label = "the fit" if kind == "fit" else f"the centre of {kind}"
        return self._measure(truth, label, value, "fit", truth.bounds(self.tier).centre)

    def agrees(self, case: Case) -> None:
        truth, reply = self._reply(case)
        if complaint := replies.score(truth, reply, self.tier).complaint:
            raise Violation(complaint)


def wider(wide: Measure, narrow: Measure, when: str) -> None:
    gap, slack = wide.value - narrow.value, wide.slack + narrow.slack
    must_differ = wide.strict or wide.exact - narrow.exact > slack
    if gap < -slack or (must_differ and gap <= 0):
        values = f"{float(wide.value):.9g} against {float(narrow.value):.9g}"
        raise Violation(f"{wide.label} should be larger {when}, but is {values}.")


def same(one: Measure, other: Measure, when: str, allowance: Fraction = Fraction(0)) -> None:
    gap = abs(Fraction(one.value) - Fraction(other.value))
    if gap - allowance > one.slack + other.slack:
        values = f"{float(one.value):.17g} against {float(other.value):.17g}"
        raise Violation(f"{one.label} should be the same {when}, but is {values}.")


KINDS = ("ci", "pi")


def pi_wider_than_ci(bench: Bench, case: Case) -> None:
    same(bench.centre(case, "pi"), bench.centre(case, "ci"), "as that of ci")
    wider(bench.width(case, "pi"), bench.width(case, "ci"), "than the ci margin")


def wider_away_from_mean(bench: Bench, case: Case) -> None:
    sheet = truth_of(case).sheet
    mean, offset = sheet["x_mean"], sheet["at"] - sheet["x_mean"]
    farther = case._replace(at=float(mean + 2 * offset + sheet["x_sd"] * (-1 if offset < 0 else 1)))
    mirror = case._replace(at=float(mean - offset))
    # The mirror point is rounded to a float, and a margin changes by at most t se_slope per unit.
    allowance = abs(Fraction(mirror.at) - (mean - offset)) * sheet["slope_margin"]
    for kind in KINDS:
        if abs(Fraction(farther.at) - mean) > abs(offset):
            wider(bench.width(farther, kind), bench.width(case, kind), "farther from the mean of x")
        same(bench.width(mirror, kind), bench.width(case, kind), "on both sides of it", allowance)


def wider_with_level(bench: Bench, case: Case) -> None:
    if case.level < 0.9:
        low, high = case, case._replace(level=(1 + case.level) / 2)
    else:
        low, high = case._replace(level=2 * case.level - 1), case
    for kind in KINDS:
        wider(bench.width(high, kind), bench.width(low, kind), "at a higher level")


def mean_of_m_between(bench: Bench, case: Case) -> None:
    one, some, many = (case._replace(mean_of=m) for m in (1, case.mean_of + 1, 50 * case.mean_of))
    wider(bench.width(one, "pi"), bench.width(some, "pi"), "for one than for the mean of several")
    wider(bench.width(some, "pi"), bench.width(many, "pi"), "for the mean of fewer")
    wider(bench.width(many, "pi"), bench.width(many, "ci"), "than the ci margin")
    same(bench.width(many, "ci"), bench.width(one, "ci"), "for every mean_of")


def one_centre(bench: Bench, case: Case) -> None:
    for kind in KINDS:
        same(bench.centre(case, kind), bench.centre(case), "as the fit")


def narrower_with_spread(bench: Bench, case: Case) -> None:
    sheet = truth_of(case).sheet
    spread = case._replace(x=tuple(2 * x for x in case.x), at=float(sheet["at"] + sheet["x_mean"]))
    if truth_of(spread).sheet["distance"] >= sheet["distance"]:
        raise OutOfScope  # At the mean of x, its spread does not matter.
    for kind in KINDS:
        wider(bench.width(case, kind), bench.width(spread, kind), "than with x spread twice as far")


def _follows(
    bench: Bench, case: Case, changed: Case, when: str, factor: int = 1, shift: float = 0
) -> None:
    same(bench.centre(changed), bench.centre(case).scaled(factor, shift), when)
    for kind in KINDS:
        same(bench.width(changed, kind), bench.width(case, kind).scaled(abs(factor)), when)


def any_row_order(bench: Bench, case: Case) -> None:
    x, y = (column[1::2] + column[::2][::-1] for column in (case.x, case.y))
    _follows(bench, case, case._replace(x=x, y=y), "with the rows in another order")


def _shifted(values: tuple[float, ...]) -> tuple[tuple[float, ...], float]:
    """The values moved by an amount that rounds none of them, which may be 0."""
    for shift in (-values[0], -float(round(values[0])), 16.0):
        if all(Fraction(value + shift) == Fraction(value) + Fraction(shift) for value in values):
            return tuple(value + shift for value in values), shift
    return values, 0.0


def follows_shifts(bench: Bench, case: Case) -> None:
    (x, x_shift), (y, y_shift) = _shifted((*case.x, case.at)), _shifted(case.y)
    if not (x_shift or y_shift):
        raise OutOfScope
    _follows(bench, case, case._replace(x=x[:-1], at=x[-1], y=y), "after a shift", shift=y_shift)


def follows_scalings(bench: Bench, case: Case) -> None:
    x, y = tuple(-x / 2 for x in case.x), tuple(-4 * y for y in case.y)
    _follows(bench, case, case._replace(x=x, at=-case.at / 2, y=y), "in other units", factor=-4)


def agrees_with_oracle(bench: Bench, case: Case) -> None:
    bench.agrees(case)


Property = Callable[[Bench, Case], None]
PROPERTIES: dict[str, Property] = {
    check.__name__.replace("_", "-"): check
    for check in (
        pi_wider_than_ci,
        wider_away_from_mean,
        wider_with_level,
        mean_of_m_between,
        one_centre,
        narrower_with_spread,
        any_row_order,
        follows_shifts,
        follows_scalings,
        agrees_with_oracle,
    )
}
